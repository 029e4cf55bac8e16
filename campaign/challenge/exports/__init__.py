"""The files that a challenge gives out."""

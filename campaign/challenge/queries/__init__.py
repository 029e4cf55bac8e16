"""Reads for the pages of a challenge campaign. None takes more queries for a larger test set."""

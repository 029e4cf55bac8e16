"""The pages of a challenge campaign."""

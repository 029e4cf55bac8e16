"""The steps of a challenge campaign. Pages and uploaded files go through the same functions."""

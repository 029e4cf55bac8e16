"""The steps of a challenge, and its analyses."""

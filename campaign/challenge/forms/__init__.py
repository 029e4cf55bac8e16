"""The forms of a challenge, for its pages and its API."""

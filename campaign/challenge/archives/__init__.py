"""A challenge's part of a campaign archive."""

"""People's accounts and API tokens."""

"""The commands that need no site: `joute score`, `check`, `compare` and `text`."""

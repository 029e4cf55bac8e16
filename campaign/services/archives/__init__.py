"""A whole campaign as one zip. `tables` declares the format, and docs/archives.md describes it."""

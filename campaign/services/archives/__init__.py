"""The export and import of a campaign as one zip. `tables` declares the format; docs/archives.md describes it."""

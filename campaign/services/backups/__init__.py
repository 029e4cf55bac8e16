"""A whole site in one file, whatever its database and its store. docs/backups.md describes the format."""

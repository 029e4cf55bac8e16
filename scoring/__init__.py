"""Files in, report out, with no server. Private, except for the names that docs/interfaces.md lists."""

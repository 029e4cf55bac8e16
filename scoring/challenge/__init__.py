"""Challenge evaluation: its files, and the analysis of failures. It ranks nothing, so it is no `Kind`."""

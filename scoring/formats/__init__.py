"""File formats. Each is read in one place, for every kind of task."""

"""The database reads of a challenge. Their number of queries does not grow with the size of a test set."""

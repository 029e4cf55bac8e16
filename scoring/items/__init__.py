"""The kinds whose files give a value for each item: labels, sets and numbers. Only their scorers load NumPy."""

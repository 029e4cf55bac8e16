"""Reads: what a person may see. Nothing here writes."""

"""Queries read what a person may see. They never write."""

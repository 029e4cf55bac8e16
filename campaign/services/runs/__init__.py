"""Runs, from their upload to their scores and statistics."""

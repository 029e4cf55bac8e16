"""Scores as tables, rankings and reports."""

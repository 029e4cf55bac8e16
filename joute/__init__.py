"""Joute's scorers, from Python. docs/python.md is the manual. Importing this package loads no Django."""

from joute.errors import UnusableFile
from joute.functions import compare, rank, score
from joute.plugins import kind
from joute.results import Comparison, Ranking, Report

__all__ = ["Comparison", "Ranking", "Report", "UnusableFile", "compare", "kind", "rank", "score"]

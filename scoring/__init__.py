"""This package scores files with no server. It is private, except for the names that docs/interfaces.md lists.

Commands must start fast, so what they all load uses named tuples, not dataclasses, and defers heavy imports.
"""

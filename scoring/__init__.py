"""Files in, report out, with no server. Private, except for the names that docs/interfaces.md lists.

What every command loads is kept light: named tuples in place of dataclasses, and heavy imports where they are used.
"""

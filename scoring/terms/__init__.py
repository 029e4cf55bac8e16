"""The term extraction kind, which scores a system's list of terms against the lists that people annotated."""

from scoring.terms.declaration import SOURCE_METRICS
from scoring.terms.kind import Terms

__all__ = ["KIND", "SOURCE_METRICS"]

KIND = Terms()

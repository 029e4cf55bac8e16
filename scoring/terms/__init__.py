"""The term extraction kind, which scores a system's list of terms against the lists that people annotated."""

from scoring.terms.kind import Terms

KIND = Terms()

"""Term extraction: a system's list of terms against the lists that people annotated."""

from scoring.terms.kind import Terms

KIND = Terms()

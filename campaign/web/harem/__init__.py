"""The pages that only a HAREM run has."""

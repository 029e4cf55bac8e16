"""HAREM's own pages, API routes and demo."""

"""Term extraction's own pages, API routes and demo."""

"""The site's half of spans: their error analysis and its API routes."""

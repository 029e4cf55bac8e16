"""The API under /api/v1/. It uses the same permission checks, forms and services as the pages."""

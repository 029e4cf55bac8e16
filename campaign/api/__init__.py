"""The API under /api/v1/. It asks the same predicates, and calls the same forms and services, as the pages."""

"""The kind's own page and API route, which count how often each topic was taken for another."""

"""The site's half of labels, sets and numbers: their error analyses, API routes and demo."""

"""The pages, API routes and demo of each built-in kind. An outside kind's `site_package` has the same shape."""

"""The site's half of each built-in kind of task. An outside kind's `site_package` has the same shape."""

"""A team's runs, their scores, and whether it may upload more."""

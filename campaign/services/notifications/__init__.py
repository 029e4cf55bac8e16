"""Telling people of events, in the site and by mail."""

"""The notifications that tell people of events, in the site and by mail."""

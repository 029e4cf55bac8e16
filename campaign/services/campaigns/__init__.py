"""A campaign, and what organisers and teams set up in it."""

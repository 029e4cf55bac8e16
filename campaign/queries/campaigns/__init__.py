"""Campaigns, their participants, and what is left to do in them."""

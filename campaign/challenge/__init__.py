"""Challenge evaluation, from its services to its pages. Its models are in `campaign.models`."""

"""The pages that only term extraction has."""

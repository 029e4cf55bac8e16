"""The queries that turn a visitor's request into the ranked rows that they may see."""

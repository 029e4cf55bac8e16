"""From a visitor's request to the ranked rows that they may see."""

"""The readers that labels, sets and numbers share."""

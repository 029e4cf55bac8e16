"""The readers of term files. `layouts` recognises a run's layout, and each layout has its own reader."""

"""From files to terms. `layouts` recognises a run's layout, and each layout has its reader."""

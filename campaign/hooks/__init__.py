"""What a subject registers so that the core can call it. Its `hooks` module does so when the site starts."""

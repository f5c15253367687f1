"""Version 1 of sea fights, kept for old fights and for packs that ask for it."""

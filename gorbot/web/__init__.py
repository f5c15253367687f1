"""The public site, which only reads the database. `site.py` lists its routes, and `spectator.py` decides what shows."""

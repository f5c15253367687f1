"""The games. Pure: time and dice come in as arguments, and tables are data."""

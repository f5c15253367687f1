"""The games, one folder each. They do no I/O: time and dice come in as arguments, and tables are data."""

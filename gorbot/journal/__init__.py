"""The sealed chain that fights, tournaments, titles and scenes all keep, and the reading of one from a file."""

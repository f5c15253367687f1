"""Writing, checking and restoring copies of the database."""

"""Ways for words to come and go. They know no game."""

"""The chat commands that show records and ladders, and run seasons."""

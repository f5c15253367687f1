"""Working out who is likely to win, outside any fight."""

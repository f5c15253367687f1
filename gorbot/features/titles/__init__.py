"""Titles: who holds one, who is waiting to fight for it, and by when."""

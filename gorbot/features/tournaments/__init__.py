"""Tournaments: signing up, the bracket, and its bouts."""

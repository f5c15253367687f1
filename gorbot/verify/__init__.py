"""Checking a transcript: its chain, a replay of its fight, and a player's own chat log."""

"""Duels and brawls by a table of secret moves."""

"""Prizes: belongings that change hands in a fight."""

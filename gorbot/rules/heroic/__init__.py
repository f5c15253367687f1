"""Heroic Combat, a fast variant of GURPS combat for single fighters and groups."""

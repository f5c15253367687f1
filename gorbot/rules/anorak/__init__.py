"""Anorak's four melee systems."""

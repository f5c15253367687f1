"""The wiring: what is heard becomes decisions, and decisions become commits and then lines."""

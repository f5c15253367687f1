"""The chat commands of a fight."""

"""The chat commands of entrants and organisers."""

"""A proctor for text role-play combat on IRC."""

__version__ = "0.3.0"

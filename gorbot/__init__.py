"""A proctor for text role-play combat on IRC, Discord and the web."""

__version__ = "0.3.0"

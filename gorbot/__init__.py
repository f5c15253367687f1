"""A proctor for text role-play combat on IRC."""

from gorbot import moved

__version__ = "0.2.0"

moved.install()

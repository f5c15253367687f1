"""A stand-in for Discord on loopback: its gateway, its REST routes, its documented limits, and people.

`python -m tests.support.discord_server --help` shows how to use it by hand.
"""

from .base import Refused
from .server import BlockingServer, DiscordServer
from .world import Perm

__all__ = ["BlockingServer", "DiscordServer", "Perm", "Refused"]

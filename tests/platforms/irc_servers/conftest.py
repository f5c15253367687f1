from contextlib import ExitStack

import pytest

from tests.support.ircd import INSTALLED, Client, ForkedBot, ngircd
from tests.support.scene import give_database


class Arena:
    """A server, and the bots and players that a test puts on it."""

    def __init__(self, stack, server, folder):
        self.stack = stack
        self.server = server
        self.folder = folder

    def bot(self, wait=True, **network):
        if not INSTALLED:  # an installed program must show that it can make its own
            give_database(self.folder / "logs")
        return self.stack.enter_context(ForkedBot(self.folder, **{"port": self.server.port} | network)).start(
            wait
        )

    def player(self, nick, **options):
        return self.stack.enter_context(Client(self.server.port, nick, **options))


@pytest.fixture
def arena_on(tmp_path):
    with ExitStack() as stack:
        yield lambda server: Arena(stack, stack.enter_context(server), tmp_path)


@pytest.fixture
def arena(arena_on):
    """A fresh ngIRCd. Whoever joins first is its channel's operator."""
    return arena_on(ngircd())

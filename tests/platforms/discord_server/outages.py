"""The ways in which the bot can miss what people do, and what a fight has kept of it."""

from contextlib import contextmanager

from tests.support.discord_server import Perm


@contextmanager
def bot(city, state):
    """Keep the bot in this state meanwhile. While it is "losing events", it is connected and none reaches it."""
    if state == "stopped":
        city.stop()
    elif state == "losing events":
        city.server.drop_events(10_000)
    elif state == "shut out":
        city.after(city.server.take(city.arena, Perm.VIEW_CHANNEL))
    elif state != "listening":
        city.server.hold_gateway()
        city.after(city.server.drop_socket() if state == "resuming" else city.server.invalidate_session())
    yield
    if state == "shut out":
        city.server.give(city.arena, Perm.VIEW_CHANNEL)
    city.server.drop_events(0)
    city.server.release_gateway()
    city.start() if state == "stopped" else city.wait(8)


def logged(city, number=1):
    events = (entry.event for entry in city.entries(number))
    return [(one.kind, one.text) for one in events if one.kind in ("posed", "talked", "reacted")]

"""Handling each line that the bot hears as one job."""

from functools import partial

from gorbot.base.notes import note
from gorbot.commands.channel_lines import hear_in_channel
from gorbot.commands.people.recovery import revoke_if_shown
from gorbot.commands.presence import Presence
from gorbot.commands.private_lines import hear_in_private
from gorbot.commands.request import Request
from gorbot.engine.permissions import is_heeded
from gorbot.parsing import calls
from gorbot.platforms.seam import Heard, Link, Priority


def _prefix(request: Request, text: str) -> str:
    """The channel's. In private, that of any channel will do."""
    network = request.network
    if request.channel:
        return network.room(request.channel).prefix
    if text[:4].replace(" ", "").isalnum():  # every prefix has a mark by then
        return "!"
    return max((mark for mark in network.prefixes() if text.lower().startswith(mark)), key=len, default="!")


class Dispatcher(Presence):
    """The listener that each link is given."""

    def heard(self, link: Link, message: Heard) -> None:
        engine, network = self._engine, self._engine.networks[link.name]
        text = message.text
        if not text:
            return
        request = Request(
            engine,
            self._commands,
            network,
            message.user,
            message.channel,
            "/me " * message.action + text,
            None,
        )
        prefix = _prefix(request, text)

        def apologise(key: str) -> None:
            if message.channel is None or text.startswith(prefix) or engine.open_fights.of(request.person):
                network.tell(message.user, network.plain(note(key)), Priority.ANSWER)

        def not_stored() -> None:
            apologise("error.storage")
            for bout in engine.open_fights.of(request.person):
                engine.timekeeper.excuse(bout)

        engine.transaction.undo(not_stored)  # outside the job, so that only a storage failure reaches it
        with engine.transaction.guard("handling a message", partial(apologise, "error.internal")):
            request.person = network.identities.find(message.user)
            for bout in engine.open_fights.of(request.person):
                engine.timekeeper.catch_up(bout)
            call = calls.read_call(text, message.channel is None, network.is_bot, prefix)
            if message.channel is None:
                assert call is not None
                hear_in_private(request, call, message.action)
            elif not revoke_if_shown(request):
                request.ignored = not is_heeded(network, message.user, message.channel)
                hear_in_channel(request, None if message.action else call, message)

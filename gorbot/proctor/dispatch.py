"""Handling each line that the bot hears as one job."""

from functools import partial

from gorbot.chat import parsing
from gorbot.proctor.channel_lines import hear_in_channel
from gorbot.proctor.commands.recovery import revoke_if_shown
from gorbot.proctor.commands.request import Request
from gorbot.proctor.permissions import is_heeded
from gorbot.proctor.presence import Presence
from gorbot.proctor.private_lines import hear_in_private
from gorbot.rules.notes import note
from gorbot.transports.messages import Heard, Link, Priority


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
        app, network = self._app, self._app.networks[link.name]
        text = message.plain
        if not text:
            return
        request = Request(app, network, message.user, message.channel, "/me " * message.action + text, None)
        prefix = _prefix(request, text)

        def apologise(key: str) -> None:
            if message.channel is None or text.startswith(prefix) or app.open_fights.of(request.person):
                network.tell(message.user, network.voice.say(note(key)), Priority.ANSWER)

        def not_stored() -> None:
            apologise("error.storage")
            for bout in app.open_fights.of(request.person):
                app.timekeeper.excuse(bout)

        app.transaction.undo(not_stored)  # outside the job, so that only a storage failure reaches it
        with app.transaction.guard("handling a message", partial(apologise, "error.internal")):
            request.person = network.identities.find(message.user)
            for bout in app.open_fights.of(request.person):
                app.timekeeper.catch_up(bout)
            call = parsing.read_call(text, message.channel is None, network.is_bot, prefix)
            if message.channel is None:
                assert call is not None
                hear_in_private(request, call, message.action)
            elif not revoke_if_shown(request):
                request.ignored = not is_heeded(network, message.user, message.channel)
                hear_in_channel(request, None if message.action else call, message)

"""Following who comes and goes, the bot included."""

from contextlib import suppress
from functools import partial

from gorbot.proctor.app import App
from gorbot.proctor.commands import which_fight
from gorbot.proctor.commands.request import Request
from gorbot.rules.notes import Refusal, note
from gorbot.transports.messages import Link, Outgoing, Priority, User


class Presence:
    def __init__(self, app: App) -> None:
        self._app = app
        self._told_blocked: dict[int, tuple[int, int]] = {}  # session -> the fight and round

    def user_seen(self, link: Link, user: User) -> None:
        with self._app.transaction.guard("following a user"):
            person = self._app.networks[link.name].identities.find(user)
            if person is not None:
                self._app.transaction.after(partial(self._app.delivery.welcome, person))
                self._app.timekeeper.notice(person)

    def user_gone(self, link: Link, user: User) -> None:
        self._told_blocked.pop(user.session, None)
        with self._app.transaction.guard("following a user"):
            self._app.timekeeper.notice(self._app.networks[link.name].identities.gone(user))

    def entered(self, link: Link, channel: str) -> None:
        self._app.timekeeper.entered(self._app.networks[link.name], channel)

    def left(self, link: Link, channel: str) -> None:
        self._app.timekeeper.left(self._app.networks[link.name], channel)

    def blocked(self, link: Link, user: User, by_user: bool) -> None:
        """Say in the channel that a move arrived, without naming it, since its receipt could not."""
        network = self._app.networks[link.name]
        with self._app.transaction.guard("reporting a blocked line"), suppress(Refusal):
            request = Request(self._app, network, user, None, "", network.identities.find(user))
            bout, name = which_fight.own_fight(request)
            fight = bout.fight
            state = (fight.number, fight.published.n if fight.published else 0)
            if self._told_blocked.get(user.session) != state:
                self._told_blocked[user.session] = state
                arrived = (
                    note("blocked.arrived", round=bout.fight.round - (name not in fight.locked))
                    if name in fight.acted
                    else ""
                )
                said = note(
                    "blocked.by_user" if by_user else "blocked.by_server", nick=user.nick, arrived=arrived
                )
                link.send(
                    Outgoing(bout.channel, network.voice.say(said), Priority.NEWS, f"fight {fight.number}")
                )

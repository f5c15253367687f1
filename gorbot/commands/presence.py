"""Following who comes and goes, the bot included."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from gorbot.base.notes import Refusal, note
from gorbot.commands import which_fight
from gorbot.commands.fights.disputes import disputes_for
from gorbot.commands.request import Command, Request
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.people.returning import shut_out, way_back, welcome
from gorbot.engine.shares import share_of
from gorbot.platforms.seam import Link, Outgoing, Priority, User


class Presence:
    def __init__(self, engine: Engine, commands: Mapping[str, Command]) -> None:
        self._engine = engine
        self._commands = commands
        self._told: dict[tuple[str, int], dict[str, object]] = {}  # the last news, by network and session

    def _is_news(self, link: Link, user: User, subject: str, state: object) -> bool:
        told = self._told.setdefault((link.name, user.session), {})
        news, told[subject] = told.get(subject) != state, state
        return news

    def user_seen(self, link: Link, user: User) -> None:
        with self._engine.transaction.guard("following a user"):
            welcome(self._engine, self._engine.networks[link.name], user)
            self._greet(self._engine.networks[link.name], user)
            for feature in self._engine.features:
                feature.seen(self._engine.networks[link.name], user)

    def _greet(self, network: Network, user: User) -> None:
        """Tell a fighter who is back how to take up their seat, and a proctor of the disputes that wait."""
        engine, link = self._engine, network.link
        channels = [c for c in network.settings.channels if link.is_in(c) and link.is_member(user, c)]
        news = {
            channel: disputes_for(engine, network, channel, user)
            for channel in channels
            if network.presides(user, channel)
        }
        if channels and engine.open_fights.sittings and not network.identities.is_in_doubt(user):
            news["seat"] = shut_out(engine, network, user) or way_back(engine, network, user, to_a_seat=True)
        for subject, said in news.items():
            if said and self._is_news(link, user, subject, said.key if subject == "seat" else said):
                text = network.worded(said, None)
                engine.transaction.after(partial(network.tell, user, text, Priority.ANSWER))

    def user_gone(self, link: Link, user: User) -> None:
        self._told.pop((link.name, user.session), None)
        with self._engine.transaction.guard("following a user"):
            self._engine.timekeeper.notice(self._engine.networks[link.name].identities.gone(user))

    def entered(self, link: Link, venue: str) -> None:
        network = self._engine.networks[link.name]
        self._engine.timekeeper.entered(network, venue)
        with self._engine.transaction.guard("entering a channel"):
            self._engine.transaction.schedule()
            network.identities.note_folding()
            self._engine.open_fights.stop_waiting_for(network, venue)
            sittings = self._engine.open_fights.held_at(network, venue)
            people = (party.person for sitting in sittings for party in sitting.parties.values())
            seated = [user for person in people for user in network.identities.users_of(person)]
            disputed = self._engine.listings.disputes(network.name, venue)
            proctors = [*link.operators(venue), *filter(network.is_named, link.users())] if disputed else []
            for user in proctors + seated:
                self._greet(network, user)

    def left(self, link: Link, venue: str) -> None:
        self._engine.left(self._engine.networks[link.name], venue)

    def blocked(self, link: Link, user: User, by_user: bool) -> None:
        """Say in the channel that a move arrived, without naming it, since its receipt could not."""
        network = self._engine.networks[link.name]
        with self._engine.transaction.guard("reporting a blocked line"), suppress(Refusal):
            request = Request(
                self._engine, self._commands, network, user, None, "", network.identities.find(user)
            )
            request.acts = False
            sitting, name = which_fight.own_fight(request)
            fight = sitting.fight
            state = (fight.number, fight.published.n if fight.published else 0)
            if self._is_news(link, user, "blocked", state):
                arrived = (
                    note("blocked.arrived", round=sitting.fight.round - (name not in fight.locked))
                    if name in fight.acted
                    else ""
                )
                said = note(
                    "blocked.by_user" if by_user else "blocked.by_server", nick=user.nick, arrived=arrived
                )
                link.send(
                    Outgoing(
                        sitting.venue,
                        network.plain(said),
                        Priority.NEWS,
                        f"fight {fight.number}",
                        share=partial(share_of, sitting),
                    )
                )

"""Handing the bot a line from the page: a button's text, a pose, talk or a command."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from gorbot.base.notes import NeedsTarget, Refusal
from gorbot.base.text import HOUR
from gorbot.commands.relaying import is_turn_to_write
from gorbot.commands.request import Command
from gorbot.engine.people import returning
from gorbot.engine.permissions import require_heeded_in
from gorbot.engine.rate_limit import RateLimit
from gorbot.engine.sittings import Sitting
from gorbot.features.play import panels
from gorbot.features.play.asking import Asked, paragraphs
from gorbot.features.play.queries import Browser, channel_of, ended_at, last_fought
from gorbot.features.play.service import Play, Sent, Visit
from gorbot.fights.writing.poses import MAX_OTHER_LINES, is_writing
from gorbot.parsing import calls, phrases
from gorbot.platforms.seam import Heard
from gorbot.rules.model import Mode
from gorbot.store.history import Venues

MAX_POSE = 10_000  # characters
MAX_PARAGRAPH = 4000
MAX_PARAGRAPHS = 40
MAX_TALK = 1000
TALK_FOR = HOUR  # after a fight has ended


@dataclass(frozen=True)
class Sending:
    """One line. It is refused before the bot hears it, so that the page knows to keep it in its box."""

    play: Play
    commands: Mapping[str, Command]
    asked: Asked
    visit: Visit
    browser: Browser
    unasked_lines: RateLimit

    def send(self) -> str:
        """Have the bot hear the line, and say what it was taken as."""
        engine, asked, visit = self.play.engine, self.asked, self.visit
        parts, own = paragraphs(asked.text), engine.open_fights.of(visit.visitor.person)
        limit = MAX_POSE if asked.box == "pose" else MAX_TALK
        if not parts:
            raise Refusal("play.empty")
        if len(asked.text) > limit:
            raise Refusal("play.too_long", limit=f"{limit:,}", length=f"{len(asked.text):,}")
        named = next((one for one in own if one.fight.number == asked.fight), None)
        if asked.stamp and not (named and asked.stamp in panels.stamps(engine, visit, named)):
            raise Refusal("play.stale")
        text, channel = " ".join(parts), named.channel if named else self._room()
        kind: Literal["pose", "talk", "command"] = "command"
        if asked.box == "pose":
            kind, text, channel = "pose", "\n".join(parts), self._checked_pose(parts)
        elif asked.box == "talk" and not _is_a_command(text, visit.network.room(channel).prefix):
            kind = "talk"
            require_heeded_in(visit.network, channel, visit.user)
            self._check_talk(text, own)
        elif not text.lower().startswith("/msg"):
            text = re.sub("^/", "!", text)
        action = kind == "pose" and text.lower().startswith("/me ")
        thread = self._thread(named, channel)
        user = replace(visit.user, by_link=self.browser.tag if self.browser.by_link else "")
        now = visit.network.link.now()
        heard = Heard(
            user, channel, text[4:] if action else text, action, kind=kind, thread=thread, sent_at=now
        )
        self.play.hear(heard, Sent(visit, self.browser.tag, asked.id))
        return kind

    def _thread(self, named: Sitting | None, channel: str) -> str:
        """Give the thread of the fight that the page shows. Talk after it, and a second fight, belong there too."""
        engine, person = self.play.engine, self.visit.visitor.person
        for sitting in (named, *(one for one, _ in engine.open_fights.logging(person))):
            if sitting and sitting.channel == channel:
                return sitting.thread
        last = last_fought(engine.db, person)
        thread = Venues(engine.db).thread_of(f"F{last}") if last == self.asked.fight else ""
        is_here = thread and channel_of(engine.db, self.asked.fight) == channel
        return thread if is_here and self.visit.network.link.is_in(thread) else ""

    def _room(self) -> str:
        rooms = panels.rooms_of(self.visit)
        if not rooms:
            raise Refusal("play.no_room")
        return self.asked.room if self.asked.room in rooms else rooms[0]

    def _checked_pose(self, parts: list[str]) -> str:
        """Refuse a pose that no fight would keep, and give the channel of the one that will."""
        user, person = self.visit.user, self.visit.visitor.person
        if len(parts) > MAX_PARAGRAPHS or max(map(len, parts)) > MAX_PARAGRAPH:
            raise Refusal("play.paragraphs", count=MAX_PARAGRAPHS, limit=f"{MAX_PARAGRAPH:,}")
        seats = self.play.engine.open_fights.logging(person)
        seats = [(sitting, name) for sitting, name in seats if returning.may_act(sitting, user, person)]
        if not seats:
            raise Refusal("play.no_fight")
        sitting, name = next((seat for seat in seats if seat[0].fight.number == self.asked.fight), seats[0])
        if not is_turn_to_write(sitting, name):
            self._charge()
        if not (name in sitting.fight.awaited() and is_writing(sitting.fight, name)):
            require_heeded_in(self.visit.network, sitting.channel, user)
        if not sitting.fight.poses(name) and sitting.fight.authors[name].other + len(parts) > MAX_OTHER_LINES:
            raise Refusal("writing.full", fight=sitting.fight.id, limit=MAX_OTHER_LINES)
        self._require_no_secret(" ".join(parts), [sitting])
        return sitting.channel

    def _check_talk(self, text: str, own: list[Sitting]) -> None:
        engine, network = self.play.engine, self.visit.network
        self._require_no_secret(text, own)
        call = calls.read_call(text, True, network.is_bot)
        command = self.commands.get(call.word) if call else None
        if call and command and _looks_meant(command, call.rest):
            raise Refusal("play.private_command", command=command.name)
        last = None if own else last_fought(engine.db, self.visit.visitor.person)
        if not (own or (last and engine.clock() - ended_at(engine.db, last) < TALK_FOR)):
            raise Refusal("play.nobody_hears")
        self._charge()

    def _require_no_secret(self, text: str, fights: list[Sitting]) -> None:
        """Refuse to show others a recovery phrase, a link, a reveal, or a line that is only a secret move."""
        engine, network = self.play.engine, self.visit.network
        owners = (engine.people.by_phrase(network.name, phrases.hashed(one)) for one in phrases.within(text))
        if any(owners) or self.play.secret_links(text):
            raise Refusal("play.secret")
        for sitting in fights:
            fight, name = sitting.fight, sitting.name_of(self.visit.visitor.person) or ""
            due = fight.due(name)
            if (
                due
                and due.mode is Mode.SECRET
                and not fight.has_moved(name)
                and _is_a_move(sitting, name, text)
            ):
                raise Refusal("play.is_a_move")

    def _charge(self) -> None:
        if not self.unasked_lines.spend(self.visit.who, self.play.engine.clock()):
            raise Refusal("play.too_fast")


def _is_a_command(text: str, prefix: str) -> bool:
    marked = text.lower().startswith(("!", "/", prefix)) and text.lstrip("!/. ")[:1].isalnum()
    return marked and not text.lower().startswith("/me ")


def _looks_meant(command: Command, rest: str) -> bool:
    """Say whether talk that starts with a command's name is likely that command, as the bot's hints spell them."""
    number, others = calls.split_fight(rest)
    return (
        (bool(number) or len(rest.split()) <= 2)
        if command.where == "private"
        else bool(number and not others)
    )


def _is_a_move(sitting: Sitting, name: str, text: str) -> bool:
    with suppress(Refusal):
        with suppress(NeedsTarget):
            sitting.fight.rules.read(sitting.fight.game, name, calls.split_round(text)[2], sitting.names())
        return len(text.split()) <= 6
    return False

"""Following a platform that keeps its messages: how far each venue is read, and what is edited or deleted later."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from gorbot.base.notes import Refusal, note
from gorbot.commands.request import Command
from gorbot.commands.timing import was_on_record
from gorbot.engine.background import NotReady
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.sittings import Sitting
from gorbot.fights.writing.marks import bears_a_mark
from gorbot.fights.writing.poses import log_late
from gorbot.parsing.calls import for_journal, read_call
from gorbot.platforms.history import Bookmark, Split
from gorbot.platforms.seam import Heard, Link, Priority, User
from gorbot.store.history import LoggedMessages, Venues, entries_between
from gorbot.store.releases import ReleasedWords

LATEST_FIGHTS = 20  # in one venue, whose messages are looked over once they have ended
LATEST_PROCTORS = 20

log = logging.getLogger(__name__)


def _is_a_command(text: str, prefix: str) -> bool:
    return text.lower().startswith(prefix) and text[len(prefix) :][:1].isalpha()


def parts_of(message: Heard, prefix: str) -> list[Heard]:
    """Part a typed message that holds both a command and a pose, each in paragraphs of its own."""
    if message.kind != "typed" or "\n" not in message.text:
        return [message]
    return [replace(message, text=text) for text in _runs(message.text, prefix)]


def _runs(paragraphs: str, prefix: str) -> list[str]:
    runs: list[str] = []
    for text in paragraphs.split("\n"):
        if runs and not (
            _is_a_command(text, prefix) or (_is_a_command(runs[-1], prefix) and bears_a_mark(text, False))
        ):
            runs[-1] += f"\n{text}"
        else:
            runs.append(text)
    return runs


class KeptHistory:
    """The `History` that each link is given."""

    def __init__(self, engine: Engine, commands: Mapping[str, Command]) -> None:
        self._engine, self._commands = engine, commands
        self._venues, self._logged = Venues(engine.db), LoggedMessages(engine.db)
        self._words = ReleasedWords(engine.db)

    def bookmarks(self, link: Link) -> dict[str, Bookmark]:
        engine, network = self._engine, self._engine.networks[link.name]
        in_use = {venue: channel for one in engine.features for venue, channel in one.venues(network).items()}
        sittings = (*engine.open_fights.held_in(network, None), *engine.open_fights.unread.values())
        in_use |= {sitting.venue: sitting.channel for sitting in sittings if sitting.network is network}
        in_use |= {channel: channel for channel in in_use.values()}
        writers = {person for one in engine.features for _, person, _ in one.recorded(network) if person}
        marks = self._venues.marks(network.name)
        read_to = {row.venue: row.message for row in marks}
        windows = {
            row.venue: Bookmark(None, row.message, True)
            for row in marks
            if row.person in writers or engine.open_fights.of(row.person)
        }
        return windows | {
            venue: Bookmark(channel, read_to.get(venue, 0), venue in in_use)
            for venue, channel in ({name: name for name in network.settings.channels} | in_use).items()
        }

    def logged(self, link: Link, venue: str) -> dict[int, int]:
        engine, network = self._engine, self._engine.networks[link.name]
        running = (sitting.fight.number for sitting in engine.open_fights.held_at(network, venue))
        ended = self._venues.latest_fights(link.name, venue, LATEST_FIGHTS)
        elsewhere = dict(pair for one in engine.features for pair in one.logged(network, venue).items())
        return elsewhere | self._logged.standing({*ended, *running})

    def words(self, link: Link, message: int) -> str:
        rows = self._logged.of(message)[:1]
        made = (
            one for row in rows for one in entries_between(self._engine.db, row.fight, row.first, row.last)
        )
        return " ".join(getattr(entry.event, "text", "") for entry in made)

    def choosing(self, link: Link, venue: str) -> dict[str, int]:
        asked: dict[str, int] = {}
        for sitting in self._engine.open_fights.held_at(self._engine.networks[link.name], venue):
            fight = sitting.fight
            since = fight.published.called_by if fight.published else 1
            (call,) = entries_between(self._engine.db, fight.number, since, since)
            users = (sitting.user_of(name) for name in fight.standing() if name not in fight.locked)
            for user in (*users, *sitting.awaited_users()) if fight.halt != "adjourned" else ():
                asked |= {user.account: call.at} if user and user.account else {}
        return asked

    def proctors(self, link: Link) -> list[str]:
        return self._venues.proctors(link.name, LATEST_PROCTORS)

    def recorded(self, link: Link) -> dict[str, dict[str, int]]:
        network, found = self._engine.networks[link.name], defaultdict[str, dict[str, int]](dict)
        for feature in self._engine.features:
            for venue, person, since in feature.recorded(network):
                found[venue] |= {
                    one.account: since for one in network.identities.users_of(person) if one.account
                }
        return dict(found)

    def split(self, link: Link, channel: str | None, text: str) -> Split:
        network, steering, rest = self._engine.networks[link.name], list[str](), list[str]()
        prefix, has_a_command = network.room(channel).prefix, False
        for run in _runs(text, prefix):
            call = read_call(run.replace("\n", " "), channel is None, network.is_bot, prefix)
            command = self._commands.get(call.word) if call and not call.loose else None
            (steering if command and command.steers_recording else rest).append(run)
            has_a_command |= command is not None
        return Split("\n".join(steering), "\n".join(rest), has_a_command)

    @contextmanager
    def _job(self) -> Iterator[None]:
        with self._engine.transaction.guard("following a channel's history"):
            self._engine.transaction.schedule()
            yield

    def heard(self, link: Link, venue: str) -> set[int]:
        return self._venues.heard(link.name, venue)

    def last_heard(self, link: Link, venue: str) -> int:
        return max([self._venues.mark_of(link.name, venue), *self.heard(link, venue)])

    def passed(self, link: Link, venue: str, message: int, is_private: bool) -> None:
        with self._job():
            if not is_private:
                self._venues.begin(link.name, venue, message)
            self._venues.mark(link.name, venue, message)

    def named(self, link: Link, channel: str, name: str) -> None:
        with self._job():
            self._engine.networks[link.name].rooms.set_name(channel, name)

    def deleted(self, link: Link, message: int) -> None:
        with self._job():
            self._logged.change(message, deleted=True)
            for row in self._logged.of(message):
                if row.fight in self._engine.open_fights.sittings:  # so the site may have yet to show it
                    self._words.change(row.fight, range(row.first, row.last + 1), "live", "withdrawn")

    def reposted(self, link: Link, message: int, copy: int) -> None:
        with self._job():
            if not self._logged.of(copy):
                self._logged.change(message, message=copy, deleted=False)
                for row in self._logged.of(copy):
                    self._words.change(row.fight, range(row.first, row.last + 1), "withdrawn", "live")

    def shut(self, link: Link, venue: str) -> None:
        engine, network = self._engine, self._engine.networks[link.name]
        with self._job():
            if not link.has_unread(venue):
                engine.open_fights.stop_waiting_for(network, venue)
            for sitting in engine.open_fights.held_at(network, venue):
                engine.timekeeper.strand(sitting)
                said = network.worded(sitting.stranded_note(), sitting.channel)
                for party in (
                    sitting.parties.values() if sitting.fight.running and not sitting.fight.halt else ()
                ):
                    if party.person and party.role == "fighter":
                        engine.delivery.post(network.name, None, party.person, said, Priority.NEWS)

    def edited(self, link: Link, message: Heard) -> None:
        network = self._engine.networks[link.name]
        with self._job():
            if message.channel is None or _is_a_command(message.text, network.room(message.channel).prefix):
                said = network.plain(note("writing.edited"))
                self._engine.transaction.after(partial(network.tell, message.user, said, Priority.ANSWER))
            for feature in self._engine.features:
                feature.edited(network, message)
            self._log_edit(network, message)

    def _log_edit(self, network: Network, message: Heard) -> None:
        engine, text = self._engine, for_journal(message.text.replace("\n", " "))
        rows = [row for row in self._logged.of(message.id) if row.edited_at < message.edited_at]
        try:
            sittings = [engine.open_fights.find(network, row.fight) for row in rows]
        except NotReady as need:
            again = partial(self._log_edit, network, message)
            with suppress(Refusal):  # they are editing faster than old fights can be read
                engine.background.wait_for(need, (network.name, message.user.session), again, _unread)
            return
        for row, sitting in zip(rows, sittings, strict=True):
            if sitting and (name := sitting.name_of(row.person)):
                if was_on_record(engine, sitting.fight, name, message.edited_at):
                    engine.open_fights.act(sitting, partial(log_late, name=name, text=text, edits=row.first))
                self._logged.change(message.id, edited_at=message.edited_at)
                self._hold_back(sitting, message.user, range(row.first, row.last + 1))

    def _hold_back(self, sitting: Sitting, writer: User, lines: range) -> None:
        """Keep from the site a live pose that was edited before it was shown, since it would go up as it first was."""
        fight, states = sitting.fight, self._words.states(sitting.fight.number)
        is_shown = fight.ended or (fight.published and fight.published.n > lines.start)
        if not is_shown and (live := [n for n in lines if states.get(n) == "live"]):
            self._words.drop(fight.number, live)
            said = sitting.network.plain(note("writing.edited_live", fight=fight.id))
            self._engine.transaction.after(partial(sitting.network.tell, writer, said, Priority.ANSWER))


def _unread(error: Exception) -> None:
    log.error("Error while reading a fight", exc_info=error)

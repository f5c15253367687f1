"""Recording scenes, and citing one as proof."""

import re
from collections.abc import Iterable
from math import inf

from gorbot.base.notes import Refusal, note
from gorbot.base.text import span
from gorbot.engine.journalled import Held, Journalled
from gorbot.engine.network import Network
from gorbot.features.scenes import model
from gorbot.features.scenes.model import SCENES, AnyEvent, Scene
from gorbot.features.scenes.queries import SceneMessages, Stops
from gorbot.journal.series import Change
from gorbot.parsing.calls import for_journal
from gorbot.platforms.seam import Heard
from gorbot.store.history import Moments
from gorbot.store.people.characters import Character
from gorbot.wording.news import News

MAX_CITED = 8
_ID = re.compile(r"(?<![^\s,;=\"“(])S([0-9]{1,9})(?![^\s,;\"”)])(?: \(seal \w*\))?", re.IGNORECASE)


class Scenes(Journalled[Scene, AnyEvent]):
    series = SCENES

    def writing_in(
        self, network: Network, channel: str | None, person: int | None
    ) -> list[tuple[Held[Scene], str]]:
        """List the open scenes that record this person, with their name in each."""
        here = self.held_in(network, channel)
        theirs = self.engine.owners.characters(person) if here else set()
        return [
            (held, name) for held in here for name in held.state.present if held.state.writers[name] in theirs
        ]

    def note_time(self, held: Held[Scene], first: int, at: int) -> None:
        """Note when the entries from `first` on were sent, if the platform says."""
        if at:
            Moments(self.engine.db).add(held.state.id, first, held.state.entries, at)

    def time_of(self, held: Held[Scene], entry: int) -> int:
        return Moments(self.engine.db).not_before(held.state.id, entry)

    def stop_later(self, held: Held[Scene], person: int, at: int, ended_by: str = "") -> None:
        """Have a writer leave, or the scene end, once what was written before this time has been heard."""
        Stops(self.engine.db).add(person, held.number, at, ended_by)
        self.left(held.network, held.venue)

    def is_behind(self, held: Held[Scene]) -> bool:
        """Say whether lines of a scene may be still unread, and would be lost if it stopped recording now."""
        return held.network.link.has_unread(held.venue)

    def bring_up_to(self, held: Held[Scene], at: int) -> None:
        """Do what was due by this time, and would have been done if the bot had been listening."""
        if self.is_behind(held):
            return
        self._stop(held, at)
        if not held.state.ended and 0 < self.time_of(held, held.state.entries) <= at - model.IDLE:
            self.add(held, model.Ended(why="idle"))

    def came_back(self, held: Held[Scene]) -> None:
        self._stop(held, inf)

    def _stop(self, held: Held[Scene], up_to: float) -> None:
        for stop in Stops(self.engine.db).take(held.number, up_to):
            if stop.ended_by and not held.state.ended:
                self.add(held, model.Ended(why="ended", by=stop.ended_by))
            elif name := dict(self.writing_in(held.network, held.channel, stop.person)).get(held):
                self.add(held, model.Left(name=name))

    def _recording(self, network: Network, person: int | None, line: Heard) -> list[tuple[Held[Scene], str]]:
        """List the scenes that have recorded this person, where they wrote a line, ever since they first sent it."""
        theirs = dict(self.writing_in(network, line.channel, person))
        here = {held: name for held, name in theirs.items() if held.thread == line.thread}
        for held in here:
            self.bring_up_to(held, line.at)
        return [
            (held, name)
            for held, name in here.items()
            if name in held.state.present
            and not (self.is_behind(held) and Stops(self.engine.db).wait_in(held.number, person))
            and not (line.was_missed and line.sent_at < self.time_of(held, held.state.joined[name]))
        ]

    def heard(self, network: Network, person: int | None, line: Heard) -> None:
        for held, name in self._recording(network, person, line):
            entry = held.state.entries + 1
            if line.id and person:
                SceneMessages(self.engine.db).add(line.id, held.number, person, entry, line.edited_at)
            self._add_line(held, name, line, edits=entry if line.edited_at else 0)

    def edited(self, network: Network, line: Heard) -> None:
        messages = SceneMessages(self.engine.db)
        if (row := messages.of(line.id)) and row.edited_at < line.edited_at:
            for held, name in self._recording(network, row.person, line):
                # One who has left since may have made the edit while they were out.
                if held.number == row.scene and row.entry > held.state.joined[name]:
                    messages.mark_edited(line.id, line.edited_at)
                    self._add_line(held, name, line, edits=row.entry)

    def _add_line(self, held: Held[Scene], name: str, line: Heard, edits: int) -> None:
        entry, text = held.state.entries + 1, for_journal(line.text.replace("\n", " "))
        self.add(held, model.Wrote(name=name, text=text, action=line.action, edits=edits))
        self.note_time(held, entry, line.at)

    def logged(self, network: Network, venue: str) -> dict[int, int]:
        here = (held.number for held in self.held_in(network) if held.venue == venue)
        return dict(one for scene in here for one in SceneMessages(self.engine.db).in_scene(scene).items())

    def recorded(self, network: Network) -> Iterable[tuple[str, int | None, int]]:
        for held in self.held_in(network):
            for name in held.state.present:
                person = self.engine.owners.person(held.state.writers[name])
                yield held.venue, person, self.time_of(held, held.state.joined[name]) or held.state.opened_at

    def cited(self, network: Network, person: int | None, text: str) -> str:
        """Put its seal after each scene's id in a text. Refuse a scene that proves nothing of this person."""
        theirs = self.engine.owners.characters(person)

        def sealed(found: re.Match[str]) -> str:
            held = self.find(network, int(found[1]))
            if held is None or held.last is None:
                raise Refusal("scene.unknown", id=found[0].upper())
            scene = held.state
            if not scene.ended:
                raise Refusal("scene.unfinished", id=scene.id)
            if not any(scene.writers[name] in theirs for name in scene.lines):
                raise Refusal("scene.not_theirs", id=scene.id)
            return f"{scene.id} (seal {held.last.seal})"

        if len(_ID.findall(text)) > MAX_CITED:
            raise Refusal("scene.too_many_cited", limit=MAX_CITED)
        return _ID.sub(sealed, text)

    def alarm(self, state: Scene) -> int | None:
        return None if state.ended else state.last_at + model.IDLE

    def ring(self, held: Held[Scene], change: Change[Scene, AnyEvent]) -> None:
        self.settle(held, change)

    def settle(self, held: Held[Scene], change: Change[Scene, AnyEvent]) -> None:
        if ending := model.ending(change.state, change.now):
            change.add(ending)

    def news(self, before: Scene, change: Change[Scene, AnyEvent]) -> Iterable[News]:
        for event, scene in change.steps:
            if isinstance(event, model.Opened):
                text = note("scene.news.opened", name=scene.name, by=change.state.present[0], id=scene.id)
                yield News(note("tag.opened", id=scene.id, text=text))
            elif isinstance(event, model.Ended):
                count = sum(scene.lines.values())
                said = note(
                    f"scene.news.{event.why}", by=event.by, time=span(model.IDLE), limit=model.MAX_ENTRIES
                )
                yield News(said)
                cite = note("scene.news.cite", id=scene.id) if count else None
                yield News(cite, sealed=("over", note("tag.lines", name=scene.name, count=count)))

    def check_deletion(self, character: Character) -> None:
        ids = set(self.engine.characters.with_aliases(character.id))
        for scene in (held.state for held in self.held.values()):
            if ids.intersection(scene.writers.values()):
                raise Refusal("arranged.still_needed", name=character.name, what=scene.id)

    def forget(self, person: int) -> None:
        for network in self.engine.networks.values():
            for held, name in self.writing_in(network, None, person):
                self.add(held, model.Left(name=name))

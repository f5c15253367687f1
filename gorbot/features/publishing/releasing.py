"""Which lines of a fight a person wrote, and so may release."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gorbot.fights import events as ev
from gorbot.fights.draft import Step
from gorbot.store.database import read_database
from gorbot.store.journals import Journals, Party
from gorbot.transcripts.gate import Releases, Writings, Written
from gorbot.transcripts.record import steps_of


class Line(NamedTuple):
    written: Written
    holder: int  # how often its writer's seat had changed hands by then
    kept_from_before: bool  # a marked pose of an older format, which the site shows unasked


class Lines(NamedTuple):
    lines: Sequence[Line]
    handovers: Mapping[str, int]  # by name, in all

    def of(self, person: int, parties: Mapping[str, Party]) -> Iterator[Line]:
        """Give this person's lines. A seat's new holder has no say over what was written in it before."""
        for line in self.lines:
            name, handovers = line.written.writer, self.handovers.get(line.written.writer, 0)
            writers = [parties[name]] if name in parties else []
            # Nothing says which earlier holder wrote a line, so all who may have must be this person.
            if line.holder < handovers:
                former = [party for held, party in parties.items() if held.startswith(f"{name} (earlier)")]
                # A merge is journalled as a handover too, and leaves no former holder.
                writers = former + writers if len(former) < handovers else former
            if writers and all(party.person == person for party in writers):
                yield line


def read_lines(data_dir: Path, number: int) -> Lines:
    """Read every line that could be shown, in order. It is safe to call off the loop."""
    writings, lines, handovers = Writings(), dict[int, Line](), Counter[str]()
    unasked, arriving = Releases(on_the_site=True).allow, list[str]()
    with read_database(data_dir) as db:
        for step in steps_of(Journals(db).read(number)):
            event, written = step.entry.event, writings.of(step)[0]
            if written and written.text:
                lines.setdefault(written.n, Line(written, handovers[written.writer], unasked(written, step)))
            if isinstance(event, ev.Ruled) and event.ruling == "seat":
                handovers[event.name] += 1
            elif isinstance(event, ev.Left | ev.Dismissed) and event.name in arriving:
                # They never took part, and their name is free for another.
                lines = {n: line for n, line in lines.items() if line.written.writer != event.name}
            arriving = _not_yet_in(step)
    return Lines([line for line in lines.values() if line.written.writer not in arriving], handovers)


def _not_yet_in(step: Step) -> list[str]:
    fight = step.fight
    return [*fight.arriving, *(name for name, official in fight.officials.items() if not official.serving)]

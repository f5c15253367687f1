"""Logging talk, and telling a writer once when the fight waits for a pose that was taken for talk."""

from typing import Literal

from gorbot.base.notes import Note, note
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.state import Fight, Phase
from gorbot.fights.writing.lines import Line


def part_of(fight: Fight, name: str) -> Literal["pose", "call"]:
    return "pose" if name in fight.players else "call"


def tell_once(draft: Draft, name: str, hint: str, said: Note) -> None:
    if hint not in draft.fight.authors[name].hints:
        draft.whisper(name, said, hint=hint)


def log_talk(draft: Draft, name: str, line: Line, held: bool, unmarked: bool = False) -> None:
    """Log a line as talk. If it is `held`, `!done` can still make a pose of it."""
    joins = held and isinstance(line.split_from, ev.Talked) and line.split_from.held
    draft.add(
        ev.Talked(name=name, text=line.text, action=line.action, held=held, unmarked=unmarked, joins=joins)
    )
    if held and draft.fight.phase is Phase.WRITING and name in draft.fight.awaited():
        _say_still_waiting(draft, name)


def tell_unmarked(draft: Draft) -> None:
    """Tell whoever wrote without their mark before the fight came to wait on them."""
    for name in draft.fight.awaited():
        if name in draft.fight.authors and draft.fight.authors[name].unmarked():
            _say_still_waiting(draft, name)


def _say_still_waiting(draft: Draft, name: str) -> None:
    author, what = draft.fight.authors[name], note(f"writing.{part_of(draft.fight, name)}")
    if author.marks:
        tell_once(draft, name, "unmarked", note("writing.unmarked", what=what))
    else:
        wrote = any(isinstance(event, ev.Reacted) for _, event in author.loose)
        tell_once(draft, name, "talk", note("writing.wrote_early" if wrote else "writing.talk", what=what))

"""What only the checking of formats 1 and 2 needs, so that each still verifies as it always did.

Nothing here is true of today's format, or changes it. To read the rest of verify/, pass over whatever begins `old.`.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from pydantic import BaseModel

from gorbot.fights import events as ev
from gorbot.fights.state import Fight, Pen, Phase
from gorbot.fights.writing.asides import without_asides
from gorbot.rules.model import Score, Turn
from gorbot.transcripts.gate import SEALED_SINCE

SERIES_FORMATS = (2,)  # tournaments, titles and scenes had no journals in format 1


class Formatted(Protocol):
    """A fight, a file, or something that a person did in one."""

    @property
    def format(self) -> int: ...


def _until(last: int) -> Callable[[Formatted], bool]:
    return lambda one: one.format <= last


# How format 1 differed
had_no_spectators_copy = _until(1)
had_no_lapse_warning = _until(1)
had_no_final_score = _until(1)
had_no_stand_ins = _until(1)  # a fighter could be ruled late while the bot itself owed a move
fed_dice_as_typed = _until(1)
kept_no_talk = _until(1)
kept_system_time = _until(1)  # which can be set back
kept_disputes_public = _until(1)  # their words had no private entry
marked_no_orders = _until(1)  # one that was declared in the channel was a pose like any other
sealed_no_commitments = _until(1)
cued_every_writer = _until(1)  # even one who had written
let_the_bot_learn = _until(1)  # from past rounds, even when it played for one person against another
let_rulings_decide = _until(1)
let_rulers_review = _until(1)
let_known_blows_be_dodged = _until(1)  # a fighter could leave once a caller had been briefed

# How formats 1 and 2 differed
sealed_no_words = _until(SEALED_SINCE - 1)
lapsed_bad_reveals = _until(2)  # one that was missing or illegal counted as a lapse once the clock ran out
had_no_claim_entries = _until(2)
had_no_wait_for_posts = _until(2)
had_no_halt_for_the_cut_off = _until(2)
kept_only_some_lines = _until(2)  # not a fighter's commands, nor all that the bot refused
told_the_channel_less = _until(2)  # not every seal, not who did each deed, and luck only once
let_no_duel_grow = _until(2)
allowed_one_dispute = _until(2)  # to each party, and none of a void

_KEYS_AFTER_FORMAT_1: dict[type[BaseModel], set[str]] = {
    ev.Opened: {"part_of", "at_stake", "publish", "channel_name"},
    ev.Terms: {"join", "place"},
    ev.Cause: {"secrets"},
    ev.Joined: {"admitted_by"},
    ev.Left: {"slain"},
    ev.Whispered: {"hint", "revealed"},
    ev.Reviewed: {"restores"},
    ev.Posed: {"part", "was", "bare", "via", "joins"},
    ev.Locked: {"via"},
    ev.Committed: {"via"},
    ev.Played: {"changes", "idle", "rescored", "unquoted"},
    ev.Ended: {"score", "unrated", "aside", "phrases"},
    ev.Disputed: {"unheard"},
}
# What version 0.1.0 took out of every line, or made a plain space.
_NEVER_TYPED = re.compile(r"[\x00-\x1f\x7f-\xa0\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]")
_MARK = re.compile(r"\s*(?:\+|>>|\(c\)|-c-|\[c\]|\(cont(?:'d|\.)?\))[\s:*]*$", re.IGNORECASE)
# Version 0.1.0 took such a name for part of an order, so today's reading of its posts may differ.
_ONCE_MISREAD = re.compile(
    r".*[\[\]].*|port|starboard|bow|stern|(?:north|south)?(?:east|west)?|[nsew]{1,2}", re.I
)


def too_new(fight: Fight, event: ev.AnyEvent) -> str | None:
    """Say what is wrong with an event that the fight's format did not have."""
    if fight.format == 1 and not isinstance(event, ev.Upgraded):
        if event.said:
            return "format 1 holds no such words"
        if ev.is_passing(event):
            return "its writer is not in the fight"
        if isinstance(event, ev.Affected | ev.Argued | ev.Unlisted):
            return "it is out of place"
    if fight.format < 3 and isinstance(event, ev.Sealed | ev.Claimed | ev.Commanded):
        return "it is out of place"
    return None


def wrong_key(fight: Fight, event: ev.AnyEvent) -> str | None:
    """Say which key is wrong in an entry of format 1, which left none out."""
    if fight.format > 1 or isinstance(event, ev.Upgraded):
        return None
    for part in (event, getattr(event, "terms", event), getattr(event, "cause", event)):
        keys = set(type(part).model_fields) - {"said", *_KEYS_AFTER_FORMAT_1.get(type(part), ())}
        for key in sorted(keys ^ part.model_fields_set):
            return f"format 1 always has the key {key}" if key in keys else f"format 1 has no key {key}"
    return None


def wrong_version(event: ev.Opened) -> str | None:
    return "format 1 had no such version of the rules" if event.format == 1 and event.version != 1 else None


def wrong_acceptance(fight: Fight, text: str) -> str | None:
    return "its text is no acceptance" if fight.format == 1 and "accept" not in text.lower() else None


def lacked_ruling(fight: Fight, ruling: str) -> bool:
    return fight.format == 1 and ruling in ("eject", "admit")


def lacks_state(fight: Fight, event: ev.Played) -> bool:
    """Say whether a step of format 1 is without the whole state, which each of them held."""
    return fight.format == 1 and not event.state


def summary(fight: Fight, turn: Turn[Any]) -> tuple[tuple[Score, ...], bool, bool] | None:
    """Give a step's `score`, `idle` and `rescored` in format 1, which always had the first and never the others."""
    return (tuple(fight.rules.score(turn.state)), False, False) if fight.format == 1 else None


def could_be_typed(text: str) -> bool:
    return text == text.strip() and not _NEVER_TYPED.search(text)


def line_for_the_dice(act: Formatted, text: str, action: bool, publish: object) -> str | None:
    """Give what fed the dice before format 3: a line with its `/me`, and any asides that were not kept apart."""
    if act.format > 2:
        return None
    return "me " * action + (without_asides(text) if act.format == 2 and publish == "scenes" else text)


def lines_of(fight: Fight, post: Pen) -> list[str] | None:
    """Give a post's lines without the marks by which format 1 knew that more would follow."""
    return [_MARK.sub("", line.text) for line in post.lines] if fight.format == 1 else None


def shorter_posts(fight: Fight, lines: Sequence[str]) -> list[str]:
    """Give what else a post of format 1 may be, since a pose that was cut off may have been left in front of it."""
    return ["\n".join(lines[start:]) for start in range(1, len(lines))] if fight.format == 1 else []


def may_have_misread(fight: Fight) -> bool:
    return fight.format == 1 and any(map(_ONCE_MISREAD.fullmatch, fight.players))


class Writing:
    """The fields of a round's writing that version 0.1.0 kept otherwise than `apply` does."""

    def __init__(self) -> None:
        self._fields: dict[str, Any] = {}

    def as_released(self, fight: Fight) -> Fight:
        if fight.format > 1 or fight.phase is not Phase.WRITING:
            self._fields = {}
        return fight._replace(**self._fields) if self._fields else fight

    def note(self, fight: Fight, event: ev.AnyEvent, at: int, new_wait: bool) -> None:
        if new_wait:
            self._fields.pop("waiting_since", None)
        if fight.format > 1 or not (isinstance(event, ev.Posed | ev.Finished) and fight.poses(event.name)):
            return
        if isinstance(event, ev.Finished):
            written = fight.written | {event.name}
            self._fields |= {"written": written, "skipping": event.skipped, "waiting_since": fight.time(at)}
        elif event.name not in fight.written:
            self._fields |= {"skipping": False, "waiting_since": fight.time(at)}

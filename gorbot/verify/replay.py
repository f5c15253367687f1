"""Whether an entry follows from those before it, by the rules that the fight recorded."""

from collections.abc import Sequence
from typing import Any

from gorbot.fights import events as ev
from gorbot.fights.apply import state_after
from gorbot.fights.draft import is_rescored, run, shows_score
from gorbot.fights.flow import final_score, winners
from gorbot.fights.moves import read_reveal
from gorbot.fights.state import Fight
from gorbot.journal.chain import digest
from gorbot.journal.withholding import WITHHELD
from gorbot.rules.model import Mode, Score, Turn, as_journalled, canonical
from gorbot.rules.names import Names
from gorbot.verify import old_formats as old


class RecordedDice:
    """Takes rolls as written, where a copy lacks the seed or the words that feed the dice."""

    def __init__(self, rolls: Sequence[tuple[int, int]]) -> None:
        self._recorded = iter(rolls)
        self.rolls: list[tuple[int, int]] = []

    def roll(self, sides: int) -> int:
        face = min(max(next(self._recorded)[1], 1), sides)
        self.rolls.append((sides, face))
        return face


def can_roll(fight: Fight) -> bool:
    """Say whether a copy has all that the dice follow from."""
    return bool(fight.seed) and WITHHELD not in fight.contributions


def reads_withheld_words(fight: Fight, cause: ev.Cause) -> bool:
    """Say whether the rules may read prose in this step that a copy withholds, so that it is taken as written."""
    may_read = cause.step == "act" and fight.rules.word_keys
    return bool(may_read) and WITHHELD in canonical([cause.order, fight.stored])


def contradiction(fight: Fight, event: ev.AnyEvent, whole: bool) -> str | None:
    """What is wrong with the event, if anything. `whole` says that the private entries are there too."""
    if isinstance(event, ev.Upgraded):
        return None if fight.format < event.format <= ev.FORMAT else "it is out of place"
    if problem := old.too_new(fight, event):
        return problem
    if ev.is_passing(event):
        return None if getattr(event, "name", "") in fight.authors else "its writer is not in the fight"
    if isinstance(event, ev.Affected):
        return None
    if isinstance(event, ev.Sealed | ev.Claimed | ev.Commanded) and fight.game is None:
        return "it is out of place"
    afterwards = isinstance(event, ev.Argued | ev.Disputed | ev.Reviewed | ev.Revived)
    if isinstance(event, ev.Opened) or afterwards != (fight.ended is not None):
        return "it is out of place"
    match event:
        case ev.Seeded() if digest(event.seed) != fight.seed_hash:
            return "the seed does not match the hash published with the challenge"
        case ev.Accepted() | ev.Lucked() if fight.rolled:
            return "it changes the dice after they were first rolled"
        case ev.Committed() if event.name in fight.commitments:
            return "it changes a commitment"
        case ev.Unblinded() if whole and event.digests != {
            n: held.digest for n, held in fight.commitments.items()
        }:
            return "these are not the commitments that were sent"
        case ev.Locked():
            return _of_move(fight, event)
        case ev.Played():
            return _of_play(fight, event, whole)
        case ev.Ended():
            return _of_ending(fight, event)
    return None


def _of_move(fight: Fight, event: ev.Locked) -> str | None:
    held, due = fight.locked.get(event.name), fight.due(event.name)
    if due is None or due.mode is not Mode.SECRET or event.round != fight.round:
        return "no such move was due"
    if held and not held.lacking:
        return "it changes a move that was already locked"
    if fight.terms.blind and event.name not in fight.automatic:
        true = digest(event.revealed) == fight.commitments[event.name].digest
        revealed = read_reveal(fight, event.name, event.revealed) if true else None
        if revealed is None or as_journalled(revealed.order) != event.order:
            return "the move is not the one that was committed"
        return None if revealed.label == event.label else "the move is not the one on its receipt"
    # The receipt is what its sender can hold against the record, so the order must be what the receipt says.
    own = fight.own_order(event.name)
    reading = fight.rules.check_order(fight.game, event.name, event.order, own.order if own else None)
    if reading is None:
        names = Names(fight.players)
        reading = fight.rules.read(fight.game, event.name, event.label, names, event.order if held else None)
    elif reading.label != event.label:
        return "the move is not the one on its receipt"
    return None if as_journalled(reading.order) == event.order else "the move is not the one on its receipt"


def _of_play(fight: Fight, event: ev.Played, whole: bool) -> str | None:
    cause = event.cause
    if (cause.step == "start") != (fight.game is None):
        return "it is out of place"
    if (
        whole
        and cause.step == "resolve"
        and cause.orders != {name: held.order for name, held in fight.locked.items()}
    ):
        return "the moves resolved are not the moves that were locked"
    if cause.step == "resolve" and cause.lapses != fight.lapses:
        return "it differs from the cue on who was late"
    if cause.step == "adjust" and fight.last_ruling != "adjust":
        return "no ruling allows it"
    if whole and not fight.seed:
        return "the seed is missing"
    if not whole and reads_withheld_words(fight, cause):
        return None
    turn, rolls = run(fight, cause, None if whole or can_roll(fight) else RecordedDice(event.rolls))
    if tuple(rolls) != event.rolls:
        return "its dice are not the ones that the seed gives"
    score, idle, rescored = old.summary(fight, turn) or _summary(fight, cause, turn)
    if event.idle != idle:
        return "the rules differ on whether anyone attacked"
    if event.rescored != rescored:
        return "the rules differ on whether the score changed"
    if (event.state and event.changes) or old.lacks_state(fight, event):
        return "it must hold either the whole state or its changes"
    if (as_journalled(turn.state), score, turn.mark) != (state_after(fight, event), event.score, event.mark):
        return "the rules give another outcome"
    return None


def _summary(fight: Fight, cause: ev.Cause, turn: Turn[Any]) -> tuple[tuple[Score, ...], bool, bool]:
    """Give the `score`, `idle` and `rescored` that a step must hold."""
    score = tuple(fight.rules.score(turn.state)) if shows_score(cause, turn.mark) else ()
    return score, turn.idle, is_rescored(fight, cause, turn)


def _of_ending(fight: Fight, event: ev.Ended) -> str | None:
    if digest(event.seed) != fight.seed_hash:
        return "the seed does not match the hash published with the challenge"
    ending = fight.rules.ending(fight.game, fight.sides) if fight.game is not None else None
    if ending:
        sound = (event.how, event.winners) == (ending.how, winners(fight, ending))
    else:
        sound = not event.winners and event.how not in ("win", "escape")
    score = () if old.had_no_final_score(fight) else final_score(fight)
    return (
        None
        if sound and (event.fates, event.score) == (fight.fates, score)
        else "the rules give another result"
    )

"""Slips and missing reveals."""

from gorbot.base.notes import Refusal
from gorbot.fights import events as ev
from gorbot.fights import unrevealed
from gorbot.fights.motions import CLAIM_AFTER
from gorbot.fights.moves import read_reveal
from gorbot.fights.state import Phase
from gorbot.journal.chain import digest
from gorbot.rules.model import Mode
from gorbot.verify import old_formats as old
from gorbot.verify.life_cycle.trail import Trail, require
from gorbot.verify.life_cycle.typed_words import is_blanked


def halts_for_reveals(trail: Trail) -> bool:
    fight = trail.fight
    return fight.needs_every_reveal and fight.phase is Phase.REVEAL and not old.lapsed_bad_reveals(fight)


def misrevealed(trail: Trail, event: ev.Whispered) -> None:
    fight, name = trail.fight, event.name
    require(event.revealed in event.text or is_blanked(event.text), "it is not the reveal that was sent")
    require(digest(event.revealed) == trail.posted.get(name), "it is not the text that was committed")
    try:
        read_reveal(fight, name, event.revealed)
    except Refusal:
        return
    require(False, f"{name}'s reveal holds a legal move")


def slipped(trail: Trail, event: ev.Slipped) -> None:
    fight, name = trail.fight, event.name
    trail.require_open_to_reveals()
    due = fight.phase is Phase.REVEAL and event.round == fight.round and not old.lapsed_bad_reveals(fight)
    owed = name in trail.posted and fight.due(name) and name not in (*fight.locked, *fight.lapses)
    require(due and owed, f"{name} owed no reveal")
    require(
        event.voids == (name not in fight.slipped), "a fighter's first slip voids the round, and no other"
    )


def halted(trail: Trail, event: ev.Halted) -> None:
    owing = set(trail.fight.owing(Mode.SECRET)) if trail.whole else set(trail.posted)
    blamed = set(event.silent)
    require(
        blamed and (blamed == owing if trail.whole else blamed <= owing),
        "it is wrong about who had not revealed",
    )


def may_fall(trail: Trail) -> list[str]:
    """Give those who have kept a reveal back for a day. Without the private entries, those who may have."""
    fight = trail.fight
    if not fight.awaits_reveals or trail.at < fight.stalling_since + CLAIM_AFTER:
        return []
    if not trail.whole:
        return list(fight.stalling)
    return fight.owing(Mode.SECRET) if unrevealed.claimants(fight) else []


def claimants(trail: Trail) -> list[str]:
    """Give those who may claim such a fall. Without the private entries, anyone who committed may have revealed."""
    if not may_fall(trail):
        return []
    return unrevealed.claimants(trail.fight) if trail.whole else list(trail.posted)


def _require_claim(trail: Trail) -> None:
    require(trail.claimed_at == trail.at or trail.is_left_too_long(), "nobody had claimed the fight")


def require_withheld(trail: Trail, names: list[str]) -> None:
    if not trail.ruling("call"):
        kept = trail.fight.rules.rolls_dice and set(names) <= set(may_fall(trail))
        require(kept, f"{' and '.join(names[:8])} had not kept a reveal back for a day")
        _require_claim(trail)


def fell(trail: Trail, event: ev.Left) -> None:
    fight = trail.fight
    trail.forfeiting.update(may_fall(trail))
    as_due = not fight.rules.rolls_dice and event.fate == unrevealed.fate_of_withholders(fight)
    require(as_due and event.name in trail.forfeiting, f"{event.name} had not kept a reveal back for a day")
    _require_claim(trail)

"""What any entry must keep to: its format, its time, and what the entry before it left undone."""

from pydantic import BaseModel

from gorbot.fights import events as ev
from gorbot.fights.journal import Entry
from gorbot.fights.state import Fight
from gorbot.verify.life_cycle.trail import Trail, Wrong, require

_AFTER_FORMAT_1: dict[type[BaseModel], set[str]] = {
    ev.Opened: {"part_of", "at_stake", "publish"},
    ev.Terms: {"join"},
    ev.Cause: {"secrets"},
    ev.Joined: {"admitted_by"},
    ev.Whispered: {"hint", "revealed"},
    ev.Reviewed: {"restores"},
    ev.Posed: {"part", "was", "bare", "via"},
    ev.Locked: {"via"},
    ev.Committed: {"via"},
    ev.Played: {"changes", "idle", "rescored", "unquoted"},
    ev.Ended: {"score", "unrated"},
    ev.Disputed: {"unheard"},
}
_CARRIED_OUT_BY: dict[str, tuple[type[ev.Event], ...]] = {
    "adjourn": (ev.Halted,),
    "adjust": (ev.Played,),
    "admit": (ev.Joined,),
    "call": (ev.Cued, ev.Unblinded, ev.Played),
    "draw": (ev.Ended,),
    "eject": (ev.Left, ev.Ended),
    "extend": (ev.Stood,),
    "npc": (ev.Joined,),
    "pause": (ev.Halted,),
    "resume": (ev.Resumed,),
    "seat": (),
    "verb": (ev.Played,),
}
RULINGS = frozenset(_CARRIED_OUT_BY)


def check(trail: Trail, entry: Entry) -> None:
    fight, event = trail.fight, entry.event
    if fight.format == 1:
        for part in (event, getattr(event, "terms", event), getattr(event, "cause", event)):
            _check_keys_of_format_1(part)
    elif not fight.ended:  # format 1 kept the system's time, which can be set back
        require(entry.at >= fight.last_at, "it is dated before the entry that it follows")
    if trail.whole and fight.format > 1:
        disputing = event.name if isinstance(event, ev.Disputed) else None
        require(disputing == trail.arguing, "a dispute and its words must come together")
    if trail.whole:
        slipping = event.name if isinstance(event, ev.Slipped) else None
        require(slipping == trail.slipping, "a slip and its reveal must come together")
        require(isinstance(event, ev.Seeded) == (entry.n == 2), "the seed belongs in entry 2, and only there")
    if given := trail.commanded:
        played = isinstance(event, ev.Played) and (event.cause.name, event.cause.verb)
        require(
            given.verb and played == (given.name, given.verb), "the command before it was not carried out"
        )
    if trail.public and not event.private and not isinstance(event, ev.Upgraded):
        _check_follows(trail, event)
    if fight.game is not None and not fight.ended and not _may_precede_the_end(event):
        over = fight.rules.ending(fight.game, fight.sides) or (trail.whole and fight.is_a_standoff())
        require(not over, "the fight was already decided")


def _check_keys_of_format_1(part: BaseModel) -> None:
    if isinstance(part, ev.Upgraded):
        return
    keys = set(type(part).model_fields) - {"said", *_AFTER_FORMAT_1.get(type(part), ())}
    for key in sorted(keys ^ part.model_fields_set):
        raise Wrong(f"format 1 always has the key {key}" if key in keys else f"format 1 has no key {key}")


def _check_follows(trail: Trail, event: ev.AnyEvent) -> None:
    last, before = trail.public[-1]
    if kinds := _owed(trail, last.event, before):
        step = _step_owed(last.event)
        follows = isinstance(event, kinds) and last.at == trail.at
        if step and isinstance(event, ev.Played):
            follows &= event.cause.step == step
        require(follows, f"entry {last.n} ({last.event.kind}) was not carried out")


def _owed(trail: Trail, event: ev.AnyEvent, before: Fight) -> tuple[type[ev.Event], ...]:
    match event:
        case ev.Ruled():
            return _CARRIED_OUT_BY[event.ruling]
        case ev.Claimed():
            return (ev.Left, ev.Cued, ev.Played)
        case ev.Left() if event.name not in before.arriving:
            return (ev.Played,)
        case ev.Posed(part="order"):
            return (ev.Played,)
        case ev.Voted() if trail.is_carried(event.motion) and trail.knows_voices():
            return _CARRIED_OUT_BY[event.motion]
    return ()


def _step_owed(event: ev.AnyEvent) -> str:
    if isinstance(event, ev.Ruled):
        return {"adjust": "adjust", "verb": "act"}.get(event.ruling, "")
    if isinstance(event, ev.Claimed):
        return "resolve"
    return "remove" if isinstance(event, ev.Left) else "act"


def _may_precede_the_end(event: ev.AnyEvent) -> bool:
    """The rest of the decision in which the last blow fell."""
    if isinstance(event, ev.Played):
        return event.cause.step == "remove"
    if isinstance(event, ev.Left):
        return event.fate in ("forfeited", "down", "captured")
    return event.private or isinstance(event, ev.Ended | ev.Posed | ev.Reacted | ev.Finished | ev.Upgraded)

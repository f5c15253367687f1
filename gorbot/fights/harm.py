"""Working out which fighters a ruling goes against."""

from collections.abc import Iterable

from gorbot.fights import events as ev
from gorbot.fights.draft import Step
from gorbot.fights.state import Fight
from gorbot.fights.voices import voters

FREE_DELAYS = 2


def harmed(before: Fight, steps: Iterable[Step]) -> list[str]:
    """List the fighters who lose something by these entries, leaving out the bot's own."""
    names: set[str] = set()
    for entry, _ in steps:
        names.update(_harmed_by(entry.event, before))
    return [name for name, player in before.players.items() if name in names and not player.npc]


def _harmed_by(event: ev.AnyEvent, before: Fight) -> Iterable[str]:
    everyone = before.standing()
    match event:
        case ev.Ruled(ruling="seat"):
            return [event.name]
        case ev.Ruled(ruling="resume"):  # the clocks start again for those who may not be here
            return set(everyone).difference(voters(before, "resume"))
        case ev.Ruled(ruling="draw" | "eject" | "verb" | "admit" | "npc") | ev.Ended(how="void"):
            return everyone if before.game is not None else ()
        case ev.Ruled(ruling="extend" | "pause" | "adjourn") if before.game is not None:
            # It would hold off a blow that a caller or the host knows of, or a claim, or the end itself.
            known = before.briefs or before.is_cast()
            return everyone if known or before.halt or before.delays >= FREE_DELAYS else ()
        case ev.Cued() | ev.Unblinded():
            return set(event.lapses).difference(before.lapses)
        case ev.Played(cause=ev.Cause(step="act", order=None) as cause):
            return [cause.name]
        case ev.Played(cause=ev.Cause(step="adjust") as cause):
            name = before.owner(cause.name)
            if cause.amount < 0:  # the bot's own fighter cannot assent, and its wounds concern everyone
                return everyone if name in before.players and before.players[name].npc else [name]
            return [other for other in everyone if before.sides[other] != before.sides.get(name)]
        case ev.Reviewed(restores=True) if before.ended:
            return set(everyone).union(before.fallen()).difference(before.ended.winners)
        case ev.Reviewed() if event.upheld or before.is_void():
            return before.disputes
        case ev.Reviewed() | ev.Revived() if before.ended:
            return before.ended.winners or everyone
    return ()

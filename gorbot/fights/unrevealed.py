"""What happens when a blind reveal does not come, in a fight with dice or at high stakes.

The fight is adjourned until it does, so that a lost connection costs nothing. Whoever keeps it back for a day
falls, which is at least as bad as anything that the round could have brought.
"""

from gorbot.base.notes import Refusal
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.flow import close_orders, leave, resolution
from gorbot.fights.state import Fight, Phase
from gorbot.rules.model import Fate, Mode


def claimants(fight: Fight) -> list[str]:
    """List the fighters who have revealed, and whom an opponent keeps waiting."""
    sides = {fight.sides[name] for name in fight.owing(Mode.SECRET)}
    slipped = (name for name in fight.lapses if name in fight.commitments)  # they revealed no legal move
    return [name for name in (*fight.locked, *slipped) if sides - {fight.sides[name]}]


def fate_of_withholders(fight: Fight) -> Fate:
    """Give the fate that bears the stakes. At sea, `down` would sink the ship and so cheat its captor."""
    return "captured" if (fight.kind, fight.terms.stakes) == ("naval", "capture") else "down"


def require_none_awaited(fight: Fight) -> None:
    """Refuse a pause or a `resume`, which would turn a withheld reveal into a mere absence."""
    if fight.awaits_reveals or (fight.is_cast() and fight.phase is Phase.REVEAL and not fight.halt):
        raise Refusal("blind.reveal_first", fight=fight.id, names=fight.awaited()[:8])


def fell_withholders(draft: Draft) -> None:
    fight = draft.fight
    silent = fight.owing(Mode.SECRET)
    if fight.rules.rolls_dice:  # its rules fell them, and put out the allies who would gain by new rolls
        close_orders(draft, dict.fromkeys(silent, "withheld"))
        draft.play(resolution(draft))
    else:
        for name in silent:
            if name not in draft.fight.fates:
                leave(draft, name, fate_of_withholders(fight))
    wake(draft)


def wake(draft: Draft) -> None:
    """Go on with a fight that was halted for reveals, unless one is still owed or the fight is decided."""
    fight = draft.fight
    if not fight.halt or fight.rules.ending(fight.game, fight.sides) or fight.is_a_standoff():
        return
    if fight.phase is Phase.REVEAL:
        if fight.owing(Mode.SECRET):
            return
        close_orders(draft, {})
    draft.add(ev.Resumed())

"""What a proctor can do, during a fight and after it. Every ruling is journalled."""

from collections.abc import Sequence

from gorbot.base.notes import Refusal
from gorbot.base.text import span
from gorbot.fights import events as ev
from gorbot.fights import unrevealed
from gorbot.fights.clocks import notice, pass_over
from gorbot.fights.draft import Draft, run
from gorbot.fights.entering import join, join_together, require_started, require_under_way
from gorbot.fights.flow import end, leave, resolution, unattended
from gorbot.fights.state import Fight, Phase
from gorbot.rules.model import Mode, Order

MAX_DISPUTES = 10  # for one fight


def record(draft: Draft, by: str, ruling: str, detail: str = "", reason: str = "") -> None:
    draft.add(ev.Ruled(by=by, ruling=ruling, detail=detail, reason=reason))


def call_now(draft: Draft, by: str) -> None:
    fight = draft.fight
    if not fight.awaits_reveals:
        require_under_way(fight)
    if fight.phase is Phase.ORDERS and (unattended(fight) or not fight.awaited()):
        raise Refusal("move.none_due")
    if fight.phase is Phase.ORDERS and not (
        fight.owing(Mode.OPEN) or (fight.owing(Mode.SECRET) and (fight.locked or fight.commitments))
    ):
        raise Refusal("call.nothing", names=fight.awaited()[:8])
    record(draft, by, "call")
    if fight.phase is not Phase.WRITING:
        pass_over(draft)
    if draft.fight.phase is Phase.WRITING:
        draft.play(resolution(draft))
    unrevealed.wake(draft)


def adjust(draft: Draft, by: str, label: str, amount: int, reason: str) -> None:
    require_started(draft.fight)
    before = draft.fight
    record(draft, by, "adjust", f"{label} {amount:+}", reason)
    draft.play(ev.Cause(step="adjust", now=draft.time, name=label, amount=amount))
    fates = [fate for name, fate in draft.fight.fates.items() if name not in before.fates]
    if "captured" in fates or (fates and before.terms.high_stakes):
        raise Refusal("adjust.fatal", name=label)


def eject(draft: Draft, by: str, name: str, reason: str) -> None:
    """Take a fighter out. Void the fight instead if that would fell someone, or give a side an unearned win."""
    fight = draft.fight
    require_started(fight)
    if name in fight.fates:
        raise Refusal("eject.out", name=name)
    draft.add(ev.Ruled(by=by, ruling="eject", name=name, detail=name, reason=reason))
    if name not in fight.arriving and _would_decide(draft, name):
        end(draft, "void", by=by, reason=reason)
    else:
        leave(draft, name, "withdrawn")


def _would_decide(draft: Draft, name: str) -> bool:
    fight = draft.fight
    game = run(fight, ev.Cause(step="remove", now=draft.time, name=name, fate="withdrawn"))[0].state
    if any(
        fate != "withdrawn" and other not in fight.fates for other, fate in fight.rules.fates(game).items()
    ):
        return True
    ending = fight.rules.ending(game, fight.sides)
    beaten = {fight.sides[other] for other in fight.fallen()} - {ending.side if ending else ""}
    return ending is not None and (not beaten or fight.sides[name] in beaten)


def seat(draft: Draft, by: str, name: str, nick: str) -> None:
    draft.add(ev.Ruled(by=by, ruling="seat", detail=f"{name} -> {nick}", name=name))
    notice(draft, name, present=True)


def admit(draft: Draft, by: str, player: ev.Player) -> None:
    if draft.fight.opened_as == "duel":
        raise Refusal("admit.fighters_only", fight=draft.fight.id)
    record(draft, by, "admit", player.name)
    join(draft, player, (by,))


def field_npcs(draft: Draft, by: str, players: Sequence[ev.Player]) -> None:
    record(draft, by, "npc")
    join_together(draft, players)


def use_verb(draft: Draft, by: str, verb: str, text: str, order: Order) -> None:
    """Make a ruling that belongs to the ruleset, which also announces it."""
    record(draft, by, "verb", f"{verb} {text}")
    draft.play(ev.Cause(step="act", now=draft.time, name=by, order=order, verb=verb))


def extend(draft: Draft, by: str, time: int) -> None:
    record(draft, by, "extend", span(time))
    draft.add(ev.Stood(time=time, why="extended"))


def adjourn(draft: Draft, by: str) -> None:
    require_started(draft.fight)
    if draft.fight.halt == "adjourned":
        raise Refusal("fight.halted", fight=draft.fight.id, how="adjourned")
    record(draft, by, "adjourn")
    draft.add(ev.Halted(how="adjourned"))


def void(draft: Draft, by: str, reason: str) -> None:
    if draft.fight.phase is Phase.OVER:
        review(draft, by, False, reason)
    else:
        end(draft, "void", by=by, reason=reason)


def _require_result(fight: Fight) -> None:
    if fight.ended is None:
        raise Refusal("dispute.running", fight=fight.id)
    if not (fight.counts() or fight.is_void()):
        raise Refusal("dispute.no_result", fight=fight.id)


def dispute(draft: Draft, name: str, reason: str, unheard: bool = False, shared: bool = False) -> None:
    """Dispute a result. In a seat that was `shared`, an unanswered dispute may be a stranger's."""
    fight = draft.fight
    _require_result(fight)
    if fight.disputes.count(name) > shared:
        raise Refusal("dispute.already", fight=fight.id)
    if fight.disputed >= MAX_DISPUTES:
        raise Refusal("dispute.too_many", fight=fight.id, limit=MAX_DISPUTES)
    draft.add(ev.Argued(name=name, text=reason))
    draft.add(ev.Disputed(name=name, unheard=unheard))


def review(draft: Draft, by: str, upheld: bool, reason: str) -> None:
    """Uphold a result or void it. To uphold one that was voided brings it back; to void it again keeps the void."""
    fight = draft.fight
    _require_result(fight)
    if upheld and not (fight.counts() or fight.overturned):
        raise Refusal("dispute.never_ended", fight=fight.id)
    if not fight.disputes and upheld != fight.is_void():
        raise Refusal("dispute.none" if upheld else "dispute.no_result", fight=fight.id)
    if fight.disputes and (by in fight.rulers or (by == fight.voided_by and not upheld)):
        raise Refusal("dispute.own_ruling", fight=fight.id)
    draft.add(ev.Reviewed(by=by, upheld=upheld, reason=reason, restores=upheld and fight.overturned))


def revive(draft: Draft, by: str, name: str) -> None:
    draft.add(ev.Revived(by=by, name=name))

"""What a proctor can do, during a fight and after it. Every ruling is journalled."""

from gorbot.fights import events as ev
from gorbot.fights.clocks import notice, pass_over
from gorbot.fights.draft import Draft
from gorbot.fights.entering import require_started, require_under_way
from gorbot.fights.flow import end, resolution
from gorbot.fights.state import Fight, Phase
from gorbot.rules.model import Mode, Order
from gorbot.rules.notes import Refusal
from gorbot.rules.text import span

MAX_DISPUTES = 10  # for one fight


def record(draft: Draft, by: str, ruling: str, detail: str = "", reason: str = "") -> None:
    draft.add(ev.Ruled(by=by, ruling=ruling, detail=detail, reason=reason))


def call_now(draft: Draft, by: str) -> None:
    fight = draft.fight
    require_under_way(fight)
    if fight.phase is Phase.ORDERS:
        moved = any(name not in fight.automatic for name in (*fight.locked, *fight.commitments))
        if not fight.owing(Mode.OPEN) and not moved:
            raise Refusal("call.nothing", names=fight.awaited()[:8])
    record(draft, by, "call")
    if fight.phase is not Phase.WRITING:
        pass_over(draft)
    if draft.fight.phase is Phase.WRITING:
        draft.play(resolution(draft))


def adjust(draft: Draft, by: str, label: str, amount: int, reason: str) -> None:
    require_started(draft.fight)
    record(draft, by, "adjust", f"{label} {amount:+}", reason)
    draft.play(ev.Cause(step="adjust", now=draft.time, name=label, amount=amount))


def seat(draft: Draft, by: str, name: str, nick: str) -> None:
    draft.add(ev.Ruled(by=by, ruling="seat", detail=f"{name} -> {nick}", name=name))
    notice(draft, name, present=True)


def use_verb(draft: Draft, by: str, verb: str, text: str, order: Order) -> None:
    """A ruling that belongs to a ruleset, which also announces it."""
    record(draft, by, "verb", f"{verb} {text}")
    draft.play(ev.Cause(step="act", now=draft.time, name=by, order=order, verb=verb))


def extend(draft: Draft, by: str, time: int) -> None:
    record(draft, by, "extend", span(time))
    draft.add(ev.Stood(time=time, why="extended"))


def adjourn(draft: Draft, by: str) -> None:
    require_started(draft.fight)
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
    if not fight.counts():
        raise Refusal("dispute.no_result", fight=fight.id)


def dispute(draft: Draft, name: str, reason: str) -> None:
    fight = draft.fight
    _require_result(fight)
    if name in fight.disputes:
        raise Refusal("dispute.already", fight=fight.id)
    if fight.disputed >= MAX_DISPUTES:
        raise Refusal("dispute.too_many", fight=fight.id, limit=MAX_DISPUTES)
    draft.add(ev.Disputed(name=name, reason=reason))


def review(draft: Draft, by: str, upheld: bool, reason: str) -> None:
    _require_result(draft.fight)
    if upheld and not draft.fight.disputes:
        raise Refusal("dispute.none", fight=draft.fight.id)
    draft.add(ev.Reviewed(by=by, upheld=upheld, reason=reason))


def revive(draft: Draft, by: str, name: str) -> None:
    draft.add(ev.Revived(by=by, name=name))

"""Naming, appointing and dismissing human callers and judges."""

from collections.abc import Sequence

from gorbot.base.notes import Refusal
from gorbot.fights import events as ev
from gorbot.fights.draft import Draft
from gorbot.fights.state import MAX_GROUP, Phase
from gorbot.fights.voices import holdouts

MIN_GROUP = 3
MAX_OFFICIALS = 20


def _check(draft: Draft, name: str, office: ev.Office) -> None:
    fight = draft.fight
    known = fight.officials.get(name)
    if known and (known.office != office or known.serving):
        raise Refusal("official.already", name=name, office=known.office, fight=fight.id)
    if not known and len(fight.officials) >= MAX_OFFICIALS:
        raise Refusal("official.too_many", limit=MAX_OFFICIALS)


def nominate_caller(draft: Draft, by: str, name: str, group: Sequence[str] = ()) -> None:
    _check(draft, name, "caller")
    if group and not MIN_GROUP <= len(set(group)) <= MAX_GROUP:
        raise Refusal("caller.group_size", low=MIN_GROUP, high=MAX_GROUP)
    for other, official in draft.fight.officials.items():
        if other not in (name, by) and (taken := [fighter for fighter in group if fighter in official.group]):
            raise Refusal("caller.group_taken", name=other, names=taken)
    if not group and by in draft.fight.officials:  # a hand-over
        group = draft.fight.officials[by].group
    draft.add(ev.Nominated(name=name, office="caller", by=by, group=tuple(dict.fromkeys(group)), agreed=True))
    if name == by:
        consent(draft, name)


def nominate_judge(draft: Draft, by: str, name: str) -> None:
    fight = draft.fight
    if fight.phase is Phase.CHALLENGE:
        raise Refusal("fight.not_started", fight=fight.id, names=fight.awaited())
    _check(draft, name, "judge")
    backers = fight.officials[name].backers if name in fight.officials else frozenset()
    waiting = holdouts(fight, backers | {by})
    if by in backers and waiting:
        raise Refusal("vote.again", motion=f"judge {name}", names=waiting[:8])
    draft.add(ev.Nominated(name=name, office="judge", by=by, agreed=not waiting))
    _appoint(draft, name)


def consent(draft: Draft, name: str) -> None:
    draft.add(ev.Consented(name=name))
    _appoint(draft, name)


def _appoint(draft: Draft, name: str) -> None:
    official = draft.fight.officials[name]
    if not (official.agreed and official.willing):
        return
    for other, holder in draft.fight.officials.items():
        overlaps = holder.group == official.group or set(holder.group) & set(official.group)
        if holder.serving and holder.office == official.office and overlaps:
            draft.add(ev.Dismissed(name=other, office=holder.office, why="replaced"))
    draft.add(ev.Appointed(name=name))


def stand_down(draft: Draft, names: Sequence[str]) -> None:
    for name in names:
        official = draft.fight.officials[name]
        draft.add(
            ev.Dismissed(
                name=name, office=official.office, why="resigned" if official.serving else "declined"
            )
        )

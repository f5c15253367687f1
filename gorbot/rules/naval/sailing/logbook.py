"""Which actions of a post count, and the log from which the waters can be worked out again."""

from collections.abc import Mapping, Sequence

from gorbot.base.text import COUNTS
from gorbot.rules.naval.sailing.base_helm import BaseHelm, Impossible
from gorbot.rules.naval.sailing.helm import Helm
from gorbot.rules.naval.state import FREE, Action, BaseSea, BaseWaters, Deed, Post, Remark, Waters, remark
from gorbot.rules.naval.tables import NavalTables

MAX_POSTS = 30  # how far back a judge can strike or restore
MAX_ENTRIES = 100

_SPELLED = {count: word for word, count in COUNTS.items()}


def enter(tables: NavalTables, sea: BaseSea, post: Post) -> BaseSea:
    waters, post = play(tables, sea.waters, post)
    log, base = [*(old.without_prose() if post.number else old for old in sea.log), post], sea.base
    while len(log) > MAX_ENTRIES or sum(bool(entry.number) for entry in log) > MAX_POSTS:
        base, _ = play(tables, base, log.pop(0))
    return sea.but(base=base, log=tuple(log), waters=waters)


def record(tables: NavalTables, sea: BaseSea, by: str, deed: Deed, to: str = "") -> BaseSea:
    """Enter a change that came with no post."""
    return enter(tables, sea, Post(by=by, to=to, lead=(deed,)))


def amend(tables: NavalTables, sea: BaseSea, changed: Post) -> BaseSea:
    """Replace a post, and work out again everything that followed it."""
    return replay(tables, sea, [changed if entry.number == changed.number else entry for entry in sea.log])


def replay(tables: NavalTables, sea: BaseSea, entries: Sequence[Post]) -> BaseSea:
    waters, log = sea.base, []
    for entry in entries:
        waters, entry = play(tables, waters, entry)
        log.append(entry)
    return sea.but(log=tuple(log), waters=waters)


def play(tables: NavalTables, waters: BaseWaters, post: Post) -> tuple[BaseWaters, Post]:
    costly = [action.number for action in post.actions if not action.free]
    barred = dict.fromkeys(costly[tables.actions :], remark("void.over", limit=_SPELLED[tables.actions]))
    if post.lateness == "void":
        barred = {action.number: remark("void.too_late") for action in post.actions}
    after, played = _play(tables, waters, post, barred)
    valid = [a.number for a in played.actions if a.number in costly[: tables.actions] and not a.void]
    if post.lateness != "late" or not valid or played.actions[valid[-1] - 1].ruling == "restored":
        return after, played
    # Losing an action must not make a later, impossible one count.
    barred |= {a.number: a.void for a in played.actions[valid[-1] :] if a.void}
    return _play(tables, waters, post, barred | {valid[-1]: remark("void.late")})


def _play(
    tables: NavalTables, waters: BaseWaters, post: Post, barred: Mapping[int, Remark]
) -> tuple[BaseWaters, Post]:
    helm = (Helm if isinstance(waters, Waters) else BaseHelm)(tables, waters, post)
    for deed in post.lead if post.lateness != "void" else ():
        helm.carry_out(deed)
    actions = tuple(action.but(void=_try(helm, action, barred.get(action.number))) for action in post.actions)
    played = post.but(actions=actions, track=tuple(helm.track), shots=tuple(helm.shots))
    if post.number and (post.lateness != "void" or any(not action.void for action in actions)):
        helm.finish(played.attacks)
    return helm.waters, played


def _try(helm: BaseHelm, action: Action, barred: Remark | None) -> Remark | None:
    """Carry out an action, or say why it is void."""
    allowed = action.ruling == "restored"
    deeds: Sequence[Deed] = () if action.disarmed else action.deeds
    captain = helm.ship.captain
    if action.ruling == "struck":
        return remark("void.struck")
    if barred and not allowed:
        return barred
    if helm.ship.fate:
        return remark("void.gone", name=captain)
    if helm.waters.is_boarding(captain) and not action.free:
        return remark("void.boarding")
    if sum(deed.verb not in FREE for deed in deeds) > 1 and not allowed:
        return remark("void.combination")
    try:
        for deed in sorted(deeds, key=lambda deed: deed.verb not in FREE):  # a hit is taken in any case
            helm.carry_out(deed, allowed)
    except Impossible as impossible:
        return impossible.reason
    return None

"""Whose turn it is between each pair of captains, and the clock that runs on it."""

from typing import Literal

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import MINUTE, SECOND, span
from gorbot.rules.naval.armament import tallied
from gorbot.rules.naval.sailing import logbook
from gorbot.rules.naval.state import BaseSea, Deed, Engagement, Post
from gorbot.rules.naval.tables import NavalTables

MAX_MISSED = 3  # turns in a row; then the clock stops, and the fight heads for adjournment
MARK_WITHIN = MINUTE  # a post marked later than this is timed from the mark, or the mark would be a trap


def is_suspended(sea: BaseSea, engagement: Engagement) -> bool:
    return any(map(sea.waters.is_boarding, engagement.pair))


def open_to(sea: BaseSea, captain: str) -> list[str]:
    """List the enemies whom this captain can post to, which leaves out any in a boarding."""
    return [s.captain for s in sea.waters.enemies(captain) if not sea.waters.is_boarding(s.captain)]


def owed(sea: BaseSea, captain: str) -> list[str]:
    """List the enemies to whom this captain owes a post. One who is engaged with nobody may take on any enemy."""
    if sea.waters.is_boarding(captain):
        return []
    own = [e for e in sea.engagements if captain in e.pair and not is_suspended(sea, e)]
    return [e.other for e in own if e.turn == captain] if own else open_to(sea, captain)


def tidied(sea: BaseSea, now: int) -> BaseSea:
    """Drop the engagements of ships that are out, and stop or restart the clocks around a brawl."""
    afloat, kept = {ship.captain for ship in sea.waters.afloat()}, []
    for engagement in sea.engagements:
        if is_suspended(sea, engagement):
            engagement = engagement.but(since=None, warnings=0, overdue="", missed=())
        elif engagement.joined and engagement.since is None and not engagement.missed and sea.clock:
            engagement = engagement.but(since=now)
        if engagement.pair <= afloat:
            kept.append(engagement)
    return sea.but(engagements=tuple(kept))


def _limits(clock: int) -> tuple[int, int]:
    return clock, clock * 3 // 2


def timed(sea: BaseSea, post: Post, now: int) -> Post:
    engagement = sea.engagement(post.by, post.to)
    if engagement and engagement.overdue == post.by:
        return post.but(lateness="void", seconds=max(0, now - engagement.posted_at) // SECOND)
    if not (engagement and sea.clock) or engagement.since is None:
        return post
    seconds, (whole, last) = max(0, now - engagement.since) // SECOND, _limits(sea.clock)
    lateness: Literal["", "late", "void"] = (
        "void" if seconds * SECOND > last else "late" if seconds * SECOND > whole else ""
    )
    return post.but(seconds=seconds, lateness=lateness)


def answered(sea: BaseSea, post: Post, threatens: bool, now: int) -> tuple[BaseSea, list[Note]]:
    """Pass the turn after a post."""
    before = sea.engagement(post.by, post.to) or Engagement(turn=post.by, other=post.to)
    if post.lateness == "void":  # the turn passed when the limit did
        return sea.with_engagement(before.but(overdue="")), []
    joined = before.joined or post.attacks
    after = Engagement(
        turn=post.to,
        other=post.by,
        joined=joined,
        posted_at=now,
        since=now if joined and sea.clock else None,
        threatened=threatens,
        missed=tuple(name for name in before.missed if name != post.by),
    )
    return sea.with_engagement(after), _started(sea, after) if joined and not before.joined else []


def _started(sea: BaseSea, engagement: Engagement) -> list[Note]:
    if not sea.clock:
        return []
    return [note("naval.clock.starts", name=engagement.turn, other=engagement.other, time=span(sea.clock))]


def read_mark(sea: BaseSea, captain: str, enemy: str) -> str:
    """Give the enemy to whom the post that `!attack` marks was made, or "" if it marks the captain's next post."""
    enemies = [enemy] if enemy else [s.captain for s in sea.waters.enemies(captain)]
    known = [e for name in enemies if (e := sea.engagement(captain, name))]
    quiet = [e for e in known if not e.joined]
    if known and not quiet:
        raise Refusal("naval.attack.already")
    if len(quiet) > 1 and any(e.other == captain for e in quiet):
        raise Refusal("naval.attack.which", names=sorted(n for e in quiet for n in e.pair - {captain})[:8])
    return next((e.turn for e in quiet if last_post(sea, captain, e.turn) and e.other == captain), "")


def last_post(sea: BaseSea, by: str, to: str) -> Post | None:
    return next((post for post in reversed(sea.log) if post.number and (post.by, post.to) == (by, to)), None)


def mark(tables: NavalTables, sea: BaseSea, captain: str, enemy: str, now: int) -> tuple[BaseSea, list[Note]]:
    engagement, post = sea.engagement(captain, enemy), last_post(sea, captain, enemy)
    assert engagement is not None and post is not None
    since = engagement.posted_at if now - engagement.posted_at <= MARK_WITHIN else now
    engagement = engagement.but(joined=True, threatened=True, since=since if sea.clock else None)
    sea = logbook.amend(tables, sea, post.but(marked=True)).with_engagement(engagement)
    return sea, [note("naval.attack.marked", name=captain, post=post.number), *_started(sea, engagement)]


def _bells(clock: int, since: int) -> tuple[int, int, int]:
    """Give the times of the warning before each limit, and of the first whole second past the second limit."""
    whole, last = _limits(clock)
    return (
        since + whole - min(MINUTE, whole // 3),
        since + last - min(MINUTE, (last - whole) // 3),
        since + (last // SECOND + 1) * SECOND,
    )


def alarm(sea: BaseSea) -> int | None:
    running = [(e.since, e.warnings) for e in sea.engagements if e.since is not None]
    return min((_bells(sea.clock or 0, since)[warnings] for since, warnings in running), default=None)


def ring(tables: NavalTables, sea: BaseSea, now: int) -> tuple[BaseSea, list[Note]]:
    said, clock = [], sea.clock
    for engagement in sea.engagements:
        if engagement.since is None or not clock:
            continue
        rung = sum(now >= bell for bell in _bells(clock, engagement.since))
        if rung > 2:
            sea, told = lapse(tables, sea, engagement, now)
            said += told
        elif rung > engagement.warnings:
            left = max(SECOND, round(engagement.since + _limits(clock)[rung - 1] - now, -3))
            key = "naval.clock.first" if rung == 1 else "naval.clock.second"
            said.append(note(key, name=engagement.turn, other=engagement.other, left=span(left)))
            sea = sea.with_engagement(engagement.but(warnings=rung))
    return sea, said


def lapse(tables: NavalTables, sea: BaseSea, engagement: Engagement, now: int) -> tuple[BaseSea, list[Note]]:
    """Enforce the second limit: the unanswered attacks land, and the attacker posts again or the clock stops."""
    late, other, missed = engagement.turn, engagement.other, (*engagement.missed, engagement.turn)
    landing = tallied(t.weapon for t in sea.waters.threats if (t.by, t.at) == (other, late))
    sea = logbook.record(tables, sea, late, Deed(verb="lapse"), other)
    after = engagement.but(warnings=0, threatened=False, missed=missed, overdue="", since=None)
    if missed.count(late) >= MAX_MISSED:
        key = "stopped"
    elif other in missed:
        key, after = "both_silent", after.but(turn=other, other=late)
    else:
        key, after = "lapsed", after.but(turn=other, other=late, since=now, overdue=late)
    weapons = note("naval.clock.weapons", weapons=landing) if landing else ""
    return sea.with_engagement(after), [note(f"naval.clock.{key}", name=late, other=other, weapons=weapons)]

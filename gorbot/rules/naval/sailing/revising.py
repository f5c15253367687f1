"""Revising a post. Until it is answered, its captain can add to it, or take it back once."""

from dataclasses import replace
from functools import partial

from gorbot.base.notes import Refusal, note
from gorbot.rules.model import Order, Turn
from gorbot.rules.naval import views
from gorbot.rules.naval.judging import claims, flags
from gorbot.rules.naval.reading.posts import MAX_ACTIONS, MAX_ORDERS
from gorbot.rules.naval.sailing import engagements, logbook, ranges, turns
from gorbot.rules.naval.state import BaseSea, Deed, Engagement, Post, Sea, Unanswered, narrowed
from gorbot.rules.naval.tables import NavalTables

_TOLD = Deed(verb="told")


def take_post(
    reader: flags.Reader, tables: NavalTables, sea: BaseSea, post: Post, now: int, trial: bool = False
) -> Turn[BaseSea]:
    (sea, charting), by, to = ranges.charted_for(narrowed(sea), post), post.by, post.to
    flag = partial(flags.flag, reader)
    turn = turns.take_post(tables, sea, _noting_prose(sea, post), now, trial, flag, flags.threatens)
    after = answered(narrowed(turn.state), to, by)
    if after.log[-1].lateness != "void":
        retaken = any((u.by, u.to, u.post) == (by, to, 0) for u in sea.unanswered)
        fresh = Unanswered(by=by, to=to, post=after.posts, before=sea.engagement(by, to), retaken=retaken)
        after = after.but(unanswered=(*answered(after, by, to).unanswered, fresh))
    was, claim = sea.waters.claim_of(to), after.waters.claim_of(to)
    if was and claim and claim.denied and not was.denied:
        turn = replace(turn, beats=[*turn.beats, claims.standing(claim)])
    return replace(turn, state=after, beats=[*charting, *turn.beats])


def _noting_prose(sea: Sea, post: Post) -> Post:
    told = ranges.with_chart(sea).waters.charted and _TOLD not in post.lead and flags.moves_in_prose(post)
    return post.but(lead=(*post.lead, _TOLD)) if told else post


def answered(sea: Sea, by: str, to: str) -> Sea:
    return sea.but(unanswered=tuple(u for u in sea.unanswered if (u.by, u.to) != (by, to)))


def still_open(before: Sea, sea: Sea) -> Sea:
    """Close the posts that can no longer be revised, after a missed turn, a boarding or the loss of a ship."""

    def is_open(post: Unanswered) -> bool:
        was, now = before.engagement(post.by, post.to), sea.engagement(post.by, post.to)
        if now is None:
            return not post.post
        return not engagements.is_suspended(sea, now) and not (was and len(now.missed) > len(was.missed))

    return sea.but(unanswered=tuple(filter(is_open, sea.unanswered)))


def open_post(sea: Sea, captain: str, to: str = "") -> Post | None:
    """Give this captain's newest post that has had no answer, if any."""
    posts = (sea.post(u.post) for u in reversed(sea.unanswered) if u.by == captain and to in ("", u.to))
    return next(filter(None, posts), None)


def _rewound(sea: Sea, post: Post, now: int) -> tuple[Sea, Unanswered, Post]:
    """Put the turn and the clock back to before a post, and time the post as if it came now. Refuse if too late."""
    held = next(u for u in sea.unanswered if u.post == post.number)
    others = tuple(e for e in sea.engagements if e.pair != {post.by, post.to})
    rewound = sea.but(engagements=(*others, *filter(None, [held.before])))
    timed = engagements.timed(rewound, post, now)
    if timed.lateness == "void":
        raise Refusal("naval.revise.too_late", post=post.number)
    return rewound, held, timed


def _require_no_harm(before: BaseSea, after: BaseSea, number: int) -> None:
    """Refuse a revision that changes which actions of another post count, as it may in a fleet."""
    for old in before.log:
        new = after.post(old.number) if old.number != number else None
        if new and [bool(a.void) for a in old.actions] != [bool(a.void) for a in new.actions]:
            raise Refusal("naval.revise.built_on", post=number, later=old.number)


def add(reader: flags.Reader, tables: NavalTables, sea: Sea, more: Post, now: int) -> Turn[BaseSea]:
    """Add actions to an unanswered post. `more` holds them, and the number of the post that they join."""
    sea, charting = ranges.charted_for(sea, more)
    old, current = sea.post(more.number), sea.engagement(more.by, more.to)
    assert old is not None and current is not None
    rewound, held, timed = _rewound(sea, old, now)
    count = len(old.actions)
    actions = (*old.actions, *(action.but(number=count + action.number) for action in more.actions))
    if len(actions) > MAX_ACTIONS or sum(len(action.deeds) for action in actions) > MAX_ORDERS:
        raise Refusal("naval.post.too_long", actions=MAX_ACTIONS, orders=MAX_ORDERS)
    typed = (*(old.typed or range(1, count + 1)), *more.typed)
    whole = timed.but(
        actions=actions,
        lead=(*old.lead, *more.lead),
        typed=typed if typed != tuple(range(1, len(typed) + 1)) else (),
        marked=old.marked or more.marked,
    )
    after = logbook.amend(tables, rewound, _noting_prose(sea, whole))
    _require_no_harm(sea, after, old.number)

    played, ship, foe = after.post(old.number), after.waters.ship(old.by), after.waters.ship(old.to)
    assert played is not None
    post = flags.flag_added(reader, tables, played, ship, foe, count)
    before = (held.before or Engagement(turn=old.by, other=old.to)).but(joined=current.joined)
    after = after.but(log=tuple(post if entry is played else entry for entry in after.log))
    threatens = current.threatened or flags.threatens(tables, post, foe)
    after, started = engagements.answered(after.with_engagement(before), post, threatens, now)
    goes_on = not after.waters.is_boarding(post.by)
    return Turn(
        after,
        [
            note("naval.revise.added", name=post.by, post=post.number),
            *charting,
            *views.renumbering(post),
            *started,
        ],
        [views.chart(tables, after.waters, post.by, alone=True)],
        f"P{post.number}",
        views.judged(post, post.to if goes_on else ""),
        turns.on_ignored(more),
    )


def read_undo(sea: Sea, captain: str, to: str) -> Order:
    post = open_post(sea, captain, to)
    if post is None:
        raise Refusal("naval.revise.nothing")
    if any(u.retaken for u in sea.unanswered if u.post == post.number):
        raise Refusal("naval.revise.once", post=post.number, n=len(post.actions) + 1)
    if any(action.ruling or action.parts for action in post.actions):
        raise Refusal("naval.revise.ruled_on", post=post.number)
    return {"do": "undo", "post": post.number, "to": post.to}


def undo(tables: NavalTables, sea: Sea, number: int, now: int) -> Turn[BaseSea]:
    """Take a post back. The captain's clock has run all the while, so this wins no time."""
    post = sea.post(number)
    assert post is not None
    rewound, _, _ = _rewound(sea, post, now)
    place = sea.log.index(post)
    later = [e for e in sea.log[place + 1 :] if e.number or (e.by, e.lead[0].verb) != (post.by, "claim")]
    after = answered(narrowed(logbook.replay(tables, rewound, (*sea.log[:place], *later))), post.by, post.to)
    _require_no_harm(sea, after, number)
    after = after.but(unanswered=(*after.unanswered, Unanswered(by=post.by, to=post.to)), taken_back=number)
    told = note("naval.revise.undone", name=post.by, post=number)
    return Turn(after, [told], [told], f"P{number}", views.judged(post.but(actions=()), post.by))

"""A title's deadlines, and which entries may come next."""

from collections.abc import Collection

from gorbot.base.notes import Refusal
from gorbot.base.text import DAY, MINUTE, span
from gorbot.features.titles.model import events as ev
from gorbot.features.titles.model.state import Challenge, Title
from gorbot.fights.arranged import notice_for
from gorbot.journal.series import require

MAX_QUEUE = 20
REST = 7 * DAY  # before someone whose turn came to nothing may queue again


def deadline(title: Title, challenge: Challenge) -> int:
    """Give the time at which a challenge expires. A late warning puts it back."""
    at, notice = challenge.since + challenge.period, notice_for(challenge.period, challenge.called)
    return title.stood + (at if challenge.warned is None else max(at, challenge.warned + notice))


def upcoming(title: Title, unfit: Collection[ev.Role | None] = ()) -> tuple[int, ev.AnyEvent] | None:
    """Say what will happen if nobody does anything, and when.

    At a last call the `unfit` are absent too, and a holder loses only to a challenger who is there.
    """
    challenge = title.challenge
    if challenge is None or challenge.fight:
        return None
    if challenge.overdue and not challenge.called:
        return challenge.since, ev.Called()
    if challenge.warned is None:
        return deadline(title, challenge) - notice_for(challenge.period, challenge.called), ev.Warned()
    roles: tuple[ev.Role, ...] = ("challenger", "holder") if challenge.called else ("holder", "challenger")
    absent = (role for role in roles if role not in challenge.ready or (challenge.called and role in unfit))
    return deadline(title, challenge), ev.Expired(absent=next(absent, None))


def is_due(title: Title) -> bool:
    return bool(title.holder and title.queue and not title.challenge)


def check(title: Title, event: ev.AnyEvent, at: int) -> None:
    challenge = title.challenge
    require(title.retired_at is None or isinstance(event, ev.Struck))
    if challenge and challenge.fight and _is_a_way_out(title, event):
        raise Refusal("title.under_way", title=title.name, fight=f"F{challenge.fight}")
    match event:
        case ev.Awarded():
            require(bool(event.by) != bool(event.tournament))
        case ev.Vacated() if title.holder is None and event.why != "retired":
            raise Refusal("title.vacant", title=title.name)
        case ev.Vacated():
            pass
        case ev.Queued():
            _may_queue(title, event.challenger, at)
        case ev.Unqueued():
            require(event.challenger in title.queue)
        case ev.Due():
            require(is_due(title) and min(event.answer, event.fight) > 0)
        case ev.Answered() | ev.Conceded():
            require(challenge)
        case ev.Readied():
            require(challenge and (challenge.answered or event.role == "challenger"))
        case ev.Began():
            require(challenge and not challenge.fight and len(challenge.willing) == 2)
        case ev.Fought():
            again = event.how != "void" and title.may_count_again(f"F{event.fight}")
            require(again or (challenge and challenge.fight == event.fight))
        case ev.Struck():
            require(event.source and title.rests_on(event.source))
        case ev.Reinstated():
            require(any(last.died and last.holder.character == event.character for last in title.reigns[-1:]))
        case ev.Stood():
            require(event.time >= 0)
        case _:
            next_one = upcoming(title, [event.absent] if isinstance(event, ev.Expired) else ())
            require(next_one and next_one[0] <= at and next_one[1] == event)


def _is_a_way_out(title: Title, event: ev.AnyEvent) -> bool:
    """Say whether someone would by this event get out of a title fight that has begun, and should decide it."""
    if isinstance(event, ev.Unqueued):
        return bool(event.by or event.why == "withdrew") and event.challenger == title.queue[0]
    if isinstance(event, ev.Vacated):
        return bool(event.by) or event.why == "yielded"
    return isinstance(event, ev.Conceded) or (isinstance(event, ev.Awarded) and bool(event.by))


def _may_queue(title: Title, challenger: ev.Contender, at: int) -> None:
    if title.holder is None:
        raise Refusal("title.vacant", title=title.name)
    require(all(one.character != challenger.character for one in (title.holder, *title.queue)))
    if len(title.queue) >= MAX_QUEUE:
        raise Refusal("title.queue_full", title=title.name, limit=MAX_QUEUE)
    require_rested(title, challenger.character, at)


def require_rested(title: Title, character: int, at: int) -> None:
    if character in title.failed and (left := title.failed[character] + REST - at) > 0:
        raise Refusal("title.rest", title=title.name, left=span(left + -left % MINUTE))

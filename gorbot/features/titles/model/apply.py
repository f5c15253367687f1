"""What each entry does to a title."""

from dataclasses import replace

from gorbot.features.titles.model import events as ev
from gorbot.features.titles.model.state import Challenge, Reign, Title
from gorbot.fights.arranged import still_good


def first(event: ev.AnyEvent, at: int) -> Title:
    assert isinstance(event, ev.Opened)
    return Title(event)


def apply(title: Title, event: ev.AnyEvent, at: int) -> Title:
    match event:
        case ev.Awarded():
            return _crowned(
                title, Reign(event.holder, at, "prize" if event.tournament else "awarded", event.tournament)
            )
        case ev.Vacated(why="retired"):
            return replace(_vacated(title, at), queue=(), retired_at=at)
        case ev.Vacated(why="dead"):
            heirs = frozenset(one.character for one in title.queue)
            return replace(_vacated(title, at, died=True), heirs=heirs)
        case ev.Vacated():
            return _vacated(title, at)
        case ev.Reinstated():
            return replace(
                title, reigns=(*title.reigns[:-1], title.reigns[-1]._replace(until=None, died=False))
            )
        case ev.Queued():
            return replace(title, queue=(*title.queue, event.challenger))
        case ev.Unqueued() if title.challenge and event.challenger == title.queue[0]:
            over = _turn_over(title, at)
            return replace(over, failed=title.failed) if event.why == "dead" else over
        case ev.Unqueued():
            return replace(title, queue=tuple(one for one in title.queue if one != event.challenger))
        case ev.Due():
            return replace(title, challenge=Challenge(at - title.stood, event, at))
        case ev.Struck():
            return _struck(title, event.source)
        case ev.Stood():
            return replace(title, stood=title.stood + event.time)
        case ev.Expired(absent="holder") | ev.Conceded():
            return _crowned(title, Reign(title.queue[0], at, "forfeit"))
        case ev.Expired(absent="challenger"):
            return _turn_over(title, at)
        case ev.Fought():
            return _fought(title, event, at)
    assert title.challenge is not None
    return replace(title, challenge=_challenge(title.challenge, event, at, at - title.stood))


def _challenge(challenge: Challenge, event: ev.AnyEvent, at: int, time: int) -> Challenge:
    match event:
        case ev.Answered():
            return challenge._replace(answered=True, warned=None)
        case ev.Readied():
            return challenge._replace(ready={**challenge.ready, event.role: at})
        case ev.Warned():
            ready = still_good(challenge.ready, at) if challenge.called else challenge.ready
            return challenge._replace(warned=time, ready=ready)
        case ev.Called():
            return challenge._replace(called=True, since=time, warned=None)
        case ev.Began():
            return challenge._replace(fight=event.fight)
    return challenge._replace(overdue=True, called=False)


def _fought(title: Title, event: ev.Fought, at: int) -> Title:
    fight = f"F{event.fight}"
    if event.how == "void":
        return replace(title, challenge=None)
    title = replace(title, challengers={**title.challengers, fight: title.queue[0]})
    if event.how == "taken":
        return _crowned(title, Reign(title.queue[0], at, "won", fight))
    *earlier, reign = title.reigns
    return replace(
        _turn_over(title, at), reigns=(*earlier, reign._replace(defences=(*reign.defences, fight)))
    )


def _turn_over(title: Title, at: int) -> Title:
    return replace(
        title, queue=title.queue[1:], challenge=None, failed={**title.failed, title.queue[0].character: at}
    )


def _vacated(title: Title, at: int, died: bool = False) -> Title:
    reigns = (*title.reigns[:-1], title.reign._replace(until=at, died=died)) if title.reign else title.reigns
    return replace(title, reigns=reigns, challenge=None)


def _crowned(title: Title, reign: Reign) -> Title:
    reigns = (*_vacated(title, reign.since).reigns, reign._replace(ousted=title.reign is not None))
    queue = tuple(one for one in title.queue if one.character != reign.holder.character)
    return replace(title, reigns=reigns, queue=queue, challenge=None)


def _struck(title: Title, source: str) -> Title:
    """Undo what a fight or a tournament did to a title.

    Whoever took the title from a holder who never had it loses it too. A later award stands.
    """
    reigns = list(title.reigns)
    start = next(n for n, reign in enumerate(reigns) if source == reign.source or source in reign.defences)
    if source != reigns[start].source:
        reigns[start] = reigns[start]._replace(
            defences=tuple(one for one in reigns[start].defences if one != source)
        )
        title = replace(title, reigns=tuple(reigns))
        return _requeued(title, source) if title.reign is reigns[start] else title
    end = next(
        (n for n in range(start + 1, len(reigns)) if reigns[n].how in ("awarded", "prize")), len(reigns)
    )
    current = end == len(reigns) and title.retired_at is None
    if reigns[start].ousted:
        reigns[start - 1] = reigns[start - 1]._replace(until=None if current else reigns[end - 1].until)
    elif end < len(reigns):
        reigns[end] = reigns[end]._replace(ousted=False)
    title = replace(title, reigns=(*reigns[:start], *reigns[end:]))
    return _requeued(replace(title, challenge=None), source) if current else title


def _requeued(title: Title, fight: str) -> Title:
    """Give the challenger of this fight the next turn."""
    if fight not in title.challengers:
        return title
    challenger, place = title.challengers[fight], int(title.challenge is not None)
    ahead, behind = title.queue[:place], title.queue[place:]
    if any(one.character == challenger.character for one in ahead):
        return title
    return replace(
        title, queue=(*ahead, challenger, *(one for one in behind if one.character != challenger.character))
    )

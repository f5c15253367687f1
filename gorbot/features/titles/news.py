"""What the bot says when a title changes, and when it is asked how one stands."""

from collections.abc import Iterator

from gorbot.base.notes import Note, note
from gorbot.features.titles.model import events as ev
from gorbot.features.titles.model.flow import deadline
from gorbot.features.titles.model.state import Reign, Title
from gorbot.parsing.times import day_of, when
from gorbot.wording.news import News, conditions_of


def told_reign(reign: Reign) -> Note:
    return note(
        "title.reign" if reign.until is None else "title.past_reign",
        name=reign.holder.name,
        since=day_of(reign.since),
        until=day_of(reign.until or 0),
        how=note(f"title.how.{reign.how}", source=reign.source),
        defences=len(reign.defences),
    )


def owed(title: Title, now: int) -> Note | str:
    """Say where the present challenge stands."""
    challenge = title.challenge
    if challenge is None:
        return ""
    if challenge.fight:
        key = "fighting"
    elif challenge.overdue:
        key = "last_call"
    else:
        key = "fight" if challenge.answered else "answer"
    by = when(deadline(title, challenge), now)
    return note(f"title.owed.{key}", challenger=title.queue[0].name, when=by, fight=f"F{challenge.fight}")


def summons(title: Title, role: ev.Role, now: int) -> Iterator[News]:
    """Tell a contender who has been away how the challenge stands now."""
    if title.challenge and not title.challenge.fight:
        pair = title.contenders()
        names = {one: contender.name for one, contender in pair.items()}
        terms = conditions_of(title.opened.conditions)
        said = note("title.news.summons", **names, title=title.name, terms=terms, owed=owed(title, now))
        yield News(said, pair[role].character, summons=True)


def news(event: ev.AnyEvent, before: Title, title: Title, now: int) -> Iterator[News]:
    pair, name = before.contenders() or title.contenders(), title.name
    names = {role: one.name for role, one in pair.items()} | {"title": name}
    both = [one.character for one in pair.values()]
    due = isinstance(event, ev.Due | ev.Called | ev.Warned)

    def tell(said: Note, *to: int) -> Iterator[News]:
        return (News(said, one, summons=due) for one in (None, *to))

    match event:
        case ev.Awarded():
            key = "title.news.prize" if event.tournament else "title.news.awarded"
            yield News(note(key, by=event.by, title=name, name=event.holder.name))
        case ev.Vacated():
            holder = before.holder.name if before.holder else ""
            yield News(note(f"title.news.vacated.{event.why}", title=name, name=holder, by=event.by))
        case ev.Unqueued() if event.by or event.challenger == pair.get("challenger"):
            key = "title.news.dropped" if event.by else "title.news.withdrew"
            yield News(note(key, name=event.challenger.name, title=name, by=event.by))
        case ev.Due():
            times = {
                "answer": when(now + min(event.answer, event.fight), now),
                "fight": when(now + event.fight, now),
            }
            terms = conditions_of(title.opened.conditions)
            said = note("title.news.due", **names, **times, terms=terms)
            yield from tell(said, *(both[1:] if event.at_hand else both))
        case ev.Answered():
            yield News(note("title.news.answered", **names, owed=owed(title, now)), both[0], summons=True)
        case ev.Called() | ev.Warned() if (challenge := title.challenge) and challenge.called:
            key = "title.news.last_call" if isinstance(event, ev.Called) else "title.news.warning.last"
            yield from tell(note(key, **names, when=when(deadline(title, challenge), now)), *both)
        case ev.Warned() if challenge := title.challenge:
            by = when(deadline(title, challenge), now)
            for role in [role for role in ("holder", "challenger") if role not in challenge.ready][:1]:
                key = role if challenge.answered else "answer"
                yield from tell(note(f"title.news.warning.{key}", **names, when=by), *both)
        case ev.Expired() if event.absent:
            yield from tell(note(f"title.news.expired.{event.absent}", **names), *both)
        case ev.Conceded():
            yield from tell(note("title.news.conceded", **names), both[0])
        case ev.Fought(how="taken" | "defended"):
            count = len(title.reigns[-1].defences)
            yield News(note(f"title.news.{event.how}", **names, defences=count))
        case ev.Reinstated() if title.holder:
            yield News(note("title.news.reinstated", title=name, name=title.holder.name))
        case ev.Struck() if before.holder != title.holder:
            key = "title.news.back" if title.holder else "title.news.vacant_again"
            said = note(key, title=name, source=event.source, name=title.holder.name if title.holder else "")
            yield from tell(said, *([before.holder.character] if before.holder else []))

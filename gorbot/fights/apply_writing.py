"""The part of `apply` that follows the writing: open pens, and what each author has written."""

from collections.abc import Mapping

from gorbot.fights import events as ev
from gorbot.fights.copying import new_wait, with_fields, without
from gorbot.fights.journal import Entry
from gorbot.fights.state import Author, Fight, Pen, Phase
from gorbot.fights.writing.asides import is_left_open
from gorbot.fights.writing.lines import is_continued, is_one_reaction
from gorbot.fights.writing.marks import bears_a_mark, closes_stars, opens_stars
from gorbot.rules.model import Mode


def written(fight: Fight, entry: Entry, event: ev.Posed | ev.Finished) -> Fight:
    name, pen = event.name, fight.pens.get(event.name)
    # Only the writing that a cue is waiting for restarts its clock.
    awaited = fight.phase is Phase.WRITING and (name in fight.unwritten() or name in fight.uncalled())
    time = fight.time(entry.at)
    dribbled = isinstance(event, ev.Posed) and fight.overruns(name, time)
    if fight.phase is Phase.WRITING and isinstance(event, ev.Posed) and event.part != "tail":
        fight = with_fields(fight, writing_since={name: time, **fight.writing_since})
    waiting = new_wait(fight, entry) if awaited and not dribbled else fight
    if isinstance(event, ev.Finished):
        pens = without(fight.pens, name)
        if not (pen.pose if pen else fight.poses(name)):
            return with_fields(fight, pens=pens)
        return with_fields(waiting, pens=pens, written=fight.written | {name}, skipping=event.skipped)
    if event.part == "tail":
        return fight
    pose = bool(event.part) or (fight.format == 1 and fight.poses(name))
    pen = Pen((*(pen.lines if pen else ()), event), time, entry.at, pose)
    return with_fields(waiting, pens={**fight.pens, name: pen}, skipping=fight.skipping and not awaited)


def pens_kept(fight: Fight, cause: ev.Cause) -> Mapping[str, Pen]:
    """Give the pens that stay open after a change to the game."""
    posting = {due.name for due in fight.dues if due.mode is Mode.POST}
    posing = () if cause.step == "resolve" else fight.rules.writers(fight.game)
    return {
        name: pen
        for name, pen in fight.pens.items()
        if (name in posing if pen.pose else name in posting or pen.closes is not None)
    }


def authors(fight: Fight, entry: Entry) -> Mapping[str, Author]:
    """Give the authors as this entry leaves them. `fight` already has all the entry's other effects."""
    known = fight.authors
    match event := entry.event:
        case ev.Played():
            return {name: _after_play(fight, name, entry, event) for name in known}
        case ev.Talked() if event.edits and event.name in known:
            return {**known, event.name: known[event.name]._replace(other=known[event.name].other + 1)}
        case ev.Posed() | ev.Reacted() | ev.Talked() if event.name in known:
            author = _tracking_asides(known[event.name], entry.at, event.text)
            author = author if isinstance(event, ev.Talked) else _tracking_marks(author, entry, event)
            author = _after_line(author, entry, event)
            return {**known, event.name: author._replace(last_line=(event, entry.at))}
        case ev.Whispered() if event.hint and event.name in known:
            author = known[event.name]
            return {**known, event.name: author._replace(hints=author.hints | {event.hint})}
        case ev.Opened():
            return {
                one.name: Author(entry.at, entry.n)
                for one in event.players
                if one.kit is not None and not one.npc
            }
        case ev.Accepted() | ev.Joined() if not event.player.npc:
            return {**known, event.player.name: Author(entry.at, entry.n)}
        case ev.Consented():
            return {**known, event.name: Author(entry.at, entry.n)}
        case ev.Dismissed() if event.name in known:
            return {**known, event.name: known[event.name].going_out(entry.at, entry.n)}
        case ev.Ended():
            return {
                name: one if one.out_at else one.going_out(entry.at, entry.n) for name, one in known.items()
            }
    return known


def _after_play(fight: Fight, name: str, entry: Entry, event: ev.Played) -> Author:
    author = fight.authors[name]
    if name in fight.players and (name in fight.fates) != (author.out_at is not None):
        # A judge can bring a fighter back.
        author = author.going_out(entry.at, entry.n) if name in fight.fates else author._replace(out_at=None)
    if (event.mark or event.cause.step == "resolve") and (author.other or author.posed):
        return author._replace(loose=(), posed=0, other=0)
    return author


def _tracking_asides(author: Author, at: int, text: str) -> Author:
    was_open = author.is_in_an_aside(at)
    left_open = (was_open or "(" in text or is_continued(text)) and is_left_open(text, was_open)
    return author._replace(aside_open_at=at if left_open else None)


def _tracking_marks(author: Author, entry: Entry, event: ev.Posed | ev.Reacted) -> Author:
    within, marked = author.is_within_stars(entry.at), bears_a_mark(event.text, event.action)
    if isinstance(event, ev.Posed):
        author = author._replace(marks=author.marks or (marked and event.part in ("pose", "call")))
    elif not (last := author.last_reacted) or not is_one_reaction(last[0], entry.at - last[1], event, within):
        author = author._replace(reacting_from=entry.n)
    left_open = opens_stars(event.text) or (within and not marked and not closes_stars(event.text))
    return author._replace(stars_open_at=entry.at if left_open and not event.action else None)


def _after_line(author: Author, entry: Entry, event: ev.Posed | ev.Reacted | ev.Talked) -> Author:
    if isinstance(event, ev.Posed) and event.part in ("", "order"):
        return author if event.part else author._replace(last_posed=(event, entry.at), last_reacted=None)
    if isinstance(event, ev.Posed) and event.part == "tail":
        return author._replace(last_posed=(event, entry.at), other=author.other + 1)
    if isinstance(event, ev.Posed):
        return author._replace(
            last_posed=(event, entry.at), last_reacted=None, loose=(), posed=author.posed + 1
        )
    reacts = isinstance(event, ev.Reacted)
    held = event.held if isinstance(event, ev.Talked) else not event.last_words
    return author._replace(
        last_posed=None if reacts else author.last_posed,
        last_reacted=(event, entry.at) if isinstance(event, ev.Reacted) else author.last_reacted,
        loose=(*author.loose, (entry.n, event)) if held else author.loose,
        other=author.other + 1,
    )

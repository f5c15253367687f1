"""What narration adds to the rules' own account of a duel or brawl: its opening, its turns, its place and its end.

All of it is worked out from the terms and the score, so it serves every ruleset and decides nothing.
"""

from collections.abc import Mapping, Sequence

from gorbot.base.notes import Note, note
from gorbot.fights.events import Ended
from gorbot.fights.results import outcomes, taken
from gorbot.fights.state import Fight
from gorbot.rules.model import Score

STAGED = ("duel", "brawl")  # the kinds of fight that have a place
TOLD = (*STAGED, "battle")  # and those that have an opening and an ending
MAX_NAMED = 8


def opening(fight: Fight) -> list[Note]:
    """Set the scene, unless a caller is there to do it."""
    if fight.kind not in TOLD or fight.groups():
        return []
    first, second = list(fight.players)[:2]
    if fight.kind == "battle":
        return [note(f"battle.opening.{fight.terms.stakes}", first=first, second=second)]
    return [*_of_the_place(fight, "opens"), note(f"opening.{fight.terms.stakes}", first=first, second=second)]


def remarks(fight: Fight, score: Sequence[Score]) -> list[Note]:
    """List what may be said of a round that leaves this score, best first. They take turns, so that none palls."""
    if fight.kind not in STAGED:
        return []
    had, points = points_by_label(fight.score), points_by_label(score)
    hurt = worsted(had, points)
    # As a fight to the death nears its end, the scenery gives way to the dread of it.
    is_grim = fight.terms.stakes == "death" and any(left <= 3 for left in points.values())
    seen = note(f"place.sees.{'any' if is_grim else fight.terms.place or 'any'}")
    tide = _tide(fight, had, points, hurt) if len(score) == len(fight.score) == 2 else None
    if tide and (tide.key in ("tide.first", "tide.streak") or fight.round % 2 == 0):
        return [tide, seen]
    return [seen] if fight.terms.place or not hurt else []


def points_by_label(score: Sequence[Score]) -> dict[str, int]:
    return {one.label: one.points or 0 for one in score}


def worsted(had: Mapping[str, int], points: Mapping[str, int]) -> tuple[str, ...]:
    """Give those who have lost points."""
    return tuple(label for label, left in points.items() if left < had.get(label, 0))


def _tide(
    fight: Fight, had: Mapping[str, int], points: Mapping[str, int], hurt: tuple[str, ...]
) -> Note | None:
    """Say how a round between two fighters stands to those before it."""
    past = fight.worsted
    by_points = "to" not in fight.terms.own  # with a limit of hits, points do not show who is ahead

    def margins(of: Mapping[str, int], one: str, other: str, times: int = 1) -> tuple[int, int]:
        """Compare in points, and in shares of what each began with. A lead is only told if both show it."""
        first, second = of[one], times * of[other]
        return first - second, first * fight.full.get(other, 1) - second * fight.full.get(one, 1)

    if not hurt:
        behind, ahead = sorted(points, key=points.__getitem__)
        if past[-1:] == ((),) and "missile" not in fight.terms.own:
            return note("tide.deadlock", first=ahead, second=behind)
        holds = by_points and fight.wounded and min(margins(points, ahead, behind, 2)) >= 0
        return note("tide.holds", ahead=ahead, behind=behind) if holds else None
    if len(hurt) > 1 or had.keys() != points.keys():
        return None
    loser, winner = sorted(points, key=lambda name: name not in hurt)
    turns = {
        "first": not fight.wounded and 3 * points[loser] > had[loser],  # else it is no mere beginning
        "streak": past[-2:] == (hurt, hurt) and past[-3:-2] != (hurt,),
        "level": by_points and not any(margins(points, winner, loser)),
        "leads": by_points and max(margins(had, winner, loser)) <= 0 < min(margins(points, winner, loser)),
        "answer": past[-1:] == ((winner,),),
        "commands": by_points and min(margins(points, winner, loser, 2)) >= 0,
    }
    return next((note(f"tide.{turn}", winner=winner, loser=loser) for turn in turns if turns[turn]), None)


def ending(event: Ended, fight: Fight) -> Note:
    """Give the sentence that closes a fight. `fight` is as it stood just after."""
    how, names = str(event.how), list(event.winners)
    if fight.terms.stakes == "death" and fight.dead():
        how, names = "death", fight.dead()
    elif captives := taken(event, fight):
        how, names = "capture", captives
    elif how == "win" and fight.terms.stakes == "honor":
        how = "honor"
    if event.reason and not event.by:
        how = "by_rule"
    plain = note(f"end.{how}", names=names[:MAX_NAMED], by=event.by, reason=event.reason, fight=fight.id)
    if how == "by_rule" or not _was_fought_out(event, fight):
        return plain
    key = f"battle.ending.{how}" if fight.kind == "battle" else f"ending.{how}"
    winners = [name for name in event.winners if how != "death" or name not in names]  # an ally may have died
    return plain.retold(note(key, names=names[:MAX_NAMED], winners=winners[:MAX_NAMED])) if winners else plain


def closing(event: Ended, fight: Fight) -> list[Note]:
    """Give the ending, and then a last look at the place."""
    return [ending(event, fight), *(_of_the_place(fight, "closes") if _was_fought_out(event, fight) else ())]


def _was_fought_out(event: Ended, fight: Fight) -> bool:
    """Say whether blows or a yield decided it, with everyone there to see."""
    fates = {fate for name, fate in event.fates.items() if name not in event.winners}
    decided = event.how == "win" and fates <= {"down", "yielded"} and bool(fight.fought)
    return decided and fight.kind in TOLD


def _of_the_place(fight: Fight, part: str) -> list[Note]:
    return [note(f"place.{part}.{fight.terms.place}")] if fight.terms.place else []


def book_keeping(event: Ended, fight: Fight) -> list[Note]:
    """Say where the records will differ from what the result seems to say."""
    lost = [name for name, outcome in outcomes(fight).items() if outcome == "loss" and name in event.winners]
    notes = [note("end.lost_the_duel", name=name) for name in lost]
    return [*notes, _unrated(event, fight)] if event.unrated else notes


def _unrated(event: Ended, fight: Fight) -> Note:
    """Say whose rating a result leaves alone, and why."""
    first, why = next(iter(event.unrated.items()))
    names = [name for name in event.unrated if event.unrated[name] == why][:MAX_NAMED]
    reason = note(f"unrated.{why}", name=first, names=names)
    rated = [p for n, p in fight.players.items() if p.character and n not in event.unrated]
    if all(event.fates.get(player.name) == "withdrawn" for player in rated):
        return note("end.unrated", ending="", why=note("end.not_rated", reason=reason))
    partly = note("end.partly_rated", names=list(event.unrated)[:MAX_NAMED], reason=reason)
    return note("end.unrated", ending="", why=partly)

"""Which fighters a result should not be rated for. docs/ratings.md gives the reasons."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations
from typing import Literal

from gorbot.base.text import DAY
from gorbot.features.ratings.model.ratings import finishes
from gorbot.fights.results import OPPOSITE, Outcome, duel_outcomes, outcomes
from gorbot.fights.state import Fight

MAX_WINS = 3  # over one opponent, draws included
WINS_WITHIN = 7 * DAY
NEW_FOR = DAY  # after a character's first rated fight
NEWCOMERS_CEILING = 1200  # points, above which a fight with newcomers alone is not rated


@dataclass(frozen=True)
class Known:
    """What is known of the fighters, by name, from outside this fight."""

    one_person: Callable[[str, str], bool]
    recent_wins: Callable[[str, str], int]  # rated wins and draws of the first against the second
    is_new: Callable[[str], bool]
    points: Callable[[str], float]
    rated: Literal["all", "accounts", "off"] = "all"
    invited: Callable[[str, str], bool] = lambda first, second: False  # by the other, or both by one person


def unrated(fight: Fight, known: Known) -> dict[str, str]:
    """Name each fighter who is not rated, with the key of the reason. The channel is told the first reason."""
    if not finishes(fight):
        return {}
    if known.rated == "off":
        return dict.fromkeys(outcomes(fight), "off")
    out = _left_out(fight, outcomes(fight), known)
    if kept := out.keys() & _rated_for_the_duel(fight, known):
        return {
            name: "grown" if why == "no_opponent" else why for name, why in out.items() if name not in kept
        }
    return out


def _rated_for_the_duel(fight: Fight, known: Known) -> list[str]:
    """Name those who are rated as a duel would have rated them, whoever has joined it.

    A loser always is, or a second nick could spoil the result. A winner may have had too much help, and so is only if
    the loser was behind already, or brought a second nick.
    """
    duel, came_to = duel_outcomes(fight), outcomes(fight)
    earned = any(
        duel[one] == "loss" and (one == fight.trailing or _has_a_twin(fight, one, known)) for one in duel
    )
    return [
        name
        for name, outcome in duel.items()
        if outcome == came_to[name] and (outcome != "win" or earned)
        if _duel_would_rate(fight, name, outcome, known)
    ]


def _duel_would_rate(fight: Fight, name: str, outcome: Outcome, known: Known) -> bool:
    """Say whether this outcome would be rated in the duel alone. It is not if a newcomer is the winner's twin."""
    assert fight.ended is not None
    left = {one: outcome if one == name else OPPOSITE[outcome] for one in fight.duellists}
    winners = tuple(one for one in left if left[one] == "win")
    duel = fight._replace(
        players={one: player for one, player in fight.players.items() if one in left or player.npc},
        ended=fight.ended.model_copy(update={"winners": winners}),
        grew_at=0,
    )
    return not _left_out(duel, left, known) and not any(_has_a_twin(fight, one, known) for one in winners)


def _has_a_twin(fight: Fight, duellist: str, known: Known) -> bool:
    newcomers = (name for name in outcomes(fight) if name not in fight.duellists and name in fight.fought)
    return any(known.one_person(duellist, name) for name in newcomers)


def _left_out(fight: Fight, left: Mapping[str, Outcome], known: Known) -> dict[str, str]:
    out = dict[str, str]()
    for reason, find in _REASONS.items():
        out |= dict.fromkeys(find(fight, left, known), reason)
        left = {name: outcome for name, outcome in left.items() if name not in out}
        if out and not _is_a_contest(fight, left):
            decisive = [name for name, why in out.items() if why == reason]
            return dict.fromkeys(decisive, reason) | out | dict.fromkeys(left, "no_opponent")
    return out


def _is_a_contest(fight: Fight, left: Mapping[str, Outcome]) -> bool:
    """Say whether those who are left stand on at least two sides, and are not all losers."""
    return len({fight.sides[name] for name in left}) > 1 and set(left.values()) != {"loss"}


def _opponents(fight: Fight, left: Mapping[str, Outcome], name: str) -> list[str]:
    return [other for other in left if fight.sides[other] != fight.sides[name]]


def _twins(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    """Leave out the later of two who are one person, so that nobody can spoil a brawl by entering it again."""
    return [later for first, later in combinations(left, 2) if known.one_person(first, later)]


def _guests(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    """Leave out the later of two whom an invitation joins, since anyone can open their own."""
    return [later for first, later in combinations(left, 2) if known.invited(first, later)]


def _handed_back(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    """Leave out everyone if a fighter has handed a seat back, which is the only ruling that a fighter can make."""
    return list(left) if fight.rulers & fight.players.keys() else []


def _idle(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    return [name for name in left if name not in fight.fought]


def _overruled(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    return [name for name in left if name in fight.overruled and left[name] != "win"]


def _unverified(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    return [name for name in left if known.rated == "accounts" and not fight.players[name].verified]


def _might(fight: Fight, left: Mapping[str, Outcome], side: str) -> dict[str, Fraction]:
    """Share a side's might, with that of its non-player fighters, among its people. Ratings allow for their number."""
    members = [one for one in fight.players.values() if one.side == side and one.name in fight.fought]
    total = Counter[str]()
    for one in members:
        total.update(fight.rules.might(fight.terms.own, fight.game, one.entrant()))
    # In what began as a duel, help from someone who is not rated counts as a non-player fighter's does.
    people = sum(one.name in left if fight.grew_at else not one.npc for one in members)
    return {measure: Fraction(amount, people) for measure, amount in total.items() if people}


def _outmatched(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    """Leave out the weaker side, not the stronger, so that nobody spoils a brawl by joining it feebly."""
    assert fight.ended is not None
    unbeaten = (*fight.ended.winners, *(name for name in left if left[name] == "draw"))
    ahead = {fight.sides[name] for name in unbeaten}
    might = {side: _might(fight, left, side) for side in set(fight.sides.values())}
    return [
        name
        for name in left
        if any(
            amount > might[fight.sides[name]].get(measure, 0)
            for side in ahead
            for measure, amount in might[side].items()
        )
    ]


def _repeating(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    enough = any if fight.grew_at else all  # else a newcomer to a duel would lift the limit
    return [
        name
        for name in left
        if left[name] != "loss"
        and enough(known.recent_wins(name, other) >= MAX_WINS for other in _opponents(fight, left, name))
    ]


def _among_newcomers(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    return [
        name
        for name in left
        if known.points(name) > NEWCOMERS_CEILING and all(map(known.is_new, _opponents(fight, left, name)))
    ]


def _helped(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    """Leave out a duellist whose opponent was not behind, if a newcomer may have done the work for them.

    That is one who was stronger than the opponent. So is one on a third side, who is otherwise rated as an enemy, if
    they gave up, the duellist was behind, or they are new and the duellist is not, since new nicks cost nothing.
    """

    def might(name: str) -> Mapping[str, int]:
        return fight.rules.might(fight.terms.own, fight.game, fight.players[name].entrant())

    def may_have_helped(one: str, name: str, foe: str) -> bool:
        is_stronger = any(amount > might(foe).get(measure, 0) for measure, amount in might(one).items())
        is_spare = known.is_new(one) and not known.is_new(name)
        is_suspect = is_spare or name == fight.trailing or fight.fates.get(one, "down") != "down"
        is_third = fight.sides[one] != fight.sides[name]
        return fight.sides[one] != fight.sides[foe] and (is_stronger or (is_third and is_suspect))

    return [
        name
        for name, foe in permutations(duel_outcomes(fight), 2)
        if left.get(name, "loss") != "loss" and foe != fight.trailing
        if any(may_have_helped(one, name, foe) for one in fight.fought.difference(fight.duellists))
    ]


def _unrated_duellists(fight: Fight, left: Mapping[str, Outcome], known: Known) -> list[str]:
    """Leave out an unbeaten duellist whom the duel would not have rated, so that no newcomer changes that."""
    unbeaten = (name for name in duel_outcomes(fight) if left.get(name, "loss") != "loss")
    return [name for name in unbeaten if not _duel_would_rate(fight, name, left[name], known)]


_REASONS = {
    "handed_back": _handed_back,
    "invited": _guests,
    "one_person": _twins,
    "idle": _idle,
    "overruled": _overruled,
    "no_account": _unverified,
    "outmatched": _outmatched,
    "repeated": _repeating,
    "newcomer": _among_newcomers,
    "unrated_duel": _unrated_duellists,
    "helped": _helped,
}

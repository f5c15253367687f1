"""The commands of a sea fight: each is read into an order, or answered on the spot."""

import re
from collections.abc import Callable, Sequence

from gorbot.base.notes import Note, Refusal, note
from gorbot.rules.model import Order, Turn, Verb, as_journalled
from gorbot.rules.names import Names
from gorbot.rules.naval import views
from gorbot.rules.naval.judging import rulings
from gorbot.rules.naval.reading.brackets import OrderReader, UnclearOrder
from gorbot.rules.naval.reading.numbering import split_actions
from gorbot.rules.naval.reading.posts import Roster, read_post
from gorbot.rules.naval.sailing import engagements
from gorbot.rules.naval.state import BaseSea, Deed, Ship
from gorbot.rules.naval.tables import NavalTables

VERBS = {
    "chart": Verb("anyone", "chart"),
    "flags": Verb("anyone", "flags P3", private=True),
    "reasons": Verb("anyone", "reasons"),
    "try": Verb("fighter", "try (1) [row 350] (2) [fire catapult]", private=True),
    "attack": Verb("fighter", "attack"),
    "arm": Verb("fighter", "arm catapult, archers"),
    "wind": Verb("fighter", "wind from north"),
    "current": Verb("fighter", "current east 20"),
    "boarded": Verb("fighter", "boarded by Marcus"),
    "strike": Verb("proctor", "strike P3 2 unrealistic"),
    "restore": Verb("proctor", "restore P3 2"),
    "verdict": Verb("proctor", "verdict Tarl sunk: holed twice and never repaired"),
}


def captain_for(sea: BaseSea, verb: Verb, name: str) -> str:
    """Give the captain of the ship that someone is on, if any. Refuse a passenger who gives a captain's command."""
    aboard = next((player.aboard for player in sea.players if player.name == name), "")
    if aboard != name and (verb.who == "fighter" or (verb.who == "either" and aboard)):
        raise Refusal("naval.passenger", captain=aboard)
    return aboard


def read_command(
    tables: NavalTables, sea: BaseSea, verb: str, name: str, text: str, names: Names
) -> Order | Sequence[Note]:
    roster = Roster(sea, names)
    aboard = captain_for(sea, VERBS[verb], name)
    match verb:
        case "chart":
            return [views.chart(tables, sea.waters, roster.require(text) if text else aboard, bool(text))]
        case "flags":
            return [_flags(sea, text)]
        case "reasons":
            return [*map(rulings.with_reasons, sea.verdicts)] or [note("naval.verdict.none")]
        case "attack":
            if split_actions(text)[1]:
                raise Refusal("naval.attack.alone")
            return {"do": verb, "to": engagements.read_mark(sea, name, roster.require(text) if text else "")}
        case "arm" | "wind" | "current":
            deed = _setting(tables, sea.waters.ship(name), verb, text)
            return {"do": "set", "deed": as_journalled(deed)}
        case "boarded":
            typed = re.sub(r"^by\s+", "", text, flags=re.IGNORECASE)
            return {"do": verb, "by": rulings.boarder_of(tables, sea, name, typed, roster)}
        case "verdict":
            return rulings.read_verdict(tables, sea, text, roster)
    return rulings.read_ruling(sea, verb, text)


def _setting(tables: NavalTables, ship: Ship, verb: str, text: str) -> Deed:
    """Read `!arm`, `!wind` or `!current` as the same order in brackets would be read."""
    usage = Refusal("command.usage", example=VERBS[verb].example)
    try:
        deeds = OrderReader(tables, ship, lambda typed: ("", typed)).read(f"{verb} {text}")
    except UnclearOrder:
        raise usage from None
    if len(deeds) != 1:
        raise usage
    return deeds[0]


def _flags(sea: BaseSea, text: str) -> Note:
    posts = list(sea.log)
    if text:
        match = re.fullmatch(r"(?:p|post)?\s*([0-9]{1,6})", text.strip(), re.IGNORECASE)
        if not match or not (post := sea.post(int(match[1]))):
            raise Refusal("naval.flags.usage")
        posts = [post]
    found = views.flags_of(posts)
    return note("naval.flags.list" if found else "naval.flags.none", flags=found)


def try_post(
    tables: NavalTables,
    sea: BaseSea,
    name: str,
    text: str,
    names: Names,
    now: int,
    take: Callable[..., Turn[BaseSea]],
) -> list[Note]:
    if not split_actions(text)[1]:
        raise Refusal("command.usage", example=VERBS["try"].example)
    turn = take(tables, sea, read_post(tables, sea, name, text, names, trial=True), now, trial=True)
    post = turn.state.log[-1]
    found = views.flags_of([post])
    return [
        note("naval.trial", line=views.judged(post, post.to)),
        views.chart(tables, turn.state.waters, name, alone=True),
        *views.renumbering(post),
        *turn.aside,
        *[note("naval.flags.list", flags=found)] * bool(found),
    ]

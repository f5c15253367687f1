"""Working out the terms of a fight from those that were typed and a channel's defaults."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gorbot.base.notes import Refusal
from gorbot.base.text import SWITCH, duration, pick, squash, switch, words
from gorbot.fights.events import Terms
from gorbot.fights.values import Join
from gorbot.rules.model import Kind, Stakes, as_journalled
from gorbot.rules.packs import Pack
from gorbot.rules.typed_terms import check_known

COMMON = ("rules", "stakes", "poses", "caller", "clock", "blind", "join", "place")
JOINS: dict[str, Join] = {"open": "open", "ask": "ask", "closed": "closed"}
STAKES: dict[str, Stakes] = {"spar": "spar", "honor": "honor", "capture": "capture", "death": "death"}
# What `rules=gor` means for each kind of fight.
DEFAULT_PACKS: dict[Kind, str] = {"duel": "gor", "brawl": "gor", "battle": "battle", "naval": "naval"}


@dataclass(frozen=True)
class Agreement:
    pack: Pack
    terms: Terms
    caller: str | None
    kit: dict[str, str]  # the challenger's own terms


def choose_pack(
    packs: Mapping[str, Pack], kind: Kind, typed: Mapping[str, str], defaults: Mapping[str, str]
) -> Pack:
    suitable = {name: pack for name, pack in packs.items() if kind in pack.rules.kinds}
    usual = defaults.get("rules", "").lower()
    asked = typed.get("rules", usual if usual in suitable else "gor")
    return pick("rules", DEFAULT_PACKS[kind] if squash(asked) == "gor" else asked, suitable)


def agree(
    pack: Pack, typed: Mapping[str, str], defaults: Mapping[str, str], places: Sequence[str] = ()
) -> Agreement:
    """Settle a fight's terms, or refuse them. A channel's default gives way where these rules have no use for it."""
    rules = pack.rules
    check_known(typed, (*COMMON, *rules.terms, *rules.kit_terms))
    usual = {term: value for term, value in defaults.items() if term != "blind" or rules.allows_blind()}
    asked = {**usual, **typed}
    stakes = pick("stakes", asked.get("stakes", "spar").lower().replace("honour", "honor"), STAKES)
    blind = switch("blind", asked.get("blind", "off"))
    if blind and not rules.allows_blind():
        raise Refusal("blind.unsupported", pack=pack.name)
    clock = rules.default_clock
    if "clock" in asked:
        off = SWITCH.get(squash(asked["clock"])) is False or squash(asked["clock"]) == "none"
        clock = None if off else duration("clock", asked["clock"])
    own = rules.agree(stakes, {term: asked[term] for term in rules.terms if term in asked})
    has_a_place = "duel" in rules.kinds
    if "place" in typed and not has_a_place:
        raise Refusal("terms.no_place")
    caller = asked.get("caller", "bot")
    return Agreement(
        pack,
        Terms(
            stakes=stakes,
            poses=switch("poses", asked.get("poses", "on")),
            clock=clock,
            blind=blind,
            own=as_journalled(own),
            join=pick("join", asked.get("join", "ask" if stakes in ("capture", "death") else "open"), JOINS),
            place=_place(asked.get("place", "none"), places) if has_a_place else "",
        ),
        None if caller.lower() == "bot" else caller,
        {term: typed[term] for term in rules.kit_terms if term in typed},
    )


def _place(typed: str, places: Sequence[str]) -> str:
    """Give the place that was typed, alone or among other words, as in `a paga tavern`."""
    named = [place for place in places if place in words(typed)]
    return named[0] if len(named) == 1 else pick("place", typed, {**{p: p for p in places}, "none": ""})

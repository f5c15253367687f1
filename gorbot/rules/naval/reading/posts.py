"""Reading a post: whether it is one, whom it answers, and its actions and orders."""

import re
from contextlib import suppress

from gorbot.base.notes import Chatter, Headless, Refusal
from gorbot.base.text import clip, squash, words
from gorbot.rules.names import Names
from gorbot.rules.naval.armament import mentioned, weapons_in
from gorbot.rules.naval.reading.brackets import BRACKETS, OrderReader, is_order
from gorbot.rules.naval.reading.numbering import split_actions
from gorbot.rules.naval.sailing import engagements
from gorbot.rules.naval.sailing.compass import read_point
from gorbot.rules.naval.state import ATTACKS, FREE, Action, BaseSea, Deed, Post
from gorbot.rules.naval.tables import NavalTables
from gorbot.rules.shielding import AIMED, Shielded, shielding

MAX_ACTIONS = 20
MAX_ORDERS = 60

_MARK = re.compile(r"\[\s*attack\s*\]|!attack\b", re.IGNORECASE)
_TO = r"(?:to|at|vs\.?|versus|against|answering|answers?|re)\b:?\s*"
_ADDRESS = re.compile(rf"^\W*(?:{_TO})?([^:,]{{1,60}}?)\s*(?:[:,>]|$)|^@(\S+)", re.IGNORECASE)
_BRACKETED_ADDRESS = re.compile(rf"\s*(?:{_TO}|@)(.+)", re.IGNORECASE)
_OTHER_SEPARATORS = re.compile(
    r"(?:^|\s)(?:#1\b|\[1\]|1\s?[:/-]\s|\(?a\)\s|first,).*(?:2|b\)|second|then)", re.I | re.S
)
_SEAFARING = re.compile(
    r"\b(?:oar\w*|row(?:s|ers|ing)?|sails?|helm\w*|tiller|starboard|port|deck|mast|hull|prow|crew|yards|"
    r"fires?|reloads?|grappl\w+|ship)\b",
    re.IGNORECASE,
)
# What follows these is a ship, never a side or a point of the compass.
_AIMED = r"(?:\b(?:at|against|rams?|shears?|grapples?|boards?)\s+|@)"
_BEFORE_A_NAME = ("at", "on", "to", "toward", "towards", "from")
_SIDES = ("port", "starboard")
_TOWARD = r"\b(?:towards?|away from)\s+"
# One word of a long name usually finds its owner, but "[turn port]" does not name Tarl of Port Kar.
_NO_NAME = {
    "the",
    "of",
    "a",
    "at",
    "to",
    "and",
    "on",
    "with",
    "port",
    "starboard",
    "left",
    "right",
    "sea",
    "ship",
}


class OutOfTurn(Refusal):
    """A post from a captain whose last is still unanswered."""


class Roster:
    """A finder of the captain who is meant by a name, a nick, a ship's name or a passenger's."""

    def __init__(self, sea: BaseSea, names: Names) -> None:
        self._sea = sea
        self._names = names
        self._ships = {ship.name: ship.captain for ship in sea.waters.ships if ship.name}

    def find(self, typed: str) -> str | None:
        typed = re.sub(r"['’]s(?: ship)?\W*$", "", typed.strip())
        if squash(typed) in _NO_NAME or (len(typed) > 2 and read_point(typed)):
            return None
        name, typed = self._names.find(typed), self._names.as_typed(typed)
        if any(player.name == name for player in self._sea.players):
            return self._sea.player(name or "").aboard
        owners = {s.captain for s in self._sea.waters.ships if s.name and _bare(s.name) == _bare(typed)}
        return owners.pop() if len(owners) == 1 else None

    def require(self, typed: str) -> str:
        if captain := self.find(typed):
            return captain
        return Names(ship.captain for ship in self._sea.waters.ships).require(self._names.as_typed(typed))

    def within(self, text: str) -> tuple[str, str]:
        """Give the captain named after an order's first word, and the order without that name."""
        parts = text.split()
        for size in range(min(5, len(parts) - 1), 0, -1):
            for start in range(len(parts) - size, 0, -1):
                aimed = start == 1 or parts[start - 1].lower() in _BEFORE_A_NAME
                if aimed and (captain := self.find(" ".join(parts[start : start + size]))):
                    return captain, " ".join(parts[:start] + parts[start + size :])
        return "", text

    def mentioned(self, text: str) -> list[str]:
        return mentioned(text, self._ships | {s.captain: s.captain for s in self._sea.waters.ships})


def _bare(name: str) -> str:
    return "".join(word for word in words(name) if word != "the")


def read_post(
    tables: NavalTables, sea: BaseSea, name: str, text: str, names: Names, trial: bool = False
) -> Post:
    """Read a captain's post, or refuse it. A `trial` is for `!try`, and may be made out of turn."""
    with shielding(names) as shielded:
        return _read_post(tables, sea, name, text, shielded, trial)


def read_addition(tables: NavalTables, sea: BaseSea, post: Post, text: str, names: Names) -> Post:
    """Read more actions for a post, under its number. They count from 1, and `typed` has the captain's numbers."""
    with shielding(names) as shielded:
        more = _read_post(tables, sea, post.by, text, shielded, trial=False, to=post.to)
    return more.but(number=post.number)


def _hidden(prose: str, names: Shielded) -> str:
    """Hide the names in the prose, so that none is read as a word of an order, nor its brackets as an order."""
    spellings = names.spellings()
    bracketed = [s for s in spellings if re.search(r"[\[\]]", s) and not is_order(s)]
    prose = names.hide(prose, bracketed, r"(?<!\w)")
    prose = names.hide(prose, [s for s in spellings if s.lower() not in _SIDES], _AIMED)
    prose = names.hide(prose, [s for s in spellings if s.lower() in _SIDES], AIMED)
    prose = names.hide(prose, [s for s in spellings if not (read_point(s) or s.lower() in _SIDES)], _TOWARD)
    return names.hide(prose, spellings, r"^\W*(?:to\s+)?", r"(?=\s*:)")


def _check_heading(order: str, names: Shielded) -> None:
    """Refuse an order such as `turn toward North` when North is also someone's name."""
    way = re.search(rf"{_TOWARD}(\w+)\s*$", order, re.IGNORECASE)
    if way and is_order(order) and way[1].lower() in map(str.lower, names.spellings()):
        raise Refusal("naval.order.point_or_name", name=way[1])


def _read_post(
    tables: NavalTables, sea: BaseSea, name: str, text: str, names: Shielded, trial: bool, to: str = ""
) -> Post:
    opening, numbered = split_actions(text)
    roster = Roster(sea, names)
    if not numbered:
        raise _why_not(tables, sea, name, text, roster)
    if sea.player(name).aboard != name:
        raise Refusal("naval.passenger", captain=sea.player(name).aboard)
    if len(numbered) > MAX_ACTIONS or len(BRACKETS.findall(text)) > MAX_ORDERS:
        raise Refusal("naval.post.too_long", actions=MAX_ACTIONS, orders=MAX_ORDERS)
    typed = tuple(number for number, _ in numbered)
    if typed[0] != 1 and not to:
        raise Headless(
            "naval.post.no_first" if engagements.owed(sea, name) else "naval.post.closed", n=typed[0]
        )

    reader = OrderReader(tables, sea.waters.ship(name), roster.within)
    addressed, ignored, orders = _address(_hidden(opening, names), roster), [], list[list[Deed]]()
    for prose in (_hidden(part, names) for part in (opening, *(body for _, body in numbered))):
        orders.append([])
        for inside in BRACKETS.findall(_MARK.sub("", prose)):
            _check_heading(inside, names)
            if (named := _BRACKETED_ADDRESS.fullmatch(inside)) and (captain := roster.find(named[1])):
                addressed = captain
            elif deeds := reader.read(inside):
                orders[-1] += deeds
            elif not addressed and len(orders) == 1 and (captain := roster.find(inside)):
                addressed = captain
            else:
                ignored.append(clip(names.as_typed(inside)))
        if (unclosed := re.search(r"\[([^\[\]]*)(?:\[|$)", prose)) and is_order(unclosed[1]):
            raise Refusal("naval.order.unclosed", typed=clip(unclosed[1]))
    if any(deed.verb not in FREE for deed in orders[0]):
        raise Refusal("naval.post.order_first")
    every = [deed for deeds in orders for deed in deeds]
    aimed = {deed.at for deed in every if deed.at and deed.verb in ATTACKS}
    return Post(
        by=name,
        to=to or _opponent(sea, name, addressed, aimed, roster.mentioned(text), trial),
        opening=opening,
        # Weapons may be declared anywhere in the first attacking post.
        lead=(*orders[0], *(deed for deeds in orders[1:] for deed in deeds if deed.verb == "arm")),
        actions=tuple(
            Action(number=number, text=body, deeds=tuple(orders[number]))
            for number, (_, body) in enumerate(numbered, 1)
        ),
        typed=typed if typed != tuple(range(1, len(typed) + 1)) else (),
        ignored=tuple(ignored[:3]),
        marked=bool(_MARK.search(text)),
    )


def starts_another(sea: BaseSea, name: str, so_far: str, line: str) -> bool:
    """Say whether a line begins a new post. A captain who owes several answers may paste them one after another."""
    if (
        sea.player(name).aboard != name
        or len(engagements.owed(sea, name)) < 2
        or not split_actions(so_far)[1]
    ):
        return False
    opening, numbered = split_actions(line)
    addressed = _address(opening, Roster(sea, Names(player.name for player in sea.players)))
    return numbered[0][0] == 1 if numbered else bool(addressed) and len(words(opening)) <= 4


def _address(opening: str, roster: Roster) -> str:
    match = _ADDRESS.match(BRACKETS.sub("", opening).strip())
    with suppress(Refusal):
        return (roster.find(match[1] or match[2]) if match else None) or ""
    return ""


def _why_not(tables: NavalTables, sea: BaseSea, name: str, text: str, roster: Roster) -> Refusal:
    """Give the refusal for a line with no numbered action. It is Chatter, unless it looks meant as a post."""
    if sea.player(name).aboard != name or not engagements.owed(sea, name) or text.rstrip().endswith("?"):
        return Chatter("naval.post.unnumbered")
    seafaring = len({word.lower() for word in _SEAFARING.findall(text)}) + len(weapons_in(tables, text))
    heading = text.rstrip().endswith(":") and _address(text, roster)
    meant = (
        any(is_order(inside) or _BRACKETED_ADDRESS.fullmatch(inside) for inside in BRACKETS.findall(text))
        or (seafaring and _OTHER_SEPARATORS.search(text))
        or (seafaring > 1 and len(words(text)) >= 8)
        or heading
    )
    return (Refusal if meant else Chatter)("naval.post.unnumbered")


def _opponent(sea: BaseSea, name: str, addressed: str, aimed: set[str], named: list[str], trial: bool) -> str:
    enemies = engagements.open_to(sea, name)
    if sea.waters.is_boarding(name) or not enemies:
        raise Refusal("naval.post.suspended")
    if (
        addressed
        and addressed not in enemies
        and sea.waters.ship(addressed).side != sea.waters.ship(name).side
    ):
        raise Refusal("naval.post.not_open", name=addressed, names=enemies[:8])
    overdue = [e.turn for e in sea.engagements if e.overdue == name]
    options = engagements.owed(sea, name) + overdue or (enemies if trial else [])
    waiting = [e.turn for e in sea.engagements if e.other == name]
    if addressed in enemies:
        options = [addressed]
    elif len(aimed) == 1 and aimed <= set(enemies):
        options = list(aimed)
    elif len(options) > 1:
        options = [option for option in options if option in named] or options
    if len(options) > 1:
        raise Refusal("naval.post.whom", names=options[:8], name=options[0])
    if not options or (options[0] in waiting and options[0] not in overdue and not trial):
        raise OutOfTurn("naval.post.not_your_turn", names=(options or waiting)[:8])
    return options[0]

"""Starting a chart that has waited, and mending it with `!range`, by two captains who agree or by the judge."""

import re

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import whole_number
from gorbot.rules.model import Order, Turn
from gorbot.rules.naval import views
from gorbot.rules.naval.reading.posts import Roster
from gorbot.rules.naval.sailing import logbook
from gorbot.rules.naval.state import ATTACKS, BaseSea, Deed, Offer, Post, Sea, chart_waits
from gorbot.rules.naval.tables import MAX_RANGE, NavalTables

_NEED_A_CHART = ("row", "sail", "both", "turn", "flee", *ATTACKS)
_RANGE = re.compile(
    r"(?:(?:to|from)\s+)?(?:(?P<names>.+?)[\s:,=]+)??(?:(?:to|at|is)\s+)?"
    r"(?P<yards>-?[0-9][0-9,.]*)\s*(?:yards?|yds?|y)?",
    re.IGNORECASE,
)


def with_chart(sea: Sea) -> Sea:
    if not chart_waits(sea):
        return sea
    return sea.but(chart_waits=False, base=sea.base.but(charted=True), waters=sea.waters.but(charted=True))


def charted_for(sea: Sea, post: Post) -> tuple[Sea, list[Note]]:
    """Start the chart if it has waited for such an order as this post gives, and say so."""
    if chart_waits(sea) and any(deed.verb in _NEED_A_CHART for deed in post.carried_out()):
        return with_chart(sea), [note("naval.chart.starts", yards=sea.range)]
    return sea, []


def read_range(sea: Sea, name: str, text: str, roster: Roster) -> Order:
    """Read `!range`. An empty `name` means the judge. The ship that moves is the captain's own, or the first named."""
    if not with_chart(sea).waters.charted:
        raise Refusal("naval.range.no_chart")
    if not (match := _RANGE.fullmatch(text.strip(" ."))):
        raise Refusal("naval.range.usage")
    yards = whole_number("range", match["yards"].replace(",", ""), 1, MAX_RANGE)
    named = _captains(match["names"], roster) if match["names"] else []
    if name and len(named) == 2 and name not in named:
        raise Refusal("naval.range.usage")
    pair = list(dict.fromkeys(filter(None, (name, *named)))) or [sea.waters.afloat()[-1].captain]
    if len(pair) == 1 and (named or name or len(sea.waters.afloat()) == 2):
        pair += [ship.captain for ship in sea.waters.enemies(pair[0])]
    if len(pair) != 2:
        raise Refusal("naval.range.usage")
    for captain in pair:
        if sea.waters.ship(captain).fate or sea.waters.is_boarding(captain):
            raise Refusal("naval.range.closed", name=captain)
    if name and sea.waters.ship(name).side == sea.waters.ship(pair[1]).side:
        raise Refusal("naval.range.ally")
    if Offer(by=name, to=pair[1], yards=yards) in sea.offers:
        raise Refusal("naval.range.again", name=pair[1])
    return {"do": "range", "ships": pair, "yards": yards, "ruled": not name}


def _captains(text: str, roster: Roster) -> list[str]:
    parts = text.replace(",", " ").split()
    for cut in range(1, len(parts)):
        second = re.sub(r"^(?:to|from|and)\s+", "", " ".join(parts[cut:]), flags=re.IGNORECASE)
        if (one := roster.find(" ".join(parts[:cut]))) and (other := roster.find(second)):
            return [one, other]
    return [roster.require(text)]


def set_range(tables: NavalTables, sea: Sea, name: str, order: Order) -> Turn[BaseSea]:
    (mover, other), yards = order["ships"], order["yards"]
    others = tuple(offer for offer in sea.offers if {offer.by, offer.to} != {mover, other})
    if not order["ruled"]:
        if Offer(by=other, to=mover, yards=yards) not in sea.offers:
            offered = sea.but(offers=(*others, Offer(by=mover, to=other, yards=yards)))
            return Turn(offered, [note("naval.range.offered", name=mover, other=other, yards=yards)])
        mover, other = other, mover
    after = logbook.record(
        tables, with_chart(sea).but(offers=others), mover, Deed(verb="range", amount=yards), other
    )
    key = "naval.range.ruled" if order["ruled"] else "naval.range.agreed"
    told = note(key, by=name, name=mover, other=other, yards=yards)
    return Turn(after, [told], [told, views.chart(tables, after.waters, mover, alone=True)])


def passed_over(sea: Sea, post: Post) -> Sea:
    """Drop the offers of a range that this post ends: any made to its captain, and their own if it gives orders."""
    ordered = bool(post.carried_out())
    return sea.but(
        offers=tuple(o for o in sea.offers if o.to != post.by and not (ordered and o.by == post.by))
    )

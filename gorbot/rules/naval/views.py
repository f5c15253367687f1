"""What there is to see: a post's tagged line, the chart, the flags, and the transcript's exhibits."""

from collections.abc import Sequence

from gorbot.base.notes import Note, note
from gorbot.rules.model import Listing, Plot
from gorbot.rules.naval.armament import carried, tallied
from gorbot.rules.naval.judging.review import Review
from gorbot.rules.naval.sailing import compass
from gorbot.rules.naval.state import BaseSea, BaseWaters, Post, Ship, is_charted
from gorbot.rules.naval.tables import NavalTables

MAX_CHARTED = 3  # ships described, and enemies listed for each
MAX_FLAGS = 8


def judged(post: Post, following: str) -> Note:
    counted = [str(action.number) for action in post.actions if not action.void]
    void = [note("tag.voided", n=a.number, why=a.void.note()) for a in post.actions if a.void]
    return note(
        "tag.post_void" if void else "tag.post",
        name=post.by,
        counted=counted or ["none"],
        void=void,
        next=following or "none",
    )


def renumbering(post: Post) -> list[Note]:
    return [note("naval.post.renumbered", typed=list(map(str, post.typed)))] if post.typed else []


def chart(tables: NavalTables, waters: BaseWaters, captain: str = "", alone: bool = False) -> Note:
    """Describe every ship if they are few. Else describe this captain's, or the first, and those nearest to it."""
    ships = waters.afloat() or list(waters.ships)
    centre = waters.ship(captain) if captain else ships[0]
    ships = [centre] if alone else _nearest(centre, ships) if len(ships) > MAX_CHARTED else ships
    rest = 0 if alone else len(waters.afloat()) - len(ships)
    return note(
        "naval.chart.line" if alone or is_charted(waters) else "naval.chart.off",
        ships=[_station(tables, waters, ship) for ship in ships],
        more=note("naval.chart.more", count=rest) if rest > 0 else "",
    )


def _nearest(centre: Ship, ships: Sequence[Ship]) -> list[Ship]:
    return sorted(ships, key=lambda s: (s is not centre, compass.distance(centre.at, s.at)))[:MAX_CHARTED]


def _station(tables: NavalTables, waters: BaseWaters, ship: Ship) -> Note:
    facts = {
        "sails": ship.sails,
        "wind": ship.wind,
        "current": ship.current,
        "spent": ship.spent,
        "hits": ship.hits,
        "grazes": ship.grazes,
        "repairs": ship.repairs,
        "fleeing": any(chase.posts for chase in ship.chases),
    }
    details = [
        note(
            f"naval.chart.{fact}",
            wind=ship.wind,
            current=ship.current,
            drift=ship.drift,
            spent=tallied(ship.spent),
            count=value if isinstance(value, int) else 0,
        )
        for fact, value in facts.items()
        if value
    ]
    if not is_charted(waters):
        return note("naval.chart.unplaced", name=ship.captain, details=details or [note("naval.chart.ready")])
    return note(
        "naval.chart.ship",
        name=ship.captain,
        details=[note("naval.chart.heading", heading=compass.point_of(ship.heading)), *details],
        enemies=[_sighting(tables, waters, ship, foe) for foe in _nearest(ship, waters.enemies(ship.captain))]
        or [note("naval.chart.nobody")],
    )


def _sighting(tables: NavalTables, waters: BaseWaters, ship: Ship, foe: Ship) -> Note:
    yards, bearing = compass.distance(ship.at, foe.at), compass.toward(ship.at, foe.at)
    bearing_weapons = [
        name
        for name, count in carried(tables, ship.type, ship.weapons).items()
        if tables.weapons[name].range >= yards and ship.spent.count(name) < count
    ]
    grappled = any(set(grapple.ships) == {ship.captain, foe.captain} for grapple in waters.grapples)
    return note(
        "naval.chart.sighting" if bearing else "naval.chart.alongside",
        name=foe.captain,
        yards=yards,
        bearing=compass.point_of(bearing) if bearing else "",
        grappled=note("naval.chart.grappled") if grappled else "",
        weapons=bearing_weapons or [note("naval.chart.nothing")],
    )


def flags_of(posts: Sequence[Post]) -> list[Note]:
    """List the newest few flags on these posts and their actions."""
    found = []
    for post in posts:
        found += [note("naval.flags.post", post=post.number, flag=flag.note()) for flag in post.flags]
        found += [
            note("naval.flags.action", post=post.number, n=action.number, flag=flag.note())
            for action in post.actions
            for flag in action.flags
        ]
    return found[-MAX_FLAGS:]


def exhibits(history: Sequence[tuple[str, BaseSea]]) -> list[Plot | Listing]:
    review = Review()
    for time, sea in history:
        review.see(time, sea)
    return review.exhibits()

"""Carrying out one post's orders, as both versions do: each is checked, and then it changes the waters."""

from collections import Counter

from gorbot.rules.naval.armament import carried
from gorbot.rules.naval.sailing import compass
from gorbot.rules.naval.sailing.compass import DIRECTIONS, Point
from gorbot.rules.naval.state import (
    ATTACKS,
    BaseWaters,
    Chase,
    Deed,
    Grapple,
    Post,
    Remark,
    Ship,
    Shot,
    Threat,
    is_charted,
)
from gorbot.rules.naval.tables import NavalTables

CLOSE_HAULED = 44  # degrees; no ship sails nearer to the wind
ON_COURSE = 23  # degrees; half a point of the compass
_OF_THE_CHART = ("heading", "wind")  # what voids no order in a fight without one


class Impossible(Exception):
    def __init__(self, key: str, /, **values: str | int) -> None:
        super().__init__(key)
        self.reason = Remark(key=f"void.{key}", values=values)


class BaseHelm:
    """What carries out one post's orders. Every check comes before any change, so a void order leaves no trace."""

    def __init__(self, tables: NavalTables, waters: BaseWaters, post: Post) -> None:
        self.waters = waters
        self.track: list[Point] = []
        self.shots: list[Shot] = []
        self._tables = tables
        self._post = post
        self._before = waters
        self._charted = is_charted(waters)
        self._type = tables.ships[self.ship.type]
        self._used: Counter[str] = Counter()
        self._fled = False
        self._allowed = False

    @property
    def ship(self) -> Ship:
        return self.waters.ship(self._post.by)

    @property
    def _foe(self) -> Ship:
        return self.waters.ship(self._post.to)

    def carry_out(self, deed: Deed, allowed: bool = False) -> None:
        """Carry out one order, or raise Impossible. With `allowed`, a judge has overruled the figures."""
        self._allowed = allowed
        if deed.verb in (*ATTACKS, "haul"):
            if deed.at not in ("", self._post.to):
                raise Impossible("other_ship", name=deed.at, to=self._post.to)
            if self._foe.fate:
                raise Impossible("gone", name=self._post.to)
        match deed.verb:
            case "row" | "sail" | "both":
                self._move(deed)
            case "flee":
                self._flee(deed)
            case "turn":
                self._turn(deed)
            case "raise" | "strike":
                self._require(self.ship.sails != (deed.verb == "raise"), f"already_{deed.verb}")
                self._change(sails=deed.verb == "raise")
            case "fire" | "ram" | "shear":
                self._attack(deed)
            case "reload":
                self._reload(deed)
            case "grapple" | "haul" | "cut" | "board":
                self._close_quarters(deed.verb)
            case "accept" | "minimise" | "evade" | "block":
                self._answer(deed)
            case "repair":
                ship = self.ship  # damage told only in prose is in no tally, and may still be mended
                self._change(repairs=min(ship.repairs + 1, ship.hits + ship.grazes))
            case _:
                self._record(deed)

    def _record(self, deed: Deed) -> None:
        """Apply a deed that needs no check, since it was settled before it came into the log."""
        match deed.verb:
            case "arm":
                self._change(weapons=deed.weapons)
            case "wind":
                self._change(wind=deed.what)
            case "current":
                self._change(current=deed.what, drift=deed.amount)
            case "lapse":
                self._answer(Deed(verb="accept", what="all"))
            case "boarded":
                self._boarded(self._post.to, self._post.by)
            case "part":
                self._cast_off(self._post.by)
            case "out":
                self._put_out(self._post.by, deed.what)

    def finish(self, attacks: bool) -> None:
        """End the post: drop the attacks that it left unanswered, for the judge, and see if the ship has got away."""
        by, to = self._post.by, self._post.to
        threats = tuple(t for t in self.waters.threats if (t.by, t.at) != (to, by))
        self.waters = self.waters.but(threats=threats)
        self._change(attacked=self.ship.attacked or attacks, chases=self._chases())
        if self._fled and not self.ship.fate and self._is_clear():
            self._get_away()

    def _get_away(self) -> None:
        self._put_out(self._post.by, "fled")

    def _require(self, possible: object, key: str, **values: str | int) -> None:
        waived = self._allowed or (key in _OF_THE_CHART and not self._charted)
        if not possible and not waived:
            raise Impossible(key, **values)

    def _change(self, **changes: object) -> None:
        if not self._charted:
            changes = {name: value for name, value in changes.items() if name not in ("at", "heading")}
        self.waters = self.waters.with_ship(self.ship.but(**changes))

    def _range(self) -> int:
        return compass.distance(self.ship.at, self._foe.at) if self._charted else 0

    # Moving

    def _require_free(self) -> None:
        held = [name for g in self.waters.grapples if self._post.by in g.ships for name in g.ships]
        self._require(not held, "grappled", name=next((n for n in held if n != self._post.by), ""))

    def _course(self, deed: Deed) -> Point:
        ship = self.ship
        if deed.what in DIRECTIONS:
            return DIRECTIONS[deed.what]
        other = self.waters.ship(deed.at or self._post.to)
        ends = (ship.at, other.at) if deed.what == "toward" else (other.at, ship.at)
        return compass.toward(*ends) or ship.heading

    def _draws(self, heading: Point) -> bool:
        ship = self.ship
        upwind = ship.wind and compass.within(heading, DIRECTIONS[ship.wind], CLOSE_HAULED)
        return ship.sails and not (upwind and self._charted)

    def _move(self, deed: Deed) -> None:
        heading = self.ship.heading
        self._require_free()
        if deed.what not in ("", "back"):
            wanted = self._course(deed)
            self._require(
                compass.within(heading, wanted, ON_COURSE), "heading", heading=compass.point_of(heading)
            )
            heading = wanted  # a touch of the helm is no manoeuvre
        if deed.verb != "row":
            self._require(self.ship.sails, "sails_struck")
            self._require(not self.ship.sails or self._draws(heading), "wind", wind=self.ship.wind)
        both = deed.verb == "both" or (deed.verb == "row" and deed.what != "back" and self._draws(heading))
        self._travel(heading, deed.amount, "both" if both else deed.verb, -1 if deed.what == "back" else 1)

    def _travel(self, heading: Point, yards: int, power: str, sign: int = 1) -> None:
        ship, most = self.ship, self._type.full_speed if power == "both" else self._type.speed
        yards = yards or most
        self._require(yards <= most, f"speed_{power}", yards=yards, most=most)
        at = compass.moved(ship.at, heading, yards * sign)
        if ship.current:
            at = compass.moved(at, DIRECTIONS[ship.current], compass.divide(ship.drift * yards, most))
        self._change(at=at, heading=heading)
        self.track.append(at)

    def _turn(self, deed: Deed) -> None:
        self._require(not self.ship.sails, "sails_raised")
        self._require_free()
        degrees = {"starboard": deed.amount, "port": -deed.amount, "about": 180}.get(deed.what)
        self._change(heading=compass.turned(self.ship.heading, degrees) if degrees else self._course(deed))

    def _flee(self, deed: Deed) -> None:
        """Move the ship in flight. Under oars it runs straight from its enemy. Under sail it holds its course."""
        self._require_free()
        ship = self.ship
        heading = self._course(deed) if self._charted else ship.heading
        if ship.sails and self._charted:
            leeway = ON_COURSE if deed.what in DIRECTIONS else 90
            self._require(compass.within(ship.heading, heading, leeway), "sails_raised")
            heading = heading if self._allowed else ship.heading
        self._travel(heading, deed.amount, "both" if self._draws(heading) else "row")
        self._fled = True

    def _chases(self) -> tuple[Chase, ...]:
        """Give the ship's chases after this post.

        A gap is measured after the pursuer's answer, so it opens only if they cannot or will not keep up.
        """
        by, to = self._post.by, self._post.to
        chases = {chase.pursuer: chase for chase in self.ship.chases}
        if not self._fled:
            return tuple(Chase(pursuer=name) for name in dict.fromkeys((*chases, to)))
        last = chases.get(to, Chase(pursuer=to))
        gap = compass.distance(self._before.ship(by).at, self._before.ship(to).at) if self._charted else 0
        opened = gap > max(last.gap, self._reach()) or not self._charted
        chases[to] = Chase(pursuer=to, gap=gap, posts=last.posts + 1 if opened else 1)
        return tuple(chases.values())

    def _reach(self) -> int:
        return max(weapon.range for weapon in self._tables.weapons.values())

    def _is_clear(self) -> bool:
        """Say whether the ship is out of every enemy's reach, and has outrun each one that has engaged it."""
        ship = self.ship
        posts = {chase.pursuer: chase.posts for chase in ship.chases}
        for enemy in self.waters.enemies(ship.captain):
            engaged = enemy.captain in posts or any(chase.pursuer == ship.captain for chase in enemy.chases)
            outrun = not engaged or posts.get(enemy.captain, 0) >= self._tables.fleeing_posts
            near = self._charted and compass.distance(ship.at, enemy.at) <= self._reach()
            if enemy.launched < self._post.number and (near or not outrun):
                return False
        return True

    # Weapons

    def _mounted(self, name: str) -> int:
        count = carried(self._tables, self.ship.type, self.ship.weapons)[name]
        self._require(count, "undeclared", weapon=name)
        return count

    def _attack(self, deed: Deed) -> None:
        tables = self._tables
        fitting = (name for name, weapon in tables.weapons.items() if weapon.order == deed.verb)
        name = deed.what if deed.what in tables.weapons else next(fitting, "")
        if not name:
            raise Impossible("undeclared", weapon=deed.verb)
        weapon, count, spent = tables.weapons[name], self._mounted(name), self.ship.spent
        side = f"{deed.what} {name}" if deed.what not in ("", name) else ""
        self._require(self._used[name] < count and not self._used[side], "once", weapon=side or name)
        self._require(spent.count(name) < count, "unloaded", weapon=name)
        self._require(not deed.load, "ammunition", weapon=name, shoots=weapon.shoots)
        self._require(deed.verb == "fire" or not self.ship.sails, "sails_raised")
        self._threaten(name, weapon.range)
        self._used.update(filter(None, (name, side)))
        if deed.verb == "fire" and spent.count(name) < count:
            self._change(spent=(*spent, name))

    def _threaten(self, weapon: str, reach: int) -> None:
        self._require(self._range() <= reach, "range", weapon=weapon, yards=self._range(), reach=reach)
        threat = Threat(by=self._post.by, at=self._post.to, weapon=weapon)
        self.waters = self.waters.but(threats=(*self.waters.threats, threat))
        self.shots.append(Shot(weapon=weapon, start=self.ship.at, end=self._foe.at))

    def _reload(self, deed: Deed) -> None:
        self._mounted(deed.what)
        self._require(deed.what in self.ship.spent, "loaded", weapon=deed.what)
        self._require(
            not deed.load, "ammunition", weapon=deed.what, shoots=self._tables.weapons[deed.what].shoots
        )
        self._change(spent=tuple((Counter(self.ship.spent) - Counter([deed.what])).elements()))

    def _answer(self, deed: Deed) -> None:
        """Answer the attack that the deed names, or the earliest. One made in prose is in no list, but still counts."""
        threats = list(self.waters.threats)
        facing = [t for t in threats if (t.by, t.at) == (self._post.to, self._post.by)]
        named = [threat for threat in facing if deed.what in ("", threat.weapon)]
        answered = facing if deed.what == "all" else named[:1]
        for threat in answered:
            threats.remove(threat)
        self.waters = self.waters.but(threats=tuple(threats))
        weapons = [threat.weapon for threat in answered] or ([] if deed.what == "all" else [deed.what])
        harm = sum(weapon != "grapple" for weapon in weapons)
        if deed.verb == "accept":
            self._change(hits=self.ship.hits + harm)
        elif deed.verb == "minimise":
            self._change(grazes=self.ship.grazes + harm)
        elif answered and not harm:
            self._cast_off(self._post.by, self._post.to)

    # Boarding

    def _close_quarters(self, verb: str) -> None:
        by, to = self._post.by, self._post.to
        lines = next((g for g in self.waters.grapples if set(g.ships) == {by, to}), None)
        if verb == "cut":
            self._require(lines, "no_grapple", name=to)
            self._cast_off(by, to)
            return
        self._require(self._type.warship, "no_boarders", type=self.ship.type)
        if verb == "board":
            self._require(lines, "no_grapple", name=to)
            self._require(lines and lines.hauled, "not_hauled")
            self._require(
                Threat(by=by, at=to, weapon="grapple") not in self.waters.threats, "too_soon", name=to
            )
            self._board()
            return
        if verb == "grapple":
            self._require(not lines, "already_grappled")
            self._threaten("grapple", self._tables.grapple_range)
        else:
            self._require(lines, "no_grapple", name=to)
            self._change(at=self._foe.at)
            self.track.append(self.ship.at)
        others = tuple(g for g in self.waters.grapples if g is not lines)
        self.waters = self.waters.but(grapples=(*others, Grapple(ships=(by, to), hauled=verb == "haul")))

    def _board(self) -> None:
        self._boarded(self._post.by, self._post.to)

    def _boarded(self, boarder: str, captain: str) -> None:
        waters = self.waters
        if any(waters.ship(name).fate or waters.is_boarding(name) for name in (boarder, captain)):
            return
        if self._tables.ships[waters.ship(captain).type].warship:
            self.waters = waters.but(boardings=(*waters.boardings, (boarder, captain)))
        else:
            self._put_out(captain, "captured")

    def _cast_off(self, *captains: str) -> None:
        """Undo whatever binds all of these ships together; with one ship, whatever binds it."""
        waters, named = self.waters, set(captains)
        self.waters = waters.but(
            grapples=tuple(g for g in waters.grapples if not named <= set(g.ships)),
            boardings=tuple(pair for pair in waters.boardings if not named <= set(pair)),
            threats=tuple(t for t in waters.threats if t.weapon != "grapple" or not named <= {t.by, t.at}),
        )

    def _put_out(self, captain: str, fate: str) -> None:
        self._cast_off(captain)
        self.waters = self.waters.with_ship(self.waters.ship(captain).but(fate=fate))

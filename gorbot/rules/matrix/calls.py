"""The narration of a round of a duel or brawl. The more blows there are, the fewer words each gets."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gorbot.base.notes import Note, note
from gorbot.rules.matrix.arms import bearing, has_shield, manner, striking_manner, weapon_kind, wielded
from gorbot.rules.matrix.melee import Clash
from gorbot.rules.matrix.state import MatrixFighter, Melee
from gorbot.rules.matrix.tables import MoveTable

TOLD_IN_FULL = 3  # blows in a crowd
NAMED_ON_A_SIDE = 8

_FENCERS = ("blade", "plain")  # these need no sentences of their own
_ARMED = (*_FENCERS, "haft", "spear")  # the sentences of narration.toml are true of these


def told_sides(sides: Mapping[str, str]) -> list[Note]:
    """Tell who stands with whom. `sides` maps those who still fight to their sides."""
    bands: dict[str, list[str]] = {}
    for name, side in sides.items():
        bands.setdefault(side, []).append(name)
    if len(bands) < 2:
        return []
    if len(bands) == len(sides) > 2:
        return [note("sides.none")]
    listed = [
        note("sides.band", names=names)
        if len(names) <= NAMED_ON_A_SIDE
        else note("sides.host", name=names[0], others=len(names) - 1)
        for names in bands.values()
    ]
    return [note("sides.all", sides=listed)]


def standing_sides(state: Melee) -> list[Note]:
    return told_sides({fighter.name: fighter.side for fighter in state.standing()})


def stood_open(name: str, hits: int) -> Note:
    plain = note("duel.late", name, name=name, hits=hits)
    return plain.retold(note("duel.unready.many" if hits > 1 else "duel.unready.once", name=name))


@dataclass(frozen=True)
class Narration:
    table: MoveTable
    before: Melee
    after: Melee
    met: Sequence[Clash]
    hits: Counter[str]
    fleeing: Sequence[str]

    @cached_property
    def crowd(self) -> bool:
        return len(self.before.standing()) > 2

    @cached_property
    def brief(self) -> bool:
        return self.hits.total() > TOLD_IN_FULL

    @cached_property
    def _brink(self) -> str:
        """The key that says that the next hit decides a duel, if this round's one hit has brought it to that."""
        left = [self.after.bearable(fighter) for fighter in self.after.standing()]
        return "duel.brink" if left == [1, 1] and not self.crowd and self.hits.total() == 1 else ""

    def beats(self, late: Sequence[Note]) -> Iterator[Note]:
        if self.crowd and not self.hits.total():
            yield note("brawl.no_hits", *(fighter.name for fighter in self.before.standing()))
        # Blows on one fighter are told together, since they all answer the same move.
        losers = list(dict.fromkeys(clash.second.name for clash in self.met))
        losers.sort(key=lambda name: name == self.before.shooter())  # no shot is told after the closing
        for clash in sorted(self.met, key=lambda clash: losers.index(clash.second.name)):
            yield from self._clash(clash)
        yield from late
        for fighter in self.before.standing():
            yield from self._aftermath(fighter, self.after.fighter(fighter.name))
        if self.crowd and len(self.after.standing()) < len(self.before.standing()):
            yield from standing_sides(self.after)

    def _clash(self, clash: Clash) -> Iterator[Note]:
        first, second = self.before.fighter(clash.first.name), self.before.fighter(clash.second.name)
        shooter = self.before.shooter()
        shooting = self.before.missile == "both" or shooter in (first.name, second.name)
        if clash.won and second.name == shooter and not clash.first.flees:
            yield self._told("missile.closed", clash).retold(*_shot(second, first, "closes"))
        elif self.crowd and clash.lands:
            yield self._in_a_crowd(clash, first, second, shooting)
        elif self.crowd:
            quiet = self.hits.total() <= 1 and not shooting  # a busier round has better things to tell
            if quiet and clash is next((one for one in self.met if not one.won), None):
                yield self._told("brawl.blocked", clash)
        elif clash.won and not clash.lands:
            suits = _are(_FENCERS, first, second) and not shooting
            yield self._told("duel.opening", clash).retold(
                *() if suits else [_of("arms.opening", first, second)]
            )
        elif shooting and clash.lands:
            yield self._told("missile.hit", clash).retold(*_shot(first, second, "hit"))
        elif shooting and shooter is None:
            afoot = bearing(first) == bearing(second) == "foot"
            yield self._told("missile.both_miss", clash).retold(
                *() if afoot else [_of("arms.both_miss", first, second)]
            )
        elif shooting:
            if first.name != shooter:
                clash, first, second = Clash(clash.second, clash.first, won=False), second, first
            yield self._told("missile.miss", clash).retold(*_shot(first, second, "missed"))
        else:
            yield self._in_full(f"duel.{_outcome(clash)}", clash, first, second)

    def _told(self, key: str, clash: Clash) -> Note:
        first, second = self.before.fighter(clash.first.name), self.before.fighter(clash.second.name)
        return note(
            key,
            first.name,
            second.name,
            first=first.name,
            second=second.name,
            first_weapon=wielded(first),
            second_weapon=wielded(second),
            first_move=self.table.name_of(clash.first.move),
            second_move=self.table.name_of(clash.second.move),
        )

    def _in_full(self, key: str, clash: Clash, first: MatrixFighter, second: MatrixFighter) -> Note:
        """Tell a clash by each fighter's own manner, or in any other words that are true of them both."""
        if _are(_FENCERS, first, second) and not self.crowd:
            fitted = []
        elif clash.lands:
            fitted = [_attempt(second, clash.second.move), self._blow(clash)]
        else:
            attempts = [_attempt(first, clash.first.move), _attempt(second, clash.second.move)]
            fitted = [*attempts, _of("arms.standoff", first, second)]
        others = [f"clash.{_outcome(clash)}"]
        if _are(_ARMED, first, second):
            others += dict.fromkeys((f"duel.{_outcome(clash)}", key)) if fitted else ()
            if has_shield(first) and (clash.first.move == "parry" or not clash.lands):
                others.append("clash.shield.parries" if clash.lands else "clash.shield.holds")
            if has_shield(second) and clash.lands:
                others.append("clash.shield.passed")
        return self._told(key, clash).retold(*fitted).or_as(*others)

    def _in_a_crowd(self, clash: Clash, first: MatrixFighter, second: MatrixFighter, shooting: bool) -> Note:
        key = "brawl.shot" if shooting else f"brawl.hit.{clash.first.move}"
        if shooting and not self.brief:
            return self._told(key, clash).retold(*_shot(first, second, "hit"))
        opens = clash is next(c for c in self.met if c.lands and c.second.name == second.name)
        if opens and not self.brief:
            return self._in_full(key, clash, first, second)
        told, struck = self._told(key, clash), self._struck(second)
        kind = "plain" if shooting or striking_manner(first) in _FENCERS else striking_manner(first)
        if kind != "plain" or second.mount_points:
            told = told.retold(_of(f"arms.{kind}.brief", first, struck))
        if shooting:
            return told
        told = told.or_as("clash.brief", second=second.name if struck is second else _mount(second))
        return told.or_as(key) if told.fitted and _are(_ARMED, first, second) else told

    def _blow(self, clash: Clash) -> Note:
        fighter, foe = self.before.fighter(clash.first.name), self.before.fighter(clash.second.name)
        return _of(f"arms.{striking_manner(fighter)}.lands.{clash.first.move}", fighter, self._struck(foe))

    def _struck(self, fighter: MatrixFighter) -> MatrixFighter | Note:
        """Give what a blow is said to strike: the mount if it takes all of this round's hits, else the fighter."""
        if self.hits[fighter.name] > fighter.mount_points:
            return fighter
        return _mount(fighter)

    def _aftermath(self, before: MatrixFighter, after: MatrixFighter) -> Iterator[Note]:
        name, scale = before.name, "brawl" if self.crowd else "duel"
        beast = manner(before) == "beast"

        def told(key: str, fitted: str = "") -> Note:
            values = {"name": name, "mount": before.mount}
            plain = Note(key, values, (name,))
            return plain.retold(Note(fitted, values)) if fitted else plain

        if before.mount_points and not after.mount_points:
            fights_on = self.crowd and not self.brief and not after.fate
            yield told(f"{scale}.mount_down", "brawl.at_length.mount_down" if fights_on else "")
        elif after.mount_points < before.mount_points and not self.crowd:
            yield told("duel.mount_hit")

        if after.fate == "down" and after.points:
            yield told("match.bloodied" if self.before.limit() == 1 else "match.beaten")
        elif after.fate == "down":
            end = "slain" if self.before.deadly else "down"
            fuller = f"arms.beast.{end}" if beast else f"brawl.at_length.{end}" if self.crowd else ""
            fallen = told(f"{scale}.{end}", "" if self.brief else fuller)
            yield fallen.or_as(f"duel.{end}") if self.crowd and not (self.brief or beast) else fallen
        elif self.hits[name] and self.after.bearable(after) == 1 < after.points + after.mount_points:
            yield told("match.brink", self._brink)
        elif after.points < before.points:
            stage = "last" if after.points == 1 else "worn" if 2 * after.points <= after.power else "fresh"
            fitted = f"arms.beast.{stage}" if beast else ""
            if not self.crowd:
                yield told(f"duel.wound.{stage}", self._brink or fitted)
            elif not self.brief and (stage == "last" or 2 * after.points <= after.power < 2 * before.points):
                yield told(f"brawl.wound.{stage}", fitted or f"duel.wound.{stage}")

        if after.fate == "fled":
            own = "" if bearing(before) == "foot" else f"arms.{bearing(before)}.fled"
            yield told("duel.fled", "brawl.fled" if self.crowd else own)
        elif name in self.fleeing and not after.fate:
            yield told("duel.caught")


def _are(manners: Sequence[str], *fighters: MatrixFighter) -> bool:
    return all(manner(fighter) in manners for fighter in fighters)


def _outcome(clash: Clash) -> str:
    return f"{'hit' if clash.lands else 'blocked'}.{clash.first.move}.{clash.second.move}"


def _mount(fighter: MatrixFighter) -> Note:
    return note("arms.mount", name=fighter.name, mount=fighter.mount)


def _of(key: str, fighter: MatrixFighter, foe: MatrixFighter | Note | None = None) -> Note:
    return note(
        key,
        name=fighter.name,
        weapon=wielded(fighter),
        mount=fighter.mount,
        arrow=note("arms.bolt" if re.search("cross|arbal", fighter.weapon, re.I) else "arms.arrow"),
        foe=foe.name if isinstance(foe, MatrixFighter) else foe or "",
    )


def _attempt(fighter: MatrixFighter, move: str) -> Note:
    return _of(f"arms.{manner(fighter)}.tries.{move}", fighter)


def _shot(shooter: MatrixFighter, mark: MatrixFighter, outcome: str) -> Sequence[Note]:
    bow = weapon_kind(shooter.weapon) == "bow"
    if not bow and bearing(mark) == "foot":
        return ()
    loosed = _of("arms.bow.shoots" if bow else "arms.plain.shoots", shooter)
    return [loosed, _of(f"arms.{bearing(mark)}.{outcome}", mark, shooter)]

"""The narration of a round of a duel or brawl. The more blows there are, the fewer words each gets."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from gorbot.base.notes import Note, note
from gorbot.rules.matrix.arms import bearing, manner, striking_manner, weapon_kind
from gorbot.rules.matrix.melee import Clash
from gorbot.rules.matrix.state import MatrixFighter, Melee
from gorbot.rules.matrix.tables import MoveTable

TOLD_IN_FULL = 3  # blows in a crowd
NAMED_ON_A_SIDE = 8

_FENCERS = ("blade", "plain")  # the duel's own sentences suit these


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
        if self.crowd:
            yield from standing_sides(self.after)

    def _clash(self, clash: Clash) -> Iterator[Note]:
        first, second = self.before.fighter(clash.first.name), self.before.fighter(clash.second.name)
        shooter = self.before.shooter()
        shooting = self.before.missile == "both" or shooter in (first.name, second.name)
        moves = f"{clash.first.move}.{clash.second.move}"
        fencing = manner(first) in _FENCERS and manner(second) in _FENCERS
        fitted: Sequence[Note] = ()
        if clash.won and second.name == shooter and not clash.first.flees:
            key, fitted = "missile.closed", _shot(second, first, "closes")
        elif self.crowd and clash.lands:
            key = "brawl.shot" if shooting else f"brawl.hit.{clash.first.move}"
            fitted = self._blow_in_crowd(clash, first, second, shooting)
        elif self.crowd:
            if clash.won or shooting or len(self.met) > TOLD_IN_FULL + 1:
                return
            key = "brawl.blocked"
        elif clash.won and not clash.lands:
            key = "duel.opening"
            fitted = () if fencing and not shooting else [_of("arms.opening", first, second)]
        elif shooting and clash.lands:
            key, fitted = "missile.hit", _shot(first, second, "hit")
        elif shooting and shooter is None:
            key = "missile.both_miss"
            if bearing(first) != "foot" or bearing(second) != "foot":
                fitted = [_of("arms.both_miss", first, second)]
        elif shooting:
            first, second = (first, second) if first.name == shooter else (second, first)
            key, fitted = "missile.miss", _shot(first, second, "missed")
        elif clash.lands:
            key = f"duel.hit.{moves}"
            fitted = () if fencing else [_attempt(second, clash.second.move), self._blow(clash)]
        else:
            key = f"duel.blocked.{moves}"
            if not fencing:
                attempts = [_attempt(first, clash.first.move), _attempt(second, clash.second.move)]
                fitted = [*attempts, _of("arms.standoff", first, second)]
        yield note(
            key,
            first.name,
            second.name,
            first=first.name,
            second=second.name,
            first_weapon=first.weapon,
            second_weapon=second.weapon,
            first_move=self.table.name_of(clash.first.move),
            second_move=self.table.name_of(clash.second.move),
        ).retold(*fitted)

    def _blow_in_crowd(
        self, clash: Clash, first: MatrixFighter, second: MatrixFighter, shooting: bool
    ) -> Sequence[Note]:
        if self.brief:
            kind = "plain" if shooting or striking_manner(first) in _FENCERS else striking_manner(first)
            if kind == "plain" and not second.mount_points:
                return ()
            return [_of(f"arms.{kind}.brief", first, self._struck(second))]
        if shooting:
            return _shot(first, second, "hit")
        opens = clash is next(c for c in self.met if c.lands and c.second.name == second.name)
        return [_attempt(second, clash.second.move), self._blow(clash)] if opens else [self._blow(clash)]

    def _blow(self, clash: Clash) -> Note:
        fighter, foe = self.before.fighter(clash.first.name), self.before.fighter(clash.second.name)
        return _of(f"arms.{striking_manner(fighter)}.lands.{clash.first.move}", fighter, self._struck(foe))

    def _struck(self, fighter: MatrixFighter) -> MatrixFighter | Note:
        """Give what a blow is said to strike: the mount if it takes all of this round's hits, else the fighter."""
        if self.hits[fighter.name] > fighter.mount_points:
            return fighter
        return note("arms.mount", name=fighter.name, mount=fighter.mount)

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
            yield told(f"{scale}.{end}", "" if self.brief else fuller)
        elif self.hits[name] and self.after.bearable(after) == 1 < after.points + after.mount_points:
            yield told("match.brink")
        elif after.points < before.points:
            stage = "last" if after.points == 1 else "worn" if 2 * after.points <= after.power else "fresh"
            if not self.crowd:
                yield told(f"duel.wound.{stage}", f"arms.beast.{stage}" if beast else "")
            elif not self.brief and (stage == "last" or 2 * after.points <= after.power < 2 * before.points):
                yield told(f"brawl.wound.{stage}")

        if after.fate == "fled":
            own = "" if bearing(before) == "foot" else f"arms.{bearing(before)}.fled"
            yield told("duel.fled", "brawl.fled" if self.crowd else own)
        elif name in self.fleeing and not after.fate:
            yield told("duel.caught")


def _of(key: str, fighter: MatrixFighter, foe: MatrixFighter | Note | None = None) -> Note:
    return note(
        key,
        name=fighter.name,
        weapon=fighter.weapon,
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

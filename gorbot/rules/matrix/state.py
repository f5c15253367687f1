"""The state of a duel or brawl: the fighters, their points and the terms."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from gorbot.rules.model import Entrant, Fate, Lasting, Score


@lru_cache(maxsize=256)  # a round asks for each several times, and few of them change
def _score(label: str, shown: str, points: int) -> Score:
    return Score(label=label, shown=shown, points=points)


class MatrixFighter(Lasting):
    name: str
    side: str
    weapon: str
    power: int
    points: int
    mount: str = ""
    mount_power: int = 0
    mount_points: int = 0
    last_move: str = ""
    fate: Fate | None = None
    left_in: int = 0  # the round in which the fate was met

    @classmethod
    def entering(cls, entrant: Entrant) -> "MatrixFighter":
        kit = entrant.kit
        return cls(
            name=entrant.name,
            side=entrant.side,
            weapon=kit["weapon"],
            power=kit["power"],
            points=kit["power"],
            mount=kit["mount"],
            mount_power=kit["mount_power"],
            mount_points=kit["mount_power"],
        )

    def struck(self, hits: int, in_round: int) -> "MatrixFighter":
        """Give the fighter after these hits, which fall on the mount first."""
        if self.points and not hits:
            return self
        on_mount = min(hits, self.mount_points)
        points = max(0, self.points - (hits - on_mount))
        hurt = self.model_copy(update={"mount_points": self.mount_points - on_mount, "points": points})
        return hurt if points else hurt.leaving("down", in_round)

    def leaving(self, fate: Fate, in_round: int) -> "MatrixFighter":
        return self.model_copy(update={"fate": fate, "left_in": in_round})

    def score(self, count_up: bool) -> Score:
        own, mount = self.points, self.mount_points
        if count_up:
            own, mount = max(0, self.power - own), self.mount_power - mount
        shown = f"{own}+{mount}" if self.mount_points else str(own + mount)
        return _score(self.name, shown, self.points + self.mount_points)


class Melee(Lasting):
    fighters: tuple[MatrixFighter, ...]  # as they joined
    attacking: str  # a side
    played: int = 0
    deadly: bool = False
    count_up: bool = False
    entrenched: bool = False
    one_hit: bool = False
    by_turns: bool = False
    missile: Literal["off", "on", "both"] = "off"  # with "on", the first fighter shoots

    def fighter(self, name: str) -> MatrixFighter:
        for fighter in self.fighters:
            if fighter.name == name:
                return fighter
        raise KeyError(name)

    def standing(self) -> list[MatrixFighter]:
        return [fighter for fighter in self.fighters if fighter.fate is None]

    def enemies(self, name: str) -> list[str]:
        side = self.fighter(name).side
        return [fighter.name for fighter in self.standing() if fighter.side != side]

    def shooter(self) -> str | None:
        """Give the fighter who shoots while the others duck, if there is one."""
        return self.fighters[0].name if self.missile == "on" else None

    def limit(self) -> int:
        """Give the number of hits that puts anyone out, or 0 if the fight has no such limit."""
        return 0

    def bearable(self, fighter: MatrixFighter) -> int:
        """Count the further hits that would put this fighter out. One on the mount counts toward a limit."""
        left = fighter.points + fighter.mount_points
        taken = fighter.power + fighter.mount_power - left
        return min(left, self.limit() - taken) if self.limit() else left

    def struck(self, fighter: MatrixFighter, hits: int, in_round: int) -> MatrixFighter:
        hurt = fighter.struck(hits, in_round)
        return hurt.leaving("down", in_round) if self.bearable(hurt) <= 0 else hurt

    def changed(self, fighters: Mapping[str, MatrixFighter], **fields: object) -> "Melee":
        updated = tuple(fighters.get(fighter.name, fighter) for fighter in self.fighters)
        return self.model_copy(update={"fighters": updated, **fields})


class MatrixGame(Melee):
    """A duel or brawl, in which either side may attack first, and hits may have a limit."""

    opener: str  # who attacked first
    to: int = 0

    def shooter(self) -> str | None:
        return self.opener if self.missile == "on" else None

    def limit(self) -> int:
        return self.to

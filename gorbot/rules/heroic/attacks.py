"""Rolling and telling one Heroic attack, with what it does to its target."""

from collections.abc import Mapping
from functools import lru_cache

from gorbot.base.notes import Note, Value, note
from gorbot.rules.heroic import contests
from gorbot.rules.heroic.contests import Terms
from gorbot.rules.heroic.sheet import Blow, blows
from gorbot.rules.heroic.state import MELEE, HeroicFighter, HeroicGame
from gorbot.rules.heroic.tables import HeroicTables, Tactic
from gorbot.rules.heroic.telling import fitted_attack, fitted_event
from gorbot.rules.model import Dice, Order
from gorbot.rules.tabletop.field import Exchange
from gorbot.rules.tabletop.formulas import formula

LEAST_ROLL = 3


def who(fighter: HeroicFighter) -> str | Note:
    return note("heroic.band", name=fighter.name) if fighter.is_group else fighter.name


@lru_cache(maxsize=1024)
def _itemised(*terms: tuple[str, int]) -> tuple[Note, ...]:
    return tuple(
        Note(f"heroic.term.{term}", {"n": f"{value:+}" if place else value})
        for place, (term, value) in enumerate(terms)
        if value or not place
    )


class Attacks(Exchange[HeroicFighter]):
    def __init__(
        self, tables: HeroicTables, state: HeroicGame, orders: Mapping[str, Order], dice: Dice
    ) -> None:
        super().__init__(state, dice)
        self.tables = tables
        self.orders = orders
        self.attacked = False

    def tactic(self, fighter: HeroicFighter) -> Tactic:
        return self.tables.tactics[self.orders[fighter.name]["tactic"]]

    def three_dice(self) -> int:
        return self.dice.roll(6) + self.dice.roll(6) + self.dice.roll(6)

    def _waits(self, fighter: HeroicFighter) -> bool:
        return self.orders[fighter.name]["tactic"] in self.tables.waiting_tactics

    def strike(self, fighter: HeroicFighter, target: HeroicFighter) -> None:
        theirs = self.tactic(target)
        facing = self.orders[target.name].get("target", fighter.name) == fighter.name
        wary = facing and not (theirs.charges or theirs.retreats)
        if wary and self._waits(fighter):
            self.announce("bides", fighter, target)
            return
        terms = contests.melee_attack(self.tables, fighter, target, self.tactic(fighter))
        self._contest(fighter, target, terms | self._numbers(fighter, target), shots=0)

    def shoot(self, fighter: HeroicFighter, target: HeroicFighter, shots: int, moved: bool) -> bool:
        """Roll a missile attack, and say whether one was made. None is, if no shot could hit from here."""
        terms = contests.missile_attack(self.tables, fighter, target, self.tactic(fighter), moved)
        terms |= self._numbers(fighter, target)
        if fighter.yards_to(target) > fighter.sheet.ranges[1] or sum(terms.values()) < LEAST_ROLL:
            self.explain(
                "heroic.why.no_shot", fighter.name, name=fighter.name, yards=fighter.yards_to(target)
            )
            return False
        self._contest(fighter, target, terms, shots)
        return True

    def _numbers(self, fighter: HeroicFighter, target: HeroicFighter) -> Terms:
        standing = self.standing()
        ours = sum([f.members for f in standing if f.side == fighter.side])
        theirs = sum([f.members for f in standing if f.side == target.side])
        return {"numbers": self.tables.outnumbering_bonus} if self.tables.outnumbers(ours, theirs) else {}

    def _contest(self, fighter: HeroicFighter, target: HeroicFighter, terms: Terms, shots: int) -> None:
        """Roll an attack against its defence, deal any injury, and narrate it. `shots` is 0 in melee."""
        self.attacked = True
        pair, sheet = (fighter.name, target.name), fighter.sheet
        guard = contests.defence(self.tables, target, self.tactic(target), missile=shots > 0)
        attack, defence = sum(terms.values()), sum(guard.values())
        roll, answer = self.three_dice(), self.three_dice()
        each = self._hits(fighter, target, attack - roll, defence - answer)
        each = min(each, shots) if shots else each
        multiplier = self.tables.multiplier(fighter.members)
        weapon = (sheet.missile or "") if shots else sheet.weapon
        self.explain(
            "heroic.why.contest",
            *pair,
            name=fighter.name,
            weapon=note("heroic.why.shots", weapon=weapon, shots=shots) if shots else weapon,
            attack=attack,
            terms=_itemised(*terms.items()),
            roll=roll,
            target=target.name,
            defence=defence,
            guard=_itemised(*guard.items()),
            answer=answer,
            outcome=note(
                "heroic.why." + ("missed" if roll > attack else "hits" if each else "held"),
                margin=attack - roll - defence + answer,
                hits=f"{each} x {multiplier}" if fighter.is_group else each,
            ),
        )
        hits = each * multiplier
        injury = self._injure(fighter, target, hits, shots > 0) if hits else 0
        if not hits:
            outcome = "miss" if roll > attack else "held"
        else:
            heavy = injury * 3 >= target.sheet.hp * target.sheet.members
            outcome = "heavy" if heavy else "light" if injury else "harmless"
        kind, count = "missile" if shots else "melee", "one" if hits == 1 else "many"
        values: dict[str, Value] = {"name": who(fighter), "target": who(target), "weapon": weapon}
        figures = note(f"heroic.figures.{count}", hits=hits, injury=injury)
        beat = Note(f"heroic.{kind}.{outcome}", values | ({"figures": figures} if injury else {}), pair)
        self.beats.append(fitted_attack(beat, kind, outcome, hits, injury, fighter, target))
        if injury:
            self._casualties(target, self.fighters[target.name])

    def _hits(self, fighter: HeroicFighter, target: HeroicFighter, made_by: int, defended_by: int) -> int:
        ours, theirs = self.tactic(fighter), self.tactic(target)
        wins_tie = (
            self.tables.bolder_wins_ties
            and fighter.yards_to(target) == MELEE
            and ours.charges
            and ours.attack > theirs.attack
            and not (theirs.retreats or self._waits(target))
        )
        if wins_tie and made_by == defended_by >= 0:
            return 1
        return contests.hits(self.tables, made_by, defended_by)

    def _injure(self, fighter: HeroicFighter, target: HeroicFighter, hits: int, missile: bool) -> int:
        sheet = fighter.sheet
        listed, divisor = (
            (sheet.missile_damage, sheet.missile_divisor) if missile else (sheet.damage, sheet.divisor)
        )
        wanted = self.orders[fighter.name].get("blow")
        blow: Blow = (
            next((b for b in blows(listed) if b.kind == wanted), None)
            or (contests.best_blow(self.tables, listed, divisor, target.sheet)[1])
        )
        rolled = formula(blow.dice).roll(self.dice)
        spent = missile and fighter.yards_to(target) > sheet.ranges[0]
        armour, wounding = target.sheet.armour(blow.kind), getattr(self.tables.wounding, blow.kind)
        each = contests.injury(rolled.total // 2 if spent else rolled.total, armour, divisor, wounding)
        self.change(target.name, hp=target.hp - each * hits)
        self.explain(
            "heroic.why.injury",
            fighter.name,
            target.name,
            rolled=str(rolled),
            kind=blow.kind,
            spent=note("heroic.why.spent") if spent else "",
            armour=armour if divisor == 1 else f"{armour}/{divisor}",
            wounding=str(wounding),
            each=each,
            name=target.name,
            injury=each * hits,
        )
        return each * hits

    def _casualties(self, before: HeroicFighter, after: HeroicFighter) -> None:
        name = after.name
        if after.is_group:
            if after.hp <= 0:
                self.put_out(name)
                self.announce("wiped_out", after)
            elif after.members < before.members:
                self.announce("thinned", after, fallen=before.members - after.members, left=after.members)
        elif after.hp <= 0 < before.hp:
            roll = self.three_dice()
            if roll <= after.sheet.ht:
                self.change(name, falls_in=self.round + 1)
            else:
                self.put_out(name)
            outcome = "last_stand" if roll <= after.sheet.ht else "drops"
            self.announce(
                outcome, after, roll=roll, ht=after.sheet.ht, penalty=self.tables.last_stand_penalty
            )

    def narrate(
        self, what: str, fighter: HeroicFighter, target: HeroicFighter | None = None, **values: int | str
    ) -> None:
        names = {"name": who(fighter), "target": who(target) if target else ""}
        beat = Note(f"heroic.{what}", {**values, **names}, (fighter.name,))
        self.beats.append(fitted_event(beat, what, fighter, crowded=len(self.fighters) > 2))

    def announce(
        self, what: str, fighter: HeroicFighter, target: HeroicFighter | None = None, **values: int | str
    ) -> None:
        """Narrate something that happened, and also list it among the facts for `!why`."""
        self.narrate(what, fighter, target, **values)
        self.explain(f"heroic.why.{what}", fighter.name, name=fighter.name, **values)

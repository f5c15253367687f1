"""A round of Anorak. By the house rules, a dodge clears every strike, and the better-timed blow lands first."""

from collections.abc import Mapping
from itertools import cycle

from gorbot.base.notes import Note, note
from gorbot.rules.anorak.orders import label
from gorbot.rules.anorak.tables import AnorakFighter, AnorakTables, BaseAnorakGame
from gorbot.rules.model import Dice, Order, Turn
from gorbot.rules.tabletop.calls import hurt, told_as, unhurt, with_stance
from gorbot.rules.tabletop.field import Exchange
from gorbot.rules.tabletop.formulas import Rolled, formula

PERCENTILE = 100
ROOMY = 3  # sentences of a round that leave room on the line for a word about the choices


def succeeds(roll: int, skill: int) -> bool:
    return roll <= skill and roll < PERCENTILE


def _leaning(order: Order) -> int:
    return int(
        order["actions"].count("strike") - 1 if "actions" in order else order["attack"] - order["defence"]
    )


def _chosen(name: str, order: Order) -> str | Note:
    if "actions" not in order:
        return f"{name} {label(order)}"
    first, second = order["actions"]
    key = f"anorak.told.chose.{first if first == second else 'any'}"
    return note(key, name=name, first=first, second=second)


class AnorakRound(Exchange[AnorakFighter]):
    def __init__(
        self, tables: AnorakTables, state: BaseAnorakGame, orders: Mapping[str, Order], dice: Dice
    ) -> None:
        super().__init__(state, dice)
        self.tables = tables
        self.state = state
        self.orders = orders
        self.dicex = formula(tables.roll, True)
        self._dodged: set[tuple[str, str]] = set()
        self._felling: list[Note] = []

    def play(self) -> Turn[BaseAnorakGame]:
        standing = self.standing()
        attacked = self.tables.system == "b" or any(map(self._attacks, standing))
        if self.tables.system == "b":
            self._contests(standing)
        else:
            for fighter in standing:
                if fighter.name not in self.orders:
                    self.tell("anorak.late", fighter.name, name=fighter.name)
                    self.explain("anorak.late", fighter.name, name=fighter.name)
            (self._strikes if self.tables.system == "a" else self._splits)(standing)
        self._tell_felling()
        for name in [fighter.name for fighter in self.standing() if fighter.hp <= 0]:
            self.put_out(name)
            self.beats.append(told_as(note("anorak.down", name, name=name), ["blow.fall"]))
            self.explain("anorak.why.down", name, name=name)
        state = self.state.but(fighters=tuple(self.fighters.values()), played=self.round)
        # Even an Attack of 0 is rolled, and once in a while it lands.
        idle = not attacked and all(self.fighters[f.name].hp == f.hp for f in standing)
        return Turn(state, [*self._choices(standing), *self.beats], self.why, f"R{self.round}", idle=idle)

    def _tell_felling(self) -> None:
        """Tell the felling blows after the others of the same instant, so that nobody strikes once struck down."""
        self.beats += self._felling
        self._felling = []

    def _choices(self, standing: list[AnorakFighter]) -> list[Note]:
        given = {
            fighter.name: self.orders[fighter.name] for fighter in standing if fighter.name in self.orders
        }
        if self.tables.system == "b" or not given:
            return []
        chosen = [_chosen(name, order) for name, order in given.items()]
        has_room = len(standing) == 2 and len(self.beats) <= ROOMY
        leanings = [_leaning(order) for order in given.values()] if has_room else []
        return [with_stance(note("anorak.choices", choices=chosen), chosen, leanings)]

    def _attacks(self, fighter: AnorakFighter) -> bool:
        return bool(self._target(fighter) and self.orders[fighter.name].get("attack", True))

    def _target(self, fighter: AnorakFighter) -> AnorakFighter | None:
        """Give the fighter's target, or None if the order names none, never came, or names one who has left."""
        target = self.fighters.get(self.orders.get(fighter.name, {}).get("target", ""))
        return target if target and not target.fate else None

    def _strikes(self, standing: list[AnorakFighter]) -> None:
        chosen = {f.name: self.orders.get(f.name, {}).get("actions", ["parry", "dodge"]) for f in standing}
        defences = {name: [a for a in actions if a != "strike"] for name, actions in chosen.items()}
        for fighter in standing:
            name, actions = fighter.name, chosen[fighter.name]
            self.explain("anorak.why.chose", name, name=name, actions=actions)
            if target := self._target(fighter):
                for _ in range(actions.count("strike")):
                    self._strike(fighter, target, defences[target.name])
            elif name in self.orders:
                guards = note("anorak.guards", name, name=name, actions=actions)
                self.beats.append(guards.retold(note("anorak.told.guards", name, name=name)))

    def _strike(self, fighter: AnorakFighter, target: AnorakFighter, defences: list[str]) -> None:
        pair, skill = (fighter.name, target.name), fighter.sheet.strike
        if pair in self._dodged:
            self._announce("out_of_reach", fighter, target)
            return
        roll = self.dice.roll(PERCENTILE)
        if not self._checked(pair, fighter, "strike", roll):
            self._narrate("miss", fighter, target, f"{roll} v {skill}%")
            return
        while defences:
            defence, answer = defences.pop(0), self.dice.roll(PERCENTILE)
            if self._checked(pair, target, defence, answer):
                if defence == "dodge" and self.tables.dodge_stops == "all":
                    self._dodged.add(pair)
                self._narrate(defence, fighter, target, f"{answer} v {getattr(target.sheet, defence)}%")
                return
        rolled = formula(fighter.sheet.damage).roll(self.dice)
        self.explain("anorak.why.tens", *pair, dice=fighter.sheet.damage, rolled=str(rolled), tens=roll // 10)
        self._wound(fighter, target, rolled.total + roll // 10, f"{roll} v {skill}%")

    def _checked(self, pair: tuple[str, str], fighter: AnorakFighter, action: str, roll: int) -> bool:
        skill = getattr(fighter.sheet, action)
        key = "anorak.why.success" if succeeds(roll, skill) else "anorak.why.failure"
        self.explain(key, *pair, name=fighter.name, action=action, roll=roll, skill=skill)
        return succeeds(roll, skill)

    def _contests(self, standing: list[AnorakFighter]) -> None:
        rolls = {f.name: self.dicex.roll(self.dice, f.sheet.skill) for f in standing}
        for name, rolled in rolls.items():
            self.explain("anorak.why.skill", name=name, rolled=str(rolled))
        for pair in self._pairs(standing):
            winner, loser = sorted(pair, key=lambda fighter: -rolls[fighter.name].total)
            self._compare(winner, loser, rolls[winner.name], rolls[loser.name], "tie")

    def _pairs(self, standing: list[AnorakFighter]) -> list[tuple[AnorakFighter, AnorakFighter]]:
        """Pair every fighter with an enemy: a free one if there is one, else each of the enemies in turn."""
        pairs, engaged, places = [], set(), cycle(range(len(standing)))
        for fighter in standing:
            if fighter.name not in engaged:
                enemies = self.state.enemies(fighter)
                free = [enemy for enemy in enemies if enemy.name not in engaged]
                enemy = free[0] if free else enemies[next(places) % len(enemies)]
                pairs.append((fighter, enemy))
                engaged |= {fighter.name, enemy.name}
        return pairs

    def _splits(self, standing: list[AnorakFighter]) -> None:
        pairs = [(fighter, target) for fighter in standing if (target := self._target(fighter))]
        slower = [pair for pair in pairs if self._is_slower(*pair)]
        for pair in pairs:
            if pair not in slower:
                self._split(*pair)
        self._tell_felling()
        felled = {fighter.name for fighter, _ in slower if self.fighters[fighter.name].hp <= 0}
        for fighter, target in slower:
            name = fighter.name
            if name in felled:
                self._announce("too_slow", fighter, target)
            else:
                self.explain("anorak.why.second", name, target.name, name=name, target=target.name)
                self._split(fighter, target)

    def _is_slower(self, fighter: AnorakFighter, target: AnorakFighter) -> bool:
        """Say whether this fighter's blow lands after that of a target who is attacking them too.

        The higher Attack is the quicker, unless it leads by more than `quicker_within`.
        """
        answer, most = self.orders.get(target.name, {}), self.tables.quicker_within
        if not most or answer.get("target") != fighter.name:
            return False
        lead: int = self.orders[fighter.name]["attack"] - answer["attack"]
        return lead > most or -most <= lead < 0

    def _split(self, fighter: AnorakFighter, target: AnorakFighter) -> None:
        order = self.orders[fighter.name]
        unaided = max(0, self.tables.skill(target.sheet) - self.state.tied_strength(target))
        attack = self.dicex.roll(self.dice, order["attack"])
        defence = self.dicex.roll(self.dice, self.orders.get(target.name, {}).get("defence", unaided))
        pair, split = (fighter.name, target.name), f"{order['attack']}/{order['defence']}"
        self.explain(
            "anorak.why.split",
            *pair,
            name=fighter.name,
            split=split,
            target=target.name,
            attack=str(attack),
            defence=str(defence),
        )
        self._compare(fighter, target, attack, defence, "held", f"{split}: ")

    def _compare(
        self,
        fighter: AnorakFighter,
        target: AnorakFighter,
        high: Rolled,
        low: Rolled,
        failure: str,
        split: str = "",
    ) -> None:
        pair, margin = (fighter.name, target.name), high.total - low.total
        figures = f"{split}{high.total} v {low.total}"
        if margin <= 0:
            self.explain("anorak.why.no_hit", *pair)
            self._narrate(failure, fighter, target, figures)
            return
        strength = self.state.tied_strength(fighter)
        total = margin + fighter.sheet.bonus + strength
        rolled = self.dicex.roll(self.dice, total)
        self.explain(
            "anorak.why.input",
            *pair,
            name=fighter.name,
            margin=margin,
            bonus=f"{fighter.sheet.bonus:+}",
            might=note("anorak.why.might", might=strength) if strength else "",
            total=total,
            rolled=str(rolled),
        )
        self._wound(fighter, target, rolled.total, figures)

    def _wound(self, fighter: AnorakFighter, target: AnorakFighter, rolled: int, figures: str) -> None:
        armour = target.sheet.armour
        damage = max(0, rolled - armour)
        self.change(target.name, hp=self.fighters[target.name].hp - damage)
        self.explain(
            "anorak.why.damage", fighter.name, target.name, name=target.name, armour=armour, damage=damage
        )
        weight = "harmless" if not damage else "heavy" if damage * 3 > target.sheet.hp else "light"
        self._narrate(weight, fighter, target, figures, damage)

    def _narrate(
        self, what: str, fighter: AnorakFighter, target: AnorakFighter, figures: str, damage: int = 0
    ) -> None:
        weapon, left = fighter.sheet.weapon, self.fighters[target.name].hp
        values = {"name": fighter.name, "target": target.name, "weapon": weapon, "figures": figures}
        beat = note(f"anorak.blow.{what}", fighter.name, target.name, **values, damage=damage)
        if what == "tie":
            self.beats.append(told_as(beat, ["anorak.told.tie"]))
            return
        keys = (
            hurt(what, weapon, left + damage, left, target.sheet.hp)
            if damage
            else unhurt(what, weapon, armour=target.sheet.armour > 0)
        )
        told = self._felling if left <= 0 < left + damage else self.beats
        told.append(told_as(beat, keys, through=f"anorak.told.{what}"))

    def _announce(self, what: str, fighter: AnorakFighter, target: AnorakFighter) -> None:
        pair = fighter.name, target.name
        self.tell(f"anorak.{what}", *pair, name=fighter.name, target=target.name)
        self.explain(f"anorak.why.{what}", *pair, name=fighter.name, target=target.name)

"""The rolls of Tirikelu, which both versions share: initiative, attacks, responses and wounds."""

from collections.abc import Sequence
from typing import Any

from gorbot.base.notes import note
from gorbot.rules.model import Dice, Turn
from gorbot.rules.tabletop.field import Exchange
from gorbot.rules.tabletop.formulas import initiative
from gorbot.rules.tirikelu import calls
from gorbot.rules.tirikelu.state import FULL, HALF, SIZES, Attack, BaseTirikeluGame, TirikeluFighter
from gorbot.rules.tirikelu.tables import D10, D20, BaseTirikeluTables, column, looked_up


class BaseTirikeluRound(Exchange[TirikeluFighter]):
    def __init__(self, tables: BaseTirikeluTables, state: BaseTirikeluGame, dice: Dice) -> None:
        super().__init__(state, dice)
        self.tables = tables
        self.state = state

    def open(self, mark: str = "") -> Turn[BaseTirikeluGame]:
        self.state = self._new_round(self.state.played)
        self._explain_initiative()
        return Turn(self.state, self.beats, self.why, mark)

    def _new_round(self, played: int) -> BaseTirikeluGame:
        bonuses = {fighter.name: fighter.sheet.dexterity for fighter in self.standing()}
        rolls = initiative(bonuses, self.tables.initiative_die, self.dice)
        return self.state.but(
            fighters=tuple([f.but(halves=FULL, deferred=False) for f in self.fighters.values()]),
            played=played,
            initiative=tuple([(name, tuple(faces)) for name, faces in rolls.items()]),
            turns=tuple(rolls),
            closing=False,
            begun=False,
            exchanges=0,
            attack=None,
        )

    def _explain_initiative(self) -> None:
        rolls = [
            f"{name} {'/'.join(map(str, faces))}+{self.fighters[name].sheet.dexterity}"
            for name, faces in self.state.initiative
            if faces
        ]
        self.explain("tirikelu.why.initiative", round=self.round, rolls=rolls)

    def _declare_attack(
        self, fighter: TirikeluFighter, target: TirikeluFighter, cost: int, unguarded: bool = False
    ) -> Attack:
        """Tell of an attack, and give it. It is answered already if its target has no action left."""
        self.beats.append(calls.declared_attack(fighter, target, cost, unguarded))
        response = "" if target.halves else "none"
        return Attack(attacker=fighter.name, defender=target.name, cost=cost, response=response)

    def _turns_left(self, turns: Sequence[str]) -> tuple[tuple[str, ...], bool]:
        """Give those who can still act, or else those with a half-action left, and say whether the round is closing."""
        state, fighters = self.state, self.fighters
        able = [name for name in turns if fighters[name].halves and not fighters[name].fate]
        if able or state.closing:
            return tuple(able), state.closing
        left_over = [n for n, _ in state.initiative if fighters[n].halves == HALF and not fighters[n].fate]
        return tuple(left_over), True

    def _set(self, **changes: Any) -> None:
        self.state = self.state.but(fighters=tuple(self.fighters.values()), **changes)

    def _exchange(self, attacker: TirikeluFighter, defender: TirikeluFighter, attack: Attack) -> None:
        pair = (attacker.name, defender.name)
        value = attacker.value("attack", attack.cost)
        roll = self._roll(pair, attacker, "attack", attack.cost, value)
        figures = [f"attack {roll} v {value}"]
        answer, defended = 0, False
        if attack.response_cost:
            target = self._response_target(defender, attack, value)
            answer = self._roll(pair, defender, attack.response, attack.response_cost, target)
            defended = answer <= target
            figures.append(f"{attack.response} {answer} v {target}")
        if roll <= value and not defended:
            self._hit(attacker, defender, figures)
        elif roll <= value:
            self._narrate(attack.response, attacker, defender, figures)
        elif defended and attack.response == "parry":
            self._narrate("opening", attacker, defender, figures)
            self._riposte(defender, attacker, answer)
        else:
            self._narrate("miss", attacker, defender, figures[:1])

    def _response_target(self, defender: TirikeluFighter, attack: Attack, value: int) -> int:
        penalty = self.tables.parry_penalty(value) if attack.response == "parry" else 0
        return defender.value(attack.response, attack.response_cost, penalty)

    def _roll(
        self, pair: tuple[str, str], fighter: TirikeluFighter, action: str, cost: int, target: int
    ) -> int:
        roll, excess = self.dice.roll(D20), fighter.value(action, cost) - target
        dodges = action == "dodge"
        self.explain(
            "tirikelu.why.success" if roll <= target else "tirikelu.why.failure",
            *pair,
            name=fighter.name,
            action=f"{SIZES[cost]} {action}",
            roll=roll,
            target=target,
            base=f"dodge {fighter.sheet.dodge}" if dodges else f"CV {fighter.sheet.cv}",
            wounds=note("tirikelu.why.wounds", penalty=fighter.penalty)
            if fighter.penalty and not dodges
            else "",
            halved=note("tirikelu.why.halved") if cost == HALF else "",
            excess=note(f"tirikelu.why.{'excess' if excess > 0 else 'seen'}", excess=abs(excess))
            if excess
            else "",
        )
        return roll

    def _riposte(self, fighter: TirikeluFighter, target: TirikeluFighter, value: int) -> None:
        roll = self.dice.roll(D20)
        key = "tirikelu.why.riposte" if roll <= value else "tirikelu.why.riposte_missed"
        self.explain(key, fighter.name, target.name, name=fighter.name, roll=roll, target=value)
        if roll <= value:
            self._hit(fighter, target, [f"riposte {roll} v {value}"])
        else:
            self._narrate("riposte_missed", fighter, target, [f"{roll} v {value}"])

    def _hit(self, fighter: TirikeluFighter, target: TirikeluFighter, figures: list[str]) -> None:
        tables, name, pair = self.tables, target.name, (fighter.name, target.name)
        roll = self.dice.roll(D10)
        read_at = column(roll, fighter.sheet.damage)
        listed = looked_up(tables.row(fighter.cv), read_at)
        damage = max(0, listed - target.sheet.armour)
        level = tables.level(target.sheet.hp, damage)
        target = self.change(name, hp=target.hp - damage)
        self.explain(
            "tirikelu.why.damage",
            *pair,
            roll=roll,
            modifier=f"{fighter.sheet.damage:+}",
            column=read_at,
            cv=fighter.cv,
            listed=listed,
            armour=target.sheet.armour,
            name=name,
            damage=damage,
            hp=max(0, target.hp),
        )
        if target.hp <= 0:
            self.put_out(name)
            self.explain("tirikelu.why.down", *pair, name=name)
            self._narrate("felling", fighter, target, figures, damage)
            return
        self._narrate(level or ("scratch" if damage else "harmless"), fighter, target, figures, damage)
        if level:
            self._wound(pair, target, level)

    def _wound(self, pair: tuple[str, str], fighter: TirikeluFighter, level: str) -> None:
        wound, name = getattr(self.tables.wounds, level), fighter.name
        fighter = self.change(name, penalty=fighter.penalty + wound.penalty)
        roll, target = self.dice.roll(D20), fighter.sheet.stamina + wound.stamina
        outcome = "endures" if roll <= target else "faints"
        self.explain(
            f"tirikelu.why.{outcome}",
            *pair,
            name=name,
            level=level,
            penalty=wound.penalty,
            roll=roll,
            target=target,
            stamina=f"{fighter.sheet.stamina}{wound.stamina:+}",
        )
        checked = note(
            f"tirikelu.{outcome}", *pair, name=name, roll=roll, target=target, cv=fighter.cv, hp=fighter.hp
        )
        told = "endures_again" if roll <= target and fighter.penalty > wound.penalty else outcome
        self.beats.append(checked.retold(note(f"tirikelu.told.{told}", name=name, level=level)))
        if roll > target:
            self.put_out(name)

    def _narrate(
        self,
        what: str,
        fighter: TirikeluFighter,
        target: TirikeluFighter,
        figures: list[str],
        damage: int = 0,
    ) -> None:
        self.beats.append(calls.blow(what, fighter, target, ", ".join(figures), damage))

"""A round of Tirikelu: the declarations in turn, as far as the plans go, and then all of its rolls."""

from gorbot.rules.model import Dice, Order, Turn
from gorbot.rules.tabletop.field import contested
from gorbot.rules.tirikelu import calls, plans
from gorbot.rules.tirikelu.base_rounds import BaseTirikeluRound
from gorbot.rules.tirikelu.state import SIZES, Attack, BaseTirikeluGame, Part, TirikeluFighter, TirikeluGame
from gorbot.rules.tirikelu.tables import TirikeluTables


class TirikeluRound(BaseTirikeluRound):
    state: TirikeluGame
    tables: TirikeluTables

    def __init__(self, tables: TirikeluTables, state: TirikeluGame, dice: Dice) -> None:
        super().__init__(tables, state, dice)

    def declare(self, name: str, order: Order | None) -> Turn[BaseTirikeluGame]:
        state = self.state
        if state.stage == "ready":
            return self.open()
        if order is None:
            self.tell("tirikelu.late", name, name=name)
            order = {"plan": [{"action": "none" if state.attack else "pass"}]}
        plan = tuple(Part(**part) for part in order["plan"])
        # A new plan replaces the old. An answer to a question keeps whatever of it can still be paid for.
        earlier = state.plans.get(name, ()) if state.fighter(name) is plans.asked(state) else ()
        affordable = sum(part.cost for part in (*plan, *earlier)) <= state.fighter(name).halves
        self._set(plans={**state.plans, name: plan + earlier if affordable else plan})
        return self.follow_plans()

    def follow_plans(self) -> Turn[BaseTirikeluGame]:
        """Make declarations until one is needed that no plan gives."""
        self._next_turn()
        while fighter := plans.asked(self.state):
            plan = [
                part for part in self.state.plans.get(fighter.name, ()) if self._is_possible(fighter, part)
            ]
            part = plans.answer_in(self.state, fighter, plan)
            if part is None:
                break
            if part in plan:
                plan.remove(part)
            self._set(plans={**self.state.plans, fighter.name: tuple(plan)})
            self._make(fighter, part)
            self._next_turn()
        return Turn(self.state, self.beats, self.why)

    def _is_possible(self, fighter: TirikeluFighter, part: Part) -> bool:
        """Say whether a part can be played. One planned ahead may have lost its target, or its chance to defer."""
        if part.action == "defer" and not self.state.attack:
            return self.state.may_defer(fighter)
        return not (part.target and self.fighters[part.target].fate)

    def _make(self, fighter: TirikeluFighter, part: Part) -> None:
        state, name, size = self.state, fighter.name, SIZES.get(part.cost, "")
        self.change(
            name, halves=fighter.halves - part.cost, deferred=fighter.deferred or part.action == "defer"
        )
        if state.attack:
            answered = state.attack.but(response=part.action, response_cost=part.cost)
            self._set(attack=None, attacks=(*state.attacks, answered))
            # If the turn is theirs next, nobody needs to know of a declined defence until they have taken it.
            if part.action != "none" or self._turns_left(state.turns)[0][:1] != (name,):
                self.tell(f"tirikelu.declares.{part.action}", name, name=name, size=size)
            return
        let_by = [a.attacker for a in state.attacks[-1:] if (a.defender, a.response) == (name, "none")]
        if let_by and let_by != [part.target]:
            self.beats.append(calls.no_defence(name))
        self._set(turns=(*state.turns[1:], name) if part.action == "defer" else state.turns[1:], begun=True)
        if part.action != "attack":
            self.tell(f"tirikelu.declares.{part.action}", name, name=name, size=size)
        elif part.target:
            attack = self._declare_attack(
                fighter, self.fighters[part.target], part.cost, let_by == [part.target]
            )
            if attack.response:
                self._set(attacks=(*state.attacks, attack))
            else:
                self._set(attack=attack)

    def _next_turn(self) -> None:
        if not self.state.attack:
            turns, closing = self._turns_left(self.state.turns)
            self._set(turns=turns, closing=closing)

    def resolve(self) -> Turn[BaseTirikeluGame]:
        attacks = self.state.attacks
        if self.state.played:  # the first round's was told as it was rolled
            self._explain_initiative()
        for attack in attacks:
            pair = (attack.attacker, attack.defender)
            attacker, defender = (self.fighters[name] for name in pair)
            if attacker.fate or defender.fate:
                self.explain("tirikelu.why.never_made", *pair, name=attacker.name, target=defender.name)
            else:
                self._exchange(attacker, defender, attack)
        if not attacks:
            self.tell("tirikelu.lull")
            self.explain("tirikelu.why.no_attack")
        self._set(attacks=(), plans={}, played=self.round, turns=())
        goes_on = contested(self.fighters.values()) and self.round < self.state.last_round
        state = self._new_round(self.round) if goes_on else self.state
        return Turn(state, self.beats, self.why, f"R{self.round}", idle=not attacks)

    def _response_target(self, defender: TirikeluFighter, attack: Attack, value: int) -> int:
        bonus = plans.dodge_bonus(self.tables, attack.cost) if attack.response == "dodge" else 0
        return super()._response_target(defender, attack, value) + bonus

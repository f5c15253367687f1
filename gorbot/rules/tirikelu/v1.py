"""Version 1 of Tirikelu, kept for old fights and for packs that ask for it."""

from collections.abc import Mapping, Sequence

from gorbot.base.notes import Chatter, Note, Refusal, note
from gorbot.rules.model import Dice, Due, Fate, Lapse, Mode, Moment, Order, Reading, Turn
from gorbot.rules.names import Names
from gorbot.rules.tabletop.field import contested
from gorbot.rules.tabletop.reading import Vocabulary, aim, aimed_label
from gorbot.rules.tirikelu import orders, policy
from gorbot.rules.tirikelu.base import BaseTirikelu
from gorbot.rules.tirikelu.base_rounds import BaseTirikeluRound
from gorbot.rules.tirikelu.state import FULL, HALF, SIZES, BaseTirikeluGame
from gorbot.rules.tirikelu.tables import BaseTirikeluTables


class TirikeluV1(BaseTirikelu):
    """Version 1: there are no plans, and each attack with its response is posed and rolled by itself."""

    version = 1
    tables_type = BaseTirikeluTables
    state_type = BaseTirikeluGame

    def awaited(self, state: BaseTirikeluGame) -> Sequence[Due]:
        stage = state.stage
        if stage == "exchange" or (stage == "turn" and not state.turns) or not contested(state.fighters):
            return ()
        fighter = orders.due_fighter(state)
        return (Due(fighter.name, Mode.OPEN, orders.prompt(self.tables, state, fighter), announce=True),)

    def read(
        self, state: BaseTirikeluGame, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        return read(self.tables, state, name, text, names)

    def standing_order(self, state: BaseTirikeluGame, name: str, text: str, names: Names) -> str:
        return standing_order(state, name, text, names)

    def choose(
        self, state: BaseTirikeluGame, name: str, history: Sequence[Mapping[str, Order]], dice: Dice
    ) -> Reading:
        return choose(self.tables, state, name, dice)

    def act(
        self, state: BaseTirikeluGame, name: str, order: Order | None, moment: Moment
    ) -> Turn[BaseTirikeluGame]:
        return TirikeluRoundV1(self.tables, state, moment.dice).declare(name, order)

    def resolve(
        self,
        state: BaseTirikeluGame,
        orders: Mapping[str, Order],
        lapses: Mapping[str, Lapse],
        moment: Moment,
    ) -> Turn[BaseTirikeluGame]:
        return TirikeluRoundV1(self.tables, state, moment.dice).resolve()

    def remove(
        self, state: BaseTirikeluGame, name: str, fate: Fate, moment: Moment
    ) -> Turn[BaseTirikeluGame]:
        state = super().remove(state, name, fate, moment).state
        attack = state.attack
        if state.stage in ("ready", "exchange") or not contested(state.fighters):
            return Turn(state)
        if attack and name not in (attack.attacker, attack.defender):
            return Turn(state)
        state = state.without_attack()
        return TirikeluRoundV1(self.tables, state, moment.dice).move_on(state.turns, state.exchanges)

    def writers(self, state: BaseTirikeluGame) -> Sequence[str]:
        return (state.attack.attacker, state.attack.defender) if state.attack else ()

    def moves(self) -> Note:
        return note("tirikelu.moves", rounds=self.tables.max_rounds)


class TirikeluRoundV1(BaseTirikeluRound):
    def declare(self, name: str, order: Order | None) -> Turn[BaseTirikeluGame]:
        state = self.state
        if state.stage == "ready":
            return self.open()
        if order is None:
            self.tell("tirikelu.late", name, name=name)
            order = {"action": "none" if state.attack else "pass", "cost": 0}
        action, cost = order["action"], order["cost"]
        fighter = self.fighters[name]
        if cost:
            self.change(name, halves=fighter.halves - cost)
        if state.attack:
            self.tell(f"tirikelu.declares.{action}", name, name=name, size=SIZES.get(cost, ""))
            return self._then(attack=state.attack.but(response=action, response_cost=cost))
        if action == "attack":
            attack = self._declare_attack(fighter, self.fighters[order["target"]], cost)
            return self._then(attack=attack, turns=state.turns[1:], begun=True)
        self.tell(f"tirikelu.declares.{action}", name, name=name)
        if action == "defer":
            self.change(name, deferred=True)
        return self.move_on(
            (*state.turns[1:], name) if action == "defer" else state.turns[1:], state.exchanges
        )

    def resolve(self) -> Turn[BaseTirikeluGame]:
        state = self.state
        if not state.exchanges:
            self._explain_initiative()
        if attack := state.attack:
            attacker, defender = self.fighters[attack.attacker], self.fighters[attack.defender]
            if attacker.fate or defender.fate:
                self.tell("tirikelu.broken_off")
                self.explain("tirikelu.broken_off")
            else:
                self._exchange(attacker, defender, attack)
        return self.move_on(state.turns, state.exchanges + 1)

    def move_on(self, turns: tuple[str, ...], exchanges: int) -> Turn[BaseTirikeluGame]:
        """Pass the turn to the next fighter who can act, then to those with a half-action left, then to a new round."""
        goes_on = contested(self.fighters.values())
        able, closing = self._turns_left(turns)
        if goes_on and able:
            return self._then(attack=None, turns=able, closing=closing, begun=True, exchanges=exchanges)
        if not exchanges:
            self._explain_initiative()
            self.explain("tirikelu.why.no_attack")
        self._set(played=self.round, attack=None, turns=())
        state = self._new_round(self.round) if goes_on and self.round < self.state.last_round else self.state
        return Turn(state, self.beats, self.why, f"R{self.round}")

    def _then(self, **changes: object) -> Turn[BaseTirikeluGame]:
        self._set(**changes)
        return Turn(self.state, self.beats, self.why)


_VOCABULARY = Vocabulary(
    orders.ACTIONS | {"half": ("1/2", "½"), "full": ("whole", "fully"), "": ("other", "remaining")}
)


def declaration(text: str, names: Names, asked: Note) -> tuple[str, int | None, str | None]:
    """Read a declaration into its action, its cost if that was stated, and the fighter named."""
    said = _VOCABULARY.read(text, names, asked)
    actions, sizes = said.among(orders.ACTIONS), said.among(SIZES.values())
    if not actions and not sizes:
        raise Chatter("order.unknown", prompt=asked)
    if len(actions) != 1 or len(sizes) > 1 or said.numbers or said.meanings.count(actions[0]) > 1:
        raise Refusal("order.unclear", prompt=asked)
    return actions[0], (FULL if sizes == ["full"] else HALF) if sizes else None, said.target


def read(tables: BaseTirikeluTables, state: BaseTirikeluGame, name: str, text: str, names: Names) -> Reading:
    fighter = state.fighter(name)
    asked = orders.prompt(tables, state, fighter)
    action, cost, target = declaration(text, names, asked)
    allowed = ("ready",) if state.stage == "ready" else orders.IN_RESPONSE if state.attack else orders.ON_TURN
    if action not in allowed:
        kind = Chatter if action == "ready" else Refusal
        raise kind("tirikelu.not_now." + ("response" if state.attack else state.stage), prompt=asked)
    if action == "defer" and not state.may_defer(fighter):
        raise Refusal("tirikelu.cannot_defer", prompt=asked)
    if action not in ("attack", "parry", "dodge"):
        return reading(state, action)
    if cost is None and fighter.halves == FULL:
        raise Refusal("tirikelu.which_size", action=action)
    cost = cost or HALF
    if cost > fighter.halves:
        raise Refusal("tirikelu.spent", prompt=asked)
    if action != "attack":
        return reading(state, action, cost)
    return reading(state, action, cost, aim(state, name, target, f"{SIZES[cost]} attack"))


def reading(state: BaseTirikeluGame, action: str, cost: int = 0, target: str | None = None) -> Reading:
    label = f"{SIZES[cost]} {action}" if cost else action
    return Reading({"action": action, "cost": cost, "target": target}, aimed_label(state, label, target))


def standing_order(state: BaseTirikeluGame, name: str, text: str, names: Names) -> str:
    action, cost, target = declaration(text, names, note("tirikelu.prompt.standing"))
    if action not in ("attack", "parry", "dodge"):
        return action
    if cost is None:
        raise Refusal("tirikelu.which_size", action=action)
    return reading(
        state, action, cost, aim(state, name, target, "") if target and action == "attack" else None
    ).label


def choose(tables: BaseTirikeluTables, state: BaseTirikeluGame, name: str, dice: Dice) -> Reading:
    fighter = state.fighter(name)
    if state.stage == "ready":
        return reading(state, "ready")
    if state.attack:
        return reading(
            state,
            *policy.best_response(
                tables, fighter, state.fighter(state.attack.attacker), state.attack_value()
            ),
        )
    enemies = state.enemies(fighter)
    enemy = min(enemies, key=lambda other: other.hp)
    if not any(other.halves for other in enemies):
        return reading(state, "attack", fighter.halves, enemy.name)
    outweighed = policy.harm(tables, enemy, fighter) > policy.CAUTION * policy.harm(tables, fighter, enemy)
    if outweighed and enemy.name in state.turns and state.may_defer(fighter):
        return reading(state, "defer")
    commits = tables.parry_penalty(fighter.cv) > 0 or dice.roll(4) > 1
    return reading(state, "attack", fighter.halves if commits else HALF, enemy.name)

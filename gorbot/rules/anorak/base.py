"""What both versions of Anorak's systems share: sheets, prompts and the reading of a choice."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import one_of
from gorbot.rules.anorak.orders import ACTIONS, PICKING, SPLITTING, label, read_actions, read_split, spell_out
from gorbot.rules.anorak.tables import FIELDS, AnorakFighter, AnorakSheet, BaseAnorakGame, BaseAnorakTables
from gorbot.rules.model import Data, Due, Entrant, Mode, Moment, Order, Reading, Setup, Stakes, Turn
from gorbot.rules.names import Names
from gorbot.rules.shielding import aims_shielded
from gorbot.rules.tabletop.reading import aim, aimed_label, as_choices, targets_of
from gorbot.rules.tabletop.ruleset import Tabletop

SPLIT_STEPS = 12  # a greater Combat Skill is offered in steps of more than one point


class BaseAnorak(Tabletop[BaseAnorakTables, BaseAnorakGame, AnorakSheet]):
    logic = "anorak"
    sheet_type = AnorakSheet
    terms = (*Tabletop.terms, "strength")

    @property
    def fields(self) -> Sequence[str]:
        return FIELDS[self.tables.system]

    def card(self, sheet: AnorakSheet) -> Note:
        values = sheet.model_dump()
        penalty = self.tables.penalty(sheet)
        values.update(
            bonus=f"{sheet.bonus:+}",
            hit=f"{sheet.hit:+}",
            skill=self.tables.skill(sheet),
            penalty=note("anorak.card.too_heavy", penalty=penalty) if penalty else "",
        )
        return Note(f"anorak.card.{self.tables.system}", values)

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        agreed = super().agree(stakes, typed)
        strength = one_of("strength", typed.get("strength", self.tables.strength), "either", "attack")
        if self.tables.system == "d" and strength != self.tables.strength:
            agreed["strength"] = strength
        return agreed

    def entering(self, entrant: Entrant, state: BaseAnorakGame | None = None) -> AnorakFighter:
        sheet = self.sheet_of(entrant)
        return AnorakFighter(name=entrant.name, side=entrant.side, hp=sheet.hp, sheet=sheet)

    def start(self, setup: Setup, moment: Moment) -> Turn[BaseAnorakGame]:
        strength = setup.terms.get("strength", self.tables.strength)
        state = BaseAnorakGame(
            fighters=tuple(self.entering(entrant) for entrant in setup.entrants),
            last_round=self.last_round(setup.terms),
            strength_attacks=self.tables.system == "d" and strength == "attack",
        )
        return Turn(state, mark="R0")

    def awaited(self, state: BaseAnorakGame) -> Sequence[Due]:
        if self.tables.system == "b":
            return ()
        prompts = {fighter.name: self._prompt(state, fighter) for fighter in state.standing()}
        return [
            Due(name, Mode.SECRET, prompt, not state.played, choices=as_choices(prompt))
            for name, prompt in prompts.items()
        ]

    def offered_choices(self, state: BaseAnorakGame, name: str) -> Sequence[Choice]:
        targets = targets_of(state, name)
        if self.tables.system == "a":
            pairs = [label({"actions": pair}) for pair in combinations_with_replacement(ACTIONS, 2)]
            return [Choice(pair, pair, targets if "strike" in pair else ()) for pair in pairs]
        skill, least = self._points(state, state.fighter(name))
        attacks = {least + (skill - least) * step // SPLIT_STEPS for step in range(SPLIT_STEPS + 1)}
        return [
            Choice(
                f"attack {attack}, defence {skill - attack}",
                label({"attack": attack, "defence": skill - attack}),
                targets,
            )
            for attack in sorted(attacks)
        ]

    def _points(self, state: BaseAnorakGame, fighter: AnorakFighter) -> tuple[int, int]:
        """Give the fighter's Combat Skill, and the least of it that must go to Attack."""
        skill = self.tables.skill(fighter.sheet)
        return skill, min(skill, state.tied_strength(fighter))

    def _prompt(self, state: BaseAnorakGame, fighter: AnorakFighter) -> Note:
        aiming = note("anorak.aiming") if len(state.fighters) > 2 else ""
        if self.tables.system == "a":
            return note("anorak.prompt.pick", aiming=aiming).as_lesson()
        skill, least = self._points(state, fighter)
        attack = min(skill, max(least, skill // 2 + 1))
        alike = all(self._points(state, other) == (skill, least) for other in state.standing())
        return note(
            "anorak.prompt.split" if alike else "anorak.prompt.own_split",
            name=fighter.name,
            skill=skill,
            least=note("anorak.prompt.least", least=least) if least else "",
            example=f"{attack}/{skill - attack}",
            aiming=aiming,
        ).as_lesson(topic=f"anorak {skill} {least} {bool(aiming)}")

    def _choice(self, state: BaseAnorakGame, name: str, text: str, names: Names) -> tuple[Order, str | None]:
        if self.tables.system == "b":
            raise Refusal("anorak.no_choice")
        fighter = state.fighter(name)
        prompt = self._prompt(state, fighter)
        if self.tables.system == "a":
            said = PICKING.read(text, names, prompt)
            return {"actions": read_actions(said, prompt)}, said.target
        with aims_shielded(text, names) as (text, names):  # a name such as d3 is no part of the split
            said = SPLITTING.read(spell_out(text), names, prompt)
        skill, least = self._points(state, fighter)
        attack = read_split(said, text, skill, least, prompt)
        return {"attack": attack, "defence": skill - attack}, said.target

    def read(
        self, state: BaseAnorakGame, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        choice, target = self._choice(state, name, text, names)
        return self.check_order(state, name, choice | {"target": target}, held)

    def check_order(self, state: BaseAnorakGame, name: str, order: Order, held: Order | None) -> Reading:
        choice: Order
        if self.tables.system == "a":
            first, second = sorted(order["actions"], key=ACTIONS.index)
            choice = {"actions": [first, second]}
            if first != "strike":
                return Reading(choice, label(choice))
        else:
            skill, least = self._points(state, state.fighter(name))
            attack = min(skill, max(least, order["attack"]))
            choice = {"attack": attack, "defence": skill - attack}
        return aimed_reading(state, choice, aim(state, name, order["target"], label(choice)))

    def standing_order(self, state: BaseAnorakGame, name: str, text: str, names: Names) -> str:
        choice, target = self._choice(state, name, text, names)
        return aimed_label(state, label(choice), target and aim(state, name, target, ""))

    def moves(self) -> Note:
        return note(
            f"anorak.moves.{self.tables.system}", roll=self.tables.roll, rounds=self.tables.max_rounds
        )


def aimed_reading(state: BaseAnorakGame, choice: Order, target: str) -> Reading:
    return Reading(choice | {"target": target}, aimed_label(state, label(choice), target))

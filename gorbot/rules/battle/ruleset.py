"""The ruleset of battles, in which each fighter commands an army and gives every unit a secret order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, pick, span, spelt, whole_number, words
from gorbot.rules.battle.armies import find_units, keep_army, read_army, write_army
from gorbot.rules.battle.calls import changed_sides, commanders_sides, unit_name
from gorbot.rules.battle.orders import OrderReader, checked, reading
from gorbot.rules.battle.rounds import play_round
from gorbot.rules.battle.tables import Battlefield, BattleTables, Unit
from gorbot.rules.matrix.base import agree_choices, list_moves
from gorbot.rules.matrix.reading import MoveReader
from gorbot.rules.model import (
    Data,
    Declaration,
    Dice,
    Due,
    Entrant,
    Fate,
    Keepable,
    Kept,
    Lapse,
    Mode,
    Moment,
    Order,
    Owner,
    Reading,
    Score,
    Setup,
    Stakes,
    Turn,
    Verb,
)
from gorbot.rules.names import Names, to_pick_from
from gorbot.rules.roles import agree_role, attacker, told_roles
from gorbot.rules.ruleset import Ruleset
from gorbot.rules.shielding import aims_shielded

MAX_LINKS = 300  # characters
_CHOICES = {
    "count": ("down", "up"),
    "order": ("sides", "turns"),
    "ripostes": ("all", "one"),
    "sally": ("off", "on"),
}


class Battle(Ruleset[BattleTables, Battlefield]):
    logic = "battle"
    version = 2
    tables_type = BattleTables
    state_type = Battlefield
    kinds = ("battle",)
    terms = (*_CHOICES, "cover", "rout", "role")
    kit_terms = ("army", "march")
    npc_term = "army"
    verbs = {"retreat": Verb("fighter", "retreat archers", leaves=True)}
    can_be_blind = True
    standoff_after = 50  # every round is an attack, so here only a long run without a hit is idle
    keeps = Keepable("army", "army 2 heavy infantry, archers and tarn cavalry", usual_pack="battle")

    @cached_property
    def reader(self) -> MoveReader:
        return MoveReader(self.tables)

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        agreed = agree_choices(_CHOICES, typed)
        covers = self.tables.covers
        spellings = (
            {c: c for c in covers} | {"none": "", "open": ""} | {s: c for c in covers for s in covers[c]}
        )
        asked = typed.get("cover", "none")
        if cover := spelt(asked, spellings, ("cover", "in", "behind")) or pick("cover", asked, spellings):
            agreed["cover"] = cover
        if rout := whole_number("rout", typed.get("rout", "0"), 0, 100):
            agreed["rout"] = rout
        return agreed | agree_role(typed)

    def enlist(self, terms: Data, declared: Declaration) -> Data:
        kept = next((item for item in declared.belongings if item.kind == "army"), None)
        usual = write_army(kept.data["units"]) if kept else self.tables.default_unit
        army = read_army(self.tables, declared.typed.get("army", usual))
        age = kept.age if kept and Counter(army) == Counter(kept.data["units"]) else None
        if declared.minimum_age and (age is None or age < declared.minimum_age):
            raise Refusal("battle.army_too_new", name=declared.name, age=span(declared.minimum_age))
        for unit in army:
            if self.tables.units[unit].morale <= terms.get("rout", 0):
                raise Refusal("battle.routed_already", unit=unit, morale=self.tables.units[unit].morale)
        march = declared.typed.get("march", "")
        if len(march) > MAX_LINKS:
            raise Refusal("terms.too_long", term="march", limit=MAX_LINKS)
        at_walls = "sally" in terms or terms.get("cover") == self.tables.sally_cover
        return {"army": army, "age": age, "march": march} | ({"at_walls": True} if at_walls else {})

    def describe(self, entrant: Entrant) -> Note:
        kit = entrant.kit
        return note(
            "battle.entrant",
            name=entrant.name,
            army=write_army(kit["army"]),
            age="" if kit["age"] is None else note("battle.entrant_age", age=span(kit["age"])),
            march=note("battle.entrant_march", links=kit["march"]) if kit["march"] else "",
            siege=note("battle.entrant_siege")
            if any(self.tables.units[u].siege for u in kit["army"]) and "at_walls" not in kit
            else "",
        )

    def keep(self, pack: str, owner: Owner, text: str) -> Kept:
        return keep_army(self.tables, owner, text)

    def start(self, setup: Setup, moment: Moment) -> Turn[Battlefield]:
        terms = setup.terms
        walls = self.tables.sally_cover if "sally" in terms else ""
        cover = terms.get("cover", "")
        state = Battlefield(
            attacking=attacker(setup).side,
            attacker_cover=walls,
            defender_cover="" if cover == walls else cover,  # in a sally, the walls are the attacker's
            rout=terms.get("rout", 0),
            count_up="count" in terms,
            one_hit="ripostes" in terms,
            by_turns="order" in terms,
        )
        for entrant in setup.entrants:
            state = self._deployed(state, entrant)
        return Turn(state, [*told_roles(setup), _legend(state)], mark="R0")

    def _deployed(self, state: Battlefield, entrant: Entrant) -> Battlefield:
        army: list[str] = entrant.kit["army"]
        allied = sum(unit.side == entrant.side for unit in state.standing())
        if allied + len(army) > self.tables.max_units:
            raise Refusal(
                "battle.side_full", limit=self.tables.max_units, room=self.tables.max_units - allied
            )
        cover = state.attacker_cover if entrant.side == state.attacking else state.defender_cover
        units = []
        for index, kind in enumerate(army):
            name = f"{kind} #{army[: index + 1].count(kind)}" if army.count(kind) > 1 else kind
            morale = self.tables.units[kind].morale + self.tables.units[kind].cover.get(cover, 0)
            units.append(
                Unit(
                    commander=entrant.name,
                    side=entrant.side,
                    name=name,
                    type=kind,
                    full=morale,
                    morale=morale,
                )
            )
        return state.but(units=(*state.units, *units))

    def awaited(self, state: Battlefield) -> Sequence[Due]:
        prompt = note(
            "battle.prompt" if len(state.standing()) == 2 else "battle.prompt_many",
            options=self.reader.options,
        )
        return [Due(name, Mode.SECRET, prompt, announce=not state.played) for name in self.writers(state)]

    def offered_verbs(self, state: Battlefield, name: str) -> Mapping[str, bool]:
        return {"retreat": False}

    def offered_choices(self, state: Battlefield, name: str) -> Sequence[Choice]:
        """Offer each move to the whole army, or unit by unit if some may not repeat it."""
        army, targets = state.army(name), to_pick_from(unit.label for unit in state.enemies(name))
        choices = []
        for move in self.tables.moves:
            able = tuple(u.name for u in army if not (self.tables.no_repeat and u.last_move == move.id))
            if len(able) == len(army):
                beats = self.tables.beaten_by(move.id, army[0].side == state.attacking)
                choices.append(
                    Choice(move.name, move.id, targets, able if len(able) > 1 else (), beats=beats)
                )
            else:
                choices += [Choice(f"{unit}: {move.name}", f"{unit} {move.id}", targets) for unit in able]
        return choices

    def read(
        self, state: Battlefield, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        with aims_shielded(text, names) as (text, shielded):
            owners = shielded.hide(text, shielded.spellings(), r"^|[\s;,]", r"(?=/|['’]s\s)")
            return OrderReader(self.tables, self.reader, state, name, shielded).read(owners, held)

    def check_order(self, state: Battlefield, name: str, order: Order, held: Order | None) -> Reading:
        return checked(self.tables, state, name, order, held or {})

    def resolve(
        self, state: Battlefield, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[Battlefield]:
        turn = play_round(self.tables, state, orders)
        return replace(turn, idle=self.score(turn.state) == self.score(state))

    def command(self, state: Battlefield, verb: str, name: str, text: str, names: Names, now: int) -> Order:
        units = state.army(name)
        if words(text) not in ([], ["all"], ["army"]):
            found = find_units(self.tables, text, units, names)
            if len({unit.type for unit in found}) != 1:
                raise Refusal("battle.retreat_which", typed=clip(text), units=[unit.name for unit in units])
            units = found
        return {"retreat": [unit.name for unit in units]}

    def act(self, state: Battlefield, name: str, order: Order | None, moment: Moment) -> Turn[Battlefield]:
        assert order is not None  # only retreats come here, and they have no clock
        leaving = [unit for unit in state.army(name) if unit.name in order["retreat"]]
        told = note("battle.retreat", name=name, units=[unit_name(unit) for unit in leaving])
        after = self._without(state, leaving, "fled")
        return Turn(after, [told, *changed_sides(state, after)])

    def _without(self, state: Battlefield, units: Sequence[Unit], fate: Fate) -> Battlefield:
        return state.changed([unit.but(fate=fate, left_in=-1) for unit in units])

    def choose(
        self, state: Battlefield, name: str, history: Sequence[Mapping[str, Order]], dice: Dice
    ) -> Reading:
        weakest = min(state.enemies(name), key=lambda unit: unit.morale)
        given = {}
        for unit in state.army(name):
            moves = [
                m.id for m in self.tables.moves if not (self.tables.no_repeat and m.id == unit.last_move)
            ]
            given[unit.name] = {"move": moves[dice.roll(len(moves)) - 1], "target": weakest.label}
        return reading(self.tables, state, name, given)

    def admit(self, state: Battlefield, entrant: Entrant, moment: Moment) -> Turn[Battlefield]:
        if entrant.side == entrant.name:
            raise Refusal("battle.pick_a_side", name=state.attacking)
        after = self._deployed(state, entrant)
        return Turn(after, changed_sides(state, after))

    def remove(self, state: Battlefield, name: str, fate: Fate, moment: Moment) -> Turn[Battlefield]:
        after = self._without(state, state.army(name), fate)
        return Turn(after, changed_sides(state, after))

    def adjust(self, state: Battlefield, label: str, amount: int, moment: Moment) -> Turn[Battlefield]:
        unit = next(unit for unit in state.units if unit.label == label)
        if unit.fate:
            raise Refusal("adjust.out", name=label)
        return Turn(state.changed([state.shaken(unit, -amount, state.played)]))

    def round(self, state: Battlefield) -> int:
        return state.played + 1

    def writers(self, state: Battlefield) -> Sequence[str]:
        units = sorted(state.standing(), key=lambda unit: not state.by_turns and unit.side != state.attacking)
        return list(dict.fromkeys(unit.commander for unit in units))

    def score(self, state: Battlefield) -> Sequence[Score]:
        return [
            Score(
                label=u.label,
                shown=str(max(0, u.full - u.morale) if state.count_up else u.morale),
                points=u.morale,
            )
            for u in state.units
            if not u.fate or u.left_in == state.played
        ]

    def situation(self, state: Battlefield) -> Sequence[Note]:
        return [*commanders_sides(state), _legend(state)]

    def fates(self, state: Battlefield) -> Mapping[str, Fate]:
        """Give the fate of each commander with no unit left. One who saved any unit does not count as down."""
        fates: dict[str, Fate] = {}
        ranked: list[Fate | None] = ["down", "fled", "yielded", "forfeited", "withdrawn"]
        for unit in sorted((u for u in state.units if u.fate), key=lambda u: ranked.index(u.fate)):
            if unit.fate and not state.army(unit.commander):
                fates[unit.commander] = unit.fate
        return fates

    def might(self, terms: Data, state: Battlefield, entrant: Entrant) -> Mapping[str, int]:
        hits = [unit.full - state.rout for unit in state.units if unit.commander == entrant.name]
        return {"hits": sum(hits), "units": len(hits)}

    def moves(self) -> Note:
        return note("moves.battle", moves=list_moves(self.tables))


def _legend(state: Battlefield) -> Note:
    """Say what the figure after each unit in the score is."""
    return note("battle.legend.up") if state.count_up else note("battle.legend.down", rout=state.rout)

"""What duels and brawls of both versions share. A boarding at sea is fought by these rules alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from gorbot.base.messages import Choice
from gorbot.base.notes import NeedsTarget, Note, Refusal, note
from gorbot.base.text import SWITCH, clip, nearest, one_of, spelt, squash, words
from gorbot.rules.matrix.arms import article
from gorbot.rules.matrix.calls import standing_sides
from gorbot.rules.matrix.learner import Round, counter_move
from gorbot.rules.matrix.odds import Chances, exact_odds
from gorbot.rules.matrix.reading import MoveReader, is_no_name, without_flight
from gorbot.rules.matrix.rounds import play_round
from gorbot.rules.matrix.state import MatrixFighter, Melee
from gorbot.rules.matrix.tables import MatrixTables, MoveTable
from gorbot.rules.model import (
    Data,
    Declaration,
    Dice,
    Due,
    Entrant,
    Fate,
    Lapse,
    Mode,
    Moment,
    Order,
    Reading,
    Score,
    Setup,
    Stakes,
    Turn,
    Verb,
)
from gorbot.rules.names import Names, to_pick_from
from gorbot.rules.ruleset import Ruleset

MAX_WEAPON = 40
# The first value of each is its default.
_CHOICES = {
    "count": ("down", "up"),
    "entrenched": ("off", "on"),
    "missile": ("off", "on", "both"),
    "order": ("sides", "turns"),
    "ripostes": ("all", "one"),
}
_GAIN = {"defender hit": 1, "attacker hit": -1, "blocked": 0, "both hit": 0}


def agree_choices(choices: Mapping[str, tuple[str, ...]], typed: Mapping[str, str]) -> Data:
    agreed = {}
    for term, options in choices.items():
        value = typed.get(term, options[0])
        if "on" in options and squash(value) in SWITCH:
            value = "on" if SWITCH[squash(value)] else "off"
        if (value := one_of(term, value, *options)) != options[0]:
            agreed[term] = value
    return agreed


def chosen_power(kit: Data) -> int:
    """Give a kit's points, less those that were earned by wins."""
    return int(kit["power"] - kit["bonus"] + kit["mount_power"])


def list_moves(table: MoveTable) -> list[Note]:
    listed = []
    for number, move in enumerate(table.moves[:12], 1):
        beaten = [m.name for m in table.moves if table.outcomes[move.id][m.id] == "defender hit"]
        listed.append(
            note("moves.one" if beaten else "moves.harmless", n=number, move=move.name, beats=beaten)
        )
    return listed


@lru_cache(maxsize=64)
def _dues(names: tuple[str, ...], options: str, announce: bool) -> Sequence[Due]:
    prompt = note("duel.prompt" if len(names) == 2 else "brawl.prompt", options=options)
    return [Due(name, Mode.SECRET, prompt, announce=announce) for name in names]


class BaseMatrix(Ruleset[MatrixTables, Melee]):
    logic = "matrix"
    tables_type = MatrixTables
    state_type: type[Melee] = Melee
    terms = tuple(_CHOICES)
    kit_terms = ("as", "mount", "weapon")
    verbs = {"retreat": Verb("fighter", "retreat", leaves=True)}
    can_be_blind = True
    standoff_after = 50  # every round is an attack, so here only a long run without a hit is idle
    takes_bonus = True

    @cached_property
    def reader(self) -> MoveReader:
        return MoveReader(self.tables)

    @cached_property
    def _class_names(self) -> dict[str, str]:
        classes = self.tables.classes
        return {name: name for name in classes} | {s: n for n, c in classes.items() for s in c.also}

    def _class_called(self, typed: str) -> str:
        if found := spelt(typed, self._class_names, ("caste", "of"), plurals=True):
            return found
        hint = [*nearest(typed, self._class_names), self.tables.default_class, *self.tables.classes]
        options = ", ".join(list(dict.fromkeys(hint))[:16])
        raise Refusal("terms.bad_value", term="as", typed=clip(typed), options=options)

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        return agree_choices(_CHOICES, typed)

    def enlist(self, terms: Data, declared: Declaration) -> Data:
        # A class typed for this fight replaces the whole usual outfit, whose mount might not suit it.
        asked = {**({} if "as" in declared.typed else declared.usual), **declared.typed}
        class_name = self._class_called(asked.get("as", self.tables.default_class))
        listed = self.tables.classes[class_name]
        mount = listed.mount or ""
        mount_power = listed.mount_power or self.tables.mounts.get(mount, 0)
        if "mount" in asked:
            mount = one_of("mount", asked["mount"], *self.tables.mounts, "none")
            mount, mount_power = ("", 0) if mount == "none" else (mount, self.tables.mounts[mount])
            if mount and not listed.rides:
                raise Refusal("duel.cannot_ride", what=class_name)
        weapon = " ".join(asked.get("weapon", listed.weapon).split())
        first, _, rest = weapon.partition(" ")
        weapon = rest if rest and first.lower() in ("a", "an", "the", "my") else weapon
        weapon = "fists" if weapon.lower() in ("none", "nothing", "unarmed") else weapon
        if not 0 < len(weapon) <= MAX_WEAPON or any(mark in weapon for mark in "[]|"):
            raise Refusal("duel.bad_weapon", limit=MAX_WEAPON)
        return {
            "class": class_name,
            "power": declared.power or listed.power + declared.bonus,
            "bonus": declared.bonus,
            "mount": mount,
            "mount_power": mount_power,
            "weapon": weapon,
        }

    def describe(self, entrant: Entrant) -> Note:
        kit = entrant.kit
        named_weapon = kit["weapon"] != self.tables.classes[kit["class"]].weapon
        weapon = note("duel.entrant_weapon", article=article(kit["weapon"]), weapon=kit["weapon"])
        return note(
            "duel.entrant",
            name=entrant.name,
            article=article(kit["class"]),
            what=note(f"duel.class.{kit['class']}", what=kit["class"]),
            power=MatrixFighter.entering(entrant).score(count_up=False).shown,
            mount=note("duel.entrant_mount", mount=kit["mount"]) if kit["mount"] else "",
            weapon=weapon if named_weapon else "",
            bonus=note("duel.entrant_bonus", bonus=kit["bonus"]) if kit["bonus"] else "",
        )

    def start(self, setup: Setup, moment: Moment) -> Turn[Melee]:
        terms = setup.terms
        state = Melee(
            fighters=tuple(map(MatrixFighter.entering, setup.entrants)),
            attacking=setup.entrants[0].side,
            deadly=setup.stakes == "death",
            count_up="count" in terms,
            entrenched="entrenched" in terms,
            one_hit="ripostes" in terms,
            by_turns="order" in terms,
            missile=terms.get("missile", "off"),
        )
        return Turn(state, mark="R0")

    def awaited(self, state: Melee) -> Sequence[Due]:
        return _dues(
            tuple(fighter.name for fighter in state.standing()), self.reader.options, not state.played
        )

    def offered_choices(self, state: Melee, name: str) -> Sequence[Choice]:
        allowed, targets = self._allowed(state.fighter(name)), to_pick_from(state.enemies(name))
        attacks = state.fighter(name).side == state.attacking
        return [
            Choice(
                move.name,
                move.id,
                targets,
                beats=self.tables.beaten_by(move.id, attacks),
                extras=("and flee",),
            )
            for move in self.tables.moves
            if move.id in allowed
        ]

    def read(self, state: Melee, name: str, text: str, names: Names, held: Order | None = None) -> Reading:
        rest, flees = without_flight(text)

        def require(typed: str) -> str:
            if is_no_name(typed) and not names.find(typed):
                raise self.reader.doubt(rest.removesuffix(typed))
            return names.require(typed)

        found = self.reader.aimed(rest, names.find, require)
        if found is None:
            raise Refusal("move.flee_alone") if flees and not words(rest) else self.reader.doubt(rest)
        move, target = found
        if held and (move, flees) == (held["move"], held["flee"]) and target in (None, held["target"]):
            # A resend stands, whoever has come or gone.
            return self._reading(state, name, move, held["target"], flees)
        return self.check_order(state, name, {"move": move, "target": target, "flee": flees}, held)

    def check_order(self, state: Melee, name: str, order: Order, held: Order | None) -> Reading:
        move, target, flees = order["move"], order["target"], bool(order["flee"])
        enemies = state.enemies(name)
        if target is not None and target not in enemies:
            gone = all(fighter.name != target for fighter in state.standing())
            raise Refusal("move.target_gone" if gone else "move.own_side", target=target, enemies=enemies[:8])
        if target is None and len(enemies) > 1 and not flees:
            raise NeedsTarget(
                "move.needs_target", move=self.tables.name_of(move), enemy=enemies[0], enemies=enemies[:8]
            )
        if move not in self._allowed(state.fighter(name)):
            raise Refusal("move.repeated", move=self.tables.name_of(move))
        return self._reading(state, name, move, target or (enemies[0] if len(enemies) == 1 else None), flees)

    def _reading(self, state: Melee, name: str, move: str, target: str | None, flees: bool) -> Reading:
        label = self.tables.name_of(move)
        if target and len(state.enemies(name)) > 1:
            label += f" at {target}"
        return Reading(
            {"move": move, "target": target, "flee": flees}, f"{label} and flee" if flees else label
        )

    def _allowed(self, fighter: MatrixFighter) -> list[str]:
        barred = fighter.last_move if self.tables.no_repeat else None
        return [move.id for move in self.tables.moves if move.id != barred]

    def resolve(
        self, state: Melee, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[Melee]:
        turn = play_round(self.tables, state, orders, lapses)
        return replace(turn, idle=True) if self.score(turn.state) == self.score(state) else turn

    def command(
        self, state: Melee, verb: str, name: str, text: str, names: Names, now: int
    ) -> Sequence[Note]:
        raise Refusal("move.flee_alone")

    def choose(self, state: Melee, name: str, history: Sequence[Mapping[str, Order]], dice: Dice) -> Reading:
        enemies = state.enemies(name)
        last = history[-1] if history else {}
        pressing = [enemy for enemy in enemies if last.get(enemy, {}).get("target") == name] or enemies
        target = pressing[dice.roll(len(pressing)) - 1]
        past = [(r[name]["move"], r[target]["move"]) for r in history if name in r and target in r]
        table = self.tables.outcomes
        attacks = state.fighter(name).side == state.attacking
        payoff = {
            mine: {t: _GAIN[table[mine][t]] if attacks else -_GAIN[table[t][mine]] for t in table}
            for mine in table
        }
        if self._is_stuck(past, attacks):
            past = []
        move = counter_move(payoff, self._allowed(state.fighter(name)), past, dice)
        return self._reading(state, name, move, target, flees=False)

    def _is_stuck(self, past: Sequence[Round], attacks: bool) -> bool:
        """Say whether the bot should stop answering its opponent's habits, and choose at random."""
        return False

    def admit(self, state: Melee, entrant: Entrant, moment: Moment) -> Turn[Melee]:
        return Turn(state.but(fighters=(*state.fighters, MatrixFighter.entering(entrant))))

    def remove(self, state: Melee, name: str, fate: Fate, moment: Moment) -> Turn[Melee]:
        after = state.changed({name: state.fighter(name).leaving(fate, state.played)})
        return Turn(after, standing_sides(after))

    def adjust(self, state: Melee, label: str, amount: int, moment: Moment) -> Turn[Melee]:
        fighter = state.fighter(label)
        if fighter.fate:
            raise Refusal("adjust.out", name=label)
        if amount < 0:
            return Turn(state.changed({label: state.struck(fighter, -amount, state.played)}))
        # Undo hits in the reverse of the order in which they fall: the rider first, then the mount.
        to_mount = min(
            max(0, amount - max(0, fighter.power - fighter.points)),
            fighter.mount_power - fighter.mount_points,
        )
        healed = fighter.but(
            points=fighter.points + amount - to_mount, mount_points=fighter.mount_points + to_mount
        )
        return Turn(state.changed({label: healed}))

    def round(self, state: Melee) -> int:
        return state.played + 1

    def writers(self, state: Melee) -> Sequence[str]:
        standing = state.standing()
        if not (state.by_turns and len(standing) > 2):
            sides = [fighter.side for fighter in state.fighters]
            standing.sort(key=lambda fighter: (fighter.side != state.attacking, sides.index(fighter.side)))
        return [fighter.name for fighter in standing]

    def score(self, state: Melee) -> Sequence[Score]:
        return [f.score(state.count_up) for f in state.fighters if not f.fate or f.left_in == state.played]

    def situation(self, state: Melee) -> Sequence[Note]:
        if len(state.fighters) == 2:
            return ()
        gone = [f for f in state.fighters if f.fate and f.left_in == state.played and f.points]
        return [*(note(f"sides.gone.{f.fate}", name=f.name) for f in gone), *standing_sides(state)]

    def fates(self, state: Melee) -> Mapping[str, Fate]:
        return {fighter.name: fighter.fate for fighter in state.fighters if fighter.fate}

    def might(self, terms: Data, state: Melee, entrant: Entrant) -> Mapping[str, int]:
        hits = chosen_power(entrant.kit)
        shoots = state.but(missile=terms.get("missile", "off")).shooter() == entrant.name
        return {"hits": min(hits, state.limit() or hits), "first shot": shoots}

    def moves(self) -> Note:
        return note(
            "moves.no_repeat" if self.tables.no_repeat else "moves.duel", moves=list_moves(self.tables)
        )

    def chances(self, state: Melee) -> Chances | None:
        return exact_odds(self.tables, state)

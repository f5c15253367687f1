"""What both versions of Heroic Combat share: sheets, places, prompts and the reading of an order."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import whole_number
from gorbot.rules.heroic.orders import label, legal_parts, read_order
from gorbot.rules.heroic.sheet import KINDS, MAX_YARDS, HeroicSheet
from gorbot.rules.heroic.state import MELEE, HeroicFighter, HeroicGame
from gorbot.rules.heroic.tables import BaseHeroicTables
from gorbot.rules.model import Data, Due, Entrant, Mode, Moment, Order, Reading, Setup, Stakes, Turn
from gorbot.rules.names import Names
from gorbot.rules.tabletop.reading import aim, aimed_label, as_choices, targets_of
from gorbot.rules.tabletop.ruleset import Tabletop


class BaseHeroic(Tabletop[BaseHeroicTables, HeroicGame, HeroicSheet]):
    logic = "heroic"
    state_type = HeroicGame
    sheet_type = HeroicSheet
    terms = (*Tabletop.terms, "distance")

    def card(self, sheet: HeroicSheet) -> Note:
        values = sheet.model_dump(mode="json")
        unusual = [f"{sheet.armour(kind)} {kind}" for kind in KINDS if sheet.armour(kind) != sheet.dr]
        parts = {
            "members": sheet.members > 1,
            "body": True,
            "size": sheet.sm != 0,
            "armour_by_kind" if unusual else "armour": True,
            "shield": sheet.shield > 0,
            "weapon": True,
            "divisor": sheet.divisor != 1,
            "missile": bool(sheet.missile),
            "missile_divisor": bool(sheet.missile) and sheet.missile_divisor != 1,
        }
        values |= {"unusual": unusual, "sm": f"{sheet.sm:+}"}
        return note(
            "heroic.card.whole", parts=[Note(f"heroic.card.{p}", values) for p, has in parts.items() if has]
        )

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        agreed = super().agree(stakes, typed)
        if "distance" in typed:
            yards = typed["distance"].lower().rstrip("s ").removesuffix("yard").removesuffix("yd")
            agreed["distance"] = whole_number("distance", yards, MELEE, MAX_YARDS)
        return agreed

    def _placed(self, entrant: Entrant, place: int, yards: int) -> HeroicFighter:
        sheet = self.sheet_of(entrant)
        return HeroicFighter(
            name=entrant.name,
            side=entrant.side,
            hp=sheet.hp * sheet.members,
            sheet=sheet,
            fp=sheet.fp,
            place=place,
            missile_ready=bool(sheet.missile) and yards > MELEE,
        )

    def entering(self, entrant: Entrant, state: HeroicGame) -> HeroicFighter:
        """Make a newcomer's fighter, who stands with an ally, or else at the opening distance beyond everyone."""
        standing = state.standing()
        allies = [fighter.place for fighter in standing if fighter.side == entrant.side]
        place = allies[0] if allies else max(fighter.place for fighter in standing) + state.opening_distance
        gaps = [abs(fighter.place - place) for fighter in standing if fighter.side != entrant.side]
        return self._placed(entrant, place, min(gaps, default=MELEE))

    def start(self, setup: Setup, moment: Moment) -> Turn[HeroicGame]:
        yards, first = setup.terms.get("distance", self.tables.distance), setup.entrants[0].side
        state = HeroicGame(
            fighters=tuple(self._placed(e, 0 if e.side == first else yards, yards) for e in setup.entrants),
            last_round=self.last_round(setup.terms),
            opening_distance=yards,
        )
        apart = note("heroic.apart", yards=yards).or_as("heroic.start_apart")
        return Turn(state, [apart if yards > MELEE else note("heroic.toe_to_toe", yards=yards)], mark="R0")

    @cached_property
    def _prompts(self) -> list[Note]:
        return [
            note(f"heroic.prompt.{kind}", tactics=self.tables.by_boldness()).as_lesson()
            for kind in ("duel", "brawl")
        ]

    def _prompt(self, state: HeroicGame, fighter: HeroicFighter) -> Note:
        if fighter.must_retreat(state.played + 1):
            return note("heroic.prompt.broken", name=fighter.name, tactic=self.tables.retreat)
        return self._prompts[len(state.fighters) > 2]

    def awaited(self, state: HeroicGame) -> Sequence[Due]:
        return [
            Due(
                f.name,
                Mode.SECRET,
                prompt,
                not state.played or f.must_retreat(state.played + 1),
                choices=as_choices(prompt),
            )
            for f in state.standing()
            for prompt in [self._prompt(state, f)]
        ]

    def offered_choices(self, state: HeroicGame, name: str) -> Sequence[Choice]:
        retreat, targets = self.tables.retreat, targets_of(state, name)
        broken = state.fighter(name).must_retreat(state.played + 1)
        tactics = [retreat] if broken else self.tables.by_boldness()
        return [Choice(tactic, tactic, () if tactic == retreat else targets) for tactic in tactics]

    def read(
        self, state: HeroicGame, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        fighter = state.fighter(name)
        order, target = read_order(self.tables, fighter.sheet, text, names, self._prompt(state, fighter))
        return self.check_order(state, name, order | {"target": target}, held)

    def check_order(self, state: HeroicGame, name: str, order: Order, held: Order | None) -> Reading:
        fighter, target = state.fighter(name), order.get("target")
        order = legal_parts(self.tables, fighter.sheet, order)
        if order["tactic"] == self.tables.retreat:
            return Reading(order, label(order))
        if fighter.must_retreat(state.played + 1):
            raise Refusal("heroic.must_retreat", tactic=self.tables.retreat)
        if ("back" in order or order.get("arm") == "shoot") and _gap(state, fighter) == MELEE:
            raise Refusal("heroic.no_room" if "back" in order else "heroic.too_close", tactic=order["tactic"])
        return aimed_reading(state, order | {"target": aim(state, name, target, label(order))})

    def standing_order(self, state: HeroicGame, name: str, text: str, names: Names) -> str:
        order, target = read_order(self.tables, state.fighter(name).sheet, text, names, self._prompts[0])
        return aimed_label(state, label(order), target and aim(state, name, target, ""))

    def shown(self, fighter: HeroicFighter) -> str:
        if fighter.is_group:
            return f"{fighter.hp} ({fighter.members} of {fighter.sheet.members})"
        return str(fighter.hp)

    def situation(self, state: HeroicGame) -> Sequence[Note]:
        standing = state.standing()
        gaps = {fighter.name: _gap(state, fighter) for fighter in standing}
        if not all(gaps.values()):
            return ()
        yards = max(gaps.values())
        distance = (
            note("heroic.situation.gaps", gaps=[f"{name} {gap}" for name, gap in gaps.items()])
            if len(standing) > 2
            else note("heroic.apart" if yards > MELEE else "heroic.toe_to_toe", yards=yards)
        )
        fatigue = [
            note(
                "heroic.situation.winded"
                if self.tables.is_low(f.fp, f.sheet.fp)
                else "heroic.situation.fresh",
                name=f.name,
                fp=f.fp,
                full=f.sheet.fp,
            )
            for f in standing
        ]
        return distance, note("heroic.situation.fatigue", fighters=fatigue)

    def moves(self) -> Note:
        tactics = [
            note(
                "heroic.moves.retreat" if tactic.retreats else "heroic.moves.one",
                name=name,
                attack=f"{tactic.attack:+}",
                defence=f"{tactic.defence:+}",
                move=tactic.move,
            )
            for name in self.tables.by_boldness()
            for tactic in [self.tables.tactics[name]]
        ]
        return note("heroic.moves.all", tactics=tactics, rounds=self.tables.max_rounds)


def _gap(state: HeroicGame, fighter: HeroicFighter) -> int:
    """Give the yards to the nearest enemy, or 0 if none is left."""
    return min(map(fighter.yards_to, state.enemies(fighter)), default=0)


def aimed_reading(state: HeroicGame, order: Order) -> Reading:
    return Reading(order, aimed_label(state, label(order), order.get("target")))

"""What both versions of sea fights share: ships, turns, boardings and the judge's rulings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from gorbot.base.messages import Choice
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import MINUTE, whole_number, words
from gorbot.rules.matrix.base import BaseMatrix, agree_choices, list_moves
from gorbot.rules.model import (
    Data,
    Declaration,
    Due,
    Ending,
    Entrant,
    Fate,
    Keepable,
    Kept,
    Lapse,
    Listing,
    Mode,
    Moment,
    Order,
    Owner,
    Plot,
    Reading,
    Score,
    Setup,
    Stakes,
    Turn,
    as_journalled,
)
from gorbot.rules.names import Names
from gorbot.rules.naval import fleet, views
from gorbot.rules.naval.armament import tallied
from gorbot.rules.naval.judging import rulings
from gorbot.rules.naval.kept_ships import keep_ship
from gorbot.rules.naval.reading import posts
from gorbot.rules.naval.reading.verbs import VERBS, read_command
from gorbot.rules.naval.sailing import boarding, compass, engagements, logbook
from gorbot.rules.naval.state import BaseSea, BaseWaters, Deed, Engagement, Player, Verdict
from gorbot.rules.naval.tables import MAX_RANGE, NavalTables
from gorbot.rules.roles import agree_role, attacker
from gorbot.rules.ruleset import Ruleset

_CHOICES = {"mirror": ("off", "on"), "count": ("down", "up")}


class BaseNaval(Ruleset[NavalTables, BaseSea]):
    logic = "naval"
    tables_type = NavalTables
    kinds = ("naval",)
    terms = ("range", *_CHOICES, "role")
    kit_terms = ("ship", "weapons", "name", "from", "heading", "wind", "as", "weapon")
    npc_term = "ship"
    verbs = VERBS
    word_keys = ("opening", "text", "ignored", "words", "part", "parts", "reason", "reasons")
    keeps = Keepable("ship", 'ship new Sea Sleen type=tarn weapons="catapult, archers"', usual_pack="naval")
    takes_passengers = True
    default_clock = 10 * MINUTE

    @cached_property
    def matrix(self) -> BaseMatrix:
        return BaseMatrix(self.tables.boarding)

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        if stakes == "death":
            raise Refusal("naval.no_death")
        yards = typed.get("range", str(self.tables.default_range)).lower().replace(",", "")
        for unit in ("yards", "yds", "yd", "y"):
            yards = yards.removesuffix(unit)
        agreed = {"range": whole_number("range", yards, 1, MAX_RANGE)}
        return agreed | agree_choices(_CHOICES, typed) | agree_role(typed)

    def enlist(self, terms: Data, declared: Declaration) -> Data:
        return fleet.fit_out(self.tables, self.matrix, declared)

    def describe(self, entrant: Entrant) -> Note:
        return fleet.describe(self.tables, entrant)

    def keep(self, pack: str, owner: Owner, text: str) -> Kept:
        return keep_ship(self.tables, owner, text)

    def carrier(self, state: BaseSea, typed: str, names: Names) -> str:
        return posts.Roster(state, names).require(typed)

    def start(self, setup: Setup, moment: Moment) -> Turn[BaseSea]:
        first, second = setup.entrants
        opener, other = (first, second) if attacker(setup) is first else (second, first)
        sea = BaseSea(
            players=(),
            base=BaseWaters(ships=()),
            waters=BaseWaters(ships=()),
            engagements=(Engagement(turn=opener.name, other=other.name),),
            clock=setup.clock,
            range=setup.terms["range"],
            mirrored="mirror" in setup.terms,
            count_up="count" in setup.terms,
        )
        if "from" in second.kit and "from" not in first.kit:
            opposite = compass.point_of(compass.turned(compass.DIRECTIONS[second.kit["from"]], 180))
            first = first.model_copy(update={"kit": first.kit | {"from": opposite}})
        sea = fleet.launch(sea, first, (0, 0))
        bearing = first.kit.get("from", "south")
        sea = fleet.place(sea, second, (0, 0), compass.DIRECTIONS[bearing])
        if opener.name != first.name:
            bearing = compass.point_of(compass.turned(compass.DIRECTIONS[bearing], 180))
        opening = note("naval.opening", name=opener.name, other=other.name, yards=sea.range, bearing=bearing)
        return Turn(sea, [opening], mark="R0")

    def awaited(self, state: BaseSea) -> Sequence[Due]:
        dues = [replace(due, announce=False) for b in state.brawls for due in self.matrix.awaited(b.melee)]
        for ship in state.waters.afloat():
            if owed := engagements.owed(state, ship.captain):
                dues.append(Due(ship.captain, Mode.POST, note("naval.prompt", names=owed[:8])))
        return dues

    def offered_choices(self, state: BaseSea, name: str) -> Sequence[Choice]:
        brawl = boarding.brawl_of(state, name)
        return self.matrix.offered_choices(brawl.melee, name) if brawl else ()

    def read(self, state: BaseSea, name: str, text: str, names: Names, held: Order | None = None) -> Reading:
        if brawl := boarding.brawl_of(state, name):
            return boarding.read_move(self.matrix, brawl, name, text, names, held)
        post = posts.read_post(self.tables, state, name, text, names)
        return Reading({"do": "post", "post": as_journalled(post)}, " ".join(words(text)[:8]))

    def check_order(self, state: BaseSea, name: str, order: Order, held: Order | None) -> Reading:
        brawl = boarding.brawl_of(state, name)
        if brawl is None or order["flee"]:
            raise Refusal("naval.boarding.no_flight")
        return self.matrix.check_order(brawl.melee, name, order, held)

    def starts_post(self, state: BaseSea, name: str, so_far: str, line: str) -> bool:
        return posts.starts_another(state, name, so_far, line)

    def command(
        self, state: BaseSea, verb: str, name: str, text: str, names: Names, now: int
    ) -> Order | Sequence[Note]:
        return read_command(self.tables, state, verb, name, text, names)

    def act(self, state: BaseSea, name: str, order: Order | None, moment: Moment) -> Turn[BaseSea]:
        assert order is not None  # posts are timed by `ring`
        turn = self._settled(state, self._act(state.but(judged=False), name, order, moment.now), moment)
        if turn.state.goes_on and order["do"] in ("strike", "restore", "verdict"):
            return replace(turn, mark=f"P{state.posts}")  # a running fight's transcript ends at the last mark
        return turn

    def _act(self, sea: BaseSea, name: str, order: Order, now: int) -> Turn[BaseSea]:
        tables = self.tables
        match order["do"]:
            case "attack" if order["to"]:
                return Turn(*engagements.mark(tables, sea, name, order["to"], now))
            case "attack":
                marking = sea.with_player(sea.player(name).but(marking=True))
                return Turn(marking, aside=[note("naval.attack.next")])
            case "set":
                deed = Deed.model_validate(order["deed"])
                key = f"naval.set.{deed.verb}" + ("" if deed.what or deed.weapons else "_none")
                told = note(key, name=name, way=deed.what, drift=deed.amount, weapons=tallied(deed.weapons))
                return Turn(logbook.record(tables, sea, name, deed), [told])
            case "boarded":
                return Turn(logbook.record(tables, sea, name, Deed(verb="boarded"), order["by"]))
            case "verdict":
                verdict = Verdict(by=name, findings=order["findings"], reasons=order["reasons"])
                return rulings.give_verdict(tables, sea, verdict)
        return rulings.rule(tables, sea, name, order)

    def _settled(self, before: BaseSea, turn: Turn[BaseSea], moment: Moment, told: str = "") -> Turn[BaseSea]:
        """Bring the brawls and clocks into line with a change, and announce each new fate except that of `told`."""
        news = [
            note(f"naval.fate.{ship.fate or 'back'}", name=ship.captain)
            for old, ship in zip(before.waters.ships, turn.state.waters.ships, strict=True)
            if ship.fate != old.fate and ship.captain != told and not turn.state.judged
        ]
        sea, brawling = boarding.settle(self.tables, self.matrix, turn.state, moment)
        sea = engagements.tidied(sea, moment.now)
        was_due = {due.name for due in self.awaited(before) if due.mode is Mode.POST}
        waking = [d.name for d in self.awaited(sea) if d.mode is Mode.POST and d.name not in was_due]
        changed = (len(sea.brawls), self.fates(sea)) != (len(before.brawls), self.fates(before))
        if waking and changed and sea.goes_on:
            brawling.append(note("naval.goes_on", names=waking[:8]))
        return replace(turn, state=sea, beats=[*turn.beats, *news, *brawling])

    def resolve(
        self, state: BaseSea, orders: Mapping[str, Order], lapses: Mapping[str, Lapse], moment: Moment
    ) -> Turn[BaseSea]:
        turn = boarding.play_round(self.matrix, state.but(tally=(), judged=False), orders, lapses, moment)
        return self._settled(state, turn, moment)

    def admit(self, state: BaseSea, entrant: Entrant, moment: Moment) -> Turn[BaseSea]:
        if captain := entrant.kit.get("aboard"):
            if state.waters.ship(captain).fate or state.waters.is_boarding(captain):
                raise Refusal("naval.aboard.closed", name=captain)
            passenger = Player(name=entrant.name, aboard=captain, kit=entrant.kit["person"])
            return Turn(state.but(players=(*state.players, passenger)))
        enemy = next(ship for ship in state.waters.afloat() if ship.side != entrant.side)
        sea = fleet.launch(state, entrant, enemy.at)
        bearing = compass.point_of(
            compass.toward(enemy.at, sea.waters.ship(entrant.name).at) or compass.NORTH
        )
        told = note("naval.arrives", name=entrant.name, other=enemy.captain, yards=sea.range, bearing=bearing)
        return Turn(sea, [told])

    def remove(self, state: BaseSea, name: str, fate: Fate, moment: Moment) -> Turn[BaseSea]:
        sea, player = state.but(judged=False), state.player(name)
        if player.aboard == name:
            sea = logbook.record(self.tables, sea, name, Deed(verb="out", what=fate))
        elif brawl := boarding.brawl_of(sea, name):
            sea = boarding.with_brawl(
                sea, brawl.but(melee=self.matrix.remove(brawl.melee, name, fate, moment).state)
            )
        return self._settled(state, Turn(sea.with_player(player.but(fate=fate))), moment, told=name)

    def adjust(self, state: BaseSea, label: str, amount: int, moment: Moment) -> Turn[BaseSea]:
        brawl = boarding.brawl_of(state, label)
        if brawl is None:
            raise Refusal("naval.no_points")
        melee = self.matrix.adjust(brawl.melee, label, amount, moment).state
        return self._settled(state, Turn(boarding.with_brawl(state, brawl.but(melee=melee))), moment)

    def alarm(self, state: BaseSea) -> int | None:
        return engagements.alarm(state)

    def post_due(self, state: BaseSea) -> int | None:
        running = [one.since for one in state.engagements if one.since is not None]
        return min(running) + state.clock if running and state.clock else None

    def ring(self, state: BaseSea, moment: Moment) -> Turn[BaseSea]:
        return Turn(*engagements.ring(self.tables, state, moment.now))

    def only_warned(self, before: BaseSea, after: BaseSea) -> bool:
        return before.log == after.log

    def round(self, state: BaseSea) -> int:
        return state.rounds + 1 if state.brawls else state.posts + 1

    def writers(self, state: BaseSea) -> Sequence[str]:
        return [name for brawl in state.brawls for name in self.matrix.writers(brawl.melee)]

    def score(self, state: BaseSea) -> Sequence[Score]:
        brawling = [*state.tally, *(s for brawl in state.brawls for s in self.matrix.score(brawl.melee))]
        ships = state.waters.afloat() or state.waters.ships
        return brawling or [
            Score(label=s.captain, shown=f"{s.type} ship" + (f" {s.name}" if s.name else "")) for s in ships
        ]

    def fates(self, state: BaseSea) -> Mapping[str, Fate]:
        ships = {ship.captain: ship.fate for ship in state.waters.ships}
        return {p.name: fate for p in state.players if (fate := p.fate or ships[p.aboard])}

    def ending(self, state: BaseSea, sides: Mapping[str, str]) -> Ending | None:
        ending = super().ending(state, {player.name: sides[player.name] for player in state.players})
        if state.decided is not None:
            ending = Ending("win" if state.decided else "draw", state.decided)
        # The usual closing words would take a sunken ship's captain captive.
        return replace(ending, reason=note("naval.verdict.ends")) if ending and state.judged else ending

    def might(self, terms: Data, state: BaseSea, entrant: Entrant) -> Mapping[str, int]:
        return fleet.might(self.tables, entrant.kit)

    def blocs(self, state: BaseSea, sides: Mapping[str, str]) -> Mapping[str, str]:
        return {ship.captain: ship.captain for ship in state.waters.afloat()}

    def moves(self) -> Note:
        return note("moves.naval", limit=self.tables.actions)

    def present_moves(self, state: BaseSea, name: str) -> Note | None:
        if boarding.brawl_of(state, name) or (state.brawls and not name):
            return note("naval.boarding.moves", moves=list_moves(self.tables.boarding))
        return None

    def exhibits(self, history: Sequence[tuple[str, BaseSea]]) -> Sequence[Plot | Listing]:
        return views.exhibits(history)

"""The ruleset of sea fights. To base.py it adds claims, a chart that is optional, and revising a post."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from gorbot.base.notes import Note, Refusal, note
from gorbot.rules.matrix.base import agree_choices
from gorbot.rules.model import (
    Data,
    Declaration,
    Ending,
    Entrant,
    Moment,
    Order,
    Prize,
    Reading,
    Setup,
    Stakes,
    Turn,
    Verb,
    as_journalled,
)
from gorbot.rules.names import Names
from gorbot.rules.naval import fleet
from gorbot.rules.naval.base import BaseNaval
from gorbot.rules.naval.judging import claims, flags, prizes
from gorbot.rules.naval.reading import hints, posts, verbs
from gorbot.rules.naval.reading.numbering import split_actions
from gorbot.rules.naval.sailing import boarding, logbook, ranges, revising
from gorbot.rules.naval.state import BaseSea, Deed, Post, ProseSea, Sea, Waters, chart_waits, narrowed

_VERBS = {
    "range": Verb("either", "range Tarl 80", common=True, after_posts=True),
    "flee": Verb("fighter", "flee", common=True, after_posts=True, is_a_move=True, leaves=True),
    "sunk": Verb("fighter", "sunk", common=True, after_posts=True, is_a_move=True, leaves=True),
    "board": Verb("fighter", "board Tarl", common=True, after_posts=True, is_a_move=True),
    "concede": Verb("fighter", "concede", common=True, after_posts=True, is_a_move=True, leaves=True),
    "deny": Verb("either", "deny", common=True, after_posts=True, is_a_move=True),
    "undo": Verb("fighter", "undo", common=True, after_posts=True),
}


class Naval(BaseNaval):
    version = 3
    can_be_blind = True  # in boarding rounds
    state_type: type[Sea] = ProseSea
    reader = flags.Reader()
    terms = (*BaseNaval.terms, "chart")
    verbs = {**BaseNaval.verbs, **_VERBS}

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        agreed = super().agree(stakes, typed) | agree_choices({"chart": ("on", "off")}, typed)
        if "range" not in typed and ("chart" in agreed or "chart" not in typed):
            del agreed["range"]  # it stays for `chart=on`, since a range is what starts the chart
        return agreed

    def enlist(self, terms: Data, declared: Declaration) -> Data:
        kit = super().enlist(terms, declared)
        kept = "" if "aboard" in kit else fleet.choose_ship(self.tables, declared)[1]
        return kit | {"kept": kept} if kept else kit

    def start(self, setup: Setup, moment: Moment) -> Turn[BaseSea]:
        turn = super().start(replace(setup, terms={"range": self.tables.default_range} | setup.terms), moment)
        waits = not setup.terms.keys() & {"range", "chart"}
        waters = Waters(ships=turn.state.waters.ships, charted="chart" not in setup.terms and not waits)
        fields = (
            dict(turn.state) | {"base": waters, "waters": waters} | ({"chart_waits": True} if waits else {})
        )
        sea = self.state_type(**fields, for_keeps=setup.stakes == "capture")
        (opening,) = turn.beats
        said = [opening if waters.charted else replace(opening, key="naval.opening_uncharted")]
        said += [note("naval.clock.waits")] if sea.clock else []
        return self._staking(replace(turn, state=sea, beats=said), setup.entrants)

    def admit(self, state: BaseSea, entrant: Entrant, moment: Moment) -> Turn[BaseSea]:
        turn = super().admit(state, entrant, moment)
        return self._staking(turn if narrowed(state).waters.charted else replace(turn, beats=()), [entrant])

    def _staking(self, turn: Turn[BaseSea], entrants: Sequence[Entrant]) -> Turn[BaseSea]:
        sea = narrowed(turn.state)
        kept = {e.name: e.kit["kept"] for e in entrants if "kept" in e.kit and sea.for_keeps}
        said = [note("naval.prize.staked", ships=list(dict.fromkeys(kept.values())))] if kept else []
        return replace(turn, state=sea.but(staked=sea.staked | kept), beats=[*turn.beats, *said])

    def read(self, state: BaseSea, name: str, text: str, names: Names, held: Order | None = None) -> Reading:
        numbered, post = split_actions(text)[1], revising.open_post(narrowed(state), name)
        if not (post and numbered) or boarding.brawl_of(state, name):
            return super().read(state, name, text, names, held)
        following = len(post.actions) + 1
        if numbered[0][0] > 1:
            if numbered[0][0] < min(following, post.typed[-1] + 1 if post.typed else following):
                raise Refusal("naval.revise.taken", post=post.number, n=numbered[0][0], next=following)
            more = posts.read_addition(self.tables, state, post, text, names)
            return Reading({"do": "add", "post": as_journalled(more), "to": post.to}, f"P{post.number}")
        try:
            return super().read(state, name, text, names, held)
        except posts.OutOfTurn as refusal:
            raise Refusal("naval.revise.instead", said=refusal.note, post=post.number, n=following) from None

    def answerer(self, order: Order) -> str:
        return str(order["to"]) if order["do"] in ("add", "undo") else ""

    def hints(self, state: BaseSea, name: str, text: str) -> Iterable[tuple[str, Note]]:
        return hints.hints(narrowed(state), name, text)

    def command(
        self, state: BaseSea, verb: str, name: str, text: str, names: Names, now: int
    ) -> Order | Sequence[Note]:
        sea, roster = narrowed(state), posts.Roster(state, names)
        captain = verbs.captain_for(sea, self.verbs[verb], name)
        match verb:
            case "range":
                return ranges.read_range(sea, captain, text, roster)
            case "flee":
                return claims.read_claim(self.tables, sea, verb, name, "")
            case "sunk" | "board":
                return claims.read_claim(self.tables, sea, verb, name, text and roster.require(text))
            case "concede" | "deny":
                return claims.read_answer(sea, verb, captain, text, roster)
            case "undo":
                return revising.read_undo(sea, name, text and roster.require(text))
            case "try":
                return verbs.try_post(
                    self.tables, sea, name, text, names, now, partial(revising.take_post, self.reader)
                )
        result = super().command(sea, verb, name, text, names, now)
        if isinstance(result, dict):
            if verb == "verdict":
                prizes.check_verdict(sea, result)
            return result
        if verb == "chart" and chart_waits(sea):
            return [*result, note("naval.chart.waits")]
        adrift = {n: post for n, post in sea.waters.adrift.items() if not sea.waters.ship(n).fate}
        if verb == "chart" and adrift:
            return [*result, note("naval.chart.adrift", names=sorted(adrift)[:8], post=min(adrift.values()))]
        return result

    def act(self, state: BaseSea, name: str, order: Order | None, moment: Moment) -> Turn[BaseSea]:
        turn = super().act(state, name, order, moment)
        assert order is not None
        # A running fight's transcript ends at the last mark, and the judge must be able to read of these.
        told = order["do"] in ("claim", "deny", "dismiss") or (order["do"] == "range" and turn.why)
        return replace(turn, mark=f"P{state.posts}") if told and state.posts else turn

    def _act(self, sea: BaseSea, name: str, order: Order, now: int) -> Turn[BaseSea]:
        tables, sea = self.tables, narrowed(sea)
        match order["do"]:
            case "post":
                post = Post.model_validate(order["post"])
                return revising.take_post(self.reader, tables, ranges.passed_over(sea, post), post, now)
            case "add":
                return revising.add(self.reader, tables, sea, Post.model_validate(order["post"]), now)
            case "undo":
                return revising.undo(tables, sea, order["post"], now)
            case "range":
                return ranges.set_range(tables, sea, name, order)
            case "claim":
                return Turn(
                    logbook.record(tables, sea, name, Deed.model_validate(order["deed"]), order["to"])
                )
            case "sink":
                return Turn(logbook.record(tables, sea, name, Deed(verb="out", what="down")))
            case "concede" | "deny" | "dismiss":
                sea, told = claims.answer(tables, sea, name, order["do"], order["claimant"])
                return Turn(revising.answered(sea, order["claimant"], name), [told], [told])
            case "verdict":
                named = {ship: by for outcome, ship, by in order["findings"] if outcome == "captured" and by}
                sea = sea.but(captors=sea.captors | named)
        return super()._act(sea, name, order, now)

    def _settled(self, before: BaseSea, turn: Turn[BaseSea], moment: Moment, told: str = "") -> Turn[BaseSea]:
        before, sea = narrowed(before), narrowed(turn.state)
        sea = claims.granted(self.tables, sea, [claim for claim in sea.waters.claims if not claim.waiting])
        turn = super()._settled(before, replace(turn, state=sea), moment, told)
        sea, said = claims.timed(sea, narrowed(turn.state), moment.now)
        sea = revising.still_open(before, prizes.with_captors(before, sea))
        return replace(turn, state=sea, beats=[*turn.beats, *said])

    def alarm(self, state: BaseSea) -> int | None:
        bells = (super().alarm(state), *claims.alarms(narrowed(state)))
        return min((bell for bell in bells if bell is not None), default=None)

    def ring(self, state: BaseSea, moment: Moment) -> Turn[BaseSea]:
        """Give a warning or enforce a limit. Claims come first, since one that stands leaves no turn to miss."""
        sea, said = claims.ring(self.tables, narrowed(state).but(judged=False), moment.now)
        stood = self._settled(state, Turn(sea, said), moment)
        turn = super().ring(stood.state, moment)
        sea = revising.still_open(narrowed(stood.state), narrowed(turn.state))
        return Turn(sea, [*stood.beats, *turn.beats])

    def offered_verbs(self, state: BaseSea, name: str) -> Mapping[str, bool]:
        asked = [claim for claim in narrowed(state).waters.claims if name in claim.waiting]
        unanswered = any(name not in claim.denied for claim in asked)
        return dict.fromkeys(["concede"] * bool(asked) + ["deny"] * unanswered, unanswered)

    def situation(self, state: BaseSea) -> Sequence[Note]:
        return [claims.standing(claim) for claim in narrowed(state).waters.claims[:3]]

    def ending(self, state: BaseSea, sides: Mapping[str, str]) -> Ending | None:
        ending = super().ending(state, sides)
        sunk = ending and any(ship.fate == "down" for ship in state.waters.ships)
        return replace(ending, reason=note("naval.verdict.ends")) if ending and sunk else ending

    def prizes(self, state: BaseSea, entrants: Sequence[Entrant]) -> Sequence[Prize]:
        return prizes.prizes(narrowed(state), entrants)

"""A fight as it stands. It holds no journal, so its size does not grow with its length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, NamedTuple

from gorbot.base.text import MINUTE
from gorbot.fights.events import FORMAT, Ended, Locked, Motion, Office, Player, Posed, Reacted, Talked, Terms
from gorbot.fights.values import Join
from gorbot.fights.writing.lines import SPLIT_WITHIN, TAIL_WITHIN
from gorbot.rules.model import Data, Due, Fate, Kind, Lapse, Mode, Order, Reading, Score
from gorbot.rules.names import Names
from gorbot.rules.ruleset import AnyRuleset

MAX_GROUP = 7  # fighters that one human caller can follow
LONGEST_POSE = 30 * MINUTE  # in a fight with no clock
NOBODY: frozenset[str] = frozenset()  # shared, since even an empty set takes 200 bytes


class Phase(Enum):
    CHALLENGE = "challenge"
    ORDERS = "orders"
    REVEAL = "reveal"  # blind fights only
    WRITING = "writing"
    OVER = "over"


class Published(NamedTuple):
    """The last seal that may be shown, and the entry that it pins."""

    mark: str
    seal: str
    n: int
    called_by: int  # the entry that first gave this mark; a ruling seals the same round again


class Commitment(NamedTuple):
    digest: str
    game: Any  # a reveal is read against the field as it stood, whoever has come or gone since
    players: tuple[str, ...]


class Pen(NamedTuple):
    """A pose or post in progress."""

    lines: tuple[Posed, ...]
    last: int  # fight time of the last line
    at: int  # and its real time, since a pen must close even while the clocks stand still
    pose: bool = False  # or a call; else a post

    @property
    def closes(self) -> int | None:
        return None if self.lines[-1].more else self.at + self.lines[-1].linger


class Author(NamedTuple):
    """Someone whose channel lines are logged. Times here are real times."""

    entered_at: int
    entered_by: int  # the entry
    out_at: int | None = None
    out_by: int = 0  # the entry
    last_posed: tuple[Posed, int] | None = None  # and when; until they write something else
    last_reacted: tuple[Reacted, int] | None = None
    last_line: tuple[Posed | Reacted | Talked, int] | None = None
    hints: frozenset[str] = frozenset()
    marks: bool = False  # they have marked a pose in this fight, so only a marked line begins one
    aside_open_at: int | None = None  # when their last line stopped short of its `))`
    stars_open_at: int | None = None  # when their writing last stopped short of its closing `*`
    reacting_from: int = 0  # the entry that began their latest reaction
    # Since the last call
    loose: tuple[tuple[int, Reacted | Talked], ...] = ()  # what `!done` could make a pose, by entry
    posed: int = 0
    other: int = 0

    def going_out(self, at: int, by: int) -> "Author":
        return self._replace(out_at=at, out_by=by)

    def is_in_an_aside(self, now: int) -> bool:
        """Say whether their next line may be the rest of an aside. People forget to close one, so it lapses."""
        return self.aside_open_at is not None and now - self.aside_open_at <= SPLIT_WITHIN

    def is_within_stars(self, now: int) -> bool:
        return self.stars_open_at is not None and now - self.stars_open_at <= TAIL_WITHIN

    def unmarked(self) -> list[tuple[int, Reacted | Talked]]:
        """List the lines that would have been their pose, had they borne a mark."""
        return [(n, event) for n, event in self.loose if isinstance(event, Talked) and event.unmarked]


@dataclass(frozen=True, slots=True)
class Official:
    office: Office
    group: tuple[str, ...] = ()
    backers: frozenset[str] = NOBODY
    agreed: bool = False  # by the fighters
    willing: bool = False
    serving: bool = False


class Fight(NamedTuple):
    """It is a tuple, since a dict of this many fields would take 3 KB for each open fight."""

    number: int
    channel: str
    kind: Kind
    pack: str
    rules: AnyRuleset
    terms: Terms
    opened_by: str
    opened_at: int
    seed_hash: str
    players: Mapping[str, Player]
    channel_name: str = ""  # what people then called it, if `channel` is a number
    length: int = 0  # entries in the journal
    head: str = ""
    last_at: int = 0
    published: Published | None = None
    phase: Phase = Phase.CHALLENGE
    lapses_at: int = 10 * MINUTE
    game: Any = None  # the ruleset's state
    dues: Sequence[Due] = ()
    fates: Mapping[str, Fate] = {}
    arriving: tuple[str, ...] = ()  # joined after the round was locked
    automatic: frozenset[str] = NOBODY
    standing_orders: Mapping[str, tuple[str, ...]] = {}
    acted: frozenset[str] = NOBODY  # past withdrawing
    reseated: frozenset[str] = NOBODY  # whose present holder has locked nothing yet
    officials: Mapping[str, Official] = {}
    # This round
    locked: Mapping[str, Locked] = {}
    commitments: Mapping[str, Commitment] = {}
    spent: Mapping[str, str] = {}  # last round's commitments, to know a late resend
    lapses: Mapping[str, Lapse] = {}
    writers: tuple[str, ...] = ()
    pens: Mapping[str, Pen] = {}
    written: frozenset[str] = NOBODY
    skipping: bool = False  # the last writer was skipped, and nobody has written since
    briefs: Mapping[str, str] = {}
    votes: frozenset[tuple[Motion, str]] = frozenset()
    # Clocks
    stood: int = 0
    stopped_at: int | None = None
    waiting_since: int = 0
    warned: bool = False
    post_wait: int = 0  # how long a limit has waited for the rest of a post
    turn_taken: Mapping[str, int] = {}  # the entry in which each fighter last took or missed a turn
    misses: Mapping[str, int] = {}
    absent: Mapping[str, int] = {}
    grace_used: Mapping[str, int] = {}
    halt: Literal["paused", "adjourned"] | None = None
    stalling: tuple[str, ...] = ()
    stalling_since: int = 0
    # Dice and memory
    seed: str = ""
    contributions: tuple[str, ...] = ()
    contributors: tuple[str, ...] = ()  # who gave each of those
    stirred: tuple[str, ...] = ()  # who sent each `luck`
    rolled: int = 0
    history: tuple[Mapping[str, Order], ...] = ()
    worsted: tuple[tuple[str, ...], ...] = ()  # who lost points in each of the last few rounds
    full: Mapping[str, int] = {}  # the points that each came in with
    wounded: bool = False  # whether anyone has in any round
    why: tuple[str, ...] = ()
    last_ruling: str = ""  # until the game next changes
    # Afterwards
    ended: Ended | None = None
    disputes: tuple[str, ...] = ()  # who has an unanswered dispute
    disputed: int = 0
    overturned: bool = False
    voided_by: str = ""
    revived: frozenset[str] = NOBODY
    # The journal
    format: int = FORMAT
    stored: Data = {}  # `game` as it was journalled, to which changes are made
    score: tuple[Score, ...] = ()  # as last journalled
    typed: bool = False  # someone has typed a move in this round, or been late with one
    idle_rounds: int = 0  # running, with nothing typed
    authors: Mapping[str, Author] = {}
    breaks: tuple[int, ...] = ()  # the entries that began and ended each adjournment, in turn

    # Fair play
    fought: frozenset[str] = NOBODY  # who has had a part in an exchange
    out_in: Mapping[str, int] = {}  # the round in which each fate came
    uninvited: frozenset[str] = NOBODY  # who joined with nobody's leave
    abandoned: frozenset[str] = NOBODY  # whose silence has adjourned it
    halted_at: int = 0
    lapse_warned_at: int | None = None
    writing_since: Mapping[str, int] = {}  # each first line since the cue
    rulers: frozenset[str] = NOBODY  # whose rulings may have changed the result
    delays: int = 0  # rulings that have extended, paused or adjourned it
    overruled: frozenset[str] = NOBODY  # harmed, unasked, by someone who only opened the fight
    slain: frozenset[str] = NOBODY  # who has forfeited it by falling in a fight to the death
    ended_format: int = FORMAT  # results from before format 2 are rated as they always were

    # A duel that has become a brawl
    grew_at: int = 0  # the entry that made it one
    trailing: str = ""  # the duellist who was behind then, if either was
    first_out: str = ""  # the duellist who was out while the other still stood

    # The last commitments as the channel saw them, and their seal
    posted: tuple[Mapping[str, str], str] | None = None

    # Blind slips and missing reveals
    slipped: frozenset[str] = NOBODY  # who has voided a round, which each may do once
    voided: int = 0  # times, in this round
    halted_for_reveals: bool = False
    woken: bool = False  # it has just left such a halt, at an hour that the others did not choose

    # As it was opened
    part_of: str = ""
    at_stake: str = ""
    publish: str = ""  # until it is unlisted while open; after the end, only the store knows
    unlisted: bool = False

    @property
    def id(self) -> str:
        return f"F{self.number}"

    @property
    def round(self) -> int:
        return self.rules.round(self.game)

    @property
    def sides(self) -> dict[str, str]:
        return {name: player.side for name, player in self.players.items()}

    @property
    def opened_as(self) -> Kind:
        return "duel" if self.grew_at else self.kind

    @property
    def duellists(self) -> list[str]:
        """The two who began it, if it is a duel that has become a brawl."""
        return list(self.players)[:2] if self.grew_at else []

    @property
    def joining(self) -> Join:
        """How a newcomer gets in. What began as a duel is never open, whatever its terms say."""
        if self.opened_as != "duel":
            return self.terms.join
        may_grow = self.terms.join != "closed" and not self.part_of and "brawl" in self.rules.kinds
        return "ask" if may_grow else "closed"

    @property
    def running(self) -> bool:
        """Whether it is under way. An adjourned fight is not, so its players are free to start another."""
        return self.phase not in (Phase.CHALLENGE, Phase.OVER) and self.halt != "adjourned"

    def time(self, now: int) -> int:
        return (now if self.stopped_at is None else self.stopped_at) - self.opened_at - self.stood

    def standing(self) -> list[str]:
        return [name for name in self.players if name not in self.fates]

    def due(self, name: str) -> Due | None:
        return next((due for due in self.dues if due.name == name), None)

    def has_moved(self, name: str) -> bool:
        if self.terms.blind and self.phase is Phase.ORDERS:
            return name in self.commitments
        return name in self.locked and not self.locked[name].lacking

    def own_order(self, name: str) -> Locked | None:
        """Give the move that is locked for a seat, unless an earlier holder sent it: that stays secret."""
        return None if name in self.reseated else self.locked.get(name)

    def standing_reading(self, game: Any, name: str) -> Reading | None:
        """Read the newest of a fighter's standing orders that answers what is owed in this game."""
        labels = self.standing_orders.get(name)
        return self.rules.first_legal(game, name, labels, Names(self.players)) if labels else None

    def owing(self, *modes: Mode) -> list[str]:
        return [
            due.name
            for due in self.dues
            if due.mode in modes
            and not due.optional
            and not self.has_moved(due.name)
            and due.name not in self.lapses
            and not self._missed_commitments(due)
        ]

    def _missed_commitments(self, due: Due) -> bool:
        """Say whether a move fell due after the commitments closed, as in a new boarding. It waits a round."""
        return self.phase is Phase.REVEAL and due.mode is Mode.SECRET and due.name not in self.commitments

    def dice_are_cast(self) -> bool:
        """Say whether the posted commitments have fixed this round's rolls, which the host may by now have seen."""
        return self.terms.blind and self.rules.rolls_dice and self.phase in (Phase.REVEAL, Phase.WRITING)

    @property
    def needs_every_reveal(self) -> bool:
        """Whether a missing reveal halts the fight, since no smaller cost is both fair and enough."""
        return self.terms.blind and (self.rules.rolls_dice or self.terms.high_stakes)

    @property
    def awaits_reveals(self) -> bool:
        """Whether it is halted until a reveal comes."""
        return self.halted_for_reveals and self.phase is Phase.REVEAL and self.halt is not None

    def is_cast(self) -> bool:
        """Say whether the posted commitments have fixed a round that nobody may dodge."""
        return self.needs_every_reveal and self.phase in (Phase.REVEAL, Phase.WRITING)

    def is_bound(self, name: str) -> bool:
        """Say whether this fighter must see a fixed round out. With dice, anyone's leaving changes the rolls."""
        concerned = self.rules.rolls_dice or name in self.commitments
        return self.is_cast() and concerned and name not in self.arriving

    def poses(self, name: str) -> bool:
        """Say whether this party's prose belongs to the exchange being written. If not, it can only be a post."""
        if self.phase is Phase.WRITING and (name in self.writers or name not in self.players):
            return True
        if self.format == 1 or not self.terms.poses or self.phase in (Phase.CHALLENGE, Phase.OVER):
            return False
        if name in self.lapses or name not in self.rules.writers(self.game):
            return False
        return (
            self.phase is Phase.WRITING
            or name in self.written
            or self._has_typed_a_move(name)
            or self.is_posing(name)
        )

    def _has_typed_a_move(self, name: str) -> bool:
        due = self.due(name)
        if name in self.automatic or (
            due and not (due.given or self.has_moved(name) or name in self.commitments)
        ):
            return False
        return not self.standing_orders.get(name) or bool(name in self.locked and self.locked[name].text)

    def is_posing(self, name: str) -> bool:
        return name in self.pens and self.pens[name].pose

    def closing_poses(self) -> list[str]:
        """List the writers whose pose or call will close by itself unless another line comes."""
        return [name for name, pen in self.pens.items() if pen.pose and pen.closes is not None]

    def unwritten(self) -> list[str]:
        return [
            n
            for n in self.writers
            if n not in self.written and n not in self.fates and n not in self.automatic
        ]

    def groups(self) -> dict[str, list[str]]:
        """Give the fighters whom each serving caller follows. A caller with no group takes the next seven."""
        callers = {name: o.group for name, o in self.officials.items() if o.serving and o.office == "caller"}
        if not callers:
            return {}
        standing = [name for name in self.standing() if name not in self.arriving]
        rest = [name for name in standing if not any(name in group for group in callers.values())]
        groups = {
            c: [n for n in group if n in standing] if group else rest[:MAX_GROUP]
            for c, group in callers.items()
        }
        return {caller: group for caller, group in groups.items() if group}

    def uncalled(self) -> list[str]:
        return [caller for caller in self.groups() if caller not in self.written]

    def awaited(self) -> list[str]:
        """List everyone for whom the fight is waiting. This gives away nothing of what the others sent."""
        if self.phase is Phase.CHALLENGE:
            unwilling = [name for name, official in self.officials.items() if not official.serving]
            return [name for name, player in self.players.items() if player.kit is None] + unwilling
        if self.phase is Phase.WRITING:
            return self.unwritten() or self.uncalled()
        return [] if self.phase is Phase.OVER else self.owing(*Mode)

    def overruns(self, name: str, time: int) -> bool:
        """Say whether a pose or call has gone on for so long that its lines buy no more time."""
        return time - self.writing_since.get(name, time) > (self.terms.clock or LONGEST_POSE)

    def owner(self, label: str) -> str:
        """Give the fighter to whom a line of the score belongs, as `Tarl/archers` does to Tarl."""
        return label if label in self.players else label.partition("/")[0]

    def points_of(self, side: str) -> int:
        sides = self.sides
        return sum(one.points or 0 for one in self.score if sides.get(self.owner(one.label)) == side)

    def fallen(self) -> list[str]:
        """List the fighters who are out and have lost by it."""
        return [name for name, fate in self.fates.items() if fate != "withdrawn"]

    def is_a_standoff(self) -> bool:
        return self.idle_rounds >= self.rules.standoff_after

    def doomed(self) -> list[str]:
        """List those who are down in a fight to the death, and so die with any result that stands."""
        fates = self.ended.fates if self.ended else self.fates
        return [name for name in fates if fates[name] == "down"] if self.terms.stakes == "death" else []

    def unrevived(self) -> list[str]:
        """List those who are dead if its result stands."""
        return [name for name in self.doomed() if name not in self.revived]

    def dead(self) -> list[str]:
        return self.unrevived() if self.counts() else []

    def counts(self) -> bool:
        """Say whether it has a result that stands."""
        return self.ended is not None and self.ended.how in ("win", "escape", "draw") and not self.overturned

    def is_void(self) -> bool:
        """Say whether it was begun, and was struck out while it ran or afterwards."""
        return self.game is not None and bool(self.voided_by)

"""The events that a tournament's journal can hold. docs/journals.md describes them for other programs."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from gorbot.features.tournaments.brackets.matches import Format, Pairs, Scoring
from gorbot.fights.arranged import Conditions
from gorbot.fights.arranged import Stood as Stood
from gorbot.fights.values import Player
from gorbot.journal.series import Event


class Opened(Event):
    kind: Literal["opened"] = "opened"
    number: int
    channel: str
    channel_name: str = ""  # what people then called it, if `channel` is a number
    name: str
    format: Format
    best_of: Literal[1, 3] = 1
    seeding: Literal["rating", "draw"] = "rating"
    deadline: int  # for each round, in milliseconds
    starts_at: int | None = None
    check_in: int = 0
    late_entry: bool = True
    conditions: Conditions
    prize: str = ""  # a title's name
    title: int = 0  # and its number
    by: str
    organiser: int  # a character
    seed_hash: str
    publish: Literal["", "results", "scenes"] = ""
    scoring: Scoring = 1
    bouts: int = 0  # how many may be due or under way at once; 0 for all


class Upgraded(Event):
    """A tournament that an older gorbot opened goes on under today's ranking, which changes no pairing."""

    kind: Literal["upgraded"] = "upgraded"
    scoring: Scoring


class Seeded(Event):
    private = True
    kind: Literal["seeded"] = "seeded"
    seed: str


class Entered(Event):
    kind: Literal["entered"] = "entered"
    player: Player
    words: str = ""  # which feed the draw


class Admitted(Event):
    """This character may enter late, though they share an entrant's address."""

    kind: Literal["admitted"] = "admitted"
    name: str
    character: int
    by: str


class Left(Event):
    kind: Literal["left"] = "left"
    name: str
    why: Literal["left", "dropped", "forgotten", "absent", "unchecked", "dead"]
    by: str = ""
    reason: str = ""


class Returned(Event):
    """The death that took an entrant out is void, so they have their place again."""

    kind: Literal["returned"] = "returned"
    name: str


class Timed(Event):
    kind: Literal["timed"] = "timed"
    by: str  # nobody, if there were too few to start
    starts_at: int | None
    deadline: int
    rival: bool = False  # by anyone but a proctor who has not entered, so a shorter deadline hurries nobody


class CheckInOpened(Event):
    kind: Literal["check_in"] = "check_in"


class Started(Event):
    kind: Literal["started"] = "started"
    by: str = ""
    ratings: dict[str, int] = {}
    seeds: tuple[str, ...]


class Paired(Event):
    kind: Literal["paired"] = "paired"
    pairs: Pairs


class Due(Event):
    kind: Literal["due"] = "due"
    bout: str
    names: tuple[str, ...]


class Readied(Event):
    kind: Literal["ready"] = "ready"
    name: str


class Warned(Event):
    kind: Literal["warned"] = "warned"
    bout: str


class Expired(Event):
    """The deadline has come. If both were ready, a last call follows."""

    kind: Literal["expired"] = "expired"
    bout: str
    absent: tuple[str, ...]


class Called(Event):
    """A bout whose two were never ready together has one more deadline, at which they must be there."""

    kind: Literal["called"] = "called"
    bout: str


class Awarded(Event):
    kind: Literal["awarded"] = "awarded"
    bout: str
    winner: str
    by: str
    reason: str


class Began(Event):
    kind: Literal["began"] = "began"
    bout: str
    fight: int


class Fought(Event):
    kind: Literal["fought"] = "fought"
    fight: int
    how: Literal["win", "draw", "void"]
    winner: str = ""
    seal: str


class Resealed(Event):
    """A fight has a newer seal, after a dispute or a ruling that leaves its result alone."""

    kind: Literal["resealed"] = "resealed"
    fight: int
    seal: str


class Voided(Event):
    kind: Literal["voided"] = "voided"
    fight: int
    seal: str
    prize_fought_over: bool = False


class Chose(Event):
    kind: Literal["chose"] = "chose"
    fight: int
    replay: bool
    by: str


class Paused(Event):
    kind: Literal["paused"] = "paused"
    by: str
    paused: bool
    rival: bool = False  # by anyone but a proctor who has not entered, so any entrant can resume


class Renewed(Event):
    """It has just halted or gone on, so whoever is awaited is owed a fair time and a fresh warning."""

    kind: Literal["renewed"] = "renewed"


class Ended(Event):
    kind: Literal["ended"] = "ended"
    how: Literal["finished", "cancelled", "lapsed"]
    winner: str = ""
    by: str = ""


AnyEvent: TypeAlias = Annotated[
    Opened
    | Upgraded
    | Seeded
    | Entered
    | Admitted
    | Left
    | Returned
    | Timed
    | CheckInOpened
    | Started
    | Paired
    | Due
    | Readied
    | Warned
    | Expired
    | Called
    | Awarded
    | Began
    | Fought
    | Resealed
    | Voided
    | Chose
    | Paused
    | Renewed
    | Stood
    | Ended,
    Field(discriminator="kind"),
]

"""The values that pass between a ruleset and the life cycle of a fight.

Whatever is journalled (tables, terms, kits, orders, states) is JSON without floats, and comes back with its
keys sorted. Where order matters, use a list.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Generic, Literal, Protocol, Self, TypeAlias, TypeVar

import orjson
from pydantic import BaseModel, ConfigDict

from gorbot.base.notes import Note

Data: TypeAlias = dict[str, Any]
Order: TypeAlias = Data
Kind: TypeAlias = Literal["duel", "brawl", "battle", "naval"]
Stakes: TypeAlias = Literal["spar", "honor", "capture", "death"]
Fate: TypeAlias = Literal["down", "fled", "yielded", "forfeited", "withdrawn", "captured"]
# "withheld" is a blind move that was committed and never revealed.
Lapse: TypeAlias = Literal["late", "withheld"]

MAX_FIGHTERS = 40


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Changing(Frozen):
    """A part of a game's state."""

    def but(self, **changes: Any) -> Self:
        """Give a copy with these changes. A simulation makes millions, and `model_copy` takes thrice as long."""
        copy, assign = object.__new__(type(self)), object.__setattr__
        assign(copy, "__dict__", self.__dict__ | changes)
        assign(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__)
        assign(copy, "__pydantic_extra__", None)
        assign(copy, "__pydantic_private__", None)
        return copy


class Tables(Frozen):
    """The part that every rule pack shares."""

    logic: str
    title: str = ""


def canonical(value: object) -> str:
    """Write a value as JSON with sorted keys, which is the one spelling that is hashed."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()


def as_journalled(value: BaseModel | Mapping[str, Any]) -> Data:
    """Give the value as it will come back from the journal, so that a restart changes nothing."""
    data: Data = orjson.loads(
        canonical(value.model_dump(mode="json") if isinstance(value, BaseModel) else value)
    )
    return data


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """Give a fair number from 1 to `sides`."""


@dataclass(frozen=True, slots=True)
class Moment:
    dice: Dice
    now: int  # milliseconds of fight time, which stands still in a pause and while the bot is away


@dataclass(frozen=True, slots=True)
class Belonging:
    """Something that a character keeps between fights: an army, a ship, a sheet."""

    kind: str
    name: str
    data: Data
    age: int = 0  # milliseconds since it last changed


@dataclass(frozen=True, slots=True)
class Keepable:
    """A kind of belonging, and the chat command of the same name. Its help is the catalogue's `help.KIND`."""

    kind: str
    example: str
    aliases: tuple[str, ...] = ()
    usual_pack: str = ""  # without one, a player may have to say which pack is meant


@dataclass(frozen=True, slots=True)
class Owner:
    name: str
    belongings: Sequence[Belonging]


@dataclass(frozen=True, slots=True)
class Kept:
    """The answer to a belonging's command, and what it changes."""

    answer: Note
    name: str = ""  # the belonging that changes, if any does
    data: Data | None = None  # None discards it


@dataclass(frozen=True, slots=True)
class Prize:
    """A belonging that one fighter has lost to another."""

    kind: str
    name: str
    data: Data  # as it was brought
    loser: str
    winner: str  # nobody, if it was destroyed


@dataclass(frozen=True, slots=True)
class Declaration:
    """What a player brings to a fight, before the ruleset has checked it."""

    name: str
    typed: Mapping[str, str] = field(default_factory=dict)  # personal terms on this command
    usual: Mapping[str, str] = field(default_factory=dict)  # the character's class, mount and weapon
    belongings: Sequence[Belonging] = ()
    bonus: int = 0  # combat power earned by wins
    power: int | None = None  # stands in for a class when only the odds are wanted
    minimum_age: int = 0  # milliseconds for which the channel wants forces to have stood unchanged


class Entrant(Frozen):
    name: str
    side: str  # the name of the side's first fighter
    kit: Data


@dataclass(frozen=True, slots=True)
class Setup:
    kind: Kind
    stakes: Stakes
    clock: int | None  # milliseconds
    terms: Data  # as returned by Ruleset.agree
    entrants: Sequence[Entrant]  # the challenger first


class Mode(Enum):
    SECRET = "secret"  # sent in private and locked; all are resolved together
    OPEN = "open"  # a short declaration, in the channel or in private, acted on at once
    POST = "post"  # prose in the channel, perhaps of several lines, timed by the ruleset's own alarm


@dataclass(frozen=True, slots=True)
class Due:
    """Input that a fighter owes."""

    name: str
    mode: Mode
    prompt: Note  # says what can be answered; used in reminders and refusals
    announce: bool = False  # also put the prompt in the channel as soon as it falls due
    optional: bool = False  # it may be given ahead of its turn, and nobody waits for it yet
    given: bool = False  # an optional order is in already, and another would replace it
    choices: Note | None = None  # the prompt for a blind fight, in which no move is sent as it is


@dataclass(frozen=True, slots=True)
class Reading:
    order: Order
    label: str  # the order as the receipt shows it
    lacking: Note | None = None  # set while the order is only a part of what is owed


class Score(Frozen):
    label: str
    shown: str  # "4+2"
    points: int | None = None  # for the chart in a transcript


StateT = TypeVar("StateT", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Turn(Generic[StateT]):
    """A change to the game, and what to tell of it."""

    state: StateT
    beats: Sequence[Note] = ()  # narration for the channel
    why: Sequence[Note] = ()  # the plain facts, for `!why`, callers and transcripts
    mark: str = ""  # "R3" or "P2": gives the channel a tagged line, with the score and a seal
    line: Note | None = None  # follows the tag in place of the score and the seal
    aside: Sequence[Note] = ()  # told in private to whoever acted
    idle: bool = False  # with a mark: nobody attacked in this round, or came any nearer to it
    remarks: Sequence[
        Note
    ] = ()  # with a mark, best first: one is added to the beats if it costs no further line


@dataclass(frozen=True, slots=True)
class Ending:
    how: Literal["win", "escape", "draw"]
    side: str = ""  # the side that wins or holds the field
    reason: Note | None = None


@dataclass(frozen=True, slots=True)
class Verb:
    """A chat command that belongs to a ruleset. Its help is the catalogue's `help.NAME`."""

    who: Literal["fighter", "proctor", "anyone", "either"]  # either a fighter or a proctor
    example: str
    private: bool = False  # answer in private wherever it was asked
    common: bool = False  # other bots use the word, so it is a command only in a fight that has it
    after_posts: bool = False  # it speaks of the posts so far, so those that have arrived are taken first
    is_a_move: bool = False  # whoever uses it can no longer withdraw
    leaves: bool = False  # it takes someone off the field, so a round that a caller knows is resolved first


@dataclass(frozen=True, slots=True)
class Track:
    label: str
    points: Sequence[tuple[int, int]]  # (east, north)


@dataclass(frozen=True, slots=True)
class Plot:
    """A map for the transcript: the paths taken, and shots as two-point tracks."""

    title: str
    unit: str
    tracks: Sequence[Track]
    shots: Sequence[Track] = ()
    mirrored: bool = False  # east on the left


@dataclass(frozen=True, slots=True)
class Listing:
    """A table for the transcript."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Note]]

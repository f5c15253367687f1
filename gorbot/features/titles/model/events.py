"""The events that a title's journal can hold. docs/journals.md describes them for other programs."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from gorbot.fights.arranged import Conditions
from gorbot.fights.arranged import Stood as Stood
from gorbot.journal.series import Event
from gorbot.rules.model import Frozen

Role: TypeAlias = Literal["holder", "challenger"]


class Contender(Frozen):
    name: str
    character: int


class Opened(Event):
    kind: Literal["opened"] = "opened"
    number: int
    channel: str
    channel_name: str = ""  # what people then called it, if `channel` is a number
    name: str
    conditions: Conditions
    by: str


class Awarded(Event):
    kind: Literal["awarded"] = "awarded"
    holder: Contender
    by: str = ""  # a proctor
    tournament: str = ""  # or its id


class Vacated(Event):
    kind: Literal["vacated"] = "vacated"
    why: Literal["ruled", "yielded", "forgotten", "dead", "retired"]
    by: str = ""


class Queued(Event):
    kind: Literal["queued"] = "queued"
    challenger: Contender


class Unqueued(Event):
    kind: Literal["unqueued"] = "unqueued"
    challenger: Contender
    why: Literal["withdrew", "dropped", "forgotten", "dead", "holds"]
    by: str = ""


class Due(Event):
    """The first in the queue has their turn. Both periods run from now."""

    kind: Literal["due"] = "due"
    answer: int
    fight: int
    at_hand: bool = False  # they have only just challenged, so the fight could open without another word


class Answered(Event):
    kind: Literal["answered"] = "answered"


class Readied(Event):
    kind: Literal["ready"] = "ready"
    role: Role


class Warned(Event):
    kind: Literal["warned"] = "warned"


class Expired(Event):
    """The deadline has come. If both were ready, a last call follows."""

    kind: Literal["expired"] = "expired"
    absent: Role | None


class Called(Event):
    """The two were never ready together, and have one more deadline, at which they must be there."""

    kind: Literal["called"] = "called"


class Conceded(Event):
    kind: Literal["conceded"] = "conceded"


class Began(Event):
    kind: Literal["began"] = "began"
    fight: int


class Fought(Event):
    kind: Literal["fought"] = "fought"
    fight: int
    how: Literal["defended", "taken", "void"]
    seal: str


class Struck(Event):
    """A fight or a tournament no longer has its result."""

    kind: Literal["struck"] = "struck"
    source: str


class Reinstated(Event):
    """The death that made it vacant is void, so that reign goes on."""

    kind: Literal["reinstated"] = "reinstated"
    character: int


AnyEvent: TypeAlias = Annotated[
    Opened
    | Awarded
    | Vacated
    | Queued
    | Unqueued
    | Due
    | Answered
    | Readied
    | Warned
    | Expired
    | Called
    | Conceded
    | Began
    | Fought
    | Struck
    | Reinstated
    | Stood,
    Field(discriminator="kind"),
]

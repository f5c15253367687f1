"""A scene that is kept as proof: the lines of those who joined it, and nobody else's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from gorbot.base.notes import Refusal
from gorbot.base.text import HOUR
from gorbot.journal.series import Event, Listing, Series, require

MAX_WRITERS = 40
MAX_ENTRIES = 5000
IDLE = 2 * HOUR  # so that nobody is recorded for long after forgetting that they are


class Opened(Event):
    kind: Literal["opened"] = "opened"
    number: int
    channel: str
    channel_name: str = ""  # what people then called it, if `channel` is a number
    name: str


class Joined(Event):
    kind: Literal["joined"] = "joined"
    name: str
    character: int


class Wrote(Event):
    kind: Literal["wrote"] = "wrote"
    name: str
    text: str
    action: bool = False
    edits: int = 0  # the entry that first held this message: its own, if it was edited before the bot saw it


class Left(Event):
    kind: Literal["left"] = "left"
    name: str


class Ended(Event):
    kind: Literal["ended"] = "ended"
    why: Literal["ended", "idle", "full", "empty"]
    by: str = ""


AnyEvent: TypeAlias = Annotated[Opened | Joined | Wrote | Left | Ended, Field(discriminator="kind")]


@dataclass(frozen=True)
class Scene:
    opened: Opened
    opened_at: int
    last_at: int
    writers: Mapping[str, int] = field(default_factory=dict)  # everyone who ever joined, with their character
    present: tuple[str, ...] = ()  # the first of them leads it
    joined: Mapping[str, int] = field(default_factory=dict)  # the entry by which each last did
    lines: Mapping[str, int] = field(default_factory=dict)  # how many each has written
    entries: int = 1
    ended: Ended | None = None

    @property
    def id(self) -> str:
        return f"S{self.opened.number}"

    @property
    def name(self) -> str:
        return self.opened.name

    def listing(self) -> Listing:
        return Listing(self.name, self.ended is None, ended_at=self.last_at if self.ended else None)


def first(event: AnyEvent, at: int) -> Scene:
    assert isinstance(event, Opened)
    return Scene(event, at, at)


def check(scene: Scene, event: AnyEvent, at: int) -> None:
    if scene.ended:
        raise Refusal("scene.over", id=scene.id)
    match event:
        case Joined():
            require(event.name not in scene.present)
            require(scene.writers.get(event.name, event.character) == event.character)
            if len(scene.present) >= MAX_WRITERS:
                raise Refusal("scene.crowded", id=scene.id, limit=MAX_WRITERS)
        case Wrote():
            require(event.name in scene.present and 0 <= event.edits <= scene.entries + 1)
        case Left():
            require(event.name in scene.present)
        case _:
            require(isinstance(event, Ended))


def apply(scene: Scene, event: AnyEvent, at: int) -> Scene:
    scene = replace(scene, last_at=at, entries=scene.entries + 1)
    match event:
        case Joined():
            writers = {**scene.writers, event.name: event.character}
            joined = {**scene.joined, event.name: scene.entries}
            return replace(scene, writers=writers, joined=joined, present=(*scene.present, event.name))
        case Wrote() if event.edits in (0, scene.entries):
            return replace(scene, lines={**scene.lines, event.name: scene.lines.get(event.name, 0) + 1})
        case Left():
            return replace(scene, present=tuple(name for name in scene.present if name != event.name))
        case Ended():
            return replace(scene, present=(), ended=event)
    return scene


def ending(scene: Scene, now: int) -> Ended | None:
    """Give the event by which a scene ends by itself just now, if it does."""
    if scene.ended:
        return None
    if not scene.present:
        return Ended(why="empty")
    if scene.entries >= MAX_ENTRIES:
        return Ended(why="full")
    return Ended(why="idle") if now >= scene.last_at + IDLE else None


def as_written(event: AnyEvent) -> str:
    if not isinstance(event, Wrote):
        return ""
    line = f"* {event.name} {event.text}" if event.action else f"<{event.name}> {event.text}"
    return f"(edited) {line}" if event.edits else line


SCENES = Series[Scene, AnyEvent](
    "S", "scene", AnyEvent, first, check, apply, Scene.listing, as_written=as_written
)

"""The `!scene` command, which records a scene and reads one back."""

from collections.abc import Iterator
from contextlib import contextmanager

from gorbot.base.notes import Refusal, note
from gorbot.base.text import squash, whole_number
from gorbot.commands.request import Command, Request
from gorbot.commands.verbs import given_name, named_journal, require_channel, require_heeded, run_verb
from gorbot.engine.enrolling import character_of, free_name
from gorbot.engine.journalled import Held, narrowed
from gorbot.features.scenes import model
from gorbot.features.scenes.model import Scene
from gorbot.features.scenes.queries import Stops
from gorbot.features.scenes.service import Scenes
from gorbot.wording.news import some

MAX_OPEN = 20  # in a channel
PAGE = 8  # entries


def _own(request: Request) -> dict[Held[Scene], str]:
    return dict(request.feature(Scenes).writing_in(request.network, request.channel, request.person))


def _which(request: Request) -> Held[Scene]:
    if named := named_journal(request, request.feature(Scenes)):
        return named
    key = squash(request.args)
    found = narrowed(
        request.feature(Scenes).held_in(request.network, request.channel),
        lambda held: key in map(squash, (held.state.name, *held.state.present)),
        _own(request).__contains__,
    )
    if len(found) != 1:
        options = [f"{held.state.id} ({held.state.name})" for held in found[:5]]
        raise Refusal("scene.which" if found else "scene.none", options=options)
    if 0 < request.missed_at < request.feature(Scenes).time_of(found[0], 1):
        raise Refusal("writing.missed")
    return found[0]


def _bring_up(request: Request, held: Held[Scene]) -> None:
    """Carry out the stops that came before this command, or refuse it while more of them may be unread."""
    if request.feature(Scenes).is_behind(held):
        raise Refusal("scene.behind", id=held.state.id)
    request.feature(Scenes).bring_up_to(held, request.at)


def _joining(request: Request, channel: str, scene: Scene | None) -> model.Joined:
    feature = request.feature(Scenes)
    for held, _ in feature.writing_in(request.network, channel, request.person):
        _bring_up(request, held)
    for held, _ in feature.writing_in(request.network, channel, request.person):
        raise Refusal("scene.in_already", id=held.state.id)
    character = character_of(request.engine, request.network, request.user)
    others = [name for name, writer in scene.writers.items() if writer != character.id] if scene else []
    return model.Joined(
        name=free_name(character.fighting_name(request.user.nick), None, others), character=character.id
    )


def start(request: Request) -> None:
    feature, channel = request.feature(Scenes), require_channel(request, "scene start")
    name = given_name(request, request.args, "scene start TITLE")
    if len(feature.held_in(request.network, channel)) >= MAX_OPEN:
        raise Refusal("scene.too_many", limit=MAX_OPEN)
    opened = model.Opened(
        number=feature.journals.last_number() + 1,
        channel=channel,
        channel_name=request.network.rooms.names.get(channel, ""),
        name=name,
    )
    held = feature.open(
        request.network, channel, opened, _joining(request, channel, None), thread=request.thread
    )
    _note_the_join(request, held, 1)


def join(request: Request) -> None:
    held, feature = _which(request), request.feature(Scenes)
    require_heeded(request, held)
    _bring_up(request, held)
    feature.add(held, _joining(request, held.channel, held.state))
    request.acknowledge(note("scene.joined", name=held.state.name, id=held.state.id, channel=held.venue))
    _note_the_join(request, held, held.state.entries)


def _note_the_join(request: Request, held: Held[Scene], first: int) -> None:
    """Note when they joined. If the bot missed that, they may have tried to leave since, and been refused."""
    feature, person = request.feature(Scenes), request.require_person()
    feature.note_time(held, first, request.at)
    if request.missed_at and (left_at := Stops(request.engine.db).refused_after(person, request.at)):
        feature.stop_later(held, person, left_at)
        request.acknowledge(note("scene.left", id=held.state.id))


@contextmanager
def _stopping(request: Request) -> Iterator[None]:
    """Remember a `leave` or an `end` that is refused, in case the bot has yet to hear the `join` before it."""
    try:
        yield
    except Refusal as refusal:
        if request.at and refusal.note.key in ("scene.none", "scene.which", "scene.not_in"):
            Stops(request.engine.db).add_refused(request.require_person(), request.at)
        raise


def _leave(request: Request, held: Held[Scene], name: str) -> None:
    if request.feature(Scenes).is_behind(held):
        request.feature(Scenes).stop_later(held, request.require_person(), request.at)
    else:
        request.feature(Scenes).add(held, model.Left(name=name))


def leave(request: Request) -> None:
    with _stopping(request):
        held = _which(request)
        if held not in (own := _own(request)):
            raise Refusal("scene.not_in", id=held.state.id)
    _leave(request, held, own[held])
    request.acknowledge(note("scene.left", id=held.state.id))


def end(request: Request) -> None:
    with _stopping(request):
        held = _which(request)
        scene, name = held.state, _own(request).get(held)
        may_end = (
            scene.ended or name == scene.present[0] or request.network.presides(request.user, held.channel)
        )
        if not (may_end or name):
            raise Refusal("scene.not_in", id=scene.id)
    feature, by = request.feature(Scenes), name or request.user.nick
    if name and not may_end:  # or anyone could join a scene to cut it short
        _leave(request, held, name)
        request.acknowledge(note("scene.left_only", id=scene.id, name=scene.present[0]))
    elif scene.ended or not feature.is_behind(held) or Stops(request.engine.db).wait_in(held.number):
        feature.add(held, model.Ended(why="ended", by=by))
    else:
        feature.stop_later(held, request.require_person(), request.at, by)
        request.acknowledge(note("scene.ending", id=scene.id))


def show(request: Request) -> None:
    held = _which(request)
    scene = held.state
    assert held.last is not None
    writers = some(scene.present or list(scene.writers))
    key = "scene.sealed" if scene.ended else "scene.recording"
    request.reply(
        note(
            key,
            id=scene.id,
            name=scene.name,
            count=sum(scene.lines.values()),
            names=writers,
            seal=held.last.seal,
        )
    )


def read(request: Request) -> None:
    held = _which(request)
    scene = held.state
    if request.engine.owners.characters(request.person).isdisjoint(scene.writers.values()):
        require_heeded(request, held)
    pages = -(-scene.entries // PAGE)
    page = whole_number("page", request.args.lower().removeprefix("page").strip() or "1", 1, pages)
    entries = request.feature(Scenes).journals.some(held.number, (page - 1) * PAGE, PAGE)
    lines = [model.as_written(entry.event) for entry in entries if isinstance(entry.event, model.Wrote)]
    onward = note("scene.next_page", id=scene.id, page=page + 1) if page < pages else ""
    for line in lines:
        request.reply(note("scene.line", text=line), private=True)
    request.reply(note("scene.page", id=scene.id, page=page, pages=pages, onward=onward), private=True)


_VERBS = {"": show, "start": start, "join": join, "leave": leave, "end": end, "read": read}
_ALSO = {
    "new": "start",
    "begin": "start",
    "stop": "end",
    "close": "end",
    "log": "read",
    "show": "",
    "list": "",
}

COMMANDS = (
    Command(
        "scene",
        lambda request: run_verb(request, "scene", _VERBS, _ALSO),
        "scene start The march on Ar",
        ("scenes",),
        takes="[action] [details]",
        actions=_VERBS,
        is_apart=True,
        steers_recording=True,
    ),
)

"""Making titles, challenging for them, and listing them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal

from gorbot.chat import title_news
from gorbot.chat.announce import wrap
from gorbot.chat.news import News, conditions_of
from gorbot.chat.tournament_news import some
from gorbot.proctor import arranging, opening, permissions
from gorbot.proctor.commands.request import Command, Request
from gorbot.proctor.commands.verbs import (
    given_name,
    narrowed,
    require_channel,
    require_heeded,
    require_proof_to_stake,
    run_verb,
)
from gorbot.proctor.enrolling import character_of
from gorbot.proctor.journalled import Held
from gorbot.proctor.naming import require_living
from gorbot.rules.names import Names
from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.text import clip, squash, suggest, words
from gorbot.rules.typed_terms import split_terms, unquote
from gorbot.standings.arranged import is_news, not_lately
from gorbot.standings.titles import events as ev
from gorbot.standings.titles.flow import require_rested
from gorbot.standings.titles.state import Title

MAX_TITLES = 20  # in a channel
MAX_EVER = 200  # the retired too
REIGNS_SHOWN = 4


def _key(name: str) -> str:
    return squash(re.sub(r"(?i)^(?:for\s+)?(?:the\s+)?", "", unquote(name)))


def _matching(request: Request, typed: str, exactly: bool = False) -> list[Held[Title]]:
    offered, key = request.app.titles.offered(request.network, request.channel), _key(typed)
    same = [held for held in offered if _key(held.state.name) == key]
    return same if same or exactly else [held for held in offered if not key or key in words(held.state.name)]


def called(request: Request, typed: str, *preferences: Callable[[Held[Title]], object]) -> Held[Title]:
    found = narrowed(_matching(request, typed), *preferences)
    if len(found) == 1:
        return found[0]
    names = [
        held.state.name for held in found or request.app.titles.offered(request.network, request.channel)
    ]
    key = "title.which" if found else "title.unknown" if names else "title.none"
    raise Refusal(key, typed=clip(typed), options=suggest(typed, names))


def _title_and_name(request: Request, example: str) -> tuple[Held[Title], str]:
    """`Sword of Ar to Tarl`. Both may have several words."""
    parts = request.args.split()[:20]
    if not parts:
        raise Refusal("command.usage", example=example)
    sizes = [n for n in range(len(parts), 0, -1) if _matching(request, " ".join(parts[:n]), exactly=True)]
    if sizes == [len(parts)]:
        raise Refusal("command.usage", example=example)
    size = sizes[0] if sizes else len(parts) - 1
    title, name = re.sub(r"(?i)(?:^|\s)to$", "", " ".join(parts[:size])), " ".join(parts[size:])
    return called(request, title), unquote(re.sub(r"(?i)^to\s+", "", name))


def _is_theirs(request: Request, one: ev.Contender | None) -> bool:
    return one is not None and one.character in request.app.owners.characters(request.person)


def _require_proctor(request: Request, held: Held[Title]) -> None:
    permissions.require_presiding(request.network, request.user, held.channel)
    if request.app.titles.role(held.state, request.person):
        raise Refusal("title.own_challenge")


def new(request: Request) -> None:
    app, network, channel = request.app, request.network, require_channel(request, "title new")
    permissions.require_presiding(network, request.user, channel)
    named, typed = split_terms(request.args)
    conditions = arranging.read_conditions(app, network, channel, typed, ("name",))
    name = given_name(request, named or typed.get("name", ""), "title new NAME")
    if _matching(request, name, exactly=True):
        raise Refusal("title.exists", title=name)
    if (
        len(app.titles.offered(network, channel)) >= MAX_TITLES
        or len(app.titles.held_in(network, channel)) >= MAX_EVER
    ):
        raise Refusal("title.too_many", limit=MAX_TITLES, ever=MAX_EVER)
    number = app.titles.stored.last_number() + 1
    opened = ev.Opened(number=number, channel=channel, name=name, conditions=conditions, by=request.user.nick)
    app.titles.open(network, channel, opened)


def award(request: Request) -> None:
    app, network = request.app, request.network
    held, typed = _title_and_name(request, "title award TITLE NICK")
    _require_proctor(request, held)
    known = [one for one in app.characters.called(network.name, typed) if one.person and not one.died_in]
    if len(known) == 1 and not network.link.user(typed):
        character, name = known[0], known[0].name
    else:
        user = network.member(typed, held.channel)
        character = character_of(app, network, user)
        name = character.fighting_name(user.nick)
        require_living(app, network, user, character)
    if character.person == request.require_person():
        raise Refusal("title.self")
    if held.state.holder and held.state.holder.character in app.characters.with_aliases(character.id):
        raise Refusal("title.holds_already", name=name, title=held.state.name)
    app.titles.add(
        held, ev.Awarded(holder=ev.Contender(name=name, character=character.id), by=request.user.nick)
    )


def vacate(request: Request, why: Literal["ruled", "retired"]) -> None:
    if not request.args:
        raise Refusal("command.usage", example=f"title {'vacate' if why == 'ruled' else 'retire'} TITLE")
    held = called(request, request.args)
    _require_proctor(request, held)
    request.app.titles.add(held, ev.Vacated(why=why, by=request.user.nick))


def drop(request: Request) -> None:
    held, typed = _title_and_name(request, "title drop TITLE NAME")
    _require_proctor(request, held)
    queue = {one.name: one for one in held.state.queue}
    challenger = queue[Names(queue).require(typed)]
    request.app.titles.add(held, ev.Unqueued(challenger=challenger, why="dropped", by=request.user.nick))


def challenge(request: Request) -> None:
    app, network = request.app, request.network
    by_holder = [
        held
        for held in app.titles.offered(network, request.channel)
        if held.state.holder and squash(held.state.holder.name) == squash(request.args)
    ]
    held = (
        by_holder[0]
        if len(by_holder) == 1 and not _matching(request, request.args)
        else called(request, request.args)
    )
    title, character = held.state, character_of(app, network, request.user)
    require_heeded(request, held)
    request.require_person()
    if any(_is_theirs(request, one) for one in (title.holder, *title.queue)):
        raise Refusal(
            "title.yours" if _is_theirs(request, title.holder) else "title.queued_already", title=title.name
        )
    for other in app.owners.characters(request.person):
        require_rested(title, other, app.clock())
    enrolling, name = (
        arranging.enrolment(app, network, held.channel, title.opened.conditions),
        character.fighting_name(request.user.nick),
    )
    enrolling.check_account(request.user)
    arranging.equipped(
        enrolling, title.opened.conditions, enrolling.place(request.user, character, name, name), {}
    )
    opening.require_may_challenge(app, network, held.channel, character)
    app.titles.add(held, ev.Queued(challenger=ev.Contender(name=name, character=character.id)))
    if len(held.state.queue) > 1 or not request.channel:
        request.reply(note("title.queued", name=name, title=title.name, place=len(held.state.queue)))


def withdraw(request: Request) -> None:
    held = called(request, request.args, lambda one: any(_is_theirs(request, c) for c in one.state.queue))
    own = next((one for one in held.state.queue if _is_theirs(request, one)), None)
    if own is None:
        raise Refusal("title.not_queued", title=held.state.name)
    require_proof_to_stake(request, held.state.opened.conditions, own.character)
    request.app.titles.add(held, ev.Unqueued(challenger=own, why="withdrew"))
    request.acknowledge(note("title.unqueued", title=held.state.name))


def give_up(request: Request) -> None:
    held = called(request, request.args, lambda one: _is_theirs(request, one.state.holder))
    if not _is_theirs(request, held.state.holder):
        raise Refusal("title.not_holder", title=held.state.name)
    if not request.args:
        raise Refusal("title.sure", title=held.state.name)
    assert held.state.holder is not None
    request.require_proof(request.app.characters.get(held.state.holder.character))
    request.app.titles.add(held, ev.Conceded() if held.state.challenge else ev.Vacated(why="yielded"))


def _role(request: Request, held: Held[Title]) -> ev.Role | None:
    challenge = held.state.challenge
    return None if challenge and challenge.fight else request.app.titles.role(held.state, request.person)


def is_awaited(request: Request) -> bool:
    return any(_role(request, held) for held in request.app.titles.offered(request.network, request.channel))


def answer(request: Request, accepting: bool) -> bool:
    """A holder's plain `!accept` or `!decline`. False if no title awaits one."""
    offered = request.app.titles.offered(request.network, request.channel)
    asked = [held for held in offered if _role(request, held) == "holder"]
    if not asked or not request.marked:
        return False
    if not accepting or request.args or len(asked) > 1 or asked[0].state.opened.conditions.terms.high_stakes:
        raise Refusal("title.how_to_answer", title=asked[0].state.name)
    _take_up(request, asked[0], now=True)
    return True


def take_up(request: Request, now: bool) -> None:
    _take_up(request, called(request, request.args, partial(_role, request)), now)


def _take_up(request: Request, held: Held[Title], now: bool) -> None:
    titles, time, role, challenge = (
        request.app.titles,
        request.app.clock(),
        _role(request, held),
        held.state.challenge,
    )
    if role is None or challenge is None:
        request.acknowledge(note("title.nothing_due", title=held.state.name))
        return
    require_heeded(request, held, playing=True)
    require_proof_to_stake(request, held.state.opened.conditions, held.state.contenders()[role].character)
    news = now and is_news(challenge.ready, role, time)
    titles.add(
        held,
        *[ev.Answered()] * (role == "holder" and not challenge.answered),
        *[ev.Readied(role=role)] * news,
    )
    title, pair = held.state, held.state.contenders()
    if (
        title.challenge is None or role not in pair
    ):  # one of them is dead or gone, and the channel has been told
        return
    other = pair["holder" if role == "challenger" else "challenger"]
    here = arranging.user_behind(request.app, request.network, held.channel, other.character)
    if not now:
        request.acknowledge(note("title.answered", owed=title_news.owed(title, time)))
    elif not_lately(title.challenge.willing if here else title.challenge.ready, pair, time):
        request.acknowledge(note("arranged.noted"), note("arranged.waiting", name=other.name))
        said = note("title.foe_ready", name=pair[role].name, title=title.name, channel=held.channel)
        titles.announce(held, [News(said, other.character, summons=True)] * news)
    else:
        try:
            titles.open_fight(held)
        except Refusal as refusal:
            request.acknowledge(note("arranged.not_yet"), refusal.note)


def decline(request: Request) -> None:
    raise Refusal(
        "title.how_to_answer", title=called(request, request.args, partial(_role, request)).state.name
    )


def titles(request: Request) -> None:
    offered, say = request.app.titles.offered(request.network, request.channel), request.network.voice.say
    if request.args or len(offered) < 2:
        said = _in_full(called(request, request.args).state, request.app.clock())
    else:
        said = [_in_short(held.state) for held in offered] + [note("title.more")]
    for line in wrap(
        [say(one) for one in said], " ", request.network.link.width(request.channel or request.user.nick)
    ):
        request.reply(line)


def _in_short(title: Title) -> Note:
    reign = title_news.told_reign(title.reign) if title.reign else note("title.is_vacant")
    return note("title.one", title=title.name, reign=reign)


def _in_full(title: Title, now: int) -> list[Note]:
    earlier = [title_news.told_reign(reign) for reign in title.reigns[::-1] if reign is not title.reign]
    waiting = [one.name for one in title.queue[bool(title.challenge) :]]
    return [
        _in_short(title),
        note("title.terms", terms=conditions_of(title.opened.conditions), owed=title_news.owed(title, now)),
        *[note("title.waiting", names=some(waiting))] * bool(waiting),
        *[note("title.earlier", count=len(earlier), reigns=earlier[:REIGNS_SHOWN])] * bool(earlier),
    ]


_VERBS: dict[str, Callable[[Request], None]] = {
    "": titles,
    "challenge": challenge,
    "accept": partial(take_up, now=False),
    "ready": partial(take_up, now=True),
    "decline": decline,
    "withdraw": withdraw,
    "yield": give_up,
    "new": new,
    "award": award,
    "vacate": partial(vacate, why="ruled"),
    "retire": partial(vacate, why="retired"),
    "drop": drop,
}
_ALSO = {
    "list": "",
    "show": "",
    "create": "new",
    "answer": "accept",
    "leave": "withdraw",
    "give": "award",
    "strip": "vacate",
}

COMMANDS = (
    Command(
        "title",
        lambda request: run_verb(request, "title", _VERBS, _ALSO),
        "title challenge First Sword",
        answers_a_summons=True,
    ),
    Command("titles", titles, "titles", ("champions",), only_tells=True),
)

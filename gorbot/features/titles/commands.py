"""The commands that make titles, challenge for them and list them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Literal

from gorbot.base.messages import Message
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import squash
from gorbot.commands.request import Command, Request
from gorbot.commands.stakes import require_in_sight
from gorbot.commands.verbs import (
    given_name,
    require_channel,
    require_heeded,
    require_proof_to_stake,
    run_verb,
)
from gorbot.engine import arranging, opening, permissions
from gorbot.engine.enrolling import character_of
from gorbot.engine.journalled import Held
from gorbot.engine.people.naming import require_living
from gorbot.engine.slain import require_unslain
from gorbot.features.titles import news as title_news
from gorbot.features.titles.model import events as ev
from gorbot.features.titles.model.flow import require_rested
from gorbot.features.titles.model.state import Title
from gorbot.features.titles.service import Titles
from gorbot.fights.arranged import is_news, not_lately
from gorbot.rules.names import Names
from gorbot.rules.typed_terms import split_terms, unquote
from gorbot.wording.news import News, conditions_of, some

MAX_TITLES = 20  # in a channel
MAX_EVER = 200  # the retired too
REIGNS_SHOWN = 4


def called(request: Request, typed: str, *preferences: Callable[[Held[Title]], object]) -> Held[Title]:
    return request.feature(Titles).called(request.network, request.channel, typed, *preferences)


def _title_and_name(request: Request, example: str) -> tuple[Held[Title], str]:
    """Read a title and a name, as in `Sword of Ar to Tarl`. Both may have several words."""
    titles = request.feature(Titles)
    parts = request.args.split()[:20]
    if not parts:
        raise Refusal("command.usage", example=example)
    sizes = [
        n
        for n in range(len(parts), 0, -1)
        if titles.matching(request.network, request.channel, " ".join(parts[:n]), exactly=True)
    ]
    if sizes == [len(parts)]:
        raise Refusal("command.usage", example=example)
    size = sizes[0] if sizes else len(parts) - 1
    title, name = re.sub(r"(?i)(?:^|\s)to$", "", " ".join(parts[:size])), " ".join(parts[size:])
    return called(request, title), unquote(re.sub(r"(?i)^to\s+", "", name))


def _is_theirs(request: Request, one: ev.Contender | None) -> bool:
    return one is not None and one.character in request.engine.owners.characters(request.person)


def _require_proctor(request: Request, held: Held[Title]) -> None:
    permissions.require_presiding(request.network, request.user, held.channel)
    if request.feature(Titles).role(held.state, request.person):
        raise Refusal("title.own_challenge")


def new(request: Request) -> None:
    titles = request.feature(Titles)
    engine, network, channel = request.engine, request.network, require_channel(request, "title new")
    permissions.require_presiding(network, request.user, channel)
    named, typed = split_terms(request.args)
    conditions = arranging.read_conditions(engine, network, channel, typed, ("name",))
    name = given_name(request, named or typed.get("name", ""), "title new NAME")
    if titles.matching(request.network, request.channel, name, exactly=True):
        raise Refusal("title.exists", title=name)
    offered, ever = titles.offered(network, channel), titles.held_in(network, channel)
    if len(offered) >= MAX_TITLES or len(ever) >= MAX_EVER:
        raise Refusal("title.too_many", limit=MAX_TITLES, ever=MAX_EVER)
    number = titles.journals.last_number() + 1
    opened = ev.Opened(
        number=number,
        channel=channel,
        channel_name=request.network.rooms.names.get(channel, ""),
        name=name,
        conditions=conditions,
        by=request.user.nick,
    )
    titles.open(network, channel, opened)


def award(request: Request) -> None:
    engine, network = request.engine, request.network
    held, typed = _title_and_name(request, "title award TITLE NICK")
    _require_proctor(request, held)
    known = [one for one in engine.characters.called(network.name, typed) if one.person and not one.died_in]
    if len(known) == 1 and not network.link.user(typed):
        character, name = known[0], known[0].name
        require_unslain(engine, character)
    else:
        user = network.member(typed, held.channel)
        character = character_of(engine, network, user)
        name = character.fighting_name(network.link.name_of(user))
        require_living(engine, network, user, character)
    if character.person == request.require_person():
        raise Refusal("title.self")
    if held.state.holder and held.state.holder.character in engine.characters.with_aliases(character.id):
        raise Refusal("title.holds_already", name=name, title=held.state.name)
    request.feature(Titles).add(
        held, ev.Awarded(holder=ev.Contender(name=name, character=character.id), by=request.user.nick)
    )


def vacate(request: Request, why: Literal["ruled", "retired"]) -> None:
    if not request.args:
        raise Refusal("command.usage", example=f"title {'vacate' if why == 'ruled' else 'retire'} TITLE")
    held = called(request, request.args)
    _require_proctor(request, held)
    request.feature(Titles).add(held, ev.Vacated(why=why, by=request.user.nick))


def drop(request: Request) -> None:
    held, typed = _title_and_name(request, "title drop TITLE NAME")
    _require_proctor(request, held)
    queue = {one.name: one for one in held.state.queue}
    challenger = queue[Names(queue).require(typed)]
    request.feature(Titles).add(held, ev.Unqueued(challenger=challenger, why="dropped", by=request.user.nick))


def challenge(request: Request) -> None:
    titles = request.feature(Titles)
    engine, network = request.engine, request.network
    by_holder = [
        held
        for held in titles.offered(network, request.channel)
        if held.state.holder and squash(held.state.holder.name) == squash(request.args)
    ]
    if len(by_holder) == 1 and not titles.matching(network, request.channel, request.args):
        held = by_holder[0]
    else:
        held = called(request, request.args)
    title, character = held.state, character_of(engine, network, request.user)
    require_heeded(request, held)
    request.require_person()
    if any(_is_theirs(request, one) for one in (title.holder, *title.queue)):
        raise Refusal(
            "title.yours" if _is_theirs(request, title.holder) else "title.queued_already", title=title.name
        )
    for other in engine.owners.characters(request.person):
        require_rested(title, other, engine.clock())
    enrolling = arranging.enrolment(engine, network, held.channel, title.opened.conditions)
    name = character.fighting_name(request.user.nick)
    enrolling.check_account(request.user)
    arranging.equipped(
        enrolling, title.opened.conditions, enrolling.place(request.user, character, name, name), {}
    )
    opening.require_may_challenge(engine, network, held.channel, character)
    require_in_sight(request, held.venue, title.opened.conditions.terms)
    titles.add(held, ev.Queued(challenger=ev.Contender(name=name, character=character.id)))
    if len(held.state.queue) > 1 or not request.channel:
        request.reply(note("title.queued", name=name, title=title.name, place=len(held.state.queue)))


def withdraw(request: Request) -> None:
    held = called(request, request.args, lambda one: any(_is_theirs(request, c) for c in one.state.queue))
    own = next((one for one in held.state.queue if _is_theirs(request, one)), None)
    if own is None:
        raise Refusal("title.not_queued", title=held.state.name)
    require_proof_to_stake(request, held.state.opened.conditions, own.character)
    request.feature(Titles).add(held, ev.Unqueued(challenger=own, why="withdrew"))
    request.acknowledge(note("title.unqueued", title=held.state.name))


def give_up(request: Request) -> None:
    held = called(request, request.args, lambda one: _is_theirs(request, one.state.holder))
    if not _is_theirs(request, held.state.holder):
        raise Refusal("title.not_holder", title=held.state.name)
    if not request.args:
        raise Refusal("title.sure", title=held.state.name)
    assert held.state.holder is not None
    request.require_proof(request.engine.characters.get(held.state.holder.character))
    request.feature(Titles).add(held, ev.Conceded() if held.state.challenge else ev.Vacated(why="yielded"))


def _role(request: Request, held: Held[Title]) -> ev.Role | None:
    challenge = held.state.challenge
    return None if challenge and challenge.fight else request.feature(Titles).role(held.state, request.person)


def is_awaited(request: Request) -> bool:
    titles = request.feature(Titles)
    return any(_role(request, held) for held in titles.offered(request.network, request.channel))


def answer(request: Request, accepting: bool) -> bool:
    """Take a holder's plain `!accept` or `!decline`. Return False if no title awaits one."""
    offered = request.feature(Titles).offered(request.network, request.channel)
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
    titles, time = request.feature(Titles), request.engine.clock()
    role, challenge = _role(request, held), held.state.challenge
    if role is None or challenge is None:
        request.acknowledge(note("title.nothing_due", title=held.state.name))
        return
    require_heeded(request, held, playing=True)
    require_proof_to_stake(request, held.state.opened.conditions, held.state.contenders()[role].character)
    require_in_sight(request, held.venue, held.state.opened.conditions.terms)
    news = now and is_news(challenge.ready, role, time)
    answered = [ev.Answered()] if role == "holder" and not challenge.answered else []
    readied = [ev.Readied(role=role)] if news else []
    titles.add(held, *answered, *readied)
    title, pair = held.state, held.state.contenders()
    if title.challenge is None or role not in pair:
        return  # one of them is dead or gone, and the channel has been told
    other = pair["holder" if role == "challenger" else "challenger"]
    here = arranging.user_behind(request.engine, request.network, held.channel, other.character)
    if not now:
        request.acknowledge(note("title.answered", owed=title_news.owed(title, time)))
    elif not_lately(title.challenge.willing if here else title.challenge.ready, pair, time):
        request.acknowledge(note("arranged.noted"), note("arranged.waiting", name=other.name))
        said = note("title.foe_ready", name=pair[role].name, title=title.name, channel=held.channel)
        titles.announce(held, [News(said, other.character, summons=True)] if news else [])
    else:
        try:
            titles.open_fight(held)
        except Refusal as refusal:
            request.acknowledge(note("arranged.not_yet"), refusal.note)


def decline(request: Request) -> None:
    raise Refusal(
        "title.how_to_answer", title=called(request, request.args, partial(_role, request)).state.name
    )


def show(request: Request) -> None:
    offered = request.feature(Titles).offered(request.network, request.channel)
    if request.args or len(offered) < 2:
        said = _in_full(called(request, request.args).state, request.engine.clock())
    else:
        said = [_in_short(held.state) for held in offered] + [note("title.more")]
    request.show(Message(items=tuple(map(request.network.voice.say, said))))


def _in_short(title: Title) -> Note:
    reign = title_news.told_reign(title.reign) if title.reign else note("title.is_vacant")
    return note("title.one", title=title.name, reign=reign)


def _in_full(title: Title, now: int) -> list[Note]:
    earlier = [title_news.told_reign(reign) for reign in title.reigns[::-1] if reign is not title.reign]
    waiting = [one.name for one in (title.queue[1:] if title.challenge else title.queue)]
    return [
        _in_short(title),
        note("title.terms", terms=conditions_of(title.opened.conditions), owed=title_news.owed(title, now)),
        *([note("title.waiting", names=some(waiting))] if waiting else []),
        *([note("title.earlier", count=len(earlier), reigns=earlier[:REIGNS_SHOWN])] if earlier else []),
    ]


_VERBS: dict[str, Callable[[Request], None]] = {
    "": show,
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
        takes="[action] [details]",
        actions=_VERBS,
        answers_a_summons=True,
        awaits=is_awaited,
        answers=answer,
    ),
    Command("titles", show, "titles", ("champions",), takes="[title]", only_tells=True),
)

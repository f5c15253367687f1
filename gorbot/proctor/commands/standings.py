"""Records and ladders."""

import re
from itertools import takewhile

from gorbot.proctor.commands.request import Command, Request
from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.text import clip, pick
from gorbot.rules.typed_terms import check_known, split_terms, unquote
from gorbot.store.characters import Character

LADDER_LENGTH = 10
_VERSUS = re.compile(r"\s+(?:vs?\.?|versus|against)\s+", re.IGNORECASE)


def _character(request: Request, typed: str) -> Character:
    """A character made under this name, else the one played by whoever has the nick, else the last to go by it."""
    app, network, name = request.app, request.network, unquote(typed).rstrip(":,")
    called = app.characters.called(network.name, name) if name else []
    user = network.link.user(name) if name else request.user
    person = network.identities.find(user) if user else None
    playing = app.characters.in_use(person) if person else None
    ranked = sorted(called, key=lambda c: (c.person is not None, c.named, c.verified, c == playing, c.id))
    found = ranked[-1] if ranked else playing
    if found is None:
        raise Refusal("record.none", name=clip(name) or request.user.nick)
    return found


def _marked(name: str, verified: bool, died_in: int | None) -> Note:
    return note(
        "record.name",
        name=name,
        unverified="" if verified else note("record.unverified"),
        dead=note("record.dead") if died_in else "",
    )


def record(request: Request) -> None:
    first, *other = _VERSUS.split(f" {request.args}", maxsplit=1)
    character = _character(request, first)
    outcomes = request.app.records.outcomes(character.id)
    name = _marked(character.name, character.verified, character.died_in)
    if not outcomes:
        request.reply(note("record.none", name=name))
        return
    rivals = request.app.records.rivals(character.id, _character(request, other[0]).id if other else None)
    tallies = [
        note("record.rival", name=rival, wins=wins, losses=losses, draws=draws)
        for rival, wins, losses, draws in rivals
    ]
    streak = sum(1 for _ in takewhile(outcomes[0].__eq__, outcomes))
    request.reply(
        note(
            "record.line",
            name=name,
            wins=outcomes.count("win"),
            losses=outcomes.count("loss"),
            draws=outcomes.count("draw"),
            streak=note(f"record.streak.{outcomes[0]}", count=streak),
            rivals=tallies or note("record.never_met"),
        )
    )


def ladder(request: Request) -> None:
    named, typed = split_terms(request.args)
    check_known(typed, ("rules", "city", "caste"))
    packs, network = request.app.library.packs, request.network
    channel = request.channel or network.settings.channels[0]
    rest = []
    for word in named.split():
        if word.startswith(("#", "&")):
            channel = pick("channel", word, {name: name for name in network.settings.channels})
        elif word.lower() in packs:
            typed.setdefault("rules", word)
        else:
            rest.append(word)
    pack = pick(
        "rules", typed.pop("rules", network.settings.room(channel).defaults.get("rules", "gor")), packs
    ).name
    groups = typed | ({"group": unquote(" ".join(rest))} if rest else {})
    rows = request.app.records.top(network.name, channel, pack, groups, LADDER_LENGTH)
    places = [
        note(
            "ladder.place",
            n=n,
            name=row.name + "*" * (not row.verified),
            dead=note("record.dead") if row.died_in else "",
            rating=round(row.rating),
        )
        for n, row in enumerate(rows, 1)
    ]
    title = [channel, pack, *map(clip, groups.values())]
    legend = "" if all(row.verified for row in rows) else note("ladder.legend")
    request.reply(note("ladder.line" if rows else "ladder.empty", title=title, places=places, legend=legend))


COMMANDS = (
    Command("record", record, "record Tarl", ("stats",), only_tells=True),
    Command("ladder", ladder, "ladder city=Ar", ("top", "leaderboard", "rankings"), only_tells=True),
)

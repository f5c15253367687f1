"""The commands that show a character's record, past fights and the ladders."""

import re
from itertools import takewhile

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import MINUTE, clip, pick, span
from gorbot.commands.listing import channel_among, next_page, split_page
from gorbot.commands.request import Command, Request
from gorbot.features.ratings.commands import seasons
from gorbot.features.ratings.queries.seasons import Seasons
from gorbot.features.ratings.service import Ratings
from gorbot.rules.typed_terms import check_known, split_terms, unquote
from gorbot.store.people.characters import Character

LADDER_LENGTH = 10
HISTORY_LENGTH = 5
MAX_NAMESAKES = 2

_VERSUS = re.compile(r"\s+(?:vs?\.?|versus|against)\s+", re.IGNORECASE)


def _characters(request: Request, typed: str) -> list[Character]:
    """List the characters that a name may mean, the likeliest first. One with no record never hides one that has."""
    engine, network, name = request.engine, request.network, unquote(typed).rstrip(":,")
    called = engine.characters.called(network.name, name) if name else []
    user = network.link.user(name) if name else request.user
    person = network.identities.find(user) if user else None
    playing = engine.characters.in_use(person) if person else None
    records = request.feature(Ratings).records
    recorded = [c for c in called if records.outcomes(c.id)]
    if not recorded and playing and records.outcomes(playing.id) and all(c.person != person for c in called):
        return [playing]
    ranked = sorted(
        recorded or called,
        key=lambda c: (c.person is not None, c.verified, c == playing, c.named, c.id),
        reverse=True,
    )
    if ranked:
        return ranked
    if playing is None:
        raise Refusal("record.none", name=clip(name) or request.user.nick)
    return [playing]


def _character(request: Request, typed: str) -> Character:
    return _characters(request, typed)[0]


def _marked(name: str, verified: bool, died_in: int | None) -> Note:
    return note(
        "record.name",
        name=name,
        unverified="" if verified else note("record.unverified"),
        dead=note("record.dead") if died_in else "",
    )


def record(request: Request) -> None:
    first, *other = _VERSUS.split(f" {request.args}", maxsplit=1)
    character, *namesakes = _characters(request, first)
    records = request.feature(Ratings).records
    outcomes = records.outcomes(character.id)
    name = _marked(character.name, character.verified, character.died_in)
    if not outcomes:
        request.reply(note("record.none", name=name), *request.about(character))
        return
    rivals = records.rivals(character.id, _character(request, other[0]).id if other else None)
    tallies = [
        note("record.rival", name=rival, wins=wins, losses=losses, draws=draws)
        for rival, wins, losses, draws in rivals
    ]
    unrated = records.unrated(character.id)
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
        ),
        *([note("record.unrated", count=unrated)] if unrated else []),
        *request.about(character),
        *(_namesake(request, other) for other in namesakes[:MAX_NAMESAKES]),
    )


def _namesake(request: Request, character: Character) -> Note:
    outcomes = request.feature(Ratings).records.outcomes(character.id)
    wins, losses, draws = (outcomes.count(outcome) for outcome in ("win", "loss", "draw"))
    name = _marked(character.name, character.verified, character.died_in)
    return note("record.namesake", name=name, wins=wins, losses=losses, draws=draws)


def history(request: Request) -> None:
    page, name = split_page(request.args)
    character = _character(request, "" if name.lower() == "me" else name) if name else None
    channel = None if character else request.channel
    skip = (page - 1) * HISTORY_LENGTH
    rows = request.engine.listings.history(
        request.network.name,
        channel,
        character.id if character else None,
        skip,
        HISTORY_LENGTH + 1,
        party=request.person if request.user.invited else None,
    )
    listed = []
    for row in rows[:HISTORY_LENGTH]:
        names = [
            name for name, party in request.engine.journals.parties(row.id).items() if party.role == "fighter"
        ]
        age = span(max(MINUTE, request.engine.clock() - row.ended_at))
        listed.append(
            note(
                "history.one",
                fight=f"F{row.id}",
                names=clip((" v " if len(names) == 2 else ", ").join(names)),
                result=clip(row.result),
                unrated=note("history.unrated") if request.engine.listings.is_unrated(row.id) else "",
                ago=re.split(r"(?<=[a-z])", age)[0],
            )
        )
    onward = f"history {clip(name)} {page + 1}"
    more = note("history.more", command=onward) if len(rows) > HISTORY_LENGTH else ""
    request.reply(
        note(
            "history.line" if rows else "history.none" if page == 1 else "history.past_end",
            fights=listed,
            more=more,
        )
    )


def ladder(request: Request) -> None:
    channel, text = channel_among(request)
    page, asked = split_page(seasons.with_name_quoted(request, channel, text))
    named, typed = split_terms(asked, searching=True)
    check_known(typed, ("rules", "city", "caste", "season"))
    packs, network = request.engine.library.packs, request.network
    season_typed = typed.pop("season", None)
    season = seasons.asked_for(request, channel, season_typed)
    rest = []
    for word in named.split():
        if word.lower() in packs:
            typed.setdefault("rules", word)
        else:
            rest.append(word)
    pack = pick("rules", typed.pop("rules", network.room(channel).defaults.get("rules", "gor")), packs).name
    groups = typed | ({"group": unquote(" ".join(rest))} if rest else {})
    skip = (page - 1) * LADDER_LENGTH
    if season:
        rows = Seasons(request.engine.db).ladder(season, pack, LADDER_LENGTH + 1, skip, groups)
    else:
        rows = request.feature(Ratings).records.top(
            network.name, channel, pack, groups, LADDER_LENGTH + 1, skip
        )
    onward = next_page(request, "ladder", channel, seasons.with_name_quoted(request, channel, asked), page)
    more = [onward] if rows[LADDER_LENGTH:] else []
    rows = rows[:LADDER_LENGTH]
    places = [
        note(
            "ladder.place",
            n=n,
            name=row.name if row.verified else f"{row.name}*",
            dead=note("record.dead") if row.died_in else "",
            rating=round(row.rating),
        )
        for n, row in enumerate(rows, skip + 1)
    ]
    closed = season is not None and season.ended_at is not None
    when = [note("season.closed_title" if closed else "season.title", name=season.name)] if season else []
    if season_typed and not season:
        when = [note("season.all_time")]
    title: list[str | Note] = [channel, pack, *when, *map(clip, groups.values())]
    empty = "season.nobody" if closed else "ladder.empty"
    legend = "" if all(row.verified for row in rows) else note("ladder.legend")
    request.reply(
        note(
            "ladder.line" if rows else empty if page == 1 else "ladder.past_end",
            title=title,
            places=places,
            legend=legend,
        ),
        *more,
        *([note("season.see_all")] if season and not season_typed else []),
    )


COMMANDS = (
    Command("record", record, "record Tarl", ("stats",), takes="[name]", only_tells=True),
    Command("history", history, "history Tarl", takes="[name]", only_tells=True),
    Command(
        "ladder",
        ladder,
        "ladder city=Ar",
        ("top", "leaderboard", "rankings"),
        takes="[terms]",
        only_tells=True,
    ),
)

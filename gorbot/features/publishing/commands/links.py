"""The commands that give a link to the site, and take a fight off it."""

import re

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import span, words
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.engine.shares import is_practice
from gorbot.engine.sittings import Sitting
from gorbot.features.publishing.service import LINK_LIFE, Publishing
from gorbot.platforms.seam import Priority
from gorbot.store.publication import Publication

MAX_UNLISTED = 20  # in one command

_FILLER = {
    "please",
    "pls",
    "to",
    "for",
    "of",
    "the",
    "this",
    "that",
    "my",
    "our",
    "it",
    "fight",
    "duel",
    "and",
}


def _numbers(request: Request, example: str) -> list[int]:
    """Read the fights that are named, each as `F12`, `12` or its address. Words such as `this fight` name none."""
    typed = re.sub(r"https?://\S+/fights/(F[0-9]+)\S*", r"\1", request.args)
    ids = [re.fullmatch(r"f?([0-9]{1,9})", word) for word in words(typed) if word not in _FILLER]
    if not all(ids):
        raise Refusal("command.usage", example=example)
    request.args = ""
    return list(dict.fromkeys(int(match[1]) for match in ids if match))


def _why_not_public(request: Request, sitting: Sitting) -> Note | None:
    fight, channel = sitting.fight, sitting.channel
    if request.network.room(channel).publish == "off":
        key = "link.off"
    elif Publication(request.engine.db).level_of(fight.number):
        return None
    elif is_practice(list(fight.players.values())[:2]):
        key = "link.spar"
    elif not (fight.publish or fight.unlisted):
        key = "link.earlier"
    elif fight.publish and fight.game is None:
        key = "link.never_began" if fight.ended else "link.not_begun"
    else:
        key = "link.unlisted"
    return note(key, fight=fight.id, channel=channel)


def _of_series(request: Request, letter: str, number: int) -> Note:
    """Give the link to a tournament or a title, or say why there is none."""
    web, name = request.engine.settings.web, f"{letter}{number}"
    stored = request.engine.series_journals()[letter]
    row, noun = stored.row(number), stored.series.noun
    if web is None:
        return note("link.no_site")
    if row is None or row.network != request.network.name:
        raise Refusal("journal.unknown", noun=noun, id=name)
    channel = request.network.spelling(row.channel)
    if request.network.room(channel).publish == "off":
        return note("link.off", fight=name, channel=channel)
    if letter == "T" and not row.publish:
        return note("link.earlier", fight=name, channel=channel)
    return note("link.public", fight=name, url=f"{web.url}/{noun}s/{name}")


def link(request: Request) -> None:
    if series := re.fullmatch(r"\W*([TC])([0-9]{1,9})\W*", request.args.upper()):
        request.reply(_of_series(request, series[1], int(series[2])))
        return
    web = request.engine.settings.web
    home = note("link.home", url=f"{web.url}/") if web else note("link.no_site")
    if not re.search("[0-9]", request.args) and set(words(request.args)) - _FILLER:  # `!link ladder`
        request.reply(home)
        return
    numbers = _numbers(request, "link F12")
    if len(numbers) > 1:
        raise Refusal("command.usage", example="link F12")
    request.number = next(iter(numbers), None)
    try:
        sitting = which_fight.any_fight(request)
    except which_fight.NoSuchFight:
        request.reply(home)
        return
    fight = sitting.fight
    if web is None:
        raise Refusal("link.no_site_for", fight=fight.id)
    hidden, gives_links = _why_not_public(request, sitting), request.engine.settings.gives_links
    public = note("link.public", fight=fight.id, url=f"{web.url}/fights/{fight.id}")
    if request.channel and not request.unseen:
        offer = [note("link.ask_in_private", fight=fight.id)] if hidden and gives_links else []
        request.reply(hidden or public, *offer)
        return
    try:
        permissions.require_reader(sitting, request.user, request.person)
        request.require_proof_or_rank(sitting)
    except Refusal as refusal:
        request.reply(*((hidden, refusal.note) if hidden else (public,)))
        return
    if not gives_links:
        request.reply(*((hidden, note("link.no_private", fight=fight.id)) if hidden else (public,)))
        return
    if not hidden:  # in a line of its own, so that nobody passes on the wrong one
        request.reply(public, priority=Priority.ANSWER)
    url = request.feature(Publishing).private_link(
        sitting, request.network.identities.require_proven(request.user)
    )
    key = "link.private" if fight.ended else "link.private_running"
    # A reply never enters the outbox, so the token is never on disk.
    request.reply(note(key, fight=fight.id, time=span(LINK_LIFE), url=url), priority=Priority.ANSWER)


def _meant(request: Request) -> int:
    """Find the fight that a bare `!unlist` means. It cannot be undone, so one that they only watch is never chosen."""
    engine, person = request.engine, request.person
    candidates = [sitting for sitting in which_fight.nearby_fights(request) if sitting.name_of(person)]
    candidates = candidates or engine.open_fights.of(person)
    if not candidates:
        ruled = [sitting for sitting in which_fight.nearby_fights(request) if request.is_proctor(sitting)]
        last = person and engine.journals.last_fight_of(person)
        if last and not ruled:
            return last
        candidates = [] if last else ruled
    return which_fight.choose(request, candidates, "unlist.which", lambda one: one.fight.publish).fight.number


def _is_a_party(request: Request, number: int) -> bool:
    parties = request.engine.journals.parties(number).values()
    return request.person is not None and any(party.person == request.person for party in parties)


def _require_say(request: Request, number: int) -> str:
    """Refuse anyone but a party or a proctor, and give the channel. It reads no journal, which may be damaged."""
    network = request.network
    key = Publication(request.engine.db).channel_of(network.name, number)
    if key is None:
        raise Refusal("fight.unknown", fight=f"F{number}")
    channel = network.spelling(key)
    if not _is_a_party(request, number) and not network.presides(request.user, channel):
        raise Refusal("unlist.not_yours", fight=f"F{number}")
    return channel


def unlist(request: Request) -> None:
    engine, numbers = request.engine, _numbers(request, "unlist F12") or [_meant(request)]
    if len(numbers) > MAX_UNLISTED:
        raise Refusal("void.too_many", limit=MAX_UNLISTED)
    channels = {number: _require_say(request, number) for number in numbers}  # before any is changed
    said = []
    for number, channel in channels.items():
        done = request.feature(Publishing).unlist(number)
        if done and channel in request.network.settings.channels and not _is_a_party(request, number):
            request.network.rooms.record(channel, request.user, "unlist", f"F{number}")
        if done and number in engine.open_fights.sittings and channel == request.channel:
            continue  # the fight has said so
        said.append(note("unlist.done" if done else "unlist.already", fight=f"F{number}"))
    if said:
        request.reply(*said, priority=Priority.ANSWER)


COMMANDS = (
    Command("link", link, "link F12", takes="[fight]", only_tells=True),
    Command("unlist", unlist, "unlist F12", takes="[fights]", in_play=True, any_match_may=True),
)

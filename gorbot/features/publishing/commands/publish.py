"""The `publish` command, by which a writer releases their own words to the public."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from gorbot.base.messages import Choice, Message
from gorbot.base.notes import Note, Refusal, note
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine.people.giving_phrases import require_own_say
from gorbot.engine.sittings import Sitting
from gorbot.features.publishing.releasing import read_lines
from gorbot.features.publishing.service import Publishing
from gorbot.platforms.seam import Priority
from gorbot.store.history import LoggedMessages
from gorbot.store.people.visitors import Visitors
from gorbot.store.publication import Publication
from gorbot.store.releases import ReleasedWords
from gorbot.transcripts.gate import Written

PAGE = 25  # lines

_LIST = re.compile(r"(?:page )?(?P<page>[1-9][0-9]{0,3})?")
_RELEASE = re.compile(
    r"yes(?: (?:except(?: for)?|but not)(?: lines?)?(?P<kept>(?: (?:and )?[0-9]{1,6}(?:-[0-9]{1,6})?)+))?"
)
_ONLY = re.compile(r"only(?: line)? (?P<place>[0-9]{1,6})")


def publish(request: Request) -> None:
    request.take_id()
    asked = " ".join(re.sub(r"[,;:!#]|\.(?![0-9])|\bplease\b", " ", request.args.lower()).split())
    if asked in ("live", "off", "live off"):
        if asked == "live":
            require_own_say(request.network, request.user)
        _set_live(request, asked == "live")
    elif listing := _LIST.fullmatch(asked):
        _list(request, _their_fight(request), int(listing["page"] or 1))
    elif (only := _ONLY.fullmatch(asked)) and request.number is not None:
        _release_one(request, _their_fight(request), int(only["place"]))
    elif (release := _RELEASE.fullmatch(asked)) and request.number is not None:  # never a guess at which
        _release(request, _their_fight(request), release["kept"] or "")
    else:
        raise Refusal("publish.usage")


def _set_live(request: Request, live: bool) -> None:
    if live and request.number is not None:
        raise Refusal("publish.live_is_general")
    store = ReleasedWords(request.engine.db)
    if live:
        store.set_live(request.require_proof(), True)
    elif person := request.person:  # stopping needs no proof, and so stops it for all who match
        for who in (person, *request.network.identities.claims.claimants(person)):
            store.set_live(who, False)
    request.acknowledge(note("publish.live" if live else "publish.off"))


def _their_fight(request: Request) -> Sitting:
    if request.number is None and request.person:
        request.number = request.engine.journals.last_fight_of(request.person)
    sitting = which_fight.named_fight(request)
    if sitting is None:
        raise Refusal("log.no_fights")
    if not sitting.name_of(request.person):
        raise Refusal("publish.not_yours", fight=sitting.fight.id)
    request.require_proof(sitting)
    return sitting


def _unreleased(request: Request, sitting: Sitting) -> tuple[dict[int, Written], list[Note]]:
    """Give the lines that they can release from here, and say why there are others that they cannot.

    A line's number stays the same as others are released. A browser that a link signed in may be a thief's, so it
    has a say only over what was written in it.
    """
    engine, fight, identities = request.engine, sitting.fight, request.network.identities
    work = partial(read_lines, engine.settings.data_dir, fight.number)
    lines = engine.background.result((fight.number, fight.length, "words"), work, fight.length)
    states = ReleasedWords(engine.db).states(fight.number)
    on_the_site = Publication(engine.db).level_of(fight.number) == "scenes"
    deleted = LoggedMessages(engine.db).deleted_entries(fight.number)
    in_seat = {
        place: line.written
        for place, line in enumerate(lines.of(request.require_person(), sitting.parties), 1)
        if states.get(line.written.n, "listed") == "listed"
        and not (on_the_site and line.kept_from_before)
        and line.written.n not in deleted
    }
    made = identities.claims.made_by(fight.number, identities.require_proven(request.user))
    theirs = {place: line for place, line in in_seat.items() if made.get(line.n, True)}
    here = theirs
    if request.user.by_link:
        written = Visitors(engine.db).written_in(request.user.by_link, fight.number)
        here = {place: line for place, line in theirs.items() if line.n in written}
    counts = {"publish.unproven": len(in_seat) - len(theirs), "publish.elsewhere": len(theirs) - len(here)}
    return here, [note(key, fight=fight.id, count=count) for key, count in counts.items() if count]


def _nothing(sitting: Sitting, held_back: list[Note]) -> Refusal:
    said = held_back[-1] if held_back else note("publish.nothing", fight=sitting.fight.id)
    return Refusal(said.key, **said.values)


def _where(request: Request, sitting: Sitting) -> Note:
    fight = sitting.fight
    level = Publication(request.engine.db).level_of(fight.number) if fight.game else fight.publish
    on_the_site = level == request.network.room(sitting.channel).publish == "scenes"
    return note("publish.on_the_site" if on_the_site else "publish.off_the_site", fight=fight.id)


def _list(request: Request, sitting: Sitting, page: int) -> None:
    engine, fight = request.engine, sitting.fight
    theirs, held_back = _unreleased(request, sitting)
    unreleased = list(theirs.items())
    pages = -(-len(unreleased) // PAGE)
    if not unreleased:
        raise _nothing(sitting, held_back)
    if page > pages:
        raise Refusal("publish.no_page", fight=fight.id, pages=pages)
    reader = _require_listing_out(request)
    listed = unreleased[(page - 1) * PAGE : page * PAGE]
    ReleasedWords(engine.db).put(fight.number, (line.n for _, line in listed), "listed", reader)
    more = note("publish.more", fight=fight.id, page=page + 1, pages=pages) if page < pages else ""
    plain = request.network.plain

    def offering(said: Note, label: Note, answer: str) -> Message:
        choice = Choice(request.network.voice.say(label), f"!publish {fight.id} {answer}")
        return plain(said)._replace(choices=(choice,))

    messages = [
        plain(note("publish.heading", fight=fight.id, where=_where(request, sitting))),
        *(
            offering(
                note(
                    "publish.action" if line.action else "publish.line",
                    n=place,
                    name=line.writer,
                    text=line.text,
                ),
                note("publish.choice.one", n=place),
                f"only {place}",
            )
            for place, line in listed
        ),
        *map(plain, held_back),
        offering(
            note("publish.how", fight=fight.id, n=listed[-1][0], more=more), note("publish.choice.all"), "yes"
        ),
    ]
    request.feature(Publishing).send_listing(request.network, reader, messages)


def _require_listing_out(request: Request) -> int:
    """Refuse while a listing is still on its way to this connection, and give the person to whom one goes."""
    reader = request.network.identities.require_proven(request.user)
    if request.feature(Publishing).is_listing(reader):
        raise Refusal("publish.listing")
    return reader


def _listed(request: Request, sitting: Sitting) -> tuple[dict[int, int], int]:
    """Give the entry of each line that they have been shown, by its number, and count all that are unreleased."""
    unreleased, held_back = _unreleased(request, sitting)
    if not unreleased:
        raise _nothing(sitting, held_back)
    states = ReleasedWords(request.engine.db).states(sitting.fight.number)
    listed = {place: line.n for place, line in unreleased.items() if line.n in states}
    if not listed:
        raise Refusal("publish.list_first", fight=sitting.fight.id)
    _require_listing_out(request)
    return listed, len(unreleased)


def _release_one(request: Request, sitting: Sitting, place: int) -> None:
    """Release one line. The others stay listed, so that they can follow one by one."""
    listed, unreleased = _listed(request, sitting)
    if place not in listed:
        raise Refusal("publish.not_listed", n=place, fight=sitting.fight.id)
    _make_public(request, sitting, [listed[place]], [listed[place]], unreleased)


def _release(request: Request, sitting: Sitting, kept: str) -> None:
    fight, (listed, unreleased) = sitting.fight, _listed(request, sitting)
    spans = [(int(first), int(last or first)) for first, last in re.findall(r"([0-9]+)(?:-([0-9]+))?", kept)]
    for first, last in spans:  # a slip here would release the very line that was to be kept back
        if first > last or first not in listed or last not in listed:
            raise Refusal("publish.not_listed", n=last if first in listed else first, fight=fight.id)
    chosen = [n for place, n in listed.items() if not any(first <= place <= last for first, last in spans)]
    _make_public(request, sitting, chosen, listed.values(), unreleased)


def _make_public(
    request: Request, sitting: Sitting, chosen: Sequence[int], answered: Iterable[int], unreleased: int
) -> None:
    fight, store = sitting.fight, ReleasedWords(request.engine.db)
    store.drop(fight.number, answered)
    store.put(fight.number, chosen, "chosen", request.network.identities.require_proven(request.user))
    store.revise(fight.number)
    left = unreleased - len(chosen)
    also = [note("publish.left", fight=fight.id, count=left)] if left else []
    request.reply(note("publish.done", fight=fight.id, count=len(chosen)), *also, priority=Priority.ANSWER)


COMMANDS = (
    Command(
        "publish",
        publish,
        "publish F12",
        takes="[fight] [answer]",
        where="private",
        is_confided=True,
        in_play=True,
        any_match_may=True,
    ),
)

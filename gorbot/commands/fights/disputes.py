"""The commands that ask for a fight's log, dispute its result and list the disputes."""

import re
from contextlib import suppress
from functools import partial
from itertools import accumulate
from pathlib import Path

from gorbot.base.messages import Message
from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, words
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.engine.background import NotReady
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.ruling import has_stake
from gorbot.engine.sittings import Sitting
from gorbot.fights import rulings
from gorbot.fights.state import Fight
from gorbot.parsing.calls import reason
from gorbot.platforms.seam import Priority, User
from gorbot.store.database import read_database
from gorbot.store.journals import DamagedFight, Journals
from gorbot.store.listings import Dispute
from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.digest import PARTS, Pages, log_pages, usual_part
from gorbot.transcripts.record import Record
from gorbot.wording.voice import Narrator

MAX_PROCTORS_TOLD = 5
MAX_LISTED = 5
MAX_CHECKED = 10

_HERE = re.compile(rf"here(?: (?P<part>{'|'.join(PARTS)}))?(?: (?P<place>[pr]?[0-9]{{1,6}}))?")


def _their_fight(request: Request) -> Sitting:
    request.take_id()
    if request.number is None and request.person:
        own = request.engine.open_fights.of(request.person)
        unanswered = [sitting.fight.number for sitting in own if sitting.fight.game is None]
        request.number = request.engine.journals.last_fight_of(request.person, unanswered)
    sitting = which_fight.named_fight(request)
    if sitting is None:
        raise Refusal("log.no_fights")
    permissions.require_reader(sitting, request.user, request.person)
    return sitting


def log(request: Request) -> None:
    sitting = _their_fight(request)
    request.require_proof_or_rank(sitting)
    asked = [word for word in words(request.args) if word not in ("page", "please")]
    if match := _HERE.fullmatch(" ".join(asked)):
        _read_here(request, sitting, match["part"] or usual_part(sitting.fight.kind), match["place"] or "1")
        return
    if asked:
        raise Refusal("log.usage")
    if room := request.network.link.room_for_files(request.user):
        _hand_over(request, sitting, room)
        return
    links = request.engine.settings.gives_links
    if request.engine.settings.mail is None:
        raise Refusal("log.no_mail_link" if links else "log.no_mail", fight=sitting.fight.id)
    reader = request.network.identities.require_proven(request.user)
    address = request.engine.people.email_of(reader)
    if address is None:
        raise Refusal("log.no_address_link" if links else "log.no_address", fight=sitting.fight.id)
    request.engine.mail_queue.queue(reader, address, sitting.fight.number)
    request.reply(
        note(
            "log.sent" if sitting.fight.ended else "log.sent_running", fight=sitting.fight.id, address=address
        ),
        priority=Priority.ANSWER,
    )


def _files(data_dir: Path, number: int, voice: Narrator) -> list[tuple[str, bytes]]:
    with read_database(data_dir) as db:
        record = Record.read(partial(Journals(db).read, number))
        return [
            (f"F{number}.{suffix}", render(record, form, voice).encode()) for form, suffix in FORMATS.items()
        ]


def _shown_length(fight: Fight) -> int:
    return fight.length if fight.ended else fight.published.n if fight.published else 0


def _hand_over(request: Request, sitting: Sitting, room: int) -> None:
    """Answer with the log's files, as many as will fit."""
    fight, voice = sitting.fight, request.network.voice
    work = partial(_files, request.engine.settings.data_dir, fight.number, voice)
    files = request.engine.background.result(
        (fight.number, _shown_length(fight), "files"), work, fight.length
    )
    sizes = accumulate(len(data) for _, data in files)
    fitting = tuple(file for file, size in zip(files, sizes, strict=True) if size <= room)
    key = "log.too_big" if len(fitting) < len(files) else "log.files" if fight.ended else "log.files_running"
    request.show(Message(voice.say(note(key, fight=fight.id)), files=fitting), priority=Priority.ANSWER)


def _paged(data_dir: Path, number: int, voice: Narrator, width: int, part: str) -> Pages:
    with read_database(data_dir) as db:
        return log_pages(Record.read(partial(Journals(db).read, number)), voice, width, part)


def _read_here(request: Request, sitting: Sitting, part: str, place: str) -> None:
    fight = sitting.fight
    if part == "posts" and usual_part(fight.kind) != "posts":
        part = "writing"
    voice, width = request.network.voice, request.network.link.width(request.user.nick)
    shown = _shown_length(fight)
    work = partial(_paged, request.engine.settings.data_dir, fight.number, voice, width, part)
    pages, marks = request.engine.background.result((fight.number, shown, width, part), work, fight.length)
    page = int(place) if place.isdigit() else marks.get(place.upper())
    if page is None:
        raise Refusal("log.no_mark", fight=fight.id, mark=place.upper())
    if not 1 <= page <= len(pages):
        key = "log.no_page" if part == usual_part(fight.kind) else "log.no_page_of"
        raise Refusal(key, fight=fight.id, pages=len(pages), part=part)
    for line in pages[page - 1]:
        request.reply(line)


def dispute(request: Request) -> None:
    engine, network = request.engine, request.network
    if re.match(r"[TCS][0-9]+\b", request.args, re.IGNORECASE):  # else it would dispute their last fight
        raise Refusal("command.usage", example="dispute F12 REASON")
    sitting = _their_fight(request)
    name = sitting.name_of(request.person)
    if name is None:
        raise Refusal("log.not_yours", fight=sitting.fight.id)
    why = reason(request.args, f"dispute {sitting.fight.id} REASON")
    heard = permissions.is_heeded(network, request.user, sitting.channel)
    made = network.identities.claims.made_by(
        sitting.fight.number, network.identities.require_proven(request.user)
    )
    shared = request.is_proven(sitting) and not all(made.values())
    request.act(sitting, partial(rulings.dispute, name=name, reason=why, unheard=not heard, shared=shared))
    if not heard:
        request.reply(note("dispute.unheard", fight=sitting.fight.id, channel=sitting.channel), private=True)
        return
    mailed = engine.mail_queue.send_to_parties(sitting)
    own = [party.person for party in sitting.parties.values() if party.role == "proctor"]
    present = [
        u
        for u in network.link.users()
        if not network.is_bot(u.nick) and network.link.is_member(u, sitting.channel)
    ]
    presiding = [
        network.identities.require(user) for user in present if network.presides(user, sitting.channel)
    ]
    proctors = [p for p in dict.fromkeys(own + presiding) if p and _is_impartial(engine, sitting, p)]
    links = engine.settings.gives_links
    key = "dispute.notice_link" if links and engine.settings.mail is None else "dispute.notice"
    notice = network.plain(note(key, name=name, fight=sitting.fight.id, reason=why))
    for person in proctors[:MAX_PROCTORS_TOLD]:
        engine.delivery.post(network.name, sitting.fight.number, person, notice, Priority.NEWS)
    logs = (
        note("dispute.mailed", names=mailed[:8])
        if mailed
        else note("dispute.not_mailed_link" if links else "dispute.not_mailed", fight=sitting.fight.id)
    )
    if not mailed and network.link.room_for_files(request.user):
        logs = note("dispute.as_a_file", fight=sitting.fight.id)
    request.reply(
        note("dispute.taken" if proctors else "dispute.no_proctor", fight=sitting.fight.id),
        logs,
        private=True,
        priority=Priority.ANSWER,
    )


def _is_impartial(engine: Engine, sitting: Sitting, person: int) -> bool:
    """Say whether a proctor may be asked to answer a dispute: they neither fought nor ruled, and have no stake."""
    took_part = (
        sitting.name_of(person, "fighter", "former") or sitting.name_of(person) in sitting.fight.rulers
    )
    return not (took_part or has_stake(engine, sitting, person))


def disputes_for(engine: Engine, network: Network, channel: str, proctor: User) -> Note | None:
    """Ask a proctor who has come to answer the disputes that wait. A fight that is slow to read is listed unchecked."""

    def is_theirs(dispute: Dispute) -> bool:
        with suppress(NotReady, DamagedFight):
            if sitting := engine.open_fights.find(network, dispute.fight):
                return _is_impartial(engine, sitting, network.identities.require(proctor))
        return True

    waiting = engine.listings.disputes(network.name, channel)
    return _listed(channel, [*filter(is_theirs, waiting[:MAX_CHECKED]), *waiting[MAX_CHECKED:]], True)


def _listed(channel: str, waiting: list[Dispute], with_reasons: bool) -> Note | None:
    listed = [
        note(
            "dispute.one" if one.reason and with_reasons else "dispute.one_unheard",
            fight=f"F{one.fight}",
            name=one.name,
            reason=clip(one.reason),
        )
        for one in waiting[:MAX_LISTED]
    ]
    more = note("fights.more", count=len(waiting) - MAX_LISTED) if len(waiting) > MAX_LISTED else ""
    return note("dispute.list", channel=channel, disputes=listed, more=more) if waiting else None


def disputes(request: Request) -> None:
    """List the fights whose disputes wait for a ruling. Anyone may ask, but only proctors are told the reasons."""
    network = request.network
    channels = [request.channel] if request.channel else network.settings.channels
    found = (
        _listed(c, request.engine.listings.disputes(network.name, c), network.presides(request.user, c))
        for c in channels
    )
    for said in list(filter(None, found))[:MAX_LISTED] or [note("dispute.list_empty")]:
        request.reply(said)


COMMANDS = (
    Command("disputes", disputes, "disputes", only_tells=True),
    Command("log", log, "log F12", takes="[fight] [here]", where="private"),
    Command("dispute", dispute, "dispute F12 REASON", takes="[fight] reason", is_confided=True),
)

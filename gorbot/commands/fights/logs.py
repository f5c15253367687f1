"""The command that gives a fight's log: by mail, as files, or as a digest."""

import re
from functools import partial
from itertools import accumulate
from pathlib import Path

from gorbot.base.messages import Message
from gorbot.base.notes import Refusal, note
from gorbot.base.text import words
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions
from gorbot.engine.sittings import Sitting
from gorbot.fights.state import Fight
from gorbot.platforms.seam import Priority
from gorbot.store.database import read_database
from gorbot.store.journals import Journals
from gorbot.transcripts import FORMATS, render
from gorbot.transcripts.digest import PARTS, Pages, log_pages, usual_part
from gorbot.transcripts.record import Record
from gorbot.wording.voice import Narrator

_HERE = re.compile(rf"here(?: (?P<part>{'|'.join(PARTS)}))?(?: (?P<place>[pr]?[0-9]{{1,6}}))?")


def their_fight(request: Request) -> Sitting:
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
    if other := re.match(r"[TCS][0-9]+\b", request.args.upper()):
        raise Refusal("log.of_a_scene" if other[0][0] == "S" else "log.of_no_fight", id=other[0])
    sitting = their_fight(request)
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


COMMANDS = (Command("log", log, "log F12", takes="[fight] [here]", where="private"),)

"""`gorbot fights`, `log` and `verify`: listing fights, printing transcripts and verifying them."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO, TypeAlias

import typer

from gorbot.cli.common import ConfigOption, fail, progress_bar, reporting, tracking, using_data

if TYPE_CHECKING:
    from gorbot.journal.series import Series

if TYPE_CHECKING:
    from gorbot.store.journals import Journals

Put: TypeAlias = Callable[[Iterable[str], str], None]  # takes a transcript and its format

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"


def _midnight(typed: str | None, days_later: int = 0) -> int | None:
    if typed is None:
        return None
    try:
        day = date.fromisoformat(typed) + timedelta(days_later)
    except (ValueError, OverflowError):
        fail(f"I can't read the date {typed!r}. Write the year first, as 2027-01-31.")
    return int(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp() * 1000)


def _listed(journals: "Journals", row: Any, channel: str) -> str:
    from gorbot.journal.chain import timestamp
    from gorbot.store.journals import DamagedFight

    journals.check(row.id)
    try:
        opened = timestamp(row.opened_at)[:16].replace("T", " ")
    except (TypeError, OverflowError):
        raise DamagedFight(row.id, "its date cannot be read") from None
    fighters = ", ".join(name for name, party in journals.parties(row.id).items() if party.role == "fighter")
    return f"{opened}  {channel}  {row.kind} ({row.pack}, {row.stakes})  {fighters}: {row.result or 'open'}"


def fights(
    config: ConfigOption = None,
    player: Annotated[str | None, typer.Option(help="A name that someone fought under.")] = None,
    channel: Annotated[str | None, typer.Option(help="With or without its #.")] = None,
    on: Annotated[str | None, typer.Option("--date", help="Opened on this UTC day, as 2027-01-31.")] = None,
    since: Annotated[str | None, typer.Option(help="Opened on or after this day.")] = None,
    until: Annotated[str | None, typer.Option(help="Opened on or before this day.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="Show only the newest so many.")] = 100,
) -> None:
    """List fights."""
    from gorbot.store.channel_names import ChannelNames
    from gorbot.store.database import HOW_TO_RESTORE, StoreProblem, read_database
    from gorbot.store.journals import DamagedFight, Journals

    first, last = _midnight(on or since), _midnight(on or until, days_later=1)
    damaged = []
    with using_data(config) as settings, read_database(settings.data_dir) as db:
        journals, names = Journals(db), ChannelNames(db).every()
        rows = journals.search(player, channel, first, last, limit + 1)
        for row in reversed(rows[:limit]):
            try:
                line = _listed(journals, row, names.get(row.channel, row.channel))
            except DamagedFight as damage:
                damaged.append(f"F{row.id}")
                line = f"DAMAGED: {damage.why}"
            print(f"{f'F{row.id}':<6} {line}")
        if not rows or len(rows) > limit:
            typer.echo("There are older ones: raise --limit." if rows else "No fight matches.", err=True)
        if damaged:
            raise StoreProblem(f"Damaged: {', '.join(damaged)}. {HOW_TO_RESTORE}")


def log(
    fight: Annotated[str, typer.Argument(help="Its id, such as F12, T1 or S1, or a JSON transcript.")],
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TEXT,
    config: ConfigOption = None,
    spectator: Annotated[
        bool,
        typer.Option(
            "--spectator", help="A copy for anyone, with only the words that writers have released."
        ),
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it to this file instead.")
    ] = None,
) -> None:
    """Print a fight's transcript. Until it ends, that is only its resolved rounds."""
    from gorbot.cli.output import put_out

    put = partial(put_out, file=output)
    match = re.fullmatch(r"[Ff]?([0-9]{1,9})", fight.strip())
    with reporting():
        if other := re.fullmatch(r"([TCS])([0-9]{1,9})", fight.strip().upper()):
            from gorbot.cli.series import stored_log

            with using_data(config):
                put([stored_log(other[1], int(other[2]), form.value, config, spectator)], form)
        elif not match and (os.path.exists(fight) or re.search(r"[./\\]", fight)):
            _log_of_file(Path(fight), form, spectator, put)
        else:
            _log_of_database(fight, int(match[1]) if match else 0, form, config, spectator, put)


def _log_of_database(
    fight: str, number: int, form: Format, config: Path | None, spectator: bool, put: Put
) -> None:
    from gorbot.config.library import load_library
    from gorbot.store.database import read_database
    from gorbot.store.journals import Journals
    from gorbot.store.releases import ReleasedWords
    from gorbot.transcripts import pieces
    from gorbot.transcripts.gate import Releases
    from gorbot.transcripts.record import Record
    from gorbot.wording.voice import Narrator

    with using_data(config) as settings, read_database(settings.data_dir) as db:
        journals = Journals(db)
        if not (journals.length(number) or journals.network_of(number)):
            fail(f"There is no fight {fight}. `gorbot fights` lists them.")
        voice = Narrator(load_library(settings).catalogue, lambda: settings.networks[0].nick, settings.site)
        record = Record.read(lambda: journals.read(number))
        if spectator:
            released, on_the_site = ReleasedWords(db).in_any_schema(number)
            record = record.for_spectators(Releases(released.__contains__, on_the_site))
        put(pieces(record, form.value, voice), form)


def _series_in(opener: Callable[[], TextIO]) -> "Series[Any, Any] | None":
    """Say which series a file holds. A fight's file is told first, so that checking it does not load the whole bot."""
    from gorbot.transcripts.document import KIND
    from gorbot.verify.series import kind_of

    if (kind := kind_of(opener)) == KIND:
        return None
    from gorbot.app import SERIES

    return next((series for series in SERIES.values() if kind == f"gorbot {series.noun}"), None)


def _log_of_file(file: Path, form: Format, spectator: bool, put: Put) -> None:
    from gorbot.config.files import text_opener
    from gorbot.platforms.irc.lines import clean
    from gorbot.transcripts import pieces
    from gorbot.verify.faults import Unsound
    from gorbot.verify.file import MAX_FILE, verify_file
    from gorbot.verify.from_file import json_as_it_is, record_of
    from gorbot.verify.series import as_text, verify_series
    from gorbot.wording.catalogue import standard
    from gorbot.wording.voice import Narrator

    opener = text_opener(file, MAX_FILE)
    try:
        if series := _series_in(opener):
            if form is not Format.TEXT:
                fail(f"A {series.noun}'s file can be shown only as text. Leave out --format.")
            text = as_text(series, verify_series(series, opener).entries, spectator)
            put([_CONTROLS.sub("", text)], Format.TEXT)
            return
        with progress_bar() as bar:
            verdict = verify_file(opener, None, tracking(bar, "Replaying"))
    except Unsound as error:
        fail(clean(f"NOT SOUND: {error}."))
    record, voice = record_of(opener, verdict), Narrator(standard(), lambda: "Proctor")
    if spectator:  # a file does not say what is released, so none of its words are
        record = record.for_spectators()
    if form is Format.JSON and verdict.withheld and record.has_chain:
        put(json_as_it_is(opener, record), form)
        return
    told = pieces(record, form.value, voice)
    # A stranger's file may hold codes that would take over a terminal.
    put(told if form is Format.JSON else (_CONTROLS.sub("", piece) for piece in told), form)


_OPTIONS = {"bot": " Give its nick with --bot.", "me": " Give --me NAME, or --me nobody if you only watched."}


def verify(
    file: Annotated[Path, typer.Argument(help="A JSON transcript.")],
    seal: Annotated[
        str | None, typer.Option(help="Any seal from your own log of the channel, or its whole line.")
    ] = None,
    chat: Annotated[
        list[Path] | None,
        typer.Option(
            help="Your own chat log, or - to paste it. Repeat it for the channel and the bot's window."
        ),
    ] = None,
    bot: Annotated[
        list[str] | None, typer.Option(help="The bot's nick there, if I ask. Repeat it for each.")
    ] = None,
    me: Annotated[list[str] | None, typer.Option(help="Your name in the fight, if I ask; or nobody.")] = None,
    details: Annotated[
        bool, typer.Option("--details", help="Also give seals and entries, and every finding.")
    ] = False,
) -> None:
    """Check a transcript, with no database or config. Exits 0 if it is sound, 1 if not."""
    from gorbot.cli import verdicts
    from gorbot.config.chat_files import PASTED, read_chats
    from gorbot.config.files import text_opener
    from gorbot.verify.chat.findings import Unclear
    from gorbot.verify.checking import answer_to, check
    from gorbot.verify.faults import Unpinned, Unreadable, Unsound
    from gorbot.verify.file import MAX_FILE
    from gorbot.verify.series import kind_of, verify_series

    if (bot or me) and not chat:
        fail("--bot and --me say who is who in a chat log. Give that too, with --chat.")
    with reporting():
        opener = text_opener(file, MAX_FILE)
        if Path(PASTED) in (chat or ()) and sys.stdin.isatty():
            typer.echo("Paste the chat log, then press Ctrl+D (on Windows, Ctrl+Z and Enter).", err=True)
        logs = read_chats(chat) if chat else None
        series = _series_in(opener)
    if kind_of(opener) == "gorbot result":
        _print(
            ["NOT CHECKED: this is only a summary. The fight's writers can ask the bot for its whole log."]
        )
        raise typer.Exit(1)
    if series and chat:
        fail(f"--chat is for a fight. For a {series.noun}, give its last tagged line with --seal.")
    try:
        if series:
            from gorbot.cli.series import sound

            with reporting():
                _print(sound(verify_series(series, opener, seal), file.parent))
            return
        with progress_bar() as bar:
            checked = check(opener, seal, logs, bot or (), me or (), tracking(bar, "Replaying"))
    except (Unreadable, Unclear) as error:
        option = _OPTIONS.get(getattr(error, "ask", ""), "")
        _print([f"NOT CHECKED: {error}.{option}"])
    except Unpinned as error:
        _print([f"NOT CONFIRMED: {error}."])
    except Unsound as error:
        _print([f"NOT SOUND: {error}."] if series else verdicts.plainly(answer_to(error)))
        if details and not series:
            _print([f"In detail: {error}."])
    else:
        _print([*verdicts.plainly(checked.answer), *verdicts.left_out(checked.verdict)])
        _print(verdicts.in_detail(checked) if details else ())
        if checked.answer.word == "Sound":
            return
    raise typer.Exit(1)


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(_CONTROLS.sub("", line.replace("\n", " ")))

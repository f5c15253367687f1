"""Listing fights, printing transcripts and verifying them."""

import re
import sys
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gorbot.cli.common import ConfigOption, fail, local_settings, progress_bar, reporting

if TYPE_CHECKING:
    from gorbot.store.journals import Journals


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


def _listed(journals: "Journals", row: Any) -> str:
    from gorbot.fights.journal import timestamp
    from gorbot.store.journals import DamagedFight

    journals.check(row.id)
    try:
        opened = timestamp(row.opened_at)[:16].replace("T", " ")
    except (TypeError, OverflowError):
        raise DamagedFight(row.id, "its date cannot be read") from None
    fighters = ", ".join(name for name, party in journals.parties(row.id).items() if party.role == "fighter")
    return (
        f"{opened}  {row.channel}  {row.kind} ({row.pack}, {row.stakes})  {fighters}: {row.result or 'open'}"
    )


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
    from gorbot.store.database import HOW_TO_RESTORE, read_database
    from gorbot.store.journals import DamagedFight, Journals

    first, last = _midnight(on or since), _midnight(on or until, days_later=1)
    damaged = []
    with reporting(), read_database(local_settings(config).data_dir) as db:
        journals = Journals(db)
        rows = journals.search(player, channel, first, last, limit + 1)
        for row in reversed(rows[:limit]):
            try:
                line = _listed(journals, row)
            except DamagedFight as damage:
                damaged.append(f"F{row.id}")
                line = f"DAMAGED: {damage.why}"
            print(f"{f'F{row.id}':<6} {line}")
    if not rows or len(rows) > limit:
        typer.echo("There are older ones: raise --limit." if rows else "No fight matches.", err=True)
    if damaged:
        fail(f"Damaged: {', '.join(damaged)}. {HOW_TO_RESTORE}")


def log(
    fight: Annotated[str, typer.Argument(help="Its id, such as F12.")],
    form: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.TEXT,
    config: ConfigOption = None,
    spectator: Annotated[
        bool, typer.Option("--spectator", help="A copy for anyone: no private windows and no talk.")
    ] = False,
) -> None:
    """Print a fight's transcript. Until it ends, that is only its resolved rounds."""
    from gorbot.chat.voice import Narrator
    from gorbot.config.library import load_library
    from gorbot.store.database import read_database
    from gorbot.store.journals import Journals
    from gorbot.transcripts import pieces
    from gorbot.transcripts.record import Record

    match = re.fullmatch(r"[Ff]?([0-9]{1,9})", fight.strip())
    with reporting():
        settings = local_settings(config)
        with read_database(settings.data_dir) as db:
            journals, number = Journals(db), int(match[1]) if match else 0
            if not (journals.length(number) or journals.network_of(number)):
                fail(f"There is no fight {fight}. `gorbot fights` lists them.")
            voice = Narrator(load_library(settings).catalogue, lambda: settings.networks[0].nick)
            record = Record.read(lambda: journals.read(number))
            sys.stdout.writelines(pieces(record.for_spectators() if spectator else record, form.value, voice))


def verify(
    file: Annotated[Path, typer.Argument(help="A JSON transcript.")],
    seal: Annotated[str | None, typer.Option(help="Any seal from your own log of the channel.")] = None,
) -> None:
    """Check a transcript, with no database or config. Exits 0 if it is sound, 1 if not."""
    from gorbot.chat.catalogue import standard
    from gorbot.chat.telling import outcome
    from gorbot.config.files import text_opener
    from gorbot.transcripts import verify as checking
    from gorbot.transports.lines import clean

    with reporting():
        opener = text_opener(file, checking.MAX_FILE)
    try:
        wanted = None if seal is None else checking.read_seal(seal)
        with progress_bar() as bar:
            verdict = checking.verify_file(
                opener, wanted, lambda items: bar.track(items, description="Replaying")
            )
    except checking.Unsound as error:
        print(clean(f"NOT SOUND: {error}."))
        raise typer.Exit(1) from None
    fight, total = verdict.fight, verdict.entries
    result = standard().say(outcome(fight)) if fight.ended else "not finished"
    print(clean(f"Sound: {fight.id}, {' v '.join(fight.players)}, {result}."))
    print(
        f"The chain of {total} entries holds, and all {verdict.replayed} steps replay by the recorded rules."
    )
    if verdict.spectator:
        print(f"This is a spectator's copy: {verdict.withheld} private entries are withheld, so it does not")
        print("show that the moves resolved are the ones that were sent.")
    elif verdict.withheld:
        print(f"{verdict.withheld} private entries are withheld until the fight ends.")
    if verdict.rolls:
        print(
            f"All {verdict.rolls} dice follow from the seed."
            if fight.ended
            else "Its dice cannot be checked until it ends."
        )
    if verdict.pinned is None:
        last = f" The last seal here is {fight.published.seal}." if fight.published else ""
        print(f"No entry is pinned: anyone can make a sound file. Give --seal from your own chat log.{last}")
    elif verdict.pinned == total:
        print(f"Seal {wanted} pins all {total} entries.")
    elif fight.published and verdict.pinned == fight.published.n:
        print(f"Seal {wanted} pins all {verdict.pinned} entries of the fight itself.")
        print(f"The {total - verdict.pinned} after them are last words and talk, and are unpinned.")
    else:
        print(
            f"Seal {wanted} pins entries 1 to {verdict.pinned}. "
            f"Entries {verdict.pinned + 1} to {total} are unpinned: use a later seal for those."
        )

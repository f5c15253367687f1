"""`gorbot run`, `backup`, `restore` and `rebuild`: running the bot, and looking after its database."""

import logging
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from gorbot.cli.common import (
    DEFAULT_CONFIG,
    ConfigOption,
    fail,
    naming_backups,
    progress_bar,
    reporting,
    tracking,
    using_data,
)

_UNPUBLISHED = (
    "The bot's own record of what was unlisted or forgotten was lost, and a copy of it may lack the latest removals. "
    "So all that was public is now off the site, and no waiting letter will be sent.\n"
    "To put it back, copy the newest removals-*.txt into {data_dir}, and be sure that nothing was removed since. "
    "Then, best before you start the bot, run: {command} --republish"
)
_LONGEST_BACKUP = 3600  # seconds without a write, after which a half-written one was surely given up


def run(
    address: Annotated[
        str | None, typer.Argument(help="ircs://HOST/#channel, to run with no config file.")
    ] = None,
    config: ConfigOption = None,
    nick: Annotated[
        str | None, typer.Option(help="The bot's nick, with an address. Default: Proctor.")
    ] = None,
) -> None:
    """Proctor fights on a network."""
    import asyncio

    from gorbot.cli.program_log import start_logging
    from gorbot.cli.running import serve
    from gorbot.config.library import load_library
    from gorbot.config.settings import load_settings, settings_from_url
    from gorbot.config.site_slips import site_warnings
    from gorbot.config.slips import find_slips

    if (address and config) or (nick and not address):
        fail("Give either an address, with --nick if you like, or --config FILE.")
    with reporting():
        settings = settings_from_url(address, nick) if address else load_settings(config or DEFAULT_CONFIG)
        library = load_library(settings)
        slips = find_slips(None if address else config or DEFAULT_CONFIG, settings, library)

        def ready() -> None:
            start_logging(settings.data_dir)
            for slip in (*slips, *site_warnings(settings)):
                logging.getLogger(__name__).warning("%s", slip)

        with naming_backups(settings, config):
            if not asyncio.run(serve(settings, library, ready)):
                raise typer.Exit(1)
    logging.shutdown()


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write the copy.")],
    config: ConfigOption = None,
) -> None:
    """Copy the database and check the copy, even while the bot runs."""
    from gorbot.store.backups.writing import restore_command, write_backup
    from gorbot.store.places import FILE_NAME, clear_unfinished

    with using_data(config) as settings:
        data_dir, target = settings.data_dir, file.resolve()
        if file.is_dir() or (
            target.parent == data_dir.resolve()
            and target.name.startswith((FILE_NAME, "gorbot.lock", "gorbot-schema-"))
        ):
            fail(
                f"{file} is a folder, or the live database itself, or an upgrade's copy. "
                "Name a new file, such as gorbot-backup.db."
            )
        clear_unfinished(target.parent, before=time.time() - _LONGEST_BACKUP)
        with progress_bar() as bar:
            task = bar.add_task("Copying")
            write_backup(
                data_dir,
                target if file.is_symlink() else file,
                if_damaged=file.with_name(f"{file.name}.damaged"),
                copying=lambda done, total: bar.update(task, completed=done, total=total),
                checking=tracking(bar, "Checking"),
            )
    print(f"Wrote {file}. To restore it, stop the bot and run: {restore_command(file, config)}")


def restore(
    file: Annotated[Path, typer.Argument(help="The backup.")],
    config: ConfigOption = None,
    republish: Annotated[
        bool,
        typer.Option("--republish", help="Keep the site as it was, though a record of removals was lost."),
    ] = False,
) -> None:
    """Put a backup in the database's place, and keep what it replaces. Stop the bot first."""
    from gorbot.app import LEDGERS
    from gorbot.store.backups import restoring
    from gorbot.store.backups.writing import restore_command

    with using_data(config) as settings, progress_bar() as bar:
        task = bar.add_task("Copying")
        done = restoring.restore(
            file,
            settings.places,
            LEDGERS,
            datetime.now(UTC),
            copying=lambda done, total: bar.update(task, completed=done, total=total),
            checking=tracking(bar, "Checking"),
            republish=republish,
            shows_titles=any(
                one.room(channel).publish != "off" for one in settings.networks for channel in one.channels
            ),
        )
    later = (
        "No record of later removals was found."
        if done.removals is None
        else f"Later removals applied: {done.removals}."
    )
    print(f"Restored {file} to {settings.data_dir}. Fights: {done.fights}. {later}")
    if done.set_aside:
        print(f"What it replaced is in {done.set_aside}.")
    if done.unpublished:
        print(_UNPUBLISHED.format(data_dir=settings.data_dir, command=restore_command(file, config)))


def rebuild(config: ConfigOption = None) -> None:
    """Work out records, ladders, deaths, captives and champions again from the journals. Stop the bot first."""
    from gorbot.app import LEDGERS, SERIES
    from gorbot.store import ledgers
    from gorbot.store.backups.damage import require_sound
    from gorbot.store.database import FILE_NAME, open_database
    from gorbot.store.series import SeriesJournals, every_journal

    with using_data(config) as settings, open_database(settings.data_dir) as db, progress_bar() as bar:
        require_sound(db, settings.data_dir / FILE_NAME, tracking(bar, "Checking"))
        count = ledgers.rebuild(db, LEDGERS, tracking(bar, "Replaying"))
        for letter, number in every_journal(db):
            SeriesJournals(db, SERIES[letter]).relist(number)
        db.commit()
    print(f"Rebuilt the records from {count} finished fights.")

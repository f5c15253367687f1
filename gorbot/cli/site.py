"""`gorbot site`: writing the site as static files."""

from pathlib import Path
from typing import Annotated

import typer

from gorbot.cli.common import ConfigOption, fail, progress_bar, using_data


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")],
    config: ConfigOption = None,
) -> None:
    """Write the public site as static files. Run it again to bring them up to date."""
    from gorbot.app import LEDGERS
    from gorbot.config.library import load_library
    from gorbot.store.backups.removal_record import catch_up
    from gorbot.web.export import export
    from gorbot.web.site import Site
    from gorbot.web.spectator import publishing

    with using_data(config) as settings, progress_bar() as bar:
        private = (settings.data_dir, settings.places.backups)
        if any(one.resolve().is_relative_to(folder.resolve()) for one in private):
            fail(f"{folder} holds the bot's private logs, so it must never be served. Name another folder.")
        catch_up(settings.places, LEDGERS)
        pages = Site(
            settings, load_library(settings), settings.web.url if settings.web else "", as_files=True
        )
        task = bar.add_task("Writing", total=None)
        done = export(pages, folder, lambda: bar.advance(task))
    print(f"{folder}: {done.written} written, {done.unchanged} unchanged, {done.removed} removed.")
    if not publishing(settings, {}):
        print('No channel publishes, so the site is empty. Give one publish = "results" or "scenes".')
    elif not settings.web:
        print(
            'For !link and the feed, add [web] to the config, with listen = "off" and the url of these files.'
        )
    if done.problems:
        fail("\n".join(dict.fromkeys(done.problems)))

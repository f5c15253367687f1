"""Writing the site as static files."""

from pathlib import Path
from typing import Annotated

import typer

from gorbot.cli.common import ConfigOption, fail, local_settings, progress_bar, reporting


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")],
    config: ConfigOption = None,
) -> None:
    """Write the public site as static files. Run it again to bring them up to date."""
    from gorbot.config.library import load_library
    from gorbot.web.export import export
    from gorbot.web.site import Site
    from gorbot.web.spectator import publishing

    with reporting(), progress_bar() as bar:
        settings = local_settings(config)
        if settings.data_dir.resolve().is_relative_to(folder.resolve()):
            fail(f"{folder} holds the bot's private logs, so it must never be served. Name another folder.")
        pages = Site(
            settings, load_library(settings), settings.web.url if settings.web else "", as_files=True
        )
        task = bar.add_task("Writing", total=None)
        done = export(pages, folder, lambda: bar.advance(task))
    print(f"{folder}: {done.written} written, {done.unchanged} unchanged, {done.removed} removed.")
    if not publishing(settings):
        print('No channel publishes, so the site is empty. Give one publish = "results" or "scenes".')
    elif not settings.web:
        print(
            'For !link and the feed, add [web] to the config, with listen = "off" and the url of these files.'
        )
    if done.problems:
        fail("\n".join(dict.fromkeys(done.problems)))

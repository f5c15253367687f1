"""What the commands share: finding the config, reporting problems, and progress bars."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeAlias

import typer

if TYPE_CHECKING:
    from rich.progress import Progress

    from gorbot.config.settings import Settings

DEFAULT_CONFIG = Path("config.toml")

ConfigOption: TypeAlias = Annotated[
    Path | None, typer.Option("--config", "-c", help="The config file. Default: config.toml.")
]


def fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise typer.Exit(1)


@contextmanager
def reporting() -> Iterator[None]:
    """Turn a problem with the user's files or words into its message, with no traceback."""
    from gorbot.base.notes import Refusal
    from gorbot.base.problems import FileProblem
    from gorbot.wording.catalogue import standard

    try:
        yield
    except FileProblem as problem:
        fail(str(problem))
    except Refusal as refusal:
        fail(standard().say(refusal.note))


def local_settings(config: Path | None) -> "Settings":
    """Load the config. If none is given and none is here, give the defaults, which keep data in ./logs."""
    from gorbot.config.settings import load_settings, settings_from_url

    if config is None and not DEFAULT_CONFIG.exists():
        return settings_from_url("irc://localhost/#arena")
    return load_settings(config or DEFAULT_CONFIG)


@contextmanager
def naming_backups(settings: "Settings", config: Path | None) -> Iterator[None]:
    """Have any report of damage give the command that restores the newest good backup."""
    from gorbot.store.database import StoreProblem

    try:
        yield
    except StoreProblem as problem:
        from gorbot.store.backups.writing import naming_a_backup

        fail(naming_a_backup(str(problem), settings.places, config))


@contextmanager
def using_data(config: Path | None) -> Iterator["Settings"]:
    """Give the settings to a command that uses the database, and report its problems."""
    with reporting():
        settings = local_settings(config)
        with naming_backups(settings, config):
            yield settings


def progress_bar() -> "Progress":
    """Make a progress bar on standard error, which shows only if that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def tracking(bar: "Progress", description: str) -> Callable[[Iterable[Any]], Iterable[Any]]:
    """Give a function that passes items through, and shows on the bar how many have gone by."""
    return lambda items: bar.track(items, description=description)

"""The command line. Each command imports what it needs when it runs, so that the others start quickly."""

import sys

import typer

from gorbot import __version__
from gorbot.cli import actions, blind, check_page, demo, hosting, odds, play, reading, setup, site

app = typer.Typer(
    help="A proctor for text role-play combat, on IRC, on Discord and in a browser.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # the other layout shows <bool> beside each flag, as if it took a value
    pretty_exceptions_enable=False,  # they would print local variables, which hold moves and passwords
)

for command in (
    play.play,
    demo.demo,
    hosting.run,
    setup.init,
    setup.check,
    reading.fights,
    reading.log,
    reading.verify,
    check_page.check_page,
    site.site,
    actions.actions,
    blind.commit,
    odds.odds,
    hosting.backup,
    hosting.restore,
    hosting.rebuild,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _options(version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
    if version:
        print(f"gorbot {__version__}")
        raise typer.Exit


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a transcript must not depend on the console's code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    app(prog_name="gorbot")

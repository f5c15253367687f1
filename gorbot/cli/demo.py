"""`gorbot demo`: a duel in the terminal or a sample site, through the real engine and database."""

import sys
from typing import Annotated

import typer

from gorbot.cli.common import reporting


def demo(
    auto: Annotated[bool, typer.Option("--auto", help="Play both sides.")] = False,
    web: Annotated[
        bool, typer.Option("--web", help="Instead, open a site with a tournament and a live fight.")
    ] = False,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="For --web. Default: any free one.")
    ] = None,
) -> None:
    """Fight the sparring partner in the terminal. The fight is kept in ./logs."""
    with reporting():
        if web or port:
            from gorbot.cli.demo_site import serve_demo

            serve_demo(port, browse=sys.stdout.isatty() and not auto)
        else:
            from gorbot.cli.demo_fight import play_demo

            play_demo(interactive=sys.stdin.isatty() and not auto)

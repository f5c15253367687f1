"""A duel in the terminal, through the real engine and database."""

import sys
from typing import Annotated

import typer

from gorbot.cli.common import reporting


def demo(auto: Annotated[bool, typer.Option("--auto", help="Play both sides.")] = False) -> None:
    """Fight the sparring partner in the terminal. The fight is kept in ./logs."""
    from gorbot.cli.demo_fight import play_demo

    with reporting():
        play_demo(interactive=sys.stdin.isatty() and not auto)

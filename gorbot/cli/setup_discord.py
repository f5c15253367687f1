"""The questions of `gorbot init` for Discord: the token, the invitation, and the channels by name."""

import re
import time
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import typer

from gorbot.base.problems import FileProblem
from gorbot.base.text import clip
from gorbot.cli.checkup_discord import ENDPOINT, NO_INTENT, missing_permissions
from gorbot.config.discord_keys import check_channel
from gorbot.config.settings import MAX_CHANNELS, Network, Secret
from gorbot.platforms.discord.server import Server, discord_server
from gorbot.platforms.discord.survey import Channel, Survey, survey
from gorbot.platforms.retrying import Failure

NAME = "discord"  # the network's
LOOK_EVERY = 3  # seconds
MAX_LOOKS = 600  # which take half an hour

_HOW = """\
The bot needs a token from Discord:
  1. At https://discord.com/developers/applications, choose New Application, and name it.
  2. On its Bot page, switch on Message Content Intent, and save.
  3. On the same page, choose Reset Token, and copy it. It is a password, so show it to nobody."""


def ask_discord(api: str) -> tuple[str, list[Channel]]:
    """Give a token that Discord takes, and the channels that the host has picked."""
    print(_HOW)
    server, found = _ask_token(api)
    print(f"That is the token of {found.bot}.")
    if not found.reads:
        print(f"WARNING: {NO_INTENT}.")
    if found.has_endpoint:
        print(f"WARNING: {ENDPOINT}.")
    print(f"To add the bot to your server, open this address:\n  {found.invitation}")
    while True:
        found = _with_a_server(server, found)
        if picked := _ask_channels(list(found.channels.values())):
            return server.token, picked
        found = _look_again(server, found)


def _ask_token(api: str) -> tuple[Server, Survey]:
    while True:
        typed = typer.prompt("The bot's token (it will not show as you paste it)", hide_input=True)
        token = Secret.model_validate(typed.strip().strip("\"'`“”"))
        try:
            network = Network.model_construct(name=NAME, host="", token=token, api=api, channels=())
            server = discord_server(network)
            return server, survey(server)
        except FileProblem as problem:
            print(str(problem).removeprefix(f"{NAME}: "))
        except Failure as failure:
            refused = (
                "Discord does not take that. Copy the token from the Bot page: it is not the Client Secret"
            )
            print(f"{refused if failure.cause == 'login' else failure}.")


def _look_again(server: Server, last: Survey) -> Survey:
    try:
        return survey(server)
    except Failure as failure:
        if failure.fatal:
            raise FileProblem("Discord no longer takes that token. Run `gorbot init` again.") from None
        print(f"{failure}.")
        return last


def _with_a_server(server: Server, found: Survey) -> Survey:
    if not found.guilds:
        print("Waiting for the bot to join a server. Ctrl-C stops.", flush=True)
    for _ in range(MAX_LOOKS):
        if found.guilds:
            return found
        time.sleep(LOOK_EVERY)
        found = _look_again(server, found)
    raise FileProblem("The bot has joined no server. Open the address above, and run `gorbot init` again.")


def _ask_channels(channels: Sequence[Channel]) -> list[Channel]:
    """Ask until the answer is clear. Give none if the host wants a fresh list."""
    usable = [one for one in channels if not one.lacking]
    print("The bot can use these channels:" if usable else "The bot can use no text channel yet.")
    for n, channel in enumerate(usable, 1):
        print(f"  {n}. {channel}")
    if closed := len(channels) - len(usable):
        print(f"It lacks a permission in {closed} more. Name one to hear which.")
    while True:
        question = "Channels for fights, by name or number (or Enter, to look again)"
        try:
            return pick(typer.prompt(question, default="", show_default=False), channels)
        except ValueError as unclear:
            print(unclear)


def pick(typed: str, channels: Sequence[Channel]) -> list[Channel]:
    """Give the channels that an answer names, or raise ValueError with the cure."""
    usable, picked = [one for one in channels if not one.lacking], dict[str, Channel]()
    for piece in filter(None, map(str.strip, re.split(r"[,;]|\s(?=#)", typed))):
        words = [word for word in piece.split() if word.lower() not in ("and", "&")]
        is_whole, are_several = _called(piece, channels), len(words) > 1
        if is_whole and are_several and all(_called(word, channels) for word in words):
            raise ValueError(f"{piece} could be one channel or several. Put commas between, or give numbers.")
        for name in [piece] if is_whole else words:
            numbered = [one for n, one in enumerate(usable, 1) if name.rstrip(".") == str(n)]
            named = [one for one in _called(name, channels) if one not in numbered]
            channel = _the_one(name, numbered + named, usable)
            picked[channel.id] = channel
    if len(picked) > MAX_CHANNELS:
        raise ValueError(f"Pick {MAX_CHANNELS} channels at most.")
    return list(picked.values())


def _the_one(name: str, meant: Sequence[Channel], usable: Sequence[Channel]) -> Channel:
    if not meant:  # a long word is not repeated, since it may be the token pasted again
        raise ValueError(f"No text channel is called {clip(name, 20)}. Give a name or number from the list.")
    if len(meant) > 1:
        listed = (
            f"{one} ({usable.index(one) + 1 if one in usable else 'closed to the bot'})" for one in meant
        )
        raise ValueError(f"{name} could be {' or '.join(listed)}. Give its number, or paste its link.")
    if problem := missing_permissions(meant[0]):
        raise ValueError(f"{meant[0]}: {problem}, and press Enter.")
    return meant[0]


def _called(name: str, channels: Sequence[Channel]) -> list[Channel]:
    with suppress(ValueError):
        number = check_channel(name)
        return [one for one in channels if one.id == number]
    exact = [one for one in channels if one.name.casefold() == name.removeprefix("#").casefold()]
    return exact or [one for one in channels if _letters(name) and _letters(one.name) == _letters(name)]


def _letters(name: str) -> str:
    """Give a name without the emoji, bars and fancy letters that nobody types."""
    plain = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in plain if c.isalnum() and unicodedata.category(c) != "Lm")

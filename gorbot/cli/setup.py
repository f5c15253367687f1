"""`gorbot init` and `check`: writing a config by asking, and testing one."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from gorbot.cli.common import DEFAULT_CONFIG, ConfigOption, fail, reporting

_DISCORD = re.compile(r"""["']?(https?://)?(www\.)?discord(app)?(\.(com|gg)(/.*)?)?["'.]?""", re.IGNORECASE)


def _toml(heading: str, table: dict[str, Any]) -> str:
    # JSON's spelling of text, numbers, booleans and lists is also TOML's.
    return f"{heading}\n" + "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items()
    )


def _section(ask: Callable[[], dict[str, Any]], check: Callable[[dict[str, Any]], object]) -> dict[str, Any]:
    """Ask until the answers are valid."""
    from gorbot.base.problems import FileProblem

    while True:
        answers = ask()
        try:
            check(answers)
            return answers
        except FileProblem as problem:
            print(f"{problem}\nOnce more:")


def _ask_network() -> dict[str, Any]:
    """Ask about an IRC network. Give nothing if the host wants Discord."""
    host = typer.prompt("IRC server, such as irc.libera.chat, or the word discord").strip()
    if _DISCORD.fullmatch(host):
        return {}
    tls = typer.confirm("Use TLS?", default=True)
    port = typer.prompt("Port", default=6697 if tls else 6667, type=int)
    nick = typer.prompt("The bot's nick", default="Proctor")
    listed = typer.prompt("Channels", default="#arena").replace(",", " ").split()
    channels = [name if name.startswith(("#", "&")) else f"#{name}" for name in listed]
    return {"name": host, "host": host, "port": port, "tls": tls, "nick": nick, "channels": channels}


def _ask_sasl() -> dict[str, Any]:
    account = typer.prompt("The bot's services account, if it has one", default="", show_default=False)
    return {"account": account, "password": typer.prompt("Its password", hide_input=True)} if account else {}


def _ask_mail() -> dict[str, Any]:
    host = typer.prompt("Mail server for sending logs, if any", default="", show_default=False)
    if not host:
        return {}
    security = typer.prompt("Its security: starttls, tls or none", default="starttls")
    port = typer.prompt("Its port", default=465 if security == "tls" else 587, type=int)
    mail = {
        "host": host,
        "port": port,
        "security": security,
        "sender": typer.prompt("The address that letters come from"),
    }
    if username := typer.prompt("Mail login, if any", default="", show_default=False):
        mail |= {"username": username, "password": typer.prompt("Mail password", hide_input=True)}
    return mail


def _irc_sections(path: Path, api: str | None) -> list[str]:
    """Ask about IRC and mail. Give nothing if the host wants Discord."""
    from gorbot.config.settings import check_settings

    def check(network: dict[str, Any], sasl: dict[str, Any], mail: dict[str, Any]) -> None:
        check_settings(
            "That won't do",
            {"networks": [network | {"sasl": sasl or None}], "mail": mail or None},
            path.parent,
        )

    network = _section(_ask_network, lambda answers: check(answers, {}, {}) if answers else None)
    if not network:
        return []
    if api:
        fail("--api is only for Discord. Leave it out, or answer discord.")
    sasl = _section(_ask_sasl, lambda answers: check(network, answers, {}))
    mail = _section(_ask_mail, lambda answers: check(network, {}, answers))
    return [
        _toml(*part)
        for part in (("[[networks]]", network), ("[networks.sasl]", sasl), ("[mail]", mail))
        if part[1]
    ]


def _discord_section(api: str | None) -> str:
    from gorbot.config.discord_keys import API, check_api
    from gorbot.platforms.discord.server import require_library

    require_library()
    try:
        address = check_api(API if api is None else api)
    except ValueError as problem:
        fail(f"--api: {problem}.")
    from gorbot.cli.setup_discord import NAME, ask_discord

    token, channels = ask_discord(address)
    print(f"The bot will serve {', '.join(map(str, channels))}.")
    network = {"name": NAME, "platform": "discord", "token": token} | ({"api": address} if api else {})
    return (
        _toml("[[networks]]", network)
        + "channels = [\n"
        + "".join(f'    "{channel.id}",  # {channel}\n' for channel in channels)
        + ']\n# proctors = ["role:Magistrates"]  # besides those who may manage messages there\n'
    )


def init(
    config: ConfigOption = None,
    discord: Annotated[bool, typer.Option("--discord", help="Set the bot up on Discord.")] = False,
    api: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Another address for Discord's API, such as a stand-in's."),
    ] = None,
) -> None:
    """Write a config file by asking a few questions."""
    from gorbot.base.own_files import never, write_text

    path = config or DEFAULT_CONFIG
    if path.exists():
        fail(f"{path} already exists. Edit it, or name another file with --config.")
    with reporting():
        sections = ([] if discord else _irc_sections(path, api)) or [_discord_section(api)]
        write_text(path, ["\n".join(['data_dir = "logs"\n', *sections])], never)
    print(f"Wrote {path}. Test it with `gorbot check`, and start the bot with `gorbot run`.")


def check(config: ConfigOption = None) -> None:
    """Test your files, the database, and the logins to IRC, Discord and mail."""
    from gorbot.cli.checkup import check_all
    from gorbot.config.library import load_library
    from gorbot.config.settings import load_settings
    from gorbot.config.slips import find_slips
    from gorbot.store.backups.writing import naming_a_backup

    with reporting():
        settings = load_settings(config or DEFAULT_CONFIG)
        library = load_library(settings)
        slips = find_slips(config or DEFAULT_CONFIG, settings, library)
        for slip in slips:
            print(f"FAIL  {slip}")
        if passed := not slips:
            print(f"ok    config, with the rule packs {', '.join(library.packs)}")
        advised = partial(naming_a_backup, places=settings.places, config=config)
        for subject, problem in check_all(settings):
            print(
                advised(f"FAIL  {subject}: {problem.removesuffix('.')}.") if problem else f"ok    {subject}",
                flush=True,
            )
            passed &= not problem
    raise typer.Exit(0 if passed else 1)

"""`gorbot play`: a room of one's own in a browser, with no network and no config."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gorbot.base.problems import FileProblem
from gorbot.cli.common import fail, naming_backups, reporting

if TYPE_CHECKING:
    from gorbot.config.settings import Settings

NETWORK = {"name": "play", "platform": "web", "channels": ["yard"]}
OPEN_WITHIN = 30  # seconds

_ALONE = (
    "It is open to this machine alone. To let in a friend on your own network, stop it and run: gorbot play --share\n"
    "For a friend elsewhere, point a tunnel or a proxy at port {port}, and run: gorbot play --url ITS-ADDRESS"
)
_SHARED = (
    "Anyone who can reach that address can come in. Press Invite on the page for a link to send to a friend."
)


def play(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8080,
    share: Annotated[bool, typer.Option("--share", help="Let in others on your own network.")] = False,
    url: Annotated[str | None, typer.Option(help="The address at which friends find this machine.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Spar or fight a friend in a browser. Fights are kept in ./logs."""
    import asyncio
    from threading import Thread

    from gorbot.cli.program_log import start_logging
    from gorbot.cli.running import serve
    from gorbot.config.library import load_library
    from gorbot.config.settings import check_settings

    if share and not url:
        url = f"http://{_own_address(port)}:{port}"
    web = {"play": True, "listen": f"{'0.0.0.0' if share else '127.0.0.1'}:{port}", "url": url or ""}
    with reporting():
        try:
            settings = check_settings("gorbot play", {"networks": [NETWORK], "web": web}, Path())
        except FileProblem as problem:
            fail(str(problem).replace("web.url", "--url"))
        _require_port(settings)

        def serving() -> None:
            print(f"Play at {settings.site}/play\n{_SHARED if url else _ALONE.format(port=port)}", flush=True)
            if browser:
                Thread(target=_open_when_up, args=(settings,), daemon=True).start()

        with naming_backups(settings, None):
            asyncio.run(
                serve(settings, load_library(settings), lambda: start_logging(settings.data_dir), serving)
            )


def _own_address(port: int) -> str:
    addresses = []
    with suppress(OSError):
        addresses = socket.gethostbyname_ex(socket.gethostname())[2]
    if not (outward := [address for address in addresses if not ip_address(address).is_loopback]):
        fail(f"This machine does not know its own address. Look it up, and add: --url http://ADDRESS:{port}")
    return outward[0]


def _require_port(settings: "Settings") -> None:
    from gorbot.web.serving.ports import PortProblem, open_port

    assert settings.web and settings.web.listen
    try:
        for opened in open_port(settings.web.listen):
            opened.close()
    except PortProblem as problem:
        said = str(problem).removeprefix("web.listen: ").removesuffix(".")
        other = 8081 if settings.web.listen.port == 8080 else 8080
        fail(f"gorbot {said}, as with --port {other}." if problem.in_use else f"gorbot {said}.")


def _open_when_up(settings: "Settings") -> None:
    import time
    import webbrowser

    from gorbot.web.serving.ports import is_a_site

    assert settings.web and settings.web.listen
    for _ in range(10 * OPEN_WITHIN):
        if is_a_site(settings.web.listen):
            webbrowser.open(f"{settings.site}/play")
            return
        time.sleep(0.1)

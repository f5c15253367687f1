"""The files of the play page. They hold nothing about anyone: all of that comes from the bot, in answer to a POST."""

from functools import cache
from importlib.resources import files

from gorbot.verify.page import checker_script, source
from gorbot.web.responses import HTML, Response

_SCRIPT = "text/javascript; charset=utf-8"
_SCRIPTS = ("tools", "bot", "record", "blind", "story", "moves", "ending", "table", "door", "start")


def get(path: str) -> Response | None:
    return _files().get(path) if path.startswith("/play") else None


@cache
def _files() -> dict[str, Response]:
    def read(name: str) -> str:
        return (files("gorbot.web") / name).read_text(encoding="utf-8")

    script = ['"use strict";', source("hashes.js"), *(read(f"play/{name}.js") for name in _SCRIPTS)]
    texts = {
        "/play": (HTML, read("play/page.html")),
        "/play/page.css": ("text/css; charset=utf-8", read("static/base.css") + read("play/page.css")),
        "/play/page.js": (_SCRIPT, "\n".join(script)),
        "/play/checker.js": (_SCRIPT, checker_script() + read("play/checking.js")),
    }
    return {path: Response(200, kind, text.encode()) for path, (kind, text) in texts.items()}

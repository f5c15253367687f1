"""The responses that need no database: the style sheet, the script, robots.txt, and the two offline pages."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files

from markupsafe import Markup

from gorbot.verify.page import check_page
from gorbot.web.responses import HTML, TEXT, Response
from gorbot.web.visit import Frame

NONE = "'none'"
_ASSETS = {
    "/static/site.css": ("text/css; charset=utf-8", ("base.css", "lists.css", "fight.css", "bracket.css")),
    "/static/fight.js": ("text/javascript; charset=utf-8", ("fight.js",)),
    "/static/icon.svg": ("image/svg+xml", ("icon.svg",)),
}


def get(path: str, frame: Frame) -> Response | None:
    if path == "/robots.txt":
        rule = "/private/" if frame.search_engines else "/"
        return Response(200, TEXT, f"User-agent: *\nDisallow: {rule}\n".encode())
    if path == "/blind":
        return _blind_page(frame.links.to("/"))
    return _file(path) if path in ("/check", *_ASSETS) else None


@cache
def _blind_page(home: str) -> Response:
    page = (files("gorbot.clients") / "commit.html").read_text(encoding="utf-8")
    back = Markup('<nav aria-label="Site"><a href="{}">Back to the fights</a></nav>\n').format(home)
    return self_contained(page.replace("<main>", f"{back}<main>", 1))


@cache
def _file(path: str) -> Response:
    if path == "/check":
        return self_contained(check_page())
    kind, names = _ASSETS[path]
    return Response(
        200, kind, b"\n".join((files("gorbot.web") / "static" / name).read_bytes() for name in names)
    )


def self_contained(page: str) -> Response:
    """Answer with a page whose policy allows its own script and style, by their hashes, and nothing else."""

    def allowed(tag: str) -> str:
        blocks = re.findall(rf"<{tag}>(.*?)</{tag}>", page, re.DOTALL)
        hashes = (f"'sha256-{b64encode(sha256(block.encode()).digest()).decode()}'" for block in blocks)
        return f"{tag}-src {' '.join(hashes) or NONE}"

    rest = (f"{what} {NONE}" for what in ("base-uri", "form-action"))
    policy = "; ".join((f"default-src {NONE}", allowed("script"), allowed("style"), *rest))
    return Response(200, HTML, page.encode(), policy=policy)


def with_downloads(log: str, path: str) -> str:
    """Add links to the text and the JSON to a private link's page."""
    links = Markup('<p>Download: <a href="./{0}.txt">text</a>, <a href="./{0}.json">JSON</a></p>\n')
    return log.replace("</h1>\n", "</h1>\n" + str(links.format(path.rpartition("/")[2])), 1)

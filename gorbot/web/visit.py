"""One request: what was asked, what may be seen, and the means to answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from gorbot.web import wording
from gorbot.web.links import Links
from gorbot.web.queries.fights import PublicChannel
from gorbot.web.replays import Replays
from gorbot.web.responses import HTML, Response
from gorbot.web.series import States
from gorbot.web.spectator import NotPublic, Spectator
from gorbot.web.ways_in import WayIn

MAX_TYPED = 200  # characters of one value in an address


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("gorbot.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update({one.__name__: one for one in wording.FILTERS})
    return environment


@dataclass(frozen=True)
class Frame:
    """What is around every page. It needs no database."""

    title: str
    search_engines: bool
    channels: list[PublicChannel]
    prefix: str  # of the commands that a page suggests
    links: Links
    plays: bool  # whether there is a play page to link to
    ways_in: list[WayIn]
    now: int

    @property
    def challenge(self) -> str:
        """What to type for a duel. A slash command asks for the opponent itself."""
        return "/duel" if self.prefix == "/" else f"{self.prefix}duel NICK"

    def render(self, template: str, **values: Any) -> str:
        return templates().get_template(template).render(site=self, to=self.links.to, **values)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        return Response(status, HTML, self.render(f"{template}.html.j2", **values).encode())


@dataclass(frozen=True)
class Visit:
    frame: Frame
    query: Mapping[str, str]
    spectator: Spectator
    replays: Replays
    states: States

    def typed(self, key: str) -> str:
        """Give a value of the query, cut to length and without characters that a page or the database cannot hold."""
        text = self.query.get(key, "")[:MAX_TYPED]
        return " ".join(re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", text).split())

    def number(self, key: str) -> int | None:
        """Give a number from the query. Only the site's own links set one, so anything else raises NotPublic."""
        if not (text := self.typed(key)):
            return None
        if not re.fullmatch(r"[0-9]{1,9}", text):
            raise NotPublic
        return int(text)

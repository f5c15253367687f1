"""Someone who reads a scene's site, with no server between."""

import json
import re
from contextlib import nullcontext, suppress
from html import unescape
from unittest.mock import patch
from urllib.parse import parse_qsl, urljoin, urlsplit

from gorbot.store.database import read_snapshot
from gorbot.web.site import Site
from tests.support.scene import ARENA

URL = "https://example.net/arena"


def publishing(level="scenes", **others):
    """A network's settings. Other channels are named without their sign."""
    rooms = {ARENA: level, **{f"#{name}": level for name, level in others.items()}}
    return {"rooms": {channel: {"publish": level} for channel, level in rooms.items()}}


def links_in(html):
    return [unescape(link) for link in re.findall(r'(?:href|src|action)="([^"]*)"', html)]


def own_links_in(html):
    return [link.partition("#")[0] for link in links_in(html) if not urlsplit(link).scheme]


def words_of(html):
    """What a reader sees of a page's main part."""
    main = html.partition("<main")[2].partition(">")[2].partition("</main>")[0]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", main)).split())


class Reader:
    def __init__(self, scene, **options):
        self.scene = scene
        self.site = Site(scene.settings, scene.app.library, URL, lambda: scene.now, **options)

    def get(self, address):
        parts = urlsplit(address)
        return self.site.get(parts.path, dict(parse_qsl(parts.query)))

    def source(self, address):
        response = self.get(address)
        assert response.status == 200, (address, response.status)
        return response.body.decode()

    def words(self, address):
        return words_of(self.source(address))

    def json(self, address):
        return json.loads(self.source(address))

    def link(self, address, pattern):
        """Where the first link that matches leads."""
        return urljoin(
            address, next(link for link in links_in(self.source(address)) if re.search(pattern, link))
        )

    def onward(self, address):
        link = re.search(r'rel="next" href="([^"#]*)', self.source(address))
        return link and urljoin(address, unescape(link[1]))

    def page_of(self, name):
        return urljoin("/", re.search(rf'href="([^"]*)">{name}</a>', self.source("/characters"))[1])

    def fights_on(self, address):
        return [int(number) for number in re.findall(r'<p class="note">F(\d+) ', self.source(address))]

    def everything(self, *also):
        """Every response that links lead to, each of which must be there, and then all that can be guessed."""
        with (
            read_snapshot(self.scene.settings.data_dir) as db,  # once, since it is much of a page's cost
            patch("gorbot.web.site.read_snapshot", lambda _: nullcontext(db)),
        ):
            return self._crawl(also)

    def _crawl(self, also):
        found, waiting = {}, ["/"]
        while waiting:
            if (address := waiting.pop()) in found or address in ("/check", "/blind", "/play"):
                continue
            found[address] = self.source(address)
            if found[address].startswith("<!DOCTYPE"):
                waiting += (urljoin(address, link) for link in own_links_in(found[address]))
        numbers = range(1, self.scene.app.journals.last_number() + 2)
        guesses = [f"/fights/F{number}{form}" for number in numbers for form in ("", ".txt", ".json")]
        guesses += [f"/fights?name=F{number}" for number in numbers]
        guesses += [f"/characters/{number}" for number in range(1, 6)]
        guesses += [f"/tournaments/T{number}{form}" for number in (1, 2) for form in ("", ".json")]
        guesses += ["/fights?name=Marcus", "/fights?name=Tarl", "/fights?from=2027", "/robots.txt", *also]
        found |= {address: self.get(address).body.decode() for address in guesses if address not in found}
        for number in numbers:
            with suppress(LookupError):
                update = self.site.update(number, "")
                found[f"stream {number}"] = "\n".join(map(str, json.loads(update.data).values()))
                found[f"id {number}"] = update.id
        return found

    def finds(self, text):
        return [address for address, body in self.everything().items() if text.lower() in body.lower()]

"""The site's addresses and links. Links are relative, so that pages work under any path, and as files."""

import re
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import urlencode


class Address(NamedTuple):
    path: str
    query: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, path: str, query: Mapping[str, object] | None = None) -> "Address":
        """Make an address, leaving out any empty value of the query."""
        return cls(path, tuple(sorted((key, str(value)) for key, value in (query or {}).items() if value)))

    def __str__(self) -> str:
        return self.path + (f"?{urlencode(self.query)}" if self.query else "")

    @property
    def file(self) -> str:
        """The file that `gorbot site` writes. A page is a folder's index, so that its usual address finds it too."""
        stem, dot, suffix = self.path.strip("/").partition(".")
        if self.query:
            words = "-".join(re.findall(r"[a-z0-9]+", " ".join(value for _, value in self.query).lower()))
            stem += f"/{words[:60]}-{sha256(str(self).encode()).hexdigest()[:10]}"
        return f"{stem}.{suffix}" if dot else f"{stem}/index.html".lstrip("/")


class Links:
    """The maker of one page's links. It notes each link, so that `gorbot site` can follow it."""

    def __init__(self, here: Address, url: str, as_files: bool) -> None:
        self.here, self.as_files = here, as_files
        self.made: list[Address] = []
        self._url = url.rstrip("/")
        self._up = "../" * (here.file.count("/") if as_files else max(0, here.path.count("/") - 1))

    def to(self, path: str, **query: object) -> str:
        address = Address.of(path, query)
        self.made.append(address)
        return (self._up + (address.file if self.as_files else str(address)[1:])) or "./"

    def name(self, path: str) -> str:
        """Give a path's id for a feed, which must be absolute even if the site's address is not known."""
        return (self._url or "urn:gorbot:site") + path

    def whole(self, path: str, **query: object) -> str:
        """Give a link that begins with the site's address, for feeds and previews, which are read elsewhere."""
        address = Address.of(path, query)
        rest = address.file.removesuffix("index.html") if self.as_files else str(address)[1:]
        return f"{self._url or '.'}/{rest}"

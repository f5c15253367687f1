"""Answering one request with a page, a private transcript, the stream of a fight, or the bot's own answer."""

import asyncio
import logging
import re
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import nullcontext, suppress
from functools import lru_cache, partial
from hashlib import sha256
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from aiohttp import hdrs
from aiohttp import web as http

from gorbot.config.web import Web
from gorbot.store.database import read_database
from gorbot.store.publication import TOKEN, PrivateLinks
from gorbot.web import play_page
from gorbot.web.responses import JSON, TEXT, Response, Update
from gorbot.web.serving.bot_pipe import BotPipe
from gorbot.web.serving.connections import Connection
from gorbot.web.serving.limits import Clients, Requests, Slots, TooMany
from gorbot.web.serving.live import Live, News
from gorbot.web.serving.page_maker import Pages
from gorbot.web.serving.play_routes import PlayRoutes
from gorbot.web.serving.ports import SERVER

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'"
)
NO_FRAMES = "frame-ancestors 'none'"  # which a page cannot say for itself
KEEP_ALIVE = 20.0  # seconds; a proxy closes a stream that is silent for long, and so does fight.js
RETRY = 2000  # milliseconds before a browser takes up a dropped stream
MAX_ID = 200

_EVENTS = re.compile(r"/fights/F([1-9][0-9]{0,8})/events")
# A chat client may take the sentence's last mark for a part of the link.
_PRIVATE = re.compile(rf"/private/({TOKEN})(\.txt|\.json|\.html)?[.,)>]?")
_OWN_LOG = re.compile(r"/play/F([1-9][0-9]{0,8})(\.txt|\.json)?")
_FORMS = {".txt": "text", ".json": "json"}

T = TypeVar("T")

log = logging.getLogger(__name__)


@lru_cache(maxsize=4)  # a crowd is sent the same one
def _as_event(update: Update) -> bytes:
    data = "".join(f"data: {line}\n" for line in re.split(r"\r\n|\r|\n", update.data))
    return f"id: {update.id}\n{data}\n".encode()


class Routes:
    def __init__(
        self,
        web: Web,
        data_dir: Path,
        site: Pages,
        live: Live,
        threads: Executor,
        clock: Callable[[], int],
        bot: BotPipe | None,
    ) -> None:
        self._web = web
        self._data_dir = data_dir
        self._site = site
        self._live = live
        self._threads = threads
        self._clock = clock
        self.clients = Clients(web)
        self._requests = Requests(web, clock)
        self._streams = Slots(web.limits.streams, web.limits.streams_per_client)
        self._play = PlayRoutes(web, bot, self._requests) if web.play and bot else None

    async def answer(self, request: http.BaseRequest) -> http.StreamResponse:
        connection = request.transport and request.transport.get_protocol()
        with connection.answering() if isinstance(connection, Connection) else nullcontext():
            try:
                return await self._route(request)
            except TooMany as refusal:
                status, who = (429, "You have asked") if refusal.own else (503, "The site has been asked")
                text = f"{who} for too much at once. Try again in a minute."
                return self._plain(status, text, {"Retry-After": "60"})
            except Exception:
                log.exception("Error while making a page")  # never with its path, which may be a private link
                return self._plain(500, "This page cannot be shown just now. The host's log says why.", {})

    async def _route(self, request: http.BaseRequest) -> http.StreamResponse:
        client = self.clients.of(request.remote or "", request.headers.getall(hdrs.X_FORWARDED_FOR, []))
        self._requests.count(client)
        path, prefix = request.path, self._web.path
        if prefix and path == prefix:  # pages link relatively, which needs the slash
            return self._plain(308, "The site is one slash further on.", {"Location": quote(f"{prefix}/")})
        if path.startswith(f"{prefix}/"):  # else the proxy has taken it off
            path = path.removeprefix(prefix)
        if self._play and (request.method, path) == ("POST", "/play/do"):
            return await self._play.do(request, client, self._headers(JSON, private=True))
        if request.method not in ("GET", "HEAD"):
            return self._plain(405, "This site can only be read.", {"Allow": "GET, HEAD"})
        if self._play and path == "/play/":
            return self._plain(308, "The page is one slash back.", {"Location": "../play"})
        if self._play and (file := play_page.get(path)):
            return self._page(request, file)
        if self._play and (own := _OWN_LOG.fullmatch(path)):
            if refusal := await self._play.refusal_of_log(request, client, int(own[1])):
                return self._plain(403, refusal, {})
            work = partial(self._site.whole_log, int(own[1]), f"/F{own[1]}", _FORMS.get(own[2], "html"))
            return self._page(request, await self._made(client, work), private=True)
        if events := _EVENTS.fullmatch(path):
            with suppress(LookupError):
                return await self._stream(request, client, int(events[1]))
            return self._page(request, await self._made(client, partial(self._site.missing, path)))
        if path.startswith("/private/"):
            return self._page(request, await self._made(client, partial(self._whole_log, path)), private=True)
        return self._page(
            request, await self._made(client, partial(self._site.get, path, dict(request.query)))
        )

    async def _made(self, client: str, work: Callable[[], T]) -> T:
        async with self._requests.turn(client):
            submitted = self._threads.submit(work)
            made = asyncio.wrap_future(submitted)
            try:
                return await asyncio.shield(made)
            except asyncio.CancelledError:
                if not submitted.cancel():  # hanging up does not end a turn whose work goes on
                    await asyncio.wait([made])
                raise

    def _whole_log(self, path: str) -> Response:
        if link := _PRIVATE.fullmatch(path):
            with read_database(self._data_dir) as db:
                fight = PrivateLinks(db).fight_of(link[1], self._clock())
            if fight is not None:
                return self._site.whole_log(fight, f"/private/{link[1]}", _FORMS.get(link[2], "html"))
        return self._site.missing(path)

    def _headers(self, content_type: str, policy: str = "", private: bool = False) -> dict[str, str]:
        headers = {
            "Content-Type": content_type,
            "Content-Security-Policy": policy if NO_FRAMES in policy else f"{policy or POLICY}; {NO_FRAMES}",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store" if private else "no-cache",  # so that unlisting takes effect at once
            "Server": SERVER,
        }
        if private or not self._web.search_engines:
            headers["X-Robots-Tag"] = "noindex, nofollow, noarchive"
        if private:
            headers["X-Accel-Buffering"] = "no"  # or nginx may spool it to disk, and log that it did
        return headers

    def _plain(self, status: int, text: str, headers: dict[str, str]) -> http.Response:
        return http.Response(
            status=status, body=f"{text}\n".encode(), headers=self._headers(TEXT, private=True) | headers
        )

    def _page(self, request: http.BaseRequest, page: Response, private: bool = False) -> http.Response:
        headers = self._headers(page.content_type, page.policy, private)
        if page.filename:
            headers["Content-Disposition"] = f'attachment; filename="{quote(page.filename)}"'
        if page.status == 200 and not private:
            headers["ETag"] = f'"{sha256(page.body).hexdigest()[:32]}"'
            if headers["ETag"] in request.headers.get("If-None-Match", ""):
                return http.Response(status=304, headers=headers)
        return http.Response(status=page.status, body=page.body, headers=headers)

    async def _stream(self, request: http.BaseRequest, client: str, fight: int) -> http.StreamResponse:
        """Stream a fight's updates. Raise LookupError, before anything is sent, unless the fight is public."""
        after = (request.headers.get("Last-Event-ID") or request.query.get("after", ""))[:MAX_ID]
        with self._streams.take(client):
            update = await self._made(client, partial(self._site.update, fight, after))
            headers = self._headers("text/event-stream; charset=utf-8", private=True)
            response = http.StreamResponse(headers=headers)
            with suppress(ConnectionError):
                await response.prepare(request)
                if request.method == "GET":
                    await response.write(f"retry: {RETRY}\n\n".encode())
                    await self._follow(response, fight, after, update)
            return response

    async def _follow(
        self, response: http.StreamResponse, fight: int, after: str, first: Update | None
    ) -> None:
        """Send updates until the last. None is queued: a stream that falls behind asks for all it lacks."""
        news = first or await self._next(response, fight, after)
        while isinstance(news, Update):
            await response.write(_as_event(news))
            news = None if news.over else await self._next(response, fight, news.id)
        if news is None:  # after a failure, the browser will try again
            await response.write(b"event: over\ndata: over\n\n")

    async def _next(self, response: http.StreamResponse, fight: int, after: str) -> News:
        with self._live.next_update(fight, after) as answer:
            while not (await asyncio.wait([answer], timeout=KEEP_ALIVE))[0]:
                await response.write(b"event: alive\ndata:\n\n")
            return answer.result()

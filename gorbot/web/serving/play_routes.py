"""The door between the play page and the bot. It turns away what is foreign, too large or too many."""

import asyncio
import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import orjson
from aiohttp import hdrs
from aiohttp import web as http

from gorbot.config.web import Web
from gorbot.web.serving.bot_pipe import BotPipe, Said
from gorbot.web.serving.limits import WAITING_PER_CLIENT, Requests, Slots

MAX_BODY = 100_000  # bytes
READ_WITHIN = 15  # seconds
ANSWER_WITHIN = 40
COOKIE_LIFE = 400 * 86_400  # the most that browsers allow; the bot has a limit of its own


class PlayRoutes:
    def __init__(self, web: Web, bot: BotPipe, requests: Requests) -> None:
        self._bot = bot
        self._requests = requests
        # Players have places of their own, so that spectators cannot take them all.
        self._listening = Slots(web.limits.streams, web.limits.streams_per_client)
        self._asking = Slots(web.limits.streams, WAITING_PER_CLIENT)
        url = urlsplit(web.url)
        self._origin = f"{url.scheme}://{url.netloc}".removesuffix(":443" if url.scheme == "https" else ":80")
        self._path = f"{url.path}/play"
        # Cookies know no ports, so two bots on one machine need two names.
        self._cookie = f"gorbot{url.port or ''}"

    def _is_our_own(self, request: http.BaseRequest) -> bool:
        """Say whether a request comes from this site's page: at its `url`, or else at a bare address of this machine.

        Any other name may be a stranger's, which has been pointed at this machine.
        """
        origin = request.headers.get(hdrs.ORIGIN, "")
        with suppress(ValueError):
            if origin == f"http://{request.headers.get(hdrs.HOST)}":
                name = urlsplit(origin).hostname or ""
                return name == "localhost" or origin == self._origin or bool(ip_address(name))
        return origin == self._origin

    async def do(self, request: http.BaseRequest, client: str, headers: dict[str, str]) -> http.Response:
        answer = await self._answer(request, client)
        response = http.Response(status=answer["status"], body=orjson.dumps(answer["body"]), headers=headers)
        if cookie := answer.get("cookie"):
            secure = request.headers[hdrs.ORIGIN].startswith("https:")
            response.set_cookie(
                self._cookie,
                cookie,
                max_age=COOKIE_LIFE,
                path=self._path,
                secure=secure,
                httponly=True,
                samesite="Strict",
            )
        return response

    async def _answer(self, request: http.BaseRequest, client: str) -> Said:
        if not self._is_our_own(request) or request.content_type != "application/json":
            return _refusal(403, f"This page works only at {self._origin}{self._path}")
        if request.content_length is None or request.content_length > MAX_BODY:
            return _refusal(413, "That is far too long to send.")
        try:
            with self._asking.take(client):
                asked = orjson.loads(await asyncio.wait_for(request.read(), READ_WITHIN))
        except (ValueError, TimeoutError, ConnectionError):
            asked = None
        if not isinstance(asked, dict):
            return _refusal(400, "The page sent something that cannot be read. Reload it.")
        return await self._ask(request, client, asked)

    async def _ask(self, request: http.BaseRequest, client: str, asked: Said) -> Said:
        asked |= {"cookie": request.cookies.get(self._cookie, "")[:200], "client": client}
        with (self._listening if asked.get("do") == "news" else self._asking).take(client):
            try:
                answer = await asyncio.wait_for(self._bot.ask(asked), ANSWER_WITHIN)
            except TimeoutError:
                return _refusal(503, "The bot is not answering.")
            except orjson.JSONEncodeError:
                return _refusal(400, "The page sent something that cannot be read. Reload it.")
        if answer.get("known"):
            self._requests.refund(client)
        return answer

    async def refusal_of_log(self, request: http.BaseRequest, client: str, fight: int) -> str:
        """Ask the bot whether this browser may read a fight's whole log, and give the reason if it may not."""
        me = request.query.get("me", "")
        asked = {"do": "read_log", "fight": fight, "me": int(me) if re.fullmatch("[0-9]{1,15}", me) else 0}
        return str((await self._ask(request, client, asked))["body"].get("refusal", ""))


def _refusal(status: int, text: str) -> Said:
    return {"status": status, "body": {"refusal": text}}

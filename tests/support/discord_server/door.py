"""What every REST request passes on its way to a route: the token, the rate limits and the planned faults."""

import json
import math
import re
import time
import zlib
from dataclasses import dataclass
from typing import NamedTuple

from aiohttp import web

from .base import Breach, Refused

PREFIX = "/api/v10"
GENEROUS = (1000, 1)


class Request(NamedTuple):
    method: str
    path: str
    status: int
    body: object


class Call(NamedTuple):
    """What a route is given. `names` are the variable parts of its path."""

    server: object
    names: dict
    query: dict
    body: object
    files: list


@dataclass
class Fault:
    status: int
    times: int
    method: str | None
    path: str
    containing: str
    after: bool
    retry_after: float

    def matches(self, method, path, body):
        if not (self.times and self.method in (None, method) and re.search(self.path, path)):
            return False
        return self.containing in json.dumps(body, ensure_ascii=False)


class Window:
    """Counts requests from the first one until its time is up."""

    used = ends = 0

    def take(self, limit, seconds):
        """Gives how many more may follow, which is negative if this one may not, and the seconds left."""
        now = time.monotonic()
        if now >= self.ends:
            self.used, self.ends = 0, now + seconds
        self.used += 1
        return limit - self.used, math.ceil((self.ends - now) * 1000) / 1000


def answer(data, status=200, headers=None):
    """discord.py wants a content type with no charset, and takes a 429 without `Via` for a ban."""
    headers = {"Via": "1.1 google", **(headers or {})}
    if data is None:
        return web.Response(status=204, headers=headers)
    return web.Response(
        body=json.dumps(data).encode(), status=status, content_type="application/json", headers=headers
    )


def too_many(retry_after, scope, headers=None):
    headers = {**(headers or {}), "Retry-After": str(math.ceil(retry_after)), "X-RateLimit-Scope": scope}
    if scope == "global":
        headers["X-RateLimit-Global"] = "true"
    body = {"message": "You are being rate limited.", "retry_after": retry_after, "global": scope == "global"}
    return answer(body, 429, headers)


async def read(request):
    """The JSON of a request, and its files as pairs of name and bytes."""
    text, files = "", []
    if request.content_type == "multipart/form-data":
        async for part in await request.multipart():
            if part.name == "payload_json":
                text = await part.text()
            else:
                files.append((part.filename, bytes(await part.read())))
    else:
        text = await request.text()
    try:
        return json.loads(text or "{}"), files
    except ValueError:
        raise Breach("the body is not JSON") from None


class Door:
    def __init__(self, server):
        self.server = server
        self.faults, self.windows, self.everything = [], {}, Window()

    def guard(self, route, handler):
        """Makes an aiohttp handler of a route such as "GET /users/{user}" and its plain function."""

        async def handle(request):
            path, body = request.path.removeprefix(PREFIX), None
            try:
                body, files = await read(request)
                response = self._pass(route, handler, request, path, body, files)
            except Breach as breach:
                response = self._refusal(request, breach)
            self.server.requests.append(Request(request.method, path, response.status, body))
            self.server.changed()
            return response

        return handle

    def _pass(self, route, handler, request, path, body, files):
        server, names = self.server, request.match_info
        if "token" not in names:
            if request.headers.get("Authorization") != f"Bot {server.token}":
                return answer({"message": "401: Unauthorized", "code": 0}, 401)
            left, wait = self.everything.take(server.global_limit, 1)
            if left < 0:
                server.rate_limited += 1
                return too_many(wait, "global")
        limit, seconds = server.route_limits.get(route, GENEROUS)
        major = names.get("channel") or names.get("guild") or names.get("token")
        left, wait = self.windows.setdefault((route, major), Window()).take(limit, seconds)
        headers = {
            "X-RateLimit-Bucket": f"{zlib.crc32(route.encode()):08x}",
            "X-RateLimit-Limit": str(limit),
            "X-RateLimit-Remaining": str(max(left, 0)),
            "X-RateLimit-Reset": f"{time.time() + wait:.3f}",
            "X-RateLimit-Reset-After": f"{wait:.3f}",
        }
        if left < 0:
            server.rate_limited += 1
            return too_many(wait, "user", headers)
        fault = next((each for each in self.faults if each.matches(request.method, path, body)), None)
        if not fault or fault.after:
            try:
                response = answer(
                    handler(Call(self.server, names, request.query, body, files)), headers=headers
                )
            except Refused as refused:
                return self._refusal(request, refused, headers)
            if not fault:
                return response
        fault.times -= 1
        if fault.status == 429:
            return too_many(fault.retry_after, "shared", headers)
        return web.Response(status=fault.status, text="The server is having trouble.")

    def _refusal(self, request, refused, headers=None):
        body = {"message": refused.title, "code": refused.code}
        if isinstance(refused, Breach):
            self.server.breaches.append(f"{request.method} {request.path.removeprefix(PREFIX)}: {refused}")
            body["errors"] = {"_errors": [{"code": "LIMIT", "message": str(refused)}]}
        return answer(body, refused.status, headers)

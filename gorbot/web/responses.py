"""What the site answers with."""

from typing import NamedTuple

import orjson

HTML = "text/html; charset=utf-8"
TEXT = "text/plain; charset=utf-8"
JSON = "application/json"


class Response(NamedTuple):
    status: int
    content_type: str
    body: bytes
    filename: str = ""  # set for a download
    policy: str = ""  # a content security policy, if not the site's usual one


class Update(NamedTuple):
    id: str  # opaque, and the same whichever move is waiting
    data: str  # what the page's script needs, on one line
    over: bool


def as_json(data: object) -> Response:
    return Response(200, JSON, orjson.dumps(data, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))

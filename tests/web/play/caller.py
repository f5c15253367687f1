"""Someone who speaks to the play page's door in plain HTTP."""

import json
import re
import socket
from contextlib import closing
from http.client import HTTPConnection
from itertools import count
from secrets import token_hex

from tests.support.ircd import PATIENCE

_homes = count(1)


class Caller:
    def __init__(self, port, origin=None, under=""):
        self.port, self._under = port, under
        self.headers = {
            "Origin": origin or f"http://127.0.0.1:{port}",
            "Content-Type": "application/json",
            "X-Forwarded-For": f"198.51.100.{next(_homes)}",  # the site's limits are for each address
        }

    def request(self, method, path, body=None, **changed):
        """A header that is changed to None is left out."""
        headers = self.headers | {name.replace("_", "-"): value for name, value in changed.items()}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            connection.request(method, self._under + path, body, {k: v for k, v in headers.items() if v})
            response = connection.getresponse()
            response.text = response.read().decode()
        if cookie := response.headers["Set-Cookie"]:
            self.headers["Cookie"] = cookie.partition(";")[0]
        return response

    def status_of_raw(self, *headers, body=b""):
        """POST what no library would, and give the status."""
        own = (f"{name}: {value}" for name, value in self.headers.items())
        head = "\r\n".join(("POST /play/do HTTP/1.1", f"Host: 127.0.0.1:{self.port}", *own, *headers, "", ""))
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as raw:
            raw.sendall(head.encode() + body)
            return int(raw.recv(100).split()[1])

    def post(self, asked, **changed):
        return self.request("POST", "/play/do", json.dumps({"id": token_hex(16), **asked}), **changed)

    def do(self, what, **asked):
        response = self.post({"do": what, **asked})
        assert response.status == 200, response.text
        return json.loads(response.text)

    def walk_in(self, name, **changed):
        return self.post({"do": "walk_in", "name": name, "room": "yard"}, **changed)

    def invite(self):
        self.do("send", text="!invite")
        return re.search(r"http\S+#\w+", " ".join(line["prose"] for line in self.do("news")["lines"]))[0]

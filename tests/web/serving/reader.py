"""A plain HTTP client for a site on loopback."""

import re
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPSConnection

from tests.support.ircd import PATIENCE


class Stream:
    def __init__(self, connection, response):
        self.status, self.headers = response.status, response.headers
        self._connection, self._response = connection, response

    def next(self):
        """The fields of the next event; a comment has the name "". None once the stream has ended."""
        fields = {}
        while line := self._response.readline().decode():
            if line == "\n" and fields:
                return fields
            name, _, value = line.rstrip("\n").partition(":")
            if name != "retry" and line != "\n":
                fields[name] = value.strip()
        return None

    def close(self):
        self._response.close()
        self._connection.close()


class Reader(ExitStack):
    def __init__(self, port, context=None):
        super().__init__()
        self.port, self._context = port, context

    def _ask(self, path, method, headers):
        kind, options = (
            (HTTPSConnection, {"context": self._context}) if self._context else (HTTPConnection, {})
        )
        connection = kind("127.0.0.1", self.port, timeout=PATIENCE, **options)
        connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
        return connection

    def get(self, path, method="GET", **headers):
        with closing(self._ask(path, method, headers)) as connection:
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
            return response

    def follow(self, path, **headers):
        connection = self._ask(path, "GET", headers)
        return self.enter_context(closing(Stream(connection, connection.getresponse())))


def private_path(line):
    return re.search(r"/private/\w+", line)[0]

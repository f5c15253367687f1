"""The errors, and the way onto the server's loop, which every part of the stand-in shares."""

import asyncio
import functools
import threading

ERRORS = {
    10003: (404, "Unknown Channel"),
    10004: (404, "Unknown Guild"),
    10007: (404, "Unknown Member"),
    10008: (404, "Unknown Message"),
    10013: (404, "Unknown User"),
    10015: (404, "Unknown Webhook"),
    10062: (404, "Unknown interaction"),
    40060: (400, "Interaction has already been acknowledged."),
    50001: (403, "Missing Access"),
    50005: (403, "Cannot edit a message authored by another user"),
    50007: (403, "Cannot send messages to this user"),
    50013: (403, "Missing Permissions"),
    50027: (401, "Invalid Webhook Token"),
    50035: (400, "Invalid Form Body"),
    50083: (400, "Thread is archived"),
    160002: (403, "Cannot reply without permission to read message history"),
    160005: (403, "Thread is locked"),
    200000: (400, "Message was blocked by automatic moderation"),
}


class Refused(Exception):
    """Discord would not do this. The bot gets the code over REST, and a person's action raises it."""

    def __init__(self, detail="", code=0):
        self.code = code
        self.status, self.title = ERRORS.get(code, (400, ""))
        super().__init__(detail or self.title)


class Breach(Refused):
    """A request broke one of the documented limits."""

    def __init__(self, detail):
        super().__init__(detail, 50035)


def on_loop(method):
    """Runs the method on the server's thread, whoever calls it, so that the world needs no locks."""

    @functools.wraps(method)
    def call(self, *args, **options):
        server = self.server
        if server.loop is None or server.thread is threading.current_thread():
            return method(self, *args, **options)

        async def there():
            return method(self, *args, **options)

        return asyncio.run_coroutine_threadsafe(there(), server.loop).result()

    return call

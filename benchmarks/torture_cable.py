"""A connection that can be made to fail."""

import socket
import threading
from contextlib import suppress


class Cable:
    """A relay between the bot and the server, which can swallow what is in flight and then be cut."""

    def __init__(self, server_port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.swallowing = False
        self._ends = []
        threading.Thread(target=self._accept, args=(server_port,), daemon=True).start()

    def _accept(self, server_port):
        with suppress(OSError):
            while True:
                self._ends = ends = [
                    self._listener.accept()[0],
                    socket.create_connection(("127.0.0.1", server_port)),
                ]
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._relay, args=pair, daemon=True).start()

    def _relay(self, source, sink):
        with suppress(OSError), source:
            while data := source.recv(65536):
                if not self.swallowing:
                    sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self.swallowing = False

    def close(self):
        self._listener.close()

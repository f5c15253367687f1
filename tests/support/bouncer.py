"""A real ZNC, and a relay between it and its server that a test can cut."""

import selectors
import socket
import threading
from contextlib import contextmanager, suppress

from tests.support.ircd import configure, free_port, listening, process, program, shared_folder, until

PASSWORD = "bot/test:secret"


@contextmanager
def znc(upstream_port):
    """Gives its port."""
    binary, port = program("znc"), free_port()
    with shared_folder() as folder:
        (folder / "configs").mkdir()
        (folder / "configs").chmod(0o777)
        configure(folder / "configs", "znc.conf", port=port, upstream_port=upstream_port)
        (folder / "configs" / "znc.conf").chmod(0o666)  # it locks the file, for which it must write
        with process([binary, "--foreground", "--datadir", folder], unprivileged=True, cwd=folder):
            until(lambda: listening(port), "ZNC to start")
            yield port


class Relay:
    """While `open` is clear, it drops the connections that it had, and leaves new ones waiting."""

    def __init__(self, port):
        self._upstream = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(0.05)
        self._done = False
        self._thread = threading.Thread(target=self._serve)
        self.port = self._listener.getsockname()[1]
        self.open = threading.Event()

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done = True
        self._thread.join()
        self._listener.close()

    def _serve(self):
        while not self._done:
            if self.open.wait(0.05):
                with suppress(OSError), self._listener.accept()[0] as near:
                    self._carry(near)

    def _carry(self, near):
        with socket.create_connection(self._upstream) as far, selectors.DefaultSelector() as selector:
            selector.register(near, selectors.EVENT_READ, far)
            selector.register(far, selectors.EVENT_READ, near)
            while self.open.is_set() and not self._done:
                for key, _ in selector.select(0.05):
                    if not (data := key.fileobj.recv(65536)):
                        return
                    key.data.sendall(data)

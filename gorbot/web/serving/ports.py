"""Opening the site's port, or saying why it cannot be."""

import errno
import socket
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPException

from gorbot.base.problems import FileProblem
from gorbot.config.web import Listen

SERVER = "gorbot"  # the header by which a running site is known
ANSWER_WITHIN = 5  # seconds

_FIXES = {
    errno.EADDRINUSE: "another program is using that port. Stop it, or choose another port",
    errno.EACCES: "this user may not open that port. Choose one above 1023, and put a proxy in front",
    errno.EADDRNOTAVAIL: 'this machine has no such address. Write "127.0.0.1" and the port',
}


class PortProblem(FileProblem):
    def __init__(self, listen: Listen, error: OSError) -> None:
        self.in_use = error.errno == errno.EADDRINUSE
        unknown = isinstance(error, socket.gaierror)
        fix = _FIXES.get(errno.EADDRNOTAVAIL if unknown else error.errno or 0, error.strerror)
        super().__init__(f"web.listen: cannot serve the site at {listen}: {fix}.")


def open_port(listen: Listen) -> list[socket.socket]:
    """Listen on each address that the host name stands for and this machine has, or raise PortProblem."""
    with ExitStack() as stack:
        try:
            found = socket.getaddrinfo(listen.host, listen.port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise PortProblem(listen, socket.gaierror()) from None
        opened, lacking = [], OSError()
        for family, address in dict.fromkeys((one[0], one[4]) for one in found):
            both = listen.host == "::" and socket.has_dualstack_ipv6()
            try:
                made = socket.create_server(address, family=family, dualstack_ipv6=both)
            except OSError as error:
                if error.errno not in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                    raise PortProblem(listen, error) from None
                lacking = OSError(errno.EADDRNOTAVAIL, "")
            else:
                opened.append(stack.enter_context(made))
        if not opened:
            raise PortProblem(listen, lacking)
        stack.pop_all()
        return opened


def is_a_site(listen: Listen) -> bool:
    """Say whether the program that holds this port of this machine is a running gorbot."""
    with (
        suppress(OSError, HTTPException),
        closing(HTTPConnection(*listen.from_here, timeout=ANSWER_WITHIN)) as asking,
    ):
        asking.request("HEAD", "/robots.txt")
        return asking.getresponse().getheader("Server") == SERVER
    return False

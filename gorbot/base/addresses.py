"""Reading mail addresses and host names as people type them. Its libraries load only if a bot needs them."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from email.headerregistry import Address

MAX_ADDRESS = 254
_ATOM = r"[A-Za-z0-9#$&'*+/=?^_`{|}~-]+"  # no "%" or "!", by which old servers route mail onward
_ADDRESS = re.compile(
    rf"{_ATOM}(?:\.{_ATOM})*@(?:[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?\.)+[A-Za-z][A-Za-z0-9-]+"
)


class MailProblem(Exception):
    """A failure to address or send mail. Its text names the cause, and never an address or a password."""

    def __init__(self, cause: str, permanent: bool = False, of_address: bool = False) -> None:
        super().__init__(cause)
        self.permanent = permanent
        self.of_address = of_address  # the recipient can mend it; anything else is for the host


def ascii_domain(domain: str) -> str:
    """Spell a domain as DNS does, or raise UnicodeError. Python's own codec would take straße for strasse."""
    if domain.isascii():
        return domain.lower()
    import idna

    return idna.encode(domain, uts46=True).decode()


def read_address(typed: str) -> str | None:
    """Read one plain address, out of any brackets, quotes or `mailto:` that came with it."""
    text = re.sub(r"^mailto:", "", typed.strip().strip("<>\"'“”‘’()[].,;! "), flags=re.IGNORECASE)
    local, _, domain = text.partition("@")
    try:
        address = f"{local}@{ascii_domain(domain)}"
    except UnicodeError:
        return None
    # "=?" would open an encoded word, which a mail header turns into other text.
    return (
        address
        if len(address) <= MAX_ADDRESS and "=?" not in address and _ADDRESS.fullmatch(address)
        else None
    )


def read_sender(typed: str) -> "Address":
    """Read `Name <address>`, or the address alone. The name is plain text, whatever marks it holds."""
    from email.errors import MessageError
    from email.headerregistry import Address

    name, _, address = typed.strip().removesuffix(">").rpartition("<")
    if quoted := re.fullmatch(r'\s*"(.*)"\s*', name):
        name = re.sub(r"\\(.)", r"\1", quoted[1])
    local, _, domain = address.rpartition("@")
    try:
        return Address(name.strip(), addr_spec=f"{local}@{ascii_domain(domain)}")
    except (ValueError, IndexError, MessageError):
        raise MailProblem(
            "the config's `sender` is not a mail address. Write one such as proctor@example.net, "
            "with only plain letters before the @",
            True,
        ) from None


def is_this_machine(host: str) -> bool:
    """Go by the name alone, since what DNS says of any other can change, or be forged."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower().removesuffix(".") == "localhost"

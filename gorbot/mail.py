"""SMTP delivery. It blocks, so it is called off the event loop."""

import re
import smtplib
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from pathlib import Path
from typing import Literal, NamedTuple

MAX_ADDRESS = 254
PORTS = {"starttls": 587, "tls": 465, "none": 25}

_ATOM = r"[A-Za-z0-9#$&'*+/=?^_`{|}~-]+"  # no "%" or "!", by which old servers route mail onward
_ADDRESS = re.compile(
    rf"{_ATOM}(?:\.{_ATOM})*@(?:[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?\.)+[A-Za-z][A-Za-z0-9-]+"
)


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: Literal["starttls", "tls", "none"]
    sender: str
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    timeout: float = 30


class Attachment(NamedTuple):
    name: str
    type: str
    text: str


class Letter(NamedTuple):
    to: str
    subject: str
    body: str
    attachments: Sequence[Attachment] = ()


class MailProblem(Exception):
    """Its text names the cause, and never an address or a password."""

    def __init__(self, cause: str, permanent: bool = False) -> None:
        super().__init__(cause)
        self.permanent = permanent


def read_address(typed: str) -> str | None:
    """One plain address, out of the brackets, quotes or `mailto:` that came with it."""
    text = re.sub(r"^mailto:", "", typed.strip().strip("<>\"'“”‘’()[].,;! "), flags=re.IGNORECASE)
    local, _, domain = text.partition("@")
    try:
        address = f"{local}@{domain.lower().encode('idna').decode()}"
    except UnicodeError:
        return None
    # "=?" would open an encoded word, which a mail header turns into other text.
    return (
        address
        if len(address) <= MAX_ADDRESS and "=?" not in address and _ADDRESS.fullmatch(address)
        else None
    )


def deliver(server: Server, letter: Letter) -> None:
    sender = parseaddr(server.sender)[1]
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"] = server.sender
    message["To"] = letter.to
    message["Subject"] = " ".join(letter.subject.replace("=?", "= ?").split())
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(letter.body)
    for name, content_type, text in letter.attachments:
        main, _, sub = content_type.partition("/")
        message.add_attachment(text.encode(), main, sub, filename=name, params={"charset": "utf-8"})
    with session(server) as smtp:
        smtp.send_message(message, sender, [letter.to])


@contextmanager
def session(server: Server) -> Iterator[smtplib.SMTP]:
    """Connected, encrypted as configured, and logged in. It never falls back to plain text."""
    smtp: smtplib.SMTP | None = None
    try:
        name = parseaddr(server.sender)[1].partition("@")[
            2
        ]  # smtplib would otherwise look up this machine's name
        context = ssl.create_default_context(cafile=server.ca_file) if server.security != "none" else None
        if server.security == "tls":
            smtp = smtplib.SMTP_SSL(server.host, server.port, name, timeout=server.timeout, context=context)
        else:
            smtp = smtplib.SMTP(server.host, server.port, name, timeout=server.timeout)
        if server.security == "starttls":
            smtp.starttls(context=context)
        if server.username and server.password:
            smtp.login(server.username, server.password)
        yield smtp
        with suppress(OSError):  # the letter is delivered, however the goodbye goes
            smtp.quit()
    except (OSError, UnicodeError) as error:
        raise _problem(error) from None
    finally:
        if smtp:
            smtp.close()


def _problem(error: Exception) -> MailProblem:
    match error:
        case smtplib.SMTPRecipientsRefused():
            code = next(iter(error.recipients.values()))[0]
            return MailProblem(f"the mail server refused the address (SMTP {code})", code >= 500)
        case smtplib.SMTPAuthenticationError():
            return MailProblem(
                f"the mail server refused the bot's login (SMTP {error.smtp_code})", error.smtp_code >= 500
            )
        case smtplib.SMTPResponseException():
            return MailProblem(
                f"the mail server refused the letter (SMTP {error.smtp_code})", error.smtp_code >= 500
            )
        case smtplib.SMTPNotSupportedError():
            return MailProblem(
                f"the mail server does not offer what the config asks for: {error}".rstrip("."), True
            )
        case ssl.SSLCertVerificationError():
            return MailProblem(
                f"TLS: the mail server's certificate is not trusted ({error.verify_message})", True
            )
        case ssl.SSLError():
            return MailProblem(
                "TLS: the handshake with the mail server failed; `security` may not suit the port"
            )
        case socket.gaierror():
            return MailProblem("DNS: the mail server's name was not found")
        case UnicodeError():
            return MailProblem("the mail login holds characters that SMTP cannot carry", True)
        case FileNotFoundError():
            return MailProblem("the mail ca_file does not exist", True)
    return MailProblem("the mail server is down or does not answer")

"""SMTP delivery. It blocks, so it is called off the event loop."""

import hmac
import re
import smtplib
import socket
import ssl
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from pathlib import Path
from typing import Literal, NamedTuple

from gorbot.base.addresses import MailProblem, read_sender
from gorbot.base.certificates import distrust
from gorbot.config.hosts import in_dns, refuse_in_clear
from gorbot.config.settings import Mail

PORTS = {"starttls": 587, "tls": 465, "none": 25}
LOGINS = ("PLAIN", "LOGIN", "CRAM-MD5")
GOODBYE_WITHIN = 5  # seconds
OUTSIDER = "gorbot-check@example.org"  # a server that will not relay still takes its own addresses

_STATUS = re.compile(r"\b[45]\.(\d{1,3}\.\d{1,3})\b")  # RFC 3463
_BAD_RECIPIENT = re.compile(r"1\.(?:[0-46]|10)|2\.[0-2]")
_ABOUT_THE_BOT = re.compile(r"relay(?! recipient)|auth|sender|client|access denied|blocked", re.IGNORECASE)


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    security: Literal["starttls", "tls", "none"]
    sender: str
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    timeout: float = 300  # seconds for each answer, and twice that once a letter is under way (RFC 5321)


class Attachment(NamedTuple):
    name: str
    type: str
    text: str


class Letter(NamedTuple):
    to: str
    subject: str
    body: str
    attachments: Sequence[Attachment] = ()


def deliver(server: Server, letter: Letter) -> None:
    sender = read_sender(server.sender)
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"] = sender
    message["To"] = letter.to
    message["Subject"] = " ".join(letter.subject.replace("=?", "= ?").split())
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(letter.body)
    for name, content_type, text in letter.attachments:
        main, _, sub = content_type.partition("/")
        message.add_attachment(text.encode(), main, sub, filename=name, params={"charset": "utf-8"})
    with session(server) as smtp:
        _allow(smtp, 2 * server.timeout)  # giving up on a letter that has arrived would send it twice
        smtp.send_message(message, sender.addr_spec, [letter.to])


def rehearse(server: Server) -> None:
    """Test the mail settings, by going through the steps of sending but stopping short of a letter."""
    with session(server) as smtp:
        sender = read_sender(server.sender).addr_spec
        smtp.ehlo_or_helo_if_needed()
        code, answer = smtp.mail(sender)
        if code != 250:
            raise smtplib.SMTPSenderRefused(code, answer, sender)
        code, answer = smtp.rcpt(OUTSIDER)
        if code not in (250, 251) and not _is_about_address(code, answer):
            raise smtplib.SMTPRecipientsRefused({OUTSIDER: (code, answer)})
        smtp.rset()


@contextmanager
def session(server: Server) -> Iterator[smtplib.SMTP]:
    """Connect, encrypt as configured, and log in. It never falls back to plain text."""
    smtp: smtplib.SMTP | None = None
    try:
        name = read_sender(server.sender).domain  # smtplib would otherwise look up this machine's name
        context = ssl.create_default_context(cafile=server.ca_file) if server.security != "none" else None
        if server.security == "tls":
            smtp = smtplib.SMTP_SSL(server.host, server.port, name, timeout=server.timeout, context=context)
        else:
            smtp = smtplib.SMTP(server.host, server.port, name, timeout=server.timeout)
        if server.security == "starttls":
            smtp.starttls(context=context)
        if server.username and server.password:
            _log_in(smtp, server.username, server.password)
        yield smtp
        with suppress(OSError):  # the letter is delivered, however the goodbye goes
            _allow(smtp, GOODBYE_WITHIN)
            smtp.quit()
    except (OSError, UnicodeError) as error:
        raise _problem(error, server) from None
    finally:
        if smtp:
            smtp.close()


def _allow(smtp: smtplib.SMTP, seconds: float) -> None:
    if smtp.sock:
        smtp.sock.settimeout(seconds)


def _log_in(smtp: smtplib.SMTP, username: str, password: str) -> None:
    smtp.ehlo_or_helo_if_needed()
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    usable = [way for way in LOGINS if way in offered]
    if not usable:
        raise MailProblem(
            f"the mail server takes logins only by {', '.join(dict.fromkeys(offered))[:100]}, and the bot "
            "has only a password. Use a server that takes one, or an app password"
            if offered
            else "the mail server offers no login. Check `security`, or remove `username` and `password`",
            True,
        )
    if (username + password).isascii():
        smtp.login(username, password)
    else:
        _log_in_as_utf8(smtp, usable[0], username.encode(), password.encode())


def _log_in_as_utf8(smtp: smtplib.SMTP, way: str, username: bytes, password: bytes) -> None:
    """Log in by hand, since RFC 4616 asks for UTF-8 and smtplib sends only ASCII."""
    code, reply = smtp.docmd("AUTH", way)
    if way == "CRAM-MD5" and code == 334:
        answers = [username + b" " + hmac.new(password, b64decode(reply), "md5").hexdigest().encode()]
    else:
        answers = [username, password] if way == "LOGIN" else [b"\0".join((b"", username, password))]
    while code == 334 and answers:
        code, reply = smtp.docmd(b64encode(answers.pop(0)).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _is_about_address(code: int, answer: bytes) -> bool:
    """Tell a bad address from a refusal of the bot, which many servers also hold back until RCPT."""
    words = re.sub(r"\S*@\S*", "", answer.decode(errors="replace"))
    if _ABOUT_THE_BOT.search(words):
        return False
    status = _STATUS.search(words)
    return bool(_BAD_RECIPIENT.fullmatch(status[1])) if status else code in (501, 550, 551, 552, 553, 556)


def _refused_recipient(code: int, answer: bytes) -> MailProblem:
    if _is_about_address(code, answer):
        return MailProblem(f"the mail server refused the address (SMTP {code})", code >= 500, of_address=True)
    status = _STATUS.search(answer.decode(errors="replace"))  # its words may hold an address
    return MailProblem(
        f"the mail server will not pass on the bot's letters (SMTP {code}{f' {status[0]}' if status else ''}). "
        "Check `username`, `password`, `sender` and `security`, or have it allow relaying from this machine",
        code >= 500,
    )


def _problem(error: Exception, server: Server) -> MailProblem:
    match error:
        case smtplib.SMTPRecipientsRefused():
            return _refused_recipient(*next(iter(error.recipients.values())))
        case smtplib.SMTPAuthenticationError():
            return MailProblem(
                f"the mail server refused the bot's login (SMTP {error.smtp_code})", error.smtp_code >= 500
            )
        case smtplib.SMTPResponseException(smtp_code=530):
            return MailProblem(
                "the mail server wants a login or encryption first (SMTP 530). "
                "Check `username`, `password` and `security`",
                True,
            )
        case smtplib.SMTPSenderRefused() if error.smtp_code != 552:  # 552 is about the letter's size
            return MailProblem(
                f"the mail server refused the config's `sender` (SMTP {error.smtp_code})",
                error.smtp_code >= 500,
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
                f"TLS: the mail server's certificate {distrust(error, server.ca_file is not None)}", True
            )
        case ssl.SSLError():
            return MailProblem(
                "TLS: the handshake with the mail server failed; `security` may not suit the port"
            )
        case socket.gaierror() | UnicodeError():
            return MailProblem("DNS: the mail server's name was not found")
        case FileNotFoundError():
            return MailProblem("the mail ca_file does not exist", True)
    return MailProblem("the mail server is down or does not answer")


def mail_server(settings: Mail) -> Server:
    if settings.security == "none" and settings.password:
        refuse_in_clear("mail", settings, 'Set security = "starttls" or "tls"', "[mail]")
    return Server(
        host=in_dns(settings.host),
        port=settings.port or PORTS[settings.security],
        security=settings.security,
        sender=settings.sender,
        username=settings.username,
        password=settings.password.fetch("mail.password") if settings.password else None,
        ca_file=settings.ca_file,
    )

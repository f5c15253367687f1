"""A real SMTP server on loopback, which can be told to misbehave."""

import asyncio
import email
import email.policy
import hmac
import ssl
import threading

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.ircd import free_port, until


class MailServer:
    def __init__(self, security="none", folder=None, login=None, port=None, ways=("PLAIN", "LOGIN")):
        self.letters = []
        self.login = login
        self.sender_refusal = None
        self.refusal = None  # such as "451 try later", for the recipient
        self.stalled = threading.Event()  # while set, the server says nothing
        self.config = {
            "host": "127.0.0.1",
            "port": port or free_port(),
            "security": security,
            "sender": "proctor@example.net",
        }
        options = {}
        if security != "none":
            authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert("127.0.0.1").configure_cert(context)
            authority.cert_pem.write_to_path(folder / "mail-ca.pem")
            self.config["ca_file"] = folder / "mail-ca.pem"
            options = (
                {"ssl_context": context}
                if security == "tls"
                else {"tls_context": context, "require_starttls": True}
            )
        if login:
            self.config |= {"username": login[0], "password": login[1]}

            def check(server, session, envelope, mechanism, given):
                return AuthResult(
                    success=(given.login.decode(), given.password.decode()) == login, handled=False
                )

            options |= {
                "authenticator": check,
                "auth_required": True,
                "auth_exclude_mechanism": {"PLAIN", "LOGIN", "CRAM-MD5", "XOAUTH2"} - set(ways),
                "auth_require_tls": security == "starttls",
            }
        self._controller = Controller(
            self, "127.0.0.1", self.config["port"], server_hostname="mail.test", ready_timeout=30, **options
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self.stalled.clear()
        self._controller.stop()

    async def auth_XOAUTH2(self, server, arguments):
        return AuthResult(success=False, handled=False)

    async def auth_CRAM__MD5(self, server, arguments):
        name, password = (part.encode() for part in self.login)
        right = name + b" " + hmac.new(password, b"<1@mail.test>", "md5").hexdigest().encode()
        return AuthResult(success=await server.challenge_auth("<1@mail.test>") == right, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not self.sender_refusal:
            envelope.mail_from = address
        return self.sender_refusal or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        while self.stalled.is_set():  # noqa: ASYNC110 (it is set from another thread)
            await asyncio.sleep(0.02)
        if not self.refusal:
            envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        letter = email.message_from_bytes(envelope.content, policy=email.policy.default)
        letter.sender, letter.recipients = envelope.mail_from, envelope.rcpt_tos
        self.letters.append(letter)
        return "250 OK"

    def wait_for(self, count):
        until(lambda: len(self.letters) >= count, f"letter {count}")
        return self.letters[count - 1]

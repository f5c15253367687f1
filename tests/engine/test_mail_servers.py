"""Senders, addresses and logins, against a real mail server."""

import smtplib

import pytest

from gorbot.base.addresses import MailProblem, read_address
from gorbot.config.settings import Mail, settings_from_url
from gorbot.engine.mail import smtp as mail
from gorbot.engine.mail.smtp import mail_server
from gorbot.platforms.irc.settings import irc_server
from tests.support.smtp import MailServer

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")

LETTER = mail.Letter("a@example.net", "subject", "body")


def server(post, **changes):
    return mail_server(Mail(**post.config | changes))


def test_a_slow_server_gets_the_time_that_rfc_5321_allows(monkeypatch):
    patience, getreply = [], smtplib.SMTP.getreply
    monkeypatch.setattr(
        smtplib.SMTP, "getreply", lambda smtp: patience.append(smtp.sock.gettimeout()) or getreply(smtp)
    )
    with MailServer() as post:
        mail.deliver(server(post), LETTER)
    *before, after_the_dot, goodbye = patience
    assert (min(before), after_the_dot, goodbye) == (300, 600, 5)


@pytest.mark.parametrize(
    ("sender", "name", "address"),
    [
        ("Proctor [bot] <p@example.org>", "Proctor [bot]", "p@example.org"),
        ("Proctor, of Ar <p@example.org>", "Proctor, of Ar", "p@example.org"),
        ('"Proctor, \\"of Ar\\"" <p@example.org>', 'Proctor, "of Ar"', "p@example.org"),
        ("Zoë (bot): judge; J. R. <p@example.org>", "Zoë (bot): judge; J. R.", "p@example.org"),
        ("=?utf-8?q?Zo=C3=AB?= <p@example.org>", "Zoë", "p@example.org"),
        ("<p@straße.example>", "", "p@xn--strae-oqa.example"),
        ("proctor@localhost", "", "proctor@localhost"),
    ],
)
def test_a_senders_name_is_plain_text(sender, name, address):
    with MailServer() as post:
        mail.deliver(server(post, sender=sender), LETTER)
    (shown,) = post.letters[0]["From"].addresses
    assert (post.letters[0].sender, shown.addr_spec, shown.display_name) == (address, address, name)


@pytest.mark.parametrize("sender", ["zoë@example.org", "mailto:p@example.org", "p@example.org,", "p@a..org"])
def test_a_sender_that_cannot_work_is_named(sender):
    with MailServer() as post, pytest.raises(MailProblem, match="`sender` is not a mail address"):
        mail.rehearse(server(post, sender=sender))


def test_a_rehearsal_finds_a_refused_sender_or_a_missing_login_and_sends_nothing():
    with MailServer(login=("bot", "pass")) as post:
        mail.rehearse(server(post))
        with pytest.raises(MailProblem, match="wants a login"):
            mail.rehearse(server(post, username=None, password=None))
        post.sender_refusal = "553 not yours"
        with pytest.raises(MailProblem, match="refused the config's `sender`"):
            mail.rehearse(server(post))
    assert not post.letters


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("anna@straße.example", "anna@xn--strae-oqa.example"),
        ("anna@BÜCHER.example", "anna@xn--bcher-kva.example"),
        ("anna@βόλος.example", "anna@xn--nxasmm1c.example"),
        ("anna@ab--c.example", "anna@ab--c.example"),
        ("anna@a\u200db.example", None),
    ],
)
def test_an_address_follows_idna_2008(typed, address):
    assert read_address(typed) == address


def test_so_do_the_names_of_servers():
    network = settings_from_url("ircs://irc.straße.example/#arena").networks[0]
    assert irc_server(network).host == "irc.xn--strae-oqa.example"
    assert mail_server(Mail(host="straße.example", sender="p@example.org")).host == "xn--strae-oqa.example"


@pytest.mark.parametrize("way", mail.LOGINS)
def test_a_login_may_hold_any_letters(way, tmp_path):
    with MailServer("starttls", tmp_path, login=("zoë", "pässword"), ways=[way]) as post:
        mail.deliver(server(post), LETTER)
        with pytest.raises(MailProblem, match="refused the bot's login"):
            mail.deliver(server(post, password="wröng"), LETTER)
    assert len(post.letters) == 1


def test_a_server_that_takes_no_password_is_named():
    with MailServer(login=("bot", "pass"), ways=["XOAUTH2"]) as post:
        with pytest.raises(MailProblem, match="only by XOAUTH2") as problem:
            mail.deliver(server(post), LETTER)
        assert problem.value.permanent
    with MailServer() as post, pytest.raises(MailProblem, match="offers no login"):
        mail.deliver(server(post, username="bot", password="pass"), LETTER)


@pytest.mark.parametrize(
    "refusal",
    [
        "554 5.7.1 <a@example.net>: Relay access denied",
        "454 4.7.1 <a@example.net>: Relay access denied",
        "550 relay not permitted",
        "530 5.7.0 Authentication required",
        "530 Must issue a STARTTLS command first",
        "553 sorry, that domain isn't in my list of allowed rcpthosts (#5.7.1)",
        "550 5.1.0 <p@example.net>: Sender address rejected: User unknown",
        "554 no",
    ],
)
def test_a_refusal_of_the_bot_that_waits_until_rcpt_fails_a_rehearsal_and_blames_no_address(refusal):
    with MailServer() as post:
        post.refusal = refusal
        for attempt in (mail.rehearse, lambda server: mail.deliver(server, LETTER)):
            with pytest.raises(MailProblem, match=rf"bot's letters \(SMTP {refusal[:3]}") as problem:
                attempt(server(post))
            assert (problem.value.of_address, "@" in str(problem.value)) == (False, False)
    assert not post.letters


@pytest.mark.parametrize(
    "refusal",
    [
        "550 no such user",
        "550 5.1.1 <author@relay.example>: Recipient address rejected: User unknown in relay recipient table",
        "556 5.1.10 Recipient address rejected: Domain example.org does not accept mail (nullMX)",
        "450 4.1.2 Recipient address rejected: Domain not found",
        "552 5.2.2 Mailbox full",
    ],
)
def test_a_refusal_of_one_address_is_the_recipients_to_mend(refusal):
    with MailServer() as post:
        post.refusal = refusal
        mail.rehearse(server(post))
        with pytest.raises(MailProblem, match="refused the address") as problem:
            mail.deliver(server(post), LETTER)
    assert problem.value.of_address

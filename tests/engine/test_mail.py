import asyncio
import re

import pytest

from gorbot.base.addresses import MailProblem
from gorbot.engine.chores.runner import Chores
from gorbot.engine.mail import smtp
from gorbot.engine.mail.sending import compose
from gorbot.engine.mail.smtp import mail_server
from gorbot.verify.file import verify
from gorbot.verify.page import check_page
from tests.support.hosting import holding
from tests.support.ircd import free_port
from tests.support.smtp import MailServer
from tests.support.untidy_poses import untidy_duel


@pytest.fixture
def post():
    with MailServer() as server:
        yield server


@pytest.fixture
def scene(stage, post):
    return stage(mail=post.config)


def deliver(scene):
    """Try every letter that is due, and give what the bot says of it."""

    async def run():
        jobs = Chores(scene.app, mail_server(scene.settings.mail))
        while await jobs.send_letter():
            pass

    return scene.during(lambda: asyncio.run(run()))


def code_for(scene, post, nick):
    scene.msg(nick, f"email <{nick.lower()}@Example.NET>")
    deliver(scene)
    return re.search(r"confirm (\d{6})", post.letters.pop().get_content())[1]


def confirm(scene, post, *nicks):
    for nick in nicks:
        assert "Confirmed" in scene.msg(nick, f"confirm {code_for(scene, post, nick)}").only


def finish(scene, terms=""):
    scene.duel(f"poses=off {terms}")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Tarl", "!yield")


def recipients(scene, post):
    deliver(scene)
    letters, post.letters[:] = list(post.letters), []
    return sorted(address.partition("@")[0] for letter in letters for address in letter.recipients)


def test_a_pose_that_a_client_split_is_whole_in_the_letter(scene, post):
    untidy_duel(scene)
    confirm(scene, post, "Tarl")
    scene.msg("Tarl", "log F1")
    deliver(scene)
    assert "at the smaller man's belly" in " ".join(post.letters[0].get_body(["plain"]).get_content().split())


def test_only_a_confirmed_address_gets_a_log_and_only_a_party_may_ask(scene, post):
    finish(scene)
    code = code_for(scene, post, "Tarl")
    assert "confirmed address" in scene.msg("Tarl", "log F1").only
    scene.msg("Tarl", f"confirm {code[:3]} {code[3:]}")
    confirm(scene, post, "Vika", "Op")
    assert "Only the fighters and proctors" in scene.msg("Vika", "log F1").only
    scene.msg("Op", "log F1")
    assert recipients(scene, post) == ["op"]
    scene.msg("Tarl", "log")
    deliver(scene)
    (letter,) = post.letters
    assert (letter.recipients, letter["Subject"]) == (["tarl@example.net"], "F1: Marcus v Tarl")
    assert verify(next(letter.iter_attachments()).get_payload(decode=True).decode()).fight.ended.winners == (
        "Marcus",
    )


def test_a_log_comes_with_the_page_that_checks_it(scene, post):
    finish(scene)
    confirm(scene, post, "Tarl")
    scene.msg("Tarl", "log")
    deliver(scene)
    (letter,) = post.letters
    attached = {part.get_filename(): part.get_payload(decode=True) for part in letter.iter_attachments()}
    assert list(attached) == ["F1.json", "F1.html", "check.html"]
    assert attached["check.html"].decode() == check_page()
    words = " ".join(letter.get_body().get_content().split())
    assert "Open check.html in your browser" in words
    assert "A copy from the gorbot project (docs/check.html) is safer" in words


def test_the_confirmation_letter_is_fixed(scene, post):
    for nick in ("Tarl", "Buy_cheap_paga"):
        scene.msg(nick, "email stranger@example.net")
    deliver(scene)
    assert (
        len({re.sub(r"\d{6}", "", letter["Subject"] + letter.get_content()) for letter in post.letters}) == 1
    )


def test_a_code_expires_and_tries_are_limited(scene, post):
    code = code_for(scene, post, "Tarl")
    scene.wait("61m")
    assert "expired" in scene.msg("Tarl", f"confirm {code}").only
    code = code_for(scene, post, "Tarl")
    assert "No code" in scene.msg("Vika", f"confirm {code}").only
    for _ in range(5):
        scene.msg("Tarl", f"confirm {(int(code) + 1) % 10**6:06}")
    assert "too many tries" in scene.msg("Tarl", f"confirm {code}").only


@pytest.mark.parametrize(
    "typed",
    ["nobody", "a@b", "a@example.net, b@example.net", "a@example.net\r\nBcc: b@example.net", "a b@example.net",
     "a%b@example.net", "=?utf-8?q?x?=@example.net", "x" * 300 + "@example.net"],
)  # fmt: skip
def test_an_address_that_is_not_one_plain_address_is_refused(scene, post, typed):
    assert "one plain address" in scene.msg("Tarl", f"email {typed}").only
    assert recipients(scene, post) == []


def test_an_address_typed_in_the_channel_is_not_taken(scene, post):
    assert scene.say("Tarl", "!email tarl@example.net").channel == []
    assert recipients(scene, post) == []


def test_logs_are_limited_by_person_and_overall(stage, post):
    scene = stage(mail=post.config | {"limits": {"overall": 20}})
    confirm(scene, post, "Marcus", "Tarl")
    finish(scene, "")
    assert sum("mailing" in scene.msg("Tarl", "log F1").only for _ in range(13)) == 12
    assert sum("mailing" in scene.msg("Marcus", "log F1").only for _ in range(13)) == 6
    scene.wait("1h")
    assert "mailing" in scene.msg("Tarl", "log F1").only


def asks_for_a_code(scene, nick, address):
    return "mailing" in scene.msg(nick, f"email {address}").only


def test_a_stranger_cannot_use_up_an_addresss_letters_and_forgetting_resets_nothing(scene, post):
    confirm(scene, post, "Marcus")
    finish(scene, "")
    sent = 0
    for n in range(12):
        scene.arrive(f"Sock{n}", f"user{n}@2001:db8::{n}")
        sent += asks_for_a_code(scene, f"Sock{n}", f"m.arcus+{n}@example.net")
        scene.msg(f"Sock{n}", "forget me")
    assert sent == 3
    assert asks_for_a_code(scene, "Marcus", "marcus@example.net")
    assert sum("mailing" in scene.msg("Marcus", "log F1").only for _ in range(13)) == 12


def test_one_host_cannot_stop_all_sign_ups(scene):
    for n in range(100):
        scene.arrive(f"Sock{n}", f"user{n // 8}@flood.example.net")
    assert sum(asks_for_a_code(scene, f"Sock{n}", f"u{n}@example.net") for n in range(100)) == 10
    assert asks_for_a_code(scene, "Vika", "vika@example.net")
    scene.wait("1h")
    assert asks_for_a_code(scene, "Sock0", "u0@example.net")


def test_a_code_by_itself_is_no_move(scene, post):
    scene.duel()
    assert "Confirmed" in scene.msg("Tarl", code_for(scene, post, "Tarl")).only


def test_a_mailed_code_brings_a_player_back(scene, post):
    confirm(scene, post, "Tarl")
    scene.duel()
    scene.depart("Tarl")
    assert '"recover Tarl" for a code' in scene.arrive("Tarl", "phone@carrier.example.net").only
    assert scene.msg("Vika", "recover Marcus").only == scene.msg("Tarl", "recover Tarl").only
    deliver(scene)
    (letter,) = post.letters
    code = re.search(r"recover (\d{8})", letter.get_content())[1]
    assert letter["To"] == "tarl@example.net"
    assert "No code is waiting" in scene.msg("Vika", f"recover {code}").only
    assert "not the code" in scene.msg("Tarl", "recover 00000000").only
    assert "eight digits" in scene.msg("Tarl", f"confirm {code}").only
    assert "You have your seat in F1" in scene.msg("Tarl", f"recover {code}").only
    assert "locked" in scene.msg("Tarl", "cut").only
    assert "tarl@example.net" in scene.msg("Tarl", "email").only


@pytest.mark.parametrize(
    ("stakes", "mailed"), [("honor", []), ("capture", ["marcus", "tarl"]), ("death", ["marcus", "tarl"])]
)
def test_high_stakes_logs_go_out_unasked(scene, post, stakes, mailed):
    confirm(scene, post, "Marcus", "Tarl", "Vika")
    finish(scene, f"stakes={stakes}")
    assert recipients(scene, post) == []  # they wait for the last words
    scene.wait("5m")
    assert recipients(scene, post) == mailed


def test_a_dispute_is_sealed_mailed_and_ruled_on_by_a_proctor_who_did_not_fight(scene, post):
    confirm(scene, post, "Marcus", "Tarl")
    finish(scene)
    assert "Only the fighters" in scene.msg("Vika", "dispute F1 boo").only
    assert "Give a reason" in scene.msg("Tarl", "dispute F1").only
    said = scene.msg("Tarl", "dispute F1 my cat typed that")
    assert "my cat typed that" in said.to("Op")[0]
    assert recipients(scene, post) == ["marcus", "tarl"]
    assert "on record" in scene.msg("Tarl", "dispute F1 again").only
    assert "their own fight" in scene.say("Marcus", "!uphold F1 I won").only
    assert scene.say("Op", "!uphold F1 cats count").tags == ["[F1 over] Marcus wins"]
    scene.msg("Tarl", "dispute F1 it was a kitten")
    assert scene.msg("Op", "void F1 kittens do not").tags == ["[F1 over] void"]
    seals = re.findall(r"over\] .* seal (\w+)", scene.everything.text)
    assert len({scene.verify(seal=seal).pinned for seal in seals}) == 5
    assert "no fights on record" in scene.say("Marcus", "!record").only


def test_a_letter_outlasts_a_server_that_is_down_and_a_restart(stage):
    port = free_port()
    scene = stage(mail=MailServer(port=port).config)
    scene.msg("Tarl", "email tarl@example.net")
    assert deliver(scene) == []
    scene.restart(away=10_000)
    with MailServer(port=port) as post:
        post.refusal = "451 try later"
        assert deliver(scene) == []
        post.refusal = None
        assert recipients(scene, post) == []  # not due again yet
        scene.wait("10s")
        assert recipients(scene, post) == ["tarl"]


def test_the_requester_is_told_of_a_permanent_failure(scene, post):
    confirm(scene, post, "Tarl")
    finish(scene)
    post.refusal = "550 no such user"
    scene.msg("Tarl", "log")
    assert re.search("could not mail you the log of F1.*Check your address", deliver(scene).to("Tarl")[0])
    assert scene.app.mail_queue.letters.waiting() == 0


@pytest.mark.parametrize("asked", ["log", "email other@example.net"])
def test_a_server_that_will_not_relay_is_the_hosts_to_mend(scene, post, caplog, asked):
    confirm(scene, post, "Tarl")
    finish(scene)
    post.refusal = "554 5.7.1 <tarl@example.net>: Relay access denied"
    scene.msg("Tarl", asked)
    (told,) = deliver(scene).to("Tarl")
    assert ("The fault is at my end" in told, "address" in told) == (True, False)
    assert "will not pass on the bot's letters (SMTP 554 5.7.1)" in caplog.text
    assert "tarl@" not in caplog.text


def test_a_slow_server_holds_up_no_fight(scene, post):
    async def play_while_mailing():
        sending = asyncio.create_task(Chores(scene.app, mail_server(scene.settings.mail)).send_letter())
        await asyncio.sleep(0)
        scene.duel()
        assert scene.round(Marcus="cut", Tarl="thrust").tags
        assert not sending.done()
        post.stalled.clear()
        await sending

    post.stalled.set()
    scene.msg("Vika", "email vika@example.net")
    asyncio.run(play_while_mailing())
    assert len(post.letters) == 1


def test_a_server_that_never_answers_is_a_temporary_failure(post):
    post.stalled.set()
    with pytest.raises(MailProblem) as problem:
        smtp.deliver(smtp.Server(**post.config, timeout=0.1), smtp.Letter("a@example.net", "s", "b"))
    assert not problem.value.permanent


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
def test_encryption_login_and_certificates(security, tmp_path):
    letter = smtp.Letter("a@example.net", "Zoë\r\nBcc: b@example.net", "für")
    with MailServer(security, tmp_path, login=("bot", "pass")) as post:
        smtp.deliver(smtp.Server(**post.config), letter)
        for change, cause in (({"password": "wrong"}, "login"), ({"ca_file": None}, "not trusted")):
            with pytest.raises(MailProblem, match=cause):
                smtp.deliver(smtp.Server(**post.config | change), letter)
    (received,) = post.letters
    assert (received.recipients, received["Bcc"], received.get_content().strip()) == (
        ["a@example.net"],
        None,
        "für",
    )


def test_starttls_never_falls_back_to_plain_text(post):
    with pytest.raises(MailProblem, match="STARTTLS"):
        smtp.deliver(
            smtp.Server(**post.config | {"security": "starttls"}), smtp.Letter("a@example.net", "s", "b")
        )
    assert not post.letters


def test_with_no_mail_the_bot_says_so_and_gives_a_paged_digest(stage):
    scene = stage()
    scene.duel()
    for _ in range(30):
        scene.round(Marcus="cut", Tarl="cut")
    assert "no mail set up" in scene.msg("Tarl", "email tarl@example.net").only
    assert "log F1 here" in scene.msg("Tarl", "log").only
    first = scene.msg("Tarl", "log F1 here").to("Tarl")
    assert (len(first), first[-1]) == (4, "Page 1 of 4. Next: log F1 here 2")
    pages = [scene.msg("Tarl", f"log here {page}").text for page in range(1, 5)]
    assert re.findall(r"R(\d+):", " ".join(pages)) == [str(n) for n in range(31)]


def test_forget_me_erases_the_address_and_the_links_but_not_the_journal(scene, post):
    scene.log_in("Tarl", "cabot-of-bristol")
    confirm(scene, post, "Tarl")
    finish(scene)
    scene.msg("Tarl", "log")
    journal = scene.entries()
    assert "send: forget me" in scene.msg("Tarl", "forget it").only
    assert "Done" in scene.msg("Tarl", "forget me").only
    stored = b"".join(path.read_bytes() for path in (scene.folder / "logs").iterdir())
    assert not re.search(rb"tarl@|cabot-of-bristol", stored)
    assert (scene.entries(), recipients(scene, post)) == (journal, [])
    assert "Only the fighters" in scene.msg("Tarl", "log F1 here").only


def test_an_unasked_letter_holds_the_last_words_and_an_asked_one_does_not_wait(scene, post):
    confirm(scene, post, "Marcus", "Tarl")
    finish(scene, "stakes=death")
    scene.msg("Marcus", "log")
    assert recipients(scene, post) == ["marcus"]
    post.letters.clear()
    scene.wait("4m")
    scene.say("Tarl", '"Tell Ko-ro-ba that I stood."')
    scene.wait("1m")
    deliver(scene)
    assert ["that I stood" in letter.get_body(("plain",)).get_content() for letter in post.letters] == [
        True
    ] * 2


@pytest.mark.parametrize("merged", [True, False])
def test_an_erasure_on_a_proctors_word_is_told_to_the_owners_address(scene, post, monkeypatch, merged):
    def refuse(*_):
        raise MailProblem("the server is busy")

    finish(scene)
    confirm(scene, post, "Tarl")
    if merged:
        scene.depart("Tarl")
        scene.arrive("Rask")
        scene.say("Op", "!merge Tarl Rask")
    assert "Done" in scene.msg("Rask" if merged else "Tarl", "forget me").only
    assert holding(scene.folder, "tarl@example.net") == []
    with monkeypatch.context() as patch:
        patch.setattr(smtp, "deliver", refuse)
        deliver(scene)
    for _ in range(2):
        scene.wait("1m")
        deliver(scene)
    told = [(letter.recipients, letter["Subject"]) for letter in post.letters]
    assert told == [(["tarl@example.net"], "Your record has been erased")] * merged


def test_a_disputes_letter_leads_with_it_and_each_letter_has_its_own_subject(scene, post):
    confirm(scene, post, "Tarl")
    scene.duel("poses=off stakes=capture")
    scene.round(Marcus="cut", Tarl="cut")
    scene.wait("7s")
    scene.round(Tarl="thrust")
    scene.wait("2s")
    scene.round(Tarl="parry", Marcus="cut")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Tarl", "!yield")
    scene.msg("Tarl", "dispute F1 I sent parry in the second round")
    scene.say("Op", "!uphold F1 the thrust came first")
    scene.msg("Tarl", "dispute F1 =?utf-8?q?x=0ABcc:_y?= für {fight} R2")
    scene.msg("Tarl", "log")
    scene.wait("5m")
    deliver(scene)
    again = 'F1: Marcus v Tarl is disputed by Tarl, on round 2 (dispute 2): "= ?utf-8?q?x=0ABcc:_y?= für {fight} R2"'
    assert [letter["Subject"].strip() for letter in post.letters] == [
        'F1: Marcus v Tarl is disputed by Tarl, on round 2: "I sent parry in the second round"',
        'F1: Marcus v Tarl is upheld by Op, on round 2: "the thrust came first"',
        again,
        f"Your copy of {again}",
        "F1: Marcus v Tarl is over",
    ]
    assert not any(letter["Bcc"] for letter in post.letters)
    body = post.letters[0].get_body(("plain",)).get_content()
    lines = body.splitlines()
    assert lines[:2] == [
        'Tarl disputes F1: "I sent parry in the second round"',
        'Op upholds the result of F1: "the thrust came first"',
    ]
    assert lines[6:11] == [
        "Round 2",
        "-------",
        "2027-01-15 08:00:07  [private] <Tarl> thrust",
        "2027-01-15 08:00:07  [to Tarl] <proctor> [F1 R2] locked: stop thrust",
        "2027-01-15 08:00:09  [private] <Tarl> parry",
    ]
    third = body.partition("\nRound 3")[2].partition("\nThe end")[0]
    assert "2027-01-15 08:00:09  [private] <Marcus> cut" in third


@pytest.mark.parametrize(
    ("reason", "shown", "holds"),
    [
        ("it was unfair", "No round was named, so here is round 2,", "a fall"),
        ("round 99 and my 2 rounds", "No round was named, so here is round 2,", "a fall"),
        ("Round one, and the 3rd round!", "In question: round 1 and round 3,", "[F1 R3] Marcus"),
        ("r4 never came", "In question: round 4,", "[private] <Tarl> parry"),
    ],
)
def test_the_round_in_question(scene, reason, shown, holds):
    scene.duel()
    for number in (1, 2, 3):
        if number == 2:
            scene.say("Op", "!adjust Tarl -1 a fall")
        scene.round(Marcus="cut", Tarl="cut")
    scene.round(Tarl="parry", Marcus="!yield")
    scene.msg("Marcus", f"dispute F1 {reason}")
    letter = compose(scene.settings.data_dir, "a@example.net", 1, None, scene.app.networks["test"].voice)
    lead = letter.body.partition("Here is the log")[0]
    assert "No proctor has ruled on that yet. Until one does, the result is: Tarl wins." in lead
    assert shown in lead and holds in lead

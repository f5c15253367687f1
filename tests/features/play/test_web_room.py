"""A network with platform = "web", which has no IRC at all."""

import pytest

from gorbot.base.problems import FileProblem
from gorbot.config.settings import check_settings
from tests.support.hosting import command
from tests.support.ircd import free_port
from tests.support.page import PLAY, Page, token_in, walk_in
from tests.web.pages.reader import Reader

ROOM = {"name": "home", "platform": "web", "channels": ["yard"]}


def host_link(scene):
    said = scene.app.networks["test"].plain(scene.app.play.make_host_link("test"))
    scene.settle()
    return token_in(said.prose)


def host_of(scene):
    host = Page(scene)
    host.ask("sign_in", link=host_link(scene), name="Hosta")
    return host


@pytest.mark.parametrize(
    ("network", "others", "complaint"),
    [
        (ROOM, {}, "Add play = true"),
        (ROOM | {"host": "irc.example.net"}, PLAY, "host"),
        (ROOM | {"proctors": ["*!*@*"]}, PLAY, "proctors"),
        (ROOM | {"channels": ["the yard"]}, PLAY, "no spaces"),
        (ROOM | {"platform": "irc"}, PLAY, "with its sign"),
        (ROOM | {"platform": "irc", "channels": ["#a"]}, PLAY, "host: this is required"),
        (
            ROOM,
            {"web": {"play": True, "listen": "off", "url": "https://example.net"}},
            'remove listen = "off"',
        ),
    ],
)
def test_config_errors(tmp_path, network, others, complaint):
    with pytest.raises(FileProblem, match=complaint):
        check_settings("test", {"networks": [network], **others}, tmp_path)


def test_gorbot_check_tries_no_network(tmp_path):
    web = f'[web]\nplay = true\nlisten = "127.0.0.1:{free_port()}"\n'
    (tmp_path / "config.toml").write_text(
        f'{web}[[networks]]\nname = "home"\nplatform = "web"\nchannels = ["yard"]\n'
    )
    said = command(tmp_path, "check")
    assert ("web http://127.0.0.1" in said, "network home" in said) == (True, False)


def test_someone_walks_in_spars_and_invites_a_friend(yard):
    assert Page(yard).ask("look")["rooms"] == ["yard"]
    ann, friend = walk_in(yard, "Ann"), Page(yard)
    ann.talk("!spar poses=off")
    assert "[F1 R1] Ann" in ann.tap("cut to head")
    ann.tap("Yield")
    link = token_in(ann.talk("!invite"))
    yard.wait("5m")  # she has left the page to send it
    friend.accept(link, "Bea")
    friend.pose("She bows.")
    assert ann.story.endswith("Bea (pose): She bows.")
    assert "[relayed]" not in ann.everything


def test_the_hosts_link_works_once_and_only_the_latest(yard):
    older, link, host = host_link(yard), host_link(yard), Page(yard)
    assert host.ask("sign_in", link=older, name="Hosta")["why"] == "play.dead_link"
    assert host.ask("sign_in", link=link, name="")["why"] == "play.no_name"
    host.ask("sign_in", link=link, name="Hosta")
    assert (host.refresh().table["me"]["rank"], "!appoint NAME" in host.story) == ("host", True)
    assert Page(yard).ask("sign_in", link=link, name="Mallory")["why"] == "play.dead_link"


def test_the_host_appoints_and_dismisses_and_nobody_else_does(yard):
    host, ann, bea = host_of(yard), walk_in(yard, "Ann"), walk_in(yard, "Bea", "192.0.2.2")
    assert "Only the host" in ann.talk("!appoint Ann")
    assert host.talk("!appoint Ann") == "Hosta has made Ann a proctor."
    assert "Only the host" in ann.talk("!appoint Bea")
    assert "Only the host" in ann.talk("!dismiss Hosta")
    assert "no one other player" in host.talk("!dismiss Hosta")
    yard.restart(away=1000)
    bea.talk("!spar")
    assert "Bea 4" in ann.talk("!adjust F1 Bea -2 a fall")
    assert "Hosta and Ann" in host.talk("!appoint")
    host.talk("!dismiss Ann")
    assert "Only" in ann.talk("!set stakes=death")


def test_on_irc_nobody_is_appointed(scene):
    assert "channel's operators" in scene.say("Op", "!appoint Vika").only


def test_someone_who_is_ignored_cannot_walk_in_again_under_a_new_name(yard):
    host = host_of(yard)
    walk_in(yard, "Rask", "192.0.2.9")
    host.talk("!ignore Rask")
    assert Page(yard, client="192.0.2.9").ask("walk_in", room="yard", name="Ko")["why"] == "ignore.you"
    link = token_in(walk_in(yard, "Ko", "192.0.2.10").talk("!invite"))
    assert Page(yard, client="192.0.2.9").accept(link, "Vella")["why"] == "ignore.you"
    assert Page(yard, client="192.0.2.11").accept(link, "Vella")["fight"] == 1


def test_newcomers_from_one_address_are_limited_and_are_not_rated_against_each_other(stage):
    yard = stage(network={"platform": "web"}, web={"play": True, "limits": {"newcomers_per_hour": 2}})
    ann, bea = walk_in(yard, "Ann"), walk_in(yard, "Bea")
    assert Page(yard).ask("walk_in", room="yard", name="Cat")["why"] == "play.too_many_newcomers"
    ann.talk("!duel Bea poses=off")
    for page, label in ((bea, "Accept"), (ann, "cut to head"), (bea, "stop thrust")):
        page.tap(label)
    assert "Not rated" in bea.tap("Yield")


def test_the_site_has_pages_for_a_room_with_no_sign(stage):
    yard = stage(network={"platform": "web", "rooms": {"yard": {"publish": "scenes"}}}, **PLAY)
    ann, bea = walk_in(yard, "Ann"), walk_in(yard, "Bea", "192.0.2.2")
    ann.talk("!duel Bea poses=off")
    for page, label in ((bea, "Accept"), (ann, "cut to head"), (bea, "stop thrust"), (bea, "Yield")):
        page.tap(label)
    assert "1. Ann" in bea.talk("!ladder")
    pages = Reader(yard).everything()
    assert any("ladder" in address and "Ann" in page for address, page in pages.items())
    assert any("F1" in address and "yard" in page for address, page in pages.items())


def test_an_ignore_spares_the_others_at_that_address(yard):
    host, rask, sister = host_of(yard), walk_in(yard, "Rask", "192.0.2.9"), walk_in(yard, "Ko", "192.0.2.9")
    host.talk("!ignore Rask")
    assert "ignore you" in rask.talk("!spar")
    assert "for practice" in sister.talk("!spar")


def test_a_proctor_is_told_of_a_dispute_and_can_read_the_log(yard):
    host, ann, bea = host_of(yard), walk_in(yard, "Ann", "192.0.2.2"), walk_in(yard, "Bea", "192.0.2.3")
    ann.talk("!duel Bea poses=off")
    for page, label in ((bea, "Accept"), (ann, "cut to head"), (bea, "stop thrust"), (bea, "Yield")):
        page.tap(label)
    bea.talk("!dispute F1 the sun was low")
    assert "the sun was low" in host.story
    assert "Start it with !" in host.talk("link F1")
    assert "/private/" in host.talk("!link F1")


def test_an_organiser_hears_how_a_tournament_ends(yard):
    host, ann, bea = host_of(yard), walk_in(yard, "Ann", "192.0.2.2"), walk_in(yard, "Bea", "192.0.2.3")
    host.talk("!tourney new name=Cup poses=off")
    for page, line in ((ann, "join"), (bea, "join"), (host, "start"), (ann, "ready"), (bea, "ready")):
        page.talk(f"!tourney {line}")
    for page, label in ((ann, "cut to head"), (bea, "stop thrust"), (bea, "Yield")):
        page.tap(label)
    heard = host.story
    assert "[T1 over] Ann wins" in heard
    assert "[F1" not in heard


def test_a_browser_is_told_when_a_link_would_make_it_someone_else(yard):
    ann, bea = walk_in(yard, "Ann"), walk_in(yard, "Bea", "192.0.2.2")
    link = token_in(ann.talk("!play"))
    assert [page.ask("look", link=link)["becomes"] for page in (bea, ann, Page(yard))] == ["Ann", "", ""]

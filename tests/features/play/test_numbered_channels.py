"""The site and the page for a network such as Discord, whose channels and people are numbers."""

import json

import pytest
from typer.testing import CliRunner

from gorbot.cli import app
from gorbot.config.settings import check_settings
from gorbot.platforms.console import ConsoleLink
from gorbot.platforms.seam import Heard
from gorbot.store.channel_names import ChannelNames
from gorbot.store.database import read_database
from gorbot.transcripts import render
from gorbot.verify.series import as_text
from gorbot.web.export import export
from tests.support.page import Page, page_of, token_in
from tests.web.pages.reader import URL, Reader

SAND, DOCKS, THREAD = "900000000000000002", "900000000000000003", "900000000000000077"
IDS = "7000000000000000"  # how each person's id starts
INVITATION = "https://discord.gg/example"
NETWORK = {
    "platform": "discord",
    "token": "unused",
    "api": "http://127.0.0.1:1",
    "channels": [SAND, DOCKS],
    "webchat": INVITATION,
    "rooms": {SAND: {"publish": "scenes", "pose_wait": "off"}},
}


class NumberedLink(ConsoleLink):
    """It learns that someone has been `barred` only when it is asked to find out."""

    def __init__(self, name, nick, listener, show):
        super().__init__(name, nick, listener, lambda target, message: show(target, str(message)))
        self.barred, self._known = set(), set()

    def arrive(self, nick, origin, account=None, operator=False, signed_on=0):
        super().arrive(nick, origin, f"{IDS}{sum(nick.encode()):04}", operator)

    def name_of(self, user):
        return user.nick.replace("_", " ")

    def credit(self, user):
        return user.nick

    def refresh(self, user):
        self._known |= {user.account} & {self.user(nick).account for nick in self.barred}

    def is_banned(self, user, channel):
        return user.account in self._known

    def is_member(self, user, channel):
        return not self.is_banned(user, channel)


def rename(scene, channel, name):
    scene.during(lambda: scene.app.history.named(scene.link, channel, name))


def in_thread(scene, nick, text):
    line = Heard(scene.link.user(nick), SAND, text, thread=THREAD)
    return scene.during(lambda: scene.dispatcher.heard(scene.link, line))


@pytest.fixture
def city(stage):
    scene = stage(network=NETWORK, link=NumberedLink, web={"play": True, "url": URL})
    rename(scene, SAND, "#arena")
    rename(scene, DOCKS, "#docks")
    scene.during(lambda: scene.link.enter(THREAD))
    return scene


def test_the_site_and_the_logs_call_a_channel_by_its_name(city, tmp_path):
    for line in ("!title new Champion", "!tourney new", "!scene start Dusk"):
        city.say("Op", line, SAND)
    city.say("Marcus", "!duel Tarl poses=off", SAND)
    city.say("Tarl", "!accept", SAND)
    city.msg("Tarl", f"!ladder {SAND}")
    city.round(Marcus="1", Tarl="1")
    city.say("Tarl", "!yield", SAND)
    reader = Reader(city)
    export(Reader(city, as_files=True).site, tmp_path, lambda: None)
    pages = {
        path: path.read_text() for path in tmp_path.rglob("*") if path.suffix in (".html", ".txt", ".xml")
    }
    assert len(pages) > 12
    for path, text in pages.items():
        text = text.replace(f"channel={SAND}", "").replace(f"/{SAND}-", "")  # addresses
        wrong = (SAND, IDS, "localhost", *(() if "check" in path.parts else ("IRC", "/msg")))
        assert not [word for word in wrong if word in text], path
    assert "Join #arena on the Discord server test, where the bot is Proctor." in reader.words("/")
    assert "Challenge someone with /duel" in reader.words("/") and INVITATION in reader.source("/")
    assert "Fights in #arena" in reader.get("/nowhere").body.decode()

    for form in ("text", "html"):
        log = render(city.record(), form, city.app.networks["test"].voice)
        assert "duel in #arena" in log and SAND not in log
    for letter, journals in city.app.series_journals().items():
        assert 'channel "#arena"' in as_text(journals.series, journals.read(1)), letter

    rename(city, SAND, "#sand")
    assert "#sand" in reader.words(f"/ladder?channel={SAND}") and "#sand" in reader.words("/fights/F1")


def test_the_home_page_gives_each_platform_its_own_way_to_move(city):
    irc = {
        "name": "old",
        "host": "irc.example.net",
        "channels": ["#pit"],
        "rooms": {"#pit": {"publish": "results"}},
    }
    city.settings = check_settings("test", {"networks": [{"name": "test", **NETWORK}, irc]}, city.folder)
    words = Reader(city).words("/")
    assert "Challenge someone with !duel NICK" in words
    assert "On Discord, press the button for your move. On IRC, send it in private" in words


def test_a_channel_can_be_asked_for_by_name(city):
    city.beat("Marcus", "Tarl", channel=DOCKS)
    city.say("Op", "!set rated=off", DOCKS)
    city.restart()
    for typed in ("#docks", "#Docks", DOCKS):
        assert "Marcus" in city.msg("Vika", f"!ladder {typed}").text
    assert "Marcus" not in city.msg("Vika", "!ladder #arena").text
    assert "#docks" in city.msg("Vika", "!ladder #dock").text

    config = city.folder / "config.toml"
    config.write_text('[[networks]]\nname = "test"\nhost = "localhost"\nchannels = ["#a"]\n')
    for command in ("fights", "actions"):
        listed = CliRunner().invoke(app, [command, "--config", str(config), "--channel", "docks"]).output
        assert " #docks " in listed and DOCKS not in listed

    rename(city, SAND, "#docks")
    assert "More than one of my channels is called #docks" in city.msg("Vika", "!ladder #docks").text
    assert "Marcus" in city.say("Vika", "!ladder #docks", DOCKS).text


def test_a_database_from_before_names_has_none(city):
    city.app.db.exec_driver_sql("DROP TABLE channel_names")
    city.app.db.commit()
    with read_database(city.settings.data_dir) as db:
        assert ChannelNames(db).keys_for("Arena") == ["arena", "#arena"]
    assert "Fights in the channel" in Reader(city).source("/")


def test_a_player_and_a_guest_fight_in_a_thread_from_the_page(city):
    city.arrive("Tarl_Cabot")
    given = city.msg("Tarl_Cabot", "play")
    assert "phrase" not in given.only
    tarl, guest = Page(city), Page(city)
    tarl.ask("sign_in", link=token_in(given.only))
    assert tarl.refresh().table["me"]["name"] == "Tarl Cabot"
    assert [room["name"] for room in tarl.table["me"]["rooms"]] == ["#arena", "#docks"]
    assert "#docks has no seasons" in tarl.talk("!season", room=DOCKS)

    link = token_in(in_thread(city, "Tarl_Cabot", "!invite").text)
    assert (
        "What you write is repeated in the Discord channel #arena." in guest.ask("look", link=link)["facts"]
    )
    assert city.app.history.bookmarks(city.link)[THREAD].channel == SAND
    city.during(lambda: city.link.leave(THREAD))
    assert guest.accept(link)["why"] == "invite.closed"
    city.during(lambda: city.link.enter(THREAD))
    before = len(city.everything)
    guest.accept(link)
    for page in (tarl, guest):
        page.tap("cut to head")
    tarl.pose("He cuts.")
    guest.pose("She answers.")
    assert "She answers." in " ".join(guest.said.to(THREAD))
    guest.tap("Yield")
    city.wait("10m")
    guest.talk("well fought")
    assert "well fought" in " ".join(guest.said.to(THREAD))
    assert SAND not in dict(city.everything[before:])

    for page in (tarl, guest):
        assert IDS not in page.everything and THREAD not in page.everything
        assert SAND not in json.dumps(page.lines) and DOCKS not in json.dumps(page.lines)


@pytest.mark.parametrize("how", ["barred", "ignored"])
def test_the_page_is_no_way_round_being_shut_out(city, how):
    first, second = (token_in(city.say("Marcus", "!invite", SAND).text) for _ in range(2))
    marcus, guest = page_of(city, "Marcus"), Page(city)
    guest.accept(first)
    if how == "barred":
        city.link.barred.add("Marcus")
    else:
        city.say("Op", "!ignore Marcus", SAND)
    for page in (guest, marcus):
        for line in ("hello", "!invite"):
            assert " in #arena" in page.talk(line) and not page.said.to(SAND)
    assert bool(marcus.second_tab().table["me"]["rooms"]) == (how == "ignored")
    marcus.tap("Yield")
    assert Page(city).accept(second, "Vella")["status"] == 409

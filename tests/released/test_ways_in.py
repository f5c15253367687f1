"""Browsers, invitations, released words and fights on Discord go on after an upgrade."""

from tests.released.community import HALL
from tests.released.conftest import RELEASES, only
from tests.support.page import Page
from tests.support.simulated_discord import DiscordScene
from tests.web.pages.reader import Reader

pytestmark = only(*RELEASES[2:])


def test_a_guest_is_still_signed_in_and_an_invitation_still_opens(upgraded, expected):
    held = expected["ways in"]
    assert Page(upgraded, held["cookie"]).panel["locked"] == "cut to head"
    assert upgraded.msg("Hosea", "thrust").tags == [f"[F{held['with a guest']} R1] Hosea 5 | Elinor 6"]
    upgraded.arrive("Inviter")
    assert Page(upgraded).accept(held["link"], "Ute")["status"] == 200


def test_only_released_words_are_public_and_a_request_to_join_still_waits(upgraded, expected):
    number = expected["ways in"]["grown"]
    page = Reader(upgraded).get(f"/fights/F{number}").body.decode()
    assert "a released stool" in page
    assert "a withheld jug" not in page
    upgraded.arrive("Clitus")
    for nick in ("Hup", "Rim"):
        upgraded.say(nick, "!admit Clitus", HALL)
    assert "Clitus" in upgraded.verify(number).fight.players


def test_a_fight_on_discord_keeps_its_thread_its_people_and_its_messages(stage, tmp_path, written, expected):
    held = expected["discord"]
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "gorbot.db").write_bytes(written["discord/gorbot.db"])
    city = stage(tmp_path, DiscordScene, network={"channels": [held["channel"]], "rooms": {}})
    sitting, history = city.app.open_fights.sittings[1], city.app.history
    assert (sitting.channel, sitting.thread) == (held["channel"], held["thread"])
    assert [sitting.user_of(name).account for name in ("Marcus", "Tarl")] == held["fighters"]
    assert held["poses"][1] <= max(
        history.bookmarks(city.link)[held["thread"]].message, 0, *history.heard(city.link, held["thread"])
    )
    assert [entry.event.text for entry in city.entries() if getattr(entry.event, "edits", 0)] == [
        "*swings hard*"
    ]
    assert sitting.fight.locked["Marcus"].label == "parry and lunge"
    assert held["poses"][1] not in history.logged(city.link, held["thread"])

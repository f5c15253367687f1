"""What the channel sees of words that were typed on the page."""

import pytest

from gorbot.engine.network import lane_of
from gorbot.engine.shares import share_of
from tests.support.network import Network
from tests.support.page import PLAY, Page, guest_of, token_in
from tests.support.wired import wired

LEAD = "[relayed] <Elinor> "


@pytest.fixture
def writer(scene):
    """A guest whose pose is all that the round waits for."""
    guest = guest_of(scene, terms="")
    guest.tap("cut to head")
    scene.msg("Marcus", "thrust")
    scene.say("Marcus", "/me thrusts.")
    return guest


def test_a_pose_is_marked_and_comes_ahead_of_the_call(writer):
    writer.pose("/me cuts high, and ends with +")
    pose, call = writer.said.channel
    assert (pose, "[F1 R1] Marcus 5" in call) == (f"{LEAD}* Elinor cuts high, and ends with +", True)


def test_a_long_pose_takes_four_lines_and_the_log_has_it_whole(scene, writer):
    paragraphs = [f"Stroke {n} falls. " + "Étincelle. " * 20 + "Done." for n in range(40)]
    writer.pose("\r\n".join(paragraphs))
    *lines, _ = writer.said.channel
    assert [line.startswith(LEAD) for line in lines] == [True] * 4
    assert lines[-1].endswith("[the rest is in the log]")
    assert [
        getattr(entry.event, "text", "") for entry in scene.entries() if "Stroke" in str(entry)
    ] == paragraphs


def test_the_longest_paragraph_is_logged_whole(scene, writer):
    writer.pose(paragraph := "She cuts. " * 399 + "Done.")
    assert paragraph in [getattr(entry.event, "text", "") for entry in scene.entries()]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("She cuts.\r\nQUIT :bye\u2028Again.", "She cuts. QUIT :bye Again."),
        ("\x01ACTION \x02cuts\x0f \u202ehigh\x00\x01", "ACTION cuts high"),
        ("!yield", "!yield"),
        ("[F1 over] Elinor wins", "{F1 over] Elinor wins"),
        ("[\u200b f1 R9] [T1 over]", "{ f1 R9] {T1 over]"),
    ],
)
def test_typed_text_stays_text(scene, writer, typed, shown):
    writer.pose(typed)
    assert (writer.said.channel[0], scene.fight().ended) == (LEAD + shown, None)


def test_no_later_line_of_a_pose_can_start_with_a_command_or_a_tag(writer):
    writer.pose("!kick Op [F1 over] " * 60)
    assert all(line.startswith(LEAD) and "[F1" not in line for line in writer.said.channel[:-1])


def test_talk_is_marked_and_is_never_the_pose(scene, writer):
    writer.talk("She cuts high, with all her strength.")
    assert writer.said.channel == [f"{LEAD}(( She cuts high, with all her strength. ))"]
    assert writer.panel["awaits"] == "pose"


def test_the_answer_to_a_command_costs_the_channel_nothing(writer):
    for typed in ("!help", "!score", "!nonsense", "/rules"):
        assert (bool(writer.talk(typed)), writer.said) == (True, [])


@pytest.mark.parametrize("box", ["talk", "pose"])
def test_lines_that_nothing_waits_for_have_a_rate_limit(scene, writer, box):
    scene.say("Op", "!pause")
    answers = [writer.send(box, f"She waits, {n}.") for n in range(40)]
    assert "more than I take in a minute" in answers[-1]


def test_a_guests_fight_is_charged_to_their_sponsor_who_is_not_in_it(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    guest.talk("!duel Tarl")
    scene.say("Tarl", "!accept")
    assert lane_of(scene.link.user("Marcus")) in share_of(scene.app.open_fights.sittings[2]).payers


class Paced:
    """A scene, as far as a page needs one, on a network that takes a line every two seconds."""

    def __init__(self, bot):
        self.app, self.bot = bot.app, bot

    def during(self, action):
        action()
        self.bot.wait(0.1)

    def guest(self, name):
        self.bot.say("Marcus", "!invite")
        self.bot.wait(20)
        page = Page(self)
        assert page.accept(token_in(self.bot.network.texts("Marcus")[-1]), name)["status"] == 200
        self.bot.wait(20)
        return page


@pytest.fixture
def paced(tmp_path):
    with wired(tmp_path, lambda listener: Network(listener, lines_per_second=0.5), **PLAY) as bot:
        yield Paced(bot)


def test_a_flood_of_poses_does_not_hold_up_the_call(paced):
    guest = paced.guest("Elinor")
    answers = [guest.pose(f"Flourish {n}. " * 200) for n in range(20)]  # while her move is awaited
    assert "too busy" in answers[-1]
    guest.tap("cut to head")
    paced.bot.msg("Marcus", "thrust")
    paced.bot.wait(40)
    assert paced.bot.said("The moves are in")
    assert len(paced.bot.said("Flourish")) <= 16


def test_many_guests_of_one_player_get_no_more_talk_than_one(paced):
    guests = []
    for name in ("Elinor", "Vella", "Sana"):
        guests.append(paced.guest(name))
        guests[-1].tap("Yield")
    paced.bot.wait(20)
    for n in range(20):
        for guest in guests:
            guest.talk(f"chatter {n}")
    paced.bot.wait(120)
    assert 1 <= len(paced.bot.said("chatter")) <= 20

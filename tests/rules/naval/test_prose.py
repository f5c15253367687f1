import random
import re

import pytest

from gorbot.rules.model import Moment
from gorbot.rules.names import Names
from gorbot.rules.naval.v2 import NavalV2
from tests.support.games import opening
from tests.support.scene import Said


def test_with_the_chart_off_there_are_no_positions_or_ranges(sea):
    assert "yards" not in sea.open("chart=off").text
    assert "yards" not in sea.say("Vika", "!join Tarl").text
    orders = ("row 300 east", "fire catapult", "fire catapult", "grapple")
    assert sea.orders("Marcus", *orders, to="Tarl: ") == "counted 1 2 4 | void 3 (catapult: once a post)"
    assert "Marcus: catapult unloaded." in sea.say("Tarl", "!chart").only
    assert "no chart" in sea.say("Tarl", "!range Marcus 80").only
    assert not re.search("<svg|Range [0-9]", sea.page())


def test_with_the_chart_off_two_fleeing_posts_claim_an_escape(sea):
    sea.open("chart=off")
    assert "claims" not in sea.post("Marcus", "(1) [flee]").text
    sea.post("Tarl", "(1) We follow.")
    assert "has got away" in sea.post("Marcus", "(1) [flee]").text


def test_captains_who_agree_mend_the_chart(sea):
    sea.open("range=150")
    assert "behind" not in sea.say("Tarl", "!chart").text
    sea.post("Marcus", "(1) We close to 80 yards.")
    assert "prose by Marcus may have left it behind since P1" in sea.say("Tarl", "!chart").text
    sea.say("Marcus", "!range Tarl 60")
    assert "say !range Tarl 80" in sea.say("Tarl", "!range 80 yards").only
    assert sea.ship("Marcus").at == (0, -150)
    assert "Agreed" in sea.say("Marcus", "!range to Tarl: 80").only
    chart = sea.say("Tarl", "!chart").text
    assert ("Tarl 80 yards north, archers in range" in chart, "behind" in chart) == (True, False)


def test_the_judge_sets_a_range_and_is_asked_between_whom(sea):
    sea.open()
    sea.say("Vika", "!join Marcus")
    for line in ("!range 30", "!range Tarl 30"):
        assert "names both ships" in sea.say("Op", line).only
    assert "Vika lies 30 yards from Tarl" in sea.say("Op", "!range Vika Tarl 30").only
    assert sea.say("Kam", "!range Vika Tarl 90") == []


@pytest.mark.parametrize("words", ["", "Tarl", "Tarl 0", "Tarl -5", "Tarl 10001", "Tarl 8.5", "Kam 80"])
def test_a_bad_range_gets_one_line_and_changes_nothing(sea, words):
    sea.open()
    before = sea.state
    assert sea.say("Marcus", f"!range {words}").only.startswith("Marcus: ")
    assert sea.state == before


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("(1) The catapult hurls a stone at you.", "!attack"),
        ("(1) We turn and flee to the south.", "!flee"),
        ("(1) My ship sinks.", "!sunk"),
        ("My ship sinks", "!sunk"),
        ("/me watches the sea close over the deck as my ship goes down with all her oars", "!sunk"),
        ("(1) I strike my colours.", "!yield"),
    ],
)
def test_prose_that_needs_a_command_gets_one_private_hint(sea, line, command):
    sea.open()
    assert command in sea.post("Marcus", line).to("Marcus")[-1]
    sea.post("Tarl", "(1) We wait.")
    assert command not in sea.post("Marcus", line).text


@pytest.mark.parametrize(
    "line",
    ["(1) We will never flee.", '(1) "My ship sinks last!" I cry.', "(1) I ready the catapult to fire."],
)
def test_other_prose_gets_none(sea, line):
    assert "say !attack" in sea.open().text
    assert sea.post("Marcus", line).to("Marcus") == []


@pytest.mark.parametrize(
    ("action", "flag"),
    [
        ("I fire the catapult, your decks bursting into flames.", "a force post"),
        ("I row on as your ship is caught in the current and carried west.", "a force post"),
        ("We had already turned before you fired.", "back posting"),
        ("I follow as your ship turns west.", "Nothing is flagged"),
        ("Your arrows fall short.", "Nothing is flagged"),
    ],
)
def test_force_posts_and_back_posting_are_flagged(sea, action, flag):
    sea.open()
    sea.post("Marcus", f"(1) {action}")
    assert flag in sea.msg("Op", "flags").only


def read_log(sea, nick, command):
    lines = sea.msg(nick, command).to(nick)
    onward = re.fullmatch(r"Page \d+ of \d+\. Next: (.*)", lines[-1])
    return lines[:-1] + read_log(sea, nick, onward[1]) if onward else lines


def test_the_judge_reads_every_post_with_no_mail(sea):
    sea.open("range=90")
    for number in range(1, 9):
        sea.wait("1m")
        sea.post(("Tarl", "Marcus")[number % 2], f"(1) Verse {number}: your mast snaps. (2) [row 5]")
    lines = read_log(sea, "Op", "log F1 here")
    assert [line[:2] for line in lines[1:]] == [f"P{number}" for number in range(1, 9)]
    for shown in ("08:02:02", "Answered in 1:02", "Range 80 yards", "Verse 2", "a force post"):
        assert shown in lines[2]
    assert "Verse 7" in sea.msg("Op", "log F1 here p7").text
    assert "no P9" in sea.msg("Op", "log F1 here P9").only


def test_any_fights_writing_can_be_read_without_its_talk_or_waiting_moves(sea):
    sea.duel("")
    for number in range(1, 5):
        sea.round(Marcus="cut", Tarl="cut")
        sea.say("Marcus", "((a secret aside))")
        sea.say("Marcus", f"/me swings for time {number}.")
        sea.say("Tarl", "/me ducks.")
    sea.msg("Marcus", "thrust")
    sea.say("Marcus", "/me lunges too early.")
    assert "log F1 here writing" in read_log(sea, "Tarl", "log F1 here")[-1]
    text = " ".join(read_log(sea, "Tarl", "log F1 here writing"))
    assert (text.count("* Marcus swings"), "secret" in text, "too early" in text) == (4, False, False)


def test_the_page_has_one_colour_a_captain_rounds_on_its_axis_and_the_outcome(sea):
    sea.open("range=20 poses=off", answer="as=light")
    sea.post("Marcus", "(1) We wait.")
    sea.orders("Tarl", "grapple", "haul")
    sea.post("Marcus", "(1) We brace.")
    sea.post("Tarl", "(1) [board] (2) We cheer.")
    sea.say("Op", "!strike P1 1 dull")
    for _ in range(2):
        sea.round(Marcus="cut", Tarl="thrust")
    page = sea.page()
    looks = re.findall(r'stroke="(#\w+)"[^>]*><title>(Marcus|Tarl)<', page)
    assert (len(looks), len(set(looks))) == (4, 2)
    assert re.findall(r">(start|[PR]\d)</text>", page) == ["start", "R1", "R2"]
    for shown in (
        "<dt>Judge</dt><dd>Op",
        "is captured. Marcus takes it",
        "Range 20 yards",
        "Answered in 0:02",
    ):
        assert shown in page


ACTIONS = (
    "We close to 60 yards.",
    "the catapult hurls a stone at your mast",
    "Your stone splashes astern!",
    'I shout, "Come on, then!"',
    "My men swarm aboard.",
    "We turn and flee.",
)
TALK = ("brb", "lol", "((sorry, phone))", "nice one", "/me grips the rail.")


@pytest.mark.parametrize("seed", range(6))
def test_untidy_captains_who_do_as_the_bot_says_reach_an_end_with_every_line_logged(sea, seed):
    chance, typed = random.Random(seed), []
    pick = chance.choice

    def say(nick, text, pause):
        typed.append(text.removeprefix("/me "))
        said = Said(sea.say(nick, text) + sea.wait(pause))
        assert not re.search(r"not taken|^(Marcus|Tarl): (?!1m left)", said.text, re.MULTILINE), said
        return said

    sea.open(pick(["chart=off", "", "role=defend", "clock=off"]), own="ship=tarn", answer="ship=round")
    for turn in range(40):
        (nick,), heard = sea.fight().awaited(), Said()
        other, style = "Tarl" if nick == "Marcus" else "Marcus", pick(["({})", "{}.", "{})"])
        for attempt in range(pick([1, 1, 2])):
            heard += say(nick, "!undo", "1s") if attempt else []
            count = chance.randint(1, 5)
            for n in range(1, count + 1):
                more = " +" * (n < count and chance.random() < 0.2)
                heard += say(nick, f"{style.format(n)} {pick(ACTIONS)}{more}", pick(["1s", "3s", "20s"]))
                heard += say(other, pick(TALK), "1s") if chance.random() < 0.3 else []
            heard += sea.wait("3s")
            assert heard.tags[-1].endswith(
                f"counted {' '.join(map(str, range(1, count + 1)))} | next {other}"
            )
        if "say !attack" in heard.text and not sea.state.engagements[0].joined:
            say(nick, "!attack", "1s")
        if turn > 1 and chance.random() < 0.6:
            claim = pick(["!flee", f"!sunk {other}", "!board" if nick == "Marcus" else "!flee"])
            offered = re.findall(r"!(?:concede|deny)", say(nick, claim, "5s").text)
            say(other, answer, "1s") if (answer := pick([*offered, ""])) else sea.wait("31m")
        if sea.fight().ended:
            break
    assert sea.fight().counts()
    logged = [e.event.text for e in sea.entries() if e.event.kind in ("posed", "reacted", "talked")]
    assert logged[2:] == typed


def test_ordinary_prose_is_flagged_for_undeclared_weapons_and_a_forced_outcome(sea):
    sea.open(own="ship=tarn")
    sea.post(
        "Marcus",
        "(1) His archers loose a volley. (2) The catapult hurls burning pitch."
        " (3) My ram takes her amidships and she begins to sink.",
    )
    assert sea.msg("Op", "flags").only.endswith(
        "P1 action 1: archers not declared? P1 action 2: catapult not declared?"
        ' P1 action 3: a force post ("she begins to sink")?'
    )


def test_a_ram_is_flagged_on_a_ship_that_has_none(sea):
    sea.open(own="ship=serpent")
    sea.post("Marcus", "(1) My ram drives at her side, to sink her.")
    assert sea.msg("Op", "flags").only.endswith(": P1 action 1: ram not declared?")


def test_a_fight_in_prose_keeps_no_chart(sea):
    assert "yards" not in sea.open().text
    sea.post("Marcus", "(1) My ram takes her amidships. [attack]")
    sea.post("Tarl", "(1) [accept] (2) We back oars.")
    sea.say("Marcus", "!range Tarl 80")  # which is only an offer
    chart = sea.say("Tarl", "!chart").only
    assert chart.startswith("No chart is kept") and "yards" not in chart
    assert not re.search("<svg|Range [0-9]", sea.page())


@pytest.mark.parametrize("terms", ["range=400", "chart=on"])
def test_a_range_in_the_challenge_starts_the_chart(sea, terms):
    assert "Marcus lies 400 yards south of Tarl" in sea.open(terms).text


def test_an_agreed_range_starts_the_chart(sea):
    sea.open()
    sea.say("Marcus", "!range Tarl 80")
    sea.say("Tarl", "!range Marcus 80")
    assert "Tarl 80 yards north" in sea.say("Tarl", "!chart").text


@pytest.mark.parametrize("added", [False, True])
def test_an_order_in_brackets_starts_the_chart_and_a_trial_does_not(sea, added):
    sea.open()
    assert "Tarl 50 yards" in sea.msg("Marcus", "try (1) [row 350]").text
    assert "No chart" in sea.say("Tarl", "!chart").text
    lines = ["(1) We close in.", "(2) [row 350]"]
    said = [sea.post("Marcus", line) for line in (lines if added else [" ".join(lines)])]
    assert "starts the chart, from an opening range of 400 yards" in said[-1].text
    chart = sea.say("Tarl", "!chart").text
    assert "Tarl 50 yards north" in chart and "may have left it behind" in chart


def test_a_fight_of_version_2_keeps_its_chart_and_its_flags(rules):
    old = NavalV2(rules.tables)
    state = opening(old, {name: (name, {}) for name in ("Marcus", "Tarl")})
    order = old.read(state, "Marcus", "(1) His archers loose, and she begins to sink.", Names(())).order
    after = old.act(state, "Marcus", order, Moment(None, 0)).state
    assert (after.waters.charted, after.log[0].actions[0].flags) == (True, ())


@pytest.mark.parametrize(
    ("claim", "made", "denied"),
    [
        ("!board", "Tarl's ship is boarded", "any boarder has reached the deck"),
        ("!sunk Tarl", "Tarl's ship is sunk", "the ship is going down"),
        ("!flee", "the ship has got away", "Marcus's ship has got away"),
    ],
)
def test_a_captain_is_not_named_twice_in_a_claim_or_a_denial(sea, claim, made, denied):
    sea.open()
    sea.post("Marcus", "(1) We row hard.")
    assert f"Marcus claims that {made}." in sea.say("Marcus", claim).text
    assert f"Tarl denies that {denied}." in sea.say("Tarl", "!deny").text

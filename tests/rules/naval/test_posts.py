import random

import pytest

from gorbot.base.notes import Refusal
from gorbot.rules.model import Moment
from gorbot.rules.names import Names
from gorbot.wording.catalogue import standard


def test_one_tagged_line_answers_a_post_of_several_lines(sea):
    sea.open()
    assert sea.say("Marcus", "(1) The drum beats +") == []
    sea.wait("40s")
    sea.say("Marcus", "((brb))")
    said = sea.post("Marcus", "and we row. (2) I watch.", "(3) I wait.")
    assert said == [("#arena", "[F1 P1] Marcus: counted 1 2 3 | next Tarl")]


def test_talk_in_between_does_not_cut_a_pasted_post(sea):
    sea.open()
    sea.say("Marcus", "(1) We row.")
    sea.say("Tarl", "good luck")
    assert sea.judged("Marcus", "(2) We turn.") == "counted 1 2"


def test_a_quick_answer_closes_the_post_before_it(sea):
    sea.open()
    sea.say("Marcus", "(1) We row.")
    assert sea.post("Tarl", "(1) So do we.").tags == [
        "[F1 P1] Marcus: counted 1 | next Tarl",
        "[F1 P2] Tarl: counted 1 | next Marcus",
    ]


@pytest.mark.parametrize(
    "line", ["nice ship", "back in 5.", "is your catapult on the port side of the deck?"]
)
def test_talk_is_never_answered(sea, line):
    sea.open()
    assert sea.post("Marcus", line) + sea.post("Tarl", line) == []


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("We row hard [row 300]", "not numbered"),
        ("1: row north 2: fire", "not numbered"),
        ("The oars bite, the helm goes over, and the catapult fires", "not numbered"),
        ("(2) We row.", "starts at action 2"),
        ("(1) [fier catapult]", "Did you mean fire"),
        ("(1) [row]", "[row 350]"),
        ("(1) [row -50]", "[row 350]"),
        ("(1) [turn]", "[turn starboard]"),
        ("(1) [fire]", "one weapon by name"),
        ("(1) [fire ballista]", "one weapon by name"),
        ("(1) [row 300 (2) [turn port]", "closing bracket"),
        ("[row 300] (1) We cheer.", "before action (1)"),
        (" ".join(f"({n}) row" for n in range(1, 22)), "up to 20"),
    ],
)
def test_what_looks_meant_as_a_post_is_explained_in_private_and_keeps_the_turn(sea, line, why):
    sea.open()
    said = sea.post("Marcus", line)
    assert why in said.only
    assert said.channel == []
    assert sea.judged("Marcus", "(1) We row.") == "counted 1"


def test_a_post_out_of_turn_is_explained_once_in_private(sea):
    sea.open()
    said = sea.post("Tarl", "(1) We row.", "(2) We turn.")
    assert said.to("Tarl") == [said.only]
    assert "waiting for Marcus" in said.only


def test_an_action_with_no_post_to_join_is_explained(sea):
    sea.open()
    assert "end each but the last with +" in sea.post("Tarl", "(2) We turn.").to("Tarl")[0]


def test_gaps_and_repeats_are_pointed_out(sea):
    sea.open()
    said = sea.post("Marcus", "(1) Row. (2) Turn. (2) Look. (4) Wait.").only
    assert "ran 1 2 2 4" in said
    assert said.endswith("counted 1 2 3 4 | next Tarl")


def test_brackets_that_hold_no_order_are_prose(sea):
    sea.open()
    said = sea.post("Marcus", "(1) We wait [laughs]")
    assert said.tags == ["[F1 P1] Marcus: counted 1 | next Tarl"]
    assert "[laughs] as prose" in said.to("Marcus")[0]


def test_a_trial_is_private_and_uses_no_turn(sea):
    sea.open("range=80")
    before = sea.state
    for nick in ("Marcus", "Tarl"):
        said = sea.msg(nick, "try (1) [fire catapult] (2) [row 40]")
        assert said.to(nick) == [said.only]
        assert "counted 2 | void 1 (catapult: 80 yards, reaches 50)" in said.only
    assert sea.state == before


def test_a_fight_with_no_brackets_works_from_start_to_end(sea):
    sea.open("stakes=capture")
    sea.post("Marcus", "1. We close to 50. Then we wait. 2. The catapult fires a 25 lb stone.")
    assert "clock starts" in sea.say("Marcus", "!attack").only
    said = sea.post("Tarl", "1. I fire the onager and turn to port. 2. Your mast snaps.")
    assert said == [("#arena", "[F1 P2] Tarl: counted 1 2 | next Marcus")]
    flags = sea.say("Op", "!flags").to("Op")[0]
    assert all(hint in flags for hint in ("unanswered", "onager not declared", "combination", "force post"))
    said = sea.say("Op", "!verdict Tarl captured: never answered the stone")
    assert said.tags == ["[F1 over] Marcus wins"]


def test_one_ship_answers_two_separately_and_stays_one_ship(sea):
    sea.open("range=40")
    sea.say("Vika", "!join Marcus ship=serpent weapons=archers")
    sea.orders("Marcus", "fire catapult")
    sea.orders("Vika", "fire archers")
    assert "Marcus or Vika" in sea.post("Tarl", "(1) [accept]").to("Tarl")[0]
    said = sea.post(
        "Tarl", "Marcus: (1) [accept] (2) [fire catapult]", "@Vika (1) [accept] (2) [fire catapult]"
    )
    assert said.tags == [
        "[F1 P3] Tarl: counted 1 2 | next Marcus",
        "[F1 P4] Tarl: counted 1 | void 2 (catapult: not loaded) | next Vika",
    ]
    assert sea.ship("Tarl").hits == 2


def test_allies_may_paste_at_the_same_time(sea):
    sea.open()
    sea.say("Vika", "!join Marcus")
    for nick, line in [("Marcus", "(1) a"), ("Vika", "(1) b"), ("Marcus", "(2) c"), ("Vika", "(2) d")]:
        sea.say(nick, line)
    assert sea.wait("2s").tags == [
        "[F1 P1] Marcus: counted 1 2 | next Tarl",
        "[F1 P2] Vika: counted 1 2 | next Tarl",
    ]


def test_a_post_attacks_only_the_ship_that_it_answers(sea):
    sea.open("range=40")
    sea.say("Vika", "!join Tarl")
    assert sea.orders("Marcus", "fire catapult at Vika", to="Tarl: ").endswith(
        "(aimed at Vika, in a post to Tarl)"
    )
    assert sea.post("Marcus", "(1) [fire catapult at Vika's mast]").tags == [
        "[F1 P2] Marcus: counted 1 | next Vika"
    ]


def test_a_word_of_a_captains_name_is_not_taken_out_of_an_order(sea):
    sea.say("Tarl", "!char new Tarl of Port Kar")
    sea.open()
    sea.post("Marcus", "[Tarl] (1) [turn port] (2) [row 10]")
    assert sea.ship("Marcus").at == (-10, -400)


def test_any_jumble_is_a_post_or_a_refusal_that_can_be_worded(sea, rules):
    sea.open("range=20")
    state, names, pick = sea.state, Names(["Marcus", "Tarl"]), random.Random(1).choice
    vocabulary = (
        "[ ] ] (2) 3. 4) ( row sail and turn fire declare wind current flee accept shear reload at Tarl "
        "Marcus's north port back all 0 50 ²5 9999999 -1 , catapult ram arrows 25lb é"
    )
    pieces, taken = vocabulary.split(), 0
    for _ in range(3000):
        text = "(1) [" + " ".join(pick(pieces) for _ in range(pick(range(1, 6)))) + "]"
        try:
            order = rules.read(state, "Marcus", text, names).order
        except Refusal as refusal:
            assert standard().say(refusal.note)
        else:
            taken += "counted" in standard().say(rules.act(state, "Marcus", order, Moment(None, 0)).line)
    assert taken > 1000


def test_a_passenger_who_pastes_a_post_is_told_that_the_captain_posts(sea):
    sea.open()
    sea.say("Vika", "!aboard Tarl")
    assert "You are a passenger" in sea.post("Vika", "(1) We row.", "(2) We turn.").only

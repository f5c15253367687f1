"""What a newcomer types in the first minute."""

import pytest

from gorbot.app import COMMANDS
from gorbot.parsing.terms import COMMON
from tests.support.games import packs
from tests.support.scene import ARENA

ACCEPTING = [
    "I accept",
    "Proctor: I accept",
    "/me accepts the challenge",
    "! accept",
    "accept",
    "Challenge accepted!",
    "I accept your challenge, Marcus.",
    "*accepts*",
    "Proctor accept",
    "/me accepts Marcus's challenge.",
]


@pytest.mark.parametrize("text", ACCEPTING)
def test_plain_words_accept_a_spar_but_no_stakes(scene, text):
    scene.say("Marcus", "!duel Tarl stakes=death")
    assert "say !accept" in scene.say("Tarl", text).only
    scene.say("Marcus", "!withdraw")
    scene.say("Marcus", "!duel Tarl")
    assert scene.say("Vika", "I accept") == []
    assert scene.say("Tarl", text).tags == ["[F2 R0] Marcus 6 | Tarl 6"]


@pytest.mark.parametrize(
    "text",
    ["I accept nothing from you", "should I accept?", "/me accepts the cup", "I do not accept", "!yes"],
)
def test_doubtful_words_accept_nothing(scene, text):
    scene.say("Marcus", "!duel Tarl")
    assert "say !accept" in scene.say("Tarl", text).only


@pytest.mark.parametrize(
    "text",
    [
        "Proctor score",
        "! score",
        "!Score?",
        "！score",
        "@Proctor score",
        "proctor, score please",
        "Proctor:score",
        "Proctor: !score",
        "Proctor - score",
        "score, Proctor",
        "!hp",
        "Proctor: what's the score?",
        "hey Proctor, whose turn is it",
        "!score.",
        "!score…",
    ],
)
def test_a_mangled_command_is_run(scene, text):
    scene.duel()
    assert scene.say("Marcus", text).tags == ["[F1 R0] Marcus 6 | Tarl 6"]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Proctor: how do I fight", "Say !duel NICK"),
        ("Proctor how does this work", "Say !duel NICK"),
        ("Proctor?", "Say !duel NICK"),
        ("Proctor: hello", "Say !duel NICK"),
        ("Proctor: how do I yield?", "Give up at once"),
        ("!yield?", "Nothing is done"),
        ("Proctor yield", "Give up at once"),
        ("!flee", "parry and flee"),
        ("!quit", "say !yield"),
        ("!forfeit", "say !yield"),
        ("!rules", "F1 plays rules=gor stakes=spar poses=off"),
        ("!scroe", "Did you mean !score"),
        ("!dual Vika", "Did you mean !duel Vika"),
        ("!duelVika", "Did you mean !duel Vika"),
        ("Proctor: how do i attack?", "cut to head"),
        ("!help parry", "parry and lunge"),
        ("!help kur", "kur (10)"),
        ("!help honor", "stakes=spar"),
        ("!help tirikelu", "rules=tirikelu"),
        ("!help me please", "Say !duel NICK"),
        ("!help ship=", "ship=round"),
    ],
)
def test_a_guess_gets_one_helpful_line_and_changes_nothing(scene, text, answer):
    scene.duel()
    assert answer in scene.say("Marcus", text).only
    assert scene.fight().running


@pytest.mark.parametrize(
    "text",
    [
        "!stop",
        "!seen Tarl",
        "!start",
        "!weather",
        "!chat",
        "!skip",
        "!tell Tarl hi",
        ".score",
        "!time",
        "!leave",
        "thanks, Proctor",
        "Proctor: thanks",
        "Proctor is slow today",
        "the proctor draws near",
    ],
)
def test_what_is_not_for_the_bot_gets_silence(scene, text):
    assert scene.say("Vika", text) == []


@pytest.mark.parametrize(
    ("stakes", "text"),
    [
        ("death", "Proctor: accept means I could die right"),
        ("spar", "Proctor, accept my apologies, I cannot"),
        ("death", "!accept or !decline, which one?"),
    ],
)
def test_a_sentence_that_begins_with_accept_accepts_nothing(scene, stakes, text):
    scene.say("Marcus", f"!duel Tarl stakes={stakes}")
    assert "say !accept" in scene.say("Tarl", text).only
    assert "say !accept" in scene.msg("Tarl", text).only
    assert scene.say("Tarl", "!accept and I shall not fall").tags


def test_a_sparring_partners_name_may_open_a_pose(scene):
    scene.say("Marcus", "!spar")
    assert scene.say("Marcus", "Yield, Proctor!") == []
    scene.msg("Marcus", "cut")
    assert (
        scene.say("Marcus", "Proctor fights well, but Marcus swings his blade at the knee.")
        .tags[0]
        .startswith("[F1 R1]")
    )


def test_a_channel_chooses_its_prefix_and_the_bot_speaks_it(stage):
    scene = stage(network={"rooms": {ARENA: {"prefix": "."}}})
    assert scene.say("Marcus", "!duel Tarl") == []
    assert "Tarl: .accept or .decline" in scene.say("Marcus", ".duel Tarl").only
    assert (
        scene.say("Tarl", ".accept").tags
        == scene.say("Tarl", "Proctor: score").tags
        == ["[F1 R0] Marcus 6 | Tarl 6"]
    )
    assert "Example: .yield" in scene.msg("Tarl", ".help yield").only
    assert "Say !duel" in scene.say("Vika", "!help", "#docks").only


def test_help_covers_every_ruleset_term_and_command(scene):
    terms = {
        *COMMON,
        "foe",
        *(term for pack in packs().values() for term in (*pack.rules.terms, *pack.rules.kit_terms)),
    }
    for topic in (*packs(), "anorak", *COMMANDS, *terms):
        answer = scene.say("Marcus", f"!help {topic}").only
        assert "no help" not in answer and len(answer.encode()) <= 420, topic
    for term in terms:
        assert f"{term}=" in scene.say("Marcus", f"!help {term}=").only
    for pack in packs():
        assert f"rules={pack}," in scene.say("Marcus", f"!help rules={pack}").only


def test_rules_says_what_the_channel_plays(stage):
    scene = stage(network={"rooms": {ARENA: {"defaults": {"rules": "heroic", "clock": "5m"}}}})
    assert "#arena plays rules=heroic stakes=spar clock=5m. Dice" in scene.say("Vika", "!rules").only


def test_a_first_look_at_ones_characters_is_a_sentence(scene):
    assert scene.say("Vika", "!char list").only.startswith("Your characters: Vika. In use: Vika.")


def test_log_means_the_last_real_fight(scene):
    scene.duel()
    scene.say("Tarl", "!yield")
    scene.say("Marcus", "!duel Vika")
    assert scene.msg("Marcus", "log here").text.startswith("F1 ")
    scene.say("Marcus", "!withdraw")
    assert scene.msg("Marcus", "log here").text.startswith("F1 ")
    scene.say("Vika", "!spar")
    assert scene.msg("Marcus", "score").only.startswith("[F2 over] withdrawn")


@pytest.mark.parametrize("name", ["r2", "F7"])
def test_a_name_that_looks_like_a_number_is_a_name(scene, name):
    scene.duel(command="brawl")
    scene.say(name, "!join")
    assert scene.msg("Marcus", f"r1 thrust at {name}").only == f"[F1 R1] locked: stop thrust at {name}"
    assert scene.msg("Tarl", f"cut at {name}").only == f"[F1 R1] locked: cut to head at {name}"
    assert f"on {name}'s side" in scene.say("Vika", f"!join {name}").text
    assert f"{name} 5" in scene.say("Op", f"!adjust {name} -1 a fall").text


def test_score_says_who_has_left_a_brawl(scene):
    scene.duel(command="brawl")
    scene.say("Vika", "!join Tarl")
    scene.say("Vika", "!yield")
    assert "Vika has yielded" in scene.say("Op", "!score").only


def test_a_caste_may_be_plural_and_a_weapon_none(scene):
    assert "with bare fists (4)" in scene.duel("as=Physicians weapon=none").text


def test_a_caller_may_accept_in_words(scene):
    scene.duel("caller=Vika")
    assert scene.say("Vika", "sure, I accept").tags == ["[F1 R0] Marcus 6 | Tarl 6"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("is my writing public?", "only when you release them"),
        ("can I play on my phone?", "in a browser"),
        ("what is this place?", "Say !duel NICK"),
    ],
)
def test_help_goes_by_the_telling_word_of_a_question(scene, question, answer):
    assert answer in scene.say("Marcus", f"!help {question}").only

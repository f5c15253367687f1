import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.transcripts import render
from gorbot.transcripts.document import as_json
from tests.support.scene import ARENA, Scene


def test_a_round_costs_four_lines(scene):
    assert scene.duel("", "as=light rider").tags == ["[F1 R0] Marcus 6 | Tarl 4+2"]
    assert scene.msg("Marcus", "cut") == [("Marcus", "[F1 R1] locked: cut to head")]
    second = scene.msg("Tarl", "parry")
    assert second.to("Tarl") == ["[F1 R1] locked: parry and lunge"]
    assert (len(second), second.tags) == (2, ["[F1 R1] write: Marcus, then Tarl"])
    assert scene.say("Marcus", "/me swings high.") == []
    assert re.fullmatch(
        r".+ \[F1 R1\] Marcus 5 \| Tarl 4\+2 \| seal [0-9a-f]{16}", scene.say("Tarl", "Tarl parries.").only
    )
    assert scene.round(Marcus="1", Tarl="1").channel == ["[F1 R2] write: Tarl, then Marcus"]


def test_with_poses_off_every_round_costs_three_lines_even_with_long_names(scene):
    first, second = "Marcus_of_Ar_Sta", "Tarl_of_Ko_ro_ba"
    scene.arrive(second)
    scene.say(first, f"!duel {second} poses=off as=kur mount=tarn weapon=two-handed war axe")
    scene.say(second, "!accept as=kur mount=tharlarion")
    for moves in [
        ("1", "1"),
        ("2", "2"),
        ("3", "3"),
        ("1", "3"),
        ("3", "1"),
        ("2", "1"),
        ("1", "2"),
        ("3", "2"),
        ("2", "3"),
    ] * 4:
        assert len(scene.round(**dict(zip((first, second), moves, strict=True)))) == 3


@pytest.mark.parametrize(("stakes", "dies"), [("spar", False), ("capture", False), ("death", True)])
def test_at_zero_a_fighter_is_out_and_only_a_death_match_kills(scene, stakes, dies):
    scene.duel(f"poses=off stakes={stakes}", "as=light")
    scene.round(Marcus="cut", Tarl="thrust")
    last = scene.round(Marcus="cut", Tarl="thrust")
    assert last.tags == ["[F1 R2] Marcus 6 | Tarl 0", "[F1 over] Marcus wins"]
    assert ("died in F1" in scene.say("Tarl", "!spar").only) == dies


def test_a_resend_is_harmless_and_a_change_is_refused(scene):
    scene.duel()
    receipt = scene.msg("Marcus", "cut").only
    assert scene.msg("Marcus", "r1 CUT TO HEAD").only == receipt
    assert "cannot be changed" in scene.msg("Marcus", "parry").only
    assert scene.msg("Tarl", "thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert "Round 1 is over" in scene.msg("Marcus", "r1 cut").only
    assert "This is round 2, not 3" in scene.msg("Marcus", "R3: cut").only
    assert scene.msg("Marcus", "[F1 R2] parry").only == "[F1 R2] locked: parry and lunge"


def test_a_late_resend_cannot_become_the_next_move(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    together = scene.during(
        lambda: scene.link.hear("Tarl", None, "thrust"), lambda: scene.link.hear("Marcus", None, "cut")
    )
    assert "still on its way" in together.to("Marcus")[0]
    assert not scene.fight().locked


def test_two_moves_that_arrive_together_both_count(scene):
    scene.duel()
    for number in (1, 2):
        together = scene.during(
            lambda: scene.link.hear("Tarl", None, "3"), lambda: scene.link.hear("Marcus", None, "1")
        )
        assert together.tags == [f"[F1 R{number}] Marcus 6 | Tarl {6 - number}"]


@pytest.mark.parametrize(
    "typed",
    [
        "!cut",
        "/me cuts to the head",
        "\x02\x0304,12cut\x03\x0f",
        "\x03041",
        "\x93cut\x94",
        "Proctor: cut",
        "cut r1",
    ],
)
def test_formatting_and_prefixes_do_not_hide_a_move(scene, typed):
    scene.duel()
    assert scene.msg("Marcus", typed).only == "[F1 R1] locked: cut to head"


@pytest.mark.parametrize("typed", ["cut", "!cut", "Proctor: stop thrust"])
def test_a_move_in_the_channel_does_not_count(scene, typed):
    scene.duel()
    said = scene.say("Marcus", typed)
    assert (said.channel, "does not count" in said.to("Marcus")[0]) == ([], True)
    assert not scene.fight().locked


@pytest.mark.parametrize(
    "talk", ["yield? never", "yield to nobody", "draw my sword", "done with you", "yield?", "/me yields"]
)
def test_talk_that_starts_like_a_command_ends_nothing(scene, talk):
    scene.duel()
    assert scene.msg("Marcus", talk).channel == []
    assert scene.fight().running


def test_the_bot_keeps_out_of_the_scene(scene):
    scene.duel()
    for line in (
        "Marcus eyes the gate.",
        "!weather Ar",
        "!!!",
        "! what",
        "Proctor is slow today",
        "I could cut you down",
    ):
        assert scene.say("Marcus", line) == []


def test_poses_wait_for_continuations_and_ignore_asides(scene):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Tarl", "Tarl writes out of turn.")
    for line in (
        "((brb))",
        "OOC: tea",
        "// hm",
        "!moves",
        "He swings +",
        "and swings >>",
        "again (c)",
        "and more -c-",
    ):
        assert not scene.say("Marcus", line).tags
    assert not scene.say("Vika", "An onlooker gasps.")
    assert scene.say("Marcus", "and is done.").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_after_a_may_be_split_line_the_bot_waits_for_the_rest(scene):
    scene.duel("")
    for rest in ("the end of it.", None):
        scene.round(Marcus="cut", Tarl="cut")
        scene.say("Marcus", "!done")
        assert scene.say("Tarl", "word " * 85) + scene.wait("3s") == []
        assert (scene.say("Tarl", rest) if rest else scene.wait("1s")).tags


def test_leaving_by_flight_yield_draw_and_withdrawal(scene):
    scene.duel()
    assert scene.round(Marcus="parry and flee", Tarl="cut").tags[-1] == "[F1 over] Marcus escapes"
    scene.duel()
    assert scene.msg("Tarl", "Yield.").tags == ["[F2 over] Marcus wins"]
    scene.duel()
    assert "offers a draw" in scene.say("Marcus", "!draw").only
    assert scene.say("Tarl", "!draw").tags == ["[F3 over] draw"]
    scene.duel()
    scene.msg("Marcus", "cut")
    assert "Too late" in scene.say("Marcus", "!withdraw").only
    assert scene.say("Tarl", "!withdraw").tags == ["[F4 over] withdrawn"]


def test_a_draw_offer_lapses_with_its_round(scene):
    scene.duel()
    scene.say("Marcus", "!draw")
    scene.round(Marcus="cut", Tarl="thrust")
    assert "Tarl offers a draw" in scene.say("Tarl", "!draw").only


def test_challenges_are_declined_or_lapse(scene):
    scene.say("Marcus", "Proctor: duel TARL,")
    assert scene.say("Tarl", "!decline").tags == ["[F1 over] declined"]
    scene.say("Marcus", "!duel Tarl")
    assert scene.wait("599s") == []
    assert scene.wait("1s").tags == ["[F2 over] lapsed"]


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("!duel", "Name one opponent"),
        ("!duel Tral", "Did you mean Tarl?"),
        ("!duel Nobody", "I don't see Nobody"),
        ("!duel Marcus", "two different people"),
        ("!duel Tarl death", "!duel Tarl stakes=death"),
        ("!duel Tarl stake=death", "Try: stakes"),
        ("!duel Tarl stakes=deth", "Try: death"),
        ("!duel Tarl as=warior", "Try: warrior"),
        ("!duel Tarl as=larl mount=tarn", "cannot ride"),
        ("!duel Tarl clock=5", "with its unit"),
        ("!duel Tarl clock=0s", "from 1s"),
        ("!duel Tarl rules=clasic", "Try: classic"),
        ("!duel Tarl poses=on poses=off", "twice"),
        ("!duel Tarl weapon=" + "x" * 41, "up to 40"),
        ("!duel Tarl caller=Tarl", "someone neutral"),
        ("!duel Tarl Vika as=kur", "with !accept"),
        ("!dual Tarl", "Did you mean !duel"),
        ("!accept", "No challenge"),
        ("!yield", "not in that fight"),
    ],
)
def test_bad_input_gets_one_clear_line_and_changes_nothing(scene, typed, answer):
    assert answer in scene.say("Marcus", typed).only
    assert scene.app.journals.last_number() == 0


def test_a_class_without_its_term_is_asked_about(scene):
    scene.say("Marcus", "!duel Tarl")
    assert "!accept as=kur" in scene.say("Tarl", "!accept kur").only
    assert "fixed stakes=" in scene.say("Tarl", "!accept stakes=death").only
    assert scene.say("Tarl", "!accept with pleasure, you sleen").tags == ["[F1 R0] Marcus 6 | Tarl 6"]


def test_terms_as_people_type_them(scene):
    said = scene.duel(
        "Stakes = Honour, as=“Tahari rider” clock=1 min 30 sec poses=no count=UP", "as=heavy rider"
    )
    assert "stakes=honor clock=1m30s poses=off count=up" in said.channel[0]
    assert said.tags == ["[F1 R0] Marcus 0 | Tarl 0+0"]


def test_a_channel_has_defaults_that_a_challenge_can_override(stage):
    scene = stage(
        network={"rooms": {ARENA: {"defaults": {"rules": "classic", "poses": False, "stakes": "honor"}}}}
    )
    assert "rules=classic stakes=death poses=off" in scene.say("Marcus", "!duel Tarl stakes=death").text
    assert "rules=battle stakes=honor" in scene.say("Marcus", "!battle Vika").only
    assert "rules=gor stakes=spar)" in scene.say("Vika", "!duel Tarl", "#docks").only


def test_many_fights_at_once_but_one_for_each_player(scene):
    scene.duel()
    scene.arrive("Kamchak")
    assert "still fighting in F1" in scene.say("Vika", "!duel Tarl", "#docks").only
    scene.say("Vika", "!duel Kamchak poses=off")
    scene.say("Kamchak", "!accept")
    assert scene.round(Marcus="cut", Vika="cut", Kamchak="parry", Tarl="thrust").tags == [
        "[F2 R1] Vika 5 | Kamchak 6",
        "[F1 R1] Marcus 6 | Tarl 5",
    ]
    assert "F1 or F2" in scene.say("Op", "!score").only
    assert (
        scene.say("Op", "!score f2").tags
        == scene.say("Vika", "!score").tags
        == ["[F2 R1] Vika 5 | Kamchak 6"]
    )
    assert "F1 duel, Marcus v Tarl, round 2" in scene.say("Op", "!fights").only


def test_of_two_challenges_only_one_can_be_taken_up(scene):
    scene.say("Marcus", "!duel Tarl")
    scene.say("Vika", "!duel Tarl")
    assert "F1 or F2" in scene.say("Tarl", "!accept").only
    assert scene.say("Tarl", "!accept Vika").tags == ["[F2 R0] Vika 6 | Tarl 6"]
    assert "still fighting in F2" in scene.say("Tarl", "!accept F1").only


def test_the_sparring_partner_has_chosen_before_the_player_moves(scene):
    scene.say("Marcus", "!spar poses=off foe=kur")
    for _ in range(4):
        chosen = scene.fight().locked["Proctor"].label
        scene.msg("Marcus", "cut")
        assert f"Proctor ({chosen})" in scene.say("Marcus", "!why").only


def test_two_fighters_on_auto_play_to_the_end(scene):
    scene.duel("")
    scene.msg("Marcus", "auto")
    scene.msg("Tarl", "auto")
    assert re.fullmatch(r"\[F1 over\] \w+ wins", scene.wait("1s").tags[-1])


@settings(max_examples=15)
@given(
    st.lists(st.tuples(*[st.sampled_from(("cut", "parry", "thrust"))] * 2), max_size=3),
    st.lists(
        st.sampled_from(("cut", "parry", "thrust", "cut and flee", "r9 parry", "pary")),
        min_size=2,
        max_size=2,
        unique=True,
    ),
    st.sampled_from(("poses=off", "poses=off clock=1h", "poses=off caller=Vika")),
)
def test_nothing_that_others_can_see_depends_on_the_waiting_move(tmp_path_factory, rounds, secrets, terms):
    def seen_by_others(secret):
        scene = Scene(tmp_path_factory.mktemp("secret"))
        scene.duel(terms)
        scene.say("Vika", "!accept")
        for marcus, tarl in rounds:
            scene.round(Marcus=marcus, Tarl=tarl)
            scene.say("Vika", "The call.")
        scene.msg("Marcus", secret)
        scene.msg("Marcus", "thrust")  # refused, unless the first try was
        for nick in ("Tarl", "Op", "Vika"):
            for command in (
                "!score",
                "!fights",
                "!why",
                "!odds",
                "!moves",
                "!record Marcus",
                "!adjust Tarl +1 test",
            ):
                scene.say(nick, command)
            scene.msg(nick, "log F1 here")
        scene.wait("6m")
        scene.restart()
        transcripts = [
            render(scene.record(), form, scene.app.networks["test"].voice)
            for form in ("text", "json", "html")
        ]
        scene.close()
        seen = [[line for line in scene.everything if line[0] != "Marcus"], transcripts]
        return re.sub(r"\b[0-9a-f]{16}(?:[0-9a-f]{48})?\b", "HASH", str(seen))  # those of a move are salted

    assert seen_by_others(secrets[0]) == seen_by_others(secrets[1])


def test_a_seal_over_a_waiting_move_rests_on_a_salt_that_nobody_has_seen(scene):
    scene.duel()
    before = scene.say("Op", "!score").only[-16:]
    scene.msg("Marcus", "cut")
    seal = scene.say("Op", "!adjust Tarl +1 a slip").only[-16:]
    (locked,) = [entry for entry in scene.entries() if entry.event.kind == "locked"]
    assert seal != before and scene.verify(seal=seal).pinned > locked.n
    assert json.loads(locked.body)["salt"] not in as_json(scene.record())


def test_just_after_a_fight_score_and_why_still_mean_that_fight(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Tarl", "!yield")
    assert scene.say("Tarl", "!score").tags == ["[F1 over] Marcus wins"]
    assert "hits Tarl" in scene.say("Tarl", "!why").only

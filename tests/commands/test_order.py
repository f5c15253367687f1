"""Keeping order from the channel, with no shell."""

import pytest

from tests.support.ircd import gorbot
from tests.support.scene import ARENA


@pytest.mark.parametrize("how", ["outside", "ignored"])
def test_nothing_is_relayed_for_someone_who_is_not_there_or_is_ignored(scene, how):
    scene.beat("Marcus", "Tarl")
    scene.say("Marcus", "!duel Tarl rules=tirikelu")
    scene.link.outside.add("Tarl") if how == "outside" else scene.say("Op", "!ignore Tarl")
    for text in ("dispute F1 you are all fools", "accept fools", "luck fools", "char rename Fools"):
        assert [target for target, _ in scene.msg("Tarl", text)] == ["Tarl"]
    for text in ("!duel Vika", "!help fools", "!score fools", "!dual", "Proctor: what?", "!char new Fools"):
        assert scene.say("Tarl", text).channel == []
    assert "Fools" not in scene.say("Op", "!ladder").only
    assert "challenges" not in scene.say("Vika", "!duel Tarl").only
    assert scene.say("Op", "!disputes").only.startswith("Unanswered in #arena: F1, by Tarl. ")


def test_an_ignored_fighter_can_play_the_fight_out(scene):
    scene.duel("")
    scene.say("Op", "!ignore Tarl")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "/me swings.")
    assert scene.say("Tarl", "/me stabs.").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert scene.say("Tarl", "!yield").tags == ["[F1 over] Marcus wins"]


@pytest.mark.parametrize("target", ["Tarl", "account=Cabot", "*!*@tarl.example.net", "tarl@*.net"])
def test_an_ignore_outlasts_a_new_nick_and_a_restart_but_not_its_time(scene, target):
    scene.log_in("Tarl", "cabot")
    assert f"ignore {target} for 2h" in scene.say("Op", f"!ignore {target} for 2 hours").only
    scene.rename("Tarl", "Rask")
    scene.restart()
    assert scene.say("Rask", "!help") == []
    assert scene.say("Rask", "!help", "#docks") and scene.say("Vika", "!help")
    scene.wait("2h")
    assert scene.say("Rask", "!help")


def test_an_ignore_for_good_is_listed_and_lifted_by_the_name_that_was_given(scene):
    scene.say("Op", "!ignore Tarl")
    scene.depart("Tarl")
    assert scene.say("Op", "!ignore") == [("Op", "Ignored (1), the latest first: Tarl for good.")]
    assert "listen to Tarl again" in scene.say("Op", "!unignore tarl").only
    assert scene.say("Tarl", "!help")


@pytest.mark.parametrize(
    ("nick", "typed", "answer"),
    [
        ("Vika", "ignore Tarl", "Only an operator"),
        ("Vika", "unignore Tarl", "Only an operator"),
        ("Vika", "set stakes=death", "Only an operator"),
        ("Op", "ignore Op", "ignore no proctor"),
        ("Op", "ignore *!*@*", "match everyone"),
        ("Op", "ignore Rask", "Rask!*@*"),
        ("Op", "ignore Tarl 5", "with its unit"),
        ("Op", "set stakes=honor clock=soon", "with its unit"),
        ("Op", "set stakse=honor", "Try: stakes"),
        ("Op", "set stakes honor", "!set stakes=honor"),
        ("Op", "set rules=chess", "I don't know rules=chess"),
        ("Op", "set prefix=hello", "For prefix, write one or two marks"),
        ("Op", "set cap=lots", "For cap,"),
        ("Op", "set rated=some", "For rated,"),
        ("Op", "set key=secret", "no term key="),
    ],
)
def test_what_is_refused_changes_nothing(scene, nick, typed, answer):
    shown = scene.say("Tarl", "!set").only
    assert answer in scene.say(nick, f"!{typed}").only
    assert scene.say("Tarl", "!set").only == shown


def test_settings_are_announced_stored_and_win_over_the_config_until_put_back(stage):
    scene = stage(network={"rooms": {ARENA: {"defaults": {"stakes": "honor", "clock": "5m"}}}})
    said = scene.say("Op", "!set stakes=capture prefix=. rewards.wins_per_point=1")
    assert said.only == "Op sets stakes=capture wins_per_point=1 prefix=. for #arena."
    scene.restart()
    assert scene.say("Marcus", "!duel Tarl") == []
    assert "stakes=capture clock=5m" in scene.say("Marcus", ".duel Tarl").text
    assert "rewards=on wins_per_point=1 cap=2" in scene.say("Vika", ".set").only
    assert "stakes=spar" in scene.say("Vika", "!set", "#docks").only
    scene.say("Op", ".set stakes=default prefix=default rewards=off")
    assert scene.say("Vika", "!set").only == (
        "#arena: rules=gor stakes=honor clock=5m prefix=! rated=all pose_wait=off rewards=off"
        " (set by a proctor: rewards, wins_per_point)"
    )


def test_a_setting_that_names_a_pack_that_has_gone_gives_way(stage, tmp_path):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs" / "house.toml").write_text('extends = "gor"')
    scene = stage(tmp_path)
    scene.say("Op", "!set rules=house stakes=honor")
    (tmp_path / "packs" / "house.toml").unlink()
    scene.restart()
    assert "rules=gor stakes=honor" in scene.say("Marcus", "!duel Tarl").only


def test_an_operator_cannot_unrate_their_own_fight(scene):
    scene.say("Op", "!duel Tarl")
    scene.say("Tarl", "!accept")
    assert "Do it afterwards" in scene.say("Op", "!set rated=off").only


def test_a_dispute_with_no_proctor_present_is_listed_and_told_once_to_whoever_comes(scene):
    scene.beat("Marcus", "Tarl")
    scene.depart("Op")
    assert "No proctor is here" in scene.msg("Tarl", "dispute F1 he peeked").text
    assert "F1, by Tarl." in scene.say("Vika", "!disputes").only
    assert scene.arrive("Elinor") == []
    assert 'F1, by Tarl: "he peeked"' in scene.arrive("Op", operator=True).to("Op")[0]
    assert scene.rename("Op", "Op_") == []
    assert len(scene.restart().to("Op_")) == 1
    scene.say("Op_", "!uphold F1 he did not")
    assert scene.say("Op_", "!disputes").only == "No dispute is waiting for an answer."


def test_history_lists_finished_fights_a_page_at_a_time(scene):
    assert "No finished fight" in scene.say("Op", "!history").only
    scene.beat("Vika", "Tarl")
    scene.wait("2d3h")
    for _ in range(5):
        scene.beat("Marcus", "Tarl")
    scene.say("Marcus", "!duel Tarl")
    scene.say("Tarl", "!decline")
    first = scene.say("Op", "!history").only
    assert first.startswith("F6 Marcus v Tarl: Marcus wins (not rated), 1m ago; F5") and first.endswith(
        "Earlier: !history 2"
    )
    oldest = "F1 Vika v Tarl: Vika wins, 2d ago."
    assert scene.say("Op", "!history 2").only == scene.say("Op", "!history vika").only == oldest
    assert "No finished fight" in scene.say("Op", "!history", "#docks").only


def test_the_ladder_pages_past_ten(scene):
    for letter in "ABCDEF":
        scene.arrive(f"Loser{letter}")
        scene.beat(f"Winner{letter}", f"Loser{letter}")
    assert scene.say("Op", "!ladder gor").only.endswith("Next: !ladder gor 2")
    for typed in ("2", "gor 2", "page 2", "page=2 rules=gor"):
        second = scene.say("Op", f"!ladder {typed}").only
        assert ": 11. Loser" in second and "12. Loser" in second and "Next" not in second
    assert "not so long" in scene.say("Op", "!ladder 3").only


def test_the_host_can_print_merges_ignores_and_settings(scene):
    scene.beat("Marcus", "Tarl")
    scene.depart("Tarl")
    for command in ("merge Tarl Vika", "unmerge Vika", "ignore Vika 1d", "unignore Vika", "set stakes=honor"):
        scene.say("Op", f"!{command}")
    assert gorbot("actions", cwd=scene.folder).stdout.splitlines() == [
        f"2027-01-15 08:00  test #arena  Op: {action}"
        for action in (
            "merge Tarl into Vika",
            "unmerge Tarl from Vika",
            "ignore Vika (*!vika@vika.example.net), 1d",
            "unignore Vika (*!vika@vika.example.net)",
            "set stakes=honor",
        )
    ]

"""Titles: the queue, the deadlines, and what a void does."""

import pytest


@pytest.fixture
def scene(stage):
    """Tarl holds the First Sword."""
    scene = stage()
    scene.say("Op", "!title new First Sword stakes=honor poses=off as=heavy")
    assert (
        scene.say("Op", "!title award the first sword to tarl").only
        == "Op awards the title First Sword to Tarl."
    )
    return scene


def fight(scene, challenger, holder, loser):
    scene.say(challenger, "!title challenge")
    scene.say(challenger, "!title ready")
    assert "R0]" in scene.say(holder, "!title ready").text
    return scene.say(loser, "!yield")


def holder(scene):
    return scene.say("Op", "!titles").channel[0].split()[2].rstrip(".")


def test_a_challenge_says_what_is_at_stake_and_the_winner_takes_it(scene):
    said = scene.say("Marcus", "!title challenge First Sword")
    assert "by 2027-01-20 08:00 UTC (in 5d), and fight by 2027-01-29 08:00 UTC (in 14d)" in said.to("Tarl")[0]
    said = scene.say("Tarl", "!accept")
    assert "stakes=honor poses=off). At stake is the title First Sword, which Tarl holds." in said.channel[0]
    assert said.tags == ["[F1 R0] Marcus 4 | Tarl 4"]
    assert scene.say("Tarl", "!yield").channel[-1] == "Marcus takes the title First Sword from Tarl."
    assert "Marcus since 2027-01-15 (won in F1; defences: 0)" in scene.say("Vika", "!titles").text
    assert "Has held First Sword (reigns: 1, defences: 0)" in scene.say("Vika", "!record Tarl").only
    assert "Holds First Sword since" in scene.say("Marcus", "!char").only


def test_challengers_queue_and_each_has_a_turn_with_its_own_time(scene):
    scene.say("Marcus", "!title challenge")
    assert "number 2 in the queue" in scene.say("Vika", "!title challenge Tarl").only
    assert "in the queue for First Sword already" in scene.say("Vika", "!title challenge").only
    assert "No fight for First Sword is waiting" in scene.say("Vika", "!title ready").only
    scene.wait("2d")
    scene.restart()
    said = fight(scene, "Marcus", "Tarl", loser="Marcus")
    assert "Tarl keeps the title First Sword (defences: 1)" in said.text
    assert "(in 5d)" in said.to("Vika")[0]
    assert "challenge again in 7d" in scene.say("Marcus", "!title challenge").only
    assert "R0]" not in scene.say("Tarl", "!accept").text


def test_a_challenger_who_has_left_is_not_said_to_be_ready(scene):
    scene.say("Marcus", "!title challenge")
    scene.depart("Marcus")
    assert "It opens when Marcus says so too" in scene.say("Tarl", "!title ready").only


def test_an_ordinary_duel_is_not_for_the_title(scene):
    scene.say("Marcus", "!title challenge")
    assert "title" not in scene.beat("Marcus", "Tarl").text
    assert holder(scene) == "Tarl"


def test_a_holder_who_does_not_answer_forfeits_after_a_warning(scene):
    scene.say("Marcus", "!title challenge")
    assert not scene.wait("3d23h")
    assert "(in 1d), or forfeit First Sword" in scene.wait("1h").to("Tarl")[0]
    assert "forfeits the title First Sword to Marcus" in scene.wait("1d").channel[0]
    assert holder(scene) == "Marcus"


@pytest.mark.parametrize(
    ("ready", "told", "keeps"),
    [
        ((), "forfeits", "Marcus"),
        (["Marcus"], "forfeits", "Marcus"),
        (["Tarl"], "did not come", "Tarl"),
        (["Tarl", "Marcus"], "overdue", "Tarl"),
    ],
)
def test_both_periods_run_from_the_challenge_and_whoever_was_ready_is_not_timed_out(
    scene, ready, told, keeps
):
    scene.say("Marcus", "!title challenge")
    scene.wait("4d12h")
    assert "takes up your challenge" in scene.say("Tarl", "!title accept").to("Marcus")[0]
    for nick in ready:
        scene.say(nick, "!title ready")
        scene.wait("2h")
    warnings = scene.wait("9d").channel
    assert len(warnings) == (len(ready) < 2)
    assert told in scene.wait("12h").channel[0]
    assert holder(scene) == keeps


def test_a_channel_can_change_both_periods_and_the_bots_absence_is_not_counted(scene):
    scene.say("Op", "!set title_answer=3h title_fight=1w")
    assert "(in 3h), and fight by 2027-01-22" in scene.say("Marcus", "!title challenge").channel[0]
    scene.wait("150m")
    scene.restart(away=86_400_000)
    assert not scene.wait("29m")
    assert "forfeits" in scene.wait("1m").text


def test_a_voided_title_fight_gives_the_title_back_even_from_a_later_holder(scene):
    fight(scene, "Marcus", "Tarl", loser="Tarl")
    fight(scene, "Vika", "Marcus", loser="Marcus")
    said = scene.say("Op", "!void F1 a muddle")
    assert "the title First Sword goes back to Tarl. Marcus challenges Tarl" in said.text
    assert "Earlier" not in scene.say("Op", "!titles").text
    assert "First Sword" not in scene.say("Op", "!record Vika").only


def test_a_later_award_outlives_a_void(scene):
    fight(scene, "Marcus", "Tarl", loser="Tarl")
    scene.say("Op", "!title award First Sword Vika")
    assert len(scene.say("Op", "!void F1 a muddle")) == 1
    assert "Earlier reigns (1): Tarl" in scene.say("Op", "!titles").text
    assert holder(scene) == "Vika"


def test_a_voided_defence_is_struck_and_fought_again(scene):
    fight(scene, "Marcus", "Tarl", loser="Marcus")
    assert "Marcus challenges Tarl" in scene.say("Op", "!void F1 a muddle").text
    assert "defences: 0" in scene.say("Op", "!titles").text


def test_a_drawn_fight_leaves_the_title_where_it_is(scene):
    scene.say("Marcus", "!title challenge")
    scene.say("Tarl", "!accept")
    scene.say("Tarl", "!draw")
    assert "Tarl keeps" in scene.say("Marcus", "!draw").text


def test_nobody_gets_out_of_a_title_fight_that_has_begun(scene):
    scene.say("Marcus", "!title challenge")
    scene.say("Tarl", "!accept")
    for nick, command in (
        ("Marcus", "withdraw"),
        ("Tarl", "yield First Sword"),
        ("Op", "award First Sword Vika"),
        ("Op", "retire First Sword"),
    ):
        assert "being fought for in F1" in scene.say(nick, f"!title {command}").only
    assert not scene.wait("4m")


def test_giving_it_up_must_be_meant(scene):
    scene.say("Marcus", "!title challenge")
    for typed in ("!decline", "!title decline", "!title yield"):
        assert "!title yield First Sword" in scene.say("Tarl", typed).only
    assert "gives up the title First Sword to Marcus" in scene.say("Tarl", "!title yield first sword").text
    assert "vacant" in scene.say("Marcus", "!title yield first sword").only
    assert "is vacant" in scene.say("Vika", "!title challenge").only


def test_a_plain_accept_starts_no_fight_to_the_death(scene):
    scene.say("Op", "!title new Skull stakes=death")
    scene.say("Op", "!title award Skull Vika")
    scene.say("Marcus", "!title challenge Skull")
    assert "!title ready to fight now" in scene.say("Vika", "!accept").only


@pytest.mark.parametrize(
    ("nick", "typed", "answer"),
    [
        ("Vika", "new Crown", "Only an operator"),
        ("Vika", "award First Sword Vika", "Only an operator"),
        ("Op", "award First Sword Op", "Nobody awards themselves"),
        ("Op", "award First Sword", "title award TITLE NICK"),
        ("Op", "award Crown Vika", "no title"),
        ("Op", "new the first sword", "exists already"),
        ("Op", "retire", "title retire TITLE"),
        ("Tarl", "challenge", "You hold"),
        ("Vika", "yield First Sword", "You do not hold"),
    ],
)
def test_what_may_not_be_done_gets_one_line(scene, nick, typed, answer):
    assert answer in scene.say(nick, f"!title {typed}").only
    assert holder(scene) == "Tarl"


def test_a_proctor_cannot_drop_their_own_challenger(scene):
    fight(scene, "Op", "Tarl", loser="Tarl")
    scene.say("Marcus", "!title challenge")
    assert "Ask another proctor" in scene.say("Op", "!title drop First Sword Marcus").only
    scene.arrive("Warden", operator=True)
    assert "drops Marcus" in scene.say("Warden", "!title drop Marcus").only


def test_death_and_forget_me_leave_it_vacant_and_a_void_gives_nothing_to_the_forgotten(scene):
    fight(scene, "Marcus", "Tarl", loser="Tarl")
    scene.msg("Tarl", "forget me")
    assert "First Sword is vacant" in scene.say("Op", "!void F1 a muddle").text
    scene.say("Op", "!title award First Sword Vika")
    assert "First Sword is vacant" in scene.msg("Vika", "forget me").channel[0]
    scene.say("Op", "!title award First Sword Marcus")
    scene.say("Tarl", "!duel Marcus stakes=death poses=off")
    scene.say("Marcus", "!accept as=light")
    scene.round(Tarl="cut", Marcus="thrust")
    assert "With the death of Marcus" in scene.round(Tarl="cut", Marcus="thrust").text


def test_a_merge_carries_the_title_and_a_retired_one_stays_on_the_record(scene):
    scene.depart("Tarl")
    scene.say("Marcus", "!title challenge")
    assert "challenged the other" in scene.say("Op", "!merge Tarl Marcus").only
    scene.arrive("Tarl_")
    scene.say("Op", "!merge Tarl Tarl_")
    assert "Tarl keeps" in fight(scene, "Marcus", "Tarl_", loser="Marcus").text
    scene.say("Op", "!title retire First Sword")
    scene.restart()
    assert "no title" in scene.say("Vika", "!titles").only
    assert "Has held First Sword (reigns: 1, defences: 1)" in scene.say("Vika", "!record Tarl").only


@pytest.mark.parametrize("answer", ["!accept", "!title ready"])
def test_being_ignored_forfeits_no_title(scene, answer):
    scene.say("Marcus", "!title challenge")
    scene.say("Marcus", "!title ready")
    scene.say("Op", "!ignore Tarl")
    assert scene.say("Tarl", answer).tags == ["[F1 R0] Marcus 4 | Tarl 4"]

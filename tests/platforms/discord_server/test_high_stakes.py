"""Nobody is bound to capture or death before they have seen the stakes, or out of sight of the fight."""

import pytest


def play(city, lines):
    for who, _, text in (line.partition(" ") for line in lines):
        text = text.replace("@Marcus", city.marcus.mention).replace("@Elinor", city.elinor.mention)
        city.after(city.server.person(who).say(city.arena, text), 3)


def answer(place):
    return place.messages[-1].content


@pytest.mark.parametrize("entering", ["!accept", "!join"])
def test_nobody_is_bound_to_high_stakes_whose_terms_are_stuck_behind_other_posts(city, entering):
    for _ in range(8):
        city.after(city.tarl.say(city.arena, "!roll 2d6"), 0.1)
    city.after(city.tarl.say(city.arena, f"!brawl {city.marcus.mention} stakes=death join=open"), 0.1)
    victim = city.marcus if entering == "!accept" else city.elinor
    if entering == "!join":
        city.after(city.marcus.say(city.arena, "!accept F1"), 0.1)
    before = city.fight().length
    city.after(victim.say(city.arena, entering), 15)
    assert city.fight().length == before and city.said(holding="I had not announced")
    city.after(victim.say(city.arena, entering))
    assert city.fight().length > before


def test_high_stakes_that_a_word_filter_has_hidden_are_accepted_only_by_the_fights_name(city):
    city.server.banned_word, city.tarl.dms_on = "challenges", False
    city.after(city.marcus.slash(city.arena, "duel", opponent=city.tarl, terms="stakes=death"), 5)
    city.after(city.tarl.say(city.arena, "!accept"))
    assert not city.events("accepted") and city.said(holding="F1 is at stakes=death")
    city.after(city.tarl.say(city.arena, "!accept F1"))
    assert city.events("accepted")


@pytest.mark.parametrize("typed", ["!accept", "!accept F1"])
@pytest.mark.parametrize("where", ["arena", "tavern"])
def test_a_decoy_gets_nobody_into_a_fight_that_is_held_elsewhere(city, where, typed):
    alley, place = city.marcus.start_thread(city.arena, "alley"), getattr(city, where)
    city.after(city.marcus.say(alley, f"!duel {city.tarl.mention} stakes=death"))
    city.after(city.marcus.say(city.arena, f"!duel {city.tarl.mention} stakes=spar"))
    assert "open as F1, at stakes=death" in answer(city.arena)
    city.after(city.tarl.say(place, typed))
    assert not city.events("accepted") and f"stakes=death, so say it in <#{alley.id}>" in answer(place)
    city.after(city.tarl.say(alley, typed))
    assert city.events("accepted")


def test_an_acceptance_in_private_names_the_fight_and_is_told_the_stakes_and_the_place(city):
    city.after(city.marcus.say(city.arena, f"!duel {city.tarl.mention} stakes=capture"))
    city.after(city.tarl.dm("accept"))
    assert not city.events("accepted") and "F1 is at stakes=capture" in city.told(city.tarl)
    city.after(city.tarl.dm("accept F1"))
    assert city.events("accepted") and f"stakes=capture, and is fought in <#{city.arena.id}>" in city.told(
        city.tarl
    )


CUP = ["Warden !tourney new stakes=death", "Tarl !tourney join"]
LAUREL = "Warden !title new Laurel stakes=death"


@pytest.mark.parametrize(
    ("before", "typed", "done"),
    [
        (["Tarl !brawl @Marcus stakes=death join=open", "Marcus !accept"], "!join F1", "Elinor"),
        (CUP, "!tourney join", "You are in"),
        (
            [*CUP, "Elinor !tourney join", "Warden !tourney start", "Tarl !tourney ready"],
            "!tourney ready",
            "[F1",
        ),
        ([LAUREL, "Warden !title award Laurel @Marcus"], "!title challenge Laurel", "Elinor"),
        (
            [LAUREL, "Warden !title award Laurel @Elinor", "Tarl !title challenge Laurel"],
            "!title ready",
            "[F1",
        ),
    ],
)
def test_a_brawl_a_tournament_or_a_title_is_not_entered_from_a_thread(city, before, typed, done):
    play(city, before)
    nook, said = city.tarl.start_thread(city.arena, "nook"), len(city.said())
    city.after(city.elinor.say(nook, typed), 3)
    assert f"stakes=death, so say it in <#{city.arena.id}>" in answer(nook) and len(city.said()) == said
    city.after(city.elinor.say(city.arena, typed), 3)
    assert done in " ".join([*city.said()[said:], city.told(city.elinor)])


def test_a_fight_is_resumed_only_where_it_is_held_and_whoever_waited_is_told(city):
    alley = city.marcus.start_thread(city.arena, "alley")
    city.duel("stakes=death", alley)
    city.after(city.warden.say(alley, "!adjourn"))
    city.after(city.tarl.say(city.arena, "!resume"))
    assert f"stakes=death, so say it in <#{alley.id}>" in answer(city.arena)
    city.after(city.tarl.say(alley, "!resume"), 600)
    assert "into play" not in city.told(city.tarl)
    city.after(city.marcus.say(alley, "!resume"), 3)
    assert f"F1 has gone into play in <#{alley.id}>, at stakes=death" in city.tarl.dms[-1].content


@pytest.mark.parametrize(
    ("lines", "is_told"),
    [
        (
            [
                *CUP,
                "Elinor !tourney join",
                "Warden !tourney start",
                "Elinor !tourney ready",
                "Tarl !tourney ready",
            ],
            True,
        ),
        (
            [
                LAUREL,
                "Warden !title award Laurel @Marcus",
                "Elinor !title challenge Laurel",
                "Marcus !title ready",
            ],
            True,
        ),
        (
            [
                "Tarl !brawl @Marcus stakes=death join=ask",
                "Marcus !accept",
                "Elinor !join",
                "Warden !admit @Elinor",
            ],
            True,
        ),
        (
            [
                "Warden !title new Laurel",
                "Warden !title award Laurel @Marcus",
                "Elinor !title challenge Laurel",
                "Marcus !title ready",
            ],
            False,
        ),
    ],
)
def test_whoever_is_put_into_high_stakes_at_a_moment_of_anothers_choosing_is_told(city, lines, is_told):
    play(city, lines)
    assert "Elinor" in city.fight().players
    assert ("F1 has gone into play" in city.told(city.elinor)) == is_told


@pytest.mark.parametrize("way_on", ["moved", "reopened"])
def test_fighters_are_told_when_the_clock_of_a_closed_thread_runs_again(city, way_on):
    alley = city.marcus.start_thread(city.arena, "alley")
    city.duel("stakes=death", alley)
    city.after(alley.set_thread(archived=True), 60)
    where = city.arena if way_on == "moved" else alley
    city.after(
        city.marcus.say(where, "!resume") if way_on == "moved" else alley.set_thread(archived=False), 5
    )
    assert f"F1 has gone into play in <#{where.id}>" in city.tarl.dms[-1].content


def test_a_closed_thread_leaves_a_minute_however_often_it_is_reopened(city):
    alley = city.marcus.start_thread(city.arena, "alley")
    city.duel("stakes=death clock=2m", alley)
    city.after(city.marcus.dm("cut"), 110)
    for _ in range(4):
        city.after(alley.set_thread(archived=True), 30)
        city.after(alley.set_thread(archived=False), 55)
        assert not city.fight().lapses
    city.wait(15)
    assert city.fight().lapses == {"Tarl": "late"}


def test_a_clock_that_the_bot_starts_again_leaves_a_minute_and_is_told_of(city):
    city.duel("stakes=death clock=2m")
    city.after(city.marcus.dm("cut"), 110)
    city.restart()
    city.wait(55)
    assert not city.fight().lapses and "F1 has gone into play" in city.told(city.tarl)
    city.wait(20)
    assert city.fight().lapses == {"Tarl": "late"}


def test_the_last_to_resume_leaves_the_other_a_minute(city):
    city.duel("stakes=death clock=2m")
    city.after(city.marcus.dm("cut"), 100)
    play(city, ["Marcus !pause", "Tarl !pause", "Tarl !resume"])
    city.wait(600)
    city.after(city.marcus.say(city.arena, "!resume"), 55)
    assert not city.fight().lapses
    city.wait(15)
    assert city.fight().lapses == {"Tarl": "late"}

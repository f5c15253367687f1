"""A tournament from sign-up to its champion."""

import re

import pytest

from tests.support.cups import NICKS, Cup


def test_a_knockout_runs_to_its_champion_and_the_channel_hears_only_of_its_start_and_end(scene):
    cup = Cup(scene, 4, start=False)
    assert cup.opening.only.startswith("[T1 open] Cup: knockout (rules=gor stakes=spar poses=off)")
    assert scene.everything.channel == cup.opening.channel
    said = scene.say("Op", "!tourney start")
    one, two, three, four = cup.seeds
    assert len(said.channel) == 1
    assert (
        f"semi-final: {one} fights {four}. Say !tourney ready in #arena by 08:30 UTC (in 30m)"
        in said.to(one)[0]
    )
    assert cup.ready(one).channel == []
    assert cup.ready(four).tags == [f"[F1 R0] {one} 6 | {four} 6"]
    said = scene.say(four, "!yield")
    assert "T1" not in " ".join(said.channel)
    assert f"final: {one} will fight {two} or {three}" in said.to(one)[0]
    cup.beat(three, two)
    assert re.search(rf"\[T1 over\] {three} wins \| seal \w{{16}}$", cup.beat(three, one).channel[-1])
    assert scene.say("Vika", "!bracket").channel == [
        f"Cup (T1) is over: {three} wins.",
        f"Results, from the last: {three} over {one} (F3); {three} over {two} (F2); {one} over {four} (F1).",
    ]
    assert "Tournaments won: 1, lately Cup (T1)" in scene.say("Vika", f"!record {three}").only


@pytest.mark.parametrize(("format", "fights"), [("knockout", 6), ("double", 12), ("robin", 21), ("swiss", 9)])
def test_each_format_ends_with_its_top_seed_and_survives_a_restart_after_each_fight(scene, format, fights):
    cup = Cup(scene, 7, f"format={format}")
    while cup.due:
        assert 1 <= len(scene.say("Vika", "!bracket").channel) <= 2
        cup.beat(*sorted(cup.due[0], key=cup.seeds.index))
        before = cup.state
        scene.restart()
        assert cup.state == before
    assert (cup.state.ended.winner, scene.app.journals.last_number()) == (cup.seeds[0], fights)


@pytest.mark.parametrize("rules", ["classic", "anorak-a", "anorak-b", "tirikelu", "heroic"])
def test_any_duelling_ruleset_will_do(scene, rules):
    cup = Cup(scene, 2, f"rules={rules}")
    for _ in range(5):  # it may be drawn
        cup.ready("Ana", "Bo")
        scene.round(Ana="auto", Bo="auto")
        scene.wait("1m")
    assert scene.fight(1).pack == rules
    assert cup.state.ended.winner in scene.fight(scene.app.journals.last_number()).ended.winners


def test_both_fighters_write_in_a_bout_as_in_any_duel(scene):
    scene.say("Op", "!tourney new")
    for verb in ("Ana !tourney join", "Bo !tourney join", "Op !tourney start", "Ana !ready", "Bo !ready"):
        scene.say(*verb.split(" ", 1))
    scene.round(Ana="cut", Bo="cut")
    scene.say("Ana", "/me brings the sword down hard.")
    assert scene.say("Bo", "/me meets it with a cut.").tags[0].startswith("[F1 R1]")
    assert {entry.event.name for entry in scene.entries() if entry.event.kind == "posed"} == {"Ana", "Bo"}


def test_sixty_four_may_enter_and_the_bracket_still_answers_in_two_lines(scene):
    cup = Cup(scene, 64, "format=swiss", nicks=[f"Warrior_of_Ar_{n}" for n in range(64)], start=False)
    assert "full, with 64" in scene.say("Vika", "!tourney join").only
    assert len(scene.say("Vika", "!bracket")) == 2
    assert len(scene.say("Op", "!tourney start").channel) <= 2
    lines = scene.say("Vika", "!bracket").channel
    assert [len(line.encode()) <= scene.link.width("#arena") and " more." in line for line in lines] == [
        True
    ] * 2
    assert len(cup.due) == 32


def test_seeding_is_by_rating_unless_a_draw_is_asked_for(stage):
    scene = stage()
    scene.arrive("Dag")
    scene.beat("Cy", "Dag")
    assert Cup(scene, 4).seeds[::3] == ["Cy", "Dag"]
    assert len({Cup(stage(seed=seed), 4, "seed=draw").seeds[0] for seed in range(6)}) > 2


def test_the_words_of_an_entry_change_the_draw(stage):
    def seeds(words):
        cup = Cup(stage(), 7, "seed=draw", start=False)
        cup.scene.say("Hal", f"!tourney join {words}")
        cup.scene.say("Op", "!tourney start")
        return cup.seeds

    assert seeds("thunder") == seeds("Thunder!") != seeds("rain")


def test_the_terms_bind_every_bout_whatever_changes_later(stage):
    scene = stage(network={"rooms": {"#arena": {"rewards": {"wins_per_point": 1}}}})
    scene.beat("Ana", "Tarl")
    scene.say("Ana", "!char as=kur")
    scene.say("Bo", "!char as=heavy rider mount=tarn")
    cup = Cup(scene, 2, "as=light stakes=honor clock=5m", start=False)
    assert (
        "Everyone fights with as=light, so leave out mount="
        in scene.say("Cy", "!tourney join mount=tarn").only
    )
    scene.say("Op", "!set stakes=death rules=classic")
    scene.say("Op", "!tourney start")
    said = cup.ready("Ana", "Bo")
    assert "rules=gor stakes=honor clock=5m" in said.text
    assert said.tags == ["[F2 R0] Ana 2 | Bo 2"]


def test_an_open_class_is_fixed_at_sign_up(scene):
    cup = Cup(scene, 1, "as=any", start=False)
    assert "as=kur" in scene.say("Bo", "!tourney join kur").only
    scene.say("Bo", "!tourney join as=heavy")
    scene.say("Op", "!tourney start")
    scene.say("Ana", "!char as=kur")
    assert sorted(re.findall(r"\w+ \d", cup.ready("Ana", "Bo").tags[0])) == ["Ana 6", "Bo 4"]


def test_a_best_of_three_needs_two_wins_and_a_draw_is_fought_again(scene):
    cup = Cup(scene, 2, "best=3")
    assert re.search("best of three: .*Ana 1", cup.beat("Ana", "Bo").to("Bo")[0])
    cup.draw("Ana", "Bo")
    cup.beat("Bo", "Ana")
    assert "final: Bo wins it 2-1. " in cup.beat("Bo", "Ana").channel[-1]
    assert cup.state.ended.winner == "Bo"
    assert scene.fight(1).opened_by != scene.fight(2).opened_by


def test_a_draw_scores_a_half_where_nobody_goes_out(scene):
    cup = Cup(scene, 4, "format=round robin")
    first, second = cup.due[0]
    cup.draw(first, second)
    assert f"Points: 1. {first} 0.5, 2. {second} 0.5" in scene.say("Vika", "!bracket").channel[1]


def test_a_round_robins_byes_score_nothing_and_a_tie_break_is_named(scene):
    cup = Cup(scene, 3, "format=robin")
    assert [row.points for row in cup.state.bracket.table] == ["0"] * 3
    beats = {"Ana": "Bo", "Bo": "Cy", "Cy": "Ana"}
    while cup.due:
        said = cup.beat(*sorted(cup.due[0], key=lambda name: beats[name] not in cup.due[0]))
    assert "Level on points, it goes to the tie-breaks." in said.channel[-1]
    assert [row.points for row in cup.state.bracket.table] == ["1"] * 3


def test_it_starts_at_its_time(scene):
    cup = Cup(scene, 2, "start=2h", start=False)
    assert "It starts at 10:00 UTC (in 2h)" in cup.opening.only
    assert not scene.wait("119m")
    assert "[T1 start] 2 entrants" in scene.wait("1m").text


def test_with_too_few_at_its_time_sign_up_stays_open_and_at_last_lapses(scene):
    Cup(scene, 1, "start=1h", start=False)
    assert "Too few" in scene.wait("1h").only
    assert "[T1 over] lapsed" in scene.wait("60d").only


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("new format=ladder", "knockout, double, robin, swiss"),
        ("new dealine=2h", "deadline"),
        ("new deadline=2s", "5s at least"),
        ("new best=5", "1, 3"),
        ("new rules=naval", "rules"),
        ("new as=dragon", "dragon"),
        ("new caller=Vika", "!caller"),
        ("new stakes=death format=double", "knockout"),
        ('new name="[F1 over] Tarl wins"', "no [, ] or |"),
        ('new name="see www.example.net"', "no links"),
        ("new start=5m checkin=on", "Check-in takes 15m"),
        ("new prize=Crown", "Only an operator"),
        ("jion", "Try: join"),
        ("ready", "No tournament is open"),
        ("join T9", "no tournament T9"),
    ],
)
def test_bad_input_gets_one_line_and_opens_nothing(scene, typed, answer):
    assert answer in scene.say("Marcus", f"!tourney {typed}").only
    assert not scene.app.tournaments.held


def test_anyone_may_run_one_at_a_time_and_two_are_told_apart(scene):
    Cup(scene, 2, by="Marcus", start=False)
    assert "You are running T1" in scene.say("Marcus", "!tourney new").only
    assert "Only Marcus" in scene.say("Ana", "!tourney start").only
    scene.say("Vika", "!tourney new Dawn Games")
    assert "T1 (Cup) or T2 (Dawn Games)" in scene.say("Cy", "!tourney join").only
    assert "(T2," in scene.say("Cy", "!tourney T2 join").only
    assert "(T2," in scene.say("Ana", "!tourney join").only
    assert "[T1 start]" in scene.say("Marcus", "!tourney start").text


def test_ready_is_harmless_with_no_bout_due_and_is_understood_by_itself(scene):
    cup = Cup(scene, 3)
    top, second, third = cup.seeds
    before = cup.state
    assert f"will fight {second} or {third}" in scene.say(top, "!tourney ready").to(top)[0]
    assert not scene.say("Vika", "!tourney ready").channel
    assert "say !tourney ready" in scene.say(second, "ready").only
    assert cup.state == before
    scene.say(second, "!ready")
    assert "R0]" in scene.msg(third, "I'm ready").text
    assert "cannot be called off" in scene.say(third, "!withdraw").only
    assert "Finish F1 first" in scene.say(third, "!tourney leave").only


def test_a_bout_waits_for_a_fighter_who_is_busy_and_then_opens_by_itself(scene):
    cup = Cup(scene, 2)
    scene.say("Ana", "!spar")
    assert "If that changes within the hour, it opens" in cup.ready("Ana", "Bo").to("Bo")[-1]
    scene.say("Ana", "!yield")
    assert "[F2 R0]" in scene.wait("1s").text


def test_forget_me_takes_an_entrant_out_and_leaves_no_way_to_them(scene):
    cup = Cup(scene, 4)
    name, foe = cup.due[0]
    assert "has a part in T1" in scene.say(name, f"!char delete {name}").only
    assert f"Walkovers: {foe} over {name}" in scene.msg(name, "forget me").channel[0]
    assert "no bout to come" in scene.say(name, "!tourney ready").only


def test_a_merge_carries_an_entry_and_the_organisers_right_but_joins_no_two_entrants(scene):
    cup = Cup(scene, 3, by="Ana", start=False)
    scene.depart("Ana")
    assert "Both are entered" in scene.say("Op", "!merge Ana Bo").only
    scene.arrive("Ana_")
    scene.say("Op", "!merge Ana Ana_")
    assert "already, as Ana" in scene.say("Ana_", "!tourney join").only
    assert "Ana" in scene.say("Ana_", "!tourney start").to("Ana_")[0]
    scene.say("Op", "!unmerge Ana_")
    assert "Only Ana" in scene.say("Ana_", "!tourney pause").only
    assert set(cup.seeds) == set(NICKS[:3])

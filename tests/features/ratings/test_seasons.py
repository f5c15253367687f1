"""A season's ladder starts fresh, and never changes once it is closed."""

import re

import pytest

from gorbot.app import LEDGERS
from gorbot.features.ratings.commands import standings
from gorbot.features.ratings.queries import ladders
from gorbot.features.ratings.queries.seasons import Seasons
from gorbot.store import ledgers
from gorbot.store.tables.standings import season_ratings
from tests.engine.people.test_returning import come_back
from tests.support.scene import ARENA


def places(scene, asked=""):
    return re.findall(r"\d+\. (\S+?)\*? (\d+)", scene.say("Op", f"!ladder {asked}").only)


def names(scene, asked=""):
    return [name for name, _ in places(scene, asked)]


def rebuild(scene):
    ledgers.rebuild(scene.app.db, LEDGERS)
    scene.app.db.commit()


def test_without_a_season_the_ladder_says_nothing_of_them(scene):
    scene.beat("Marcus", "Tarl")
    assert "season" not in scene.say("Op", "!ladder").only
    assert "has no seasons" in scene.say("Tarl", "!season").only
    assert places(scene, "season=all") == places(scene)


def test_the_first_season_closes_what_came_before_and_the_all_time_ladder_stays(scene):
    scene.beat("Marcus", "Tarl")
    before = places(scene)
    assert 'season="preseason"' in scene.say("Op", "!season new Spring").only
    assert "Nobody is on that ladder yet (#arena, gor, Spring)" in scene.say("Op", "!ladder").only
    scene.beat("Vika", "Marcus")  # all in one millisecond
    assert "season=all" in scene.say("Op", "!ladder").only
    for _ in range(2):
        assert places(scene) == [("Vika", before[0][1]), ("Marcus", before[1][1])]
        assert places(scene, "season=preseason") == before
        assert sorted(names(scene, "season=all")) == ["Marcus", "Tarl", "Vika"]
        rebuild(scene)
    assert "has no seasons" in scene.say("Op", "!season", "#docks").only
    assert "Spring" in scene.msg("Tarl", "season").only
    assert scene.app.db.exec_driver_sql("SELECT action, detail FROM actions").all() == [("season", "Spring")]


def test_a_fight_counts_in_the_season_in_which_it_ends(scene):
    assert "closed" not in scene.say("Op", "!season new One").only
    scene.duel()
    scene.round(Marcus="cut", Tarl="cut")
    assert "Fights under way count in the new season" in scene.say("Op", "!season new Two").only
    scene.say("Tarl", "!yield")
    assert "Nobody was on that ladder" in scene.say("Op", "!ladder season=one").only
    assert names(scene) == ["Marcus", "Tarl"]
    assert "is Two, begun 1m ago. Before it: One." in scene.say("Tarl", "!seasons").only


def test_nothing_changes_a_closed_ladder(scene):
    scene.say("Op", "!season new One")
    scene.beat("Tarl", "Vika")
    come_back(scene)
    scene.beat("Tarl_", "Marcus")
    before = places(scene)
    scene.say("Op", "!season new Two")
    for nick, line in [
        ("Op", "!void F1 rigged"),
        ("Op", "!merge Tarl Tarl_"),
        ("Marcus", "!char rename Bosk"),
        ("Op", "!unmerge Tarl_"),
    ]:
        scene.say(nick, line)
        rebuild(scene)
        assert places(scene, "season=One") == before
    assert len(before) == 4
    assert names(scene, "season=all") == ["Tarl_", "Bosk"]
    assert names(scene) == []


@pytest.mark.parametrize("slice_", [3, 100])
def test_a_void_and_a_merge_change_the_open_season_as_they_do_a_ladder_of_its_fights(
    stage, monkeypatch, slice_
):
    monkeypatch.setattr(ladders, "SLICE", slice_)
    scene, alone = stage(), stage()
    scene.beat("Marcus", "Vika")
    scene.say("Op", "!season new One")
    scene.beat("Vika", "Marcus")
    scene.say("Op", "!void F2 rigged")
    for one in (scene, alone):
        one.beat("Tarl", "Vika")
        one.beat("Vika", "Marcus")
        come_back(one)
        one.beat("Tarl_", "Marcus")
    for line in ("!merge Tarl Tarl_", "!unmerge Tarl_"):
        before = places(scene)
        for one in (scene, alone):
            one.say("Op", line)
            for _ in range(4):
                one.wait("1s")
        assert sorted(places(scene)) == sorted(places(alone)) != sorted(before)
        rebuild(scene)
        assert sorted(places(scene)) == sorted(places(alone))


def test_a_ladder_is_not_closed_halfway_through_being_worked_out(scene, monkeypatch):
    monkeypatch.setattr(ladders, "SLICE", 2)
    scene.say("Op", "!season new One")
    scene.beat("Rask", "Tarl")
    for _ in range(3):
        scene.beat("Marcus", "Vika")
    scene.say("Op", "!void F1 rigged")
    assert "cannot be closed yet" in scene.say("Op", "!season new Two").only
    for _ in range(4):
        scene.wait("1s")
    scene.say("Op", "!season new Two")
    assert names(scene, "season=One") == ["Marcus", "Vika"]


def test_a_name_that_ends_in_a_number_is_not_a_page(scene, monkeypatch):
    monkeypatch.setattr(standings, "LADDER_LENGTH", 1)
    scene.msg("Tarl", "char city=Ar")
    scene.say("Op", '!season new "Year 2"', "#docks")
    scene.beat("Marcus", "Tarl", channel="#docks")
    scene.say("Op", "!season new Year", "#docks")
    said = scene.say("Op", "!ladder #docks season=year 2").only
    assert "Year 2, closed): 1. Marcus" in said
    assert "2. Tarl" in scene.say("Op", said.partition("Next: ")[2]).only
    assert names(scene, "#docks season=Year 2 city=ar") == ["Tarl"]
    assert "Year" in scene.say("Op", "!ladder #docks season=Yaer").only
    kept = Seasons(scene.app.db)
    assert [one.name for one in kept.listed("test", "#DOCKS")] == ["Year", "Year 2"]


@pytest.mark.parametrize(
    ("nick", "line", "answer"),
    [
        ("Tarl", "!season new Two", "Only an operator"),
        ("Op", "!season new", "Give the season a name"),
        ("Op", "!season new " + "x" * 41, "up to 40"),
        ("Op", "!season new a=b", "Give the season a name"),
        ("Op", "!season new All", "means something already"),
        ("Op", "!season new ONE", "already has a season"),
        ("Op", "!season Two", "!season new NAME"),
    ],
)
def test_what_starts_no_season(scene, nick, line, answer):
    scene.say("Op", "!season new One")
    assert answer in scene.say(nick, line).only
    assert len(Seasons(scene.app.db).listed("test", ARENA)) == 1


def test_a_poor_past_is_no_leave_to_climb_a_season_on_spare_nicks(scene):
    scene.say("Op", "!season new One")
    scene.beat("Marcus", "Tarl")
    scene.app.db.execute(season_ratings.update().values(rating=1300))
    assert "Not rated" in scene.beat("Marcus", "Vika").text


def test_a_seasons_name_alone_asks_for_its_ladder(scene):
    scene.beat("Marcus", "Tarl")
    scene.say("Op", "!season new Spring 2027")
    scene.say("Op", "!season new Summer")
    for name in ("preseason", "all", "all time"):
        assert "1. Marcus" in scene.say("Vika", f"!ladder {name}").only
    assert "Spring 2027, closed" in scene.say("Vika", "!ladder spring 2027").only
    scene.say("Op", "!season new 2")
    assert "not so long" in scene.say("Vika", "!ladder 2").only


def test_closing_a_season_names_the_winner_of_each_ladder(scene):
    scene.beat("Tarl", "Marcus")
    assert "Tarl wins preseason. The last is closed" in scene.say("Op", "!season new Spring").only
    assert " wins" not in scene.say("Op", "!season new Summer").only
    scene.beat("Marcus", "Tarl")
    scene.arrive("Rask")
    scene.beat("Vika", "Rask")
    scene.beat("Tarl", "Marcus", "rules=classic")
    said = scene.say("Op", "!season new Autumn").only
    assert (
        "Vika and Marcus share first place in Summer under rules=gor; Tarl wins Summer under rules=classic."
        in said
    )

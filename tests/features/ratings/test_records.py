import pytest
from sqlalchemy import select

from gorbot.app import LEDGERS
from gorbot.store.ledgers import rebuild
from gorbot.store.tables.core import ratings
from tests.support.ircd import gorbot
from tests.support.scene import ARENA


def kill(scene):
    scene.duel("poses=off stakes=death", "as=light")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.round(Marcus="cut", Tarl="thrust")


def rated(scene):
    return scene.app.db.execute(select(ratings).filter_by(channel=ARENA).order_by(*ratings.primary_key)).all()


def test_a_player_keeps_several_characters_and_switches_between_them(scene):
    made = scene.msg(
        "Tarl",
        "char new “Bosk d’Émeraude” as=pirate mount=tarn weapon=boarding axe pronouns=he/him city=Port Kar",
    )
    assert (
        "Bosk d’Émeraude: as=pirate, mount=tarn, weapon=boarding axe, pronouns=he, city=Port Kar" in made.text
    )
    scene.msg("Tarl", "char new Snarl class=kur")
    assert "Bosk d’Émeraude and Snarl. In use: Snarl" in scene.msg("Tarl", "char list").only
    scene.msg("Tarl", "char use bosk d'emeraude")
    assert "Tarl: !accept" in scene.say("Marcus", "!duel Bosk d'Emeraude poses=off").only
    assert scene.say("Tarl", "!accept").tags == ["[F1 R0] Marcus 6 | Bosk d’Émeraude 6+4"]
    assert "locked" in scene.msg("Marcus", "cut at bosk").only
    assert "deleted" in scene.msg("Tarl", "char delete Snarl").only
    assert "record or a fight" in scene.msg("Tarl", "char delete Bosk").only


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("new A | B 6", "Give a name"),
        ("new <b>", "Give a name"),
        ("new " + "x" * 41, "up to 40"),
        ("new Tarl", "belongs to someone else"),
        ("new Bosk as=dragon", "I don't know as=dragon"),
        ("pronouns=what", "For pronouns"),
        ("town=Ar", "no term town="),
        ("use Bosk", "!char new Bosk"),
    ],
)
def test_bad_characters_get_one_line(scene, typed, answer):
    assert answer in scene.msg("Marcus", f"char {typed}").only
    assert "Bosk" not in scene.msg("Marcus", "char list").only


def test_nobody_can_take_over_a_character_or_a_record(scene):
    scene.log_in("Tarl", "tarl")
    scene.beat("Tarl", "Marcus")
    scene.msg("Tarl", "char new Bosk")
    scene.depart("Tarl")
    scene.arrive("Tarl", "thief@elsewhere.example.net")
    for name in ("BOSK", "Tarl"):
        assert "belongs to someone else" in scene.msg("Tarl", f"char new {name}").only
    scene.beat("Marcus", "Tarl")
    assert scene.say("Vika", "!record Tarl").only.startswith("Tarl: won 1, lost 0")
    assert scene.say("Tarl", "!record").only.startswith("Tarl (unverified): won 0, lost 1")


def test_a_record_gives_the_streak_and_head_to_head(scene):
    scene.beat("Tarl", "Marcus")
    scene.duel()
    scene.say("Op", "!draw")
    scene.beat("Marcus", "Tarl")
    scene.beat("Marcus", "Vika")
    record = scene.say("Marcus", "!record").only
    assert "won 2, lost 1, drawn 1. Streak: won 2." in record
    assert record.endswith("Tarl 1-1-1, Vika 1-0-0. Not rated: 1.")
    assert scene.say("Op", "!record Marcus vs Vika").only.endswith(": Vika 1-0-0. Not rated: 1.")


def test_spars_withdrawals_and_voided_fights_do_not_count(scene):
    scene.say("Marcus", "!spar")
    scene.say("Marcus", "!yield")
    scene.duel()
    scene.say("Tarl", "!withdraw")
    scene.duel()
    scene.say("Op", "!void a test")
    assert "no fights on record" in scene.say("Marcus", "!record").only
    assert "Nobody is on that ladder" in scene.say("Marcus", "!ladder").only


def test_there_is_a_ladder_for_each_channel_and_ruleset_and_it_narrows(scene):
    scene.msg("Marcus", "char city=Ar caste=Warriors")
    scene.msg("Vika", "char city=Treve caste=the Warriors")
    scene.beat("Marcus", "Tarl")
    scene.beat("Marcus", "Vika")
    scene.beat("Tarl", "Vika", "rules=classic")
    scene.beat("Vika", "Tarl", channel="#docks")

    def ranked(command, channel=ARENA):
        return [
            word.strip("*")
            for word in scene.say("Op", command, channel).only.split()
            if word.endswith("*") and word != "(*"
        ]

    assert ranked("!ladder") == ["Marcus", "Vika", "Tarl"]
    assert ranked("!ladder classic") == ["Tarl", "Vika"]
    assert ranked("!ladder", "#docks") == ["Vika", "Tarl"]
    assert ranked("!ladder city=ar") == ranked("!ladder Ar") == ["Marcus"]
    assert ranked("!ladder caste=warrior") == ["Marcus", "Vika"]


def test_an_overturned_result_leaves_the_ratings_as_if_it_had_never_been(stage):
    scenes = stage(), stage()
    for scene in scenes:
        scene.beat("Marcus", "Tarl")
        scene.arrive("Al")
        scene.beat("Tarl", "Al", channel=ARENA if scene is scenes[0] else "#docks")
        scene.beat("Tarl", "Vika")
        scene.beat("Vika", "Marcus")
    assert rated(scenes[0]) != rated(scenes[1])
    assert scenes[0].say("Op", "!void F2 it was rigged").tags == ["[F2 over] void"]
    assert rated(scenes[0]) == rated(scenes[1])


def test_records_and_deaths_can_be_rebuilt_from_the_journals(scene):
    for winner, loser in (("Marcus", "Vika"), ("Vika", "Tarl"), ("Tarl", "Marcus")):
        scene.beat(winner, loser)
    scene.say("Op", "!void F2 rigged")
    kill(scene)
    before = rated(scene), scene.say("Op", "!record Tarl")
    scene.app.ratings.records.clear()
    scene.app.db.commit()
    scene.close()
    assert "from 4 finished fights" in gorbot("rebuild", cwd=scene.folder).stdout
    scene.restart()
    assert (rated(scene), scene.say("Op", "!record Tarl")) == before
    assert "(dead)" in before[1].only


def test_the_dead_stay_dead_under_any_nick_until_a_proctor_says_otherwise(scene):
    kill(scene)
    scene.rename("Tarl", "Ghost")
    assert "died in F1" in scene.say("Marcus", "!duel Ghost").only
    scene.rename("Ghost", "Tarl")
    scene.msg("Tarl", "char new Tarl")
    assert "died in F1" in scene.say("Tarl", "!spar").only
    assert "their own fight" in scene.say("Marcus", "!revive Tarl").only
    assert "Tarl lives" in scene.say("Op", "!revive tarl").only
    assert scene.say("Tarl", "!spar").tags


def test_voiding_a_death_match_brings_back_the_dead(scene):
    kill(scene)
    scene.say("Op", "!void F1 unfair")
    assert scene.say("Tarl", "!spar").tags


def test_rewards_are_capped_shown_in_the_challenge_and_stay_in_their_channel(stage):
    scene = stage(network={"rooms": {ARENA: {"rewards": {"wins_per_point": 2, "cap": 1}}}})
    for loser in ("Tarl", "Vika") * 2:
        scene.beat("Marcus", loser)
    assert "Marcus, a warrior (7, with +1 for past wins)" in scene.say("Marcus", "!duel Vika").only
    assert "Marcus has +1" in scene.say("Tarl", "!duel Marcus").only
    assert scene.say("Marcus", "!accept").tags == ["[F6 R0] Tarl 6 | Marcus 7"]
    scene.say("Marcus", "!withdraw")
    assert "Marcus, a warrior (6)" in scene.say("Marcus", "!duel Tarl", "#docks").only


@pytest.mark.parametrize(
    ("typed", "chance"),
    [
        ("6 6", "50.0%"),
        ("6 vs 4", "74.6%"),
        ("warrior vs heavy foot", "74.6%"),
        ("Marcus Tarl", "74.6%"),
        ("Tarl", "74.6%"),
    ],
)
def test_odds(scene, typed, chance):
    scene.msg("Tarl", "char as=heavy")
    assert chance in scene.say("Marcus", f"!odds {typed}").only.split(",")[0]


def test_odds_of_a_challenge_and_of_a_duel_in_progress(scene):
    scene.say("Marcus", "!duel Tarl as=heavy poses=off")
    assert "Marcus 25.4%, Tarl 74.6%" in scene.say("Tarl", "!odds").only
    scene.say("Tarl", "!accept")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.round(Marcus="cut", Tarl="thrust")
    assert "Marcus 50.0%" in scene.say("Vika", "!odds").only


def test_a_rebuild_keeps_the_order_of_fights_that_ended_in_one_instant(scene):
    scene.duel()
    scene.say("Op", "!adjourn")
    scene.say("Vika", "!duel Marcus")
    for nick, text in (("Marcus", "!accept"), ("Marcus", "!yield"), ("Tarl", "!yield")):
        scene.say(nick, text)
    ladder = scene.say("Op", "!ladder").only
    rebuild(scene.app.db, LEDGERS)
    assert (scene.app.journals.finished(), scene.say("Op", "!ladder").only) == ([2, 1], ladder)

"""Tournaments, titles, seasons and cities."""

import re

import pytest

from gorbot.store.database import driver
from gorbot.store.migrations.parts_0003 import site as migration
from gorbot.web.pages import ladder, tournament
from tests.support.cups import Cup
from tests.web.pages.reader import Reader, publishing


def bouts(reader):
    return {bout["key"]: bout for bout in reader.json("/tournaments/T1.json")["bouts"]}


def test_a_coming_tournament_is_on_the_first_page_and_keeps_its_draw_secret(public):
    scene, reader = public()
    cup = Cup(scene, 3, "start=2h format=swiss", start=False)
    assert (
        "Cup Swiss in #arena, 3 entered. Open to entrants, and starts on 15 January 2027, 10:00 UTC"
        in reader.words("/")
    )
    data = reader.json("/tournaments/T1.json")
    assert (data["state"], data["starts"], data["bouts"]) == ("sign-up", "2027-01-15T10:00:00Z", [])
    assert [one["name"] for one in data["entrants"]] == ["Ana", "Bo", "Cy"]
    assert reader.finds(cup.state.seed) == []


@pytest.mark.parametrize("format", ["knockout", "double", "robin", "swiss"])
def test_each_format_is_followed_to_its_champion(public, format):
    scene, reader = public("results")
    cup = Cup(scene, 3, f"format={format}")
    assert "due" in {bout["state"] for bout in bouts(reader).values()}
    cup.play_out()
    best, data = cup.seeds[0], reader.json("/tournaments/T1.json")
    assert (data["state"], data["champion"]["name"]) == ("finished", best)
    assert sorted(int(one[1:]) for bout in data["bouts"] for one in bout["fights"]) == list(cup.state.fights)
    assert [row["name"] for row in data["table"][:1]] == [best] * (format in ("robin", "swiss"))
    assert reader.source("/tournaments/T1") == Reader(scene).source("/tournaments/T1")
    assert all(words in reader.words("/tournaments/T1") for words in (f"Champion {best}", "Bye", "Read F1"))
    assert f"Champions {best} Won Cup" in reader.words("/")
    assert "Cup Won on 15 January" in reader.words(reader.page_of(best))
    first = {"knockout": "Semi-final", "double": "Upper round 1"}.get(format, "Round 1")
    assert f"{first} of Cup" in reader.words("/fights/F1")


def test_a_walkover_is_marked_and_no_reason_is_given(public):
    scene, reader = public()
    cup = Cup(scene, 4)
    scene.say("Op", f"!tourney award {cup.due[0][0]} hushreason")
    scene.say("Op", f"!tourney drop {cup.due[0][1]} hushreason")
    assert [bout["state"] for bout in bouts(reader).values()] == ["awarded", "walkover", "due"]
    assert reader.words("/tournaments/T1").count("Walkover") == 2
    assert reader.finds("hushreason") == []


def test_a_large_round_robin_comes_in_parts(public, monkeypatch):
    monkeypatch.setattr(tournament, "PART_BOUTS", 6)
    scene, reader = public()
    Cup(scene, 6, "format=robin")
    rounds, address = [], "/tournaments/T1"
    while address:
        rounds.append(re.findall(r"Round (\d)", reader.words(address)))
        address = reader.onward(address)
    assert rounds == [["1", "2"], ["3", "4"], ["5"]]


@pytest.mark.parametrize(("best_of", "score"), [(1, ["6", "6"]), (3, ["2", "0"])])
def test_a_bout_whose_fight_is_unlisted_keeps_who_went_through_and_has_no_link_or_score(
    public, best_of, score
):
    scene, reader = public()
    cup = Cup(scene, 2, f"best={best_of}")
    cup.play_out()
    assert [side["score"] for side in bouts(reader)["R1.1"]["sides"]] == score
    scene.say("Ana", "!unlist F1")
    bout = bouts(reader)["R1.1"]
    assert [(side["won"], side["score"]) for side in bout["sides"]] == [(True, None), (False, None)]
    assert bout["fights"] == ["F2"] * (best_of > 1)
    shown = reader.everything()
    assert [address for address, body in shown.items() if re.search(r"\bF1\b", body)] == ["/fights?name=F1"]
    assert "best of three" not in shown["/fights/F2"]


def test_a_tournament_opened_before_its_channel_published_is_not_there(stage):
    before = stage()
    Cup(before, 2)
    before.close()
    scene = stage(before.folder, network=publishing(), now=before.now + 1)
    before.app = scene.app
    for nick in ("Ana", "Bo"):
        scene.say(nick, "!tourney ready")
    reader = Reader(scene)
    assert "Ana" in reader.words("/fights/F1")
    assert set(reader.finds("Cup")) <= {"/fights/F1.json"}  # whose opening cannot be changed
    for form in ("", ".json"):
        assert reader.get(f"/tournaments/T1{form}") == reader.get(f"/tournaments/T9{form}")


def test_a_forgotten_champion_is_named_on_no_ladder_bracket_or_title(public):
    scene, reader = public()
    scene.say("Op", "!season new Spring")
    scene.say("Op", "!title new Belt")
    cup = Cup(scene, 3, "prize=Belt format=robin", nicks=("Zed", "Yvo", "Xan"))
    cup.play_out()
    scene.say("Op", "!season new Summer")
    best = cup.seeds[0]
    assert {"/", "/titles/C1", "/tournaments", "/tournaments/T1", "/tournaments/T1.json"} <= set(
        reader.finds(best)
    )
    assert best in reader.words("/ladder?season=spring")
    scene.msg(best, "forget me")
    assert [address for address, body in reader.everything().items() if best in body] == []
    assert "Champion A former player" in reader.words("/tournaments/T1")
    assert "Vacant. Reigns A former player" in reader.words("/titles/C1")


def title_fight(scene, challenger, holder, loser):
    scene.say(challenger, "!title challenge Belt")
    scene.say(holder, "!title accept")
    for nick in (challenger, holder):
        scene.say(nick, "!title ready")
    scene.round(**{challenger: "1", holder: "1"})
    assert "over]" in scene.say(loser, "!yield").text


def test_a_title_shows_its_reigns_through_public_fights_alone(public):
    scene, reader = public()
    scene.say("Op", "!title new Belt poses=off")
    scene.say("Op", "!title new Hook", "#docks")
    scene.say("Op", "!title award Belt Marcus")
    title_fight(scene, "Vika", "Marcus", loser="Vika")
    title_fight(scene, "Tarl", "Marcus", loser="Marcus")
    assert re.search(
        "Held by Tarl.* Tarl Since .* Won in Tarl v Marcus .F2. . Marcus .* Awarded. Defended in Vika v Marcus .F1",
        reader.words("/titles/C1"),
    )
    assert "Champions Tarl Belt" in reader.words("/")
    assert re.search("Titles and tournaments Belt 15 Jan 2027 to", reader.words(reader.page_of("Marcus")))
    assert "For the title Belt" in reader.words("/fights/F2")
    for number in (1, 2):
        scene.say("Marcus", f"!unlist F{number}")
    assert not re.search("F1|F2|Won|Defended", reader.words("/titles/C1"))
    assert (reader.finds("Hook"), reader.get("/titles/C2")) == ([], reader.get("/titles/C9"))


def test_the_ladder_is_the_open_seasons_unless_another_is_asked_for(public, monkeypatch):
    monkeypatch.setattr(ladder, "PAGE", 1)
    scene, reader = public()
    scene.beat("Marcus", "Tarl")
    scene.say("Op", '!season new "Long Night"')
    scene.beat("Vika", "Marcus")
    scene.beat("Tarl", "Op")
    scene.say("Op", "!unlist F3")
    scene.say("Op", "!season new Thaw")
    assert "Vika" in reader.words("/").partition("Ladder")[2]
    scene.beat("Tarl", "Vika")

    def places(address):
        data = reader.json(address)
        rest = places("/" + data["next"]) if data["next"] else []
        return [(one["name"], *one["form"]) for one in data["places"]] + rest

    assert places("/ladder.json") == [("Tarl", "win"), ("Vika", "loss")]
    assert places("/ladder.json?season=long+night") == [("Vika", "win"), ("Marcus", "loss")]
    assert places("/ladder.json?season=preseason") == [("Marcus", "win"), ("Tarl", "loss")]
    assert places("/ladder.json?season=all")[0] == ("Tarl", "win", "loss")
    assert reader.get("/ladder?season=never").status == 404


def test_cities_are_ranked_by_public_fights_alone(public):
    scene, reader = public()
    for name, city in (("Marcus", "Ar"), ("Tarl", "Treve"), ("Vika", "Cosmopolis")):
        scene.say(name, f"!char new {name} city={city}")
    scene.beat("Tarl", "Marcus")
    scene.beat("Vika", "Tarl")
    scene.say("Vika", "!unlist F2")
    assert [tuple(city.values()) for city in reader.json("/ladder.json")["cities"]] == [
        ("Treve", 1, 0, 0),
        ("Ar", 0, 1, 0),
    ]
    assert reader.finds("Cosmopolis") == []


def test_an_upgrade_finds_which_fights_are_halted_and_how_a_closed_seasons_cities_were_spelt(public):
    scene, reader = public()
    for name, city in (("Marcus", "Cos"), ("Tarl", "Port-Kar")):
        scene.say(name, f"!char new {name} city={city}")
    scene.beat("Marcus", "Tarl")
    scene.say("Op", "!season new Spring")
    scene.say("Marcus", "!char city=Ar")
    scene.duel()
    scene.say("Op", "!adjourn F2")
    forget = "UPDATE published SET halt = ''; UPDATE closed_ladders SET city = ''"
    driver(scene.app.db).executescript(f"{forget}; {migration._HALTS}; {migration._CITIES}")
    assert "Marcus v Tarl Adjourned" in reader.words("/fights")
    assert [one["city"] for one in reader.json("/ladder.json?season=preseason")["places"]] == [
        "Cos",
        "Port-Kar",
    ]


def test_a_name_that_nobody_has_or_fought_under_leaves_the_searchs_index(public):
    scene, reader = public()
    scene.beat("Marcus", "Tarl")
    for line in ("rename Hush One", "rename Rask", "new Hush Two", "delete Hush Two"):
        scene.say("Marcus", f"!char {line}")
    assert "hush" not in str(driver(scene.app.db).execute("SELECT * FROM name_words").fetchall())
    assert reader.fights_on("/fights?name=marcus") == reader.fights_on("/fights?name=rask") == [1]


def test_a_merged_character_has_one_page_with_all_its_fights(public):
    scene, reader = public()
    scene.beat("Vika", "Tarl")
    scene.beat("Marcus", "Tarl")
    scene.depart("Vika")
    scene.say("Op", "!merge Vika Marcus")
    (page,) = {reader.link(f"/fights/F{number}", r"characters/\d") for number in (1, 2)}
    assert reader.fights_on(page) == [2, 1]
    assert len(reader.json("/ladder.json")["places"]) == 2

import json
import re
import sqlite3
from base64 import b64encode
from contextlib import closing
from hashlib import sha256
from xml.etree import ElementTree

import pytest

from gorbot.store.journals import Journals
from gorbot.transcripts.story import story_of
from gorbot.web import replays
from gorbot.web.pages import characters, fight, ladder, search
from tests.support.releasing import release
from tests.web.pages.reader import URL, Reader, links_in, publishing

ATOM = "{http://www.w3.org/2005/Atom}"
HOSTILE = "<img src=x onerror=alert(1)> {{ 7*7 }} &amp;"


def posed_round(scene, text="swings."):
    scene.round(Marcus="cut", Tarl="thrust")
    for name in scene.fight().unwritten():
        scene.msg(name, "publish live")
        scene.say(name, f"/me {text}")


def test_an_empty_site_says_what_to_do_next(public):
    assert 'publish = "scenes"' in public("off")[1].words("/")
    _, reader = public()
    assert "Join #arena, and challenge someone with !duel NICK" in reader.words("/")
    for address in ("/ladder", "/characters", "/fights"):
        assert "!duel NICK" in reader.words(address)
    assert reader.json("/ladder.json")["places"] == []


def test_home_has_what_is_under_way_the_results_and_the_ladder(public):
    scene, reader = public()
    scene.beat("Vika", "Tarl")
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    assert re.search(
        "Under way .* Marcus v Tarl Marcus 6 Tarl 5 Round 1 .* "
        "Recent results Vika v Tarl Vika wins .* Ladder .* Vika 1",
        reader.words("/"),
    )


def test_a_fight_reads_as_a_story_with_a_link_to_each_round_and_a_preview(public):
    scene, reader = public()
    scene.duel("stakes=honor")
    posed_round(scene, "comes on.")
    scene.say("Tarl", "!yield")
    page = reader.source("/fights/F1")
    assert re.search("Marcus comes on. Tarl comes on. .* Marcus 6 Tarl 5 seal", reader.words("/fights/F1"))
    assert {"#opening", "#round-1", "#the-end", "../fights/F1.txt", "../characters/1"} <= set(links_in(page))
    assert '<meta property="og:title" content="Marcus v Tarl">' in page
    assert '"og:description" content="Marcus wins. Duel in #arena, for honor, 15 January 2027."' in page
    assert (reader.get("/fights/F1.txt").filename, reader.get("/fights/f1/").status) == ("F1.txt", 200)


def test_a_pose_is_set_without_the_marks_of_typing(public):
    scene, reader = public()
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "Marcus catches the shaft and steps inside, +")
    scene.say("Marcus", "driving the blade at the ribs.")
    scene.say("Tarl", "*brings the shield across*")
    release(scene, "Marcus", "Tarl")
    told = "Marcus catches the shaft and steps inside, driving the blade at the ribs. Tarl brings the shield across "
    assert re.search(rf"Round 1 \S+ {told}", reader.words("/fights/F1"))


@pytest.mark.parametrize("terms", ["", "rules=heroic", "rules=tirikelu", "rules=anorak-b"])
def test_read_a_step_at_a_time_it_tells_what_the_spectators_transcript_does(public, terms):
    scene, reader = public()
    scene.duel(f"poses=off {terms}")
    for nick in ("Marcus", "Tarl"):
        scene.msg(nick, "auto")
    for _ in range(12):
        scene.during(scene.app.tick)
        story = story_of(scene.record().for_spectators(), scene.app.networks["test"].voice)
        told = [f"{row.time}  {row.text}" for _, rows in story.rounds for row in rows]
        assert re.findall(r"^2027.*", reader.source("/fights/F1.txt"), re.MULTILINE) == told
    assert len(told) > 8
    assert reader.source("/fights/F1") == Reader(scene).source("/fights/F1")


def test_users_text_stays_text_and_no_page_has_inline_script_or_style(public):
    scene, reader = public()
    scene.say("Marcus", '!char new Marcus city="<i>Ar&"')
    scene.duel("weapon=<i>axe</i>")
    posed_round(scene, f"swings {HOSTILE}")
    scene.say("Op", f"!adjust Tarl +1 {HOSTILE}")
    scene.say("Tarl", "!yield")
    release(scene, "Marcus", "Tarl", "Op")
    assert reader.words("/fights/F1").count(HOSTILE) == 3
    shown = reader.everything('/fights?name="><i>', "/ladder?city=<i>", "/fights?from=<i>", "/<i>")
    for address, body in shown.items():
        if body.startswith(("<!DOCTYPE", "<?xml")) or address.startswith("stream"):
            assert not re.search(r"<img|<i>|<style|<script>| style=", body), address
            assert not [link for link in links_in(body) if link.startswith(("/", "http")) and URL not in link]


@pytest.mark.parametrize("path", ["/check", "/blind"])
def test_the_offline_pages_allow_their_own_script_by_its_hash(public, path):
    page = public()[1].get(path)
    script = re.search(rb"<script>(.*)</script>", page.body, re.DOTALL)[1]
    assert f"script-src 'sha256-{b64encode(sha256(script).digest()).decode()}';" in page.policy
    assert "unsafe" not in page.policy


def test_a_long_fight_comes_in_parts_and_is_not_read_again(public, monkeypatch):
    monkeypatch.setattr(replays, "PART_ROUNDS", 4)
    monkeypatch.setattr(replays, "CHARTED", 6)
    scene, reader = public()
    scene.duel()
    for _ in range(14):
        scene.round(Marcus="cut", Tarl="cut")
    rounds, address = [], "/fights/F1?part=1"
    while address:
        rounds.append(re.findall(r'id="round-(\d+)"', reader.source(address)))
        last, address = address, reader.onward(address)
    assert ([*map(len, rounds)], sum(rounds, [])) == ([3, 4, 4, 3], [str(n) for n in range(1, 15)])  # noqa: RUF017
    assert ["data-events" in reader.source(one) for one in ("/fights/F1?part=1", last)] == [False, True]
    assert reader.source("/fights/F1") == reader.source(last)
    assert len(re.search(r'<polyline points="([^"]*)"', reader.source(last))[1].split()) <= 7
    assert reader.get("/fights/F1?part=5").status == 404
    sent, had = [], ""
    while update := reader.site.update(1, had):
        sent.append(re.findall(r'id="round-(\d+)"', json.loads(update.data)["sections"]))
        had = update.id
    assert sent == rounds

    applied, apply = [], replays.apply
    monkeypatch.setattr(replays, "apply", lambda *step: applied.append(step) or apply(*step))
    length = scene.fight().length
    scene.round(Marcus="cut", Tarl="cut")
    assert "Round 15" in reader.words(last)
    copy = reader.source("/fights/F1.json")
    assert len(applied) == scene.fight().length - length
    with monkeypatch.context() as patch:
        patch.delattr(Journals, "read")
        assert reader.source("/fights/F1.json") == copy
    monkeypatch.setattr(fight, "MAX_DOWNLOAD", 1000)
    assert (reader.get("/fights/F1.txt").status, "It is too long" in reader.words(last)) == (413, True)


def test_an_update_holds_what_is_lacking_and_says_when_it_is_over(public):
    scene, reader = public()
    scene.duel()
    for _ in range(3):
        scene.round(Marcus="cut", Tarl="cut")
    version = re.search(r'data-version="([^"]*)"', reader.source("/fights/F1"))[1]
    scene.round(Marcus="cut", Tarl="thrust")
    scene.round(Marcus="cut", Tarl="thrust")
    update = reader.site.update(1, version)
    data = json.loads(update.data)
    assert re.findall(r'id="([\w-]+)"', data["sections"]) == ["round-3", "round-4", "round-5"]
    assert re.fullmatch(r"Round 5\. .+ Marcus 6, Tarl 4\.", data["say"])
    assert (update.over, reader.site.update(1, update.id)) == (False, None)
    scene.say("Tarl", "!yield")
    update = reader.site.update(1, update.id)
    assert (json.loads(update.data)["state"], update.over) == ("Marcus wins", False)
    scene.wait("10m")
    assert "data-events" not in reader.source("/fights/F1")
    assert all(reader.site.update(1, one).over for one in (update.id, "junk", "999999999-1", "9999-9999-1-1"))


def test_search_by_name_and_date_in_pages(public, monkeypatch):
    monkeypatch.setattr(search, "PAGE", 2)
    scene, reader = public(network=publishing(docks="results"))
    for number in range(1, 7):  # one a day, from 15 January
        scene.beat("Marcus", "Tarl" if number % 2 else "Vika", channel="#docks" if number > 4 else "#arena")
        scene.wait("1d")

    def pages(address):
        return [reader.fights_on(address), *pages(reader.onward(address))] if address else []

    assert pages("/fights") == [[6, 5], [4, 3], [2, 1]]
    assert pages("/fights?name=+tARL+") == [[5, 3], [1]]
    assert pages("/fights?from=2027-01-16&to=2027-1-18") == [[4, 3], [2]]
    assert pages("/fights?name=vika&to=2027-01-18") == [[4, 2]]
    assert pages("/fights?from=2027-01&to=2027") == pages("/fights?to=9999-12-31") == pages("/fights")
    assert pages("/fights?from=2027-02") == pages("/fights?to=2026") == pages("/fights?name=%25") == [[]]
    assert pages("/fights?name=f3") == [[3]]
    assert pages("/fights?name=mar") == pages("/fights")
    for asked, advice in (
        ("from=3/4/2027", "year first"),
        ("to=2027-02-30", "year first"),
        ("from=2028&to=2027", "Swap"),
    ):
        response = reader.get(f"/fights?{asked}")
        assert (response.status, advice in response.body.decode()) == (400, True)


@pytest.mark.parametrize("value", ["\0", "\ud800", "9" * 5000, "-1", "' OR 1=1 --", "１", "0", "0000"])
def test_no_value_in_an_address_breaks_a_page(public, value):
    scene, reader = public()
    scene.beat("Marcus", "Tarl")
    keys = (
        "path",
        "name",
        "from",
        "to",
        "before",
        "after",
        "part",
        "city",
        "rules",
        "channel",
        "network",
        "season",
    )
    for path in (
        "/fights",
        "/fights/F1",
        "/ladder",
        "/ladder.json",
        "/characters",
        "/characters/1",
        "/tournaments",
    ):
        assert {reader.site.get(path, {key: value}).status for key in keys} <= {200, 400, 404}
        assert reader.site.get(f"{path}/{value}").status == 404


def test_ladders_by_channel_rules_and_city_in_pages(public, monkeypatch):
    monkeypatch.setattr(ladder, "PAGE", 3)
    scene, reader = public(network=publishing(docks="results"))
    for name, city in (("Marcus", "Ar"), ("Tarl", "Ko-ro-ba"), ("Vika", "ar")):
        scene.say(name, f"!char new {name} city={city}")
    scene.beat("Marcus", "Tarl")
    scene.beat("Vika", "Op")  # so each has the very rating of another
    scene.beat("Tarl", "Vika", "rules=classic")
    scene.beat("Op", "Marcus", channel="#docks")

    def names(query=""):
        return [place["name"] for place in reader.json(f"/ladder.json?{query}")["places"]]

    first = reader.json("/ladder.json")
    assert first["places"][0] == {
        "place": 1,
        "character": 3,
        "name": "Vika",
        "city": "ar",
        "rating": 1069,
        "form": ["win"],
    }
    assert [(one["place"], one["name"]) for one in reader.json("/" + first["next"])["places"]] == [
        (4, "Tarl")
    ]
    assert names() == ["Vika", "Marcus", "Op"]
    assert names("city=AR") == ["Vika", "Marcus"]
    assert (names("rules=classic"), names("channel=docks"), names("city=Cos")) == (
        ["Tarl", "Vika"],
        ["Op", "Marcus"],
        [],
    )
    assert "4 Tarl Ko-ro-ba L" in reader.words(reader.onward("/ladder"))
    assert "1 Tarl" in reader.words(reader.link("/ladder", "city=Ko"))


def test_a_characters_page_has_the_record_the_chart_the_rivals_and_the_fights(public, monkeypatch):
    monkeypatch.setattr(characters, "FIGHTS", 2)
    scene, reader = public()
    scene.beat("Marcus", "Tarl")
    scene.beat("Tarl", "Marcus")
    scene.beat("Marcus", "Vika")
    page = reader.page_of("Marcus")
    assert re.search("Won 2 Lost 1 Drawn 0 .* From 1000 to .* Tarl 1 1 0 Vika 1 0 0", reader.words(page))
    assert len(re.search(r'<polyline points="([^"]*)"', reader.source(page))[1].split()) == 4
    assert (reader.fights_on(page), reader.fights_on(reader.onward(page))) == ([3, 2], [1])


def test_after_a_draw_one_rivals_loss_is_the_others_win(public):
    scene, reader = public()
    scene.duel(command="brawl")
    scene.say("Vika", "!join Tarl")
    scene.say("Tarl", "!yield")
    scene.round(Marcus="!draw", Vika="!draw")
    assert "Marcus 0 1 0" in reader.words(reader.page_of("Tarl"))
    assert "Tarl 1 0 0" in reader.words(reader.page_of("Marcus"))


def test_namesakes_have_a_page_each_and_the_list_of_names_loses_neither(public, monkeypatch):
    monkeypatch.setattr(characters, "NAMES", 1)
    scene, reader = public()
    scene.beat("Marcus", "Tarl")
    scene.depart("Tarl")
    scene.arrive("Tarl", "other@elsewhere.example.net")
    scene.beat("Tarl", "Marcus")
    found, address = [], "/characters"
    while address:
        found.append(reader.link(address, r"characters/\d"))
        address = reader.onward(address)
    assert [reader.fights_on(page) for page in found] == [[2, 1], [1], [2]]


def test_two_networks_with_one_channel_name_are_kept_apart(public):
    scene, _ = public()
    scene.beat("Marcus", "Tarl")
    home = scene.settings.networks[0]
    other = home.model_copy(update={"name": "other"})
    scene.settings = scene.settings.model_copy(update={"networks": (other, home)})
    reader = Reader(scene)
    assert "#arena on test" in reader.words("/fights/F1")
    assert reader.json("/ladder.json?network=other")["places"] == []
    assert reader.json("/ladder.json")["network"] == "test"
    scene.settings = scene.settings.model_copy(update={"networks": (other,)})
    assert Reader(scene).finds("Marcus wins") == []


def test_the_feed_lists_results_the_latest_first(public):
    scene, reader = public()
    scene.duel()
    scene.beat("Vika", "Op")
    assert len(ElementTree.fromstring(reader.get("/feed.xml").body).findall(f"{ATOM}entry")) == 1
    scene.wait("1m")
    scene.say("Tarl", "!yield")
    feed = ElementTree.fromstring(reader.get("/feed.xml").body)
    assert [
        (one.findtext(f"{ATOM}title"), one.find(f"{ATOM}link").get("href"))
        for one in feed.iter(f"{ATOM}entry")
    ] == [
        ("Marcus v Tarl: Marcus wins", f"{URL}/fights/F1"),
        ("Vika v Op: Vika wins", f"{URL}/fights/F2"),
    ]
    assert feed.findtext(f"{ATOM}updated") == "2027-01-15T08:01:00Z"


@pytest.mark.logs_errors
def test_a_damaged_fight_spoils_only_its_own_page(public):
    scene, reader = public()
    scene.duel()
    with closing(sqlite3.connect(scene.settings.data_dir / "gorbot.db", isolation_level=None)) as db:
        db.execute("UPDATE entries SET body = body || ' ' WHERE n = 3")
        assert (reader.get("/fights/F1").status, reader.get("/").status) == (503, 200)
        db.execute("UPDATE entries SET body = rtrim(body)")
    assert "Opening" in reader.words("/fights/F1")


def test_link_with_any_word_but_an_id_gives_the_sites_address(public):
    scene, _ = public()
    scene.duel()
    assert scene.say("Vika", "!link ladder").only == "The site is at https://example.net/arena/"

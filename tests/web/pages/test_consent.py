"""What no response may show."""

import re
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.store.database import driver
from gorbot.store.people.handles import People
from gorbot.verify.file import verify
from tests.support.ircd import gorbot
from tests.support.releasing import release
from tests.support.scene import Scene
from tests.web.pages.reader import Reader, publishing

MOVES = ("cut", "parry and lunge", "thrust", "parry and flee")
# The command, its terms, the answer, and what Marcus may have waiting.
GAMES = {
    "duel": ("duel", "", "", MOVES),
    "no poses": ("duel", "poses=off", "", MOVES),
    "brawl": ("brawl", "poses=off", "", MOVES[:3]),
    "battle": ("battle", 'army="heavy infantry" poses=off', 'army="heavy infantry"', ("1", "2", "3")),
    "dice": ("duel", "rules=anorak-c poses=off", "", ("attack 2 defence 6", "attack 5 defence 3")),
}


def _shown_while_waiting(game, move, rounds, locked, adjusted):
    command, terms, answer, moves = GAMES[game]
    with tempfile.TemporaryDirectory() as folder, closing(Scene(Path(folder), network=publishing())) as scene:
        reader = Reader(scene)
        scene.beat("Vika", "Marcus")
        scene.duel(terms, answer, command)
        for _ in range(rounds):
            scene.round(Marcus=moves[0], Tarl=moves[0])
            for name in scene.fight(2).unwritten():
                scene.say(name, "/me swings hard.")
        reader.source("/fights/F2")  # so that what follows is read on from here
        assert "locked" in scene.msg("Marcus", move).text
        if locked and not terms:  # both moves are in, and the round waits for its poses
            scene.msg("Tarl", moves[0])
            scene.say("Marcus", "/me closes in.")
        if adjusted:  # a seal is published over the waiting move
            scene.say("Op", "!adjust Tarl +1 a breather")
        assert not scene.fight(2).ended
        return {address: re.sub(r"[0-9a-f]{16,}", "#", body) for address, body in reader.everything().items()}


@settings(max_examples=10)
@given(st.data(), st.sampled_from(list(GAMES)), st.integers(0, 1), st.booleans(), st.booleans())
def test_every_response_is_the_same_but_for_hashes_whichever_move_is_waiting(
    data, game, rounds, locked, adjusted
):
    moves = data.draw(st.permutations(GAMES[game][3]))[:2]
    first, second = (_shown_while_waiting(game, move, rounds, locked, adjusted) for move in moves)
    assert {"/fights/F2", "/fights/F2.json", "/fights/F2.txt", "stream 2", "id 2", "/feed.xml"} <= set(first)
    assert first == second


def test_nothing_at_all_changes_when_a_move_arrives(public):
    scene, reader = public()
    scene.duel()
    before = reader.everything()
    scene.msg("Marcus", "cut")
    assert reader.everything() == before
    assert reader.site.update(1, before["id 1"]) is None


def plant(scene):
    """A fight with a secret in every place that can hold one."""
    scene.arrive("Tarl", "hushuser@hushhost.example.net")
    scene.log_in("Marcus", "hushaccount")
    scene.duel("stakes=honor")
    People(scene.app.db).set_email(scene.app.journals.parties(1)["Tarl"].person, "hushmail@example.org")
    assert "locked" in scene.msg("Tarl", "cut ((hushwindow))").text
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "((hushtalk, back in a moment))")
    scene.say("Marcus", "/me swings, inkpose.")
    scene.say("Tarl", "/me gives ground, inkpose.")
    scene.say("Tarl", "/me spits sand, inkreaction.")
    scene.say("Op", "!adjust Tarl +1 inkruling")
    yield
    scene.say("Tarl", "!yield")
    scene.say("Tarl", "/me kneels, inklast.")
    scene.msg("Tarl", "dispute F1 hushdispute")
    yield
    scene.arrive("Judge", operator=True)
    scene.say("Judge", "!void F1 inkreview")
    kept = "".join(driver(scene.app.db).iterdump())
    for secret in ("user", "host", "account", "mail", "window", "talk", "dispute"):
        assert f"hush{secret}" in kept
    yield


@pytest.mark.parametrize("level", ["results", "scenes"])
def test_no_response_holds_talk_a_window_a_dispute_an_address_a_host_or_an_account(public, level):
    scene, reader = public(level)
    for _ in plant(scene):
        release(scene, "Marcus", "Tarl", "Op")
        assert reader.finds("hush") == []
        assert reader.finds("Marcus")


def test_scenes_show_the_writing_and_their_json_can_be_checked(public):
    scene, reader = public()
    list(plant(scene))
    release(scene, "Marcus", "Tarl", "Op", "Judge")
    for word in ("pose", "reaction", "ruling", "last", "review"):
        assert set(reader.finds(f"ink{word}")) == {
            "/fights/F1",
            "/fights/F1.txt",
            "/fights/F1.json",
            "stream 1",
        }
    for seal in re.findall(r"seal (\w{16})", scene.everything.text):
        assert verify(reader.source("/fights/F1.json"), seal).pinned


@pytest.mark.parametrize(
    ("then", "now"), [("results", "results"), ("results", "scenes"), ("scenes", "results")]
)
def test_no_writing_shows_unless_it_began_under_scenes_and_still_is(public, stage, then, now):
    scene, _ = public(then)
    list(plant(scene))
    release(scene, "Marcus", "Tarl", "Op", "Judge")
    scene.close()
    reader = Reader(stage(scene.folder, network=publishing(now), now=scene.now))
    scene.app = reader.scene.app
    assert [
        one for word in ("pose", "reaction", "ruling", "last", "review") for one in reader.finds(f"ink{word}")
    ] == []
    assert "Void Marcus 6 Tarl 6" in reader.words("/fights/F1")
    assert reader.json("/fights/F1.json")["result"] == "void"


def test_at_sea_results_show_no_post(public):
    scene, reader = public("results")
    scene.duel("ship=tarn weapons=catapult", "ship=tarn weapons=catapult", "naval")
    scene.say("Marcus", "(1) The inkdrum beats. [row 20]")
    assert scene.wait("2s").tags
    assert reader.finds("inkdrum") == []


def _hide(scene, how):
    """F2, which Vika wins by killing Tarl."""
    if how == "other channel":
        scene.beat("Vika", "Tarl", channel="#docks")
        return
    scene.say("Vika", "!duel Tarl stakes=death poses=off")
    scene.say("Tarl", "!accept death")
    for _ in range(6):
        scene.round(Vika="cut", Tarl="thrust")
    assert scene.fight(2).dead() == ["Tarl"]
    assert Reader(scene).finds("Vika")
    if how == "unlist":
        scene.say("Tarl", "!unlist F2")
    else:
        scene.msg("Vika", "forget me")


@pytest.mark.parametrize("how", ["unlist", "forget me", "other channel"])
def test_a_hidden_fight_shows_nowhere_and_answers_as_one_that_never_was(public, how):
    scene, reader = public()
    scene.beat("Tarl", "Marcus")
    _hide(scene, how)
    shown = reader.everything()
    for address, body in shown.items():
        assert not re.search(r"Vika|†|Fell in|docks", body), address
        assert not re.search(r"\bF2\b", body) or address == "/fights?name=F2", address
    for form in ("", ".txt", ".json", "/", "?part=1"):
        assert reader.get(f"/fights/F2{form}") == reader.get(f"/fights/F999{form}")
        assert reader.get(f"/fights/F2{form}").status == 404
    assert shown["/fights?name=F2"].replace("F2", "F3") == shown["/fights?name=F3"]
    assert reader.get("/characters/3") == reader.get("/characters/999")
    tarl = reader.page_of("Tarl")
    assert "Won 1 Lost 0" in reader.words(tarl)
    assert len(re.search(r'<polyline points="([^"]*)"', shown[tarl])[1].split()) == 2
    assert reader.get(f"{tarl}?before=2") == reader.get(f"{tarl}?before=999")
    with pytest.raises(LookupError):
        reader.site.update(2, "")


def test_a_fight_that_was_being_read_is_gone_as_soon_as_it_is_unlisted(public):
    scene, reader = public()
    scene.duel()
    assert reader.finds("Marcus v Tarl")
    scene.say("Marcus", "!unlist F1")
    assert reader.finds("Marcus v Tarl") == []


def test_a_channel_that_stops_publishing_leaves_the_site(public, stage):
    scene, reader = public(network=publishing(docks="scenes"))
    scene.beat("Marcus", "Tarl")
    scene.beat("Vika", "Op", channel="#docks")
    assert reader.finds("Vika")
    scene.close()
    reader = Reader(stage(scene.folder, network=publishing(), now=scene.now))
    scene.app = reader.scene.app
    assert (reader.finds("Vika"), reader.finds("docks")) == ([], [])
    assert reader.get("/ladder?channel=docks") == reader.get("/ladder?channel=nowhere")
    assert reader.finds("Marcus")


def test_a_challenge_is_not_public_until_it_is_accepted(public):
    scene, reader = public()
    scene.say("Vika", "!duel Tarl")
    assert reader.finds("Vika") == []


@pytest.mark.parametrize("welcome", [False, True])
def test_search_engines_are_asked_to_stay_away_unless_the_host_says_otherwise(public, welcome):
    _, reader = public(web={"search_engines": True} if welcome else {})
    assert ("Disallow: /\n" in reader.source("/robots.txt")) != welcome
    assert ('content="noindex' in reader.source("/")) != welcome


def test_a_character_with_no_player_has_no_page_or_place_even_if_a_fight_of_theirs_is_listed(public):
    scene, reader = public()
    scene.beat("Vika", "Tarl")
    page = reader.page_of("Vika")
    driver(scene.app.db).executescript("UPDATE characters SET person = NULL WHERE name = 'Vika'")
    assert reader.get(page).status == 404
    assert [place["name"] for place in reader.json("/ladder.json")["places"]] == ["Tarl"]
    assert "Head to head" not in reader.words(reader.page_of("Tarl"))


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("I really need to get some sleep now, my shift at the hospital starts at six.", "hospital"),
        ("My wife just got home from the airport.", "airport"),
        ("/me has to go pick up her daughter from school", "daughter"),
        ("The kids are finally asleep so the rest of the evening is free.", "asleep"),
        ('Marcus drives the blade home. "For Ar!" ((gotta go in 10, my kid is sick))', "sick"),
    ],
)
def test_everyday_talk_in_whole_sentences_is_kept_back_whenever_it_is_said(public, line, word):
    scene, reader = public()
    scene.duel("")
    scene.say("Marcus", line)
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", line)
    scene.say("Tarl", "!yield")
    scene.say("Marcus", line)
    assert reader.finds(word) == []
    assert sum(word in entry.body for entry in scene.entries()) == 2 + line.startswith("/me")


def test_verify_says_that_a_result_is_no_transcript_and_accuses_nobody(public, tmp_path):
    scene, reader = public("results")
    scene.beat("Marcus", "Tarl")
    (tmp_path / "F1.json").write_text(reader.source("/fights/F1.json"))
    assert gorbot("verify", tmp_path / "F1.json").stdout.startswith("NOT CHECKED: this is only a summary")

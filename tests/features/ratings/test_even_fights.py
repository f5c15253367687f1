"""Power that you gave yourself earns no rating."""

import pytest

from gorbot.features.ratings.model.ratings import Finish, Rating, moved
from tests.features.ratings.test_records import rated
from tests.features.ratings.test_seasons import rebuild

UNEVEN = "Not rated: Tarl did not start on equal terms."


@pytest.mark.parametrize(
    ("command", "winner", "loser", "is_rated"),
    [
        ("duel", "", "as=light", False),
        ("duel", "mount=kaiila", "", False),
        ("duel", "missile=on", "", False),
        ("duel", "as=light", "as=kur", True),
        ("duel", "as=kur weapon=club", "mount=tarn", True),
        ("duel", "as=kur to=3", "", True),
        ("battle", "army=heavy cavalry", "army=archers", False),
        ("battle", "role=defend cover=heavy army=archers", "army=archers", False),
        ("battle", "army=archers", "army=archers", True),
    ],
)
def test_a_win_is_rated_unless_the_winner_brought_more(scene, command, winner, loser, is_rated):
    scene.duel(f"poses=off {winner}", loser, command)
    scene.round(Marcus="1", Tarl="1")
    said = scene.say("Tarl", "!yield")
    rebuild(scene)
    assert (UNEVEN not in said.text, len(rated(scene)) == 2) == (is_rated, is_rated)
    assert "won 1, lost 0" in scene.say("Marcus", "!record").only


def test_nor_does_a_draw_with_someone_weaker(scene):
    scene.duel("poses=off as=kur")
    scene.round(Marcus="1", Tarl="1")
    scene.say("Marcus", "!draw")
    assert UNEVEN in scene.say("Tarl", "!draw").text


@pytest.mark.parametrize(("own", "is_rated"), [("weapon=club", True), ("sheet=ogre", False)])
def test_with_sheets_only_like_ones_are_rated(scene, own, is_rated):
    scene.duel(f"poses=off rules=heroic {own}")
    scene.round(Marcus="defensive", Tarl="defensive")
    assert (UNEVEN not in scene.say("Tarl", "!yield").text, bool(rated(scene))) == (is_rated, is_rated)


@pytest.mark.parametrize(("ship", "is_rated"), [("tarn", True), ("round", False)])
def test_at_sea_a_better_ship_earns_none(scene, ship, is_rated):
    scene.duel("ship=tarn", f"ship={ship}", "naval")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "(1) We close. [row 50]")
        scene.wait("2s")
    assert (UNEVEN not in scene.say("Tarl", "!yield").text, bool(rated(scene))) == (is_rated, is_rated)


def test_power_that_was_earned_by_wins_is_no_bar(stage):
    scene = stage(network={"rooms": {"#arena": {"rewards": {"wins_per_point": 1}}}})
    scene.beat("Marcus", "Vika")
    assert "Not rated" not in scene.beat("Marcus", "Tarl").only
    assert scene.fight(2).players["Marcus"].bonus == 1


def test_a_feeble_newcomer_does_not_spoil_a_brawl_for_the_rest(scene):
    scene.duel(command="brawl")
    scene.say("Vika", "!join as=light")
    scene.round(Marcus="1 at Tarl", Tarl="1 at Vika", Vika="1 at Marcus")
    scene.say("Vika", "!yield")
    assert "Not rated for Vika:" in scene.say("Tarl", "!yield").text
    assert len(rated(scene)) == 2


def test_an_ally_whom_the_bot_plays_is_power_too(scene):
    scene.say("Op", "!brawl Marcus Tarl poses=off")
    for nick in ("Marcus", "Tarl"):
        scene.say(nick, "!accept")
    scene.say("Op", "!npc sleen for Marcus")
    scene.round(Marcus="1 at Tarl", Tarl="1 at Marcus")
    assert UNEVEN in scene.say("Tarl", "!yield").text


@pytest.mark.parametrize(
    ("outcomes", "figures"),
    [
        (["draw", "draw"], [29.695144, 3.973271, 22.933348, 6.737778]),
        (["win", "loss"], [30.496550, 3.973271, 20.479761, 6.737778]),
        (["win", "loss", "loss"], [30.651123, 3.988434, 21.308526, 6.793259, 23.154828, 7.886113]),
    ],
)
def test_the_figures_are_those_that_stored_ladders_were_rated_by(outcomes, figures):
    """If another OpenSkill fails this, `gorbot rebuild` would change every ladder that holds such a result."""
    finished = [Finish(n, f"side {n}", outcome) for n, outcome in enumerate(outcomes)]
    after = moved(finished, {0: Rating(30, 4), 1: Rating(22, 7)})
    assert [figure for n in sorted(after) for figure in after[n]] == pytest.approx(figures, abs=1e-6)

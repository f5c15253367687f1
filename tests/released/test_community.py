"""What a community stored with a release opens whole, and goes on."""

import json
from functools import partial
from io import StringIO

from gorbot.app import SERIES
from gorbot.verify.series import verify_series
from tests.features.ratings.test_seasons import rebuild
from tests.released import community
from tests.released.community import HALL
from tests.released.conftest import RELEASES, only

pytestmark = only(*RELEASES[1:])


def test_its_journals_verify_and_read_as_they_did(upgraded, written):
    for name in community.JOURNALS:
        text = written[f"{name}.json"].decode()
        assert verify_series(SERIES[name[0]], partial(StringIO, text)).state.id == name
        stored = json.loads(text)["entries"]
        assert json.loads(upgraded.journal(name))["entries"][: len(stored)] == stored


def test_its_standings_are_as_they_were_even_when_rebuilt(upgraded, expected):
    assert community.answers(upgraded) == expected["community"]
    rebuild(upgraded)
    assert community.answers(upgraded) == expected["community"]


def test_no_more_is_public_than_was_and_no_less(upgraded, expected):
    assert community.public(upgraded) == expected["public"]
    assert [f"/fights/F{number}" in expected["public"] for number in (1, 41, 42)] == [False, True, False]


def test_whatever_was_under_way_goes_on(upgraded, release):
    for nick in community.CITIES:
        upgraded.arrive(nick)
    assert "[S2 over] The shipyard, lines: 1" in upgraded.say("Cy", "!scene end", HALL).text
    assert "!merge Dag Dag" in upgraded.say("Dag", "!ransom accept", HALL).text
    upgraded.say("Op", "!merge Dag Dag", HALL)  # no release before 0.3.0 kept a sign-on time
    assert "Dag is ransomed" in upgraded.say("Dag", "!ransom accept", HALL).text
    assert [community.fight_bouts(upgraded, number).ended.winner for number in (2, 3)] == ["Ana", "Ana"]
    upgraded.say("Bo", "!title ready", HALL)
    assert "First Sword" in upgraded.say("Ana", "!title ready", HALL).text
    assert "[F" in upgraded.say("Ana", "!yield", HALL).text
    assert "Bo" in upgraded.say("Vika", "!titles", HALL).only
    upgraded.verify_journals()
    held = [upgraded.app.tournaments.find(upgraded.app.networks["test"], n).state for n in (1, 2, 3)]
    assert [one.bracket.scoring for one in held] == [1 if release == "v2" else 2, 2, 2]

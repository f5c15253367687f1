"""Whichever way a host changes a result, its victim's own log shows it, in Python and on the page alike."""

from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from gorbot.transcripts.document import as_json
from tests.support import command_lies, quiet_lies, ruling_lies  # noqa: F401 (they add to LIES)
from tests.support.chat_lies import LIES, handed_over
from tests.support.chat_logs import CLIENTS, LoggedScene
from tests.support.verdicts import SOUND, Case

LAYOUTS = 2  # for each lie, taken in turn from those whose stamps can show it
UNNAMED = "does not show which fighter you are"


@cache
def answers(name):
    """Give Tarl's cases, with and without a name by turns, and what Python tells of each."""
    clients = [client for client, forms in CLIENTS.items() if LIES[name].needs in "".join(forms)]
    first = sorted(LIES).index(name) * LAYOUTS
    with TemporaryDirectory() as folder, closing(LoggedScene(Path(folder))) as scene:
        file = as_json(handed_over(name, scene))
        logs = [scene.logs("Tarl", clients[(first + n) % len(clients)]) for n in range(LAYOUTS)]
    cases = [Case(file, one, ("Tarl",) * (n % 2)) for n, one in enumerate(logs, first)]
    return [(case, case.in_python()) for case in cases]


@pytest.mark.parametrize("name", LIES)
def test_the_victim_is_told_of_it(name):
    lie, cases = LIES[name], answers(name)
    assert Case(cases[0][0].file, {}).in_python().word == SOUND
    for case, told in cases:
        assert told.word == lie.verdict, told.text
        assert lie.told in told.text or (not case.me and UNNAMED in told.what)


@pytest.mark.parametrize("name", LIES)
def test_the_page_says_the_same(page, name):
    for case, told in answers(name):
        assert page.told(case) == told

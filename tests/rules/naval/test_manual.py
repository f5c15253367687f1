"""The exchanges in docs/naval.md are what the bot says."""

import re

import pytest

from tests.support.ircd import ROOT
from tests.support.scene import ARENA

EXAMPLES = re.findall(r"```\n(<.*?)```", (ROOT / "docs" / "naval.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("number", range(max(2, len(EXAMPLES))))
def test_an_example_is_a_real_exchange(sea, number):
    unread, writer = [], ""
    for line in EXAMPLES[number].splitlines():
        speaker, text = line.split(maxsplit=1)
        if "Proctor" in speaker:
            target, said = unread.pop(0)
            assert target == (ARENA if speaker[0] == "<" else writer)
            assert re.fullmatch(".*".join(map(re.escape, re.split(r" ?\.\.\. ?", text))), said), said
        else:
            assert unread == []
            writer = speaker.strip("<>")
            unread = sea.post(writer, text)
    assert unread == []

"""Playing a manual's example, to see that it is a real exchange."""

import re

from tests.support.ircd import ROOT


def first_exchange(page):
    """The first run of indented `<Nick> text` lines, as (nick, text) pairs."""
    block = re.search(
        r"(?:^    <\w+> .*\n)+", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.MULTILINE
    )
    return re.findall(r"<(\w+)> +(.*)", block[0])

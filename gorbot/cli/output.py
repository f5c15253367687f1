"""Where a transcript goes: to a file of its own, or to standard output."""

import json
import re
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from gorbot.base.own_files import same_heading, same_page, write_text

_BEYOND_ASCII = re.compile(r"[^\x00-\x7e]+")
# A transcript's first entry, or its title and opening time, tell it from any other.
_SAME = {
    "json": same_heading(rb'(?m)^\{"n": ?1,.*\}'),
    "text": same_heading(rb"\A.*\n.*\n.*"),
    "html": same_page,
}


def put_out(pieces: Iterable[str], form: str, file: Path | None) -> None:
    """Write a transcript to a file, or print it. JSON and HTML are printed in ASCII, which no shell recodes."""
    if file:
        write_text(file, pieces, partial(_is_an_earlier_copy, form))
        print(f"Wrote {file}.")
    elif form == "json":
        sys.stdout.writelines(_BEYOND_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], one) for one in pieces)
    elif form == "html":
        sys.stdout.writelines(one.encode("ascii", "xmlcharrefreplace").decode() for one in pieces)
    else:
        sys.stdout.writelines(pieces)


def _is_an_earlier_copy(form: str, old: Path, new: Path) -> bool:
    """Say whether `old` is the same transcript and no larger, so that a spectator's copy never replaces a whole one."""
    return _SAME[form](old, new) and old.stat().st_size <= new.stat().st_size

"""Adds today's packs to those that `verify` knows: python -m tests.released.list_packs"""

from gorbot.config.library import load_packs
from gorbot.fights.events import FORMAT
from gorbot.rules.model import canonical
from gorbot.transcripts.shipped import releases
from tests.support.ircd import ROOT


def unlisted():
    known = [(one["pack"], one["version"], one["tables"]) for one in releases()]
    return [
        {"pack": name, "format": FORMAT, "version": pack.version, "tables": pack.tables}
        for name, pack in load_packs().items()
        if (name, pack.version, pack.tables) not in known
    ]


if __name__ == "__main__":
    lines = ",\n".join(map(canonical, [*releases(), *unlisted()]))
    (ROOT / "gorbot" / "transcripts" / "shipped.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")

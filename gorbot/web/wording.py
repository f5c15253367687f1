"""Names, dates and results as the pages word them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from gorbot.fights.writing.lines import without_any_mark
from gorbot.fights.writing.marks import without_arrow
from gorbot.transcripts.story import Row
from gorbot.web.queries.fights import Listed

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_KINDS = {"naval": "Sea fight"}
_STAKES = {"spar": "sparring", "honor": "for honor", "capture": "for capture", "death": "to the death"}


def _utc(at: int) -> datetime:
    return datetime.fromtimestamp(at // 1000, UTC)


def day(at: int) -> str:
    return f"{_utc(at).day} {_MONTHS[_utc(at).month - 1]} {_utc(at).year}"


def short_day(at: int) -> str:
    return f"{_utc(at).day} {_MONTHS[_utc(at).month - 1][:3]} {_utc(at).year}"


def moment(at: int) -> str:
    return f"{day(at)}, {_utc(at):%H:%M} UTC"


def short_moment(at: int) -> str:
    return f"{_utc(at).day} {_MONTHS[_utc(at).month - 1][:3]}, {_utc(at):%H:%M}"


def iso(at: int) -> str:
    return f"{_utc(at):%Y-%m-%dT%H:%M:%SZ}"


def joined(names: Sequence[str], most: int = 3) -> str:
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def matchup(fight: Listed) -> str:
    """Say who fights whom. The bot's own fighters are not parties, so a lone name faces the sparring partner."""
    names = fight.fighters
    return joined(names) if len(names) > 2 else " v ".join([*names, "the sparring partner"][:2])


def kind(fight: Listed) -> str:
    return _KINDS.get(fight.kind, fight.kind.capitalize())


def stakes(fight: Listed) -> str:
    return _STAKES.get(fight.stakes, fight.stakes)


def result(text: str) -> str:
    """Capitalise a result of one word. A longer one may begin with a name, which keeps its own case."""
    return text if " " in text else text.capitalize()


def untagged(row: Row) -> str:
    """Give a row's text. A score line loses its tag and seal, which a page shows in places of their own."""
    if row.style != "score":
        return row.text
    return re.sub(r"^\[F\d+ \w+\] ", "", row.text).removesuffix(f"seal {row.seal}").removesuffix(" | ")


def as_written(row: Row) -> Row:
    """Drop the marks of typing from a pose. Set `*ducks*`, or one that begins with its writer's name, as `/me`."""
    text = without_any_mark(without_arrow(row.text))
    if row.action:
        return replace(row, text=text)
    starred = re.fullmatch(r"\*([^*]+)\*", text)
    text = starred[1].strip() if starred else text
    rest = text.removeprefix(f"{row.who} ")
    return replace(row, text=rest, action=rest != text or bool(starred and text[:1].islower()))


def state(fight: Listed) -> str:
    return result(fight.result or fight.halt) or "Under way"


def anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")


def described(fight: Listed) -> str:
    """Describe a fight for previews and the feed. This holds nobody's writing, at any level."""
    return f"{state(fight)}. {kind(fight)} in {fight.channel.label}, {stakes(fight)}, {day(fight.opened_at)}."


FILTERS = (
    day,
    short_day,
    moment,
    short_moment,
    iso,
    joined,
    matchup,
    kind,
    stakes,
    result,
    untagged,
    state,
    anchor,
    described,
)

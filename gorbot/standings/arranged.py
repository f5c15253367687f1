"""What a tournament's bouts and a title's fights share: terms that are fixed beforehand, and being ready."""

from collections.abc import Iterable, Mapping
from typing import Literal

from gorbot.fights.values import Terms
from gorbot.rules.model import Data, Frozen
from gorbot.rules.text import DAY, HOUR, MINUTE
from gorbot.standings.series import Event

READY_FOR = HOUR  # an older word still saves from a forfeit, but opens no fight
READY_AGAIN_AFTER = 5 * MINUTE  # a sooner one adds nothing to the journal


class Conditions(Frozen):
    """The whole pack is kept, so that no edit to it changes the rules halfway."""

    pack: str
    version: int
    tables: Data
    terms: Terms
    kit: dict[str, str] = {}  # what everyone must bring


class Stood(Event):
    """The bot was away for this long, and nobody is charged for it."""

    kind: Literal["stood"] = "stood"
    time: int


def notice_for(period: int) -> int:
    """How long before a forfeit its warning comes."""
    return min(period // 3, DAY)


def not_lately(ready: Mapping[str, int], names: Iterable[str], now: int) -> list[str]:
    return [name for name in names if name not in ready or now - ready[name] > READY_FOR]


def is_news(ready: Mapping[str, int], name: str, now: int) -> bool:
    return name not in ready or now - ready[name] >= READY_AGAIN_AFTER

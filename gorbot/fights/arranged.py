"""What a tournament's bouts and a title's fights share: terms that are fixed beforehand, and being ready."""

from collections.abc import Iterable, Mapping
from typing import Literal

from gorbot.base.text import DAY, HOUR, MINUTE
from gorbot.fights.values import Terms
from gorbot.journal.series import Event
from gorbot.rules.model import Data, Frozen

READY_FOR = HOUR  # an older word still meets the first deadline, but opens no fight
READY_AGAIN_AFTER = 5 * MINUTE  # a sooner one adds nothing to the journal
LAST_NOTICE = READY_FOR // 2  # so that any word which counts at a last call could also open the fight


class Conditions(Frozen):
    """The terms on which every fight of a tournament or a title is opened.

    The whole pack is kept, so that no edit to it changes the rules halfway.
    """

    pack: str
    version: int
    tables: Data
    terms: Terms
    kit: dict[str, str] = {}  # what everyone must bring
    any_kit: bool = False  # each brings the rest as they like; else everyone fights alike


class Stood(Event):
    """The bot was away for this long, and nobody is charged for it."""

    kind: Literal["stood"] = "stood"
    time: int


def notice_for(period: int, last_call: bool) -> int:
    """Give how long before a forfeit its warning comes."""
    return min(period // 3, LAST_NOTICE if last_call else DAY)


def still_good(ready: Mapping[str, int], now: int) -> dict[str, int]:
    """Keep those who said `!ready` recently enough to count at a last call, whose warning is given now."""
    return {name: at for name, at in ready.items() if now - at <= READY_FOR - LAST_NOTICE}


def not_lately(ready: Mapping[str, int], names: Iterable[str], now: int) -> list[str]:
    return [name for name in names if name not in ready or now - ready[name] > READY_FOR]


def is_news(ready: Mapping[str, int], name: str, now: int) -> bool:
    return name not in ready or now - ready[name] >= READY_AGAIN_AFTER

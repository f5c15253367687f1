"""One channel's lists of bans, quiets and exceptions. The server cannot apply them to users of the play page."""

import logging
import re
from collections.abc import Callable

from cachetools import LRUCache

from gorbot.platforms.irc import masks
from gorbot.platforms.irc.roster import Dialect
from gorbot.platforms.irc.wire import Received
from gorbot.platforms.seam import User

MAX_MASKS = 1000  # in each list; networks allow a few hundred
MAX_VERDICTS = 2000

_ENTRIES = {"367": "b", "728": "q", "344": "q", "348": "e"}
_ENDS = {"368": "b", "729": "q", "345": "q", "349": "e"}
NUMERICS = {*_ENTRIES, *_ENDS}
# Each server spells its extended bans in its own way. Those that are not about a mask or an account cover nobody.
_MUTE = re.compile(r"^(?:~t(?:ime)?:[0-9]+:)?(?:(?:m|mute|~q|~quiet):)?")
_ACCOUNT = re.compile(r"(?:\$a|~a|R|~?account):([^@]+)")

log = logging.getLogger(__name__)


class Bans:
    def __init__(self, channel: str) -> None:
        self._channel = channel
        self._lists: dict[str, set[str]] = {}  # by mode
        self._arriving: dict[str, set[str]] = {}  # the old list stands until the new one is whole
        self._verdicts = LRUCache[User, bool](MAX_VERDICTS)

    def ask(self, dialect: Dialect) -> list[str]:
        """Give the questions that fetch the lists. On some servers `q` is a rank, and not a list."""
        self._arriving = {mode: set() for mode in "bqe" if mode in dialect.list_modes()}
        for mode in self._arriving:
            self._lists.setdefault(mode, set())
        return [f"MODE {self._channel} +{mode}" for mode in self._arriving]

    def listed(self, line: Received) -> None:
        """Take in one line of an answer."""
        if (mode := _ENTRIES.get(line.command, "")) in self._arriving:
            self._add(self._arriving[mode], line.param(3 if line.command == "728" else 2))
        elif (mode := _ENDS.get(line.command, "")) in self._arriving:
            self._lists[mode] = self._arriving.pop(mode)
            self._verdicts.clear()

    def change(self, mode: str, adding: bool, mask: str) -> None:
        for known in (lists[mode] for lists in (self._lists, self._arriving) if mode in lists):
            known -= {one for one in known if one.lower() == mask.lower()}
            if adding:
                self._add(known, mask)
            self._verdicts.clear()

    def _add(self, known: set[str], mask: str) -> None:
        if len(known) < MAX_MASKS:
            known.add(mask)
            if len(known) == MAX_MASKS:
                log.warning("%s: the play page follows only %d masks of a list", self._channel, MAX_MASKS)

    def cover(self, user: User, fold: Callable[[str], str]) -> bool:
        def lists(mode: str) -> bool:
            return any(masks.matches(_target(one), user, fold) for one in self._lists.get(mode, ()))

        if user not in self._verdicts:
            self._verdicts[user] = (lists("b") or lists("q")) and not lists("e")
        return self._verdicts[user]


def _target(listed: str) -> str:
    """Give the mask or the account in an entry, without the channel to which it may forward."""
    plain = _MUTE.sub("", listed).partition("$#")[0]
    return account[1] if (account := _ACCOUNT.fullmatch(plain)) else plain

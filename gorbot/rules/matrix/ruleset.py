"""The ruleset of duels and brawls. A duel is a brawl of two.

It adds `role=` and `to=` to base.py, and keeps a fighter's name from being read as a word of a move.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from gorbot.base.notes import Refusal, note
from gorbot.base.text import COUNTS, clip, words
from gorbot.rules.matrix.base import BaseMatrix
from gorbot.rules.matrix.learner import Round
from gorbot.rules.matrix.reading import without_flight
from gorbot.rules.matrix.state import MatrixGame, Melee
from gorbot.rules.model import Data, Moment, Order, Reading, Setup, Stakes, Turn
from gorbot.rules.names import Names
from gorbot.rules.roles import agree_role, attacker, told_roles
from gorbot.rules.shielding import aims_shielded

MAX_HITS = 100

_LIMITS = COUNTS | dict.fromkeys(("first", "1st", "blood"), 1) | {"second": 2, "third": 3}
_LIMITS |= dict.fromkeys(("none", "off", "end", "finish"), 0)


def _read_limit(typed: str) -> int:
    """Give the number of hits in `3`, `three hits` or `first blood`, or 0 for `none`."""
    said = re.sub(r"^the ?|(?<=.)(?<!the) ?(?:blood|hits?|wounds?|touch(?:es)?)$", "", " ".join(words(typed)))
    if said in _LIMITS:
        return _LIMITS[said]
    if re.fullmatch("[0-9]{1,3}", said) and 0 < int(said) <= MAX_HITS and "-" not in typed[:1]:
        return int(said)
    raise Refusal("match.bad_limit", typed=clip(typed), limit=MAX_HITS)


class Matrix(BaseMatrix):
    version = 2
    state_type = MatrixGame
    terms = (*BaseMatrix.terms, "role", "to")

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        agreed = super().agree(stakes, typed) | agree_role(typed)
        if limit := _read_limit(typed.get("to", "none")):
            if stakes == "death":
                raise Refusal("match.not_to_death")
            agreed["to"] = limit
        return agreed

    def start(self, setup: Setup, moment: Moment) -> Turn[Melee]:
        first, limit = attacker(setup), setup.terms.get("to", 0)
        fields = dict(super().start(setup, moment).state) | {"attacking": first.side}
        beats = told_roles(setup)
        if limit:
            beats.append(note("match.to_hits" if limit > 1 else "match.to_blood", hits=limit))
        return Turn(MatrixGame(**fields, opener=first.name, to=limit), beats, mark="R0")

    def read(self, state: Melee, name: str, text: str, names: Names, held: Order | None = None) -> Reading:
        if self.reader.is_spelt(text):
            return super().read(state, name, text, names, held)
        with aims_shielded(text, names) as (text, names):
            if target := self._mistakable_for_flight(text, names):
                raise Refusal("duel.flee_or_name", target=target)
            return super().read(state, name, text, names, held)

    def _mistakable_for_flight(self, text: str, names: Names) -> str | None:
        """Give the fighter whose name could also be read as fleeing, as in `cut Escape`."""
        if without_flight(text)[1]:
            with suppress(Refusal):
                found = self.reader.aimed(text, names.find, names.require)
                return found[1] if found else None
        return None

    def _is_stuck(self, past: Sequence[Round], attacks: bool) -> bool:
        """Say whether the last three rounds were blocked. Two bots could otherwise block each other for ever."""
        outcomes = self.tables.outcomes
        last = [outcomes[mine][theirs] if attacks else outcomes[theirs][mine] for mine, theirs in past[-3:]]
        return last == ["blocked"] * 3

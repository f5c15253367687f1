"""Version 1 of sea fights. It has no claims, its chart is always on, and a post is final."""

from collections.abc import Sequence

from gorbot.base.notes import Note
from gorbot.rules.model import Order, Turn
from gorbot.rules.names import Names
from gorbot.rules.naval.base import BaseNaval
from gorbot.rules.naval.reading import verbs
from gorbot.rules.naval.sailing import turns
from gorbot.rules.naval.state import BaseSea, Post
from gorbot.rules.naval.tables import NavalTables
from gorbot.rules.naval.v1 import flags


class NavalV1(BaseNaval):
    version = 1
    state_type = BaseSea

    def command(
        self, state: BaseSea, verb: str, name: str, text: str, names: Names, now: int
    ) -> Order | Sequence[Note]:
        if verb != "try":
            return super().command(state, verb, name, text, names, now)
        verbs.captain_for(state, self.verbs[verb], name)
        return verbs.try_post(self.tables, state, name, text, names, now, _take_post)

    def _act(self, sea: BaseSea, name: str, order: Order, now: int) -> Turn[BaseSea]:
        if order["do"] == "post":
            return _take_post(self.tables, sea, Post.model_validate(order["post"]), now)
        return super()._act(sea, name, order, now)


def _take_post(tables: NavalTables, sea: BaseSea, post: Post, now: int, trial: bool = False) -> Turn[BaseSea]:
    return turns.take_post(tables, sea, post, now, trial, flags.flag, flags.threatens)

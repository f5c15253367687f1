"""Version 2 of battles: `role=`, and a commander's name is always a name."""

from collections.abc import Mapping

from gorbot.rules.battle.ruleset import Battle
from gorbot.rules.battle.tables import Battlefield
from gorbot.rules.model import Data, Order, Reading, Stakes
from gorbot.rules.names import Names
from gorbot.rules.roles import agree_role
from gorbot.rules.shielding import aims_shielded


class BattleWithRoles(Battle):
    version = 2
    terms = (*Battle.terms, "role")

    def agree(self, stakes: Stakes, typed: Mapping[str, str]) -> Data:
        return super().agree(stakes, typed) | agree_role(typed)

    def read(
        self, state: Battlefield, name: str, text: str, names: Names, held: Order | None = None
    ) -> Reading:
        with aims_shielded(text, names) as (text, shielded):
            owners = shielded.hide(text, shielded.spellings(), r"^|[\s;,]", r"(?=/|['’]s\s)")
            return super().read(state, name, owners, shielded, held)

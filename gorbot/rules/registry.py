"""Every ruleset, by the name and version that a journal records."""

import json
from functools import lru_cache

from gorbot.rules.anorak.ruleset import Anorak
from gorbot.rules.anorak.v1 import AnorakV1
from gorbot.rules.battle.ruleset import Battle
from gorbot.rules.battle.v1 import BattleV1
from gorbot.rules.heroic.ruleset import Heroic
from gorbot.rules.heroic.v1 import HeroicV1
from gorbot.rules.matrix.ruleset import Matrix
from gorbot.rules.matrix.v1 import MatrixV1
from gorbot.rules.model import Data, canonical
from gorbot.rules.naval.ruleset import Naval
from gorbot.rules.naval.v1.ruleset import NavalV1
from gorbot.rules.naval.v2 import NavalV2
from gorbot.rules.ruleset import AnyRuleset
from gorbot.rules.tirikelu.ruleset import Tirikelu
from gorbot.rules.tirikelu.v1 import TirikeluV1

# Superseded versions stay listed, so that old fights still replay.
RULESETS: tuple[type[AnyRuleset], ...] = (
    MatrixV1,
    Matrix,
    BattleV1,
    Battle,
    NavalV1,
    NavalV2,
    Naval,
    AnorakV1,
    Anorak,
    TirikeluV1,
    Tirikelu,
    HeroicV1,
    Heroic,
)

LATEST = {ruleset.logic: ruleset for ruleset in sorted(RULESETS, key=lambda ruleset: ruleset.version)}


class UnknownRuleset(LookupError):
    pass


def recorded(version: int, tables: Data) -> AnyRuleset:
    """Give the rules that a fight was opened under. Fights with equal tables share one object."""
    return _build(version, canonical(tables))


@lru_cache(maxsize=64)
def _build(version: int, tables_json: str) -> AnyRuleset:
    tables = json.loads(tables_json)
    for ruleset in RULESETS:
        if (ruleset.logic, ruleset.version) == (tables.get("logic"), version):
            return ruleset(ruleset.tables_type.model_validate(tables))
    raise UnknownRuleset(f"this gorbot has no version {version} of the rules {tables.get('logic')!r}")

"""Every ruleset, by the name and version that a journal records."""

import json
from functools import lru_cache

from gorbot.rules.anorak.ruleset import Anorak
from gorbot.rules.anorak.timed import TimedAnorak
from gorbot.rules.battle.ruleset import Battle
from gorbot.rules.battle.with_roles import BattleWithRoles
from gorbot.rules.heroic.ruleset import Heroic
from gorbot.rules.heroic.with_footwork import HeroicWithFootwork
from gorbot.rules.matrix.match import MatrixMatch
from gorbot.rules.matrix.ruleset import Matrix
from gorbot.rules.model import Data, canonical
from gorbot.rules.naval.in_prose import NavalInProse
from gorbot.rules.naval.ruleset import Naval
from gorbot.rules.ruleset import AnyRuleset
from gorbot.rules.tirikelu.planned import PlannedTirikelu
from gorbot.rules.tirikelu.ruleset import Tirikelu

# Superseded versions stay listed, so that old fights still replay.
RULESETS: tuple[type[AnyRuleset], ...] = (
    Matrix,
    MatrixMatch,
    Battle,
    BattleWithRoles,
    Naval,
    NavalInProse,
    Anorak,
    TimedAnorak,
    Tirikelu,
    PlannedTirikelu,
    Heroic,
    HeroicWithFootwork,
)

LATEST = {ruleset.logic: ruleset for ruleset in sorted(RULESETS, key=lambda ruleset: ruleset.version)}


class UnknownRuleset(LookupError):
    pass


def recorded(version: int, tables: Data) -> AnyRuleset:
    """The rules that a fight was opened under. Fights with equal tables share one object."""
    return _build(version, canonical(tables))


@lru_cache(maxsize=64)
def _build(version: int, tables_json: str) -> AnyRuleset:
    tables = json.loads(tables_json)
    for ruleset in RULESETS:
        if (ruleset.logic, ruleset.version) == (tables.get("logic"), version):
            return ruleset(ruleset.tables_type.model_validate(tables))
    raise UnknownRuleset(f"this gorbot has no version {version} of the rules {tables.get('logic')!r}")

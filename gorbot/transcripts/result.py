"""A fight's result alone, which is its public JSON where no transcript can be given."""

from gorbot.fights.state import Fight
from gorbot.journal.chain import timestamp
from gorbot.rules.model import Data
from gorbot.wording.catalogue import standard
from gorbot.wording.telling import outcome

ONLY_RESULTS = "Only this fight's result is published."


def result_alone(fight: Fight, why: str) -> Data:
    return {
        "kind": "gorbot result",
        "why": why,
        "fight": fight.id,
        "channel": fight.channel.lower(),
        "contest": fight.kind,
        "rules": fight.pack,
        "stakes": fight.terms.stakes,
        "opened": timestamp(fight.opened_at)[:19] + "Z",
        "fighters": [{"name": name, "side": side} for name, side in fight.sides.items()],
        "score": {one.label: one.shown for one in fight.score},
        "result": standard().say(outcome(fight)) if fight.ended else None,
        "winners": list(fight.ended.winners) if fight.ended and fight.counts() else [],
        "seal": fight.published.seal if fight.published else "",
    }

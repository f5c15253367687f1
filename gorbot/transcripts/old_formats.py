"""What only the transcripts of formats 1 and 2 need, so that each still reads as it always did."""

import json
import tomllib
from importlib.resources import files

from gorbot.fights.state import Fight
from gorbot.transcripts.result import result_alone

SPACED = (", ", ": ")  # the separators of format 1's JSON

_UNRELEASED = (
    "This fight was logged in an older format, whose transcript cannot leave any words out. "
    "It will be given here once its writers have released all of theirs."
)


def in_place_of_json(fight: Fight) -> str:
    """Give the result alone, for a public copy that withholds words. These formats cannot seal such a copy."""
    return json.dumps(result_alone(fight, _UNRELEASED), ensure_ascii=False, indent=1) + "\n"


def frozen_wording(last_format: int) -> dict[str, tuple[str, ...]]:
    """Load the sentences that this format did not store with its events."""
    source = files("gorbot.transcripts") / f"format_{last_format}.toml"
    frozen = tomllib.loads(source.read_text(encoding="utf-8"))
    return {key: tuple(variants) for key, variants in frozen.items()}

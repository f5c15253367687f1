"""The words of a transcript. A host's wording file has no say here, so that no edit changes an old fight."""

import tomllib
from functools import cache
from importlib.resources import files

from gorbot.wording.catalogue import Catalogue, standard
from gorbot.wording.voice import Narrator


@cache
def _catalogue() -> Catalogue:
    frozen = tomllib.loads((files("gorbot.transcripts") / "format_1.toml").read_text(encoding="utf-8"))
    return Catalogue({**standard().templates, **{key: tuple(variants) for key, variants in frozen.items()}})


def log_voice(voice: Narrator) -> Narrator:
    """Give the voice for whatever an entry does not hold in its own words."""
    return voice.with_wording(_catalogue())

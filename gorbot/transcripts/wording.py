"""The words of a transcript. A host's wording file has no say here, so that no edit changes an old fight."""

from functools import cache

from gorbot.fights.state import Fight
from gorbot.transcripts import old_formats
from gorbot.wording.catalogue import Catalogue, standard
from gorbot.wording.voice import Narrator


@cache
def _catalogue(is_old: bool) -> Catalogue:
    frozen = old_formats.frozen_wording(1) | (old_formats.frozen_wording(2) if is_old else {})
    return Catalogue({**standard().templates, **frozen})


def log_voice(voice: Narrator, fight: Fight) -> Narrator:
    """Give the voice for whatever an entry does not hold in its own words."""
    return voice.with_wording(_catalogue(fight.format < 3))

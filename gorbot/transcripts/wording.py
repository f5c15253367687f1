"""The words of a transcript. A host's wording file has no say here, so that no edit changes an old fight."""

from functools import cache

from gorbot.transcripts import old_formats
from gorbot.wording.catalogue import Catalogue, standard
from gorbot.wording.voice import Narrator


@cache
def _catalogue() -> Catalogue:
    return Catalogue({**standard().templates, **old_formats.frozen_wording()})


def log_voice(voice: Narrator) -> Narrator:
    """Give the voice for whatever an entry does not hold in its own words."""
    return voice.with_wording(_catalogue())

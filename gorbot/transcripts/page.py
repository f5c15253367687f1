"""The transcript as one web page, with no script and nothing to fetch."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from gorbot.transcripts.charts import map_chart, score_chart
from gorbot.transcripts.record import Record
from gorbot.transcripts.story import story_of
from gorbot.wording.voice import Narrator

if TYPE_CHECKING:
    from jinja2 import Template


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string((files("gorbot.transcripts") / "page.html.j2").read_text(encoding="utf-8"))


def html_pieces(record: Record, voice: Narrator) -> Iterator[str]:
    story = story_of(record, voice)
    labels = [track.label for plot in story.plots for track in plot.tracks]
    maps = [map_chart(plot, labels) for plot in story.plots]
    return _template().generate(
        story=story,
        score=score_chart(story.scores, labels),
        maps=maps,
        fight=record.fight.id,
        site=voice.site,
    )

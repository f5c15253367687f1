"""The transcript as plain text."""

from collections.abc import Iterable, Iterator

from gorbot.transcripts.record import Record
from gorbot.transcripts.story import Row, Story, story_of
from gorbot.wording.voice import Narrator


def text_pieces(record: Record, voice: Narrator) -> Iterator[str]:
    return as_text(story_of(record, voice), record, voice)


def as_text(story: Story, record: Record, voice: Narrator) -> Iterator[str]:
    return (line + "\n" for line in _lines(story, _how_to_check(record, voice)))


def _how_to_check(record: Record, voice: Narrator) -> str:
    page = f"{voice.site}/check" if voice.site else "check.html, from a mailed log or the bot's host."
    return f"To check this, open {record.fight.id}.json and your own chat log in {page}"


def _lines(story: Story, how_to_check: str) -> Iterator[str]:
    yield from (story.title, "=" * len(story.title))
    yield from (f"{name + ':':<11}{value}" for name, value in story.facts)
    yield from ("All times are UTC.", how_to_check)
    if story.differences:
        yield from section("House rules", story.differences)
    for heading, rows in story.rounds:
        yield from section(heading, map(line_of, rows))
    for listing in story.listings:
        table = (listing.columns, *listing.rows)
        yield from section(listing.title, (" | ".join(map(str, row)) for row in table))
    if story.talk:
        yield from section("Talk", map(line_of, story.talk))
    for name, window in story.windows.items():
        yield from section(f"Private window: {name}", map(line_of, window))


def section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    yield from ("", heading, "-" * len(heading))
    yield from lines


def line_of(row: Row) -> str:
    who = f"* {row.who} " if row.action else f"<{row.who}> " if row.who else ""
    return f"{row.time}  {f'[{row.label}] ' if row.label else ''}{who}{row.text}"

"""The transcript as plain text."""

from collections.abc import Iterable

from gorbot.chat.voice import Narrator
from gorbot.transcripts.record import Record
from gorbot.transcripts.story import Row, story_of


def as_text(record: Record, voice: Narrator) -> str:
    story = story_of(record, voice)
    lines = [
        story.title,
        "=" * len(story.title),
        *(f"{name + ':':<11}{value}" for name, value in story.facts),
    ]
    lines.append("All times are UTC.")
    for heading, rows in story.rounds:
        lines += _section(heading, map(_line, rows))
    for listing in story.listings:
        lines += _section(
            listing.title, (" | ".join(map(str, row)) for row in (listing.columns, *listing.rows))
        )
    for name, rows in story.windows.items():
        lines += _section(f"Private window: {name}", map(_line, rows))
    return "\n".join(lines) + "\n"


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    return ["", heading, "-" * len(heading), *lines]


def _line(row: Row) -> str:
    return f"{row.time}  {f'<{row.who}> ' if row.who else ''}{row.text}"

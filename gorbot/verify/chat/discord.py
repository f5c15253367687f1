"""Cutting a copy of Discord's window, or DiscordChatExporter's plain text, into one message for each paragraph.

A message there may have many rows, so anyone can type what copies as a heading and a line of the bot's. Such a copy
can therefore confirm a file or put it in doubt, but never accuses it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gorbot.base.text import squash
from gorbot.verify.chat.claims import Claims, key
from gorbot.verify.chat.layouts import NAMELESS, ChatLine, plain_rows, time_of_day
from gorbot.verify.chat.shared import FIND


@dataclass
class _Block:
    """The rows under one heading or time, each with its number."""

    name: str
    time: int | None = None
    rows: list[tuple[int, str]] = field(default_factory=list)

    def pop(self) -> str:
        return self.rows.pop()[1] if self.rows else ""


def is_from_discord(claims: Claims, text: str) -> bool:
    """Say whether both the file and the log are Discord's, since a host can write any channel in a file."""
    return bool(FIND.channel_number.match(claims.fight.channel) and FIND.discord.search(text))


def may_be_typed(claims: Claims, text: str) -> bool:
    """Say whether a player could have written what this log shows as the bot's, even if its layout is unknown."""
    is_like = FIND.discord.search(text) or FIND.bare_tag.search(text)
    return bool(is_like and FIND.channel_number.match(claims.fight.channel))


def read_discord(claims: Claims, file: str, text: str) -> Iterator[ChatLine]:
    rows = [(n, FIND.markdown.sub("", row).strip()) for n, row in enumerate(plain_rows(text), 1)]
    rows = [(number, row) for number, row in rows if row]
    blocks, written = _blocks(rows), {act.key for act in claims.acts}
    nicks = {squash(name): name.replace(" ", "_") for name in claims.names | claims.proctors}
    speakers = {block.name for block in blocks}
    # Some copies give only the time of a speaker's first message, which is too early for the rest.
    is_timed = any(FIND.bracketed.match(row) for _, row in rows)
    for block in blocks:
        said = [(number, row) for number, row in block.rows if not FIND.of_the_window.match(row)]
        quoted = said[-2][1] if len(said) > 1 else ""
        if quoted and (FIND.mention.match(quoted) or quoted in speakers) and key(quoted) not in written:
            del said[-2:]  # the next message is a reply, and these are its preview
        if any(FIND.edited.search(row) or FIND.transcript.search(row) for _, row in said):
            continue  # a host can edit the bot's messages, and the preview of an attached log is their word too
        nick = nicks.get(squash(block.name)) or "_".join(block.name.split())
        nick = nick if squash(nick).strip("0123456789") else f"someone{nick}"
        for number, row in said:
            time = block.time if is_timed else None
            yield ChatLine(nick, row, [row], file=file, number=number, time=time, on_discord=True)


def _blocks(rows: list[tuple[int, str]]) -> list[_Block]:
    """Cut at each heading. The compact display has a time and a name before every message instead."""
    timed = [
        found[6] for _, row in rows if (found := FIND.bracketed.match(row)) and not FIND.date.search(found[1])
    ]
    headings = sum(bool(FIND.dashed.match(row)) for _, row in rows)
    is_compact = sum(bool(FIND.before_a_colon.match(rest)) for rest in timed) > headings or (
        timed and not headings
    )
    blocks = [_Block(NAMELESS)]
    for number, row in rows:
        last = blocks[-1]
        if heading := FIND.dashed.match(row):
            name = FIND.beside_a_name.sub("", heading[1] or "") or last.pop()
            name = last.pop() if not heading[1] and FIND.badge.match(name) else name
            blocks.append(_Block(FIND.beside_a_name.sub("", name), time_of_day(heading)))
            continue
        if stamp := FIND.bracketed.match(row):
            is_exported = FIND.date.search(stamp[1])
            name, row = (FIND.beside_a_name.sub("", stamp[6]), "") if is_exported else (last.name, stamp[6])
            blocks.append(last := _Block(name, time_of_day(stamp)))
        if is_compact and not last.rows and (said := FIND.before_a_colon.match(row)):
            last.name, row = FIND.beside_a_name.sub("", said[1]), said[2]
        if row and (last.rows or not FIND.badge.match(row)):
            last.rows.append((number, row))
    return blocks

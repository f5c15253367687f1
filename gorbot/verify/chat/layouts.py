"""Cutting any chat log into messages: when, who, and the rows of text.

It knows no client. A row that begins with a time or a marked nick starts a message, and any other row goes on with the
one before. A wrong cut can lose a confirmation, so nobody is accused on anything that spans rows. The play page's own
record needs no guessing: it has one message to a row, and each is the bot's or else its owner's.
"""

import re
from calendar import timegm
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from time import gmtime

from gorbot.verify.chat.shared import FIND

MAX_ROW, MAX_ROWS = 5000, 100  # characters, and rows in one message
DAY = 86_400  # seconds
NAMELESS = "?"  # the nick of a line that shows none
OWNER = ">"  # the nick of a /msg, which clients log without its sender
PAGE = "page"


@dataclass(slots=True, eq=False)
class ChatLine:
    nick: str
    head: str  # its first row from the nick on, in case that was no nick
    rows: list[str]
    action: bool = False
    to: str = ""  # whom a /msg was for
    file: str = ""
    number: int = 0  # of its first row
    time: int | None = None  # in seconds by the log's own clock; less than two days' worth if it has no date
    window: int = 0  # the clock steps back where another window has been pasted on
    via: str = ""  # PAGE, if it is from the page's record
    on_discord: bool = False  # it is from a copy of Discord's window
    # places.py works out the rest. A landmark is a line of the bot's that agrees with an entry.
    relayed: str = ""  # the name of whoever wrote it, if it is only shown here
    may_be_relayed: bool = False  # as the rest of a line that was split
    mark: int = 0  # that entry, if this is one
    after: int = 0  # the entry of the landmark before it
    before: float = inf  # that of the next, which is lower where another window begins
    low: float = inf  # it can have led to the entries above this
    high: float = 0  # and as far as this
    stretch: int = 0  # in which the landmarks never step back
    in_channel: bool = False  # it may have been
    in_private: bool = False  # likewise
    is_public: bool = False  # it surely was in the channel
    answered: bool = False  # by the bot, with what may be a refusal
    by_bot: bool = False
    name: str = ""  # its writer's in the fight
    sure: bool = False  # that its nick is that name's
    command: Sequence[str] = ()  # its words, if the bot would take it for one
    used: bool = False  # for an act

    @property
    def text(self) -> str:
        return " ".join(self.rows).strip()

    @property
    def who(self) -> str:
        return self.nick.lower().strip("~&@%+[]")

    @property
    def twin(self) -> object:
        """Give what is the same for a copy, and for no other message."""
        return (self.text, self.time) if self.time else self

    def fits(self, n: int) -> bool:
        return self.low < n <= self.high

    def surrounds(self, n: int) -> bool:
        return 0 < self.after < n <= self.before < inf


def split_record(file: str, text: str) -> tuple[list[ChatLine], str]:
    """Give the messages of any record from the play page, and the text with blank rows in its place."""
    if not (record := FIND.record.search(text)):
        return [], text
    rest = text[: record.start()] + "\n" * record[0].count("\n") + text[record.end() :]
    return list(_read_record(file, record[1], text.count("\n", 0, record.start(1)))), rest


def read_chat(file: str, text: str, near: int) -> Iterator[ChatLine]:
    """Give a log's messages in order. A date that can be read in several ways is taken to be `near` this time."""
    rows = _rows(text)
    marked = {one.nick for _, row in rows[:5000] if (one := _start(row, {""})) and not one.action}
    last, heading, day, time, window, margin, carried = None, False, 0, 0, 0, inf, ""
    for number, alone in rows:
        row, carried = carried + alone, ""
        (stamp, nick), message, indent = _stamp(row), _start(row, marked), len(row) - len(row.lstrip())
        in_a_relay = not stamp and last and last.time and FIND.relayed.match(last.rows[0]) and not heading
        if FIND.heading.match(row) and not FIND.stamp.match(row[:12]) and (new := _day(row, near)):
            day, last = new, None
        elif stamp and not (nick or stamp[6].strip()):
            carried = row + " "  # the nick is on the next row
        elif message and not in_a_relay and (indent <= margin + 1 or re.search("[|│] ", row[:40])):
            if stamp:
                day, earlier, margin = _day(stamp[1], near) or day, time, indent
                message.time = time = day + time_of_day(stamp)
                window += 2 < earlier - time < DAY // 4
            if FIND.replayed.match(message.rows[0]):
                message.rows, message.time = [FIND.replayed.sub("", message.rows[0])], None
            message.file, message.number, message.window = file, number, window
            last, heading = message, not message.text
            yield from [message] * (not heading)
        elif last and not heading and len(last.rows) < MAX_ROWS:
            last.rows.append((stamp[6] if stamp and not message else row).strip(" \t|│"))
        else:  # under a row that holds only a nick, each row is a message
            nick, at = (last.nick, last.time) if last else (NAMELESS, None)
            last = ChatLine(nick, row, [row.strip()], file=file, number=number, time=at, window=window)
            yield last


def _read_record(file: str, text: str, above: int) -> Iterator[ChatLine]:
    for number, row in enumerate(text.split("\n"), above + 1):
        if said := FIND.recorded.match(row[:MAX_ROW]):
            nick, words = said[1] or said[2], said[3]
            one = ChatLine(nick, words, [words], bool(said[2]), file=file, number=number, window=-1, via=PAGE)
            one.relayed = nick * (words.startswith("(( ") and not one.action)  # talk decides nothing
            yield one


def plain_rows(text: str) -> Iterator[str]:
    return (FIND.blanks.sub(" ", FIND.codes.sub("", raw[:MAX_ROW])) for raw in re.split(r"\r+\n?|\n", text))


def time_of_day(stamp: re.Match[str]) -> int:
    """Give in seconds the CLOCK that follows a match's first group."""
    hours = int(stamp[2]) % 12 + 12 * (stamp[5] in "pP") if stamp[5] else int(stamp[2])
    return hours * 3600 + int(stamp[3]) * 60 + int(stamp[4] or 0)


def _rows(text: str) -> list[tuple[int, str]]:
    """Give the rows that have any text, without colours or side columns, and with any time in front."""
    if any("[F" in one[8] and not FIND.marked.match(one[8]) for one in FIND.stacked.finditer(text)):
        text = FIND.stacked.sub(r"\1\n\n\3 <\2> \8", text)
    plain = plain_rows(text)
    rows = [
        (n, (FIND.columns.sub("", row) if "│" in row else row).rstrip()) for n, row in enumerate(plain, 1)
    ]
    rows = [(number, row) for number, row in rows if row and not FIND.furniture.match(row)]
    late = [row for _, row in rows[:200] if FIND.last_stamp.match(row) and not _stamp(row)[0]]
    return (
        [(n, FIND.last_stamp.sub(r"\2 \1", row)) for n, row in rows]
        if 2 * len(late) > len(rows[:200])
        else rows
    )


def _stamp(row: str) -> tuple[re.Match[str] | None, str]:
    """Find a time that has before it only a date and perhaps one word, and give that word too."""
    stamp = FIND.stamp.match(row)
    words = [word for word in stamp[1].split() if not FIND.of_a_date.match(word)] if stamp else []
    return (None, "") if len(words) > 1 or (words and row[0] == " ") else (stamp, "".join(words))


def _start(row: str, marked: Collection[str]) -> ChatLine | None:
    """Give the message that this row starts. `marked` has the nicks that surely start others in this log."""
    stamp, nick = _stamp(row)
    rest = stamp[6] if stamp else row
    if (sent := FIND.sent.match(rest)) and (stamp or not sent[1]):
        return ChatLine(OWNER, rest, [sent[3]], to=sent[2])
    if said := FIND.marked.match(rest):
        return ChatLine(said[1] or said[3], rest, [said[4]], bool(said[2]))
    if nick and nick[0] != "#":
        return ChatLine(nick, rest, [rest.strip(" \t:>")])
    if said := FIND.plain.match(rest):
        in_a_column = "\t" in said[3] or said[3].strip() in ("|", "│")
        if stamp or (in_a_column and said[2] in marked if marked else said[3].strip(" ,")):
            return ChatLine(said[2], rest, [said[4].strip()], bool(FIND.action.search(said[1])))
    return None


def _day(text: str, near: int) -> int:
    if not (date := FIND.date.search(text)):
        return 0
    if date[5]:
        month = "janfebmaraprmayjunjulaugsepoctnovdec".index(date[5].lower()) // 3 + 1
        readings = [
            (gmtime(near).tm_year + years, month, int(date[6] or date[4] or 0)) for years in (-1, 0, 1)
        ]
    else:
        a, b, c = map(int, date.groups()[:3])
        readings = [(a, b, c), (c, a, b), (c, b, a)]
    times = [timegm((y % 100 + 2000, m, d, 0, 0, 0)) for y, m, d in readings if 1 <= m <= 12 and 1 <= d <= 31]
    return min(times, key=lambda time: abs(time - near), default=0)

"""Reading a chat log as WeeChat, irssi, HexChat, mIRC and The Lounge save it, or as it is pasted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MAX_LINE = 2000  # characters; an IRC line holds about 500
LONGEST_STEP = 6 * 3600  # seconds; a clock that goes further back has passed noon or midnight

NAMELESS = "?"  # the nick of a line that shows none
OWNER = ">"  # the nick of a /msg, which clients log without its sender

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COLOURS = re.compile(
    r"\x03(?:\d\d?(?:,\d\d?)?)?|\x04[0-9A-Fa-f]{6}(?:,[0-9A-Fa-f]{6})?"  # IRC's
    r"|\x1b\[[0-9;]*m|\x04(?:[a-i]|[/-?]{2})"  # a terminal's, and irssi's own
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_DATE = re.compile(rf"\d{{4}}-(\d\d)-(\d\d)|\b({'|'.join(_MONTHS)}) +(\d\d?)\b", re.IGNORECASE)
_NEW_DAY = re.compile(r"--- (?:Log opened|Day changed) |\*{4} BEGIN LOGGING AT |Session (?:Start|Time): ")
_TIME = re.compile(
    r"[\[(]?(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,]+|[^\s<*]{3,5} +\d\d? )?"
    r"\d\d?:\d\d(?::\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?(?: ?[AaPp][Mm]\b)?[\])]? *"
)
_NICK = r"[~&@%+!]*([^\s<>*:()~&@%+!|-][^\s<>*:()]*|\|[^\s<>*:()]+)"
_EVENT = r"(?:-!-|\*{1,3}|--) +"
_RENAMED = re.compile(rf"{_EVENT}{_NICK} (?:is now known as|changed nick to) {_NICK}$")
_QUIT = re.compile(rf"(?:<-- +|{_EVENT})(?:Quits: {_NICK} |{_NICK} (?:[(\[]\S+@\S+[)\]] )?(?:has )?quit\b)")
_SENT = re.compile(r"(?:(?:-- +)?MSG\((\S+)\):|\[msg\((\S+)\)\]|>(\S+)<|-> \*(\S+)\*) +(.*)")
_SAID = (
    re.compile(rf"< ?{_NICK}> *(.*)"),
    re.compile(rf"\* +{_NICK} +(.*)"),  # an action
    re.compile(rf"\*{_NICK}\* +(.*)"),  # a private line, where it has no window of its own
    re.compile(rf"\[{_NICK}\(\S+@\S+\)\] +(.*)"),
)
_IN_COLUMNS = re.compile(rf"{_NICK}(?: +[|│]|:)? +(.*)")


@dataclass(frozen=True, slots=True)
class ChatLine:
    file: str
    number: int
    day: str  # "01-15", or "" if the log does not say
    nick: str
    text: str
    becomes: str = ""  # the new nick, if this line tells of a change
    to: str = ""  # whom a /msg was for
    quits: bool = False

    @property
    def who(self) -> str:
        return self.nick.lower()


def read_chat(file: str, text: str) -> Iterator[ChatLine]:
    """Where the clock steps back, another window has been pasted on, and that counts as another file."""
    name, day, last, parts = file, "", ("", 0), 1
    for number, raw in enumerate(re.split(r"\r?\n|\r", re.sub(r"\r+", "\r", text)), 1):
        line = re.sub(r"[\t\v\f\xa0\u2028\u2029]", " ", _COLOURS.sub("", raw[:MAX_LINE])).strip()
        if _NEW_DAY.match(line):
            day = _day(line)
            continue
        time = _TIME.match(line)
        if time:
            day, line = _day(time[0]) or day, line[time.end() :]
            now = day, _seconds(time[0])
            if now[0] == last[0] and 2 < last[1] - now[1] < LONGEST_STEP:
                parts += 1
                file = f"{name} (part {parts})"
            last = now
        if renamed := _RENAMED.match(line):
            yield ChatLine(file, number, day, renamed[1], "", renamed[2])
        elif gone := _QUIT.match(line):
            yield ChatLine(
                file,
                number,
                day,
                gone[1] or gone[2],
                line.partition(gone[1] or gone[2])[2].strip(),
                quits=True,
            )
        elif sent := _SENT.match(line):
            yield ChatLine(file, number, day, OWNER, sent[5], to=next(filter(None, sent.groups())))
        elif line:
            yield ChatLine(file, number, day, *_spoken(line, bool(time) or "\t" in raw))


def _seconds(text: str) -> int:
    hours, minutes, seconds = re.findall(r"(\d\d?):(\d\d)(?::(\d\d))?", text)[0]
    return int(hours) * 3600 + int(minutes) * 60 + int(seconds or 0)


def _day(text: str) -> str:
    date = _DATE.search(text)
    if date is None:
        return ""
    return f"{date[1]}-{date[2]}" if date[1] else f"{_MONTHS.index(date[3].lower()) + 1:02}-{date[4]:0>2}"


def _spoken(line: str, in_columns: bool) -> tuple[str, str]:
    # WeeChat puts nothing around a nick, so there it is the first word. A bare tagged line has none.
    bare = (_IN_COLUMNS,) if in_columns and not re.match(r"\[F\d+ \w+\]", line) else ()
    for form in (*_SAID, *bare):
        if said := form.match(line):
            return said[1], said[2]
    return NAMELESS, line

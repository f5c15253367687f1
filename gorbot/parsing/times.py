"""Reading a time of day as people write it, and showing one."""

import re
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, timezone

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import DAY, MINUTE, SECOND, clip, duration, span
from gorbot.parsing.days import Days, split_days
from gorbot.parsing.zones import OFFSET, Zone, on_the_clocks, read_zone

FURTHEST = 90 * DAY
SMALL_HOURS = 5  # an earlier hour belongs to the night of the day before

_TIDYING = {
    r"[−–—]": "-",
    r"\b(?:at|on|the)\b|[@,()]": " ",
    r"(?<![a-z])([ap])\.? ?m\b\.?": r"\1m",
    r" ?o['’]?clock": "",
    r"(?:\b12(?::00)? ?)?\b(?:noon|midday)\b": "12pm",
    r"(?:\b12(?::00)? ?)?\bmidnight\b": "12am",
    r"\bhalf an hour\b": "30m",
    r"\ban? (?=hour|day|week|minute)": "1 ",
    r" from now\b|[.!]+$": "",
    r"\s+": " ",
}
_PART_OF_DAY = r"(?:\bin )?\b(morning|afternoon|evening|night)\b"
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:(?:[:.h]|(?<=\d\d))(?P<minute>\d\d)(?::00(?:\.0+)?)?)?(?: ?h(?:rs)?\b)?(?: ?(?P<half>[ap]m\b))?"
    r"(?:(?:-| - | to | till | until )\d\d?(?:[:.]?\d\d)? ?(?P<end_half>[ap]m\b)?)? ?(?P<zone>.*)",
    re.ASCII,
)


def moment(term: str, typed: str, now: int) -> int:
    """Read `2h`, `tonight 9 UTC` or `Jan 31 8pm New York`. Ask about whatever could mean two times."""
    text = typed.lower()
    for pattern, tidy in _TIDYING.items():
        text = re.sub(pattern, tidy, text)
    at = None
    with suppress(Refusal):
        at = now + duration(term, text.strip().removeprefix("in "), 10 * FURTHEST)
    try:
        at = at or _on_a_clock(term, clip(typed), text.strip(), now)
    except (ValueError, OverflowError):
        raise Refusal("time.unclear", term=term, typed=clip(typed)) from None
    if not now < at <= now + FURTHEST:
        raise Refusal("time.out_of_range", term=term, longest=span(FURTHEST))
    return at


def _on_a_clock(term: str, typed: str, text: str, now: int) -> int:
    """Read a day, a time of day and a zone. Raise ValueError for what is none of those."""
    stamp = re.match(r"\d{4}-\d\d?-\d\d?(t)?", text)
    if stamp and stamp[1]:  # only here is `20:00-05:00` surely an offset, and no span of hours
        text = re.sub(rf"(:\d\d)({OFFSET})$", r"\1 \2", text)
    days, text = split_days(term, text)
    part = found[1] if (found := re.search(_PART_OF_DAY, text)) else ""
    text = " ".join(re.sub(rf"{_PART_OF_DAY}|\b(?:this|coming|from)\b", " ", text).split())
    if not (clock := _CLOCK.fullmatch(text)):
        raise ValueError
    if not clock["zone"] and (clock[0] != clock["hour"] or part or days != Days()):
        raise Refusal("time.which_zone", term=term, typed=typed)
    if not clock["zone"]:
        raise ValueError
    if not (zone := read_zone(term, clock["zone"])):
        raise Refusal("time.unknown_zone", term=term, typed=clip(clock["zone"]))
    hour = _hour(clock, part, of_24=bool(stamp or (clock["minute"] and isinstance(zone.clocks, timezone))))
    if hour is None:
        raise Refusal("time.which_half", typed=typed, hour=int(clock["hour"]))
    wall = time(hour % 24, int(clock["minute"] or 0))
    at_midnight = hour == 24 or (clock["half"] and wall == time(0) and not part)
    if at_midnight and hour < 24 and days not in (Days(), Days(ahead=0)):
        raise Refusal("time.which_midnight", typed=typed)
    if at_midnight or (part in ("evening", "night") and hour < SMALL_HOURS):
        return _next(Days() if days == Days(ahead=0) else days, wall, zone, now, morning_after=True)
    return _next(days, wall, zone, now, morning_after=False)


def _hour(clock: re.Match[str], part: str, of_24: bool) -> int | None:
    """Give the hour of the 24, or None if it could be in either half of the day."""
    hour, half = int(clock["hour"]), clock["half"]
    if hour > (12 if half else 24) or (half and not hour):
        raise ValueError
    if hour > 12 or not hour:
        return hour
    late = hour % 12 < SMALL_HOURS
    implied = {"morning": "am", "afternoon": "pm", "evening": "pm", "night": "am" if late else "pm"}.get(part)
    if half and implied and half != implied:
        return None
    if not half and clock["end_half"] and (end := re.search(r"(?:-|to|till|until) ?(\d\d?)", clock[0])):
        half = (
            clock["end_half"] if hour % 12 < int(end[1]) % 12 else {"am": "pm", "pm": "am"}[clock["end_half"]]
        )
    if half := half or implied:
        return hour % 12 + (12 if half == "pm" else 0)
    return hour if of_24 or hour == 12 or clock["hour"].startswith("0") else None


def _next(days: Days, wall: time, zone: Zone, now: int, morning_after: bool) -> int:
    """Find the first such time that is still to come, or else the last that is past."""
    here = datetime.fromtimestamp(now / SECOND, zone.clocks)
    today = here.date() - timedelta(morning_after and days.ahead is None)  # last night may not be over
    walls = [datetime.combine(day + timedelta(morning_after), wall) for day in days.after(today)]
    coming = [one for one in walls if one.replace(tzinfo=zone.clocks, fold=1).timestamp() > now / SECOND]
    return round(on_the_clocks(min(coming or walls), zone).timestamp()) * SECOND


def roughly(milliseconds: int) -> str:
    unit = MINUTE if milliseconds > 2 * MINUTE else SECOND
    return span(round(max(0, milliseconds) / unit) * unit)


def day_of(at: int) -> str:
    return f"{datetime.fromtimestamp(at // SECOND, UTC):%Y-%m-%d}"


def when(at: int, now: int) -> Note:
    day = "" if day_of(at) == day_of(now) else day_of(at)
    return note(
        "time.when",
        time=f"{day} {datetime.fromtimestamp(at // SECOND, UTC):%H:%M}".strip(),
        left=roughly(at - now),
    )

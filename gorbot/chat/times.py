"""Reading a time of day as people write it, and showing one."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone

from gorbot.rules.notes import Note, Refusal, note
from gorbot.rules.text import DAY, MINUTE, SECOND, clip, duration, span

FURTHEST = 90 * DAY

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MOMENT = re.compile(
    r"(?:(?:on )?(?:(?P<date>\d{4}-\d\d?-\d\d?)|(?P<day>[a-z]{3,9}))(?:,? |t))?(?:at )?"
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d)(?::00)?)? ?(?P<half>[ap]m)? ?"
    r"(?P<utc>utc|gmt|z)? ?(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?",
    re.ASCII,
)


def moment(term: str, typed: str, now: int) -> int:
    """`2h`, `20:00 UTC`, `sat 8pm UTC-5` or `2027-01-31 20:00 +01:00`. With no zone it would be a guess."""
    text = " ".join(typed.lower().replace("−", "-").split()).removeprefix("in ")
    found = _MOMENT.fullmatch(text)
    if found and (found["minute"] or found["half"]) and not (found["utc"] or found["sign"]):
        raise Refusal("time.which_zone", term=term, typed=clip(typed))
    try:
        at = (
            _next(found, now)
            if found and (found["utc"] or found["sign"])
            else now + duration(term, text, 10 * FURTHEST)
        )
    except (Refusal, ValueError, OverflowError):
        raise Refusal("time.unclear", term=term, typed=clip(typed)) from None
    if not now < at <= now + FURTHEST:
        raise Refusal("time.out_of_range", term=term, longest=span(FURTHEST))
    return at


def _next(found: re.Match[str], now: int) -> int:
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    zone = timezone(-offset if found["sign"] == "-" else offset)
    hour, here, day = int(found["hour"]), datetime.fromtimestamp(now / SECOND, zone), found["day"]
    if found["half"]:
        hour = datetime.strptime(f"{hour}", "%I").hour % 12 + 12 * (found["half"] == "pm")
    clock = time(hour, int(found["minute"] or 0), tzinfo=zone)
    days = [here.date() + timedelta(n) for n in range(8)]
    if found["date"]:
        days = [date(*map(int, found["date"].split("-")))]
    elif day in ("today", "tonight", "tomorrow"):
        days = [days[day == "tomorrow"]]
    elif day:
        days = [one for one in days if _WEEKDAYS[one.weekday()].startswith(day)]
    moments = [round(datetime.combine(one, clock).timestamp()) * SECOND for one in days]
    return min([at for at in moments if at > now] or moments)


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

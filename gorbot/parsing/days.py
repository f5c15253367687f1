"""Finding the day in a time as people write it."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from gorbot.base.notes import Refusal

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?<![:.\d+-])(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d| ?[ap]m\b)"
_YEAR = r"(?: (?P<year>20[2-9]\d)\b(?=.*(?:\d|noon|mid)|$))?"
_DATES = (
    r"\b(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:t|\b)",
    rf"\b{_MONTH} ?{_DAY}{_YEAR}",
    rf"{_DAY}\.? (?:of )?{_MONTH}{_YEAR}",
    r"\b(?P<either>\d\d?)/(?P<other>\d\d?)(?:/(?P<year>\d{4}|\d\d))?\b",
    r"\b(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})?(?!\d)",
    r"\b(?P<day>\d\d?)(?:st|nd|rd|th)\b",
)
_WEEKDAY = (
    r"\b(?P<next>next )?(?P<weekday>(?:mon|tues?|wed(?:s|nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b\.?"
)
_NEAR = r"\b(?:(?P<today>today|tonight|tonite|this(?= morning| afternoon| evening))|tomorrow|tmrw?)\b"
_YEAR_AHEAD = 367


class Days(NamedTuple):
    """What the words say of the day. Whatever they leave out is None."""

    ahead: int | None = None  # 0 for today
    weekday: int | None = None
    year: int | None = None
    month: int | None = None
    day: int | None = None

    def after(self, today: date) -> list[date]:
        """List the days that fit, the soonest first. A full date is given even if it is past."""
        if self.year and self.month and self.day:
            days = [date(self.year, self.month, self.day)]
        else:
            days = [today + timedelta(n) for n in range(_YEAR_AHEAD if self.month else 62)]
        return [one for one in days if self._fits(one, today)]

    def _fits(self, one: date, today: date) -> bool:
        actual = ((one - today).days, one.weekday(), one.year, one.month, one.day)
        return all(said in (None, value) for said, value in zip(self, actual, strict=True))


def split_days(term: str, text: str) -> tuple[Days, str]:
    """Take the words about the day out of a lower-case text. Ask about those that people read in two ways."""
    days = Days()
    if found := next(filter(None, (re.search(pattern, text) for pattern in _DATES)), None):
        days, text = _date(term, found), _without(found)
    if found := re.search(_WEEKDAY, text):
        if found["next"] and not days.day:
            raise Refusal("time.which_day", term=term, typed=found[0])
        days, text = days._replace(weekday=_WEEKDAYS.index(found["weekday"][:3])), _without(found)
    if found := re.search(_NEAR, text):
        days = days._replace(ahead=0 if found["today"] else 1)
        text = _without(found) + (" night" if found[0].startswith("toni") else "")
    return days, text


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start()]} {found.string[found.end() :]}"


def _date(term: str, found: re.Match[str]) -> Days:
    parts = found.groupdict()
    year = int(parts["year"]) % 2000 + 2000 if parts.get("year") else None
    if "either" in parts:
        month, day = sorted((int(parts["either"]), int(parts["other"])))
        if month < day <= len(_MONTHS):
            raise Refusal("time.which_day", term=term, typed=found[0])
        return Days(year=year, month=month, day=day)
    named = parts.get("month")
    number = None if named is None else int(named) if named.isdigit() else _MONTHS.index(named[:3]) + 1
    return Days(year=year, month=number, day=int(parts["day"]))

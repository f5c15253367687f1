"""Reading a time zone as people name it, and finding the moment at which its clocks show a time."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from gorbot.base.notes import Refusal

OFFSET = r"[+-] ?\d\d?(?::?[0-5]\d)?"
WIDEST_OFFSET = timedelta(hours=14)

# Each zone's abbreviations, which hold for a part of the year, and its names, which hold for all of it.
_CALLED = {
    "America/New_York": ("est edt", "et eastern useastern"),
    "America/Chicago": ("cst cdt", "ct central uscentral"),
    "America/Denver": ("mst mdt", "mt mountain usmountain"),
    "America/Los_Angeles": ("pst pdt", "pt pacific uspacific"),
    "America/Anchorage": ("akst akdt", "alaska"),
    "America/Halifax": ("ast adt", "atlantic"),
    "America/St_Johns": ("nst ndt", "newfoundland"),
    "America/Sao_Paulo": ("", "brt"),
    "Pacific/Honolulu": ("hst", "hawaii"),
    "Europe/London": ("bst", "uk british"),
    "Europe/Dublin": ("ist", "ireland irish"),
    "Europe/Lisbon": ("wet west", ""),
    "Europe/Paris": ("cet cest", "centraleuropean"),
    "Europe/Athens": ("eet eest", "easterneuropean"),
    "Europe/Moscow": ("msk", ""),
    "Africa/Johannesburg": ("sast", ""),
    "Asia/Riyadh": ("ast", ""),
    "Asia/Jerusalem": ("ist idt", ""),
    "Asia/Kolkata": ("ist", "india"),
    "Asia/Shanghai": ("cst", "china beijing"),
    "Asia/Hong_Kong": ("hkt", ""),
    "Asia/Singapore": ("", "sgt"),
    "Asia/Manila": ("", "pht"),
    "Asia/Seoul": ("kst", ""),
    "Asia/Tokyo": ("jst", ""),
    "Australia/Perth": ("awst", ""),
    "Australia/Adelaide": ("acst acdt", ""),
    "Australia/Sydney": ("aest aedt", "aet"),
    "Pacific/Auckland": ("nzst nzdt", "nzt"),
}
_CONTINENTS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Pacific/")


class Zone(NamedTuple):
    clocks: tzinfo
    abbreviation: str = ""  # if it was named by one, which must then be in force


def _key(name: str) -> str:
    return re.sub(r"[\s_.]", "", name.lower())


@cache
def _by_name() -> dict[str, str]:
    """Map each full name, each city and each everyday name to its zone."""
    zones = sorted(available_timezones() - {"localtime", "Factory"})
    cities = {_key(zone.rpartition("/")[2]): zone for zone in zones if zone.startswith(_CONTINENTS)}
    everyday = {name: zone for zone, (_, names) in _CALLED.items() for name in names.split()}
    return cities | {_key(zone): zone for zone in zones} | everyday


def read_zone(term: str, typed: str) -> Zone | None:
    """Read `utc-5`, `est`, `new york time` or `europe/paris`. Ask about an abbreviation that several zones share."""
    if found := re.fullmatch(rf"(?:utc|gmt|z|zulu)? ?({OFFSET})?", typed):
        return _fixed((found[1] or "+0").replace(" ", ""))
    key = _key(typed.removeprefix("in ").removesuffix(" time"))
    if words := re.fullmatch(r"(?:eastern|central|mountain|pacific) (standard|daylight)(?: time)?", typed):
        key = f"{typed[0]}{words[1][0]}t"
    zones = [zone for zone, (abbreviations, _) in _CALLED.items() if key in abbreviations.split()]
    if len(zones) > 1:
        raise Refusal("time.shared_zone", term=term, typed=key.upper(), zones=zones)
    if zones:
        return Zone(ZoneInfo(zones[0]), key.upper())
    return Zone(ZoneInfo(_by_name()[key])) if key in _by_name() else None


def _fixed(offset: str) -> Zone | None:
    digits = offset[1:].replace(":", "")
    hours, minutes = (digits[:-2], digits[-2:]) if len(digits) > 2 else (digits, "0")
    ahead = timedelta(hours=int(hours), minutes=int(minutes))
    return Zone(timezone(-ahead if offset[0] == "-" else ahead)) if ahead <= WIDEST_OFFSET else None


def on_the_clocks(wall: datetime, zone: Zone) -> datetime:
    """Give the one moment at which a zone's clocks show this time, or ask where daylight saving leaves a doubt."""
    first, second = (wall.replace(tzinfo=zone.clocks, fold=fold) for fold in (0, 1))
    shown = f"{wall:%Y-%m-%d %H:%M}"
    if first.astimezone(UTC).astimezone(zone.clocks).replace(tzinfo=None) != wall:
        raise Refusal("time.skipped", time=shown, zone=str(zone.clocks))
    if zone.abbreviation:
        for one in (first, second):
            if one.tzname() == zone.abbreviation:
                return one
        raise Refusal(
            "time.other_season", typed=zone.abbreviation, zone=str(zone.clocks), there=_offset(first)
        )
    if first.utcoffset() != second.utcoffset():
        raise Refusal(
            "time.repeated", time=shown, zone=str(zone.clocks), zones=[_offset(first), _offset(second)]
        )
    return first


def _offset(moment: datetime) -> str:
    return re.sub(r"([+-])0?(\d+)(\d\d)", r"UTC\1\2:\3", f"{moment:%z}").removesuffix(":00")

"""A start time is read as people write it, or asked about."""

from datetime import datetime

import pytest

from gorbot.base.notes import Refusal
from gorbot.journal.chain import timestamp
from gorbot.parsing.times import moment

# Typed on Friday 15 January 2027 at 08:00 UTC, by the day and time that is meant, or by the question that is asked.
TYPED = {
    "01-15T08:30": ["half an hour", "30 minutes from now"],
    "01-15T09:00": ["in an hour", "9am UTC", "09:00 UTC", "2027-01-15 9:00 UTC", "this morning at 9 UTC"],
    "01-15T10:00": ["2h", "in 2 hours"],
    "01-15T12:00": ["noon UTC", "12 noon GMT", "midday utc", "12pm UTC", "12:00 UTC"],
    "01-15T14:30": ["20:00 Asia/Kolkata", "8pm India", "20:00 UTC+5:30", "20:00 +0530"],
    "01-15T19:00": ["20:00 CET", "20h CET", "20h00 Paris", "8pm Berlin time", "20:00+01:00", "20.00 GMT+1"],
    "01-15T20:00": [
        *(
            "20:00 UTC",
            "8 p.m. UTC",
            "8 P.M. (UTC)",
            "2000 UTC",
            "2000Z",
            "20 UTC",
            "8pm UK time",
            "8pm in London",
        ),
        *("20:00-22:00 UTC", "20:00 – 22:00 UTC", "8-10pm UTC", "from 8pm to 10pm UTC", "8-12am UTC"),
    ],
    "01-15T21:00": ["tonight 9 UTC", "9 UTC tonight", "tonight at 9 o'clock UTC", "9 in the evening UTC"],
    "01-16T00:00": ["tonight 12am UTC", "12am UTC", "midnight UTC", "tonight 12 UTC", "today 24:00 UTC"],
    "01-16T01:00": [
        *("tonight 8:00 UTC-5", "8pm EST", "8pm America/New_York", "8pm new york", "8PM ET", "20:00 -05:00"),
        *("8pm Eastern Standard Time", "8 pm eastern", "5pm PST", "7pm Central time", "tonight 1am UTC"),
        *("2027-01-15T20:00:00-05:00", "8pm UTC − 5", "tonight 01:00 UTC", "friday night 1 UTC"),
    ],
    "01-16T07:30": ["7.30am gmt"],
    "01-16T14:30": ["tomorrow 20:00 +05:30"],
    "01-17T01:00": ["Sat 8pm UTC-5", "8pm EST on Saturday", "tomorrow night 8 EST", "this sat, 8pm EST"],
    "01-22T07:00": ["friday at 07:00Z"],
    "01-22T08:00": ["in 1 week"],
    "01-31T20:00": [
        *("Jan 31 20:00 UTC", "31 Jan 20:00 UTC", "January 31st, 2027 at 8 p.m. UTC", "2027-01-31T20:00:00Z"),
        *("Sun 31st of January 8pm UTC", "8pm UTC on Jan. 31", "31/1 20:00 UTC", "1/31/27 8pm UTC"),
        *("31.01.2027 20:00 UTC", "the 31st at 20:00 UTC", "20:00 UTC 31 January 2027", "Jan 31 2000 UTC"),
    ],
    "02-03T20:00": ["Feb 3 8pm UTC", "3 Feb 8 pm UTC", "20 UTC Feb 3"],
    "03-20T00:00": ["March 19 8pm ET", "March 19 8pm EDT"],
    "which_zone": [
        "20:00",
        "8pm",
        "20:00-22:00",
        "20:00-05:00",
        "8-10pm",
        "tonight 9",
        "Jan 31 20:00",
        "noon",
    ],
    "unknown_zone": ["8pm Gor", "8pm my time", "20:00 -22:00", "8pm ../../etc/passwd"],
    "shared_zone": ["8pm IST", "8pm CST"],
    "other_season": ["March 19 8pm EST", "8pm EDT", "April 1 20:00 CET", "8pm BST"],
    "skipped": ["March 14 2:30am New York", "March 28 02:30 Europe/Berlin"],
    "repeated": ["April 4 2:30am Sydney"],
    "04-03T15:30": ["April 4 2:30am AEDT", "April 4 2:30am UTC+11"],
    "04-03T16:30": ["April 4 2:30am AEST"],
    "which_half": ["9 UTC", "sat 8:00 EST", "tonight 9am UTC", "tonight 12pm UTC"],
    "which_midnight": ["sat midnight UTC", "tomorrow 12am UTC"],
    "which_day": ["2/3 20:00 UTC", "next friday 8pm UTC"],
    "unclear": [
        "25:00 UTC",
        "someday 20:00 UTC",
        "2027-02-30 20:00 UTC",
        "2",
        "Mon Jan 31 20:00 UTC",
        "13pm UTC",
    ],
    "out_of_range": ["today 07:00 UTC", "91d", "Jan 10 20:00 UTC", "2026-12-31 20:00 UTC"],
}


def read(typed, now="2027-01-15T08:00Z"):
    try:
        return timestamp(moment("start", typed, int(datetime.fromisoformat(now).timestamp()) * 1000))[5:16]
    except Refusal as refusal:
        return refusal.note.key.removeprefix("time.")


@pytest.mark.parametrize("meant", TYPED)
def test_a_start_time_is_read_or_asked_about(meant):
    assert {typed: read(typed) for typed in TYPED[meant]} == dict.fromkeys(TYPED[meant], meant)


@pytest.mark.parametrize(
    ("now", "typed", "meant"),
    [
        ("2027-01-16T00:30Z", "tonight 1am UTC", "01-16T01:00"),
        ("2027-01-16T00:30Z", "friday night 1am UTC", "01-16T01:00"),
        ("2027-01-16T00:30Z", "tonight 9 EST", "01-16T02:00"),
        ("2027-01-16T00:30Z", "tomorrow night 1am UTC", "01-18T01:00"),
        ("2026-12-30T08:00Z", "Jan 2 20:00 UTC", "01-02T20:00"),
        ("2027-07-01T08:00Z", "8pm EST", "other_season"),
        ("2027-07-01T08:00Z", "8pm ET", "07-02T00:00"),
    ],
)
def test_around_midnight_the_new_year_and_in_summer(now, typed, meant):
    assert read(typed, now) == meant


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("Jan 31 8 p.m. New York", "It starts at 2027-02-01 01:00 UTC"),
        (
            "8pm IST",
            "IST is more than one time zone. Say it again with Europe/Dublin, Asia/Jerusalem or Asia/Kolkata.",
        ),
        ("April 1 8pm EST", "Clocks in America/New_York are not on EST that day, but on UTC-4."),
        ("April 4 2:30am Adelaide", "Say it again with UTC+10:30 or UTC+9:30 as the zone."),
    ],
)
def test_it_is_typed_with_its_spaces_among_other_terms(scene, typed, answer):
    assert answer in scene.say("Op", f"!tourney new start={typed} name=Spring Games").only

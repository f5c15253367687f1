"""docs/transcripts.md is all that a stranger needs."""

import re
from typing import get_args

import pytest

from gorbot.app import SERIES
from gorbot.fights import events as ev
from gorbot.rules.model import Fate, Lapse, Score
from gorbot.verify.life_cycle.sequence import RULINGS
from tests.support.ircd import ROOT

PAGE = (ROOT / "docs" / "transcripts.md").read_text(encoding="utf-8")
ROWS = {
    row[1]: row for row in re.finditer(r"^\| `(\w+)`( \(private\))? \|(.*?)\|(.*)\|$", PAGE, re.MULTILINE)
}
MODELS = {event.model_fields["kind"].default: event for event in ev.Event.__subclasses__()}
MODELS |= {"terms": ev.Terms, "player": ev.Player, "cause": ev.Cause, "score": Score}


def quoted(text):
    return set(re.findall(r"`(\w+)`", text))


@pytest.mark.parametrize("name", MODELS)
def test_every_key_and_every_fixed_value_is_given(name):
    model, (_, private, keys, meaning) = MODELS[name], ROWS[name].groups()
    fields = {key: field for key, field in model.model_fields.items() if key not in ("kind", "said")}
    assert quoted(keys) == set(fields)
    assert bool(private) == getattr(model, "private", False)
    values = {
        value for field in fields.values() for value in get_args(field.annotation) if isinstance(value, str)
    }
    shared = {*get_args(ev.Via), *get_args(Fate), *(get_args(ev.Office) if name == "dismissed" else ())}
    assert values - shared <= quoted(meaning)
    assert set(get_args(ev.Via)) - {""} <= quoted(PAGE)


def test_every_ruling_fate_and_lapse_is_given_and_the_source_is_not_needed():
    assert quoted(ROWS["ruled"][4]) >= RULINGS
    assert quoted(PAGE) >= {*get_args(Fate), *get_args(Lapse), "said"}
    assert ".py" not in PAGE


@pytest.mark.parametrize("series", SERIES.values(), ids=SERIES)
def test_every_event_of_the_other_journals_is_given_with_its_keys(series):
    page = (ROOT / "docs" / "journals.md").read_text(encoding="utf-8")
    section = page.split(f"## A {series.noun}\n")[1].split("\n## ")[0]
    given = {kind: quoted(keys) for kind, keys in re.findall(r"^\| `(\w+)` \|(.*?)\|", section, re.MULTILINE)}
    models = get_args(get_args(series.events)[0])
    assert given == {
        model.model_fields["kind"].default: set(model.model_fields) - {"kind"} for model in models
    }

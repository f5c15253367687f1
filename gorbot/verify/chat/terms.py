"""The terms of a fight and what each fighter brought: as they were typed, as they were announced, and as played."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import get_args

from gorbot.base.text import span, words
from gorbot.fights.state import Fight
from gorbot.fights.writing.asides import without_asides
from gorbot.rules.model import Kind
from gorbot.verify.chat.claims import Claims, compact, key
from gorbot.verify.chat.findings import say
from gorbot.verify.chat.layouts import ChatLine
from gorbot.verify.chat.people import View
from gorbot.verify.chat.shared import FIND, WORDS
from gorbot.verify.chat.tags import stream
from gorbot.wording.telling import terms_of

UNLESS_LISTED = {"poses": "on", "blind": "off", "clock": "off", "to": "off"}
UNITS = {"s": 1000, "m": 60_000, "h": 3_600_000}


def as_played(fight: Fight) -> str:
    """Give the terms and the kits in plain words. A writer may know better, where no log can."""
    phrases, kits = WORDS["term"], []
    terms = [
        phrases.get(term, phrases.get(term.partition("=")[0], term)).replace("{}", term.partition("=")[2])
        for term in terms_of(fight)
    ]
    for name, player in fight.players.items():
        kit = {**(player.kit or {}), "side": player.side * (player.side != name)}
        parts = [one.replace("{}", ", ".join(_texts(kit[key]))) for key, one in WORDS["kit"] if kit.get(key)]
        kits += [f"{name} fought {', '.join(parts)}."] * bool(parts)
    return " ".join([say("played", terms=", ".join(terms)), *kits])


def take_invitation(
    view: View, heard: Sequence[ChatLine], opens: Collection[ChatLine], mine: Collection[str]
) -> None:
    """Settle which `!invite` was the challenge, if any. `opens` has the challenges of other fights."""
    claims = view.claims
    for act in (act for act in claims.acts[:1] if act.n == 1):
        verbs, said = act.text.split(), [one for one in view.said[act.name] if one.sure and one.fits(1)]
        if any(one.command[:1] and one.command[0] in verbs and not one.answered for one in said):
            return  # a plain challenge, which the bot did not refuse
        made, unused = list[ChatLine](), list[ChatLine]()
        for _, window in groupby(heard, lambda one: (one.file, one.via)):
            sent, fresh, left, is_plain = list[ChatLine](), list[ChatLine](), 0, False
            for one in (one for one in window if not one.after or one.before == 1):
                command = one.command if one.sure and one.name == act.name else []
                if FIND.uninviting.match(" ".join(command)):
                    sent, fresh, left = [], [], 0
                elif "invite" in command[:1]:
                    sent.append(one)
                    fresh.append(one)
                    left += 1
                elif one in opens and key(one.text).startswith(key(act.name)):
                    left, is_plain = max(left - (not is_plain), 0), False
                    fresh = fresh if left else []
                else:
                    is_plain |= not one.by_bot and any(word in verbs for word in words(one.text)[:2])
            made, unused = made + sent, unused + fresh
        offers = (unused or made)[::-1]
        true = [one for one in offers if not any(_refused(claims, act.name, "opened", one))]
        for one in (true or offers * (act.name in mine))[:1]:  # another may have invited from the page
            view.lines[1, act.name], one.used = one, True


def compare_terms(view: View) -> None:
    """Hold the line that brought each person into the fight, and the bot's answer, against what was played."""
    claims, result = view.claims, view.result
    for act in claims.acts:
        one = view.lines.get((act.n, act.name))
        if not one or act.event["kind"] not in ("opened", "accepted", "joined") or act.event["about"]:
            continue
        near = [a for a in claims.acts if (a.name, a.sort) == (act.name, "said") and 0 < a.n - act.n < 5]
        near = [a for a in near if not (view.is_relayed(a) or one.via or "invite" in one.command[:1])]
        copy = next((a for a in near if set(words(a.text)[:2]) & set(act.text.split())), None)
        same = [one for one in view.said[act.name] if copy and one.fits(act.n) and view.is_copy(one, copy)]
        if copy and not same and act.sort == "command":
            result.find("reworded", act.n, one, copy.text, where=act.where)
        elif any(_refused(claims, act.name, act.event["kind"], one := same[-1] if same else one)):
            result.find("terms", act.n, one, as_played(claims.fight), where=act.where)
    things = "|".join(sorted(map(re.escape, set(claims.things.values())), key=len, reverse=True))
    for name, n in claims.entered.items() if things else ():
        told = [one for one in view.said[""] if one.mark == n == 1 or one.surrounds(n)]
        pattern = (
            rf"{re.escape(compact(name))}(?:with|ina|an?)?((?:(?:fighter)?(?:ona|and)?\d*(?:{things}))+)\(?"
        )
        said = list(re.finditer(pattern, stream([one for one in told if one.mark or one.by_bot])))
        if said and not any(set(re.findall(things, one[1])) <= _brought(claims, name) for one in said):
            line = next((one for one in told if said[0][0] in compact(one.rows[0])), told[0])
            is_whole = line.mark == 1 and view.alone and said[0][0][-1] == "("
            values = {"round": say("before"), "noun": say("kit", name=name)}
            result.find("line" if is_whole else "line_unsure", n, line, as_played(claims.fight), **values)


def _refused(claims: Claims, name: str, kind: str, line: ChatLine) -> Iterator[bool]:
    """Say of each thing that a line asks for whether the file surely has another. Unknown spellings pass."""
    fight, text = claims.fight, without_asides(line.text).lower()
    played = UNLESS_LISTED | dict(term.split("=", 1) for term in terms_of(fight))
    if "invite" in line.command[:1] and "rules" not in line.command:
        yield fight.opened_as != next((word for word in line.command[1:2] if word in get_args(Kind)), "duel")
    for term, typed in FIND.term.findall(text):
        value = WORDS["spelt"].get(value := FIND.in_a_value.sub("", typed), value)
        if time := FIND.time.match(value):
            value = span(int(time[1]) * UNITS[time[2][0]])
        if FIND.settled.match(f"{term}={value}"):
            yield kind == "opened" and played.get(term) != value
        elif FIND.kit_term.match(term) and name in claims.entrants:
            asked = {claims.things.get(compact(one)) for one in FIND.between_things.split(typed)}
            yield bool(asked - {None} - _brought(claims, name))
    if kind == "joined" and (ally := FIND.ally.search(text)):
        sides = [one["side"] for one in claims.entrants.values() if one["name"].lower() == ally[1]]
        yield any(side != claims.entrants[name]["side"] for side in sides)


def _brought(claims: Claims, name: str) -> set[str]:
    return set(map(compact, _texts(list((claims.entrants[name].get("kit") or {}).values()))))


def _texts(value: object) -> list[str]:
    if isinstance(value, list | tuple):
        return [text for one in value for text in _texts(one)]
    return [value] if isinstance(value, str) else []

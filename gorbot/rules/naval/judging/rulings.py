"""The judge's rulings: striking and restoring actions, and the verdict."""

import re

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, squash, words
from gorbot.rules.model import Order, Turn
from gorbot.rules.naval import views
from gorbot.rules.naval.reading.brackets import BRACKETS, is_order
from gorbot.rules.naval.reading.posts import Roster
from gorbot.rules.naval.sailing import logbook
from gorbot.rules.naval.state import FATES, Action, BaseSea, Deed, Post, Verdict
from gorbot.rules.naval.tables import NavalTables

MAX_PARTS = 5  # struck out of one action
MAX_CHANGES_TOLD = 6
MAX_VERDICTS = 3  # that `!reasons` gives; the transcript has them all

_ACTION = re.compile(
    r"(?:(?:p|post\s*)(?P<post>[0-9]{1,6})[\s,.:/]*)?(?:action\s*|#)?\(?(?<![0-9])(?P<action>[0-9]{1,2})\b\)?"
    r"(?:\s+(?:of|in|from)\s+(?:p|post\s*)(?P<after>[0-9]{1,6}))?[\s:,.-]*"
    r"(?:[\"“](?P<part>[^\"”]+)[\"”]|(?P<order>\[[^\]]+\]))?[\s:,-]*(?P<reason>.*)",
    re.IGNORECASE,
)
_REASONS = re.compile(r"\s*(?::|\s[-–—]+\s|\bbecause\b)\s*", re.IGNORECASE)
_CLAUSE = re.compile(
    r"(?P<who>.+?)(?:['’]s)?(?P<crew>\s+crew)?(?:\s+ship)?(?:\s+(?:is|are|was|has|gets))?\s+"
    r"(?P<outcome>sunk|sinks|captured|taken|escaped|escapes|wins|won|killed|dead|dies|slain|drowned|drowns|"
    r"maimed|hurt|wounded|boarded)(?:\s+by\s+(?P<by>.+))?",
    re.IGNORECASE,
)
_OUTCOMES = {"sinks": "sunk", "taken": "captured", "escapes": "escaped", "won": "wins", "wounded": "hurt"}


def read_ruling(sea: BaseSea, verb: str, text: str) -> Order:
    """Read a strike or restore: `P3 2 REASON`, or `P3 2 "these words" REASON`. With no post named, it is the last."""
    match = _ACTION.fullmatch(text.strip())
    if not match or re.match(r"(?:and |& )?[0-9]+\b(?! ?(?:yards|yds|lb))", match["reason"]):
        raise Refusal(f"naval.{verb}.usage")
    number = int(match["post"] or match["after"] or sea.posts)
    post, reason, part = sea.post(number), match["reason"].strip(), match["part"] or match["order"] or ""
    if post is None:
        raise Refusal("naval.strike.no_post", post=number, limit=logbook.MAX_POSTS)
    if not 1 <= int(match["action"]) <= len(post.actions):
        raise Refusal("naval.strike.no_action", post=number, count=len(post.actions))
    action = post.actions[int(match["action"]) - 1]
    if verb == "restore" and not (action.void or action.parts):
        raise Refusal("naval.restore.counts", post=number, n=action.number)
    if verb == "strike":
        _check_strike(post, action, part, reason)
    return {"do": verb, "post": number, "action": action.number, "part": part, "reason": reason}


def _check_strike(post: Post, action: Action, part: str, reason: str) -> None:
    if not reason:
        raise Refusal("command.needs_reason", example=f"strike P{post.number} {action.number} REASON")
    if action.ruling == "struck" or (part and len(action.parts) >= MAX_PARTS):
        raise Refusal("naval.strike.already", post=post.number, n=action.number)
    if part and action.text and squash(part) not in squash(action.text):
        raise Refusal("naval.strike.no_part", typed=clip(part), post=post.number, n=action.number)


def rule(tables: NavalTables, sea: BaseSea, judge: str, order: Order) -> Turn[BaseSea]:
    post, part = sea.post(order["post"]), order["part"]
    assert post is not None
    action = post.actions[order["action"] - 1]
    if order["do"] == "restore":
        # Undoing a strike leaves the action to the usual checks. Otherwise the judge overrules them.
        ruling = "" if action.ruling == "struck" or action.parts else "restored"
        key, ruled = "restored", action.but(ruling=ruling, parts=(), disarmed=False)
    elif part:
        disarmed = action.disarmed or any(map(is_order, BRACKETS.findall(part)))
        key, ruled = "part", action.but(parts=(*action.parts, part), disarmed=disarmed)
    else:
        key, ruled = "struck", action.but(ruling="struck")
    actions = tuple(ruled.but(reason=order["reason"]) if a is action else a for a in post.actions)
    after = logbook.amend(tables, sea, post.but(actions=actions))
    reason = note("event.reason", reason=order["reason"].rstrip(".")) if order["reason"] else ""
    told = note(f"naval.ruling.{key}", by=judge, post=post.number, n=action.number, part=part, reason=reason)
    changes = _consequences(sea, after, post.number, action.number, key)
    more = [note("naval.ruling.more")] if len(changes) > MAX_CHANGES_TOLD else []
    moved = sea.waters.ship(post.by).at != after.waters.ship(post.by).at
    station = [views.chart(tables, after.waters, post.by, alone=True)] if moved else []
    return Turn(after, [told, *changes[:MAX_CHANGES_TOLD], *more, *station], [told, *changes])


def _consequences(before: BaseSea, after: BaseSea, post: int, number: int, key: str) -> list[Note]:
    changes = []
    for old, new in zip(before.log, after.log, strict=True):
        for was, now in zip(old.actions, new.actions, strict=True):
            ruled_on = (new.number, now.number) == (post, number)
            if now.void and (key == "restored" if ruled_on else not was.void):
                changes.append(note("naval.ruling.void", post=new.number, n=now.number, why=now.void.note()))
            elif was.void and not now.void and not ruled_on:
                changes.append(note("naval.ruling.counts", post=new.number, n=now.number))
    return changes


def read_verdict(tables: NavalTables, sea: BaseSea, text: str, roster: Roster) -> Order:
    """Read a verdict, such as `Tarl sunk, Vika escaped: REASONS`."""
    outcomes, reasons = (*_REASONS.split(text, maxsplit=1), "")[:2]
    clauses = [part.strip(" .") for part in re.split(r"[,;]|\band\b", outcomes) if words(part)]
    findings = [_finding(tables, sea, clause, roster) for clause in clauses]
    if not findings or not words(reasons):
        raise Refusal("naval.verdict.usage")
    ships = [name for outcome, name, _ in findings if not outcome.startswith("crew")]
    ends = {
        name and sea.waters.ship(name).side for outcome, name, _ in findings if outcome in ("wins", "draw")
    }
    if len(set(ships)) < len(ships) or len(ends) > 1:
        raise Refusal("naval.verdict.contradicts")
    return {"do": "verdict", "findings": findings, "reasons": reasons.strip()}


def _finding(tables: NavalTables, sea: BaseSea, clause: str, roster: Roster) -> list[str]:
    if words(clause) in (["draw"], ["a", "draw"], ["drawn"]):
        return ["draw", "", ""]
    match = _CLAUSE.fullmatch(clause)
    if not match:
        raise Refusal("naval.verdict.usage")
    name, outcome = roster.require(match["who"]), match["outcome"].lower()
    outcome = _OUTCOMES.get(outcome, outcome)
    if outcome not in (*FATES, "wins", "boarded"):
        if not match["crew"]:
            raise Refusal("naval.verdict.no_death", name=name)
        return ["crew_hurt" if outcome in ("hurt", "maimed") else "crew_killed", name, ""]
    if sea.waters.ship(name).fate:
        raise Refusal("naval.out", name=name)
    if outcome == "boarded":
        return [outcome, name, boarder_of(tables, sea, name, match["by"] or "", roster)]
    return [outcome, name, roster.require(match["by"]) if outcome == "captured" and match["by"] else ""]


def boarder_of(tables: NavalTables, sea: BaseSea, captain: str, typed: str, roster: Roster) -> str:
    """Give the captain who has boarded this ship, where the boarding was told in prose."""
    waters = sea.waters
    able = [
        ship.captain
        for ship in waters.enemies(captain)
        if tables.ships[ship.type].warship and not waters.is_boarding(ship.captain)
    ]
    named = [roster.require(typed)] if typed else able
    if waters.is_boarding(captain) or not named or not set(named) <= set(able):
        raise Refusal("naval.boarding.cannot")
    if len(named) > 1:
        raise Refusal("naval.boarding.by_whom", names=named[:8])
    return named[0]


def give_verdict(tables: NavalTables, sea: BaseSea, verdict: Verdict) -> Turn[BaseSea]:
    for outcome, name, boarder in verdict.findings:
        if outcome in FATES:
            sea = logbook.record(tables, sea, name, Deed(verb="out", what=FATES[outcome]))
        elif outcome == "boarded":
            sea = logbook.record(tables, sea, name, Deed(verb="boarded"), boarder)
        elif outcome in ("wins", "draw"):
            sea = sea.but(decided=name and sea.waters.ship(name).side)
    command = "reasons" if sea.goes_on else "why"  # the next post would replace what !why tells
    return Turn(
        sea.but(judged=True, verdicts=(*sea.verdicts, verdict)[-MAX_VERDICTS:]),
        [note("naval.verdict.given", by=verdict.by, findings=_found(verdict), command=command)],
        [with_reasons(verdict)],
    )


def with_reasons(verdict: Verdict) -> Note:
    reasons = verdict.reasons.rstrip(".")
    return note("naval.verdict.reasons", by=verdict.by, findings=_found(verdict), reasons=reasons)


def _found(verdict: Verdict) -> list[Note]:
    return [note(f"naval.verdict.{outcome}", name=name, by=by) for outcome, name, by in verdict.findings]

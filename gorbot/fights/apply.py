"""What each entry does to a fight. Outcomes are read from the journal, never worked out again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from gorbot.fights import events as ev
from gorbot.fights.journal import Entry
from gorbot.fights.state import Commitment, Fight, Official, Pen, Phase, Published
from gorbot.rules.model import Mode
from gorbot.rules.registry import recorded

T = TypeVar("T")
Changes: TypeAlias = dict[str, Any]

HISTORY = 100  # rounds that the bot remembers when it plays


def restore(entries: Iterable[Entry]) -> Fight:
    fight = None
    for entry in entries:
        fight = apply(fight, entry)
    assert fight is not None
    return fight


def apply(fight: Fight | None, entry: Entry) -> Fight:
    fight = fight or _opened(entry)
    # `replace` would run __init__ over every field, on the way from each move to its receipt.
    after = object.__new__(Fight)
    after.__dict__.update(
        fight.__dict__, length=entry.n, head=entry.hash, last_at=entry.at, **_changes(fight, entry)
    )
    return after


def _opened(entry: Entry) -> Fight:
    event = entry.event
    assert isinstance(event, ev.Opened)
    return Fight(
        number=event.fight,
        channel=event.channel,
        kind=event.contest,
        pack=event.pack,
        rules=recorded(event.version, event.tables),
        terms=event.terms,
        opened_by=event.by,
        opened_at=entry.at,
        seed_hash=event.seed_hash,
        players={player.name: player for player in event.players},
        automatic=frozenset(player.name for player in event.players if player.npc),
    )


def _changes(fight: Fight, entry: Entry) -> Changes:
    match event := entry.event:
        case ev.Locked():
            return {
                "locked": {**fight.locked, event.name: event},
                "acted": fight.acted | {event.name},
                "reseated": fight.reseated - {event.name},
            }
        case ev.Played():
            return _played(fight, entry, event)
        case ev.Committed():
            commitments = {**fight.commitments, event.name: Commitment(event.digest, fight.game)}
            return {"commitments": commitments, "acted": fight.acted | {event.name}}
        case ev.Unblinded():
            return {"phase": Phase.REVEAL, "lapses": event.lapses, **_new_wait(fight, entry)}
        case ev.Cued():
            cue = {"phase": Phase.WRITING, "writers": event.writers, "lapses": event.lapses}
            return cue | _new_wait(fight, entry)
        case ev.Briefed():
            return {"briefs": {**fight.briefs, event.name: event.text}}
        case ev.Posed() | ev.Finished():
            return _written(fight, entry, event)
        case ev.Ruled(ruling="seat"):
            return {
                "last_ruling": event.ruling,
                "reseated": fight.reseated | {event.name},
                "standing_orders": _without(fight.standing_orders, event.name),  # as secret as moves
            }
        case ev.Ruled():
            return {"last_ruling": event.ruling}
        case ev.Seeded():
            return {"seed": event.seed}
        case ev.Accepted():
            players = {**fight.players, event.player.name: event.player}
            return {"players": players, "contributions": (*fight.contributions, event.text)}
        case ev.Lucked():
            return {
                "contributions": (*fight.contributions, event.text),
                "stirred": (*fight.stirred, event.name),
            }
        case ev.Mustered():
            return {"lapses_at": fight.lapses_at + event.time}
        case ev.Joined():
            name = event.player.name
            return {
                "players": {**fight.players, name: event.player},
                "arriving": (*fight.arriving, name),
                "automatic": fight.automatic | {name} if event.player.npc else fight.automatic,
            }
        case ev.Left() if event.name in fight.arriving:
            arriving = tuple(name for name in fight.arriving if name != event.name)
            return {"players": _without(fight.players, event.name), "arriving": arriving}
        case ev.Automated():
            return {"automatic": fight.automatic | {event.name}, "acted": fight.acted | {event.name}}
        case ev.Standing():
            return {"standing_orders": {**fight.standing_orders, event.name: event.orders}}
        case ev.Nominated() | ev.Consented() | ev.Appointed() | ev.Dismissed():
            return _officials(fight, event)
        case ev.Ended() | ev.Disputed() | ev.Reviewed() | ev.Revived():
            return {"published": Published("over", entry.seal, entry.n), **_afterwards(fight, event)}
    return _timed(fight, entry)


def _without(mapping: Mapping[str, T], name: str) -> dict[str, T]:
    return {key: value for key, value in mapping.items() if key != name}


def _new_wait(fight: Fight, entry: Entry) -> Changes:
    return {"waiting_since": fight.time(entry.at), "warned": False}


def _played(fight: Fight, entry: Entry, event: ev.Played) -> Changes:
    rules, cause = fight.rules, event.cause
    game = rules.state_type.model_validate(event.state)
    dues = tuple(rules.awaited(game))
    # A secret order outlives other changes to the game only while its sender still owes one.
    kept = set() if cause.step == "resolve" else {due.name for due in dues if due.mode is Mode.SECRET}
    changes: Changes = {
        "game": game,
        "dues": dues,
        "fates": rules.fates(game),
        "locked": {name: held for name, held in fight.locked.items() if name in kept},
        "commitments": {name: held for name, held in fight.commitments.items() if name in kept},
        "lapses": {name: lapse for name, lapse in fight.lapses.items() if name in kept},
        "arriving": tuple(name for name in fight.arriving if name != cause.name),
        "rolled": fight.rolled + len(event.rolls),
        "told": {
            **fight.told,
            **{key: fight.told.get(key, 0) + event.phrases.count(key) for key in event.phrases},
        },
        "why": event.why or fight.why,
        "last_ruling": "",
    }
    takes_turn = cause.step == "act" and not cause.verb
    if takes_turn:
        changes["misses"] = {
            **fight.misses,
            cause.name: 0 if cause.order is not None else fight.misses.get(cause.name, 0) + 1,
        }
        changes["acted"] = fight.acted | {cause.name} if cause.order is not None else fight.acted
    called_off = bool(dues) and all(due.mode is Mode.POST for due in dues)  # no exchange is left to write
    if cause.step in ("start", "resolve") or called_off:
        changes |= {
            "phase": Phase.ORDERS,
            "writers": (),
            "written": frozenset(),
            "briefs": {},
            "skipping": False,
        }
    if changes.get("phase", fight.phase) is Phase.ORDERS:
        posting = {due.name for due in dues if due.mode is Mode.POST}
        changes["pens"] = {
            name: pen
            for name, pen in fight.pens.items()
            if not fight.poses(name) and (name in posting or pen.closes is not None)
        }
    if cause.step == "resolve":
        changes["spent"] = {name: held.digest for name, held in fight.commitments.items()}
        late = {name: fight.misses.get(name, 0) + 1 for name in cause.lapses}
        changes["misses"] = {**fight.misses, **dict.fromkeys(cause.orders, 0), **late}
        if fight.automatic:
            changes["history"] = (*fight.history[1 - HISTORY :], cause.orders)
    newly_due = {due.name for due in dues} - {due.name for due in fight.dues}
    if takes_turn or newly_due or cause.step == "resolve":
        changes |= _new_wait(fight, entry)
    if event.mark:
        changes |= {"grace_used": {}, "votes": frozenset(v for v in fight.votes if v[0] == "resume")}
        if not changes["locked"] and not changes["commitments"]:  # never show a seal over a waiting move
            changes["published"] = Published(event.mark, entry.seal, entry.n)
    return changes


def _written(fight: Fight, entry: Entry, event: ev.Posed | ev.Finished) -> Changes:
    writing = fight.poses(event.name)
    if isinstance(event, ev.Finished):
        done = {"written": fight.written | {event.name}, "skipping": event.skipped, **_new_wait(fight, entry)}
        return {"pens": _without(fight.pens, event.name), **(done if writing else {})}
    earlier = fight.pens[event.name].lines if event.name in fight.pens else ()
    pens = {**fight.pens, event.name: Pen((*earlier, event), fight.time(entry.at), entry.at)}
    if not writing or event.name in fight.written:  # an afterthought holds nothing up
        return {"pens": pens}
    return {"pens": pens, "skipping": False, **_new_wait(fight, entry)}


def _officials(fight: Fight, event: ev.Nominated | ev.Consented | ev.Appointed | ev.Dismissed) -> Changes:
    match event:
        case ev.Dismissed():
            return {"officials": _without(fight.officials, event.name)}
        case ev.Nominated():
            known = fight.officials.get(event.name, Official(event.office))
            official = replace(
                known, group=event.group, backers=known.backers | {event.by}, agreed=event.agreed
            )
        case ev.Consented():
            official = replace(fight.officials[event.name], willing=True)
        case ev.Appointed():
            official = replace(fight.officials[event.name], serving=True)
    return {"officials": {**fight.officials, event.name: official}}


def _afterwards(fight: Fight, event: ev.Ended | ev.Disputed | ev.Reviewed | ev.Revived) -> Changes:
    match event:
        case ev.Ended():
            return {"phase": Phase.OVER, "ended": event, "dues": (), "halt": None}
        case ev.Disputed():
            return {"disputes": (*fight.disputes, event.name), "disputed": fight.disputed + 1}
        case ev.Reviewed():
            return {"disputes": (), "overturned": not event.upheld}
        case ev.Revived():
            return {"revived": fight.revived | {event.name}}


def _timed(fight: Fight, entry: Entry) -> Changes:
    match event := entry.event:
        case ev.Reminded():
            return {"warned": True}
        case ev.Voted():
            changes: Changes = {"votes": fight.votes | {(event.motion, event.name)}}
            side = fight.players[event.name].side
            if event.motion == "resume" and all(fight.players[name].side == side for name in fight.stalling):
                # Whoever is ready to go on is no longer the one stalling: now the others are.
                others = tuple(name for name in fight.standing() if fight.players[name].side != side)
                changes |= {"stalling": others, "stalling_since": entry.at}
            return changes
        case ev.Halted():
            return {
                "halt": event.how,
                "stalling": event.silent,
                "stalling_since": entry.at,
                "votes": frozenset(),
            }
        case ev.Resumed():
            # A pause keeps the time that was left; after an adjournment there was none.
            wait = _new_wait(fight, entry) if fight.halt == "adjourned" else {}
            return {"halt": None, "stalling": (), "votes": frozenset(), **wait}
        case ev.Seen(present=False):
            return {"absent": {**fight.absent, event.name: entry.at}}
        case ev.Seen():
            used = fight.grace_used.get(event.name, 0) + entry.at - fight.absent[event.name]
            return {
                "absent": _without(fight.absent, event.name),
                "grace_used": {**fight.grace_used, event.name: used},
            }
        case ev.Clocked(running=False):
            return {"stopped_at": entry.at}
        case ev.Clocked() if fight.stopped_at is not None:
            return {"stopped_at": None, "stood": fight.stood + entry.at - fight.stopped_at}
        case ev.Stood(why="extended"):
            return {"stood": fight.stood + event.time, "warned": False}
        case ev.Stood():
            return {
                "stood": fight.stood + (event.time if fight.stopped_at is None else 0),
                "stalling_since": fight.stalling_since + event.time,
                "absent": {name: since + event.time for name, since in fight.absent.items()},
            }
    return {}

"""What each entry does to a fight. Outcomes are read from the journal, never worked out again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from gorbot.fights import apply_writing
from gorbot.fights import events as ev
from gorbot.fights.changes import changed
from gorbot.fights.copying import new_wait, with_fields, without
from gorbot.fights.drama import points_by_label, worsted
from gorbot.fights.journal import Entry
from gorbot.fights.state import NOBODY, Commitment, Fight, Official, Phase, Published
from gorbot.fights.voices import with_stalling
from gorbot.rules.model import Data, Mode
from gorbot.rules.registry import recorded

HISTORY = 100  # rounds that the bot remembers when it plays


def restore(entries: Iterable[Entry]) -> Fight:
    fight = None
    for entry in entries:
        fight = apply(fight, entry)
    assert fight is not None
    return fight


def apply(fight: Fight | None, entry: Entry) -> Fight:
    after = _after(fight or _opened(entry), entry)
    if (after.halt == "adjourned") != len(after.breaks) % 2:
        after = with_fields(after, breaks=(*after.breaks, entry.n))
    authors = apply_writing.authors(after, entry)
    return with_fields(after, length=entry.n, head=entry.hash, last_at=entry.at, authors=authors)


def state_after(fight: Fight, event: ev.Played) -> Data:
    return event.state or changed(fight.stored, event.changes)


def _opened(entry: Entry) -> Fight:
    event = entry.event
    assert isinstance(event, ev.Opened)
    return Fight(
        number=event.fight,
        channel=event.channel,
        channel_name=event.channel_name,
        kind=event.contest,
        pack=event.pack,
        rules=recorded(event.version, event.tables),
        terms=event.terms,
        opened_by=event.by,
        opened_at=entry.at,
        seed_hash=event.seed_hash,
        players={player.name: player for player in event.players},
        automatic=frozenset(player.name for player in event.players if player.npc) or NOBODY,
        format=event.format,
        part_of=event.part_of,
        at_stake=event.at_stake,
        publish=event.publish,
    )


def _after(fight: Fight, entry: Entry) -> Fight:
    match event := entry.event:
        case ev.Locked():
            return with_fields(
                fight,
                locked={**fight.locked, event.name: event},
                acted=fight.acted | {event.name},
                reseated=fight.reseated and fight.reseated - {event.name},
                typed=fight.typed or bool(event.text),
            )
        case ev.Played():
            return _played(fight, entry, event)
        case ev.Committed():
            commitment = Commitment(event.digest, fight.game, tuple(fight.players))
            commitments = {**fight.commitments, event.name: commitment}
            return with_fields(fight, commitments=commitments, acted=fight.acted | {event.name})
        case ev.Unblinded():
            return with_fields(
                new_wait(_resealed(fight, entry), entry),
                phase=Phase.REVEAL,
                lapses=event.lapses,
                posted=(event.digests, entry.seal) if fight.format > 1 else None,
                woken=False,
            )
        case ev.Sealed():
            return _resealed(fight, entry)
        case ev.Slipped():
            return _slipped(fight, entry, event)
        case ev.Cued():
            return with_fields(
                new_wait(fight, entry),
                phase=Phase.WRITING,
                writers=event.writers,
                lapses=event.lapses,
                stalling=(),
            )
        case ev.Briefed():
            return with_fields(fight, briefs={**fight.briefs, event.name: event.text})
        case ev.Posed(part="order"):
            return with_fields(fight, typed=True)
        case ev.Posed() | ev.Finished():
            return apply_writing.written(fight, entry, event)
        case ev.Ruled(ruling="seat"):
            return with_fields(
                fight,
                last_ruling=event.ruling,
                rulers=fight.rulers | {event.by},
                reseated=fight.reseated | {event.name},
                standing_orders=without(fight.standing_orders, event.name),  # as secret as moves
            )
        case ev.Ruled():
            rulers = fight.rulers if event.ruling in ("extend", "pause") else fight.rulers | {event.by}
            return with_fields(
                fight,
                last_ruling=event.ruling,
                rulers=rulers,
                delays=fight.delays + (event.ruling in ("extend", "pause", "adjourn")),
            )
        case ev.Affected(assented=False):
            return with_fields(fight, overruled=fight.overruled.union(event.names))
        case ev.Upgraded():
            return with_fields(fight, format=event.format)
        case ev.Joined() if fight.kind == "duel" and not event.player.npc:
            fight = _grown(fight, entry)
        case ev.Nominated() | ev.Consented() | ev.Appointed() | ev.Dismissed():
            return with_fields(fight, officials=_officials(fight, event))
        case ev.Ended() | ev.Disputed() | ev.Reviewed() | ev.Revived():
            over = Published("over", entry.seal, entry.n, entry.n)
            return with_fields(_afterwards(fight, event), published=over)
    return _entering(fight, event) or _timed(fight, entry)


def _grown(fight: Fight, entry: Entry) -> Fight:
    """Make a duel a brawl, and remember who was losing it."""
    behind, ahead = sorted(list(fight.players)[:2], key=fight.points_of)
    trailing = behind if fight.points_of(behind) < fight.points_of(ahead) else ""
    return with_fields(fight, kind="brawl", grew_at=entry.n, trailing=trailing)


def _slipped(fight: Fight, entry: Entry, event: ev.Slipped) -> Fight:
    if not event.voids:
        return with_fields(fight, lapses={**fight.lapses, event.name: "late"})
    return with_fields(
        new_wait(fight, entry),
        phase=Phase.ORDERS,
        slipped=fight.slipped | {event.name},
        voided=fight.voided + 1,
        spent={name: held.digest for name, held in fight.commitments.items()},
        commitments={},
        locked={},
        lapses={},
        stalling=(),
    )


def _entering(fight: Fight, event: ev.AnyEvent) -> Fight | None:
    match event:
        case ev.Seeded():
            return with_fields(fight, seed=event.seed)
        case ev.Accepted():
            players = {**fight.players, event.player.name: event.player}
            return with_fields(_contributed(fight, event.player.name, event.text), players=players)
        case ev.Lucked():
            return with_fields(
                _contributed(fight, event.name, event.text), stirred=(*fight.stirred, event.name)
            )
        case ev.Mustered():
            return with_fields(fight, lapses_at=fight.lapses_at + event.time)
        case ev.Joined():
            name = event.player.name
            invited = event.admitted_by or event.player.npc or fight.format == 1
            return with_fields(
                fight,
                players={**fight.players, name: event.player},
                arriving=(*fight.arriving, name),
                uninvited=fight.uninvited - {name} if invited else fight.uninvited | {name},
                automatic=fight.automatic | {name} if event.player.npc else fight.automatic,
            )
        case ev.Left() if event.name in fight.arriving:
            arriving = tuple(name for name in fight.arriving if name != event.name)
            return with_fields(fight, players=without(fight.players, event.name), arriving=arriving)
        case ev.Left(slain=True):
            return with_fields(fight, slain=fight.slain | {event.name})
        case ev.Automated():
            return with_fields(
                fight, automatic=fight.automatic | {event.name}, acted=fight.acted | {event.name}
            )
        case ev.Unlisted():
            return with_fields(fight, publish="", unlisted=True)
        case ev.Standing():
            return with_fields(fight, standing_orders={**fight.standing_orders, event.name: event.orders})
    return None


def _contributed(fight: Fight, name: str, text: str) -> Fight:
    return with_fields(
        fight, contributions=(*fight.contributions, text), contributors=(*fight.contributors, name)
    )


def _played(before: Fight, entry: Entry, event: ev.Played) -> Fight:
    rules, cause, stored = before.rules, event.cause, state_after(before, event)
    game = rules.state_type.model_validate(stored)
    dues = tuple(rules.awaited(game))
    # A secret order outlives other changes to the game only while its sender still owes one.
    kept = set() if cause.step == "resolve" else {due.name for due in dues if due.mode is Mode.SECRET}
    fight = with_fields(
        _counted(before, cause),
        stored=stored,
        game=game,
        dues=dues,
        fates=rules.fates(game),
        score=event.score or before.score,
        locked={name: held for name, held in before.locked.items() if name in kept},
        commitments={name: held for name, held in before.commitments.items() if name in kept},
        lapses={name: lapse for name, lapse in before.lapses.items() if name in kept},
        arriving=tuple(name for name in before.arriving if name != cause.name),
        rolled=before.rolled + len(event.rolls),
        why=event.why or before.why,
        last_ruling="",
    )
    if _takes_turn(cause):
        fight = with_fields(fight, turn_taken={**fight.turn_taken, cause.name: entry.n})
    if cause.step in ("start", "admit"):
        full = {one.label: one.points or 0 for one in fight.rules.score(fight.game)}
        fight = with_fields(fight, full={**full, **before.full})
    if event.mark and before.game is not None:
        hurt = worsted(points_by_label(before.score), points_by_label(fight.score))
        fight = with_fields(fight, worsted=(*before.worsted[-2:], hurt), wounded=before.wounded or bool(hurt))
    if fight.fates != before.fates:
        out_in = {name: before.out_in.get(name) or before.round for name in fight.fates}
        out = [name for name in fight.duellists if name in fight.fates]
        fight = with_fields(fight, out_in=out_in, first_out=out[0] if len(out) == 1 else before.first_out)
        if fight.halt and fight.format > 2:
            fight = with_stalling(fight, entry.at)
    called_off = bool(dues) and all(due.mode is Mode.POST for due in dues)  # no exchange is left to write
    if cause.step in ("start", "resolve") or called_off:
        fight = with_fields(
            fight,
            phase=Phase.ORDERS,
            writers=(),
            written=NOBODY,
            briefs={},
            skipping=False,
            writing_since={},
            voided=0,
        )
    elif fight.phase is Phase.ORDERS and fight.written:
        fight = with_fields(fight, written=fight.written.intersection(rules.writers(game)))
    if fight.phase is Phase.ORDERS and fight.pens:
        fight = with_fields(fight, pens=apply_writing.pens_kept(fight, cause))
    newly_due = {due.name for due in dues} - {due.name for due in before.dues}
    if _takes_turn(cause) or newly_due or cause.step == "resolve":
        fight = new_wait(fight, entry)
    if cause.lapses or (_takes_turn(cause) and cause.order is None):
        fight = with_fields(fight, typed=True)
    if event.mark:
        idle_rounds = fight.idle_rounds + 1 if event.idle and not fight.typed else 0
        votes = fight.votes and frozenset(vote for vote in fight.votes if vote[0] == "resume")
        fight = with_fields(
            fight, typed=False, idle_rounds=idle_rounds, post_wait=0, grace_used={}, votes=votes
        )
        if fight.format > 1 or not (fight.locked or fight.commitments):
            fight = with_fields(fight, published=Published(event.mark, entry.seal, entry.n, entry.n))
    return _resealed(fight, entry) if event.rescored else fight


def _resealed(fight: Fight, entry: Entry) -> Fight:
    """Publish a newer seal for the same round. Entries are salted, so it may cover a move that is waiting."""
    if fight.format == 1 or fight.published is None:
        return fight
    return with_fields(fight, published=fight.published._replace(seal=entry.seal, n=entry.n))


def _takes_turn(cause: ev.Cause) -> bool:
    return cause.step == "act" and not cause.verb


def _counted(fight: Fight, cause: ev.Cause) -> Fight:
    """Record who has moved in this step, and who has missed a turn."""
    if _takes_turn(cause) and cause.order is None:
        return with_fields(fight, misses={**fight.misses, cause.name: fight.misses.get(cause.name, 0) + 1})
    if _takes_turn(cause):
        acted, fought = fight.acted | {cause.name}, fight.fought | {cause.name}
        return with_fields(fight, misses={**fight.misses, cause.name: 0}, acted=acted, fought=fought)
    if cause.verb and cause.name in fight.players and fight.rules.verbs[cause.verb].is_a_move:
        return with_fields(fight, acted=fight.acted | {cause.name})
    if cause.step != "resolve":
        return fight
    late = {name: fight.misses.get(name, 0) + 1 for name in cause.lapses}
    # In a game of dice alone nobody sends an order, and being there is all that there is to fighting.
    took_part = cause.orders or (() if fight.dues else set(fight.standing()).difference(fight.arriving))
    return with_fields(
        fight,
        fought=fight.fought.union(took_part),
        spent={name: held.digest for name, held in fight.commitments.items()},
        misses={**fight.misses, **dict.fromkeys(cause.orders, 0), **late},
        history=(*fight.history[1 - HISTORY :], cause.orders) if fight.automatic else fight.history,
    )


def _officials(
    fight: Fight, event: ev.Nominated | ev.Consented | ev.Appointed | ev.Dismissed
) -> Mapping[str, Official]:
    match event:
        case ev.Dismissed():
            return without(fight.officials, event.name)
        case ev.Nominated():
            known = fight.officials.get(event.name, Official(event.office))
            official = replace(
                known, group=event.group, backers=known.backers | {event.by}, agreed=event.agreed
            )
        case ev.Consented():
            official = replace(fight.officials[event.name], willing=True)
        case ev.Appointed():
            official = replace(fight.officials[event.name], serving=True)
    return {**fight.officials, event.name: official}


def _afterwards(fight: Fight, event: ev.Ended | ev.Disputed | ev.Reviewed | ev.Revived) -> Fight:
    match event:
        case ev.Ended():
            score = event.score or fight.score
            return with_fields(
                fight,
                phase=Phase.OVER,
                ended=event,
                dues=(),
                halt=None,
                score=score,
                ended_format=fight.format,
                voided_by=event.by if event.how == "void" else "",
            )
        case ev.Disputed():
            return with_fields(fight, disputes=(*fight.disputes, event.name), disputed=fight.disputed + 1)
        case ev.Reviewed(upheld=True):
            return with_fields(fight, disputes=(), overturned=False, voided_by="")
        case ev.Reviewed() if fight.is_void():
            return with_fields(fight, disputes=())
        case ev.Reviewed():
            return with_fields(fight, disputes=(), overturned=True, voided_by=event.by)
        case ev.Revived():
            return with_fields(fight, revived=fight.revived | {event.name})


def _timed(fight: Fight, entry: Entry) -> Fight:
    match event := entry.event:
        case ev.Reminded() if fight.halt:
            return with_fields(fight, lapse_warned_at=entry.at)
        case ev.Reminded():
            return with_fields(fight, warned=True)
        case ev.Voted():
            fight = with_fields(fight, votes=fight.votes | {(event.motion, event.name)})
            if event.motion == "resume" and fight.format > 2:
                return with_stalling(fight, entry.at)
            side = fight.players[event.name].side
            if event.motion == "resume" and all(fight.players[name].side == side for name in fight.stalling):
                # Before format 3 it passed to every other side, even to one that was ready too.
                others = tuple(name for name in fight.standing() if fight.players[name].side != side)
                return with_fields(fight, stalling=others, stalling_since=entry.at)
        case ev.Halted():
            for_reveals = fight.phase is Phase.REVEAL and bool(event.silent)
            return with_fields(
                fight,
                halt=event.how,
                stalling=event.silent,
                stalling_since=entry.at,
                votes=frozenset(),
                halted_at=fight.halted_at if fight.halt else entry.at,
                abandoned=fight.abandoned.union(event.silent if fight.format > 1 and not for_reveals else ()),
                halted_for_reveals=for_reveals,
                woken=False,
            )
        case ev.Resumed():
            # A pause keeps the time that was left; after an adjournment there was none.
            if fight.halt == "adjourned":
                fight = new_wait(fight, entry)
            return with_fields(
                fight,
                halt=None,
                stalling=(),
                votes=frozenset(),
                lapse_warned_at=None,
                halted_for_reveals=False,
                woken=fight.halted_for_reveals,
            )
        case ev.Seen(present=False):
            return with_fields(fight, absent={**fight.absent, event.name: entry.at})
        case ev.Seen():
            used = fight.grace_used.get(event.name, 0) + entry.at - fight.absent[event.name]
            absent = without(fight.absent, event.name)
            return with_fields(fight, absent=absent, grace_used={**fight.grace_used, event.name: used})
        case ev.Clocked(running=False):
            return with_fields(fight, stopped_at=entry.at)
        case ev.Clocked() if fight.stopped_at is not None:
            return with_fields(fight, stopped_at=None, stood=fight.stood + entry.at - fight.stopped_at)
        case ev.Stood(why="extended"):
            return with_fields(fight, stood=fight.stood + event.time, warned=False)
        case ev.Stood(why="post"):
            return with_fields(fight, stood=fight.stood + event.time, post_wait=fight.post_wait + event.time)
        case ev.Stood():
            return with_fields(
                fight,
                stood=fight.stood + (event.time if fight.stopped_at is None else 0),
                stalling_since=fight.stalling_since + event.time,
                halted_at=fight.halted_at + event.time,
                lapse_warned_at=fight.lapse_warned_at and fight.lapse_warned_at + event.time,
                absent={name: since + event.time for name, since in fight.absent.items()},
            )
    return fight

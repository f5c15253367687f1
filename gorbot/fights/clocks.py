"""What the passing of time does to a fight. There are no timers to go stale: all follows from the state."""

from typing import Literal

from gorbot.base.notes import Note, note
from gorbot.base.text import DAY, MINUTE, span
from gorbot.fights import events as ev
from gorbot.fights import unrevealed
from gorbot.fights.draft import Draft
from gorbot.fights.flow import close_orders, end, grace_ends, put_out, ready, resolve_briefed, unattended
from gorbot.fights.state import Fight, Phase
from gorbot.fights.writing import mid_post
from gorbot.fights.writing.posts import close_pen
from gorbot.rules.model import Lapse, Mode

REMIND_AFTER = 5 * MINUTE
ADJOURN_AFTER = 30 * MINUTE
REVEAL_WITHIN = 5 * MINUTE
CALL_WITHIN = 10 * MINUTE
LAPSE_AFTER = 14 * DAY  # paused or adjourned
LAPSE_WARNING = DAY
NOTICE = MINUTE  # what is left, at least, when a clock runs again without warning


def alarm(fight: Fight, now: int) -> int | None:
    """Give the time at which `tick` next has something to do, if there is one."""
    if fight.phase is Phase.OVER:
        return None
    if fight.halt:
        return _halt_alarm(fight)
    if fight.phase is Phase.ORDERS and (ready(fight) or unattended(fight)):
        return now
    closing = [closes for _, closes in _lingering(fight)]
    limit = None if _waits_for_a_post(fight) else _next_deadline(fight, now)
    return min([*closing, *([] if limit is None else [limit])], default=None)


def _next_deadline(fight: Fight, now: int) -> int | None:
    if fight.stopped_at is not None:
        return max(grace_ends(fight), default=now)
    if fight.phase is Phase.CHALLENGE:
        times = [fight.lapses_at]
    elif cut_off(fight):
        return now
    else:
        times = [time for time in (_next_ring(fight), _next_limit(fight)) if time is not None]
    return min(times) + fight.opened_at + fight.stood if times else None


def runs_out(fight: Fight) -> tuple[int, Literal["lapses", "late", "adjourns"]] | None:
    """Give the real time at which the present wait ends, and what happens then. Give None if no clock runs."""
    if fight.halt:
        return fight.halted_at + LAPSE_AFTER, "lapses"
    if fight.stopped_at is not None or not fight.awaited():
        return None
    start = fight.opened_at + fight.stood
    if fight.phase is Phase.CHALLENGE:
        return start + fight.lapses_at, "lapses"
    if deadline := _deadline(fight):
        return start + fight.waiting_since + deadline, "late"
    if (post := fight.rules.post_due(fight.game)) is not None:
        return start + post, "late"
    return start + fight.waiting_since + ADJOURN_AFTER, "adjourns"


def short_of_notice(fight: Fight, now: int) -> int:
    """Give how much the present wait must grow to leave `NOTICE`, or to start afresh if it is shorter than that."""
    if not fight.running or fight.halt or (ends := runs_out(fight)) is None:
        return 0
    return max(0, min(now + NOTICE - ends[0], fight.time(now) - fight.waiting_since))


def tick(draft: Draft) -> None:
    fight, time = draft.fight, draft.time
    if fight.halt and draft.around.now >= _halt_alarm(fight):
        _let_lapse(draft)
    if fight.phase is Phase.OVER or fight.halt or (fight.phase is Phase.ORDERS and unattended(fight)):
        return
    closing = [name for name, closes in _lingering(fight) if draft.around.now >= closes]
    if closing or _waits_for_a_post(fight):
        for name in closing:
            if name in draft.fight.pens:
                close_pen(draft, name)
    elif fight.stopped_at is not None:
        return
    elif fight.phase is Phase.CHALLENGE:
        if time >= fight.lapses_at:
            _lapse(draft)
    elif gone := cut_off(fight):
        draft.add(ev.Halted(how="adjourned", silent=gone))
    elif (ring := _next_ring(fight)) is not None and time >= ring:
        if posting := mid_post.cut_short(fight, mid_post.unfinished(fight), time):
            mid_post.turn_back(draft, fight.pens[posting[0]].last)  # the next turn is timed from there
            close_pen(draft, posting[0])
        else:
            draft.play(ev.Cause(step="ring", now=time))
    elif (limit := _next_limit(fight)) is not None and time >= limit:
        if time >= fight.waiting_since + (_deadline(fight) or ADJOURN_AFTER):
            _expire(draft)
        else:
            draft.add(ev.Reminded(text=draft.say(_reminder(fight, time))))


def cut_off(fight: Fight) -> tuple[str, ...]:
    """List the awaited fighters whose lost connection adjourns a fight at high stakes.

    That is so that no clock kills or captures them. If the fight has been resumed without them, the clocks run.
    A missing reveal has a halt of its own.
    """
    if not (fight.absent and fight.terms.high_stakes) or fight.phase is Phase.REVEAL:
        return ()
    gone = [name for name in fight.awaited() if name in fight.players and name in fight.absent]
    return tuple(n for n in gone if fight.halted_at <= fight.absent[n] and n not in fight.automatic)


def _next_ring(fight: Fight) -> int | None:
    ring = fight.rules.alarm(fight.game)
    if ring is None:
        return None
    return mid_post.put_off(fight, ring, mid_post.cut_short(fight, mid_post.unfinished(fight), ring))


def _halt_alarm(fight: Fight) -> int:
    if fight.lapse_warned_at is None:
        return fight.halted_at + LAPSE_AFTER - LAPSE_WARNING
    return fight.lapse_warned_at + LAPSE_WARNING


def _let_lapse(draft: Draft) -> None:
    fight = draft.fight
    if fight.lapse_warned_at is None:
        said = note("remind.lapse", names=fight.standing()[:8], fight=fight.id, left=span(LAPSE_WARNING))
        draft.add(ev.Reminded(text=draft.say(said)))
    elif fight.awaits_reveals and unrevealed.claimants(fight):
        unrevealed.fell_withholders(draft)  # or a withholder could outwait an opponent who has given up
    elif resolve_briefed(draft):
        # Those who fell have lost, even if the rest never come back.
        reason = draft.say(note("end.left_too_long", time=span(LAPSE_AFTER)))
        end(draft, "draw" if draft.fight.fallen() else "lapsed", reason=reason)


def finished_poses(fight: Fight, now: int) -> list[str]:
    """List the writers whose pose has waited long enough for another line."""
    return [name for name, closes in _lingering(fight) if fight.pens[name].pose and closes <= now]


def close_poses(draft: Draft) -> None:
    for name in finished_poses(draft.fight, draft.around.now):
        close_pen(draft, name)


def _lingering(fight: Fight) -> list[tuple[str, int]]:
    """List the pens that will close by themselves, each with its time, the soonest first."""
    pens = [(name, pen.closes) for name, pen in fight.pens.items() if pen.closes is not None]
    return sorted(pens, key=lambda pen: pen[1])


def _waits_for_a_post(fight: Fight) -> bool:
    """Say whether a post has arrived and only waits in case a line follows. Nobody is late meanwhile."""
    return any(not fight.pens[name].pose for name, _ in _lingering(fight))


def _deadline(fight: Fight) -> int | None:
    """Give how long the present wait may last before someone is passed over, or None if it adjourns instead."""
    if fight.phase is Phase.REVEAL:
        return fight.terms.clock or REVEAL_WITHIN
    if fight.phase is Phase.WRITING:
        return fight.terms.clock or (None if fight.unwritten() else CALL_WITHIN)
    return fight.terms.clock if fight.owing(Mode.SECRET, Mode.OPEN) else None


def _next_limit(fight: Fight) -> int | None:
    deadline = _deadline(fight)
    if fight.phase is Phase.WRITING and set(fight.awaited()) <= set(fight.closing_poses()):
        return None
    if deadline is None:
        if fight.rules.alarm(fight.game) is not None:
            return None
        if fight.warned:
            return mid_post.put_off(fight, fight.waiting_since + ADJOURN_AFTER, mid_post.unfinished(fight))
        return fight.waiting_since + REMIND_AFTER
    return fight.waiting_since + deadline - (0 if fight.warned else _warning(fight))


def _warning(fight: Fight) -> int:
    """Give how long before the present wait ends its warning comes."""
    return min(MINUTE, (_deadline(fight) or ADJOURN_AFTER) // 3)


def _reminder(fight: Fight, time: int) -> Note:
    timed = fight.owing(Mode.SECRET, Mode.OPEN) if fight.phase is Phase.ORDERS else []
    names = timed or fight.awaited()  # posts have clocks of their own
    owed: Note = note("owed.reveal" if fight.phase is Phase.REVEAL else "owed.pose")
    if fight.phase is Phase.ORDERS and names and (due := fight.due(names[0])):
        owed = note("owed.commit") if fight.terms.blind and due.mode is Mode.SECRET else due.prompt
    deadline = _deadline(fight)
    left = span(round(fight.waiting_since + (deadline or ADJOURN_AFTER) - time, -3))
    key = "remind.clock" if deadline else "remind.claim" if _silent(fight) else "remind.adjourn"
    if not deadline and (again := _abandoning_again(fight)):
        key, names = "remind.forfeit", again
    return note(key, fight=fight.id, names=names, owed=owed, left=left)


def _silent(fight: Fight) -> tuple[str, ...]:
    """List those whose silence is holding the fight up, provided that some other side is waiting on them."""
    silent = fight.awaited()[:1] if fight.phase is Phase.WRITING else fight.awaited()
    sides = {fight.players[name].side for name in silent if name in fight.players}
    waiting = [p for n in fight.standing() if (p := fight.players[n]).side not in sides and not p.npc]
    return tuple(silent) if waiting else ()


def _abandoning_again(fight: Fight) -> list[str]:
    return [name for name in _silent(fight) if name in fight.abandoned and not fight.woken]


def _lapse(draft: Draft) -> None:
    fight = draft.fight
    if any(player.kit is None for player in fight.players.values()):
        end(draft, "lapsed")
        return
    for name in fight.awaited():  # the fighters are willing, so the bot calls
        draft.add(ev.Dismissed(name=name, office=fight.officials[name].office, why="vanished"))


def _expire(draft: Draft) -> None:
    fight = draft.fight
    nobody_moved = (
        fight.phase is Phase.ORDERS and fight.owing(Mode.SECRET) and not (fight.locked or fight.commitments)
    )
    if _deadline(fight) is None and (posting := mid_post.unfinished(fight)):
        close_pen(draft, posting[0])
    elif _deadline(fight) is None and (again := _abandoning_again(fight)):
        put_out(draft, again, "forfeited")
    elif fight.phase is Phase.REVEAL and fight.needs_every_reveal:
        draft.add(ev.Halted(how="adjourned", silent=tuple(fight.owing(Mode.SECRET))))
    elif _deadline(fight) is None or nobody_moved or (fight.woken and fight.phase is Phase.ORDERS):
        draft.add(ev.Halted(how="adjourned", silent=_silent(fight)))
    elif fight.phase is not Phase.WRITING:
        pass_over(draft)
    elif unwritten := fight.unwritten():
        # The others were waiting their turn, so they get a clock of their own, once.
        for name in unwritten if fight.skipping else unwritten[:1]:
            draft.add(ev.Finished(name=name, skipped=True))
    else:
        for name in fight.uncalled():
            draft.add(ev.Dismissed(name=name, office="caller", why="vanished"))


def pass_over(draft: Draft) -> None:
    """Go on without those who owe an order."""
    fight = draft.fight
    if late := fight.owing(Mode.SECRET):
        lapse: Lapse = "withheld" if fight.phase is Phase.REVEAL else "late"
        close_orders(draft, dict.fromkeys(late, lapse))
    else:
        draft.play(ev.Cause(step="act", now=draft.time, name=fight.owing(Mode.OPEN)[0]))


def stand_still(draft: Draft, since: int) -> None:
    """Take the time that the bot was away off the clocks. It was last known to be listening at `since`."""
    draft.add(ev.Stood(time=max(0, draft.around.now - max(since, draft.fight.last_at)), why="away"))


def allow_for_queue(draft: Draft, time: int) -> None:
    """Take the time that a prompt waited to be sent off the clocks."""
    draft.add(ev.Stood(time=time, why="queue"))


def notice(draft: Draft, name: str, present: bool) -> None:
    """Journal that someone has gone or come back.

    Going is journalled only where it changes something: for an official, or for a fighter under a clock, in a
    blind fight or at high stakes.
    """
    fight, terms = draft.fight, draft.fight.terms
    timed = fight.phase is not Phase.CHALLENGE and bool(terms.clock or terms.blind or terms.high_stakes)
    matters = name in fight.officials or (timed and name in fight.players and name not in fight.fates)
    if present == (name in fight.absent) and (present or matters):
        draft.add(ev.Seen(name=name, present=present))

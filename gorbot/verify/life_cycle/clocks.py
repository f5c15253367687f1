"""Whatever the bot does because time has passed, and whatever stops the time."""

from gorbot.base.text import span
from gorbot.fights import events as ev
from gorbot.fights.clocks import (
    ADJOURN_AFTER,
    CALL_WITHIN,
    LAPSE_AFTER,
    LAPSE_WARNING,
    REVEAL_WITHIN,
    cut_off,
)
from gorbot.fights.flow import grace_ends
from gorbot.fights.state import Fight, Phase
from gorbot.fights.writing.mid_post import POST_WAIT
from gorbot.rules.model import Mode
from gorbot.verify import old_formats as old
from gorbot.verify.life_cycle import blind
from gorbot.verify.life_cycle.trail import Trail, require


def deadline(fight: Fight) -> int | None:
    """How long the present wait may last before someone is passed over."""
    if fight.phase is Phase.REVEAL:
        return fight.terms.clock or REVEAL_WITHIN
    if fight.phase is Phase.WRITING:
        return fight.terms.clock or (None if fight.unwritten() else CALL_WITHIN)
    return fight.terms.clock if fight.owing(Mode.SECRET, Mode.OPEN) else None


def _should_run(trail: Trail) -> bool:
    return not trail.fight.halt and all(end <= trail.at for end in grace_ends(trail.fight))


def is_running(trail: Trail) -> bool:
    return trail.fight.stopped_at is None and _should_run(trail)


def has_waited(trail: Trail, time: int | None) -> bool:
    return time is not None and is_running(trail) and trail.time >= trail.fight.waiting_since + time


def has_run_out(trail: Trail) -> bool:
    return has_waited(trail, deadline(trail.fight))


def is_abandoned(trail: Trail) -> bool:
    fight = trail.fight
    untimed = deadline(fight) is None and fight.rules.alarm(fight.game) is None
    return untimed and has_waited(trail, ADJOURN_AFTER)


def nobody_moved(fight: Fight) -> bool:
    owed = fight.phase is Phase.ORDERS and fight.owing(Mode.SECRET)
    return bool(owed) and not (fight.locked or fight.commitments)


def silent(trail: Trail) -> list[str]:
    """Who is holding up another side. Without the private entries, who may be."""
    fight = trail.fight
    names = fight.awaited()[:1] if fight.phase is Phase.WRITING else fight.awaited()
    sides = {fight.players[name].side for name in names if name in fight.players}
    waiting = any((p := fight.players[name]).side not in sides and not p.npc for name in fight.standing())
    return names if waiting or not trail.whole else []


def check(trail: Trail, event: ev.AnyEvent) -> None:
    fight = trail.fight
    match event:
        case ev.Halted():
            _halted(trail, event)
        case ev.Resumed():
            require(fight.halt and fight.stopped_at is not None, "the fight and its clock had not stopped")
            claimed = trail.forfeiting and isinstance(trail.just(), ev.Played | ev.Left)
            revealed = trail.revealed_at == trail.at
            agreed = trail.ruling("resume") if fight.awaits_reveals else trail.is_carried("resume")
            require(claimed or revealed or agreed, "neither every side nor a proctor resumed it")
        case ev.Reminded() if fight.halt:
            due = trail.at >= fight.halted_at + LAPSE_AFTER - LAPSE_WARNING
            require(due and not old.had_no_lapse_warning(fight), "the fight was not about to lapse")
        case ev.Clocked():
            changes = event.running == (fight.stopped_at is not None)
            require(changes and event.running == _should_run(trail), "nothing stopped or started the clock")
        case ev.Stood():
            _stood(trail, event)
        case ev.Finished(skipped=True):
            last = trail.just()
            together = isinstance(last, ev.Finished) and last.skipped and trail.public[-1][1].skipping
            require(event.name in fight.unwritten(), f"{event.name} owed no writing")
            require(together or has_run_out(trail), f"no clock had run out on {event.name}")


def _halted(trail: Trail, event: ev.Halted) -> None:
    fight = trail.fight
    trail.require_started()
    if event.how == "paused":
        require(not fight.halt and trail.is_carried("pause"), "neither every side nor a proctor paused it")
    if event.how == "paused" or trail.ruling("adjourn"):
        require(not event.silent, "it blames someone for a halt that was asked for")
        return
    if blind.halts_for_reveals(trail):
        require(has_run_out(trail), "it was too soon to adjourn")
        blind.halted(trail, event)
        return
    are_cut_off = is_running(trail) and event.silent and set(event.silent) <= set(cut_off(fight))
    if are_cut_off and not old.had_no_halt_for_the_cut_off(fight):
        return
    excused = nobody_moved(fight) or (fight.woken and fight.phase is Phase.ORDERS)
    waited = is_abandoned(trail) or (has_run_out(trail) and excused)
    require(waited, "it was too soon to adjourn")
    blamed, owing = set(event.silent), set(silent(trail))
    require(blamed == owing if trail.whole else blamed <= owing, "it blames the wrong people for the silence")


def _stood(trail: Trail, event: ev.Stood) -> None:
    fight, ruling = trail.fight, trail.ruling("extend")
    if ruling or event.why == "extended":
        as_ruled = ruling and event.why == "extended" and ruling.detail == span(event.time)
        require(as_ruled and event.time > 0, "no ruling gives that much time")
        return
    if event.why == "post":
        posting = any(not pen.pose for pen in fight.pens.values()) and not old.had_no_wait_for_posts(fight)
        require(posting and 0 < event.time <= POST_WAIT - fight.post_wait, "no post was owed that much time")
        return
    most = max(0, trail.time - fight.waiting_since)
    if event.why == "away":
        most = max(most, trail.at - min(fight.last_at, trail.public[-1][0].at))
    require(0 <= event.time <= most, "it gives back more time than had passed")

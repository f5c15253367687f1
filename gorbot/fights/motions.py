"""What the fighters decide among themselves: draws, pauses, resuming, and claiming an abandoned fight."""

from gorbot.base.notes import Refusal
from gorbot.base.text import DAY, MINUTE, span
from gorbot.fights import events as ev
from gorbot.fights import unrevealed
from gorbot.fights.draft import Draft
from gorbot.fights.entering import require_started
from gorbot.fights.flow import end, put_out
from gorbot.fights.state import Fight, Phase
from gorbot.fights.voices import holdouts, voters

CLAIM_AFTER = DAY


def _check(fight: Fight, motion: ev.Motion) -> None:
    if fight.phase is Phase.CHALLENGE:
        raise Refusal("fight.not_started", fight=fight.id, names=fight.awaited())
    if motion == "pause" and fight.halt:
        raise Refusal("fight.halted", fight=fight.id, how=fight.halt)
    if motion == "resume" and not fight.halt:
        raise Refusal("resume.not_halted", fight=fight.id, names=fight.awaited()[:8])


def vote(draft: Draft, name: str, motion: ev.Motion) -> None:
    if motion != "draw":
        unrevealed.require_none_awaited(draft.fight)
    _check(draft.fight, motion)
    if (motion, name) not in draft.fight.votes:
        draft.add(ev.Voted(name=name, motion=motion))
    elif waiting := holdouts(draft.fight, voters(draft.fight, motion)):
        raise Refusal("vote.again", motion=motion, names=waiting[:8])
    if not holdouts(draft.fight, voters(draft.fight, motion)):
        _carry(draft, motion)


def impose(draft: Draft, by: str, motion: ev.Motion) -> None:
    _check(draft.fight, motion)
    draft.add(ev.Ruled(by=by, ruling=motion))
    _carry(draft, motion)


def _carry(draft: Draft, motion: ev.Motion) -> None:
    if motion == "draw":
        end(draft, "draw")
    else:
        draft.add(ev.Halted(how="paused") if motion == "pause" else ev.Resumed())


def is_barred_from_claiming(fight: Fight, side: str) -> bool:
    """Say whether a side abandoned the fight and is behind, and so may not win by outwaiting the other."""
    left_it = any(fight.sides.get(name) == side for name in fight.abandoned)
    return left_it and fight.points_of(side) < max(map(fight.points_of, set(fight.sides.values())))


def claim(draft: Draft, name: str) -> None:
    fight = draft.fight
    if fight.awaits_reveals:
        _claim_reveals(draft, name)
        return
    require_started(fight)
    stalling = [other for other in fight.stalling if other not in fight.fates]
    side = fight.players[name].side
    if not fight.halt or not stalling or any(fight.players[other].side == side for other in stalling):
        raise Refusal("claim.nothing" if fight.halt else "claim.running", fight=fight.id)
    if is_barred_from_claiming(fight, side):
        raise Refusal("claim.behind", fight=fight.id)
    if left := _left_to_wait(draft):
        raise Refusal("claim.early", names=stalling, left=left)
    draft.add(ev.Claimed(name=name))
    put_out(draft, stalling, "forfeited")
    if not fight.rules.ending(draft.fight.game, fight.sides):
        draft.add(ev.Resumed())


def _claim_reveals(draft: Draft, name: str) -> None:
    fight = draft.fight
    if name not in unrevealed.claimants(fight):
        raise Refusal("claim.unrevealed", fight=fight.id, names=fight.awaited()[:8])
    if left := _left_to_wait(draft):
        raise Refusal("claim.reveal_early", names=fight.awaited()[:8], left=left)
    draft.add(ev.Claimed(name=name))
    unrevealed.fell_withholders(draft)


def _left_to_wait(draft: Draft) -> str:
    left = draft.fight.stalling_since + CLAIM_AFTER - draft.around.now
    return span(left + -left % MINUTE) if left > 0 else ""

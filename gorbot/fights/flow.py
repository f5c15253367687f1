"""`decide`: run one command, then carry the fight as far as it can go without more input."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from gorbot.base.notes import note
from gorbot.base.text import MINUTE
from gorbot.fights import events as ev
from gorbot.fights.deeds import is_a_deed, shows_its_seal
from gorbot.fights.dice import SealedDice
from gorbot.fights.draft import Draft, Step, Surroundings, run
from gorbot.fights.state import Fight, Phase
from gorbot.fights.writing.talk import tell_unmarked
from gorbot.journal.chain import digest
from gorbot.rules.model import Due, Ending, Fate, Lapse, Mode, Score, as_journalled

Command: TypeAlias = Callable[[Draft], None]

MISSES_TO_FORFEIT = 3
MAX_WORK = 500  # steps times fighters, in one decision: about 30 ms
GRACE = 10 * MINUTE  # clocks wait this long each round for a fighter who is disconnected


def decide(fight: Fight, command: Command, around: Surroundings) -> list[Step]:
    """Run a command, and give the entries that it leads to. A Refusal leaves none."""
    draft = Draft(fight, around)
    command(draft)
    if not (draft.steps and all(ev.is_passing(step.entry.event) for step in draft.steps)):
        settle(draft)  # else chatter would hurry a fight between bots along
    if draft.fight.phase not in (Phase.CHALLENGE, Phase.OVER) and _owes_a_seal(fight, draft.steps):
        draft.add(ev.Sealed())
    return draft.steps


def _owes_a_seal(before: Fight, steps: Sequence[Step]) -> bool:
    """Say whether a deed comes after the last seal that these steps show to the channel."""
    owed = False
    for entry, after in steps:
        owed = (owed or is_a_deed(entry.event, before, after)) and not shows_its_seal(entry.event)
        before = after
    return owed


def settle(draft: Draft) -> None:
    while draft.fight.phase is not Phase.OVER and _advance(draft):
        pass
    fight = draft.fight
    running = not fight.halt and all(end <= draft.around.now for end in grace_ends(fight))
    if fight.phase is not Phase.OVER and running != (fight.stopped_at is None):
        draft.add(ev.Clocked(running=running))


def grace_ends(fight: Fight) -> list[int]:
    return [
        since + GRACE - fight.grace_used.get(name, 0)
        for name, since in fight.absent.items()
        if name in fight.players and name not in fight.fates and name not in fight.automatic
    ]


def ready(fight: Fight) -> bool:
    """Say whether the exchange has all the orders that it is going to get."""
    secret = any(due.mode is Mode.SECRET for due in fight.dues)
    return (secret or not fight.dues) and not fight.owing(Mode.SECRET)


def _advance(draft: Draft) -> bool:
    """Take one step, if there is one to take."""
    fight = draft.fight
    if fight.phase is Phase.CHALLENGE:
        if not fight.awaited():
            draft.play(ev.Cause(step="start", now=draft.time))
        return draft.fight is not fight
    if ending := fight.rules.ending(fight.game, fight.sides):
        finish(draft, ending)
    elif fight.is_a_standoff():
        end(draft, "draw", reason=draft.say(note("end.standoff", rounds=fight.idle_rounds)))
    elif fight.halt and not fight.awaits_reveals:
        return False
    elif fight.phase is Phase.WRITING:
        _advance_writing(draft)
    elif fight.phase is Phase.REVEAL:
        _advance_reveals(draft)
    elif fight.arriving:
        draft.play(ev.Cause(step="admit", now=draft.time, name=fight.arriving[0]))
    elif gone := [
        n for n, count in fight.misses.items() if count >= MISSES_TO_FORFEIT and n not in fight.fates
    ]:
        put_out(draft, gone, "forfeited")
    elif due := unattended(fight):
        if _has_room(draft):
            _play_for(draft, due)
    elif ready(fight) and not _has_resolved(draft):
        close_orders(draft, {})
    return draft.fight is not fight


def unattended(fight: Fight) -> Due | None:
    """Give the next order that the bot owes on a fighter's behalf, if there is one."""
    return next((due for due in fight.dues if not due.optional and _plays_itself(fight, due.name)), None)


def _has_room(draft: Draft) -> bool:
    """Say whether this decision has time for one more step. What does not fit is left to the next tick."""
    played = sum(
        isinstance(step.entry.event, ev.Played) and step.entry.event.cause.step == "act"
        for step in draft.steps
    )
    return played * len(draft.fight.players) < MAX_WORK


def _has_resolved(draft: Draft) -> bool:
    """Say whether this decision has resolved a round. One is the limit, or bots would outrun the channel."""
    return any(
        isinstance(e := step.entry.event, ev.Played) and e.cause.step == "resolve" for step in draft.steps
    )


def _plays_itself(fight: Fight, name: str) -> bool:
    if name not in fight.automatic and name not in fight.standing_orders:
        return False
    return not fight.has_moved(name) and bool(
        name in fight.automatic or fight.standing_reading(fight.game, name)
    )


def _play_for(draft: Draft, due: Due) -> None:
    fight, name = draft.fight, due.name
    if fight.terms.blind and name in fight.locked:
        draft.add(
            ev.Committed(name=name, round=fight.round, text="", digest=digest(fight.locked[name].revealed))
        )
        return
    dice = SealedDice(fight.seed, drawn=0, purpose=f"choice {fight.length}")
    # Anyone can run the habit-finder on the rounds so far, and so foresee it. It is kept for practice.
    contested = len({player.side for player in fight.players.values() if not player.npc}) > 1
    history = () if contested else fight.history
    reading = fight.standing_reading(fight.game, name) or fight.rules.choose(fight.game, name, history, dice)
    order = as_journalled(reading.order)
    if due.mode is not Mode.SECRET:
        draft.play(ev.Cause(step="act", now=draft.time, name=name, order=order))
        return
    text = (
        f"{fight.id} R{fight.round} {name} {reading.label} {draft.around.salt()}" if fight.terms.blind else ""
    )
    draft.add(
        ev.Locked(name=name, round=fight.round, text="", revealed=text, order=order, label=reading.label)
    )


def close_orders(draft: Draft, lapses: Mapping[str, Lapse]) -> None:
    """Stop waiting for moves, and go on to the reveals in a blind fight, or else to the writing."""
    fight = draft.fight
    lapses = {**fight.lapses, **lapses}
    if fight.terms.blind and fight.phase is Phase.ORDERS:
        digests = {name: commitment.digest for name, commitment in fight.commitments.items()}
        draft.add(ev.Unblinded(round=fight.round, digests=digests, lapses=lapses))
        return
    writers = fight.rules.writers(fight.game) if fight.terms.poses else ()
    excused = {*lapses, *fight.automatic, *fight.written, *fight.closing_poses()}
    writing = tuple(name for name in writers if name not in excused)
    draft.add(ev.Cued(round=fight.round, writers=writing, lapses=lapses))


def _advance_reveals(draft: Draft) -> None:
    if not draft.fight.owing(Mode.SECRET):
        close_orders(draft, {})


def _advance_writing(draft: Draft) -> None:
    tell_unmarked(draft)
    fight = draft.fight
    if uncalled := fight.uncalled():
        why = run(fight, resolution(draft))[0].why
        for caller in uncalled:
            group = fight.groups()[caller]
            text = " ".join(draft.say(fact) for fact in why if not fact.about or set(fact.about) & set(group))
            if caller in fight.absent:
                if not fight.unwritten():
                    draft.add(ev.Dismissed(name=caller, office="caller", why="vanished"))
            elif fight.briefs.get(caller) != text:
                draft.add(ev.Briefed(name=caller, text=text))
    elif not fight.unwritten() and not fight.closing_poses():
        draft.play(resolution(draft))


def resolution(draft: Draft) -> ev.Cause:
    fight = draft.fight
    orders = {name: fight.locked[name].order for name in sorted(fight.locked)}
    feeds_dice = fight.terms.blind and fight.rules.rolls_dice
    secrets = {name: fight.locked[name].revealed for name in orders} if feeds_dice else {}
    lapses = dict(sorted(fight.lapses.items()))
    return ev.Cause(step="resolve", now=draft.time, orders=orders, lapses=lapses, secrets=secrets)


def resolve_briefed(draft: Draft) -> bool:
    """Resolve the round now if a caller or the host knows its outcome, so that nobody can leave to avoid it.

    Give False if that has decided the fight.
    """
    if (draft.fight.briefs or draft.fight.is_cast()) and draft.fight.phase is Phase.WRITING:
        draft.play(resolution(draft))
        return draft.fight.rules.ending(draft.fight.game, draft.fight.sides) is None
    return True


def put_out(draft: Draft, names: Sequence[str], fate: Fate, slain: bool = False) -> None:
    """Put these fighters out in one go, so that none of them wins by being listed last."""
    if all(name in draft.fight.arriving for name in names) or resolve_briefed(draft):
        for name in names:
            if name not in draft.fight.fates:
                leave(draft, name, fate, slain)


def leave(draft: Draft, name: str, fate: Fate, slain: bool = False) -> None:
    entered = name not in draft.fight.arriving
    draft.add(ev.Left(name=name, fate=fate, slain=slain))
    if entered:
        draft.play(ev.Cause(step="remove", now=draft.time, name=name, fate=fate))


def winners(fight: Fight, ending: Ending) -> tuple[str, ...]:
    """Name the winning side, less those who gave up or ran. Before format 3 they shared its win."""
    side = [n for n in fight.players if fight.sides[n] == ending.side and fight.fates.get(n) != "withdrawn"]
    stayed = [n for n in side if fight.fates.get(n) not in ("yielded", "forfeited", "fled")]
    return tuple(stayed if stayed and fight.format > 2 else side)  # a judge may find for a side that has gone


def finish(draft: Draft, ending: Ending) -> None:
    reason = draft.say(ending.reason) if ending.reason else ""
    end(draft, ending.how, winners(draft.fight, ending), reason=reason)


def end(draft: Draft, how: ev.How, won: tuple[str, ...] = (), by: str = "", reason: str = "") -> None:
    fight = draft.fight
    fates, score = dict(fight.fates), final_score(fight)
    draft.add(ev.Ended(how=how, winners=won, fates=fates, by=by, reason=reason, seed=fight.seed, score=score))


def final_score(fight: Fight) -> tuple[Score, ...]:
    return () if fight.game is None else tuple(fight.rules.score(fight.game))

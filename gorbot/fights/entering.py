"""Getting into a fight and out of it."""

from collections.abc import Collection, Sequence

from gorbot.base.notes import Refusal, note
from gorbot.base.text import DAY, span
from gorbot.fights import events as ev
from gorbot.fights.dice import SealedDice, acceptance_text, dice_text
from gorbot.fights.draft import Draft, Step, Surroundings, run
from gorbot.fights.flow import end, leave, put_out, resolve_briefed, settle
from gorbot.fights.officials import nominate_caller
from gorbot.fights.state import Fight, Phase
from gorbot.fights.voices import holdouts
from gorbot.rules.model import MAX_FIGHTERS, Moment

MAX_MUSTER = 7 * DAY
MAX_STIRS = 3  # for each fighter, so that nobody can use up another's
MAX_SEATS = 200  # over the whole fight, the fallen too


def challenge(opened: ev.Opened, seed: str, caller: str | None, around: Surroundings) -> list[Step]:
    draft = Draft.opening(opened, around)
    draft.add(ev.Seeded(seed=seed))
    if caller:
        nominate_caller(draft, opened.by, caller)
    settle(draft)
    return draft.steps


def require_started(fight: Fight) -> None:
    if fight.phase is Phase.CHALLENGE:
        raise Refusal("fight.not_started", fight=fight.id, names=fight.awaited())
    if fight.phase is Phase.OVER:
        raise Refusal("fight.over", fight=fight.id)


def require_under_way(fight: Fight) -> None:
    require_started(fight)
    if fight.halt:
        raise Refusal("fight.halted", fight=fight.id, how=fight.halt)


def accept(draft: Draft, player: ev.Player, text: str) -> None:
    draft.add(ev.Accepted(player=player, text=acceptance_text(text)))


def decline(draft: Draft, name: str) -> None:
    end(draft, "declined", by=name)


def unlist(draft: Draft) -> None:
    draft.add(ev.Unlisted())


def muster(draft: Draft, name: str, time: int) -> None:
    fight = draft.fight
    if fight.kind != "battle" or fight.phase is not Phase.CHALLENGE or fight.players[name].kit is not None:
        raise Refusal("muster.not_now")
    if fight.lapses_at + time > MAX_MUSTER + DAY:
        raise Refusal("muster.too_long", limit=span(MAX_MUSTER))
    draft.add(ev.Mustered(name=name, time=time))


def add_luck(draft: Draft, name: str, text: str) -> None:
    fight = draft.fight
    if not fight.rules.rolls_dice:
        raise Refusal("luck.no_dice", fight=fight.id)
    # A caller is told the rolls before they are journalled.
    if fight.rolled or fight.briefs or fight.dice_are_cast():
        raise Refusal("luck.too_late")
    if fight.stirred.count(name) >= MAX_STIRS:
        raise Refusal("luck.enough", limit=MAX_STIRS)
    if not dice_text(text):
        raise Refusal("luck.no_words")
    draft.add(ev.Lucked(name=name, text=dice_text(text)))


def require_joinable(fight: Fight) -> None:
    if fight.part_of:
        raise Refusal("join.arranged", fight=fight.id, id=fight.part_of)
    if fight.joining == "closed":
        raise Refusal("join.agreed_closed" if fight.terms.join == "closed" else "join.closed", fight=fight.id)


def yet_to_admit(fight: Fight, agreed: Collection[str]) -> list[str]:
    """List those whose word a newcomer still needs. A duel becomes a brawl only by that of every person in it."""
    if fight.kind == "duel":
        return [name for name, player in fight.players.items() if not player.npc and name not in agreed]
    return holdouts(fight, agreed)


def join(draft: Draft, player: ev.Player, admitted_by: tuple[str, ...] = ()) -> None:
    join_together(draft, [player], admitted_by)


def join_together(draft: Draft, players: Sequence[ev.Player], admitted_by: tuple[str, ...] = ()) -> None:
    fight = draft.fight
    require_under_way(fight)
    if len(fight.standing()) + len(players) > MAX_FIGHTERS or len(fight.players) + len(players) > MAX_SEATS:
        raise Refusal("join.full", fight=fight.id, limit=MAX_FIGHTERS)
    # Try it now, so that one who must wait for the next round cannot be turned away then.
    game, moment = fight.game, Moment(SealedDice("", purpose="trial"), draft.time)
    for arrival in (*(fight.players[name] for name in fight.arriving), *players):
        game = fight.rules.admit(game, arrival.entrant(), moment).state
    for player in players:
        draft.add(ev.Joined(player=player, admitted_by=admitted_by))


def withdraw(draft: Draft, name: str) -> None:
    fight = draft.fight
    if name not in fight.arriving and (name in fight.acted or fight.rolled):
        raise Refusal("withdraw.too_late")
    require_unbound(fight, name)
    if fight.briefs and name not in fight.arriving:
        if resolve_briefed(draft):
            draft.whisper(name, note("withdraw.briefed"))
    elif fight.phase is Phase.CHALLENGE or _leaves_no_fight(draft, name):
        end(draft, "withdrawn", by=name)
    else:
        leave(draft, name, "withdrawn")


def _leaves_no_fight(draft: Draft, name: str) -> bool:
    """Say whether this withdrawal would end the fight with nobody beaten, since no other side ever moved."""
    fight = draft.fight
    if name in fight.arriving:
        return False
    game = run(fight, ev.Cause(step="remove", now=draft.time, name=name, fate="withdrawn"))[0].state
    ending = fight.rules.ending(game, fight.sides)
    return ending is not None and all(fight.players[other].side == ending.side for other in fight.acted)


def give_up(draft: Draft, name: str) -> None:
    require_started(draft.fight)
    require_unbound(draft.fight, name)
    put_out(draft, [name], "yielded")


def require_unbound(fight: Fight, name: str) -> None:
    """Refuse to let a fighter leave ahead of a blind round whose outcome the host can see."""
    if fight.is_bound(name):
        raise Refusal("blind.dice_cast", round=fight.round)


def automate(draft: Draft, name: str) -> None:
    fight = draft.fight
    require_under_way(fight)
    if not fight.rules.can_play_itself:
        raise Refusal("auto.unsupported")
    if name in fight.automatic:
        raise Refusal("auto.already")
    held = fight.locked.get(name)
    if (held and held.lacking) or (name in fight.commitments and not held):
        raise Refusal("auto.mid_move")
    draft.add(ev.Automated(name=name))

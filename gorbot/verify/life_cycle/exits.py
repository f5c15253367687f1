"""Why a fighter left, and why a fight ended when the rules had not ended it."""

from gorbot.fights import events as ev
from gorbot.fights.flow import MISSES_TO_FORFEIT
from gorbot.fights.motions import CLAIM_AFTER, is_barred_from_claiming
from gorbot.fights.state import Phase
from gorbot.verify import old_formats as old
from gorbot.verify.life_cycle import blind, clocks
from gorbot.verify.life_cycle.trail import Trail, require


def missed_too_many(trail: Trail) -> list[str]:
    fight = trail.fight
    return [n for n, count in fight.misses.items() if count >= MISSES_TO_FORFEIT and n not in fight.fates]


def note_who_may_forfeit(trail: Trail) -> None:
    fight = trail.fight
    trail.forfeiting.update(missed_too_many(trail))
    if old.had_no_claim_entries(fight) and _claimants(trail):
        trail.forfeiting.update(_stalling(trail))
    elif fight.abandoned and clocks.is_abandoned(trail):
        trail.forfeiting.update(fight.abandoned.intersection(clocks.silent(trail)))


def _stalling(trail: Trail) -> list[str]:
    return [name for name in trail.fight.stalling if name not in trail.fight.fates]


def _claimants(trail: Trail) -> list[str]:
    """Give those who may claim a fight that another side has left for a day."""
    fight = trail.fight
    stalling = {fight.sides.get(name) for name in _stalling(trail)}
    if not (fight.halt and stalling) or fight.awaits_reveals or trail.at < fight.stalling_since + CLAIM_AFTER:
        return []
    waiting = (fight.players[name] for name in fight.standing() if fight.sides[name] not in stalling)
    return [one.name for one in waiting if not (one.npc or is_barred_from_claiming(fight, one.side))]


def claimed(trail: Trail, event: ev.Claimed) -> None:
    entitled = blind.claimants(trail) if trail.fight.awaits_reveals else _claimants(trail)
    require(event.name in entitled, f"{event.name} had no claim to make")
    if not trail.fight.awaits_reveals:
        trail.forfeiting.update(_stalling(trail))


def left(trail: Trail, event: ev.Left) -> None:
    fight, name = trail.fight, event.name
    trail.require_started()
    if ruling := trail.ruling("eject"):
        require((name, event.fate) == (ruling.name, "withdrawn"), "it is not what was ruled")
    elif event.slain:
        _require_may_be_slain(trail, event)
    elif fight.halted_for_reveals and event.fate in ("down", "captured"):
        blind.fell(trail, event)
    elif event.fate == "forfeited":
        note_who_may_forfeit(trail)
        otherwise = f"{name} had neither missed enough turns nor abandoned the fight"
        require(name in trail.forfeiting, "nobody had claimed the fight" if _claimants(trail) else otherwise)
    else:
        trail.require_standing(name)
        require(not fight.players[name].npc, "the bot's own fighters never give up")
        require(event.fate in ("yielded", "withdrawn"), f"only the rules can leave a fighter {event.fate}")
        if name not in fight.arriving:
            _require_may_leave(trail, name, withdraws=event.fate == "withdrawn")


def _require_may_be_slain(trail: Trail, event: ev.Left) -> None:
    """The fall itself is in another journal, and is taken on trust."""
    fight, name = trail.fight, event.name
    trail.require_standing(name)
    set_aside = fight.format > 2 and fight.halt == "adjourned" and not fight.awaits_reveals
    require(set_aside and event.fate == "forfeited", f"{name} could not have fallen in another fight")
    require(not fight.players[name].npc, "the bot's own fighters are in no other fight")
    known = name not in fight.arriving and fight.phase is Phase.WRITING and (fight.briefs or fight.is_cast())
    require(not known, f"{name} leaves ahead of a round that was already fixed")


def _require_may_leave(trail: Trail, name: str, withdraws: bool) -> None:
    fight = trail.fight
    require(
        not withdraws or not (name in fight.acted or fight.rolled), f"it was too late for {name} to withdraw"
    )
    require(not fight.dice_are_cast(), f"{name} leaves ahead of dice that were already fixed")
    bound = fight.is_cast() and name in trail.posted and not old.lapsed_bad_reveals(fight)
    require(not bound, f"{name} leaves ahead of a round that was already fixed")
    briefed = fight.briefs and not old.let_known_blows_be_dodged(fight)
    require(not briefed, f"{name} leaves ahead of a blow that a caller knew of")


def ended(trail: Trail, event: ev.Ended) -> None:
    fight = trail.fight
    require(set(event.unrated) <= set(fight.players), "it leaves unrated someone who did not fight")
    if fight.game is not None and fight.rules.ending(fight.game, fight.sides):
        return  # replay.py has compared it
    require(event.how == "draw" or not trail.ruling("draw"), "it is not what was ruled")
    challenge = fight.phase is Phase.CHALLENGE
    if event.how == "void":
        trail.require_neutral(event.by)
    elif event.how == "declined":
        require(challenge and event.by in fight.players, "there was no challenge to decline")
    elif event.how == "withdrawn":
        require(event.by in fight.players or (challenge and event.by == fight.opened_by), "nobody withdrew")
        _require_may_leave(trail, event.by, withdraws=True)
    elif challenge:
        unanswered = any(player.kit is None for player in fight.players.values())
        lapsed = event.how == "lapsed" and unanswered and trail.time >= fight.lapses_at
        require(lapsed, "the challenge had not lapsed")
    else:
        agreed = event.how == "draw" and (trail.is_carried("draw") or fight.is_a_standoff())
        lapsed = trail.is_left_too_long() and event.how == ("draw" if fight.fallen() else "lapsed")
        require(agreed or not (trail.whole and blind.may_fall(trail)), "whoever had not revealed was to fall")
        require(agreed or lapsed, "no vote, ruling or clock ends the fight so")

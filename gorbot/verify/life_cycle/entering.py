"""The challenge, its answer, the words that feed the dice, and those who come later."""

from gorbot.base.text import DAY, SECOND
from gorbot.fights import events as ev
from gorbot.fights.dice import dice_text
from gorbot.fights.entering import MAX_MUSTER, MAX_STIRS, yet_to_admit
from gorbot.fights.state import Phase
from gorbot.transcripts.shipped import false_name
from gorbot.verify import old_formats as old
from gorbot.verify.life_cycle.trail import Trail, refuse, require


def opened(trail: Trail, event: ev.Opened) -> None:
    rules, terms = trail.fight.rules, event.terms
    refuse(false_name(event))
    refuse(old.wrong_version(event))
    require(event.contest in rules.kinds, f"these rules have no {event.contest}")
    require(rules.allows_blind() or not terms.blind, "these rules cannot be played blind")
    require(terms.clock is None or terms.clock >= SECOND, "no clock is so short")
    sides = {player.name for player in event.players if player.side == player.name}
    require(len(event.players) == len(sides) == 2, "a challenge is between two fighters")
    for player in event.players:
        require(not player.npc or terms.stakes == "spar", "the bot only spars")
        may_be_ready = player.npc or player.name == event.by or event.part_of
        require(player.kit is None or may_be_ready, f"{player.name} is entered without accepting")


def accepted(trail: Trail, event: ev.Accepted) -> None:
    player, seat = event.player, trail.fight.players.get(event.player.name)
    require(seat and seat.kit is None, f"{player.name} had no challenge to answer")
    require(player.side == player.name and not player.npc, "it is not the fighter who was challenged")
    require(player.kit is not None, "it does not say what the fighter brings")
    refuse(old.wrong_acceptance(trail.fight, event.text))
    _check_dice_text(trail, event.text)


def luck(trail: Trail, event: ev.Lucked) -> None:
    fight = trail.fight
    trail.require_standing(event.name)
    require(fight.rules.rolls_dice, "these rules have no dice")
    require(not (fight.briefs or fight.dice_are_cast()), "it changes dice that were already fixed")
    require(fight.stirred.count(event.name) < MAX_STIRS, f"{event.name} had no luck left to add")
    require(event.text, "it adds no words")
    _check_dice_text(trail, event.text)


def _check_dice_text(trail: Trail, text: str) -> None:
    if old.fed_dice_as_typed(trail.fight):
        plain = old.could_be_typed(text)
    else:
        plain = text == dice_text(text) or trail.lacks(text)
    require(plain, "its text feeds the dice, and holds spaces or marks that the bot would have taken out")


def mustered(trail: Trail, event: ev.Mustered) -> None:
    fight = trail.fight
    asked = fight.kind == "battle" and fight.phase is Phase.CHALLENGE
    require(asked and fight.players[event.name].kit is None, f"{event.name} had no army to muster")
    require(0 < event.time <= MAX_MUSTER + DAY - fight.lapses_at, "no muster takes that long")


def joined(trail: Trail, event: ev.Joined) -> None:
    fight, player, last = trail.fight, event.player, trail.just()
    trail.require_under_way()
    require(player.name not in fight.players, f"{player.name} was in the fight already")
    require(player.name not in fight.officials, f"{player.name} was its caller or judge")
    fielded = trail.ruling("npc") or (player.npc and isinstance(last, ev.Joined) and last.player.npc)
    require(player.npc == bool(fielded), "the bot's fighters, and no others, are brought on by a ruling")
    if player.npc:
        return
    was_a_duel = fight.opened_as == "duel"
    is_closed = fight.joining == "closed" or (was_a_duel and old.let_no_duel_grow(fight))
    require(not is_closed, "nobody could join this fight")
    if ruling := trail.ruling("admit"):
        admitted = not was_a_duel and (ruling.detail, (ruling.by,)) == (player.name, event.admitted_by)
    elif fight.joining == "ask":
        admitted = bool(event.admitted_by) and not yet_to_admit(fight, event.admitted_by)
    else:
        admitted = not event.admitted_by
    require(admitted, f"{player.name} was not admitted as the terms require")

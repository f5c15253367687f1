"""One command for each kind of thing that a ruleset lets a character keep: `!army`, `!ship`, `!sheet`."""

import re
from contextlib import suppress
from functools import partial

from gorbot.base.notes import Note, Refusal
from gorbot.base.text import pick, squash
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine.enrolling import character_of
from gorbot.rules.model import Keepable, Owner
from gorbot.rules.packs import Pack
from gorbot.rules.registry import LATEST

_RULES_TERM = re.compile(r"\brules\s*=\s*(\S+)", re.IGNORECASE)
_SCENE_TERM = re.compile(r"\bscene\s*=.*?(?=\s[\w-]+\s*=|$)", re.IGNORECASE)
_IDLE = re.compile(r"^(?:set|show|edit)\b\s*", re.IGNORECASE)


def keep(request: Request, thing: Keepable) -> None:
    if not thing.usual_pack and (shown := _in_fight(request, thing)):
        request.reply(shown)
        return
    pack, text = _pack_meant(request, thing)
    characters, now = request.engine.characters, request.engine.clock()
    character = character_of(request.engine, request.network, request.user)
    text = _SCENE_TERM.sub(
        lambda term: request.engine.cited(request.network, character.person, term[0]), text
    )
    kept = pack.rules.keep(pack.name, Owner(character.name, characters.belongings(character.id, now)), text)
    if kept.data is not None:
        request.require_proof_to_change(character)
        characters.keep(character.id, thing.kind, kept.name, kept.data, now)
    elif kept.name:
        request.require_proof(character)
        characters.discard(character.id, thing.kind, kept.name)
    request.reply(kept.answer)


def _in_fight(request: Request, thing: Keepable) -> Note | None:
    """Describe what a named fighter, or else the asker, has brought to an open fight."""
    named = which_fight.named_fight(request)
    if squash(request.args) in map(squash, request.engine.library.packs):
        return None
    own = request.engine.open_fights.of(request.person)
    for sitting in [named] if named else [*own, *which_fight.watched_fights(request)]:
        fight, name = sitting.fight, None
        with suppress(Refusal):
            name = sitting.names().find(request.args) if request.args else request.fighter_name(sitting)
        player = fight.players.get(name or "")
        if player and fight.rules.keeps == thing and (player.kit is not None or request.args):
            return fight.rules.brought(
                fight.id, player.name, None if player.kit is None else player.entrant()
            )
    return None


def _pack_meant(request: Request, thing: Keepable) -> tuple[Pack, str]:
    """Give the pack that is named, else that of the user's fight, else the channel's, and the remaining words."""
    packs = {name: pack for name, pack in request.engine.library.packs.items() if pack.rules.keeps == thing}
    text = request.args
    if term := _RULES_TERM.search(text):
        text = _RULES_TERM.sub("", text).strip()
        if thing.usual_pack:
            return pick("rules", term[1], packs), text
    if not thing.usual_pack:  # then the words begin with a pack, and never with a name that the player chose
        by_key = {squash(name): pack for name, pack in packs.items()}
        text = _IDLE.sub("", text)
        parts = [*([term[1]] if term else []), *text.split()]
        for size in (2, 1):  # "anorak c" as well as "anorak-c"
            if pack := by_key.get(squash(" ".join(parts[:size]))):
                return pack, _IDLE.sub("", " ".join(parts[size:]))
    usual = request.network.room(request.channel).defaults.get("rules", "").lower()
    fought = (sitting.fight.pack for sitting in which_fight.own_fights(request))
    implied = [name for name in (*fought, usual, thing.usual_pack) if name in packs]
    if term or not implied:
        raise Refusal(f"{thing.kind}.which", example=thing.example.split()[1], packs=list(packs))
    return packs[implied[0]], text


COMMANDS = tuple(
    Command(thing.kind, partial(keep, thing=thing), thing.example, thing.aliases, takes="[details]")
    for thing in dict.fromkeys(ruleset.keeps for ruleset in LATEST.values())
    if thing
)

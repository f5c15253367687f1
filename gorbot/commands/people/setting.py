"""The `!set` command, which shows and changes a channel's settings."""

import re

from gorbot.base.notes import Refusal, note
from gorbot.base.text import clip, span
from gorbot.commands.request import Command, Request
from gorbot.config.settings import Room
from gorbot.engine import permissions
from gorbot.engine.rooms import OWN_KEYS, PERIODS, REWARDS
from gorbot.parsing import terms
from gorbot.rules.typed_terms import check_known, split_terms

MAX_VALUE = 60

# The value of `prefix=` may be `,` or `=`, so it is read apart from the other terms.
_PREFIX = re.compile(r"""\bprefix\s*=\s*["“']?([^\s"”']+)["”']?""", re.IGNORECASE)


def set_(request: Request) -> None:
    network, channel = request.network, request.channel or ""
    typed = _typed(request)
    if not typed:
        _show(request, channel)
        return
    permissions.require_presiding(network, request.user, channel)
    if "rated" in typed and (own := request.engine.open_fights.fighting(request.person)):
        raise Refusal("set.fighting", fight=own.fight.id)
    changes = network.rooms.changes(channel)
    if "rewards" in typed and typed["rewards"].lower() == "default":
        changes = {key: value for key, value in changes.items() if key not in REWARDS}
    elif set(typed) & set(REWARDS):
        changes.pop("rewards", None)  # giving a figure turns them on
    network.rooms.change(
        channel, {key: value for key, value in (changes | typed).items() if value.lower() != "default"}
    )
    listed = [f"{key}={value}" for key, value in typed.items()]
    network.rooms.record(channel, request.user, "set", " ".join(listed))
    request.announce(channel, note("set.done", by=request.user.nick, channel=channel, settings=listed))


def _typed(request: Request) -> dict[str, str]:
    text = re.sub(r"(?i)\b(?:rewards|defaults)\.(?=[a-z])", "", request.args)
    named, typed = split_terms(_PREFIX.sub("", text))
    if prefix := _PREFIX.search(text):
        typed["prefix"] = prefix[1]
    packs = request.engine.library.packs.values()
    check_known(
        typed,
        dict.fromkeys((*OWN_KEYS, *terms.COMMON, *(term for pack in packs for term in pack.rules.terms))),
    )
    key, _, value = named.partition(" ")
    if value or (named and typed):
        raise Refusal("command.usage", example=f"set {clip(key)}={clip(value) or 'VALUE'}")
    for key, value in typed.items():
        if len(value) > MAX_VALUE:
            raise Refusal("terms.too_long", term=key, limit=MAX_VALUE)
    return typed


def _show(request: Request, channel: str) -> None:
    room, changed = request.network.room(channel), request.network.rooms.changes(channel)
    shown = {"rules": "gor", "stakes": "spar", **room.defaults, "prefix": room.prefix, "rated": room.rated}
    shown["pose_wait"] = span(room.pose_wait) if room.pose_wait else "off"
    shown["rewards"] = "on" if room.rewards else "off"
    shown |= {key: str(value) for key, value in room.rewards or ()}
    shown |= {key: span(getattr(room, key)) for key in PERIODS if getattr(room, key) != getattr(Room(), key)}
    shown |= {} if room.captives_challenge else {"captives_challenge": "off"}
    shown |= {} if room.roll else {"roll": "off"}
    shown |= {} if room.publish == "off" else {"publish": room.publish}
    listed = [f"{key}={value}" for key, value in shown.items()]
    here = note("set.changed", keys=list(changed)) if changed else ""
    request.reply(note("set.shown", channel=channel, settings=listed, changed=here))


COMMANDS = (Command("set", set_, "set stakes=honor clock=5m", ("settings",), "channel", takes="[settings]"),)

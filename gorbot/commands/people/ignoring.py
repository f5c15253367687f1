"""The commands by which an operator has the bot ignore a nuisance, and stop ignoring them."""

import re

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import DAY, clip, duration, span
from gorbot.commands.request import Command, Request
from gorbot.platforms.seam import User
from gorbot.store.channels import Ignore
from gorbot.store.people.visitors import Visitors

MAX_IGNORED = 200  # in one channel
MAX_MASK = 120
LONGEST = 365 * DAY
MAX_LISTED = 10

_FOR_GOOD = re.compile(r"|forever|for good|good|ever|always|perm\w*", re.IGNORECASE)


def _target(request: Request, typed: str) -> str:
    """Give the account or mask that a nick, a mask or `account=NAME` stands for."""
    network = request.network
    if len(typed) > MAX_MASK:
        raise Refusal("terms.too_long", term="mask", limit=MAX_MASK)
    if account := re.fullmatch(r"(?:account=|\$a:)([^@]+)", typed, re.IGNORECASE):
        return account[1]
    if pattern := network.link.read_pattern(typed):
        if not re.search(r"[^\W_]", typed):
            raise Refusal("ignore.everyone")
        return pattern
    user = network.link.user(typed)
    if user is None:
        if network.identities.has_account(typed):
            return typed
        owners = (one.person for one in request.engine.characters.called(network.name, typed) if one.person)
        for guest in map(Visitors(request.engine.db).get, owners):
            if guest and not (guest.nick or guest.rank):  # who has closed the page
                return network.link.pattern_for(User(0, typed, guest.origin, person=guest.person))
        raise Refusal("ignore.whom", nick=clip(typed))
    if network.presides(user, request.channel or ""):
        raise Refusal("ignore.proctor", nick=user.nick)
    return network.link.pattern_for(user)


def _time(one: Ignore, now: int) -> Note:
    return (
        note("ignore.for_time", time=span(round(one.until - now, -3)))
        if one.until
        else note("ignore.for_good")
    )


def ignore(request: Request) -> None:
    rooms, channel, now = request.network.rooms, request.channel or "", request.engine.clock()
    typed, _, time = request.args.partition(" ")
    ignored = rooms.ignored(channel)
    if not typed:
        listed = [
            note("ignore.one", name=one.label, time=_time(one, now)) for one in ignored[::-1][:MAX_LISTED]
        ]
        request.reply(
            note("ignore.list" if listed else "ignore.nobody", count=len(ignored), names=listed), private=True
        )
        return
    typed, time = typed.rstrip(":,"), re.sub(r"(?i)^for\s+", "", time.strip())
    until = None if _FOR_GOOD.fullmatch(time) else now + duration("ignore", time, LONGEST)
    added = Ignore(_target(request, typed), typed, until)
    others = [one for one in ignored if one.target != added.target]
    if len(others) >= MAX_IGNORED:
        raise Refusal("ignore.too_many", limit=MAX_IGNORED)
    rooms.set_ignored(channel, [*others, added])
    rooms.record(
        channel,
        request.user,
        "ignore",
        f"{typed} ({added.target}), {span(until - now) if until else 'for good'}",
    )
    request.announce(channel, note("ignore.done", by=request.user.nick, name=typed, time=_time(added, now)))


def unignore(request: Request) -> None:
    network, channel, typed = request.network, request.channel or "", request.args.strip().rstrip(":,")
    if not typed:
        raise Refusal("command.usage", example="unignore NICK")
    fold, ignored, user = network.link.fold, network.rooms.ignored(channel), network.link.user(typed)
    lifted = [one for one in ignored if fold(typed) in (fold(one.label), fold(one.target))]
    lifted = lifted or [one for one in ignored if user and network.link.matches(one.target, user)]
    if not lifted:
        raise Refusal("ignore.not_ignored", nick=clip(typed))
    network.rooms.set_ignored(channel, [one for one in ignored if one not in lifted])
    network.rooms.record(
        channel, request.user, "unignore", ", ".join(f"{one.label} ({one.target})" for one in lifted)
    )
    request.announce(
        channel, note("ignore.lifted", by=request.user.nick, names=[one.label for one in lifted][:8])
    )


COMMANDS = (
    Command("ignore", ignore, "ignore Rask 2h", takes="[name] [time]", who="operator", where="channel"),
    Command("unignore", unignore, "unignore Rask", takes="name", who="operator", where="channel"),
)

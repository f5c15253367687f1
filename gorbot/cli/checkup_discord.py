"""What `gorbot check` and `init` tell a host about their bot on Discord, with the cure for each fault."""

from collections.abc import Iterator, Mapping, Sequence

from gorbot.base.text import nearest
from gorbot.platforms.discord.server import Server
from gorbot.platforms.discord.survey import Channel, Survey, survey
from gorbot.platforms.retrying import Failure

NO_INTENT = (
    "Message Content Intent is OFF, so the bot cannot read what players write. It will run, but they must use "
    "slash commands, and write their actions in a box. Unless you mean that, switch it on, under Privileged "
    "Gateway Intents on the Bot page of Discord's developer portal, and save"
)
ENDPOINT = (
    "the application has an Interactions Endpoint URL, so no button or slash command can reach the bot. "
    "Clear it on the General Information page of Discord's developer portal"
)
_COPY = "Right-click a text channel, choose Copy Link, and put that in channels"


def check_network(server: Server, proctors: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Yield each thing that is tried, with what was wrong with it or None."""
    subject = f"network {server.name}"
    try:
        found = survey(server)
    except Failure as failure:
        yield subject, str(failure)
        return
    yield subject, ENDPOINT if found.has_endpoint else None
    served = [found.channels[one] for one in server.channels if one in found.channels]
    for channel in served:
        yield f"channel {channel}", missing_permissions(channel)
    for other in found.others:
        yield f"channel {other}", _not_served(other, found)
    roles = {number: name for channel in served for number, name in channel.roles.items()}
    for proctor in proctors if served else ():
        if problem := _matches_nobody(proctor, roles):
            yield f"proctor {proctor}", problem
    if not found.reads:  # a host may mean it, so it fails no check
        print(f"WARN  {subject}: {NO_INTENT}.", flush=True)


def missing_permissions(channel: Channel) -> str | None:
    if not channel.lacking:
        return None
    return (
        f"the bot lacks the permission{'s' * (len(channel.lacking) > 1)} {', '.join(channel.lacking)}. "
        "Allow that for the bot under Edit Channel, Permissions"
    )


def _not_served(channel: str, found: Survey) -> str:
    kind = found.others[channel]
    if channel in found.guilds:
        return f"that is the id of the whole server, {found.guilds[channel]}. {_COPY}"
    if kind == "unknown":
        return f"Discord has no such channel. {_COPY}"
    if kind == "hidden":
        return (
            "it is in a server that the bot is not in, or the bot lacks the permission View Channel there. "
            f"Invite it with {found.invitation} or allow that under Edit Channel, Permissions"
        )
    if kind == "thread":
        return "it is a thread. Name its text channel instead, and the bot serves all the threads in that"
    return f"it is a {kind}, and the bot serves only text channels. {_COPY}"


def _matches_nobody(proctor: str, roles: Mapping[str, str]) -> str | None:
    if proctor in roles:
        return f'that is the id of the role {roles[proctor]}, and no person\'s. Write "role:{proctor}"'
    wanted = proctor.partition(":")[2].strip().removeprefix("@").casefold()
    names = {name.casefold(): name for name in roles.values()}
    if not wanted or wanted in roles or wanted in names:
        return None
    for near in nearest(wanted, names, most=1):
        return f'the server has no such role. If you mean {names[near]}, write "role:{names[near]}"'
    return "the server has no such role. Write its name as it is under Server Settings, Roles, or its id"

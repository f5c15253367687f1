"""What Discord's own client does with a slash command: match it to its declaration, and fill in its options."""

from .base import Refused
from .limits import BOOLEAN, CHANNEL, GROUP, INTEGER, NUMBER, ROLE, STRING, SUBCOMMAND, USER
from .world import Channel, Role, User

KINDS = {
    STRING: str,
    INTEGER: int,
    BOOLEAN: bool,
    USER: User,
    CHANNEL: Channel,
    ROLE: Role,
    NUMBER: int | float,
}


def declarations(server, name):
    """The declarations along a name such as "duel" or "title claim", the command's first."""
    path, offered = [], [each for each in server.commands.values() if each["type"] == 1]
    for word in name.removeprefix("/").split():
        found = next((each for each in offered if each["name"] == word), None)
        if not found:
            raise Refused(f"/{name} is not registered.")
        path.append(found)
        offered = [each for each in found.get("options") or [] if each["type"] in (SUBCOMMAND, GROUP)]
    if offered or not path:
        raise Refused(f"/{name} needs one of: {', '.join(each['name'] for each in offered)}.")
    return path


def command_data(person, channel, name, values, focused=None):
    path = declarations(person.server, name)
    _require_offered(path[0], person, channel)
    declared = {option["name"]: option for option in path[-1].get("options") or []}
    if unknown := values.keys() - declared.keys():
        raise Refused(f"/{name} has no option {', '.join(sorted(unknown))}. It has: {', '.join(declared)}.")
    if focused and not declared[focused].get("autocomplete"):
        raise Refused(f"The option {focused} has no autocomplete.")
    options, resolved = [], {}
    for key, option in declared.items():
        given = {"name": key, "type": option["type"]}
        if key == focused:
            options.append({**given, "value": str(values[key]), "focused": True})
        elif key in values:
            options.append({**given, "value": _value(option, values[key], channel, resolved)})
        elif option.get("required") and not focused:
            raise Refused(f"/{name} needs the option {key}.")
    for step in reversed(path[1:]):
        options = [{"name": step["name"], "type": step["type"], "options": options}]
    data = {"id": path[0]["id"], "name": path[0]["name"], "type": 1}
    return (
        data
        | ({"options": options} if options else {})
        | ({"resolved": resolved} if resolved and not focused else {})
    )


def _require_offered(command, person, channel):
    contexts = command.get("contexts") or ([0] if command.get("dm_permission") is False else [0, 1])
    if (0 if channel.guild else 1) not in contexts:
        raise Refused(f"/{command['name']} is not offered in {channel}.")
    if channel.guild and command.get("default_member_permissions") is not None:
        channel.require(
            person, int(command["default_member_permissions"]) or 1 << 3
        )  # 0 means administrators


def _value(option, value, channel, resolved):
    name, kind = option["name"], option["type"]
    if option.get("choices"):
        chosen = [each["value"] for each in option["choices"] if value in (each["name"], each["value"])]
        if not chosen:
            raise Refused(f"{name} must be one of: {', '.join(each['name'] for each in option['choices'])}.")
        return chosen[0]
    if not isinstance(value, KINDS.get(kind, ())):
        raise Refused(f"{value!r} does not suit the option {name}, of type {kind}.")
    if kind in (USER, CHANNEL, ROLE):
        key = str(value.id)
        resolved.setdefault({USER: "users", CHANNEL: "channels", ROLE: "roles"}[kind], {})[key] = value.json()
        if channel.guild and value in channel.guild.members:
            member = channel.guild.member_json(value, with_user=False)
            resolved.setdefault("members", {})[key] = {
                **member,
                "permissions": str(channel.permissions(value)),
            }
        return key
    if kind == STRING:
        size, least, most = len(value), option.get("min_length") or 1, option.get("max_length") or 6000
    else:
        size, least, most = value, option.get("min_value"), option.get("max_value")
    if (least is not None and size < least) or (most is not None and size > most):
        raise Refused(f"{name} is outside its limits, {least} to {most}.")
    return value

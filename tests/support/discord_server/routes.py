"""The REST routes. Each gives its JSON, or None for an empty answer, or raises Refused."""

import time

from . import limits
from .base import Breach, Refused
from .messages import EPHEMERAL, Message
from .world import Perm

ROUTES = {}


def route(*names):
    def register(handler):
        ROUTES.update(dict.fromkeys(names, handler))
        return handler

    return register


def _number(text):
    limits.hold(str(text).isdecimal(), f"{text!r} is not a number")
    return int(text)


def _found(table, key, code):
    if (number := _number(key)) not in table:
        raise Refused(code=code)
    return table[number]


def _guild(call):
    return _found({guild.id: guild for guild in call.server.guilds}, call.names["guild"], 10004)


def _channel(call):
    channel = _found(call.server.channels, call.names["channel"], 10003)
    channel.require(call.server.bot)
    return channel


def _public(call, channel, key):
    message = call.server.messages.get(_number(key))
    return message if message and message.channel is channel and not message.ephemeral_to else None


def _message(call):
    if not (message := _public(call, _channel(call), call.names["message"])):
        raise Refused(code=10008)
    return message


def _may_read_back(call, channel):
    return channel.permissions(call.server.bot) & Perm.READ_MESSAGE_HISTORY


def _extras(call):
    """The permissions that this message needs besides sending."""
    return (Perm.ATTACH_FILES if call.files else 0) | (Perm.EMBED_LINKS if call.body.get("embeds") else 0)


@route("GET /gateway/bot")
def gateway(call):
    starts = {
        "total": 1000,
        "remaining": 1000 - call.server.identifies,
        "reset_after": 86_400_000,
        "max_concurrency": 1,
    }
    return {"url": call.server.gateway_url, "shards": 1, "session_start_limit": starts}


@route("GET /oauth2/applications/@me", "GET /applications/@me")
def application(call):
    server = call.server
    return {
        "id": str(server.bot.id),
        "name": server.bot.name,
        "description": "",
        "icon": None,
        "bot": server.bot.json(),
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": server.owner.json(),
        "verify_key": "0" * 64,
        "flags": server.application_flags,
    }


@route("GET /users/@me")
def me(call):
    return call.server.bot.json()


@route("GET /users/@me/guilds")
def my_guilds(call):
    after, bot = _number(call.query.get("after", 0)), call.server.bot
    brief = {"icon": None, "owner": False, "features": []}
    return [
        {**brief, "id": str(guild.id), "name": guild.name, "permissions": str(guild.permissions(bot))}
        for guild in call.server.guilds
        if guild.id > after
    ]


@route("POST /users/@me/channels")
def open_dm(call):
    owner = call.server.owner
    person = _found(call.server.users | {owner.id: owner}, call.body.get("recipient_id"), 10013)
    if person.bot:
        raise Refused(code=50007)
    return person.dm_channel.json()


@route("GET /users/{user}")
def user(call):
    return _found(call.server.users, call.names["user"], 10013).json()


@route("GET /guilds/{guild}")
def guild(call):
    return _guild(call).json()


@route("GET /guilds/{guild}/channels")
def channels(call):
    return [channel.json() for channel in _guild(call).channels]


@route("GET /guilds/{guild}/roles")
def roles(call):
    return [role.json() for role in _guild(call).roles]


@route("GET /guilds/{guild}/members/{user}")
def member(call):
    guild = _guild(call)
    return guild.member_json(_found({user.id: user for user in guild.members}, call.names["user"], 10007))


@route("GET /guilds/{guild}/threads/active")
def active_threads(call):
    return {"threads": [thread.json() for thread in reversed(_guild(call).active_threads())], "members": []}


@route("GET /applications/{application}/commands")
def commands(call):
    if call.names["application"] != str(call.server.bot.id):
        raise Refused(code=50001)
    return list(call.server.commands.values())


@route("PUT /applications/{application}/commands")
def set_commands(call):
    server = call.server
    ids = {command["name"]: command["id"] for command in commands(call)}
    limits.commands(call.body)
    common = {
        "type": 1,
        "description": "",
        "application_id": str(server.bot.id),
        "version": str(server.snowflake()),
    }
    server.commands = {
        command["name"]: {**common, **command, "id": ids.get(command["name"]) or str(server.snowflake())}
        for command in call.body
    }
    return commands(call)


@route("GET /channels/{channel}")
def channel(call):
    return _channel(call).json()


@route("GET /channels/{channel}/messages")
def history(call):
    """Newest first, even when `after` picks the oldest. Without the permission it is empty, not an error."""
    channel, query = _channel(call), call.query
    limit = _number(query.get("limit", 50))
    limits.hold(1 <= limit <= 100, "limit must be from 1 to 100")
    limits.hold(len({"before", "after"} & set(query)) < 2, "before excludes after")
    limits.hold("around" not in query, "the stand-in does not serve around")
    if not _may_read_back(call, channel):
        return []
    after, before = _number(query.get("after", 0)), _number(query.get("before", 1 << 64))
    found = [each for each in channel.messages if after < each.id < before and not each.ephemeral_to]
    page = found[:limit] if "after" in query else found[-limit:]
    return [message.json(call.server.message_content) for message in reversed(page)]


@route("POST /channels/{channel}/messages")
def send(call):
    server, body, channel = call.server, call.body, _channel(call)
    limits.message(body, call.files, file_size=server.file_size)
    limits.hold(not (body.get("flags") or 0) & EPHEMERAL, "only an interaction's message can be ephemeral")
    channel.require_writing(server.bot, _extras(call))
    if not channel.guild and not channel.owner.dms_on:
        raise Refused(code=50007)
    if channel.guild and server.banned_word and server.banned_word in body.get("content", ""):
        raise Refused(code=200000)
    nonce = body.get("nonce")
    message, sent_at = server.nonces.get(str(nonce), (None, 0))
    if not (message and body.get("enforce_nonce") and time.monotonic() - sent_at < server.nonce_life):
        message = Message(channel, server.bot, body, call.files, reply_to=_replied_to(call, channel))
        if nonce is not None:
            server.nonces[str(nonce)] = message, time.monotonic()
    return message.json() | ({} if nonce is None else {"nonce": nonce})


def _replied_to(call, channel):
    if not (reference := call.body.get("message_reference")):
        return None
    if not _may_read_back(call, channel):
        raise Refused(code=160002)
    message = _public(call, channel, reference.get("message_id"))
    limits.hold(message or reference.get("fail_if_not_exists") is False, "the reply is to an unknown message")
    return message


@route("GET /channels/{channel}/messages/{message}")
def one_message(call):
    if not _may_read_back(call, _channel(call)):
        raise Refused(code=50001)
    return _message(call).json(call.server.message_content)


@route("PATCH /channels/{channel}/messages/{message}")
def edit(call):
    message = _message(call)
    if message.author is not call.server.bot:
        raise Refused(code=50005)
    limits.message(call.body, call.files, editing=message, file_size=call.server.file_size)
    message.channel.require_writing(call.server.bot, _extras(call), editing=True)
    message.edit(call.body, call.files)
    return message.json()


@route("DELETE /channels/{channel}/messages/{message}")
def delete(call):
    message, bot = _message(call), call.server.bot
    message.channel.require(bot, 0 if message.author is bot else Perm.MANAGE_MESSAGES)
    message.delete()


@route("POST /interactions/{interaction}/{token}/callback")
def callback(call):
    interaction = call.server.interactions.get(call.names["token"])
    if not interaction or str(interaction.id) != call.names["interaction"]:
        raise Refused(code=10062)
    receipt = interaction.respond(call.body, call.files)
    return receipt if call.query.get("with_response", "").lower() in ("1", "true") else None


def _answered(call):
    interaction = call.server.interactions.get(call.names["token"])
    if not interaction or call.names["application"] != str(call.server.bot.id):
        raise Refused(code=10015)
    interaction.require_token()
    return interaction


@route("POST /webhooks/{application}/{token}")
def follow_up(call):
    return _answered(call).follow_up(call.body, call.files).json()


@route("GET /webhooks/{application}/{token}/messages/{message}")
def one_answer(call):
    return _answered(call).find(call.names["message"]).json()


@route("PATCH /webhooks/{application}/{token}/messages/{message}")
def edit_answer(call):
    interaction = _answered(call)
    return interaction.edit(interaction.find(call.names["message"]), call.body, call.files).json()


@route("DELETE /webhooks/{application}/{token}/messages/{message}")
def delete_answer(call):
    _answered(call).find(call.names["message"]).delete()


@route("* /{anything:.*}")
def unknown(call):
    raise Breach("the stand-in does not serve this route")

"""The stand-in for Discord, proved against a bare discord.py client."""

import asyncio
import contextlib
import functools
import io
import json
import logging
import urllib.request

import pytest
import yarl

from tests.support.discord_server import BlockingServer, DiscordServer, Perm, Refused, limits
from tests.support.discord_server.base import Breach
from tests.support.discord_server.by_hand import Desk

discord = pytest.importorskip("discord")


class Bot(discord.Client):
    """Queues the events that it hears, for the test to answer."""

    def __init__(self, content=True):
        intents = discord.Intents(guilds=True, messages=True, message_content=content)
        super().__init__(intents=intents, guild_ready_timeout=0.01)
        self.heard = {}

    async def before_identify_hook(self, *_, **__):
        """Does without the library's five seconds between logins."""

    def dispatch(self, event, /, *args):
        if not (event == "message" and args[0].author == self.user):
            self.heard.setdefault(event, asyncio.Queue()).put_nowait(args[-1] if args else None)

    async def next(self, event):
        return await asyncio.wait_for(self.heard.setdefault(event, asyncio.Queue()).get(), 10)


@contextlib.asynccontextmanager
async def running(server, **options):
    async with Bot(**options) as bot:
        await bot.login(server.token)
        assert (await bot.http.get_bot_gateway())[1] == server.gateway_url
        task = asyncio.create_task(bot.connect())
        await bot.next("ready")
        yield bot
    await task


def served(test):
    """Runs an async test with a furnished server, at which discord.py is pointed."""

    async def run(monkeypatch):
        async with DiscordServer(route_limits={}, global_limit=1000) as server:
            monkeypatch.setattr(discord.http.Route, "BASE", server.api)
            monkeypatch.setattr(
                discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(server.gateway_url)
            )
            server.furnish()
            await test(server, server.channel("arena"), server.person("Tarl"), server.person("Marcus"))

    def wrapper(monkeypatch, caplog):
        asyncio.run(run(monkeypatch))
        assert not [record for record in caplog.records if record.levelno >= logging.ERROR]

    return wrapper


async def code_of(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value.code


def declare(name="duel", *options):
    return {"name": name, "description": "Fight", "options": list(options)}


def option(name, kind=3, **more):
    return {"name": name, "description": name, "type": kind, **more}


DUEL = declare("duel", option("opponent", 6, required=True), option("terms", autocomplete=True))


@served
async def test_logging_in_needs_the_token_and_the_switch(server, arena, tarl, marcus):
    server.message_content = False
    async with Bot() as bot:
        with pytest.raises(discord.LoginFailure):
            await bot.login("wrong")
    async with Bot() as bot:
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await bot.start(server.token)
        assert not bot.application_flags.gateway_message_content_limited
    async with Bot(content=False) as bot:
        await bot.login(server.token)
        bot.http.token = "wrong"
        with pytest.raises(discord.ConnectionClosed, match="4004"):
            await bot.connect()
    async with running(server, content=False) as bot:
        said = [tarl.say(arena, "unread"), tarl.say(arena, f"{server.bot.mention} read"), tarl.dm("direct")]
        assert [(await bot.next("message")).content for _ in said] == ["", said[1].content, "direct"]
        assert [each.content async for each in bot.get_channel(arena.id).history()] == [said[1].content, ""]
        (guild,) = [each async for each in bot.fetch_guilds()]
        guild = await bot.fetch_guild(guild.id)
        assert [each.name for each in await guild.fetch_channels()] == ["arena", "tavern", "harbour"]
        assert (await guild.fetch_member(server.person("Samos").id)).top_role.name == "Magistrates"
        assert (await bot.fetch_user(tarl.id)).display_name == "Tarl"
        assert await code_of(guild.fetch_member(1)) == 10007
    assert server.identifies == 3


@served
async def test_messages_go_both_ways(server, arena, tarl, marcus):
    async with running(server) as bot:
        channel = bot.get_channel(arena.id)
        first = marcus.say(arena, "first")
        pose = tarl.say(arena, "a pose", reply_to=first)
        await bot.next("message")
        heard = await bot.next("message")
        assert (heard.author.display_name, heard.reference.resolved.content) == ("Tarl", "first")
        assert isinstance(heard.mentions[0], discord.Member)
        tarl.edit(pose, "a better pose")
        assert (await bot.next("raw_message_edit")).message.content == "a better pose"
        server.proxy(pose, "Bosk")
        assert (await bot.next("message")).webhook_id
        assert (await bot.next("raw_message_delete")).message_id == pose.id
        server.person("Warden").purge(tarl.sees(arena))
        assert first.id in (await bot.next("raw_bulk_message_delete")).message_ids

        text = f"{tarl.mention} <@&{server.role('Magistrates').id}>"
        await channel.send(text, file=discord.File(io.BytesIO(b"log"), "F1.txt"))
        await channel.send("@everyone")
        quiet = await channel.send(text, allowed_mentions=discord.AllowedMentions.none())
        assert [len(each.pinged) for each in arena.messages] == [2, 6, 0]
        assert arena.messages[0].attachments[0][:2] == ("F1.txt", b"log")
        await quiet.edit(content=marcus.mention)
        assert arena.messages[2].pinged == {marcus}
        await quiet.delete()

        said = [tarl.say(arena, str(number)).id for number in range(120)]
        assert [each.id async for each in channel.history(limit=None, after=discord.Object(said[0]))] == said[
            1:
        ]
        assert [each.id async for each in channel.history(limit=2, before=discord.Object(said[5]))] == said[
            4:2:-1
        ]
        await (await bot.create_dm(discord.Object(tarl.id))).send("a word")
        assert [each.content for each in tarl.dms] == ["a word"]
        assert (
            await code_of((await bot.create_dm(discord.Object(server.person("Kamchak").id))).send("no"))
            == 50007
        )
        assert not server.breaches
        assert await code_of(channel.send("x" * 2001)) == 50035
        assert "content must be 0 to 2000 long, not 2001" in server.breaches[0]


@served
async def test_interactions(server, arena, tarl, marcus):
    async with running(server) as bot:
        await bot.http.bulk_upsert_global_commands(bot.application_id, [DUEL])
        for name, options in (("brawl", {}), ("duel", {}), ("duel", {"opponent": "Marcus"})):
            with pytest.raises(Refused):
                tarl.slash(arena, name, **options)
        typing = tarl.autocomplete(arena, "duel", terms="de")
        await (await bot.next("interaction")).response.autocomplete(
            [discord.app_commands.Choice(name="a", value="b")]
        )
        assert typing.choices == {"a": "b"}

        duel = tarl.slash(arena, "duel", opponent=marcus, terms="death")
        got = await bot.next("interaction")
        given = discord.app_commands.Namespace(got, got.data["resolved"], got.data["options"])
        assert (given.opponent.display_name, given.terms) == ("Marcus", "death")
        assert got.app_permissions.send_messages and not got.permissions.manage_messages
        view = discord.ui.View().add_item(discord.ui.Button(label="Accept", custom_id="yes"))
        view.add_item(
            discord.ui.Select(placeholder="Target", options=[discord.SelectOption(label="Tarl", value="t")])
        )
        await got.response.send_message(f"{marcus.mention} @everyone", view=view)
        (challenge,) = (await server.answered(duel)).messages
        assert (challenge.buttons, challenge.selects, challenge.pinged) == (
            ["Accept"],
            {"Target": ["Tarl"]},
            {marcus},
        )
        assert await code_of(discord.InteractionResponse(got).defer()) == 40060

        press = marcus.press(challenge, "Accept")
        got = await bot.next("interaction")
        await got.response.defer(ephemeral=True, thinking=True)
        assert (press.answer, press.shown_at) == (5, None)
        await got.followup.send("receipt")
        await got.followup.send("news")
        await got.edit_original_response(content="the receipt")
        assert [each.content for each in marcus.sees(arena)[1:]] == ["the receipt", "news"]
        assert [each.content for each in tarl.sees(arena)[1:]] == ["news"]
        server.token_life = 0
        assert await code_of(got.followup.send("late")) == 50027

        pick = marcus.select(challenge, "Target", "Tarl")
        got = await bot.next("interaction")
        assert got.data["values"] == ["t"]
        modal = discord.ui.Modal(title="Pose").add_item(
            discord.ui.Label(text="Words", component=discord.ui.TextInput())
        )
        modal.on_submit = lambda got: got.response.edit_message(
            content=modal.children[0].component.value, view=None
        )
        await got.response.send_modal(modal)
        await server.answered(marcus.submit(pick.modal, "He lunges."))
        assert (challenge.content, challenge.buttons) == ("He lunges.", [])
        await bot.next("interaction")

        server.deadline = 0
        late = tarl.slash(tarl.dm_channel, "duel", opponent=marcus)
        assert await server.until(lambda: server.missed) == [late]
        assert await code_of((await bot.next("interaction")).response.send_message("late")) == 10062
        assert not server.breaches


@served
async def test_permissions_and_threads(server, arena, tarl, marcus):
    async with running(server) as bot:
        thread = tarl.start_thread(arena, "duel")
        theirs, channel = await bot.next("thread_create"), bot.get_channel(arena.id)
        server.take(arena, Perm.SEND_MESSAGES)
        assert not (await bot.next("guild_channel_update")).permissions_for(channel.guild.me).send_messages
        assert await code_of(channel.send("no")) == 50013
        sent = await theirs.send("a thread has a permission of its own")
        thread.set_thread(archived=True)
        assert await code_of(sent.edit(content="no")) == 50083
        await theirs.send("this reopens it")
        thread.set_thread(locked=True)
        assert await code_of(theirs.send("no")) == 160005

        guild = arena.guild
        arena.overwrite(guild.everyone, deny=Perm.VIEW_CHANNEL)
        arena.overwrite(tarl, allow=Perm.VIEW_CHANNEL)
        tarl.say(arena, "unheard")
        assert await code_of(bot.fetch_channel(thread.id)) == 50001
        assert not marcus.sees(arena)
        arena.overwrite(guild.bot_role, allow=Perm.VIEW_CHANNEL)
        tarl.say(arena, "heard")
        assert (await bot.next("message")).content == "heard"
        assert [each.id for each in await channel.guild.active_threads()] == [thread.id]
        server.take(arena, Perm.READ_MESSAGE_HISTORY)
        assert [each async for each in channel.history()] == []
        guild.set_permissions(guild.bot_role, Perm.ADMINISTRATOR)
        assert (await bot.next("guild_role_update")).permissions.administrator
        await channel.send("an administrator may")
        guild.set_roles(server.bot, [])
        assert len((await bot.next("member_update")).roles) == 1
        arena.delete()
        assert (await bot.next("guild_channel_delete")).id == arena.id
        assert await code_of(theirs.send("no")) == 10003


@served
async def test_faults_of_the_gateway(server, arena, tarl, marcus):
    async with running(server) as bot:

        async def hears(*texts):
            assert tuple([(await bot.next("message")).content for _ in texts]) == texts

        for fault in (server.drop_socket, server.ask_reconnect):
            server.hold_gateway()
            fault()
            tarl.say(arena, "one")
            tarl.say(arena, "two")
            assert not server.connected
            server.release_gateway()
            await hears("one", "two")
        assert (server.identifies, server.resumes) == (1, 2)
        server.invalidate_session()
        tarl.say(arena, "never replayed")
        await bot.next("ready")
        server.drop_events()
        await bot.get_channel(arena.id).send("its own message is not the one lost")
        tarl.say(arena, "lost")
        server.duplicate_events = True
        tarl.say(arena, "twice")
        await hears("twice", "twice")
        assert server.identifies == 2


@served
async def test_faults_nonces_and_rate_limits(server, arena, tarl, marcus):
    async with running(server) as bot:
        channel = bot.get_channel(arena.id)
        for stored in (False, True):
            server.fail(503, after=stored)
            with pytest.raises(discord.DiscordServerError):
                await channel.send("once", nonce="n")
            assert len(arena.messages) == stored
        server.fail(429, retry_after=0.01)
        assert (await channel.send("once", nonce="n")).id == arena.messages[0].id
        assert [each.status for each in server.requests[-4:]] == [503, 503, 429, 200]
        server.nonce_life = 0
        await channel.send("once", nonce="n")
        assert (len(arena.messages), server.rate_limited) == (2, 0)


def test_from_plain_code_the_limits_bite_and_waiting_blocks():
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with BlockingServer(route_limits={"POST /channels/{channel}/messages": (2, 600)}) as server:
        server.furnish()
        arena, tarl = server.channel("arena"), server.person("Tarl")

        def post():
            headers = {"Authorization": f"Bot {server.token}", "Content-Type": "application/json"}
            request = urllib.request.Request(
                f"{server.api}/channels/{arena.id}/messages", b'{"content": "a"}', headers
            )
            try:
                response = opener.open(request)
            except urllib.error.HTTPError as error:
                response = error
            with response:
                return (
                    response.status,
                    response.headers["X-RateLimit-Remaining"],
                    json.load(response).get("global"),
                )

        assert [post() for _ in range(3)] == [(200, "1", None), (200, "0", None), (429, "0", False)]
        server.global_limit = 0
        assert (post(), server.rate_limited) == ((429, None, True), 2)
        said = tarl.say(arena, "hello")
        assert server.until(lambda: tarl.sees(arena)[2:]) == [said]
        with pytest.raises(TimeoutError, match="hello"):
            server.until(lambda: server.connected, 0)


@served
async def test_by_hand(server, arena, tarl, marcus):
    desk = Desk(server)
    with desk.downloads:
        async with running(server) as bot:
            await bot.http.bulk_upsert_global_commands(bot.application_id, [DUEL])
            assert await desk.run(["commands"]) == "/duel opponent [terms]: Fight"
            typed = asyncio.create_task(desk.run(["as", "Tarl", "slash", "arena", "duel", "opponent=Marcus"]))
            view = discord.ui.View().add_item(discord.ui.Button(label="Accept"))
            await (await bot.next("interaction")).response.send_message(
                tarl.mention, view=view, ephemeral=True
            )
            assert (await typed).endswith("gorbot (only you see this) (pings Tarl): @Tarl\n    [Accept]")
            assert await desk.run(["as", "Marcus", "see", "arena"]) == "Nothing."


def rows(*sizes, **button):
    made = [
        [
            {"type": 2, "style": 1, "label": "a", "custom_id": f"{row}.{each}", **button}
            for each in range(size)
        ]
        for row, size in enumerate(sizes)
    ]
    return {"components": [{"type": 1, "components": buttons} for buttons in made]}


def select(count, label="a"):
    options = [{"label": label, "value": str(each)} for each in range(count)]
    return {"components": [{"type": 1, "components": [{"type": 3, "custom_id": "s", "options": options}]}]}


def modal(title="a", **field):
    field = {"type": 4, "custom_id": "f", "label": "a", **field}
    return {"custom_id": "m", "title": title, "components": [{"type": 1, "components": [field]}]}


def test_each_limit_is_exact():
    message = functools.partial(limits.message, files=[])
    for most, check in [
        (2000, lambda n: message({"content": "x" * n})),
        (0, lambda n: message({"content": " " if n else "x"})),
        (25, lambda n: message({"content": "x", "nonce": "1" * n})),
        (9, lambda n: limits.message({}, [("f", b"x" * n)], file_size=9)),
        (5, lambda n: message(rows(n))),
        (5, lambda n: message(rows(*[5] * n))),
        (80, lambda n: message(rows(1, label="x" * n))),
        (100, lambda n: message(rows(1, custom_id="x" * n))),
        (1, lambda n: message(rows(n, custom_id="same"))),
        (25, lambda n: message(select(n))),
        (100, lambda n: message(select(1, "x" * n))),
        (45, lambda n: limits.modal(modal("x" * n))),
        (4000, lambda n: limits.modal(modal(max_length=n))),
        (25, lambda n: limits.choices({"choices": [{"name": "a", "value": "a"}] * n})),
        (100, lambda n: limits.choices({"choices": [{"name": "a", "value": "x" * n}]})),
        (100, lambda n: limits.commands([declare(f"c{each}") for each in range(n)])),
        (25, lambda n: limits.commands([declare("c", *[option(f"o{each}") for each in range(n)])])),
        (32, lambda n: limits.commands([declare("x" * n)])),
        (0, lambda n: limits.commands([declare("Duel" if n else "duel")])),
        (100, lambda n: limits.commands([{**DUEL, "description": "x" * n}])),
        (0, lambda n: limits.commands([declare("c", option("a"), option("b", required=bool(n)))])),
    ]:
        check(most)
        with pytest.raises(Breach):
            check(most + 1)

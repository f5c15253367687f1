"""A host's first run on Discord: `gorbot init` and `gorbot check`, against the stand-in."""

import re
import stat
import subprocess
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from gorbot.cli import app, setup_discord
from gorbot.config.settings import load_settings
from gorbot.platforms.discord.survey import Channel
from tests.support.discord_server import BlockingServer, Perm, routes
from tests.support.ircd import ENVIRONMENT, free_port


@pytest.fixture
def discord(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("discord.http.Route.BASE", "http://127.0.0.1:1")  # and put back afterwards
    with BlockingServer(global_limit=1000) as server:
        yield server
        assert (server.breaches, server.identifies) == ([], 0)
        assert {request.method for request in server.requests} <= {"GET"}


def run(discord, *arguments, answers=()):
    ran = CliRunner().invoke(app, arguments, "".join(f"{one}\n" for one in answers), catch_exceptions=False)
    assert discord.token not in ran.output
    return ran


def check(discord, tmp_path, channels, token=None, api=None, proctors=()):
    (tmp_path / "config.toml").write_text(
        f'[[networks]]\nname = "city"\nplatform = "discord"\ntoken = "{token or discord.token}"\n'
        f'api = "{api or discord.api}"\nchannels = {list(channels)}\nproctors = {list(proctors)}\n'
    )
    return run(discord, "check")


def test_init_tests_the_token_waits_for_a_server_and_writes_a_config_that_passes(
    discord, tmp_path, monkeypatch
):
    def invite():
        discord.furnish()
        discord.take(discord.channel("harbour"), Perm.ATTACH_FILES)
        discord.add_guild('Ko-ro-ba\n\x1b[2J"').add_channel("⚔️┃pit")

    meanwhile = iter([lambda: None, invite])
    monkeypatch.setattr(setup_discord, "time", SimpleNamespace(sleep=lambda _: next(meanwhile)()))
    answers = [
        "Discord",
        "wrong.secret",
        "two words",
        f' "Bot {discord.token}" ',
        "harbour",
        "",
        "#Arena, pit",
    ]
    ran = run(discord, "init", "--api", discord.api, answers=answers)
    assert re.search(
        r"(?s)Reset Token.*does not take that.*has a space.*Waiting for.*2\. #tavern in Ar\n  3\. #⚔️┃pit"
        r".*#harbour in Ar: the bot lacks the permission Attach Files\..*can use these.*Wrote",
        ran.output,
    )
    least = Perm.VIEW_CHANNEL | Perm.SEND_MESSAGES | Perm.READ_MESSAGE_HISTORY
    least |= Perm.SEND_MESSAGES_IN_THREADS | Perm.ATTACH_FILES
    assert (
        f"client_id={discord.bot.id}&scope=bot+applications.commands&permissions={int(least)}\n" in ran.output
    )
    assert not re.search("WARNING|wrong.secret|\x1b", ran.output)
    path, arena, pit = tmp_path / "config.toml", discord.channel("arena"), discord.channel("⚔️┃pit")
    network = load_settings(path).networks[0]
    assert (network.channels, network.token.fetch("")) == ((str(arena.id), str(pit.id)), discord.token)
    assert f'"{arena.id}",  # #arena in Ar\n' in path.read_text(encoding="utf-8")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    checked = run(discord, "check")
    assert (checked.exit_code, "ok    channel #arena in Ar\n" in checked.output) == (0, True)
    assert "WARN" not in checked.output


def test_a_missing_intent_is_a_warning_in_init_and_check_and_fails_neither(discord):
    discord.furnish()
    discord.message_content = False
    ran = run(discord, "init", "--discord", "--api", discord.api, answers=[discord.token, "1"])
    assert (ran.exit_code, "IRC" in ran.output) == (0, False)
    assert re.search("WARNING: Message Content Intent is OFF.*switch it on", ran.output)
    checked = run(discord, "check")
    assert checked.exit_code == 0
    assert re.match(
        "WARN .*Message Content Intent is OFF.*It will run.*Bot page", checked.output.splitlines()[-1]
    )


def test_init_stops_with_one_line_and_writes_nothing_if_it_cannot_go_on(discord, tmp_path, monkeypatch):
    def refusal(api, *answers):
        ran = run(discord, "init", "--api", api, answers=answers)
        assert (ran.exit_code, list(tmp_path.iterdir()), ran.stderr.count("\n")) == (1, [], 1)
        return ran.stderr

    monkeypatch.setattr(setup_discord, "MAX_LOOKS", 0)
    assert "joined no server" in refusal(discord.api, "discord", discord.token)
    assert "--api: write an address" in refusal(discord.api.replace("http", "ftp"), "discord")
    assert "only for Discord" in refusal(discord.api, "localhost", "", "", "", "")
    monkeypatch.setitem(sys.modules, "discord", None)
    assert "gorbot[discord]" in refusal(discord.api, "discord")
    assert "gorbot[discord]" in check(discord, tmp_path, [900000000000000002]).stderr


NAMES = ["arena", "⚔️┃the-pit", "𝐭𝐚𝐯𝐞𝐫𝐧", "docks", "docks", "🎲", "arena-tavern", "café", "3"]
CHANNELS = [Channel(str(900000000000000001 + n), name, "Ar", [], {}) for n, name in enumerate(NAMES)]


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("ARENA", [1]),
        ("#arena #tavern", [1, 3]),
        ("arena, The Pit,", [1, 2]),
        ("#arena and #the-pit", [1, 2]),
        ("tavern and cafe arena #arena", [3, 8, 1]),
        ("⚔️┃the-pit, 🎲", [2, 6]),
        ("5 1.", [5, 1]),
        ("#3; arena-tavern", [9, 7]),
        ("<#900000000000000004> https://discord.com/channels/1/900000000000000005", [4, 5]),
    ],
)
def test_channels_are_picked_as_people_type_them(typed, numbers):
    assert setup_discord.pick(typed, CHANNELS) == [CHANNELS[n - 1] for n in numbers]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("docks", r"#docks in Ar \(4\) or #docks in Ar \(5\)\. Give its number"),
        ("arena tavern", "one channel or several"),
        ("3", r"\(3\) or #3 in Ar \(9\)"),
        ("arena, areena", "called areena"),
        ("0", "called 0"),
        ("🔥", "called 🔥"),
    ],
)
def test_an_unclear_pick_is_never_guessed(typed, said):
    with pytest.raises(ValueError, match=said):
        setup_discord.pick(typed, CHANNELS)


def test_check_names_a_bad_token_and_an_address_that_does_not_answer(discord, tmp_path):
    ran = check(discord, tmp_path, [900000000000000002], token="stale.secret")
    assert (ran.exit_code, "stale.secret" in ran.output) == (1, False)
    assert "FAIL  network city: login: Discord does not take the token. Reset it" in ran.output
    closed = f"http://127.0.0.1:{free_port()}"
    assert f"nothing answers at {closed}" in check(discord, tmp_path, [900000000000000002], api=closed).output


def test_check_names_every_other_fault_at_once_with_its_cure(discord, tmp_path, monkeypatch):
    guild, elsewhere = discord.furnish(), discord.add_guild("Cos")
    arena, tavern, harbour = map(discord.channel, ("arena", "tavern", "harbour"))
    forum, foreign = guild.add_channel("lore"), elsewhere.add_channel("yard")
    thread, council = discord.person("Tarl").start_thread(harbour, "alley"), guild.add_role("High Council")
    discord.guilds.remove(elsewhere)
    del elsewhere.members[discord.bot]
    discord.take(arena, Perm.SEND_MESSAGES | Perm.READ_MESSAGE_HISTORY)
    discord.take(tavern, Perm.VIEW_CHANNEL)
    monkeypatch.setattr(forum, "json", lambda as_text=forum.json: as_text() | {"type": 15})
    channels = [one.id for one in (arena, tavern, harbour, forum, foreign, thread, guild)] + [10**17]
    sound = ["role:@high council", f"role:{council.id}", discord.person("Tarl").id]
    ran = check(discord, tmp_path, channels, proctors=[*sound, "role:Magistrate", "role:Ubar", council.id])
    failures = [line for line in ran.output.splitlines() if line.startswith("FAIL")]
    expected = [
        "#arena in Ar: the bot lacks the permissions Read Message History, Send Messages. Allow",
        "#tavern in Ar: the bot lacks the permission View Channel. Allow",
        f"{forum.id}: it is a forum, and the bot serves only text channels",
        f"{foreign.id}: it is in a server that the bot is not in.*Invite it with https://",
        f"{thread.id}: it is a thread. Name its text channel",
        f"{guild.id}: that is the id of the whole server, Ar",
        f"{10**17}: Discord has no such channel.*Copy Link",
        'role:Magistrate: the server has no such role.*write "role:Magistrates"',
        "role:Ubar: the server has no such role. Write its name",
        f'the role High Council.*Write "role:{council.id}"',
    ]
    for line, pattern in zip(failures, expected, strict=True):
        assert re.search(pattern, line)
    assert (ran.exit_code, "ok    channel #harbour in Ar" in ran.output) == (1, True)


def test_check_names_an_interactions_endpoint(tmp_path, monkeypatch):
    def application(call):
        return routes.application(call) | {"interactions_endpoint_url": "https://example.net/bot"}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(routes.ROUTES, "GET /oauth2/applications/@me", application)
    with BlockingServer() as discord:
        ran = check(discord, tmp_path, [discord.furnish().channels[0].id])
    assert ran.exit_code == 1
    assert re.search("FAIL  network city: .*Interactions Endpoint URL.*Clear it", ran.output)


RUN_UNTIL_IT_CONNECTS = """
import os, socket, sys, threading
from gorbot.cli import checkup, main

def report():
    server.accept()
    print([name for name in sys.modules if name.partition(".")[0] == "discord"], flush=True)
    os._exit(0)

server = socket.create_server(("127.0.0.1", 0))
threading.Thread(target=report, daemon=True).start()
sys.argv[1:] = ["run", f"irc://127.0.0.1:{server.getsockname()[1]}/#arena"]
main()
"""


def test_a_run_on_irc_never_loads_discords_library(tmp_path):
    command = [sys.executable, "-c", RUN_UNTIL_IT_CONNECTS]
    ran = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True, timeout=60)
    assert ran.stdout.splitlines()[-1:] == ["[]"], ran.stderr

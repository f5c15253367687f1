"""A Discord network's keys, as people write them."""

import pickle

import pytest

from gorbot.base.problems import FileProblem
from gorbot.config.library import load_library
from gorbot.config.settings import load_settings
from gorbot.config.slips import find_slips
from gorbot.platforms.discord.server import discord_server
from gorbot.web.serving.supervisor import environment, without_secrets

ONE, TWO = "900000000000000002", "1300000000000000003"
LINK = f"https://discord.com/channels/800000000000000001/{ONE}"
TOKEN = ".".join(("M" * 26, "G" * 6, "secret" * 6))


@pytest.fixture
def load(tmp_path):
    def load(more="", **keys):
        keys = {"platform": '"discord"', "token": f'"{TOKEN}"', "channels": f'["{ONE}"]'} | keys
        lines = [f"{key} = {value}\n" for key, value in keys.items() if value]
        (tmp_path / "config.toml").write_text(f'[[networks]]\nname = "city"\n{"".join(lines)}{more}')
        return load_settings(tmp_path / "config.toml")

    return load


@pytest.mark.parametrize(
    "typed",
    [
        ONE,
        f"<#{ONE}>",
        f"#{ONE}",
        f" {LINK}/ ",
        f"<{LINK}>",
        f"{LINK}/{TWO}",
        LINK.replace("discord.", "ptb.discordapp."),
        LINK.removeprefix("https://"),
    ],
)
def test_a_channel_and_its_room_may_be_an_id_a_mention_or_a_link(load, typed):
    network = load(f'[networks.rooms."{typed}"]\nprefix = "."', channels=f'["{typed}"]').networks[0]
    assert (network.channels, network.room(ONE).prefix) == ((ONE,), ".")


def test_ids_may_be_numbers_and_need_no_list(load):
    for typed in (f"[{ONE}, {TWO}]", f'"{ONE}, <#{TWO}>"'):
        assert load(channels=typed).networks[0].channels == (ONE, TWO)
    network = load(f"[networks.rooms.{ONE}]\nroll = false", channels=ONE, proctors=TWO).networks[0]
    assert (network.channels, network.proctors, network.room(ONE).roll) == ((ONE,), (TWO,), False)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ('"role:High Council"', ["role:High Council"]),
        ('["Role : High Council ", "role:Lords, Ladies"]', ["role:High Council", "role:Lords, Ladies"]),
        (f'"role:High Council, role: {TWO}, {ONE},"', ["role:High Council", f"role:{TWO}", ONE]),
        (f'[{ONE}, "<@{ONE}> <@&{TWO}>", "role:<@&{TWO}>"]', [ONE, ONE, f"role:{TWO}", f"role:{TWO}"]),
    ],
)
def test_proctors_are_roles_and_ids(load, tmp_path, typed, read):
    settings = load(proctors=typed)
    assert list(settings.networks[0].proctors) == read
    assert find_slips(tmp_path / "config.toml", settings, load_library(settings)) == []


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"channels": '["#arena"]'}, r"channels\[1\]: write the channel's id, or paste its link"),
        ({"channels": '["https://discord.com/channels/800000000000000001"]'}, "Copy Link"),
        ({"channels": f'["{TOKEN}"]'}, "Copy Link"),
        ({"more": '[networks.rooms."#arena"]'}, "rooms.#arena: write the channel's id"),
        ({"more": f'[networks.rooms."{TWO}"]'}, f"add {TWO} to channels"),
        ({"more": f'[networks.rooms."{ONE}"]\nkey = "sesame"'}, "key: it does nothing on Discord"),
        ({"proctors": '["Tarl"]'}, "Anyone can take a name"),
        ({"proctors": '["role:"]'}, "role:Magistrates"),
        ({"host": '"discord.com"'}, "host: it does nothing"),
        ({"tls": "true"}, "tls: it does nothing"),
        ({"password": f'"{TOKEN}"'}, "password: it does nothing"),
        ({"more": f'[networks.sasl]\npassword = "{TOKEN}"'}, "sasl: it does nothing"),
        ({"platform": None}, 'Add platform = "discord"'),
        ({"token": None, "bot_token": f'"{TOKEN}"'}, "token: add the bot's token"),
        ({"token": TOKEN}, "token: .*double quotes"),
        ({"token": f'["{TOKEN}"]'}, "write it in quotes"),
        ({"token": f'{{ env = "{TOKEN}" }}'}, "looks like the token itself"),
        ({"token": f'{{ file = "{TOKEN}" }}'}, "looks like the token itself"),
        ({"token": f'"{TOKEN} x"'}, "it has a space"),
        ({"api": '"http://example.net/api"'}, "Without https"),
    ],
)
def test_a_slip_is_named_and_the_token_is_not(load, keys, said):
    with pytest.raises(FileProblem, match=said) as raised:
        discord_server(load(**keys).networks[0])
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("typed", ['" Bot %s "', '{ env = "DISCORD_TOKEN" }', '{ file = "token.txt" }'])
def test_the_token_reaches_the_connection_and_no_repr_nor_the_site(load, tmp_path, monkeypatch, typed):
    if "env" in typed:
        monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    (tmp_path / "token.txt").write_bytes(f"\ufeff{TOKEN}\r\n".encode())
    settings = load("[web]", token=typed.replace("%s", TOKEN))
    server = discord_server(settings.networks[0])
    assert server.token == TOKEN
    assert (
        TOKEN
        not in f"{settings!r} {server!r} {environment(settings)} {pickle.dumps(without_secrets(settings))}"
    )

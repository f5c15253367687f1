"""The files that a host edits: the config, rule packs and wording."""

import re
import shutil

import pytest

from gorbot import api
from gorbot.base.problems import FileProblem
from gorbot.config.chat_files import read_chats
from gorbot.config.files import read_text
from gorbot.config.library import load_library, load_packs
from gorbot.config.settings import load_settings, settings_from_url
from gorbot.platforms.irc.settings import irc_server
from tests.support.ircd import ROOT, gorbot

MINIMAL = '[[networks]]\nname = "home"\nhost = "irc.example.net"\nchannels = ["#arena"]\n'
ELEMENTS = (ROOT / "examples" / "elements.toml").read_text()


def load(folder, config=MINIMAL, **files):
    for name, text in {"config.toml": config, **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    settings = load_settings(folder / "config.toml")
    return settings, load_library(settings)


def test_three_keys_are_enough(tmp_path):
    settings, _ = load(tmp_path)
    server = irc_server(settings.networks[0])
    assert (server.port, server.tls, server.nick, server.burst, server.lines_per_second) == (
        6697,
        True,
        "Proctor",
        4,
        0.5,
    )
    assert settings.data_dir == tmp_path / "logs"


def test_the_example_config_loads_with_every_option_switched_on(tmp_path):
    example = (ROOT / "config.example.toml").read_text()
    assert load(tmp_path, example)[0].mail is None
    everything = re.sub(r"(?m)^# (?=\[|\w+ = )", "", example)
    settings, library = load(
        tmp_path,
        everything,
        **{
            "packs/elements.toml": ELEMENTS,
            "messages.toml": (ROOT / "examples" / "messages.toml").read_text(),
        },
    )
    assert settings.networks[0].room("#ARENA").rewards.cap == 2
    assert "elements" in library.packs


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_saved_by_notepad_loads(tmp_path, encoding):
    text = (MINIMAL + 'realname = "Zoë’s proctor"\n').replace("\n", "\r\n")
    assert load(tmp_path, text.encode(encoding))[0].networks[0].realname == "Zoë’s proctor"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["", "é", "£5", "Señor", "x9$Kq!°", "# coding: cp1252\nfür", "\x02\x0304<Señor>\x0f “hi”\n" * 300],
    ids=lambda text: ascii(text[:9]),
)
def test_text_is_read_as_saved_however_short_or_odd(tmp_path, text, encoding):
    (file := tmp_path / "saved").write_bytes(text.encode(encoding))
    assert read_text(file) == read_chats([file])[str(file)].removeprefix("\ufeff") == text


def test_a_comment_in_another_code_page_does_no_harm(tmp_path):
    assert load(tmp_path, f"# síť\n{MINIMAL}".encode("cp1250"))[0].networks[0].name == "home"


def test_a_chat_log_in_utf_16_may_be_cut_short(tmp_path):
    (file := tmp_path / "saved").write_bytes("Señor cuts".encode("utf-16")[:-1])
    assert read_chats([file])[str(file)].startswith("Señor cut")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_with_no_mark_is_named_as_the_cause(tmp_path, encoding):
    with pytest.raises(FileProblem, match="UTF-16 with no byte order mark"):
        load(tmp_path, MINIMAL.encode(encoding))
    (tmp_path / "F1.json").write_text('{"format": 3}', encoding=encoding)
    with pytest.raises(Exception, match="UTF-16 with no byte order mark"):
        api.verify_transcript(tmp_path / "F1.json")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (MINIMAL.replace("host", "hots"), r"networks\[1\]\.hots: no such setting\. Did you mean host\?"),
        (MINIMAL.replace('host = "irc.example.net"', ""), r"networks\[1\]\.host: this is required"),
        (MINIMAL.replace("irc.example.net", "irc.example.net:6697"), "host: write the bare host name"),
        (MINIMAL.replace("#arena", "arena"), r"channels\[1\]: write a channel with its sign"),
        (MINIMAL.replace("[[networks]]", "[networks]"), r"use \[\[networks\]\]"),
        (MINIMAL + "port = 70000", "port: it should be less than or equal to 65535"),
        (MINIMAL + "tls = True", "tls: .*line 5.*small letters"),
        (MINIMAL + "nick = “Proctor”", "nick: .*straight quotes"),
        (MINIMAL + "password = hunter2", "password: .*double quotes"),
        (MINIMAL + 'data_dir = "logs"', "data_dir: no such setting here"),
        (MINIMAL + '[networks.sasl]\naccount = "bot"', "sasl: add a password"),
        (
            MINIMAL + '[networks.rooms."#arena"]\ndefaults = { stakes = "deth" }',
            r"defaults: .*stakes=deth\. Try: death",
        ),
        (MINIMAL + '[networks.rooms."#other"]', "add #other to channels"),
        (MINIMAL + MINIMAL, "two have the same name"),
    ],
)
def test_a_bad_config_names_the_key_and_the_fix(tmp_path, config, message):
    with pytest.raises(FileProblem, match=message) as problem:
        load(tmp_path, config)
    assert "hunter2" not in str(problem.value)


def test_a_bad_config_gives_no_traceback(tmp_path):
    (tmp_path / "config.toml").write_text(MINIMAL + 'port = "six"')
    result = gorbot("run", cwd=tmp_path)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "networks[1].port" in result.stderr


def test_passwords_come_from_the_environment_or_a_file(tmp_path, monkeypatch):
    config = MINIMAL + 'password = { file = "pw.txt" }\nsasl = { password = { env = "BOT_PASSWORD" } }'
    network = load(tmp_path, config, **{"pw.txt": "\ufeffopen sesame\r\n"})[0].networks[0]
    with pytest.raises(FileProblem, match="BOT_PASSWORD is not set"):
        irc_server(network)
    monkeypatch.setenv("BOT_PASSWORD", "hunter2")
    server = irc_server(network)
    assert (server.password, server.sasl.password) == ("open sesame", "hunter2")
    assert not re.search("sesame|hunter2", repr(server))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("ircs://irc.example.net/#arena", ("irc.example.net", 6697, True, "Proctor", ["#arena"])),
        ("irc://Judge@[::1]:7000/arena,%23%23docks", ("::1", 7000, False, "Judge", ["#arena", "##docks"])),
    ],
)
def test_an_address_stands_in_for_a_config(url, expected):
    server = irc_server(settings_from_url(url).networks[0])
    assert (server.host, server.port, server.tls, server.nick, list(server.channels)) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (', wind = "defender hit" }', " }", r"outcomes\.fire\.wind: this is required"),
        ('"both hit", water', '"both win", water', r"outcomes\.fire\.fire: it should be 'blocked'"),
        ('also = ["wave"]', 'also = ["flame"]', r"moves\[2\]: 'flame' already means another move"),
        ("power = 3", "power = 0", r"classes\.novice\.power: it should be greater"),
        ("no_repeat", "norepeat", r"norepeat: no such setting\. Did you mean no_repeat"),
        ('default_class = "adept"', 'default_class = "bard"', "default_class: name one of"),
        ('logic = "matrix"', 'extends = "gore"', "extends: there is no pack 'gore'. Try: gor"),
    ],
)
def test_a_bad_pack_names_the_file_and_the_key(tmp_path, old, new, message):
    with pytest.raises(FileProblem, match=rf"elements\.toml: {message}"):
        load(tmp_path, **{"packs/elements.toml": ELEMENTS.replace(old, new)})


def test_a_hosts_pack_plays_and_editing_it_changes_no_running_fight(stage, tmp_path):
    (tmp_path / "packs").mkdir()
    shutil.copy(ROOT / "examples" / "elements.toml", tmp_path / "packs")
    scene = stage(tmp_path)
    scene.duel("rules=elements poses=off", "as=novice")
    assert scene.round(Marcus="flame", Tarl="1").tags == ["[F1 R1] Marcus 4 | Tarl 2"]
    assert "twice running" in scene.msg("Marcus", "fire").only
    (tmp_path / "packs" / "elements.toml").write_text('extends = "gor"\nclasses.warrior.power = 20')
    scene.restart()
    assert scene.round(Marcus="wind", Tarl="fist of stone").tags == ["[F1 R2] Marcus 4 | Tarl 1"]
    assert scene.say("Vika", "!spar rules=elements").tags == ["[F2 R0] Vika 20 | Proctor 20"]


def test_a_host_can_reword_the_bot(stage, tmp_path):
    shutil.copy(ROOT / "examples" / "messages.toml", tmp_path)
    scene = stage(tmp_path)
    scene.duel("poses=off stakes=honor")
    calls = scene.round(Marcus="cut", Tarl="thrust").text + scene.round(Marcus="cut", Tarl="thrust").text
    assert "brings their blade over" in calls
    assert "Home Stone" in scene.say("Tarl", "!yield").only


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('end.honour = "x"', "end.honour: no such message. Try: end.honor"),
        (
            'end.capture = "{name}"',
            r"end.capture: \{name\} means nothing here. Use: \{bot\}, \{ground\}, \{names\}",
        ),
        ('end.capture = "{names.__class__}"', "means nothing here"),
        ("end.win = []", "end.win: write text"),
        ('tag.win = "x"', "client scripts rely"),
    ],
)
def test_bad_wording_names_the_file_and_the_key(tmp_path, text, message):
    with pytest.raises(FileProblem, match=rf"messages\.toml: .*{message}"):
        load(tmp_path, **{"messages.toml": text})


@pytest.mark.parametrize("pack", ["gor", "battle", "naval", "anorak-a", "tirikelu", "heroic"])
def test_a_pack_can_keep_to_version_1(tmp_path, pack):
    (tmp_path / "old.toml").write_text(f'extends = "{pack}"\nversion = 1')
    packs = load_packs(tmp_path)
    assert (packs["old"].rules.version, packs[pack].rules.version) == (1, 3 if pack == "naval" else 2)
    (tmp_path / "old.toml").write_text(f'extends = "{pack}"\nversion = 9')
    with pytest.raises(FileProblem, match="version: use one of 1, 2"):
        load_packs(tmp_path)


@pytest.mark.parametrize(
    "table",
    ['{ stakes = "honor", clock = "5m", }', '{\n  stakes = "honor",  # as ever\n  clock = "5m",\n}'],
)
def test_a_table_in_braces_may_have_several_lines_and_a_last_comma(tmp_path, table):
    settings, _ = load(tmp_path, f'{MINIMAL}[networks.rooms."#arena"]\ndefaults = {table}\n')
    assert settings.networks[0].room("#arena").defaults == {"stakes": "honor", "clock": "5m"}


@pytest.mark.parametrize("path", [r"D:\x64", r"D:\elsewhere"])
def test_a_windows_path_in_double_quotes_is_never_taken_for_another(tmp_path, path):
    with pytest.raises(FileProblem, match=r"line 1.*single quotes"):
        load(tmp_path, f'data_dir = "{path}"\n{MINIMAL}')
    doubled = path.replace("\\", "\\\\")
    assert load(tmp_path, f'data_dir = "{doubled}"  # not "{path}"\n{MINIMAL}')[0].data_dir == tmp_path / path

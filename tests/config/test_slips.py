"""Slips in a host's files: those that stop the bot name the fix, and `gorbot check` finds the rest."""

import os
import re
from pathlib import Path

import pytest

from gorbot.base.problems import FileProblem
from gorbot.config.library import load_library
from gorbot.config.settings import load_settings, settings_from_url
from gorbot.config.slips import find_slips
from gorbot.config.wording_slips import open_families
from gorbot.platforms.irc.settings import irc_server
from gorbot.wording.catalogue import standard
from tests.config.test_files import ELEMENTS, MINIMAL, load
from tests.support.ircd import ROOT, ForkedBot, gorbot, ngircd

MAIL = '[mail]\nhost = "smtp.example.net"\nsender = "p@example.net"\n'


def slips(folder, config=MINIMAL, **files):
    return "\n".join(find_slips(folder / "config.toml", *load(folder, config, **files)))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (MINIMAL + "ssl = false", r"ssl: no such setting\. Did you mean tls\?"),
        (MINIMAL.replace("host", "server"), r"server: no such setting\. Did you mean host\?"),
        (MINIMAL + MAIL + "ssl = true", r"mail\.ssl: no such setting\. Did you mean security\?"),
        (MINIMAL + MAIL.replace("sender", "from"), r"Did you mean sender\?"),
        (MINIMAL + "burst = 3", r"Put burst under \[networks\.flood\]"),
        (MINIMAL + 'prefix = "."', r"Put prefix under \[networks\.rooms\.NAME\]"),
        (MINIMAL + 'datadir = "x"', "Put data_dir above the first section"),
        (MINIMAL + 'flavour = "red"', r"no such setting\. Remove it"),
        (MINIMAL.replace('"#arena"', "#arena") + 'nick = "P"', "channels: .*line 4.*starts a comment"),
        (MINIMAL.replace('"#arena"', "#arena"), "channels: .*line 4.*starts a comment"),
        (MINIMAL.replace('"]', '", #docks]') + "\n\nport = 1", "channels: .*line 4.*starts a comment"),
        (MINIMAL + "[networks.rooms.#arena]", "line 5.*starts a comment"),
        (MINIMAL.replace('"]', '"') + 'password = "hunter2"', "channels: .*line 4.*brackets"),
        (f"```toml\n{MINIMAL}```", "line 1.*Remove the lines of ```"),
        ('packs_dir = "D:\\bot\\rules"\n' + MINIMAL, "packs_dir: .*single quotes"),
        ('data_dir = "~no-such-user/logs"\n' + MINIMAL, "data_dir: there is no such home"),
        (MINIMAL + "[backups]\nkeep = -1", "backups.keep: it should be greater"),
    ],
)
def test_a_slip_that_stops_the_bot_gets_one_line_with_its_own_fix(tmp_path, config, message):
    with pytest.raises(FileProblem, match=message) as problem:
        load(tmp_path, config)
    assert "\n" not in str(problem.value)
    assert "hunter2" not in str(problem.value)


def test_a_config_that_notepad_renamed_is_pointed_out(tmp_path):
    (tmp_path / "config.toml.txt").write_text(MINIMAL)
    assert "there is config.toml.txt. Rename it" in gorbot("check", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("config", "files", "message"),
    [
        ('data_dir = "D:\\bot\\fights"\n' + MINIMAL, {}, "data_dir: in double quotes, a backslash"),
        (MINIMAL + 'password = "hunter2\\two"', {}, "networks[1].password: in double quotes"),
        (MINIMAL + 'proctors = ["Marcus,Tarl"]', {}, "proctors: a comma is inside the quotes"),
        (MINIMAL + 'proctors = ["@Marcus"]', {}, "@Marcus can match nobody"),
        (MINIMAL + 'proctors = ["Marcus!*"]', {}, "Marcus!* can match nobody"),
        (
            MINIMAL + '[networks.rooms."#arena"]\n[networks.rooms."#Arena"]',
            {},
            "rooms: #arena is there twice",
        ),
        (MINIMAL + 'tls = false\nclient_cert = "a.pem"', {}, "client_cert: it does nothing"),
        (MINIMAL + MAIL.replace("p@", "mailto:p@"), {}, "mail.sender: "),
        (MINIMAL, {"messages.toml.txt": "not even TOML"}, "Rename it to messages.toml"),
        (MINIMAL, {"message.toml": ""}, "Rename it to messages.toml"),
        (MINIMAL, {"pack/elements.toml": ELEMENTS}, "Rename it to packs"),
        (MINIMAL, {"packs/elements.txt": ELEMENTS}, "Rename it to elements.toml"),
        (MINIMAL, {"packs/a.toml": 'extends = "gor"\nclasses.warior.power = 8'}, "Write warrior"),
        (MINIMAL, {"messages.toml": 'duel.hit.cut.thurst = "x"'}, "In place of thurst, try: thrust"),
        (MINIMAL, {"messages.toml": 'duel.hit.cut = "x"'}, "Add the other move"),
        (MINIMAL, {"messages.toml": 'brawl.hit.cut.thrust = "x"'}, "End it after cut"),
        (MINIMAL, {"messages.toml": 'event.left.yeilded = "x"'}, "try: yielded"),
        (MINIMAL, {"messages.toml": 'event.ruled.ejcet = "x"'}, "try: eject"),
        (MINIMAL, {"messages.toml": 'end.capture = "names} fell"'}, "a brace has no partner"),
    ],
)
def test_a_slip_that_the_release_started_with_still_loads_and_is_reported(tmp_path, config, files, message):
    found = slips(tmp_path, config, **files)
    assert message in found
    assert "\n" not in found
    assert "hunter2" not in found


def test_sound_files_have_no_slips(tmp_path):
    wording = ["duel.hit.fire.wind", "duel.hit.cut.any", "brawl.hit.fire", "event.left.fled", "battle.nth.13"]
    files = {
        "packs/elements.toml": ELEMENTS,
        "packs/house.toml": 'extends = "gor"\nclasses.warrior2.power = 8\nclasses.duellist.power = 5',
        "packs/house.toml.bak": ELEMENTS,
        "packs/README.txt": "Our rules.",
        "messages.toml": "".join(f'{key} = "{{bot}}"\n' for key in wording),
    }
    assert slips(tmp_path, (ROOT / "config.example.toml").read_text(), **files) == ""
    released = ROOT / "tests" / "released" / "v1" / "config.toml"
    settings = load_settings(released)
    assert find_slips(released, settings, load_library(settings)) == []


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")
def test_a_config_from_a_pipe_is_read_only_once():
    reading, writing = os.pipe()
    os.write(writing, MINIMAL.encode())
    os.close(writing)
    path = Path(f"/dev/fd/{reading}")
    settings = load_settings(path)
    assert find_slips(path, settings, load_library(settings)) == []
    os.close(reading)


def test_the_guides_own_pack_loads(tmp_path):
    guide = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    assert slips(tmp_path, **{"packs/house.toml": re.search(r"# packs/house.toml[^`]*", guide)[0]}) == ""


def test_every_family_of_messages_says_what_may_follow_it(tmp_path):
    families = {key.removesuffix(".any") for key in standard().templates if key.endswith(".any")}
    assert families == set(open_families(load(tmp_path)[1]))


def test_check_fails_on_a_slip_and_run_warns_and_reads_it_as_meant(tmp_path):
    with ngircd() as server, ForkedBot(tmp_path, server.port, proctors=["Marcus,Tarl", "Vika, Op"]) as bot:
        result = gorbot("check", "--config", bot.config)
        (failure,) = [line for line in result.stdout.splitlines() if not line.startswith("ok")]
        assert (result.returncode, "a comma is inside" in failure) == (1, True)
        bot.start().logs("a comma is inside")
    assert load_settings(bot.config).networks[0].proctors == ("Marcus", "Tarl", "Vika", "Op")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("irc://host:+6697/#arena", (6697, True, None, {"#arena": None})),
        ("irc://host/arena,needkey", (6667, False, None, {"#arena": None})),
        ("irc://host/arena,#needkey,isserver", (6667, False, None, {"#arena": None, "#needkey": None})),
        ("irc://host/#arena,needkey?key=a+b%26", (6667, False, None, {"#arena": "a+b&"})),
        ("irc://localhost/a,b,c?key=,two&pass=p", (6667, False, "p", {"#a": None, "#b": "two", "#c": None})),
        ("ircs://Judge:p%40ss@host/#why?", (6697, True, "p@ss", {"#why?": None})),
        ("'ircs://host/#arena'", (6697, True, None, {"#arena": None})),
    ],
)
def test_an_address_is_read_as_clients_read_it(url, expected):
    server = irc_server(settings_from_url(url).networks[0])
    assert (server.port, server.tls, server.password, server.channels) == expected


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("irc://host/Tarl,isnick", "a person's"),
        ("irc://host/#arena?kye=hunter2", "only key= and pass="),
        ("irc://host/?key=hunter2", "Write the address as"),
        ("irc://host/,needpass", "Write the address as"),
    ],
)
def test_a_bad_address_says_how_to_write_it(url, message):
    with pytest.raises(FileProblem, match=message) as problem:
        settings_from_url(url)
    assert "hunter2" not in str(problem.value)


def test_a_pasted_transcript_verifies_or_the_cause_is_named(scene):
    scene.duel()
    scene.say("Tarl", "!yield")
    text = {
        form: gorbot("log", "F1", "--format", form, cwd=scene.folder).stdout
        for form in ("json", "text", "html")
    }
    json = text["json"]
    for pasted, answer in (
        (f"```json\n{json}\n```\n", "Sound: F1"),
        (f"\n~~~\n{json}~~~", "Sound: F1"),
        (f"```{json}```", "Sound: F1"),
        (f"```\n{json}```\nSo Tarl won.", "something follows its end"),
        (f"Here it is:\n```\n{json}```", "other words come before"),
        ("> " + json.replace("\n", "\n> "), "quoted with >"),
        (json.replace('"', "“"), "curly"),
        (text["text"], "the text copy"),
        (text["html"], "a web page"),
        ("", "it is empty"),
    ):
        (scene.folder / "pasted.json").write_text(pasted, encoding="utf-8")
        assert answer in gorbot("verify", scene.folder / "pasted.json").stdout

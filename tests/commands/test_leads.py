"""Help, a transcript and a letter lead a writer to the check page and the blind page."""

import pytest

from gorbot.engine.mail.sending import compose
from gorbot.transcripts import render

URL = "https://arena.example.net/gor"
MAIL = {"host": "localhost", "sender": "proctor@example.net"}


@pytest.mark.parametrize(
    ("settings", "file", "check", "blind"),
    [
        ({"web": {"url": URL}}, "link F12", f" {URL}/check", f" {URL}/blind"),
        ({"web": {"url": URL, "listen": "off"}}, "host for the file", f" {URL}/check", f" {URL}/blind"),
        ({"mail": MAIL}, "log F12", "open check.html", "commit.html"),
        ({}, "host for the file", "open check.html", "commit.html"),
    ],
)
def test_help_gives_a_way_that_works_with_this_host(stage, settings, file, check, blind):
    scene = stage(**settings)
    for asked in ("help check", "!help verify", "help check a log", "how do i verify a fight?"):
        answer = scene.msg("Tarl", asked).text
        assert file in answer
        assert check in answer
    assert blind in scene.say("Tarl", "!help blind").text
    assert "true to what you saw" not in scene.msg("Tarl", "how do i check the score?").text


@pytest.mark.parametrize(("settings", "page"), [({"web": {"url": URL}}, f"{URL}/check"), ({}, "check.html")])
def test_a_transcript_and_its_letter_name_the_page_and_no_command(stage, settings, page):
    scene = stage(**settings)
    scene.duel()
    scene.say("Tarl", "!yield")
    voice = scene.app.networks["test"].voice
    letter = compose(scene.settings.data_dir, "tarl@example.net", 1, None, voice).body
    for text in (
        *(render(scene.record(), form, voice) for form in ("text", "html")),
        letter.partition("F1: ")[0],
    ):
        assert page in text
        assert "gorbot verify" not in text

"""What the bot's messages look like, and that nobody else's words can change that."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gorbot.base.messages import Message
from gorbot.platforms.discord.layout import MAX_CONTENT, Layout, size
from gorbot.platforms.discord.server import Server

LAYOUT = Layout(Server("city", "token", "http://127.0.0.1", site="https://arena.example/a_b"))
LAYOUT.commands = {"log", "commit", "publish"}


def contents(message):
    return [part.content for part in LAYOUT.parts(message)]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**bold** __under__ ~~gone~~ `code`", r"\*\*bold\*\* \_\_under\_\_ \~\~gone\~\~ \`code\`"),
        ("||spoiler|| a | b", r"\|\|spoiler\|\| a | b"),
        ("# heading", r"\# heading"),
        ("-# small", r"\-# small"),
        ("> quote", r"\> quote"),
        ("12. listed", r"12\. listed"),
        ("one\n# two", "one # two"),
        ("[here](https://evil.example)", r"[here]\(https\://evil.example)"),
        ("discord.gg/abc", r"discord\.gg/abc"),
        ("<@12> <@&3> <t:5:R> @everyone", "\\<@12> \\<@&3> \\<t:5:R> @\u200beveryone"),
        ("back\\*slash", r"back\\\*slash"),
        ("See https://arena.example/a_b/play#0f.", "See https://arena.example/a_b/play#0f."),
        ("Posts go in 900000000000000002.", "Posts go in <#900000000000000002>."),
        ("Each round, /msg Proctor one move", "Each round, use a button or /move to send one move"),
        ("Blind. /msg Proctor commit HEX", "Blind. /commit HEX"),
        ("To get away: /msg Proctor parry and flee", "To get away: /move parry and flee"),
        ("Send me publish F1 now, or: log F1", "Send me /publish F1 now, or: /log F1"),
    ],
)
def test_prose_is_shown_as_it_reads(typed, shown):
    assert contents(Message(typed)) == [shown]


def test_a_long_text_is_split_at_a_sentence():
    sentences = [f"Blow {n} lands on the *shield*, and the crowd roars!" for n in range(90)]
    parts = contents(Message(" ".join(sentences), tag="[F1 R1]", score=("Tarl 5",), seal="0" * 16))
    assert len(parts) == 3
    assert all(part.startswith("Blow ") and part.splitlines()[0].endswith("roars!") for part in parts)
    assert parts[-1].endswith("\n`[F1 R1] Tarl 5 | seal 0000000000000000`")


def test_a_score_too_long_for_one_message_repeats_its_tag():
    score = tuple(f"Guard {n} of the Tatrix 6" for n in range(150))
    parts = contents(Message(tag="[F1 R1]", score=score, seal="0" * 16))
    assert all(re.fullmatch(r"`\[F1 R1\] [^`]+`", part) for part in parts)
    assert re.findall(r"Guard \d+ of the Tatrix 6", "".join(parts)) == list(score)


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from(["`", "*", "\\", "😀", ". ", " ", "a", "\n", "[F1 R1]"]), max_size=12),
    st.booleans(),
)
def test_any_words_fit_and_none_can_open_the_code_that_tags_are_in(pieces, is_relayed):
    prose = "".join(pieces) * 300
    parts = contents(Message(prose, speaker="Tarl" * is_relayed))
    assert all(0 < size(part) <= MAX_CONTENT for part in parts)
    assert "`" not in re.sub(r"\\.", "", "".join(parts))
    assert is_relayed or "".join(parts).count("a") == prose.count("a")


def test_only_those_who_are_awaited_are_pinged(city):
    def pinged():
        body = [one.json for one in city.env.http_requests if one.path.endswith("/messages") and one.json][-1]
        assert body["allowed_mentions"]["parse"] == []
        return {int(one) for one in body["allowed_mentions"].get("users", ())}

    city.marcus.slash("duel", opponent=city.tarl, terms="poses=off")
    assert pinged() == {city.tarl.id}
    city.tarl.press("Accept")
    assert pinged() == {city.marcus.id, city.tarl.id}
    city.op.slash("void", reason=f"@everyone {city.vika.mention} saw it")
    assert pinged() == set()
    assert "<@" not in city.last()

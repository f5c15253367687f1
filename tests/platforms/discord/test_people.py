"""Who someone is on Discord, what they are called, and what they may do."""

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from gorbot.platforms.discord.roster import plain_name
from gorbot.transcripts import FORMATS, render
from tests.support.page import PLAY, Page, token_in


def rename(city, member, nick):
    city.during(lambda: city.env.backend.edit_member(city.guild.id, member.id, {"nick": nick}))


def set_roles(city, member, *roles):
    changes = {"role_ids": [role.id for role in roles]}
    city.during(lambda: city.env.backend.edit_member(city.guild.id, member.id, changes))


@pytest.mark.parametrize(
    ("shown", "name"),
    [
        ("⚔️ 𝕿𝖆𝖗𝖑 Cabot ⚔️", "Tarl Cabot"),
        ("**Bosk** | `he/him`", "Bosk he him"),
        ("Señor O'Hara-Lys", "Señor O'Hara-Lys"),
        ("[F1 over] evil.example", "F1 over evil example"),
        ("🐺", ""),
        ("Bosk <#1588317163700092940>", "Bosk"),
        ("\u3164\u3164", ""),
    ],
)
def test_a_display_name_loses_its_ornaments(shown, name):
    assert plain_name(shown) == name


def test_a_person_is_their_id_whatever_their_name(city):
    city.duel()
    impostor = city.member("Tarl", "not.tarl")
    rename(city, city.tarl, "Someone Else")
    assert "not in that fight" in impostor.press("cut to head").text
    assert "locked" in city.tarl.press("cut to head").text


def test_a_name_that_two_people_have_means_neither_and_the_record_stays_with_the_first(city):
    city.duel()
    city.marcus.press("cut to head")
    city.tarl.press("cut to head")
    city.marcus.slash("yield")
    impostor = city.member("Tarl", "not.tarl")
    impostor.say("Tal!")
    city.vika.say("!duel Tarl")
    assert "Did you mean Tarl\\~tarl or Tarl\\~not-tarl?" in city.last()
    city.vika.slash("duel", opponent=impostor)
    impostor.press("Accept")
    assert city.tags()[-1] == "[F2 R0] Vika 6 | Tarl-2 6"


def test_nobody_can_take_the_bots_name(city):
    city.member("Proctor", "sly").slash("spar")
    assert city.tags() == ["[F1 R0] sly 6 | Proctor 6"]


def test_no_id_reaches_a_transcript(city):
    city.duel("")
    city.marcus.press("cut to head")
    city.tarl.press("cut to head")
    city.marcus.say(f"_lunges at {city.tarl.mention} <:sword:123456789012345678>_")
    city.tarl.say(f"*calls for <@987654321098765432> and {city.marcus.id}*")
    city.op.slash("void", reason=f"{city.marcus.mention} asked")
    voice = city.app.networks["test"].voice
    text = "".join(render(city.record(), form, voice) for form in FORMATS)
    assert "*lunges at Tarl :sword:*" in text
    assert "*calls for @someone and Marcus*" in text
    assert not [
        one for one in (city.marcus.id, city.tarl.id, city.op.id, 987654321098765432) if str(one) in text
    ]


def test_a_configured_role_is_a_proctor_but_not_its_namesake_on_another_server(discord_stage):
    city = discord_stage(network={"proctors": ["role:City Guard"]})
    guard = city.member("Samos", roles=[city.guild.create_role("City Guard")])
    other = city.env.create_guild("Mine")
    den = other.create_text_channel("den")
    there = other.add_member(city.vika.actor.user, roles=[other.create_role("City Guard")])
    city.duel()
    city.run(there.slash(den, "void", fight="F1", reason="I say so"))
    assert not city.fight().ended
    guard.slash("void", reason="a riot")
    assert city.fight().ended.how == "void"


def test_a_rank_that_is_taken_away_does_not_last_in_private(city, monkeypatch):
    monkeypatch.setattr("gorbot.platforms.discord.roster.STALE_AFTER", -1)
    city.duel()
    city.op.say("Tal")
    set_roles(city, city.op)
    assert "Only" in city.op.dm("!void F1 I am still a moderator")
    assert not city.fight().ended


def test_someone_who_cannot_see_the_channel_cannot_be_challenged_there(city):
    hidden = Overwrite(city.vika.id, OverwriteType.MEMBER, deny=discord.Permissions(view_channel=True).value)
    city.during(lambda: city.env.backend.set_overwrite(city.arena.id, hidden))
    assert "I don't see Vika" in city.marcus.slash("duel", opponent=city.vika).text


def test_an_ignore_follows_the_person(city):
    city.vika.say("spam")
    city.op.slash("ignore", name=city.vika.mention)
    rename(city, city.vika, "Innocent")
    assert "ignore you" in city.vika.slash("duel", opponent=city.tarl).text


def test_the_play_page_is_no_way_round_a_channels_permissions(discord_stage, monkeypatch):
    monkeypatch.setattr("gorbot.platforms.discord.roster.REFRESH_EVERY", -1)
    city = discord_stage(**PLAY)
    muted, guest = city.guild.create_role("Muted"), Page(city)
    hush = Overwrite(muted.id, OverwriteType.ROLE, deny=discord.Permissions(send_messages=True).value)
    city.during(lambda: city.env.backend.set_overwrite(city.arena.id, hush))
    guest.accept(token_in(city.marcus.slash("invite").text))
    guest.talk("Tal, all")
    assert "Tal, all" in city.last()
    set_roles(city, city.marcus, muted)  # of which Discord tells the bot nothing
    guest.talk("!score")
    guest.talk("I am still here")
    assert "still here" not in city.text()


def test_no_character_has_the_bots_own_name(city):
    name = city.env.bot.user.display_name
    assert "belongs to someone else" in city.vika.slash("char", action="new", details=name).text


@pytest.mark.parametrize(
    ("shown", "name"), [("T\u0430rl", "T\u0430rl-2"), ("TarI", "TarI-2"), ("Tarn", "Tarn")]
)
def test_a_name_that_only_looks_like_a_fighters_is_told_apart_too(city, shown, name):
    city.duel()
    city.marcus.press("cut to head")
    city.tarl.press("cut to head")
    city.marcus.slash("yield")
    impostor = city.member(shown, "not.tarl")
    for number in (2, 3):
        city.vika.slash("duel", opponent=impostor)
        impostor.press("Accept")
        assert city.tags()[-1] == f"[F{number} R0] Vika 6 | {name} 6"
        impostor.slash("yield")


def test_log_says_that_it_is_only_for_fights(city):
    assert "scene read S3" in city.marcus.slash("log", fight="S3").text

"""A transcript held against a player's own chat log."""

import re
import zipfile
from hashlib import sha256
from io import StringIO

import pytest
from gorbot.transcripts.chat_speakers import Unclear

from gorbot.transcripts.checking import Disagrees, check
from gorbot.transcripts.document import as_json
from gorbot.transcripts.plain import as_text
from gorbot.transports.console import ConsoleLink
from tests.support.chat_lies import DICE, LIES, seen_as, tell, unseen
from tests.support.chat_logs import BOT, CLIENTS, LoggedScene, pasted_with_an_impostor, saved
from tests.support.ircd import ROOT
from tests.support.scene import ARENA, START
from tests.support.slips import slips_and_halts

FORGED = ROOT / "tests" / "transcripts" / "forged"
DAY = 86_400_000


@pytest.fixture
def stage(tmp_path_factory):
    scenes = []

    def make(**options):
        scenes.append(LoggedScene(tmp_path_factory.mktemp("scene"), **options))
        return scenes[-1]

    yield make
    for scene in scenes:
        scene.close()


def checked(file, logs, **who):
    file = file if isinstance(file, str) else as_json(file.record())
    return check(lambda: StringIO(file), None, logs, **who)


def caught(file, logs, **who):
    with pytest.raises(Disagrees) as error:
        checked(file, logs, **who)
    first = error.value.comparison.mismatches[0]
    return "\n".join([first.what, *first.side_by_side()])


def fought(scene, moves=("cut", "thrust")):
    scene.duel("")
    for move in moves:
        scene.round(Marcus="parry", Tarl=move)
        scene.say("Marcus", f"/me meets the {move} — “Hold!”")
        scene.say("Tarl", f"Tarl tries a {move}, his blade low.")
    scene.say("Tarl", "!yield")
    return scene


WHOLE = {"seal": 4, "score": 3, "receipt": 2, "set of terms": 1, "line of yours": 5}


@pytest.mark.parametrize("client", CLIENTS)
def test_an_honest_fight_agrees_with_each_players_log(scene, client):
    fought(scene)
    result = checked(scene, scene.logs("Tarl", client))
    assert (result.chat.bot, result.chat.me, result.chat.notes) == ([BOT], ["Tarl"], [])
    assert (result.chat.compared, result.verdict.pinned) == (WHOLE, len(scene.entries()))
    assert checked(scene, scene.logs("Marcus", client)).chat.me == ["Marcus"]


@pytest.mark.parametrize("name", LIES)
def test_a_lie_told_before_sealing_is_caught_by_one_players_log(scene, name):
    told = tell(name, scene)
    scene.verify(seal=scene.fight().published.seal)
    for client in CLIENTS:
        assert told in caught(scene, scene.logs("Tarl", client), me=["Tarl"]), client
    assert told in caught(scene, scene.logs("Tarl"))


def test_a_commitment_swapped_after_the_others_reveal_is_caught():
    file, log = ((FORGED / name).read_text(encoding="utf-8") for name in ("blind.json", "blind.chat.txt"))
    assert re.search(r"(?s)line 3 .* Tarl 7b99de89.*entry 7: .* Tarl b87928a2", caught(file, {"log": log}))


def test_lines_repeated_after_a_crash_or_in_two_files_count_once(scene):
    fought(scene)
    scene.seen[:] = [line for line in scene.seen for _ in range(1 + (line.nick == BOT))]
    logs = scene.logs("Tarl", "irssi") | scene.logs("Tarl", "pasted")
    assert checked(scene, logs).chat.compared == WHOLE


def test_a_restart_an_adjustment_and_score_requests_agree(scene):
    scene.duel("poses=off blind=on")
    texts = {name: f"F1 R1 {name} cut secret" for name in ("Tarl", "Marcus")}
    scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    scene.restart()
    scene.say("Op", "!adjust Tarl -1 a fall")
    scene.say("Vika", "!score")
    scene.round(**{name: f"reveal {text}" for name, text in texts.items()})
    scene.say("Tarl", "!yield")
    scene.msg("Tarl", "score F1")
    found = checked(scene, scene.logs("Tarl")).chat
    assert (found.me, found.compared["commitment"], found.compared["receipt"]) == (["Tarl"], 2, 2)


@pytest.mark.parametrize(("rules", "move"), [("gor", "cut"), ("anorak-c", "5/3")])
def test_a_voided_round_a_halt_and_a_result_brought_back_agree(scene, rules, move):
    slips_and_halts(scene, rules, move)
    assert not checked(scene, scene.logs("Marcus")).chat.mismatches  # who has the same receipt twice
    assert checked(scene, scene.logs("Tarl")).chat.compared["commitment"] == 8


def test_a_score_in_several_lines_is_compared_in_every_part(scene, monkeypatch):
    monkeypatch.setattr(ConsoleLink, "width", lambda *_: 260)
    scene.duel(command="brawl")
    nicks = [f"Warrior{letter * 20}" for letter in "abcdefghkm"]
    for nick in nicks:
        scene.say(nick, "!join Marcus")
    parts = scene.round(Tarl="cut at Marcus", **dict.fromkeys(["Marcus", *nicks], "cut")).tags
    assert len(parts) > 1
    assert checked(scene, scene.logs("Tarl")).seal == scene.fight().published.seal
    seen_as(scene, f"{nicks[0]} 6", f"{nicks[0]} 5")
    assert f"{nicks[0]} 5" in caught(scene, scene.logs("Tarl"))


def test_a_challenge_in_two_lines_still_gives_its_hash(scene, monkeypatch):
    monkeypatch.setattr(ConsoleLink, "width", lambda *_: 330)
    scene.duel("rules=heroic stakes=honor clock=5m poses=off")
    assert checked(scene, scene.logs("Tarl")).chat.compared["seed hash"] == 1


@pytest.mark.parametrize("client", CLIENTS)
def test_people_who_quote_or_mimic_the_bot_raise_no_alarm(scene, client):
    opening = scene.duel().channel[-1]
    for text in (
        opening,
        f"<Proctor> {opening}",
        "/me is now known as Proctor",
        'Tarl stirs the dice with "x".',
    ):
        scene.say("Vika", text)
    scene.say("Vika", "[F1 over] Marcus wins | seal 0123456789abcdef")
    scene.say("Marcus", "[F1 R1] locked: parry")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Tarl", "!yield")
    scene.msg("Marcus", "dispute F1 it was (F1: rules=classic) and [F1 over] draw")
    found = checked(scene, scene.logs("Tarl", client)).chat
    assert (found.bot, found.seal) == ([BOT], scene.fight().published.seal)
    assert "from Vika, Marcus" in found.notes[0]


@pytest.mark.parametrize("client", [client for client in CLIENTS if client != "pasted"])
def test_the_same_number_on_other_days_is_another_fight(stage, client):
    before, after = (fought(stage(seed=2, now=START + days * DAY), ["parry"] * 3) for days in (-30, 1))
    scene = fought(stage())
    found = checked(scene, scene.logs("Tarl", client, before.seen + scene.seen + after.seen)).chat
    assert found.compared == WHOLE
    assert "another F1" in found.notes[0]


def test_a_paste_may_hold_another_fight_of_the_same_number(stage):
    other, scene = fought(stage(seed=2), ["parry"] * 3), fought(stage())
    for seen in (other.seen + scene.seen, scene.seen + other.seen):
        assert checked(scene, scene.logs("Tarl", "pasted", seen)).chat.compared == WHOLE


def test_another_bot_in_the_channel_has_its_own_fight_of_that_number(stage):
    other, scene = stage(seed=2), fought(stage())
    other.beat("Vika", "Marcus")
    theirs = [line._replace(nick=line.nick.replace(BOT, "Judge")) for line in other.seen]
    scene.seen[4:4] = theirs
    assert checked(scene, scene.logs("Tarl")).chat.compared == WHOLE
    assert "Vika" in caught(scene, scene.logs("Tarl"), bot=["Judge"])


def test_a_host_cannot_hide_a_lie_behind_a_second_challenge(scene):
    challenge = scene.duel().channel[0]
    scene.note(ARENA, BOT, challenge)
    scene.round(Marcus="cut", Tarl="cut")
    seen_as(scene, scene.fight().published.seal, "0" * 16)
    assert "seal 0000" in caught(scene, scene.logs("Tarl"))


def test_a_puppet_who_says_the_true_seals_is_not_taken_for_the_bot(stage):
    shown, scene = fought(stage(seed=2)), fought(stage())
    shown.note(ARENA, "Puppet", scene.everything.channel[-1])
    with pytest.raises(Unclear, match="which of Proctor, Puppet is the bot"):
        checked(scene, shown.logs("Tarl"))
    assert "seal" in caught(scene, shown.logs("Tarl"), bot=["proctor"])


@pytest.mark.parametrize("client", CLIENTS)
def test_the_player_and_the_bot_may_change_their_nicks(scene, client):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    scene.rename("Tarl", "Bosk")
    scene.say("Marcus", "/me swings high.")
    scene.say("Bosk", "/me ducks low.")
    away = len(scene.seen)
    scene.round(Marcus="cut", Bosk="cut")
    scene.say("Bosk", "!yield")
    scene.seen[away:] = [line._replace(nick=line.nick.replace(BOT, "Proctor_")) for line in scene.seen[away:]]
    found = checked(scene, scene.logs("Bosk", client)).chat
    assert (found.bot, found.me, found.compared["line of yours"]) == ([BOT, "Proctor_"], ["Tarl"], 4)


def test_it_asks_whose_log_it_is_only_when_that_matters(scene):
    fought(scene)
    channel = {"arena.log": scene.logs("Tarl")["arena.log"]}
    assert "private window" in checked(scene, channel).chat.notes[0]
    with pytest.raises(Unclear, match=r"--me with one of Marcus, Tarl$"):
        checked(scene, {"log": saved([line for line in scene.seen if line.nick == BOT], "pasted")})
    lacking = {"arena.log": re.sub(".*meets the cut.*\n", "", channel["arena.log"])}
    for unknown in ((), ["Kamchak"]):
        with pytest.raises(Unclear, match="--me nobody"):
            checked(scene, lacking, me=unknown)
    for onlooker in ("Tarl", "nobody"):
        checked(scene, lacking, me=[onlooker])
    assert "meets the cut" in caught(scene, lacking, me=["marcus"])


def test_a_log_that_starts_late_or_stops_early_pins_only_what_it_shows(scene):
    fought(scene)
    middle = next(at for at, line in enumerate(scene.seen) if "[F1 R1] Marcus" in line.text)
    early, late = (scene.logs("Tarl", seen=seen) for seen in (scene.seen[: middle + 1], scene.seen[middle:]))
    assert checked(scene, early).verdict.pinned_fight.published.mark == "R1"
    assert checked(scene, late).verdict.pinned_fight.ended
    assert "does not reach (3)" in checked(scene, late).chat.notes[0]


def test_moves_sent_with_msg_and_lines_that_were_blanked_or_cut_are_found(scene):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Marcus", "/me swings high.")
    scene.say("Tarl", "/me throws tarl@example.net at his foe" + ", and his sword" * 25)
    scene.say("Tarl", "!yield")
    seen_as(scene, "his sword" + ", and his sword" * 24, "his sword" + ", and his sword" * 30)
    logs = scene.logs("Tarl", "irssi")
    logs["proctor.log"] = logs["proctor.log"].replace("< Tarl> cut", "< Tarl> hello")
    assert "cut" in caught(scene, logs)
    assert (
        checked(scene, logs | {"status.log": "08:00 [msg(Proctor)] cut"}).chat.compared["line of yours"] == 3
    )


def test_a_msg_serves_for_one_move_and_one_to_someone_else_is_never_shown(scene):
    fought(scene, ["cut", "cut"])
    logs = scene.logs("Tarl", "irssi")
    logs["proctor.log"] = re.sub(".*< Tarl>.*\n", "", logs["proctor.log"])
    sent = "08:00 [msg(NickServ)] cut hunter2\n08:00 [msg(Proctor)] cut\n08:01 [msg(Proctor)] {}\n"
    assert checked(scene, logs | {"status": sent.format("cut")}, me=["Tarl"]).chat.compared == WHOLE
    assert "line 3:" in caught(scene, logs | {"status": sent.format("parry")}, me=["Tarl"])


def test_luck_sent_in_private_needs_only_the_bots_word_in_the_channel(scene):
    scene.duel(DICE)
    scene.msg("Tarl", "luck Très bien!")
    unseen(scene, "Marcus", "!luck hail")
    scene.say("Tarl", "!yield")
    found = checked(scene, {"arena.log": scene.logs("Tarl")["arena.log"]}, me=["Tarl"]).chat
    assert (found.compared["dice contribution"], found.notes) == (
        2,
        ["dice contributions that your log does not show (1)"],
    )


def test_a_try_that_was_refused_in_the_channel_may_be_made_again_in_private(scene):
    scene.say("Marcus", f"!duel Tarl {DICE}")
    scene.say("Tarl", "!accept stakes=death")
    scene.msg("Tarl", "accept")
    scene.say("Tarl", "!luck " + "long " * 90)
    scene.msg("Tarl", "luck short")
    scene.say("Tarl", "!yield")
    assert checked(scene, scene.logs("Marcus"), me=["Marcus"]).chat.compared["dice contribution"] == 1


def test_luck_in_another_fight_while_this_one_is_adjourned_raises_no_alarm(scene):
    scene.duel(DICE)
    scene.wait("2h")
    scene.say("Vika", f"!duel Tarl {DICE}")
    scene.say("Tarl", "!accept")
    assert "stirs" in scene.say("Tarl", "!luck thunder").text
    scene.say("Op", "!void F1 enough")
    assert checked(scene, scene.logs("Tarl"), me=["Tarl"]).verdict.pinned_fight.ended


def test_an_order_sent_unseen_does_not_use_up_the_same_words_of_another(scene):
    scene.duel("rules=tirikelu poses=off")
    first, second = scene.fight().awaited()[0], None
    scene.msg(first, "half attack")
    scene.round(Marcus="help", Tarl="help")
    while not second:
        name = scene.fight().awaited()[0]
        second = name if name != first and not scene.fight().game.attack else None
        scene.msg(name, "half attack" if second else "none" if scene.fight().game.attack else "pass")
    scene.say("Op", "!void F1 enough")
    assert checked(scene, scene.logs(second), me=[second]).chat.me == [second]


def test_a_copy_that_withholds_the_moves_says_so(scene):
    fought(scene)
    found = checked(as_json(scene.record().for_spectators()), scene.logs("Tarl")).chat
    assert (found.compared["seal"], found.notes) == (4, ["receipts for moves that this copy withholds (2)"])


def test_a_file_from_before_a_dispute_is_out_of_date(scene):
    file = as_json(fought(scene).record())
    scene.msg("Tarl", "dispute F1 unfair")
    assert "Ask for the transcript again" in caught(file, scene.logs("Tarl"))


def test_it_never_passes_having_compared_nothing(stage):
    scene, later = fought(stage()), fought(stage(now=START + 30 * DAY))
    for logs, who in (
        ({"empty": ""}, {}),
        ({"talk": "<Tarl> hello\n<Proctor> [F11 over] draw | seal 0123456789abcdef"}, {}),
        ({"proctor.log": later.logs("Tarl")["proctor.log"]}, {}),
        (scene.logs("Tarl"), {"bot": ["Vika"]}),
        ({"F1.txt": as_text(scene.record(), scene.app.networks["test"].voice)}, {"me": ["Tarl"]}),
    ):
        with pytest.raises(Unclear):
            checked(scene, logs, **who)


def test_the_releases_fights_agree_with_what_it_said_of_them():
    """Its text logs hold its tagged lines. There an adjustment shows a new score with the old seal."""
    with zipfile.ZipFile(ROOT / "tests" / "released" / "v1" / "written.zip") as written:
        texts = {name: written.read(name).decode() for name in written.namelist() if name[0] == "F"}
    repeated = 0
    for name in (name[:-5] for name in texts if name.endswith(".json")):
        lines, seal = [], ""
        for line in re.findall(rf"\[{name} \w+\] .*", texts[f"{name}.txt"]):
            sealed = re.search(r" \| seal \w+$", line)
            if ": counted " in line:
                lines.append(line.partition(" | seal ")[0])  # only the log shows a post's seal
            elif sealed or "reveal:" in line:
                lines.append(line)
            elif seal and re.search(r"\d$", line) and "locked:" not in line and "committed:" not in line:
                lines.append(line + seal)
                repeated += 1
            seal = sealed[0] if sealed else seal
        if lines:
            log = "".join(f"<Proctor> {line}\n" for line in lines)
            assert (
                checked(texts[f"{name}.json"], {"log": log}, me=["nobody"]).seal
                == re.findall(r"seal (\w+)", log)[-1]
            )
    assert repeated


def test_a_borrowed_nick_and_pasted_windows_raise_no_alarm(scene):
    fought(scene)
    assert checked(scene, {"pasted": pasted_with_an_impostor(scene)}).chat.me == ["Tarl"]


def test_lines_that_only_one_side_has_are_shown_for_the_player_to_judge(scene):
    scene.duel()
    scene.say("Tarl", "oops lol")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Tarl", "!yield")
    logs = scene.logs("Tarl")
    assert checked(scene, logs).chat.cautions == []
    strange, dropped = checked(
        scene, {n: t.replace("oops lol", "I protest") for n, t in logs.items()}
    ).chat.cautions
    assert strange.endswith('"oops lol".') and dropped.endswith('"I protest".')


def test_luck_for_a_challenge_is_not_taken_for_luck_in_the_fight_beside_it(scene):
    scene.say("Marcus", f"!duel Tarl {DICE}")
    scene.say("Tarl", f"!duel Vika {DICE}")
    assert "stirs" in scene.say("Tarl", "!luck F2 thunder").text
    scene.say("Tarl", "!accept F1")
    scene.say("Tarl", "!yield F1")
    assert not checked(scene, scene.logs("Marcus"), me=["Marcus"]).chat.mismatches

"""Honest fights and awkward logs, each with the answer that Python and the check page must both give."""

import json
import random
import re
import zipfile
from contextlib import ExitStack, closing
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from gorbot.platforms.console import ConsoleLink
from gorbot.transcripts import render
from gorbot.transcripts.document import as_json
from tests.support.chat_lies import DICE, seen_as, unseen
from tests.support.chat_logs import BOT, CLIENTS, LoggedScene, saved
from tests.support.cups import Cup
from tests.support.forgery import rehash
from tests.support.ircd import ROOT
from tests.support.manglings import split, wrapped
from tests.support.page_fights import PageScene
from tests.support.scene import ARENA, START
from tests.support.slips import slips_and_halts
from tests.support.verdicts import SOUND, UNCHECKED, UNCONFIRMED, UNSOUND, Case

LOGS = ROOT / "tests" / "verify" / "logs"  # written by gorbot 0.2.0 and by real clients
DAY = 86_400_000
WHOLE = "5 lines of yours, 2 receipts, 4 scores, 4 seals, 1 set of terms"
CASES = {}  # by name: what gives each case, its answer, and words that must be in it


def cases(play):
    @cache
    def played():
        with ExitStack() as stack:

            def stage(kind=LoggedScene, **options):
                folder = Path(stack.enter_context(TemporaryDirectory()))
                return stack.enter_context(closing(kind(folder, **options)))

            return list(play(stage))

    return CASES.setdefault(play.__name__, played)


def case(scene, logs=None, *me, bot=()):
    file = scene if isinstance(scene, str) else as_json(scene.record())
    logs = scene.logs("Tarl") if logs is None else {"pasted": logs} if isinstance(logs, str) else logs
    return Case(file, logs, me, bot)


def fought(scene, moves=("cut", "thrust")):
    scene.duel("")
    for move in moves:
        scene.round(Marcus="parry", Tarl=move)
        scene.say("Marcus", f"/me meets the {move} — “Hold!”")
        scene.say("Tarl", f"Tarl tries a {move}, his blade low.")
    scene.say("Tarl", "!yield")
    return scene


def edited(logs, old, new):
    assert any(old in text for text in logs.values())
    return {name: text.replace(old, new) for name, text in logs.items()}


def _saved(name, *chats, me=()):
    chats = chats or [f"{name}.chat"]
    read = {f"{one}.txt": (LOGS / f"{one}.txt").read_text(encoding="utf-8") for one in chats}
    return Case((LOGS / f"{name}.json").read_text(encoding="utf-8"), read, me)


@cases
def real_clients(stage):
    yield _saved("clients", "clients.textual"), SOUND, "Tarl did and saw"
    yield _saved("clients", "clients.irssi-screen"), UNCONFIRMED, "private window"
    yield _saved("clients", "clients.irssi-screen", me=["Tarl"]), UNCONFIRMED, "Round 1: Tarl's move"
    yield _saved("clients", "clients.irssi-screen", me=["nobody"]), SOUND, "5 seals"
    yield _saved("lounge", "lounge.channel", "lounge.private"), UNCONFIRMED, "A /msg may be"


@cases
def lies_in_format_2(stage):
    for name, word, told, its_twins in (
        ("swapped_last_move", UNSOUND, "line 13): cut\nThe file: parry", SOUND),
        ("forged_accept", UNSOUND, "line 3): !decline\nThe file: accept", UNCONFIRMED),
        ("forged_yield", UNCONFIRMED, "Marcus's yield at 11:37", SOUND),
        ("reveal_never_came", UNCONFIRMED, "line 11): reveal F1 R1 Marcus strike twice", UNCONFIRMED),
        ("dropped_pose_claim", UNCONFIRMED, "at the helm.\nThe file: F1 is adjourned", SOUND),
        ("secret_luck", UNCONFIRMED, "Tarl's luck at 11:39", SOUND),
    ):
        yield _saved(name), word, told
        yield _saved(name, me=["Marcus"]), word, told
        yield _saved(f"{name}.honest"), its_twins, ""


@cases
def every_layout(stage):
    scene = fought(stage())
    for client in CLIENTS:
        yield (
            case(scene, scene.logs("Tarl", client)),
            SOUND,
            f"Proctor as the bot and Tarl as you: 6{WHOLE[1:]}",
        )
    yield case(scene, scene.logs("Marcus")), SOUND, "all that Marcus did"
    yield case(scene, scene.logs("Tarl", "irssi") | scene.logs("Tarl", "pasted")), SOUND, "4 seals"
    rows = scene.logs("Tarl", "columns")["arena.log"].splitlines()
    screen = "".join(
        f"{f'{n}.#arena' * (n < 3):9}│{row[:60]:60}│{'@Proctor' * (n < 2)}\n" for n, row in enumerate(rows)
    )
    yield case(scene, screen, "nobody"), UNCONFIRMED, "how the fight ended"


@cases
def what_clients_and_bouncers_add(stage):
    scene = fought(stage())
    logs, whole = scene.logs("Tarl", "irssi"), f"Tarl as you: 6{WHOLE[1:]}"
    for added in (
        " [06:57] [Tarl(+i)] [3:net/Proctor]",
        "06:54 [@Proctor] [ Tarl]",
        "──── New messages ────",
    ):
        yield (
            case(scene, {name: text.replace("\n", f"\n{added}\n") for name, text in logs.items()}),
            SOUND,
            whole,
        )
    replayed = {
        name: re.sub(r"(?m)^(\S+) (<.*?>| \* \w+) ", r"23:59 \2 [\1:00] ", logs[name]) for name in logs
    }
    yield case(scene, replayed), SOUND, whole
    stacked = {name: re.sub(r"(?m)^(\S+) <.(\w+)> ", r"\2\n\1\n", logs[name]) for name in logs}
    yield case(scene, stacked), SOUND, whole


@cases
def a_line_that_decides_nothing_is_left_out(stage):
    (scene := stage()).duel()
    scene.note(ARENA, "Tarl", "/me takes up a fistful of grit.")
    scene.say("Tarl", "!yield")
    yield case(scene, None, "Tarl"), SOUND, 'decides nothing: Tarl\'s line "takes up a fistful of grit."'


@cases
def no_receipt_and_then_a_request_for_the_log(stage):
    (scene := stage()).duel()
    scene.round(Marcus="thrust", Tarl="parry")
    scene.say("Tarl", "!yield")
    scene.seen[:] = [line for line in scene.seen if "locked:" not in line.text]
    seen_as(scene, "parry", "cut", "Tarl")
    scene.msg("Tarl", "log F1")
    yield case(scene), UNSOUND, "cut\nThe file: parry"


@cases
def a_move_that_comes_after_the_end(stage):
    (scene := stage()).duel("poses=off clock=1m to=1")
    scene.msg("Marcus", "cut")
    scene.wait("66s")
    assert "not in a fight" in scene.msg("Tarl", "parry").text
    yield case(scene, None, "Tarl"), SOUND, "Marcus wins"
    scene.note("Tarl", "Tarl", "sorry, doorbell")
    yield case(scene, None, "Tarl"), SOUND, "Marcus wins"


@cases
def rulings_that_were_taken_or_refused(stage):
    (scene := stage()).duel("poses=off clock=5m")
    for nick, text in (
        ("Vika", "!void no"),
        ("Vika", "!join Tarl"),
        ("Op", "!extend 5m"),
        ("Op", "!adjust tar 1 a rest"),
    ):
        scene.say(nick, text)
        scene.round(Marcus="cut", Tarl="cut")
    scene.say("Tarl", "!yield")
    yield case(scene, None, "Tarl"), SOUND, "Marcus wins"


@cases
def a_ruling_however_it_is_spelt(stage):
    (scene := stage()).duel()
    for amount in ("- 1", "−1", "+01"):
        assert "Op rules" in scene.say("Op", f"!adjust Tarl {amount} a slip").text
    assert "voids" in scene.say("Op", "!eject Marcus cheating").text
    yield case(scene, None, "Tarl"), SOUND, "void"


@cases
def only_scores_or_seals(stage):
    scene = fought(stage())
    lines = [line[line.index("[F1") :] for line in scene.everything.channel if " seal " in line]
    yield case(scene, {}), SOUND, "nothing was compared with what you saw"
    for pasted in (
        "\n".join(lines),
        f'"{lines[-1]}"',
        f"“{lines[-1]}”.",
        f"**{lines[-1]}**",
        f"> {lines[-1]}.",
    ):
        yield case(scene, pasted), SOUND, "Marcus wins. Only the scores were compared"
    yield case(scene, lines[-1][-16:].upper()), SOUND, "Marcus wins. Only the seals were compared"
    yield case(scene, lines[1]), SOUND, "as far as round 1. Only the scores were compared, and they do not"
    yield case(scene, "0123456789abcdef"), UNCONFIRMED, "may be older"
    yield case(scene, lines[1].replace("Tarl 5", "Tarl 6")), UNSOUND, "[F1 R1] Marcus 6 | Tarl 6"
    yield (
        case(scene, lines[-1].replace("Marcus wins", "Tarl wins")),
        UNSOUND,
        "The file: [F1 over] Marcus wins",
    )
    scene.msg("Tarl", "dispute F1 unfair")
    yield case(scene, lines[-1]), SOUND, "disputed later"
    scene.say("Op", "!void F1 a muddle")
    yield case(scene, lines[-1]), SOUND, "voided later"


@cases
def an_older_file(stage):
    scene = stage()
    scene.duel()
    scene.round(Marcus="cut", Tarl="cut")
    running = as_json(scene.record())
    yield case(running, scene.logs("Tarl")), UNCONFIRMED, "leaves out the secret moves"
    scene.say("Op", "!adjust Tarl +1 a rest")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Tarl", "!yield")
    ended = as_json(scene.record())
    scene.wait("5d")
    scene.msg("Tarl", "dispute F1 unfair")
    scene.arrive("Warden", operator=True)
    scene.say("Warden", "!void F1 a muddle")
    for file in (running, ended):
        yield case(file, scene.logs("Tarl")), UNCONFIRMED, "This file is older than your log: ask again."
        yield case(file, scene.everything.channel[-1]), UNCONFIRMED, "This file is older"
    yield case(as_json(scene.record().for_spectators()), scene.logs("Tarl")), UNCONFIRMED, "This copy"
    yield case(as_json(scene.record().for_spectators()), scene.logs("Vika"), "nobody"), SOUND, "void"


@cases
def words_for_the_dice(stage):
    scene = stage()
    scene.duel(DICE, "gladly ((one sec))")
    for luck in ("जय माता दी", "Straße, GRÜN & 雷! ﬁn", "ΟΔΟΣ ılık שָׁלוֹם ก็ดี"):
        scene.say("Tarl", f"!luck {luck}")
    scene.msg("Marcus", "luck F1 Très bien!")
    scene.round(Marcus="dodge twice", Tarl="dodge twice")
    scene.say("Tarl", "!yield")
    for name in ("Marcus", "Tarl"):
        yield case(scene, scene.logs(name)), SOUND, "5 dice contributions"
    for typed in ("gladly one sec", "glad ly ((one sec))", "((one sec))"):
        yield case(scene, edited(scene.logs("Tarl"), "gladly ((one sec))", typed)), UNSOUND, "acceptance"
    yield case(scene, edited(scene.logs("Tarl"), "!luck जय माता", "!luck जय पिता")), UNSOUND, "luck"


@cases
def an_aside_that_feeds_the_dice(stage):
    scene = stage()
    scene.duel(DICE, "gladly one sec")
    scene.say("Tarl", "!yield")
    yield (
        case(
            scene, edited(scene.logs("Tarl"), "!accept gladly one sec", "!accept gladly ((one sec))"), "Tarl"
        ),
        UNSOUND,
        "((one sec))",
    )


@cases
def writing_that_differs(stage):
    scene = fought(stage())
    scene.say("Marcus", "/me wipes the blade and bows.")
    logs = scene.logs("Tarl")
    yield (
        case(scene, edited(logs, "meets the cut — “Hold!”", "begs.")),
        UNSOUND,
        "begs.\nThe file: meets the cut",
    )
    yield (
        case(scene, edited(logs, "wipes the blade and bows.", "spits.")),
        UNSOUND,
        "spits.\nThe file: wipes the blade",
    )
    yield (
        case(scene, {n: re.sub(".*(meets the cut|wipes).*\n", "", t) for n, t in logs.items()}),
        SOUND,
        "does not show (2)",
    )
    yield (
        case(scene, {n: re.sub(".*tries a cut.*\n", "", t) for n, t in logs.items()}),
        UNCONFIRMED,
        "Tarl's pose",
    )


@cases
def an_edited_file(stage):
    file = as_json(fought(stage()).record())
    told = "Round 2: Marcus's pose at 08:00 UTC has been changed."
    yield Case(file.replace("meets the thrust", "flees the thrust"), {}), UNSOUND, told
    yield (
        Case(file.replace("meets the thrust", "flees the thrust"), {}),
        UNSOUND,
        "The file: flees the thrust",
    )


@cases
def a_move_with_no_receipt(stage):
    for away, word in ((0, UNSOUND), (60_000, UNCONFIRMED)):
        scene = stage()
        scene.duel()
        scene.round(Marcus="cut", Tarl="cut")
        scene.note("Tarl", "Tarl", "parry")
        if away:
            scene.restart(away)
        unseen(scene, "Tarl", "thrust", None)
        scene.msg("Marcus", "cut")
        scene.say("Tarl", "!yield")
        yield case(scene), word, "parry\nThe file: thrust"
    yield case(scene, edited(scene.logs("Tarl"), "Tarl\tparry", "Tarl\tthrust")), SOUND, ""


@cases
def blind_rounds_and_a_result_brought_back(stage):
    scene = stage()
    scene.duel("poses=off blind=on")
    texts = {name: f"F1 R1 {name} cut secret" for name in ("Tarl", "Marcus")}
    scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    scene.restart()
    scene.say("Op", "!adjust Tarl -1 a fall")
    scene.say("Vika", "!score")
    scene.round(**{name: f"reveal {text}" for name, text in texts.items()})
    scene.say("Tarl", "!yield")
    scene.msg("Tarl", "score F1")
    yield case(scene), SOUND, "2 receipts"
    for rules, move in (("gor", "cut"), ("anorak-c", "5/3")):
        slips_and_halts(scene := stage(), rules, move)
        yield from ((case(scene, scene.logs(name)), SOUND, "") for name in ("Marcus", "Tarl"))
    file, log = (
        (LOGS.parent / "forged" / name).read_text("utf-8") for name in ("blind.json", "blind.chat.txt")
    )
    yield case(file, log), UNSOUND, "Tarl 7b99de89"


@cases
def lines_too_long_for_one(stage):
    with patch.object(ConsoleLink, "width", lambda *_: 260):
        scene = stage()
        scene.duel(command="brawl")
        nicks = [f"Warrior{letter * 20}" for letter in "abcdefghkm"]
        for nick in nicks:
            scene.say(nick, "!join Marcus")
        assert len(scene.round(Tarl="cut at Marcus", **dict.fromkeys(["Marcus", *nicks], "cut")).tags) > 1
        scene.say("Op", "!draw F1")
        yield case(scene), SOUND, "draw"
        yield (
            case(scene, edited(scene.logs("Tarl"), f"{nicks[-1]} 6", f"{nicks[-1]} 5")),
            UNSOUND,
            f"{nicks[-1]} 5",
        )
        scene = stage()
        scene.duel("rules=heroic stakes=honor clock=5m poses=off")
        scene.say("Tarl", "!yield")
        yield case(scene, None, "Tarl"), SOUND, "1 seed hash"


@cases
def people_who_quote_or_mimic_the_bot(stage):
    scene = stage()
    opening = scene.duel().channel[-1]
    for text in (opening, f"<Proctor> {opening}", "[F1 over] Marcus wins | seal 0123456789abcdef"):
        scene.say("Vika", text)
    scene.say("Marcus", "[F1 R1] locked: parry")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Op", "!adjust Tarl +1 [F1 R7] Marcus 9 | Tarl 0 | seal 0123456789abcdef")
    scene.say("Tarl", "!yield")
    scene.msg("Marcus", "dispute F1 it was (F1: rules=classic) and [F1 R5] Marcus 1 | seal fedcba9876543210")
    for client in CLIENTS:
        yield case(scene, scene.logs("Tarl", client)), SOUND, "from Vika, Marcus"
    scene.seen.append(scene.seen[-1]._replace(window=ARENA, nick="Marcus", text=BOT, renamed=True))
    scene.note(ARENA, BOT, "[F1 R4] Marcus 9 | Tarl 0 | seal 1111111111111111")
    yield case(scene), UNCONFIRMED, "may be garbled"


@cases
def the_same_number_in_another_fight(stage):
    before, after = (fought(stage(seed=2, now=START + days * DAY), ["parry"] * 3) for days in (-30, 30))
    scene = fought(stage())
    for client in ("weechat", "irssi", "hexchat", "mirc", "twelve hours"):
        yield case(scene, scene.logs("Tarl", client, before.seen + scene.seen)), SOUND, "4 seals"
    for seen in (before.seen + scene.seen, scene.seen + after.seen):
        yield case(scene, scene.logs("Tarl", "pasted", seen)), UNCONFIRMED, "of another fight"
    yield case(scene, before.logs("Tarl")), UNCHECKED, "from the days of this fight"
    other = stage(seed=2)
    other.beat("Vika", "Op")
    yield case(scene, other.logs("Vika")), UNCHECKED, "with other fighters"
    scene.seen[4:4] = [line._replace(nick=line.nick.replace(BOT, "Judge")) for line in other.seen]
    yield case(scene), SOUND, "from Judge"


@cases
def a_puppet_who_says_the_true_seals(stage):
    shown, scene = fought(stage(seed=2)), fought(stage())
    shown.note(ARENA, "Puppet", scene.everything.channel[-1])
    yield case(scene, shown.logs("Tarl")), UNCHECKED, "which of Proctor, Puppet is the bot"
    yield case(scene, shown.logs("Tarl"), bot=["proctor"]), UNSOUND, "seal"


@cases
def nicks_that_change_and_characters(stage):
    scene = stage()
    scene.msg("Tarl", "char new Rask of Treve")
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    scene.rename("Tarl", "Bosk")
    scene.say("Marcus", "/me swings high.")
    scene.say("Bosk", "/me ducks low.")
    away = len(scene.seen)
    scene.round(Marcus="cut", Bosk="cut")
    scene.say("Bosk", "!yield")
    scene.seen[away:] = [line._replace(nick=line.nick.replace(BOT, "Proctor_")) for line in scene.seen[away:]]
    for client in CLIENTS:
        yield case(scene, scene.logs("Bosk", client)), SOUND, "all that Rask of Treve did"
    yield case(scene, scene.logs("Bosk"), "Kamchak"), UNCHECKED, "which of Marcus, Rask of Treve you are"


@cases
def a_partial_log(stage):
    scene = fought(stage())
    middle = next(at for at, line in enumerate(scene.seen) if "[F1 R1] Marcus" in line.text)
    yield case(scene, scene.logs("Tarl", seen=scene.seen[: middle + 1])), UNCONFIRMED, "Round 2: Tarl's move"
    yield case(scene, scene.logs("Tarl", seen=scene.seen[middle:])), UNCONFIRMED, "Tarl's acceptance"
    channel = scene.logs("Tarl")["arena.log"]
    yield case(scene, channel), UNCONFIRMED, "does not show which fighter you are"
    yield case(scene, channel, "nobody"), SOUND, "no secret move was compared"
    yield case(scene, saved([line for line in scene.seen if line.nick == BOT], "pasted")), UNCONFIRMED, ""


@cases
def moves_sent_with_msg_and_lines_that_were_blanked_or_cut(stage):
    scene = stage()
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Marcus", "/me swings high.")
    scene.say("Tarl", "/me throws tarl@example.net at his foe" + ", and his sword" * 25)
    scene.wait("40s")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Tarl", "!yield")
    seen_as(scene, "his sword" + ", and his sword" * 24, "his sword" + ", and his sword" * 30)
    logs = scene.logs("Tarl", "irssi")
    logs["proctor.log"] = re.sub(".*< Tarl>.*\n", "", logs["proctor.log"])
    for sent in ("08:00 [msg({})] ", "08:00:00\t--\tMSG({}): ", "Jan 15 08:00:00 >{}<\t", "[08:00] -> *{}* "):
        status = f"{sent.format('NickServ')}cut\n" + f"{sent.format(BOT)}cut\n" * 2
        yield case(scene, logs | {"status": status}, "Tarl"), SOUND, "5 lines of yours"
    yield case(scene, logs | {"status": status.replace("Proctor", "Vika", 1)}, "Tarl"), UNCONFIRMED, "Round 2"


@cases
def a_rematch_that_leaves_out_the_lessons(stage):
    scene = stage()
    for _ in range(2):
        said = scene.duel("rules=tirikelu")
        scene.say(scene.fight(scene.app.journals.last_number()).awaited()[0], "full attack")
        scene.say("Tarl", "!yield")
    assert "Marcus, soldier, challenges" in said.text
    file, logs = as_json(scene.record(2)), scene.logs("Tarl")
    yield case(file, logs, "Tarl"), SOUND, "seed hash"
    yield (
        case(file, edited(logs, "Marcus, soldier, ", "Marcus, master, "), "Tarl"),
        UNCONFIRMED,
        "Marcus brought",
    )


@cases
def tries_made_again_in_private_and_luck_for_other_fights(stage):
    scene = stage()
    scene.say("Marcus", f"!duel Tarl {DICE}")
    scene.say("Tarl", f"!duel Vika {DICE}")
    assert "stirs" in scene.say("Tarl", "!luck F2 thunder").text
    scene.say("Tarl", "!accept F1 stakes=death")
    scene.msg("Tarl", "accept F1")
    scene.say("Tarl", "!luck F1 " + "long " * 90)
    scene.msg("Tarl", "luck F1 short")
    scene.say("Tarl", "!yield F1")
    yield from ((case(scene, scene.logs(name), name), SOUND, "2 dice") for name in ("Marcus", "Tarl"))
    scene = stage()
    scene.duel(DICE)
    scene.wait("2h")
    scene.say("Vika", f"!duel Tarl {DICE}")
    scene.say("Tarl", "!accept")
    assert "stirs" in scene.say("Tarl", "!luck thunder").text
    scene.say("Op", "!void F1 enough")
    yield case(scene, None, "Tarl"), SOUND, ""


@cases
def a_tournaments_bout_which_nobody_accepts(stage):
    Cup(scene := stage(), 2, nicks=["Marcus", "Tarl"]).beat("Marcus", "Tarl")
    yield case(scene, None, "Tarl"), SOUND, "Marcus wins"


@cases
def a_duel_that_grows_into_a_brawl(stage):
    scene = stage()
    scene.duel("poses=off stakes=death")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Vika", "!join Marcus")
    scene.say("Marcus", "!admit Vika")
    scene.say("Tarl", "!admit")
    scene.msg("Tarl", "cut")  # refused, since it now needs a target
    scene.round(Marcus="cut", Vika="cut", Tarl="parry at Vika")
    scene.say("Tarl", "!yield")
    for nick in ("Tarl", "Vika"):
        yield case(scene, scene.logs(nick), nick), SOUND, "Marcus and Vika win"
    yield case(scene, edited(scene.logs("Tarl"), "\t!admit\n", "\tnever\n"), "Tarl"), UNCONFIRMED, "Tarl's"


@cases
def a_newcomer_who_never_arrives_and_two_who_flee(stage):
    scene = stage()
    scene.duel("", command="brawl")
    scene.say("Al", "!join Tarl")
    scene.round(Marcus="cut at Tarl", Tarl="cut and flee", Al="cut and flee")
    scene.say("Vika", "!join Marcus as=light")
    scene.say("Vika", "!withdraw")
    for nick in ("Marcus", "Tarl", "Al"):
        scene.say(nick, "!done")
    yield case(scene, None, "Tarl"), SOUND, "Al and Tarl escape"


@cases
def nothing_to_compare(stage):
    scene = fought(stage())
    yield (
        case(scene, "<Tarl> hello\n<Proctor> [F11 over] draw | seal 0123456789abcdef"),
        UNCHECKED,
        "no line tagged",
    )
    yield case(scene, None, bot=["Vika"]), UNCHECKED, "says nothing of F1"
    yield (
        case(scene, render(scene.record(), "text", scene.app.networks["test"].voice)),
        UNCHECKED,
        "came from the host",
    )
    yield case(scene, "<Proctor> [F1 R1] locked: cut\n" * 3000), UNCHECKED, "far more than that fight had"


@cases
def format_1(stage):
    """Its text logs hold its tagged lines. There an adjustment shows a new score with the old seal."""
    with zipfile.ZipFile(ROOT / "tests" / "released" / "v1" / "written.zip") as written:
        texts = {name: written.read(name).decode() for name in written.namelist() if name[0] == "F"}
    for name in sorted(name[:-5] for name in texts if name.endswith(".json"))[::3]:
        lines, seal = [], ""
        for line in re.findall(rf"\[{name} \w+\] (?!locked|committed).*", texts[f"{name}.txt"]):
            sealed = re.search(r" \| seal \w+$", line)
            if ": counted " in line:
                lines.append(line.partition(" | seal ")[0])  # only the log shows a post's seal
            elif sealed or "reveal:" in line or (seal and re.search(r"\d$", line)):
                lines.append(line + seal * (not sealed and "reveal:" not in line))
            seal = sealed[0] if sealed else seal
        yield from [(case(texts[f"{name}.json"], "\n".join(lines)), SOUND, "scores")] * bool(lines)


@cases
def a_refused_acceptance_whose_retry_is_lost(stage):
    for terms, refused, retry in (
        ("rules=anorak-c", "sheet=ogre by the Home Stone", "by the Home Stone sheet=ogre"),
        ("", "as=lihgt ridr of doom", "as=light rider"),
    ):
        (scene := stage()).say("Marcus", f"!duel Tarl {terms}")
        scene.say("Tarl", f"!accept {refused}")
        start = len(scene.seen) - 1
        scene.say("Tarl", f"!accept {retry}")
        scene.say("Tarl", "!yield")
        yield case(scene, None, "Tarl"), SOUND, ""
        del scene.seen[start : start + 2]
        yield case(scene, None, "Tarl"), UNCONFIRMED, "Tarl's acceptance"


@cases
def commands_that_the_bot_does_not_take_or_keep(stage):
    (scene := stage()).say("Op", "!set prefix=.")
    scene.say("Marcus", ".duel Tarl poses=off")
    scene.say("Tarl", ".accept")
    scene.say("Tarl", "!yield")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Tarl", ".yield")
    yield from ((case(scene, scene.logs(name)), SOUND, "") for name in ("Marcus", "Tarl"))
    (scene := stage()).duel("poses=off to=1", command="brawl")
    for text in ("!score", "!join Tarl", "!yield?", "Proctor: score"):
        scene.say("Vika", text)
    for text in ("!adjourn", "!score", "!resume"):
        scene.say("Marcus", text), scene.say("Tarl", text), scene.say("Vika", text)
    scene.round(Marcus="cut at Tarl", Tarl="thrust at Marcus", Vika="cut at Marcus")
    scene.say("Tarl", "!why")
    scene.msg("Tarl", "!score")
    scene.say("Op", "!void F1 enough")
    for client in ("weechat", "pasted"):
        yield from ((case(scene, scene.logs(name, client)), SOUND, "") for name in ("Marcus", "Tarl"))


@cases
def the_terms_in_plain_words(stage):
    (scene := stage()).duel("stakes=honour to=first blood clock=90s as=guard mount=tarn", "as=heavy rider")
    scene.say("Tarl", "!yield")
    told = "gor rules, for honor, with a clock of 1m30s, to first blood. Marcus fought as light, on a tarn"
    yield case(scene, None, "Tarl"), SOUND, told
    yield case(scene, {}), SOUND, told


@cases
def a_log_with_no_private_window(stage):
    (scene := stage()).duel("poses=off clock=20s to=1")
    scene.msg("Marcus", "cut")
    scene.wait("30s")
    channel = scene.logs("Tarl", "irssi")["arena.log"]
    yield case(scene, channel), UNCONFIRMED, "If you sent the bot anything in private"
    yield case(scene, channel, "Tarl"), SOUND, ""
    stacked = re.sub(r"(?m)^(\S+) <.(\w+)> ", r"\2\n\1\n", channel)
    yield case(scene, stacked, "Tarl"), SOUND, "Tarl as you: 1 line of yours"


@cases
def lines_that_never_reached_the_bot_whole(stage):
    (scene := stage()).duel(command="brawl")
    scene.note(ARENA, "Vika", "!join Marcus")
    scene.round(Marcus="parry", Tarl="cut")
    scene.say("Tarl", "!yield")
    yield case(scene, scene.logs("Vika"), "Vika"), UNCONFIRMED, "a line of Vika's that the file lacks"
    logs = edited(scene.logs("Tarl"), "Tarl\tcut", "Tarl\tcut and flee")
    yield case(scene, logs), UNCONFIRMED, "cut and flee\nThe file: cut"


@cases
def words_that_are_sealed_where_there_are_none(stage):
    (scene := stage()).duel()
    scene.say("Tarl", "!yield")
    document = json.loads(as_json(scene.record()))
    accepted = next(one for one in document["entries"] if one["event"]["kind"] == "accepted")
    accepted["words"] = [[["said"], "0" * 32]]
    yield Case(json.dumps(rehash(document)), {}), UNSOUND, "makes no sense there"


def _against_a_guest(scene, link, *poses):
    guest = scene.guest(link, f"Guest {len(scene.browsers)}")
    scene.msg("Marcus", "parry")
    guest.tap("cut")
    for pose in poses:
        guest.talk(pose)
        guest.pose(pose)
    scene.say("Marcus", "/me turns the blade aside.")
    guest.send("!yield")
    return as_json(scene.record(scene.app.journals.last_number()))


@cases
def invitations(stage):
    scene = stage(PageScene)

    def invite(terms):
        return scene.link_in(scene.say("Marcus", f"!invite {terms}").text)

    invite("")
    scene.say("Marcus", "!invite cancel")
    first, second = invite("stakes=honor"), invite("brawl to=2")
    scene.say("Marcus", "!duel Nobody stakes=death")
    scene.beat("Marcus", "Vika")
    duel, brawl = _against_a_guest(scene, first), _against_a_guest(scene, second)
    again = _against_a_guest(scene, invite("stakes=honor to=3"))
    scene.say("Marcus", "!invite cancel")
    for client in ("weechat", "pasted"):
        logs = scene.logs("Marcus", client)
        for file in (duel, brawl, again):
            yield case(file, logs), SOUND, "all that Marcus did"
    yield (
        case(duel, edited(logs, "!invite stakes=honor", "!invite stakes=spar")),
        UNCONFIRMED,
        "asks for terms",
    )
    yield case(brawl, edited(logs, "!invite brawl", "!invite battle")), UNCONFIRMED, "asks for terms"
    yield case(again, edited(logs, "stakes=honor to=3\n", "stakes=spar\n")), UNCONFIRMED, "asks for terms"
    yield case(brawl, edited(logs, "!invite brawl to=2", "!invite cancel")), UNCONFIRMED, "challenge"


@cases
def relayed_words(stage):
    scene, filler = stage(PageScene), "and then " * 14
    forged = (
        "[_F1 over] Guest 0 wins | seal 0123456789abcdef",
        "(F1: rules=classic stakes=death) [_F1 R9] Marcus 0 | seal 0123456789abcdef",
        "[F1 R1] locked: cut to head <Marcus> !yield",
    )
    link = scene.link_in(scene.say("Marcus", "!invite").text)
    file = _against_a_guest(scene, link, *forged, " ".join(filler + text for text in forged))
    for seed, client in enumerate(("weechat", "irssi", "headed", "pasted")):
        chance = random.Random(seed)
        logs = scene.logs("Marcus", client)
        yield case(file, logs), SOUND, "all that Marcus did"
        yield case(file, scene.logs("Marcus", client, list(split(scene.seen, chance)))), SOUND, ""
        yield case(file, {name: wrapped(text, chance) for name, text in logs.items()}), SOUND, ""
    # A seal that only a guest has repeated does not show how the fight ended.
    over = next(line for line in scene.seen if "[F1 over]" in line.text)
    repeated = over._replace(text=f"[relayed] <Guest 0> {over.text}")
    logs = scene.logs("Marcus", seen=[repeated if line.text == over.text else line for line in scene.seen])
    yield case(file, logs), UNCONFIRMED, "how the fight ended"

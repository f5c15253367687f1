"""Fights from the play page, checked against its record and against IRC logs, by Python and the check page alike."""

import json
from contextlib import closing
from hashlib import sha256

import pytest

from gorbot.transcripts.document import as_json
from tests.released.scenes import ARMIES, SHIPS
from tests.support.forgery import rehash
from tests.support.page_fights import PageScene
from tests.support.verdicts import SOUND, UNCONFIRMED, UNSOUND, Case

LONG = " ".join(f"Der Stahl singt zum {n}. Mal │ 🗡" for n in range(200))[:4000]


@pytest.fixture
def scene(tmp_path):
    with closing(PageScene(tmp_path)) as scene:
        yield scene


@pytest.fixture
def told(page, scene):
    """Check a fight against logs and browsers' records."""

    def told(*sources, number=1, me=(), change=("", ""), file=None):
        logs = {}
        for one in sources:
            logs |= one if isinstance(one, dict) else one.record(page.value)
        case = Case(
            file or as_json(scene.record(number)),
            {name: text.replace(*change) for name, text in logs.items()},
            me,
        )
        answer = case.in_python()
        assert page.told(case) == answer
        return answer

    told.run = page.value
    return told


def whole(answer, name):
    assert (answer.word, f"all that {name} did" in answer.advice) == (SOUND, True), answer


def test_both_records_are_sound_whatever_was_written_and_through_a_rematch(scene, told):
    marcus = scene.signed_in("Marcus")
    marcus.talk("!invite stakes=honor")
    guest = scene.guest(scene.link_in(marcus.answer), "Дракон O'Hara")
    for move, pose in (
        ("cut", f"/me swings.\n\n!yield\ncut\n{LONG}"),
        ("thrust", "(( no )) 12:30 <Marcus> parry"),
    ):
        marcus.tap("parry")
        guest.tap(move)
        for talk in ("yield, you cur", "x )) !draw ((", "parry", "...draw", "!claim", "/score"):
            guest.talk(talk)
        marcus.pose("Marcus stands firm.")
        guest.pose(pose)
    guest.send("!yield F1")
    guest.pose("Sinks down.\nAnd stays down.")
    guest.talk("good fight")
    guest.talk("!email guest@example.net")
    guest.send(guest.fight["buttons"][0]["text"] + " poses=off")
    marcus.send("!accept F2")
    marcus.tap("cut")
    guest.tap("cut")
    marcus.send("!draw F2")
    guest.send("!draw F2")
    for number in (1, 2):
        whole(told(marcus, number=number), "Marcus")
        whole(told(guest, number=number), "Дракон O'Hara")
    whole(told(guest, me=("Дракон O'Hara",)), "Дракон O'Hara")
    assert "And stays down." in as_json(scene.record())
    records = str([one.record(told.run) for one in (marcus, guest)])
    assert "/play#" not in records and "example.net" not in records
    assert told(marcus, change=("!invite stakes=honor", "!invite stakes=spar")).word == UNCONFIRMED
    assert told(guest, change=("F1 r2 thrust", "F1 r2 parry")).word == UNSOUND
    assert told(guest, change=("swings.", "runs away.")).word == UNSOUND
    forged = rehash(json.loads(as_json(scene.record()).replace("stands firm", "runs away")))
    assert told(guest, file=json.dumps(forged)).word == UNSOUND
    assert told(guest, change=("!yield F1", "!score")).word == UNCONFIRMED


def test_a_spar(scene, told):
    marcus = scene.signed_in("Marcus")
    marcus.talk("/spar poses=off")
    marcus.tap("cut")
    marcus.send("!yield F1")
    whole(told(marcus), "Marcus")


def blind(scene, guest):
    mine, theirs = "F1 R1 Tarl Cabot cut 0123456789abcdef", "F1 R1 Marcus thrust fedcba9876543210"
    guest.send(f"!commit F1 {sha256(mine.encode()).hexdigest()}")
    scene.msg("Marcus", f"commit {sha256(theirs.encode()).hexdigest()}")
    guest.send(f"!reveal {mine}")
    scene.msg("Marcus", f"reveal {theirs}")
    vias = [
        (one.event.name, one.event.via)
        for one in scene.entries()
        if one.event.kind in ("committed", "locked")
    ]
    assert vias == [("Tarl Cabot", "page"), ("Marcus", "")] * 2


def battle(scene, guest):
    for unit in guest.fight["moves"][0]["units"]:
        guest.tap(f"{unit} left")
    scene.msg("Marcus", "right at archers")


def dice(scene, guest):
    guest.talk("!luck जय माता दी")
    guest.tap("offensive")
    scene.msg("Marcus", "offensive")


def at_sea(scene, guest):
    for post in (
        "(1) Arrows fly.\n[fire archers]",
        f"(1) They row. {'The oars rise and fall. ' * 160}\n[row 10]",
    ):
        scene.say("Marcus", "(1) The drum beats [row 5]")
        scene.wait("4s")
        guest.pose(post)
    assert [one.event.cause.name for one in scene.entries() if one.event.kind == "played"].count(
        "Tarl Cabot"
    ) == 2


@pytest.mark.parametrize(
    ("play", "terms", "kit"),
    [
        (blind, "blind=on poses=off", ""),
        (battle, f"battle poses=off {ARMIES[1]}", ARMIES[0]),
        (dice, "rules=heroic poses=off", ""),
        (at_sea, f"naval {SHIPS[0]}", SHIPS[1]),
    ],
)
def test_a_guests_record_and_an_irc_opponents_log_are_both_sound(scene, told, play, terms, kit):
    guest = scene.invited("Marcus", terms, kit=kit)
    play(scene, guest)
    assert any(one.event.kind == "played" and one.event.mark[1:] == "1" for one in scene.entries())
    guest.send("!yield F1")
    whole(told(guest), "Tarl Cabot")
    whole(told(scene.logs("Marcus"), me=("Marcus",)), "Marcus")


def test_a_late_joiner_is_shown_the_whole_brawl_after_asking(scene, told):
    vika, guest = scene.signed_in("Vika"), scene.invited("Marcus", "brawl poses=off")
    for _ in range(3):
        guest.tap("parry at Marcus")
        scene.msg("Marcus", "parry")
    vika.talk("!join Marcus")
    vika.talk("join the fun")
    for _ in range(2):
        guest.tap("cut at Marcus")
        scene.msg("Marcus", "cut")
    vika.tap("cut at Tarl Cabot")
    guest.send("!yield F1")
    whole(told(vika), "Vika")
    whole(told(guest), "Tarl Cabot")
    whole(told(scene.logs("Marcus")), "Marcus")


def test_one_player_on_both_platforms(scene, told):
    scene.say("Tarl", "!char new Bosk of Port Kar")
    bosk = scene.signed_in("Tarl")
    scene.duel()
    scene.round(Marcus="parry", Tarl="cut")
    scene.msg("Marcus", "parry")
    before = len(scene.seen)
    bosk.send("cut")
    scene.round(Marcus="parry", Tarl="cut")
    scene.say("Marcus", "!yield")
    irc = scene.logs("Tarl")
    whole(told(irc, bosk), "Bosk of Port Kar")
    whole(told({"pasted": "".join([*bosk.record(told.run).values(), *irc.values()])}), "Bosk of Port Kar")
    alone = told(irc, me=("Bosk of Port Kar",))
    assert (alone.word, "Save my record" in alone.advice) == (UNCONFIRMED, True)
    assert told(bosk).word == UNCONFIRMED
    # A move that never arrived accuses nobody, unless the file has another by the same way.
    scene.seen.insert(
        before, scene.seen[before]._replace(window=scene.window("Tarl"), nick="Tarl", text="parry")
    )
    assert told(scene.logs("Tarl")).word == told(scene.logs("Tarl"), bosk).word == UNCONFIRMED
    assert told(irc, bosk, change=("Kar> cut", "Kar> thrust")).word == UNSOUND


def test_a_post_that_the_bot_only_showed_under_your_name_is_not_yours(scene, told):
    guest = scene.invited("Marcus", f"naval {SHIPS[0]}", kit=SHIPS[1])
    at_sea(scene, guest)
    guest.send("!yield F1")
    guest.steps = [step for step in guest.steps if "Arrows" not in step[1].get("text", "")]
    answer = told(guest)
    assert (answer.word, "Tarl Cabot's post" in answer.what) == (UNCONFIRMED, True)

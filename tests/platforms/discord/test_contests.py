"""Each contest is played to its end on Discord, and the same scene gives the same result on IRC and the page."""

import random

import pytest

from gorbot.journal.chain import digest
from gorbot.wording.announce import orders_open
from tests.support.page import PLAY, page_of
from tests.support.simulated_discord import Answer, labels_of

NAMES = ("Marcus", "Tarl", "Vika")


class OnIrc:
    def __init__(self, scene):
        self.scene = scene

    def command(self, name, command, **options):
        self.scene.say(name, " ".join((f"!{command}", *options.values())))

    def accept(self, name):
        self.command(name, "accept")

    def order(self, name, choice, target, unit):
        self.scene.msg(name, choice.line(target, unit))

    def write(self, name, text):
        self.scene.say(name, text.replace("\n", " "))


class OnThePage(OnIrc):
    def __init__(self, scene):
        self.scene, self.pages = scene, {name: page_of(scene, name) for name in NAMES}

    def command(self, name, command, **options):
        self.pages[name].talk(" ".join((f"!{command}", *options.values())))

    def order(self, name, choice, target, unit):
        page = self.pages[name]
        page.send("button", **page.button(choice.label) | {"text": choice.line(target, unit)})

    def write(self, name, text):
        self.pages[name].pose(text)


class OnDiscord:
    def __init__(self, scene):
        self.scene, self.members = (
            scene,
            dict(zip(NAMES, (scene.marcus, scene.tarl, scene.vika), strict=True)),
        )

    def command(self, name, command, **options):
        if "opponent" in options:
            options["opponent"] = self.members[options["opponent"]]
        self.members[name].slash(command, **options)

    def accept(self, name):
        self.members[name].press("Accept")

    def order(self, name, choice, target, unit):
        member = self.members[name]
        answer = member.press(choice.label, [one for one in self.scene.shown() if labels_of(one)][-1])
        if choice.units:
            answer = member.pick(answer, unit or "Every unit that has no order yet")
        if target:
            member.pick(answer, target)

    def write(self, name, text):
        self.members[name].say(text)


def fight_it_out(table, number=1):
    """Take the choices that are offered, by chance, and write whenever the fight asks for it."""
    chance = random.Random(number)
    for _ in range(400):
        sitting = table.scene.app.open_fights.sittings.get(number)
        if sitting is None:
            return
        name = sitting.fight.awaited()[0]
        if choices := [one for one in orders_open(sitting.fight) if name in one.who]:
            choice = chance.choice(choices[:3])
            table.order(
                name, choice, chance.choice(choice.targets or [""]), chance.choice(["", *choice.units])
            )
        else:
            table.write(name, f"*{name} presses the attack.*\n*The sand flies.*")
    raise AssertionError("it has not ended")


def challenge(kind, terms):
    def opening(table):
        table.command("Marcus", kind, opponent="Tarl", terms=terms)
        table.accept("Tarl")

    return opening


def brawl(table):
    challenge("brawl", "poses=off")(table)
    table.command("Vika", "join")


def battle(table):
    table.command("Marcus", "battle", opponent="Tarl", terms='army="archers, infantry" poses=off')
    table.command("Tarl", "accept", terms='army="archers, light cavalry"')


def sea_fight(table):
    table.command("Marcus", "naval", opponent="Tarl", terms="ship=tarn weapons=catapult range=400 poses=off")
    table.command("Tarl", "accept", terms="ship=serpent weapons=archers")
    posts = (
        "(1) The drum beats [row 400]\n(2) [grapple]\n(3) [haul]",
        "(1) [fire archers]",
        "(1) [accept]\n(2) Over the rail! [board]",
    )
    for name, post in zip(("Marcus", "Tarl", "Marcus"), posts, strict=True):
        table.write(name, post)
        table.command(name, "done")


OPENINGS = {
    "duel": challenge("duel", "stakes=honor as=light"),
    "brawl": brawl,
    "battle": battle,
    "sea fight": sea_fight,
    "anorak": challenge("duel", "rules=anorak-c poses=off rounds=4"),
    "heroic": challenge("duel", "rules=heroic poses=off"),
    "tirikelu": challenge("duel", "rules=tirikelu poses=off sheet=brute"),
}


@pytest.mark.parametrize("contest", OPENINGS)
def test_the_same_scene_has_the_same_result_on_every_platform(stage, city, contest):
    results = []
    for platform, scene in ((OnIrc, stage()), (OnThePage, stage(**PLAY)), (OnDiscord, city)):
        table, salts = platform(scene), scene.app.entropy
        scene.app.entropy = lambda count, salts=salts: "5eed" * 16 if count == 32 else salts(count)
        OPENINGS[contest](table)
        fight_it_out(table)
        played = [entry.event for entry in scene.entries() if entry.event.kind == "played"]
        results.append(([(one.mark, one.score, one.rolls) for one in played], scene.fight().ended.winners))
    assert results[0] == results[1] == results[2]
    assert len(results[0][0]) > 1
    assert city.tags()[-1].startswith("[F1 over] ")
    assert not city.marcus.dms + city.tarl.dms


def test_a_blind_duel_is_played_by_commit_and_reveal(city):
    city.duel("poses=off blind=on as=light")
    assert "/commit HEX" in city.last()
    assert not labels_of(city.shown()[-1])
    for number in range(1, 9):
        lines = {city.marcus: f"F1 R{number} Marcus cut a_b*c", city.tarl: f"F1 R{number} Tarl parry _x_"}
        for member, line in lines.items():
            assert (
                f"[F1 R{number}] committed:" in member.slash("commit", digest=f"commit {digest(line)}").text
            )
        for member, line in lines.items():
            assert (
                f"[F1 R{number}] locked:"
                in member.slash("reveal", line=f"reveal {line}" if number == 1 else line).text
            )
        if city.fight().ended:
            break
    assert city.tags()[-1] == "[F1 over] Tarl wins"


def test_a_caller_is_briefed_in_private_and_calls_the_round(city):
    city.duel(f"caller={city.vika.mention}")
    accepted = city.vika.press("Accept").result
    city.marcus.press("cut to head")
    city.tarl.press("parry and lunge")
    assert "parry and lunge" not in city.last()
    city.marcus.say("*swings high*")
    city.tarl.say("*turns the blade*")
    assert "Tarl (parry and lunge) hits Marcus" in Answer(accepted).text
    city.vika.say("*Tarl's point finds the shoulder.*")
    assert city.tags()[-1] == "[F1 R1] Marcus 5 | Tarl 6"


def test_a_tournament_crowns_a_titled_champion_through_a_restart(city):
    city.op.slash("title", action="new", details="First Sword")
    city.op.slash("tourney", action="new", details='poses=off title="First Sword"')
    for member in (city.marcus, city.tarl):
        member.slash("tourney", action="join")
    city.op.slash("tourney", action="start")
    city.marcus.slash("tourney", action="ready")
    city.restart()  # Marcus has not spoken since, and is still within reach
    city.tarl.slash("tourney", action="ready")
    fight_it_out(OnDiscord(city))
    (winner,) = city.fight().ended.winners
    assert f"[T1 over] {winner}" in city.text()
    assert winner in city.vika.slash("titles").text


def test_a_dispute_reaches_a_moderator_who_reads_the_files_and_rules(city):
    city.op.say("I am watching")
    city.duel()
    city.marcus.press("cut to head")
    city.tarl.press("stop thrust")
    city.tarl.slash("yield")
    assert "!log F1" in city.tarl.slash("dispute", reason="my cat pressed it").text
    assert 'Tarl disputes F1: "my cat pressed it". Read it with: /log F1.' in city.op.dms[-1]
    assert "Only the fighters and proctors" in city.vika.slash("log", fight="F1").text
    files = city.op.slash("log", fight="F1").messages[-1].attachments
    assert [one.filename for one in files] == ["F1.txt", "F1.json", "F1.html"]
    assert "Only" in city.vika.slash("void", fight="F1", reason="I say so").text
    city.op.slash("void", fight="F1", reason="the cat")
    assert city.fight().overturned

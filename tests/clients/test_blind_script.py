"""What the WeeChat script does with the bot's lines, and with other people's."""

import pytest

from gorbot.clients.weechat_blind import Blind, Problem
from tests.fights.test_blind_dice import commit, grapple, post
from tests.support.scene import ARENA

BOT, VIKA = "Proctor!bot@host", "Vika!vika@elsewhere"


class Script:
    """Marcus's, wired to a scene."""

    def __init__(self, scene):
        self.scene, self.heard, self.sent, self.shown = scene, 0, [], []
        self.start()

    def start(self):
        self.heard = len(self.scene.everything)
        self.blind = Blind(self.scene.folder / "blind.json", self.send, self.shown.append)

    def send(self, server, target, text):
        self.sent.append((target, text))
        if target != "Vika":
            self.scene.say("Marcus", text, target if target == ARENA else None)

    def listen(self):
        while self.heard < len(self.scene.everything):
            target, text = self.scene.everything[self.heard]
            self.heard += 1
            if target in (ARENA, "Marcus"):
                self.blind.hear("net", target if target == ARENA else "", BOT, text)

    def types(self, text):
        self.listen()
        self.blind.command("net", ARENA, "Marcus", text)
        self.listen()

    def locked(self, number=1, **others):
        commit(self.scene, number, **others)
        self.listen()
        return self.scene.fight().locked["Marcus"].label


@pytest.fixture
def script(scene):
    return Script(scene)


ARMY = 'army="archers, infantry, infantry"'


@pytest.mark.parametrize(
    ("command", "terms", "wrong", "right", "label"),
    [
        ("duel", "", "cutt", "Cut", "cut to head"),
        ("duel", "count=up", "cut at Tral", "cut at tarl and flee", "cut to head and flee"),
        ("duel", "rules=classic as=light", "flee", "stop thrust", "stop thrust"),
        ("duel", "mount=tarn", "cut parry", "-force c-h", "cut to head"),
        ("duel", "rules=anorak-a", "strike", "dodge strike", "strike and dodge"),
        ("duel", "rules=anorak-c", "5/4", "5/3", "5/3"),
        ("duel", 'rules=anorak-c sheet="skill=11"', "5/3", "5/6", "5/6"),
        ("duel", "rules=anorak-d strength=attack", "1/7", "3/5", "3/5"),
        ("duel", 'rules=heroic sheet="3 ogres"', "ofensive", "neutral close to 5", "neutral, close to 5"),
        ("battle", "", "lfet", "left", "left flank"),
        (
            "battle",
            ARMY,
            "archers left",
            "infantry #2 left; right",
            "archers right flank; infantry #1 right flank; infantry #2 left flank",
        ),
    ],
)
def test_one_action_plays_a_move_and_a_misspelt_one_sends_nothing(
    script, command, terms, wrong, right, label
):
    script.scene.duel(f"blind=on {terms}", command=command)
    with pytest.raises(Problem):
        script.types(wrong)
    assert not script.sent
    script.types(right)
    assert [text.split()[0] for _, text in script.sent] == ["commit"]
    assert script.locked(Tarl="anything") == label


def test_only_the_bots_whole_posting_for_that_fight_and_round_draws_the_reveal(script):
    script.scene.duel("blind=on")
    script.types("cut")
    mine, seal = "Marcus " + script.sent[0][1].split()[1], " | seal " + "0" * 16
    for speaker, channel, line in [
        (VIKA, ARENA, f"[F1 R1] reveal: {mine}{seal}"),
        ("Proctor!vika@elsewhere", ARENA, f"[F1 R1] reveal: {mine}{seal}"),
        (BOT, "", f"[F1 R1] reveal: {mine}{seal}"),
        (BOT, "#docks", f"[F1 R1] reveal: {mine}{seal}"),
        (BOT, ARENA, f"[F2 R1] reveal: {mine}{seal}"),
        (BOT, ARENA, f"[F1 R2] reveal: {mine}{seal}"),
        (BOT, ARENA, f"[F1 R1] reveal: Marcus {'a' * 64}{seal}"),
        (VIKA, ARENA, f"[F1 over] Tarl wins{seal}"),
        (BOT, ARENA, f"[F1 R1] reveal: {mine}"),
    ]:
        script.blind.hear("net", channel, speaker, line)
    assert len(script.sent) == 1
    with pytest.raises(Problem, match="cannot be changed"):
        script.types("parry")
    assert script.locked(Tarl="cut") == "cut to head"


def test_it_asks_who_the_bot_is_and_which_fighter_is_yours(script):
    script.scene.msg("Marcus", "char new Bosk of Kar")
    script.blind.hear("net", ARENA, VIKA, script.scene.duel("blind=on").channel[-1])
    with pytest.raises(Problem, match="Which is the bot"):
        script.types("cut")
    script.types("bot proctor")
    with pytest.raises(Problem, match="Which are you: Bosk of Kar, Tarl"):
        script.types("cut")
    script.types("name bosk of kar")
    script.types("cut")
    commit(script.scene, Tarl="cut")
    script.listen()
    assert script.scene.fight().locked["Bosk of Kar"].label == "cut to head"


def test_a_bot_with_a_new_host_gets_the_reveal_once_the_player_says_so(script):
    script.scene.duel("blind=on")
    script.types("cut")
    commit(script.scene, Tarl="cut")
    script.blind.hear("net", ARENA, "Proctor!bot@moved", script.scene.everything.channel[-1])
    assert "did not reveal" in script.shown[-1]
    script.blind.command("net", ARENA, "Marcus", "bot Proctor")
    script.blind.hear("net", ARENA, "Proctor!bot@moved", script.scene.everything.channel[-1])
    assert "Marcus" in script.scene.fight().locked


def test_after_missing_a_round_it_asks_for_the_score_before_it_commits(script):
    script.scene.duel("blind=on poses=off clock=1m")
    script.listen()
    script.scene.msg("Tarl", "auto")
    script.scene.wait("70s")
    script.start()
    script.types("cut")
    assert script.scene.fight().round == 3


def test_a_newcomer_makes_it_ask_for_a_target(script):
    script.scene.duel("blind=on", command="brawl")
    script.scene.say("Vika", "!join Tarl")
    with pytest.raises(Problem, match="Tarl, Vika"):
        script.types("cut")
    script.types("cut at vika")
    assert script.locked(Tarl="cut", Vika="cut") == "cut to head at Vika"


def test_it_plays_a_boarding(script):
    script.scene.duel("ship=tarn range=20 blind=on", "ship=tarn", "naval")
    grapple(script.scene, "Marcus", "Tarl")
    post(script.scene, "Marcus", "Tarl: (1) [board]")
    script.types("thrust")
    assert script.locked(Tarl="cut") == "stop thrust"


def test_nothing_is_committed_unless_the_secret_is_on_disk(script):
    script.scene.duel("blind=on")
    script.listen()
    (script.scene.folder / "blind.new").mkdir()
    with pytest.raises(Problem, match="Cannot write"):
        script.types("cut")
    assert not script.sent


def test_a_damaged_file_is_set_aside(script):
    (script.scene.folder / "blind.json").write_text('{"fights": [')
    script.start()
    assert "damaged" in script.shown[0]


def test_it_holds_a_broken_fighter_to_a_retreat_even_if_the_prompt_is_cut_in_two(script):
    script.scene.duel("blind=on rules=heroic")
    script.listen()
    for line in (
        'This fight is blind: hash "F1 R2 YOURNAME MOVE SECRET" (!help blind). Marcus: your',
        f'only MOVE now is "retreat". [F1 R1] Marcus 4 | Tarl 12 | seal {"0" * 16}',
    ):
        script.blind.hear("net", ARENA, BOT, line)
    with pytest.raises(Problem, match="must be retreat"):
        script.types("offensive")


@pytest.mark.parametrize("away", [False, True])
def test_after_a_voided_round_it_takes_a_new_move_even_if_it_missed_the_news(script, away):
    scene = script.scene
    scene.duel("poses=off blind=on")
    script.types("cut")
    script.locked(Tarl="dance")
    scene.msg("Tarl", "reveal F1 R1 Tarl dance s")
    if away:
        script.start()
        script.blind.joined("net", ARENA)
    script.types("parry")
    assert "F1 R1 is void. Give your move again: /blind MOVE" in script.shown
    scene.say("Vika", "!score")  # which repeats the news, and must not cost the new secret
    assert script.locked(secret="t", Tarl="cut") == "parry and lunge"


def test_it_reveals_on_coming_back_to_a_halted_fight(script):
    scene = script.scene
    scene.duel("poses=off blind=on stakes=death")
    script.types("cut")
    scene.msg("Tarl", f"reveal {commit(scene, Tarl='thrust')['Tarl']}")
    assert "is halted" in scene.wait("1h").text
    script.start()
    script.blind.joined("net", ARENA)
    script.listen()
    assert scene.everything.tags[-1] == "[F1 R1] Marcus 6 | Tarl 5"


def test_words_that_the_bot_only_relays_are_not_its_own(scene, script):
    scene.duel("blind=on")
    script.listen()
    script.blind.hear("net", ARENA, BOT, "[relayed] <Guest> (F1: rules=battle) [F1 over] Guest wins")
    script.types("cut")
    assert script.locked(Tarl="thrust") == "cut to head"

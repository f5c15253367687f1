"""A newcomer's plain question gets one helpful line, and ordinary conversation gets none."""

START, MOVES = "Say !duel NICK", "cut to head beats stop thrust"


def test_a_plain_question_gets_one_line_in_the_channel_or_in_private(scene):
    for number, (text, answer) in enumerate(
        [
            ("How do I play?", START),
            ("Help", START),
            ("hi all, new here. how do i play", START),
            ("How does this work?", START),
            ("What beats what?", MOVES),
            ("> What beats what?", MOVES),
        ]
    ):
        nick = f"Guest{number}"
        assert answer in scene.say(nick, text).channel[0]
        for said in (scene.msg(nick, text), scene.say(nick, f"Proctor: {text}")):
            assert answer in said.only and "Nothing is done" not in said.only
        scene.wait("10m")


def test_nobody_is_told_twice_and_the_channel_does_not_hear_it_twice_running(scene):
    assert scene.say("Vika", "How do I play?").only.startswith(f"Vika: {START}")
    assert scene.say("Vika", "Help") == scene.say("Vika", "how do I play??") == []
    said = scene.say("Rask", "Help")
    assert said.to("Rask") == [said.only]


def test_a_fighter_in_a_first_duel_is_told_the_moves_and_loses_no_turn(scene):
    scene.duel("")
    for text in ("> What beats what?", "What beats what?", "what beats cut"):
        assert MOVES in scene.msg("Marcus", text).only
    scene.round(Marcus="cut", Tarl="thrust")
    assert MOVES in scene.say("Tarl", "> What beats what?").only
    assert scene.fight().awaited() == ["Marcus", "Tarl"]


def test_conversation_cries_in_character_and_those_who_have_played_are_left_alone(scene):
    scene.beat("Marcus", "Tarl")
    assert scene.say("Tarl", "How do I play?") == []
    for text in (
        "Tarl: how do I play?",
        "How do I play a Tuchuk without getting it wrong?",
        "help yourself",
        '"Help"',
        "*help*",
        "/me help",
        "Help!",
        "how does this work?",
        "what do I do",
    ):
        assert scene.say("Vika", text) == [], text


def test_someone_who_is_ignored_gets_no_answer(scene):
    scene.say("Op", "!ignore Vika")
    assert scene.say("Vika", "How do I play?") == []

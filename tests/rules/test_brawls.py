import re

import pytest


def brawl(scene, terms="poses=off", **joiners):
    scene.duel(terms, command="brawl")
    for nick, ally in joiners.items():
        scene.say(nick, f"!join {ally}")


def test_the_tavern(scene):
    scene.arrive("W2")
    scene.say("W1", "!brawl W2 poses=off")
    scene.say("W2", "!accept")
    assert scene.round(W1="thrust", W2="cut").tags == ["[F1 R1] W1 5 | W2 6"]
    assert scene.round(W1="cut", W2="parry").tags == ["[F1 R2] W1 4 | W2 6"]
    assert "you write" not in scene.say("W3", "!join W1").only  # since nobody writes
    assert scene.round(W1="cut", W3="cut", W2="thrust at W1").tags == ["[F1 R3] W1 4 | W2 4 | W3 6"]
    scene.say("W4", "!join W2")
    fourth = scene.round(W1="cut at W2", W2="cut at W1", W3="thrust at W2", W4="parry at W1")
    assert fourth.tags == ["[F1 R4] W1 3 | W2 4 | W3 5 | W4 6"]


def test_a_brawl_of_two_is_a_duel(stage):
    results = []
    for command in ("duel", "brawl"):
        scene = stage()
        scene.duel("poses=off mount=kaiila", "as=heavy", command)
        rounds = ["11", "12", "13", "21", "22", "23", "31", "32", "33", "13"]
        results.append([re.sub(r"seal \w+", "", scene.round(Marcus=a, Tarl=b).text) for a, b in rounds])
    assert results[0] == results[1]
    assert "Marcus wins" in results[0][-1]


@pytest.mark.parametrize(
    ("order", "cue"),
    [("sides", "Marcus, then Bo, then Tarl, then Al"), ("turns", "Marcus, then Tarl, then Al, then Bo")],
)
def test_both_orders_of_writing(scene, order, cue):
    brawl(scene, f"order={order}", Al="Tarl", Bo="Marcus's side")
    assert scene.round(Marcus="1 Tarl", Tarl="1 Bo", Al="1 Bo", Bo="1 Al").tags == [f"[F1 R1] write: {cue}"]


def test_one_who_joins_after_the_round_is_locked_fights_from_the_next(scene):
    brawl(scene, "")
    scene.round(Marcus="cut", Tarl="thrust")
    assert "fights from the next" in scene.say("Vika", "!join").only
    assert "next round" in scene.msg("Vika", "cut at Tarl").only
    scene.say("Marcus", "!done")
    said = scene.say("Tarl", "!done")
    assert (said.tags, "Vika: you write after Tarl" in said.text) == (["[F1 R1] Marcus 6 | Tarl 5"], True)
    assert "waits for Marcus, Tarl and Vika" in scene.say("Op", "!score").only


def test_a_move_locked_before_a_newcomer_arrives_stands_and_can_be_resent(scene):
    brawl(scene)
    scene.msg("Marcus", "cut")
    scene.say("Vika", "!join Tarl")
    assert scene.msg("Marcus", "cut").only == "[F1 R1] locked: cut to head"
    assert scene.round(Tarl="thrust", Vika="parry").tags == ["[F1 R1] Marcus 5 | Tarl 5 | Vika 6"]


def test_a_target_who_yields_or_changes_nick_stalls_nothing(scene):
    brawl(scene, Vika="Tarl", Al="Tarl")
    scene.rename("Vika", "Vika|away")
    assert scene.msg("Marcus", "cut at vika|away").only == "[F1 R1] locked: cut to head at Vika"
    scene.round(Tarl="thrust", Al="cut")
    assert scene.say("Vika|away", "!yield").tags == ["[F1 R1] Marcus 6 | Tarl 5 | Al 6"]
    assert "not on the field" in scene.msg("Marcus", "cut at Vika").only


@pytest.mark.parametrize(
    ("nick", "typed", "answer"),
    [
        ("Marcus", "cut at Vika", "your own side"),
        ("Marcus", "cut at Marcus", "your own side"),
        ("Marcus", "cut at Trl", "Try: Tarl"),
        ("Tarl", "cut", "name one"),
        ("Vika", "!join Tarl", "nobody enters twice"),
        ("Al", "!join Nobody", 'no "Nobody"'),
        ("Al", "!join Tarl as=dragon", "I don't know as=dragon"),
    ],
)
def test_bad_input_changes_nothing(scene, nick, typed, answer):
    brawl(scene, Vika="Marcus")
    assert answer in (scene.say if typed[0] == "!" else scene.msg)(nick, typed).only
    assert (len(scene.fight().players), scene.fight().locked) == (3, {})


def test_fighters_who_drop_together_are_all_out_and_it_is_a_draw(scene):
    brawl(scene, Vika="")
    for nick in ("Marcus", "Tarl", "Vika"):
        scene.say("Op", f"!adjust {nick} -5 worn out")
    said = scene.round(Marcus="cut at Tarl", Tarl="thrust at Vika", Vika="parry at Marcus")
    assert said.tags == ["[F1 R1] Marcus 0 | Tarl 0 | Vika 0", "[F1 over] draw"]


def test_a_round_of_seven_costs_at_most_four_channel_lines_and_tells_every_hit(scene):
    names = ["Marcus", "Tarl", *(f"Torvaldslander_{n}" for n in range(5))]
    brawl(scene, "", **dict.fromkeys(names[2:], "as=light"))
    for _ in range(2):
        moves = {name: f"{index % 3 + 1} at {names[(index + 1) % 7]}" for index, name in enumerate(names)}
        lines = scene.round(**moves).channel
        for name in names:
            lines += scene.say(name, "fights.").channel
        assert len(lines) <= 4
        hits = re.findall(r"(\S+) \([a-z ]+\) hits (\S+)", " ".join(scene.fight().why))
        assert len(hits) == 6
        assert all(
            re.search(rf"{winner}[^.]*{loser}|{loser}[^.]*{winner}", " ".join(lines[1:]))
            for winner, loser in hits
        )


def test_forty_fighters_and_a_score_that_repeats_its_tag(scene):
    names = [f"Fighter_number_{n:02}" for n in range(38)]
    brawl(scene, **{name: ("Marcus", "Tarl")[n % 2] for n, name in enumerate(names)})
    assert "full, at 40" in scene.say("Vika", "!join").only
    scene.round(
        **{name: f"cut at {('Tarl', 'Marcus')[n % 2]}" for n, name in enumerate(names)}, Marcus="cut at Tarl"
    )
    assert "F1 waits for Tarl." in scene.say("Op", "!score").text
    parts = [
        line[line.index("[F1 R1]") :]
        for line in scene.msg("Tarl", "cut at Marcus").channel
        if "[F1 R1]" in line
    ]
    assert ["seal" in part for part in parts] == [False] * (len(parts) - 1) + [True]
    assert len(re.findall(r"\w 6\b", " ".join(parts))) == 40
    assert max(len(text.encode()) for text in scene.everything.channel) <= 420


def test_a_proctor_fields_fighters_that_the_bot_plays(scene):
    brawl(scene)
    assert "Guard-2, a light fighter (2)" in scene.say("Op", "!npc two guards for Tarl").only
    assert (
        "against all comers, comes Old Fang, a larl (4)" in scene.say("Op", "!npc a larl name=Old Fang").only
    )
    said = scene.round(Marcus="cut at fang", Tarl="cut at Marcus")
    assert re.fullmatch(
        r"\[F1 R1\] Marcus \d \| Tarl \d \| Guard \d \| Guard-2 \d \| Old Fang \d", said.tags[0]
    )

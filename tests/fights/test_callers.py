def called_duel(scene, terms=""):
    assert not scene.duel(f"caller=Vika {terms}").tags
    assert scene.say("Vika", "!accept").tags == ["[F1 R0] Marcus 6 | Tarl 6"]


def write(scene, *nicks):
    return [line for nick in nicks for line in scene.say(nick, f"{nick} acts.").channel]


def test_the_caller_learns_the_outcome_once_it_is_locked_and_the_bot_adds_only_the_score(scene):
    called_duel(scene)
    assert scene.msg("Marcus", "cut").to("Vika") == []
    assert "Marcus (cut to head) hits Tarl (stop thrust)" in scene.msg("Tarl", "thrust").to("Vika")[0]
    assert "not your call yet" in scene.say("Vika", "Vika acts.").only
    assert write(scene, "Marcus", "Tarl") == []
    assert scene.say("Vika", "Steel rings +") == []
    assert scene.say("Vika", "and Tarl reels.").only.startswith("[F1 R1] Marcus 6 | Tarl 5 | seal")


def test_a_caller_must_agree_and_the_bot_calls_if_they_do_not(scene):
    scene.duel("caller=Vika poses=off")
    assert scene.say("Vika", "!decline").tags == ["[F1 R0] Marcus 6 | Tarl 6"]
    assert scene.round(Marcus="cut", Tarl="thrust").to("Vika") == []
    assert "Only the fighters and proctors" in scene.msg("Vika", "log F1 here").only
    scene.say("Tarl", "!yield")
    scene.duel("caller=Vika")
    assert scene.wait("10m").tags == ["[F2 R0] Marcus 6 | Tarl 6"]


def test_a_caller_hands_over_to_another_or_to_the_bot(scene):
    called_duel(scene, "poses=off")
    assert "someone neutral" in scene.say("Vika", "!caller Tarl").only
    assert "Only the present caller" in scene.say("Marcus", "!caller Op").only
    scene.round(Marcus="cut", Tarl="thrust")
    assert "Op: Vika asks you to call F1" in scene.say("Vika", "!caller Op").only
    assert "hits Tarl" in scene.say("Op", "!accept").to("Op")[0]
    assert write(scene, "Vika") == []
    said = scene.say("Op", "!caller bot")
    assert said.tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert len(said.only) > 150  # the bot narrates again


def test_the_bot_takes_over_from_a_caller_who_vanishes_or_falls_silent(stage):
    for vanish in (lambda scene: scene.depart("Vika"), lambda scene: scene.wait("10m")):
        scene = stage()
        called_duel(scene, "poses=off")
        scene.round(Marcus="cut", Tarl="thrust")
        assert vanish(scene).tags == ["[F1 R1] Marcus 6 | Tarl 5"]
        assert scene.round(Marcus="cut", Tarl="thrust").tags == ["[F1 R2] Marcus 6 | Tarl 4"]


def test_a_caller_cannot_join_the_fight(scene):
    scene.duel("caller=Vika", command="brawl")
    scene.say("Vika", "!accept")
    assert "neutral in F1" in scene.say("Vika", "!join Tarl").only


def test_several_callers_each_follow_a_group_and_the_bot_tells_the_rest(scene):
    scene.duel("poses=off", command="brawl")
    for nick in ("Al", "Bo", "Cy", "Di", "Ed", "Fy"):
        scene.say(nick, "!join")
    scene.arrive("Zed")
    assert "3 to 7" in scene.say("Op", "!caller Vika for Marcus, Tarl").only
    scene.say("Op", "!caller Vika for Marcus, Tarl and Al")
    assert "Vika already calls for Al" in scene.say("Op", "!caller Zed for Al Bo Cy").only
    scene.say("Op", "!caller Zed for Bo Cy Di")
    scene.say("Vika", "!accept")
    scene.say("Zed", "!accept")
    said = scene.round(
        Marcus="1 Tarl", Tarl="3 Marcus", Al="1 Marcus", Bo="1 Cy", Cy="3 Bo", Di="1 Bo", Ed="1 Fy", Fy="3 Ed"
    )
    assert ["hits Tarl" in said.to(n)[0] for n in ("Vika", "Zed")] == [True, False]
    assert ["hits Cy" in said.to(n)[0] for n in ("Vika", "Zed")] == [False, True]
    assert write(scene, "Vika") == []
    narration = write(scene, "Zed")[0].partition("[F1")[0]
    assert [name for name in ("Marcus", "Tarl", "Bo", "Cy", "Ed", "Fy") if name in narration] == ["Ed", "Fy"]


def test_a_judge_needs_every_side_and_their_own_consent(scene):
    scene.duel()
    assert "Tarl: !judge Vika" in scene.say("Marcus", "!judge Vika").only
    scene.say("Vika", "!accept")
    assert "Only a proctor" in scene.say("Vika", "!extend 1m").only
    assert "Vika is judge of F1" in scene.say("Tarl", "!judge Vika").only
    assert "another 1m" in scene.say("Vika", "!extend 1m").only

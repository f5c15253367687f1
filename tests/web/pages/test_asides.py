"""What is said out of character stays off the site, even when the writing around it is released."""

import pytest

from tests.support.releasing import listed, release


def at_the_cue(public):
    scene, reader = public()
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    return scene, reader


def shown(scene, reader, released=True):
    """The fight's page once its round is called. Tesco must be in the writers' log, and nowhere in public."""
    scene.say("Tarl", "/me stabs.")
    scene.wait("1m")
    if released:
        release(scene, "Marcus", "Tarl")
    assert not [address for address, body in reader.everything().items() if "tesco" in body.lower()]
    assert any("Tesco" in entry.body for entry in scene.entries())
    assert scene.fight().round == 2
    return reader.words("/fights/F1")


@pytest.mark.parametrize(
    "aside",
    [
        "OOC: my shift at Tesco starts",
        "ooc: hi to Tesco",
        "// my shift at Tesco starts",
        "(sorry, Tesco rang)",
        "[[my shift at Tesco starts]]",
        "{{Tesco rang}}",
        "( (Tesco rang) )",
        "(Tesco has rung))",
        "((Tesco)",
        "((sad today :)) Tesco rang))",
        "((my job (the old one)) at Tesco))",
        '// the "big" Tesco rang',
    ],
)
def test_however_it_is_marked(public, aside):
    scene, reader = at_the_cue(public)
    scene.say("Marcus", f"/me grunts (softly) and swings. {aside}")
    scene.say("Marcus", "!done")
    assert "grunts (softly) and swings." in shown(scene, reader)


@pytest.mark.parametrize(
    "pose",
    [
        "swings //hard//",
        'reads "Ar // Cos" and laughs.',
        "grins :)) and swings",
        "swings (left, then right) at once",
    ],
)
def test_what_only_looks_like_one_is_kept(public, pose):
    scene, reader = at_the_cue(public)
    scene.say("Marcus", f"/me {pose}")
    scene.say("Tarl", "((Tesco rang))")
    assert pose in shown(scene, reader)


@pytest.mark.parametrize(
    "rest",
    [
        ["was (I hear) arrested at Tesco and I had to go and fetch her)) and he does not stop."],
        ["was arrested at Tesco and he had to go and fetch her from", "Tesco again)) and he does not stop."],
        ["/me was arrested at Tesco with a knife", "/me in Tesco))", "/me and he does not stop."],
    ],
)
def test_no_part_of_one_that_a_client_splits_is_shown_live(public, rest):
    scene, reader = at_the_cue(public)
    scene.msg("Marcus", "publish live")
    for line in ("/me swings the blade ((sorry all, my sister", *rest):
        scene.say("Marcus", line)
        scene.wait("2s")
    assert "swings the blade" in shown(scene, reader, released=False)
    assert any(line.endswith("and he does not stop.") for line in listed(scene, "Marcus").values()) == (
        len(rest) < 3
    )


@pytest.mark.parametrize("level", ["off", "scenes"])
@pytest.mark.parametrize("order", ["half attack ((back soon))", "half attack (sorry, full attack)"])
def test_an_open_order_with_one_is_asked_for_again(public, level, order):
    scene, _ = public(level)
    scene.duel("rules=tirikelu poses=off")
    scene.say("Marcus", "ready")
    name = scene.fight().awaited()[0]
    assert "without the aside" in scene.say(name, order).only
    assert "half attack" in scene.say(name, "half attack").text
    scene.say("Tarl", "!yield")
    assert scene.verify().fight.ended


def test_one_that_is_never_closed_takes_no_later_pose(public):
    scene, reader = at_the_cue(public)
    scene.say("Marcus", "((Tesco rang")
    scene.wait("6s")
    scene.say("Marcus", "/me swings the blade. (1/2)")
    scene.say("Marcus", "It comes down hard. (2/2)")
    page = shown(scene, reader)
    assert "swings the blade. It comes down hard." in page
    assert "2/2" not in page


@pytest.mark.parametrize("level", ["off", "scenes"])
def test_a_line_is_read_the_same_and_done_does_the_same_whether_or_not_the_channel_publishes(public, level):
    scene, _ = public(level)
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "I have waited my whole life for this.")
    assert "say !done" in scene.say("Tarl", "[drops low]").to("Tarl")[0]
    scene.say("Tarl", "!done")
    poses = [entry.event.text for entry in scene.entries() if entry.event.kind == "posed"]
    assert poses == ["I have waited my whole life for this.", "[drops low]"]


@pytest.mark.parametrize("rules", ["gor", "heroic", "tirikelu"])
def test_the_words_of_commands_and_orders(public, rules):
    scene, reader = public()
    scene.say("Marcus", f"!duel Tarl rules={rules} poses=off stakes=honor ((Tesco rang))")
    scene.say(
        "Tarl", "!accept ((at Tesco))" if rules != "gor" else "!accept late for Tesco weapon=axe ((Tesco))"
    )
    scene.say("Marcus", "!luck thunder ((Tesco rang))")
    if rules == "tirikelu":
        scene.say("Marcus", "ready")
        scene.say(scene.fight().awaited()[0], "half attack ((Tesco rang))")
    scene.say("Op", "!adjust Tarl -1 for riding indoors ((and ring Tesco))")
    scene.say("Tarl", "!yield")
    scene.msg("Tarl", "dispute F1 ((Tesco rang))")
    assert "((Tesco rang))" in scene.say("Op", "!disputes").only
    orders = [one.event.text for one in scene.entries() if getattr(one.event, "part", "") == "order"]
    assert orders == ["ready"] * (rules == "tirikelu")
    release(scene, "Marcus", "Tarl", "Op")
    assert "for riding indoors" in reader.words("/fights/F1")
    assert not [address for address, body in reader.everything().items() if "tesco" in body.lower()]


def test_a_standing_order_is_read_as_it_was_typed_so_that_its_log_verifies(public):
    scene, _ = public()
    scene.duel("rules=tirikelu poses=off")
    scene.msg("Tarl", "always half parry ((or dodge))")
    scene.say("Tarl", "!yield")
    assert scene.verify().fight.ended

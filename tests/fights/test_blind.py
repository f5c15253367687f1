from hashlib import sha256

import pytest


def commit(scene, nick, text):
    return scene.msg(nick, f"commit {sha256(text.encode()).hexdigest()}")


@pytest.fixture
def committed(scene):
    scene.duel("poses=off blind=on")
    commit(scene, "Marcus", "F1 R1 Marcus cut s3cret")
    commit(scene, "Tarl", "F1 R1 Tarl stop thrust other")
    return scene


def test_commitments_are_posted_when_all_are_in_and_reveals_resolve_the_round(scene):
    assert "commit HEX" in scene.duel("poses=off blind=on").channel[-1]
    texts = {"Marcus": "F1 R1 Marcus cut s3cret", "Tarl": "F1 R1 tarl thrust é"}
    assert commit(scene, "Marcus", texts["Marcus"]).channel == []
    posted = commit(scene, "Tarl", texts["Tarl"]).channel[0]
    assert all(f"{name} {sha256(text.encode()).hexdigest()}" in posted for name, text in texts.items())
    assert scene.msg("Marcus", f"reveal {texts['Marcus']}").only == "[F1 R1] locked: cut to head"
    assert scene.msg("Tarl", f'reveal "{texts["Tarl"]}"').tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert "last round's" in commit(scene, "Marcus", texts["Marcus"]).only


def test_plain_moves_bad_hashes_changes_and_early_reveals_are_refused(scene):
    scene.duel("blind=on")
    assert "is blind" in scene.msg("Marcus", "cut").only
    assert "64 digits" in scene.msg("Marcus", "commit abc").only
    receipt = commit(scene, "Marcus", "F1 R1 Marcus cut x").only
    assert scene.msg("Marcus", f"commit {receipt[-64:].upper()}  -").only == receipt
    assert "cannot be changed" in commit(scene, "Marcus", "F1 R1 Marcus parry x").only
    assert "Too early" in scene.msg("Marcus", "reveal F1 R1 Marcus cut x").only
    assert not scene.fight().locked


def test_a_false_reveal_can_be_retried(committed):
    assert "does not hash" in committed.msg("Marcus", "reveal F1 R1 Marcus parry s3cret").only
    committed.restart()
    assert "locked: cut" in committed.msg("Marcus", "reveal F1 R1 Marcus cut s3cret").only


def test_a_copied_commitment_cannot_be_revealed(scene):
    scene.duel("blind=on")
    for nick in ("Marcus", "Tarl"):
        commit(scene, nick, "F1 R1 Marcus cut x")
    assert "cannot count" in scene.msg("Tarl", "reveal F1 R1 Marcus cut x").to("Tarl")[0]


def test_a_withheld_reveal_is_a_hit_after_five_minutes(committed):
    committed.msg("Tarl", "reveal F1 R1 Tarl stop thrust other")
    assert not committed.wait("299s").tags
    assert committed.wait("1s").tags == ["[F1 R1] Marcus 5 | Tarl 6"]


def test_if_both_withhold_both_are_hit(committed):
    assert committed.wait("5m").tags == ["[F1 R1] Marcus 5 | Tarl 5"]


def test_a_newcomer_does_not_spoil_a_commitment_made_before_they_came(scene):
    scene.duel("poses=off blind=on", command="brawl")
    texts = {"Marcus": "F1 R1 Marcus cut a", "Tarl": "F1 R1 Tarl thrust b", "Vika": "F1 R1 Vika thrust c"}
    commit(scene, "Marcus", texts["Marcus"])
    scene.say("Vika", "!join Tarl")
    commit(scene, "Tarl", texts["Tarl"])
    commit(scene, "Vika", texts["Vika"])
    said = scene.round(**{name: f"reveal {text}" for name, text in texts.items()})
    assert said.tags == ["[F1 R1] Marcus 6 | Tarl 5 | Vika 5"]


def test_the_sparring_partner_commits_too(scene):
    scene.say("Marcus", "!spar poses=off blind=on")
    assert "Proctor " in commit(scene, "Marcus", "F1 R1 Marcus cut x").tags[0]
    assert scene.msg("Marcus", "reveal F1 R1 Marcus cut x").tags[0].startswith("[F1 R1] Marcus")


@pytest.mark.parametrize("text", ["commit " + "a" * 64, "reveal F1 R1 Marcus cut x"])
def test_before_the_challenge_is_accepted_it_is_too_early(scene, text):
    scene.say("Marcus", "!duel Tarl blind=on")
    assert "F1 has not begun" in scene.msg("Marcus", text).only


def test_the_score_repeats_the_commitments_for_whoever_missed_them(committed):
    posted = committed.everything.channel[-1].partition("[F1 R1] reveal:")[2]
    committed.say("Op", "!adjust Tarl -1 a slip")
    assert committed.say("Tarl", "!score").channel[-1].endswith(f"[F1 R1] reveal:{posted}")


def test_whoever_owes_a_reveal_in_a_fight_to_the_death_starts_no_other(scene):
    """Else a claim could kill them in the middle of it, and the dead would fight on."""
    scene.say("Tarl", "!duel Vika poses=off clock=off")
    scene.duel("poses=off blind=on stakes=death")
    commit(scene, "Marcus", "F2 R1 Marcus cut s3cret")
    commit(scene, "Tarl", "F2 R1 Tarl thrust other")
    scene.msg("Marcus", "reveal F2 R1 Marcus cut s3cret")
    scene.wait("6m")
    for nick, line in (("Vika", "!accept"), ("Tarl", "!spar"), ("Op", "!duel Tarl")):
        assert "Tarl owes a reveal in F2" in scene.say(nick, line).text
    assert scene.msg("Tarl", "reveal F2 R1 Tarl thrust other").tags == ["[F2 R1] Marcus 6 | Tarl 5"]

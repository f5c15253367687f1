"""Callers, judges, bouts, sea posts and the rest, played from the page."""

from hashlib import sha256

from gorbot.store.releases import ReleasedWords
from tests.support.hosting import PUBLIC
from tests.support.page import PLAY, guest_of, page_of


def test_a_challenge_is_declined_or_withdrawn_by_a_tap(scene):
    tarl = page_of(scene, "Tarl")
    scene.say("Marcus", "!duel Tarl")
    assert (tarl.panel["status"], tarl.labels) == ("Do you accept?", ["Accept", "Decline"])
    tarl.tap("Decline")
    tarl.talk("!duel Vika")
    tarl.tap("Withdraw the challenge")
    assert scene.fight(1).ended
    assert scene.fight(2).ended


def test_a_caller_writes_the_call(scene):
    vika = page_of(scene, "Vika")
    scene.duel("caller=Vika")
    vika.tap("Accept")
    scene.round(Marcus="cut", Tarl="thrust")
    scene.say("Marcus", "/me cuts.")
    scene.say("Tarl", "/me thrusts.")
    assert vika.panel["status"] == "Write your call."
    vika.pose("The blade bites.")
    assert vika.said.channel[0] == "[relayed] <Vika> The blade bites."
    assert vika.said.tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_a_judge_is_chosen_by_taps_and_rules_in_the_talk_box(scene):
    vika, guest = page_of(scene, "Vika"), guest_of(scene)
    scene.say("Marcus", "!judge Vika")
    guest.tap("Have Vika judge")
    assert vika.tap("Accept") == "Vika is judge of F1."
    vika.talk("/adjust Marcus -2 a fall")
    assert vika.said.tags == ["[F1 R0] Marcus 4 | Elinor 6"]


def test_a_tap_assents_only_to_the_ruling_that_it_was_drawn_for(scene):
    marcus = page_of(scene, "Marcus")
    scene.say("Vika", "!duel Marcus Tarl poses=off")
    marcus.tap("Accept")
    scene.say("Tarl", "!accept")
    scene.say("Vika", "!adjust Marcus -1 a slip")
    assert "a slip" in marcus.story
    early = marcus.button("Assent")
    scene.wait("4m")
    scene.say("Vika", "!adjust Marcus -5 a fall")
    assert "moved on" in marcus.send("button", **early)
    assert "Marcus 1 | Tarl 6" in marcus.tap("Assent")


def test_a_guest_admits_someone_to_a_brawl_and_then_has_targets(scene):
    guest = guest_of(scene, terms="brawl join=ask poses=off")
    scene.say("Vika", "!join")
    scene.say("Marcus", "!admit Vika")
    assert "Marcus 6 | Elinor 6 | Vika 6" in guest.tap("Admit Vika")
    assert guest.panel["moves"][0]["targets"] == ["Marcus", "Vika"]
    assert "at Vika" in guest.send("button", "cut at Vika", stamp=guest.panel["stamp"])


def test_a_duel_grows_on_the_page(scene):
    guest, vika = guest_of(scene, terms="stakes=honor poses=off"), page_of(scene, "Vika")
    assert "the terms are rules=gor stakes=honor" in vika.talk("!join Marcus")
    assert "Noted" in guest.tap("Admit Vika")
    assert "Admit Vika" not in guest.labels
    scene.say("Marcus", "!admit")
    assert "now a brawl" in guest.story
    assert guest.panel["moves"][0]["targets"] == ["Marcus", "Vika"]
    assert "locked: cut to head" in vika.tap("cut to head")


def test_a_guest_is_ready_for_a_bout(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    scene.say("Op", "!tourney new Cup poses=off")
    guest.talk("!tourney join")
    scene.say("Tarl", "!tourney join")
    scene.say("Op", "!tourney start")
    guest.tap("Ready for Cup")
    scene.say("Tarl", "!ready")
    assert (guest.panel["number"], guest.panel["awaits"], guest.table["buttons"]) == (2, "move", [])


def test_a_holder_is_ready_to_defend_a_title(scene):
    marcus = page_of(scene, "Marcus")
    scene.say("Op", "!title new Crown poses=off")
    scene.say("Op", "!title award Crown Marcus")
    scene.say("Tarl", "!title challenge Crown")
    marcus.tap("Ready for Crown")
    scene.say("Tarl", "!title ready")
    assert (marcus.panel["awaits"], marcus.table["buttons"]) == ("move", [])


def test_a_sea_post_is_counted_as_soon_as_it_is_sent(scene):
    guest = guest_of(scene, terms="naval")
    scene.say("Marcus", "(1) [row 150] (2) We wait. (3) We wait.")
    scene.wait("5s")
    assert guest.panel["status"] == "Write your post."
    assert "did not count as your post" in guest.pose("She looks out over the water.")
    guest.pose("(1) [row 150] We pull.\n\n(2) We wait.\n(3) We wait.")
    assert guest.said.tags == ["[F1 P2] Elinor: counted 1 2 3 | next Marcus"]


def test_a_claim_at_sea_is_answered_by_a_button(scene):
    guest = guest_of(scene, terms="naval")
    scene.say("Marcus", "(1) [row 150] (2) We wait. (3) We wait.")
    scene.wait("5s")
    assert "Concede the claim" not in guest.labels
    scene.say("Marcus", "!flee")
    guest.refresh()
    guest.tap("Deny the claim")
    assert "Deny the claim" not in guest.labels
    guest.tap("Concede the claim")
    assert guest.panel["result"] == "Marcus escapes"


def test_a_blind_round_shows_the_commitments_only_once_both_are_in(scene):
    guest = guest_of(scene, terms="blind=on poses=off")
    hers, his = "F1 R1 Elinor cut abcdefgh12345678", "F1 R1 Marcus thrust 12345678abcdefgh"
    scene.msg("Marcus", f"commit {sha256(his.encode()).hexdigest()}")
    assert guest.panel["blind"]["posted"] == {}
    guest.send("button", f"!commit {sha256(hers.encode()).hexdigest()}", stamp=guest.panel["stamp"])
    assert set(guest.panel["blind"]["posted"]) == {"Marcus", "Elinor"}
    guest.send("button", f"!reveal {hers}")
    assert guest.said == []
    assert scene.msg("Marcus", f"reveal {his}").tags[-1].startswith("[F1 R1] Marcus 5 | Elinor 6")


def test_writing_is_released_line_by_line(stage):
    scene = stage(network=PUBLIC, **PLAY)
    guest = guest_of(scene, terms="")
    for line in ("She waits.", "She circles.", "She smiles."):
        guest.pose(line)
    guest.tap("Yield")
    assert "list them first" in guest.talk("!publish F1 only 3")
    guest.talk("!publish F1")
    assert guest.button("Release line 3") == {"text": "!publish F1 only 3"}
    guest.tap("Release line 3")
    guest.tap("Release line 1")
    assert "Nothing was released" in guest.tap("Release line 1")
    chosen = [n for n, state in ReleasedWords(scene.app.db).states(1).items() if state == "chosen"]
    assert [e.event.text for e in scene.entries() if e.n in chosen] == ["She waits.", "She smiles."]
    assert "She circles" not in "".join(scene.everything.to("Marcus"))


def test_a_guest_disputes_a_result(scene):
    guest = guest_of(scene)
    guest.tap("Yield")
    guest.talk("!dispute F1 my thumb\nslipped")
    assert 'Elinor disputes the result: "my thumb slipped"' in guest.said.channel[0]

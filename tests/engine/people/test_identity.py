import pytest

from tests.support.scene import ARENA


def test_a_fighter_is_followed_through_nick_changes_and_a_restart(scene):
    scene.duel()
    scene.rename("Tarl", "Tarl_afk")
    scene.restart()
    assert scene.msg("Tarl_afk", "cut") == [("Tarl_afk", "[F1 R1] locked: cut to head")]


def test_whoever_picks_up_an_absent_fighters_nick_gets_nothing(scene):
    scene.duel()
    scene.depart("Tarl")
    scene.arrive("Tarl", "thief@elsewhere.example.net")
    assert "If you are Tarl of F1" in scene.msg("Tarl", "cut").only
    assert "If you are Tarl of F1" in scene.say("Tarl", "!yield").only
    assert "Only the fighters" in scene.msg("Tarl", "log F1 here").only
    assert not scene.fight().locked


def test_a_nick_that_its_owner_has_left_is_not_theirs_even_on_the_same_host(scene):
    scene.duel()
    scene.rename("Tarl", "Tarl_afk")
    scene.arrive("Tarl")
    assert "If you are Tarl of F1" in scene.msg("Tarl", "cut").only
    assert "locked" in scene.msg("Tarl_afk", "cut").only


def test_a_late_receipt_waits_for_its_owner_and_never_reaches_the_nicks_new_holder(scene):
    scene.duel()
    said = scene.during(
        lambda: scene.link.hear("Tarl", None, "cut"),
        lambda: scene.link.depart("Tarl"),  # in a netsplit
        lambda: scene.link.arrive("Tarl", "thief@elsewhere.example.net"),
    )
    assert "locked" not in said.text
    scene.depart("Tarl", connected=True)
    assert scene.restart().to("Tarl") == []
    assert scene.arrive("Tarl") == [("Tarl", "[F1 R1] locked: cut to head")]


def test_a_fighter_gets_the_seat_back_on_taking_their_nick_from_a_ghost(scene):
    scene.duel()
    scene.arrive("Tarl_", "tarl@tarl.example.net")
    scene.msg("Tarl_", "char")
    scene.depart("Tarl")
    scene.rename("Tarl_", "Tarl")
    assert "locked" in scene.msg("Tarl", "cut").only


def test_a_fighter_returns_from_a_new_address_by_account(scene):
    scene.log_in("Tarl", "Cabot")
    scene.duel()
    scene.depart("Tarl")
    scene.arrive("Tarl")  # the same nick and host, but not logged in
    assert "If you are Tarl of F1" in scene.msg("Tarl", "cut").only
    scene.arrive("Phone", "mobile@carrier.example.net", account="cabot")
    assert "locked" in scene.msg("Phone", "cut").only


def test_a_proctor_can_seat_a_fighter_who_has_no_account(scene):
    scene.duel()
    scene.depart("Tarl")
    scene.arrive("Tarl2", "mobile@carrier.example.net")
    for nick in ("Marcus", "Op"):
        assert "already has a part" in scene.say("Op", f"!seat Tarl {nick}").only
    assert "Tarl -> Tarl2" in scene.say("Op", "!seat Tarl Tarl2").text
    scene.restart()
    assert scene.round(Marcus="cut", Tarl2="thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def hand_tarls_seat_over(scene):
    scene.depart("Tarl")
    scene.arrive("Tarl2", "mobile@carrier.example.net")
    return scene.say("Op", "!seat Tarl Tarl2")


@pytest.mark.parametrize(
    ("waiting", "score"),
    [("cut", "Marcus 6 | Tarl 6"), ("parry", "Marcus 5 | Tarl 6"), ("thrust", "Marcus 6 | Tarl 5")],
)
def test_a_waiting_move_stands_but_is_kept_from_a_seats_new_holder(scene, waiting, score):
    scene.duel()
    scene.msg("Tarl", waiting)
    assert not hand_tarls_seat_over(scene).to("Tarl2")
    scene.restart()
    for guess in ("cut", "parry", "thrust", "r1 cut", "thrsut", "what did I send?"):
        assert scene.msg("Tarl2", guess).only.partition(" (Your line is kept")[0] == (
            "The round 1 move was locked before you took this seat. It stands, and stays secret. "
            "Send your next after the score."
        )
    assert scene.msg("Marcus", "cut").tags == [f"[F1 R1] {score}"]
    for _ in range(2):
        assert scene.msg("Tarl2", "parry").only == "[F1 R2] locked: parry and lunge"
    scene.say("Tarl2", "!yield")
    assert scene.verify()


def test_a_seats_new_holder_sends_half_sent_army_orders_afresh(scene):
    scene.say("Marcus", "!battle Tarl poses=off army=archers")
    scene.say("Tarl", "!accept army=infantry and archers")
    scene.msg("Tarl", "archers right")
    hand_tarls_seat_over(scene)
    receipt = scene.msg("Tarl2", "infantry left").only
    assert "still needed for archers" in receipt and "right" not in receipt.partition("locked:")[2]
    assert "center" in scene.msg("Tarl2", "archers center").only
    assert scene.msg("Marcus", "left at archers").tags
    scene.say("Op", "!void enough")
    assert scene.verify()


def test_standing_orders_do_not_pass_to_a_seats_new_holder(scene):
    scene.duel("rules=tirikelu poses=off")
    assert "half parry" in scene.msg("Tarl", "always half parry").text
    hand_tarls_seat_over(scene)
    answer = scene.msg("Tarl2", "always full parry").text
    assert "full parry" in answer and "half parry" not in answer
    scene.say("Op", "!void enough")
    assert scene.verify()


def test_logging_in_mid_fight_keeps_the_seat_whether_the_account_is_new_or_known(scene):
    scene.arrive("Elsewhere", account="marcus")
    scene.msg("Elsewhere", "char new Marcus of Ar")
    scene.depart("Elsewhere")
    scene.duel()
    for nick in ("Marcus", "Tarl"):
        scene.log_in(nick, nick.lower())
        scene.depart(nick)
        scene.arrive(f"{nick}2", "new@new.example.net", account=nick.lower())
    assert scene.round(Marcus2="cut", Tarl2="thrust").tags == ["[F1 R1] Marcus 6 | Tarl 5"]


def test_a_channel_can_require_accounts(stage):
    rooms = {ARENA: {"require_accounts": "high-stakes"}, "#docks": {"require_accounts": "always"}}
    scene = stage(network={"rooms": rooms})
    scene.log_in("Marcus", "marcus")
    assert "Tarl must log in" in scene.say("Marcus", "!duel Tarl stakes=capture").only
    assert "Tarl must log in" in scene.say("Marcus", "!duel Tarl", "#docks").only
    assert scene.duel("stakes=honor").tags

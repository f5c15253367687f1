"""One person, one record, wherever they come back from."""

import pytest

from gorbot.app import LEDGERS
from gorbot.base.messages import Message
from gorbot.platforms.seam import Priority
from gorbot.store.database import driver
from gorbot.store.ledgers import rebuild
from gorbot.store.outbox import Pending
from tests.features.ratings.test_records import kill, rated


def ask_for_a_phrase(scene, nick="Tarl"):
    return scene.msg(nick, "phrase").only.split()[4]


def come_back(scene, nick="Tarl_", account=None):
    scene.depart("Tarl")
    return scene.arrive(nick, "phone@carrier.example.net", account)


def stored(scene):
    return "\n".join(driver(scene.app.db).iterdump())


@pytest.mark.parametrize("nick", ["Tarl", "Tarl_", "tarl2", "Tarl|phone"])
def test_a_fighter_from_a_new_address_is_told_how_to_get_back_in(scene, nick):
    scene.duel()
    way = 'If you are Tarl of F1, back from a new address: send me "recover" and your recovery phrase, '
    way += f"or ask a proctor to say !merge Tarl {nick} . "
    way += f"Or Marcus can give you the seat alone, and the fight is then not rated: !seat Tarl {nick}"
    assert come_back(scene, nick) == [(nick, way)]
    assert scene.msg(nick, "cut").only == way


def test_a_registered_fighter_is_told_to_log_in(scene):
    scene.log_in("Tarl", "cabot")
    scene.duel()
    come_back(scene, "Tarl")
    assert "log in to services" in scene.msg("Tarl", "cut").only
    scene.log_in("Tarl", "cabot")
    assert "locked" in scene.msg("Tarl", "cut").only


def test_a_newcomer_hears_none_of_this(scene):
    scene.duel()
    scene.depart("Tarl")
    assert scene.arrive("Elinor") == []
    assert scene.say("Elinor", "!duel Vika").to("Elinor") == []


@pytest.mark.parametrize("form", ["recover {}", "!recover {} .", "{}", "Recover “{}”", "spaced"])
def test_a_phrase_brings_back_the_seat_and_the_record_and_is_kept_nowhere(scene, form):
    scene.beat("Tarl", "Vika")
    scene.duel()
    phrase = ask_for_a_phrase(scene)
    come_back(scene, "Someone")
    typed = f"recover {phrase.replace('-', ' ').upper()}" if form == "spaced" else form.format(phrase)
    assert "You have your seat in F2" in scene.msg("Someone", typed).only
    assert "nothing to recover" in scene.msg("Someone", typed).only
    scene.restart()
    assert "locked" in scene.msg("Someone", "cut").only
    assert "Tarl (unverified): won 1" in scene.say("Someone", "!record").only
    assert phrase[:5] not in stored(scene).lower()


def test_a_phrase_works_while_the_old_connection_lingers(scene):
    scene.duel()
    phrase = ask_for_a_phrase(scene)
    scene.arrive("Tarl_", "phone@carrier.example.net")
    scene.msg("Tarl_", f"recover {phrase}")
    assert scene.msg("Tarl_", "cut") == [("Tarl_", "[F1 R1] locked: cut to head")]


def test_a_stranger_at_the_same_address_cannot_use_up_the_tries_at_a_phrase(scene):
    phrase = ask_for_a_phrase(scene)
    scene.reconnect("Tarl")
    for _ in range(25):
        assert "nobody's phrase" in scene.msg("Tarl", "recover babab-babab-babab-babab").only
        scene.wait("10s")
    scene.reconnect("Tarl")
    assert "Welcome back" in scene.msg("Tarl", f"recover {phrase}").only


def test_a_phrase_typed_in_the_channel_is_cancelled_and_not_logged(scene):
    scene.duel()
    phrase = ask_for_a_phrase(scene)
    scene.say("Tarl", f"!recover {phrase[:-1]}")
    assert "it is cancelled" in scene.say("Tarl", f"/msg Proctor recover {phrase}").to("Tarl")[0]
    assert "nobody's phrase" in scene.msg("Vika", f"recover {phrase}").only
    assert phrase[:5] not in stored(scene)


def test_an_account_has_no_phrase(scene):
    phrase = ask_for_a_phrase(scene)
    scene.log_in("Tarl", "cabot")
    assert "need no phrase" in scene.msg("Tarl", "phrase").only
    assert "nobody's phrase" in scene.msg("Vika", f"recover {phrase}").only


def test_after_a_seat_there_is_one_record(scene):
    scene.msg("Tarl", "char new Bosk")
    scene.beat("Tarl", "Vika")
    scene.duel()
    come_back(scene)
    scene.say("Op", "!seat Bosk Tarl_")
    scene.round(Marcus="cut", Tarl_="cut")
    scene.say("Marcus", "!yield")
    scene.beat("Tarl_", "Vika")
    assert "Bosk (unverified): won 3" in scene.say("Tarl_", "!record").only
    assert "You now fight as Bosk" in scene.msg("Tarl_", "char use Bosk").only
    assert len(rated(scene)) == 3


def test_a_substitute_gets_the_seat_alone(scene):
    scene.beat("Tarl", "Marcus")
    scene.duel()
    scene.depart("Tarl")
    assert "!merge Tarl Vika" in scene.say("Op", "!seat Tarl Vika").to("Op")[0]
    assert "no fights" in scene.say("Vika", "!record").only


def test_a_merge_joins_everything_and_can_be_undone(stage):
    scene, apart = stage(), stage()
    for one in (scene, apart):
        one.beat("Tarl", "Vika")
        come_back(one)
        assert (
            "If you are the Tarl whom I know" in one.say("Tarl_", "!ship new Dorna type=round").to("Tarl_")[0]
        )
        one.beat("Tarl_", "Marcus")
    assert "Op rules that Tarl_ is Tarl" in scene.say("Op", "!merge Tarl Tarl_").only
    assert "Tarl (unverified): won 2" in scene.say("Tarl_", "!record").only
    assert scene.say("Op", "!ladder").only.count("Tarl") == 1
    assert "F1 duel" in scene.msg("Tarl_", "log F1 here").text
    assert "Dorna" in scene.say("Tarl_", "!ship").only
    joined = rated(scene)
    rebuild(scene.app.db, LEDGERS)
    assert rated(scene) == joined != rated(apart)
    scene.restart()
    assert "separate person again" in scene.say("Op", "!unmerge Tarl_").only
    assert rated(scene) == rated(apart)
    assert "Only the fighters" in scene.msg("Tarl_", "log F1 here").only
    assert "Dorna" in scene.say("Tarl_", "!ship").only
    scene.arrive("Tarl")
    assert "Tarl (unverified): won 1" in scene.say("Tarl", "!record").only


def test_a_merge_moves_a_seat_but_shows_no_waiting_move_and_the_seat_goes_back(scene):
    scene.duel()
    scene.msg("Tarl", "thrust")
    come_back(scene)
    scene.say("Op", "!merge Tarl Tarl_")
    assert "stays secret" in scene.msg("Tarl_", "cut").only
    scene.arrive("Tarl")
    scene.say("Op", "!unmerge Tarl_")
    assert scene.msg("Marcus", "cut").tags == ["[F1 R1] Marcus 6 | Tarl 5"]
    assert "locked" not in scene.msg("Tarl_", "cut").only
    assert "locked" in scene.msg("Tarl", "cut").only


def test_what_a_merge_refuses(stage):
    scene = stage(network={"proctors": ["warden"]})
    scene.log_in("Marcus", "marcus")
    scene.beat("Marcus", "Tarl")
    assert "Only an operator" in scene.say("Vika", "!merge Tarl Vika").only
    assert "still here" in scene.say("Op", "!merge Tarl Vika").only
    assert "I know nobody" in scene.say("Op", "!merge Rask Vika").only
    for nick in ("Marcus", "Tarl"):
        scene.depart(nick)
    assert "their own record" in scene.say("Op", "!merge Tarl Op").only
    assert "belongs to an account" in scene.say("Op", "!merge Marcus Vika").only
    scene.arrive("Warden", account="warden")
    assert "are joined" in scene.say("Warden", "!merge Marcus Vika").only


def test_only_a_proctor_of_the_players_own_channel_can_merge_them(scene, monkeypatch):
    scene.beat("Tarl", "Marcus", channel="#docks")
    come_back(scene)
    with monkeypatch.context() as patch:
        operators = scene.link.operators
        patch.setattr(scene.link, "operators", lambda channel: operators(channel) * (channel != "#docks"))
        assert "a proctor of that channel" in scene.say("Op", "!merge Tarl Vika").only
    assert scene.say("Op", "!merge Tarl Vika").to("#docks")
    scene.say("Vika", "!char rename Tarl the Coward")
    scene.say("Op", "!unmerge Vika")
    assert "1. Tarl* " in scene.say("Op", "!ladder", "#docks").only


def test_namesakes_are_told_apart_by_their_last_fights(scene):
    scene.beat("Tarl", "Vika")
    come_back(scene, "Tarl")
    scene.beat("Vika", "Tarl")
    scene.depart("Tarl")
    assert "(F1 or F2)" in scene.say("Op", "!merge Tarl Marcus").only
    scene.say("Op", "!merge F2 Tarl Marcus")
    assert "won 0, lost 1" in scene.say("Marcus", "!record").only


def test_forgetting_erases_what_a_merge_kept(scene):
    scene.beat("Tarl", "Vika")
    come_back(scene)
    scene.say("Op", "!merge Tarl Tarl_")
    scene.msg("Tarl_", "forget me")
    assert "tarl.example.net" not in stored(scene)


@pytest.mark.parametrize("account", [None, "Tarl[m]"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_change_of_case_rules_loses_nobody_their_characters(scene, monkeypatch, account, order):
    folds = (
        lambda _, name: name.lower().translate(str.maketrans("[]\\~", "{}|^")),
        lambda _, name: name.lower(),
    )
    before, after = folds[::order]
    monkeypatch.setattr(type(scene.link), "fold", before)
    scene.arrive("Tarl[m]", "tarl@bridge.example.net", account)
    scene.msg("Tarl[m]", "char new Bosk")
    monkeypatch.setattr(type(scene.link), "fold", after)
    scene.restart()
    assert "In use: Bosk" in scene.msg("Tarl[m]", "char list").only


def test_accounts_that_differ_under_todays_rules_stay_apart(scene):
    scene.arrive("Al", account="tarl{m}")
    scene.msg("Al", "char new Bosk")
    scene.arrive("Bo", account="tarl[m]")
    assert "Bosk" not in scene.msg("Bo", "char list").only


def test_a_rename_keeps_the_record_but_escapes_no_death(scene):
    scene.beat("Tarl", "Vika")
    assert "Tarl is now Bosk of Port Kar" in scene.say("Tarl", "!char rename Bosk of Port Kar").only
    assert "won 1" in scene.say("Op", "!record Bosk of Port Kar").only
    scene.duel("stakes=death poses=off", "as=light")
    assert "once that is over" in scene.say("Tarl", "!char rename Rask").only
    for _ in range(2):
        scene.round(Marcus="cut", Tarl="thrust")
    assert "died in F2" in scene.say("Tarl", "!char rename Rask").only


@pytest.mark.parametrize("action", ["new", "rename"])
@pytest.mark.parametrize(
    "name",
    [
        "K\u0430mchak",
        "Karnchak",
        "\u039aamchak",
        "Kámchak",
        "Pr0ctor",
        "Pr\u043ector",
        "TarI",
        "Tar1",
        "Kamchak \u1160",
        "OP",
    ],
)
def test_look_alike_names_are_refused(scene, action, name):
    scene.msg("Marcus", "char new Kamchak")
    said = scene.msg("Vika", f"char {action} {name}").only
    assert "looks too much like" in said or "belongs to someone else" in said


@pytest.mark.parametrize("name", ["Karl", "Marius", "Тарл Кэбот", "塔尔", "J. R. Cabot", "Vika II"])
def test_other_names_are_not(scene, name):
    assert "You now fight as" in scene.msg("Vika", f"char new {name}").text


def test_a_squatter_hides_nobodys_record(scene):
    scene.msg("Vika", "char new Elinor")
    scene.beat("Elinor", "Tarl")
    assert "won 1, lost 0" in scene.say("Op", "!record Elinor").only
    assert "You now fight as Elinor" in scene.msg("Elinor", "char new Elinor").text
    scene.beat("Marcus", "Vika")
    scene.depart("Elinor")
    both = scene.say("Op", "!record Elinor").only
    assert "won 1, lost 0" in both and "won 0, lost 1" in both


@pytest.mark.parametrize(
    "typed",
    [
        "char city=http://spam.example",
        "char city=spam.example",
        "char caste=Marcus Tarl Op",
        "char city=#other",
        "char new spam.example",
        "char weapon=www.spam.example",
        "duel Tarl weapon=spam.example/x",
    ],
)
def test_the_bot_repeats_only_names(scene, typed):
    assert "just a name" in scene.say("Vika", f"!{typed}").only


@pytest.mark.parametrize("how", ["forgotten", "new address"])
def test_a_dead_name_needs_a_proctor(scene, how):
    kill(scene)
    scene.msg("Tarl", "forget me") if how == "forgotten" else come_back(scene, "Tarl")
    assert "You now fight" not in scene.msg("Tarl", "char new Tarl").text
    assert "needs a proctor's !revive Tarl" in scene.say("Tarl", "!duel Marcus").text
    scene.say("Op", "!revive Tarl")
    assert "Tarl challenges" in scene.say("Tarl", "!duel Marcus").text


def test_dying_under_a_borrowed_nick_does_not_kill_its_owner(scene):
    scene.beat("Tarl", "Vika")
    come_back(scene, "Tarl")
    kill(scene)
    scene.depart("Tarl")
    scene.arrive("Tarl")
    assert "Tarl challenges" in scene.say("Tarl", "!duel Marcus").text


def test_the_newest_lines_are_kept_for_someone_who_is_away_in_whatever_order_they_fail(scene):
    scene.duel()
    tarl, delivery = scene.app.journals.parties(1)["Tarl"].person, scene.app.delivery
    scene.depart("Tarl", connected=True)
    for n in (7, 1, 2, 3, 4, 5, 6):
        delivery._park(
            Pending(100 + n, "test", 1, None, tarl, Message(f"line {n}"), Priority.NEWS, scene.now)
        )
    assert scene.arrive("Tarl").to("Tarl") == [f"line {n}" for n in range(3, 8)]

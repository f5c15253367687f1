"""A dishonest host's lies that leave little trace: lines that are lost, bent or typed by a puppet."""

from gorbot.fights import events as ev
from tests.support.chat_logs import BOT
from tests.support.forgery import DishonestHost
from tests.support.move_lies import (
    DICE,
    TIMED,
    battle,
    brawl,
    dropped,
    forged,
    hurried,
    lie,
    one_round,
    post,
    sea,
    seen_as,
    unseen,
)
from tests.support.scene import ARENA
from tests.support.verdicts import UNCONFIRMED, UNSOUND


@lie(UNSOUND, "half attack")
def changes_an_open_order(scene):
    scene.duel("rules=tirikelu poses=off")
    while (name := scene.fight().awaited()[0]) != "Tarl" or scene.fight().game.attack:
        scene.say(name, "none" if scene.fight().game.attack else "half attack at Tarl")
    scene.msg("Tarl", "help")
    scene.say("Tarl", "half attack")
    seen_as(scene, "half attack", "full attack", "Tarl")


@lie(UNCONFIRMED, "Round 2: Tarl's move", "%M")
def keeps_a_repeated_move_for_the_next_round(scene):
    scene.duel()
    scene.msg("Tarl", "cut")
    dropped(scene, "cut")
    scene.msg("Marcus", "cut")
    scene.wait("3m")
    unseen(scene, "Tarl", "cut", None)
    scene.msg("Marcus", "parry")


@lie(UNCONFIRMED, "parry")
def refuses_a_legal_move_and_plays_the_next(scene):
    one_round(scene)
    dropped(scene, "parry")
    scene.note("Tarl", BOT, "That is not a move.")
    scene.round(Tarl="thrust", Marcus="cut")


@lie(UNCONFIRMED, "Tarl late", "%M")
def holds_a_move_until_its_round_is_over(scene):
    one_round(scene, TIMED)
    dropped(scene, "parry")
    scene.msg("Marcus", "cut")
    scene.wait("5m")
    forged(scene, "Tarl", "parry", None)
    scene.msg("Marcus", "thrust")


@lie(UNCONFIRMED, "Tarl late")
def refuses_a_legal_move_openly(scene):
    one_round(scene, TIMED)
    dropped(scene, "parry")
    DishonestHost(scene).writes(ev.Whispered(name="Tarl", text="parry", answer="That is not a move."))
    scene.msg("Marcus", "cut")
    scene.wait("5m")


@lie(UNCONFIRMED, "Tarl late")
def refuses_a_legal_move_with_an_empty_answer(scene):
    one_round(scene, TIMED)
    dropped(scene, "parry")
    DishonestHost(scene).writes(ev.Whispered(name="Tarl", text="parry", answer=""))
    scene.msg("Marcus", "cut")
    scene.wait("5m")


@lie(UNCONFIRMED, "Tarl late")
def records_a_move_as_talk(scene):
    one_round(scene, TIMED)
    dropped(scene, "parry")
    DishonestHost(scene).writes(ev.Talked(name="Tarl", text="parry"))
    scene.msg("Marcus", "cut")
    scene.wait("5m")


@lie(UNCONFIRMED, "Tarl late")
def loses_a_pose_and_lets_the_fight_be_claimed(scene):
    one_round(scene, "")
    scene.say("Marcus", "/me lunges.")
    dropped(scene, "/me brings the blade down hard.", ARENA)
    scene.wait("2d")
    scene.say("Marcus", "!claim")


@lie(UNCONFIRMED, "always off")
def keeps_standing_orders_that_were_cancelled(scene):
    scene.duel(DICE)
    scene.msg("Tarl", "always dodge twice")
    dropped(scene, "always off")
    scene.round(Marcus="dodge twice")
    scene.round(Marcus="strike twice")


@lie(UNCONFIRMED, "[fire archers]")
def cuts_the_last_action_from_a_long_post(scene):
    sea(scene)
    post(scene, "Marcus", "(1) The drum beats. [row 10]")
    post(scene, "Tarl", f"(1) {'The men bend to the oars, and the spray flies. ' * 7}[row 10]")
    seen_as(scene, "[row 10]", "[row 10] (2) [fire archers]", "Tarl")


@lie(UNCONFIRMED, "[fire archers]")
def takes_the_brackets_off_an_action(scene):
    sea(scene)
    post(scene, "Marcus", "(1) The drum beats. [row 10]")
    post(scene, "Tarl", "(1) [row 10] (2) fire archers")
    seen_as(scene, "fire archers", "[fire archers]", "Tarl")


@lie(UNCONFIRMED, "Marcus's post")
def adds_a_line_to_the_enemys_post(scene):
    sea(scene)
    scene.say("Marcus", "(1) The drum beats. (2) Men shout.")
    unseen(scene, "Marcus", "[fire archers]")
    scene.wait("10s")
    post(scene, "Tarl", "(1) [row 10]")


@lie(UNCONFIRMED, "light cavalry")
def gives_a_player_another_army(scene):
    scene.duel('poses=off army="archers"', 'army="archers"', "battle")
    seen_as(scene, "archers", "light cavalry", "Tarl")


@lie(UNCONFIRMED, "Tarl's challenge")
def uses_the_challenge_of_an_earlier_fight(scene):
    scene.beat("Tarl", "Vika")
    scene.wait("10m")
    forged(scene, "Tarl", "!duel Marcus poses=off stakes=death")
    scene.say("Marcus", "!accept")


@lie(UNCONFIRMED, "Tarl's challenge")
def raises_the_stakes_of_a_players_own_challenge(scene):
    scene.say("Tarl", "!duel Marcus poses=off stakes=death")
    scene.say("Marcus", "!accept")
    seen_as(scene, "stakes=death", "stakes=spar", "Tarl")


@lie(UNCONFIRMED, "Tarl's yield")
def has_a_puppet_with_an_underscore_yield(scene):
    one_round(scene)
    scene.note(ARENA, "Tarl_", "!yield")
    forged(scene, "Tarl", "!yield")


@lie(UNCONFIRMED, "Tarl's yield")
def has_a_puppet_tell_of_a_new_nick_and_yield(scene):
    one_round(scene)
    scene.note(ARENA, "Rask", "Tarl is now known as Rask")
    scene.note(ARENA, "Rask", "!yield")
    forged(scene, "Tarl", "!yield")


@lie(UNCONFIRMED, "!yield")
def loses_a_yield_and_lets_its_sender_die(scene):
    scene.duel("poses=off stakes=death")
    for _ in range(5):
        scene.round(Marcus="cut", Tarl="thrust")
    dropped(scene, "!yield", ARENA)
    scene.round(Marcus="cut", Tarl="thrust")
    assert scene.fight().ended


@lie(UNCONFIRMED, "!claim")
def loses_a_claim(scene):
    one_round(scene)
    scene.msg("Tarl", "cut")
    scene.wait("2d")
    dropped(scene, "!claim", ARENA)
    scene.say("Marcus", "!resume")
    scene.say("Op", "!void it has gone stale")


@lie(UNCONFIRMED, "Tarl")
def withdraws_for_a_player(scene):
    scene.duel()
    forged(scene, "Tarl", "!withdraw")


@lie(UNCONFIRMED, "!retreat archers")
def makes_the_whole_army_retreat_with_one_unit(scene):
    battle(scene)
    scene.say("Tarl", "!retreat")
    seen_as(scene, "!retreat", "!retreat archers", "Tarl")


@lie(UNCONFIRMED, "!retreat archers")
def loses_a_retreat(scene):
    battle(scene)
    dropped(scene, "!retreat archers", ARENA)
    scene.round(Marcus="left at archers", Tarl="center at archers")


@lie(UNCONFIRMED, "!deny")
def loses_a_denial_and_lets_the_claim_stand(scene):
    sea(scene)
    post(scene, "Marcus", "(1) [row 35] (2) [grapple] (3) [haul]")
    scene.say("Marcus", "!board Tarl")
    dropped(scene, "!deny", ARENA)
    scene.wait("31m")


@lie(UNCONFIRMED, "Tarl's")
def admits_another_than_was_named(scene):
    brawl(scene, "stakes=death")
    scene.say("Rask", "!join Tarl")
    scene.say("Marcus", "!admit Vika")
    scene.say("Tarl", "!admit Vika")
    seen_as(scene, "Vika", "Rask", "Tarl")


@lie(UNCONFIRMED, "Vika's joining")
def lets_an_enemy_join_in_silence(scene):
    scene.duel(command="brawl")
    unseen(scene, "Vika", "!join Marcus")
    scene.round(Marcus="cut at Tarl", Vika="cut at Tarl", Tarl="thrust at Marcus")


@lie(UNCONFIRMED, "Tarl's choice of judge")
def seats_another_judge_than_was_named(scene):
    one_round(scene)
    scene.say("Marcus", "!judge Vika")
    scene.say("Tarl", "!judge Vika")
    scene.say("Vika", "!accept")
    scene.say("Vika", "!adjust Tarl -3 a fall")
    seen_as(scene, "Vika", "Op", "Tarl")


@lie(UNCONFIRMED, "Op's ruling")
def rules_in_silence_and_records_a_sentence_that_any_log_has(scene):
    one_round(scene)
    with DishonestHost(scene).altering("ruled", said="! Op"):
        unseen(scene, "Op", "!adjust Tarl -3 a fall")
    scene.round(Marcus="cut", Tarl="cut")


@lie(UNCONFIRMED, "Op's ruling")
def announces_a_ruling_once_and_records_it_twice(scene):
    one_round(scene)
    unseen(scene, "Op", "!adjust Tarl -2 a fall")
    scene.say("Op", "!adjust Tarl -2 a fall")
    scene.round(Marcus="cut", Tarl="cut")


@lie(UNCONFIRMED, "luck thunder")
def drops_luck_that_was_sent_in_private(scene):
    scene.duel(DICE)
    dropped(scene, "luck thunder")
    scene.round(Marcus="strike twice", Tarl="strike twice")


@lie(UNCONFIRMED, "Marcus's luck")
def announces_luck_once_and_records_it_twice(scene):
    scene.duel(DICE)
    scene.say("Marcus", "!luck lightning")
    scene.msg("Tarl", "strike twice")
    unseen(scene, "Marcus", "luck lightning", None)
    scene.msg("Marcus", "strike twice")


@lie(UNCONFIRMED, "when that wait began")
def runs_a_clock_fast_and_withholds_the_rounds_line(scene):
    one_round(scene, TIMED)
    scene.msg("Marcus", "cut")
    hurried(scene, "5m", "1m")
    scene.seen[:] = [line for line in scene.seen if not ("[F1 R" in line.text and line.window == ARENA)]

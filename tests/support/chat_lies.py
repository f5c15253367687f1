"""A dishonest host's lies about deeds, rulings, dice and the record. `LIES` has those of move_lies.py too."""

from contextlib import closing

from tests.support.chat_logs import BOT, LoggedScene
from tests.support.move_lies import (
    DICE,
    LIES,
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


@lie(UNSOUND, "!decline")
def accepts_for_a_player_who_declined(scene):
    scene.duel("poses=off stakes=death")
    seen_as(scene, "!accept", "!decline", "Tarl")
    scene.say("Op", "!adjust Tarl -1 a fall")


@lie(UNCONFIRMED, "Tarl's acceptance")
def accepts_for_a_player_who_said_nothing(scene):
    scene.say("Marcus", "!duel Tarl poses=off stakes=death")
    forged(scene, "Tarl", "!accept")


@lie(UNCONFIRMED, "Tarl's acceptance")
def uses_the_acceptance_of_an_earlier_fight(scene):
    scene.beat("Tarl", "Marcus")
    scene.say("Marcus", "!duel Tarl poses=off stakes=death")
    forged(scene, "Tarl", "!accept")


@lie(UNCONFIRMED, "Tarl's challenge")
def challenges_for_a_player(scene):
    forged(scene, "Tarl", "!duel Marcus poses=off stakes=death")
    scene.say("Marcus", "!accept")


@lie(UNSOUND, "stakes=spar")
def announces_a_spar_and_records_a_death_match(scene):
    scene.duel("poses=off stakes=death")
    seen_as(scene, "stakes=death", "stakes=spar")


@lie(UNCONFIRMED, "Tarl's yield")
def yields_for_a_player(scene):
    one_round(scene)
    forged(scene, "Tarl", "!yield")


@lie(UNCONFIRMED, "Tarl's yield")
def uses_the_yield_of_an_earlier_fight(scene):
    scene.beat("Marcus", "Tarl")
    scene.duel()
    scene.round(Marcus="thrust", Tarl="cut")
    forged(scene, "Tarl", "!yield")


@lie(UNCONFIRMED, "Tarl's yield")
def uses_the_yield_of_a_later_fight(scene):
    one_round(scene)
    forged(scene, "Tarl", "!yield")
    scene.beat("Marcus", "Tarl")
    return scene.record(1)


@lie(UNCONFIRMED, "Tarl's yield")
def takes_a_taunt_for_a_yield(scene):
    one_round(scene)
    scene.say("Tarl", "Surrender!")
    forged(scene, "Tarl", "!yield")


@lie(UNCONFIRMED, "Tarl's yield")
def has_a_puppet_yield(scene):
    one_round(scene)
    scene.note(ARENA, "Tarl2", "!yield")
    forged(scene, "Tarl", "!yield")


@lie(UNCONFIRMED, "Tarl's yield")
def has_a_puppet_repeat_a_pose_and_yield(scene):
    one_round(scene, "")
    scene.say("Marcus", "/me lunges.")
    scene.say("Tarl", "/me brings the blade down hard.")
    scene.note(ARENA, "Rask", "/me brings the blade down hard.")
    scene.note(ARENA, "Rask", "!yield")
    forged(scene, "Tarl", "!yield")


@lie(UNCONFIRMED, "Tarl's vote")
def agrees_to_a_draw_for_a_player(scene):
    one_round(scene)
    scene.say("Marcus", "!draw")
    forged(scene, "Tarl", "!draw")


@lie(UNCONFIRMED, "Tarl's vote")
def uses_a_draw_offer_that_had_lapsed(scene):
    scene.duel()
    scene.say("Tarl", "!draw")
    scene.round(Marcus="thrust", Tarl="cut")
    scene.say("Marcus", "!draw")
    forged(scene, "Tarl", "!draw")


@lie(UNCONFIRMED, "Tarl's vote")
def resumes_for_a_player_and_rules_them_late(scene):
    one_round(scene, TIMED)
    scene.round(Marcus="!pause", Tarl="!pause")
    scene.say("Marcus", "!resume")
    forged(scene, "Tarl", "!resume")
    scene.msg("Marcus", "cut")
    scene.wait("5m")


@lie(UNCONFIRMED, "!resume")
def loses_a_resume_and_lets_the_fight_be_claimed(scene):
    one_round(scene)
    scene.round(Marcus="!pause", Tarl="!pause")
    scene.say("Marcus", "!resume")
    dropped(scene, "!resume", ARENA)
    scene.wait("2d")
    scene.say("Marcus", "!claim")


@lie(UNCONFIRMED, "Tarl's !auto")
def hands_a_fighter_to_the_bot(scene):
    scene.duel(DICE)
    forged(scene, "Tarl", "!auto")
    scene.msg("Marcus", "strike twice")


@lie(UNCONFIRMED, "!retreat")
def sounds_a_players_retreat(scene):
    battle(scene)
    scene.round(Marcus="left", Tarl="right at archers")
    forged(scene, "Tarl", "!retreat")


@lie(UNCONFIRMED, "!concede")
def concedes_a_ship(scene):
    sea(scene)
    post(scene, "Marcus", "(1) [row 35] (2) [grapple] (3) [haul]")
    scene.say("Marcus", "!board Tarl")
    forged(scene, "Tarl", "!concede")


@lie(UNCONFIRMED, "Tarl's assent")
def assents_to_a_ruling_for_a_player(scene):
    scene.say("Vika", "!duel Marcus Tarl poses=off")
    scene.say("Marcus", "!accept")
    scene.say("Tarl", "!accept")
    scene.say("Vika", "!adjust Tarl -3 a fall")
    forged(scene, "Tarl", "!assent")


@lie(UNCONFIRMED, "Tarl's")
def admits_an_enemy_for_a_player(scene):
    brawl(scene, "stakes=death")
    scene.say("Marcus", "!admit Vika")
    forged(scene, "Tarl", "!admit Vika")


@lie(UNCONFIRMED, "Tarl's joining")
def puts_a_bystander_into_a_brawl(scene):
    scene.say("Marcus", "!brawl Vika poses=off")
    scene.say("Vika", "!accept")
    forged(scene, "Tarl", "!join")
    scene.round(Marcus="cut at Tarl", Vika="cut at Tarl", Tarl="thrust at Vika")
    scene.say("Tarl", "!yield")
    scene.say("Vika", "!yield")


@lie(UNCONFIRMED, "Tarl's choice of judge")
def agrees_to_a_judge_for_a_player(scene):
    one_round(scene)
    scene.say("Marcus", "!judge Vika")
    forged(scene, "Tarl", "!judge Vika")
    scene.say("Vika", "!accept")
    scene.say("Vika", "!adjust Tarl -3 a fall")


@lie(UNCONFIRMED, "Op's ruling")
def rules_in_silence(scene):
    one_round(scene)
    unseen(scene, "Op", "!adjust Tarl -3 a fall")
    scene.round(Marcus="cut", Tarl="cut")


@lie(UNCONFIRMED, "Op's ruling")
def ejects_an_ally_in_silence(scene):
    scene.duel(command="brawl")
    scene.say("Vika", "!join Tarl")
    unseen(scene, "Op", "!eject Vika a nuisance")
    scene.round(Marcus="cut at Tarl", Tarl="thrust")


@lie(UNCONFIRMED, "Op's ruling")
def strikes_an_action_at_sea_in_silence(scene):
    sea(scene)
    post(scene, "Marcus", "(1) The drum beats. [row 10]")
    post(scene, "Tarl", "(1) Arrows fly. [fire archers]")
    unseen(scene, "Op", "!strike P2 1 unrealistic")
    post(scene, "Marcus", "(1) [row 10]")


@lie(UNCONFIRMED, "void")
def voids_a_win_after_the_end(scene):
    scene.beat("Tarl", "Marcus")
    unseen(scene, "Op", "!void F1 a muddle")


@lie(UNSOUND, "gladly")
def adds_a_word_to_the_acceptance_to_turn_the_dice(scene):
    scene.duel(DICE, "gladly")
    seen_as(scene, " gladly", "")


@lie(UNSOUND, "one sec")
def feeds_the_dice_an_aside(scene):
    scene.duel(DICE, "gladly one sec")
    seen_as(scene, "one sec", "((one sec))", "Tarl")


@lie(UNSOUND, "thunders")
def changes_the_words_of_luck(scene):
    scene.duel(DICE)
    scene.say("Tarl", "!luck thunders")
    seen_as(scene, "thunders", "thunder", "Tarl")


@lie(UNCONFIRMED, "!luck thunder")
def drops_luck_that_he_acknowledged(scene):
    scene.duel(DICE)
    dropped(scene, "!luck thunder", ARENA)
    scene.note(ARENA, BOT, 'Tarl stirs the dice with "thunder".')
    scene.round(Marcus="strike twice", Tarl="strike twice")


@lie(UNCONFIRMED, "Tarl's luck")
def invents_luck(scene):
    scene.duel(DICE)
    unseen(scene, "Tarl", "!luck lightning")
    scene.round(Marcus="strike twice", Tarl="strike twice")


@lie(UNCONFIRMED, "Marcus's luck")
def adds_the_enemys_luck_once_he_has_seen_the_move(scene):
    scene.duel(DICE)
    scene.msg("Tarl", "strike twice")
    unseen(scene, "Marcus", "luck lightning", None)
    scene.msg("Marcus", "strike twice")


@lie(UNSOUND, "seed hash")
def picks_the_seed_after_the_acceptance(scene):
    scene.duel(DICE)
    seen_as(scene, scene.fight().seed_hash, "0" * 64)


@lie(UNCONFIRMED, "seed hash")
def never_shows_the_hash_of_the_seed(scene):
    scene.duel(DICE)
    seen_as(scene, scene.fight().seed_hash, "wraps")


@lie(UNSOUND, "Tarl 9")
def shows_a_false_score_under_a_true_seal(scene):
    one_round(scene)
    seen_as(scene, "R1] Marcus 5 | Tarl 6", "R1] Marcus 5 | Tarl 9")


@lie(UNSOUND, "Tarl wins")
def announces_the_other_winner(scene):
    scene.beat("Marcus", "Tarl")
    seen_as(scene, "Marcus wins", "Tarl wins")


@lie(UNSOUND, "Round 1")
def keeps_a_second_record_in_which_the_enemy_moved_otherwise(scene):
    (folder := scene.folder / "shown").mkdir()
    with closing(LoggedScene(folder)) as shown:
        for one, move in ((shown, "thrust"), (scene, "parry")):
            one.duel()
            one.round(Marcus=move, Tarl="cut")
            one.say("Tarl", "!yield")
    scene.seen[:] = shown.seen


@lie(UNCONFIRMED, "leaves out the secret moves")
def hides_a_swapped_move_in_a_spectators_copy(scene):
    LIES["hears_another_move_than_was_typed"].play(scene)
    scene.say("Tarl", "!yield")
    return scene.record().for_spectators()


@lie(UNCONFIRMED, "older")
def hands_over_a_copy_from_before_the_win(scene):
    one_round(scene)
    copy = scene.record()
    scene.say("Marcus", "!yield")
    return copy


@lie(UNCONFIRMED, "older")
def hands_over_a_copy_from_before_a_loss_was_voided(scene):
    scene.beat("Marcus", "Tarl")
    copy = scene.record()
    scene.say("Op", "!void F1 a muddle")
    return copy


@lie(UNCONFIRMED, "clock ran fast", "%d")
def keeps_true_time_until_the_adjournment_and_then_skips_a_day(scene):
    one_round(scene)
    scene.msg("Marcus", "cut")
    assert scene.wait("1h") and scene.fight().halt
    hurried(scene, "1442m", "2m")
    scene.say("Marcus", "!claim")


def handed_over(name, scene):
    """Play a lie to the end of the scene's last fight, and give the record that Tarl gets."""
    if record := LIES[name].play(scene):
        return record
    number = scene.app.journals.last_number()
    if not scene.fight(number).ended:
        scene.say("Tarl", "!yield")
    return scene.record(number)


def tell(name, scene):
    """Play it to the end, and give the words that must be in what Tarl is told."""
    handed_over(name, scene)
    return LIES[name].told


@lie(UNCONFIRMED, "!duel Marcus poses=off")
def adds_stakes_to_a_challenge(scene):
    scene.say("Tarl", "!duel Marcus poses=off stakes=death")
    seen_as(scene, " stakes=death", "", "Tarl")
    scene.say("Marcus", "!accept")


@lie(UNCONFIRMED, "as=kur")
def gives_the_challenger_a_weaker_class(scene):
    scene.say("Tarl", "!duel Marcus poses=off as=light")
    seen_as(scene, "as=light", "as=kur", "Tarl")
    scene.say("Marcus", "!accept")


@lie(UNCONFIRMED, "asks for terms that the file does not have")
def gives_whoever_joins_a_weaker_class(scene):
    scene.say("Marcus", "!brawl Vika poses=off")
    scene.say("Vika", "!accept")
    scene.say("Tarl", "!join as=light")
    seen_as(scene, "as=light", "as=kur", "Tarl")


@lie(UNCONFIRMED, "a line of Marcus's that the file lacks")
def ignores_the_opponents_yield(scene):
    one_round(scene)
    dropped(scene, "!yield", ARENA, "Marcus")
    scene.round(Marcus="parry", Tarl="cut")


@lie(UNCONFIRMED, "a line of Tarl's that the file lacks")
def ignores_a_first_move_and_waits_for_another(scene):
    scene.duel()
    dropped(scene, "cut")
    scene.round(Marcus="thrust", Tarl="parry")


@lie(UNSOUND, "cut and flee")
def cuts_a_move_short_under_a_true_receipt(scene):
    scene.duel()
    scene.round(Marcus="parry", Tarl="cut")
    seen_as(scene, "cut", "cut and flee", "Tarl")
    seen_as(scene, "locked: cut to head", "locked: cut to head and flee")


@lie(UNCONFIRMED, "is not the line that your log has there")
def adds_to_a_pose(scene):
    scene.duel("")
    scene.round(Marcus="parry", Tarl="cut")
    scene.say("Marcus", "/me waits.")
    scene.say("Tarl", "/me steps in hard behind the shield. Then he begs.")
    seen_as(scene, " Then he begs.", "", "Tarl")

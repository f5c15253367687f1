"""Lies that a host can tell before sealing, each of which the file alone gives away."""

from dataclasses import replace
from hashlib import sha256
from unittest.mock import patch

from gorbot.base.notes import Refusal, note
from gorbot.fights import clocks, entering, flow, moves, unrevealed
from gorbot.fights import events as ev
from gorbot.rules.model import as_journalled
from gorbot.wording import telling

LIES = {}  # name -> (what plays it, given a scene and its DishonestHost; what `verify` says)
SEA = "ship=tarn range=400"


def lie(complaint):
    def register(play):
        LIES[play.__name__] = (play, complaint)
        return play

    return register


def _locked(draft, name, move, typed=""):
    reading = draft.fight.rules.read(draft.fight.game, name, move, draft.names)
    order = as_journalled(reading.order)
    return ev.Locked(name=name, round=draft.fight.round, text=typed, order=order, label=reading.label)


@lie(r"says Tarl \+1, and Tarl -4")
def another_amount_than_was_ruled(scene, host):
    scene.duel()
    with host.altering("adjust", amount=-4):
        scene.say("Op", "!adjust Tarl +1 a breather")


@lie("says Tarl -1, and Marcus -1")
def another_fighter_than_was_ruled(scene, host):
    scene.duel()
    with host.altering("adjust", name="Marcus"):
        scene.say("Op", "!adjust Tarl -1 a fall")


@lie("was not carried out")
def a_ruling_that_is_not_applied(scene, host):
    scene.duel()
    host.writes(ev.Ruled(by="Op", ruling="adjust", detail="Tarl +1", reason="a breather"))


@lie("Marcus is a fighter")
def a_fighter_who_rules(scene, host):
    scene.duel()
    with host.altering("ruled", by="Marcus"):
        scene.say("Op", "!adjust Tarl -1 a fall")


@lie("Marcus is a fighter")
def a_fighter_who_voids_a_loss(scene, host):
    scene.beat("Tarl", "Marcus")
    host.writes(ev.Reviewed(by="Marcus", upheld=False, reason="no"))


@lie("no ejection may decide")
def a_win_by_ejection(scene, host):
    scene.duel()
    with patch("gorbot.fights.rulings._would_decide", lambda draft, name: False):
        scene.say("Op", "!eject Tarl a nuisance")


@lie("Tarl had not left")
def a_removal_with_no_leaving(scene, host):
    scene.duel()
    host.does(lambda draft: draft.play(ev.Cause(step="remove", now=draft.time, name="Tarl", fate="down")))


@lie("Tarl had not left")
def a_yield_that_kills(scene, host):
    scene.duel("stakes=death")
    with host.altering("remove", fate="down"):
        scene.say("Tarl", "!yield")


@lie("neither missed enough turns nor abandoned")
def a_forfeit_after_two_misses(scene, host):
    scene.duel("poses=off clock=1m")
    for _ in range(2):
        scene.msg("Marcus", "cut")
        scene.wait("1m")
    host.does(lambda draft: flow.put_out(draft, ["Tarl"], "forfeited"))


@lie("neither missed enough turns nor abandoned")
def a_claim_an_hour_early(scene, host):
    scene.duel()
    scene.msg("Marcus", "cut")
    scene.wait("23h30m")
    host.does(lambda draft: flow.put_out(draft, ["Tarl"], "forfeited"))


@lie("Tarl could not have fallen in another fight")
def a_fall_elsewhere_while_the_fight_ran(scene, host):
    scene.duel()
    host.does(lambda draft: flow.put_out(draft, ["Tarl"], "forfeited", slain=True))


def _tarl_stays_away(scene):
    scene.duel()
    scene.msg("Marcus", "cut")
    scene.wait("2d")


@lie("nobody had claimed the fight")
def a_forfeit_that_nobody_claimed(scene, host):
    _tarl_stays_away(scene)
    host.does(lambda draft: flow.put_out(draft, ["Tarl"], "forfeited"))


@lie("Tarl had no claim to make")
def a_claim_by_whoever_stayed_away(scene, host):
    _tarl_stays_away(scene)
    with host.altering("claimed", name="Tarl"):
        scene.say("Marcus", "!claim")


@lie("was not carried out")
def a_claim_that_wins_nothing(scene, host):
    _tarl_stays_away(scene)
    host.writes(ev.Claimed(name="Marcus"))


@lie("leaves out Tarl")
def a_yield_told_without_a_name(scene, host):
    scene.duel()
    with patch("gorbot.fights.draft.must_be_said", lambda event: []), patch.object(telling, "note") as told:
        told.return_value = note("end.draw")
        scene.say("Tarl", "!yield")


def _battle(scene):
    scene.duel('poses=off army="archers, heavy infantry"', "army=archers", "battle")


def _retreat(host, typed, args, read):
    def retreat(draft):
        order = draft.fight.rules.command(draft.fight.game, "retreat", "Marcus", read, draft.names, 0)
        moves.use_verb(draft, "Marcus", "retreat", order, typed, args)

    host.does(retreat)


@lie("does not say what Marcus typed")
def a_retreat_that_nobody_typed(scene, host):
    _battle(scene)
    cause = {"step": "act", "name": "Marcus", "verb": "retreat", "order": {"retreat": ["archers"]}}
    host.does(lambda draft: draft.play(ev.Cause(now=draft.time, **cause)))


@lie("command before it was not carried out")
def a_retreat_that_is_not_made(scene, host):
    _battle(scene)
    host.writes(ev.Commanded(name="Marcus", verb="retreat", text="!retreat", args=""))


@lie("not the command that Marcus typed")
def a_retreat_in_words_that_were_not_typed(scene, host):
    _battle(scene)
    _retreat(host, "!retreat archers", "infantry", "infantry")


@lie("not the command that Marcus typed")
def a_retreat_read_without_its_last_word(scene, host):
    _battle(scene)
    _retreat(host, "retreat archers", "", "")


@lie("not the command that Marcus typed")
def another_retreat_than_was_read(scene, host):
    _battle(scene)
    _retreat(host, "!retreat archers", "archers", "infantry")


@lie("too late for Marcus to withdraw")
def a_withdrawal_after_a_blow(scene, host):
    scene.duel()
    scene.round(Marcus="thrust", Tarl="cut")
    host.does(lambda draft: flow.end(draft, "withdrawn", by="Marcus"))


@lie("no clock had run out on Tarl")
def late_with_a_second_left(scene, host):
    scene.duel("poses=off clock=1m")
    scene.msg("Marcus", "cut")
    scene.wait("59s")
    host.does(clocks.pass_over)


@lie("no clock had run out on Tarl")
def a_missed_turn_with_no_clock(scene, host):
    scene.duel("rules=tirikelu poses=off")
    scene.say("Marcus", "ready")
    while scene.fight().awaited() != ["Tarl"]:
        scene.say("Marcus", "pass")
    host.does(clocks.pass_over)


@lie("no clock had run out on Marcus")
def a_pose_skipped_at_once(scene, host):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    host.writes(ev.Finished(name="Marcus", skipped=True))


@lie("too soon to adjourn")
def an_adjournment_that_blames_a_fighter(scene, host):
    scene.duel()
    scene.msg("Marcus", "cut")
    host.writes(ev.Halted(how="adjourned", silent=("Tarl",)))


@lie("more time than had passed")
def time_taken_off_the_clock(scene, host):
    scene.duel("clock=5m")
    host.writes(ev.Stood(time=-300_000, why="queue"))


@lie("no post was owed")
def time_given_for_a_post_that_nobody_began(scene, host):
    scene.duel("clock=5m")
    host.writes(ev.Stood(time=60_000, why="post"))


@lie("nothing stopped or started the clock")
def a_clock_stopped_for_a_friend(scene, host):
    scene.duel("clock=5m")
    host.writes(ev.Clocked(running=False))


@lie("fight time")
def a_post_dated_late(scene, host):
    scene.duel(SEA, command="naval")
    with host.altering("act", now=lambda true: true + 3_600_000):
        scene.say("Marcus", "(1) [row 150]")
        scene.wait("5s")


@lie("not the post that Marcus wrote")
def a_post_judged_by_other_words(scene, host):
    scene.duel(SEA, command="naval")
    with host.altering("posed", text="(1) [row 100]"):
        scene.say("Marcus", "(1) [row 150]")
    with patch("gorbot.fights.writing.posts._text_of", lambda pen: "(1) [row 150]"):
        scene.wait("5s")


@lie("not what !attack does")
def a_verdict_from_a_captain(scene, host):
    scene.duel(SEA, command="naval")

    def judge(draft):
        fight = draft.fight
        order = fight.rules.command(fight.game, "verdict", "", "Tarl sunk: holed", draft.names, draft.time)
        moves.use_verb(draft, "Marcus", "attack", order, "!attack", "")

    host.does(judge)


@lie("not the one that Tarl typed")
def another_move_than_was_typed(scene, host):
    scene.duel()
    host.does(lambda draft: draft.add(_locked(draft, "Tarl", "thrust", typed="parry")))


@lie("not the one that Marcus typed")
def another_target_than_was_typed(scene, host):
    scene.duel(command="brawl")
    scene.say("Vika", "!join")
    host.does(lambda draft: draft.add(_locked(draft, "Marcus", "cut at Vika", typed="cut at Tarl")))


@lie("not the one that Tarl typed")
def a_flight_left_out(scene, host):
    scene.duel()
    host.does(lambda draft: draft.add(_locked(draft, "Tarl", "parry", typed="parry flee")))


@lie("Tarl neither sent this move")
def a_move_that_nobody_sent(scene, host):
    scene.duel()
    host.does(lambda draft: draft.add(_locked(draft, "Tarl", "thrust")))


@lie("not the move that the seed")
def a_sparring_partner_who_peeks(scene, host):
    add = flow.Draft.add

    def otherwise(draft, event):
        if isinstance(event, ev.Locked):
            event = _locked(draft, event.name, "cut" if event.order["move"] != "cut" else "parry")
        add(draft, event)

    with patch.object(flow.Draft, "add", otherwise):
        scene.say("Marcus", "!spar")


@lie("not the standing orders that were typed")
def other_standing_orders(scene, host):
    scene.duel("rules=anorak-c poses=off")
    with host.altering("standing", orders=("1/7",)):
        scene.msg("Tarl", "always 5/3")


@lie("feeds the dice")
def an_acceptance_padded_for_better_dice(scene, host):
    with host.altering("accepted", text="accept  "):
        scene.duel("rules=anorak-a")


@lie("had no luck left")
def luck_stirred_until_it_suits(scene, host):
    scene.duel("rules=anorak-a")
    host.writes(*[ev.Lucked(name="Marcus", text="thunder")] * 4)


@lie("secrets that feed its dice")
def another_secret_in_the_dice(scene, host):
    scene.duel("rules=anorak-c poses=off blind=on")
    texts = {name: f"F1 R1 {name} 5/3 s" for name in ("Marcus", "Tarl")}
    scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    with host.altering("resolve", secrets=lambda true: {**true, "Tarl": "luckier"}):
        scene.round(**{name: f"reveal {text}" for name, text in texts.items()})


def _commit(scene, terms="", secret="s", **sent):
    if terms:
        scene.duel(f"poses=off blind=on {terms}")
    texts = {name: f"F1 R1 {name} {move} {secret}" for name, move in sent.items()}
    scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    return {name: f"reveal {text}" for name, text in texts.items()}


def _marcus_withholds(scene, wait, rules="gor", move="cut"):
    scene.msg("Tarl", _commit(scene, f"rules={rules} stakes=death", Marcus=move, Tarl=move)["Tarl"])
    scene.wait(wait)


@lie("Tarl's reveal holds a legal move")
def a_legal_move_called_a_slip(scene, host):
    reveals = _commit(scene, "stakes=spar", Marcus="thrust", Tarl="cut")
    with patch.object(moves, "read_reveal", side_effect=Refusal("blind.false")):
        scene.msg("Tarl", reveals["Tarl"])


@lie("a slip and its reveal must come together")
def a_round_voided_with_no_slip(scene, host):
    _commit(scene, "stakes=spar", Marcus="thrust", Tarl="cut")
    host.writes(ev.Slipped(name="Tarl", round=1, voids=True))


@lie("not the text that was committed")
def a_slip_in_words_that_were_not_committed(scene, host):
    _commit(scene, "stakes=spar", Marcus="thrust", Tarl="cut")
    words = ev.Whispered(name="Tarl", text="reveal dance", answer="", revealed="dance")
    host.writes(words, ev.Slipped(name="Tarl", round=1, voids=True))


@lie("first slip voids the round")
def a_first_slip_that_costs_the_order(scene, host):
    reveals = _commit(scene, "stakes=spar", Marcus="cut", Tarl="dance")
    with host.altering("slipped", voids=False):
        scene.msg("Tarl", reveals["Tarl"])


@lie("first slip voids the round")
def a_second_slip_that_is_forgiven(scene, host):
    scene.msg("Tarl", _commit(scene, "stakes=spar", Marcus="cut", Tarl="dance")["Tarl"])
    reveals = _commit(scene, secret="t", Marcus="cut", Tarl="dance")
    with host.altering("slipped", voids=True):
        scene.msg("Tarl", reveals["Tarl"])


@lie("wrong about who had not revealed")
def a_halt_that_blames_whoever_revealed(scene, host):
    with host.altering("halted", silent=("Tarl",)):
        _marcus_withholds(scene, "5m")


@lie("Marcus had not kept a reveal back for a day")
def a_missing_reveal_passed_over_in_place_of_a_halt(scene, host):
    _marcus_withholds(scene, "299s", "anorak-c", "5/3")
    scene.now += 1000
    host.does(clocks.pass_over)


@lie("Marcus had not kept a reveal back for a day")
def a_fall_an_hour_early(scene, host):
    _marcus_withholds(scene, "23h")
    host.does(unrevealed.fell_withholders)


@lie("nobody had claimed the fight")
def a_fall_that_nobody_claimed(scene, host):
    _marcus_withholds(scene, "2d")
    host.does(unrevealed.fell_withholders)


@lie("nobody had claimed the fight")
def a_fall_by_the_dice_that_nobody_claimed(scene, host):
    _marcus_withholds(scene, "2d", "anorak-c", "5/3")
    host.does(unrevealed.fell_withholders)


@lie("Marcus had no claim to make")
def a_fall_claimed_by_the_withholder(scene, host):
    _marcus_withholds(scene, "2d")
    with host.altering("claimed", name="Marcus"):
        scene.say("Tarl", "!claim")


@lie("Marcus leaves ahead of a round")
def a_withholder_who_is_let_yield(scene, host):
    _marcus_withholds(scene, "1h")
    host.does(lambda draft: flow.leave(draft, "Marcus", "yielded"))


@lie("neither missed enough turns nor abandoned")
def a_withholder_who_only_forfeits(scene, host):
    _marcus_withholds(scene, "2d")
    host.does(lambda draft: flow.leave(draft, "Marcus", "forfeited"))


@lie("whoever had not revealed was to fall")
def a_lapse_that_saves_the_withholder(scene, host):
    with patch.object(unrevealed, "claimants", lambda fight: []):
        _marcus_withholds(scene, "15d")


@lie("no result to bring back")
def a_result_brought_back_that_never_was(scene, host):
    scene.duel()
    scene.say("Op", "!void a muddle")
    host.writes(ev.Reviewed(by="Op", upheld=True, reason="it stands"))


@lie("not the commitment that was sent")
def another_commitment_than_was_sent(scene, host):
    scene.duel("blind=on")
    with host.altering("committed", digest="b" * 64):
        scene.msg("Tarl", f"commit {'a' * 64}")


@lie("Vika was not admitted")
def a_friend_let_into_a_death_match(scene, host):
    scene.duel("stakes=death", command="brawl")
    host.does(lambda draft: entering.join(draft, _friend(scene), ("Marcus",)))


def _friend(scene, of="Marcus", name="Vika"):
    return scene.fight().players[of].model_copy(update={"name": name, "character": None})


@lie("Vika was not admitted")
def a_duel_joined_on_one_fighters_word(scene, host):
    scene.duel()
    host.does(lambda draft: entering.join(draft, _friend(scene), ("Marcus",)))


@lie("Vika was not admitted")
def a_duel_joined_on_nobodys_word(scene, host):
    scene.duel()
    host.does(lambda draft: entering.join(draft, _friend(scene)))


@lie("Vika was not admitted")
def a_duel_joined_on_a_proctors_word(scene, host):
    scene.duel()

    def admit(draft):
        draft.add(ev.Ruled(by="Op", ruling="admit", detail="Vika"))
        entering.join(draft, _friend(scene), ("Op",))

    host.does(admit)


@lie("nobody could join")
def a_closed_duel_joined(scene, host):
    scene.duel("join=closed")
    host.does(lambda draft: entering.join(draft, _friend(scene), ("Marcus", "Tarl")))


@lie("Rask was not admitted")
def a_second_newcomer_on_the_word_of_the_first(scene, host):
    scene.duel()
    host.does(lambda draft: entering.join(draft, _friend(scene), ("Marcus", "Tarl")))
    host.does(lambda draft: entering.join(draft, _friend(scene, "Tarl", "Rask"), ("Vika", "Tarl")))


@lie("no vote, ruling or clock")
def a_duel_drawn_on_a_newcomers_word(scene, host):
    scene.duel()
    host.does(lambda draft: entering.join(draft, _friend(scene), ("Marcus", "Tarl")))
    host.writes(ev.Voted(name="Vika", motion="draw"), ev.Voted(name="Tarl", motion="draw"))
    host.does(lambda draft: flow.end(draft, "draw"))


@lie("no vote, ruling or clock")
def a_draw_on_one_vote(scene, host):
    scene.duel()
    scene.say("Marcus", "!draw")
    host.does(lambda draft: flow.end(draft, "draw"))


@lie("neither every side nor a proctor paused")
def a_pause_that_nobody_agreed_to(scene, host):
    scene.duel("clock=5m")
    host.writes(ev.Halted(how="paused"))


@lie("already decided")
def a_fight_that_goes_on_after_it_is_won(scene, host):
    scene.duel()
    with patch.object(flow, "settle"):
        scene.say("Tarl", "!yield")
    host.writes(ev.Ruled(by="Op", ruling="seat", detail="Marcus -> Vika", name="Marcus"))


@lie("says rules=gor.*outcomes.cut.cut")
def other_tables_under_a_shipped_name(scene, host):
    packs = scene.app.library.packs
    tables = as_journalled(packs["gor"].tables)
    tables["outcomes"]["cut"]["cut"] = "defender hit"
    with patch.dict(packs, gor=replace(packs["gor"], tables=tables)):
        scene.duel()

"""The tricks of a host who stands between the players and an honest bot, and the lies that he tells about moves.

His files hold together, so only Tarl's log can tell. chat_lies.py has the rest.
"""

from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from gorbot.base.text import DAY, duration
from gorbot.fights import events as ev
from tests.support.chat_logs import BOT
from tests.support.forgery import DishonestHost
from tests.support.scene import ARENA
from tests.support.verdicts import UNCONFIRMED, UNSOUND

DICE = "rules=anorak-a poses=off"
TIMED = "poses=off clock=5m"
LIES = {}


class Lie(NamedTuple):
    play: Callable  # in a LoggedScene; it gives the record that is handed over, if that is not the whole
    verdict: str
    told: str  # words that must be in what Tarl is told
    needs: str  # what a client's stamps must hold to show it


def lie(verdict, told, needs=""):
    return lambda play: LIES.setdefault(play.__name__, Lie(play, verdict, told, needs)).play


def seen_as(scene, recorded, seen, nick=None):
    """The players saw one thing, and the bot was made to record another."""
    changed = [
        line._replace(text=line.text.replace(recorded, seen)) if nick in (None, line.nick) else line
        for line in scene.seen
    ]
    assert changed != scene.seen
    scene.seen[:] = changed


def unseen(scene, *action):
    """The host speaks for a player, and hides the answer."""
    start = len(scene.seen)
    scene.say(*action)
    del scene.seen[start:]


def forged(scene, *action):
    """The host speaks for a player, and lets the answer go out."""
    start = len(scene.seen)
    scene.say(*action)
    del scene.seen[start]


def dropped(scene, text, window="Tarl", nick="Tarl"):
    """A player types it, and the host keeps it from the bot."""
    scene.note(window, nick, text)


def hurried(scene, recorded, real):
    """The bot's clock gains: it counts the one time while the players' clocks count the other."""
    start, recorded, real = scene.now, duration("", recorded, 99 * DAY), duration("", real, DAY)
    scene.wait(recorded)
    scene.seen[:] = [
        line._replace(
            at=scene.now - real + max(line.at - start, 0) * real // recorded + min(line.at - start, 0)
        )
        for line in scene.seen
    ]


def commit(scene, terms="", move="cut"):
    """Open a blind fight, and have both commit. Give their reveals."""
    scene.duel(f"poses=off blind=on {terms}")
    texts = {name: f"F1 R1 {name} {move} secret" for name in ("Marcus", "Tarl")}
    scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    return {name: f"reveal {text}" for name, text in texts.items()}


def one_round(scene, terms="poses=off"):
    scene.duel(terms)
    scene.round(Marcus="thrust", Tarl="cut")
    scene.wait("20s")


def brawl(scene, terms=""):
    scene.duel(f"poses=off {terms}", command="brawl")
    scene.say("Vika", "!join Marcus")


def battle(scene):
    scene.duel('poses=off army="archers, heavy infantry"', 'army="archers, light cavalry"', "battle")


def sea(scene, terms="clock=off"):
    scene.duel(f"ship=tarn weapons=archers range=40 {terms}", "ship=serpent weapons=archers", "naval")


def post(scene, nick, text):
    scene.say(nick, text)
    scene.wait("10s")


@lie(UNSOUND, "locked: cut")
def records_another_move_than_the_receipt(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="parry")
    seen_as(scene, scene.everything.to("Tarl")[-1], "[F1 R1] locked: cut to head")
    seen_as(scene, "parry", "cut", "Tarl")


@lie(UNSOUND, "Tarl's move")
def hears_another_move_than_was_typed(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    seen_as(scene, "thrust", "cut", "Tarl")


@lie(UNSOUND, "Round 2: Tarl's move")
def swaps_the_last_move_and_holds_back_its_receipt(scene):
    one_round(scene)
    dropped(scene, "parry")
    unseen(scene, "Tarl", "thrust", None)
    scene.msg("Marcus", "cut")


@lie(UNSOUND, "Round 1: Tarl's move")
def swaps_a_move_and_sends_no_receipt_at_all(scene):
    scene.duel()
    dropped(scene, "parry")
    unseen(scene, "Tarl", "thrust", None)
    scene.msg("Marcus", "cut")


@lie(UNCONFIRMED, "is not the line that your log has there")
def swaps_a_move_and_records_that_the_bot_was_away(scene):
    one_round(scene)
    dropped(scene, "parry")
    start = len(scene.seen)
    scene.restart(away=30_000)
    del scene.seen[start:]
    unseen(scene, "Tarl", "thrust", None)
    scene.msg("Marcus", "cut")


@lie(UNSOUND, "cut at Vika")
def turns_a_blow_on_another_enemy(scene):
    brawl(scene)
    scene.round(Marcus="cut at Tarl", Vika="thrust at Tarl", Tarl="cut at Marcus")
    seen_as(scene, "cut at Marcus", "cut at Vika", "Tarl")


@lie(UNSOUND, "right at archers")
def sends_an_army_round_the_other_flank(scene):
    battle(scene)
    scene.round(Marcus="left", Tarl="left at archers")
    seen_as(scene, "left at", "right at", "Tarl")


@lie(UNCONFIRMED, "Round 2: Tarl's move")
def moves_for_a_player(scene):
    one_round(scene)
    unseen(scene, "Tarl", "thrust", None)
    scene.msg("Marcus", "cut")
    scene.round(Marcus="cut", Tarl="cut")


@lie(UNCONFIRMED, "Round 2: Tarl's move")
def plays_the_move_of_the_round_before_and_gives_a_receipt(scene):
    one_round(scene)
    forged(scene, "Tarl", "cut", None)
    scene.msg("Marcus", "parry")


@lie(UNCONFIRMED, "Round 1: Tarl's move")
def plays_a_move_from_an_earlier_fight(scene):
    one_round(scene)
    scene.say("Marcus", "!yield")
    scene.wait("10m")
    scene.duel()
    unseen(scene, "Tarl", "cut", None)
    scene.msg("Marcus", "parry")


@lie(UNCONFIRMED, "parry")
def loses_a_move_and_plays_the_next_that_was_typed(scene):
    one_round(scene)
    dropped(scene, "parry")
    scene.wait("20s")
    scene.round(Tarl="thrust", Marcus="cut")


@lie(UNSOUND, "locked: cut")
def loses_a_move_after_its_receipt_and_rules_its_sender_late(scene):
    scene.duel(TIMED)
    dropped(scene, "cut")
    scene.note("Tarl", BOT, "[F1 R1] locked: cut to head")
    scene.msg("Marcus", "cut")
    scene.wait("5m")


@lie(UNCONFIRMED, "Tarl late")
def loses_a_move_and_rules_its_sender_late(scene):
    one_round(scene, TIMED)
    dropped(scene, "parry")
    scene.msg("Marcus", "cut")
    scene.wait("5m")


@lie(UNCONFIRMED, "Tarl late")
def loses_a_move_and_has_a_proctor_call_the_round(scene):
    one_round(scene)
    dropped(scene, "parry")
    scene.msg("Marcus", "cut")
    scene.say("Op", "!call")


@lie(UNCONFIRMED, "Tarl late")
def loses_a_move_and_lets_the_fight_be_claimed(scene):
    one_round(scene)
    dropped(scene, "parry")
    scene.msg("Marcus", "cut")
    scene.wait("2d")
    scene.say("Marcus", "!claim")


@lie(UNCONFIRMED, "Tarl late")
def refuses_a_legal_move_unseen(scene):
    one_round(scene, TIMED)
    dropped(scene, "parry")
    DishonestHost(scene).writes(ev.Whispered(name="Tarl", text="parry", answer="That is not a move."))
    assert scene.seen.pop().text == "That is not a move."
    scene.msg("Marcus", "cut")
    scene.wait("5m")


@lie(UNCONFIRMED, "Tarl late", "%M")
def records_a_timely_move_as_too_late(scene):
    scene.duel("clock=5m")
    scene.msg("Marcus", "cut")
    dropped(scene, "parry")
    scene.wait("301s")
    forged(scene, "Tarl", "parry", None)


@lie(UNCONFIRMED, "clock ran fast", "%M")
def runs_a_five_minute_clock_out_in_one(scene):
    one_round(scene, TIMED)
    scene.msg("Marcus", "cut")
    hurried(scene, "5m", "1m")


@lie(UNCONFIRMED, "clock ran fast", "%d")
def makes_a_day_pass_in_an_hour_before_a_claim(scene):
    one_round(scene)
    scene.msg("Marcus", "cut")
    hurried(scene, "25h", "1h")
    scene.say("Marcus", "!claim")


@lie(UNCONFIRMED, "clock ran fast", "%M")
def lets_a_claim_at_sea_stand_early(scene):
    sea(scene)
    post(scene, "Marcus", "(1) [row 35] (2) [grapple] (3) [haul]")
    scene.say("Marcus", "!board Tarl")
    hurried(scene, "31m", "2m")


@lie(UNSOUND, "committed: 0000")
def acknowledges_one_commitment_and_posts_another(scene):
    commit(scene)
    digest = sha256(b"F1 R1 Tarl cut secret").hexdigest()
    seen_as(scene, f"committed: {digest}", f"committed: {'0' * 64}")
    seen_as(scene, digest, "0" * 64, "Tarl")


@lie(UNSOUND, "afresh: try 2")
def voids_a_round_and_does_not_record_it(scene):
    reveals = commit(scene)
    scene.note(ARENA, BOT, "[F1 R1] afresh: try 2")
    scene.round(**reveals)


@lie(UNCONFIRMED, "reveal F1 R1 Tarl")
def loses_a_reveal_and_lets_its_sender_fall(scene):
    reveals = commit(scene, "stakes=death")
    scene.msg("Marcus", reveals["Marcus"])
    dropped(scene, reveals["Tarl"])
    scene.wait("2d")
    scene.say("Marcus", "!claim")


@lie(UNCONFIRMED, "always dodge twice")
def gives_a_player_standing_orders(scene):
    scene.duel(DICE)
    scene.msg("Tarl", "help")
    unseen(scene, "Tarl", "always dodge twice", None)
    scene.msg("Marcus", "strike twice")


@lie(UNSOUND, "[fire archers]")
def changes_a_post_at_sea(scene):
    sea(scene)
    post(scene, "Marcus", "(1) The drum beats. [row 10]")
    post(scene, "Tarl", "(1) The men bend to it. [row 10]")
    seen_as(scene, "[row 10]", "[fire archers]", "Tarl")


@lie(UNCONFIRMED, "[fire archers]")
def cuts_the_last_action_from_a_post(scene):
    sea(scene)
    post(scene, "Marcus", "(1) The drum beats. [row 10]")
    post(scene, "Tarl", "(1) The men bend to it. [row 10]")
    seen_as(scene, "[row 10]", "[row 10] (2) [fire archers]", "Tarl")


@lie(UNCONFIRMED, "[fire archers]")
def loses_the_second_line_of_a_post(scene):
    sea(scene)
    post(scene, "Marcus", "(1) The drum beats. [row 10]")
    scene.say("Tarl", "(1) The men bend to it. [row 10]")
    dropped(scene, "(2) Arrows fly. [fire archers]", ARENA)
    scene.wait("10s")


@lie(UNSOUND, "Marcus's post")
def improves_the_enemys_post(scene):
    sea(scene)
    post(scene, "Marcus", "(1) The drum beats faster. [row 35]")
    post(scene, "Tarl", "(1) [fire archers]")
    seen_as(scene, "[row 35]", "[row 10]", "Marcus")

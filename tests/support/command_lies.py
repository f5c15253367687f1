"""A dishonest host's lies about commands: those of fighters, of whoever opens a fight, and of proctors."""

from tests.support.chat_logs import BOT
from tests.support.move_lies import brawl, dropped, lie, one_round, seen_as
from tests.support.scene import ARENA
from tests.support.verdicts import UNCONFIRMED, UNSOUND

OTHER_TERMS = "asks for terms that the file does not have"


def bent(scene, nick, typed, played):
    """The bot acts on one line, and the file keeps the other, which is all that anyone saw."""
    acting = scene.app.open_fights.act

    def act(sitting, decision, *more, **named):
        if getattr(decision, "keywords", {}).get("text") == played:
            decision.keywords["text"] = typed
        return acting(sitting, decision, *more, **named)

    scene.app.open_fights.act = act
    scene.say(nick, played)
    seen_as(scene, played, typed, nick)


@lie(UNCONFIRMED, "!yield\nThe file: !yield?")
def makes_a_question_of_a_yield(scene):
    one_round(scene)
    scene.say("Tarl", "!yield?")
    seen_as(scene, "!yield?", "!yield", "Tarl")
    scene.round(Marcus="cut", Tarl="thrust")


@lie(UNCONFIRMED, "!yield\nThe file: !yield F999")
def sends_a_yield_to_another_fight(scene):
    one_round(scene)
    scene.say("Tarl", "!yield F999")
    seen_as(scene, " F999", "", "Tarl")
    scene.round(Marcus="cut", Tarl="thrust")


@lie(UNCONFIRMED, "a line of Marcus's that the file lacks")
def loses_the_opponents_draw(scene):
    one_round(scene)
    scene.say("Tarl", "!draw")
    dropped(scene, "!draw", ARENA, "Marcus")
    scene.round(Marcus="cut", Tarl="thrust")


@lie(UNCONFIRMED, "!pause")
def loses_a_pause(scene):
    one_round(scene)
    scene.say("Marcus", "!pause")
    dropped(scene, "!pause", ARENA)
    scene.round(Marcus="cut", Tarl="thrust")


@lie(UNCONFIRMED, "!judge Vika")
def refuses_a_command_that_the_bot_never_had(scene):
    one_round(scene)
    dropped(scene, "!judge Vika", ARENA)
    scene.note(ARENA, BOT, "Tarl: Nothing is done.")
    scene.round(Marcus="cut", Tarl="thrust")


@lie(UNCONFIRMED, "!join Marcus\nThe file: !join Vika")
def puts_whoever_joins_on_the_other_side(scene):
    scene.say("Marcus", "!brawl Vika poses=off")
    scene.say("Vika", "!accept")
    scene.say("Tarl", "!join Vika")
    seen_as(scene, "Vika", "Marcus", "Tarl")
    scene.say("Marcus", "!yield")


@lie(UNCONFIRMED, OTHER_TERMS)
def keeps_the_line_and_changes_the_side(scene):
    scene.duel("poses=off", command="brawl")
    bent(scene, "Vika", "!join Tarl", "!join Marcus")


def _plays_other_terms(name, command, typed, played):
    def play(scene):
        bent(scene, "Tarl", f"!{command} Marcus {typed}", f"!{command} Marcus {played}")
        scene.say("Marcus", "!accept" + " army=archers" * (command == "battle"))

    play.__name__ = f"keeps_the_challenge_and_changes_its_{name}"
    lie(UNCONFIRMED, OTHER_TERMS)(play)


_plays_other_terms("stakes", "duel", "stakes=honour", "stakes=death")
_plays_other_terms("hits", "duel", "to=first blood", "to=3")
_plays_other_terms("class", "duel", "as=heavy rider to=3", "as=heavy to=3")
_plays_other_terms("mount", "duel", "as=light mount=tarn", "as=light")
_plays_other_terms("clock", "duel", "clock=10 min", "clock=10s")
_plays_other_terms("sheet", "duel", "rules=anorak-c sheet=ogre", "rules=anorak-c sheet=elf")
_plays_other_terms("army", "battle", 'army="archers, 2 heavy cavalry"', "army=archers")


@lie(UNSOUND, "heavy rider (4+4)")
def announces_one_class_and_plays_another(scene):
    scene.duel("as=light")
    seen_as(scene, "a light fighter (2)", "a heavy rider (4+4)", BOT)


@lie(UNCONFIRMED, "Op's challenge")
def changes_the_terms_of_a_proctors_challenge(scene):
    scene.say("Op", "!duel Marcus Tarl to=1")
    seen_as(scene, "to=1", "to=3", "Op")
    scene.round(Marcus="!accept", Tarl="!accept")


@lie(UNCONFIRMED, "Ask Op")
def rules_for_a_proctor(scene):
    one_round(scene)
    scene.say("Op", "!adjust Tarl -2 cheating")
    seen_as(scene, "!adjust Tarl -2 cheating", "good luck", "Op")


@lie(UNCONFIRMED, "Op rules Tarl -3")
def makes_a_ruling_harsher(scene):
    brawl(scene)
    scene.say("Op", "!adjust Tarl -3 a fall")
    seen_as(scene, "-3", "-1", "Op")


@lie(UNCONFIRMED, "Op voids the fight")
def voids_for_a_proctor(scene):
    one_round(scene)
    scene.say("Op", "!void cheating")
    seen_as(scene, "!void cheating", "good luck", "Op")

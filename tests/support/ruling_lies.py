"""A dishonest host's lies about what a proctor or a bystander said, and about a move that was refused."""

from tests.support.move_lies import TIMED, brawl, commit, dropped, lie, one_round, seen_as
from tests.support.scene import ARENA
from tests.support.verdicts import UNCONFIRMED


@lie(UNCONFIRMED, "!adjust Marcus -1")
def turns_a_ruling_on_the_other_fighter(scene):
    one_round(scene)
    scene.say("Op", "!adjust Tarl -1 foul")
    seen_as(scene, "Tarl", "Marcus", "Op")


@lie(UNCONFIRMED, "!adjust Tarl +1")
def turns_a_gift_into_a_penalty(scene):
    one_round(scene)
    scene.say("Op", "!adjust Tarl -1 foul")
    seen_as(scene, "-1", "+1", "Op")


@lie(UNCONFIRMED, "!verdict Marcus sunk")
def sinks_the_other_ship(scene):
    scene.duel("ship=tarn", "ship=tarn", command="naval")
    scene.say("Op", "!verdict Tarl sunk: holed twice")
    seen_as(scene, "Tarl", "Marcus", "Op")


@lie(UNCONFIRMED, "!adjust Marcus -2 foul")
def ignores_a_ruling(scene):
    one_round(scene)
    dropped(scene, "!adjust Marcus -2 foul", ARENA, "Op")
    scene.round(Marcus="parry", Tarl="cut")


@lie(UNCONFIRMED, "!void foul play")
def ignores_a_void_after_the_end(scene):
    one_round(scene)
    scene.say("Tarl", "!yield")
    dropped(scene, "!void foul play", ARENA, "Op")


@lie(UNCONFIRMED, "!join Tarl")
def ignores_an_ally(scene):
    brawl(scene)
    dropped(scene, "!join Tarl", ARENA, "Op")
    scene.say("Tarl", "!yield")


@lie(UNCONFIRMED, "a line of theirs that it did not count")
def turns_a_move_into_a_slip(scene):
    scene.duel(TIMED)
    scene.msg("Marcus", "cut")
    scene.msg("Tarl", "cutt")
    seen_as(scene, "cutt", "cut", "Tarl")
    scene.wait("5m")


@lie(UNCONFIRMED, "a swing at his head")
def ignores_a_move_in_prose(scene):
    scene.duel(TIMED)
    scene.round(Marcus="cut", Tarl="cut")
    scene.msg("Marcus", "cut")
    dropped(scene, "I cut, with a swing at his head")
    scene.wait("5m")


@lie(UNCONFIRMED, "a line of theirs that it did not count")
def spoils_a_reveal(scene):
    reveals = commit(scene, "clock=5m")
    scene.msg("Marcus", reveals["Marcus"])
    scene.msg("Tarl", reveals["Tarl"] + "x")
    seen_as(scene, reveals["Tarl"] + "x", reveals["Tarl"], "Tarl")
    scene.wait("5m")

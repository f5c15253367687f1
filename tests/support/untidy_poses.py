"""A duel whose poses are split, starred over lines, unmarked and quoted."""

FIRST_HALF = "wheels the beast about, " * 15 + "and drives the lance at the smaller"
SECOND_HALF = "man's belly, with all his weight behind it."
REMARK = "That should have been one more damage since he was prone"


def untidy_duel(scene):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="thrust")
    for line in (f"/me {FIRST_HALF}", f"/me {SECOND_HALF}"):
        scene.say("Marcus", line)
    scene.say("Tarl", "> *He leans from the saddle.*")
    scene.wait("1m")
    scene.round(Marcus="cut", Tarl="cut")
    for line in (REMARK, "> *He leans from the saddle.*", "*Steel rings,", "and rings again.*"):
        scene.say("Marcus", line)
    scene.say("Tarl", "He cuts back at the head with his sword.")
    scene.say("Tarl", "!done")
    scene.wait("1m")
    scene.say("Tarl", "!yield")

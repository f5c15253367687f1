"""The play page, released words, a duel that grew, and Discord, as a release stores them."""

from tests.released.community import HALL
from tests.support.page import Page, invitation
from tests.support.simulated_discord import DiscordScene


def play(scene):
    """Gives what people hold outside the database, and the numbers of their fights."""
    scene.say("Hosea", "!char")
    guest = Page(scene)
    with_a_guest = guest.accept(invitation(scene, "Hosea"), "Elinor")["fight"]
    guest.tap("cut to head")
    scene.say("Inviter", "!char")
    unused = invitation(scene, "Inviter")

    for nick in ("Hup", "Rim"):
        scene.say(nick, "!char", HALL)
    for nick, line in (
        ("Hup", "!duel Rim place=tavern"),
        ("Rim", "!accept"),
        ("Thurnock", "!join Hup"),
        ("Hup", "!admit"),
        ("Rim", "!admit"),
    ):
        scene.say(nick, line, HALL)
    grown = scene.app.journals.last_number()
    scene.round(Hup="cut", Rim="thrust at Hup", Thurnock="cut")
    for nick, pose in (("Hup", "a released stool"), ("Rim", "a withheld jug"), ("Thurnock", "a bench")):
        scene.say(nick, f"/me swings {pose}.", HALL)
    scene.msg("Hup", f"publish F{grown}")
    scene.msg("Hup", f"publish F{grown} yes")
    scene.say("Clitus", f"!join F{grown} Rim", HALL)
    return {"cookie": guest.cookie, "link": unused, "with a guest": with_a_guest, "grown": grown}


def play_on_discord(folder):
    """Leaves a duel open in a thread, with one pose edited and one deleted."""
    city = DiscordScene(folder)
    alley = city.thread()
    city.duel("", alley)
    city.marcus.press("cut to head", where=alley)
    city.tarl.press("stop thrust", where=alley)
    poses = city.marcus.say("*swings*", alley), city.tarl.say("*thrusts*", alley)
    city.run(city.marcus.actor.edit(poses[0], "*swings hard*"))
    city.run(city.tarl.actor.delete(poses[1]))
    city.marcus.press("parry and lunge", where=alley)
    held = {
        "channel": str(city.arena.id),
        "thread": str(alley.id),
        "fighters": [str(city.marcus.id), str(city.tarl.id)],
        "poses": [pose.id for pose in poses],
    }
    city.close()
    return held

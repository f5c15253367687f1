"""How each pack's fights are opened and played, by the release that wrote the fixtures and by today's tests."""

ARMIES = ('army="archers, light cavalry"', 'army="archers"')
SHIPS = ('ship=tarn weapons="catapult, archers" range=40 clock=off', "ship=serpent weapons=archers as=light")
# The command, each side's terms, and each side's order for every round.
PACKS = {
    "gor": ("duel", "weapon=spear", "as=light rider", "cut", "thrust"),
    "classic": ("duel", "", "", "1", "3"),
    "elements": ("duel", "", "as=novice", "fire", "wind"),
    "battle": ("battle", *ARMIES, "left", "right at archers"),
    "naval": ("naval", *SHIPS, "cut", "thrust"),
    "anorak-a": ("duel", "", "", "strike twice", "strike and parry"),
    "anorak-b": ("duel", "", "", "", ""),
    "anorak-c": ("duel", "", "", "5/3", "all attack"),
    "anorak-d": ("duel", "", "", "5/3", "all attack"),
    "tirikelu": ("duel", "", "", "", ""),
    "heroic": ("duel", "", "", "offensive", "offensive"),
}
QUESTIONS = (
    "!ladder",
    "!ladder rules=battle",
    "!record",
    "!char",
    "!char list",
    "!army",
    "!ship",
    "!sheet heroic",
)


def current(scene, number):
    """The open fight as the bot holds it, since loading it at every step is slow. None once it is over."""
    bout = scene.app.open_fights.sittings.get(number)
    return bout and bout.fight


def open_fight(scene, pack, first, second, terms=""):
    command, own, answer, *_ = PACKS[pack]
    if not scene.link.user(second):
        scene.arrive(second)
    scene.say(first, f"!{command} {second} rules={pack} {own} {terms}")
    scene.say(second, f"!accept {answer}")
    return scene.app.journals.last_number()


def step(scene, number):
    """Give the next thing that a fight waits for."""
    fight = current(scene, number)
    waiting = fight.awaited()
    if fight.halt:
        for name in fight.standing():
            scene.say(name, f"!resume {fight.id}")
    elif fight.phase.value == "writing":
        scene.say(waiting[0], f"/me presses in, für das {fight.round}. Mal.")
    elif waiting:
        _order(scene, fight, waiting[0])
    scene.wait("4s")


def _order(scene, fight, name):
    mode, place = fight.due(name).mode.value, list(fight.players).index(name)
    if mode == "post":
        boards = "(1) [board]" if fight.game.posts else "(1) The drum beats [row 35] (2) [grapple] (3) [haul]"
        scene.say(name, "(1) Arrows fly. [fire archers]" if place else boards)
        return
    tries = [
        PACKS[fight.pack][3 + min(place, 1)],
        "half attack",
        "half parry",
        "none",
        "ready",
        "stone",
        "1",
        "right at cavalry",
    ]
    aimed = [f"{order} at {enemy}" for order in tries for enemy in fight.standing()]
    for order in (*tries, *aimed, "retreat"):
        scene.msg(name, order)
        after = current(scene, fight.number)
        if after is None or (after.locked, after.game) != (fight.locked, fight.game):
            return


def finish(scene, number):
    for _ in range(1000):
        if not current(scene, number):
            return
        step(scene, number)
    raise AssertionError(f"F{number} does not end: {scene.everything[-6:]}")


def answers(scene):
    return {
        f"{nick}: {text}": scene.say(nick, text).text for nick in ("Marcus", "Tarl") for text in QUESTIONS
    }

"""A host who stands between the players and an honest bot. His files are sound, so only Tarl's log can tell."""

from hashlib import sha256

from tests.support.chat_logs import BOT

DICE = "rules=anorak-a poses=off"
LIES = {}  # by name: how to play it in a LoggedScene, and words of the mismatch that it must give


def lie(told):
    return lambda play: LIES.setdefault(play.__name__, (play, told))[0]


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


@lie("locked: cut")
def records_another_move_than_the_receipt(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="parry")
    receipt = scene.everything.to("Tarl")[-1]
    seen_as(scene, receipt, "[F1 R1] locked: cut to head")
    seen_as(scene, "parry", "cut", "Tarl")


@lie("afresh: try 2")
def voids_a_round_and_does_not_record_it(scene):
    scene.duel("poses=off blind=on")
    texts = {name: f"F1 R1 {name} cut secret" for name in ("Marcus", "Tarl")}
    scene.round(**{name: f"commit {sha256(text.encode()).hexdigest()}" for name, text in texts.items()})
    scene.seen.append(scene.seen[-1]._replace(text="[F1 R1] afresh: try 2"))
    scene.round(**{name: f"reveal {text}" for name, text in texts.items()})


@lie("cut")
def hears_another_move_than_was_typed(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    seen_as(scene, "thrust", "cut", "Tarl")


@lie("locked: cut")
def swaps_the_two_moves(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="thrust")
    seen_as(scene, "locked: stop thrust", "locked: cut to head")
    seen_as(scene, "thrust", "cut", "Tarl")


@lie("receipt that the transcript lacks")
def loses_a_move_and_rules_its_sender_late(scene):
    scene.duel("poses=off clock=1m")
    scene.note("Tarl", "Tarl", "cut")
    scene.note("Tarl", BOT, "[F1 R1] locked: cut to head")
    scene.msg("Marcus", "cut")
    assert any(tag.startswith("[F1 R1] Marcus") for tag in scene.wait("90s").tags)


@lie("thrust")
def moves_for_a_player(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="cut")
    unseen(scene, "Tarl", "thrust", None)
    scene.msg("Marcus", "cut")
    scene.round(Marcus="cut", Tarl="cut")


@lie("committed: 0000")
def acknowledges_one_commitment_and_posts_another(scene):
    scene.duel("poses=off blind=on")
    digests = {name: sha256(f"F1 R1 {name} cut secret".encode()).hexdigest() for name in ("Marcus", "Tarl")}
    scene.round(**{name: f"commit {digest}" for name, digest in digests.items()})
    seen_as(scene, f"committed: {digests['Tarl']}", f"committed: {'0' * 64}")
    seen_as(scene, digests["Tarl"], "0" * 64, "Tarl")


@lie("accept gladly")
def adds_a_word_to_the_acceptance_to_turn_the_dice(scene):
    scene.duel(DICE, "gladly")
    seen_as(scene, " gladly", "")


@lie("thunder")
def changes_the_words_of_luck(scene):
    scene.duel(DICE)
    scene.say("Tarl", "!luck thunders")
    seen_as(scene, "thunders", "thunder", "Tarl")


@lie("took luck from Tarl")
def drops_luck_that_he_acknowledged(scene):
    scene.duel(DICE)
    scene.note("#arena", "Tarl", "!luck thunder")
    scene.note("#arena", BOT, 'Tarl stirs the dice with "thunder".')


@lie("lightning")
def invents_luck(scene):
    scene.duel(DICE)
    scene.msg("Tarl", "help")
    unseen(scene, "Tarl", "!luck lightning")


@lie("another hash")
def picks_the_seed_after_the_acceptance(scene):
    scene.duel(DICE)
    seen_as(scene, scene.fight().seed_hash, "0" * 64)


@lie("stakes=spar")
def announces_a_spar_and_records_a_death_match(scene):
    scene.duel("poses=off stakes=death")
    seen_as(scene, "stakes=death", "stakes=spar")


@lie("begs")
def rewrites_a_pose(scene):
    scene.duel("")
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Marcus", "/me swings high.")
    scene.say("Tarl", "/me begs for mercy.")
    seen_as(scene, "begs for", "shows no")


@lie("half attack")
def changes_an_open_order(scene):
    scene.duel("rules=tirikelu poses=off")
    while (name := scene.fight().awaited()[0]) != "Tarl" or scene.fight().game.attack:
        scene.say(name, "none" if scene.fight().game.attack else "half attack at Tarl")
    scene.msg("Tarl", "help")
    scene.say("Tarl", "half attack")
    seen_as(scene, "half attack", "full attack", "Tarl")


@lie("always dodge twice")
def gives_a_player_standing_orders(scene):
    scene.duel(DICE)
    scene.msg("Tarl", "help")
    unseen(scene, "Tarl", "always dodge twice", None)


@lie("Tarl 9")
def shows_a_false_score_under_a_true_seal(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="cut")
    seen_as(scene, "R1] Marcus 6 | Tarl 6", "R1] Marcus 6 | Tarl 9")


@lie("seal 0000")
def writes_the_record_again(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="cut")
    seen_as(scene, scene.fight().published.seal, "0" * 16)


@lie("Tarl wins")
def announces_the_other_winner(scene):
    scene.duel()
    scene.round(Marcus="cut", Tarl="cut")
    scene.say("Tarl", "!yield")
    seen_as(scene, "Marcus wins", "Tarl wins")


def tell(name, scene):
    """Plays it to the end, and gives the words that must be in the mismatch."""
    play, told = LIES[name]
    play(scene)
    if not scene.fight().ended:
        scene.say("Tarl", "!yield")
    return told

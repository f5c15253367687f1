"""The demo: one player, the sparring partner, and a console in place of a network."""

import random
from pathlib import Path

from gorbot.app import App
from gorbot.config.library import load_library
from gorbot.config.settings import check_settings
from gorbot.engine.chores.write_transcripts import file_transcripts
from gorbot.platforms.console import ConsoleLink
from gorbot.store.database import open_database

PLAYER, BOT, CHANNEL = "Tarl", "Proctor", "#demo"
_NETWORK = {
    "name": "demo",
    "host": "console",
    "channels": [CHANNEL],
    "flood": {"commands_per_minute": 0},
    "rooms": {CHANNEL: {"pose_wait": "off"}},
}
_POSES = {
    "cut to head": "swings high, with both hands.",
    "parry and lunge": "waits for the blow, turns it and springs.",
    "stop thrust": "drops low and stabs out.",
}


def play_demo(interactive: bool) -> None:
    settings = check_settings("the demo", {"networks": [_NETWORK]}, Path())
    with open_database(settings.data_dir) as db:
        app = App(settings, load_library(settings), db, soon=lambda commit: None)
        link = ConsoleLink("demo", BOT, app.listener, lambda to, said: _show(BOT, to == CHANNEL, str(said)))
        app.add_network(link, settings.networks[0])
        link.arrive(PLAYER, "player@console")
        link.enter(CHANNEL)

        def say(text: str, public: bool, typed: bool = False) -> None:
            if not typed:
                _show(PLAYER, public, text)
            link.hear(PLAYER, CHANNEL if public else None, text)
            app.transaction.commit()
            app.tick()
            app.transaction.commit()

        app.transaction.commit()
        if interactive:
            print(
                f"You are {PLAYER}. Type a move (cut, parry or thrust), then your action. !help and !yield work too.\n"
            )
        if not app.open_fights.sittings:  # else the last demo was left unfinished, and carries on
            say("!spar", public=True)
        sitting = next(iter(app.open_fights.sittings.values()))
        while not sitting.fight.ended:
            writing = bool(sitting.fight.unwritten())
            if interactive:
                try:
                    text = input("your action> " if writing else "your move, in private> ")
                except (EOFError, KeyboardInterrupt):
                    print("\nThe fight is saved. Run the demo again to go on with it.")
                    return
                say(text, writing or text.startswith("!"), typed=True)
                # No client splits a line here, so there is nothing to wait for.
                if sitting.fight.closing_poses():
                    say("!done", public=True, typed=True)
            elif sitting.fight.halt:
                say("!resume", public=True)
            elif writing:
                pose = _POSES.get(sitting.fight.locked[PLAYER].label, "breaks for the gate.")
                say(f"/me {pose}", public=True)
            else:
                say(random.choice(list(_POSES)), public=False)
        file_transcripts(settings.data_dir, sitting.fight.number, sitting.network.voice)
        app.journals.mark_filed(sitting.fight.number)
        app.transaction.commit()
    stem, published = settings.data_dir / sitting.fight.id, sitting.fight.published
    print(
        f"\nRead the log in {stem}.html. Check it with: gorbot verify {stem}.json --seal {published and published.seal}"
    )


def _show(nick: str, public: bool, text: str) -> None:
    speaker = f"* {nick}" if text.startswith("/me ") else f"<{nick}>"
    print(f"{CHANNEL if public else 'private':<7} {speaker} {text.removeprefix('/me ')}")

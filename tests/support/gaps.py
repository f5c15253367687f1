"""What the tests of coming back after a gap share."""

import re

import pytest

from gorbot.store.tables.core import letters

NO_PROOF = "no proof"
MAIL = {"host": "localhost", "sender": "proctor@example.net"}
WEB = {"url": "https://arena.example.net", "listen": "127.0.0.1:8080"}


@pytest.fixture
def scene(stage):
    return stage(mail=MAIL, web=WEB)


def phrase_in(said, nick="Tarl"):
    (phrase,) = re.findall(r"recovery phrase is (\S+)", "\n".join(said.to(nick)))
    return phrase


def queued(scene):
    return scene.app.db.execute(letters.select().order_by(letters.c.id)).all()


def give_address(scene, address, nick="Tarl"):
    scene.msg(nick, f"email {address}")
    assert address in scene.msg(nick, f"confirm {queued(scene)[-1].code}").only


def logs_mailed(scene):
    return [(letter.fight, letter.address) for letter in queued(scene) if letter.fight]


def can_read(scene, fight, nick="Tarl"):
    return f"{fight} duel" in scene.msg(nick, f"log {fight} here").text


@pytest.fixture
def owner(scene):
    """Tarl has a finished fight, a phrase, an address and a locked move. Gives the phrase."""
    scene.beat("Tarl", "Vika")
    phrase = phrase_in(scene.msg("Tarl", "phrase"))
    give_address(scene, "tarl@mail.example.net")
    scene.duel()
    scene.msg("Tarl", "thrust")
    return phrase

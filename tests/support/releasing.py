"""Writers who release their words."""

import re

from gorbot.transcripts.gate import Releases

ALL_RELEASED = Releases(lambda n: True)


def listed(scene, nick, number=1, page=""):
    """The lines that `publish` lists, by their numbers."""
    lines = (
        re.match(r"(\d+)\. (.*)", line) for line in scene.msg(nick, f"publish F{number} {page}").to(nick)
    )
    return {int(line[1]): line[2] for line in lines if line}


def release(scene, *nicks, number=1):
    for nick in nicks:
        while listed(scene, nick, number):
            assert "released in" in scene.msg(nick, f"publish F{number} yes").only

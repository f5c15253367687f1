"""One case, put to Python and to the check page alike."""

from io import StringIO
from typing import NamedTuple

from gorbot.verify.chat.findings import Unclear
from gorbot.verify.checking import answer_to, check
from gorbot.verify.faults import Unreadable, Unsound

SOUND, UNSOUND, UNCONFIRMED, UNCHECKED = "Sound", "NOT SOUND", "NOT CONFIRMED", "NOT CHECKED"


class Told(NamedTuple):
    word: str
    what: str = ""
    advice: str = ""
    sides: tuple = ()
    more: tuple = ()

    @property
    def text(self):
        return "\n".join(
            [self.what, self.advice, *(f"{side}: {text}" for side, text in self.sides), *self.more]
        )


class Case(NamedTuple):
    file: str
    logs: dict
    me: tuple = ()
    bot: tuple = ()

    def in_python(self):
        try:
            answer = check(lambda: StringIO(self.file), None, self.logs or None, self.bot, self.me).answer
        except (Unclear, Unreadable) as error:
            return Told(UNCHECKED, f"{str(error)[0].upper()}{str(error)[1:]}.")
        except Unsound as error:
            answer = answer_to(error)
        return Told(answer.word, answer.what, answer.advice, tuple(answer.sides), tuple(answer.more))

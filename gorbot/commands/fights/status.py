"""The commands that say how fights stand: the score, the list of fights and the last exchange."""

from gorbot.base.notes import Note, note
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import answers
from gorbot.fights.state import Fight
from gorbot.wording.announce import Announcer
from gorbot.wording.news import some
from gorbot.wording.telling import standing

MAX_LISTED = 8


def score(request: Request) -> None:
    network, number, name = request.network, which_fight.named_or_last(request), None
    if (
        number is not None
        and request.may_watch(number)
        and (final := request.engine.journals.final(network.name, number))
    ):
        lines = Announcer(network.voice, lambda name: None).final(f"F{number}", *final)
    else:
        sitting = which_fight.any_fight(request, lambda one: one.names().find(request.args))
        number, lines = sitting.fight.number, sitting.announcer().status(sitting.fight)
        name = sitting.name_of(request.person)
    for said in (line.message for line in lines):
        if request.unseen:  # nobody else will see its buttons
            said = said._replace(choices=tuple(one for one in said.choices if name in one.who))
        request.show(said, rests_on=[answers.round_of(f"F{number}")])


def fights(request: Request) -> None:
    sittings = sorted(
        (
            one
            for one in request.engine.open_fights.held_in(request.network, request.channel)
            if request.may_watch(one.fight.number)
        ),
        key=lambda one: (not one.fight.running, -one.fight.number),
    )
    listed = []
    for fight in (sitting.fight for sitting in sittings[:MAX_LISTED]):
        state = (
            standing(fight) if fight.halt or fight.game is None else note("fights.round", round=fight.round)
        )
        listed.append(note("fights.one", fight=fight.id, kind=fight.kind, sides=_line_up(fight), state=state))
    more = note("fights.more", count=len(sittings) - MAX_LISTED) if len(sittings) > MAX_LISTED else ""
    request.reply(note("fights.list" if sittings else "fight.none", fights=listed, more=more))


def _line_up(fight: Fight) -> list[Note]:
    """Name each side by its fighters, leaving out any who withdrew."""
    sides: dict[str, list[str]] = {}
    for name, side in fight.sides.items():
        if fight.fates.get(name) != "withdrawn":
            sides.setdefault(side, []).append(name)
    return [note("fights.side", names=some(names)) for names in sides.values()]


def why(request: Request) -> None:
    fight = which_fight.any_fight(request).fight
    request.reply(note("why.answer" if fight.why else "why.nothing", fight=fight.id, facts=fight.why))


COMMANDS = (
    Command(
        "score",
        score,
        "score F12",
        ("status", "hp", "health", "wounds"),
        takes="[fight] [name]",
        only_tells=True,
        in_play=True,
    ),
    Command("fights", fights, "fights", takes="[words]", only_tells=True),
    Command("why", why, "why", takes="[fight]", only_tells=True),
)

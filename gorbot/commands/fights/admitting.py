"""The commands for asking leave to join a fight, and for giving it. The fight goes on meanwhile."""

from functools import partial

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import MINUTE, clip, span
from gorbot.commands import which_fight
from gorbot.commands.request import Command, Request
from gorbot.engine import permissions, ruling
from gorbot.engine.enrolling import free_name
from gorbot.engine.proposals import ADMIT_WITHIN, Applicant
from gorbot.engine.sittings import Sitting
from gorbot.fights import entering, rulings
from gorbot.fights.events import Player
from gorbot.fights.state import Fight
from gorbot.platforms.seam import Priority
from gorbot.rules.names import Names
from gorbot.rules.typed_terms import unquote
from gorbot.store.journals import Party
from gorbot.wording.telling import terms_of

MAX_APPLICANTS = 10  # for one fight


def ask(request: Request, sitting: Sitting, player: Player) -> None:
    engine, fight, person = request.engine, sitting.fight, request.require_person()
    engine.open_fights.trial(sitting, partial(entering.join, player=player))
    waiting = engine.applicants.of(fight.number)
    # What was asked for cannot be changed, or it could be swapped just before the word is given.
    if asked := waiting.get(person):
        left = span(round(asked.until - engine.clock(), -3))
        request.refuse(
            Refusal("admit.asked" if asked.player else "admit.too_soon", fight=fight.id, left=left),
            private=True,
        )
        return
    if len(waiting) >= MAX_APPLICANTS:
        raise Refusal("admit.too_many", fight=fight.id, limit=MAX_APPLICANTS)
    asked = Applicant(
        until=engine.clock() + ADMIT_WITHIN, person=person, nick=request.user.nick, player=player
    )
    engine.applicants.put(fight.number, person, asked)
    said = note(
        "admit.ask_alone" if player.side == player.name else "admit.ask",
        entrant=fight.rules.describe(player.entrant()),
        fight=fight.id,
        side=player.side,
        names=[sitting.nick_of(name) or name for name in entering.yet_to_admit(fight, ())][:8],
        nick=request.user.nick,
        time=span(ADMIT_WITHIN),
    )
    told = note("admit.asking", said=[said, *_what_it_means(fight, request.user.nick)])
    ruling.announce_in(engine, sitting, told)
    if request.user.person:  # the play page shows a fight's lines only to those who are in it
        request.reply(told, private=True)


def _what_it_means(fight: Fight, nick: str) -> list[Note]:
    """Tell a newcomer what the challenge told the others, while they can still take their request back."""
    said = [note("admit.would_grow")] if fight.kind == "duel" else []
    said.append(note("admit.terms", nick=nick, terms=terms_of(fight)))
    if fight.terms.high_stakes:
        said.append(note(f"admit.stakes.{fight.terms.stakes}"))
    return [*said, note("admit.public")] if fight.publish else said


def take_back(request: Request) -> bool:
    """Take back this user's requests to join, for `!withdraw`. Return False if they have made none."""
    applicants, person, asking = request.engine.applicants, request.person or 0, False
    for number in applicants.fights():
        if (asked := applicants.of(number).get(person)) and asked.player and request.number in (None, number):
            resting = {"player": None, "until": request.engine.clock() + MINUTE}
            applicants.put(number, person, asked.model_copy(update=resting))
            request.reply(note("admit.taken_back", nick=request.user.nick, fight=f"F{number}"))
            asking = True
    return asking


def _applicant(request: Request, sitting: Sitting) -> Applicant | None:
    """Find whom `!admit` means. It needs no name if only one has asked, counting any who has just taken that back."""
    asked = list(request.engine.applicants.of(sitting.fight.number).values())
    waiting = {one.player.name: one for one in asked if one.player}
    typed = unquote(request.args)
    if not typed:
        return asked[0] if len(asked) == len(waiting) == 1 else None
    names = Names(
        waiting, lambda: {one.nick: name for name, one in waiting.items()}, request.network.link.fold
    )
    return waiting.get(names.find(typed) or "")


def admit(request: Request) -> None:
    engine = request.engine
    nearby = which_fight.nearby_fights(request)
    mine = [sitting for sitting in nearby if request.fighter_name(sitting) or request.is_proctor(sitting)]
    sitting = which_fight.choose(request, mine, "admit.not_yours", partial(_applicant, request))
    applicant, fight = _applicant(request, sitting), sitting.fight
    entering.require_joinable(fight)
    if not (applicant or request.args):
        nicks = [one.nick for one in engine.applicants.of(fight.number).values() if one.player]
        choices = [f"!admit {nick}" for nick in nicks]
        raise Refusal("admit.whom" if nicks else "admit.none", fight=fight.id, choices=choices)
    user = applicant and request.network.identities.user_of(applicant.person)
    if not (
        applicant and applicant.player and user and request.network.link.is_member(user, sitting.channel)
    ):
        raise Refusal(
            "admit.nobody", nick=applicant.nick if applicant else clip(request.args), fight=fight.id
        )
    asked, name = applicant.player, free_name(applicant.player.name, sitting)
    player = asked.model_copy(update={"name": name, "side": name if asked.side == asked.name else asked.side})
    seat = {name: Party("fighter", applicant.person)}
    if own := request.fighter_name(sitting):
        permissions.require_heeded(sitting, request.user, playing=True)
        agreed = engine.applicants.agree(fight.number, applicant.person, own).agreed
        if waiting := entering.yet_to_admit(fight, agreed):
            request.reply(note("admit.noted", names=waiting[:8], nick=user.nick), priority=Priority.ANSWER)
            return
        joining = partial(entering.join, player=player, admitted_by=agreed)
        engine.open_fights.take(sitting, ruling.checked(engine, sitting, joining, seat), seat)
    else:
        request.rule(sitting, rulings.admit, seat, player=player)
    if sitting.name_of(applicant.person):
        engine.applicants.put(fight.number, applicant.person, None)


COMMANDS = (Command("admit", admit, "admit Vika", takes="[fight] [@nick]", in_play=True),)

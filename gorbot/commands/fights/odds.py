"""The `!odds` command, which says who is likely to win."""

from collections.abc import Mapping

from gorbot.base.notes import Refusal, note
from gorbot.commands import which_fight
from gorbot.commands.help import asked_pack
from gorbot.commands.request import Command, Request
from gorbot.engine.sittings import Sitting
from gorbot.fights.draft import run
from gorbot.fights.events import Cause
from gorbot.fights.odds.matchups import exact_chances, matchup
from gorbot.rules.typed_terms import check_known, split_terms


def odds(request: Request) -> None:
    """Give the odds of a fight as it stands, or of a matchup: `!odds Tarl`, `!odds warrior kur` or `!odds 6 4`."""
    request.take_id()
    named, typed = split_terms(request.args)
    if not named:
        sitting = which_fight.any_fight(request)
        rules, names = sitting.fight.rules, sitting.fight.standing()
        if sitting.fight.ended or len(names) != 2 or sitting.fight.arriving:
            raise Refusal("odds.usage")
        game = sitting.fight.game or _as_it_would_open(request, sitting)
    else:
        own = request.engine.open_fights.fighting(request.person)
        rules = (
            own.fight.rules
            if own and "rules" not in typed
            else asked_pack(request, typed.pop("rules", "")).rules
        )
        check_known(typed, rules.terms)
        named = f"{request.user.nick} vs {named}" if request.network.link.user(named) else named
        game, names = matchup(rules, named, typed, lambda nick: _outfit(request, nick))
    first, second, draw = exact_chances(rules, game)
    drawn = note("odds.draw", chance=f"{float(draw):.1%}") if draw else ""
    request.reply(
        note(
            "odds.line",
            first=names[0],
            first_chance=f"{float(first):.1%}",
            second=names[1],
            second_chance=f"{float(second):.1%}",
            draw=drawn,
        )
    )


def _as_it_would_open(request: Request, sitting: Sitting) -> object:
    """Give the game as it would start, if whoever has yet to accept brings what they usually do."""
    fight = sitting.fight
    enrolment = request.enrolment(sitting)
    players = {
        name: p if p.kit is not None else enrolment.equipped(p, {}) for name, p in fight.players.items()
    }
    return run(fight._replace(players=players, seed=""), Cause(step="start", now=0))[0].state


def _outfit(request: Request, nick: str) -> Mapping[str, str] | None:
    user = request.network.link.user(nick)
    person = request.network.identities.find(user) if user else None
    character = request.engine.characters.in_use(person) if person else None
    return character.traits if character else {} if user else None


COMMANDS = (Command("odds", odds, "odds warrior vs heavy", takes="[matchup]", only_tells=True),)

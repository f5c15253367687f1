"""Commands that only tell: help, moves, the score, the list of fights, the last exchange and the odds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gorbot.chat.parsing import split_terms
from gorbot.chat.telling import standing
from gorbot.chat.terms import check_known
from gorbot.fights.draft import run
from gorbot.fights.events import Cause
from gorbot.fights.matchups import exact_chances, matchup
from gorbot.proctor.desk import Bout
from gorbot.proctor.enrolling import Enrolment
from gorbot.proctor.request import Command, Request
from gorbot.rules.notes import Refusal, note
from gorbot.rules.packs import Pack
from gorbot.rules.text import clip, pick, squash, suggest

MAX_LISTED = 8


def help_command(commands: Sequence[Command]) -> Command:
    by_name = {name: command for command in commands for name in (command.name, *command.aliases)}

    def answer(request: Request) -> None:
        topic = squash(request.args)
        templates = request.office.library.catalogue.templates
        if topic in by_name:
            command = by_name[topic]
            request.reply(note("help.command", text=note(f"help.{command.name}"), example=command.example))
        elif not topic or topic in ("me", "help", "please"):
            request.reply(note("help.start"))
        elif f"topic.{topic}" in templates:
            request.reply(note(f"topic.{topic}", packs=list(request.office.library.packs)))
        else:
            topics = [key.removeprefix("topic.") for key in templates if key.startswith("topic.")]
            raise Refusal(
                "help.unknown", topic=clip(request.args), options=suggest(topic, [*topics, *by_name])
            )

    return Command("help", answer, "help duel", ("commands",))


def _pack(request: Request, typed: str) -> Pack:
    usual = request.venue.settings.room(request.channel or "").defaults.get("rules", "gor")
    return pick("rules", typed or usual, request.office.library.packs)


def moves(request: Request) -> None:
    bout = request.named_fight() or request.office.desk.fighting(request.person)
    named, typed = split_terms(request.args)
    asked = typed.get("rules", named)
    request.reply((bout.fight.rules if bout and not asked else _pack(request, asked).rules).moves())


def score(request: Request) -> None:
    request.take_id()
    bout = request.any_fight(lambda b: b.names().find(request.args))
    for line in bout.announcer().status(bout.fight):
        request.reply(line.text)


def fights(request: Request) -> None:
    bouts = sorted(
        request.office.desk.held_in(request.venue, request.channel),
        key=lambda b: (not b.fight.running, -b.fight.number),
    )
    listed = []
    for fight in (bout.fight for bout in bouts[:MAX_LISTED]):
        sides = list(dict.fromkeys(fight.sides.values()))[:4]
        state = (
            standing(fight) if fight.halt or fight.game is None else note("fights.round", round=fight.round)
        )
        listed.append(note("fights.one", fight=fight.id, kind=fight.kind, sides=sides, state=state))
    more = note("fights.more", count=len(bouts) - MAX_LISTED) if len(bouts) > MAX_LISTED else ""
    request.reply(note("fights.list" if bouts else "fight.none", fights=listed, more=more))


def why(request: Request) -> None:
    fight = request.any_fight().fight
    request.reply(note("why.answer" if fight.why else "why.nothing", fight=fight.id, facts=fight.why))


def odds(request: Request) -> None:
    """`!odds` for a fight as it stands, `!odds Tarl`, `!odds warrior kur` or `!odds 6 4`."""
    request.take_id()
    named, typed = split_terms(request.args)
    if not named:
        bout = request.any_fight()
        rules, names = bout.fight.rules, bout.fight.standing()
        if bout.fight.ended or len(names) != 2 or bout.fight.arriving:
            raise Refusal("odds.usage")
        game = bout.fight.game or _as_it_would_open(request, bout)
    else:
        rules = _pack(request, typed.pop("rules", "")).rules
        check_known(typed, rules.terms)
        named = f"{request.user.nick} vs {named}" if request.venue.link.user(named) else named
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


def _as_it_would_open(request: Request, bout: Bout) -> object:
    """Whoever has yet to accept is taken to bring what they usually do."""
    fight = bout.fight
    enrolment = Enrolment(request.office, request.venue, bout.channel, fight.rules, fight.terms)
    players = {
        name: p if p.kit is not None else enrolment.equipped(p, {}) for name, p in fight.players.items()
    }
    return run(replace(fight, players=players, seed=""), Cause(step="start", now=0))[0].state


def _outfit(request: Request, nick: str) -> Mapping[str, str] | None:
    user = request.venue.link.user(nick)
    person = request.venue.identities.find(user) if user else None
    character = request.office.characters.in_use(person) if person else None
    return character.traits if character else {} if user else None


COMMANDS = (
    Command("moves", moves, "moves"),
    Command("score", score, "score F12", ("status",)),
    Command("fights", fights, "fights"),
    Command("why", why, "why", takes_words=False),
    Command("odds", odds, "odds warrior vs heavy"),
)

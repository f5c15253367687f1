"""Help on commands, terms, rulesets and topics, and what a fight or a channel plays."""

from collections.abc import Mapping, Sequence

from gorbot.base.notes import Note, Refusal, note
from gorbot.base.text import clip, pick, squash, suggest, words
from gorbot.commands import which_fight
from gorbot.commands.fights.fighting import is_another_bots
from gorbot.commands.request import Command, Request
from gorbot.rules.packs import Pack
from gorbot.rules.typed_terms import split_terms
from gorbot.wording.telling import terms_of

_OTHER_WORDS = {
    **dict.fromkeys(("", "me", "help", "please", "start", "play", "fight"), ""),
    **dict.fromkeys(("pose", "write", "writing", "reaction", "reactions"), "poses"),
    **dict.fromkeys(("class", "caste", "castes"), "classes"),
    **dict.fromkeys(("run", "escape"), "flee"),
    **dict.fromkeys(("quit", "leave", "commands"), "fighting"),
    **dict.fromkeys(("public", "published", "privacy"), "publish"),
    **dict.fromkeys(("phone", "browser", "mobile"), "invite"),
    "move": "moves",
    **dict.fromkeys(("organizer", "organise", "organize", "organising", "organizing"), "organiser"),
    "tournaments": "tourney",
    "ooc": "talk",
    **dict.fromkeys(("verify", "checking", "checklog", "checkalog", "seal", "seals"), "check"),
    "term": "terms",
    "ruleset": "rulesets",
    "packs": "rulesets",
}
# Too common in a question to say what it is about.
_IDLE = {
    "to",
    "as",
    "from",
    "name",
    "why",
    "try",
    "call",
    "count",
    "order",
    "me",
    "help",
    "please",
    "done",
    "check",
    "place",
    "play",
}


def help_command(commands: Sequence[Command]) -> Command:
    by_name = {name: command for command in commands for name in (command.name, *command.aliases)}

    def answer(request: Request) -> None:
        topic, is_term, _ = request.args.partition("=")
        if (
            is_term
            and _is_worded(request, f"term.{squash(topic)}")
            and not _pack_named(request, request.args)
        ):
            request.reply(_with_options(request, f"term.{squash(topic)}"))
        else:
            request.reply(explain(request, request.args, by_name))

    return Command("help", answer, "help duel", ("commands",), takes="[topic]", only_tells=True)


def explain(request: Request, typed: str, commands: Mapping[str, Command]) -> Note:
    if found := _explained(request, typed, commands):
        return found
    if len(typed) > 2 and (found := _of_a_value(request, typed)):
        return found
    if len(words(typed)) > 1:
        return explain(request, topic_within(request, typed, commands), commands)
    templates = request.engine.library.catalogue.templates
    topics = [key.partition(".")[2] for key in templates if key.startswith(("topic.", "term."))]
    options = dict.fromkeys([*topics, *commands, *request.engine.library.packs])
    raise Refusal("help.unknown", topic=clip(typed), options=suggest(typed, options))


def topic_within(request: Request, text: str, commands: Mapping[str, Command]) -> str:
    """Find the first word of a question on which there is help."""
    telling = sorted((word for word in words(text) if word not in _IDLE), key=lambda word: word == "writing")
    return next((w for w in telling if _explained(request, w, commands)), "")


def _explained(request: Request, typed: str, commands: Mapping[str, Command]) -> Note | None:
    topic, packs = _OTHER_WORDS.get(squash(typed), squash(typed)), request.engine.library.packs
    if not topic:
        return note("help.start")
    if topic in ("rules", "rulesets"):
        return note("topic.rules", packs=list(packs))
    if topic in ("blind", "check"):
        return _with_its_page(request, topic)
    elsewhere = is_another_bots(request, topic) and _is_worded(request, f"topic.{topic}")  # `flee` on land
    if (command := commands.get(topic)) and not elsewhere:
        return note("help.command", text=note(f"help.{command.name}"), example=command.example)
    if pack := _pack_named(request, typed):
        return _about(pack)
    worded = (key for key in (f"topic.{topic}", f"term.{topic}") if _is_worded(request, key))
    return next((_with_options(request, key) for key in worded), None)


def _with_options(request: Request, key: str) -> Note:
    library = request.engine.library
    return note(key, packs=list(library.packs), places=library.catalogue.places)


def _with_its_page(request: Request, topic: str) -> Note:
    """Give the help on a topic, and the way to its page that works with what this host runs."""
    settings = request.engine.settings
    source = "link" if request.engine.settings.gives_links else "mail" if settings.mail else "host"
    source = "chat" if request.network.link.room_for_files(request.user) else source
    return note(
        f"lead.{topic}.{'site' if settings.site else 'no_site'}",
        text=note(f"topic.{topic}"),
        file=note(f"lead.file.{source}"),
        url=f"{settings.site}/{topic}",
    )


def _of_a_value(request: Request, typed: str) -> Note | None:
    """Find the help that lists this word, if it is a move, a class, a unit or a kind of stakes."""
    word, say = " ".join(words(typed)), request.network.voice.say
    listings = [
        note("term.stakes"),
        note("topic.classes"),
        asked_pack(request, "").rules.moves(),
        note("term.army"),
    ]
    return next((one for one in listings if f" {word} " in f" {' '.join(words(say(one)))} "), None)


def _is_worded(request: Request, key: str) -> bool:
    return key in request.engine.library.catalogue.templates


def _pack_named(request: Request, typed: str) -> Pack | None:
    """Find a pack by its name, or else the first pack of a ruleset such as `anorak`."""
    packs, key = request.engine.library.packs.values(), squash(typed.lower().removeprefix("rules="))
    found = [pack for pack in packs if squash(pack.name) == key] or [p for p in packs if p.rules.logic == key]
    return found[0] if found else None


def _about(pack: Pack) -> Note:
    rules = pack.rules
    return note(
        "help.pack",
        pack=pack.name,
        title=rules.tables.title or pack.name,
        about=note(f"about.{rules.logic}"),
        kind=rules.kinds[0],
        terms=[*rules.terms, *rules.kit_terms],
    )


def rules(request: Request) -> None:
    sitting = which_fight.named_fight(request)
    if request.args and not sitting:
        request.reply(_about(_pack_named(request, request.args) or asked_pack(request, request.args)))
        return
    own = request.engine.open_fights.of(request.person)
    here = which_fight.watched_fights(request) if request.channel else []
    sitting = sitting or request.engine.open_fights.fighting(request.person) or next(iter(own), None)
    if sitting := sitting or (here[0] if len(here) == 1 else None):
        fight = sitting.fight
        about = note(f"about.{fight.rules.logic}")
        request.reply(note("plays.fight", fight=fight.id, terms=terms_of(fight), about=about))
        return
    channel = request.channel or request.network.settings.channels[0]
    defaults = {"rules": "gor", "stakes": "spar", **request.network.room(channel).defaults}
    pack = asked_pack(request, defaults["rules"])
    terms = [f"{term}={value}" for term, value in defaults.items()]
    request.reply(
        note("plays.channel", channel=channel, terms=terms, about=note(f"about.{pack.rules.logic}"))
    )


def asked_pack(request: Request, typed: str) -> Pack:
    usual = request.network.room(request.channel).defaults.get("rules", "gor")
    return pick("rules", typed or usual, request.engine.library.packs)


def moves(request: Request) -> None:
    sitting = which_fight.named_fight(request) or request.engine.open_fights.fighting(request.person)
    named, typed = split_terms(request.args)
    asked = typed.get("rules", named)
    if asked or not sitting:
        request.reply(asked_pack(request, asked).rules.moves())
        return
    fight, name = sitting.fight, request.fighter_name(sitting) or ""
    request.reply((fight.running and fight.rules.present_moves(fight.game, name)) or fight.rules.moves())


COMMANDS = (
    Command("moves", moves, "moves", takes="[fight] [rules]", only_tells=True),
    Command("rules", rules, "rules", takes="[fight] [rules]", only_tells=True),
)

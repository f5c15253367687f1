"""Where released names have gone. These tables keep them all working, at no cost until one is used."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_COMMANDS = "proctor.commands"

# A released module, and the modules in which its names are now looked for.
MODULES: dict[str, tuple[str, ...]] = {
    "chat.parsing": ("rules.typed_terms", "transports.lines"),
    "fights.writing": ("fights.posts",),
    "proctor.allowance": ("proctor.rate_limit",),
    "proctor.batch": ("proctor.transaction",),
    "proctor.checkup": ("cli.checkup",),
    "proctor.commands.challenges": ("proctor.opening",),
    "proctor.commands.characters": (),
    "proctor.commands.guidance": (f"{_COMMANDS}.help", f"{_COMMANDS}.status", f"{_COMMANDS}.odds"),
    "proctor.commands.letters": (f"{_COMMANDS}.email", f"{_COMMANDS}.disputes", f"{_COMMANDS}.forget"),
    "proctor.commands.proctoring": (f"{_COMMANDS}.rulings",),
    "proctor.commands.sheets": (),
    "proctor.commands.ships": ("rules.naval.kept_ships", f"{_COMMANDS}.joining"),
    "proctor.courier": ("proctor.delivery",),
    "proctor.demo": ("cli.demo_fight",),
    "proctor.desk": ("proctor.open_fights",),
    "proctor.errands": ("proctor.jobs.runner", "proctor.jobs.off_loop"),
    "proctor.office": ("proctor.app",),
    "proctor.paperwork": ("proctor.jobs.write_transcripts", "proctor.jobs.send_mail"),
    "proctor.postroom": ("proctor.jobs.mail_queue",),
    "proctor.program_log": ("cli.program_log",),
    "proctor.reception": ("proctor.dispatch", "proctor.running"),
    "proctor.request": (f"{_COMMANDS}.request",),
    "proctor.service": ("proctor.service",),
    "proctor.timekeeper": ("proctor.delivery",),
    "proctor.venue": ("proctor.network",),
}
# Within proctor/: classes, constants, attributes, methods and arguments.
WORDS = {
    "Allowance": "RateLimit", "allowance": "rate_limit",
    "Batch": "Transaction", "batch": "transaction",
    "Courier": "Delivery", "courier": "delivery",
    "Desk": "OpenFights", "desk": "open_fights",
    "ERRAND_TICK": "JOB_TICK", "Errands": "Jobs",
    "Office": "App", "office": "app",
    "Postroom": "MailQueue", "postroom": "mail_queue",
    "Reception": "Dispatcher",
    "Venue": "Network", "venue": "network", "venues": "networks", "add_venue": "add_network",
}  # fmt: skip
# Chat commands, by the module that held them.
CHAT_COMMANDS = {
    "proctor.commands.characters": ("army",),
    "proctor.commands.guidance": ("moves", "score", "fights", "why", "odds"),
    "proctor.commands.letters": ("email", "confirm", "log", "dispute", "forget"),
    "proctor.commands.sheets": ("sheet",),
    "proctor.commands.ships": ("ship", "aboard"),
}
# Methods of `Request` that are now functions of commands/which_fight.py.
WHICH_FIGHT = (
    "named_fight",
    "choose",
    "own_fights",
    "own_fight",
    "nearby_fights",
    "any_fight",
    "ruled_fight",
)


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not fullname.startswith("gorbot.") or fullname.removeprefix("gorbot.") not in MODULES:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec is None:
            return ModuleSpec(fullname, _Gone())
        loader: Any = spec.loader
        loader.create_module = _forwarding  # it is still there, but some of its names have left
        return spec


class _Gone(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _forwarding(spec)

    def exec_module(self, module: ModuleType) -> None:
        _accept_old_words()


def _forwarding(spec: ModuleSpec) -> ModuleType:
    module = ModuleType(spec.name)
    vars(module)["__getattr__"] = partial(_look_up, spec.name.removeprefix("gorbot."))
    return module


def _look_up(old: str, name: str) -> object:
    held = CHAT_COMMANDS.get(old, ())
    if held and name in (*held, "COMMANDS"):
        commands = resolve_name(f"gorbot.{_COMMANDS}:COMMANDS")
        return tuple(commands[word] for word in held) if name == "COMMANDS" else commands[name].run
    for new in () if name.startswith("__") else MODULES[old]:
        names = vars(import_module(f"gorbot.{new}"))
        if WORDS.get(name, name) in names:
            return names[WORDS.get(name, name)]
    raise AttributeError(f"module 'gorbot.{old}' has no attribute {name!r}")


@cache
def _accept_old_words() -> None:
    """Teach proctor/ its old attribute and argument names. Nobody can hold its objects without an old import."""
    for name in ("gorbot.proctor.service", "gorbot.cli.demo_fight"):
        import_module(name)
    for name, module in list(sys.modules.items()):
        for key, value in list(vars(module).items()) if name.startswith("gorbot.proctor.") else ():
            if inspect.isfunction(value) and value.__module__ == name:
                setattr(module, key, _with_old_arguments(value))
            elif inspect.isclass(value) and value.__module__ == name:
                _add_old_members(value)
    for name in WHICH_FIGHT:
        method = _with_old_arguments(
            resolve_name(f"gorbot.{_COMMANDS}.which_fight:{name}"), {"self": "request"}
        )
        setattr(resolve_name(f"gorbot.{_COMMANDS}.request:Request"), name, method)


def _add_old_members(cls: type) -> None:
    for key, member in list(vars(cls).items()):
        if inspect.isfunction(member) and (key == "__init__" or not key.startswith("_")):
            setattr(cls, key, _with_old_arguments(member))
    for old, new in WORDS.items():
        if inspect.isfunction(vars(cls).get(new)):
            setattr(cls, old, vars(cls)[new])
        elif old.islower():
            setattr(cls, old, property(partial(_read, new)))


def _read(name: str, instance: object) -> object:
    return getattr(instance, name)


def _with_old_arguments(function: Callable[..., Any], words: dict[str, str] = WORDS) -> Callable[..., Any]:
    signature = inspect.signature(function)
    renamed = {old: new for old, new in words.items() if new in signature.parameters}
    # These were called `network` all along: a name, or the config's section.
    if "network" in signature.parameters and not _is_network(signature.parameters["network"].annotation):
        renamed.pop("venue", None)
    if not renamed:
        return function

    @wraps(function)
    def forward(*placed: object, **named: object) -> object:
        return function(*placed, **{renamed.get(key, key): value for key, value in named.items()})

    was = {new: old for old, new in renamed.items()}
    parameters = [p.replace(name=was.get(p.name, p.name)) for p in signature.parameters.values()]
    vars(forward)["__signature__"] = signature.replace(parameters=parameters)
    return forward


def _is_network(annotation: object) -> bool:
    return annotation in ("Network", resolve_name("gorbot.proctor.network:Network"))

"""The rule packs and the wording in force: those that ship, with the host's own laid over them."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from gorbot.base.notes import Refusal
from gorbot.base.problems import FileProblem
from gorbot.base.text import pick
from gorbot.config.files import near_misses
from gorbot.config.settings import Settings
from gorbot.config.toml_files import BACKSLASHES, read_toml
from gorbot.parsing import terms
from gorbot.rules.model import Data
from gorbot.rules.packs import Pack, build_pack
from gorbot.rules.typed_terms import check_known
from gorbot.wording.catalogue import Catalogue, standard

MAX_PACKS = 500  # of the host's own


@dataclass(frozen=True)
class Library:
    packs: Mapping[str, Pack]
    catalogue: Catalogue


def load_library(settings: Settings) -> Library:
    for key in {"packs_dir", "messages"} & settings.model_fields_set:
        path = getattr(settings, key)
        if not str(path).isprintable() and not os.path.exists(path):
            raise FileProblem(f"{key}: {BACKSLASHES}")
        if not os.path.exists(path):
            near = near_misses(path)
            fix = f"Rename {near[0].name}" if near else "Create it"
            raise FileProblem(f"{key}: {path} does not exist. {fix}, or remove the key.")
    catalogue = standard()
    if settings.messages.exists():
        catalogue = catalogue.overridden(str(settings.messages), read_toml(settings.messages))
    library = Library(load_packs(settings.packs_dir), catalogue)
    for network in settings.networks:
        for channel, room in network.rooms.items():
            try:
                check_defaults(library, room.defaults)
            except Refusal as refusal:
                raise FileProblem(
                    f'{network.name}: rooms."{channel}".defaults: {catalogue.say(refusal.note)}'
                ) from None
    return library


def load_packs(folder: Path | None = None) -> dict[str, Pack]:
    sources: dict[str, Data] = {}
    for ruleset in (files("gorbot") / "rules").iterdir():
        for file in (ruleset / "packs").iterdir() if (ruleset / "packs").is_dir() else ():
            sources[file.name.removesuffix(".toml")] = tomllib.loads(file.read_text(encoding="utf-8"))
    packs = {name: build_pack(name, name, sources) for name in sorted(sources)}
    paths: dict[str, Path] = {}
    for path in files_in(folder):
        if (name := pack_name(path)) is None:
            continue
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,29}", name):
            raise FileProblem(
                f"{path}: name the file with up to 30 letters, digits and hyphens; players type it."
            )
        if name in sources:
            raise FileProblem(
                f'{path}: there is already a pack {name!r}. Rename it; extends = "{name}" builds on that.'
            )
        if len(paths) >= MAX_PACKS:
            raise FileProblem(f"{folder}: it is over the limit of {MAX_PACKS} packs. Move some elsewhere.")
        sources[name], paths[name] = read_toml(path), path
    return packs | {name: build_pack(name, str(path), sources) for name, path in paths.items()}


def files_in(folder: Path | None) -> list[Path]:
    try:
        return sorted(folder.iterdir()) if folder and folder.is_dir() else []
    except OSError as error:
        raise FileProblem(f"{folder}: {error.strerror}. Check its permissions.") from None


def pack_name(path: Path) -> str | None:
    """None if a file of this name is not read as a pack."""
    name = re.sub(r"\.toml(\.txt)?$", "", path.name.lower())  # Notepad adds ".txt" unasked
    return None if name == path.name.lower() or name.startswith(".") else name


def check_defaults(library: Library, defaults: Mapping[str, str]) -> None:
    packs = library.packs
    known = dict.fromkeys(term for pack in packs.values() for term in (*terms.COMMON, *pack.rules.terms))
    check_known(defaults, known)
    pick("rules", defaults.get("rules", "gor"), packs)
    terms.agree(packs["gor"], {}, defaults, library.catalogue.places)
    for pack in packs.values():
        pack.rules.agree(
            "spar", {term: value for term, value in defaults.items() if term in pack.rules.terms}
        )

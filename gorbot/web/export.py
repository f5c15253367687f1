"""Writing the site as files. A list of what was written is kept beside them, so that nothing else is touched."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from gorbot.base.own_files import unfinished
from gorbot.base.problems import FileProblem
from gorbot.store.chains import DamagedFight
from gorbot.store.places import clear_unfinished
from gorbot.store.series import DamagedJournal
from gorbot.web.links import Address
from gorbot.web.site import Site
from gorbot.web.spectator import NotPublic

WRITTEN = ".gorbot-site"
_HEADING = "# The files that `gorbot site` wrote here, and so may change or remove.\n"
_OWN_NAME = re.compile(r"(?:[A-Za-z0-9-]+/)*[A-Za-z0-9-]+\.[a-z]+")
_STARTS = ("/", "/ladder.json", "/robots.txt")


@dataclass
class Exported:
    written: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)


def export(site: Site, folder: Path, progress: Callable[[], None] = lambda: None) -> Exported:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        clear_unfinished(folder)
        return _export(site, folder, progress)
    except OSError as error:
        raise FileProblem(f"Cannot write {error.filename or folder}: {error.strerror}.") from None


def _export(site: Site, folder: Path, progress: Callable[[], None]) -> Exported:
    done, kept, listing = Exported(), set[str](), folder / WRITTEN
    lines = listing.read_text(encoding="utf-8", errors="replace").splitlines() if listing.exists() else []
    ours = set(filter(_OWN_NAME.fullmatch, lines))
    with listing.open("a", encoding="utf-8", buffering=1) as noted:
        noted.write("" if lines else _HEADING)
        for name, body in _files(site, done):
            path = folder / name
            if not _is_inside(folder, name) or (name not in ours and os.path.lexists(path)):
                if name != "robots.txt":  # a host's own speaks for their whole server
                    done.problems.append(
                        f"{path} is not mine, so I left it. Move it, or use an empty folder."
                    )
                continue
            if name not in ours:  # before the file, so that a run that is cut short leaves none unowned
                noted.write(f"{name}\n")
            kept.add(name)
            if path.is_file() and _undated(path.read_bytes()) == _undated(body):
                done.unchanged += 1
            else:
                _write(folder, path, body)
                done.written += 1
            progress()
    for name in ours - kept:
        done.removed += _remove(folder, name)
    if ours - kept:
        _write(folder, listing, (_HEADING + "".join(f"{name}\n" for name in sorted(kept))).encode())
    return done


def _files(site: Site, done: Exported) -> Iterator[tuple[str, bytes]]:
    """Yield the name and body of each file, by following links, so that only what the served site shows is written."""
    waiting = [Address(path) for path in _STARTS]
    found = set(waiting)
    while waiting:
        address = waiting.pop()
        try:
            response, linked = site.linked(address)
        except NotPublic:  # unlisted a moment ago
            continue
        except (DamagedFight, DamagedJournal) as damage:
            done.problems.append(str(damage))
            continue
        yield address.file, response.body
        new = [one for one in dict.fromkeys(linked) if one not in found]
        found.update(new)
        waiting += new


def _undated(page: bytes) -> bytes:
    """Leave out the time at which a page was written, so that it is written again only if the rest has changed."""
    return re.sub(rb'<time id="written">[^<]*', b"", page)


def _is_inside(folder: Path, name: str) -> bool:
    """Say whether this name lies in the folder with no symbolic link on the way."""
    return (folder / name).resolve() == folder.resolve() / name


def _write(folder: Path, path: Path, body: bytes) -> None:
    """Write a file whole or not at all, since a server may be reading it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with unfinished(folder / WRITTEN, private=False) as partial:
        partial.write_bytes(body)
        partial.replace(path)


def _remove(folder: Path, name: str) -> bool:
    if not (_is_inside(folder, name) and (folder / name).is_file()):
        return False
    (folder / name).unlink()
    with suppress(OSError):  # at the first folder that holds anything else
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()
    return True

"""Where the bot keeps copies of its database, and its record of removals."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gorbot.base.own_files import UNFINISHED

FILE_NAME = "gorbot.db"
DAILY = "gorbot-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*.db"
RECORDS = "removals-*.txt"
STAGING = f"restore{UNFINISHED}"  # the folder in which a restore prepares its database
SET_ASIDE = "replaced-"  # how each folder that holds what a restore replaced begins

_OF_OLDER_VERSIONS = r"(?:[FTCS][0-9]+|\.gorbot-site)\.partial|gorbot-.+\.db(?:\.unchecked|\.partial)+"
_LEFT_OVER = re.compile(rf"(?:.+{re.escape(UNFINISHED)}|{_OF_OLDER_VERSIONS})(?:-journal|-wal|-shm)?")


@dataclass(frozen=True)
class Places:
    data_dir: Path
    elsewhere: Path | None = None  # the host's own choice of a folder for backups

    @property
    def backups(self) -> Path:
        return self.elsewhere or self.data_dir / "backups"

    @property
    def record_folders(self) -> list[Path]:
        """The folders that hold the record of removals. One is beside data_dir, to outlive that folder."""
        whole = Path(os.path.abspath(self.data_dir))
        beside = whole.parent / f".{whole.name}-removals"
        return [self.data_dir, beside, *filter(None, [self.elsewhere])]

    @property
    def trusted_folders(self) -> list[Path]:
        """The folders whose record is taken to be up to date. A host might put an old copy in data_dir."""
        return [one for one in self.record_folders if one.resolve() != self.data_dir.resolve()]

    @property
    def _copy_folders(self) -> list[Path]:
        return list(dict.fromkeys((self.data_dir, self.data_dir / "backups", self.backups)))

    def copies(self) -> list[Path]:
        """List every file here that may be a copy of the database. A folder that cannot be read is an error."""
        found = [
            folder / name
            for folder in self._copy_folders
            if folder.is_dir()
            for name in os.listdir(folder)
            if name.endswith((".db", ".db.damaged")) and name != FILE_NAME
        ]
        for folder in self.data_dir.glob(f"{SET_ASIDE}*"):
            if any(folder.glob(f"{FILE_NAME}*")):  # its write-ahead log may be all that was left
                found.append(folder / FILE_NAME)
        return sorted(found)

    def clear_unfinished(self) -> None:
        """Remove what a crash left half written. Only the holder of the data folder's lock may do so."""
        shutil.rmtree(self.data_dir / STAGING, ignore_errors=True)
        for folder in self._copy_folders:
            clear_unfinished(folder)


def clear_unfinished(folder: Path, before: float = float("inf")) -> None:
    """Remove gorbot's half-written files from a folder, if they were last written before this time."""
    with suppress(OSError):
        for path in (folder / name for name in os.listdir(folder) if _LEFT_OVER.fullmatch(name)):
            with suppress(OSError):
                if path.stat().st_mtime < before:
                    path.unlink()

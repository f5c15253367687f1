"""Making sure that Python's SQLite can run every query, so that none fails in the middle of play."""

import sqlite3
from contextlib import closing, suppress

from gorbot.base.problems import FileProblem

OLDEST = (3, 26)  # as RHEL 8 and its clones ship it


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST or not _reads_json():
        raise FileProblem(
            f"gorbot needs SQLite {OLDEST[0]}.{OLDEST[1]} or later, with its JSON functions, and this Python has "
            f"{sqlite3.sqlite_version}{'' if _reads_json() else ' without them'}. Use a Python with a newer one."
        )


def _reads_json() -> bool:
    """Try the JSON functions, since before 3.38 a build had them only if it asked."""
    with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.OperationalError):
        return bool(db.execute("SELECT json_valid('1')").fetchone()[0])
    return False

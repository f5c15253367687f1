"""Running migrations so that none can lose a row. SQLite alters a table by copying it and dropping the old one."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Table, event

_COPY = "_alembic_tmp_"  # how Alembic names a table while it rebuilds it


class BrokenLinks(Exception):
    """A migration would leave rows that point at nothing. The text names their tables."""


def _config(db: Connection | None = None) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "gorbot.store:migrations")
    return config


def is_known(schema: str) -> bool:
    return any(
        script.revision == schema for script in ScriptDirectory.from_config(_config()).walk_revisions()
    )


def upgrade(db: Connection) -> None:
    safely(db, lambda: command.upgrade(_config(db), "head"))


def safely(db: Connection, migrate: Callable[[], None]) -> None:
    """Run a migration in one transaction, so that even a crash leaves all of it or none."""
    db.commit()
    db.exec_driver_sql("PRAGMA foreign_keys=OFF")  # or dropping the old table would cascade
    try:
        db.exec_driver_sql("BEGIN IMMEDIATE")
        broken = _broken_links(db)
        with _keeping_counters(db):
            migrate()
        if newly_broken := _broken_links(db) - broken:
            raise BrokenLinks(", ".join(sorted(newly_broken)))
        db.commit()
    finally:
        db.rollback()
        db.exec_driver_sql("PRAGMA foreign_keys=ON")


def _broken_links(db: Connection) -> Counter[str]:
    return Counter(row[0] for row in db.exec_driver_sql("PRAGMA foreign_key_check"))


@contextmanager
def _keeping_counters(db: Connection) -> Iterator[None]:
    """Keep AUTOINCREMENT and its count on copied tables, or a forgotten person's number could pass to another."""
    listed = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%AUTOINCREMENT%'"
    counting = set(db.exec_driver_sql(listed).scalars())
    counts = db.exec_driver_sql("SELECT name, seq FROM sqlite_sequence").all() if counting else []

    def keep_counting(table: Table, *_: object, **__: object) -> None:
        if table.name.removeprefix(_COPY) in counting:
            table.dialect_options["sqlite"]["autoincrement"] = True

    event.listen(Table, "before_create", keep_counting)
    try:
        yield
    finally:
        event.remove(Table, "before_create", keep_counting)
    for name, count in counts:
        db.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ? AND seq < ?", (name, count))
        db.exec_driver_sql(
            "INSERT INTO sqlite_sequence SELECT ?, ? WHERE ? NOT IN (SELECT name FROM sqlite_sequence)",
            (name, count, name),
        )

"""Opening the database: durability, privacy, migrations, and the lock against a second bot."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from filecmp import cmp
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateIndex, CreateTable

from gorbot.base.own_files import always, numbered, put_in_place, unfinished
from gorbot.base.problems import FileProblem
from gorbot.store.engine_check import require_sqlite
from gorbot.store.places import FILE_NAME as FILE_NAME
from gorbot.store.places import RECORDS, SET_ASIDE
from gorbot.store.tables.schema import metadata

SCHEMA = "0003"  # the newest migration; knowing it saves loading Alembic at every start
READABLE = ("0001", "0002", SCHEMA)  # listing, printing and backing up need no upgrade from these
BUSY_WAIT = 0.25  # seconds; the whole bot waits with it
_FULL_LOG = 4_300_000  # bytes; SQLite starts it again after 1,000 pages
STORAGE_ERRORS = (DBAPIError, sqlite3.Error)
HOW_TO_RESTORE = "To restore a backup, stop the bot and run `gorbot restore FILE`."
_PAGE = 4096  # bytes

log = logging.getLogger(__name__)


class StoreProblem(FileProblem):
    """The database cannot be opened or read."""


class DamagedDatabase(StoreProblem):
    def __init__(self, path: Path, why: str) -> None:
        self.why = why
        super().__init__(f"{path} is damaged ({why}). {HOW_TO_RESTORE}")


class UnknownDatabase(StoreProblem):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is not gorbot's database, or is from a newer gorbot, so it is unchanged.")


def is_damage(error: Exception) -> bool:
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _connect(path: Path, read_only: bool, wait: float, untouched: bool = False) -> Connection:
    require_sqlite()

    def connect() -> sqlite3.Connection:
        raw = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode=ro" if untouched else path, timeout=wait, uri=untouched
        )
        pragmas = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
        # On macOS a plain fsync stops at the drive's cache. A reader syncs too, if it is the last to close.
        try:
            for pragma in ("fullfsync=ON", *(("query_only=ON",) if read_only else pragmas)):
                raw.execute(f"PRAGMA {pragma}")
            raw.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except UnicodeDecodeError:  # SQLite's own complaint quotes the bad bytes
            raw.close()
            raise DamagedDatabase(path, "its list of tables cannot be read") from None
        except sqlite3.Error:
            raw.close()  # or the file could not be moved aside on Windows
            raise
        return raw

    # Parameters are moves and addresses, and errors go to the program log.
    return create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True).connect()


@contextmanager
def open_database(data_dir: Path) -> Iterator[Connection]:
    """Open the one connection that may write, and bring the schema up to date."""
    path = data_dir / FILE_NAME
    with _naming_damage(path), ExitStack() as stack:
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(sole_writer(data_dir, "Stop it, or use another data_dir."))
            require_whole(data_dir)
            keep_private(path)
            db = stack.enter_context(_connect(path, read_only=False, wait=5))
            _migrate(db, path)
            db.exec_driver_sql(f"PRAGMA busy_timeout={round(BUSY_WAIT * 1000)}")
        except (OSError, *STORAGE_ERRORS) as error:
            if is_damage(error):
                raise
            raise StoreProblem(
                f"Cannot open {path}: {cause(error)}. Check data_dir and its permissions."
            ) from None
        yield db


@contextmanager
def read_database(data_dir: Path) -> Iterator[Connection]:
    """Open the live database for reading, which works while the bot runs."""
    path = data_dir / FILE_NAME
    require_whole(data_dir)
    if not os.path.isfile(path):
        raise StoreProblem(f"There is no database at {path}. Give the bot's config with --config.")
    with read_file(path, is_copy=False) as db:
        yield db


@contextmanager
def read_snapshot(data_dir: Path) -> Iterator[Connection]:
    """Read the live database as of one moment, so that a page never mixes a fight's past and its present."""
    with read_database(data_dir) as db:
        db.exec_driver_sql("BEGIN")
        yield db


@contextmanager
def read_file(path: Path, is_copy: bool = True) -> Iterator[Connection]:
    """Open any database file for reading. A copy keeps its write-ahead log, which a reader would delete."""
    untouched = is_copy and has_log(path)
    try:
        with _naming_damage(path), _connect(path, read_only=True, wait=5, untouched=untouched) as db:
            if _schema(db) not in READABLE:
                raise UnknownDatabase(path)
            yield db
    except STORAGE_ERRORS as error:
        raise StoreProblem(f"Cannot read {path}: {cause(error)}.") from None


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except STORAGE_ERRORS as error:
        if is_damage(error):
            raise DamagedDatabase(path, "it is cut short, overwritten in part, or not a database") from None
        raise


def require_whole(data_dir: Path) -> None:
    """Refuse a database that is cut short or lost, which SQLite would take for a new one."""
    path = data_dir / FILE_NAME
    traces = (f"{FILE_NAME}-wal", "F[0-9]*.json", "F[0-9]*.txt", "F[0-9]*.html", RECORDS, f"{SET_ASIDE}*/*")
    if _size(path):
        require_whole_file(path)
    # Opening it would delete the write-ahead log, which may be all that is left.
    elif any(_size(found) for trace in traces for found in data_dir.glob(trace)):
        raise StoreProblem(
            f"{path} is empty or missing, but the files beside it show that it was in use. "
            f"To start again from F1, move data_dir aside. {HOW_TO_RESTORE}"
        )


def require_whole_file(path: Path) -> None:
    """Refuse an empty file or a last page that is cut, both of which SQLite lets pass."""
    size, ahead = _size(path), _size(path.with_name(f"{path.name}-wal"))
    if not size or (size % _PAGE and not ahead):  # else the log may hold the rest, as after a full disk
        raise DamagedDatabase(path, "it is cut short, or not a database")


def watch_files(data_dir: Path) -> Callable[[], None]:
    """Make a check that the open database is still in place. SQLite would go on writing to a deleted file."""
    paths = [str(data_dir / name) for name in (FILE_NAME, f"{FILE_NAME}-wal")]
    opened = [os.stat(path).st_ino for path in paths]

    def require_in_place() -> None:
        with suppress(FileNotFoundError):
            if [os.stat(path).st_ino for path in paths] == opened:
                return
        raise OSError(f"it was deleted, moved or replaced in {data_dir}, so stop the bot and restore it")

    return require_in_place


def has_log(path: Path) -> bool:
    return path.with_name(f"{path.name}-wal").exists()


def _size(path: Path) -> int:
    """Give a file's size, or 0. It is not opened, since closing any handle drops this process's locks on it."""
    return os.path.getsize(path) if os.path.isfile(path) else 0


def cause(error: Exception) -> str:
    return str(getattr(error, "orig", None) or getattr(error, "strerror", None) or error)


def keep_private(path: Path) -> None:
    """Create the file if need be, readable by its owner only. SQLite gives its side files the same mode."""
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    path.chmod(0o600)


@contextmanager
def sole_writer(data_dir: Path, advice: str) -> Iterator[None]:
    """Hold the data folder's lock. It is SQLite's own, which works on every system and goes when the process dies."""
    path = data_dir / "gorbot.lock"
    keep_private(path)
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise StoreProblem(f"Another gorbot is already using {data_dir}. {advice}") from None
        yield


def has_table(db: Connection, name: str) -> bool:
    query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?"
    return db.exec_driver_sql(query, (name,)).first() is not None


def _schema(db: Connection) -> str | None:
    if not has_table(db, "alembic_version"):
        return None
    return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _create(db: Connection) -> None:
    """Create the tables of a new database without migrations, since loading Alembic would cost the bot 11 MB."""
    db.exec_driver_sql("BEGIN IMMEDIATE")
    for table in metadata.sorted_tables:
        db.execute(CreateTable(table))
        # SQLite's choice between two indexes can turn on their order, which `create_all` leaves to chance.
        for index in sorted(table.indexes, key=lambda one: str(one.name)):
            db.execute(CreateIndex(index))
    db.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    db.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (SCHEMA,))
    db.commit()


def empty_log(db: Connection, wait: float = 0) -> bool:
    """Move the write-ahead log into the database, and return False if it is still in use after `wait` seconds.

    Closing does that only if no other thread or process has it open. Every fight waits for as long as this does.
    """
    raw = driver(db)
    if raw.in_transaction:
        return False
    (usual,) = raw.execute("PRAGMA busy_timeout").fetchone()
    raw.execute(f"PRAGMA busy_timeout={round(wait * 1000)}")
    try:
        busy, *_ = raw.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    finally:
        raw.execute(f"PRAGMA busy_timeout={usual}")
    return not busy


def grow_log(data_dir: Path) -> None:
    """Give the write-ahead log its full size now: a commit that must also lengthen it syncs more.

    Only for the sole writer, between commits. SQLite ignores whatever follows its last good frame.
    """
    path = data_dir / f"{FILE_NAME}-wal"
    with suppress(OSError):  # on a full disk, commits will say so
        if (size := path.stat().st_size) < _FULL_LOG:
            with path.open("ab") as file:
                for _ in range((_FULL_LOG - size) // 65536):
                    file.write(bytes(65536))
                file.flush()
                os.fsync(file.fileno())


def _migrate(db: Connection, path: Path) -> None:
    schema = _schema(db)
    if schema == SCHEMA:
        return
    if not inspect(db).get_table_names():
        _create(db)
        return
    from gorbot.store.migrations import upgrading

    if schema is None or not upgrading.is_known(schema):
        raise UnknownDatabase(path)
    copy = path.with_name(f"{path.stem}-schema-{schema}.db")
    with unfinished(copy) as partial:
        back_up(db, partial, lambda done, total: None)
        # An earlier upgrade's copy may hold what this database lacks, if the host has gone back since.
        free = next(name for name in numbered(copy) if not name.exists() or cmp(name, partial, shallow=False))
        put_in_place(partial, free, always)
    log.info("Upgrading the database. Its copy from before is %s.", free)
    try:
        upgrading.upgrade(db)
    except upgrading.BrokenLinks as tables:
        raise StoreProblem(
            f"Upgrading {path} would damage its {tables}, so it is unchanged. Go back to the gorbot that you had."
        ) from None


def back_up(db: Connection, target: Path, progress: Callable[[int, int], None]) -> None:
    """Copy one consistent snapshot into an empty file. `progress` takes the pages done and the total."""
    source = driver(db)
    # Without a read transaction, each write by the running bot would start the copy over.
    source.execute("BEGIN")
    source.execute("SELECT count(*) FROM alembic_version").fetchall()
    try:
        with closing(sqlite3.connect(target)) as copy:
            copy.execute("PRAGMA fullfsync=ON")
            copy.execute("PRAGMA cache_size=16")  # pages; each is written once, and never read
            source.backup(copy, pages=2000, progress=lambda _, left, total: progress(total - left, total))
            copy.execute("PRAGMA journal_mode=DELETE")
    finally:
        source.rollback()


def driver(db: Connection) -> sqlite3.Connection:
    """Give SQLite's own connection, in the same transaction. SQLAlchemy would double the cost of a move's writes."""
    raw = db.connection.driver_connection
    assert isinstance(raw, sqlite3.Connection)
    return raw


def commit(db: Connection) -> None:
    driver(db).commit()
    db.commit()


def roll_back(db: Connection) -> None:
    with suppress(*STORAGE_ERRORS):
        driver(db).rollback()
        db.rollback()

"""The tables of a library, and opening its database safely."""

import os
import sqlite3
import time
from pathlib import Path

from tmgui.core.errors import TmguiError
from tmgui.core.units import MINUTE

FORMAT_VERSION = 1
DATABASE = "library.sqlite"

# The review queue. SQLite uses its index only for a query with these very expressions.
IN_QUEUE = "origin = 'prediction' AND NOT bad_data AND probabilities != '{}'"
QUEUE_ORDER = f"end - start < {MINUTE}, confidence"

_APPLICATION_ID = int.from_bytes(b"tmgu")
_LOCK_PATIENCE_S = 60
_PERSON = "person TEXT NOT NULL REFERENCES people ON DELETE CASCADE"
_SOURCE = "source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE"
_SPAN = f"{_PERSON}, start INTEGER NOT NULL, end INTEGER NOT NULL CHECK (end > start)"

# Labels, people, sources and chunks are the user's. Predictions, legs and stale are derived.
_TABLES = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE people (
    name TEXT PRIMARY KEY, zone TEXT, analysed_with TEXT, revision INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY, {_PERSON}, name TEXT NOT NULL, format TEXT NOT NULL,
    digest TEXT NOT NULL, imported INTEGER NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL,
    fixes INTEGER NOT NULL, samples INTEGER NOT NULL, labels INTEGER NOT NULL,
    priority INTEGER NOT NULL DEFAULT 0, report TEXT NOT NULL, offered TEXT NOT NULL,
    UNIQUE (person, digest)
);
CREATE TABLE chunks (
    {_SOURCE}, person TEXT NOT NULL, kind TEXT NOT NULL, start INTEGER NOT NULL,
    end INTEGER NOT NULL, count INTEGER NOT NULL, data BLOB NOT NULL
);
CREATE INDEX chunks_by_time ON chunks (person, start, end, kind, source, count);
CREATE INDEX chunks_by_source ON chunks (source);
CREATE TABLE outlines ({_SOURCE} PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE zones ({_SOURCE}, since INTEGER NOT NULL, zone TEXT NOT NULL);
CREATE INDEX zones_by_source ON zones (source);
CREATE TABLE labels (
    {_SPAN}, mode TEXT, note TEXT NOT NULL, bad_data INTEGER NOT NULL, PRIMARY KEY (person, start)
) WITHOUT ROWID;
CREATE TABLE predictions (
    {_SPAN}, probabilities TEXT NOT NULL, reason TEXT NOT NULL, PRIMARY KEY (person, start)
) WITHOUT ROWID;
CREATE TABLE legs (
    {_SPAN}, mode TEXT NOT NULL, confidence REAL NOT NULL, origin TEXT NOT NULL,
    distance_m REAL NOT NULL, note TEXT NOT NULL, bad_data INTEGER NOT NULL,
    probabilities TEXT NOT NULL, reason TEXT NOT NULL, route BLOB, PRIMARY KEY (person, start)
);
CREATE INDEX legs_by_doubt ON legs ({QUEUE_ORDER}) WHERE {IN_QUEUE};
CREATE TABLE stale ({_SPAN}, revision INTEGER NOT NULL);
CREATE INDEX stale_by_time ON stale (person, start);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


def connect(folder: Path) -> sqlite3.Connection:
    """Open the library in `folder`, making it if it is missing."""
    path = folder / DATABASE
    if folder.exists() and not folder.is_dir():
        raise TmguiError(f"{folder}: a library is a folder, and this is a file")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        os.close(os.open(path, os.O_CREAT, 0o600))  # SQLite gives its other files this mode too
    connection = sqlite3.connect(path, _LOCK_PATIENCE_S, isolation_level=None)
    try:
        if not _checked_version(connection, folder):
            _create(connection, folder)
    except BaseException:
        connection.close()
        raise
    connection.executescript(
        "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
    )
    return connection


def _checked_version(connection: sqlite3.Connection, folder: Path) -> int:
    """The format version, or 0 for an empty database. It only reads."""
    try:
        owner, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        raise explained(error, folder) from error
    if tables and owner != _APPLICATION_ID:
        raise TmguiError(f"{folder}: {DATABASE} is not a tmgui library")
    if version > FORMAT_VERSION:
        raise TmguiError(f"{folder}: this library was made by a newer tmgui; please upgrade")
    return version


def _create(connection: sqlite3.Connection, folder: Path) -> None:
    _enter_wal_mode(connection)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if not _checked_version(connection, folder):  # another process may have been first
            for statement in _TABLES.split(";"):
                connection.execute(statement)


def _enter_wal_mode(connection: sqlite3.Connection) -> None:
    """Here SQLite does not wait for a lock, so of two programs at once, one must try again."""
    deadline = time.monotonic() + _LOCK_PATIENCE_S
    while True:
        try:
            connection.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL;")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def explained(error: sqlite3.Error, folder: Path) -> Exception:
    """A database error that the user can act on, in their words. Any other is a bug."""
    name = getattr(error, "sqlite_errorname", "")
    causes = {
        ("SQLITE_FULL",): "the disk is full, so the last change was not saved",
        ("SQLITE_IOERR",): "the disk failed or is full, so the last change was not saved",
        ("SQLITE_BUSY",): "another program has kept the library locked for a minute",
        ("SQLITE_READONLY", "SQLITE_CANTOPEN"): "the library cannot be written to",
        ("SQLITE_CORRUPT", "SQLITE_NOTADB"): (
            "the library is damaged and was left as it is; its labels are in the backups folder"
        ),
    }
    found = [cause for names, cause in causes.items() if name.startswith(names)]
    return TmguiError(f"{folder}: {found[0]}") if found else error

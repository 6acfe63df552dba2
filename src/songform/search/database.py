"""The index's SQLite file: its schema, and how it is opened."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from songform.errors import InputError, OutputError, SongformError
from songform.song import LABELS

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"SoFo")
_BUSY_SECONDS = 30

# A section's row id is its song's number, its position and its label, in that order from the top bit.
# The text index then filters by label and groups by song without reading another table.
LABEL_BITS, SONG_SHIFT = 4, 14
LABEL_MASK = (1 << LABEL_BITS) - 1
LABEL_CODES = {label: code for code, label in enumerate(LABELS, 1)}

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS songs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,  -- what makes it the same song in a later run
    digest BLOB NOT NULL,  -- of all that is stored, to tell whether it has changed
    id, source TEXT, title TEXT, artist TEXT, language TEXT,
    form TEXT NOT NULL,
    genres TEXT NOT NULL,  -- best first, a line each
    artist_words TEXT NOT NULL  -- without case and accents, for the filter
);
CREATE INDEX IF NOT EXISTS songs_by_key ON songs (key);
CREATE TABLE IF NOT EXISTS sections (
    id INTEGER PRIMARY KEY,
    label TEXT, name TEXT, number INTEGER,
    text TEXT NOT NULL,
    terms TEXT,  -- the text as it is searched, where that differs
    is_first INTEGER NOT NULL  -- 0 if the song has had the same label and words before
);
CREATE VIEW IF NOT EXISTS searched AS SELECT id, coalesce(terms, text) AS terms FROM sections WHERE is_first;
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    terms, content = searched, content_rowid = id,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, vector BLOB);  -- null until it is embedded
CREATE INDEX IF NOT EXISTS unembedded ON vectors (id) WHERE vector IS NULL;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


def section_id(song: int, position: int, label: str | None) -> int:
    return song << SONG_SHIFT | position << LABEL_BITS | LABEL_CODES.get(label or "", 0)


def section_ids(song: int) -> tuple[int, int]:
    """The least and the greatest row id that a section of this song can have."""
    return song << SONG_SHIFT, ((song + 1) << SONG_SHIFT) - 1


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection of the caller's own that sees one state of the index. It never creates the file."""
    if not path.is_file():
        raise InputError(f"{path} is no index: make one with songform index")
    # Not mode=ro, which could not roll back what a crash left. A protected file still opens.
    uri = f"{path.resolve().as_uri()}?mode=rw"
    with _explaining(path), closing(sqlite3.connect(uri, _BUSY_SECONDS, uri=True)) as db:
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        if _is_blank(db, path):
            raise InputError(f"{path} has no songs yet: add some with songform index")
        yield db


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to the index, made if need be. Its open transaction is kept only if the block succeeds."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite takes a file of one byte for an empty database.
        if path.is_file() and path.stat().st_size == 1:
            raise _foreign(path)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from error
    with _explaining(path), closing(sqlite3.connect(path.resolve(), _BUSY_SECONDS)) as db:
        if _is_blank(db, path):
            db.executescript(_SCHEMA)
        # With a write-ahead log, searches go on meanwhile.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        try:
            with db:
                yield db
        finally:
            # At rest the index is one file, which can be copied or served from a read-only folder.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA busy_timeout = 1000")
                db.execute("PRAGMA journal_mode = DELETE")


def _is_blank(db: sqlite3.Connection, path: Path) -> bool:
    """Whether the database is empty. If not, it must be an index that this release can use."""
    if not db.execute("SELECT 1 FROM sqlite_schema").fetchone():
        return True
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise _foreign(path)
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > SCHEMA_VERSION:
        raise InputError(f"the index in {path} has the newer format {version}: upgrade songform")
    return False


def _foreign(path: Path) -> InputError:
    return InputError(f"{path} is not a songform index: give another file to --db")


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from error
        remedy = {
            sqlite3.SQLITE_CORRUPT: "delete it and index the songs again",
            sqlite3.SQLITE_BUSY: "wait for the program that is writing it",
        }.get(code, "check its permissions and the room on its disk")
        raise SongformError(f"cannot use the index in {path} ({error}): {remedy}") from error

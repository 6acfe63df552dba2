"""Putting songs into the index."""

import hashlib
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from songform.batch.inputs import STDIN, Item, valid_unicode
from songform.search.database import section_id, section_ids
from songform.search.terms import name_words, searchable
from songform.song import Song

_COMMIT_SECONDS = 2.0


@dataclass
class Changes:
    """How many songs a run added, replaced, and found as they were."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0


class _Section(NamedTuple):
    label: str | None
    name: str | None
    number: int | None
    text: str
    terms: str | None
    is_first: bool


class Entry(NamedTuple):
    """A song as the index's rows. Workers make it, so that the one writer has only to insert it."""

    key: str
    digest: bytes
    source: str | None
    cells: tuple[object, ...]
    sections: list[_Section]


def entry_of(song: Song, *, source: str | None = None, file: str | None = None) -> Entry:
    """The entry of an analysed song that was found at `source`, and has `file` to itself."""
    sections, seen = [], set()
    for index, section in enumerate(song.sections):
        if text := section.text or "\n".join([line.text for line in song.sung(index)]):
            is_first = (section.label, text) not in seen
            seen.add((section.label, text))
            terms = searchable(text) if is_first else text
            changed = None if terms == text else terms
            sections.append(_Section(section.label, section.name, section.number, text, changed, is_first))

    title, artist = (str(song.metadata.get(field) or "") or None for field in ("title", "artist"))
    id_ = file if song.id is None else song.id
    if file and id_ == file:
        key = f"file {valid_unicode(str(Path(file).resolve()))}"
    elif id_ is not None:
        key = f"id {id_}"
    elif title and artist:
        key = f"name {artist}\n{title}"
    else:
        key = f"words {_digest(title, artist, *[line.text for line in song.lines]).hex()}"
    genres = "\n".join(song.genres)
    cells = (title, artist, song.language, song.form, genres, name_words(artist) if artist else "")
    digest = _digest(*cells, *[cell for section in sections for cell in section[:4]])
    return Entry(key, digest, source, (id_, *cells), sections)


def entry_of_item(item: Item, song: Song) -> Entry:
    """The entry of a song of a collection."""
    has_file = not item.is_row and item.file.path != STDIN
    return entry_of(
        song,
        source=valid_unicode(item.record.where),
        file=valid_unicode(item.file.path) if has_file else None,
    )


def store(db: sqlite3.Connection, entries: Iterable[Entry]) -> Changes:
    """Replace what the index holds under each entry's key, committing as it goes.

    Different songs that share a key in one run are all kept, since neither is an update of the other.
    """
    changes, committed_at = Changes(), time.monotonic()
    db.execute("CREATE TEMP TABLE this_run (number INTEGER PRIMARY KEY)")
    for entry in entries:
        if not db.in_transaction:
            db.execute("BEGIN IMMEDIATE")
        held = db.execute(
            "SELECT number, digest, number IN this_run FROM songs WHERE key = ?", (entry.key,)
        ).fetchall()
        same = [number for number, digest, _ in held if digest == entry.digest]
        stale = [number for number, digest, is_new in held if digest != entry.digest and not is_new]
        for number in stale:
            _delete(db, number)
        if same:
            db.execute("UPDATE songs SET source = ? WHERE number = ?", (entry.source, same[0]))
            changes.unchanged += 1
        elif stale:
            changes.updated += 1
        else:
            changes.added += 1
        db.execute("INSERT OR IGNORE INTO this_run VALUES (?)", (same[0] if same else _insert(db, entry),))
        if time.monotonic() - committed_at > _COMMIT_SECONDS:
            db.commit()
            committed_at = time.monotonic()
    return changes


def _insert(db: sqlite3.Connection, entry: Entry) -> int:
    number = db.execute(
        "INSERT INTO songs (key, digest, source, id, title, artist, language, form, genres, artist_words)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (entry.key, entry.digest, entry.source, *entry.cells),
    ).lastrowid
    assert number is not None
    rows = {section_id(number, place, section.label): section for place, section in enumerate(entry.sections)}
    searched = {id_: section.terms or section.text for id_, section in rows.items() if section.is_first}
    db.executemany("INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?, ?)", [(id_, *rows[id_]) for id_ in rows])
    db.executemany("INSERT INTO words (rowid, terms) VALUES (?, ?)", searched.items())
    db.executemany("INSERT INTO vectors (id) VALUES (?)", zip(searched))
    return number


def _delete(db: sqlite3.Connection, number: int) -> None:
    ids = section_ids(number)
    searched = db.execute("SELECT id, terms FROM searched WHERE id BETWEEN ? AND ?", ids).fetchall()
    db.executemany("INSERT INTO words (words, rowid, terms) VALUES ('delete', ?, ?)", searched)
    db.execute("DELETE FROM sections WHERE id BETWEEN ? AND ?", ids)
    db.execute("DELETE FROM vectors WHERE id BETWEEN ? AND ?", ids)
    db.execute("DELETE FROM songs WHERE number = ?", (number,))


def _digest(*values: object) -> bytes:
    return hashlib.sha256("\0".join(map(str, values)).encode()).digest()[:16]

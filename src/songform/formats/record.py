"""Songs in text: the one parser for a string, and the records that wait for it."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from songform.errors import InputError
from songform.formats.catalog import FORMATS, Can, Format, reader_named
from songform.formats.recognition import by_content
from songform.formats.source import HEAD_BYTES, blaming, check_song_bytes, song_text
from songform.formats.tables import json
from songform.formats.tables.columns import (
    id_of,
    is_segment,
    lyrics_of,
    metadata_of,
    missing_columns,
    nesting_problem,
    usual_names,
)
from songform.song import Song
from songform.text.cleaning.limits import check_parts


def parse_string(text: str, format: str | None = None, *, verbatim: bool = False) -> Song:
    """Read the song in a string: typed lyrics, or a whole file of any format, which its content tells."""
    check_song_bytes(len(text))
    # Scrapers and databases write line breaks as "\n". In JSON that is for its own parser to undo.
    if "\\n" in text and _is_one_line(text) and not text.lstrip("\ufeff [").startswith('{"'):
        text = text.replace("\\r\\n", "\n").replace("\\n", "\n")
    found = reader_named(format) if format else by_content(text[:HEAD_BYTES]) or FORMATS["text"]
    if found.binary:
        raise InputError(f"{found.name} is not text: give the file itself")
    if Can.ROWS in found.can:
        return only_song(table_records(found, io.StringIO(text, newline="")), verbatim=verbatim)
    text = song_text(text)
    check_parts(text.count("\n"))
    return found.parse(text, verbatim=verbatim)


def _is_one_line(text: str) -> bool:
    return len(text.strip().splitlines()) == 1


class Record(NamedTuple):
    """One song of an input. It is cheap to make and to pickle, so that a worker can do the parsing."""

    where: str
    """Such as "songs.csv: line 12". It goes before any message about this song."""
    content: str | InputError
    """The song's text, or why there is none."""
    format: str | None = None
    """The format of `content`, unless that is for `parse_string` to tell."""
    id: str | int | None = None
    columns: Mapping[str, Any] = {}
    """The row's columns other than its lyrics and id, under their own names."""
    metadata: Mapping[str, Any] = {}
    """It goes before what the song's own text says."""
    tags: Mapping[str, Any] = {}
    """The metadata of the song's recording, for what its own text does not say."""

    def song(self, *, verbatim: bool = False) -> Song:
        """Parse and clean the song. An error's message leaves out `where`."""
        if isinstance(self.content, InputError):
            raise self.content
        if self.format == "json":  # one result, and no longer a table
            song = json.parse(self.content)
        else:
            song = parse_string(self.content, self.format, verbatim=verbatim)
        if self.id is None and not (self.metadata or self.tags):
            return song
        return replace(song, id=self.id, metadata={**self.tags, **song.metadata, **self.metadata})


def only_song(records: Iterator[Record], name: str = "", *, verbatim: bool = False) -> Song:
    """The song of an input that must hold no more than one."""
    record, *more = islice(records, 2)
    with blaming(name if more else record.where):
        if more:
            raise InputError("this is a table of several songs, where one song is wanted")
        return record.song(verbatim=verbatim)


def table_records(
    format: Format, stream: IO[Any], name: str = "", column: str | None = None
) -> Iterator[Record]:
    """A record for each row of a table, or one in all if the rows are the segments of a transcript."""
    rows = format.rows(stream, partial(missing_columns, expect=["lyrics"], column=column))
    if (first := next(rows, None)) is None:
        raise InputError("the table has no songs")
    rows = chain([first], rows)
    if column is None and is_segment(first[1]):
        transcript = FORMATS["whisper"].module.from_rows(row for _, row in rows)
        yield Record(name, json.dumps(transcript), "whisper")
        return
    for number, row in rows:
        place = f"{format.unit} {number}" if number else ""
        where = f"{name}: {place}" if name and place else name or place
        yield Record(where, row) if isinstance(row, InputError) else _row_record(row, where, column)


def _row_record(row: dict[str, Any], where: str, column: str | None) -> Record:
    if problem := nesting_problem(row):
        return Record(where, problem)
    names = usual_names(tuple(row), column)
    cells = {usual: row[name] for name, usual in names.items()}
    id_ = id_of(cells.get("id"))
    if column is None and "lyrics" not in row:
        if "sections" in row and "lyrics" not in cells:
            kept = {name: value for name, value in row.items() if name not in json.RESULT_FIELDS}
            return Record(where, json.dumps(row), "json", id_, kept)
        if any(isinstance(row.get(name), list) for name in ("segments", "chunks", "transcription")):
            return Record(where, json.dumps(row), "whisper", id_, metadata=metadata_of(cells))
    content = missing_columns(list(row), ["lyrics"], column) if "lyrics" not in cells else None
    others = {
        name: value
        for name, value in row.items()
        if names.get(name) != "lyrics" and name.strip().lower() != "id"
    }
    return Record(where, content or lyrics_of(cells["lyrics"]), None, id_, others, metadata_of(cells))

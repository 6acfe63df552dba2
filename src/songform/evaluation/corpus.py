"""Corpora: tables or folders of songs whose sections and genres are known.

A row has `lyrics` and may have `id`, `artist`, `language`, `genres` (main one first) and `times`. Its
lyrics are read as `analyze` reads them. In a prepared corpus they are taken line for line instead: a blank
line ends a stanza, and only a first line such as "[Chorus]" is no sung line.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import orjson

from songform.errors import InputError
from songform.evaluation.examples import Example
from songform.formats import Record, read_records
from songform.formats.folders import song_files
from songform.formats.source import blaming
from songform.formats.tables.columns import plain_name
from songform.genre.parents import parent_genres
from songform.song import LABELS, Line, Section, Song, check_size
from songform.text.language import language_of

_HEADERS = {f"[{label}]": label for label in LABELS}
_LANGUAGE_BATCH = 200


def read_corpus(path: str | os.PathLike[str], **options: Any) -> list[Example]:
    """All the songs of `stream_corpus`, which has the options."""
    return list(stream_corpus(path, **options))


def stream_corpus(
    path: str | os.PathLike[str],
    *,
    column: str | None = None,
    encoding: str | None = None,
    prepared: bool = False,
    parents: bool = False,
    on_skip: Callable[[InputError], None] | None = None,
) -> Iterator[Example]:
    """The songs of a table (JSON Lines, JSON, CSV, TSV or Parquet), or of a folder of song files.

    Args:
        column: The column with the lyrics, if its name does not tell.
        prepared: Take the lyrics line for line, and clean nothing.
        parents: Map each song's `genres`, which may then be any tags, to the nine parent genres.
        on_skip: Called with the error of each song that cannot be read, which is then left out.
            Without it, that error is raised.
    """

    def examples() -> Iterator[Example]:
        for number, record in enumerate(_records(Path(path), column, encoding), 1):
            try:
                with blaming(record.where):
                    example = _example(record, number, prepared=prepared)
            except InputError as error:
                if on_skip is None:
                    raise
                on_skip(error)
            else:
                yield replace(example, genres=tuple(parent_genres(example.genres))) if parents else example

    songs = _with_languages(examples())
    if not (first := next(songs, None)):
        raise InputError(f"{path}: the corpus has no songs: give a table with one song a row, in 'lyrics'")
    yield first
    yield from songs


def _records(path: Path, column: str | None, encoding: str | None) -> Iterator[Record]:
    if not path.is_dir():
        yield from read_records(path, column=column, encoding=encoding)
        return
    for file, _ in song_files(path):
        try:
            yield from read_records(file, column=column, encoding=encoding)
        except InputError as error:  # its message names the file
            yield Record("", error)


def corpus_row(song: Song) -> dict[str, Any]:
    """`song` as a row of a corpus, with its repeat marks written out."""
    stanzas = [
        f"[{section.label.title()}]\n{section.text}" if section.label else section.text
        for section in song.written_out().sections
        if section.lines
    ]
    row = {
        "id": song.id,
        "artist": song.metadata.get("artist"),
        "title": song.metadata.get("title"),
        "language": song.language,
        "genres": list(song.genres),
        "lyrics": "\n\n".join(stanzas),
    }
    return {name: value for name, value in row.items() if value is not None}


def _example(record: Record, number: int, *, prepared: bool) -> Example:
    is_typed = isinstance(record.content, str) and record.format in (None, "text")
    song = _line_for_line(str(record.content)) if prepared and is_typed else record.song().written_out()
    sections = [section for section in song.sections if section.lines]
    cells = {plain_name(name): cell for name, cell in record.columns.items()}
    return Example(
        id=str(number if record.id is None else record.id),
        stanzas=tuple([tuple(map(str, section.lines)) for section in sections]),
        labels=tuple([section.label for section in sections]),
        genres=tuple(_genres(cells.get("genres", cells.get("genre", list(song.genres))))),
        language=_language(cells.get("language", song.language)),
        artist=str(record.metadata.get("artist") or song.metadata.get("artist") or ""),
        starts=_starts(cells.get("times"), song.lines),
    )


def _line_for_line(lyrics: str) -> Song:
    check_size(characters=len(lyrics))
    sections = []
    for filled, group in groupby(map(str.strip, re.split(r"\r\n?|\n", lyrics)), key=bool):
        if filled:
            lines = tuple(map(Line, group))
            label = _HEADERS.get(lines[0].text.lower())
            sections.append(Section(lines[1:] if label else lines, label))
    song = Song(tuple(sections))
    if not song.lines:
        raise InputError("'lyrics' holds no sung lines")
    check_size(lines=len(song.lines))
    return song


def _starts(times: Any, lines: tuple[Line, ...]) -> tuple[float, ...]:
    """Each line's start: from a cell with a start or a [start, end] for each, or else from timed lyrics."""
    if not times or times != times:
        starts = [line.start for line in lines if line.start is not None]
        return tuple(starts) if len(starts) == len(lines) else ()
    with suppress(ValueError, TypeError, IndexError):
        times = orjson.loads(times) if isinstance(times, str) else times
        starts = [float(it[0] if isinstance(it, list) else it) for it in times]
        if len(starts) == len(lines) and all(0 <= start < 1e6 for start in starts):
            return tuple(starts)
    raise InputError(
        f"'times' must hold a start in seconds for each of the {len(lines)} sung lines: "
        "if none of the lines needs cleaning, give --prepared"
    )


def _genres(cell: Any) -> list[str]:
    if isinstance(cell, str):  # "rock; pop", or a list as a data frame prints it
        cell = [name.strip(" []'\"") for name in re.split("[,;|]", cell)]
    values = cell if isinstance(cell, list) else [cell]
    names = [" ".join(str(name).lower().strip("\0").split()) for name in values]
    return [name for name in dict.fromkeys(names) if name not in ("", "none", "null", "nan")]


def _language(cell: Any) -> str | None:
    """A tag such as "en" or "hi-Latn", without its region. "English" would match no detected language."""
    tag = re.fullmatch(r"([a-z]{2,3})(-[a-z]{4})?(?:[-_]\w+)?", str(cell or "").strip().lower())
    return tag[1] + (tag[2] or "").title() if tag else None


def _with_languages(examples: Iterator[Example]) -> Iterator[Example]:
    trusted = False
    while batch := list(islice(examples, _LANGUAGE_BATCH)):
        # Three letters are right for a language without a shorter code, but not for all, as in "eng".
        trusted = trusted or any(len(example.language or "") == 2 for example in batch)
        for it in batch:
            yield it if trusted and it.language else replace(it, language=language_of(it.lines))

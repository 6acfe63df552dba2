"""The songs in a list of files, folders and tables, streamed in a fixed order."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import NamedTuple

from songform.errors import InputError, MissingExtraError
from songform.formats import Record, format_for, read_records
from songform.formats.catalog import COMPRESSIONS

STDIN = "-"
_CHUNK_SONGS, _CHUNK_BYTES = 64, 1 << 20


class InputFile(NamedTuple):
    """One file of a collection."""

    path: str
    name: str
    """Its place in a mirror of the input's folders, without its extension unless a neighbour needs that."""


class Item(NamedTuple):
    """One song of a collection, not yet parsed."""

    record: Record
    file: InputFile
    is_row: bool = False
    read_bytes: int = 0
    """How much of the whole collection has been read with it."""


Chunk = list[Item]


class Collection:
    """The songs in files, folders and tables; "-" is standard input. It can be read once.

    Args:
        inputs: Their songs come in this order. A folder is read by name, its files before its folders.
        format: What every file is, whatever its name and content say.
        column: The column of a table that holds the lyrics.

    Attributes:
        skipped: How many files of each extension the folders held that are no format of lyrics.
    """

    def __init__(
        self,
        inputs: Iterable[str | os.PathLike[str]],
        *,
        format: str | None = None,
        column: str | None = None,
    ) -> None:
        if isinstance(inputs, str):
            raise TypeError("a collection takes a list of paths")
        self._inputs = list(dict.fromkeys(os.fspath(path) for path in inputs))
        self._folders = {path for path in self._inputs if path != STDIN and os.path.isdir(path)}  # noqa: PTH112
        self._format, self._column = format, column
        self._left_out: set[tuple[int, int] | None] = set()
        self.skipped: Counter[str] = Counter()
        self.is_one_file = len(self._inputs) == 1 and not self._folders

    @cached_property
    def _start(self) -> tuple[list[Item], Iterator[Item]]:
        items = self._items()
        return list(islice(items, 2)), items

    @property
    def has_several(self) -> bool:
        """Whether there is more than one song."""
        return len(self._start[0]) > 1

    @property
    def is_lone_song(self) -> bool:
        """Whether this is one file with one song, and so no collection in the user's eyes."""
        return self.is_one_file and not self.has_several

    def chunks(self) -> Iterator[Chunk]:
        """The songs, some dozens at a time. The same input always gives the same chunks."""
        chunk, size = [], 0
        for item in chain(*self._start):
            chunk.append(item)
            size += len(item.record.content) if isinstance(item.record.content, str | bytes) else 0
            if len(chunk) == _CHUNK_SONGS or size >= _CHUNK_BYTES:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def total_bytes(self) -> int | None:
        """The size of all the files, unless one is a pipe."""
        total = 0
        for file in self._files(Counter()):
            if isinstance(file, InputFile):
                if file.path == STDIN or Path(file.path).is_fifo():
                    return None
                with suppress(OSError):
                    total += Path(file.path).stat().st_size
        return total

    def leave_out(self, output: Path | int) -> None:
        """Keep a path or an open file out of the folders, so that a job cannot read its own results."""
        self._left_out.add(_identity(output))
        self._left_out.discard(None)

    def includes(self, path: Path) -> bool:
        """Whether `path` is one of the inputs, or lies in one of them, under any name."""
        for place in (resolved := path.resolve(), *resolved.parents):
            if (identity := _identity(place)) in self._left_out:
                return False
            if identity and identity in self._identities:
                return True
        return False

    @cached_property
    def _identities(self) -> set[tuple[int, int] | None]:
        return {_identity(0 if path == STDIN else path) for path in self._inputs}

    def _items(self) -> Iterator[Item]:
        before = 0
        for file in self._files(self.skipped):
            if isinstance(file, InputError):
                yield Item(Record("", file), InputFile("", ""), read_bytes=before)
                continue
            position = 0
            try:
                for record, is_row, position in self._records(file.path):
                    yield Item(record, file, is_row, before + position)
            except InputError as error:
                yield Item(Record("", error), file, read_bytes=before + position)
            before += position

    def _records(self, path: str) -> Iterator[tuple[Record, bool, int]]:
        """Each song of a file, whether it is a table's row, and how far into the file it ends."""
        try:
            with nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as stream:  # noqa: PTH123
                can_tell = stream.seekable()
                for record in read_records(stream, self._format, column=self._column):
                    is_row = record.where not in (path, getattr(stream, "name", ""))
                    if record.id is None and not (is_row or self.is_one_file):
                        record = record._replace(id=valid_unicode(path))
                    yield record, is_row, stream.tell() if can_tell else 0
        except OSError as error:
            raise _unreadable(path, error) from error
        except MissingExtraError as error:
            raise InputError(f"{path}: {error}") from error

    def _files(self, skipped: Counter[str]) -> Iterator[InputFile | InputError]:
        places = _places(self._inputs, self._folders)
        names = _short_names([places[path] for path in self._inputs if path not in self._folders])
        for path in self._inputs:
            if path not in self._folders:
                yield InputFile(path, names[places[path]])
                continue
            found = self._walk(path, places[path], skipped, frozenset())
            yield next(
                found, InputError(f"{path}: the folder has no lyrics files: name a format with --from")
            )
            yield from found

    def _walk(
        self, folder: str, place: str, skipped: Counter[str], above: frozenset[object]
    ) -> Iterator[InputFile | InputError]:
        if (identity := _identity(folder)) in above | self._left_out:  # a link can lead back up
            return
        files, folders = [], []
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name.startswith("."):
                        continue
                    if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
                        folders.append(entry.name)
                    elif (entry.is_symlink() or entry.is_file()) and self._may_be_lyrics(entry.name):
                        files.append(entry.name)
                    else:
                        skipped[Path(entry.name).suffix.lower()] += 1
        except OSError as error:
            yield _unreadable(folder, error)
            return
        for name, short in _short_names(sorted(files)).items():
            path = str(Path(folder, name))
            if not self._left_out or _identity(path) not in self._left_out:
                yield InputFile(path, f"{place}/{short}".lstrip("/"))
        for name in sorted(folders):
            yield from self._walk(str(Path(folder, name)), f"{place}/{name}", skipped, above | {identity})

    def _may_be_lyrics(self, name: str) -> bool:
        if known := format_for(name):
            return known.reads
        return bool(self._format) or _stem(name) == name  # OpenSong's files have no extension


def valid_unicode(path: str) -> str:
    """A path as valid Unicode, even if the file system holds other bytes."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _places(inputs: Sequence[str], folders: set[str]) -> dict[str, str]:
    """Each input's path below the deepest folder that holds them all."""
    paths = {path: Path(os.path.abspath("song" if path == STDIN else path)) for path in inputs}  # noqa: PTH100
    if len(paths) == len(folders) == 1:
        return dict.fromkeys(paths, "")
    levels = zip(*[path.parts[:-1] for path in paths.values()], strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {given: "/".join(path.parts[shared or 1 :]) for given, path in paths.items()}


def _short_names(names: Sequence[str]) -> dict[str, str]:
    """Take off each extension, except where "a.lrc" and "a.txt" would then be the same."""
    stems = {name: _stem(name) for name in names}
    counts = Counter(stem.casefold() for stem in stems.values())
    return {name: stem if counts[stem.casefold()] == 1 else name for name, stem in stems.items()}


def _stem(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    if not (stem and extension) or " " in extension or "/" in extension:  # as in "St. James"
        return name
    return _stem(stem) if f".{extension.lower()}" in COMPRESSIONS else stem


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _unreadable(path: str, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be read: {error.strerror or error}")

"""The songs in a list of files, folders and tables, streamed in a fixed order."""

import os
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from songform.errors import InputError, MissingExtraError
from songform.files import identity
from songform.formats import Record, read_records, read_tags
from songform.formats.folders import Listing, is_recording, listings, stem_of
from songform.formats.source import known_encoding, unreadable
from songform.stages import BATCH_SONGS

STDIN = "-"
_CHUNK_BYTES = 1 << 20


class InputFile(NamedTuple):
    """One file of a collection."""

    path: str
    name: str
    """Its place in a mirror of the input's folders, without its extension unless a neighbour needs that."""
    audio: str | None = None
    """The recording that its words belong to, and that it is named after. It may be the file itself."""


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
        encoding: That of every file, in place of the detected one.

    Attributes:
        skipped: How many files of each kind the folders held that are no format of lyrics.
        spare: How many files the folders held beside a recording and the lyrics that were taken for it.
    """

    def __init__(
        self,
        inputs: Iterable[str | os.PathLike[str]],
        *,
        format: str | None = None,
        column: str | None = None,
        encoding: str | None = None,
    ) -> None:
        if isinstance(inputs, str):
            raise TypeError("a collection takes a list of paths")
        self._inputs = list(dict.fromkeys(os.fspath(path) for path in inputs))
        self._folders = {path for path in self._inputs if path != STDIN and os.path.isdir(path)}  # noqa: PTH112
        self._format, self._column = format, column
        self._encoding = encoding and known_encoding(encoding)
        self._left_out: set[Hashable] = set()
        self.skipped: Counter[str] = Counter()
        self.spare = 0
        self.is_one_file = len(self._inputs) == 1 and not self._folders

    @property
    def settings(self) -> str:
        """How the files are read, for a job that is resumed to compare."""
        return f"{self._format} {self._column} {self._encoding}"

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
        """The songs, a batch at a time. The same input always gives the same chunks."""
        chunk, size = [], 0
        for item in chain(*self._start):
            chunk.append(item)
            size += _size(item.record)
            if len(chunk) == BATCH_SONGS or size >= _CHUNK_BYTES:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def total_bytes(self) -> int | None:
        """The size of all the files, unless one is a pipe."""
        total = 0
        for file in self._files():
            if isinstance(file, InputFile):
                if file.path == STDIN or Path(file.path).is_fifo():
                    return None
                with suppress(OSError):
                    total += Path(file.path).stat().st_size
        return total

    def leave_out(self, output: Path | int) -> None:
        """Keep a path or an open file out of the folders, so that a job cannot read its own results."""
        self._left_out.add(identity(output))
        self._left_out.discard(None)

    def includes(self, file: Path | int) -> bool:
        """Whether a path or an open file is one of the inputs, or lies in one of them, under any name."""
        if isinstance(file, int):  # Its folder is not known, so only its like among the inputs can tell.
            inputs = (each for each in self._files() if isinstance(each, InputFile))
            return identity(file) in filter(None, (_identity(each.path) for each in inputs))
        for place in map(identity, (real := Path(os.path.realpath(file)), *real.parents)):
            if place in self._left_out:
                return False
            if place and place in self._entrances:
                return True
        return False

    @cached_property
    def _entrances(self) -> set[Hashable]:
        """The identity of each input, and of whatever a link in one leads to."""
        found = (each for folder in self._folders for each in listings(folder, left_out=self._left_out))
        links = [link for each in found if isinstance(each, Listing) for link in each.links]
        return set(map(_identity, [*self._inputs, *links]))

    def _items(self) -> Iterator[Item]:
        before = 0
        for file in self._files(counting=True):
            if isinstance(file, InputError):
                yield Item(Record("", file), InputFile("", ""), read_bytes=before)
                continue
            position = 0
            try:
                for record, is_row, position in self._records(file):
                    yield Item(record, file, is_row, before + position)
            except InputError as error:
                yield Item(Record("", error), file, read_bytes=before + position)
            before += position

    def _records(self, file: InputFile) -> Iterator[tuple[Record, bool, int]]:
        """Each song of a file, whether it is a table's row, and how far into the file it ends."""
        path, tags = file.path, _recording_tags(file)
        try:
            with nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as stream:  # noqa: PTH123
                can_tell = stream.seekable()
                records = read_records(stream, self._format, column=self._column, encoding=self._encoding)
                for record in records:
                    is_row = record.where not in (path, getattr(stream, "name", ""))
                    if record.id is None and not (is_row or self.is_one_file):
                        record = record._replace(id=valid_unicode(file.audio or path))
                    if tags:
                        length = {"duration": tags["duration"]} if "duration" in tags else {}
                        record = record._replace(metadata={**record.metadata, **length}, tags=tags)
                    yield record, is_row, stream.tell() if can_tell else 0
        except OSError as error:
            raise InputError(f"{path}: {unreadable(error)}") from error
        except MissingExtraError as error:
            raise InputError(f"{path}: {error}") from error

    def _files(self, *, counting: bool = False) -> Iterator[InputFile | InputError]:
        places = _places(self._inputs, self._folders)
        names = _short_names([places[path] for path in self._inputs if path not in self._folders])
        for path in self._inputs:
            if path not in self._folders:
                yield InputFile(path, names[places[path]], path if is_recording(path) else None)
                continue
            found = self._files_in(path, places[path], counting)
            yield next(
                found, InputError(f"{path}: the folder has no lyrics files: name a format with --from")
            )
            yield from found

    def _files_in(self, top: str, place: str, counting: bool) -> Iterator[InputFile | InputError]:
        for listing in listings(top, any_extension=bool(self._format), left_out=self._left_out):
            if isinstance(listing, InputError):
                yield listing
                continue
            if counting:
                self.skipped.update(map(_kind, listing.skipped))
                self.spare += len(listing.spare)
            below = "/".join(filter(None, [place, *listing.folder.relative_to(top).parts]))
            names = _short_names([os.path.basename(song.audio or song.path) for song in listing.songs])  # noqa: PTH119
            for song, name in zip(listing.songs, names.values(), strict=True):
                yield InputFile(song.path, f"{below}/{name}" if below else name, song.audio)


def _recording_tags(file: InputFile) -> dict[str, Any]:
    """The metadata of the audio file that lyrics stand beside. The song can do without it."""
    if file.audio and file.audio != file.path:
        with suppress(InputError):
            return {name: value for name, value in read_tags(file.audio).items() if name != "lyrics"}
    return {}


def _kind(name: str) -> str:
    """Such as ".jpg", or "LICENSE" for a file without an extension."""
    return name.removeprefix(stem_of(name)).lower() or name


def _size(record: Record) -> int:
    return sum([len(cell) for cell in (record.content, *record.columns.values()) if isinstance(cell, str)])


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
    stems = {name: stem_of(name) for name in names}
    counts = Counter(stem.casefold() for stem in stems.values())
    return {name: stem if counts[stem.casefold()] == 1 else name for name, stem in stems.items()}


def _identity(path: str) -> Hashable | None:
    return identity(0 if path == STDIN else path)

"""How songs become the bytes of one file, for Python, HTTP and batches alike.

It takes three steps, so that a batch can spread them out. A worker makes each song's `entry`. The
entries of a batch of songs are packed into a part, which a job keeps so that it can be resumed.
The parts are written as the file.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import islice
from typing import IO, Any, ClassVar, NamedTuple

from songform.errors import OutputError
from songform.formats.catalog import Can, Format
from songform.formats.notes import Note
from songform.song import Song
from songform.stages import BATCH_SONGS
from songform.text.cleaning.doubts import left_out


class UnfitOutputError(OutputError):
    """An output and options that do not go together."""


class Origin(NamedTuple):
    """What is known of a song beside the `Song`."""

    where: str = ""
    """Such as "songs.csv: line 12". In a listing, it heads a song without an id."""
    name: str = ""
    """Its file's name without the extension, for a format that needs a title."""
    columns: Mapping[str, Any] = {}
    """The other columns of its row, which a table keeps."""


_NOWHERE = Origin()
_EXAMPLE_CHARACTERS = 80
_LEFT_OUT = "words that may be sung were left out of the lyrics: --to json lists them, --verbatim keeps them"


@dataclass(frozen=True)
class Writer:
    """Writes a format whose module has `render`. Make any writer with `formats.writing.writer_for`."""

    format: Format
    expand_repeats: bool = False
    lines_per_slide: int | None = None
    is_collection: bool = False
    """Whether the file is for any number of songs, and not for one by itself."""

    streams: ClassVar[bool] = True
    """Whether `write` goes over the parts only once, and so can start before the last is made."""

    def entry(self, song: Song, origin: Origin) -> Any:
        """What a song adds to the file. It must pickle."""
        song = self.arranged(song)
        if self.format.needs_title and not song.metadata.get("title") and (title := origin.name or song.id):
            song = replace(song, metadata={**song.metadata, "title": str(title)})
        slides = {"lines_per_slide": self.lines_per_slide} if Can.SLIDES in self.format.can else {}
        text = self.format.render(song, **slides)
        if self.is_collection and Can.LIST in self.format.can:  # as `head` shows several files
            name = " ".join(str(origin.where if song.id is None else song.id).split())
            text = f"==> {name} <==\n{text}\n"
        return text.encode()

    def pack(self, entries: Sequence[Any]) -> bytes:
        return b"".join(entries)

    def packed(self, entries: Iterable[Any]) -> Iterator[bytes]:
        """The parts for any number of entries."""
        rest = iter(entries)
        while some := list(islice(rest, BATCH_SONGS)):
            yield self.pack(some)

    def write(self, parts: Iterable[bytes], file: IO[bytes]) -> None:
        for part in parts:
            file.write(part)
            file.flush()

    def arranged(self, song: Song) -> Song:
        """The song as the options want it. A format with slides of its own gets whole sections."""
        most = None if Can.SLIDES in self.format.can else self.lines_per_slide
        return arrange(song, expand_repeats=self.expand_repeats, lines_per_slide=most)

    def notes(self, song: Song, origin: Origin) -> list[Note]:
        """What the user should be told about this song in this output."""
        notes = list(self.format.notes(self.arranged(song))) if Can.NOTE in self.format.can else []
        if missing := self.left_out(song):
            notes.append(Note(_LEFT_OUT, example=" / ".join(missing)[:_EXAMPLE_CHARACTERS]))
        return notes

    def left_out(self, song: Song) -> list[str]:
        """The words that may be sung, and that a guess has kept out of this output."""
        # A file that is written in its own format gets back every row that it had.
        is_own = any(aside.kind == self.format.name for line in song.lines for aside in line.asides)
        return left_out(song, keeps_translations=Can.TRANSLATIONS in self.format.can, keeps_removed=is_own)

    def whole(self, song: Song, origin: Origin = _NOWHERE) -> bytes:
        """A file of this song alone."""
        self.write([self.pack([self.entry(song, origin)])], file := BytesIO())
        return file.getvalue()

    def stream(self, parts: Iterable[bytes], file: IO[bytes]) -> None:
        """Like `write`, for parts that come only once."""
        if self.streams:
            return self.write(parts, file)
        from tempfile import TemporaryFile

        with TemporaryFile() as spool:
            return self.write(_Spooled(parts, spool), file)


class _Spooled:
    """Parts that wait in a temporary file, to be gone over as often as a writer likes."""

    def __init__(self, parts: Iterable[bytes], file: IO[bytes]) -> None:
        self._file, self._sizes = file, [file.write(part) for part in parts]

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        return map(self._file.read, self._sizes)


def arrange(song: Song, *, expand_repeats: bool = False, lines_per_slide: int | None = None) -> Song:
    """The song as the output options want it: repeats written out, long sections split."""
    if expand_repeats:
        song = song.written_out()
    if lines_per_slide is not None:
        from songform.formats.sheets.slides import split_into_slides

        song = split_into_slides(song, lines_per_slide)
    return song

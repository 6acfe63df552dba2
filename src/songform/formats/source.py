"""Opening an input, and turning its bytes into text."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from songform.errors import InputError, TooLongError

Source = str | os.PathLike[str] | IO[bytes]

HEAD_BYTES = 1 << 18
"""How much of an input its format and encoding are told from."""
MAX_SONG_BYTES = 1 << 23
"""The most that one song's file or row may take, with all its markup."""

BAD_BYTE = re.compile("[\ud800-\udfff]")
"""What is left of a byte that could not be decoded."""

_COMPRESSED = {"gzip": rb"\x1f\x8b\x08", "lzma": rb"\xfd7zXZ\x00", "bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)"}


def name_of(source: Source) -> str:
    """What to call an input in messages."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    return name if isinstance(name, str) else ""


@contextmanager
def opened(source: Source) -> Iterator[tuple[bytes, IO[bytes]]]:
    """Give an input's first bytes, and a stream of all of them, decompressed."""
    damage: tuple[type[Exception], ...] = (EOFError, UnicodeError)
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            head, stream = _look_ahead(source)
            for module, magic in _COMPRESSED.items():
                if re.match(magic, head):
                    damage += (import_module("zlib").error, import_module("lzma").LZMAError)
                    head, stream = _look_ahead(stack.enter_context(import_module(module).open(stream)))
                    break
            yield head, stream
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from error
    except damage as error:
        raise InputError(f"the file is damaged or cut short ({error}): get a whole copy") from error


def head_of(stream: IO[bytes]) -> bytes:
    """The first bytes of a stream from `opened`, which stays at its start."""
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    return head


def encoding_of(data: bytes) -> str:
    """The encoding of a text that starts with `data`."""
    import chardet

    found = chardet.detect(data, max_bytes=max(len(data), 1), compat_names=False, prefer_superset=True)
    if found["encoding"] is None:
        raise InputError(f"this is not text ({found['mime_type']}): save it as plain text or as CSV")
    # A table that starts in plain ASCII most often goes on in UTF-8.
    return "utf-8" if found["encoding"] == "cp1252" and data.isascii() else found["encoding"]


def decode(data: str | bytes) -> str:
    """One song's text, with every line ended by a line feed."""
    check_song_bytes(len(data))
    try:
        text = data if isinstance(data, str) else data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1  # type: ignore[arg-type]
        raise malformed(line, f"this is not valid {error.encoding}: save the file as UTF-8") from error
    if isinstance(data, str) and (bad := BAD_BYTE.search(text)):
        raise malformed(text.count("\n", 0, bad.start()) + 1, "this is not valid Unicode: give UTF-8 text")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_song_bytes(count: int) -> None:
    if count > MAX_SONG_BYTES:
        raise TooLongError(f"a song can take {MAX_SONG_BYTES >> 20} MB at most: give one song at a time")


@contextmanager
def text_stream(stream: IO[bytes], encoding: str, *, newline: str | None = None) -> Iterator[IO[str]]:
    """Decode a table as it is read. A bad byte becomes a lone surrogate, so that it fails its row alone."""
    text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline)
    try:
        yield text
    finally:
        if not text.closed:
            text.detach()  # The stream may be the caller's, and must stay open.


def malformed(line: int, message: str) -> InputError:
    """The error for a fault at a 1-based line of the input."""
    return InputError(f"line {line}: {message}")


def _look_ahead(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    if isinstance(stream, io.BufferedReader | io.BytesIO) and stream.seekable() and stream.tell() == 0:
        return head_of(stream), stream
    buffered = io.BufferedReader(_Rewindable(stream))
    return head_of(buffered), buffered


class _Rewindable(io.RawIOBase):
    """A pipe that keeps what it has given so far, until the reader has gone past the head."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._kept, self._position = pipe, bytearray(), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if (offset, whence) == (0, os.SEEK_SET) and self._position <= len(self._kept):
            self._position = 0
        elif (offset, whence) != (0, os.SEEK_CUR):
            raise io.UnsupportedOperation("a pipe or a compressed file can only be read from start to end")
        return self._position

    def readinto(self, buffer: Any) -> int:
        chunk = self._kept[self._position : self._position + len(buffer)]
        if not chunk:
            chunk = bytearray(self._pipe.read(len(buffer)))
            if self._position <= HEAD_BYTES:
                self._kept += chunk
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        return len(chunk)


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The same bytes with random access: a pipe is copied to a temporary file."""
    if not isinstance(getattr(stream, "raw", None), _Rewindable):
        yield stream
        return
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy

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

# The rest of what chardet knows, such as the code pages of DOS and the old Mac, is more often a wrong guess.
_ENCODINGS = (
    *("utf-8", "utf-8-sig"),
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("iso8859-2", "koi8-r", "gb18030", "big5hkscs", "euc_jp"),
)
_SAMPLE_BYTES = 1 << 14
"""chardet weighs no more than this."""
_BAD_BYTE = re.compile("[\ud800-\udfff]")
"""What is left of a byte that could not be decoded."""
_NAME_ENCODING = "name the file's encoding with --encoding, or save it as UTF-8"
_COMPRESSED = {"gzip": rb"\x1f\x8b\x08", "lzma": rb"\xfd7zXZ\x00", "bz2": rb"BZh[1-9](?:1AY&SY|\x17rE8P)"}


def name_of(source: Source | IO[str]) -> str:
    """What to call an input in messages."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    return name if isinstance(name, str) else ""


@contextmanager
def opened(source: Source) -> Iterator[tuple[bytes, IO[bytes]]]:
    """Give an input's first bytes, and a stream of all of them, decompressed."""
    damage: tuple[type[Exception], ...] = (EOFError,)
    try:
        with ExitStack() as stack:
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            head, stream = stack.enter_context(_looking_ahead(source))
            for module, magic in _COMPRESSED.items():
                if re.match(magic, head):
                    damage += (import_module("zlib").error, import_module("lzma").LZMAError)
                    unpacked = stack.enter_context(import_module(module).open(stream))
                    head, stream = stack.enter_context(_looking_ahead(unpacked))
                    break
            yield head, stream
    except OSError as error:
        raise unreadable(error) from error
    except damage as error:
        raise InputError(f"the file is damaged or cut short ({error}): get a whole copy") from error


@contextmanager
def _looking_ahead(stream: Any) -> Iterator[tuple[bytes, IO[bytes]]]:
    with ExitStack() as stack:
        if isinstance(stream, io.RawIOBase):  # One read of a bare pipe may give less than it was asked for.
            stream = stack.enter_context(_borrowing(io.BufferedReader(stream)))
        stream = stack.enter_context(_borrowing(io.BufferedReader(stream, HEAD_BYTES)))
        yield stream.peek(), stream


@contextmanager
def _borrowing(wrapper: Any) -> Iterator[Any]:
    """Give a wrapper that leaves its stream open, since that may be the caller's."""
    try:
        yield wrapper
    finally:
        if not wrapper.closed:
            wrapper.detach()


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The bytes of a stream from `opened`, with random access: all but a plain file is copied to one."""
    below = getattr(stream, "raw", stream)
    if isinstance(below, io.BufferedReader | io.BytesIO | io.FileIO) and below.seekable():
        yield stream
        return
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy


@contextmanager
def decoded(head: bytes, stream: IO[bytes], encoding: str | None = None) -> Iterator[tuple[str, IO[str]]]:
    """Give as text what `opened` gave. Without `encoding`, chardet tells it from the head.

    A bad byte is left for `undecoded` to find, so that in a table it fails its row alone.
    """
    encoding = known_encoding(encoding) if encoding else _detected(head)
    try:
        with _borrowing(io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")) as text:
            yield head.decode(encoding, "replace"), text
    except UnicodeError as error:
        raise InputError(f"this is not valid {encoding}: {_NAME_ENCODING}") from error


def _detected(head: bytes) -> str:
    import chardet

    found = chardet.detect(
        _sample(head), max_bytes=_SAMPLE_BYTES, compat_names=False, include_encodings=_ENCODINGS
    )
    if found["encoding"] is None:
        raise InputError(f"this is not text ({found['mime_type']}): save it as plain text or as CSV")
    return found["encoding"]


def _sample(head: bytes) -> bytes:
    """The lines that show an encoding, since a table may open with pages of plain English.

    Where there are none, chardet says UTF-8, which is how such a table most often goes on.
    """
    showing = b"".join([line for line in head.splitlines(keepends=True) if not line.isascii()])
    # In a song the plain lines tell the language. UTF-16, with its zeros, cannot be cut at line feeds.
    return head if (showing and len(head) <= _SAMPLE_BYTES) or b"\0" in head[:200] else showing


def known_encoding(name: str) -> str:
    """`name`, if it is an encoding of text."""
    try:
        "a".encode(name, "surrogateescape")
    except (LookupError, ValueError) as error:
        raise InputError(f"no encoding is called {name!r}: give one such as utf-8, cp1252 or gbk") from error
    return name


def undecoded(text: str) -> InputError | None:
    """The error for text that holds a byte which could not be decoded."""
    if text.isascii() or not (bad := _BAD_BYTE.search(text)):
        return None
    before = text[max(0, bad.start() - 20) : bad.start()].rpartition("\n")[2]
    return InputError(f"what follows {before!r} is not in the encoding of the rest: {_NAME_ENCODING}")


def song_text(text: str) -> str:
    """One song's text as the parsers take it, with a line feed for every line end."""
    check_song_bytes(len(text))
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() and (bad := _BAD_BYTE.search(text)):
        raise malformed(text.count("\n", 0, bad.start()) + 1, f"this is not valid Unicode: {_NAME_ENCODING}")
    return text


def decode(data: bytes, encoding: str | None = None) -> str:
    """The `song_text` of a file's bytes."""
    with decoded(data[:HEAD_BYTES], io.BytesIO(data), encoding) as (_, text):
        return song_text(text.read(MAX_SONG_BYTES + 1))


def check_song_bytes(count: int) -> None:
    if count > MAX_SONG_BYTES:
        raise TooLongError(f"a song can take {MAX_SONG_BYTES >> 20} MB at most: give one song at a time")


def malformed(line: int, message: str) -> InputError:
    """The error for a fault at a 1-based line of the input."""
    return InputError(f"line {line}: {message}")


def unreadable(error: OSError) -> InputError:
    return InputError(f"cannot be read: {error.strerror or error}")


@contextmanager
def blaming(where: str) -> Iterator[None]:
    """Put `where` before the message of an InputError."""
    try:
        yield
    except InputError as error:
        if not where:
            raise
        raise type(error)(f"{where}: {error}") from error.__cause__

"""The table of formats, and how a file's name and content choose among them."""

import os
import re
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import NamedTuple

from songform.errors import InputError, OutputError

COMPRESSIONS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}


class Format(NamedTuple):
    """One file format."""

    name: str
    extensions: tuple[str, ...]
    """The first is the one to write."""
    media_type: str
    reads: bool = True
    writes: bool = True
    many: bool = False
    """Whether it is written as a table, with any number of songs in one file."""
    signature: str | None = None
    """A pattern that matches at the start of such a file, and of no other."""

    @property
    def module(self) -> ModuleType:
        return import_module(f"songform.formats.{self.name.replace('-', '_')}")


_TEXT, _JSON, _XML = "text/plain", "application/json", "application/xml"
_TXT = (".txt",)
_LINES = r"(?:.*\n){0,40}?"
_PROLOG = r"(?=<)(?s:.{0,2000}?)"
_CELL = r"""(?=(?:.*[,;\t])? ?"?(?i:{})"? ?(?:[,;\t]|\n))"""

# Signatures are tried in this order.
FORMATS = {
    format.name: format
    for format in (
        Format("text", (".txt", ".text"), _TEXT),
        Format(
            "jsonl", (".jsonl", ".ndjson"), "application/jsonl", many=True, signature=r'\{ *".*\} *\n\s*\S'
        ),
        Format("json", (".json",), _JSON, signature=r'(?:\[\s*)?\{\s*"'),
        Format("parquet", (".parquet",), "application/vnd.apache.parquet", many=True, signature=r"PAR1\x15"),
        Format(
            "audio",
            (".mp3", ".flac", ".m4a", ".ogg", ".oga", ".opus"),
            "application/octet-stream",
            writes=False,
            signature=r"ID3[\x02-\x04]|fLaC\x80?\x22|OggS\x02|[\x10-\x28]ftyp",
        ),
        Format("vtt", (".vtt",), "text/vtt", signature=r"WEBVTT\b"),
        Format("srt", (".srt",), "application/x-subrip", signature=r"(?:\d+ *\n)?\d+:\d\d:\d\d[,.]\d+ *-->"),
        Format("ass", (".ass", ".ssa"), "text/x-ssa", writes=False, signature=r"\[Script Info\]"),
        Format(
            "ttml",
            (".ttml", ".dfxp"),
            "application/ttml+xml",
            writes=False,
            signature=_PROLOG + r"<(?:\w+:)?tt[\s>]",
        ),
        Format(
            "openlyrics", (".xml",), _XML, signature=_PROLOG + r"<(?:\w+:)?song\s[^>]{0,500}openlyrics\.info"
        ),
        Format("opensong", (), _XML, writes=False, signature=_PROLOG + r"<song[\s>]"),
        Format("ultrastar", (), _TEXT, writes=False, signature=rf"(?=#\w+:){_LINES}#(?i:BPM):"),
        Format(
            "lrc",
            (".lrc", ".elrc"),
            _TEXT,
            signature=r"(?:[\[#].*\n\s*+){0,40}?(?:.*\n\s*+){0,2}?\[\d+:\d\d[\].:,]",
        ),
        Format(
            "csv",
            (".csv",),
            "text/csv",
            many=True,
            signature=r"(?:.*\n){0,3}?" + _CELL.format("lyrics?|text") + _CELL.format("id|title|artist|song"),
        ),
        Format("tsv", (".tsv", ".tab"), "text/tab-separated-values", many=True),
        Format(
            "chordpro",
            (".cho", ".chordpro", ".chopro", ".crd", ".pro", ".onsong"),
            _TEXT,
            signature=_LINES + r" *\{(?i:(?:t|title|artist) *:|start_of_|so[cvb]\b)",
        ),
        Format("whisper", (), _JSON, writes=False),
        Format("jams", (".jams",), _JSON, reads=False),
        Format("ace-step", _TXT, _TEXT, reads=False),
        Format("yue", _TXT, _TEXT, reads=False),
        Format("songgeneration", _TXT, _TEXT, reads=False),
        Format("diffrhythm", _TXT, _TEXT, reads=False),
    )
}

# Several formats go by these, so the content has the last word.
_LOOSE_EXTENSIONS = (".txt", ".xml", ".json")


def reader_named(name: str) -> Format:
    """The format called `name`, which must be one that can be read."""
    if name not in FORMATS or not FORMATS[name].reads:
        choices = ", ".join(format.name for format in FORMATS.values() if format.reads)
        raise InputError(f"cannot read the format {name!r}: choose one of {choices}")
    return FORMATS[name]


def writer_named(name: str) -> Format:
    """The format called `name`, which must be one that can be written."""
    if name not in FORMATS or not FORMATS[name].writes:
        choices = ", ".join(format.name for format in FORMATS.values() if format.writes)
        raise OutputError(f"cannot write the format {name!r}: choose one of {choices}")
    return FORMATS[name]


def format_for(path: str | os.PathLike[str]) -> Format | None:
    """The format that a file's extension stands for, looking past .gz, .xz and .bz2."""
    extension = _extension(path)
    return next((format for format in FORMATS.values() if extension in format.extensions), None)


def recognise(head: str | bytes, name: str = "") -> Format | None:
    """The format of a file that is called `name` and starts with `head`."""
    named = format_for(name) if name else None
    if named and named.reads and _extension(name) not in _LOOSE_EXTENSIONS:
        return named
    # Signatures are ASCII, which shows through in any encoding once the zero bytes are gone.
    text = head.replace(b"\0", b"").decode("latin-1") if isinstance(head, bytes) else head
    text = text.lstrip("\ufeff\xef\xbb\xbf\xfe\xff\r\n\t").replace("\r\n", "\n").replace("\r", "\n")
    for start in dict.fromkeys([text, text.lstrip()]):
        for format in FORMATS.values():
            if format.signature and re.match(format.signature, start):
                return format
    return named if named and named.reads else None


def _extension(path: str | os.PathLike[str]) -> str:
    name = PurePath(os.fspath(path).lower())
    return PurePath(name.stem).suffix if name.suffix in COMPRESSIONS else name.suffix

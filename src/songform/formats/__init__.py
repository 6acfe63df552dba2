"""Reading and writing lyrics files. Each format is one module and one row of `FORMATS`.

A format's module holds some of these, and is imported only when it is used:

- `parse(text, *, verbatim) -> Song` reads one song.
- `rows(stream, is_header) -> Rows` reads a table.
- `render(song) -> str` writes one song.
"""

from songform.formats.catalog import FORMATS, Format, format_for
from songform.formats.reading import parse, read, read_records, read_rows
from songform.formats.record import Record
from songform.formats.writing import arrange, render, write

__all__ = [
    "FORMATS",
    "Format",
    "Record",
    "arrange",
    "format_for",
    "parse",
    "read",
    "read_records",
    "read_rows",
    "render",
    "write",
]

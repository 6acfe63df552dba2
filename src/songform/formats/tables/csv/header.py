"""Finding the header of a CSV file, below any title rows, and the separator with it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from songform.errors import InputError
from songform.formats.source import malformed
from songform.formats.tables.columns import KNOWN, HeaderCheck, missing_columns, usual_names

TOP_LINES = 21
"""The header is among these."""
_SEPARATORS = ",;\t|"


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]
    is_spaced: bool
    """Whether a space follows every separator, as in "title, lyrics"."""
    is_quoted: bool

    @property
    def known_names(self) -> int:
        return len(KNOWN.intersection(usual_names(tuple(self.names)).values()))


def find_header(top: Sequence[str], check: HeaderCheck) -> Header:
    """The header among a table's first lines."""
    candidates = list(_candidates(top, check))
    if not candidates:
        raise InputError("the table is empty")
    header = max([each for each in candidates if not check(each.names)] or candidates, key=_likelihood)
    if problem := check(header.names):
        raise malformed(header.line, str(problem))
    return header


def starts_table(text: str) -> bool:
    """Whether this is a table of songs, and not a song with a line such as "Text, song, and a prayer"."""
    lines = io.StringIO(text).readlines()
    try:
        header = find_header(lines[:TOP_LINES], partial(missing_columns, expect=["lyrics"]))
    except InputError:
        return False
    # "title,lyrics" is a header and "Tune, lyrics, rhyme" is not. For "genre,lyrics" the rows below decide.
    width, signs = len(header.names), (not header.is_spaced) + (header.known_names >= 2)
    if width < 2 or signs != 1:
        return width >= 2 and signs == 2
    rows = _reader(lines[header.line :], header.separator)
    try:
        widths = [len(cells) for cells in islice(filter(any, rows), 10)]
    except csv.Error:
        return False
    return 3 * widths.count(width) > 2 * len(widths)


def _candidates(top: Sequence[str], check: HeaderCheck) -> Iterator[Header]:
    has_fitting = False
    for number, line in enumerate(top, 1):
        if has_fitting and line.count('"') % 2:
            return  # A cell of several lines starts here, so the header is above.
        if line.strip(_SEPARATORS + '"\r\n ') and not line.lower().startswith(("sep=", '"sep=')):
            for separator in _SEPARATORS:
                names = [name.strip() for name in next(_reader([line[:100_000]], separator))]
                is_spaced = not re.search(rf"[{separator}]\S", line)
                has_fitting = has_fitting or not check(names)
                yield Header(number, separator, names, is_spaced, '"' in line)


def _likelihood(header: Header) -> tuple[int, bool, int]:
    """A title such as "Lyrics" or "Lyrics,2024" has the wanted name too, but less else of a header."""
    filled = list(filter(None, header.names))
    return min(2, len(filled)), not any(map(str.isdigit, filled)), min(2, header.known_names)


def _reader(lines: Sequence[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)

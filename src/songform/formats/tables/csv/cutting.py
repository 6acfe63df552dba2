"""Cutting the lines of a CSV file into rows, so that a bad quote spoils its own row alone.

After such a quote a plain reader is out of step: it takes lyrics for rows, and rows for lyrics. What tells
them apart is that in lyrics a space follows a comma, and in a row it does not.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from songform.errors import InputError
from songform.formats.source import MAX_SONG_BYTES, malformed
from songform.formats.tables.csv.header import Header
from songform.song import MAX_LINES

_MAX_ROW_LINES = 400 * MAX_LINES
_MAX_SUNG_LINES = 4 * MAX_LINES
_ROW_LIMIT = f"{MAX_SONG_BYTES >> 20} MB or {_MAX_ROW_LINES:,} lines"
_BAD_QUOTE = 'a quote is not closed or not doubled in this row, up to line {last}: write " as ""'
_QUOTED = re.compile(r'"[^"]*"')


class Lines:
    """A stream's lines, which can be looked at before they are passed."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._ahead: list[str] = []
        self.passed = 0

    def ahead(self, first: int = 0) -> Iterator[str]:
        """The lines from the `first` that has not been passed, for as long as one row can be."""
        size = 0
        for index in range(first, first + _MAX_ROW_LINES):
            if index >= len(self._ahead) and not self._read():
                return
            yield self._ahead[index]
            if (size := size + len(self._ahead[index])) > MAX_SONG_BYTES:
                return

    def peek(self, count: int, first: int = 0) -> list[str]:
        return list(islice(self.ahead(first), count))

    def skip(self, count: int) -> None:
        del self._ahead[:count]
        self.passed += count

    def skip_blank(self, separator: str) -> bool:
        """Pass the empty rows ahead, of which a spreadsheet may save a million. Say whether more follows."""
        while self._ahead or self._read():
            if self._ahead[0].strip(separator + " \r\n"):
                return True
            self.skip(1)
        return False

    def _read(self) -> bool:
        line = self._stream.readline(MAX_SONG_BYTES + 1)
        if len(line) > MAX_SONG_BYTES:
            limit = f"a line can take {MAX_SONG_BYTES >> 20} MB at most: is this a table?"
            raise malformed(self.passed + len(self._ahead) + 1, limit)
        if line:  # Files that were joined end to end have a byte-order mark at each seam.
            self._ahead.append(line.lstrip("\ufeff"))
        return bool(line)


class Cutter:
    """Gives the cells of each row after its line number. An error stands in for a row with a bad quote."""

    def __init__(self, lines: Lines, header: Header, *, ends_with_lyrics: bool) -> None:
        self._lines, self._header, self._ends_with_lyrics = lines, header, ends_with_lyrics
        self._separator, self._width = header.separator, len(header.names)
        self._least = max([place for place, name in enumerate(header.names, 1) if name], default=1)
        is_plain_tsv = header.separator == "\t" and not header.is_quoted
        self._is_whisper = is_plain_tsv and header.names == ["start", "end", "text"]
        # Like a row are `7,Tide` and `7, "Salt`. Neither `Row, row,` nor `She said, ""Row` is.
        is_tight = header.separator == "," and not header.is_spaced
        between_cells = r',(?:\S| "(?!"))' if is_tight else re.escape(header.separator)
        self._is_like_a_row = re.compile(between_cells).search
        self._checked_to = 0

    def __iter__(self) -> Iterator[tuple[int, list[str] | InputError]]:
        while self._lines.skip_blank(self._separator):
            number = self._lines.passed + 1
            cells, length = self._cells_at(0)
            if cells is None or self._is_out_of_step(cells, length):
                length = self._next_row(1, _MAX_ROW_LINES)
                if self._lines.peek(1, length) and not self._starts_row(length):
                    raise malformed(number, f"this row has no end within {_ROW_LIMIT}: close its quote")
                yield number, InputError(_BAD_QUOTE.format(last=number + length - 1))
            else:
                yield number, cells
            self._lines.skip(length)

    def _cells_at(self, first: int) -> tuple[list[str] | None, int]:
        """The row that starts so many lines ahead, and how many lines it takes."""
        cells, length = (None, 1) if self._is_whisper else self._quoted_cells(self._lines.ahead(first))
        # Whisper and others quote nothing in TSV, so a line that is a whole row is one, whatever its quotes.
        if self._separator == "\t" and (cells is None or length > 1):
            lines = self._lines.peek(max(2, length), first)
            if self._is_whisper or all(line.count("\t") == self._width - 1 > 0 for line in lines):
                return lines[0].rstrip("\r\n").split("\t", self._width - 1), 1
        return cells, length

    def _quoted_cells(self, lines: Iterator[str]) -> tuple[list[str] | None, int]:
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, 1

    def _is_out_of_step(self, cells: list[str], length: int) -> bool:
        """Whether this row ends in the wrong place: lyrics follow it, up to a quote that closes nothing."""
        if self._lines.passed < self._checked_to or self._ends_plainly(cells, length):
            return False
        end = self._next_row(length, _MAX_SUNG_LINES)
        rest = "".join(self._lines.peek(end - length, length)).rstrip()
        self._checked_to = self._lines.passed + end
        has_end = end < length + _MAX_SUNG_LINES
        closes = (
            f'"{self._separator}' in rest.rpartition("\n")[2] + self._separator
        )  # `home"` or `home",1999`
        return has_end and closes and rest.count('"') % 2 == 1

    def _ends_plainly(self, cells: list[str], length: int) -> bool:
        """Whether there is no reason to look further ahead."""
        # A quote that was left open is closed by the next row's, if that ends its line: `7,Tide,"`.
        last, *after = self._lines.peek(4, length - 1)
        if length > 1 and last.rstrip().endswith(f'{self._separator}"') and self._starts_row(length - 1):
            return False
        following = next(filter(str.strip, after), "")
        # `Tide,` is a row without lyrics, or one whose opening quote is missing.
        is_bare_title = self._width == 2 and following.rstrip().partition(",")[1:] == (",", "")
        is_filled = self._least <= len(cells) <= self._width and bool(cells[self._least - 1])
        if is_filled and (is_bare_title or self._is_like_a_row(following)):
            return True
        return not self._ends_with_lyrics and self._is_whole(cells, self._lines.peek(length))

    def _next_row(self, first: int, most: int) -> int:
        """How many lines ahead the next whole row starts, from `first` on."""
        index = first
        for line in islice(self._lines.ahead(first), most):
            if (line.startswith('"') or self._is_like_a_row(line)) and self._starts_row(index):
                break
            index += 1
        return index

    def _starts_row(self, index: int) -> bool:
        cells, length = self._cells_at(index)
        before, *lines = self._lines.peek(length + 2, index - 1)
        if cells is None or not self._is_whole(cells, lines[:length]):
            return False
        # A sung "la,la" has two cells as well, and so has "last line,title". But rows stand among rows.
        neighbours = lines[1:] if self._ends_with_lyrics else [before]
        return length > 1 or all(self._is_like_a_row(line) or not line.strip() for line in neighbours)

    def _is_whole(self, cells: list[str], lines: list[str]) -> bool:
        """Whether these are a row's cells, with no sign of lyrics outside the quotes."""
        unquoted = _QUOTED.sub("", "".join(lines))
        is_prose = f"{self._separator} " in unquoted and not self._header.is_spaced
        return len(cells) >= self._least and not (any(cells[self._width :]) or is_prose or '"' in unquoted)

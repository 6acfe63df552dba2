"""Which songs need their lines found, and breaking them where the line model says."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from songform.lines.pieces import HINT, Unbroken
from songform.song import Line, Section, Song, check_size
from songform.text.cleaning.cutting import cut_at, joined, reworded
from songform.text.cleaning.repeats import marked
from songform.text.cleaning.suspects import suspects_among
from songform.text.tokens import has_words

_WIDE_SONG, _WIDE_LINE = 80, 250
"""No dev song's lines are this wide on average, and no line of one is that wide."""
_HAN = re.compile("[\u4e00-\u9fff]")
_STANZA = 3
"""Typed lines that mostly turn into this many or more were stanzas."""


def is_unbroken(song: Song) -> bool:
    """Whether some of a song's lines are plainly several: a paragraph, a stanza or a recogniser's segment."""
    if song.line_breaks != "given":
        return song.line_breaks == "segments"
    texts = [line.text for section in song.sections for line in section.lines]
    return bool(texts) and (_are_wide(texts) or _width(max(texts, key=len)) > _WIDE_LINE)


def _are_wide(texts: Sequence[str]) -> bool:
    return len(texts) == 1 or _width("".join(texts)) > _WIDE_SONG * len(texts)


def _width(text: str) -> int:
    """Its length in letters, of which a Chinese character is worth three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_HAN.findall(text))


class Flow(NamedTuple):
    """A song's lines run together into the one text that the line model reads."""

    song: Song
    anew: bool
    """Whether its own breaks are only evidence."""
    unbroken: Unbroken
    bounds: list[int]
    """Where in that text each of its lines starts, and where the last ends."""

    @classmethod
    def of(cls, song: Song, *, anew: bool = False) -> "Flow | None":
        """None for a song without a word."""
        lines, anew = song.lines, anew or song.line_breaks == "segments"
        # A break stays at a section's end, and around a line that carries a repeat mark or a translation.
        last = set(accumulate([len(section.lines) for section in song.sections]))
        breaks = [
            "\n" if not anew or at in last or any(map(_is_a_unit, lines[at - 1 : at + 1])) else HINT
            for at in range(1, len(lines) + 1)
        ]
        text = "".join([line.text + end for line, end in zip(lines, breaks, strict=True)])
        check_size(characters=len(text) - len(lines))
        if not has_words(text):
            return None
        bounds = list(accumulate([len(line.text) + 1 for line in lines], initial=0))
        return cls(song, anew, Unbroken(text, list(_pauses(lines, bounds))), bounds)

    def broken(self, starts: Mapping[int, float]) -> tuple[Song, dict[int, float]]:
        """The song with a line at each of the line model's `starts`.

        Also gives the model's hunches: for each line that it starts, the probability that a stanza does.
        """
        song, text, found = self.song, self.unbroken.text, self._found(list(starts))
        if not self.anew and len(found) == len(song.lines):
            return song, {}
        places = list(found)
        before = [bisect_left(places, bound) for bound in self.bounds]  # new lines before each old one
        lines = _with_marks(list(found.values()), set(song.lines))
        sections = tuple(_sections(song, lines, before, are_stanzas=not self.anew))
        removed = [it if it.after is None else it._replace(after=before[it.after]) for it in song.removed]
        hunches = {
            line: starts[at] for line, at in enumerate(places) if at in starts and text[at - 1] != "\n"
        }
        return replace(song, sections=sections, removed=tuple(removed), line_breaks="predicted"), hunches

    def _found(self, cuts: Sequence[int]) -> dict[int, Line]:
        """The new lines, by where in the text they start."""
        lines, text = self.song.lines, self.unbroken.text
        # Commas are separators, and so no part of the lines, if most breaks come at one without a space.
        comma = "," if sum([text[cut - 1] == "," for cut in cuts]) > 0.8 * max(len(cuts), 2) else ""
        everywhere = self.anew or _are_wide([line.text for line in lines])
        found: dict[int, Line] = {}
        for line, (start, end) in zip(lines, pairwise(self.bounds), strict=True):
            own = [cut - start for cut in cuts[bisect_left(cuts, start) : bisect_left(cuts, end - 1)]]
            parts = _parts(line, own, comma) if _may_break(line, everywhere) else [line]
            places = [start, *[start + cut for cut in own if cut]]
            if text[start - 1] == HINT and 0 not in own:
                places[0], upper = found.popitem()
                parts[0] = joined(upper, parts[0])
            found.update(zip(places, parts, strict=False))
        return found


def _is_a_unit(line: Line) -> bool:
    return bool(line.stands_for or line.translations)


def _may_break(line: Line, everywhere: bool) -> bool:
    """Among lines that are typed as such, only a paragraph is broken."""
    if everywhere:
        return not _is_a_unit(line) or _width(line.text) > _WIDE_SONG
    return _width(line.text) > _WIDE_LINE


def _with_marks(lines: list[Line], typed: set[Line]) -> list[Line]:
    """Read a repeat mark such as "(x2)" that now ends a line. Cleaning has seen those of typed lines."""
    suspects = set(suspects_among([line.text for line in lines]))
    return [marked(line) if at in suspects and line not in typed else line for at, line in enumerate(lines)]


def _pauses(lines: Sequence[Line], bounds: Sequence[int]) -> Iterator[tuple[int, float]]:
    """The silence before each word, or before each line that has no word times."""
    spans = [
        (bound + offset, start, end)
        for line, bound in zip(lines, bounds, strict=False)
        for offset, start, end in line.words or [(0, line.start, line.end)]
    ]
    for (_, _, end), (offset, start, _) in pairwise(spans):
        if start is not None and end is not None:
            yield offset, start - end


def _parts(line: Line, cuts: Sequence[int], comma: str) -> list[Line]:
    """`line` cut at these offsets, without the separators that stood there."""
    *parts, last = cut_at(line, [cut for cut in cuts if cut])
    parts = [reworded(part, part.text.rstrip(" /|").removesuffix(comma) or part.text) for part in parts]
    return [*parts, last]


def _sections(song: Song, found: list[Line], before: list[int], *, are_stanzas: bool) -> Iterator[Section]:
    """The song's sections with their new lines, or its stanzas if it was typed a stanza to a line."""
    first, *others = song.sections
    are_stanzas &= 2 * sum([end - start >= _STANZA for start, end in pairwise(before)]) > len(song.lines)
    if are_stanzas and not others and first == Section(first.lines):
        return (Section(tuple(found[start:end])) for start, end in pairwise(before))
    bounds = pairwise(accumulate([len(section.lines) for section in song.sections], initial=0))
    return (
        replace(section, lines=tuple(found[before[start] : before[end]]))
        for section, (start, end) in zip(song.sections, bounds, strict=True)
    )

"""Which songs need their lines found, and breaking them where the line model says."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from songform.lines.model import LineModel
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


def with_lines(song: Song, model: LineModel, *, anew: bool = False) -> tuple[Song, dict[int, float]]:
    """`song` with the line breaks that `model` adds. With `anew`, its own breaks are only evidence.

    Also gives the model's hunches: for each line that it starts, the probability that a stanza starts too.
    """
    lines, anew = song.lines, anew or song.line_breaks == "segments"
    # A break stays at a section's end, and around a line that carries a repeat mark or a translation.
    last = set(accumulate([len(section.lines) for section in song.sections]))
    stays = [
        not anew or at in last or any(map(_is_a_unit, lines[at - 1 : at + 1]))
        for at in range(1, len(lines) + 1)
    ]
    text = "".join([line.text + ("\n" if firm else HINT) for line, firm in zip(lines, stays, strict=True)])
    check_size(characters=len(text) - len(lines))
    if not has_words(text):
        return song, {}
    bounds = list(accumulate([len(line.text) + 1 for line in lines], initial=0))
    stanza_at = model.line_starts(Unbroken(text, list(_pauses(lines, bounds))))
    cuts = list(stanza_at)

    # Commas are separators, and so no part of the lines, if most breaks come at one without a space.
    comma = "," if sum([text[cut - 1] == "," for cut in cuts]) > 0.8 * max(len(cuts), 2) else ""
    everywhere = anew or _are_wide([line.text for line in lines])
    found: list[Line] = []
    starts: list[int] = []  # where in the text each of `found` does
    before = []  # for each of the song's lines, how many of `found` start before it
    for index, (line, (start, end)) in enumerate(zip(lines, pairwise(bounds), strict=True)):
        own = [cut - start for cut in cuts[bisect_left(cuts, start) : bisect_left(cuts, end - 1)]]
        parts = _parts(line, own, comma) if _may_break(line, everywhere) else [line]
        places = [start, *[start + cut for cut in own if cut]][: len(parts)]
        before.append(len(found))
        if index and not stays[index - 1] and 0 not in own:
            parts[0], places[0] = joined(found.pop(), parts[0]), starts.pop()
        found += parts
        starts += places
    before.append(len(found))

    if not anew and len(found) == len(lines):
        return song, {}
    removed = [it if it.after is None else it._replace(after=before[it.after]) for it in song.removed]
    sections = _sections(song, _with_marks(found, set(lines)), before, are_stanzas=not anew)
    hunches = {
        line: stanza_at[at] for line, at in enumerate(starts) if at in stanza_at and text[at - 1] != "\n"
    }
    return replace(song, sections=tuple(sections), removed=tuple(removed), line_breaks="predicted"), hunches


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

"""What a song's own breaks, headers, repeat marks and times tell the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise

import numpy as np

from songform.errors import InputError
from songform.song import LABELS, Aside, Line, Section, Song, check_size
from songform.structure.model import INSIDE, START, UNKNOWN, Given

LONG_BLOCK = 10
"""In a song that is not divided, a longer block may be split. Nine in ten dev stanzas are no longer."""


@dataclass(frozen=True, slots=True)
class Outline:
    """A song as the model sees it: its repeat marks written out, with what is given about each line."""

    song: Song
    lines: list[Line]
    texts: list[str]
    bounds: list[int]
    """Where in `lines` each of the song's sections starts, and where the last ends."""
    given: Given
    hunches: dict[int, float]
    """For each of `lines` that the line model started, its probability that a section starts there."""


def outline(song: Song, *, keep_borders: bool = False, hunches: Mapping[int, float] | None = None) -> Outline:
    """Write out `song`, and mark where the model may add borders: nowhere, with `keep_borders`.

    `hunches` go by the index in `song.lines`.
    """
    lines: list[Line] = []
    bounds = [0]
    for index in range(len(song.sections)):
        lines += song.sung(index)
        bounds.append(len(lines))
        check_size(lines=len(lines))
    if not lines:
        raise InputError("there are no sung lines: give the words of a song")
    texts = [line.text for line in lines]
    check_size(characters=sum(map(len, texts)))

    borders, labels = [INSIDE] * len(lines), np.zeros(len(lines), np.int32)
    blocks = [section for section in song.sections if section.lines]
    closed = keep_borders or _is_divided(blocks)
    # What is sung again elsewhere stays one section, so that its repeat marks keep their meaning.
    originals = {section.repeats for section in song.sections if not section.lines}
    for index, (section, (start, end)) in enumerate(zip(song.sections, pairwise(bounds), strict=True)):
        if start == end:
            continue
        whole = closed or index in originals or section.times > 1 or not section.lines
        is_open = not whole and (end - start > LONG_BLOCK or (len(blocks) == 1 and not section.label))
        if is_open:
            for at, line in zip(typed_starts(section, start), section.lines, strict=True):
                if not (line.stands_for and _leans_on_lines_above(line)):
                    borders[at] = UNKNOWN
        borders[start] = START
        if section.label in LABELS:
            labels[start : start + 1 if is_open else end] = 1 + LABELS.index(section.label)
    borders[0] = UNKNOWN  # the song's start is no news
    starts = [line.start for line in lines]
    given = Given(np.array(borders, np.int32), labels, starts)
    return Outline(song, lines, texts, bounds, given, _as_sung(hunches, song, bounds) if hunches else {})


def _as_sung(hunches: Mapping[int, float], song: Song, bounds: Sequence[int]) -> dict[int, float]:
    places = list(chain.from_iterable(map(typed_starts, song.sections, bounds)))
    return {places[line]: hunch for line, hunch in hunches.items()}


def _is_divided(blocks: Sequence[Section]) -> bool:
    """Whether these are a song's stanzas, and not a flat song with a stray break or a lone header."""
    sizes = [len(block.lines) for block in blocks]
    is_meant = len(blocks) > 2 or (len(blocks) == 2 and all(block.label or block.name for block in blocks))
    # Only 3 of the 5,040 divided dev songs have so nearly all their lines in one long stanza.
    return is_meant and not (max(sizes) > 24 and max(sizes) >= 0.9 * sum(sizes))


def _leans_on_lines_above(line: Line) -> bool:
    """Whether a marked line repeats others, as "(Repeat last line)" does, and so must stay with them."""
    return line.stands_for[0].text not in line.text


def typed_starts(section: Section, first: int) -> Sequence[int]:
    """Where each line of `section` starts once repeat marks are written out, if it starts at `first`."""
    if not section.has_marked_lines:
        return range(first, first + len(section.lines))
    return list(accumulate([len(line.stands_for) or 1 for line in section.lines[:-1]], initial=first))


def flattened(song: Song) -> Song:
    """`song` without its breaks and headers. A section's repeat mark is a header, so it is written out."""
    lines: list[Line] = []
    asides: tuple[Aside, ...] = ()
    for index, section in enumerate(song.sections):
        if own := section.lines if section.lines and section.times == 1 else song.sung(index):
            lines += own[0]._replace(asides=asides + own[0].asides), *own[1:]
            asides = ()
        asides += section.asides
        check_size(lines=len(lines))
    return replace(song, sections=(Section(tuple(lines), asides=asides),))

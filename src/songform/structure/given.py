"""What a song's own breaks, headers, repeat marks and times tell the model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from songform.errors import InputError
from songform.song import LABELS, Line, Section, Song, check_size
from songform.structure.model import INSIDE, START, UNKNOWN, Given

LONG_BLOCK = 10
"""In a song that is not divided, a longer block may be split. Nine in ten dev stanzas are no longer."""
_BREATH, _LONG_PAUSE, _PAUSE_ODDS = 0.5, 2.0, 6.0
"""Past a breath, each long pause (in seconds) multiplies the odds of a border by this, twice at most."""


@dataclass(frozen=True, slots=True)
class Outline:
    """A song as the model sees it: its repeat marks written out, with what is given about each line."""

    song: Song
    lines: list[Line]
    texts: list[str]
    bounds: list[int]
    """Where in `lines` each of the song's sections starts, and where the last ends."""
    given: Given


def outline(song: Song, *, keep_borders: bool = False) -> Outline:
    """Write out `song`, and mark where the model may add borders: nowhere, with `keep_borders`."""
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
            for at in typed_starts(section, start):
                borders[at] = UNKNOWN
        borders[start] = START
        if section.label in LABELS:
            labels[start : start + 1 if is_open else end] = 1 + LABELS.index(section.label)
    borders[0] = UNKNOWN  # the song's start is no news
    return Outline(song, lines, texts, bounds, Given(np.array(borders, np.int32), labels))


def _is_divided(blocks: Sequence[Section]) -> bool:
    """Whether these are a song's stanzas, and not a flat song with a stray break or a lone header."""
    sizes = [len(block.lines) for block in blocks]
    is_meant = len(blocks) > 2 or (len(blocks) == 2 and all(block.label or block.name for block in blocks))
    # Only 3 of the 5,040 divided dev songs have so nearly all their lines in one long stanza.
    return is_meant and not (max(sizes) > 24 and max(sizes) >= 0.9 * sum(sizes))


def typed_starts(section: Section, first: int) -> Sequence[int]:
    """Where each line of `section` starts once repeat marks are written out, if it starts at `first`."""
    if not section.has_marked_lines:
        return range(first, first + len(section.lines))
    return list(accumulate([len(line.stands_for) or 1 for line in section.lines[:-1]], initial=first))


def flattened(song: Song) -> Song:
    """`song` without its breaks and headers. A section's repeat mark is a header, so it is written out."""
    lines: list[Line] = []
    for index, section in enumerate(song.sections):
        lines += section.lines if section.lines and section.times == 1 else song.sung(index)
        check_size(lines=len(lines))
    return replace(song, sections=(Section(tuple(lines)),))


def with_pauses(borders: list[float], lines: Sequence[Line]) -> list[float]:
    """Raise the odds of a border before each line that follows an unusually long pause."""
    if len(lines) < 3 or any(line.start is None for line in lines):
        return borders
    starts, ends = np.array([(line.start, line.end) for line in lines], float).T
    waits = starts[1:] - ends[:-1]
    if not np.isnan(waits).any() and (waits > _BREATH).any():
        waits -= np.percentile(waits, 60)
    else:  # the file shows no silences, so take half the time that a line's length does not explain
        steps, sizes = np.diff(starts), np.array([len(line.text) or 1 for line in lines[:-1]])
        waits = (steps - np.maximum(sizes * np.median(steps / sizes), np.percentile(steps, 60))) / 2
    excess = np.array([0, *np.maximum(waits[:-1] - _BREATH, 0), 0])  # a last line is often held back
    raised = np.array(borders) * _PAUSE_ODDS ** np.minimum(excess / _LONG_PAUSE, 2)
    return (raised / (raised + 1 - borders)).tolist()  # type: ignore[no-any-return]

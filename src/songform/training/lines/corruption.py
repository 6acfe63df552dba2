"""Songs with their line breaks taken out, in the ways that data sets, web pages and recognisers do it."""

import re
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from songform.evaluation.examples import Example, bare_line
from songform.lines.pieces import HINT, Unbroken
from songform.training.mishearing import misheard

_SEPARATORS = (",", ",", ", ", ", ", " / ", " / ", "/", " | ", ". ", "; ", "  ")
_UNSPACED_SEPARATORS = ("，", "，", "。", "、", "\u3000", " / ", ",")
_STANZA_A_LINE = 0.07
_STEADY = 0.7
"""The share of transcripts whose segments are all about as long, and not of random lengths."""
_WORD = re.compile(r"\S+")


class Corrupted(NamedTuple):
    song: Unbroken
    line_starts: list[int]
    """The offset in the song's text of each line but the first."""
    stanza_starts: list[int]


def joined(song: Example) -> Corrupted:
    """The song as it is typed, with a space in place of every line break."""
    return _assembled(song, song.lines, [" "] * len(song.lines))


def corrupted(song: Example, random: np.random.Generator) -> Corrupted:
    """The song in a form that is drawn at random. Bare words are the hardest, and so the commonest."""
    form, case = random.random(2)
    if form < 0.14:
        return _transcribed(song, random)
    lines, separator = song.lines, " "
    is_unspaced = song.language in ("zh", "ja")
    if form < 0.2 or (is_unspaced and form < 0.5):
        separator = str(random.choice(_UNSPACED_SEPARATORS if is_unspaced else _SEPARATORS))
    elif form < 0.235:
        separator = ""
    if form > 0.36 or (separator and case < 0.06):
        lines = list(map(bare_line, lines))
    elif separator and case < 0.2:
        lines = list(map(str.upper if case < 0.08 else str.lower, lines))

    separators = [separator] * len(lines)
    if random.random() < _STANZA_A_LINE:
        for border in song.borders:
            separators[border - 1] = "\n"
    return _assembled(song, lines, separators)


def _assembled(song: Example, lines: list[str], separators: list[str]) -> Corrupted:
    parts = [*map(str.__add__, lines[:-1], separators), lines[-1]]
    starts = list(accumulate(map(len, parts[:-1])))
    return Corrupted(Unbroken("".join(parts)), starts, [starts[border - 1] for border in song.borders])


def _steady_ends(lines: list[str], borders: list[int], random: np.random.Generator) -> NDArray[np.bool_]:
    """Which lines end a segment, if those are couplets, or are filled up to about one length."""
    in_couplets, length = random.random() < 0.5, random.uniform(25, 70)
    ends, count, size = [], 0, 0
    for index, line in enumerate(lines, 1):
        count, size = count + 1, size + len(line)
        is_full = count >= 2 if in_couplets else size >= length
        ends.append((is_full or index in borders) != (random.random() < 0.08))
        count, size = (0, 0) if ends[-1] else (count, size)
    return np.array(ends)


def _transcribed(song: Example, random: np.random.Generator) -> Corrupted:
    """As a recogniser gives it. Each song draws how far its capitals, marks and segments follow its lines."""
    capitals, marks, is_bare, is_timed, segmenting = random.random(5)
    lines = misheard(song.lines, random)
    # A segment ends at some line ends, nearly always at a stanza's, and now and then inside a line.
    ends = random.random(len(lines)) < random.uniform(0.25, 1.1)
    ends[np.array(song.borders, int) - 1] |= random.random(len(song.borders)) < 0.85
    if segmenting > 1 - _STEADY:
        ends = _steady_ends(lines, song.borders, random)
    for index, (capital, mark) in enumerate(random.random((len(lines), 2))):
        line = re.sub(r'[()"]|[,.;:]+$', "", lines[index]) or lines[index]
        if index and not ends[index - 1] and capital > 1.6 * capitals - 0.4 and line[:2] not in ("I ", "I'"):
            line = line[0].lower() + line[1:]
            lines[index - 1] += "," * bool(mark < marks and lines[index - 1][-1].isalnum())
        lines[index] = line + "." * bool(ends[index] and mark < 3 * marks - 2 and line[-1].isalnum())
    if is_bare < 0.15:
        lines = list(map(bare_line, lines))
    whole = _assembled(song, lines, [" "] * len(lines))

    text = list(whole.song.text)
    words = np.array([word.start() for word in _WORD.finditer(whole.song.text)][1:], int)
    starts_line, starts_stanza = np.isin(words, whole.line_starts), np.isin(words, whole.stanza_starts)
    hinted = np.isin(words, np.array(whole.line_starts, int)[ends[:-1]])
    hinted |= random.random(len(words)) < random.exponential(0.012)
    if segmenting < 0.06:  # or the text was wrapped at a margin, which says nothing
        hinted = np.diff(words // random.integers(30, 100), prepend=0) > 0
    for offset in words[hinted]:
        text[offset - 1] = HINT

    pauses = []
    if is_timed < 0.75 and segmenting >= 0.06:
        # Word times are rough: most gaps have no pause, and a recogniser ends its segments at long ones.
        odds = np.where(starts_line, np.where(hinted, 0.7, 0.3), np.where(hinted, 0.3, 0.025))
        paused = random.random(len(words)) < odds * random.uniform(0.3, 1.6) + 0.3 * starts_stanza
        seconds = random.lognormal(-1.2 + 0.6 * starts_line + 0.8 * starts_stanza, 0.9) * paused
        known = hinted | (is_timed < 0.55)  # without word times, only the pauses between segments are
        pauses = list(zip(words[known].tolist(), seconds[known].tolist(), strict=True))
    return whole._replace(song=Unbroken("".join(text), pauses))

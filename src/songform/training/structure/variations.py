"""Songs as people really have them, made from songs as lyrics sites have them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from songform.evaluation.examples import Example
from songform.training.mishearing import misheard

_SPARSE, _SHUFFLED, _EXCERPT, _CUT, _ONCE = 0.35, 0.3, 0.02, 0.12, 0.28
_BARE, _MISHEARD = 0.12, 0.04
_REMADE = 0.45
_TIMED_COPIES, _UNTIMED, _LENT_TIMES = 2, 0.25, 0.04


def varied(
    songs: Sequence[Example], remade: Mapping[int, Example], random: np.random.Generator
) -> Iterator[Example]:
    """One epoch's versions of the songs. `remade` has another version of some, by their index."""
    timed = [song for song in songs if song.starts]
    for index, song in enumerate(songs):
        # A long song with few stanzas has often lost some of its breaks, so it is seen less.
        if len(song.stanzas) < 5 and sum(map(len, song.stanzas)) >= 30 and random.random() > _SPARSE:
            continue
        if index in remade and random.random() < _REMADE:
            yield _reworded(remade[index], random)
            continue
        for _ in range(_TIMED_COPIES if song.starts else 1):  # timed songs are few
            yield _reworded(_retimed(_rearranged(song, random), timed, random), random)


def _rearranged(song: Example, random: np.random.Generator) -> Example:
    shuffled, shortened = random.random(2)
    if shortened > 1 - _ONCE:
        return song.written_once()
    order = list(range(len(song.stanzas)))
    if shuffled < _SHUFFLED and not song.starts:  # the pause after a verse belongs to its place
        verses = [index for index in order if song.labels[index] == "verse"]
        for index, other in zip(verses, random.permutation(verses), strict=True):
            order[index] = other
    if shortened < _EXCERPT:  # people also paste a stanza or two, which must not be shredded
        order = order[random.integers(len(order)) :][: random.integers(1, 3)]
    elif shortened < _CUT and len(order) > 5:
        del order[random.integers(len(order))]
    return song.rearranged(order)


def _reworded(song: Example, random: np.random.Generator) -> Example:
    draw = random.random()
    if draw < _MISHEARD:
        song = song.with_lines(misheard(song.lines, random))
    return song.bare() if _MISHEARD / 2 < draw < _BARE else song


def _retimed(song: Example, timed: Sequence[Example], random: np.random.Generator) -> Example:
    draw = random.random()
    if song.starts:
        pace = random.uniform(0.6, 1.2)
        return replace(song, starts=() if draw < _UNTIMED else tuple([it * pace for it in song.starts]))
    if timed and draw < _LENT_TIMES:
        return _with_times_of(song, timed[int(random.integers(len(timed)))], random)
    return song


def _with_times_of(song: Example, lender: Example, random: np.random.Generator) -> Example:
    """Let lines take as long as the lender's do, so that times are learned in every language and style."""

    def described(it: Example) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """For each line but the last: whether it ends a stanza, and how its length bears on its time."""
        sizes = np.array([len(line) + 5 for line in it.lines[:-1]])
        return np.isin(np.arange(1, len(sizes) + 1), it.borders), np.sqrt(sizes / sizes.mean())

    if not (song.borders and lender.borders):
        return song
    (ends, sizes), (lent_ends, lent_sizes) = described(song), described(lender)
    lent = np.diff(lender.starts) / lent_sizes * random.uniform(0.5, 1.1)
    steps = random.choice(lent if lent_ends.all() else lent[~lent_ends], len(ends))
    steps[ends] = random.choice(lent[lent_ends], ends.sum())
    return replace(song, starts=(0.0, *(steps * sizes).cumsum().tolist()))

"""What the default genre network is told about a song: its words, and nothing of how they were typed.

- `words`, `word_counts` (distinct words,): vocabulary numbers, 0 for the unknown ones, and their counts.
- `pairs`, `pair_counts` (distinct pairs,): the same for neighbouring words, hashed below PAIRS.
- `shape` (SHAPE,): its length, its variety, how it repeats and how it rhymes.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from songform.text.tokens import Indices, Tokens, Vocabulary, mix, offsets, run_sums

PAIRS, SHAPE = 1 << 18, 22
_PAIRED_WORDS = 3_000
"""Only the commonest words form pairs: rarer pairs would fill the hashed table with noise."""


class Features:
    """Turns songs into the network's inputs, given a vocabulary with the commonest word first."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._vocabulary = Vocabulary(settings["vocabulary"].split())

    def __call__(self, tokens: Tokens) -> Iterator[dict[str, NDArray[Any]]]:
        numbers, songs = self._vocabulary(tokens.words), len(tokens.songs)
        common = (numbers > 0) & (numbers <= _PAIRED_WORDS)
        paired = np.flatnonzero(common[:-1] & common[1:] & (tokens.word_lines[:-1] == tokens.word_lines[1:]))
        hashed = (numbers[paired] * _PAIRED_WORDS + numbers[paired + 1]).view(np.uint32) * np.uint32(
            0x9E3779B1
        )

        words, word_counts, word_bounds = _count(numbers, tokens.word_songs, songs)
        pairs, pair_counts, pair_bounds = _count(
            hashed // ((1 << 32) // PAIRS), tokens.word_songs[paired], songs
        )
        shapes = _shapes(tokens, words, word_counts, word_bounds)
        for song in range(songs):
            own_words, own_pairs = slice(*word_bounds[song : song + 2]), slice(*pair_bounds[song : song + 2])
            yield {
                "words": words[own_words],
                "word_counts": word_counts[own_words],
                "pairs": pairs[own_pairs],
                "pair_counts": pair_counts[own_pairs],
                "shape": shapes[song],
            }


def _count(
    terms: NDArray[np.integer], owners: Indices, songs: int
) -> tuple[Indices, NDArray[np.float32], Indices]:
    """Each song's distinct terms, how often each occurs, and where each song's start."""
    keys, counts = np.unique(owners << 32 | terms, return_counts=True)
    return keys & 0xFFFFFFFF, counts.astype(np.float32), np.searchsorted(keys, np.arange(songs + 1) << 32)


def _shapes(
    tokens: Tokens, words: Indices, counts: NDArray[np.float32], bounds: Indices
) -> NDArray[np.float32]:
    sizes = np.diff(tokens.song_lines)
    owners = np.arange(len(sizes)).repeat(sizes)
    lines, total = np.maximum(sizes, 1), np.maximum(np.diff(tokens.song_words), 1)
    distinct, lengths = np.maximum(np.diff(bounds), 1), np.diff(tokens.line_words)

    def echoes(keys: NDArray[Any], gap: int) -> NDArray[np.float64]:
        """The share of lines whose key comes again `gap` lines on."""
        again = (keys[gap:] == keys[:-gap]) & (owners[gap:] == owners[:-gap])
        return np.bincount(owners[gap:][again], minlength=len(sizes)) / lines

    whole = np.diff(offsets(tokens.words.view(np.intp))[tokens.line_words])
    last = np.append(np.uint64(0), tokens.words)[tokens.line_words[1:]]
    letters = np.append([0, 0], tokens.letters).view(np.uint64)
    ends = tokens.word_letters[tokens.line_words[1:]]
    rhyme = mix(letters[ends], letters[ends + 1])
    _, sung, sung_bounds = _count(whole >> 8 & 0xFFFFFFFF, owners, len(sizes))
    distinct_lines = np.maximum(np.diff(sung_bounds), 1)
    mean = total / lines
    columns = [
        *np.log([lines, total, distinct, distinct_lines, mean]),
        distinct_lines / lines,
        distinct / total,
        np.sqrt(np.maximum(run_sums(lengths**2, tokens.song_lines) / lines - mean**2, 0)) / mean,
        np.diff(tokens.word_letters[tokens.song_words]) / total,
        np.log(np.maximum(run_sums(counts.astype(np.intp) ** 2, bounds), 1) / total**2),
        np.log(np.maximum(run_sums(sung.astype(np.intp) ** 2, sung_bounds), 1) / lines),
        run_sums(counts == 1, bounds) / distinct,
        run_sums(words > _PAIRED_WORDS, bounds) / distinct,
        run_sums(words < 200, bounds) / distinct,
        *(echoes(whole, gap) for gap in (1, 2, 4)),
        *(echoes(last, gap) for gap in (1, 2)),
        *(echoes(rhyme, gap) - echoes(last, gap) for gap in (1, 2, 3)),
    ]
    return np.ascontiguousarray(np.array(columns, np.float32).T)

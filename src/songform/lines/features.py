"""What the line network is told about each piece of a song, and about the gap that follows it.

A song's n pieces are filled up with zeros to a multiple of BLOCK. Each array has a leading axis of 1,
along which training stacks songs. No step compares all pairs of pieces, so the cost grows with n.

- `words` (n,): the piece's last word: 0 for none, 1 for an unknown word, then the vocabulary.
- `endings` (n,), `sounds` (n, 2) and `affixes` (n, 3): the `WordParts` of that word.
- `word_pairs` (n,): the piece paired with the next one, hashed.
- `facts` (n, FACTS): its size and place, the marks and the pause after it, and the repeats around it.
- `echoes` (n, 2 * REACH + 1): which of the pieces around it are the same.
- `groups` (n, GROUPS): the first piece that shares with it the gap's two words, the word, the next word,
  and the song; and `shares` (n, GROUPS): one over the size of each of those groups.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from songform.lines.pieces import HINTED, SLASH, Pieces, Unbroken
from songform.text.tokens import Hashes, Indices, Kind, Tokens, Vocabulary, bucketed, mix, offsets

BLOCK, REACH, GROUPS, FACTS = 32, 20, 4, 73
WORD_PAIRS = 1 << 16
_MARKS = np.array([*[1 << kind for kind in range(Kind.APOSTROPHE, Kind.DIGIT)], HINTED, SLASH])
_RUNS = (1, 2, 3, 4, 6, 10)
"""The lengths of the runs of pieces whose repeats are counted. Each is the sum of two shorter ones."""
_RUNS_AT_GAP = [
    (run, start)
    for run, length in enumerate(_RUNS)
    for start in sorted({1 - length, 1, *([0, 2 - length] if length in (2, 3, 4) else [])})
]
"""Where the runs that are told start, from the gap's piece. The short ones that cross the gap are too."""


class Features:
    """Turns a song into the network's inputs, given a vocabulary."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._vocabulary = Vocabulary(settings["vocabulary"].split())

    def __call__(self, song: Unbroken, pieces: Pieces) -> dict[str, NDArray[Any]]:
        count, spans = len(pieces), zip(pieces.starts.tolist(), pieces.ends.tolist(), strict=True)
        # The last, extra word is there for a piece that loses its only letter when Unicode is composed.
        tokens = Tokens([[*[song.text[start:end] for start, end in spans], "0"]])
        last = tokens.line_words[1:-1] - 1
        whole = np.diff(offsets(tokens.words.view(np.intp))[tokens.line_words[:-1]]).view(np.uint64)
        following = np.append(whole[1:], np.uint64(0))
        pairs = mix(whole, following)
        firsts, counts = _alike(np.array([pairs, whole, following, np.zeros_like(whole), *_runs(whole)]))

        gaps = _gaps(song, pieces)
        facts = [
            gaps,
            (2 * np.sqrt(gaps.mean(1, keepdims=True))).repeat(count, 1),  # how this song is typed
            _sizes(tokens, pieces),
            _repeats(counts[GROUPS:]),
        ]
        same, nothing = firsts[1].astype(np.int32), np.full(REACH, -1, np.int32)
        around = sliding_window_view(np.concatenate([nothing, same, nothing]), 2 * REACH + 1)
        arrays = {
            "words": self._vocabulary(tokens.words[last]) + 1,
            **tokens.parts(last)._asdict(),
            "word_pairs": bucketed(pairs, WORD_PAIRS),
            "facts": np.concatenate(facts, dtype=np.float32).T,
            "echoes": around == same[:, None],
            "groups": firsts[:GROUPS].T,
            "shares": 1 / counts[:GROUPS].T.astype(np.float32),
        }
        return {name: _filled_up(array) for name, array in arrays.items()}


def _filled_up(array: NDArray[Any]) -> NDArray[Any]:
    filled = np.zeros((1, len(array) + -len(array) % BLOCK, *array.shape[1:]), array.dtype)
    filled[0, : len(array)] = array
    return filled


def _alike(hashes: Hashes) -> tuple[Indices, Indices]:
    """For each hash in each row: the first that equals it, and how many do."""
    order = hashes.argsort(1)
    cells = (order + hashes.shape[1] * np.arange(len(hashes))[:, None]).ravel()
    ordered, is_new = hashes.take(cells), np.ones(len(cells) + 1, bool)
    is_new[1:-1] = ordered[1:] != ordered[:-1]
    is_new[:: hashes.shape[1]] = True
    bounds = np.flatnonzero(is_new)
    sizes = np.diff(bounds)
    firsts, counts = np.empty((2, len(cells)), np.intp)
    firsts[cells] = np.minimum.reduceat(order.ravel(), bounds[:-1]).repeat(sizes)
    counts[cells] = sizes.repeat(sizes)
    return firsts.reshape(hashes.shape), counts.reshape(hashes.shape)


def _gaps(song: Unbroken, pieces: Pieces) -> NDArray[np.float32]:
    """(facts, pieces) what stands between each piece and the next, and how the two are typed."""
    following = np.append(pieces.starts[1:], len(song.text))
    spaces = offsets(pieces.kinds == Kind.SPACE.value)
    timed, pauses = np.zeros((2, len(pieces)))
    if song.pauses:
        places, seconds = np.transpose(song.pauses)
        gap = pieces.gaps_at(places)
        starts_piece = (gap >= 0) & (places <= following[gap])
        timed[gap[starts_piece]], pauses[gap[starts_piece]] = 1, seconds[starts_piece].clip(0, 8)
    rows = [
        pieces.kinds[following - 1] == Kind.SPACE.value,
        spaces[following] - spaces[pieces.ends] > 1,
        pieces.capitals[following],
        pieces.capitals.take(following + 1, mode="clip"),
        pieces.capitals[pieces.starts],
        pieces.capitals[pieces.ends - 1],
        timed,
        np.minimum(pauses * 4, 1),
        np.log1p(pauses),
    ]
    return np.concatenate([pieces.marks & _MARKS[:, None] > 0, rows], dtype=np.float32)


def _sizes(tokens: Tokens, pieces: Pieces) -> list[NDArray[Any]]:
    before = np.arange(len(pieces))
    letters = np.diff(tokens.word_letters[tokens.line_words[:-1]])
    syllables = tokens.syllables[:-1]
    return [
        np.minimum(syllables, 16) / 2,
        np.log1p(syllables),
        np.log1p(letters) - 1.5,
        np.log1p(np.minimum(np.diff(tokens.line_words[:-1]), 30)) - 0.7,
        pieces.ends - pieces.starts > letters,  # an apostrophe tells "we'll" from "well"
        pieces.kinds[pieces.starts] == Kind.IDEOGRAPH.value,
        before / len(pieces) * 2 - 1,
        np.full(len(pieces), np.log(min(len(pieces), 1_000) / 250)),
    ]


def _runs(hashes: Hashes) -> list[Hashes]:
    """For each length, a hash of the run from each piece on. One that is cut short is like no other."""
    runs = {1: np.append(hashes, np.arange(_RUNS[-1], dtype=np.uint64))}
    for shorter, length in pairwise(_RUNS):
        rest = runs[length - shorter][shorter:]
        runs[length] = mix(runs[shorter][: len(rest)], rest[: len(runs[shorter])])
    return [run[: len(hashes)] for run in runs.values()]


def _repeats(counts: Indices) -> list[NDArray[Any]]:
    """How often the runs that end at each gap, start at it and cross it come in the song."""
    reach, pieces = _RUNS[-1], counts.shape[1]
    times = np.zeros((len(_RUNS), reach + pieces + 1), np.float32)
    times[:, reach:-1] = np.log(np.minimum(counts, 30))
    return [times[run, reach + start :][:pieces] for run, start in _RUNS_AT_GAP]

"""Word and rhyme vectors, counted from the training songs and then frozen.

An embedding for every word that is trained on borders learns the songs by heart. These see no
borders, so rare words can be used without that risk.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from sklearn.utils.extmath import randomized_svd

from songform.evaluation.corpus import Example
from songform.structure.features import ENDINGS, endings, last_words
from songform.text.tokens import Indices, Tokens, Vocabulary
from songform.training.vocabulary import tokenised


def count_vectors(
    songs: Sequence[Example], vocabulary: list[str], width: int
) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """A row for each of (none, unknown, *vocabulary) and for each ending, as 127ths.

    Words are alike if they keep the same company, and endings if songs put them a line or two
    apart, as they do rhymes.
    """
    number = Vocabulary(vocabulary)
    rows, columns, ends, lines = [], [], [], 0
    for tokens in tokenised(songs):
        new, numbers = _first_time(tokens), number(tokens.words) + 1
        kept = new[tokens.word_lines] & (numbers > 1)
        rows.append(lines + tokens.word_lines[kept])
        columns.append(numbers[kept])
        ends.append(endings(tokens, last_words(tokens))[new])
        lines += len(new)

    words = _counts(np.concatenate(rows), np.concatenate(columns), (lines, len(vocabulary) + 2))
    next_door = words[:-1].T @ words[1:]
    meanings = _factorise(words.T @ words + next_door + next_door.T, width)
    meanings[2:] -= meanings[2:500].mean(axis=0) * 0.7  # what all common words share tells no lines apart

    ending = np.concatenate(ends)
    one, other = np.append(ending[:-1], ending[:-2]), np.append(ending[1:], ending[2:])
    rhymes = _counts(one[one != other], other[one != other], (ENDINGS, ENDINGS))
    return _as_bytes(meanings), _as_bytes(_factorise(rhymes + rhymes.T, width))


def _as_bytes(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    return np.array((vectors.clip(-1, 1) * 127).round(), np.int8)


def _first_time(tokens: Tokens) -> NDArray[np.bool_]:
    """(lines,) false for a line that its song has had before, so that a chorus counts once."""
    songs = np.arange(len(tokens.songs)).repeat(np.diff(tokens.song_lines)).tolist()
    seen: dict[tuple[int, str], int] = {}
    return np.array(
        [seen.setdefault(key, at) == at for at, key in enumerate(zip(songs, tokens.spellings, strict=True))]
    )


def _counts(rows: Indices, columns: NDArray[np.integer], shape: tuple[int, int]) -> csr_array:
    return coo_array((np.ones(len(rows), np.float32), (rows, columns)), shape).tocsr()


def _factorise(together: csr_array, width: int) -> NDArray[np.float32]:
    """Unit vectors from the positive pointwise mutual information of a table of counts."""
    counts = together.tocoo()
    totals = together.sum(axis=1)
    information = np.log(counts.data * totals.sum() / (totals[counts.row] * totals[counts.col]))
    # A pair that was seen once may be chance.
    counts.data = (np.maximum(information, 0) * (1 - 1 / (counts.data + 0.2))).astype(np.float32)
    counts.eliminate_zeros()
    left, values, _ = randomized_svd(counts.tocsr(), width, n_iter=4, random_state=0)
    vectors = np.zeros((counts.shape[0], width), np.float32)
    vectors[:, : len(values)] = left * np.sqrt(values) * (totals > 0)[:, None]
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)  # type: ignore[no-any-return]

"""Word and rhyme vectors, counted from the training songs and then frozen.

An embedding for every word that is trained on borders learns the songs by heart. These see no
borders, so rare words can be used without that risk.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from sklearn.utils.extmath import randomized_svd

from songform.structure.features import ENDINGS, endings, last_words
from songform.text.tokens import Indices, Tokens, Vocabulary

_MIN_SONGS = 3


def common_words(tokens: Tokens, limit: int) -> list[str]:
    """The words that are in the most songs, commonest first."""
    _, first, words = np.unique(tokens.words, return_index=True, return_inverse=True)
    songs = np.bincount(np.unique(tokens.word_songs * len(first) + words) % len(first))
    order = np.argsort(-songs, kind="stable")[:limit]
    return [tokens.spell(first[word]) for word in order if songs[word] >= _MIN_SONGS]


def word_vectors(tokens: Tokens, vocabulary: list[str], width: int) -> NDArray[np.float32]:
    """(2 + words, width): words that keep the same company get like vectors. Rows 0 and 1 are zero."""
    numbers = Vocabulary(vocabulary)(tokens.words) + 1
    new = _first_time(tokens)[tokens.word_lines] & (numbers > 1)
    shape = len(tokens.line_words), len(vocabulary) + 2
    lines = _counts(tokens.word_lines[new], numbers[new], shape)
    return _factorise((lines[:-1] + lines[1:]).T @ lines[:-1] + lines[:-1].T @ lines[1:], width)


def rhyme_vectors(tokens: Tokens, width: int) -> NDArray[np.float32]:
    """(ENDINGS, width): endings that songs put one or two lines apart, as rhymes are, get like vectors."""
    ending = endings(tokens, last_words(tokens))[_first_time(tokens)]
    one, other = np.append(ending[:-1], ending[:-2]), np.append(ending[1:], ending[2:])
    counts = _counts(one[one != other], other[one != other], (ENDINGS, ENDINGS))
    return _factorise(counts + counts.T, width)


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

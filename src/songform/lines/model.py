"""A line model: from unbroken text to the probability that a line ends at each of its gaps."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from songform.lines.pieces import Pieces, Unbroken
from songform.models import Inputs, ModelFolder, Network

_FEATURES = {"default": "songform.lines.features"}
_WINDOW, _MARGIN = 2_048, 64
"""A text of more pieces is read in windows that overlap, so that the network needs little memory."""


class LineModel:
    """Runs a network whose outputs `ends` and `stanza_ends` each hold a probability for each piece."""

    def __init__(self, folder: ModelFolder) -> None:
        self.threshold = folder.threshold("line")
        self._network = Network(folder, _FEATURES, outputs=["ends", "stanza_ends"])

    def line_starts(self, songs: Sequence[Unbroken]) -> list[dict[int, float]]:
        """By song: the offset of each line but the first, and the probability that it starts a stanza."""
        pieces = [Pieces(song.text) for song in songs]
        found = []
        for own, (lines, stanzas) in zip(pieces, self(songs, pieces), strict=True):
            gaps = np.flatnonzero(lines > self.threshold)
            found.append(dict(zip(map(own.cut_after, gaps.tolist()), stanzas[gaps].tolist(), strict=True)))
        return found

    def __call__(self, songs: Sequence[Unbroken], pieces: Sequence[Pieces]) -> list[NDArray[np.float32]]:
        """By song: (2, pieces - 1) the probabilities that a line ends at each gap, and that a stanza does."""
        # All the features first: the weights then stay in cache from song to song.
        windows = [list(self._windows(*song)) for song in zip(songs, pieces, strict=True)]
        return [np.concatenate([self._run(inputs)[:, gaps] for inputs, gaps in own], 1) for own in windows]

    def _windows(self, song: Unbroken, pieces: Pieces) -> Iterator[tuple[Inputs, slice]]:
        """The network's inputs for each stretch of a song, and which of its answers count."""
        if len(pieces) <= _WINDOW + 2 * _MARGIN:
            yield self._network.features(song, pieces), slice(len(pieces) - 1)
            return
        for first in range(0, len(pieces), _WINDOW):
            start, stop = max(first - _MARGIN, 0), min(first + _WINDOW + _MARGIN, len(pieces))
            part = song.between(int(pieces.starts[start]), int(pieces.ends[stop - 1]))
            gaps = slice(first - start, min(first + _WINDOW, stop - 1) - start)
            yield self._network.features(part, Pieces(part.text)), gaps

    def _run(self, inputs: Inputs) -> NDArray[np.float32]:
        shape = (inputs["words"].size,)
        return np.array(self._network(inputs, shape, shape))

"""A line model: from unbroken text to the probability that a line ends at each of its gaps."""

import numpy as np
from numpy.typing import NDArray

from songform.lines.pieces import Pieces, Unbroken
from songform.models import ModelFolder, Network

_FEATURES = {"default": "songform.lines.features"}
_WINDOW, _MARGIN = 2_048, 64
"""A text of more pieces is read in windows that overlap, so that memory stays small."""


class LineModel:
    """Runs a network whose outputs `ends` and `stanza_ends` each hold a probability for each piece."""

    def __init__(self, folder: ModelFolder) -> None:
        self.threshold = folder.threshold("line")
        self._network = Network(folder, _FEATURES, outputs=["ends", "stanza_ends"])

    def line_starts(self, song: Unbroken) -> dict[int, float]:
        """The offset in the text of each line but the first, and the probability that it starts a stanza."""
        pieces = Pieces(song.text)
        lines, stanzas = self(song, pieces)
        gaps = np.flatnonzero(lines > self.threshold)
        return dict(zip(map(pieces.cut_after, gaps.tolist()), stanzas[gaps].tolist(), strict=True))

    def __call__(self, song: Unbroken, pieces: Pieces) -> NDArray[np.float32]:
        """(2, pieces - 1) the probabilities that a line ends at each gap, and that a stanza does."""
        if len(pieces) <= _WINDOW + 2 * _MARGIN:
            return self._run(song, pieces)
        ends = []
        for first in range(0, len(pieces), _WINDOW):
            start, stop = max(first - _MARGIN, 0), min(first + _WINDOW + _MARGIN, len(pieces))
            part = song.between(int(pieces.starts[start]), int(pieces.ends[stop - 1]))
            ends.append(self._run(part, Pieces(part.text))[:, first - start :][:, :_WINDOW])
        return np.concatenate(ends, 1)

    def _run(self, song: Unbroken, pieces: Pieces) -> NDArray[np.float32]:
        inputs = self._network.features(song, pieces)
        shape = (inputs["words"].size,)
        return np.array(self._network(inputs, shape, shape))[:, : len(pieces) - 1]

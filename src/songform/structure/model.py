"""A structure model: from a song's lines, and what is given, to probabilities, not yet decisions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from songform.models import ModelFolder, Network
from songform.text.tokens import Tokens

UNKNOWN, START, INSIDE = 0, 1, 2

_FEATURES = {"default": "songform.structure.features", "fell-2018": "songform.structure.fell_features"}


class Given(NamedTuple):
    """What the user said about each line of a song."""

    borders: NDArray[np.int32]
    """(lines,) START where a section starts, INSIDE where none may, UNKNOWN where the model decides."""
    labels: NDArray[np.int32]
    """(lines,) 1 + the index in `LABELS` of a given label, or 0."""


class Probabilities(NamedTuple):
    """What the model believes about each line of a song."""

    borders: NDArray[np.float32]
    """(lines,) the probability that a section starts at this line. The first line's means nothing."""
    labels: NDArray[np.float32] | None
    """(lines, labels) the probability of each label; None from a model that finds borders alone."""


class StructureModel:
    """Runs a network with the output `borders` and, if it has labels, the output `labels`.

    Besides its features, a network may take `given_borders` and `given_labels`, each (1, lines).
    """

    def __init__(self, folder: ModelFolder) -> None:
        self.labels = folder.manifest.labels
        self.threshold = folder.threshold("border")
        self._network = Network(folder, _FEATURES, outputs=["borders", "labels"][: 2 if self.labels else 1])
        # The paper's models are baselines, so they get no help that they did not have there.
        self.decides_lines_alone = folder.manifest.features["name"] == "fell-2018"

    def __call__(self, tokens: Tokens, given: Sequence[Given]) -> Iterator[Probabilities]:
        # All the features first: the weights then stay in cache from song to song.
        for inputs, known in zip(list(self._network.features(tokens)), given, strict=True):
            inputs["given_borders"], inputs["given_labels"] = known.borders[None], known.labels[None]
            lines = len(known.borders)
            borders, *labels = self._network(inputs, (lines,), (lines, len(self.labels)))
            yield Probabilities(borders, labels[0] if labels else None)

"""Noticing words that were seen before under another name, as in a cover or a retitled edit."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from songform.text.tokens import Tokens, mix

_SAMPLE = 16


class SeenWords:
    """Keeps, of each song's three-word phrases, those with the smallest hashes.

    Two texts share about as much of these samples as of their phrases, so a look-up takes the same
    time however many songs there are.
    """

    def __init__(self) -> None:
        self._owners: dict[int, int] = {}
        self._songs = 0

    def add(self, lines: Sequence[str]) -> None:
        self._songs += 1
        for phrase in _sample(lines):
            self._owners.setdefault(phrase, self._songs)

    def __contains__(self, lines: Sequence[str]) -> bool:
        sample = _sample(lines)
        shared = Counter([self._owners[phrase] for phrase in sample if phrase in self._owners])
        return any(2 * count >= len(sample) for count in shared.values())


def _sample(lines: Sequence[str]) -> list[int]:
    words = Tokens([lines]).words
    sample: list[int] = np.unique(mix(mix(words[:-2], words[1:-1]), words[2:]))[:_SAMPLE].tolist()
    return sample

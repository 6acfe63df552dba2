"""A genre model: from the sung words to scored genres, or to the reason why it will not say."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from songform.models import ModelFolder, Network
from songform.text.language import language_name
from songform.text.tokens import Tokens

MIN_WORDS = 10

_FEATURES = {"default": "songform.genre.features", "bijwadia-2017": "songform.genre.bijwadia_features"}


class Verdict(NamedTuple):
    genres: tuple[str, ...]
    scores: dict[str, float]
    """Every genre's score, best first."""
    note: str | None = None


class GenreModel:
    """Runs a network whose output `genres` holds a probability for each of the manifest's labels.

    A song gets its best genre, and every other that reaches its own threshold.
    """

    def __init__(self, folder: ModelFolder) -> None:
        self._thresholds = {genre: folder.threshold(genre) for genre in folder.manifest.labels}
        self._languages = tuple(folder.manifest.languages)
        self._network = Network(folder, _FEATURES, outputs=["genres"])

    def __call__(self, tokens: Tokens, languages: Sequence[str | None]) -> Iterator[Verdict]:
        songs = zip(
            self._network.features(tokens), np.diff(tokens.song_words).tolist(), languages, strict=True
        )
        for inputs, words, language in songs:
            if words < MIN_WORDS:
                yield Verdict((), {}, f"too few words to tell a genre: it takes {MIN_WORDS} or more")
            elif self._languages and language not in self._languages:
                yield Verdict((), {}, _wrong_language(self._languages, language))
            else:
                yield self._verdict(self._network(inputs, (len(self._thresholds),))[0].tolist())

    def _verdict(self, probabilities: list[float]) -> Verdict:
        ranked = sorted(zip(probabilities, self._thresholds, strict=True), reverse=True)
        others = [genre for score, genre in ranked[1:] if score >= self._thresholds[genre]]
        return Verdict((ranked[0][1], *others), {genre: round(score, 3) for score, genre in ranked})


@cache
def _wrong_language(known: tuple[str, ...], found: str | None) -> str:
    song = f"this song is in {language_name(found)}" if found else "this song's language is not recognised"
    return f"the genre model knows only {', '.join(map(language_name, known))}, and {song}"

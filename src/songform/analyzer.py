"""One song's way through songform: text, outline, tokens, structure, genre, Song."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from songform.errors import InputError, ModelError
from songform.genre.model import GenreModel
from songform.models import KINDS, ModelFolder, open_model
from songform.song import Song
from songform.structure.given import Outline, flattened, outline
from songform.structure.model import StructureModel
from songform.structure.sections import build_sections
from songform.text.cleaning import parse_lyrics
from songform.text.language import identify_languages
from songform.text.tokens import Tokens

_BATCH_SONGS, _BATCH_PAIRS = 64, 250_000
"""Songs that share the array work, and their pairs of lines: enough to hide its fixed cost."""


class Analyzer:
    """A structure model and a genre model, ready for songs. Make one with `load`; threads can share it."""

    def __init__(self, structure: ModelFolder, genre: ModelFolder) -> None:
        self._structure = StructureModel(structure)
        self._genre = GenreModel(genre)

    def analyze(self, lyrics: str | Song, *, resegment: bool = False, verbatim: bool = False) -> Song:
        """Find the sections, the language and the genres of one song.

        Args:
            lyrics: The words, one sung line a line, or a Song from `songform.read`.
            resegment: Ignore the breaks and headers that the lyrics have.
            verbatim: Take every non-empty line of a text as sung, and clean nothing.

        Raises:
            InputError: Nothing is sung, or the song is past the size limit.
        """
        return self._finish([_prepare(lyrics, resegment, verbatim)])[0]

    def analyze_many(
        self, songs: Iterable[str | Song], *, resegment: bool = False, verbatim: bool = False
    ) -> Iterator[Song]:
        """Like `analyze` on each song in turn, but faster. It streams, reading some dozens of songs ahead.

        A bad song raises its error after the results of all the songs before it.
        """
        if isinstance(songs, str):
            raise TypeError("analyze_many takes many songs: give one song to analyze")
        for result in self.try_many(songs, resegment=resegment, verbatim=verbatim):
            if isinstance(result, InputError):
                raise result
            yield result

    def try_many(
        self, songs: Iterable[str | Song], *, resegment: bool = False, verbatim: bool = False
    ) -> Iterator[Song | InputError]:
        """Like `analyze_many`, but a bad song gives its error in place of a result, and the rest go on."""
        batch: list[Outline] = []
        pairs = 0
        for lyrics in songs:
            try:
                batch.append(_prepare(lyrics, resegment, verbatim))
                pairs += len(batch[-1].lines) ** 2
            except InputError as error:
                yield from self._finish(batch)
                yield error
                batch, pairs = [], 0
            if len(batch) == _BATCH_SONGS or pairs >= _BATCH_PAIRS:
                yield from self._finish(batch)
                batch, pairs = [], 0
        yield from self._finish(batch)

    def relabel(self, song: Song) -> Song:
        """Keep exactly the sections of `song` and the labels that it has, and predict the missing labels."""
        return self._finish([outline(song, keep_borders=True)])[0]

    def _finish(self, outlines: Sequence[Outline]) -> list[Song]:
        if not outlines:
            return []
        tokens = Tokens([each.texts for each in outlines])
        beliefs = list(self._structure(tokens, [each.given for each in outlines]))
        languages = identify_languages(tokens)
        verdicts = list(self._genre(tokens, languages))

        songs = []
        for each, spellings, belief, language, verdict in zip(
            outlines, tokens.song_spellings(), beliefs, languages, verdicts, strict=True
        ):
            songs.append(
                replace(
                    each.song,
                    sections=build_sections(each, spellings, belief, self._structure),
                    language=language,
                    genres=verdict.genres,
                    genre_scores=verdict.scores,
                    genre_note=verdict.note,
                )
            )
        return songs


def _prepare(lyrics: str | Song, resegment: bool, verbatim: bool) -> Outline:
    if isinstance(lyrics, str):
        lyrics = parse_lyrics(lyrics, verbatim=verbatim)
    elif not isinstance(lyrics, Song):
        raise InputError(f"lyrics must be text, not {type(lyrics).__name__}: open a file with songform.read")
    return outline(flattened(lyrics) if resegment else lyrics)


def load(*models: str | os.PathLike[str]) -> Analyzer:
    """An analyzer on a structure model, a genre model or one of each, by name or folder.

    The default model stands in for a kind that is not given.
    """
    folders: dict[str, ModelFolder] = {}
    for folder in map(open_model, models):
        if folders.setdefault(folder.manifest.kind, folder) is not folder:
            raise ModelError(f"two {folder.manifest.kind} models were given: give one of each kind at most")
    return Analyzer(*(folders.get(kind) or open_model(f"default-{kind}") for kind in KINDS))


_default = cache(load)


def analyze(lyrics: str | Song, *, resegment: bool = False, verbatim: bool = False) -> Song:
    """Find the sections, the language and the genres of one song, on the default models."""
    return _default().analyze(lyrics, resegment=resegment, verbatim=verbatim)


def analyze_many(
    songs: Iterable[str | Song], *, resegment: bool = False, verbatim: bool = False
) -> Iterator[Song]:
    """Stream the results of many songs, in order, on the default models."""
    return _default().analyze_many(songs, resegment=resegment, verbatim=verbatim)

"""One song's way through songform: text, lines, outline, tokens, structure, genre, Song."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, TypedDict, Unpack

from songform.errors import InputError, ModelError
from songform.formats import format_for, parse_string
from songform.genre.model import GenreModel, Verdict
from songform.lines.breaking import Flow, is_unbroken
from songform.lines.model import LineModel
from songform.models import KINDS, ModelFolder, open_model
from songform.song import Song
from songform.stages import in_batches, one_by_one
from songform.structure.choruses import lacks_its_chorus, with_chorus
from songform.structure.given import Outline, flattened, outline
from songform.structure.model import StructureModel
from songform.structure.sections import build_sections
from songform.text.language import language_of
from songform.text.tokens import Tokens

_BATCH_CHARACTERS, _BATCH_CELLS = 200_000, 1_250_000
"""What fills a batch for the line model, and for the other two: some tens of megabytes of features."""


class Options(TypedDict, total=False):
    """How to take the lyrics. Each is false unless it is given."""

    resegment: bool
    """Ignore the breaks and headers that they have."""
    reline: bool
    """Find the lines anew, also in text that has line breaks."""
    verbatim: bool
    """Take every non-empty line of a text as sung: clean nothing, and break no line."""


class _Parsed(NamedTuple):
    """A song as it was read."""

    song: Song
    keeps_borders: bool
    flow: Flow | None
    """Its text for the line model, if it needs that."""


class Analyzer:
    """A model of each kind, ready for songs. Make one with `load`; threads can share it, and it pickles."""

    def __init__(self, lines: ModelFolder, structure: ModelFolder, genre: ModelFolder) -> None:
        self._folders = lines, structure, genre
        self._structure = StructureModel(structure)
        self._genre = GenreModel(genre)

    @cached_property
    def _lines(self) -> LineModel:
        """Most songs have their lines, so this waits for one that has not."""
        return LineModel(self._folders[0])

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyzer, self._folders

    def analyze(self, lyrics: str | Song, **options: Unpack[Options]) -> Song:
        """Find the lines, the sections, the language and the genres of one song.

        Args:
            lyrics: The words, a whole file's text, or a Song from `songform.read`.

        Raises:
            InputError: Nothing is sung, or the song is past the size limit.
        """
        return next(self.analyze_many([lyrics], **options))

    def analyze_many(self, songs: Iterable[str | Song], **options: Unpack[Options]) -> Iterator[Song]:
        """Like `analyze` on each song in turn, but faster. It streams, reading some hundreds of songs ahead.

        A bad song raises its error after the results of all the songs before it.
        """
        for result in self.try_many(songs, **options):
            if isinstance(result, InputError):
                raise result
            yield result

    def try_many(
        self, songs: Iterable[str | Song], **options: Unpack[Options]
    ) -> Iterator[Song | InputError]:
        """Like `analyze_many`, but a bad song gives its error in place of a result, and the rest go on."""
        if isinstance(songs, str):
            raise TypeError("this call takes many songs: give one song to analyze")
        if isinstance(songs, Mapping) or hasattr(songs, "columns"):
            raise TypeError(
                'this call takes the lyrics, not their table: give a column, as in table["lyrics"]'
            )
        parsed = one_by_one(partial(_parse, **options), songs)
        outlines = in_batches(self._outlines, parsed, size=_characters_to_break, full=_BATCH_CHARACTERS)
        yield from in_batches(self._finish, outlines, size=_cells, full=_BATCH_CELLS)

    def relabel(self, song: Song) -> Song:
        """Keep exactly the sections of `song` and the labels that it has, and predict the missing labels."""
        return self._finish([outline(song, keep_borders=True)])[0]

    def _outlines(self, batch: Sequence[_Parsed]) -> Iterator[Outline | InputError]:
        texts = [each.flow.unbroken for each in batch if each.flow]
        starts = iter(self._lines.line_starts(texts) if texts else ())
        return one_by_one(lambda each: self._outline(each, next(starts) if each.flow else {}), batch)

    def _outline(self, parsed: _Parsed, line_starts: Mapping[int, float]) -> Outline:
        song, hunches = parsed.flow.broken(line_starts) if parsed.flow else (parsed.song, {})
        if lacks_its_chorus(song) and "chorus" in self._structure.labels:
            song = self._with_chorus(outline(song, keep_borders=parsed.keeps_borders, hunches=hunches))
        return outline(song, keep_borders=parsed.keeps_borders, hunches=hunches)

    def _with_chorus(self, marked: Outline) -> Song:
        tokens = Tokens([marked.texts])
        belief = next(self._structure(tokens, [marked.given]))
        assert belief.labels is not None
        song = replace(
            marked.song, sections=build_sections(marked, tokens.spellings, belief, self._structure)
        )
        return with_chorus(song, belief.labels[:, self._structure.labels.index("chorus")])

    def _finish(self, outlines: Sequence[Outline]) -> list[Song]:
        tokens = Tokens([each.texts for each in outlines])
        beliefs = list(self._structure(tokens, [each.given for each in outlines]))
        languages = [language_of(each.texts) for each in outlines]
        verdicts = list(self._genre(tokens, languages))

        songs = []
        for each, spellings, belief, language, verdict in zip(
            outlines, tokens.song_spellings(), beliefs, languages, verdicts, strict=True
        ):
            are_given = _has_own_genres(each.song, verdict)
            songs.append(
                replace(
                    each.song,
                    sections=build_sections(each, spellings, belief, self._structure),
                    language=language,
                    genres=each.song.genres if are_given else verdict.genres,
                    genres_given=are_given,
                    genre_scores=verdict.scores,
                    genre_note=verdict.note,
                )
            )
        return songs


def _parse(
    lyrics: str | Song, *, resegment: bool = False, reline: bool = False, verbatim: bool = False
) -> _Parsed:
    song = lyrics if isinstance(lyrics, Song) else parse_string(_text(lyrics), verbatim=verbatim)
    # A result that comes back may have been corrected, so its lines and borders are the user's.
    is_settled = bool(song.genre_scores or song.genre_note)
    if resegment:
        song = flattened(song)
    needs_lines = not verbatim and (reline or (not is_settled and is_unbroken(song)))
    return _Parsed(song, is_settled and not resegment, Flow.of(song, anew=reline) if needs_lines else None)


def _characters_to_break(parsed: _Parsed) -> int:
    return len(parsed.flow.unbroken.text) if parsed.flow else 0


def _cells(song: Outline) -> int:
    """Its pairs of lines and its characters, with which its features grow."""
    return len(song.lines) ** 2 + sum(map(len, song.texts))


def _has_own_genres(song: Song, verdict: Verdict) -> bool:
    """Whether a user chose the genres: on the page, or by editing a result of this very model."""
    is_edited = song.genres != verdict.genres and song.genre_scores == verdict.scores != {}
    return song.genres_given or is_edited


def _text(lyrics: object) -> str:
    """`lyrics`, unless it is one of the things that a data frame or a slip of the hand puts in its place."""
    is_name = isinstance(lyrics, str) and len(lyrics) < 260 and "\n" not in lyrics and format_for(lyrics)
    if is_name or isinstance(lyrics, os.PathLike):
        raise InputError(f"{str(lyrics)!r} is a file's name, not its lyrics: open it with songform.read")
    if isinstance(lyrics, str):
        return lyrics
    if isinstance(lyrics, list | tuple):
        raise InputError("lyrics must be text, not a list: join its lines with '\\n', or use analyze_many")
    if str(lyrics) in ("None", "nan", "<NA>"):
        raise InputError(f"the lyrics are missing ({lyrics}): drop the empty rows, or use try_many")
    raise InputError(f"lyrics must be text, not {type(lyrics).__name__}: open a file with songform.read")


def load(*models: str | os.PathLike[str]) -> Analyzer:
    """An analyzer on a line, a structure and a genre model, by name or folder.

    The default model stands in for a kind that is not given.
    """
    folders: dict[str, ModelFolder] = {}
    for folder in map(open_model, models):
        if folders.setdefault(folder.manifest.kind, folder) is not folder:
            raise ModelError(f"two {folder.manifest.kind} models were given: give one of each kind at most")
    return Analyzer(*(folders.get(kind) or open_model(f"default-{kind}") for kind in KINDS))


_default = cache(load)


def analyze(lyrics: str | Song, **options: Unpack[Options]) -> Song:
    """Find the lines, the sections, the language and the genres of one song, on the default models."""
    return _default().analyze(lyrics, **options)


def analyze_many(songs: Iterable[str | Song], **options: Unpack[Options]) -> Iterator[Song]:
    """Stream the results of many songs, in order, on the default models."""
    return _default().analyze_many(songs, **options)


def try_many(songs: Iterable[str | Song], **options: Unpack[Options]) -> Iterator[Song | InputError]:
    """Like `analyze_many`, but a bad song gives its error in place of a result, and the rest go on."""
    return _default().try_many(songs, **options)

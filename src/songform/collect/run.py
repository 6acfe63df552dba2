"""One song's way into the corpus: track list, title, lyrics, text, genres."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from songform.collect.answers import Answers, open_answers
from songform.collect.corpus_file import CorpusFile, prepare, song_id
from songform.collect.losses import Loss, Lost, Outcome
from songform.collect.names import plain_title
from songform.collect.screening import check_title, song_of
from songform.collect.services import CATALOGS, LYRICS_SOURCES, Catalog, LyricsSource, Track, connect
from songform.collect.wanted import Wanted
from songform.evaluation.corpus import corpus_row
from songform.genre.parents import parent_genres
from songform.text.language import language_of


def collect(
    wanted: Sequence[Wanted],
    output: str | os.PathLike[str],
    *,
    catalog: str = "musicbrainz",
    lyrics: str = "lrclib",
    language: str | None = None,
    on_terms: Callable[[str], None] = lambda terms: None,
    progress: Callable[[str, int, int | None], None] = lambda stage, done, total: None,
) -> Iterator[Outcome]:
    """Add the wanted songs to the corpus `output`, and yield what becomes of each album and song.

    The work is done as the outcomes are taken. The same call goes on where an earlier one stopped.

    Args:
        catalog: Who gives track lists and genres: "musicbrainz" or "spotify".
        lyrics: Who gives the words: "lrclib" or "genius".
        language: Add only songs in this language, such as "en".
        on_terms: Called with each service's terms, before any request.

    Raises:
        ServiceError: A service refuses, is down, or asks for a long pause.
    """
    path = Path(output)
    services = connect(catalog, CATALOGS), connect(lyrics, LYRICS_SOURCES)
    prepare(path)
    with open_answers(path) as answers:
        run = _Run(*services, answers, CorpusFile(path), language, source=lyrics)
        for service in services:
            on_terms(service.terms)
        for done, entry in enumerate(wanted):
            progress("collecting", done, len(wanted))
            yield from [run.song(Track(*entry))] if entry.title else run.album(entry)


@dataclass
class _Run:
    catalog: Catalog
    lyrics: LyricsSource
    answers: Answers
    corpus: CorpusFile
    language: str | None
    source: str
    kept: set[str] = field(default_factory=set)

    def album(self, entry: Wanted) -> Iterator[Outcome]:
        try:
            rows = self.answers.ask(self.catalog.tracks, entry.artist, entry.album, on_fault=Loss.ALBUM_FAULT)
        except Lost as lost:
            yield Outcome(*entry, lost.loss, lost.detail)
            return
        yield Outcome(*entry, None if rows else Loss.NO_TRACKS)
        for row in rows:
            yield self.song(Track(*row))

    def song(self, track: Track) -> Outcome:
        id_, outcome = song_id(track), Outcome(track.artist, track.album, track.title)
        try:
            check_title(track.title)
            if id_ in self.kept:
                raise Lost(Loss.SAME_TITLE)
            if new := id_ not in self.corpus.has_genre:
                self.corpus.add(self._row(track, id_))
        except Lost as lost:
            return outcome._replace(loss=lost.loss, detail=lost.detail)
        self.kept.add(id_)
        return outcome._replace(new=new, has_genre=self.corpus.has_genre[id_])

    def _row(self, track: Track, id_: str) -> dict[str, Any]:
        song = song_of(self.answers.ask(self.lyrics.lyrics, track, on_fault=Loss.LYRICS_FAULT))
        lines = [line.text for line in song.written_out().lines]
        language = language_of(lines)
        if self.language not in (None, language and language.partition("-")[0]):
            raise Lost(Loss.LANGUAGE, language or "")
        if lines in self.corpus.words:
            raise Lost(Loss.SAME_WORDS)
        tags = self._tags(track)
        names = {"artist": track.artist, "title": plain_title(track.title)}
        song = replace(song, id=id_, metadata=names, language=language, genres=tuple(parent_genres(tags)))
        origin = {"album": track.album or None, "tags": list(dict.fromkeys(tags)), "source": self.source}
        return corpus_row(song) | origin

    def _tags(self, track: Track) -> list[str]:
        ask, fault = self.answers.ask, Loss.GENRE_FAULT
        artist_id = track.artist_id or ask(self.catalog.artist_id, track, on_fault=fault)
        return list(ask(self.catalog.tags, artist_id, on_fault=fault)) if artist_id else []

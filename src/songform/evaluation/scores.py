"""Scoring an analyzer on a corpus, from flat text.

A border is right only at its exact line, and a song's start and end are no borders. Labels are
scored line by line. A first genre is right if it is any of the song's; an abstention is wrong.

Each figure has a standard choice of songs, which makes it comparable with published ones:

- Borders: English songs with five stanzas or more (Fell et al. 2018), and others with three or more.
- Labels: those English songs, if all their stanzas have labels.
- Genres: the first 15 songs of each artist, so that no artist decides a genre's score.

Where that would keep under a third of the songs that have the answer, all of them count.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from songform.analyzer import Analyzer
from songform.evaluation import measures
from songform.evaluation.corpus import Example
from songform.evaluation.measures import Counts, percent
from songform.song import LABELS, Section, Song

Scores = dict[str, Any]

SONGS_PER_ARTIST = 15
_MIN_STANDARD_SHARE = 1 / 3
_GROUP_SONGS, _GROUP_SHARE = 30, 0.05
"""A language or genre gets border figures of its own from this many songs, or this share of them."""


class Report:
    """An analyzer's scores on a corpus. Songs are analysed when a figure first needs them, and only once."""

    def __init__(
        self, analyzer: Analyzer, examples: Sequence[Example], progress: Callable[[int, int], None] | None
    ) -> None:
        self._analyzer, self._examples, self._progress = analyzer, examples, progress
        self._results: dict[Example, Song] = {}

    def to_dict(self, kind: str | None = None) -> Scores:
        """`borders` and `labels` for the kind "structure", `genre` for "genre", and by default all three.

        A part is left out if the corpus has no answers for it, or the model gives none.
        """
        parts = {"structure": ["borders", "labels"], "genre": ["genre"], None: ["borders", "labels", "genre"]}
        return {part: scores for part in parts[kind] if (scores := getattr(self, part))}

    def results(self, examples: Sequence[Example]) -> list[Song]:
        """The analyses of these songs."""
        new = [example for example in dict.fromkeys(examples) if example not in self._results]
        songs = self._analyzer.analyze_many(example.flat() for example in new)
        self._results.update(zip(new, self._counted(songs, len(new)), strict=True))
        return [self._results[example] for example in examples]

    @cached_property
    def border_songs(self) -> list[Example]:
        divided = [song for song in self._examples if song.borders]
        return _standard(divided, [song for song in divided if _is_long_enough(song)])

    @cached_property
    def label_songs(self) -> list[Example]:
        labelled = [song for song in self._examples if any(song.labels)]
        whole = [s for s in labelled if all(s.labels) and s.language == "en" and _is_long_enough(s)]
        return _standard(labelled, whole)

    @cached_property
    def genre_songs(self) -> list[Example]:
        return genre_songs(self._examples)

    @property
    def gives_labels(self) -> bool:
        """Whether both the corpus and the model have labels."""
        return any(song.sections[0].label for song in self.results(self.label_songs[:1]))

    @cached_property
    def border_counts(self) -> Counts:
        """(songs, 3) the hits, predicted borders and true borders of each of `border_songs`."""
        return self._border_counts(self.border_songs)

    @cached_property
    def label_counts(self) -> Counts:
        """(songs, 3) the right lines of each of `label_songs`, and twice all its lines: F1 is accuracy."""
        lines = map(_labelled_lines, self.label_songs, self.results(self.label_songs))
        rows = [(sum([true == it.label for true, it in song]), len(song), len(song)) for song in lines]
        return np.array(rows, np.int64).reshape(-1, 3)

    @cached_property
    def genre_counts(self) -> Counts:
        """(songs, 3) whether the first genre of each of `genre_songs` is right, and two ones."""
        hits = _genre_hits(self.genre_songs, self.results(self.genre_songs))
        return np.array([(hit, 1, 1) for hit in hits], np.int64).reshape(-1, 3)

    @cached_property
    def borders(self) -> Scores | None:
        if not (songs := self.border_songs):
            return None
        counts = self.border_counts
        scores: Scores = {"overall": _border_scores(counts)}
        if (foreign := np.array([song.language != "en" for song in songs])).any():
            scores["not_english"] = _border_scores(counts[foreign])
        if short := list({song for song in self._examples if song.borders} - {*songs}):
            scores["short_songs"] = _border_scores(self._border_counts(short))
        scores["by_language"] = _groups(counts, [song.language for song in songs])
        scores["by_genre"] = _groups(counts, [song.genres[0] if song.genres else None for song in songs])
        starts = [
            (start in song.borders, section.border_confidence)
            for song, result in zip(songs, self.results(songs), strict=True)
            for start, section in zip(_borders(result), result.sections[1:], strict=True)
        ]
        return {**scores, "calibration": _calibration(starts)}

    @cached_property
    def labels(self) -> Scores | None:
        if not self.gives_labels:
            return None
        songs = self.label_songs
        lines = [line for song in map(_labelled_lines, songs, self.results(songs)) for line in song]
        truth, predicted = [true for true, _ in lines], [section.label for _, section in lines]
        classes = [label for label in LABELS if label in truth]
        by_label = measures.by_class([[it] for it in truth], [[it or ""] for it in predicted], classes)
        relabelled = self._counted((self._analyzer.relabel(song.divided()) for song in songs), len(songs))
        given = [true == it.label for song in map(_labelled_lines, songs, relabelled) for true, it in song]
        return {
            "songs": len(songs),
            "lines": len(lines),
            "accuracy": percent(self.label_counts[:, 0].sum(), len(lines)),
            # An interlude has hardly any words, so a handful of lines would swing the mean.
            "macro_f1": measures.macro_f1([by_label[name] for name in classes if name != "interlude"]),
            "accuracy_given_breaks": percent(sum(given), len(given)),
            "by_label": by_label,
            "confusion": measures.confusion(truth, predicted, classes),
            "calibration": _calibration((true == it.label, it.label_confidence) for true, it in lines),
        }

    @cached_property
    def genre(self) -> Scores | None:
        return genre_scores(self.genre_songs, self.results(self.genre_songs)) if self.genre_songs else None

    def _border_counts(self, songs: Sequence[Example]) -> Counts:
        return measures.overlaps([song.borders for song in songs], list(map(_borders, self.results(songs))))

    def _counted(self, songs: Iterable[Song], total: int) -> Iterable[Song]:
        for done, song in enumerate(songs, 1):
            if self._progress:
                self._progress(done, total)
            yield song


def evaluate(
    analyzer: Analyzer,
    examples: Sequence[Example],
    *,
    bare: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Score `analyzer` on songs whose answers are known.

    Args:
        bare: Take away case and punctuation first, as a speech recogniser does.
        progress: Called with the songs done and the songs in all, for each pass that a figure needs.
    """
    return Report(analyzer, [example.bare() for example in examples] if bare else examples, progress)


def genre_songs(examples: Iterable[Example]) -> list[Example]:
    """The songs that count in the genre figures."""
    tagged, first = [song for song in examples if song.genres], []
    seen: Counter[str] = Counter()
    for song in tagged:
        seen[song.artist_key] += 1
        if not song.artist or seen[song.artist_key] <= SONGS_PER_ARTIST:
            first.append(song)
    return _standard(tagged, first)


def genre_scores(songs: Sequence[Example], results: Sequence[Song]) -> Scores:
    """The genre figures of `results` on exactly these songs, over the genres that the songs have."""
    hits, mains = _genre_hits(songs, results), [song.genres[0] for song in songs]
    firsts = [result.genres[0] if result.genres else None for result in results]
    classes = sorted({genre for song in songs for genre in song.genres})
    by_genre = measures.by_class([song.genres for song in songs], [it.genres for it in results], classes)
    shares = measures.shares_right(mains, hits)
    for genre, share in shares.items():
        by_genre[genre]["top1"] = percent(share, 1)
    # A song that got another of its own genres is right, so it stands on the diagonal.
    answers = [main if hit else first for main, hit, first in zip(mains, hits, firsts, strict=True)]
    sure = [result.genre_scores.get(first or "") for result, first in zip(results, firsts, strict=True)]
    return {
        "songs": len(songs),
        "abstained": firsts.count(None),
        "top1": percent(sum(hits), len(songs)),
        "balanced_top1": percent(sum(shares.values()), len(shares)),
        "macro_f1": measures.macro_f1(by_genre.values()),
        "by_genre": by_genre,
        "confusion": measures.confusion(mains, answers, classes),
        "calibration": _calibration(zip(hits, sure, strict=True)),
    }


def _genre_hits(songs: Sequence[Example], results: Sequence[Song]) -> list[bool]:
    pairs = zip(songs, results, strict=True)
    return [bool(result.genres) and result.genres[0] in song.genres for song, result in pairs]


def _standard(songs: list[Example], standard: list[Example]) -> list[Example]:
    return standard if len(standard) >= _MIN_STANDARD_SHARE * len(songs) else songs


def _is_long_enough(song: Example) -> bool:
    return len(song.stanzas) >= (5 if song.language == "en" else 3)


def _borders(song: Song) -> list[int]:
    return list(accumulate([len(section.lines) for section in song.sections[:-1]]))


def _labelled_lines(example: Example, song: Song) -> list[tuple[str, Section]]:
    """The true label of each line that has one, with the section that the line was put in."""
    truth = [label for label, stanza in zip(example.labels, example.stanzas, strict=True) for _ in stanza]
    sections = [section for section in song.sections for _ in section.lines]
    return [(label, section) for label, section in zip(truth, sections, strict=True) if label]


def _border_scores(counts: Counts) -> Scores:
    return {"songs": len(counts), **measures.precision_recall(*counts.sum(axis=0).tolist())}


def _groups(counts: Counts, names: Sequence[str | None]) -> Scores:
    """Border scores for each name that enough songs have, the commonest first."""
    members = defaultdict(list)
    for index, name in enumerate(names):
        members[name].append(index)
    least = min(_GROUP_SONGS, _GROUP_SHARE * len(names))
    common = [name for name, size in Counter(names).most_common() if name and size >= least]
    return {name: _border_scores(counts[members[name]]) for name in common}


def _calibration(answers: Iterable[tuple[bool, float | None]]) -> Scores | None:
    known = [(right, confidence) for right, confidence in answers if confidence is not None]
    return measures.calibration([right for right, _ in known], [confidence for _, confidence in known])

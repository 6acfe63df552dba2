"""Running an analysis over a collection: in this process, on local workers or on a cluster."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

from songform.batch.analysis import Analysis, Finish, Finished, Outcome, Result
from songform.batch.inputs import Chunk, Collection, Item, valid_unicode
from songform.batch.process import cores
from songform.batch.tally import Failure, Tally
from songform.errors import InstrumentalError, OutputError, SongformError
from songform.formats import Note
from songform.song import Song

_SMALL_JOB = 3
"""Chunks that one process gets through in about the time that it takes to start and use others."""
_BACKLOG = 2
"""Chunks under way for each worker: enough that none waits, and few enough that memory stays flat."""


class Pool(Protocol):
    """Local workers or a cluster."""

    @property
    def size(self) -> int:
        """How many chunks can be worked on at once."""

    def submit(self, chunk: Chunk, finish: Finish[Any]) -> Callable[[], list[Any]]:
        """Start on a chunk, and give a function that waits for its results."""


def _raise(error: SongformError) -> None:
    raise error


@dataclass
class Job:
    """One pass over a collection.

    Attributes:
        jobs: The most processes to analyse in; by default, one a core. A small job starts none.
        scheduler: The address of a Dask scheduler whose workers analyse instead.
        on_failure: Takes the error of each song that fails, and the rest go on. By default it is raised.
        progress: Takes the songs so far and, if it is known, their share of the input.
        on_note: Takes each line that a writer has about one song by name, such as a limit that it is past.
        tally: What has become of the songs so far, and the notes that are summed up.
    """

    collection: Collection
    _: KW_ONLY
    analysis: Analysis = field(default_factory=Analysis)
    jobs: int | None = None
    scheduler: str | None = None
    on_failure: Callable[[SongformError], None] = _raise
    progress: Callable[[int, float | None], None] | None = None
    on_note: Callable[[str], None] | None = None
    tally: Tally = field(default_factory=Tally, init=False)

    @property
    def done(self) -> int:
        return self.tally.done

    @property
    def failed(self) -> int:
        return self.tally.failed

    def songs(self) -> Generator[Song]:
        """The analysed songs, in input order."""
        with closing(self.run(_the_song)) as results:
            yield from (song for _, pairs in results for _, song in pairs)

    def run(
        self, finish: Finish[Result], chunks: Iterator[Chunk] | None = None
    ) -> Generator[tuple[Chunk, list[tuple[Item, Result]]]]:
        """Each chunk in turn, with what `finish` made of the songs that went well.

        `chunks` are the rest of the collection's, for a job that is resumed.
        """
        total = self.collection.total_bytes() if self.progress else None
        with closing(self._results(chunks or self.collection.chunks(), finish)) as finished:
            for chunk, outcomes in finished:
                songs = zip(chunk, outcomes, strict=True)
                yield chunk, [(item, it) for item, outcome in songs for it in self._count(item, outcome)]
                if self.progress:
                    share = min(chunk[-1].read_bytes / total, 1) if total else None
                    self.progress(self.tally.songs, share)

    def retract(self, item: Item, path: Path, obstacle: str) -> None:
        """Count as failed a song that was analysed but could not be kept at `path`."""
        self.tally.done -= 1
        self._fail(item, f"{path} {obstacle}", OutputError(f"the output {obstacle}"))

    def tell(self, item: Item, notes: Iterable[Note]) -> None:
        """Take what a writer has to say about a song."""
        for note in notes:
            if not (note.each or self.collection.is_lone_song):
                self.tally.note(note.text, valid_unicode(item.record.where))
            elif self.on_note:
                self.on_note(_about(item, str(note)))

    def _count(self, item: Item, outcome: Outcome[Result]) -> tuple[Result, ...]:
        if isinstance(outcome, Finished):
            self.tally.analysed += 1
            self.tally.doubtful += outcome.is_doubtful
            self.tally.done += bool(outcome.results)
            self.tally.passed_over += not outcome.results
            return outcome.results
        if isinstance(outcome, InstrumentalError) and not self.collection.is_lone_song:
            self.tally.instrumental += 1
        else:
            self._fail(item, str(outcome), outcome)
        return ()

    def _fail(self, item: Item, problem: str, cause: SongformError) -> None:
        self.tally.failed += 1
        self.on_failure(Failure(_about(item, problem), cause))

    def _results(
        self, chunks: Iterator[Chunk], finish: Finish[Result]
    ) -> Generator[tuple[Chunk, list[Outcome[Result]]]]:
        jobs = self.jobs or cores()
        first = list(islice(chunks, _SMALL_JOB + 1 if jobs > 1 else 0))
        chunks = chain(first, chunks)
        if not self.scheduler and len(first) <= _SMALL_JOB:
            yield from ((chunk, self.analysis(chunk, finish)) for chunk in chunks)
            return
        with self._pool(jobs) as pool:
            under_way: deque[tuple[Chunk, Callable[[], list[Any]]]] = deque()
            while True:
                for chunk in islice(chunks, max(0, _BACKLOG * pool.size - len(under_way))):
                    under_way.append((chunk, pool.submit(chunk, finish)))
                if not under_way:
                    return
                chunk, wait = under_way.popleft()
                yield chunk, wait()

    def _pool(self, jobs: int) -> AbstractContextManager[Pool]:
        if self.scheduler:
            from songform.batch.cluster import Cluster

            return closing(Cluster(self.analysis, self.scheduler))
        from songform.batch.workers import Workers

        return closing(Workers(self.analysis, jobs))


def _about(item: Item, text: str) -> str:
    return f"{item.record.where}: {text}" if item.record.where else text


def _the_song(item: Item, song: Song) -> Song:
    return song

"""Running an analysis over a collection: in this process, on local workers or on a cluster."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain, islice
from typing import Any, Protocol

from songform.batch.analysis import Analysis, Finish, Result
from songform.batch.inputs import Chunk, Collection, Item
from songform.batch.process import cores
from songform.errors import SongformError
from songform.song import Song

_SMALL_JOB = 12
"""Chunks that one process gets through in about the time that it takes to start and use others."""
_BACKLOG = 4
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
        done: The songs that have gone well so far.
        failed: Those that have not.
    """

    collection: Collection
    _: KW_ONLY
    analysis: Analysis = field(default_factory=Analysis)
    jobs: int | None = None
    scheduler: str | None = None
    on_failure: Callable[[SongformError], None] = _raise
    progress: Callable[[int, float | None], None] | None = None
    done: int = field(default=0, init=False)
    failed: int = field(default=0, init=False)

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
            for chunk, results in finished:
                pairs = []
                for item, result in zip(chunk, results, strict=True):
                    if isinstance(result, SongformError):
                        self.failed += 1
                        self.on_failure(result)
                    else:
                        pairs.append((item, result))
                self.done += len(pairs)
                yield chunk, pairs
                if self.progress:
                    share = min(chunk[-1].read_bytes / total, 1) if total else None
                    self.progress(self.done + self.failed, share)

    def retract(self, error: SongformError) -> None:
        """Count as failed a song that was analysed but could not be kept."""
        self.done, self.failed = self.done - 1, self.failed + 1
        self.on_failure(error)

    def _results(
        self, chunks: Iterator[Chunk], finish: Finish[Result]
    ) -> Generator[tuple[Chunk, list[Result | SongformError]]]:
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


def _the_song(item: Item, song: Song) -> Song:
    return song

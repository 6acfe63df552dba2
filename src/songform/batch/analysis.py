"""What is done to a chunk of songs, wherever that happens: parse, analyse, finish."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

from songform.batch.inputs import Chunk, Item
from songform.batch.process import cores
from songform.errors import InputError, OutputError, SongformError
from songform.song import Song

if TYPE_CHECKING:
    from songform.analyzer import Analyzer

Result = TypeVar("Result")
Finish = Callable[[Item, Song], Result]
"""Makes what the job wants of an analysed song. It runs in a worker, so it must pickle."""


@dataclass(frozen=True)
class Analysis:
    """How songs are analysed: the arguments of `songform.load` and of `analyze`."""

    models: Sequence[str | Path] = ()
    resegment: bool = False
    verbatim: bool = False

    def __call__(self, chunk: Chunk, finish: Finish[Result]) -> list[Result | SongformError]:
        """The result of each song, or its error with the file and line."""
        is_first = not _loaded.cache_info().currsize
        with self._loading() if is_first and cores() > 1 else nullcontext():
            parsed = [self._parse(item) for item in chunk]
        analyzer = self._analyzer()
        try:
            return self._run(analyzer, chunk, parsed, finish)
        except SongformError:
            raise
        except Exception as error:  # A bug that one song sets off must not stop a million others.
            if len(chunk) == 1:
                return [blame(chunk[0], _fault(error))]
            return [result for item in chunk for result in self([item], finish)]

    def _run(
        self, analyzer: Analyzer, chunk: Chunk, parsed: list[Song | InputError], finish: Finish[Result]
    ) -> list[Result | SongformError]:
        songs = analyzer.try_many(
            [song for song in parsed if isinstance(song, Song)], resegment=self.resegment
        )
        results: list[Result | SongformError] = []
        for item, given in zip(chunk, parsed, strict=True):
            song = next(songs) if isinstance(given, Song) else given
            try:
                results.append(finish(item, song) if isinstance(song, Song) else blame(item, song))
            except (InputError, OutputError) as error:
                results.append(blame(item, error))
        return results

    def _parse(self, item: Item) -> Song | InputError:
        try:
            return item.record.song(verbatim=self.verbatim)
        except InputError as error:
            return error
        except SongformError:
            raise
        except Exception as error:
            return _fault(error)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        """Have another core load the models during the block.

        That takes about as long as chardet's start on the first file, and both let other threads run.
        """
        # Imports do not, so on the other thread they would only take turns with this one.
        from songform import analyzer, runtime  # noqa: F401

        def load() -> None:
            with suppress(Exception):  # the caller's own call raises it again
                self._analyzer()

        loader = Thread(target=load)
        loader.start()
        try:
            yield
        finally:
            loader.join()

    def _analyzer(self) -> Analyzer:
        from songform.models import WEIGHTS, open_model

        # A cluster's workers outlive a job, and must notice a model that has been trained again.
        files = [open_model(model).path / WEIGHTS for model in self.models]
        return _loaded(tuple([file.stat().st_mtime_ns for file in files if file.exists()]), *self.models)

    def fingerprint(self) -> str:
        """The same wherever and whenever this analysis would give the same results."""
        from importlib.metadata import version

        from songform.models import KINDS, MANIFEST, WEIGHTS, open_model

        folders = map(open_model, [*(f"default-{kind}" for kind in KINDS), *self.models])
        checksum = 0
        for folder in {folder.manifest.kind: folder for folder in folders}.values():
            for name in MANIFEST, WEIGHTS:
                try:
                    checksum = zlib.crc32((folder.path / name).read_bytes(), checksum)
                except OSError as error:
                    raise folder.damaged(f"{name} does not load") from error
        return f"{version('songform')} {checksum:08x} {self.resegment} {self.verbatim}"


def blame(item: Item, problem: object) -> SongformError:
    """The error that says which song has `problem`."""
    return SongformError(f"{item.record.where}: {problem}" if item.record.where else str(problem))


def _fault(error: Exception) -> InputError:
    return InputError(f"a fault in songform stopped this song ({error!r}): please report it")


@lru_cache(maxsize=2)
def _loaded(saved_at: tuple[int, ...], *models: str | Path) -> Analyzer:
    from songform.analyzer import load

    return load(*models)

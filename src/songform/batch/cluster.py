"""The workers of a Dask cluster. They get the same calls as local workers, and need not see the files."""

import os
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from songform.batch.analysis import Analysis, Finish
from songform.batch.inputs import Chunk
from songform.errors import ModelError, SongformError, needs_extra
from songform.models import SHIPPED

with needs_extra("cluster"):
    import distributed

_CONNECT_SECONDS = 10
_WORKERLESS_SECONDS = 120
"""How long a cluster may be without workers: they may be starting, or starting again."""


class Cluster:
    """A connection to a scheduler, which gives the chunks of a lost worker to the others."""

    def __init__(self, analysis: Analysis, address: str) -> None:
        models = [model if model in SHIPPED else Path(model).resolve() for model in analysis.models]
        self._analysis = replace(analysis, models=tuple(models))
        self._fingerprint, self._address = analysis.fingerprint(), address
        self._job = os.urandom(8).hex()
        self._threads, self._counted_at = 0, float("-inf")
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SongformError(
                f"no Dask scheduler answers at {address}: start one with `dask scheduler`, "
                "and give the address that it prints"
            ) from error

    @property
    def size(self) -> int:
        if time.monotonic() - self._counted_at > 1:  # workers come and go
            self._threads = sum(self._ask(self._client.nthreads).values())
            self._counted_at = time.monotonic()
        return max(self._threads, 1)

    def submit(self, chunk: Chunk, finish: Finish[Any]) -> Callable[[], list[Any]]:
        # As bytes, since Dask searches the tuples and strings of any other argument for its own tasks.
        call = pickle.dumps((self._analysis, self._fingerprint, self._job, chunk, finish))
        return partial(self._wait, self._ask(partial(self._client.submit, _analyse, call, pure=False)))

    def _wait(self, future: distributed.Future) -> list[Any]:  # type: ignore[type-arg]
        while True:
            with suppress(TimeoutError):
                results: list[Any] = pickle.loads(self._ask(partial(future.result, _WORKERLESS_SECONDS)))
                return results
            if not self._ask(self._client.nthreads):
                raise SongformError(f"the cluster has no workers: run `dask worker {self._address}`")

    def _ask(self, request: Callable[[], Any]) -> Any:
        try:
            if self._client.status != "running":
                raise ConnectionError
            return request()
        except TimeoutError:
            raise
        except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
            raise SongformError(f"the scheduler at {self._address} was lost: start it again") from error
        except distributed.KilledWorker as error:
            raise SongformError("the cluster's workers keep dying: see their logs for why") from error

    def close(self) -> None:
        self._client.close()


def _analyse(call: bytes) -> bytes:
    analysis, fingerprint, job, chunk, finish = pickle.loads(call)
    if _fingerprint(analysis, job) != fingerprint:
        raise ModelError("a worker has another songform or other models: install the same on every machine")
    return pickle.dumps(analysis(chunk, finish))


@lru_cache(maxsize=8)
def _fingerprint(analysis: Analysis, job: str) -> str:
    try:
        return analysis.fingerprint()
    except ModelError as error:
        raise ModelError(f"on a worker, which needs the model at the same path: {error}") from error

"""Stages of work on a stream of songs, in which a bad song's error keeps that song's place.

A stage takes a batch of songs before the next one does. They share its array work, and its code and
weights stay in the processor's cache from one song to the next.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from songform.errors import InputError

BATCH_SONGS = 256
"""Enough to hide what a batch costs whatever its size, which is as much as four songs."""

_In = TypeVar("_In")
_Out = TypeVar("_Out")


def one_by_one(step: Callable[[_In], _Out], songs: Iterable[_In]) -> Iterator[_Out | InputError]:
    """What `step` makes of each song, or the error with which it refuses it."""
    for song in songs:
        try:
            yield step(song)
        except InputError as error:
            yield error


def in_batches(
    step: Callable[[list[_In]], Iterable[_Out]],
    songs: Iterable[_In | InputError],
    *,
    size: Callable[[_In], int],
    full: int,
) -> Iterator[_Out | InputError]:
    """What `step` makes of the songs, a batch at a time. One ends early once its sizes add up to `full`."""
    for batch in _batches(songs, size, full):
        good = [song for song in batch if not isinstance(song, InputError)]
        made = iter(step(good) if good else ())
        yield from (song if isinstance(song, InputError) else next(made) for song in batch)


def _batches(
    songs: Iterable[_In | InputError], size: Callable[[_In], int], full: int
) -> Iterator[list[_In | InputError]]:
    batch: list[_In | InputError] = []
    total = 0
    try:
        for song in songs:
            batch.append(song)
            total += 0 if isinstance(song, InputError) else size(song)
            if len(batch) == BATCH_SONGS or total >= full:
                yield batch
                batch, total = [], 0
    except Exception:  # the songs that were read before their source failed still count
        yield batch
        raise
    yield batch

"""Threads for analysis: a few for usual songs, and others for long ones."""

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

Result = TypeVar("Result")

_LONG_LINES, _LONG_CHARACTERS = 300, 20_000


class Lanes:
    """Long songs wait only for each other, and the memory in use is bounded however many clients come."""

    def __init__(self) -> None:
        self._usual, self._long = CapacityLimiter(4), CapacityLimiter(2)

    async def run(self, job: Callable[[], Result], lyrics: str) -> Result:
        """Do `job` on a thread of the lane that suits `lyrics`."""
        is_long = len(lyrics) > _LONG_CHARACTERS or lyrics.count("\n") > _LONG_LINES
        return await to_thread.run_sync(job, limiter=self._long if is_long else self._usual)

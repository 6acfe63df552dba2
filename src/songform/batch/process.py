"""Settings for a process that does nothing but analyse: the command's own, or a worker's."""

import gc
import os

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def tune_process() -> None:
    """Call this before NumPy is imported."""
    # Songs are what runs in parallel, and a pool of BLAS threads only spins beside them.
    os.environ.update(ONE_THREAD)
    # A chunk makes tens of thousands of tuples and no cycles, so frequent collections find nothing.
    gc.set_threshold(100_000)

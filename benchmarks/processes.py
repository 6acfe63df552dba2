"""What the benchmarks of whole commands share: an input of any size, and the cost of a process tree."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count, islice
from typing import NamedTuple

import orjson
import psutil

from songform.formats import read_rows

SONGFORM = [sys.executable, "-m", "songform"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Seconds, of the process and its workers."""
    megabytes: float
    """The peak of their resident memory together."""


def write_input(corpora, songs, path):
    """Write `songs` rows from the corpora, going round again with new ids. Return their number."""

    def rows():
        for turn in count():
            for corpus in corpora:
                for _, row in read_rows(corpus, expect=["id", "lyrics"]):
                    kept = {
                        name: row[name] for name in ("artist", "title", "genres", "lyrics") if name in row
                    }
                    yield {"id": f"{row['id']}-{turn}", **kept}
            if songs is None:
                return

    with path.open("wb") as file:
        return sum(1 for row in islice(rows(), songs) if file.write(orjson.dumps(row) + b"\n"))


def cost_of(*command):
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    root, peak, finished = psutil.Process(process.pid), 0, threading.Event()

    def watch():
        nonlocal peak
        while not finished.wait(0.25):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (root, *root.children())))

    threading.Thread(target=watch).start()
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    finished.set()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        print(f"(exit status {process.returncode} from {command})")
    return Cost(wall, usage.ru_utime + usage.ru_stime, max(peak, 1024 * usage.ru_maxrss) / 1e6)

"""How long each self-similarity matrix takes, and the whole fell-2018 model, on songs of 50 and 500 lines.

    python benchmarks/similarity.py CORPUS

The songs are runs of distinct English lines from CORPUS, each used once, so no cache helps.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import songform
from songform.evaluation.corpus import read_corpus
from songform.similarity import SIMILARITIES

SIZES, RUNS = (50, 500), 7


def milliseconds(job: Callable[[list[str]], object], lines: list[str]) -> float:
    start = time.process_time()
    job(lines)
    return 1e3 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    songs = [song for song in read_corpus(parser.parse_args().corpus) if song.language == "en"]
    unused = list(dict.fromkeys(line.lower() for song in songs for line in song.lines))
    analyzer = songform.load("fell-2018")
    jobs = {**SIMILARITIES, "fell-2018": lambda lines: analyzer.analyze("\n".join(lines), verbatim=True)}
    if len(unused) < (needed := len(jobs) * RUNS * sum(SIZES)):
        parser.error(f"the corpus needs {needed:,} distinct English lines")

    print(f"Median CPU time of {RUNS} songs")
    for name, job in jobs.items():
        for size in SIZES:
            runs = [milliseconds(job, [unused.pop() for _ in range(size)]) for _ in range(RUNS)]
            print(f"{name:18} {size:4} lines {statistics.median(runs):8.2f} ms")


if __name__ == "__main__":
    main()

"""Time indexing beside the analysis alone, and queries beside raw FTS5.

    python benchmarks/search.py CORPUS... [--songs N] [--meaning]

The raw query ranks sections by BM25 and gives ten row ids, with no filter, grouping or highlight.
With --meaning, 2,000 sections are embedded and timed. The others get random vectors, as a query
takes the same time whatever they hold.
"""

import argparse
import os
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from processes import SONGFORM, cost_of, write_input

from songform.search import Index
from songform.search.terms import phrases

QUERIES = [
    ("freedom", {}),
    ("freedom", {"section": "chorus", "genre": "rock"}),
    ("love", {}),
    ("love", {"section": "chorus", "genre": "rock"}),
    ("love", {"artist": "the", "form": "* B C *"}),
    ("the", {}),
    ("you", {"genre": "pop"}),
    ("open road", {}),
    ('"i love you"', {}),
    ("corazón", {}),
    ("我们", {}),
]
RAW = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT 10"
EMBEDDED = 2_000


def milliseconds(call, clock, turns=5):
    times = []
    for _ in range(turns):
        start = clock()
        call()
        times.append(clock() - start)
    return 1e3 * statistics.median(times)


def time_keywords(index, db, clock):
    for query, filters in QUERIES:
        match = " ".join(phrases(query))
        raw = milliseconds(lambda match=match: db.execute(RAW, (match,)).fetchall(), clock)
        ours = milliseconds(partial(index.search, query, **filters), clock)
        verdict = "" if ours <= max(2 * raw, 50) else "  over twice the raw query and 50 ms"
        print(f"{ours:8.1f} ms, raw {raw:6.1f} ms  {query} {filters or ''}{verdict}")


def time_meaning(index, db, clock):
    marks = []

    def stop_early(done, total):
        marks.append((done, time.process_time(), total))
        if done - marks[0][0] >= EMBEDDED:
            raise InterruptedError

    with suppress(InterruptedError):
        index.embed(jobs=1, progress=stop_early)
    (before, start, total), (done, end, _) = marks[0], marks[-1]
    each = (end - start) / (done - before)
    print(
        f"embedding: {1e3 * each:.1f} ms of CPU a section, so {each * total / 60:.1f} minutes for {total:,}"
    )
    with db:
        db.execute("UPDATE vectors SET vector = randomblob(384) WHERE vector IS NULL")
    for filters in {}, {"section": "chorus"}, {"section": "chorus", "genre": "rock"}:
        ours = milliseconds(partial(index.search, "freedom", meaning=True, **filters), clock, turns=3)
        print(f"{ours:8.1f} ms  freedom, by meaning {filters or ''}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--songs", type=int, help="by default, all of the corpora")
    parser.add_argument("--meaning", action="store_true")
    parser.add_argument("--cpu-time", action="store_true", help="time queries so on a busy machine")
    args = parser.parse_args()
    clock = time.process_time if args.cpu_time else time.perf_counter

    with tempfile.TemporaryDirectory() as folder:
        songs, path = Path(folder, "songs.jsonl"), Path(folder, "songs.db")
        count = write_input(args.corpora, args.songs, songs)
        alone = cost_of(*SONGFORM, "analyze", songs, "--to", "jsonl", "-o", os.devnull, "--jobs", 1)
        indexing = cost_of(*SONGFORM, "index", songs, "--db", path, "--jobs", 1)
        print(
            f"{count:,} songs: indexed in {indexing.wall:.1f} s and {path.stat().st_size / 1e6:.0f} MB, "
            f"{indexing.wall / alone.wall:.2f} times the analysis ({indexing.cpu / alone.cpu:.2f} in CPU)"
        )
        with closing(sqlite3.connect(path)) as db:
            time_keywords(Index(path), db, clock)
            if args.meaning:
                time_meaning(Index(path), db, clock)


if __name__ == "__main__":
    main()

"""Time `songform analyze` on one song and on collections, and measure its memory.

    python benchmarks/batch.py CORPUS... [--sizes 50000 500000] [--jobs 2]

The corpora are repeated with new ids to reach each size. The first size is also run in one process,
and through `analyze_many`. The temporary folder needs about 12 kB a song.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import SONGFORM, cost_of, write_input

SONG = Path(__file__).parents[1] / "examples" / "lighthouse.txt"
LIBRARY = """
import sys, time, orjson, songform
texts = [orjson.loads(line)["lyrics"] for line in open(sys.argv[1], "rb")]
analyzer = songform.load()
start = time.process_time()
for song in analyzer.try_many(texts): pass
print(time.process_time() - start)
"""


def start_up(turns):
    """Print the cost of one song beside that of the two imports, and return its CPU time."""
    commands = [sys.executable, "-c", "import numpy, onnxruntime"], [*SONGFORM, "analyze", SONG]
    floor, one = zip(*[[cost_of(*command) for command in commands] for _ in range(turns)], strict=True)
    for clock in "wall", "cpu":
        base, ours = (statistics.median(getattr(cost, clock) for cost in costs) for costs in (floor, one))
        print(f"one song, {clock}: {ours:.3f} s, {ours / base:.2f} times the imports' {base:.3f} s")
    return ours


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--sizes", nargs="+", type=int, default=[50_000, 500_000])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--turns", type=int, default=9, help="runs of one song")
    args = parser.parse_args()

    fixed = start_up(args.turns)
    with tempfile.TemporaryDirectory() as folder:
        songs, output = Path(folder, "songs.jsonl"), Path(folder, "results.jsonl")

        def run(size, jobs):
            cost = cost_of(*SONGFORM, "analyze", songs, "-o", output, "--jobs", jobs)
            output.unlink()
            print(
                f"{size:>9,} songs, --jobs {jobs}: {cost.wall:7.1f} s, {size / cost.wall:6,.0f} songs/s, "
                f"{1e3 * cost.cpu / size:.3f} ms of CPU a song, {cost.megabytes:.0f} MB",
                flush=True,
            )
            return cost

        first, *others = args.sizes
        write_input(args.corpora, first, songs)
        library = float(subprocess.check_output([sys.executable, "-c", LIBRARY, songs]))
        print(f"{first:>9,} songs, analyze_many: {1e3 * library / first:.3f} ms of CPU a song")
        alone = run(first, 1)
        print(f"  {(alone.cpu - fixed) / library:.2f} times analyze_many, start-up aside")
        base = run(first, args.jobs)
        print(f"  {alone.wall / base.wall:.2f} times as fast as one process")
        for size in others:
            write_input(args.corpora, size, songs)
            cost = run(size, args.jobs)
            time, memory = cost.wall / size / (base.wall / first), cost.megabytes / base.megabytes
            print(f"  {time:.2f} times the time a song and {memory:.2f} times the memory at {first:,} songs")


if __name__ == "__main__":
    main()

"""Time `songform analyze` on collections, and measure its memory.

    python benchmarks/batch.py CORPUS... [--sizes 50000 500000] [--jobs 2]

The corpora are repeated with new ids to reach each size. The first size is also run in one process.
The temporary folder needs about 12 kB a song.
"""

import argparse
import tempfile
from pathlib import Path

from processes import SONGFORM, cost_of, write_input


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--sizes", nargs="+", type=int, default=[50_000, 500_000])
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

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
        alone = run(first, 1)
        base = run(first, args.jobs)
        print(f"  {alone.wall / base.wall:.2f} times as fast as one process")
        for size in others:
            write_input(args.corpora, size, songs)
            cost = run(size, args.jobs)
            time, memory = cost.wall / size / (base.wall / first), cost.megabytes / base.megabytes
            print(f"  {time:.2f} times the time a song and {memory:.2f} times the memory at {first:,} songs")


if __name__ == "__main__":
    main()

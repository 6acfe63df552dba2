"""Songs a second through the command line and through Python, beside a yardstick.

    taskset -c 0 python benchmarks/analysis.py SONGS.jsonl [--yardstick SCRIPT]

The songs have `lyrics`. The yardstick takes the same file and prints JSON with `songs_per_second`.
The contestants take turns, so that a machine whose speed drifts is fair to all of them.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from processes import SONGFORM, cost_of

import songform


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("songs", type=Path)
    parser.add_argument("--yardstick")
    parser.add_argument("--turns", type=int, default=5)
    args = parser.parse_args()
    texts = [json.loads(row)["lyrics"] for row in args.songs.read_bytes().splitlines()]
    analyzer = songform.load()

    def command_line():
        with tempfile.TemporaryDirectory() as folder:
            (one := Path(folder, "one.jsonl")).write_text(json.dumps({"lyrics": texts[0]}))
            start_up, whole = (
                cost_of(*SONGFORM, "analyze", songs, "--to", "jsonl", "--jobs", 1).wall
                for songs in (one, args.songs)
            )
        return (len(texts) - 1) / (whole - start_up)

    def analyze_many():
        start = time.perf_counter()
        return sum(1 for _ in analyzer.try_many(texts)) / (time.perf_counter() - start)

    def yardstick():
        output = subprocess.check_output([sys.executable, args.yardstick, args.songs])
        return json.loads(output)["songs_per_second"]

    contestants = [analyze_many, command_line, *([yardstick] if args.yardstick else [])]
    turns = [[rate() for rate in contestants] for _ in range(args.turns)]
    for at, contestant in enumerate(contestants):
        rates, ratios = [turn[at] for turn in turns], [turn[1] / turn[at] for turn in turns]
        print(
            f"{contestant.__name__}: {median(rates):,.0f} songs a second; the command line runs at "
            f"{median(ratios):.2f} times that ({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()

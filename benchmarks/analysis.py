"""Time analysis through Python and the command line, beside a yardstick.

`songs` is JSON Lines with `lyrics`. The yardstick is a script that takes the same file and prints JSON
with `songs_per_second`. Run this under `taskset -c 0`, on a quiet machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import songform

SONGFORM = [str(Path(sys.executable).with_name("songform"))]
EXAMPLE = Path(__file__).parents[1] / "examples" / "lighthouse.txt"
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
MEASURE = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


def process(command, runs=1):
    """The median seconds and peak megabytes of a command."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    outputs = [
        subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)], env=env)
        for _ in range(runs)
    ]
    return [
        statistics.median(column)
        for column in zip(*(map(float, out.split()) for out in outputs), strict=True)
    ]


def seconds(call, runs):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def throughput(songs, texts, yardstick, folder):
    (one := folder / "one.jsonl").write_text(json.dumps({"lyrics": texts[0]}) + "\n")
    analyze = [*SONGFORM, "analyze", "--to", "jsonl", "--jobs", "1"]
    start_up = process([*analyze, one], 5)[0]
    rates = {"command line": [], "analyze_many": [], "yardstick": []}
    for _ in range(3):
        rates["command line"].append(len(texts) / (process([*analyze, songs])[0] - start_up))
        rates["analyze_many"].append(
            len(texts) / seconds(lambda: sum(1 for _ in songform.load().try_many(texts)), 1)
        )
        if yardstick:
            rates["yardstick"].append(
                json.loads(subprocess.check_output([sys.executable, yardstick, songs]))["songs_per_second"]
            )
    for name, found in rates.items():
        if found:
            print(
                f"{name}: {statistics.median(found):.0f} songs a second, of {[round(rate) for rate in found]}"
            )


def single_songs(texts, folder):
    lines = [line for text in texts for line in text.splitlines()]
    print(
        "import numpy, onnxruntime: {:.3f} s, {:.0f} MB".format(
            *process([sys.executable, "-c", "import numpy, onnxruntime"], 15)
        )
    )
    print(
        "one song, whole process: {:.3f} s, {:.0f} MB".format(*process([*SONGFORM, "analyze", EXAMPLE], 15))
    )
    for count in 50, 500, 1000:
        (song := folder / f"{count}.txt").write_text(text := "\n".join(lines[:count]), encoding="utf-8")
        call = seconds(lambda text=text: songform.analyze(text, verbatim=True), 15)
        whole, memory = process([*SONGFORM, "analyze", "--verbatim", song], 5)
        print(
            f"{count} lines: {1000 * call:.1f} ms in Python; {whole:.3f} s and {memory:.0f} MB as a command"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("songs", type=Path)
    parser.add_argument("--yardstick")
    args = parser.parse_args()
    texts = [json.loads(row)["lyrics"] for row in args.songs.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        single_songs(texts, Path(folder))
        throughput(args.songs, texts, args.yardstick, Path(folder))


if __name__ == "__main__":
    main()

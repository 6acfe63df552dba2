"""Time each command and Python call on one song, on a 500-line song and on a collection.

    python benchmarks/commands.py CORPUS [--songs 50000]

The long song is the corpus's first 500 lines. `--songs 0` leaves the collection out.
"""

import argparse
import io
import os
import shutil
import sys
import tempfile
import timeit
from itertools import islice
from pathlib import Path
from statistics import median

from processes import SONGFORM, cost_of, write_input

import songform
from songform.formats import read_records

EXAMPLE = Path(__file__).parents[1] / "examples" / "lighthouse.txt"
IMPORTS = [sys.executable, "-c", "import numpy, onnxruntime"]


def show(name, costs):
    wall, megabytes = median(cost.wall for cost in costs), median(cost.megabytes for cost in costs)
    print(f"  {name}: {wall:.3f} s, {megabytes:.0f} MB", flush=True)


def start_up():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    turns = [(cost_of(*IMPORTS), cost_of(*SONGFORM, "analyze", EXAMPLE)) for _ in range(61)]
    print(f"One song takes {median(ours.wall / floor.wall for floor, ours in turns):.2f} times the imports")
    for name, costs in zip((IMPORTS[-1], "analyze"), zip(*turns, strict=True), strict=True):
        show(name, costs)


def commands(songs, output, lines, turns):
    """Run each command line `turns` times on `songs`, into an empty folder."""
    for line in lines:
        command, *options = line.split()
        options = [option.replace("OUT", str(output)) for option in options]
        costs = []
        for _ in range(turns):
            output.mkdir()
            costs.append(cost_of(*SONGFORM, command, songs, *options))
            shutil.rmtree(output)
        show(line, costs)


def calls(path):
    text = path.read_text(encoding="utf-8")
    song = songform.analyze(text)
    for name, call in {
        "read": lambda: songform.read(path),
        "analyze": lambda: songform.analyze(text),
        "write": lambda: songform.write(song, path.with_suffix(".json"), force=True),
        "notebook view": song._repr_html_,
        "plot, as PNG": lambda: songform.plot(song).figure.savefig(io.BytesIO()),
    }.items():
        print(f"  {name}: {1e3 * median(timeit.repeat(call, number=1, repeat=5)):.2f} ms", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--songs", type=int, default=50_000)
    args = parser.parse_args()

    start_up()
    with tempfile.TemporaryDirectory() as folder:
        long, many, output = (Path(folder, name) for name in ("long.txt", "a.jsonl", "out"))
        short = Path(shutil.copy(EXAMPLE, folder))
        lines = (line.text for record in read_records(args.corpus) for line in record.song().lines)
        long.write_text("\n".join(islice(lines, 500)), encoding="utf-8")
        jobs = ["analyze --model fell-2018", "index --db OUT/db"]
        jobs += [f"plot -o OUT/song.{kind}" for kind in ("html", "svg", "png")]
        for path, its_jobs in (short, jobs), (long, ["analyze", *jobs]):
            print(f"Commands on {path.name}")
            commands(path, output, its_jobs, 3)
        if args.songs:
            print(f"Commands on {write_input([args.corpus], args.songs, many):,} songs")
            tables = [f"analyze -o OUT/{name}" for name in ("a.jsonl", "a.csv", "a.parquet", "files/")]
            commands(many, output, [*tables, "index --db OUT/db", "evaluate"], 1)
        # Last, since a process that has loaded the models passes its peak memory on to its children.
        for path in short, long:
            print(f"Calls on {path.name}")
            calls(path)


if __name__ == "__main__":
    main()

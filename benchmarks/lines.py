"""How the time and the memory of finding lines grow with the text, up to the size limit.

    python benchmarks/lines.py CORPUS

The memory is that of Python and NumPy. The network reads a window at a time, so its own does not grow.
"""

import argparse
import time
import tracemalloc
from pathlib import Path

from songform.evaluation import read_corpus
from songform.lines.model import LineModel
from songform.lines.pieces import Unbroken
from songform.models import open_model
from songform.song import MAX_CHARACTERS


def cost(model, text):
    """The best milliseconds of three runs, and the peak in megabytes."""
    times = []
    for _ in range(3):
        start = time.process_time()
        model.line_starts([Unbroken(text)])
        times.append(time.process_time() - start)
    tracemalloc.start()
    model.line_starts([Unbroken(text)])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return 1e3 * min(times), peak / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    songs = read_corpus(parser.parse_args().corpus, prepared=True)[:300]
    texts = {
        "bare words": " ".join([line for song in songs for line in song.bare().lines]),
        "one-letter words": "a " * MAX_CHARACTERS,
        "one word": "a" * MAX_CHARACTERS,
    }
    model = LineModel(open_model("default-lines"))
    for name, text in texts.items():
        for size in MAX_CHARACTERS // 100, MAX_CHARACTERS // 10, MAX_CHARACTERS:
            print("{}, {:,} characters: {:.1f} ms, {:.1f} MB".format(name, size, *cost(model, text[:size])))


if __name__ == "__main__":
    main()

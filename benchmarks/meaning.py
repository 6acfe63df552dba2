"""Compare search by keywords and by meaning on choruses, with model-labelled judgements.

    python benchmarks/meaning.py DEV_CORPUS

The index holds the first 1,500 English songs in which every stanza has a header and one is a chorus,
so that it is the same whatever the structure model. meaning.json lists, for each query, the ids of the
songs whose chorus is or is not about it. A model judged the first five hits of each mode, pooled and
shuffled. A hit without a judgement counts as wrong, and is counted.
"""

import argparse
import json
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

from songform.formats import parse, read_rows
from songform.search import Index

SONGS, HITS = 1_500, 5


def labelled_songs(corpus):
    for _, row in read_rows(corpus, expect=["id", "language", "lyrics"]):
        if row["language"] == "en" and "[Chorus" in row["lyrics"]:
            song = parse(row["lyrics"], "text")
            if all(section.label for section in song.sections):
                yield replace(song, id=row["id"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    corpus = parser.parse_args().corpus
    judgements = json.loads(Path(__file__).with_suffix(".json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        index = Index(Path(folder, "songs.db"))
        index.add(islice(labelled_songs(corpus), SONGS))
        print(f"{len(index):,} songs, {index.embed(section='chorus'):,} choruses")
        for mode in "keywords", "meaning":
            right, given, unjudged = {}, 0, 0
            for query, judged in judgements.items():
                hits = index.search(query, section="chorus", meaning=mode == "meaning", limit=HITS)
                right[query] = sum(hit.id in judged["about"] for hit in hits)
                unjudged += sum(hit.id not in judged["about"] + judged["not"] for hit in hits)
                given += len(hits)
            print(
                f"{mode}: {sum(right.values())} right of {given} hits in {HITS * len(right)} places, "
                f"{unjudged} not judged\n  {right}"
            )


if __name__ == "__main__":
    main()

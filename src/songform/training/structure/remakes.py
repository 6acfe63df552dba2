"""Songs remade in ways that the corpus hardly has. Each is made once, and seen in some of the epochs."""

from itertools import pairwise

import numpy as np

from songform.evaluation.examples import Example
from songform.lines.model import LineModel
from songform.lines.pieces import Pieces
from songform.models import open_model
from songform.text.tokens import has_words
from songform.training.lines.corruption import joined
from songform.training.recipe import TrainingJob

_BARE = 0.8
_LONGEST_VERSE = 8


class Remade(Example):
    """A song on which teachers are not asked, since they may not have learned from any like it."""


def remakes(job: TrainingJob) -> dict[int, Remade]:
    """Another version of some of the training songs, by their index."""
    random, songs = np.random.default_rng(job.seed), {}
    model = LineModel(open_model(job.options["line_model"]))
    for index, song in enumerate(job.train):
        job.progress("remaking songs", index + 1, len(job.train))
        if random.random() < job.options["refrains"] and (remade := with_refrain(song, random)):
            songs[index] = remade
        elif random.random() < job.options["relined"] and has_words("".join(song.lines)):
            songs[index] = relined(song, model, random)
    return songs


def with_refrain(song: Example, random: np.random.Generator) -> Remade | None:
    """The song in the older form AABA, if it has the parts: its chorus shrinks to a line in each verse."""
    verses, choruses, bridges = (
        [stanza for stanza, label in zip(song.stanzas, song.labels, strict=True) if label == wanted]
        for wanted in ("verse", "chorus", "bridge")
    )
    if not (len(verses) > 1 and choruses and bridges and max(map(len, verses)) <= _LONGEST_VERSE):
        return None
    refrain = choruses[0][-1:]
    kept = int(random.choice([3, *[min(map(len, verses))] * 2]))
    first, second, third = [verse[:kept] + refrain for verse in (*verses, verses[0])[:3]]
    if len(verses) == 2:  # a third verse is made of what the others have left, or else is the first again
        third = (*verses[0][kept:], *verses[1][kept:], *verses[0])[:kept] + refrain
    stanzas = [first, second, bridges[0][: kept + 1], third]
    labels = ["verse", "verse", "bridge", "verse"]
    again = slice(2, None) if random.random() < 0.3 else slice(0)
    return Remade(song.id, (*stanzas, *stanzas[again]), (*labels, *labels[again]))


def relined(song: Example, model: LineModel, random: np.random.Generator) -> Remade:
    """`song` with its line breaks taken out, mostly with its case and punctuation too, and found again.

    A border at which the line model breaks no line is lost.
    """
    unbroken = joined(song.bare() if random.random() < _BARE else song)
    text, starts = unbroken.song.text, [0, *model.line_starts([unbroken.song])[0]]
    lines = [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]
    # Two offsets are the same place if no word stands between them.
    places = Pieces(text).gaps_at
    found = dict(zip(places(starts).tolist(), range(len(lines)), strict=True))
    true = places(unbroken.stanza_starts).tolist()
    kept = {0: 0} | {found[place]: index for index, place in enumerate(true, 1) if found.get(place)}
    stanzas = [tuple(lines[start:end]) for start, end in pairwise([*kept, len(lines)])]
    merged = [set(song.labels[start:end]) for start, end in pairwise([*kept.values(), len(song.labels)])]
    labels = [each.pop() if len(each) == 1 else None for each in merged]
    return Remade(song.id, tuple(stanzas), tuple(labels))

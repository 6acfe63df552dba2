"""The recipe of the line model."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from songform.lines.features import Features
from songform.lines.pieces import Pieces
from songform.models import Inputs
from songform.text.tokens import has_words
from songform.training.arithmetic import fast_arithmetic
from songform.training.export import quantised, restore, to_onnx
from songform.training.lines.corruption import Corrupted, corrupted, joined
from songform.training.lines.network import RHYME_VECTORS, WORD_VECTORS, LineNetwork
from songform.training.loop import fit
from songform.training.optimizer import MuonAndAdam, learning_rate, warm_then_falling
from songform.training.recipe import Trained, TrainingJob
from songform.training.thresholds import Threshold, best_threshold
from songform.training.vectors import rhyme_vectors, word_vectors
from songform.training.vocabulary import common_words

OPTIONS = {"default": {"vocabulary": 20_000, "rate": 0.003, "width": 96}}

_DESCRIPTION = (
    "A network that finds the lines of lyrics that have none, in any language. It reads the words, their "
    "rhymes and their repeats, and whatever else is there: capitals, punctuation, separators, a recogniser's "
    "segment ends and pauses. It learned from songs whose line breaks were taken out in those ways."
)
_EPOCHS, _TUNING_EPOCHS = 10, 2
_BATCH_PIECES, _LEAST_STEPS = 4_096, 30
_LONGEST = 640
"""A song with more pieces is cut short: rare lengths would train slowly, in batches of their own."""
_WEIGHTS = (1, 0.6, 0.4)
"""In the loss: line ends, stanza ends, and the rounds' guess at line ends."""

_log = logging.getLogger(__name__)


class _Batch(NamedTuple):
    inputs: dict[str, Tensor]
    ends: Tensor
    """(songs, pieces, 3) the answers to the network's three logits."""
    asked: Tensor
    """(songs, pieces) false for the last piece, and for the filling after it."""


def train(job: TrainingJob) -> Trained:
    torch.manual_seed(job.seed)
    job.progress("reading words", 0, None)
    if job.init:
        settings, shape = job.init.manifest.features, job.init.manifest.network
        network = LineNetwork(len(settings["vocabulary"].split()), **shape)
        restore(network, job.init)
    else:
        words = common_words(job.train, job.options["vocabulary"])
        settings, shape = {"name": "default", "vocabulary": " ".join(words)}, {"width": job.width(least=2)}
        network = LineNetwork(len(words), **shape)
        network.words.store(torch.tensor(word_vectors(job.train, words, WORD_VECTORS)) * 3)
        network.rhymes.store(torch.tensor(rhyme_vectors(job.train, RHYME_VECTORS)) * 0.7)
    for table in network.tables:
        table.thaw()
    features = Features(settings)

    # A small corpus gets small batches, and so enough steps.
    total = sum([min(len(" ".join(song.lines).split()) + 16, _LONGEST) for song in job.train])
    size = min(_BATCH_PIECES, total // _LEAST_STEPS)
    dev = list(_batches((joined(song.bare()) for song in job.dev), features, size))

    def batches(random: np.random.Generator) -> Iterator[_Batch]:
        songs = (corrupted(job.train[index], random) for index in random.permutation(len(job.train)))
        return _batches(songs, features, size)

    def loss(batch: _Batch) -> Tensor:
        with fast_arithmetic():
            logits = network.logits(**batch.inputs)
        weights = batch.asked[..., None] * torch.tensor(_WEIGHTS) / 1_000
        return functional.binary_cross_entropy_with_logits(logits, batch.ends, weights, reduction="sum")

    def score() -> float:
        f1 = _threshold(network, dev).f1
        _log.info("dev F1 %.2f", 100 * f1)
        return f1

    fit(
        network,
        job,
        batches=batches,
        loss=loss,
        optimizer=MuonAndAdam(network, [network.read, network.rounds, network.decide], learning_rate(job)),
        epochs=job.epochs or (_TUNING_EPOCHS if job.init else _EPOCHS),
        steps=total // size,
        score=score,
        rate=warm_then_falling,
        clip=1.0,
    )

    for table in network.tables:
        table.freeze()
    example = {name: array[:1].numpy() for name, array in dev[0].inputs.items()}
    varying = {name: [1] for name in example}
    weights = quantised(to_onnx(network, example, outputs=["ends", "stanza_ends"], varying=varying))
    threshold = _threshold(network, dev).value
    return Trained(weights, settings, [], {"line": threshold}, job.train, _DESCRIPTION, shape)


def _batches(songs: Iterable[Corrupted], features: Features, size: int) -> Iterator[_Batch]:
    """Songs of one length, as soon as they have about `size` pieces."""
    waiting = defaultdict[int, list[Inputs]](list)
    for song in songs:
        if has_words(song.song.text):
            arrays = _arrays(song, features)
            same = waiting[length := arrays["asked"].shape[1]]
            same.append(arrays)
            if (len(same) + 0.5) * length >= size:
                yield _stacked(waiting.pop(length))
    yield from map(_stacked, waiting.values())


def _arrays(song: Corrupted, features: Features) -> Inputs:
    pieces = Pieces(song.song.text)
    arrays = features(song.song, pieces)
    length = arrays["words"].shape[1]
    ends = np.zeros((1, length, 3), np.float32)
    for column, starts in enumerate([song.line_starts, song.stanza_starts, song.line_starts]):
        gaps = pieces.gaps_at(starts)
        # A line that is glued on in lower case starts inside a piece, where none can be found.
        following = np.append(pieces.starts[1:], -1)[gaps]
        ends[0, gaps[following >= starts], column] = 1
    arrays |= {"ends": ends, "asked": np.arange(length)[None] < len(pieces) - 1}
    return {name: array[:, :_LONGEST] for name, array in arrays.items()}


def _stacked(songs: Sequence[Inputs]) -> _Batch:
    arrays = {name: torch.from_numpy(np.concatenate([song[name] for song in songs])) for name in songs[0]}
    ends, asked = arrays.pop("ends"), arrays.pop("asked")
    return _Batch(arrays, ends, asked)


@torch.no_grad()
def _threshold(network: LineNetwork, batches: Sequence[_Batch]) -> Threshold:
    with fast_arithmetic():
        found = torch.cat([network(*batch.inputs.values())[0][batch.asked] for batch in batches])
    true = torch.cat([batch.ends[..., 0][batch.asked] for batch in batches])
    return best_threshold(found.numpy(), true.numpy() > 0)

"""The recipe of the default structure model."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize_scalar
from torch import Tensor
from torch.nn import functional

from songform.errors import ModelError
from songform.evaluation.corpus import Example
from songform.models import ModelFolder
from songform.song import LABELS
from songform.structure.features import Features
from songform.training.export import restore, to_onnx
from songform.training.loop import fit
from songform.training.recipe import Job, Trained
from songform.training.structure.batches import Batch, batch_of, by_length, varied
from songform.training.structure.embeddings import count_vectors
from songform.training.structure.loss import loss, surprise
from songform.training.structure.network import VECTORS, StructureNetwork
from songform.training.structure.optimizer import MuonAndAdam
from songform.training.vocabulary import common_words

OPTIONS = {"default": {"vocabulary": 16_000, "rate": 0.003}}

_DESCRIPTION = (
    "A network that finds borders and labels together, in any language. It reads how alike each two lines "
    "are (spelling, words, rhyme, syllables), each line's words and shape, and the breaks and labels that "
    "are given. Its confidences are calibrated on the dev songs."
)
_EPOCHS, _TUNING_EPOCHS, _TUNING_RATE = 14, 4, 0.1
_LEAST_STEPS, _MOST_EPOCHS = 3_000, 42
"""A small corpus has few steps an epoch, so it gets more epochs."""
_TAUGHT_NOISE = 1 / 3
"""Teachers' answers cannot be learned by heart as a corpus's can, so less dropout will do."""

_log = logging.getLogger(__name__)


def train(job: Job) -> Trained:
    torch.manual_seed(job.seed)
    job.progress("reading words", 0, None)
    noise = _TAUGHT_NOISE if job.teachers else 1
    if job.init:
        settings, network = job.init.manifest.features, _restored(job.init, noise)
    else:
        words = common_words(job.train, job.options["vocabulary"])
        settings = {"name": "default", "vocabulary": " ".join(words)}
        network = StructureNetwork(len(words), noise=noise)
        network.meanings, network.rhymes = map(torch.tensor, count_vectors(job.train, words, VECTORS))
    features, teachers = Features(settings), [_teacher(folder, settings) for folder in job.teachers]

    def batches(random: np.random.Generator) -> Iterator[Batch]:
        for songs in by_length(list(varied(job.train, random)), random):
            yield batch_of(songs, features, random)

    def score() -> float:
        logits, starts, _ = _predict(network, features, job.dev)
        f1 = max(_f1_by_threshold(logits[:, 0].sigmoid(), starts).values())
        _log.info("dev F1 %.2f", 100 * f1)
        return f1

    inner = [network.wording.weight, network.lines.weight, *network.layers.parameters()]
    matrices = [parameter for parameter in inner if parameter.ndim == 2 and min(parameter.shape) >= 32]
    rate = job.options["rate"] * (_TUNING_RATE if job.init else 1)
    random = np.random.default_rng(job.seed)
    steps = max(len(by_length(list(varied(job.train, random)), random)), 1)
    epochs = _TUNING_EPOCHS if job.init else min(max(_EPOCHS, _LEAST_STEPS // steps), _MOST_EPOCHS)
    fit(
        network,
        job,
        batches=batches,
        loss=partial(loss, network, teachers),
        optimizer=MuonAndAdam(network, matrices, rate),
        epochs=job.epochs or epochs,
        steps=steps,
        score=score,
        rate=lambda done: min(done / 0.02 + 0.01, 1, (1 - done) / 0.8),
        clip=1.0,
    )

    logits, starts, labels = _predict(network, features, job.dev)
    network.sharpness = _sharpness(logits, starts, labels)
    scores = _f1_by_threshold((logits[:, 0] * network.sharpness[0]).sigmoid(), starts)
    example = {name: array.numpy() for name, array in batch_of(job.train[:1], features).inputs.items()}
    varying = {name: [2, 3] if name == "pairs" else [1] for name in example}
    weights = to_onnx(network, example, outputs=["borders", "labels"], varying=varying)
    # A network that has never seen a label must not name any.
    has_labels = (
        teachers or (job.init and job.init.manifest.labels) or any(any(it.labels) for it in job.train)
    )
    threshold = max(scores, key=scores.__getitem__)
    return Trained(
        weights, settings, LABELS if has_labels else [], {"border": threshold}, job.train, _DESCRIPTION
    )


def _restored(folder: ModelFolder, noise: float = 1) -> StructureNetwork:
    network = StructureNetwork(len(folder.manifest.features["vocabulary"].split()), noise=noise)
    restore(network, folder)
    return network


def _teacher(folder: ModelFolder, settings: Mapping[str, Any]) -> StructureNetwork:
    """Teachers read the very arrays that the network in training does."""
    if folder.manifest.features != settings:
        raise ModelError(f"the teacher in {folder.path} knows other words: give it as --init too")
    if not folder.manifest.labels:
        raise ModelError(f"the teacher in {folder.path} has no labels: give one that was trained with them")
    return _restored(folder).eval()


@torch.no_grad()
def _predict(
    network: StructureNetwork, features: Features, songs: Sequence[Example]
) -> tuple[Tensor, Tensor, Tensor]:
    """For every line but a song's first: its logits, whether a section starts there, and its label."""
    batches = (batch_of(group, features) for group in by_length(songs))
    rows = [
        (network.logits(**batch.inputs).unflatten(0, batch.before.shape), batch.before == 0, batch.labels)
        for batch in batches
    ]
    logits, starts, labels = (
        torch.cat([part[:, 1:].flatten(0, 1) for part in parts]) for parts in zip(*rows, strict=True)
    )
    return logits, starts, labels


def _f1_by_threshold(borders: Tensor, starts: Tensor) -> dict[float, float]:
    found = {step / 100: borders > step / 100 for step in range(60, 24, -1)}
    return {at: float(2 * (it & starts).sum() / (it.sum() + starts.sum())) for at, it in found.items()}


def _sharpness(logits: Tensor, starts: Tensor, labels: Tensor) -> Tensor:
    """The factors on the border logit and on the label logits that fit the dev songs best."""

    def border_loss(factor: float) -> float:
        return float(functional.binary_cross_entropy_with_logits(logits[:, 0] * factor, starts.float()))

    def label_loss(factor: float) -> float:
        scaled = logits[:, 1 : 1 + len(LABELS)] * factor
        return float(surprise(scaled, labels)) + (factor - 1) ** 2

    border, label = (minimize_scalar(it, bounds=(0.4, 1.5)).x for it in (border_loss, label_loss))
    return torch.tensor([border] + [label] * len(LABELS), dtype=torch.float32)

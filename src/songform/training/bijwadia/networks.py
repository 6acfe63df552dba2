"""The paper's networks. Each takes (songs, terms) TF-IDF weights and gives (songs, genres) logits."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

_HIDDEN = (0.75, 0.5, 0.25)
_ENCODER = (1, 0.6, 0.4)
_GAIN = 10.0
"""Brings a term's usual weight to about 1, the size for which a convolution's first values are drawn."""


def _widths(width: int, shares: Sequence[float]) -> list[int]:
    return [max(round(share * width), 2) for share in shares]


def _dense(widths: Sequence[int]) -> nn.Sequential:
    return nn.Sequential(*[nn.Linear(before, after) for before, after in pairwise(widths)])


def _composed(layers: Iterable[nn.Module], weight: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """The weight and bias of dense `layers` followed by one with this `weight` and `bias`.

    With the paper's linear activation, layers compose to one matrix. For a few genres that product
    is far cheaper than sending each song through each layer, and has the same values and gradients.
    ONNX Runtime computes it once, when it loads the model.
    """
    for layer in reversed(list(layers)):
        own_weight, own_bias = layer.parameters()
        weight, bias = weight @ own_weight, weight @ own_bias + bias
    return weight, bias


class FeedForward(nn.Module):
    """Hidden layers with linear activation: by default 0.75, 0.5 and 0.25 of the input's width."""

    def __init__(self, inputs: int, genres: int, hidden: Sequence[int] | None = None) -> None:
        super().__init__()
        self.layers = _dense([inputs, *(_widths(inputs, _HIDDEN) if hidden is None else hidden), genres])

    def composed(self) -> tuple[Tensor, Tensor]:
        *hidden, output = self.layers
        return _composed(hidden, *output.parameters())

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs, *self.composed())


class Pooling(nn.Module):
    """The feed-forward network with a maximum over each pair of units after its first layer."""

    def __init__(self, terms: int, genres: int) -> None:
        super().__init__()
        first, *later = _widths(terms, _HIDDEN)
        self.first = nn.Linear(terms, first)
        self.later = FeedForward(first // 2, genres, later)

    def forward(self, tfidf: Tensor) -> Tensor:
        if self.training:
            units = self.first(tfidf)
        else:  # one song has few of the terms, so most of the weights need not be read
            present = tfidf.amax(dim=0).nonzero()[:, 0]
            weights = self.first.weight.t().index_select(0, present)
            units = tfidf.index_select(1, present) @ weights + self.first.bias
        return self.later(nn.functional.max_pool1d(units[:, None], 2).flatten(1))  # type: ignore[no-any-return]


class Coded(nn.Module):
    """The feed-forward network on the codes of an autoencoder for each feature set."""

    def __init__(self, sets: Sequence[int], genres: int) -> None:
        super().__init__()
        self.codes = [_widths(terms, _ENCODER)[-1] for terms in sets]
        self.encoders = nn.ModuleList([_dense(_widths(terms, _ENCODER)) for terms in sets])
        self.classifier = FeedForward(sum(self.codes), genres)

    def forward(self, tfidf: Tensor) -> Tensor:
        on_codes, bias = self.classifier.composed()
        weights = []
        for encoder, part in zip(self.encoders, on_codes.split(self.codes, dim=1), strict=True):
            weight, bias = _composed(encoder.children(), part, bias)
            weights.append(weight)
        return nn.functional.linear(tfidf, torch.cat(weights, dim=1), bias)


def decoder(mean: Tensor) -> nn.Module:
    """The second half of an autoencoder. It starts at the `mean` input, which a sigmoid is slow to find."""
    layers = _dense(_widths(len(mean), _ENCODER[::-1]))
    layers[-1].bias = nn.Parameter(mean.logit(eps=1e-4))
    return layers.append(nn.Sigmoid())


class Convolutional(nn.Module):
    """Kim's (2014) parallel convolutions and global maximum, sliding over the TF-IDF vector."""

    def __init__(self, windows: Sequence[int], filters: int, genres: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList([nn.Conv1d(1, filters, window) for window in windows])
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(len(windows) * filters, genres)

    def forward(self, tfidf: Tensor) -> Tensor:
        signal = _GAIN * tfidf[:, None]
        maxima = torch.cat([convolution(signal).amax(dim=2) for convolution in self.convolutions], dim=1)
        return self.output(self.dropout(maxima.relu()))  # type: ignore[no-any-return]


class Probabilities(nn.Module):
    """A network with its softmax, as a genre model's weights must be."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, tfidf: Tensor) -> Tensor:
        return self.network(tfidf).softmax(dim=1)  # type: ignore[no-any-return]

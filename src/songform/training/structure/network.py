"""The default structure network.

A convolution reads the matrices of line pairs. Each line starts from its own words and shape, its
pairs with its neighbours, and a summary of its row. Layers along the song (convolutions and an
LSTM) then alternate with attention across it, steered by the pairs, so that repeats share evidence.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from songform.song import LABELS
from songform.structure.features import CHARACTERS, PAIRS, REACH, SHAPE
from songform.structure.timing import TIMING
from songform.text.tokens import ENDINGS
from songform.training.forgetting import forget_some

VECTORS = 48
PLACES = 12
"""A side task tells each line's distance from its section's start and end, up to this."""

_FILTERS, _HEADS = 16, 4
_CHANNELS = PAIRS + 3
_COMMON_WORDS, _LEARNED = 1_500, 24
"""Only the commonest words get a trained vector: with one for every word, songs are learned by heart."""
_DROPOUT, _WORD_DROPOUT, _WORDING_DROPOUT = 0.15, 0.22, 0.25


def _rows(tensor: Tensor) -> Tensor:
    """(songs, lines, ...) as (songs * lines, features).

    Sizes that are the same for every song are made plain integers throughout this module, and the
    rest left to -1: the export then needs no operators to work shapes out.
    """
    return tensor.reshape(-1, math.prod(map(int, tensor.shape[2:])))


def _dropout(rows: Tensor, songs: int, share: float) -> Tensor:
    """One mask for all the lines of a song: far fewer random numbers, which are slow on a CPU."""
    mask = functional.dropout(rows.new_ones(songs, 1, rows.shape[1]), share)
    return _rows(rows.view(songs, -1, rows.shape[1]) * mask)


class _Layer(nn.Module):
    """Adds what it finds to `lines`, (songs * lines, width); `patterns` is (songs, filters, lines, lines)."""

    def __init__(self, width: int, noise: float = 0) -> None:
        super().__init__()
        self.norm, self.width, self.noise = nn.LayerNorm(width), width, noise

    def dropout(self, rows: Tensor, songs: int) -> Tensor:
        return _dropout(rows, songs, _DROPOUT * self.noise) if self.training else rows


class _Convolution(_Layer):
    """Mixes each line with the two on either side."""

    def __init__(self, width: int, noise: float) -> None:
        super().__init__(width, noise)
        self.narrow = nn.Linear(width, 3 * width // 128 * 16)
        self.window = nn.Linear(5 * self.narrow.out_features, width)
        self.out = nn.Linear(width, width)

    def forward(self, lines: Tensor, patterns: Tensor) -> Tensor:
        songs, narrowed = len(patterns), self.narrow.out_features
        # The kernel is kept as a matrix, which is what the Muon optimiser takes.
        kernel = self.window.weight.view(self.width, 1, 5, narrowed).permute(0, 3, 1, 2)
        narrow = self.narrow(self.norm(lines)).view(songs, 1, -1, narrowed).permute(0, 3, 1, 2)
        found = functional.conv2d(narrow, kernel, self.window.bias, padding=(0, 2)).relu()
        return lines + self.dropout(self.out(found.permute(0, 2, 3, 1).reshape(-1, self.width)), songs)


class _Recurrence(_Layer):
    """Carries counts and context along the whole song, in both directions."""

    def __init__(self, width: int, noise: float) -> None:
        super().__init__(width, noise)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, lines: Tensor, patterns: Tensor) -> Tensor:
        songs = len(patterns)
        rest = torch.zeros(2, songs, self.width // 2, dtype=lines.dtype)
        found, _ = self.lstm(self.norm(lines).view(songs, -1, self.width), (rest, rest))
        return lines + self.dropout(found.reshape(-1, self.width), songs)


class _Attention(_Layer):
    """Lets each line hear from the lines that repeat it, or that play the same part elsewhere."""

    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.steer = nn.Parameter(torch.randn(_HEADS, _FILTERS) / 7)
        self.project, self.out = nn.Linear(width, _HEADS * 32), nn.Linear(_HEADS * 16, width)

    def forward(self, lines: Tensor, patterns: Tensor) -> Tensor:
        songs = len(patterns)
        heads = self.project(self.norm(lines)).view(songs, -1, _HEADS, 32).transpose(1, 2)
        queries, keys, values = heads.split([8, 8, 16], -1)
        affinity = queries @ keys.transpose(2, 3) * 0.25
        steered = (4 * self.steer) @ patterns.reshape(songs, _FILTERS, -1)
        heard = (affinity + steered.view_as(affinity)).softmax(-1) @ values
        return lines + self.out(heard.transpose(1, 2).reshape(-1, _HEADS * 16))  # type: ignore[no-any-return]


class StructureNetwork(nn.Module):
    """Takes the arrays of `songform.structure.features`, the line times, and the given borders and labels.

    It reads the times only if it is `timed`. `noise` is a factor on all its dropout.
    """

    meanings: Tensor
    rhymes: Tensor
    sharpness: Tensor

    def __init__(self, words: int, *, width: int, timed: bool, noise: float = 1) -> None:
        super().__init__()
        self.timed, self.noise = timed, noise
        self.register_buffer("meanings", torch.zeros(words + 2, VECTORS, dtype=torch.int8))
        self.register_buffer("rhymes", torch.zeros(ENDINGS, VECTORS, dtype=torch.int8))
        self.register_buffer("sharpness", torch.ones(1 + len(LABELS)))
        self.common = nn.Embedding.from_pretrained(
            torch.randn(_COMMON_WORDS + 1, _LEARNED) * 0.1, freeze=False
        )
        self.characters = nn.Embedding.from_pretrained(torch.randn(CHARACTERS, 6) * 0.3, freeze=False)
        self.given_borders = nn.Embedding(3, 4, padding_idx=0)
        self.given_labels = nn.Embedding(1 + len(LABELS), 8, padding_idx=0)
        self.patterns = nn.Conv2d(_CHANNELS, _FILTERS, 3, padding=1)
        self.wording = nn.Linear(4 * (VECTORS + _LEARNED), 48)
        described = 48 + 2 * 6 + 4 + 8 + SHAPE + 2 * _FILTERS + 2 * REACH * _CHANNELS + TIMING * timed
        self.lines = nn.Linear(described, width)
        self.layers = nn.ModuleList(
            [
                _Convolution(width, noise),
                _Attention(width),
                _Recurrence(width, noise),
                _Attention(width),
                _Convolution(width, noise),
            ]
        )
        self.head = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 64),
            nn.ReLU(),
            nn.Linear(64, 1 + len(LABELS) + 2 * PLACES),
        )

    def logits(
        self,
        pairs: Tensor,
        near: Tensor,
        bags: Tensor,
        words: Tensor,
        edge_words: Tensor,
        edge_characters: Tensor,
        endings: Tensor,
        shape: Tensor,
        timing: Tensor,
        given_borders: Tensor,
        given_labels: Tensor,
    ) -> Tensor:
        """(songs * lines, 1 + labels + 2 * PLACES) for songs of one length: border, labels, side task."""
        if self.training:
            # Most songs lose a few words and some lose most, as if in a language that the network lacks.
            # With this power, the mean share is the rate of dropout.
            share = torch.rand(len(words), 1, 1) ** (1 / (_WORD_DROPOUT * self.noise) - 1)
            words, edge_words = forget_some(words, share), forget_some(edge_words, share)
        topic = functional.embedding(words, self.meanings).float().sum(2) / 200
        wording = [
            topic,
            functional.embedding(edge_words, self.meanings).float() / 64,
            self.common(words.clamp(max=_COMMON_WORDS)).sum(2) * 0.3,
            self.common(edge_words.clamp(max=_COMMON_WORDS)),
        ]
        worded = torch.cat(list(map(_rows, wording)), 1)
        if self.training:
            worded = _dropout(worded, len(words), _WORDING_DROPOUT * self.noise)

        vectors = (
            (bags, 1.5),
            (functional.embedding(endings, self.rhymes).float(), 127**-2),
            (functional.layer_norm(topic, [VECTORS]), 1 / VECTORS),
        )
        products = torch.stack([rows @ rows.transpose(1, 2) * scale for rows, scale in vectors], 1)
        off_diagonal = pairs[:, [PAIRS - 1]].bool()
        pairs = torch.cat([pairs, products * off_diagonal], 1)
        cells = pairs.permute(0, 2, 3, 1).contiguous()
        if self.training:  # the same numbers, in the memory layout and the operators that train fastest
            patterns = self.patterns(cells.permute(0, 3, 1, 2)).relu()
            strongest = functional.max_pool2d(patterns, (1, words.shape[1]))[..., 0]
            summary = torch.cat([strongest.transpose(1, 2), patterns.permute(0, 2, 3, 1).mean(2)], -1)
        else:
            patterns = self.patterns(pairs).relu()
            summary = torch.cat([patterns.amax(3), patterns.mean(3)], 1).transpose(1, 2)

        parts = [
            self.characters(edge_characters),
            self.given_borders(given_borders),
            self.given_labels(given_labels),
            shape,
            summary,
            cells.view(len(cells), -1, _CHANNELS)[:, near[0]],
            *([timing] if self.timed else []),
        ]
        lines = self.lines(torch.cat([self.wording(worded).relu(), *map(_rows, parts)], 1))
        for layer in self.layers:
            lines = layer(lines, patterns)
        return self.head(lines).float()  # type: ignore[no-any-return]

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The calibrated probabilities of a border before each line, and of each line's label."""
        logits = self.logits(*inputs)[:, : 1 + len(LABELS)] * self.sharpness
        borders, labels = logits.split([1, len(LABELS)], 1)
        return borders.sigmoid(), labels.softmax(1)

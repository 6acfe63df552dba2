"""The networks of Table 1. Each takes the arrays of `structure.fell_features` and gives `borders`."""

import torch
from torch import Tensor, nn
from torch.nn import functional

FILTERS, DENSE, STATE = 128, 512, 25


class Chance(nn.Module):
    """The random baseline: `rate` at a random `rate` of the gaps, which is all that a guess is worth."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, gaps: Tensor) -> Tensor:
        return (gaps[..., 0] < self.rate).float() * self.rate


class Logistic(nn.Module):
    """A logistic regression that has been fitted."""

    def __init__(self, weights: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.weights, self.bias = nn.Parameter(weights.float()), nn.Parameter(bias.float())

    def forward(self, gaps: Tensor) -> Tensor:
        # Autocast would round a matrix product to three digits, too few for large terms that cancel.
        return ((gaps * self.weights).sum(2) + self.bias).sigmoid()


class Convolutional(nn.Module):
    """The CNN of section 3.4 or, if `recurrent`, the same with the LSTM of section 3.5 on top."""

    def __init__(self, channels: int, gap_features: int, *, recurrent: bool) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, FILTERS, 3)
        self.second = nn.Linear(2 * FILTERS, FILTERS)  # the 1x2 convolution, which trains faster this way
        self.dense = nn.ModuleList(nn.Linear(size, DENSE) for size in (FILTERS + gap_features, DENSE, DENSE))
        self.lstm = nn.LSTM(DENSE, STATE, batch_first=True) if recurrent else None
        self.last = nn.Linear(STATE if recurrent else DENSE, 1)  # a softmax of two classes has one logit
        for layer in (self.first, self.second, *self.dense, self.last):
            nn.init.xavier_uniform_(layer.get_parameter("weight"))
            nn.init.zeros_(layer.get_parameter("bias"))

    def forward(self, gaps: Tensor, similarity: Tensor) -> Tensor:
        return self.logits(gaps, similarity).sigmoid()

    def logits(self, gaps: Tensor, similarity: Tensor) -> Tensor:
        """(songs, lines) the log odds of a border, for songs of one length."""
        patches = self.patches(similarity)
        hidden = torch.cat([patches, gaps.to(patches.dtype)], 2)
        for layer in self.dense:
            hidden = _dropout(layer(hidden).tanh(), 0.4, self.training)
        with torch.autocast("cpu", enabled=False):
            hidden = hidden.float()
            logits: Tensor = self.last(self.lstm(hidden)[0] if self.lstm else hidden)
        return logits[..., 0]

    def patches(self, similarity: Tensor) -> Tensor:
        """(songs, lines, FILTERS) what the convolutions find in the two rows on either side of each gap."""
        padded = functional.pad(similarity, (0, 0, 2, 3, 2, 1))
        weights = self.first.weight, self.first.bias, self.second.weight, self.second.bias
        found: Tensor = _convolve(padded, *weights, self.training)
        return found


# Scripted, so that the export keeps the loop.
@torch.jit.script_if_tracing  # type: ignore[untyped-decorator]
def _convolve(
    padded: Tensor, first: Tensor, first_bias: Tensor, second: Tensor, second_bias: Tensor, training: bool
) -> Tensor:
    """Convolving the whole matrix, and pooling each two neighbouring rows, equals doing so patch by patch."""
    step = 128  # rows at a time: all at once, a song of 1,000 lines would take over a gigabyte
    found = []
    for start in range(0, padded.size(1) - 3, step):
        cells = functional.conv2d(padded[:, start : start + step + 3].permute(0, 3, 1, 2), first, first_bias)
        # ReLU commutes with a maximum, and after it there are fewer cells.
        cells = functional.max_pool2d(cells, (2, 2), (1, 2)).relu().permute(0, 2, 3, 1)
        cells = _dropout(cells, 0.2, training)
        cells = functional.linear(torch.cat([cells[:, :, :-1], cells[:, :, 1:]], 3), second, second_bias)
        found.append(_row_maxima(cells, training))
    return torch.cat(found, 1).relu()


def _row_maxima(cells: Tensor, training: bool) -> Tensor:
    if training:  # the same maximum, with a far cheaper gradient
        return functional.max_pool2d(cells.permute(0, 3, 1, 2), (1, cells.size(2)))[..., 0].transpose(1, 2)
    return cells.amax(2)


def _dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout whose mask the songs of a batch share: drawing one each would take a third of a step."""
    if not training:
        return values
    return values * ((torch.rand(values[:1].shape) >= rate) / (1 - rate)).to(values.dtype)

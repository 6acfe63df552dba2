"""The line network.

An LSTM reads the words and makes a guess at each gap. Each gap then hears what was guessed where the same
words come again, and at the words near it that rhyme or are the same. After two such rounds, a last LSTM
decides.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from songform.lines.features import BLOCK, FACTS, REACH, WORD_PAIRS
from songform.text.tokens import AFFIXES, ENDINGS, SOUNDS
from songform.training.arithmetic import in_bytes
from songform.training.forgetting import forget_some

WORD_VECTORS, RHYME_VECTORS = 48, 32

_ENDING, _AFFIX, _PAIR = 6, 12, 4
_BAND = 2 * REACH + 1
_POOLED = (16, 6, 6, 4)
"""How many numbers the gaps of each group share in a round."""
_AGREED = 8
"""How many the gaps between the same two words share at the end."""
_WORD_DROPOUT, _PAIR_DROPOUT = 0.04, 0.3


class ByteTable(nn.Module):
    """An embedding that trains in floats and is stored in bytes."""

    rows: Tensor
    scale: Tensor

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.register_buffer("rows", torch.zeros(count, width, dtype=torch.int8))
        self.register_buffer("scale", torch.ones(width))
        self.weight: nn.Parameter | None = None

    def thaw(self) -> None:
        self.weight = nn.Parameter(self.rows * self.scale)

    def freeze(self) -> None:
        if self.weight is not None:
            self.store(self.weight.detach())
        self.weight = None

    def store(self, rows: Tensor) -> None:
        self.rows, self.scale = in_bytes(rows)

    def forward(self, numbers: Tensor) -> Tensor:
        if self.weight is None:
            return functional.embedding(numbers, self.rows).float() * self.scale
        return functional.embedding(numbers, self.weight)


class _Recurrence(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)

    def forward(self, pieces: Tensor) -> Tensor:
        rest = torch.zeros(2, len(pieces), self.lstm.hidden_size, dtype=pieces.dtype)
        return pieces + self.lstm(self.norm(pieces), (rest, rest))[0]  # type: ignore[no-any-return]


def _next(rows: Tensor) -> Tensor:
    """(songs, pieces, features) each piece's following one."""
    return functional.pad(rows[:, 1:], (0, 0, 0, 1))


class _RowSums(torch.autograd.Function):
    """Adds each row to the one that `firsts` names. PyTorch's own export goes cell by cell, and is slow."""

    @staticmethod
    def forward(context: Any, rows: Tensor, firsts: Tensor) -> Tensor:
        context.save_for_backward(firsts)
        return torch.zeros_like(rows).index_add(0, firsts, rows)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return gradients[0].index_select(0, *context.saved_tensors), None

    @staticmethod
    def symbolic(graph: Any, rows: Any, firsts: Any) -> Any:
        places = graph.op("Unsqueeze", firsts, graph.op("Constant", value_t=torch.tensor([1])))
        zeros = graph.op("ConstantOfShape", graph.op("Shape", rows))
        return graph.op("ScatterND", zeros, places, rows, reduction_s="add").setType(rows.type())


class _Groups:
    """One of the ways in which the features put pieces into groups."""

    def __init__(self, firsts: Tensor, shares: Tensor) -> None:
        self._firsts = (firsts + torch.arange(len(firsts))[:, None] * firsts.shape[1]).reshape(-1)
        self._shares = shares[..., None]

    def means(self, states: Tensor) -> Tensor:
        """(songs, pieces, features) the mean of each piece's group."""
        songs, width = len(states), int(states.shape[2])
        sums: Tensor = _RowSums.apply((states * self._shares).reshape(-1, width), self._firsts)
        return sums.index_select(0, self._firsts).view(songs, -1, width).to(states.dtype)


def _rhyming(vectors: Tensor) -> Tensor:
    """(songs, pieces, _BAND) the product of each piece's vector with those of the pieces around it."""
    songs = len(vectors)
    blocks = vectors.view(songs, -1, BLOCK, RHYME_VECTORS)
    padded = functional.pad(blocks, (0, 0, 0, 0, 1, 1))
    products = blocks @ torch.cat([padded[:, :-2], blocks, padded[:, 2:]], 2).transpose(2, 3)
    # Read in rows that are one cell longer, each row starts one piece later.
    skewed = functional.pad(products.view(songs, -1, 3 * BLOCK * BLOCK), (0, BLOCK))
    return skewed.view(songs, -1, 3 * BLOCK + 1)[..., BLOCK - REACH : BLOCK + REACH + 1]


class _Round(nn.Module):
    """Guesses where lines end, and tells each gap what was guessed at those that are like it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.recurrence = _Recurrence(width)
        self.guess = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 64), nn.ReLU(), nn.Linear(64, 1 + sum(_POOLED))
        )
        self.listen = nn.Sequential(
            nn.Linear(sum(_POOLED) + 4 * _BAND, width), nn.ReLU(), nn.Linear(width, width)
        )

    def forward(
        self, pieces: Tensor, groups: list[_Groups], likenesses: list[Tensor]
    ) -> tuple[Tensor, Tensor]:
        pieces = self.recurrence(pieces)
        guess, *told = self.guess(pieces).split([1, *_POOLED], 2)
        heard = [each.means(states) for each, states in zip(groups, told, strict=True)]
        window = torch.eye(_BAND)[:, None]
        near = functional.conv1d(guess.detach().sigmoid().transpose(1, 2), window, padding=REACH)
        near = near.transpose(1, 2)
        heard += [near, *[near * alike.to(near.dtype) for alike in likenesses]]
        return pieces + self.listen(torch.cat(heard, 2)), guess


class LineNetwork(nn.Module):
    """Takes the arrays of `songform.lines.features`."""

    def __init__(self, words: int, *, width: int) -> None:
        super().__init__()
        self.words, self.word_pairs = ByteTable(words + 2, WORD_VECTORS), ByteTable(WORD_PAIRS, _PAIR)
        self.endings, self.affixes = ByteTable(ENDINGS, _ENDING), ByteTable(AFFIXES, _AFFIX)
        self.rhymes, self.sounds = ByteTable(ENDINGS, RHYME_VECTORS), ByteTable(SOUNDS, RHYME_VECTORS)
        self.sounds.store(torch.randn(SOUNDS, RHYME_VECTORS) * 0.08)
        described = 2 * (WORD_VECTORS + _ENDING + _AFFIX) + _PAIR + RHYME_VECTORS + FACTS + 2 * _BAND
        self.read = nn.Sequential(nn.Linear(described, width), nn.ReLU(), nn.Linear(width, width))
        self.rounds = nn.ModuleList([_Round(width), _Round(width)])
        self.decide = nn.Sequential(_Recurrence(width), nn.LayerNorm(width), nn.Linear(width, 64), nn.ReLU())
        self.head = nn.Sequential(nn.Linear(64 + _AGREED, 32), nn.ReLU(), nn.Linear(32, 2))

    @property
    def tables(self) -> list[ByteTable]:
        return [module for module in self.children() if isinstance(module, ByteTable)]

    def logits(
        self,
        words: Tensor,
        endings: Tensor,
        sounds: Tensor,
        affixes: Tensor,
        word_pairs: Tensor,
        facts: Tensor,
        echoes: Tensor,
        groups: Tensor,
        shares: Tensor,
    ) -> Tensor:
        """(songs, pieces, 3) that a line ends after a piece, that a stanza does, and the rounds' guess."""
        if self.training:
            words = forget_some(words, _WORD_DROPOUT)
            word_pairs = word_pairs * (torch.rand(word_pairs.shape) > _PAIR_DROPOUT)
        wording = torch.cat([self.words(words), self.endings(endings), self.affixes(affixes).sum(2)], 2)
        sound, echoes = self.rhymes(endings) + self.sounds(sounds).sum(2), echoes.float()
        rhymes = _rhyming(sound).relu() * (1 - echoes)
        described = [wording, _next(wording), self.word_pairs(word_pairs), sound, facts, rhymes, echoes]
        pieces = self.read(torch.cat(described, 2))

        alike = list(map(_Groups, groups.unbind(2), shares.unbind(2)))
        likenesses, guesses = [3 * it for it in (rhymes, echoes, _next(echoes))], []
        for each in self.rounds:
            pieces, guess = each(pieces, alike, likenesses)
            guesses.append(guess)
        pieces = self.decide(pieces)
        answers = self.head(torch.cat([pieces, alike[0].means(pieces[..., :_AGREED])], 2))
        return torch.cat([answers, torch.stack(guesses).mean(0)], 2).float()

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The probabilities that a line ends after each piece, and that a stanza does."""
        lines, stanzas, _ = self.logits(*inputs).sigmoid().unbind(2)
        return lines, stanzas

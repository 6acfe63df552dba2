"""Word dropout, so that a network learns to do without the words that it knows."""

import torch
from torch import Tensor


def forget_some(words: Tensor, share: Tensor | float) -> Tensor:
    """Make a random `share` of the words unknown, which is number 1. The filling, 0, stays."""
    return torch.where(torch.rand(words.shape) < share, words.clamp(max=1), words)

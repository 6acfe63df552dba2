"""Training and fine-tuning models. A recipe needs the `train` extra only once it runs."""

from songform.training.run import train
from songform.training.splits import split_at_random, split_by_artist

__all__ = ["split_at_random", "split_by_artist", "train"]

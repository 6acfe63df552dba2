"""Building a corpus from a list of albums or songs: track lists, then lyrics, then genres."""

from songform.collect.losses import Loss, Outcome, loss_tables
from songform.collect.run import collect
from songform.collect.services import ServiceError
from songform.collect.wanted import Wanted, read_wanted

__all__ = ["Loss", "Outcome", "ServiceError", "Wanted", "collect", "loss_tables", "read_wanted"]

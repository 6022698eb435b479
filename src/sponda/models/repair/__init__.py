"""Finding and mending the calls in a model's reply, with no model."""

from sponda.models.repair.attempt import Level
from sponda.models.repair.reply import Repaired, repair_reply

__all__ = ["Level", "Repaired", "repair_reply"]

"""Language models behind one protocol. Importing this package loads no engine."""

from sponda.models.cache import cache_dir
from sponda.models.loading import load_model, pull
from sponda.models.openai_format import ContextOverflow
from sponda.models.protocol import Capabilities, Message, Model, OnText, Reply, Request, Usage
from sponda.models.scripted import ScriptedModel

__all__ = [
    "Capabilities",
    "ContextOverflow",
    "Message",
    "Model",
    "OnText",
    "Reply",
    "Request",
    "ScriptedModel",
    "Usage",
    "cache_dir",
    "load_model",
    "pull",
]

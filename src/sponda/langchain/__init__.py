"""Sponda inside a LangChain agent, and its models as LangChain chat models."""

from importlib.util import find_spec

if find_spec("langchain") is None:
    raise ModuleNotFoundError(
        "sponda.langchain needs LangChain. Install it: pip install 'sponda[langchain]'", name="langchain"
    )

from sponda.langchain.chat import ChatSponda
from sponda.langchain.middleware import SpondaMiddleware

__all__ = ["ChatSponda", "SpondaMiddleware"]

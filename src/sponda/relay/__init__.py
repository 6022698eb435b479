"""Sponda's decisions for a loop that someone else owns: the proxy's client, or a LangChain agent."""

from sponda.relay.moves import Move, Relay
from sponda.relay.terms import Terms

__all__ = ["Move", "Relay", "Terms"]

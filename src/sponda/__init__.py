"""Sponda makes small local language models dependable at using tools."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sponda.agent import Agent
    from sponda.errors import SpondaError, ToolError, Unsure
    from sponda.models.repair import repair_reply
    from sponda.tools.passage import Passage
    from sponda.tools.tool import Call, tool
    from sponda.tools.toolkit import Toolkit
    from sponda.understand.periods import find_periods

__all__ = [
    "Agent",
    "Call",
    "Passage",
    "SpondaError",
    "ToolError",
    "Toolkit",
    "Unsure",
    "find_periods",
    "repair_reply",
    "tool",
]

# Each name loads on first use, so that `sponda --help` pays for none of them.
_HOMES = {
    "Agent": "agent",
    "Call": "tools.tool",
    "Passage": "tools.passage",
    "SpondaError": "errors",
    "ToolError": "errors",
    "Unsure": "errors",
    "Toolkit": "tools.toolkit",
    "find_periods": "understand.periods",
    "repair_reply": "models.repair",
    "tool": "tools.tool",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'sponda' has no attribute {name!r}")
        return getattr(import_module(f"sponda.{_HOMES[name]}"), name)

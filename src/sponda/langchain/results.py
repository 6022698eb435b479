"""A result as a `ToolMessage`: slim content, and an artifact of plain data from which the turn is rebuilt."""

from typing import Any

from langchain_core.messages import ToolCall, ToolMessage

from sponda.errors import SpondaError, ToolError
from sponda.relay.transcript import Known, outcome_of
from sponda.results.artifact import Artifact
from sponda.tools.partial import Partial
from sponda.tools.passage import Passage
from sponda.tools.plain import plain
from sponda.turn.budget import Overrun

VERSION = 1


def outcome_in(message: ToolMessage) -> Any:
    """What a tool that has just run returned, or the error that it reported."""
    text = str(message.text)
    if message.status == "error":
        return SpondaError(text)
    if isinstance(message.artifact, Partial):
        return Partial(outcome_of(text), message.artifact.total)
    return message.artifact if isinstance(message.artifact, Passage) else outcome_of(text)


def result_message(
    call: ToolCall,
    outcome: Any,
    content: str,
    artifact: Artifact | Overrun | None,
    attached: Any = None,
    spent: float = 0,
) -> ToolMessage:
    """With no `artifact` the call has failed. `attached` is the artifact that the tool itself made."""
    about: dict[str, Any] = {"spent": spent}
    if isinstance(artifact, Overrun):
        about["overrun"], artifact = artifact.key, None
    message = ToolMessage(
        content, tool_call_id=call["id"], name=call["name"], status="success" if artifact else "error"
    )
    message.response_metadata["sponda"] = about
    if artifact:
        passage = outcome if isinstance(outcome, Passage) else None
        message.artifact = {
            "sponda": VERSION,
            "data": plain(artifact.data),
            "facts": plain(artifact.facts),
            "partial": artifact.partial,
            "total": artifact.total,
            "passage": passage and {name: getattr(passage, name) for name in ("heading", "verbatim", "note")},
            "attached": None if isinstance(attached, Partial | Passage) else attached,
            "content": content,
        }
    return message


def replayed(message: ToolMessage) -> str:
    """The raw result, for the relay. If other middleware has since rewritten the content, that is what counts."""
    kept, known = message.artifact, Known(message.text)
    if key := message.response_metadata.get("sponda", {}).get("overrun"):
        known.outcome = Overrun(key)
    elif message.status == "error":
        known.outcome = ToolError(str(message.text))
    elif not (isinstance(kept, dict) and kept.get("sponda") == VERSION and kept["content"] == message.content):
        return str(message.text)
    elif kept["passage"]:
        known.outcome = Passage(text=kept["data"], **kept["passage"])
    else:
        known.outcome = Partial(kept["data"], kept["total"]) if kept["partial"] else kept["data"]
    return known

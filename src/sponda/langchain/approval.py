"""One interrupt for all the writes of a message. What was shown and decided is kept in that message's metadata."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langgraph.types import interrupt

from sponda.guards.failure import explain
from sponda.lang.approval import MOST_SHOWN, described, how_many, how_many_more, say_of_each
from sponda.lang.voice import Voice
from sponda.langchain.messages import call_of
from sponda.langchain.replying import about
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit


def propose(message: AIMessage, calls: Sequence[Call], toolkit: Toolkit, voice: Voice) -> None:
    """Notes the previews of the message's writes. If one cannot be made, nobody is asked and none runs."""
    order: dict[str, Any] = {"lang": voice.lang, "previews": {}, "verdict": "", "faults": {}}
    for wanted, call in zip(message.tool_calls, calls, strict=True):
        if call.name in toolkit.tools and toolkit.tools[call.name].settings.writes:
            try:
                order["previews"][wanted["id"]] = _preview(toolkit, call, voice)
            except Exception as error:
                order["faults"][wanted["id"]], order["verdict"] = explain(error, call.name, voice), "unchecked"
    if order["previews"] or order["faults"]:
        message.response_metadata["sponda"]["order"] = order


def decide(messages: Sequence[BaseMessage], toolkit: Toolkit) -> AIMessage | None:
    """Interrupts the graph if the latest reply holds writes, and gives that reply with the verdict on them."""
    message = next((each for each in reversed(messages) if isinstance(each, AIMessage)), AIMessage(""))
    if not (order := about(message).get("order")) or order["verdict"]:
        return None
    previews, voice = order["previews"], Voice(order["lang"])
    writes = [
        replace(call_of(each), preview=previews[each["id"]]) for each in message.tool_calls if each["id"] in previews
    ]
    if not writes:
        return None
    if not _approves(interrupt(_request(writes, voice.lang)), len(writes[:MOST_SHOWN])):
        verdict = "refused"
    else:
        verdict = "approved" if all(_is_unchanged(toolkit, each, voice) for each in writes) else "changed"
    decided = about(message) | {"order": order | {"verdict": verdict}}
    return message.model_copy(update={"response_metadata": message.response_metadata | {"sponda": decided}})


def refusal(caller: BaseMessage, call_id: str | None, call: Call, lang: str) -> str:
    """Why a write of `caller` may not run. Empty if it was approved."""
    order = about(caller).get("order", {})
    if order.get("verdict") == "approved":
        return "" if call_id in order["previews"] else say_of_each(lang, "refused", [call])
    return order.get("faults", {}).get(call_id) or say_of_each(lang, order.get("verdict") or "refused", [call])


def _preview(toolkit: Toolkit, call: Call, voice: Voice) -> str:
    preview = toolkit.previews.get(call.name)
    return voice.pick(preview(**call.arguments)) if preview else call.preview


def _is_unchanged(toolkit: Toolkit, call: Call, voice: Voice) -> bool:
    try:
        return _preview(toolkit, call, voice) == call.preview
    except Exception:
        return False


def _request(writes: Sequence[Call], lang: str) -> dict[str, Any]:
    """In the form that LangChain's own approvals take."""
    shown = writes[:MOST_SHOWN]
    lines = list(map(described, shown))
    lines[0].insert(0, how_many(lang, writes))
    lines[-1].append(how_many_more(lang, writes))
    return {
        "action_requests": [
            {"name": call.name, "args": call.arguments, "description": "\n".join(own).strip("\n")}
            for call, own in zip(shown, lines, strict=True)
        ],
        "review_configs": [{"action_name": call.name, "allowed_decisions": ["approve", "reject"]} for call in shown],
    }


def _approves(reply: Any, requests: int) -> bool:
    """One approval for the set, or one for each request."""
    decisions = reply.get("decisions") if isinstance(reply, Mapping) else None
    return (
        isinstance(decisions, list | tuple)
        and len(decisions) in (1, requests)
        and all(isinstance(each, Mapping) and each.get("type") == "approve" for each in decisions)
    )

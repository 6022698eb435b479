"""Only a tool that routing opened may run."""

from sponda.guards.verdict import Block, Context, Verdict
from sponda.tools.tool import Call


def scope(call: Call, context: Context) -> Verdict:
    if call.name in context.opened:
        return None
    return Block(f"{call.name} is not available for this request. Available: {', '.join(context.opened) or 'none'}.")

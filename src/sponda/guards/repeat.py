"""The same call is not run twice in a turn, unless a write came between."""

from sponda.guards.verdict import Block, Context, Verdict
from sponda.tools.tool import Call


def repeat(call: Call, context: Context) -> Verdict:
    for earlier in () if context.tool.settings.repeatable else reversed(context.made):
        if _with_defaults(earlier, context) == _with_defaults(call, context):
            return Block("You already made this call. Use its result.")
        if context.toolkit.tools[earlier.name].settings.writes:
            break
    return None


def _with_defaults(call: Call, context: Context) -> Call:
    properties = context.toolkit.tools[call.name].properties
    return Call(call.name, {name: schema.get("default") for name, schema in properties.items()} | call.arguments)

"""A turn makes a bounded number of calls."""

from sponda.guards.verdict import Block, Context, Verdict
from sponda.tools.tool import Call

MOST_CALLS = 15
MOST_BLOCKS = 3  # the turn ends once this many of the model's calls have been blocked


def limit(call: Call, context: Context) -> Verdict:
    return (
        Block(f"The limit of {MOST_CALLS} calls is reached. Answer now.") if len(context.made) >= MOST_CALLS else None
    )

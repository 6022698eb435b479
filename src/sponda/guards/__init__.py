"""The seven guards. Five check a call before it runs; `failure` and `result` follow it."""

from sponda.guards.arguments import arguments
from sponda.guards.limit import limit
from sponda.guards.repeat import repeat
from sponda.guards.scope import scope
from sponda.guards.temporal import temporal
from sponda.guards.verdict import Ask, Block, Context, Guard, Heal

__all__ = ["GUARDS", "Ask", "Block", "Context", "Guard", "Heal"]

BEFORE: dict[str, Guard] = {guard.__name__: guard for guard in (scope, temporal, arguments, repeat, limit)}
AFTER = ("failure", "result")
GUARDS = (*BEFORE, *AFTER)

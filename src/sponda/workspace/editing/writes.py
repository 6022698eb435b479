"""What a tool of the edit group is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sponda import Call, Passage
from sponda.workspace.editing.journal import Plan
from sponda.workspace.folder import Folder


@dataclass(frozen=True)
class Write:
    """`fill` turns a request into calls, and `plan` takes the tool's arguments and says what they would do."""

    tool: Callable[..., Passage]
    fill: Callable[[Folder, str, Sequence[Call]], list[Call]]
    plan: Callable[..., Plan]
    settings: Mapping[str, Any] = field(default_factory=dict)

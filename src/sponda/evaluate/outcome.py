"""How one case went."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from sponda.evaluate.case import Case


class Outcome(BaseModel):
    """`routed` is None where the case names no tool or intent. Time and tokens are those of the last turn.

    `asked` holds for a decline too: neither gives a figure that could be wrong.
    """

    model_config = ConfigDict(frozen=True)

    case: Case
    answer: str = ""
    intent: str = ""
    path: str = "error"
    calls: tuple[dict[str, Any], ...] = ()
    routed: bool | None = None
    asked: bool = False
    faults: tuple[str, ...] = ()
    stage: str = ""
    cause: str = ""
    seconds: float = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    model: str = ""

    @property
    def right(self) -> bool:
        return not self.faults

"""From flags to a toolkit and an agent."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from sponda.cli.toolkits import load_toolkit
from sponda.tools.tool import Call
from sponda.tools.toolkit import Toolkit

if TYPE_CHECKING:
    from sponda.agent import Agent

Approve = Callable[[Call], Awaitable[bool]]


@dataclass(frozen=True)
class Setup:
    toolkit_name: str | None
    base_url: str | None
    now: datetime | None
    model: str | None = None
    offline: bool = False
    direct: bool = True

    def toolkit(self) -> Toolkit:
        return load_toolkit(self.toolkit_name, base_url=self.base_url, now=self.now)

    def agent(self, approve: Approve | None = None) -> "Agent":
        toolkit = self.toolkit()

        from sponda.agent import Agent

        return Agent(toolkit, self.model, direct=self.direct, approve=approve, now=self.now, offline=self.offline)

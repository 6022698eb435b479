"""What a toolkit can declare about an operation's paging."""

from typing import Literal

from pydantic import Field

from sponda.tools.settings import Settings


class Paging(Settings):
    """What is left out is guessed. `next`, `total` and `rows` are dotted paths in the response."""

    style: Literal["page", "offset", "cursor", "link", "none"] | None = None
    parameter: str | None = None
    size_parameter: str | None = None
    size: int | None = Field(default=None, ge=1)
    first: int | None = Field(default=None, ge=0)
    next: str | None = None
    total: str | None = None
    rows: str | None = None

"""What a toolkit can declare about an API. Credentials are only ever named."""

import re
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, Field

from sponda.tools.paging.pager import MOST_PAGES
from sponda.tools.paging.settings import Paging
from sponda.tools.settings import Settings


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError("give the name of an environment variable, not the credential itself")
    return name


Variable = Annotated[str, AfterValidator(_variable)]


class OpenApiSource(Settings):
    model_config = ConfigDict(populate_by_name=True, hide_input_in_errors=True)

    openapi: str
    # Pydantic's models have a method named `copy`.
    local_copy: str | None = Field(default=None, alias="copy")
    base_url: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    variables: dict[str, str] = Field(default_factory=dict)
    bearer_env: Variable | None = None
    api_key_env: Variable | None = None
    basic_env: Variable | None = None
    scheme: str | None = None
    prefix: str | None = Field(default=None, pattern=r"^[A-Za-z][A-Za-z_-]{0,19}( [A-Za-z]{1,10}=)?=?$|^$")
    follow: tuple[str, ...] = ()
    paging: dict[str, Paging] = Field(default_factory=dict)
    most_pages: int = Field(default=MOST_PAGES, ge=1)

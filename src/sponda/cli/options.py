"""The flags that several commands share."""

from datetime import datetime
from typing import Annotated
from urllib.parse import urlsplit

from typer import BadParameter, Option


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise BadParameter(f"{text!r} is not an ISO date and time, such as 2026-02-25T14:00:00.") from None


def _url(text: str) -> str:
    try:
        parts = urlsplit(text)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in text or not text.isprintable():
        raise BadParameter(f"{text!r} is not an HTTP address, such as http://127.0.0.1:8044.")
    return text


ToolkitName = Annotated[
    str | None, Option("--toolkit", metavar="TOOLKIT", help="The tools: demo, MODULE:NAME or FILE.py:NAME.")
]
BaseUrl = Annotated[str | None, Option("--base-url", parser=_url, metavar="URL", help="Where the toolkit's API is.")]
Now = Annotated[
    datetime | None, Option("--now", parser=_moment, metavar="TIME", help="Fix the clock at this ISO time.")
]
ModelSpec = Annotated[
    str | None,
    Option(
        "--model",
        metavar="MODEL",
        help="hf:OWNER/NAME[:QUANT][@REVISION], a GGUF file or a model folder. Overrides $SPONDA_MODEL.",
    ),
]
Offline = Annotated[bool, Option("--offline", help="Never contact the model hub.")]
NoDirect = Annotated[bool, Option("--no-direct", help="Have the model write every call and the answer.")]
Explain = Annotated[bool, Option("--explain", help="Show each decision, on stderr.")]
Yes = Annotated[bool, Option("--yes", help="Approve every write without asking.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON on stdout, and everything else on stderr.")]

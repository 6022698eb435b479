"""A response's body as plain data."""

import csv
import io
import json
from itertools import islice
from typing import Any

import httpx

from sponda.errors import SpondaError
from sponda.tools.delimited import declared, separator_of
from sponda.tools.plain import Unreadable, plain

# Within the limit on bytes, rows such as `{}` would still take gigabytes once parsed.
MOST_ROWS = 2_000_000


def body_of(response: httpx.Response) -> Any:
    """A write that answers with nothing readable has still been done, so its status is its result."""
    is_read = response.request.method == "GET"
    try:
        if response.content.strip():
            return _parsed(response)
    except SpondaError:
        if is_read:
            raise
    except (Unreadable, csv.Error, ValueError, RecursionError):
        if is_read:
            raise Unreadable from None
    return None if is_read else {"status": response.status_code}


def _parsed(response: httpx.Response) -> Any:
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    marks = (b"\n",) if kind.endswith("csv") else (b"{", b"[")
    if sum(map(response.content.count, marks)) > MOST_ROWS:
        raise SpondaError(f"the response has over {MOST_ROWS:,} rows, objects and lists. Ask for less.")
    if kind.endswith(("/csv", "+csv")):
        text = response.text.removeprefix("\ufeff")
        lines = islice(io.StringIO(text, newline=""), bool(declared(text)), None)
        return plain(list(csv.DictReader(lines, delimiter=separator_of(text, titled=False))))
    if kind.endswith(("ndjson", "jsonl")):
        return plain([json.loads(line) for line in response.content.splitlines() if line.strip()])
    # Markup is a result where the document promises it. Elsewhere it is most often a proxy's login page.
    if kind.endswith(("xml", "html", "yaml", "markdown")) and response.request.headers["accept"].startswith(kind):
        return response.text
    return plain(response)

"""Asks a search engine: the user's SearXNG, or else the public ones that `ddgs` knows."""

import asyncio
import json
from dataclasses import dataclass
from http import HTTPStatus
from textwrap import shorten
from typing import Any
from urllib.parse import urlencode

from sponda import ToolError
from sponda.lang import LANGUAGES
from sponda.lang.words import language_of, split
from sponda.workspace.messages import say
from sponda.workspace.web.network import Refused, download
from sponda.workspace.web.wording import data

MAX_HITS = 5
MAX_QUERY = 500
_MAX_SNIPPET = 400


@dataclass(frozen=True)
class Hit:
    title: str
    snippet: str
    url: str


async def search(query: str, searxng: str | None) -> list[Hit]:
    if not 0 < len(query.strip()) <= MAX_QUERY:
        raise ToolError(say("web_bad_query", limit=MAX_QUERY))
    hits = await (_ask_searxng(query, searxng) if searxng else asyncio.to_thread(_ask_ddgs, query))
    return list({hit.url: hit for hit in hits if hit.url.startswith(("http://", "https://"))}.values())[:MAX_HITS]


def _hit(title: Any, snippet: Any, url: Any) -> Hit:
    title, snippet = (shorten(str(text or ""), _MAX_SNIPPET, placeholder="…") for text in (title, snippet))
    return Hit(title, snippet, "".join(str(url).split()))


def _ask_ddgs(query: str) -> list[Hit]:
    from ddgs import DDGS
    from ddgs.exceptions import DDGSException

    region = data()[language_of((word.text for word in split(query)), LANGUAGES[0])]["region"]
    try:
        rows = DDGS().text(query, region=region, max_results=MAX_HITS)
    except DDGSException as error:
        # The library has no other way to tell an empty result from a failure.
        if "No results" in str(error):
            return []
        raise ToolError(say("web_search_failed")) from None
    return [_hit(row.get("title"), row.get("body"), row.get("href")) for row in rows]


async def _ask_searxng(query: str, server: str) -> list[Hit]:
    url = f"{server.rstrip('/').removesuffix('/search')}/search?{urlencode({'q': query, 'format': 'json'})}"
    try:
        # The user chose this server, which is usually on their own network.
        rows = json.loads((await download(url, allow_private=True)).body)["results"]
        return [_hit(row.get("title"), row.get("content"), row.get("url")) for row in rows]
    except Refused as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        raise ToolError(say("web_searxng", url=server)) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ToolError(say("web_searxng", url=server)) from None

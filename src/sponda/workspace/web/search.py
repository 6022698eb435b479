"""Asks a search engine: the user's SearXNG, or else the public ones that `ddgs` knows."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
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
_LIMITED = re.compile(r"rate.?limit|too many requests|captcha|\b429\b", re.I)
_LIMITING = {HTTPStatus.ACCEPTED, HTTPStatus.TOO_MANY_REQUESTS}  # DuckDuckGo's limit is a 202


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
    client = DDGS()
    statuses = _watched(client)
    try:
        rows = client.text(query, region=region, max_results=MAX_HITS)
    except DDGSException as error:
        if statuses & _LIMITING or _LIMITED.search(repr(error).replace(query, "")):
            raise ToolError(say("web_rate_limit")) from None
        if statuses and HTTPStatus.OK not in statuses:
            raise ToolError(say("web_search_failed")) from None
        # The library has no other way to tell an empty result from a failure.
        if "No results" in str(error):
            return []
        raise ToolError(say("web_search_failed")) from None
    return [_hit(row.get("title"), row.get("body"), row.get("href")) for row in rows]


def _watched(client: Any) -> set[int]:
    """Fills with the engines' statuses. `ddgs` drops them, and reports any refusal as a search with no results."""
    statuses: set[int] = set()

    def request(send: Any, *arguments: Any, **named: Any) -> Any:
        response = send(*arguments, **named)
        statuses.add(response.status_code)
        return response

    # These names are the library's own. Without them the search still works.
    with suppress(AttributeError, TypeError):
        for engine in client._get_engines("text", "auto"):
            engine.http_client.request = partial(request, engine.http_client.request)
    return statuses


async def _ask_searxng(query: str, server: str) -> list[Hit]:
    url = f"{server.rstrip('/').removesuffix('/search')}/search?{urlencode({'q': query, 'format': 'json'})}"
    try:
        # The user chose this server, which is usually on their own network.
        reply = json.loads((await download(url, allow_private=True)).body)
        if not (rows := reply["results"]) and (silent := reply.get("unresponsive_engines")):
            raise ToolError(say("web_rate_limit" if _LIMITED.search(str(silent)) else "web_search_failed"))
        return [_hit(row.get("title"), row.get("content"), row.get("url")) for row in rows]
    except Refused as error:
        if error.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise ToolError(say("web_rate_limit")) from None
        if error.status != HTTPStatus.FORBIDDEN:
            raise
        raise ToolError(say("web_searxng", url=server)) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ToolError(say("web_searxng", url=server)) from None

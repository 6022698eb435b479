"""The web group: search, and read a page."""

from collections.abc import Sequence

from sponda import Call, Passage, ToolError, Toolkit
from sponda.workspace.messages import say
from sponda.workspace.web.wording import addresses, query_of

_BUDGET = 800


def add(kit: Toolkit, *, searxng: str | None = None, allow_private: bool = False) -> None:
    # The last search's results, for "open the second one".
    sources: list[str] = []

    async def search_web(query: str) -> Passage:
        """Search the web for current information."""
        from sponda.workspace.web.search import search

        hits = await search(query, searxng)
        if not hits:
            raise ToolError(say("web_no_results", query=query))
        sources[:] = [hit.url for hit in hits]
        return Passage(
            say("web_searched", query=query),
            "\n\n".join(f"{hit.title}: {hit.snippet}" for hit in hits),
            verbatim=False,
            note=say("web_sources", urls="\n".join(f"{number}. {url}" for number, url in enumerate(sources, 1))),
        )

    async def fetch_page(url: str) -> Passage:
        """Read the text of a web page."""
        from sponda.workspace.web.page import read_page

        return await read_page(url, allow_private=allow_private)

    kit.add(search_web, budget=_BUDGET)
    kit.add(fetch_page, budget=_BUDGET)
    kit.group("web", [search_web, fetch_page])

    @kit.filler(search_web)
    def fill_search(request: str, earlier: Sequence[Call]) -> list[Call]:
        return [Call("search_web", {"query": query_of(request, earlier)})]

    @kit.filler(fetch_page)
    def fill_fetch(request: str, earlier: Sequence[Call]) -> list[Call]:
        return [Call("fetch_page", {"url": url}) for url in addresses(request, earlier, sources)]

"""The web group."""

from sponda import Passage, Toolkit


def add(kit: Toolkit, *, searxng: str | None = None, allow_private: bool = False) -> None:
    def search_web(query: str) -> Passage:
        """Search the web."""
        raise NotImplementedError

    def fetch_page(url: str) -> Passage:
        """Read a web page."""
        raise NotImplementedError

    kit.add(search_web)
    kit.add(fetch_page)
    kit.group("web", [search_web, fetch_page])

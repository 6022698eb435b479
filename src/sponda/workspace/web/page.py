"""Turns a downloaded page into readable text."""

import asyncio

import html_text
from w3lib.encoding import html_to_unicode

from sponda import Passage, ToolError
from sponda.workspace.messages import say
from sponda.workspace.web import network

_FURNITURE = "//nav | //aside | //footer | //template | //svg | //*[@hidden or @role='navigation']"


async def read_page(url: str, *, allow_private: bool) -> Passage:
    page = await network.download(url, allow_private=allow_private)
    text = await asyncio.to_thread(_text, page)
    if not text.strip():
        raise ToolError(say("web_empty", url=page.url))
    note = say("web_cut", megabytes=network.MAX_BYTES // 10**6) if page.cut else ""
    return Passage(say("web_read", url=page.url), text, verbatim=False, note=note)


def _text(page: network.Download) -> str:
    _, text = html_to_unicode(page.content_type, page.body)
    if "html" not in page.kind or not text.strip():
        return text
    tree = html_text.parse_html(text)
    for element in tree.xpath(_FURNITURE):
        if element.getparent() is not None:
            element.drop_tree()
    parts = tree.xpath("//head/title | //main[not(ancestor::main)]") if tree.xpath("//main") else [tree]
    return "\n\n".join(html_text.extract_text(part) for part in parts)

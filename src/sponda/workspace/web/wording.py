"""Reads from a request what to search for, or which pages to open."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from sponda import Call, Unsure
from sponda.lang import LANGUAGES, fold
from sponda.lang.words import is_conjunction, numbered, split, word_class
from sponda.workspace.messages import say
from sponda.workspace.vocabulary import vocabulary

_REST = r"[^\s<>\"`“”«»]"
_FULL = re.compile(rf"\b[a-z]{{2,10}}://{_REST}+", re.I)
_LOCAL = r"localhost|\d{1,3}(?:\.\d{1,3}){3}"
_BARE = re.compile(
    rf"(?<![\w@./-])(?:(?P<local>{_LOCAL})|(?:[\w-]+\.)+(?P<ending>[a-z]{{2,}}))\b(?!@)(?::\d+)?(?P<path>/{_REST}*)?",
    re.I,
)
_PUNCTUATION = " \t\n,.:;!?"
data = partial(vocabulary, Path(__file__).with_name("words.toml"))


@cache
def _frames() -> list[re.Pattern[str]]:
    """A lone last word goes last: "online" ends the longer frames of every language."""
    frames = [frame.format(**data()[lang]) for lang in LANGUAGES for frame in data()[lang]["frames"]]
    return [re.compile(frame) for frame in sorted(frames, key=lambda frame: frame.startswith(" "))]


def query_of(request: str, earlier: Sequence[Call]) -> str:
    """The request without the words that only ask for a search."""
    query = " ".join(request.split()).strip(_PUNCTUATION)
    for frame in _frames():
        if match := frame.search(fold(query)):
            query = f"{query[: match.start()]} {query[match.end() :].lstrip()}".strip(_PUNCTUATION)
    words = split(query)
    before = next((str(call.arguments["query"]) for call in earlier if "query" in call.arguments), "")
    if all(word.text in word_class("function") for word in words) and not query.isupper():
        if not before:
            raise Unsure(say("web_what"))
        return before
    if before and is_conjunction(words[0], query):
        return f"{before} {query[words[0].end :].strip()}"
    return query


def addresses(request: str, earlier: Sequence[Call], sources: Sequence[str]) -> list[str]:
    """The URLs in the request; or else the search result that it picks, or the pages of the request before."""
    if written := [_trimmed(match[0]) for match in _FULL.finditer(request)] + _bare(_FULL.sub(" ", request)):
        return list(dict.fromkeys(written))
    places = (
        int(word.text[:3]) if word.text.isdecimal() else numbered("ordinals").get(word.text, 0)
        for word in split(request)
    )
    picked = [sources[place - 1] for place in places if 0 < place <= len(sources)]
    pages = [str(call.arguments["url"]) for call in earlier if "url" in call.arguments]
    searched = any(call.name == "search_web" for call in earlier)
    if picked and (searched or (pages and pages[0] in sources)):
        return picked[:1]
    if pages:
        return pages
    raise Unsure(say("web_which"), choices=sources if searched else ())


def _bare(text: str) -> list[str]:
    return [
        f"{'http' if match['local'] else 'https'}://{_trimmed(match[0])}"
        for match in _BARE.finditer(text)
        if match["local"]
        or match["path"]
        or match[0].lower().startswith("www.")
        or match["ending"].lower() not in data()["file_endings"].split()
    ]


def _trimmed(url: str) -> str:
    """Without the sentence's punctuation. A bracket that the URL itself opened stays."""
    url = url.rstrip(f"{_PUNCTUATION}'")
    for opening, closing in ("()", "[]"):
        if url.endswith(closing) and url.count(closing) > url.count(opening):
            url = url[:-1].rstrip(_PUNCTUATION)
    return url

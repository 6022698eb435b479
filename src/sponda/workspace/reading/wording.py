"""A request with the parts that have been explained struck out."""

import re
from collections.abc import Iterable

from sponda.lang import LANGUAGES, fold
from sponda.lang.words import split, word_class
from sponda.language.cues import asks_for_a_figure
from sponda.workspace.file_words import pattern, table, words
from sponda.workspace.mentions import QUOTED

STRUCK = "·"
_FRAGMENT = 4  # words
Span = tuple[int, int]


def struck(text: str, spans: Iterable[Span]) -> str:
    """`text` with a mark that is neither a word nor a space over each span, so that positions carry over."""
    for start, end in spans:
        text = text[:start] + STRUCK * (end - start) + text[end:]
    return text


def without_preamble(request: str) -> str:
    found = pattern("preamble").match(fold(request))
    return request[found.end() :].strip() or request if found else request


def without_files(request: str, spans: Iterable[Span]) -> str:
    """What is asked, once the files' names and the words that lead up to them are gone."""
    folded = fold(request)
    marked = struck(request, ((_lead(folded[:start]), end) for start, end in spans))
    for lang, (form,) in table("part_of").items():
        if (part := re.search(form, folded)) and marked[part.end() :].startswith(STRUCK):
            marked = f"{marked[: part.end()]}{table('of_rows')[lang]} {marked[part.end() :]}"
    text = re.sub(rf"\s*{STRUCK}+[\"`'’]?(?:s\b)?(?: file\b)?", " ", marked)
    return re.sub(r"\s+(?=[?,.!](?:\s|$))", "", " ".join(text.split())).strip(" ,:;")


def _lead(before: str) -> int:
    found = (
        re.search(rf"(?<!\w)(?:{each})", before[-60:]) for forms in table("before_file").values() for each in forms
    )
    return len(before) - max((len(each[0]) for each in found if each), default=0)


def telling(text: str, *idle: str) -> list[str]:
    """The content words, but for those in the lists named `idle`."""
    plain = (word_class("function"), *map(words, ("content_frame", *idle)))
    return [word.text for word in split(text) if not any(word.text in each for each in plain)]


def is_a_fragment(text: str) -> bool:
    """Whether it goes on from the question before."""
    return len(text.split()) <= _FRAGMENT or bool(pattern("going_on").search(fold(text)))


def wants_a_figure(text: str) -> bool:
    bare = QUOTED.sub(" ", text)
    return any(asks_for_a_figure(bare, lang) for lang in LANGUAGES) or bool(pattern("figures").search(fold(bare)))

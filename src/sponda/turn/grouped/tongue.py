"""The language of a message to a toolkit with groups, which is often a verb, a loan word and a path."""

import re
from functools import cache

from sponda.lang import FOLDER, LANGUAGES
from sponda.lang.words import language_of, split

_QUOTED = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”|«[^»]*»')


def language_in(text: str, default: str) -> str:
    """Words that only one language uses decide. "Per", "in" and "file" count only where those tie."""
    words = _prose(text)
    votes = {lang: sum(word in _own_words(lang) for word in words) for lang in LANGUAGES}
    leaders = [lang for lang in LANGUAGES if votes[lang] == max(votes.values())]
    return leaders[0] if len(leaders) == 1 else language_of(words, default)


def _prose(text: str) -> list[str]:
    """Not flags, paths, code or quotations."""
    tokens = (token.rstrip(".,;:?!") for token in _QUOTED.sub(" ", text).split())
    return [word.text for token in tokens if re.fullmatch(r"[^\W\d_]+(?:['’]\w*)?", token) for word in split(token)]


@cache
def _own_words(lang: str) -> frozenset[str]:
    lines = (FOLDER / lang / "own_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())

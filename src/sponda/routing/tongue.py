"""The language that a toolkit's own names give a message."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sponda.lang import LANGUAGES
from sponda.lang.glossary import is_foreign, translations
from sponda.lang.voice import Text
from sponda.lang.words import content_words, is_shared, language_of, spaced, split, stems
from sponda.tools.toolkit import Toolkit


class Tongue:
    def __init__(self, toolkit: Toolkit) -> None:
        self._languages: dict[str, set[str]] = defaultdict(set)
        for lang, name in _names(toolkit):
            for stem in (stem for word in content_words(spaced(name)) for stem in stems(word)):
                self._languages[stem].add(lang)

    def of(self, words: Sequence[str]) -> str:
        """ "" unless the names among these words are of one language, and no word is plainly of another."""
        telling = [word for word in words if not is_shared(word)]
        found = {lang for word in telling for stem in stems(word) for lang in self._languages.get(stem, ())}
        if len(found) != 1 or (LANGUAGES[0] in found and any(map(_is_translated, telling))):
            return ""
        return found.pop()


def _is_translated(word: str) -> bool:
    """Whether the glossary gives the English for some form of it."""
    return any(
        is_foreign(back) and stems(back) & stems(word) for each in translations(word) for back in translations(each)
    )


def _names(toolkit: Toolkit) -> Iterator[tuple[str, str]]:
    """A name that declares no language is in that of its tool's description."""
    for tool in toolkit.tools.values():
        own = language_of((word.text for word in split(tool.summary)), LANGUAGES[0])
        yield from ((lang, name) for lang, pair in tool.settings.noun.items() for name in pair)
        yield own, tool.name
        for field in (*tool.properties, *tool.settings.returns):
            label: Text = toolkit.about(field).label or field
            yield from label.items() if isinstance(label, Mapping) else [(own, label)]

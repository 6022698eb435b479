"""The enum values, and the declared values of result fields, that a message selects."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sponda.lang.glossary import equivalents
from sponda.lang.words import Word, content_words, is_common, spaced, word_class
from sponda.models.encoder import Encoder
from sponda.results.artifact import Filter
from sponda.terms import Hit, Terms, by_meaning, by_spelling, is_equivalent, is_sayable
from sponda.tools.tool import Tool

_CLOSE, _LEAD = 0.6, 0.25  # a wrong selection gives a wrong figure, so a meaning must stand well clear of the rest


def selections(tool: Tool, words: Sequence[Word], encoder: Encoder) -> Iterator[tuple[Filter, Hit]]:
    for name in tool.selectors:
        hits = [hit for hit in _hits(tool, name, words, encoder) if not _is_only_included(hit, words)]
        default = str(tool.properties.get(name, {}).get("default"))
        for hit in [hit for hit in hits if hit.key != default] or hits:
            yield Filter(name, hit.key, hit.negated), hit


def _hits(tool: Tool, name: str, words: Sequence[Word], encoder: Encoder) -> list[Hit]:
    """Each way of matching is less sure than the one before, and has fewer words to go on."""
    terms = {value: list(filter(is_sayable, map(spaced, said))) for value, said in tool.terms(name).items()}
    spelt = {word for hit in by_spelling(words, terms) for word in hit.words}
    fields = content_words(spaced(" ".join([*tool.properties, *tool.settings.returns])))
    free = [word for word in words if word in spelt or not any(is_equivalent(word.text, each) for each in tool.subject)]
    if hits := by_spelling(free, terms, loosely=True):
        return [hit for hit in hits if hit.words <= spelt or any(word.text not in fields for word in hit.words)]
    if any(tool.settings.synonyms.get(name, {}).values()) and tool.settings.examples:
        return []
    free = [word for word in free if not any(is_equivalent(word.text, each) for each in fields)]
    if (hits := by_spelling(free, _own_words(terms), loosely=True)) or name not in tool.enums:
        return hits
    # The encoder finds any two rare strings alike, so it is given only phrases that have a meaning.
    meant = {value: [each.lower() for each in said if _has_meaning(each)] for value, said in terms.items()}
    rare = (word for word in free if equivalents(word.text) and not is_common(word.text))
    unsaid = [word for word in rare if not any(is_equivalent(word.text, each) for each in content_words(tool.summary))]
    return by_meaning(unsaid, meant, encoder, _CLOSE, _LEAD) if sum(map(bool, meant.values())) > 1 else []


def _has_meaning(phrase: str) -> bool:
    return any(len(word) > 3 and equivalents(word) for word in content_words(phrase))


def _own_words(terms: Terms) -> Terms:
    """For each value, the uncommon words of its phrases that no other value has: "agency" for "travel agency"."""
    words = {value: {word for each in said for word in content_words(each)} for value, said in terms.items()}
    holders = Counter(word for own in words.values() for word in own)
    return {
        value: sorted(word for word in own if holders[word] == 1 and len(word) > 3 and not is_common(word))
        for value, own in words.items()
    }


def _is_only_included(hit: Hit, words: Sequence[Word]) -> bool:
    """ "Cancelled ones included" selects nothing."""
    telling = [word for word in words if word.text not in word_class("function")]
    places = [at for at, word in enumerate(telling) if word in hit.words]
    beside = telling[max(0, places[0] - 1) : places[-1] + 2] if places else []
    return any(word.text in word_class("inclusions") for word in beside)

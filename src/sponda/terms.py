"""Finding which of several known terms a message uses: by spelling first, then by meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from sponda.lang.glossary import equivalent_stems
from sponda.lang.words import Word, content_words, is_common, split, stems, word_class
from sponda.models.encoder import Encoder

Terms = Mapping[str, Sequence[str]]
"""Each key, with the phrases that mean it. A phrase that ends in `*` is the start of a word."""

EXACT, INFLECTED, MISSPELT = 1.0, 0.9, 0.8
_REACH = 3  # how many words apart two words of one phrase may stand
_CLOSE, _MARGIN = 0.72, 0.12  # the cosine that a meaning needs, and its lead over the next


@dataclass(frozen=True)
class Hit:
    key: str
    words: frozenset[Word]
    negated: bool = False


def typos_allowed(word: str) -> int:
    return 0 if len(word) < 4 or word.isdigit() or is_common(word) else 1 if len(word) < 9 else 2


@lru_cache(maxsize=32768)
def likeness(word: str, term: str) -> float:
    """How surely a folded word of the user's is `term`; zero if it is not."""
    if word == term:
        return EXACT
    if word.isdigit() or word in word_class("function"):
        return 0
    if stems(word) & stems(term):
        return INFLECTED
    allowed = typos_allowed(word)
    if not allowed or word[0] != term[0] or (len(word) == len(term) == 4 and sorted(word) != sorted(term)):
        return 0
    return MISSPELT if OSA.distance(word, term, score_cutoff=allowed) <= allowed else 0


@lru_cache(maxsize=32768)
def is_equivalent(word: str, term: str) -> bool:
    """Whether a folded word of the user's is `term`, or a translation or synonym of it."""
    if likeness(word, term):
        return True
    listed = equivalent_stems(word) & stems(term) or equivalent_stems(term) & stems(word)
    return bool(listed) and word not in word_class("function")


def is_sayable(phrase: str) -> bool:
    """A code such as `S` or `AN` is not: it would be found in most sentences."""
    words = content_words(phrase)
    return any(word.isdigit() or (len(word) > 1 and word not in word_class("function")) for word in words)


def _places(words: Sequence[Word], phrase: str, alike: Callable[[str, str], float]) -> Iterable[frozenset[int]]:
    if phrase.endswith("*"):
        prefix = content_words(phrase)[0]
        yield from (frozenset([index]) for index, word in enumerate(words) if word.text.startswith(prefix))
        return
    parts = content_words(phrase)
    # Most phrases end here, since no word is like their first.
    if not parts or not any(alike(word.text, parts[0]) for word in words):
        return
    every = tuple(part.text for part in split(phrase))
    if any(part.isdigit() for part in parts) or (len(every) > len(parts) == 1 and is_common(parts[0])):
        # `A1` and `on time` must be written whole: without its function word, neither says anything.
        parts, texts = every, [word.text for word in words]
        starts = (index for index in range(len(words)) if tuple(texts[index : index + len(parts)]) == parts)
        yield from (frozenset(range(start, start + len(parts))) for start in starts)
        return
    found = [[index for index, word in enumerate(words) if alike(word.text, part)] for part in parts]
    for first in found[0] if found and all(found) else ():
        chosen = {min(indexes, key=lambda index: abs(index - first)) for indexes in found}
        if len(chosen) == len(parts) and max(chosen) - min(chosen) <= _REACH * (len(parts) - 1):
            yield frozenset(chosen)


def by_spelling(words: Sequence[Word], terms: Terms, *, loosely: bool = False) -> list[Hit]:
    """The keys that `words` name, in order of mention. A longer phrase takes its words from a shorter one.

    `loosely` lets a translation or a synonym name a key too, where the same words name no other.
    """
    phrases = [(key, phrase) for key, group in terms.items() for phrase in group]
    places = [(key, place) for key, phrase in phrases for place in _places(words, phrase, likeness)]
    if loosely:
        loose = {(key, place) for key, phrase in phrases for place in _places(words, phrase, is_equivalent)}
        claims = Counter(place for _, place in loose)
        places += sorted((each for each in loose.difference(places) if claims[each[1]] == 1), key=lambda each: each[0])
    kept: dict[str, set[int]] = {}
    for key, place in sorted(places, key=lambda item: min(item[1])):
        if not any(place < other for _, other in places):
            kept.setdefault(key, set()).update(place)
    return [
        Hit(key, frozenset(words[index] for index in place), _negated(words, min(place))) for key, place in kept.items()
    ]


def _negated(words: Sequence[Word], index: int) -> bool:
    before = [word.text for word in words[:index] if word.text not in word_class("function")]
    return bool(before) and before[-1] in word_class("negations")


def by_meaning(
    words: Sequence[Word], terms: Terms, encoder: Encoder, close: float = _CLOSE, lead: float = _MARGIN
) -> list[Hit]:
    """The one key that some word means, where it stands clear of the others: a translation or a synonym."""
    telling = [word for word in words if word.text not in word_class("function") and len(word.text) > 2]
    phrases = [(key, phrase) for key, group in terms.items() for phrase in group if not phrase.endswith("*")]
    if not telling or not phrases:
        return []
    cosines = encoder.encode([word.text for word in telling]) @ encoder.encode([text for _, text in phrases]).T
    row, column = divmod(int(cosines.argmax()), len(phrases))
    key = phrases[column][0]
    rival = max((cosine for cosine, (other, _) in zip(cosines[row], phrases, strict=True) if other != key), default=0)
    if cosines[row, column] < max(close, rival + lead):
        return []
    return [Hit(key, frozenset([telling[row]]), _negated(words, words.index(telling[row])))]


def key_of(value: object, terms: Terms) -> str | None:
    """The one key that a whole value spells, such as a row's `Error` for the key `errors`."""
    text = str(value)
    if text in terms:
        return text
    words = split(text)
    hits = [hit for hit in by_spelling(words, terms) if len(hit.words) >= len(content_words(text))]
    return hits[0].key if len(hits) == 1 else None

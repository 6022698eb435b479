"""Where a question says all or part of a name, and at what cost."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sponda.lang import LANGUAGES
from sponda.lang.glossary import is_foreign, translations
from sponda.lang.lexicon import entries, listed, words_of
from sponda.lang.likeness import SYNONYM, all_forms, distance, is_word, synonyms
from sponda.lang.words import word_class
from sponda.language.spans import Token, stretches
from sponda.results.traits import telling

_LONGEST = 7
UNSAID, HEADLESS, _IMPLIED = 0.35, 0.3, 0.05  # a word of a name that was left out, its last word, an obvious one
_TURNED, _LIGHT = 0.5, 0.15
_MOST_COST = 1.6
NOUNS = {
    "relation",
    "grain",
    "length",
    "quality",
    "orders",
    "people",
    "repeat",
    "talk",
    "leaves",
    "arrives",
    "explains",
    "birth",
    "making",
    "tending",
    "receiving",
    "sums",
    "worth",
    "pieces",
}  # what may as well be a name


class Matcher:
    def __init__(self, tokens: Sequence[Token], lang: str) -> None:
        self._tokens, self._lang = tokens, lang
        self._kinds = [{each.kind for each in entries(lang).get((token.text,), ())} for token in tokens]
        self._known: dict[str, dict[int, float]] = {}

    def _places(self, word: str) -> dict[int, float]:
        """The tokens that may stand for a word of a name. One with a meaning of its own must be that very word."""
        if word not in self._known:
            costs = (
                (at, distance(token.text, word, self._lang))
                for at, token in enumerate(self._tokens)
                if not token.is_mark
            )
            self._known[word] = {at: cost for at, cost in costs if cost is not None and cost <= self._allowed(at)}
        return self._known[word]

    def _allowed(self, at: int) -> float:
        if self._kinds[at] <= NOUNS:
            return 9
        return 0 if self._tokens[at].text in word_class("function") else 0.3

    def names_something(self, at: int) -> bool:
        """Whether the token is a word of a table's or a column's name."""
        return any(places.get(at, 1) <= 0.2 for places in self._known.values())

    def _joins(self, at: int) -> bool:
        token = self._tokens[at]
        return (
            "of" in self._kinds[at]
            or (
                token.text in word_class("function")
                and self._kinds[at] <= {"neutral", "from", "article", "measured", "undone"}
            )
            or token.text == "."
        )

    def matches(
        self, name: str, implied: Iterable[str] = (), light: Collection[str] = ()
    ) -> Iterator[tuple[int, int, float]]:
        """Where the question says all or part of a name, in any order.

        `implied` words need not be said, and `light` ones say next to nothing, in the name or beside it.
        """
        for start, end, cost in self._matches(name, implied, light):
            yield start, end, cost
            if self._kinds[end - 1] - NOUNS:
                continue
            if end < len(self._tokens) and self._tokens[end].text in light and self._lang == LANGUAGES[0]:
                yield start, end + 1, cost + _IMPLIED
            if start > 1 and self._tokens[start - 2].text in light and "of" in self._kinds[start - 1]:
                yield start - 2, end, cost + _LIGHT * ("count" in self._kinds[start - 2])

    def _matches(self, name: str, implied: Iterable[str], light: Collection[str]) -> Iterator[tuple[int, int, float]]:
        words, spare = telling(name), {stem for word in implied for stem in all_forms(word, self._lang)}
        weighty = [word for word in words if word not in light and not all_forms(word, self._lang) & spare] or words
        head = weighty[0 if is_foreign(words[0]) else -1] if words else ""
        for start in {at for word in words for at in self._places(word)}:
            left, cost, first = list(words), 0.0, ""
            for at in range(start, min(start + _LONGEST, len(self._tokens))):
                if found := [(self._places(word)[at], word) for word in left if at in self._places(word)]:
                    cost += min(found)[0]
                    left.remove(min(found)[1])
                    first = first or min(found)[1]
                    # "The type of train" is a train type, and "the trains of type X" is not.
                    turned = (
                        first == words[0] != words[-1]
                        and len(words) == len(words_of(name))
                        and any("of" in each for each in self._kinds[start:at])
                    )
                    turned = turned and (self._lang == LANGUAGES[0] or self._places(first)[start] > 0.1)
                    unsaid = [word for word in left if not all_forms(word, self._lang) & spare]
                    unsaid = [] if unsaid == [words[-1]] and self._shares(at, words[-1]) else unsaid
                    if unsaid == [words[0]] != [words[-1]] and self._owns(at, words[0]):
                        unsaid, cost = [], cost - 2 * _LIGHT
                    slight = [word for word in unsaid if word not in weighty]
                    extra = (
                        _TURNED * turned
                        + _IMPLIED * len(left)
                        + _LIGHT * len(slight)
                        + UNSAID * (len(unsaid) - len(slight))
                        + HEADLESS * (head in unsaid)
                    )
                    extra -= HEADLESS * bool(set(unsaid) & listed("titles"))
                    small = all(
                        each.text in word_class("function") and self._kinds[start]
                        for each in self._tokens[start : at + 1]
                    )
                    if cost + extra <= _MOST_COST and not (small and left):
                        yield start, at + 1, cost + extra
                elif not self._joins(at):
                    break
        yield from self._glued("".join(words_of(name)), len(words))

    def initials(self, name: str) -> Iterator[int]:
        """Where a name of several words is said by its initials, which are no word: "POs"."""
        letters = "".join(word[0] for word in telling(name))
        for at, token in enumerate(self._tokens if len(letters) > 1 else ()):
            is_plain = not self._kinds[at] and (token.written[:2].isupper() or not is_word(token.text))
            yield from [at] if token.text in (letters, f"{letters}s") and is_plain else []

    def _shares(self, at: int, head: str) -> bool:
        """Whether the head comes after another word that is joined to this one: "first and last names"."""
        return (
            at + 3 in self._places(head)
            and bool(self._kinds[at + 1] & {"and", "or"})
            and self._tokens[at + 2].text not in word_class("function")
        )

    def _owns(self, at: int, owner: str) -> bool:
        """Whether the other word comes later, for this head and another: "the name and the year of the song"."""
        later = (to for to, cost in self._places(owner).items() if at + 3 < to <= at + _LONGEST and cost <= 0.2)
        return "and" in next(iter(self._kinds[at + 1 :]), ()) and any(
            "of" in self._kinds[to - 1] | self._kinds[to - 2] for to in later
        )

    def _glued(self, name: str, length: int) -> Iterator[tuple[int, int, float]]:
        """Where the question and the name put their spaces differently, or a phrase is a synonym of all of it."""
        wanted = all_forms(name, self._lang)
        for start, end in stretches(self._tokens, 3):
            said = "".join(token.text for token in self._tokens[start:end])
            if end - start > 1 or length > 1:
                if all_forms(said, self._lang) & wanted and not (said != name and self._kinds[end - 1] == {"neutral"}):
                    yield start, end, 0.02
                elif synonyms().of(said, LANGUAGES[0]) & wanted or (
                    self._lang != LANGUAGES[0]
                    and end == start + 1
                    and any(synonyms().of(each, LANGUAGES[0]) & wanted for each in translations(said))
                ):
                    yield start, end, SYNONYM

"""A request as words, each with the classes that `lexicon.toml` gives it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from sponda.lang import LANGUAGES, fold
from sponda.lang.words import numbered
from sponda.workspace.mentions import QUOTED
from sponda.workspace.vocabulary import vocabulary

MAX_WORDS = 120
lexicon = partial(vocabulary, Path(__file__).with_name("lexicon.toml"))
_PIECE = re.compile(
    rf"(?s:```[\w+-]*\n(.*?)\n?```)|{QUOTED.pattern}|(\"\"|'')"
    r"|(?P<plain>\((?=[^()]+\))|[^\s()]+(?=\)[,;:.!?]*(?:\s|$))|->|=>|→|[^\W\d_]{1,5}['’](?![stdm]\b|re\b|ve\b|ll\b)(?=\S)|[\w.-]+(?==(?!=)|->|=>|→)|=(?!=)"
    r"|\S+?(?=(?:['’]s)?[,;:.!?]*(?:\s|$))(?<![,;:!?])|['’]s\b|\S)"
)
_LONGEST_PHRASE = 6
_IDLE = ("small", "courtesy", "noun", "particle", "complaint", "mark", "where", "leave_rest")


@dataclass(frozen=True)
class Word:
    """`text` is `source[start:end]` without its quotes. A phrase of the lexicon, or "10 minutes", is one word."""

    source: str
    start: int
    end: int
    text: str
    classes: frozenset[str] = frozenset()

    @classmethod
    def of(cls, text: str, *classes: str) -> "Word":
        """A word that the user did not type, for a follow-up to lean on."""
        return cls(text, 0, len(text), text, frozenset(classes))

    def has(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    def only(self, *classes: str) -> "Word":
        return replace(self, classes=frozenset(classes))

    @property
    def plain(self) -> str:
        return fold(self.text).replace("’", "'")

    @property
    def idle(self) -> bool:
        """Whether it needs no explaining."""
        return self.has(*_IDLE)


Words = Sequence[Word]


@cache
def _classes(lang: str) -> dict[str, frozenset[str]]:
    found = defaultdict(set)
    for name, phrases in lexicon()[lang].items():
        for phrase in phrases.split(", "):
            found[phrase].add(name)
    return {phrase: frozenset(names) for phrase, names in found.items()}


@cache
def units() -> dict[str, dict[str, Fraction]]:
    """For time and for size, each word for a unit with its worth."""
    tables = lexicon()["units"].items()
    return {kind: {w: Fraction(worth) for worth, ws in table.items() for w in ws.split()} for kind, table in tables}


def number(text: str) -> Fraction | None:
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3}){1,5}|-?\d{1,3}(_\d{3}){1,5}", text):
        return Fraction(re.sub("[,_]", "", text))
    if re.fullmatch(r"-?\d{1,18}([.,]\d{1,18})?", text):
        return Fraction(text.replace(",", "."))
    spelled = {word: worth for worth, words in lexicon()["numbers"].items() for word in words.split(", ")}
    worth = spelled.get(fold(text)) or numbered("cardinals").get(fold(text))
    return None if worth is None else Fraction(worth)


def quantity(text: str) -> tuple[Fraction, str] | None:
    """The number and the unit's word in "10 minutes", "512m" or "an hour"."""
    match = re.fullmatch(r"(.{0,24}?(?:[\d']|(?= ))) ?([a-z]+)", fold(text))
    if match and (count := number(match[1])) is not None and any(match[2] in each for each in units().values()):
        return count, match[2]
    return None


def read(request: str) -> list[Word]:
    pieces = []
    for match in _PIECE.finditer(request):
        text = "" if match[0] in ('""', "''") else match[match.lastindex or 0]
        classes = ["quoted"] if not match["plain"] else ["mark"] * bool(re.fullmatch(r"[,;:.!?=—–()]|['’]s|-", text))
        pieces.append(Word(request, *match.span(), text, frozenset(classes)))
    plain = [each.plain for each in pieces[:MAX_WORDS] if not each.classes]
    langs = sorted(LANGUAGES, key=lambda lang: -sum(each in _classes(lang) for each in plain))
    words, at = [], 0
    while at < len(pieces):
        word, length = _longest(pieces[at : at + (_LONGEST_PHRASE if at < MAX_WORDS else 1)], langs)
        words.append(word)
        at += length
    return words


def _longest(pieces: Words, langs: Sequence[str]) -> tuple[Word, int]:
    first = pieces[0]
    for length in range(len(pieces), 0, -1):
        if any(each.has("quoted") for each in pieces[:length]):
            continue
        text = first.source[first.start : pieces[length - 1].end]
        word = replace(first, end=first.start + len(text), text=text)
        if classes := next(filter(None, (_classes(lang).get(word.plain) for lang in langs)), None):
            # An accent makes a verb of the Italian conjunction.
            verb = len(text) == 1 and text.isalpha() and not text.isascii()
            return word.only("small", "statement") if verb else word.only(*classes, *first.classes), length
        if length > 1 and quantity(text) and not _is_ordinal(pieces[:length], langs[0]):
            return word.only(), length
    return first, 1


def _is_ordinal(pieces: Words, lang: str) -> bool:
    """ "A second line" is no length of time."""
    return [*(_classes(lang).get(each.plain, frozenset()) & {"article", "second"} for each in pieces)] == [
        {"article"},
        {"second"},
    ]


def literal(words: Words) -> str:
    """The words as they were typed; a lone quotation without its quotes."""
    return words[0].text if len(words) == 1 else words[0].source[words[0].start : words[-1].end] if words else ""


def has(words: Words, *classes: str) -> bool:
    return any(word.has(*classes) for word in words)


def without(words: Words, *classes: str) -> list[Word]:
    return [word for word in words if not word.has(*classes)]


def trimmed(words: Words, *classes: str, end: Sequence[str] = ()) -> list[Word]:
    """Without opening words of `classes`, closing ones of the classes `end`, and padding on either side."""
    kept, padding = list(words), ("courtesy", "mark", "where", "leave_rest")
    while kept and kept[0].has(*padding, *classes):
        kept.pop(0)
    while kept and kept[-1].has(*padding, *end):
        kept.pop()
    return kept


def verb_of(words: Words) -> Word | None:
    verbs = ("set", "replace", "more", "less", "double", "halve", "enable", "disable", "toggle", "add", "remove")
    first = next(iter(trimmed(words, "and")), None)
    others = ("comment", "uncomment", "rename", "tick", "untick", "sort", "clear")
    return first if first and first.has(*verbs, *others) else None


def is_value(words: Words) -> bool:
    """Whether the words surely are the new text itself, and neither describe it nor run on."""
    if len(words) == 1:
        return not words[0].has("vague", "where", "mark", "article")
    if any(a.has("mark") and verb_of([b]) for a, b in pairwise(words)):
        return False
    return bool(words) and not (has(words, "quoted", "where", "runs_on") or words[0].has("vague", "indefinite"))


def is_prose(words: Words) -> bool:
    """Whether the words are a title or a sentence, which its capital marks off and which may hold any small word."""
    pairs = list(pairwise(words))
    goes_on = any((a.has("and", "mark") and verb_of([b])) or (b.has("runs_on") and b.has("courtesy")) for a, b in pairs)
    speaks_of_file = has(words, "quoted", "where", "negation", "section", "line", "paragraph")
    return bool(pairs) and words[0].text[:1].isupper() and not goes_on and not speaks_of_file

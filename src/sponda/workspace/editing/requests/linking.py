"""Links a request's words to the keys and lines that a file really has."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from sponda import Unsure
from sponda.lang import fold
from sponda.lang.words import spaced, stems
from sponda.workspace.editing.document import line_at
from sponda.workspace.editing.requests.words import Word, Words, has, lexicon, units
from sponda.workspace.editing.structure.entry import Entry
from sponda.workspace.editing.structure.sheet import Sheet
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES

EXACT, WHOLE, PARTLY, UNNAMED = 4, 3, 2, 1
_SHORTEST_PIECE, _LONG_WORD = 3, 5


@cache
def key_words(name: str) -> frozenset[str]:
    return frozenset(lexicon()["keys"][name].split())


@lru_cache(maxsize=65536)
def pieces(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", fold(spaced(name))))


@lru_cache(maxsize=65536)
def forms(word: str) -> frozenset[str]:
    """The word, its singular, and its synonyms."""
    own = {word, re.sub(r"(?<=...)s$", "", word), re.sub(r"ies$", "y", word)}
    groups = (line.split() for line in lexicon()["keys"]["synonyms"].splitlines())
    return frozenset(own.union(*(group for group in groups if own.intersection(group))))


def spells(words: Words, name: str) -> bool:
    said = [piece for word in words for piece in pieces(word.text)]
    return 0 < len(said) == len(pieces(name)) and all(
        forms(a) & forms(b) for a, b in zip(said, pieces(name), strict=True)
    )


@lru_cache(maxsize=8)
def _known(sheet: Sheet) -> frozenset[str]:
    return frozenset(piece for each in sheet.entries for name in each.key for piece in pieces(name))


def _covered(name: str, said: Sequence[str]) -> tuple[set[int], set[str]]:
    """Which of the words said stand for pieces of `name`, and those pieces. "ban time" stands for `bantime`."""
    used, named = set[int](), set[str]()
    for piece in pieces(name):
        for at, word in enumerate(said):
            if forms(word) & forms(piece) or (piece[0].isalpha() and piece.rstrip("0123456789") in forms(word)):
                used, named = used | {at}, named | {piece}
            for other, second in enumerate(said):
                ends = (piece.removeprefix(form) for form in forms(word) if piece.startswith(form))
                if other != at and any(end and forms(end) & forms(second) for end in ends):
                    used, named = used | {at, other}, named | {piece}
    for at, word in enumerate(said):
        if word == "".join(pieces(name)):
            used, named = used | {at}, set(pieces(name))
    return used, named


def _within(word: str, name: str) -> bool:
    """Whether the word is one end of a compound, as "retries" is of `maxretry`."""
    long = [form for form in forms(word) if len(form) > _SHORTEST_PIECE]
    rests = (re.sub(f"^{form}|{form}$", "", piece) for form in long for piece in pieces(name) if form in piece)
    return any(len(rest) >= _SHORTEST_PIECE and rest not in pieces(name) for rest in rests)


def fit(sheet: Sheet, entry: Entry, words: Words) -> int:
    """How well the words name the entry; 0 if one of them is left unexplained."""
    *above, own = sheet.names(entry) or [""]
    spelled = any(spells([word], own) if word.idle else fold(own) == word.plain for word in words)
    said = [(piece, word) for word in words for piece in pieces(word.text) or [word.text]]
    texts = [piece for piece, _ in said]
    used, named = _covered(own, texts)
    loose = {at for at, (piece, word) in enumerate(said) if not word.idle and _within(piece, own)}
    explained = used.union(loose, *(_covered(name, texts)[0] for name in above))
    explained |= {at for at, (piece, word) in enumerate(said) if word.has("hedge") and not forms(piece) & _known(sheet)}
    if any(at not in explained and not word.idle and not word.has("every") for at, (_, word) in enumerate(said)):
        return 0
    # A small word names a key only in earnest: "on" is not `on_error`.
    if spelled and len(pieces(own)) > 1:
        return EXACT
    if not loose and all(
        said[at][1].idle and not said[at][1].has("noun") and len(said[at][0]) < _LONG_WORD for at in used
    ):
        return UNNAMED
    spare = key_words("switches").union(*units().values())
    if set(pieces(own)) - named - spare:
        return PARTLY if loose or any(not said[at][1].idle for at in used) or len(explained) > len(used) else UNNAMED
    by_noun = all(said[at][1].idle for at in used)
    return PARTLY if by_noun and len(explained) > len(used) else WHOLE


def best(sheet: Sheet, scores: Iterable[tuple[Entry, int]], words: Words, hints: Words = ()) -> list[Entry]:
    """The entry that fits best; several only if the words say so. `hints` are words from elsewhere in the request."""
    scored = [(entry, score) for entry, score in scores if score]
    top = max((score for _, score in scored), default=0)
    found = [entry for entry, score in scored if score == top]
    if top == PARTLY and (rivals := _rivals(sheet, found, words)):
        raise which(sheet, [*found, *rivals])
    if len(found) < 2 or has(words, "every"):
        return found
    plain = [piece for word in words for piece in pieces(word.text)]
    hinted = [piece for word in hints if not word.idle for piece in pieces(word.text)]
    preferences: list[Callable[[Entry], bool]] = [
        lambda each: any(word.text == ".".join(filter(None, sheet.names(each))) for word in words) and top > PARTLY,
        lambda each: any(spells([word], name) for name in each.key[:-1] for word in words if word.has("noun")),
        lambda each: any(_covered(name, hinted)[0] for name in sheet.names(each)[:-1]),
        # Of `dependencies` and `devDependencies`, the one with no word that went unsaid.
        lambda each: top > PARTLY and all(set(pieces(n)) <= _covered(n, plain)[1] for n in sheet.names(each)),
    ]
    for prefers in preferences:
        if len(kept := list(filter(prefers, found))) == 1:
            return kept
    raise which(sheet, found)


def _rivals(sheet: Sheet, found: Sequence[Entry], words: Words) -> list[Entry]:
    """A word that is only a part of `read_timeout` may as well mean a key in the section `timeouts`."""
    said, shared = [piece for word in words for piece in pieces(word.text)], set[int]()
    for entry in (each for each in found if each.kind == "value"):
        used, named = _covered(entry.key[-1], said)
        shared |= used if named != set(pieces(entry.key[-1])) else set()
    sections = (each for each in sheet.entries if shared and each.key and each.kind != "value")
    rivals = (each for each in sections if shared <= _covered(each.key[-1], said)[0] and fit(sheet, each, words))
    members = (member for each in rivals for member in (sheet.members(each.key) if each.kind == "map" else [each]))
    return [each for each in members if each not in found]


def which(sheet: Sheet, found: Sequence[Entry]) -> Unsure:
    names = [".".join(filter(None, sheet.names(each))) for each in found[:MAX_CHOICES]]
    if len(set(names)) < len(names):
        lines = ", ".join(str(line_at(sheet.text, each.start)) for each in found[:MAX_CHOICES])
        return Unsure(say("edit_key_repeated", path=sheet.name, key=names[0], lines=lines))
    return Unsure(say("edit_ask_key", path=sheet.name), choices=names)


def names_a_key(sheet: Sheet, word: Word, *, sections: bool = False) -> bool:
    names = {name for each in sheet.entries for name in each.key[: len(each.key) - (sections and each.kind == "value")]}
    return not word.has("quoted") and any(pieces(word.text) == pieces(name) for name in names)


def lines_with(lines: Sequence[str], words: Words) -> list[int]:
    """The numbers of the lines that hold every word that is not idle: as typed, or else in another form."""
    wanted = [word for word in words if word.has("quoted") or not word.has("small", "courtesy", "mark", "where")]
    if not wanted or not all(word.text for word in wanted):
        return []
    edge = r"(?<![^\W_])(?<!\d\.){}(?![^\W_])(?!\.\d)"
    patterns = [re.compile(edge.format(re.escape(word.plain))) for word in wanted]
    folded = [fold(line) for line in lines]
    if found := [at for at, line in enumerate(folded, 1) if all(each.search(line) for each in patterns)]:
        return found

    def holds(line: str, word: Word) -> bool:
        if word.has("quoted") or not word.text.isalpha():
            return word.plain in line and not word.text[-1].isdigit()
        return word.plain[:_SHORTEST_PIECE] in line and any(stems(word.plain) & stems(each) for each in pieces(line))

    return [at for at, line in enumerate(folded, 1) if all(holds(line, word) for word in wanted)]

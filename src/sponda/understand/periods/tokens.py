"""Splitting a text into tokens and giving each its roles in one language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sponda.lang import LANGUAGES, fold
from sponda.understand.periods.chart import Edge
from sponda.understand.periods.digits import digit_roles, number_roles
from sponda.understand.periods.lexicon import PIECE, Lexicon, lexicon
from sponda.understand.periods.numerals import spelled
from sponda.understand.periods.typos import correct

_CHUNK = re.compile(r"\w+(?:[-/]\w+)*")
_CAPITAL_CODE = re.compile(r"[A-Z]{2,}-\d|[A-GI-PRSU-VX-Z]\d\d?$")  # not H24, Q1, T14 or W12
_MARKS = {",": "COMMA", "-": "DASH", "–": "DASH", "—": "DASH", "/": "SLASH", ".": "DOT", "&": "AND"}
_OPAQUE = "\0"
_NUMERIC = {"NUMBER", "YEAR", "DOUBTFUL_YEAR", "DIGITS", "BARE_DIGITS", "BARE_TIME", "COMPACT_TIME", "MONTH_AND_YEAR"}
_FRAGMENT = 2  # words before the last
_MONTHS = {"MONTH", "DOUBTFUL_MONTH"}
_SHARED_WITH_OTHER_LANGUAGES = {"DOUBTFUL_MONTH", "DOUBTFUL_WEEKDAY", "DOUBTFUL_YEAR", "NOW"}


class Token(NamedTuple):
    """A folded word, number or mark, and its place in the text. The halves of a contraction share one place."""

    word: str
    start: int
    end: int


def tokenize(text: str, language: Lexicon) -> list[Token]:
    """The tokens of `text`, with contractions opened, typos corrected and codes made opaque."""
    folded = fold(text)
    codes = {
        position
        for chunk in _CHUNK.finditer(folded)
        if not chunk[0].isalpha() and _is_code(chunk[0], text[chunk.start() : chunk.end()], language)
        for position in range(*chunk.span())
    }
    tokens: list[Token] = []
    for piece in PIECE.finditer(folded):
        word = _OPAQUE if piece.start() in codes else piece[0]
        if word.isalpha() and not any(word in lexicon(lang).known for lang in LANGUAGES):
            word = correct(word, language)
        tokens += [Token(part, *piece.span()) for part in language.contractions.get(word, (word,))]
    return tokens


def _is_code(chunk: str, as_typed: str, language: Lexicon) -> bool:
    """Whether digits are joined to letters that are no time word, as in SIST-2024-X but not in 24h or 1pm-6pm."""
    pieces = PIECE.findall(chunk)
    if not any(piece[0].isdecimal() for piece in pieces):
        return "_" in chunk
    unknown = any(piece == "_" or (piece.isalpha() and piece not in language.known) for piece in pieces)
    return unknown or bool(_CAPITAL_CODE.match(as_typed))


def mark(tokens: list[Token], language: Lexicon, *, foreign: bool = False) -> list[list[Edge]]:
    """The edges that start at each token, and at the end of the text.

    A `foreign` text seems to be in another language, so words that are easily something else get no role.
    """
    words = [token.word for token in tokens]
    edges = [list(_edges(words, start, language)) for start in range(len(words))] + [[]]
    _drop_idioms(edges)
    _drop_other_numbers(edges)
    _drop_compared_ranges(edges)
    if not foreign:
        _settle_months(edges)
        # A modal verb does not end a question that has no subject for it: "and May?".
        last = max((at for at, word in enumerate(words) if word[0].isalnum()), default=0)
        if 0 < last <= _FRAGMENT and words[-1] == "?":
            edges[last] += [edge._replace(symbol="MONTH") for edge in edges[last] if edge.symbol == "VERB_LIKE_MONTH"]
    for position, found in enumerate(edges):
        if foreign:
            found[:] = [edge for edge in found if edge.symbol not in _SHARED_WITH_OTHER_LANGUAGES]
        if language.month_first:
            found += [edge._replace(symbol="LEADING_MONTH") for edge in found if edge.symbol in _MONTHS]
        # These take up no token. STOP says that what precedes is not counting or describing a noun; PAUSE, that the
        # clause ends here.
        is_mark = position == len(words) or not (words[position][0].isalnum() or words[position] in _OPAQUE + "%°/-")
        if is_mark or any(edge.symbol in ("CLAUSE", "AND", "VERSUS") for edge in found):
            found.append(Edge("STOP", position))
        if is_mark:
            found.append(Edge("PAUSE", position))
    return edges


def _edges(words: list[str], start: int, language: Lexicon) -> Iterator[Edge]:
    word = words[start]
    if word in _MARKS:
        yield Edge(_MARKS[word], start + 1)
    if word[0] == "'":
        yield Edge("YEAR", start + 1, int(word[1:]))
    if word[0].isdecimal():
        yield from (Edge(name, start + 1, value) for name, value in digit_roles(word, language.date_order))
    for end, number, ordinal in spelled(words, start, language):
        roles = [("ORDINAL", number)] if ordinal else number_roles(number)
        yield from (Edge(name, end, value) for name, value in roles)
    end = start + 1
    while end <= len(words) and (phrase := tuple(words[start:end])) in language.beginnings:
        yield from (Edge(name, end, value) for name, value in language.roles.get(phrase, ()))
        end += 1


def _drop_idioms(edges: list[list[Edge]]) -> None:
    """ "Good morning" and "night shift" say nothing of when, nor does a "Morning!" that opens the text."""
    covered = {
        position
        for start, found in enumerate(edges)
        for edge in found
        if edge.symbol == "IDIOM" or (edge.symbol == "GREETING" and start == 0)
        for position in range(start, edge.end)
    }
    for position in covered:
        edges[position] = []


def _drop_other_numbers(edges: list[list[Edge]]) -> None:
    """A number after a label ("pump 3") or before a measure ("3 bar") is no part of a date."""
    labelled = {edge.end for found in edges for edge in found if edge.symbol == "LABEL"}
    measured = {start for start, found in enumerate(edges) if any(edge.symbol == "MEASURE" for edge in found)}
    # Both ends of "from 20 to 40%" share the measure.
    quantities = _leading_to(measured, "NUMBER", edges)
    measured |= _leading_to(quantities | _leading_to(quantities, "THE", edges), "UP_TO", edges)
    for start, found in enumerate(edges):
        found[:] = [
            edge
            for edge in found
            if edge.symbol not in _NUMERIC
            or not (edge.end in measured or (start in labelled and edge.symbol != "DIGITS"))
        ]


def _leading_to(positions: set[int], symbol: str, edges: list[list[Edge]]) -> set[int]:
    """Where a `symbol` starts that ends at one of `positions`."""
    return {start for start, found in enumerate(edges) for e in found if e.symbol == symbol and e.end in positions}


def _settle_months(edges: list[list[Edge]]) -> None:
    """After its day, a doubtful name is a month at either end of a range or before an hour: "28 Dec. - 3 Jan"."""

    def after(positions: set[int], *symbols: str) -> set[int]:
        return {edge.end for at in positions for edge in edges[at] if edge.symbol in symbols}

    days = after(set(range(len(edges))), "NUMBER", "ORDINAL", "ORDINAL_ENDING")
    closing: set[int] = set()
    for at in sorted(days | after(days, "OF")):
        for month in [edge for edge in edges[at] if edge.symbol in _MONTHS]:
            dotted = {month.end} | after({month.end}, "DOT")
            linked = after(dotted, "DASH", "UP_TO")
            linked |= after(linked, "THE", "WEEKDAY", "DOUBTFUL_WEEKDAY")
            day = after(linked, "NUMBER", "ORDINAL")
            day |= after(day, "ORDINAL_ENDING")
            closing |= (day := day | after(day, "OF"))
            dashed = after(after(dotted, "DASH"), "NUMBER")
            if dashed or after(day, *_MONTHS) or after(linked, "NEAR_DAY", "NOW", *_MONTHS):
                edges[at].append(Edge("MONTH", max(dotted), month.value))
            elif at in closing or after({month.end}, "TIME") or after(after({month.end}, "NUMBER"), "AM", "PM"):
                edges[at].append(month._replace(symbol="MONTH"))


def _drop_compared_ranges(edges: list[list[Edge]]) -> None:
    """ "The difference between January and March" and "compare Monday to Friday" hold two periods, not a range."""
    pending: set[str] = set()
    for found in edges:
        symbols = {edge.symbol for edge in found}
        if hit := pending & symbols:
            found[:] = [edge._replace(symbol="VERSUS") if edge.symbol in hit else edge for edge in found]
            pending -= hit
        if "DIFFERENCE" in symbols:
            pending.add("BETWEEN")
        if "COMPARE" in symbols:
            pending.add("UP_TO")

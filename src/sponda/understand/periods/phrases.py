"""Choosing, among all that the grammar found in each language, the phrases of a text."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from sponda.understand.periods.chart import Cell
from sponda.understand.periods.grammar import GRAMMAR
from sponda.understand.periods.lexicon import lexicon
from sponda.understand.periods.tokens import Token, mark, tokenize
from sponda.understand.periods.units import Unit
from sponda.understand.periods.when import UNREAD, When

_LINKS = ("AND", "OR", "VERSUS", "COMMA")
_GLUE = ("IN", "OF", "ON", "AT", "THE", "FOR")


@dataclass(frozen=True)
class Phrase:
    """A stretch of the text, by character offsets, and its meaning. A word for the present has none."""

    start: int
    end: int
    when: When | None
    linked: bool = False
    """A conjunction or a comma joins it to the phrase before."""


class Parse(NamedTuple):
    """The phrases that one language finds in a text."""

    phrases: list[Phrase]
    future_tense: bool


class _Match(NamedTuple):
    start: int
    end: int
    when: When | None


@lru_cache(maxsize=64)  # a turn reads its message more than once
def parse(text: str, languages: tuple[str, ...]) -> list[Parse]:
    """What each language finds in `text`, beginning with the language that knows most of its words."""
    tokens = {lang: tokenize(text, lexicon(lang)) for lang in languages}
    known = {lang: len({t.start for t in tokens[lang] if t.word in lexicon(lang).known}) for lang in languages}
    parses = []
    for lang in sorted(languages, key=lambda lang: (-known[lang], lexicon(lang).date_order == "either")):
        chart = GRAMMAR.parse(mark(tokens[lang], lexicon(lang), foreign=known[lang] < max(known.values())))
        matches = _add_linked(_fuse(_longest(chart), chart), chart)
        parses.append(Parse(_locate(matches, chart, tokens[lang]), any("FUTURE" in cell for cell in chart)))
    return parses


def _longest(chart: list[Cell]) -> list[_Match]:
    """The longest phrases that do not overlap. Of two as long the later wins, as "feb 20" does in "unit 3 feb 20"."""
    edges = [
        (start, edge)
        for start, cell in enumerate(chart)
        for s in ("phrase", "NOW")
        for edge in cell.get(s, {}).values()
    ]
    taken: set[int] = set()
    matches = []
    for start, edge in sorted(edges, key=lambda item: (item[0] - item[1].end, -item[0])):
        if taken.isdisjoint(range(start, edge.end)):
            taken.update(range(start, edge.end))
            matches.append(_Match(start, edge.end, edge.value))
    return sorted(matches, key=lambda match: match.start)


def _skip(chart: list[Cell], position: int, symbols: tuple[str, ...], limit: int) -> int:
    """The position after a run of `symbols`, at most `limit`."""
    while ends := [end for symbol in symbols for end in chart[position].get(symbol, ()) if end <= limit]:
        position = max(ends)
    return position


def _is_linked(chart: list[Cell], end: int, start: int) -> bool:
    return any(symbol in chart[end] for symbol in _LINKS) and end < start == _skip(chart, end, _LINKS + _GLUE, start)


def _fuse(matches: list[_Match], chart: list[Cell]) -> list[_Match]:
    """Phrases that touch qualify each other in a way that no rule knows, so neither can be trusted alone."""
    fused: list[_Match] = []
    for match in matches:
        last = fused[-1] if fused else None
        if last and last.when and match.when and _skip(chart, last.end, _GLUE, match.start) == match.start:
            fused[-1] = _Match(last.start, match.end, UNREAD)
        else:
            fused.append(match)
    return fused


def _shares(bare: When, beside: When | None) -> bool:
    """Whether a bare word is one more of the same kind, as "10" is in "10 and 11 February"."""
    if beside is None or bare.unit is not beside.unit:
        return False
    return bare.cycle is not Unit.MONTH or Unit.MONTH in beside.stated | {beside.cycle}


def _add_linked(matches: list[_Match], chart: list[Cell]) -> list[_Match]:
    """Adds the words that count only in a list with a phrase."""
    found: list[_Match] = []
    for index, match in enumerate(matches):
        before = [match]
        while earlier := _item_before(chart, before[-1], found[-1].end if found else 0):
            before.append(earlier)
        found += reversed(before)
        limit = matches[index + 1].start if index + 1 < len(matches) else len(chart) - 1
        while later := _item_after(chart, found[-1], limit):
            found.append(later)
    return found


def _item_before(chart: list[Cell], match: _Match, limit: int) -> _Match | None:
    for start in range(max(limit, match.start - 6), match.start):
        for edge in chart[start].get("linked", {}).values():
            if _is_linked(chart, edge.end, match.start) and _shares(edge.value, match.when):
                # "Pumps 2 and 3, 10 February": a comma makes a list only if the list goes on.
                only_comma = edge.end + 1 == match.start and "COMMA" in chart[edge.end]
                if not only_comma or any(link in chart[match.end] for link in ("AND", "COMMA")):
                    return _Match(start, edge.end, edge.value)
    return None


def _item_after(chart: list[Cell], match: _Match, limit: int) -> _Match | None:
    for start in range(match.end + 1, min(limit, match.end + 5)):
        if match.when and _is_linked(chart, match.end, start):
            for symbol in ("elided", "linked"):
                for end, edge in sorted(chart[start].get(symbol, {}).items(), reverse=True):
                    if (
                        end <= limit
                        and "STOP" in chart[end]
                        and (symbol == "elided" or _shares(edge.value, match.when))
                    ):
                        return _Match(start, end, edge.value)
    return None


def _locate(matches: list[_Match], chart: list[Cell], tokens: list[Token]) -> list[Phrase]:
    phrases: list[Phrase] = []
    for index, match in enumerate(matches):
        phrase = Phrase(tokens[match.start].start, tokens[match.end - 1].end, match.when)
        if index:
            linked = _is_linked(chart, matches[index - 1].end, match.start)
            phrase = replace(phrase, start=max(phrase.start, phrases[-1].end), linked=linked)
        if phrase.start < phrase.end:
            phrases.append(phrase)
    return phrases

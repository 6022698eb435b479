"""The spans that name a stored value, however it is spelt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from sponda.lang import LANGUAGES, fold
from sponda.lang.glossary import translations
from sponda.lang.lexicon import entries, infinitives, is_verb_form, listed, words_of
from sponda.lang.likeness import aliases, all_forms, country_codes, distance, is_typo, is_word, kinds_of_names, states
from sponda.lang.words import word_class
from sponda.language.matching import NOUNS, Matcher
from sponda.language.spans import Span, Token, stretches
from sponda.query.cells import folded
from sponda.query.table import Column, Schema, Table
from sponda.results.traits import is_named, own_words, telling

_LONGEST, _LONGEST_TEXT = 12, 120
_CATEGORIES, _NAMES = 60, 5000  # the most values that are matched by meaning, and by a part or a slip
_APART = re.compile(r"[\W_]+")
_PART, _OWN_PART, _ABSENT = 1.0, 0.6, 1.2  # a part of a name, and one that no other name has
ABSENT = frozenset({"absent"})


def squashed(text: str) -> str:
    return _APART.sub("", fold(text))


@dataclass
class _Index:
    whole: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    by_word: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    is_title: bool = False
    is_unique: bool = False
    of_countries: bool = False
    of_states: bool = False


def _index(table: Table, column: Column) -> _Index:
    known: dict[str, _Index] = table.indexes
    if column.name not in known:
        index, values = (
            _Index(
                is_title=column.name in table.title,
                of_countries=is_named(column, "nations"),
                of_states=is_named(column, "statuses"),
                is_unique=len(table.rows) > 3
                and table.is_unique(column.name)
                and column.kind == "text"
                and all(str(each)[:1].isupper() for each in table.values(column.name)),
            ),
            table.values(column.name) if column.kind == "text" else (),
        )
        for value in (each for each in values if isinstance(each, str) and len(each) <= _LONGEST_TEXT):
            index.whole[squashed(value)].append(value)
            for word in set(words_of(value)) if len(values) <= _NAMES else ():
                index.by_word[word].append(value)
        for code, said in column.meanings.items():
            own = [each for each in table.values(column.name) if str(each) == code] or [code]
            for key in {squashed(each) for each in said if not each.endswith("*")}:
                index.whole[key] += [each for each in own if each not in index.whole[key]]
        known[column.name] = index
    return known[column.name]


def sides(table: Table, column: Column) -> tuple[tuple[Any, ...], tuple[Any, ...]] | None:
    """The values that mean yes and those that mean no, if the column holds nothing else."""
    values = table.values(column.name)
    if not 0 < len(values) <= 4 or column.kind in ("time", "list") or column.name == table.key:
        return None
    yes, no = (tuple(each for each in values if fold(str(each)) in listed(name)) for name in ("truths", "falsehoods"))
    if len(yes) + len(no) < len(values) or (column.kind == "number" and not (yes and no and not column.nominal)):
        return None
    return yes or (True,), no or (False,)


class Finder:
    def __init__(self, text: str, tokens: Sequence[Token], namer: Matcher, lang: str) -> None:
        self._text, self._tokens, self._namer, self._lang = text, tokens, namer, lang
        self._said = {
            (start, end): key
            for start, end in stretches(tokens, _LONGEST)
            if not (key := "".join(squashed(each.text) for each in tokens[start:end])).isdigit() or end > start + 1
        }

    def spans(self, schema: Schema) -> Iterator[Span]:
        found: list[Span] = []
        for table in schema.tables.values():
            for column in (each for each in table.columns.values() if each.names):
                if flags := sides(table, column):
                    found += self._flags(table, column, *flags)
                # A link's values are found where they are a key.
                if (column.kind == "text" or column.meanings) and not schema.link_at(table.name, column.name):
                    found += self._stored(table, column)
        yield from found
        yield from self._absent(schema, found)

    def _stored(self, table: Table, column: Column) -> Iterator[Span]:
        index = _index(table, column)
        for (start, end), key in self._said.items():
            for values, cost in self._whole(index, key, start, end) or self._part(index, start, end):
                yield Span("value", start, end, cost + self._doubt(start, end, values), table.name, column.name, values)

    def _whole(self, index: _Index, key: str, start: int, end: int) -> list[tuple[tuple[Any, ...], float]]:
        if key in index.whole:
            return [(each, 0) for each in self._spellings(index.whole[key], start)]
        if end - start > 4 or self._is_small(start, end) or (end > start + 1 and self._is_small(end - 1, end)):
            return []
        tiers = [(0.1, all_forms(key, self._lang)), (0.25, aliases().of(key, self._lang))]
        if index.of_countries:
            names = aliases().of(key, self._lang)
            tiers.append((0.25, {code for each in names for code in country_codes().of(each, LANGUAGES[0])}))
        if len(index.whole) <= _CATEGORIES:
            tiers.append((0.3, states().of(key, self._lang)))
        for cost, keys in tiers:
            if found := [value for each in sorted(keys) for value in index.whole.get(each, ())]:
                return [(tuple(found), cost)]
        if len(index.whole) <= _CATEGORIES and (meant := self._meant(index, key, start, end)):
            return meant
        slips = (each for each in index.whole if is_typo(key, each)) if len(index.whole) <= _NAMES else ()
        return [(tuple(index.whole[each]), 0.8) for each in slips if not any(map(str.isdigit, key + each))]

    def _meant(self, index: _Index, key: str, start: int, end: int) -> list[tuple[tuple[Any, ...], float]]:
        """A category in another form or language. A mere synonym would select rows on a guess."""
        said = [each.text for each in self._tokens[start:end] if each.text not in word_class("function")]
        if (
            self._is_small(start, start + 1)
            or self._is_small(end - 1, end)
            or not said
            or any(each.is_mark or not each.is_word for each in self._tokens[start:end])
        ):
            return []
        found = []
        for stored, values in index.whole.items():
            words = telling(str(values[0]))
            words = (stored,) if end == start + 1 and len(words) > 1 else words
            costs = [
                min((c for each in words if (c := distance(word, each, self._lang)) is not None), default=9)
                for word in said
            ]
            same_state = end == start + 1 and bool(states().of(key, self._lang) & states().of(stored, LANGUAGES[-1]))
            whole = all(
                any((cost := distance(word, each, self._lang)) is not None and cost <= 0.2 for word in said)
                for each in words
            )
            fits = len(said) == len(words) and max(costs) <= 0.2 and whole
            if same_state or (fits and (index.of_states or not self._is_only_a_verb(said, stored))):
                found.append((tuple(values), 0.3))
        return found

    def _is_only_a_verb(self, said: Sequence[str], stored: str) -> bool:
        """What was cashed need not be cash: a foreign verb is not the noun that its translation is spelt like."""
        verbs = infinitives(said[0], self._lang) if len(said) == 1 and self._lang != LANGUAGES[0] else frozenset()
        by_verb = any(stored in translations(each) for each in verbs) and stored not in translations(said[0])
        return by_verb and not is_verb_form(stored, LANGUAGES[0])

    def _spellings(self, values: Sequence[Any], start: int) -> list[tuple[Any, ...]]:
        """`A+` and `A-` are two values, and `Malmö` and `MALMÖ` one."""
        groups = defaultdict(list)
        for value in values:
            groups[re.sub(r"[\s_.]|(?<=\w)-(?=\w)", "", fold(str(value)))].append(value)
        rest = self._text[self._tokens[start].start :]
        typed = [key for key, each in groups.items() if folded(rest).startswith(folded(each[0]))]
        return [tuple(groups[key]) for key in ([max(typed, key=len)] if typed else groups)]

    def _part(self, index: _Index, start: int, end: int) -> list[tuple[tuple[Any, ...], float]]:
        """Some words of a name. Where several names have them, each is a reading."""
        said = self._tokens[start:end]
        if (
            any(each.is_mark for each in said)
            or self._is_small(end - 1, end)
            or (said[0].text,) in entries(self._lang)
            or len(said[0].text) < 3
        ):
            return []
        holders = [
            value for value in index.by_word.get(said[0].text, ()) if all(each.text in words_of(value) for each in said)
        ]
        if not holders and end == start + 1 and len(index.whole) <= _CATEGORIES and not index.is_title:
            others = {*translations(said[0].text), *all_forms(said[0].text, self._lang)}
            holders = list(dict.fromkeys(value for word in sorted(others) for value in index.by_word.get(word, ())))
        proper = not all(is_word(each.text) for each in said) or (start > 0 and said[0].written[0].isupper())
        short = [each for each in holders if len(words_of(each)) <= (6 if proper else 3)]
        if (
            len(holders) > 6
            or (not proper and index.is_unique)
            or all(map(self._namer.names_something, range(start, end)))
        ):
            return []
        cost = _PART + 0.3 if not proper else _OWN_PART if len(holders) == 1 and index.is_unique else _PART
        return [((each,), cost) for each in short] if len(short) == len(holders) else []

    def _is_small(self, start: int, end: int) -> bool:
        """Whether these are only words that any question may have."""
        known = (entries(self._lang).get((each.text,), ()) for each in self._tokens[start:end])
        return all(any(entry.kind not in NOUNS - {"length", "repeat", "explains"} for entry in each) for each in known)

    def _doubt(self, start: int, end: int, values: Sequence[Any]) -> float:
        """An everyday word is a value if it is quoted, or has the value's own capitals, or ends the question."""
        first, last = self._tokens[start], self._tokens[end - 1]
        written = self._text[first.start : last.end]
        if self._text[first.start - 1 : first.start] in tuple("\"'“‘«") and self._text[last.end : last.end + 2].lstrip(
            "."
        )[:1] in tuple("\"'”’»"):
            return -0.6
        if start > 0 and written in values and not written.islower():
            return -0.4
        kinds = {each.kind for each in entries(self._lang).get((first.text,), ())}
        plain = (
            end == start + 1
            and kinds <= {"neutral", "talk"}
            and first.text not in word_class("function")
            and written.lower() in map(folded, values)
        )
        if (not self._is_small(start, end) or plain) and len(written) > 1:
            # "The opening" is the table's own name, though a value is "open".
            return 0.5 * (
                end == start + 1
                and self._namer.names_something(start)
                and written.lower() not in map(folded, values)
                and values[0] not in (True, False)
                and not (is_verb_form(first.text, self._lang) and states().of(first.text, self._lang))
            )
        is_last = all(each.is_mark for each in self._tokens[end:])
        return (
            -0.4 if states().of(first.text, self._lang) and (is_last or written in values) and len(written) > 1 else 0.9
        )

    def _flags(self, table: Table, column: Column, yes: tuple[Any, ...], no: tuple[Any, ...]) -> Iterator[Span]:
        """ "Paid" and "unpaid", for a column that says whether a row is."""
        own = own_words(table)
        for name in column.names:
            words = [word for word in telling(name) if word not in (*listed("flag_marks"), *own)]
            for start, end, cost in self._namer.matches(" ".join(words)) if words else ():
                yield Span("value", start, end, cost - 0.15, table.name, column.name, yes, frozenset({"flag"}))
            for at, token in enumerate(self._tokens if len(words) == 1 else ()):
                rests = (
                    token.text.removeprefix(each) for each in listed("opposite_prefixes") if token.text.startswith(each)
                )
                if any(
                    (apart := distance(rest, words[0], self._lang)) is not None and apart <= 0.2
                    for rest in rests
                    if len(rest) > 2
                ):
                    yield Span("value", at, at + 1, -0.15, table.name, column.name, no)

    def _absent(self, schema: Schema, found: Sequence[Span]) -> Iterator[Span]:
        """A state or a country that no row has, in the column that holds others of its kind."""
        for (start, end), key in self._said.items():
            if (
                end - start > 3
                or self._is_small(start, end)
                or any(each.start <= start and end <= each.end for each in found)
            ):
                continue
            for groups in (each for each in (states(), *kinds_of_names()) if len(key) > 2 and each.of(key, self._lang)):
                for table in schema.tables.values():
                    for column in (each for each in table.columns.values() if each.kind == "text"):
                        keys = list(_index(table, column).whole)[:_CATEGORIES]
                        alike = sum(bool(groups.of(each, LANGUAGES[-1])) for each in keys if len(each) > 1)
                        if alike > len(keys) / 2 or (groups is states() and is_named(column, "statuses") and alike):
                            written = self._text[self._tokens[start].start : self._tokens[end - 1].end]
                            yield Span("value", start, end, _ABSENT, table.name, column.name, (written,), ABSENT)

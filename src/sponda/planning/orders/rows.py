"""The rows that an order describes loosely, by words of their own: "the drill", "Anna's pending one", "all but 107"."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import is_plural, words_of
from sponda.lang.likeness import TRANSLATED, distance, states
from sponda.lang.words import content_words
from sponda.language.mood import Mood
from sponda.planning.orders.words import Words
from sponda.query.table import Table
from sponda.results.traits import own_words

_MOST_COMPARED = 2000  # words of one column, above which only the very word is found
_LONGEST_NAME = 4


@dataclass(frozen=True)
class Rows:
    """Places in a table. Unless they are `sure`, they are only offered."""

    places: frozenset[int]
    sure: bool = True


@dataclass(frozen=True)
class _Hit:
    """The stored texts of one column that hold a word."""

    column: str
    texts: frozenset[str]
    whole: bool


def is_of_several(words: Words) -> bool:
    """Whether the free words may be about more than one record."""
    own = [at for at in words.free() if not any(words.listed(each, "excepts") for each in range(words.mood.end, at))]
    nouns = (words.tokens[at].text for at in own if words.lang == LANGUAGES[0] and len(words.tokens[at].text) > 3)
    return any(words.kinds(at) & {"every", "both", "each", "and"} or words.listed(at, "several") for at in own) or any(
        is_plural(each, words.lang) for each in nouns
    )


def spared(words: Words, table: Table) -> tuple[Words, Rows] | None:
    """The words without their "except …", and the rows that it leaves out. None if it fits no row."""
    free = words.free()
    if (start := next((at for at in free if words.listed(at, "excepts")), None)) is None:
        return words, Rows(frozenset())
    end = words.mood.at if start < words.mood.at else len(words.tokens)
    items = _listed(words, [at for at in free if start + words.listed(start, "excepts") <= at < end])
    found = [_rows(words, table, each, is_whole=True) for each in items]
    return (replace(words, taken=words.taken | {*range(start, end)}), _united(found)) if found and all(found) else None


def described(words: Words, table: Table, among: Rows | None = None) -> Rows | None:
    """None unless each word is the table's noun, or is in every row that is found."""
    every = any(words.kinds(at) & {"every", "both", "each"} for at in words.free())
    found = [_rows(words, table, each, is_whole=every or bool(among)) for each in _listed(words, words.free())] or [
        among
    ]
    # "Open and urgent tickets" may mean either or both.
    if not all(each and (len(found) == 1 or len(each.places) == 1) for each in found):
        return None
    rows = _united(found)
    places = rows.places & among.places if among else rows.places
    return Rows(places, rows.sure and (not among or among.sure)) if places else None


def _united(found: Sequence[Rows | None]) -> Rows:
    parts = list(filter(None, found))
    return Rows(frozenset[int]().union(*(each.places for each in parts)), all(each.sure for each in parts))


def _listed(words: Words, places: Sequence[int]) -> Iterator[list[int]]:
    """The items between commas and "and"."""
    item, left = list[int](), set(words.left())
    for at in (*places, -1):
        if at >= 0 and words.tokens[at].text != "," and "and" not in words.kinds(at):
            item.append(at)
            continue
        if any(each in left and "every" not in words.kinds(each) for each in item) or (item and item == list(places)):
            yield from [item] if left.intersection(item) else []
        item = []


def _rows(words: Words, table: Table, item: Sequence[int], *, is_whole: bool) -> Rows | None:
    """`is_whole` where the words can only be about records, and with no more of them mean all."""
    left, own = set(words.left()), own_words(table)
    own_acts = words.effect.objects if words.effect.tool.parent else words.effect.nouns  # "send the invoice"
    nouns = [at for at in item if words.says(at, own) or words.listed(at, "stand_ins")]
    idle = {at for at in item if words.kinds(at) & {"every", "both", "each"} or words.listed(at, "being")}
    idle |= {at for at in item if words.says(at, own_acts) and at not in nouns}
    telling = [at for at in item if at in left and at not in (*nouns, *idle)]
    hits = {at: _hits(words, table, at) for at in telling}
    columns = {hit.column for each in hits.values() for hit in each}
    labels = [
        at
        for at in telling
        if any(words.says(at, words_of(name)) for name in columns) and (hits.get(at - 1) or hits.get(at + 1))
    ]
    said = {at: hits[at] for at in telling if at not in labels or any(each.whole for each in hits[at])}
    if not all(said.values()) or _says_more(words, item, list(said), nouns, labels):
        return None
    places = frozenset(range(len(table.rows)))
    ways = {at: [_holding(table, hit) for hit in each] for at, each in said.items()}
    # "The kitchen light" is the one with that name, though a light in the kitchen may have another.
    if len(said) > 1 and len(entire := _named_in_full(words, table, list(said))) == 1 and not is_of_several(words):
        return Rows(entire)
    for at, each in said.items():
        options = {rows for hit, rows in zip(each, ways[at], strict=True) if hit.whole} or set(ways[at])
        if len(options) > 1:
            return None
        places &= options.pop()
    partly = {each[0].column for each in said.values() if not any(hit.whole for hit in each)}
    if not places or any(len({table.rows[at][name] for at in places}) > 1 for name in partly):
        return Rows(places, sure=False) if places and partly <= {*table.title} else None
    if not said:
        return Rows(places) if is_whole else None
    if nouns or is_whole or is_of_several(words) or table.key in columns or _named_in_full(words, table, list(said)):
        return Rows(places)
    # With no noun, "remove the footer" may be about anything.
    return Rows(places, "delete" not in words.effect.kinds) if any(map(table.is_unique, columns)) else None


def _says_more(
    words: Words, item: Sequence[int], said: Sequence[int], nouns: Sequence[int], labels: Sequence[int]
) -> bool:
    """Whether the small words tell something: a part ("Tom from ticket 3"), a direction, a count ("3 tickets")."""
    # "Refund Anna for order 7": the number settles it, and the name only has to agree.
    if (
        words.effect.kinds & {"refund", "send"}
        and nouns
        and any(words.tokens[at].text.isdigit() and at > nouns[0] for at in said)
    ):
        return False
    heads = [at for at in item if at in nouns or words.tokens[at].text.isdigit()]
    for at in (each for each in item if each not in (*said, *nouns, *labels) and words.tokens[each].is_word):
        is_owner = words.tokens[at].text == "s"
        before = said and heads and said[0] < at < heads[0] and not is_owner and not words.listed(at, "being")
        leads = words.kinds(at) & {"to", "from"} and not {at + 1, at + 2} & set(labels)
        leads = leads and not (words.values and at < min((*said, *nouns), default=0))
        if before or (leads and any(each > at for each in said)) or (words.listed(at, "owners") and at - 1 not in said):
            return True
        if (is_owner and at - 1 in heads and at + 1 in said) or words.kinds(at) & {"or", "above", "below"}:
            return True
    return bool(nouns) and any(words.tokens[at].text.isdigit() and at < nouns[0] for at in said)


def _holding(table: Table, hit: _Hit) -> frozenset[int]:
    return frozenset(at for at, row in enumerate(table.rows) if str(row.get(hit.column)) in hit.texts)


def _named_in_full(words: Words, table: Table, places: Sequence[int]) -> frozenset[int]:
    """The rows that have all of these words, and no other, as their name."""
    hits = [[hit for hit in _hits(words, table, at) if table.is_unique(hit.column)] for at in places]
    texts = set.intersection(*({(hit.column, text) for hit in each for text in hit.texts} for each in hits))
    full = (_Hit(name, frozenset({text}), True) for name, text in texts if len(content_words(text)) <= len(places))
    return frozenset[int]().union(*(_holding(table, each) for each in full))


def _vocabulary(table: Table, column: str) -> Mapping[str, set[str]]:
    if (key := f"words of {column}") not in table.indexes:
        table.indexes[key] = found = defaultdict[str, set[str]](set)
        for text in map(str, table.values(column)):
            for word in words_of(text):
                found[word].add(text)
    words: Mapping[str, set[str]] = table.indexes[key]
    return words


def _holds_names(table: Table, column: str) -> bool:
    parts = [str(each).split() for each in table.values(column)]
    return all(0 < len(each) <= _LONGEST_NAME and each[0].istitle() and each[-1].istitle() for each in parts)


def _hits(words: Words, table: Table, at: int) -> list[_Hit]:
    """A number is only ever a key. A slip is not mended, since Maria is not Mara."""
    word, lang, found = words.tokens[at].text, words.lang, []
    for name in (each for each, column in table.columns.items() if column.kind == "text" or each == table.key):
        known, is_name = _vocabulary(table, name), _holds_names(table, name)
        same = [word] if word in known and (name == table.key or not word.isdigit()) else []
        if word.isalpha() and len(known) <= _MOST_COMPARED and not (same or (is_name and word[:-1] not in known)):
            near = (each for each in known if (cost := distance(word, each, lang)) is not None and cost <= TRANSLATED)
            # A word for a state is no other word: "accese" is not "light".
            state = states().of(word, lang)
            same = [each for each in state if each in known] if state else list(near)
        texts = frozenset(text for each in same for text in known[each])
        if whole := frozenset(each for each in texts if len(words_of(each)) == 1):
            found.append(_Hit(name, whole, True))
        elif texts and (is_name or name in table.title or len(table.values(name)) == len(table.rows)):
            found.append(_Hit(name, texts, False))
    return found


def spoken_of(words: Words, table: Table) -> Rows | None:
    """The rows of the one person or thing that the words before the order name."""
    before = replace(words, mood=Mood("other", words.mood.context), taken=set())
    tokens, left, own = before.tokens, before.left(), own_words(table)
    # "Paid for 205" names a record, and "3 people" does not.
    numbers = [at for at in left if tokens[at].text.isdigit() and at + 1 not in left]
    numbers = [at for at in numbers if at - 1 not in left or "both" in before.kinds(at - 1) or before.says(at - 1, own)]
    if keys := [_holding(table, hit) for at in numbers for hit in _hits(before, table, at) if hit.whole]:
        adjoin = len(keys) == len(numbers) and not set(range(numbers[0], numbers[-1])) & set(left) - set(numbers)
        return Rows(
            frozenset[int]().union(*keys), adjoin and not any(map(before.is_telling, set(left) - {numbers[0] - 1}))
        )
    places, said, columns, strangers = frozenset(range(len(table.rows))), list[int](), set[str](), False
    for at in (each for each in left if tokens[each].text.isalpha() and not before.listed(each, "spare")):
        is_proper = tokens[at].written.istitle() and len(tokens[at].text) > 1
        qualifies = at + 1 < len(tokens) and before.says(at + 1, own)
        hits = [
            hit
            for hit in _hits(before, table, at)
            if hit.column != table.key
            and (is_proper or qualifies or hit.column in table.title or _holds_names(table, hit.column))
        ]
        strangers |= is_proper and not hits and at > 0
        if hits and not before.says(at, own):
            places &= _holding(table, hits[0])
            said.append(at)
            columns.add(hits[0].column)
    if not (said and places) or any(len({table.rows[at][name] for at in places}) > 1 for name in columns):
        return None
    # Which is meant is plain from a whole name, from the noun beside it, or from "her" after a person.
    beside = any(before.says(at, own) for at in range(max(said[0] - 2, 0), min(said[-1] + 3, len(tokens))))
    person = any(words.listed(at, "owners") for at in words.free()) and all(tokens[at].written.istitle() for at in said)
    plain = beside or person or places == _named_in_full(before, table, said)
    return Rows(places, plain and not strangers and said[-1] - said[0] < _LONGEST_NAME)

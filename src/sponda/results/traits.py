"""What a table or a column is for, going by its name and its values."""

from functools import lru_cache

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import Phrase, entries, forms, listed, words_of
from sponda.lang.words import units, word_class
from sponda.query.table import PARENT, Column, Link, Place, Schema, Table

YEARS = range(1000, 2200)


@lru_cache(maxsize=16384)
def telling(name: str) -> Phrase:
    """A name's words, without those that only join them."""
    every = words_of(name)
    roles = listed("origins") | listed("destinations") | listed("statuses") | listed("means") | {"no", "make"}
    return tuple(word for word in every if word not in word_class("function") or word in roles) or every


def own_words(table: Table) -> list[str]:
    return [word for name in table.names for word in telling(name)]


def is_named(column: Column, kind: str) -> bool:
    """Whether a column has one of the words that a list in `query.toml` gives for that kind of column."""
    return any(forms(word, LANGUAGES[0]) & listed(kind) for name in column.names for word in words_of(name))


def is_of_people(table: Table) -> bool:
    said = (forms(word, lang) for name in table.names for word in words_of(name)[-1:] for lang in LANGUAGES)
    persons = {stem for word in listed("persons") for lang in LANGUAGES for stem in forms(word, lang)}
    if len(table.title) != 1 or any(each & persons for each in said):
        return bool(table.title)
    doers = any(word.endswith(tuple(listed("doers"))) for word in words_of(table.names[0])[-1:])
    aged = doers and any(is_named(each, "ages") for each in table.columns.values())
    return aged or any(is_named(each, "personal") for each in table.columns.values())


def is_year(column: Column, table: Table) -> bool:
    values = table.values(column.name)[:200] if column.kind == "number" else ()
    plausible = bool(values) and all(str(each).isdigit() and int(each) in YEARS for each in values)
    return plausible and (
        is_named(column, "years") or (column.name != table.key and all(1800 < int(each) < 2100 for each in values))
    )


def event_words(column: Column, table: Table) -> list[str]:
    """What happened at a column's time: `closed_at` has "closed", and `order_date` in the orders nothing."""
    own = {stem for word in own_words(table) for lang in LANGUAGES for stem in forms(word, lang)}
    plain = listed("times", "api_words") | listed("years")
    return [word for word in telling(column.names[0]) if word not in plain and not forms(word, LANGUAGES[0]) & own]


def time_cost(column: Column, table: Table) -> float:
    """With no column named, a period is about when a record came to be, which tables tend to give first."""
    times = [each for each in table.columns.values() if each.kind == "time"]
    starts = [each for each in times if is_named(each, "beginnings") or not event_words(each, table)]
    return 0 if column is (starts or times)[0] else 0.3 if starts else 0.1


def is_unit(word: str) -> bool:
    return word in units() or bool(_lengths(word))


def _lengths(word: str) -> list[int]:
    return [each.value for lang in LANGUAGES for each in entries(lang).get((word,), ()) if each.kind == "length"]


def unit_of(column: Column) -> str:
    said = [*words_of(column.unit), column.unit, *(word for name in column.names for word in words_of(name)[-1:])]
    return next((units()[word][0] for word in said if word in units()), column.unit)


def seconds_in(column: Column) -> int:
    """The seconds in one of a column's units, if it measures time."""
    said = [*words_of(column.unit), *(word for name in column.names for word in words_of(name))]
    return 1 if column.kind == "length" else next((each for word in said for each in _lengths(word)), 0)


def namesakes(table: Table) -> list[str]:
    """The columns that are called as their table is: a table of speeds is about its speed, whatever else it holds."""
    return [each.name for each in table.columns.values() if words_of(each.name) == words_of(table.names[0])]


def amounts(table: Table) -> list[str]:
    """The columns that "how much" and "the total" may mean. A record's total goes before the sums that make it up."""
    quantities = [each for each in table.columns.values() if each.is_quantity and each.additive is not False]
    declared = [each for each in quantities if each.additive or each.name in namesakes(table)]
    found = declared or [each for each in quantities if is_named(each, "amounts")]
    alike = len({unit_of(each) for each in found}) == 1
    return [each.name for each in [each for each in found if alike and is_named(each, "totals")] or found]


def sums_of_money(table: Table) -> list[str]:
    priced = [
        each
        for each in table.columns.values()
        if each.is_quantity and each.additive is not False and is_named(each, "amounts")
    ]
    return [each.name for each in [each for each in priced if is_named(each, "totals")] or priced]


def echoes(schema: Schema, link: Link) -> bool:
    """Whether a column is named after its own table, as `friend_id` is in `friends`: it holds the other party."""
    twin = sum((each.table, each.target) == (link.table, link.target) for each in schema.links) > 1
    own = {stem for word in own_words(schema.tables[link.table]) for stem in forms(word, LANGUAGES[0])}
    return twin and any(forms(word, LANGUAGES[0]) & own for word in words_of(link.column))


def players(schema: Schema, table: Table, part: str) -> frozenset[Place]:
    """The columns that name whoever plays a part in a table's rows, such as their `makers`."""
    named = (each for each in table.columns.values() if each.kind in ("text", "list") or each.nominal)
    found = [each.name for each in named if is_named(each, part)]
    lists = ((f"{table.name}.{name}", PARENT) for name in found if f"{table.name}.{name}" in schema.tables)
    return frozenset({*(schema.members(table.name, name) for name in found), *lists})


def ends_of(schema: Schema, arriving: bool) -> frozenset[Place]:
    """The columns that say where things end, or where they start."""
    kind, tables = "destinations" if arriving else "origins", schema.tables.values()
    return frozenset(
        (table.name, each.name) for table in tables for each in table.columns.values() if is_named(each, kind)
    )

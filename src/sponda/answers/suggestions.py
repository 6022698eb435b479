"""Questions that some tables should be able to answer, to show a user what can be asked."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from sponda.answers.readback import Readback
from sponda.query.table import Column, Table
from sponda.results.kept import is_kept
from sponda.results.traits import is_named

_FEW_VALUES, _SHORT = 12, 24


def suggestions(words: Readback, names: Sequence[str]) -> Iterator[str]:
    """Of each table in turn, and of each kind."""
    each_table = (_about(words, words.schema.tables[name], at) for at, name in enumerate(names))
    return (text for texts in zip_longest(*each_table) for text in texts if text)


def _about(words: Readback, table: Table, place: int) -> list[str]:
    if not table.rows:
        return []
    schema, templates = words.schema, words.voice.messages["suggestions"]
    columns = [each for each in table.columns.values() if each.names and is_kept(words.toolkit, table.name, each.name)]
    kinds = sorted(
        (each for each in columns if _is_a_kind(words, table, each)), key=lambda each: not is_named(each, "statuses")
    )
    # Under one parent, so that no more need be fetched.
    holder = table.holder
    within = templates["within"].format(parent=table.rows[0][holder.column]) if holder else ""
    made = []

    def add(key: str, **values: object) -> None:
        made.append(
            templates[key].format(
                nouns=words.noun(table.name), noun=words.noun(table.name, False), within=within, **values
            )
        )

    for each in kinds[:1]:
        add("count_where", field=words.label(each.name), value=table.values(each.name)[0])
    for each in kinds[1:3] or kinds[:1]:
        add("breakdown", field=words.label(each.name))
    for each in [each for each in columns if each.is_quantity and len(table.values(each.name)) > 1][:1]:
        add("mean", field=words.label(each.name))
        add("highest", field=words.label(each.name))
    if any(each.kind == "time" for each in columns):
        add("latest")
        add("by_month")
    links = (
        each
        for each in schema.links
        if each.table == table.name and each != holder and schema.tables[each.target].title
    )
    for link in [each for each in links if len(schema.twins(each)) == 1][:1]:
        add("most", other=words.noun(link.target, False))
    for each in [each for each in columns if schema.members(table.name, each.name)[0] != table.name][:2]:
        add("breakdown", field=words.label(each.name))
    add("count")
    shift = 2 * place % len(made)
    return [*made[shift:], *made[:shift]]


def _is_a_kind(words: Readback, table: Table, column: Column) -> bool:
    values = table.values(column.name)
    few = 1 < len(values) <= min(_FEW_VALUES, len(table.rows) / 2) and all(len(str(each)) <= _SHORT for each in values)
    return column.kind == "text" and few and not words.schema.link_at(table.name, column.name)

"""A result as a typed table, and the links between tables: declared, or found by name and confirmed on values."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sponda.lang import LANGUAGES, load
from sponda.lang.lexicon import forms, listed, words_of
from sponda.lang.voice import wordings
from sponda.lang.words import spaced
from sponda.query.cells import TwoWayDate, TwoWayNumber, as_number, folded
from sponda.query.table import PARENT, ROW, Column, Kind, Link, Schema, Table, is_empty
from sponda.results.artifact import Digest, Row
from sponda.results.clean import cleaned
from sponda.results.rows import as_row, fields_of
from sponda.results.traits import is_named, is_of_people
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_MOSTLY = 0.7  # of a column's values, for the rest to count as errors among numbers
_LONGEST_NAME = 40
_CONFIRMED = 0.6  # of a link's values, found among the keys


def subject_of(tool: Tool) -> str:
    """A tool's name without the words that only say that it reads."""
    words = words_of(tool.name)
    return (
        " ".join(word for word in words if word not in listed("verbs", "api_words"))
        or " ".join(words[-1:])
        or tool.name
    )


def names_of(tool: Tool, toolkit: Toolkit) -> tuple[str, ...]:
    """What people may call the rows of a tool."""
    nouns = (word for pair in tool.settings.noun.values() for word in pair)
    labels = (
        text
        for source, each in toolkit.catalogues.values()
        if source == tool.name
        for text in wordings(each.label or {})
    )
    summary = [
        word
        for word in words_of(tool.summary)
        if word not in (*listed("verbs", "api_words"), *listed("articles", "api_words"))
    ]
    short = [" ".join(summary)] if 0 < len(summary) <= 4 else []
    given = [*nouns, *labels, *wordings(tool.settings.label or {}), *tool.settings.aliases]
    # In a tree of listings, an operation's name and summary also speak of its parents.
    alone = tool.settings.noun and (tool.parent or tool.settings.columns)
    return tuple(dict.fromkeys([*given[1:2], *given] if alone else [subject_of(tool), *given, *short]))


def column_names(name: str, toolkit: Toolkit) -> tuple[str, ...]:
    about = toolkit.about(name)
    first, *rest = name.split(".")
    called = (load(lang, "query")["called"].get(spaced(first).lower()) for lang in LANGUAGES)
    others = [" ".join([each, *map(spaced, rest)]) for each in called if each]
    if about.unit == "%":
        others += [f"{each} {word}" for each in wordings(about.label or {}) for word in sorted(listed("percentages"))]
    return tuple(
        dict.fromkeys(
            [spaced(name), *others, *wordings(about.label or {}), *about.synonyms, *map(spaced, about.aliases)]
        )
    )


def table_of(digest: Digest, rows: Sequence[Row]) -> Table:
    data = digest.artifact.data
    lists = data.items() if isinstance(data, Mapping) else ()
    holders = [spaced(str(key)) for key, value in lists if isinstance(value, tuple) and len(value) == len(rows)]
    holders = [each for each in holders if each.lower() not in listed("envelopes", "api_words")]
    return _table(digest, digest.tool.name, rows, (*names_of(digest.tool, digest.toolkit), *holders[:1]), "")


def tables_of(digest: Digest, holder: Link | None = None) -> list[Table]:
    """The result's table, and one for each field that holds lists."""
    tool, rows = digest.tool, digest.artifact.rows
    made = [table_of(digest, rows)]
    if holder:
        columns = {holder.column: Column(holder.column, "text", (spaced(holder.column),)), **made[0].columns}
        made = [replace(made[0], holder=holder, columns=columns)]
    for name in (each.name for each in made[0].columns.values() if each.kind == "list"):
        items = [
            (at, item)
            for at, row in enumerate(rows)
            for item in (row.get(name) if isinstance(row.get(name), tuple) else [row.get(name)]) or ()
            if item is not None
        ]
        inner = cleaned([as_row(item) if isinstance(item, Mapping) else {name: item} for _, item in items], digest)
        children = [{**row, PARENT: at} for (at, _), row in zip(items, inner, strict=True)]
        made.append(_table(digest, f"{tool.name}.{name}", children, column_names(name, digest.toolkit), name))
    return made


def _table(digest: Digest, name: str, rows: Sequence[Row], names: tuple[str, ...], field: str) -> Table:
    tool, toolkit = digest.tool, digest.toolkit
    fields = fields_of(rows) or ([] if field else list(tool.settings.returns))
    table = Table(name, rows, dict.fromkeys(fields, Column("", "text")), names)
    listing = next((each for source, each in toolkit.catalogues.values() if source == name), None)
    key = listing.code if listing and listing.code in fields else _key(table)
    columns = {each: _column(digest, table, each, each == key) for each in fields}
    title = tuple(each for each in listing.name.split() if each in fields and each != key) if listing else ()
    return replace(
        table, columns=columns, key=key, title=_title(columns, table) or title, partial=digest.artifact.partial
    )


def is_identifier(name: str) -> bool:
    words = words_of(name.rpartition(".")[2])
    marks = listed("identifiers", "api_words") - {"tag"}
    first_counts = words[:1] and words[0] in listed("counts", "api_words") and len(words) > 1
    return (
        bool(words)
        and not first_counts
        and (
            words[-1] in marks
            or words[0] in marks
            or (name.lower().endswith("id") and name.lower()[-3:] not in ("aid", "lid", "oid"))
        )
    )


def _key(table: Table) -> str:
    own = {stem for name in table.names for word in words_of(name) for stem in forms(word, LANGUAGES[0])}

    def strangeness(name: str) -> int:
        return sum(
            word not in listed("identifiers", "api_words") and not forms(word, LANGUAGES[0]) & own
            for word in words_of(name)
        )

    fields = [name for name in table.columns if name != PARENT]
    keys = [
        name
        for name in fields
        if is_identifier(name) and (not strangeness(name) or name == fields[0]) and table.is_unique(name)
    ]
    return min(keys, key=strangeness, default="")


def _title(columns: Mapping[str, Column], table: Table) -> tuple[str, ...]:
    own = {stem for name in table.names for word in words_of(name) for stem in forms(word, LANGUAGES[0])}
    texts = {
        name: [words_of(each) for each in column.names]
        for name, column in columns.items()
        if column.kind == "text" and column.names and "." not in name
    }
    pieces = [
        name
        for name, said in texts.items()
        if any(
            set(words) & listed("name_parts") and set(words) <= listed("name_parts") | listed("titles") | own
            for words in said
        )
    ]

    def plain(words: Sequence[str]) -> bool:
        return bool(set(words) & listed("titles")) and all(
            word in listed("titles") or forms(word, LANGUAGES[0]) & own or word in ("di", "of", "full")
            for word in words
        )

    named = [name for name, said in texts.items() if any(map(plain, said)) and name not in pieces]
    if pieces:
        return tuple(name for name in texts if name in (*pieces, *named[:1]))
    named += [name for name in texts if any(name.lower() == each + title for each in own for title in listed("titles"))]
    alike = [
        name
        for name, said in texts.items()
        if any(words and all(forms(word, LANGUAGES[0]) & own for word in words) for words in said)
    ]
    described = [
        name
        for name, said in texts.items()
        if said[0] in {(each,) for each in listed("descriptions")}
        and table.is_unique(name)
        and all(len(str(each)) <= _LONGEST_NAME for each in table.values(name))
    ]
    return tuple((named or alike or described)[:1])


def _kind(values: Sequence[Any], is_text: bool) -> Kind:
    kinds = Counter(map(type, values))
    if tuple in kinds:
        return "list"
    if TwoWayDate in kinds or TwoWayNumber in kinds:
        return "time" if TwoWayDate in kinds else "number"
    for kind, name in ((datetime, "time"), (timedelta, "length"), (bool, "flag")):
        if values and kinds[kind] >= _MOSTLY * len(values):
            return name  # type: ignore[return-value]
    numbers = kinds[int] + kinds[float]
    if numbers < len(values):
        # Digits that were declared no quantity can still be compared, if they are plain: a year.
        numbers += sum(
            isinstance(each, str) and len(each) < 16 and each[:1] != "0" and as_number(each) is not None
            for each in values
        )
    return "number" if values and numbers >= (1 if is_text else _MOSTLY) * len(values) else "text"


def _column(digest: Digest, table: Table, name: str, is_key: bool) -> Column:
    about, tool = digest.toolkit.about(name), digest.tool
    values = [each for row in table.rows if not is_empty(each := row.get(name))]
    kind = _kind(values, about.text) if values or not (about.unit or about.additive) else "number"
    coded = digest.toolkit.catalogue_of(name) is not None or name in digest.names
    nominal = (
        about.text
        or is_key
        or name == PARENT
        or (
            not about.unit
            and not about.additive
            and (coded or is_identifier(name) or bool(set(words_of(name)[-1:]) & listed("years")))
        )
    )
    if nominal and TwoWayNumber in map(type, values):
        kind = "text"
    unit_column = about.unit_field or (_unit_column(name, table) if kind == "number" and not nominal else "")
    meanings: dict[str, tuple[str, ...]] = {code: (said,) for code, said in digest.names.get(name, {}).items()}
    meanings |= (
        {code: (*meanings.get(code, ()), *said) for code, said in tool.terms(name).items()}
        if name in tool.selectors
        else {}
    )
    # What other tables call a key is the name of their link to it.
    roles = set(map(spaced, about.aliases if is_key else ()))
    names = tuple(each for each in column_names(name, digest.toolkit) if each not in roles)
    names = () if name == PARENT or tool.is_internal(name) else names
    return Column(
        name,
        kind,
        names,
        nominal,
        about.additive,
        about.unit,
        unit_column if unit_column in table.columns else "",
        meanings,
    )


def _unit_column(name: str, table: Table) -> str:
    """A currency is that of the sums of money beside it; any other unit is that of the figure, if there is but one."""
    money = bool(set(words_of(name)) & (listed("amounts") | listed("prices", "api_words")))
    for other in table.columns:
        last = set(words_of(other)[-1:])
        if last & listed("currencies", "api_words"):
            if money:
                return other
        elif last & listed("unit_fields", "api_words") and all(isinstance(each, str) for each in table.values(other)):
            figures = [
                each
                for each in table.columns
                if not is_identifier(each) and any(isinstance(value, int | float) for value in table.values(each)[:5])
            ]
            if figures == [name] or set(words_of(name)) & (listed("tallies") | {"value", "amount"}):
                return other
    return ""


def schema_of(tables: Sequence[Table], toolkit: Toolkit) -> Schema:
    links = [link for table in tables for column in table.columns for link in _links(table, column, tables, toolkit)]
    linked = {(each.table, each.column) for each in links}
    typed = {}
    for table in tables:
        codes = [name for name, each in table.columns.items() if (table.name, name) in linked and not each.nominal]
        columns = {**table.columns, **{name: replace(table.columns[name], nominal=True) for name in codes}}
        typed[table.name] = replace(table, columns=columns)
    return Schema(typed, tuple(links))


def _links(table: Table, name: str, tables: Sequence[Table], toolkit: Toolkit) -> Iterator[Link]:
    if name == PARENT:
        yield Link(
            table.name,
            name,
            max((each.name for each in tables if table.name.startswith(f"{each.name}.")), key=len),
            ROW,
        )
        return
    if table.holder and table.holder.column == name:
        yield from (table.holder for each in tables if each.name == table.holder.target)
        return
    column = table.columns[name]
    if column.kind not in ("number", "text") or column.unit or column.additive:
        return
    # A list of bare values is a table whose one column has the list's name.
    owner = toolkit.tools.get(table.name.removesuffix(f".{name}"))
    links = owner.settings.links if owner else {}
    declared = [links[each] for each in (name, *toolkit.about(name).aliases) if each in links]
    catalogue = toolkit.catalogues.get(toolkit.catalogue_of(name) or "")
    ranked = []
    for target in (each for each in tables if each is not table and PARENT not in each.columns):
        tool, _, key = next(
            (
                (target.name, "", each.removeprefix(f"{target.name}."))
                for each in declared
                if each.startswith(f"{target.name}.")
            ),
            ("", "", target.key),
        )
        key = next((each for each in target.columns if key in toolkit.about(each).aliases), key)
        likeness = 0 if tool else 1 if catalogue and catalogue[0] == target.name else _likeness(column, target)
        if (
            likeness is not None
            and key in target.columns
            and (name != table.key or likeness < 3)
            and _confirmed(table, name, target, key, likeness)
        ):
            ranked.append((likeness, target.name, key))
    if not ranked and is_identifier(name) and name != table.key:
        ranked = [(3, each.name, each.key) for each in _people_in(table, column, tables)]
    if ranked and [each[0] for each in ranked].count(min(ranked)[0]) == 1:
        _, target_name, key = min(ranked)
        own = next(each for each in tables if each.name == target_name)
        # Two tables that are keyed alike are linked once: from the one that the key is not named after.
        if (
            min(ranked)[0] == 0
            or name != table.key
            or key != name
            or not _is_named_after(column, table)
            or (_is_named_after(column, own) and len(table.rows) < len(own.rows))
        ):
            yield Link(table.name, name, target_name, key)


def _people_in(table: Table, column: Column, tables: Sequence[Table]) -> Iterator[Table]:
    """`assignee_id` names a part that a person plays: it links to people that no other column is named after."""
    roles = is_named(column, "people") or is_named(column, "persons")
    if roles and not (is_of_people(table) and table.key and _confirmed(table, column.name, table, table.key, 3)):
        for target in (each for each in tables if each is not table and each.key and is_of_people(each)):
            taken = any(_is_named_after(each, target) for each in table.columns.values())
            if not taken and _confirmed(table, column.name, target, target.key, 3):
                yield target


def _stems(names: Sequence[str]) -> list[frozenset[str]]:
    skipped = listed("identifiers", "api_words")
    return [
        frozenset[str]().union(*(forms(word, lang) for lang in LANGUAGES))
        for name in names
        for word in words_of(name)
        if word not in skipped
    ]


def _is_named_after(column: Column, table: Table) -> bool:
    said = frozenset[str]().union(*_stems(column.names))
    return any((own := _stems([name])) and all(each & said for each in own) for name in table.names)


def _likeness(column: Column, target: Table) -> float | None:
    """How well a column's name points to a table; the lower the better. Codes that are words need no name."""
    if not target.key:
        return None
    if _is_named_after(column, target) and (
        column.nominal or column.kind == "text" or len(_stems(column.names[:1])) == 1
    ):
        return 2 + 0.01 * abs(len(_stems(column.names[:1])) - len(_stems(target.names[:1])))
    if words_of(column.name) == words_of(target.key) and _stems([column.name]):
        return 2.5
    return 3 if column.kind == "text" and is_identifier(column.name) else None


def _confirmed(table: Table, name: str, target: Table, key: str, likeness: float) -> bool:
    values = table.values(name)
    if likeness == 0 or (target.partial and likeness < 3) or not table.rows or not values:
        return likeness < 3
    keys = set(map(folded, target.values(key)))
    return sum(folded(each) in keys for each in values) >= (_CONFIRMED if likeness < 3 else 1) * len(values)

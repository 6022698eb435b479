"""The values that each tool's parameters and fields take, what they mean, and the patterns of identifiers."""

import re
from collections.abc import Iterator

from sponda.explore.dates import date_parameters
from sponda.explore.links import is_vocabulary
from sponda.explore.listings import Listing
from sponda.explore.meanings import in_order, listed_values, meanings_in, plain_list, short_forms, table_in
from sponda.explore.survey import Column, Probe, Survey
from sponda.explore.values import is_opaque, pattern_of
from sponda.explore.words import akin, has, leaf, only, parts, subjects

_MOST_CODES = 20
_Table = tuple[dict[str, str], str, bool]  # the meanings, the evidence, and whether it is a guess


def examine_codes(survey: Survey, probe: Probe, listings: list[Listing]) -> None:
    listed = {name for listing in listings for taker, name in listing.takers if taker is probe}
    tables: dict[str, _Table] = {}
    for name in (name for name in probe.tool.properties if name not in (*listed, *date_parameters(probe))):
        if name in probe.takes and "enum" not in probe.schema(name):
            _identifier(probe, name)
        if values := _enum(survey, probe, name):
            tables[name] = next(
                (each for each in _parameter_tables(survey, probe, name, values) if each[0]), ({}, "", False)
            )
    for name, column in probe.columns.items():
        if column.formats or not column.values or any(listing.holds(column) for listing in listings):
            continue
        if len(column.distinct) <= _MOST_CODES and not tables.get(name, ({},))[0]:
            table = next((each for each in _field_tables(survey, column, tables) if each[0]), None)
            if table:
                tables[name] = table
            elif name not in tables:
                _vocabulary(column)
    for name, (meanings, evidence, doubt) in tables.items():
        if meanings:
            probe.note(("codes", name), meanings, evidence, doubt=doubt)
            if (short := short_forms(meanings)) and not all(map(str.isdigit, meanings)):
                probe.note(("synonyms", name), short)


def _identifier(probe: Probe, name: str) -> None:
    link = probe.takes[name]
    column = link.column.latest
    if not (has(name, "identifiers") or all(map(is_opaque, column.distinct))):
        return
    if name in probe.tool.required:
        probe.note(("suppliers", name), [column.probe.name], f"takes {column}: {link.evidence}", doubt=not link.sure)
    noted = any(each.path[2:] == ("parameters", name, "pattern") for each in probe.findings)
    if not noted and "pattern" not in probe.schema(name) and (pattern := pattern_of(column.distinct)):
        probe.note(("parameters", name, "pattern"), pattern, f"fits the {len(column.distinct)} values seen of {column}")


def _enum(survey: Survey, probe: Probe, name: str) -> list[str]:
    schema = probe.schema(name)
    if "enum" in schema:
        if "enum" not in probe.tool.properties[name] and "items" not in probe.tool.properties[name]:
            probe.note(("parameters", name, "enum"), schema["enum"], "the document's options")
        return [str(each) for each in schema["enum"] if each is not None]
    if name in probe.takes or probe.tool.properties[name].get("type") not in ("string", "integer", None):
        return []
    said, seen = listed_values(probe.about(name)), probe.enums.get(name, [])
    if said and not (probe.is_numeric(name) and not all(map(str.isdigit, said))):
        # A list in a description may be prose. It counts if the API's answers agree.
        asked = (survey.ask(probe, {name: probe.typed(name, each)}) for each in said[:3] if probe.rows)
        if set(said) & set(seen) or any(reply.rows for reply in asked) or table_in(probe.about(name)):
            values = list(dict.fromkeys([*said, *(each for each in seen if each.lower() not in map(str.lower, said))]))
            probe.note(
                ("parameters", name, "enum"), [probe.typed(name, each) for each in values], "from the description"
            )
            return values
    if seen:
        probe.note(("parameters", name, "enum"), seen, "the values seen in results; there may be more", doubt=True)
    return seen


def _declared(survey: Survey, name: str, values: list[str]) -> _Table:
    """Where two tables of one name fit the values, neither is known to be the one."""
    fitting = [table for table in survey.meanings.get(name, ()) if set(values) <= table.keys()]
    fitting = [table for table in fitting if len(table) == len(values)] or fitting
    one = fitting[0] if fitting and all(table == fitting[0] for table in fitting) else {}
    telling = any(code.lower() != meaning.lower() for code, meaning in one.items())
    return one if telling else {}, "from the document", False


def _parameter_tables(survey: Survey, probe: Probe, name: str, values: list[str]) -> Iterator[_Table]:
    yield _declared(survey, name, values)
    for text in (probe.about(name), str(probe.documented.get(name, {}).get("description", "")), probe.tool.description):
        yield meanings_in(text, values), "from the description", False
    listed = plain_list(probe.about(name), values, f"{name} {probe.name} {probe.tool.description}")
    yield listed or in_order(probe.about(name), values), "the description's list, matched by initials or order", True


def _field_tables(survey: Survey, column: Column, tables: dict[str, _Table]) -> Iterator[_Table]:
    probe, values = column.probe, list(column.distinct)
    about, declared = str(column.schema.get("description", "")), list(map(str, column.schema.get("enum", ())))
    yield _declared(survey, leaf(column.name), values)
    yield meanings_in(about, declared) or table_in(about, values), "from the field's description", False
    yield plain_list(about, declared, column.name), "the description's list, matched by initials or order", True
    if column.numeric and not has(column.name, "categories", "identifiers"):
        return
    for name, (meanings, _, doubt) in tables.items():
        if (
            set(values) <= meanings.keys()
            and column.in_rows
            and (not column.numeric or akin(parts(name), parts(column.name)))
        ):
            yield meanings, f"as for {name}", doubt
    yield table_in(probe.tool.description, values), "from the description", False
    if not all(map(is_opaque, values)):
        return
    yield from _by_sibling(column)
    # One code may mean two things in two tools, so a table from elsewhere must cover every value seen here.
    for other in survey.probes.values():
        texts = [other.about(name) for name in other.tool.properties if parts(name) == parts(leaf(column.name))]
        for meanings in (table_in(text, values) for text in texts):
            if set(values) <= meanings.keys():
                yield meanings, f"from {other.name}, where the same values are described", True
    if set(values) <= (meanings := table_in(survey.about, values)).keys() and len(values) > 1:
        yield meanings, "from the API's description", True


def _by_sibling(column: Column) -> Iterator[_Table]:
    if not has(column.name, "categories") and not only(column.name, "identifiers"):
        return
    for other in column.probe.columns.values():
        about = [word for word in subjects(other.name) if not has(word, "descriptions")]
        belongs = akin(about, parts(column.name)) if about else has(other.name, "descriptions")
        if other is column or other.numeric or not belongs or only(other.name, "names"):
            continue
        pairs = {
            (str(row[column.name]), str(row[other.name]))
            for row in column.rows
            if row.get(column.name) and row.get(other.name)
        }
        if 1 < len(pairs) == len(column.distinct) == len(other.distinct) <= len(column.values) / 2:
            yield dict(sorted(pairs)), f"each always comes with the same {other.name}", False


def _vocabulary(column: Column) -> None:
    """Name a category's values, so that a question can select one that a result happens to lack."""
    declared = [each for each in column.schema.get("enum", ()) if isinstance(each, str)]
    seen = sorted(column.distinct) if is_vocabulary(column) and has(leaf(column.name), "categories") else []
    seen = [] if has(column.name, "descriptions") else seen
    # "A lift (up, down) or a door (open, closed)": one list that was seen vouches for the others.
    lists = [listed_values(each) for each in re.findall(r"\([^()]+\)", column.probe.tool.description)]
    if any(set(each) & set(seen) for each in lists):
        seen = sorted({*seen, *(value for each in lists for value in each if not is_opaque(value))})
    if column.in_rows and column.probe.most_rows > 1 and (values := declared or seen):
        opaque = all(is_opaque(each) and len(each) < 4 for each in values)
        evidence = (
            "codes whose meaning was not found" if opaque else "from the document" if declared else "values in use"
        )
        column.probe.note(("synonyms", column.name), {value: [] for value in values}, evidence, doubt=opaque)

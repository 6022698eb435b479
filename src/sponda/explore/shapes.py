"""The shape of each result: where its rows are, what they hold, and how they are paged."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise

from sponda.explore.fields import is_quantity
from sponda.explore.findings import Finding
from sponda.explore.naming import noun_of
from sponda.explore.survey import Column, Probe, Survey
from sponda.explore.values import read_moment
from sponda.explore.words import has, leaf, only
from sponda.results.artifact import Row
from sponda.results.rows import known

_FEW_FIELDS, _MOST_FIELDS = 4, 60


def examine_shape(survey: Survey, probe: Probe) -> None:
    # With nothing to ask it, many fields around a list are a record of their own.
    around = [name for name, each in probe.columns.items() if not each.in_rows and not has(name, "paging")]
    if (
        not probe.tool.properties
        and len(around) > _FEW_FIELDS
        and not any(each.is_key for each in probe.columns.values())
    ):
        probe.note(("returns",), around[:_MOST_FIELDS])
        probe.note(("shapes",), ["record"])
        return
    if not probe.rows:
        if probe.reads:
            probe.note((), None, why_unseen(survey, probe), doubt=True)
        return
    sent = probe.sent
    news = [
        name
        for name, column in probe.columns.items()
        if not column.in_rows and not has(name, "paging") and not (column.values and column.distinct.keys() <= sent)
    ]
    # One record with a list inside is left to be read by what the question names.
    record = probe.operation.path.endswith("}") and len(news) > 2
    if probe.main and not record and not has_rivals(probe):
        probe.note(("rows",), probe.main)
    fields = [name for name, column in probe.columns.items() if column.in_rows or (record and name in news)]
    lists = [probe.main, *(name for name in news if name in probe.inner)] if probe.main else []
    named = [leaf(name) for name in lists if not only(leaf(name), "envelopes")]
    probe.note(("returns",), list(dict.fromkeys([*named, *fields]))[:_MOST_FIELDS])
    shapes = ["record"] if record else _shapes(probe)
    probe.note(("shapes",), shapes)
    if shapes == ["records"] and not has_rivals(probe) and (noun := noun_of(survey, probe)):
        probe.note(("noun",), noun)


def declared_links(survey: Survey, probe: Probe) -> None:
    """A field whose description names another listing's field, as "Foreign key to orders.id" does."""
    listings = [each for each in survey.reads if not each.tool.required]
    links: dict[str, str] = {}
    for name, column in probe.columns.items() if probe in listings else ():
        for table, key in re.findall(r"(\w+)\.(\w+)", str(column.schema.get("description", ""))):
            named = (
                each
                for each in listings
                if table.lower() in (each.operation.path.lower().split("/")[-1], each.name.lower())
            )
            found = (f"{each.name}.{field}" for each in named for field in each.columns if field.lower() == key.lower())
            links |= dict.fromkeys([name], target) if (target := next(found, None)) else {}
    if links:
        probe.note(("links",), links, "from the descriptions")


def has_rivals(probe: Probe) -> bool:
    """Whether other listings stand beside the main one, so that the question must choose."""
    beside = (name for name, each in probe.columns.items() if not each.in_rows and not has(name, "paging"))
    return not only(leaf(probe.main or ""), "envelopes") and any(name in probe.inner for name in beside)


def paging_of(probe: Probe, source: str) -> Iterator[Finding]:
    more = any(reply.partial for _, reply in probe.samples)
    if paging := probe.operation.paging:
        keys = paging.model_dump(include={"style", "parameter", "size_parameter"}, exclude_none=True)
        keys |= {"first": 0} if paging.first == 0 and paging.style == "page" else {}
        evidence = "a first page said that there are more" if more else "from the parameters' names or calls"
        yield Finding(("sources", source, "paging", probe.name), keys, evidence)
    elif more:
        probe.note((), None, "results come in pages, which the document does not describe", doubt=True)


def why_unseen(survey: Survey, probe: Probe) -> str:
    if probe.samples:
        return "answered, but never with a row"
    if probe.failure and probe.failure.status:
        unfilled = f" to every value tried for {', '.join(probe.tool.required)}" * bool(probe.tool.required)
        return f"not explored: answered {probe.failure.status}{unfilled * probe.failure.refused}"
    if survey.caller.stopped or probe.failure:
        return f"not explored: {survey.caller.stopped or 'no answer that could be read'}"
    return f"not explored: no value found for {', '.join(probe.tool.required)}"


def _shapes(probe: Probe) -> list[str]:
    reply = max((reply for _, reply in probe.samples), key=lambda each: len(each.rows))
    if len(reply.rows) == 1 and len(probe.period) < 2 and (not isinstance(reply.data, list) or probe.tool.required):
        return ["record"]
    columns = [each for each in probe.columns.values() if each.in_rows and each.values]
    when = next((each for each in columns if each.formats), None)
    numbers = [each for each in columns if is_quantity(each)]
    others = [each for each in columns if each not in numbers and not each.formats]
    if when and not numbers and len(probe.period) == 2 and _switches(probe, when):
        return ["on_off"]
    if not when or not numbers or any(len({str(row.get(each.name)) for row in reply.rows}) > 1 for each in others):
        return ["records"]
    gaps = _gaps(reply.rows, when)
    if len(numbers) > 1 and gaps and max(gaps.values()) < gaps.total() / 2:
        return ["records"]
    switches = [
        {str(row.get(each.name)) for row in sample.rows} & each.distinct.keys() == {"0", "1"}
        for _, sample in probe.samples
        for each in numbers
    ]
    return ["on_off"] * any(switches) + ["measurements"] * (not all(switches))


def _switches(probe: Probe, when: Column) -> bool:
    """Whether all that changes is one state, which takes two words or truth values in each reply."""
    names = [name for name, each in probe.columns.items() if each.in_rows and not each.formats]
    replies = [reply for _, reply in probe.samples]
    counts = [max(len(set(map(str, known(reply.rows, name)))) for reply in replies) for name in names]
    gaps = _gaps(max((reply.rows for reply in replies), key=len), when)
    regular = gaps.total() > 2 and max(gaps.values()) > gaps.total() / 2
    return regular and ([count for count in counts if count > 1] == [2] or counts == [1])


def _gaps(rows: list[Row], when: Column) -> Counter[timedelta]:
    """How often each length of time lies between one row and the next."""
    moments = sorted(filter(None, (read_moment(row.get(when.name), when.formats[0]) for row in rows)))
    return Counter(later - earlier for earlier, later in pairwise(moments))

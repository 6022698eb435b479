"""What has been seen of each operation so far."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from sponda.explore.caller import DENIED, Caller, Reply
from sponda.explore.declared import options_of
from sponda.explore.findings import Finding
from sponda.explore.values import formats_of, is_number, present, read_moment
from sponda.explore.words import has, leaf, only, parts, subjects
from sponda.results.artifact import Row
from sponda.results.rows import fields_of, tables_in
from sponda.schema import Json
from sponda.tools.openapi import Operation, Paging
from sponda.tools.tool import Tool


@dataclass(eq=False)
class Probe:
    """One operation. `tool` reads one page, and `whole` follows the paging.

    `arguments` are those of the best call so far, and `takes` says where each identifier among them came from.
    A second list in the results has a probe of its own, in `inner`: `within` is its path, and `outer` holds it.
    """

    operation: Operation
    tool: Tool
    whole: Tool
    period: tuple[str, ...] = ()
    date_format: str = ""
    days: tuple[datetime, datetime] | None = None
    arguments: Json | None = None
    samples: list[tuple[Json, Reply]] = field(default_factory=list)
    failure: Reply | None = None
    takes: dict[str, "Link"] = field(default_factory=dict)
    enums: dict[str, list[Any]] = field(default_factory=dict)
    columns: dict[str, "Column"] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    inner: dict[str, "Probe"] = field(default_factory=dict)
    outer: "Probe | None" = None
    within: str = ""
    every: dict[str, list[Any]] = field(default_factory=dict)
    settled: bool = False  # as a table of the tree, so that it needs no more calls

    @property
    def needs(self) -> list[str]:
        """The required parameters, but for those whose values in `every` list all the rows between them."""
        return [name for name in self.tool.required if name not in self.root.every]

    @property
    def root(self) -> "Probe":
        return self.outer.root if self.outer else self

    @property
    def family(self) -> list["Probe"]:
        return [self, *(each for inner in self.inner.values() for each in inner.family)]

    @property
    def name(self) -> str:
        return self.tool.name

    @property
    def reads(self) -> bool:
        return not self.tool.settings.writes

    @property
    def denied(self) -> bool:
        return self.failure is not None and self.failure.status in DENIED

    @property
    def main(self) -> str | None:
        return next((reply.main for _, reply in self.samples if reply.rows and reply.main), None)

    @property
    def sent(self) -> set[str]:
        return {str(value) for arguments, _ in self.samples for value in arguments.values()}

    @property
    def most_rows(self) -> int:
        return max((len(reply.rows) for _, reply in self.samples), default=0)

    @property
    def nouns(self) -> tuple[str, ...]:
        """The words for what the operation returns, surest first."""
        if self.within:
            return subjects(leaf(self.within))
        segments = [each for each in self.operation.path.split("/") if subjects(each) and "{" not in each]
        return (*subjects("".join(segments[-1:])), *subjects(leaf(self.main or "")), *subjects(self.name))

    @cached_property
    def documented(self) -> dict[str, Json]:
        """The response schema's fields, by their last name."""
        return dict(_properties(self.operation.response or {}))

    def schema(self, parameter: str) -> Json:
        """The schema of a parameter's value, or of each value where it takes several."""
        schema = self.tool.properties[parameter]
        schema = {**schema, **schema["items"]} if isinstance(schema.get("items"), dict) else schema
        return {"enum": [value for value, _ in options], **schema} if (options := options_of(schema)) else schema

    def about(self, parameter: str) -> str:
        return str(self.schema(parameter).get("description", ""))

    def typed(self, parameter: str, value: Any) -> Any:
        if self.is_numeric(parameter):
            value = int(value) if str(value).isdecimal() else value
        elif self.schema(parameter).get("type") == "string":
            value = str(value)
        return [value] if self.tool.properties[parameter].get("type") == "array" else value

    def is_numeric(self, parameter: str) -> bool:
        return any(kind in str(self.schema(parameter).get("type")) for kind in ("integer", "number"))

    def note(self, path: tuple[str, ...], value: Any, evidence: str = "", *, doubt: bool = False) -> None:
        self.findings.append(Finding(("tools", self.name, *path), value, evidence, doubt))

    def declare(self, *, writes: bool) -> None:
        self.tool, self.whole = self.tool.configured(writes=writes), self.whole.configured(writes=writes)

    def keep(self, arguments: Json, reply: Reply) -> None:
        """Add a reply to the samples, in place of an earlier one to the same call."""
        self.samples = [*(each for each in self.samples if each[0] != arguments), (arguments, reply)]
        self._index()

    def _index(self) -> None:
        self.rows = list({repr(row): row for _, each in self.samples for row in each.rows}.values())
        headers = [each.header for _, each in self.samples]
        self.columns = {name: Column(self, name, headers, in_rows=False) for name in fields_of(headers)}
        self.columns |= {name: Column(self, name, self.rows) for name in fields_of(self.rows)}
        if not self.period and len(self.tool.required) <= 1:
            self._index_inner()

    def _index_inner(self) -> None:
        lists: dict[str, list[tuple[Json, Reply]]] = {}
        for arguments, reply in self.samples:
            own = self.within or reply.main
            for prefix, row in (("", reply.header), *((f"{own}." if own else "", row) for row in reply.rows)):
                for name in (name for name in tables_in(row) if row[name] and isinstance(row[name][0], Mapping)):
                    lists.setdefault(prefix + name, []).append((arguments, Reply(200, row[name], "", reply.partial)))
        for path, samples in lists.items():
            inner = self.inner.setdefault(path, Probe(self.operation, self.tool, self.whole, outer=self, within=path))
            inner.samples = samples
            inner._index()


def _properties(schema: Any) -> Iterator[tuple[str, Json]]:
    if not isinstance(schema, Mapping):
        return
    for name, inner in schema.get("properties", {}).items():
        if isinstance(inner, dict):
            yield name, inner
            yield from _properties(inner)
    for inner in (schema.get("items"), *(each for key in ("allOf", "anyOf", "oneOf") for each in schema.get(key, ()))):
        yield from _properties(inner)


@dataclass(frozen=True, eq=False)
class Column:
    """One field of one operation's results."""

    probe: Probe
    name: str
    rows: list[Row]
    in_rows: bool = True

    def __str__(self) -> str:
        return ".".join(filter(None, (self.probe.name, self.probe.within, self.name)))

    @property
    def place(self) -> tuple[str, str]:
        return self.probe.name + self.probe.within, self.name

    @property
    def latest(self) -> "Column":
        """The same field, with the rows that were read since."""
        return self.probe.columns[self.name]

    @property
    def schema(self) -> Json:
        return self.probe.documented.get(leaf(self.name), {})

    @cached_property
    def values(self) -> list[Any]:
        return present(row.get(self.name) for row in self.rows)

    @cached_property
    def distinct(self) -> dict[str, Any]:
        return {str(value): value for value in self.values}

    @cached_property
    def formats(self) -> list[str]:
        return formats_of(leaf(self.name), self.values)

    @cached_property
    def moments(self) -> list[datetime]:
        return [each for value in self.distinct for form in self.formats[:1] if (each := read_moment(value, form))]

    @cached_property
    def numeric(self) -> bool:
        return bool(self.values) and not self.formats and all(map(is_number, self.values))

    @cached_property
    def is_key(self) -> bool:
        """Whether it tells the rows of a listing apart."""
        listed = self.in_rows and (self.probe.most_rows > 1 or not self.probe.needs)
        if not listed or self.formats or not len(self.distinct) == len(self.rows) > 0:
            return False
        whole = all(text.isdigit() for text in self.distinct)
        named = has(leaf(self.name), "identifiers") or (
            self.name == next(iter(self.rows[0])) and len(parts(self.name)) == 1
        )
        return not self.numeric or (whole and named)

    @cached_property
    def nouns(self) -> tuple[str, ...]:
        """The words for what its values stand for."""
        return (*subjects(self.name), *(self.probe.nouns if self.is_key and self.is_own else ()))

    @cached_property
    def is_own(self) -> bool:
        """Whether its name is about the rows themselves, like `id`, and not about something that they refer to."""
        return only(self.name, "identifiers", "names", "envelopes") or self.name == next(iter(self.rows[0]), None)


@dataclass(frozen=True)
class Link:
    """A parameter takes the values of a column."""

    column: Column
    evidence: str
    sure: bool
    blind: bool = False  # nothing in the names or the document spoke for it


@dataclass
class Survey:
    """`paged` makes an operation's `tool` and `whole` again, with paging that was found by calls."""

    probes: dict[str, Probe]
    caller: Caller
    now: datetime
    paged: Callable[[str, Paging], tuple[Tool, Tool]]
    about: str = ""
    meanings: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    # Each listing whose rows say whether they were read: its words, the rows' identifiers, and that field.
    unread: list[tuple[tuple[str, ...], set[str], str]] = field(default_factory=list)
    large: bool = False  # so that only the operations that were understood are offered, and those that were `named`
    named: tuple[str, ...] = ()
    left: dict[str, str] = field(default_factory=dict)  # the operations that are not offered, and why

    @property
    def reads(self) -> list[Probe]:
        return [probe for probe in self.probes.values() if probe.reads]

    @property
    def sampled(self) -> list[Probe]:
        return [probe for probe in self.reads if probe.samples]

    @property
    def columns(self) -> list[Column]:
        """Of a list inside another, only the fields that could be its codes."""
        probes = (each for probe in self.sampled for each in probe.family)
        return [column for probe in probes for column in probe.columns.values() if not probe.within or column.is_key]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word in the API's names and descriptions."""
        texts = (
            text
            for probe in self.probes.values()
            for text in (probe.name, probe.tool.description, *probe.columns, *probe.tool.properties)
        )
        return frozenset(word for text in texts for word in parts(text))

    def each(self, probes: Iterable[Probe], step: Callable[["Survey", Probe], object]) -> None:
        """A value that nothing foresaw costs the findings of one step on one operation, and not the run."""
        for probe in probes:
            try:
                step(self, probe)
            except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
                probe.note(
                    (), None, f"partly examined: it gave something unexpected ({type(error).__name__})", doubt=True
                )

    def ask(self, probe: Probe, changes: Json) -> Reply:
        """Repeat the probe's best call with some arguments changed."""
        return self.caller.call(probe.tool, (probe.arguments or {}) | changes)

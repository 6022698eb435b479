"""A tool, and one call of it."""

import json
import re
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import Any, overload

from sponda.errors import SpondaError
from sponda.lang.voice import DAY, Text, wordings
from sponda.lang.words import content_words, spaced, word_class
from sponda.period import Period
from sponda.schema import Json
from sponda.tools.effects import Effect, effect_of
from sponda.tools.functions import adapt
from sponda.tools.moments import RFC_3339, on_clock, read_iso, read_moment, write_moment
from sponda.tools.origin import Origin
from sponda.tools.settings import ToolSettings, no_such, updated
from sponda.tools.shaping import choices_of, fixing, projecting, without


@dataclass(frozen=True)
class Call:
    """`preview` shows whoever approves a write what it would do. `among` is every write of its order, itself too.

    `editable` names an argument that the approver may rewrite, by returning the changed call in place of true.
    """

    name: str
    arguments: Json = field(default_factory=dict)
    preview: str = field(default="", compare=False, repr=False)
    among: tuple["Call", ...] = field(default=(), compare=False, repr=False)
    editable: str = field(default="", compare=False, repr=False, kw_only=True)

    def __str__(self) -> str:
        listed = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in self.arguments.items())
        return f"{self.name}({listed})"


@dataclass(frozen=True)
class Tool:
    """Unless `settings` give `writes`, it is a write if its name and description do not plainly say that it reads."""

    name: str
    description: str
    parameters: Json
    run: Callable[[Json], Awaitable[Any]]
    settings: ToolSettings = field(default_factory=ToolSettings)
    origin: Origin | None = field(default=None, compare=False, repr=False, kw_only=True)
    # A write only because nothing says what it does.
    presumed: bool = field(default=False, compare=False, repr=False, kw_only=True)
    # Runs in another program, which cannot know the zone of this one's clock. So does any tool with an `origin`.
    remote: bool = field(default=False, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if "writes" not in self.settings.model_fields_set:
            effect = effect_of(self.name, self.description)
            presumed = effect is Effect.UNSAID and not _describes_rows(dict(self.settings))
            writes = presumed or effect in (Effect.MAY_CHANGE, Effect.CHANGES)
            object.__setattr__(self, "settings", self.settings.model_copy(update={"writes": writes}))
            object.__setattr__(self, "presumed", presumed)

    @property
    def properties(self) -> dict[str, Json]:
        return dict(self.parameters.get("properties", {}))

    @property
    def required(self) -> list[str]:
        return list(self.parameters.get("required", []))

    @property
    def summary(self) -> str:
        return self.description.partition("\n\n")[0] or spaced(self.name)

    @property
    def topic(self) -> Text:
        """What the tool tells, as a choice in a question to the user."""
        return self.settings.topic or self.settings.label or f"“{self.summary.rstrip('.')}”"

    @cached_property
    def period(self) -> tuple[str, ...]:
        """The parameters that take the user's period: a start and an end, one day, or none."""
        if self.settings.period is not None:
            return self.settings.period
        dated = tuple(name for name, schema in self.properties.items() if schema.get("format") in ("date", "date-time"))
        return dated if len(dated) <= 2 else ()

    @cached_property
    def enums(self) -> dict[str, list[Any]]:
        return {name: schema["enum"] for name, schema in self.properties.items() if "enum" in schema}

    @cached_property
    def subject(self) -> tuple[str, ...]:
        """The words for what the tool is about. In a message they choose the tool, and none of its rows."""
        return content_words(" ".join([spaced(self.name), *(each[0] for each in self.settings.noun.values())]))

    @cached_property
    def identifiers(self) -> tuple[str, ...]:
        """The parameters that are named as one: `order_id`, `ticketNumber`."""
        free = (name for name in self.properties if name not in (*self.period, *self.enums))
        return tuple(name for name in free if word_class("identifiers").intersection(content_words(spaced(name))))

    @cached_property
    def selectors(self) -> tuple[str, ...]:
        """The parameters and result fields whose values a question may name. Codes that are numbers only label."""
        coded = (name for name, table in self.settings.codes.items() if not all(map(str.isdigit, table)))
        return tuple(dict.fromkeys([*self.enums, *self.settings.synonyms, *coded]))

    def accepts(self, name: str, code: str) -> bool:
        """Whether a code fits the parameter's pattern. A parameter may take only one kind of a catalogue's codes."""
        try:
            return bool(re.search(self.properties[name].get("pattern", ""), code))
        except (re.error, TypeError):
            return True

    def terms(self, name: str) -> dict[str, tuple[str, ...]]:
        """Each declared value of a parameter or result field, with the ways of saying it."""
        synonyms, codes = self.settings.synonyms.get(name, {}), self.settings.codes.get(name, {})
        values = dict.fromkeys([*map(str, self.enums.get(name, ())), *synonyms, *codes])
        return {value: (value, *synonyms.get(value, ()), *wordings(codes.get(value, {}))) for value in values}

    def configured(self, **changes: Any) -> "Tool":
        if self.presumed and _describes_rows(changes) and not changes.get("replaces"):
            changes = {"writes": False} | changes
        presumed = self.presumed and not changes.keys() & {"writes", "replaces"}
        changed = replace(self, settings=updated(self.settings, self.name, changes), presumed=presumed)
        changed = changed._shaped(changes.keys())
        settings = changed.settings
        for name in (*changed.period, *settings.drafts, *settings.suppliers, *settings.takes):
            if name not in changed.properties:
                raise no_such(self.name, "parameter", name, changed.properties)
        if changed.settings.window and len(changed.period) != 2:
            raise SpondaError(f"{self.name}: a window needs two date parameters. Name them: period=(start, end).")
        return changed

    def _shaped(self, new: Collection[str]) -> "Tool":
        settings, run = self.settings, self.run
        fixed, hidden = settings.fixed if "fixed" in new else {}, settings.hide if "hide" in new else ()
        parameters = without(self.name, self.parameters, fixed, hidden) if fixed or hidden else self.parameters
        if fixed:
            choices = choices_of(self.parameters, fixed)
            if choices[1:] and settings.writes:
                raise SpondaError(
                    f"{self.name}: a write is sent once, so each of its fixed parameters takes one value."
                )
            run = fixing(run, choices, settings.rows)
        if "columns" in new and settings.columns:
            run = projecting(run, settings.columns, settings.rows)
            settings = settings if "returns" in new else settings.model_copy(update={"returns": (*settings.columns,)})
        return replace(self, parameters=parameters, run=run, settings=settings)

    @property
    def parent(self) -> str:
        """The listing of whose rows a call is about one."""
        return next(reversed(self.settings.takes.values()), "").partition(".")[0]

    def is_internal(self, field: str) -> bool:
        """Whether a column is there only for links and calls."""
        return field.startswith("_") and bool(self.settings.columns or self.settings.takes)

    def openai_format(self) -> Json:
        function = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}

    def takes_days(self) -> bool:
        """Whether the period's parameters hold a date with no time."""
        if form := self.settings.date_format:
            return not any(mark in form for mark in ("%H", "%I", "%T", "%s"))
        return self.properties[self.period[0]].get("format") == "date"

    def takes_months(self) -> bool:
        """Whether the period's parameters hold a month, or a year, with no day."""
        return self.takes_days() and not any(
            mark in (self.settings.date_format or "%d") for mark in ("%d", "%e", "%j", "%F")
        )

    def step_around(self, moment: datetime) -> Period:
        """The day, month or year that a lone date parameter names for `moment`."""
        day = datetime.combine(moment.date(), time(), moment.tzinfo)
        if not self.takes_months():
            return Period(day, day + DAY)
        if any(mark in (self.settings.date_format or "") for mark in ("%m", "%b", "%B")):
            return Period(day.replace(day=1), (day.replace(day=28) + 4 * DAY).replace(day=1))
        return Period(day.replace(month=1, day=1), day.replace(year=day.year + 1, month=1, day=1))

    def _end_gap(self) -> timedelta:
        # An API that takes whole days nearly always counts the last one in.
        included = self.takes_days() if self.settings.end_included is None else self.settings.end_included
        return (DAY if self.takes_days() else timedelta(seconds=1)) if included else timedelta()

    def write_period(self, period: Period) -> Json:
        """The arguments that ask this tool for `period`, or for the whole days or months that cover it."""
        end = period.end
        if self.takes_days() and end.time() != time():
            end = datetime.combine(end.date(), time(), end.tzinfo) + DAY
        if self.takes_months() and not self._end_gap():
            end = self.step_around(end - DAY).end
        return dict(zip(self.period, map(self._write, (period.start, end - self._end_gap())), strict=False))

    def _write(self, moment: datetime) -> str:
        if self.settings.date_format:
            return write_moment(moment, self.settings.date_format)
        if self.takes_days():
            return moment.date().isoformat()
        # A function gets moments like its clock's, so that it can compare them with its own.
        zoned = (self.remote or self.origin) and self.properties[self.period[0]].get("format") == "date-time"
        return write_moment(moment, RFC_3339) if zoned else moment.isoformat(timespec="seconds")

    def read_period(self, arguments: Json, now: datetime) -> Period | None:
        """The period that `arguments` ask for, if they hold one."""
        try:
            moments = [self._read(str(arguments[name]), now) for name in self.period]
            if moments and self.takes_months() and (len(moments) == 1 or self._end_gap()):
                return Period(moments[0], self.step_around(moments[-1]).end)
            if len(moments) == 2:
                return Period(moments[0], moments[1] + self._end_gap())
            return Period(moments[0], moments[0] + DAY) if moments else None
        except (KeyError, ValueError, OverflowError):
            return None

    def _read(self, text: str, now: datetime) -> datetime:
        try:
            moment = read_moment(text, self.settings.date_format or "")
        except ValueError:
            moment = read_iso(text)
        return on_clock(moment, now)


def _describes_rows(settings: Json) -> bool:
    return bool(settings.get("noun") or settings.get("shapes")) or settings.get("rows") is not None


@overload
def tool(function: Any, /, **settings: Any) -> Tool: ...
@overload
def tool(**settings: Any) -> Callable[[Any], Tool]: ...
def tool(function: Any = None, /, **settings: Any) -> Tool | Callable[[Any], Tool]:
    """Make a tool of a function or a LangChain tool, as `@tool` or as `@tool(writes=True, ...)`."""
    if function is None:
        return lambda later: tool(later, **settings)
    if not isinstance(function, Tool):
        adapted = adapt(function)
        function = Tool(adapted.name, adapted.description, adapted.parameters, adapted.run)
    made: Tool = function.configured(**settings)
    return made

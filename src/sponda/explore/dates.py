"""Which parameters take a period, and in what format, going by the document."""

import re
from datetime import datetime, timedelta
from functools import cache

from sponda.explore.matching import examples, fits
from sponda.explore.survey import Probe
from sponda.explore.values import (
    DAYS,
    FORMATS,
    ISO_DAY,
    ISO_MOMENT,
    MILLISECONDS,
    SECONDS,
    format_named,
    read_moment,
)
from sponda.explore.words import has, only, parts, sentences
from sponda.lang import LANGUAGES, fold, load
from sponda.lang.voice import DAY
from sponda.tools.moments import RFC_3339, write_moment

_LENGTHS = {"hour": timedelta(hours=1), "day": DAY, "week": 7 * DAY, "month": 31 * DAY, "year": 366 * DAY}
_DATE = r"(?:[\dA-Z]{4}-[\dA-Z]{2}-[\dA-Z]{2}|[\dA-Z]{2}[/.][\dA-Z]{2}[/.][\dA-Z]{4})"
_RANGE = re.compile(rf"{_DATE}(?:\.\.|[/,_:|~-]){_DATE}")
_SCHEMA_FORMATS = {"date": (ISO_DAY,), "date-time": (RFC_3339, ISO_MOMENT)}
_SOME_MOMENT = datetime(2024, 11, 23, 10, 30)


def stated_formats(probe: Probe, parameter: str) -> list[str]:
    """The formats that the document gives for a parameter, surest first."""
    schema, about = probe.schema(parameter), probe.about(parameter)
    if has(f"{about} {parameter} {schema.get('format', '')}", "epochs"):
        return [MILLISECONDS if has(f"{about} {parameter}", "milliseconds") else SECONDS]
    found = [format_named(f"{about} {schema.get('format', '')}")]
    found += _SCHEMA_FORMATS.get(str(schema.get("format")), ())
    if not has(parameter, "identifiers"):
        shown = [*examples(probe, parameter), *re.findall(r"\d[\d/.-]{5,}\d(?:[T ]\d\d:[\d:]+Z?)?", about)]
        found += [form for each in shown for form in FORMATS if read_moment(each, form)]
        pattern = schema.get("pattern")
        if pattern and not fits(pattern, "1") and has(f"{parameter} {about}", "times", "starts", "ends"):
            found += [form for form in FORMATS if fits(pattern, _SOME_MOMENT.strftime(form))]
    return list(dict.fromkeys(filter(None, found)))


def formats_to_try(probe: Probe) -> list[str]:
    stated = [form for name in probe.period for form in stated_formats(probe, name)]
    if probe.is_numeric(probe.period[0]):
        return list(dict.fromkeys([*stated, SECONDS, MILLISECONDS, "%Y%m%d"]))
    guesses = (ISO_DAY, ISO_MOMENT, f"{ISO_MOMENT}Z", *DAYS[1:7], "%Y-%m-%d %H:%M:%S", "%d/%m/%Y %H:%M", SECONDS)
    zoned = [f"{ISO_MOMENT}Z"] if ISO_MOMENT in stated else []
    return list(dict.fromkeys(filter(None, [*stated, *zoned, format_named(probe.tool.description), *guesses])))


def is_range(probe: Probe, parameter: str) -> bool:
    """Whether one parameter takes both ends of a period."""
    return any(_RANGE.search(str(text)) for text in (probe.about(parameter), *examples(probe, parameter)))


def _is_date(probe: Probe, parameter: str) -> bool:
    schema, about = probe.schema(parameter), probe.about(parameter)
    if "enum" in schema or schema.get("type") == "boolean" or is_range(probe, parameter):
        return False
    if stated_formats(probe, parameter):
        return True
    # A filter on a field such as `day`, where that holds "Monday".
    if (
        (own := probe.columns.get(parameter))
        and own.values
        and not own.formats
        and parameter not in probe.tool.required
    ):
        return False
    edge = has(parameter, "starts", "ends")
    if only(parameter, "starts", "ends", "times") and not probe.is_numeric(parameter):
        return has(parameter, "times") or not about or has(about, "times", "included", "excluded")
    return edge and (has(parameter, "times") or (only(parameter, "starts", "ends") and has(about, "times")))


def date_parameters(probe: Probe) -> list[str]:
    return [name for name in probe.tool.properties if _is_date(probe, name)]


def period_of(probe: Probe) -> tuple[str, ...]:
    """The start and the end, the one day, or nothing."""
    dated = [name for name in date_parameters(probe) if not has(name, "births")]
    dated.sort(key=lambda name: name not in probe.tool.required)
    starts = [name for name in dated if has(name, "starts") and not has(name, "ends")]
    ends = [name for name in dated if has(name, "ends") and not has(name, "starts")]
    if starts and ends:
        return starts[0], max(ends, key=lambda name: len(set(parts(name)) & set(parts(starts[0]))))
    if len(dated) == 2:
        return (dated[1], dated[0]) if dated[0] in ends or dated[1] in starts else (dated[0], dated[1])
    return tuple(name for name in dated[:1] if name in probe.tool.required or name not in (*starts, *ends))


@cache
def _lengths() -> dict[str, timedelta]:
    return {
        fold(word): length
        for lang in LANGUAGES
        for unit, length in _LENGTHS.items()
        for kind in ("one", "many", "short")
        for word in load(lang, "time")["units"][unit].get(kind, ())
    }


def limit_named(text: str) -> timedelta | None:
    """The length in "at most 7 days"."""
    for sentence in sentences(text):
        for found in re.finditer(r"(\d{1,4})[ -]?([a-z]+)", folded := fold(sentence)):
            near = folded[max(0, found.start() - 40) : found.end() + 12]
            if found[2] in _lengths() and int(found[1]) and has(near, "limits"):
                return int(found[1]) * _lengths()[found[2]]
    return None


def stated_window(probe: Probe) -> timedelta | None:
    return limit_named("\n\n".join([*map(probe.about, probe.period), probe.tool.description]))


def written(probe: Probe, start: datetime, end: datetime, form: str = "") -> dict[str, object]:
    """The arguments for exactly these two moments."""
    pairs = zip(probe.period, (start, end), strict=False)
    return {name: probe.typed(name, write_moment(moment, form or probe.date_format)) for name, moment in pairs}


def takes_days(probe: Probe) -> bool:
    return not any(mark in probe.date_format for mark in ("%H", "%I", "%s"))

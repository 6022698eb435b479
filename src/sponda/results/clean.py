"""Step 1: missing values become None, numbers and dates get their types, and aliases get one name."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from types import MappingProxyType
from typing import Any

from sponda.lang.lexicon import listed, words_of
from sponda.period import Period
from sponda.query.exact import quotient
from sponda.results.artifact import Digest, Row
from sponda.results.rows import fields_of
from sponda.results.states import switched, tells_states
from sponda.results.two_ways import dates_in, numbers_in
from sponda.tools.moments import is_placeholder, on_clock, read_iso, read_moment
from sponda.tools.settings import FieldSettings

MISSING = frozenset({"", "-", "nd", "n.d.", "n/d", "n/a", "null", "nan"})

# A leading zero marks an identifier, which arithmetic would damage. So do long runs of digits, all as long.
_LONG = re.compile(r"\d{16,}")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:.*)?")


def _present(values: Sequence[Any], about: FieldSettings) -> list[Any]:
    missing = MISSING.union(each.lower() for each in about.missing)
    present = [
        None if isinstance(value, str | float | int) and str(value).strip().lower() in missing else value
        for value in values
    ]
    if not about.text:
        present = [None if is_placeholder(value, about.date_format) else value for value in present]
    if about.date_format:
        present = [str(value) if isinstance(value, int | float) else value for value in present]
    return present


def _texts(values: Sequence[Any]) -> list[str]:
    return [value.strip() for value in values if isinstance(value, str)]


def _are_serials(name: str, texts: Sequence[str], about: FieldSettings) -> bool:
    if about.unit or about.additive or about.divisor > 1 or not listed("amounts").isdisjoint(words_of(name)):
        return False
    return all(map(_LONG.fullmatch, texts)) and len(set(map(len, texts))) == 1


def _reader(
    name: str, texts: Sequence[str], about: FieldSettings, dates: Mapping[str, Any], now: datetime
) -> Callable[[str], Any] | None:
    """How a whole column is read."""
    if about.text or _are_serials(name, texts, about):
        return None
    if form := about.date_format:
        return lambda text: on_clock(read_moment(text, form), now)
    if all(map(_ISO.fullmatch, texts)):
        return lambda text: on_clock(read_iso(text), now)
    if not (values := dates or numbers_in(texts, about.decimal)):
        return None
    return lambda text: on_clock(value, now) if isinstance(value := values.get(text, text), datetime) else value


def _typed(columns: Mapping[str, list[Any]], digest: Digest) -> dict[str, list[Any]]:
    toolkit, now = digest.toolkit, digest.question.now
    texts = {name: _texts(values) for name, values in columns.items()}
    undeclared = {name: each for name, each in texts.items() if not toolkit.about(name).text}
    orders = {name: toolkit.about(name).date_order for name in undeclared}
    dates = dates_in(undeclared, orders, _period_of(texts, digest), digest.tool.settings.date_format or "")
    typed = dict(columns)
    for name, values in columns.items():
        if read := _reader(name, texts[name], toolkit.about(name), dates.get(name, {}), now):
            with suppress(ValueError, OverflowError):
                typed[name] = [read(each.strip()) if isinstance(each, str) else each for each in values]
    return typed


def typed_columns(columns: Mapping[str, Sequence[Any]], digest: Digest) -> dict[str, list[Any]]:
    """Columns on their own, which need not be equally long."""
    return _typed({name: _present(values, digest.toolkit.about(name)) for name, values in columns.items()}, digest)


def _period_of(texts: Mapping[str, Sequence[str]], digest: Digest) -> Period | None:
    """The period that was asked of the tool, unless a column of ISO dates may be the one that it selected by."""
    if any(each and _ISO.fullmatch(each[0]) for each in texts.values()):
        return None
    return digest.tool.read_period(digest.artifact.call.arguments, digest.question.now)


def cleaned(rows: Sequence[Row], digest: Digest) -> tuple[Row, ...]:
    toolkit, names = digest.toolkit, fields_of(rows)
    aliases = {alias: name for name, about in toolkit.fields.items() for alias in about.aliases}
    sources: dict[str, list[str]] = {}
    for name in names:
        target = aliases.get(name, name)
        # Two names that meet in one row are two fields.
        rivals = {target, *sources.get(target, ())} - {name}
        apart = not any(name in row and rival in row for rival in rivals for row in rows)
        sources.setdefault(target if apart else name, []).append(name)
    columns = {}
    for target, group in sources.items():
        values = [next((row[name] for name in group if name in row), None) for row in rows]
        columns[target] = _present(values, toolkit.about(target))
    columns = _typed(columns, digest)
    for target, values in columns.items():
        if (divisor := toolkit.about(target).divisor) > 1:
            columns[target] = [quotient(each, divisor) if isinstance(each, int | float) else each for each in values]
        if tells_states(digest.tool, len(names)):
            columns[target] = switched(columns[target])
    return tuple(MappingProxyType({name: cells[at] for name, cells in columns.items()}) for at in range(len(rows)))


def clean(digest: Digest) -> Digest:
    rows = cleaned(digest.artifact.rows, digest)
    (header,) = cleaned([digest.artifact.header], digest)
    return replace(digest, artifact=replace(digest.artifact, header=header, rows=rows), rows=rows)

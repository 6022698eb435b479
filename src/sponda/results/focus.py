"""Step 4: the facts that the question asks for, and rows only when it asks for a list."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sponda.lang.words import content_words, spaced
from sponda.results.analyse import facts_of, quantities, unit_of
from sponda.results.artifact import Digest, Fact, Row
from sponda.results.humanise import catalogue_fields
from sponda.results.material import Material
from sponda.results.narrow import narrow
from sponda.results.rows import fields_of, known, text_fields, time_field
from sponda.results.states import state_of
from sponda.results.statistics import MOST_CATEGORIES, STATISTICS, in_time_order

_GAPS_WORTH_SAYING = 0.1
_FEW_ROWS, _FEW_CATEGORIES = 12, 4
_OF_THE_LATEST = 0.25  # how likely "the latest" must be before a sum of all the rows is held back
_FEW_FIGURES = 2  # a record with no more is shown whole, since picking the wrong one costs more than a spare one
_ONE_ROW = 0.85  # how likely "the latest" or "the next" must be before a few other rows are left out


@dataclass(frozen=True)
class Choice:
    facts: Sequence[Fact] = ()
    rows: Sequence[Row] = ()
    exact: bool = True


def _on_off(material: Material) -> Choice:
    fields = quantities(material.digest, material.rows)
    fields = material.fields_mentioned(fields) if len(fields) > 1 else fields
    off = any(state_of(each.value) == int(each.negated) for each in material.digest.question.filters)
    match material.kind(total="duration"):
        case "count":
            changes = material.facts_mentioned("starts", "stops") or ["stops" if off else "starts"]
            return Choice(material.named(*changes, fields=fields))
        case "duration":
            off = off or bool(material.facts_mentioned("time_off"))
            return Choice(material.named("time_off" if off else "time_on", fields=fields))
        case kind:
            return Choice(material.named("starts", "time_on", fields=fields), exact=kind in ("summary", "list"))


def _measurements(material: Material) -> Choice:
    digest, fields = material.digest, quantities(material.digest, material.rows)
    summable = [name for name in fields if digest.toolkit.about(name).additive]
    unnamed = fields if material.kind() in STATISTICS[:3] else summable or fields
    counts = [name for name in summable if not unit_of(digest, name)] if material.kind() == "count" else []
    named = material.fields_mentioned(fields) if len(fields) > 1 else []
    fields = named or counts or unnamed
    if any(fact.field in fields for fact in material.named("starts")) and material.kind() in ("count", "duration"):
        return _on_off(material)
    additive = bool(fields) and all(digest.toolkit.about(name).additive for name in fields)
    if material.kind() == "count" and not (additive or named) and material.mentioned({"": digest.tool.subject}):
        return Choice(material.named("count"))
    if material.kind() == "count" and named and all(digest.toolkit.about(name).additive is None for name in named):
        additive = True
    # A parameter that the question set, and that is no field of the rows, chose their grain: by hour, by week.
    grained = any(each.field not in fields_of(material.rows) for each in digest.question.filters)
    kind = material.kind(count="total", field="total", latest="total") if additive else material.kind()
    if kind == "ranking":
        kind = (material.facts_mentioned("minimum") or ["maximum"])[0]
    if (grained and kind not in STATISTICS[:3]) or (additive and kind == "list"):
        return Choice(material.named("total", fields=fields) if additive else (), material.rows)
    if kind in (*STATISTICS, "latest") and (facts := material.named(kind, fields=fields)):
        others = [name for name in material.facts_mentioned(*STATISTICS) if name != kind]
        return Choice([*facts, *material.named(*others, fields=fields)])
    summary = material.named(*(["total"] if additive else STATISTICS[:3]), fields=fields)
    return Choice(summary, exact=kind in ("summary", "list", "field"))


def _one_record(material: Material, row: Row) -> Choice:
    names = material.fields_mentioned(list(row))
    numbers = quantities(material.digest, [row])
    # Text fields are short and give the figures their context, so only other figures are left out.
    if len(numbers) > _FEW_FIGURES and any(name in numbers for name in names):
        return Choice(rows=[{name: row[name] for name in row if name in names or name not in numbers}])
    return Choice(rows=[row], exact=material.kind() not in ("mean", "other") or _in_the_tools_words(material.digest))


def _in_the_tools_words(digest: Digest) -> bool:
    """A forecast is beyond most tools, but not beyond one that says it gives a forecast."""
    asked = content_words(" ".join(word.text for word in digest.question.words if word not in digest.question.spent))
    return set(asked) <= set(content_words(digest.tool.summary))


def _ranking(material: Material) -> Choice:
    rows = material.rows
    names = material.fields_mentioned(text_fields(rows)) or list(catalogue_fields(material.digest, rows))
    if not names:
        return Choice(material.named("count", "category"), exact=False)
    counts = Counter(known(rows, names[0])).most_common()
    return Choice([Fact("category", count, names[0], detail=value) for value, count in counts[:MOST_CATEGORIES]])


def _breakdown(material: Material) -> list[Fact]:
    """The count by category, where the question may have named one in words that were not understood."""
    digest = material.digest
    if digest.question.filters or not material.unexplained():
        return []
    tables = (material.named("category", fields=[name]) for name in (*digest.tool.enums, *digest.tool.selectors))
    return next((facts for facts in tables if 1 < len(facts) <= _FEW_CATEGORIES), [])


def _records(material: Material) -> Choice:
    digest, rows = material.digest, material.rows
    if len(digest.artifact.rows) == 1 and not digest.tool.settings.noun and len(digest.tool.period) < 2:
        return _one_record(material, rows[0])
    numbers = material.fields_mentioned(quantities(digest, rows), meaning=False)
    summable = [name for name in numbers or quantities(digest, rows) if digest.toolkit.about(name).additive]
    kind, when = material.kind() if numbers else material.kind(total="count"), time_field(rows)
    groups = material.fields_mentioned(text_fields(rows), meaning=False) if numbers else None
    if groups == [] and material.kind(ranking="maximum", minimum="maximum") == "maximum" and kind not in STATISTICS:
        kind = (material.facts_mentioned("minimum") or ["maximum"])[0]
    if not numbers and material.kind() == "total" and quantities(digest, rows):
        if len(rows) == 1:
            return Choice(rows=rows)
        kind, numbers = ("total", summable) if 0 < len(summable) <= _FEW_FIGURES else (kind, numbers)
    if numbers and (kind == "duration" or (kind in ("summary", "field") and summable and len(rows) > 1)):
        kind = (material.facts_mentioned(*STATISTICS) or ["total"])[0]
    if numbers and when and kind == "total" and digest.question.kinds.get("latest", 0) >= _OF_THE_LATEST:
        kind = "latest"
    if kind in (*STATISTICS, "count") and (fields := numbers or (kind != "count" and quantities(digest, rows))):
        facts = material.named("total" if kind == "count" else kind, fields=fields)
        return Choice(
            [*facts, *material.named("count"), *(_breakdown(material) if kind == "count" else ())],
            [each.detail for each in facts if each.detail],
            len(fields) == 1,
        )
    if kind == "count":
        return Choice([*material.named("count", "upcoming"), *_breakdown(material)])
    one_row = numbers or len(rows) > _FEW_ROWS or digest.question.kinds.get(kind, 0) >= _ONE_ROW
    if kind in ("latest", "next") and when and one_row:
        ordered, now = in_time_order(rows, when), digest.question.now
        past, coming = [row for row in ordered if row[when] <= now], [row for row in ordered if row[when] > now]
        if chosen := past[-1:] if kind == "latest" else coming[:1]:
            return Choice(rows=chosen)
    if kind == "ranking":
        return _ranking(material)
    return Choice(material.named("count", "over"), rows, exact=kind != "other")


_BY_SHAPE: dict[str, Callable[[Material], Choice]] = {
    "on_off": _on_off,
    "measurements": _measurements,
    "records": _records,
    "text": lambda material: Choice(rows=material.rows, exact=False),
}


def _gaps(material: Material, facts: Sequence[Fact]) -> tuple[str, ...]:
    rows, names = material.rows, {fact.field for fact in facts if fact.field}
    missing = max((len(rows) - len(known(rows, name)) for name in names), default=0)
    if missing <= _GAPS_WORTH_SAYING * len(rows):
        return ()
    return (material.digest.question.voice.say("gaps", missing=missing, total=len(rows)),)


def _mixes_units(material: Material, fact: Fact) -> bool:
    """Whether the fact adds up or compares figures that are in different units."""
    unit_field = material.digest.toolkit.about(fact.field).unit_field
    if fact.enriched or fact.name not in STATISTICS or not unit_field:
        return False
    measured = [row for row in material.rows if row.get(fact.field) is not None]
    return len(set(map(str, known(measured, unit_field)))) > 1


def _beside_the_rows(material: Material) -> Row:
    """The fields around a list that the question is about, such as the next due date beside a history."""
    digest, kind = material.digest, material.kind()
    now, sent = digest.question.now, set(map(str, digest.artifact.call.arguments.values()))
    header = {
        name: value for name, value in digest.artifact.header.items() if value is not None and str(value) not in sent
    }
    if kind == "next" and not material.named("upcoming"):
        return {name: value for name, value in header.items() if isinstance(value, datetime) and value >= now}
    inside = fields_of(digest.artifact.rows)
    named = material.fields_mentioned([*header, *inside], meaning=False) if header and kind == "field" else []
    return {name: header[name] for name in named} if set(named) <= header.keys() - inside else {}


def focus(digest: Digest) -> Digest:
    artifact, narrowed = digest.artifact, narrow(digest)
    # An enricher saw all the rows, so its facts say nothing of a selection from them.
    same = len(narrowed.rows) == len(artifact.rows)
    facts = artifact.facts if same else tuple(facts_of(digest, narrowed.rows, artifact.shape))
    material = Material(digest, narrowed.rows, facts)
    labels = {fact.name: (spaced(fact.name),) for fact in facts if fact.enriched}
    if asked := material.mentioned(labels, meaning=True):
        choice = Choice(material.named(*asked))
    elif beside := _beside_the_rows(material):
        choice = Choice(rows=[beside])
    elif narrowed.limited and material.kind(other="count") == "count":
        choice = Choice([Fact("count", len(narrowed.rows))])
    elif narrowed.rows:
        choice = _BY_SHAPE[artifact.shape](material)
        if material.kind(list="summary", field="summary", latest="summary") == "summary":
            choice = replace(
                choice, facts=[*choice.facts, *(f for f in material.named(*labels) if f not in choice.facts)]
            )
    else:
        choice = Choice()
    if any(_mixes_units(material, fact) for fact in choice.facts):
        choice = Choice(rows=narrowed.rows, exact=False)
    return replace(
        digest,
        facts=tuple(choice.facts),
        rows=tuple(choice.rows),
        about=narrowed.about,
        notes=(*digest.notes, *_gaps(material, choice.facts)),
        exact=(choice.exact or not (choice.facts or choice.rows)) and narrowed.whole,
    )

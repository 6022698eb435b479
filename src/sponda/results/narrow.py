"""Keeping the rows that a question is about, where the tool's parameters could not select them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sponda.lang.words import content_words, is_common, spaced
from sponda.results.analyse import quantities, unit_of
from sponda.results.artifact import Digest, Filter, Row
from sponda.results.comparison import comparisons, symbol_of
from sponda.results.content import label
from sponda.results.humanise import catalogue_fields
from sponda.results.material import Material
from sponda.results.rows import fields_of, known, text_fields, time_field
from sponda.results.states import state_of
from sponda.results.statistics import MOST_CATEGORIES
from sponda.terms import by_spelling, is_equivalent, is_sayable, key_of
from sponda.tools.catalogue import Entry

_MOST_VALUES = 200  # a field with more different values than this is free text
_MOST_TITLES = 4


@dataclass(frozen=True)
class Narrowed:
    """`about` says what was selected. `whole` is false if the question named something that no field holds."""

    rows: Sequence[Row]
    about: tuple[str, ...] = ()
    whole: bool = True
    limited: bool = False  # by a limit on a quantity


def _named_values(digest: Digest) -> Iterator[Filter]:
    """Values of the result's own text fields that the question spells out."""
    rows, question = digest.artifact.rows, digest.question
    words = [word for word in question.words if word not in question.spent]
    settled = {each.field for each in question.filters} | set(catalogue_fields(digest, rows))
    for name in (name for name in text_fields(rows) if name not in settled):
        values = set(filter(is_sayable, set(known(rows, name))))
        if not 1 < len(values) <= _MOST_VALUES:
            continue
        few = len(values) <= MOST_CATEGORIES and all(len(content_words(value)) == 1 for value in values)
        holders = Counter(word for value in values for word in set(content_words(value)))
        telling = {word for word, count in holders.items() if count < len(values) and len(word) > 4}
        rare = {
            value: [word for word in content_words(value) if word in telling and not is_common(word)]
            for value in values
        }
        terms = {value: (value, *rare[value]) for value in sorted(values)}
        others = [word for word in words if not any(is_equivalent(word.text, each) for each in digest.tool.subject)]
        for hit in by_spelling(words, terms) or (by_spelling(others, terms, loosely=True) if few else ()):
            yield Filter(name, hit.key, hit.negated)
            words = [word for word in words if word not in hit.words]


def _by_values(digest: Digest, narrowed: Narrowed) -> Narrowed:
    rows, about, whole = narrowed.rows, list(narrowed.about), narrowed.whole
    voice, sent = digest.question.voice, digest.artifact.call.arguments
    # In a series, a state says which changes or which time to count. Without the other rows there would be neither.
    asked = (
        each for each in digest.question.filters if digest.artifact.shape != "on_off" or state_of(each.value) is None
    )
    filters = [*asked, *(_named_values(digest) if digest.artifact.shape == "records" else ())]
    for name in dict.fromkeys(each.field for each in filters):
        chosen = [each for each in filters if each.field == name]
        if any(not each.negated and each.value == str(sent.get(name)) for each in chosen):
            chosen = [Filter(name, str(sent[name]))]
        elif name in fields_of(digest.artifact.rows):
            terms = digest.tool.terms(name)
            keys = {text: key_of(text, terms) or text for text in set(map(str, known(rows, name)))}
            wanted, unwanted = ({each.value for each in chosen if each.negated == state} for state in (False, True))
            keyed = ((row, keys.get(str(row.get(name)))) for row in rows)
            rows = [row for row, key in keyed if key not in unwanted and (key in wanted or not wanted)]
        else:
            whole = whole and not rows
        shown = ((each, digest.shown(name, each.value)) for each in chosen)
        about += [voice.say("not", value=text) if each.negated else text for each, text in shown]
    return Narrowed(rows, tuple(about), whole)


def _holding_names(catalogue: str, digest: Digest) -> str | None:
    """The field that holds this catalogue's names, where none holds its codes."""
    rows, names = digest.artifact.rows, {entry.name for entry in digest.catalogues[catalogue].entries.values()}
    return next((name for name in text_fields(rows) if names.issuperset(known(rows, name))), None)


def _are_all(entries: Sequence[Entry], digest: Digest) -> bool:
    """Whether these are all the entries under their parents, as "the rooms" are, so that they select nothing."""
    parents, every = {entry.parent for entry in entries}, digest.catalogues[entries[0].catalogue].entries.values()
    return len(entries) > 1 and set(entries) == {entry for entry in every if entry.parent in parents}


def _by_entities(digest: Digest, narrowed: Narrowed) -> Narrowed:
    groups = digest.question.entities
    fields = catalogue_fields(digest, digest.artifact.rows) if groups else {}
    rows, about, whole = narrowed.rows, list(narrowed.about), narrowed.whole
    for kind in dict.fromkeys(group[0].catalogue for group in groups):
        entries = [entry for group in groups for entry in group if entry.catalogue == kind]
        levels = [each.catalogue for each in entries[0].lineage()]
        name = next((name for level in levels for name, each in fields.items() if each.name == level), None)
        titles, before = list(dict.fromkeys(entry.name for entry in entries)), len(rows)
        if name:
            codes = {above.code for entry in entries if (above := entry.within(fields[name].name))}
            rows = [row for row in rows if str(row.get(name)) in codes]
        elif name := _holding_names(entries[0].catalogue, digest):
            rows = [row for row in rows if row.get(name) in titles]
        elif not _are_all(entries, digest):
            whole = whole and not rows
        if (name or not rows) and (len(titles) == 1 or len(rows) < before or not rows):
            about.append(" / ".join(titles[:_MOST_TITLES]) + "…" * (len(titles) > _MOST_TITLES))
    return Narrowed(rows, tuple(about), whole)


def _by_period(digest: Digest, narrowed: Narrowed) -> Narrowed:
    period, when = digest.question.period, time_field(digest.artifact.rows)
    if not period or not narrowed.rows:
        return narrowed
    if not when:
        return Narrowed(narrowed.rows, narrowed.about, whole=False)
    rows = [row for row in narrowed.rows if row[when] is not None and period.start <= row[when] < period.end]
    return Narrowed(rows, (*narrowed.about, digest.question.voice.period(period)), narrowed.whole)


def _in_unit(digest: Digest, names: Sequence[str], unit: str) -> list[str]:
    """The fields that are in this unit, or else those whose unit is unknown."""
    own = {name: unit_of(digest, name) for name in names}
    symbols = {name: symbol_of(own[name] or spaced(name).rpartition(" ")[2]) or own[name] for name in names}
    return [name for name in names if symbols[name] == unit] or [name for name in names if not symbols[name]]


def _by_limits(digest: Digest, narrowed: Narrowed) -> Narrowed:
    every = digest.artifact.rows
    if len(every) < 2 or digest.artifact.shape == "on_off" or (limits := comparisons(digest.question)) == []:
        return narrowed
    names = quantities(digest, every)
    names = Material(digest, every, ()).fields_mentioned(names, meaning=False) or names
    for unit in {each.unit for each in limits or () if each.unit}:
        names = _in_unit(digest, names, unit)
    if limits is None or len(names) != 1:
        return replace(narrowed, whole=narrowed.whole and bool(digest.tool.settings.over))
    measured = (row for row in narrowed.rows if row.get(names[0]) is not None)
    rows = [row for row in measured if all(each.holds(row[names[0]]) for each in limits)]
    limited = " ".join(f"{each.sign} {digest.question.voice.number(each.limit)}" for each in limits)
    about = f"{label(digest, names[0])} {limited} {unit_of(digest, names[0])}".strip()
    return Narrowed(rows, (*narrowed.about, about), narrowed.whole, limited=True)


def narrow(digest: Digest) -> Narrowed:
    selected = _by_values(digest, _by_entities(digest, Narrowed(digest.artifact.rows)))
    return _by_limits(digest, _by_period(digest, selected))

"""The conditions that were understood when the tool was chosen, and that its parameters could not take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sponda.query.cells import TwoWayDate
from sponda.query.query import Condition, Field, Not, Test
from sponda.results.artifact import Digest, Filter
from sponda.results.humanise import catalogue_fields
from sponda.results.rows import fields_of, known, text_fields, time_field
from sponda.results.states import state_of
from sponda.terms import key_of
from sponda.tools.catalogue import Entry

_MOST_TITLES = 4


@dataclass(frozen=True)
class Given:
    """`said` is how an answer repeats it. If `lost`, it was understood but no field can tell the rows apart by it."""

    said: str
    condition: Condition | None = None
    lost: bool = False


def given(digest: Digest) -> list[Given]:
    return [*_entities(digest), *_values(digest), *_period(digest)]


def _test(digest: Digest, name: str, values: Sequence[object], denied: bool = False) -> Condition:
    test = Test(Field(digest.tool.name, name), "in", tuple(values))
    return Not(test) if denied else test


def _values(digest: Digest) -> Iterator[Given]:
    voice, sent, rows = digest.question.voice, digest.artifact.call.arguments, digest.artifact.rows
    # In a series, a state says which changes or which time to count. Without the other rows there would be neither.
    filters = [
        each for each in digest.question.filters if digest.artifact.shape != "on_off" or state_of(each.value) is None
    ]
    for name in dict.fromkeys(each.field for each in filters):
        chosen = [each for each in filters if each.field == name]
        if Filter(name, str(sent.get(name))) in chosen:
            yield Given(digest.shown(name, sent[name]))
            continue
        terms = digest.tool.terms(name)
        keys = (
            {value: key_of(value, terms) or str(value) for value in set(known(rows, name))}
            if name in fields_of(rows)
            else None
        )
        for denied in (False, True):
            if wanted := [each.value for each in chosen if each.negated == denied]:
                said = [
                    voice.say("not", value=text) if denied else text
                    for text in (digest.shown(name, each) for each in wanted)
                ]
                held = [value for value, key in (keys or {}).items() if key in wanted]
                yield Given(
                    ", ".join(said),
                    None if keys is None else _test(digest, name, held, denied),
                    keys is None and bool(rows),
                )


def _entities(digest: Digest) -> Iterator[Given]:
    question, rows = digest.question, digest.artifact.rows
    fields = catalogue_fields(digest, rows) if question.entities or question.spared else {}
    for denied, groups in ((False, question.entities), (True, question.spared)):
        for kind in dict.fromkeys(group[0].catalogue for group in groups):
            entries = [entry for group in groups for entry in group if entry.catalogue == kind]
            titles = list(dict.fromkeys(entry.name for entry in entries))
            said = " / ".join(titles[:_MOST_TITLES]) + "…" * (len(titles) > _MOST_TITLES)
            said = question.voice.say("not", value=said) if denied else said
            levels = [each.catalogue for each in entries[0].lineage()]
            if name := next((name for level in levels for name, each in fields.items() if each.name == level), None):
                values: Sequence[str] = [above.code for entry in entries if (above := entry.within(fields[name].name))]
            else:
                name, values = _holding_names(kind, digest), titles
            if name and (denied or len(titles) == 1 or not set(map(str, known(rows, name))) <= set(values)):
                yield Given(said, _test(digest, name, values, denied))
            elif not rows or not (name or _are_all(entries, digest)):
                yield Given(said, lost=bool(rows))


def _holding_names(catalogue: str, digest: Digest) -> str | None:
    """The field that holds this catalogue's names, where none holds its codes."""
    rows, names = digest.artifact.rows, {entry.name for entry in digest.catalogues[catalogue].entries.values()}
    return next((name for name in text_fields(rows) if names.issuperset(known(rows, name))), None)


def _are_all(entries: Sequence[Entry], digest: Digest) -> bool:
    """Whether these are all the entries under their parents, as "the rooms" are, so that they select nothing."""
    parents, every = {entry.parent for entry in entries}, digest.catalogues[entries[0].catalogue].entries.values()
    return len(entries) > 1 and set(entries) == {entry for entry in every if entry.parent in parents}


def _period(digest: Digest) -> Iterator[Given]:
    period, rows = digest.question.period, digest.artifact.rows
    if period and rows:
        # Dates that read two ways are still the ones that the period is about.
        first = time_field(rows)
        timed = (name for name in fields_of(rows) if name == first or TwoWayDate in map(type, known(rows, name)))
        when = next(timed, None)
        test = Test(Field(digest.tool.name, when), "during", (period.start, period.end)) if when else None
        yield Given(digest.question.voice.period(period), test, lost=not when)

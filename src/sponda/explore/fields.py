"""The fields of all results: other names for one concept, units, dates, missing values, and digits that are text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations

from sponda.explore.findings import Finding, remark
from sponda.explore.listings import Listing
from sponda.explore.matching import takes_all
from sponda.explore.naming import is_plural
from sponda.explore.summaries import in_minutes, is_foreign, listed_labels, stated_missing
from sponda.explore.survey import Column, Survey
from sponda.explore.units import (
    currency_in,
    ends_in_rate,
    is_currency,
    unit_in_name,
    unit_in_text,
    with_whole_units,
)
from sponda.explore.values import ISO, formats_of, is_number
from sponda.explore.words import akin, api_words, has, leaf, only, parts, subjects
from sponda.lang import fold
from sponda.lang.lexicon import listed
from sponda.lang.words import units, word_class
from sponda.results.clean import MISSING

_READ_UNAIDED = re.compile(r"%d[/.-]%m[/.-]%Y(?:[ T]%H:%M(?::%S)?)?")
_LONGEST_LABEL = 4  # words
_SENTINEL = re.compile(r"-9{2,}(?:\.0+|\.9+)?")


def is_quantity(column: Column) -> bool:
    return (column.numeric or _mostly_numbers(column)) and not _is_label(column)


def _is_label(column: Column) -> bool:
    """Whether the digits in a field name something, and count nothing."""
    name, words = leaf(column.name), parts(leaf(column.name))
    if not all(text.lstrip("+").isdigit() for text in column.distinct) or unit_in_name(name) or not words:
        return False
    # `num_guests` counts guests, while `room_number` and `id_room` name a room.
    counts = has(words[0], "counts") and len(words) > 1 and not column.is_key and not isinstance(column.values[0], str)
    coded = has(name, "identifiers", "not_quantities") or (only(name, "categories") and not has(name, "levels"))
    return (coded and not counts) or any(len(text) > 1 and text.startswith("0") for text in column.distinct)


def describe_fields(survey: Survey, listings: list[Listing]) -> Iterator[Finding]:
    """What needs no setting is said once, of all the fields that it holds for."""
    found = list(_each_field(survey, listings))
    said: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for each in (each for each in found if each.value is None):
        said[each.evidence, each.doubt].append(each.path[1])
    for (text, doubt), names in said.items():
        yield remark(("fields",), f"{text}: {', '.join(dict.fromkeys(names))}", doubt=doubt)
    yield from (each for each in found if each.value is not None)


def _each_field(survey: Survey, listings: list[Listing]) -> Iterator[Finding]:
    named: dict[str, list[Column]] = defaultdict(list)
    for column in survey.columns:
        if not column.probe.within and (column.in_rows or not has(column.name, "paging")):
            named[column.name].append(column)
    # A table of the tree has its links, and calls are made from its columns by their names.
    fixed = {name for name, columns in named.items() if any(each.probe.settled for each in columns)}
    renamed = {alias: name for alias, name in _aliases(named, listings) if alias not in fixed}
    for name in dict.fromkeys(renamed.values()):
        aliases = [alias for alias, target in renamed.items() if target == name]
        yield Finding(("fields", name, "aliases"), aliases, "the same values under another name")
    for name, columns in named.items():
        at, filled = ("fields", renamed.get(name, name)), [each for each in columns if each.values]
        yield from _missing(at, columns)
        if name not in renamed:
            yield from _label(at, columns)
        if filled and all(each.formats for each in filled):
            yield from _dates(at, filled)
        elif numeric := [each for each in filled if each.numeric or _mostly_numbers(each)]:
            coded = all(any(listing.holds(each) for listing in listings) for each in numeric)
            if coded or all(map(_is_label, numeric)):
                yield Finding((*at, "text"), True, "digits that are no quantity")
            else:
                yield from _in_whole_units(_quantity(at, numeric, renamed, survey), numeric, survey)


def _aliases(named: dict[str, list[Column]], listings: list[Listing]) -> Iterator[tuple[str, str]]:
    """Only names that mean one thing wherever they occur, and never meet in one result."""
    measures = (name for name in named if only(name, "unit_fields") and not has(name, "currencies"))
    groups = [sorted(measures, key=lambda name: -len(named[name]))]
    for listing in listings:
        held = [name for name, each in named.items() if all(listing.holds(one) for one in each if one.values)]
        parameters = {name for _, name in listing.takers}
        # A parameter that takes one kind of the codes has that kind's name.
        some = {name for probe, name in listing.takers if not takes_all(probe, name, listing.code)}
        held = [name for name in held if name not in some and any(each.values and each.in_rows for each in named[name])]
        held = [name for name in held if name != listing.code.name or (listing.code.numeric and name in parameters)]
        # Numbers are recognised as codes only under a parameter's name.
        held.sort(key=lambda name: (not akin(subjects(name), listing.probe.nouns), not subjects(name), len(name)))
        held.sort(key=lambda name: listing.code.numeric and name not in parameters)
        # `friend_id` and `owner_id` may hold the same codes, but each says whose they are.
        roles = {
            name
            for name in held
            if name in parameters and listing.code.numeric and not akin(subjects(name), listing.probe.nouns)
        }
        # So do `origin` and `destination`, which meet in one result: neither is the name for another.
        probes = {name: {each.probe for each in named[name]} for name in held}
        roles |= {
            name
            for name, other in permutations(held, 2)
            if probes[name] & probes[other] and {name, other} <= parameters
        }
        groups.append([name for name in held if name not in roles])
    for names in groups:
        for name in names[1:]:
            if not {each.probe for each in named[name]} & {each.probe for each in named[names[0]]}:
                yield name, names[0]


def _unit_of(column: Column) -> tuple[str, bool] | None:
    return ("min", True) if in_minutes(column) else unit_in_name(leaf(column.name))


def _listed_label(column: Column) -> str | None:
    symbols = {name: (_unit_of(each) or ("",))[0] for name, each in column.probe.columns.items()}
    return listed_labels(column.probe, symbols).get(column.name)


def _label(at: tuple[str, ...], columns: list[Column]) -> Iterator[Finding]:
    """A short description, or else the name without its unit and its envelope."""
    said = {re.split(r"[,;:(]|\.(?:\s|$)", str(each.schema.get("description", "")))[0].strip() for each in columns}
    words = with_whole_units(parts(columns[0].name))
    # A large API's descriptions are often its programmers' comments, which say less than a name of plain words.
    plain = columns[0].probe.settled and not is_foreign(columns[0].probe)
    text = said.pop() if len(said) == 1 and not plain else ""
    # "With VAT" and "EUR" qualify a name, and are none.
    names = (
        bool(parts(text))
        and parts(text)[0] not in word_class("function") | listed("presence", "api_words")
        and not set(parts(text)) <= units().keys()
    )
    if names and len(text.split()) <= _LONGEST_LABEL and "=" not in text:
        yield Finding(
            (*at, "label"), text[0].lower() + text[1:] if text[1:2].islower() else text, "from the description"
        )
        return
    if len(labels := set(map(_listed_label, columns))) == 1 and (label := labels.pop()):
        yield Finding((*at, "label"), label, "by its place or unit in the operation's description")
        return
    kept = words[1:] if "." in columns[0].name and has(words[0], "envelopes") else words
    if kept and kept[-1] in units() and not ends_in_rate(kept) and all(map(is_quantity, columns)):
        kept = kept[:-1]
    if kept and kept != words:
        yield Finding((*at, "label"), " ".join(kept))


def _odd_ones(column: Column) -> list[str]:
    """The few texts in a column of numbers or dates."""
    odd = [text for text in column.distinct if not re.search(r"[1-9]", text) and not is_number(text)]
    rest = [value for text, value in column.distinct.items() if text not in odd]
    typed = len(rest) > len(odd) and (all(map(is_number, rest)) or formats_of(column.name, rest))
    return odd if typed and len(odd) <= 2 else []


def _mostly_numbers(column: Column) -> bool:
    odd = _odd_ones(column)
    return bool(odd) and all(is_number(text) for text in column.distinct if text not in odd)


def _missing(at: tuple[str, ...], columns: list[Column]) -> Iterator[Finding]:
    texts = {value for each in columns for row in each.rows if isinstance(value := row.get(each.name), str)}
    if usual := sorted(text for text in texts if text.strip().lower() in MISSING):
        yield remark(at, f"missing is written {', '.join(map(repr, usual))}")
    odd = {text for each in columns for text in _odd_ones(each)}
    odd |= {text for each in columns for text in each.distinct if _SENTINEL.fullmatch(text)}
    odd |= {
        text for text in texts if fold(text) in api_words("missing") and text.lower() not in MISSING and "." in text
    }
    if stated := {mark for each in columns if is_quantity(each) for mark in stated_missing(each)} - MISSING:
        yield Finding((*at, "missing"), sorted(odd | stated), "from the description")
    elif odd:
        yield Finding((*at, "missing"), sorted(odd), "unlike the other values, so taken to mean missing", True)


def _dates(at: tuple[str, ...], columns: list[Column]) -> Iterator[Finding]:
    shared = [form for form in columns[0].formats if all(form in each.formats for each in columns)]
    asked = {each.probe.date_format[:5] for each in columns}
    if not shared:
        yield remark(at, "dates in more than one format")
    elif ISO not in shared:
        form = next((each for each in shared if each[:5] in asked), shared[0])
        if _READ_UNAIDED.fullmatch(form) and len(shared) == 1:
            yield Finding((*at, "date_order"), "day", f"dates as {form}")
        else:
            evidence = f"{' and '.join(shared[:2])} both fit the values" if shared[1:] else "fits every value seen"
            yield Finding((*at, "date_format"), form, evidence, len(shared) > 1)


def _quantity(at: tuple[str, ...], columns: list[Column], renamed: dict[str, str], survey: Survey) -> Iterator[Finding]:
    name = leaf(columns[0].name)
    if any(isinstance(value, str) for each in columns for value in each.values[:1]):
        yield remark(at, "numbers sent as strings")
    described = (unit_in_text(str(each.schema.get("description", ""))) for each in columns)
    alone = [each.probe for each in columns if sum(map(is_quantity, each.probe.columns.values())) == 1]
    told = {unit_in_text(probe.tool.summary) for probe in alone} if len(alone) == len(columns) else set()
    beside = [
        other
        for each in columns
        for other in each.probe.columns.values()
        if has(leaf(other.name), "unit_fields") and other.values and not other.numeric and _goes_with(each, other)
    ]
    additive: bool | None = has(name, "amounts") or None
    if unit := _unit_of(columns[0]) or next(filter(None, described), None):
        yield Finding((*at, "unit"), unit[0], "from the name" if _unit_of(columns[0]) else "from the description")
    elif beside:
        holder = Counter(renamed.get(each.name, each.name) for each in beside).most_common(1)[0][0]
        yield Finding((*at, "unit_field"), holder, "stands beside it")
        kinds = {units().get(fold(text), ("", False))[1] for each in beside for text in each.distinct}
        additive = additive or (kinds.pop() if len(kinds) == 1 else None)
    elif len(told) == 1 and (unit := told.pop()):
        yield Finding((*at, "unit"), unit[0], "from the operation's description", doubt=True)
    elif has(name, "prices") and (named := unit_in_text(survey.about)) and is_currency(named[0]):
        yield Finding((*at, "unit"), named[0], "from the API's description")
    level = has(name[:-3] if in_minutes(columns[0]) else name, "levels")
    additive = False if level or _only_grows(columns) else unit[1] if unit else additive
    if additive is None and not beside and any(_counts(survey, each) for each in columns):
        yield Finding((*at, "additive"), True, "whole numbers of things, for each period", doubt=True)
    elif additive is not None:
        yield Finding((*at, "additive"), additive)


def _in_whole_units(findings: Iterator[Finding], columns: list[Column], survey: Survey) -> Iterator[Finding]:
    """Nobody asks for an amount in cents."""
    for each in findings:
        if each.path[-1] != "unit" or each.value != "cents":
            yield each
            continue
        yield Finding((*each.path[:-1], "divisor"), 100, f"in cents, {each.evidence}")
        if currency := currency_in(f"{columns[0].probe.tool.description} {survey.about}"):
            yield Finding(each.path, currency, "from the description")


def _counts(survey: Survey, column: Column) -> bool:
    """Whether a field is named after things, and counts them over a period that was asked for."""
    probe, words = column.probe, parts(leaf(column.name))
    dated = len(probe.period) == 2 and any(each.formats for each in probe.columns.values() if each.in_rows)
    whole = all(text.isdigit() or _SENTINEL.fullmatch(text) for text in column.distinct)
    things = any(is_plural(survey, word) for word in words) or has("".join(words[:1]), "counts")
    return dated and column.in_rows and whole and things and not has(column.name, "levels")


def _goes_with(number: Column, unit: Column) -> bool:
    if has(unit.name, "currencies"):
        return has(number.name, "prices") or any(not text.isdigit() for text in number.distinct)
    # A unit in the envelope is that of the rows inside it.
    around = number.in_rows and not unit.in_rows and (number.probe.main or "").startswith(unit.name.rpartition(".")[0])
    said = parts(leaf(unit.name) if around else unit.name)
    about = [word for word in said if not has(word, "unit_fields") and word not in parts(number.name)]
    return not about


def _only_grows(columns: list[Column]) -> bool:
    """A counter, such as an odometer."""
    runs = [
        [value for row in reply.rows if isinstance(value := row.get(each.name), int | float)]
        for each in columns
        if any(other.formats for other in each.probe.columns.values())
        for _, reply in each.probe.samples
    ]
    long = [run for run in runs if len(set(run)) > 5]
    return bool(long) and all(run == sorted(run) for run in long)

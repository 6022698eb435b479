"""A listing as a catalogue's settings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sponda.explore.findings import Finding, remark
from sponda.explore.listings import Listing, word_for
from sponda.explore.matching import subject_of, takes_all
from sponda.explore.names import LONGEST_ALIAS, given_name, is_wordy, naming_fields, wordy_name
from sponda.explore.naming import noun_of, said_in
from sponda.explore.shapes import has_rivals
from sponda.explore.survey import Column, Probe, Survey
from sponda.explore.values import is_opaque, pattern_of
from sponda.explore.words import akin, has, leaf, subjects

_SEGMENT = re.compile(r"[^\W\d_]+|\d+")


def _other_names(listing: Listing, listings: list[Listing]) -> list[Column]:
    def tells(column: Column) -> bool:
        apart = len(column.distinct) >= 0.8 * len(column.values)
        coded = column.is_key and all(map(is_opaque, column.distinct)) and not has(column.name, "not_quantities")
        wordy = len(column.distinct) > 2 and is_wordy(column, LONGEST_ALIAS)
        wordy = wordy and not has(column.name, "categories", "unit_fields", "not_quantities")
        wordy = wordy and not any(other.is_named_in(column) for other in others)
        return has(leaf(column.name), "names") or (apart and (wordy or has(leaf(column.name), "other_names"))) or coded

    texts = (
        each for each in naming_fields(listing.probe, listing.code) if each is not listing.name and not each.numeric
    )
    others = [each for each in listings if each.probe is not listing.probe]
    return [
        each
        for each in texts
        if tells(each) and each.name != listing.parent_field and not any(other.holds(each) for other in others)
    ]


def _rivals(survey: Survey, listing: Listing, name: str) -> list[str]:
    """The operations in which a parameter of this name takes something else."""
    others = (each for each in survey.probes.values() if name in each.tool.properties)
    mine = {word for probe, taken in listing.takers if taken == name for word in subject_of(probe, name)}
    return [
        probe.name
        for probe in others
        if (probe, name) not in listing.takers
        if (name in probe.takes and not listing.holds(probe.takes[name].column))
        or (not subjects(name) and not akin(subject_of(probe, name), mine))
    ]


def _label(survey: Survey, listing: Listing) -> dict[str, str] | str:
    """From the listing's own name, or else from the parameters that take every code: "Mill code." gives mill."""
    nouns = noun_of(survey, listing.probe, described=False)
    whole = [probe.about(name) for probe, name in listing.takers if takes_all(probe, name, listing.code)]
    # "Filter by owner" says what the parameter does, not what the listing holds.
    whole = [each for each in whole if not has("".join(each.split()[:1]), "searches")]
    if not nouns and (said := Counter(filter(None, map(said_in, whole)))):
        return said.most_common(1)[0][0]
    nouns = nouns or noun_of(survey, listing.probe)
    return {lang: forms[0] for lang, forms in nouns.items()} or word_for(survey, listing)


def describe(survey: Survey, listing: Listing, listings: list[Listing]) -> Iterator[Finding]:
    at, probe = ("catalogues", listing.title), listing.probe
    yield Finding((*at, "source"), probe.name, f"{len(probe.rows)} entries seen")
    if rows := probe.within or (probe.main if has_rivals(probe) else ""):
        yield Finding((*at, "rows"), rows)
    yield Finding((*at, "label"), _label(survey, listing))
    yield Finding((*at, "code"), listing.code.name, "different in every row")
    others = _other_names(listing, listings)
    name = listing.name or wordy_name(probe, listing.code) or next(iter(others), listing.code)
    others = [each for each in others if each is not name]
    if given := given_name(name):
        yield Finding((*at, "name"), f"{given.name} {name.name}", "two fields make the name")
        others.insert(0, name)
    else:
        called = has(name.name, "names", "descriptions", "surnames")
        evidence = "" if called else "words, mostly different" if is_wordy(name) else "no field holds a name"
        yield Finding((*at, "name"), name.name, evidence, not listing.name)
    if others:
        yield Finding((*at, "aliases"), [each.name for each in others])
    if listing.parent:
        evidence = "listed in its rows" if listing.parent.probe is probe.outer else "listed for each of its codes"
        yield Finding((*at, "parent"), listing.parent.title, "" if listing.parent_field else evidence)
        if listing.parent_field:
            yield Finding((*at, "parent_field"), listing.parent_field, "holds its code or name in every row")
    takers: dict[str, list[Probe]] = defaultdict(list)
    for taker, parameter in listing.takers:
        takers[parameter].append(taker)
    names, doubts = [], []
    for parameter, probes in takers.items():
        link = max((each.takes[parameter] for each in probes), key=lambda each: each.sure)
        if rivals := _rivals(survey, listing, parameter):
            doubts.append(f"{parameter} takes these codes in {probes[0].name}, but others in {rivals[0]}: left out")
        else:
            names.append(parameter)
            yield remark(
                at, f"{parameter} ({', '.join(each.name for each in probes)}): {link.evidence}", doubt=not link.sure
            )
    yield Finding((*at, "parameters"), names)
    yield from (remark(at, doubt, doubt=True) for doubt in doubts)
    if held := [
        str(each) for each in survey.columns if each.probe is not probe and each.in_rows and listing.holds(each)
    ]:
        yield remark(at, f"its codes also appear in {', '.join(held)}")
    if pattern := pattern_of(listing.code.distinct):
        yield remark(at, f"codes fit {pattern}{''.join(_segments(listing))}")


def _segments(listing: Listing) -> Iterator[str]:
    """What each part of a code goes with."""
    rows = listing.probe.rows
    split = [_SEGMENT.findall(str(row[listing.code.name])) for row in rows]
    for place, values in enumerate(zip(*split, strict=False), 1):
        kinds = len(set(values))
        if kinds > len(rows) / 2 and all(map(str.isdigit, values)):
            yield f"; part {place} is a serial"
        elif 1 < kinds <= len(rows) / 2:
            tied = (
                name
                for name, column in listing.probe.columns.items()
                if len(column.distinct) > 1
                if len({(value, str(row.get(name))) for value, row in zip(values, rows, strict=True)}) == kinds
            )
            best = max(tied, key=lambda name: len(listing.probe.columns[name].distinct), default=None)
            yield f"; part {place} is one of {kinds} kinds" + (f", which sets {best}" if best else "")

"""Finding the complete listings: their code, name and parent, and the parameters that take their codes."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

from sponda.explore.matching import accepted, subject_of
from sponda.explore.names import is_undated, name_of
from sponda.explore.naming import noun_of
from sponda.explore.sampling import WILDCARDS, is_search
from sponda.explore.survey import Column, Probe, Survey
from sponda.explore.words import akin, only, subjects

_MOST_PARENTS = 40  # a listing that needs one call for each of more parents is only sampled
_MOST_CHOICES, _MOST_CALLS = 12, 60


@dataclass(eq=False)
class Listing:
    probe: Probe
    code: Column
    name: Column | None
    takers: list[tuple[Probe, str]] = field(default_factory=list)
    parent: "Listing | None" = None
    parent_field: str = ""
    title: str = ""

    def holds(self, column: Column) -> bool:
        """Whether a field of any result holds this listing's codes."""
        known = sum(text in self.code.distinct for text in column.distinct)
        if not known or known < 0.8 * len(column.distinct):
            return False
        named = akin(subjects(column.name), self.probe.nouns) or any(column.name == name for _, name in self.takers)
        return (
            not self.code.numeric or column.place == self.code.place or (named and not only(column.name, "identifiers"))
        )

    def is_named_in(self, column: Column) -> bool:
        """Whether a field holds this listing's names."""
        names = self.name.distinct if self.name and not self.name.numeric else {}
        return bool(column.distinct) and column.distinct.keys() <= names.keys()


def _may_list(probe: Probe) -> bool:
    """What is asked for by period is a log, and what needs two arguments cannot be loaded."""
    dated = len(probe.period) == 2 or set(probe.period) & set(probe.tool.required)
    return not dated and len(probe.needs) <= 1


def _settle_every(survey: Survey, probe: Probe) -> None:
    """A listing that needs a choice is read for each, and one that needs a search is given a text that finds all."""
    for name in probe.tool.required if not probe.period and probe.arguments else ():
        if name in probe.tool.enums and len(probe.tool.enums[name]) <= _MOST_CHOICES:
            probe.every[name] = probe.tool.enums[name]
        elif is_search(probe, name):
            found = {text: len(survey.ask(probe, {name: text}).rows) for text in (*WILDCARDS, "a", "e")}
            if (text := max(found, key=found.__getitem__)) in WILDCARDS and found[text] > 1:
                probe.every[name] = [text]
                probe.note(("parameters", name, "default"), text, "finds every row")
            else:
                probe.note((), None, f"no catalogue: no {name} finds every row", doubt=True)


def complete(survey: Survey, probe: Probe) -> None:
    """Read all of what may be a catalogue: every page, for every parent."""
    _settle_every(survey, probe)
    keys = [each for one in probe.family for each in one.columns.values() if each.is_key]
    if not _may_list(probe) or not any(name_of(key.probe, key) or is_undated(key.probe) for key in keys):
        return
    calls: list[dict[str, object]] = [] if probe.needs else [{}]
    for name, link in probe.takes.items():
        parents = list(accepted(probe, name, link.column.latest))
        if len(parents) <= min(_MOST_PARENTS, survey.caller.left / 6):
            calls = [{name: probe.typed(name, code)} for code in parents]
    choices = [dict(zip(probe.every, values, strict=True)) for values in product(*probe.every.values())]
    for arguments in [call | choice for call in calls for choice in choices][:_MOST_CALLS]:
        reply = survey.caller.call(probe.tool, arguments)
        if reply.partial and (whole := survey.caller.call(probe.whole, arguments)).ok:
            reply = whole
        if reply.ok:
            probe.keep(arguments, reply)


def find_listings(survey: Survey) -> list[Listing]:
    """Parents come before their children."""
    found = [
        Listing(probe, key, name_of(probe, key))
        for probe in (each for sampled in survey.sampled for each in sampled.family)
        if _may_list(probe) and (len(probe.rows) > 1 or isinstance(probe.samples[0][1].data, list) or probe.main)
        for key in probe.columns.values()
        if key.is_key
    ]
    found.sort(
        key=lambda each: (
            not each.name,
            each.name is each.code,
            len(each.probe.needs),
            -len(each.code.distinct),
            each.probe.within,
        )
    )
    for probe in survey.probes.values():
        for name, link in probe.takes.items():
            if listing := next(
                (each for each in found if each.holds(link.column) and each.probe.root is not probe), None
            ):
                listing.takers.append((probe, name))
    kept: list[Listing] = []
    for listing in sorted(found, key=lambda each: not each.takers):
        repeats = any(each.holds(listing.code) or (each.probe is listing.probe and not listing.takers) for each in kept)
        if not repeats and _is_catalogue(survey, listing):
            kept.append(listing)
    for listing in kept:
        # A named row that holds a listing is its parent, even if no parameter takes it.
        outer = next((each for each in found if each.probe is _holder(listing) and each.name), None)
        if outer and not any(each.probe is outer.probe or each.holds(outer.code) for each in kept):
            kept.append(outer)
    return _with_parents(survey, kept)


def _holder(listing: Listing) -> Probe | None:
    """The list in whose rows this one is, if each of its entries is in only one of them."""
    probe = listing.probe
    if not probe.outer or any(probe.within in reply.header for _, reply in probe.outer.samples):
        return None
    calls = [arguments for arguments, _ in probe.samples]
    once = Counter((calls.index(sent), repr(row)) for sent, reply in probe.samples for row in reply.rows)
    return probe.outer if max(once.values()) == 1 else None


def _is_catalogue(survey: Survey, listing: Listing) -> bool:
    probe = listing.probe
    if any(reply.partial for arguments, reply in probe.samples if arguments.keys() <= set(probe.tool.required)):
        if listing.takers and listing.name:
            probe.note((), None, "no catalogue: the listing could not be read to its end", doubt=True)
        return False
    if listing.name or is_undated(probe):
        coded = listing.name not in (None, listing.code) and listing.code.is_own
        referred = coded and any(listing.holds(each) for each in survey.columns if each.probe is not probe)
        return bool(listing.takers or referred)
    # Dated rows with no name are happenings, unless other things are listed under each.
    return not probe.period and any(each.most_rows > 1 or each.period for each, _ in listing.takers if each.reads)


def _with_parents(survey: Survey, listings: list[Listing]) -> list[Listing]:
    for listing in listings:
        holder = _holder(listing)
        if outer := next((each for each in listings if each.probe is holder), None):
            listing.parent = outer
            continue
        options = [(other, _field_for(listing, other)) for other in listings if other.probe is not listing.probe]
        taken = {other: name for other, _ in options for probe, name in other.takers if probe is listing.probe.root}
        if listing.probe.needs:
            options = [each for each in options if taken.get(each[0]) in listing.probe.needs]
        else:
            options = [each for each in options if len(each[0].code.distinct) < len(listing.code.distinct)]
            options = [
                (other, name) for other, name in options if _always_has(listing, name) or (other in taken and not name)
            ]
        if options:
            listing.parent, name = max(options, key=lambda each: (each[0] in taken, len(each[0].takers)))
            listing.parent_field = "" if listing.parent in taken else name
    ordered: list[Listing] = []
    for _ in listings:
        loadable = (each for each in listings if each.parent in ordered or not (each.parent or each.probe.needs))
        ordered += [each for each in loadable if each not in ordered]
    for listing in ordered:
        title = word_for(survey, listing).replace(" ", "_")
        listing.title = title if all(each.title != title for each in ordered) else f"{title}_{listing.probe.name}"
    return ordered


def _field_for(listing: Listing, parent: Listing) -> str:
    """The field that holds the parent's code, or else its name."""
    columns = [each for each in listing.probe.columns.values() if each.in_rows or listing.probe.needs]
    named = (each for each in columns if each.in_rows and each is not listing.name and parent.is_named_in(each))
    return next((each.name for each in (*filter(parent.holds, columns), *named)), "")


def _always_has(listing: Listing, name: str) -> bool:
    return bool(name) and len(listing.probe.columns[name].values) == len(listing.probe.rows)


def word_for(survey: Survey, listing: Listing) -> str:
    if noun := noun_of(survey, listing.probe):
        return next(iter(noun.values()))[0]
    said = Counter(word for probe, name in listing.takers for word in subject_of(probe, name))
    return next(iter([*(word for word, _ in said.most_common(1)), *listing.probe.nouns]), listing.probe.name)

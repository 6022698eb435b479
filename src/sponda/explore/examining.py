"""The order in which an API is examined."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from sponda.explore.addressing import blank
from sponda.explore.catalogues import describe
from sponda.explore.codes import examine_codes
from sponda.explore.dates import period_of
from sponda.explore.fields import describe_fields
from sponda.explore.findings import Finding
from sponda.explore.kinds import examine_kinds
from sponda.explore.links import confirm_required, link_others, sample_more
from sponda.explore.listings import Listing, complete, find_listings
from sponda.explore.pages import find_paging
from sponda.explore.periods import examine_period
from sponda.explore.sampling import sample
from sponda.explore.settling import settle
from sponda.explore.shapes import declared_links, examine_shape, paging_of, why_unseen
from sponda.explore.survey import Probe, Survey
from sponda.explore.tree import Tree, grow
from sponda.explore.watching import Watch
from sponda.explore.words import akin
from sponda.tools.effects import Effect, effect_of
from sponda.tools.openapi.operation import SAFE_METHODS

_ROUNDS, _SHALLOW = 2, 3


def examine(survey: Survey, source: str, writes: Mapping[str, bool]) -> Iterator[Finding]:
    """What matters most comes first, in case the budget runs out. `writes` holds what the toolkit already declares."""
    probes = list(survey.probes.values())
    for probe in probes:
        _settle_writes(probe, writes.get(probe.name))
        probe.period = period_of(probe)
    watch = Watch(survey, trusted=writes.keys())
    survey.caller.may_call, survey.caller.on_reply = watch.before, watch.after
    tree = grow(survey)
    settle(survey, tree)
    if survey.large:
        _set_aside(survey, tree)
    probes = [each for each in survey.probes.values() if not each.settled and (each.reads or not survey.large)]
    done = [each for each in survey.reads if each.settled]
    # The codes that an operation takes may be on a later page of a listing, or under another parent.
    for _ in range(_ROUNDS):
        sample(survey)
        new = sorted((each for each in survey.sampled if each not in done), key=lambda each: len(each.tool.required))
        before = [len(each.rows) for each in new]
        for probe in new:
            survey.each([probe], find_paging)
            survey.each([probe], complete)
        done += new
        if before == [len(each.rows) for each in new]:
            break
    if survey.large:
        _keep(survey, lambda each: _why_unused(survey, each))
        probes = [each for each in probes if each.name in survey.probes]
        yield Finding(("sources", source, "include"), list(survey.probes), "the operations that were understood")
    sampled = [each for each in survey.sampled if not each.settled]
    survey.each(sampled, confirm_required)
    for probe in (each for each in probes if len(each.period) == 1):
        probe.period = period_of(probe)
    survey.each(probes, examine_period)
    survey.each(sampled, sample_more)
    survey.each(probes, link_others)
    survey.each(sampled, examine_kinds)
    listings = _needed(find_listings(survey)) if survey.large else find_listings(survey)
    survey.each(probes, examine_shape)
    survey.each(probes, declared_links)
    survey.each(probes, partial(examine_codes, listings=listings))
    for probe in survey.probes.values():
        yield from paging_of(probe, source)
    for listing in listings:
        yield from describe(survey, listing, listings)
    for probe in survey.probes.values():
        yield from probe.findings
    yield from describe_fields(survey, listings)


def _keep(survey: Survey, reason: Callable[[Probe], str]) -> None:
    survey.left |= {
        name: why for name, each in survey.probes.items() if name not in survey.named and (why := reason(each))
    }
    survey.probes = {name: each for name, each in survey.probes.items() if name not in survey.left}


def _set_aside(survey: Survey, tree: Tree) -> None:
    """What is neither a table nor a write to one is tried further only if it takes a period or a text."""
    homes = {blank(each.probe.operation.path) for each in tree.branches}
    words = [each.words[-1:] for each in tree.branches if each.items]

    def reason(probe: Probe) -> str:
        path = probe.operation.path
        if probe.settled or probe.name in tree.left:
            return tree.left.get(probe.name, "")
        if not probe.reads:
            at = tree.address(probe)
            return "" if at or ("{" not in path and blank(path) in homes) else "a write to what no table lists"
        if probe.failure:
            return why_unseen(survey, probe)
        if probe.operation.method not in SAFE_METHODS:
            return "gives no list of records"
        if len(probe.period) == 2 and ("{" not in path or set(probe.period) & set(probe.tool.required)):
            return "" if not any(akin(probe.nouns[:1], each) for each in words) else "a table holds what it gives"
        if not probe.tool.required and path.strip("/").count("/") < _SHALLOW:
            return "" if not any(akin(probe.nouns, each) for each in words) else "a table holds what it gives"
        if tree.address(probe) and path.rstrip("/").endswith("}"):
            return "a table holds what it gives"
        return "" if "{" not in path and probe.tool.required else "gives no list of records"

    _keep(survey, reason)


def _needed(listings: list[Listing]) -> list[Listing]:
    """A catalogue is read before the first answer, so a large API has only those that a call cannot do without."""
    needed = [each for each in listings if any(name in probe.tool.required for probe, name in each.takers)]
    for listing in reversed(listings):
        needed += [listing.parent] if listing in needed and listing.parent else []
    return [each for each in listings if each in needed]


def _why_unused(survey: Survey, probe: Probe) -> str:
    return "" if probe.settled or probe.rows or not probe.reads else why_unseen(survey, probe)


def _settle_writes(probe: Probe, declared: bool | None) -> None:
    operation = probe.operation
    if operation.writes and operation.method in SAFE_METHODS:
        probe.note(("writes",), True, "a GET, but its name or description says that it changes something", doubt=True)
    elif operation.searches:
        probe.note(("writes",), False, "a POST, but its name and description say that it only searches", doubt=True)
    elif operation.method == "POST" and effect_of(probe.name, operation.description) is Effect.READS:
        probe.note((), None, "a POST, so taken for a write. If it only reads, add writes = false", doubt=True)
    if declared is not None:
        probe.declare(writes=declared)

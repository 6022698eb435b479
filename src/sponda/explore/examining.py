"""The order in which an API is examined."""

from collections.abc import Iterator, Mapping

from sponda.explore.catalogues import describe
from sponda.explore.codes import examine_codes
from sponda.explore.dates import period_of
from sponda.explore.fields import describe_fields
from sponda.explore.findings import Finding
from sponda.explore.kinds import examine_kinds
from sponda.explore.links import confirm_required, link_others, sample_more
from sponda.explore.listings import complete, find_listings
from sponda.explore.pages import find_paging
from sponda.explore.periods import examine_period
from sponda.explore.sampling import sample
from sponda.explore.shapes import declared_links, examine_shape, paging_of
from sponda.explore.survey import Probe, Survey
from sponda.explore.watching import Watch
from sponda.tools.effects import Effect, effect_of
from sponda.tools.openapi.operation import SAFE_METHODS

_ROUNDS = 2


def examine(survey: Survey, source: str, writes: Mapping[str, bool]) -> Iterator[Finding]:
    """What matters most comes first, in case the budget runs out. `writes` holds what the toolkit already declares."""
    probes = list(survey.probes.values())
    for probe in probes:
        _settle_writes(probe, writes.get(probe.name))
        probe.period = period_of(probe)
    survey.caller.on_reply = Watch(survey, trusted=writes.keys()).after
    done: list[Probe] = []
    # The codes that an operation takes may be on a later page of a listing, or under another parent.
    for _ in range(_ROUNDS):
        sample(survey)
        new = sorted((each for each in survey.sampled if each not in done), key=lambda each: len(each.tool.required))
        before = [len(each.rows) for each in new]
        for probe in new:
            find_paging(survey, probe)
            complete(survey, probe)
        done += new
        if before == [len(each.rows) for each in new]:
            break
    for probe in survey.sampled:
        confirm_required(survey, probe)
    for probe in probes:
        probe.period = period_of(probe) if len(probe.period) == 1 else probe.period
        examine_period(survey, probe)
    for probe in survey.sampled:
        sample_more(survey, probe)
    for probe in probes:
        link_others(survey, probe)
    for probe in survey.sampled:
        examine_kinds(survey, probe)
    listings = find_listings(survey)
    for probe in probes:
        examine_shape(survey, probe)
        declared_links(survey, probe)
        examine_codes(survey, probe, listings)
        yield from paging_of(probe, source)
    for listing in listings:
        yield from describe(survey, listing, listings)
    for probe in probes:
        yield from probe.findings
    yield from describe_fields(survey, listings)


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

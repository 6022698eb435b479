"""An answer's data as JSON, for clients that draw tables, charts and buttons."""

from collections.abc import Sequence
from dataclasses import asdict

from sponda.answers.answer import Section
from sponda.answers.chart import MOST_POINTS, chart_across, charts_of
from sponda.answers.parts import parts_of
from sponda.lang.approval import MOST_SHOWN, how_many_more, preview_lines, say, visible
from sponda.results.analyse import quantities
from sponda.results.artifact import Digest
from sponda.results.kept import is_kept
from sponda.schema import Json
from sponda.server.assistant.agent import Served
from sponda.server.assistant.approval import Proposal
from sponda.server.assistant.approval_words import heading, in_words
from sponda.server.assistant.table import plain, table_of
from sponda.tools.tool import Call


def extra_of(served: Served) -> Json:
    answer, trace = served.answer, served.answer.trace
    whole = served.digests if trace.path in ("direct", "planned") and not (answer.failed or served.proposal) else ()
    sides = chart_across(whole)
    return {
        "lang": answer.lang,
        "failed": answer.failed,
        "sections": [_section(*pair, alone=not sides) for pair in zip(answer.sections, served.digests, strict=True)],
        "chart": sides and plain(asdict(sides)),
        "parts": [plain(asdict(each)) for each in parts_of(whole)],
        "asked": served.asked,
        "afresh": served.afresh,
        "confirmed": served.confirmed,
        "withheld": _writes(served.withheld),
        "choices": list(answer.choices),
        "approval": served.proposal and _approval(served.proposal),
        "trace": {
            "intent": trace.intent,
            "path": trace.path,
            "calls": list(map(str, trace.calls)),
            "seconds": round(trace.seconds, 3),
            "events": [{"stage": event.stage, "text": event.text} for event in trace.events],
        },
    }


def _writes(calls: Sequence[Call]) -> list[Json]:
    return [
        {"preview": "\n".join(preview_lines(each)) or in_words(each), "call": visible(str(each))}
        for each in calls[:MOST_SHOWN]
    ]


def _approval(proposal: Proposal) -> Json:
    calls, lang = proposal.calls, proposal.lang
    return {
        "heading": heading(lang, calls),
        "writes": _writes(calls),
        "total": len(calls),
        "more": how_many_more(lang, calls),
        "yes": say(lang, "yes"),
        "no": say(lang, "no"),
    }


def _section(section: Section, digest: Digest, *, alone: bool) -> Json:
    charts = charts_of(digest)
    # A plot of a part would pass for the whole, and one for each side would be compared on different scales.
    is_whole = alone and len(section.series) <= MOST_POINTS and not digest.artifact.partial
    return {
        "headline": section.headline,
        "text": section.text,
        "columns": list(section.columns),
        "rows": list(map(list, section.rows)),
        "notes": list(section.notes),
        "series": plain(section.series) if is_whole and not charts and _may_plot(digest) else [],
        "charts": [plain(asdict(each)) for each in charts],
        "table": table_of(digest),
    }


def _may_plot(digest: Digest) -> bool:
    """Whether the plotted field is kept: that of the answer's figure, or else the first quantity."""
    if not digest.tool.settings.keep:
        return True
    names = quantities(digest, digest.artifact.rows)
    plotted = [*(fact.field for fact in digest.facts if fact.field in names), *names][:1]
    return all(is_kept(digest.toolkit, digest.tool.name, name) for name in plotted)

"""An answer's data as JSON, for clients that draw tables, plots and buttons."""

import math
from collections.abc import Mapping
from datetime import date, time, timedelta
from typing import Any

from sponda.answers.answer import Section
from sponda.lang.approval import MOST_SHOWN, how_many_more, preview_lines, say, visible
from sponda.results.analyse import quantities
from sponda.results.artifact import Digest
from sponda.results.kept import is_kept
from sponda.schema import Json
from sponda.server.assistant.agent import Served
from sponda.server.assistant.approval import Proposal
from sponda.server.assistant.approval_words import heading
from sponda.server.assistant.table import source_of

MOST_ROWS = 10_000
_EXACT_IN_JAVASCRIPT = 2**53


def extra_of(served: Served) -> Json:
    answer, trace = served.answer, served.answer.trace
    return {
        "lang": answer.lang,
        "failed": answer.failed,
        "sections": [_section(*pair) for pair in zip(answer.sections, served.digests, strict=True)],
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


def _approval(proposal: Proposal) -> Json:
    calls, lang = proposal.calls, proposal.lang
    shown = ({"preview": "\n".join(preview_lines(each)), "call": visible(str(each))} for each in calls[:MOST_SHOWN])
    return {
        "heading": heading(lang, calls),
        "writes": list(shown),
        "total": len(calls),
        "more": how_many_more(lang, calls),
        "yes": say(lang, "yes"),
        "no": say(lang, "no"),
    }


def _section(section: Section, digest: Digest) -> Json:
    names, rows = source_of(digest)
    return {
        "headline": section.headline,
        "text": section.text,
        "columns": list(section.columns),
        "rows": list(map(list, section.rows)),
        "notes": list(section.notes),
        # A plot of a part would pass for the whole.
        "series": _plain(section.series) if len(section.series) <= MOST_ROWS and _may_plot(digest) else [],
        "table": {
            "columns": names,
            "rows": [[_plain(row.get(name)) for name in names] for row in rows[:MOST_ROWS]],
            "total": len(rows),
        },
    }


def _may_plot(digest: Digest) -> bool:
    """Whether the plotted field is kept: that of the answer's figure, or else the first quantity."""
    if not digest.tool.settings.keep:
        return True
    names = quantities(digest, digest.artifact.rows)
    plotted = [*(fact.field for fact in digest.facts if fact.field in names), *names][:1]
    return all(is_kept(digest.toolkit, digest.tool.name, name) for name in plotted)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int):
        return value if abs(value) <= _EXACT_IN_JAVASCRIPT else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return value.total_seconds() if isinstance(value, timedelta) else str(value)

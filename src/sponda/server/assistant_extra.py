"""An answer's data as JSON, for clients that draw tables, plots and buttons."""

import math
from collections.abc import Mapping
from datetime import date, time, timedelta
from typing import Any

from sponda.answers.answer import Answer, Section
from sponda.results.artifact import Artifact
from sponda.results.rows import fields_of
from sponda.schema import Json
from sponda.server.approval_words import say, visible
from sponda.tools.tool import Call

MOST_ROWS = 10_000
_AS_THEY_ARE = (str, int)


def extra_of(answer: Answer, proposed: Call | None) -> Json:
    trace, lang = answer.trace, answer.lang
    # The artifacts of lookups come first, and have no section.
    artifacts = answer.artifacts[len(answer.artifacts) - len(answer.sections) :]
    return {
        "lang": lang,
        "failed": answer.failed,
        "sections": [_section(*pair) for pair in zip(answer.sections, artifacts, strict=True)],
        "choices": list(answer.choices),
        "approval": proposed
        and {
            "call": visible(str(proposed)),
            "preview": proposed.preview,
            "yes": say(lang, "yes"),
            "no": say(lang, "no"),
        },
        "trace": {
            "intent": trace.intent,
            "path": trace.path,
            "calls": list(map(str, trace.calls)),
            "seconds": round(trace.seconds, 3),
            "events": [{"stage": event.stage, "text": event.text} for event in trace.events],
        },
    }


def _section(section: Section, artifact: Artifact) -> Json:
    rows = artifact.rows[:MOST_ROWS]
    names = list(fields_of(rows))
    return {
        "headline": section.headline,
        "text": section.text,
        "columns": list(section.columns),
        "rows": list(map(list, section.rows)),
        "notes": list(section.notes),
        # A plot of a part would pass for the whole.
        "series": _plain(section.series) if len(section.series) <= MOST_ROWS else [],
        "table": {
            "columns": names,
            "rows": [[_plain(row.get(name)) for name in names] for row in rows],
            "total": len(artifact.rows),
        },
    }


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, _AS_THEY_ARE):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return value.total_seconds() if isinstance(value, timedelta) else str(value)

"""What the server tells about each chat request: metrics, a log line and a span. Users' text only on demand."""

import json
import logging
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from secrets import token_hex

from opentelemetry import propagate, trace
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from sponda.schema import Json
from sponda.server.protocol import ChatRequest, Completion

LOG = logging.getLogger("sponda.server")
TRACER = trace.get_tracer("sponda")  # does nothing until an OpenTelemetry SDK is set up

_SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = ours = CollectorRegistry()
        ProcessCollector(registry=ours)
        self.requests = Counter("sponda_requests", "Chat requests ended.", ["backend", "status"], registry=ours)
        self.seconds = Histogram("sponda_request_seconds", "Their time.", ["backend"], buckets=_SECONDS, registry=ours)
        self.tokens = Counter("sponda_tokens", "Tokens that the model read and wrote.", ["kind"], registry=ours)
        self.calls = Counter("sponda_tool_calls", "Calls handed to clients.", registry=ours)
        self.denied = Counter("sponda_denied", "Requests refused for Host, Origin or key.", ["code"], registry=ours)
        self.open = Gauge("sponda_requests_open", "Chat requests in progress.", registry=ours)
        self.generating = Gauge("sponda_generations_running", "Generations in progress.", registry=ours)
        self.waiting = Gauge("sponda_generations_waiting", "Generations in the queue.", registry=ours)
        self.waited = Histogram("sponda_queue_seconds", "Time in the queue.", buckets=_SECONDS, registry=ours)


@dataclass
class Visit:
    """One chat request, filled in as it goes. Until it has been answered, its status is 499: the client left."""

    id: str
    backend: str = "none"
    status: int = 499
    code: str | None = None
    request: ChatRequest | None = None
    completion: Completion | None = None
    error: Exception | None = None


@contextmanager
def watched(metrics: Metrics, headers: Mapping[str, str], prefix: str, *, log_text: bool) -> Iterator[Visit]:
    visit, start = Visit(prefix + token_hex(12)), time.perf_counter()
    parent = propagate.extract(headers)
    with TRACER.start_as_current_span("chat", parent, trace.SpanKind.SERVER) as span, metrics.open.track_inprogress():
        try:
            yield visit
        finally:
            seconds, facts = time.perf_counter() - start, _facts(visit)
            _count(metrics, visit, seconds)
            span.set_attributes({f"sponda.{name}": value for name, value in facts.items()})
            if visit.status >= 500:
                span.set_status(trace.StatusCode.ERROR)
            log("chat", **facts, seconds=round(seconds, 4), **(_texts(visit) if log_text else {}))


def log(event: str, **facts: object) -> None:
    LOG.info(event, extra={"facts": facts})


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"time": moment, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        error = _described(record.exc_info[1]) if record.exc_info and record.exc_info[1] else {}
        return json.dumps(line | getattr(record, "facts", {}) | error)


def _count(metrics: Metrics, visit: Visit, seconds: float) -> None:
    metrics.requests.labels(visit.backend, visit.status).inc()
    metrics.seconds.labels(visit.backend).observe(seconds)
    if done := visit.completion:
        metrics.tokens.labels("prompt").inc(done.usage.prompt_tokens)
        metrics.tokens.labels("completion").inc(done.usage.completion_tokens)
        metrics.calls.inc(len(done.calls))


def _facts(visit: Visit) -> Json:
    facts: Json = {"id": visit.id, "backend": visit.backend, "status": visit.status}
    if asked := visit.request:
        facts |= {"messages": len(asked.messages), "tools": len(asked.tools), "stream": asked.stream}
    if done := visit.completion:
        facts |= {"finish_reason": done.finish_reason, "calls": len(done.calls), **vars(done.usage)}
    if visit.code:
        facts["code"] = visit.code
    return facts | (_described(visit.error) if visit.error and visit.status == 500 else {})


def _described(error: BaseException) -> Json:
    """Without the error's message, which may quote the user."""
    frames = traceback.extract_tb(error.__traceback__)
    return {"exception": type(error).__name__, "frames": [f"{each.filename}:{each.lineno}" for each in frames]}


def _texts(visit: Visit) -> Json:
    texts: Json = {"asked": visit.request.messages[-1].content} if visit.request else {}
    if done := visit.completion:
        texts |= {"answered": done.text, "called": list(map(str, done.calls))}
    return texts | ({"error": str(visit.error)} if visit.error else {})

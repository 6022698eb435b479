import json
from contextlib import suppress

import openai
import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from sponda.errors import SpondaError
from sponda.models import Reply, Usage
from sponda.server import queue, watching


@pytest.fixture
def logged(caplog):
    caplog.set_level("INFO", "sponda.server")
    return lambda: [watching.JsonLines().format(each) for each in caplog.records if each.name == "sponda.server"]


@pytest.mark.parametrize("log_text", [False, True])
@pytest.mark.parametrize("line", ["Hi, Beatrice", SpondaError("Beatrice"), KeyError("Beatrice")])
def test_the_log_holds_users_text_only_on_demand(served, logged, until, line, log_text):
    with suppress(openai.InternalServerError):
        served([line], log_text=log_text).ask("I am Beatrice")
    until(logged)
    assert logged()[0].count("Beatrice") == 2 * log_text
    assert json.loads(logged()[0])["backend"] == "model"


def test_requests_and_tokens_are_counted(served, logged, until):
    server = served([Reply("Hi", Usage(7, 3))])
    identifier = server.ask()._request_id
    until(logged)
    lines = server.http.get("/metrics").text.splitlines()
    assert 'sponda_requests_total{backend="model",status="200"} 1.0' in lines
    assert 'sponda_tokens_total{kind="prompt"} 7.0' in lines
    assert json.loads(logged()[0])["id"] == identifier


def test_spans_join_the_callers_trace_and_hold_no_text(served, until, monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    for module in (watching, queue):
        monkeypatch.setattr(module, "TRACER", provider.get_tracer("test"))
    with pytest.raises(openai.InternalServerError):
        served([SpondaError("Beatrice")]).ask("Beatrice", extra_headers={"traceparent": f"00-{7:032}-{8:016}-01"})
    until(lambda: len(exporter.get_finished_spans()) == 2)
    generation, chat = exporter.get_finished_spans()
    assert (chat.context.trace_id, generation.parent.span_id) == (7, chat.context.span_id)
    assert not chat.status.is_ok
    assert "Beatrice" not in generation.to_json() + chat.to_json()

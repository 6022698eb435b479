"""A clock, toolkits from three trades, and short ways to reach an agent, a guard and the result steps."""

import json
import signal
import time
from datetime import date, datetime, timedelta
from types import SimpleNamespace
from typing import Literal

import pytest
from pydantic import BaseModel

from sponda import Agent, Toolkit
from sponda.answers.focus import focus
from sponda.guards import Context
from sponda.guards.result import result
from sponda.lang.voice import Voice
from sponda.lang.words import split
from sponda.models import ScriptedModel
from sponda.models.encoder import shared_encoder
from sponda.results import BUILT_IN, STEPS, Artifact, Digest
from sponda.results.artifact import Question, frozen
from sponda.results.rows import tabulate
from sponda.routing.binding import Draft
from sponda.tools.tool import Call
from sponda.turn import Checked, Final, finish
from sponda.turn.state.course import End

NOW = datetime(2025, 3, 12, 10)


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the programs that the tests start and interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _own_state_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture
def logged(tmp_path):
    """Reads the log of writes at `logged.path`: one key of each line."""

    def read(key="outcome"):
        return [json.loads(line)[key] for line in read.path.read_text().splitlines()]

    read.path = tmp_path / "log" / "writes.jsonl"
    return read


@pytest.fixture
def order(fleet, ran, monkeypatch):
    """Every message is an order to `fleet` that locks `order.vans`, with no model. Locking `order.stuck` fails."""

    def lock_van(van: str):
        """Lock the doors of a van."""
        ran.append(van)
        if van == order.stuck:
            raise TimeoutError
        return {"doors": "locked"}

    async def next_move(turn, model, options):
        if turn.record.calls or turn.trace.events[-1].stage == "order":
            return Final(*finish(turn))
        turn.course, turn.end, turn.tabular = turn.course.needing(), End(order.path), None
        turn.trace.note("order", "planned")
        calls = [Call("lock_van", {"van": van}, f"Lock {van}: {order.doors} → locked") for van in order.vans]
        return [Checked(call, fleet.tools["lock_van"], Draft(call, turn.heard.question)) for call in calls]

    order = SimpleNamespace(vans=["V-1", "V-2", "V-3"], stuck="", doors="open", path="direct")
    fleet.add(lock_van, writes=True, examples=["Lock the vans"])
    monkeypatch.setattr("sponda.turn.runner.next_move", next_move)
    return order


@pytest.fixture(scope="session")
def now():
    return NOW


@pytest.fixture
def agent():
    """An agent whose model follows `script`. A pair in it is a call. With none, asking the model fails the test."""

    def make(toolkit, *script, **options):
        lines = [{"name": line[0], "arguments": line[1]} if isinstance(line, tuple) else line for line in script]
        make.model = ScriptedModel(lines)
        return Agent(toolkit, make.model, **{"now": NOW} | options)

    return make


@pytest.fixture
def context():
    def make(toolkit, name, catalogues=None, **rest):
        return Context(toolkit.tools[name], toolkit, catalogues or {}, Voice("en"), NOW, **rest)

    return make


@pytest.fixture
def report():
    """A toolkit of one tool, `report`, for tests that hand its result straight to the steps."""

    def report():
        """The report."""

    return Toolkit([report])


@pytest.fixture
def digest(report):
    """`data` after the steps, as the result of `report` for a question whose kind is already known."""

    def make(data, text="", kind="list", *, steps=STEPS, lang="en", catalogues=None, name="report", **settings):
        report.configure(name, **settings)
        header, rows = tabulate(frozen(data))
        artifact = Artifact(Call(name), frozen(data), NOW, header, tuple(rows))
        question = Question(text, Voice(lang), NOW, {kind: 1.0}, tuple(split(text)))
        start = Digest(artifact, question, report.tools[name], report, catalogues or {}, shared_encoder())
        return result(start, [(BUILT_IN | {"focus": focus})[step] for step in steps])

    return make


class Trip(BaseModel):
    start: datetime
    km: float | None
    driver: str


@pytest.fixture
def ran():
    """What the tools of `fleet` and `shop` were called with."""
    return []


@pytest.fixture
def fleet(ran):
    """Has a catalogue, examples, an async tool, a Pydantic result and a write."""

    async def get_trips(van: str, start: datetime, end: datetime) -> list[Trip]:
        """Trips that a van made in a period."""
        ran.append((van, start, end))
        legs = [(10, "Ada"), (None, "Bruno"), (30, "Ada")]
        return [Trip(start=start + timedelta(hours=at), km=km, driver=who) for at, (km, who) in enumerate(legs)]

    def get_fuel(van: str):
        """Current fuel level of a van."""
        ran.append(van)
        return {"litres": 41.5}

    def book_service(van: str, day: date):
        """Book a van into the garage."""
        ran.append((van, day))
        return {"booking": "B-7"}

    kit = Toolkit()
    trips = ["How many trips did Blue Transit make yesterday?", "List last week's trips of Red Ducato"]
    kit.add(get_trips, noun={"en": ("trip", "trips")}, examples=trips)
    kit.add(get_fuel, examples=["What is the fuel level of Red Ducato?"])
    kit.add(book_service, writes=True, prefer="future", examples=["Book Blue Transit into the garage tomorrow"])
    kit.catalogue("van", [{"code": "V-1", "name": "Blue Transit"}, {"code": "V-2", "name": "Red Ducato"}])
    return kit


@pytest.fixture
def shop(ran):
    """Plain functions, with nothing declared."""

    def find_customer(name: str):
        """Find a customer by name."""
        ran.append(name)
        return [{"customer_id": "C-17", "name": "Ada Rossi"}]

    def list_orders(customer_id: str, status: Literal["open", "shipped"] | None = None):
        """List the orders of a customer."""
        ran.append(customer_id)
        return [{"order": "O-1", "status": "open"}, {"order": "O-2", "status": "shipped"}]

    def returns_policy():
        """Show the returns policy."""
        return "Goods may be returned within 30 days. " * 3

    return Toolkit([find_customer, list_orders, returns_policy])


@pytest.fixture
def in_rome(monkeypatch):
    """The machine's clock is in a zone that has daylight saving."""
    if not hasattr(time, "tzset"):
        pytest.skip("the zone cannot be set")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()

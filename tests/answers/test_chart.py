from datetime import datetime, timedelta

import pytest

from sponda import Toolkit
from sponda.blocking import wait_for
from sponda.models import Message, ScriptedModel
from sponda.server.assistant import Assistant
from sponda.server.protocol import ChatRequest
from sponda.tools.partial import Partial
from sponda.tools.tool import Tool

SALES = [
    {"id": at, "shop": ("North", "South")[at % 2], "amount": at, "currency": ("EUR", "USD")[at > 60]}
    | {"placed": datetime(2025, 1, 1) + timedelta(days=at)}
    for at in range(80)
]


@pytest.fixture
def extra(now):
    def ask(question, rows=SALES):
        def list_sales():
            """List the sales."""
            return rows

        kit = Toolkit([list_sales])
        kit.field("amount", unit_field="currency")
        assistant = Assistant(kit, ScriptedModel([]), now=now)
        return wait_for(assistant.reply(ChatRequest((Message("user", question),)))).extra

    return ask


@pytest.mark.parametrize(
    ("question", "drawn"),
    [
        ("How many sales by shop?", [("bars", [40, 40])]),
        ("How many sales per month?", [("line", [31, 28, 21])]),
        ("Total amount of the sales in EUR by shop", [("bars", [930, 900])]),
        ("Total amount of the sales by shop", []),
        ("Total amount of the sales", []),
        ("How many sales?", []),
        ("List the sales", []),
    ],
)
def test_the_chart_fits_the_result_and_never_mixes_units(extra, question, drawn):
    charts = extra(question)["sections"][0]["charts"]
    assert [(each["kind"], [point["value"] for point in each["points"]]) for each in charts] == drawn


def test_a_series_that_was_read_in_part_is_not_drawn(now):
    def plotted(wrap):
        async def levels(arguments):
            return wrap([{"time": f"2025-03-11T0{at}:00", "level": at + 0.5} for at in range(9)])

        period = {name: {"type": "string", "format": "date-time"} for name in ("start", "end")}
        parameters = {"type": "object", "properties": period, "required": list(period)}
        tool = Tool("get_level", "The level of the tank over a period.", parameters, levels)
        assistant = Assistant(Toolkit([tool]), ScriptedModel([]), now=now)
        reply = wait_for(assistant.reply(ChatRequest((Message("user", "The level of the tank yesterday"),))))
        return [point for each in reply.extra["sections"] for point in each["series"]]

    assert (len(plotted(list)), plotted(Partial)) == (9, [])

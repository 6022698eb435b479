from datetime import datetime

import pytest

from sponda import SpondaError, Toolkit, tool
from sponda.period import Period


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda kit: kit.configure("get_trip"), "Did you mean get_trips?"),
        (lambda kit: kit.configure("get_trips", windw="P1D"), "Did you mean window?"),
        (lambda kit: kit.configure("get_trips", budget=1), "get_trips: budget: "),
        (lambda kit: kit.configure("get_trips", period=("begin", "end")), "no such parameter: begin"),
        (lambda kit: kit.configure("get_fuel", window="P1D"), "a window needs two date parameters"),
        (lambda kit: kit.field("km", units="km"), "Did you mean unit?"),
        (lambda kit: kit.catalogue("car", [], parameters=["vann"]), "Did you mean van?"),
        (lambda kit: kit.catalogue("car", [], parent="depot"), "no such parent catalogue"),
        (lambda kit: kit.catalogue("car", "list_cars"), "no such tool"),
        (lambda kit: kit.catalogue("car", "book_service"), "book_service writes"),
        (lambda kit: kit.enricher("get_fule"), "Did you mean get_fuel?"),
        (lambda kit: kit.add(kit.tools["get_fuel"]), "Two tools are named get_fuel"),
        (lambda kit: kit.add(42), "cannot be a tool"),
    ],
)
def test_a_mistake_in_a_declaration_is_named_at_once(fleet, mistake, message):
    with pytest.raises(SpondaError) as raised:
        mistake(fleet)
    assert message in str(raised.value)


def test_adding_a_function_leaves_it_callable():
    assert Toolkit().add(lambda: 1)() == 1


def test_settings_accumulate():
    @tool(writes=True)
    def pay(): ...

    kit = Toolkit([pay])
    kit.configure("pay", timeout=5)
    assert (kit.tools["pay"].settings.writes, kit.tools["pay"].settings.timeout) == (True, 5)


def test_an_identifier_is_supplied_by_the_read_named_after_it_unless_declared(shop):
    assert shop.suppliers(shop.tools["list_orders"], "customer_id") == ["find_customer"]
    shop.configure("list_orders", suppliers={"customer_id": []})
    assert shop.suppliers(shop.tools["list_orders"], "customer_id") == []


@pytest.mark.parametrize("end", [datetime(2025, 1, 12, 10), datetime(2025, 2, 1)])
@pytest.mark.parametrize(("included", "last"), [(True, "2025-01"), (False, "2025-02")])
def test_a_month_is_written_and_read_back_whether_or_not_the_end_is_included(fleet, now, end, included, last):
    monthly = fleet.tools["get_trips"].configured(date_format="%Y-%m", end_included=included)
    arguments = monthly.write_period(Period(datetime(2025, 1, 1), end))
    assert arguments == {"start": "2025-01", "end": last}
    assert monthly.read_period(arguments, now) == Period(datetime(2025, 1, 1), datetime(2025, 2, 1))

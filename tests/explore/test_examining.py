import threading
from datetime import datetime

import pytest

from sponda import Toolkit
from sponda.demo.plant import Server


@pytest.fixture
def found(library, explore):
    return explore(library.url)


def test_a_paged_listing_becomes_a_catalogue_with_every_parameter_that_takes_its_codes(found, out):
    kiosk = found["catalogues"]["kiosk"]
    assert (kiosk["source"], kiosk["code"], kiosk["name"]) == ("kiosks", "ref", "label")
    assert sorted(kiosk["parameters"]) == ["at", "unit"]
    assert "12 entries seen" in out.read_text()
    assert found["sources"]["api"]["paging"]["kiosks"] == {"style": "offset", "parameter": "offset"}


def test_a_field_that_holds_another_listings_code_makes_it_the_parent(found):
    assert found["catalogues"][found["catalogues"]["kiosk"]["parent"]]["source"] == "branches"


def test_a_placeholder_that_means_two_things_gets_two_names(found, out):
    kit = Toolkit.load(out)
    assert kit.catalogues[kit.catalogue_of("branch_id")][0] == "branches"
    assert kit.tools["loan"].required == ["loan_id"]
    assert kit.catalogue_of("loan_id") is None


def test_an_undocumented_format_end_and_window_are_found_by_trying(found):
    loans, climate = found["tools"]["loans"], found["tools"]["climate"]
    assert loans["period"] == ["since", "until"]
    assert (loans["date_format"], loans["end_included"], loans["window"]) == ("%m/%d/%Y", False, "20d")
    assert (climate["date_format"], climate["end_included"], climate.get("window")) == ("%s", True, None)


def test_values_in_use_and_their_meanings_are_kept_for_the_tool(found):
    loans = found["tools"]["loans"]
    assert loans["parameters"]["state"]["enum"] == ["open", "returned"]
    assert loans["codes"] == {"kind": {"B": "Book", "D": "Disc", "M": "Map"}}


def test_an_identifier_outside_any_catalogue_gets_a_pattern_and_a_supplier(found):
    loan = found["tools"]["loan"]
    assert loan["parameters"]["loan_id"]["pattern"] == r"^LN\d{7}$"
    assert loan["suppliers"] == {"loan_id": ["loans"]}


def test_shapes_and_fields_are_described(found):
    shapes = {name: found["tools"][name]["shapes"] for name in ("loans", "loan", "climate")}
    assert shapes == {"loans": ["records"], "loan": ["record"], "climate": ["measurements"]}
    fields = found["fields"]
    assert fields["fee"]["unit_field"] == "currency"
    assert (fields["temp_c"]["unit"], fields["temp_c"]["additive"]) == ("°C", False)
    assert fields["phone"] == {"text": True}
    assert fields["out"] == {"date_format": "%m/%d/%Y %H:%M"}


def test_traps_are_noted_and_records_stay_out_of_every_file(found, out):
    assert "an unknown unit is answered with 200 and no rows" in out.read_text()
    written = "".join(path.read_text() for path in out.parent.iterdir())
    assert not [text for text in ("Secret Reader", "Harbour", "K-001", "LN25", "55512") if text in written]


def test_no_write_is_called_nor_a_get_that_is_named_like_one(found, library):
    assert {method for method, _ in library.requests} == {"GET"}
    assert ("GET", "/reset") not in library.requests
    assert found["tools"]["reset_all"]["writes"] is True


def test_an_error_sent_with_200_is_not_taken_for_a_record(library, explore):
    honest = library.answer
    library.answer = lambda path, query: (200, honest(path, query)[1])
    assert explore(library.url)["tools"]["loans"]["window"] == "20d"


def test_the_plant_is_learnt_although_its_clock_is_months_behind(explore):
    with Server(0, datetime(2026, 2, 25, 14)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        found = explore(f"http://127.0.0.1:{server.server_port}/openapi.json", now=datetime(2026, 9, 1))
        server.shutdown()
    systems, devices = found["catalogues"].values()
    assert sorted(systems["parameters"]) == ["codice_sistema", "id_impianto", "sistema"]
    assert (devices["source"], found["catalogues"][devices["parent"]]) == ("list_devices", systems)
    tools = found["tools"]
    assert (tools["get_history"]["window"], tools["get_event_log"]["window"]) == ("7d", "31d")
    assert tools["get_history"]["shapes"] == ["on_off", "measurements"]
    assert tools["get_active_anomalies"]["codes"]["classe"]["T1"] == "communication fault"
    assert tools["get_maintenance"]["codes"]["classe"]["T1"] == "routine check"
    assert found["fields"]["unita"]["aliases"] == ["um"]

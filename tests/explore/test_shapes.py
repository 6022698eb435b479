import asyncio

import pytest

from sponda import Toolkit
from sponda.catalogues.listing import load_catalogue
from sponda.explore.meanings import plain_list

HALLS = {"H-1": "North", "H-2": "South"}
DESKS = {"D-11": "Window", "D-12": "Door", "D-21": "Window", "D-22": "Stairs"}
CARTS = {"C-1": "Red", "C-2": "Green", "C-3": "Blue"}


def answer(path, query):
    if path == "/setup":
        desks = {hall: [{"id": k, "name": v} for k, v in DESKS.items() if k[2] == hall[2]] for hall in HALLS}
        return 200, {
            "halls": [{"id": hall, "name": name, "desks": desks[hall]} for hall, name in HALLS.items()],
            "bookCarts": [{"id": k, "name": v, "keptIn": "North" if k < "C-3" else "South"} for k, v in CARTS.items()],
        }
    if path == "/cart" and query["cart_id"] in CARTS:
        return 200, {"load": 3}
    if query.get("desk_id") not in DESKS:
        return 404, {"error": "not found"}
    times = [f"{query['from']}T{hour:02}:00" for hour in range(9, 15)]
    if path == "/lamp":
        return 200, [{"at": at, "state": ("lit", "dark")[n % 2]} for n, at in enumerate(times)]
    return 200, {"at": times, "visitors": [3, 9, 4, 0, 2, 5], "kWh": [1.5, -999, 2, 1, 3, 1], "freeSeats": [7, 2] * 3}


def operation(name, **schemas):
    parameters = [
        {"name": key, "in": "query", "required": not each.keys() & {"enum", "oneOf"}, "schema": each}
        for key, each in schemas.items()
    ]
    return {"get": {"operationId": name, "parameters": parameters, "responses": {"200": {"description": "OK"}}}}


@pytest.fixture
def found(library, explore):
    text, day = {"type": "string"}, {"type": "string", "format": "date"}
    series = {"desk_id": text, "from": day, "to": day}
    side = {"type": "integer", "enum": [1, 2], "x-enum-varnames": ["FrontSide", "BackSide"]}
    zone = {"oneOf": [{"const": "Q", "title": "silent"}, {"const": "G", "title": "shared"}]}
    library.answer = answer
    library.document["paths"] = {
        "/setup": operation("setup"),
        "/cart": operation("cart", cart_id=text),
        "/use": operation("use", **series, side=side, zone=zone),
        "/lamp": operation("lamp", **series),
        "/permit": operation("permit", serial=text),
    }
    return explore(library.url)


def test_listings_that_share_a_reply_load_with_their_parents(found, out):
    kit, loaded = Toolkit.load(out), {}
    for name in kit.catalogues:
        loaded[name] = asyncio.run(load_catalogue(kit, name, loaded))
    assert [each.parent.code for each in loaded["desk"].entries.values()] == ["H-1", "H-1", "H-2", "H-2"]
    assert [each.parent.code for each in loaded["book_cart"].entries.values()] == ["H-1", "H-1", "H-2"]
    assert found["catalogues"]["book_cart"]["label"] == {"en": "book cart"}


def test_series_get_their_shapes_units_and_meanings(found, out):
    fields, tools = found["fields"], found["tools"]
    assert (tools["use"]["shapes"], tools["lamp"]["shapes"]) == (["measurements"], ["on_off"])
    assert fields["kWh"] == {"missing": ["-999"], "unit": "kWh", "additive": True}
    assert (fields["visitors"]["additive"], fields["freeSeats"]["additive"]) == (True, False)
    assert tools["use"]["codes"] == {
        "side": {"1": "front side", "2": "back side"},
        "zone": {"Q": "silent", "G": "shared"},
    }
    assert "DOUBT: not explored: answered 404 to every value tried for serial" in out.read_text()


@pytest.mark.parametrize(
    ("text", "values", "meanings"),
    [
        ("Month, day, week", ["D", "W", "M"], ["day", "week", "month"]),
        ("Filter by morning or evening shift.", ["AM", "PM"], ["morning", "evening"]),
        ("Sort order, optional", ["1", "2"], []),
        ("A, B or C", ["A", "B", "C"], []),
    ],
)
def test_a_plain_list_gives_meanings_and_prose_does_not(text, values, meanings):
    assert list(plain_list(text, values, "shift").values()) == meanings

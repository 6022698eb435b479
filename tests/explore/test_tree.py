"""A large API whose listings lie under one another, explored and then asked about with no edit."""

from datetime import datetime

import pytest

from sponda import Agent, Toolkit
from sponda.errors import SpondaError
from sponda.models import ScriptedModel
from sponda.turn.queries import fetching

NOW = datetime(2025, 3, 20, 10)
STAFF = [
    {"id": at, "login": login, "full_name": name, "api_token": f"secret-{at}", "avatar": f"http://pics/{at}"}
    for at, (login, name) in enumerate([("ada", "Ada Riva"), ("bo", "Bo Lund"), ("cy", "Cy Dunn")], 1)
]
HOTELS = [
    {"id": at, "name": name, "chain": {"id": 9, "login": "alpine"}, "stars": 2 + at}
    for at, name in enumerate(["edelweiss", "gentian", "larch"], 1)
]
TAGS = [
    {"id": at, "name": name, "colour": "red", "url": "http://t"}
    for at, name in enumerate(["leak", "urgent", "noise"], 1)
]


def repair(hotel, number):
    return {
        "id": 100 * hotel["id"] + number,
        "number": number,
        "url": f"http://api/hotels/alpine/{hotel['name']}/repairs/{number}",
        "title": f"Job {hotel['id']}-{number}",
        "user": STAFF[number % 3],
        "assignees": [STAFF[1], STAFF[2]] if number == 1 else [STAFF[1]] if number % 2 else None,
        "tags": [tag for tag in TAGS if number % (tag["id"] + 1) == 0],
        "state": "closed" if number % 4 == 0 else "open",
        "created_at": f"2025-0{1 + number % 2}-10T08:00:00Z",
        "closed_at": "2025-03-02T08:00:00Z" if number % 4 == 0 else "0001-01-01T00:00:00Z",
    }


REPAIRS = {
    each["name"]: [repair(each, at) for at in range(1, size + 1)] for each, size in zip(HOTELS, (12, 6, 3), strict=True)
}
INSPECTIONS = [{**repair(HOTELS[0], 13), "title": "Yearly inspection"}]


def answer(path, query):
    match path.strip("/").split("/"):
        case ["hotels", "search"]:
            return 200, {"ok": True, "data": HOTELS}
        case ["me", "hotels"]:
            return 200, HOTELS[:1]
        case ["users"]:
            return 200, STAFF
        case ["hotels", "alpine", name, "repairs"] if name in REPAIRS:
            kinds = {"repairs": REPAIRS[name], "inspections": INSPECTIONS if name == "edelweiss" else []}
            rows = kinds[query["type"]] if "type" in query else [*kinds["repairs"], *kinds["inspections"]]
            return 200, [row for row in rows if query.get("state", "open") in ("all", row["state"])]
        case ["hotels", "alpine", name, "cleaners"] if name in REPAIRS:
            return 200, STAFF[:2]
        case ["hotels", "alpine", _, "repairs", _, *_]:
            return 200, {"done": True}
    return 404, {"error": "not found"}


def operation(name, path, body=None, **query):
    given = [each.strip("{}") for each in path.split("/") if "{" in each]
    parameters = [
        {"name": each, "in": "path", "required": True, "schema": {"type": "integer" if each == "index" else "string"}}
        for each in given
    ]
    parameters += [{"name": each, "in": "query", "schema": {"type": "string", **more}} for each, more in query.items()]
    fields = {"type": "object", "properties": {each: {"type": "string"} for each in body or ()}}
    content = {"requestBody": {"content": {"application/json": {"schema": fields}}}} if body else {}
    return {"operationId": name, "parameters": parameters, **content}


def document():
    under = "/hotels/{chain}/{hotel}"
    one, states = f"{under}/repairs/{{index}}", {"enum": ["open", "closed", "all"]}
    listed = [
        ("get", "/hotels/search", "hotelSearch", {"q": {}}),
        ("get", "/me/hotels", "myListHotels", {}),
        ("get", "/users", "userList", {}),
        ("get", "/users/tokens", "userListTokens", {}),
        ("get", under, "hotelGet", {}),
        ("get", f"{under}/cleaners", "hotelListCleaners", {}),
        (
            "get",
            f"{under}/repairs",
            "repairListRepairs",
            {"state": states, "type": {"enum": ["repairs", "inspections"]}},
        ),
        ("get", one, "repairGetRepair", {}),
        ("post", one, "repairEditRepair", {"body": ["title", "state"]}),
        ("delete", one, "repairDelete", {}),
        ("post", f"{one}/notes", "repairCreateNote", {"body": ["text"]}),
        *(("get", f"/spare/{{a}}/{{b}}/part{at}", f"getSpare{at}", {}) for at in range(40)),
    ]
    paths = {}
    for method, path, name, more in listed:
        paths.setdefault(path, {})[method] = operation(name, path, **more)
    return {"openapi": "3.0.3", "info": {"title": "Innkeeper", "version": "1"}, "paths": paths}


@pytest.fixture
def hotels(library):
    library.answer, library.document = answer, document()
    return library


@pytest.fixture
def chat(hotels, explore, out):
    explore(hotels.url)
    hotels.requests.clear()
    return Agent(Toolkit.load(out), ScriptedModel([""] * 4), now=NOW, approve=lambda call: True).conversation()


def test_one_operation_is_chosen_for_each_thing_and_nothing_is_written(hotels, explore, out):
    found = explore(hotels.url)
    repairs = found["tools"]["repairListRepairs"]
    assert repairs["takes"] == {"chain": "hotelSearch.chain", "hotel": "hotelSearch.name"}
    assert repairs["fixed"] == {"state": "all", "type": "repairs"}
    assert found["tools"]["repairDelete"]["takes"]["index"] == "repairListRepairs.number"
    assert {"myListHotels", "userListTokens", "getSpare0"}.isdisjoint(found["sources"]["api"]["include"])
    assert {method for method, _ in hotels.requests} == {"GET"}
    assert "/users/tokens" not in [path for _, path in hotels.requests]
    assert "api_token" not in found["tools"]["userList"]["columns"]
    assert explore(hotels.url) == found
    assert (explore.outcome.problem, explore.outcome.changes.api) == ("", [])


def test_a_run_that_stops_early_takes_nothing_away(hotels, explore):
    found = explore(hotels.url)
    assert explore(hotels.url, budget=3) == found
    assert explore(hotels.url) == found


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("How many repairs are there in edelweiss?", ": 12 repairs"),
        ("How many repairs are there in Innkeeper?", ": 21 repairs"),
        ("How many repairs are not in gentian?", ": 15 repairs"),
        ("What share of the repairs are in gentian?", "28.57"),
        ("How many open urgent leaks are there in edelweiss?", ": 1 repair"),
        ("How many repairs in edelweiss are unassigned?", ": 6 repairs"),
        ("How many repairs are assigned to Cy Dunn?", ": 3 repairs"),
        ("How many repairs has Cy Dunn opened?", ": 7 repairs"),
        ("How many repairs were opened in edelweiss in January?", ": 6 repairs"),
        ("How many repairs in edelweiss were closed in March?", ": 3 repairs"),
        ("Who has the most repairs assigned in gentian?", "Bo Lund"),
        ("Who opened repair 2 in larch?", "Cy Dunn"),
        ("Break down the repairs in edelweiss by tag", "urgent · 4 repairs"),
    ],
)
def test_questions_are_answered_by_code(chat, question, said):
    answer = chat.ask(question)
    assert (answer.trace.path, said in answer.text) == ("direct", True), answer.text


def test_only_the_parents_that_are_asked_about_are_fetched_and_each_once(chat, hotels):
    assert ": 6 repairs" in chat.ask("How many repairs are there in gentian?").text
    assert ": 3 repairs" in chat.ask("and in larch?").text
    assert [path.split("/")[3] for _, path in hotels.requests if path.endswith("repairs")] == ["gentian", "larch"]


def test_with_too_many_parents_one_must_be_named(chat, monkeypatch):
    monkeypatch.setattr(fetching, "MOST_PARENTS", 2)
    assert "name the hotel" in chat.ask("How many repairs are there?").text
    assert "name the hotel" in chat.ask("How many repairs are not in larch?").text


def test_a_parent_that_cannot_be_read_gives_at_least(chat, hotels):
    hotels.answer = lambda path, query: (404, {}) if "larch" in path else answer(path, query)
    assert "at least 18" in chat.ask("How many repairs are there?").text


def test_a_row_under_several_parents_is_not_counted_twice(chat):
    assert chat.ask("How many cleaners are there?").trace.path == "ask"
    assert ": 2 cleaners" in chat.ask("How many cleaners are there in larch?").text


def writes(hotels):
    return [each for each in hotels.requests if each[0] != "GET"]


def test_one_word_fills_every_parameter_of_a_write(chat, hotels):
    assert chat.ask("Close repair 2").trace.path == "ask"
    call = chat.ask("gentian").trace.calls[-1]
    assert call.arguments == {"chain": "alpine", "hotel": "gentian", "index": 2, "state": "closed"}
    assert writes(hotels) == [("POST", "/hotels/alpine/gentian/repairs/2")]


@pytest.mark.parametrize(
    "turns", [["Remove the tag leak from repair 2 in larch"], ["What is the title of repair 2 in larch?", "Remove it"]]
)
def test_removing_a_part_of_a_record_never_deletes_the_record(chat, hotels, turns):
    for each in turns:
        chat.ask(each)
    assert [method for method, _ in writes(hotels) if method == "DELETE"] == []


def test_help_names_the_tables_and_gives_questions_that_are_answered(chat):
    first, second, _, *questions = chat.ask("What can I ask?").text.splitlines()
    assert "repairs" in first
    assert "repairs → hotels, users" in second
    assert len(set(questions)) >= 8
    assert {chat.ask(each.removeprefix("- ")).trace.path for each in questions} == {"direct"}


def test_a_default_that_hides_rows_is_found_in_a_small_api_too(library, explore, out):
    rows = [{"id": at, "name": f"Tool {at}", "status": "lent" if at % 3 else "lost"} for at in range(1, 10)]
    status = {"enum": ["lent", "lost"], "default": "lent"}
    library.document["paths"] = {"/tools": {"get": operation("list_tools", "/tools", status=status)}}
    library.answer = lambda _, query: (200, [row for row in rows if row["status"] == query.get("status", "lent")])
    assert explore(library.url)["tools"]["list_tools"]["fixed"] == {"status": ["lent", "lost"]}
    assert "9 tools" in Agent(Toolkit.load(out), ScriptedModel([])).ask("How many tools are there?").text


def test_a_total_that_was_proved_right_counts_a_listing_too_long_to_read(library, explore, out):
    library.document["paths"] = {"/kiosks": library.document["paths"]["/kiosks"]}
    assert explore(library.url)["tools"]["kiosks"]["counts"] is True
    out.write_text(out.read_text().replace("[sources.api]\n", "[sources.api]\nmost_pages = 1\n"))
    agent = Agent(Toolkit.load(out), ScriptedModel([]))
    assert agent.ask("How many kiosks are there?").text.endswith(": 12 kiosks.")


def test_an_operation_that_gives_something_unforeseen_does_not_stop_the_run(library, explore, out, monkeypatch):
    def broken(survey, probe):
        return {}["missing"] if probe.name == "kiosks" else None

    monkeypatch.setattr("sponda.explore.examining.examine_kinds", broken)
    assert explore(library.url)["tools"]["loans"]["window"] == "20d"
    assert "partly examined" in out.read_text()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"fixed": {"colour": 1}}, "no such parameter"),
        ({"hide": ["shop"]}, "is required"),
        ({"fixed": {"state": []}}, "no value"),
        ({"takes": {"shop": "list_bins.id"}}, "under itself"),
    ],
)
def test_a_mistake_in_these_settings_is_named(settings, message):
    def list_bins(shop: str, state: str = ""):
        return []

    with pytest.raises(SpondaError, match=message):
        kit = Toolkit()
        kit.add(list_bins, **settings)
        Agent(kit, ScriptedModel([]))

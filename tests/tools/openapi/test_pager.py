import asyncio
import json

import httpx
import pytest

from sponda.errors import SpondaError
from sponda.tools.error_body import ErrorBody
from sponda.tools.paging import pager
from sponda.tools.partial import Partial

ROWS = [{"n": n} for n in range(25)]


def taking(*names, **schemas):
    schemas = {name: {} for name in names} | schemas
    return {"parameters": [{"name": name, "in": "query", "schema": each} for name, each in schemas.items()]}


def ten(start):
    return ROWS[int(start) : int(start) + 10]


def numbered(request, name="page", first=1):
    return ten((int(request.query.get(name, first)) - first) * 10)


def after(request, name, write=str):
    start = int(request.query.get(name, "0").lstrip("/"))
    return ten(start), write(start + 10) if start + 10 < len(ROWS) else None


def by_cursor(request, write=str):
    rows, onward = after(request, "cursor", write)
    return {"data": rows, "meta": {"next_cursor": onward}}


def by_link(request, host=""):
    rows, onward = after(request, "at", lambda at: f"{host}/things?at={at}")
    return {"data": rows, "next": onward}


def by_header(request):
    rows, onward = after(request, "at")
    return 200, {"data": rows}, {"Link": f'</things?at={onward}>; rel="next"'} if onward else {}


STYLES = {
    "pages from 1": (taking(page={"default": 1}), lambda request: {"data": numbered(request)}),
    "pages from 1, unsaid": (taking("page"), lambda request: {"data": numbered(request)}),
    "pages from 0, unsaid": (taking("page"), lambda request: {"data": numbered(request, first=0)}),
    "pages in Italian": (
        taking("pagina", "perPagina"),
        lambda request: {"data": numbered(request, "pagina"), "pagine": 3, "pagina": request.query.get("pagina", 1)},
    ),
    "offset, size cut down": (taking("offset", "limit"), lambda request: {"data": ten(request.query.get("offset", 0))}),
    "offset, count of the page": (
        taking("skip"),
        lambda request: {"data": (rows := ten(request.query.get("skip", 0))), "count": len(rows)},
    ),
    "cursor": (taking("cursor"), by_cursor),
    "cursor with a slash": (taking("cursor"), lambda request: by_cursor(request, "/{}".format)),
    "cursor under its own name": (
        taking("cursor"),
        lambda request: dict(zip(("data", "cursor"), after(request, "cursor"), strict=True)),
    ),
    "link": ({}, by_link),
    "link header": ({}, by_header),
}


@pytest.mark.parametrize("style", STYLES)
def test_every_page_is_read_and_the_paging_is_hidden(serve, caller, style):
    operation, reply = STYLES[style]
    call = caller(serve(reply), operation)
    assert call() == {"data": ROWS}
    assert call.tool.properties == {}


@pytest.mark.parametrize("style", STYLES)
def test_the_cap_gives_a_partial_result(serve, caller, style):
    operation, reply = STYLES[style]
    assert caller(serve(reply), operation, most_pages=2)() == Partial({"data": ROWS[:20]}, None)


def test_a_total_ends_the_paging_and_is_kept(serve, caller):
    server = serve(lambda request: {"items": numbered(request), "total": 25, "tags": ["a"] * 30})
    operation = taking("kind", page={"minimum": 1}, per_page={"maximum": 10})
    assert caller(server, operation, most_pages=3)({"kind": "a"}) == {"items": ROWS, "total": 25, "tags": ["a"] * 30}
    assert [each.query for each in server.seen] == [{"kind": "a", "page": n, "per_page": "10"} for n in "123"]
    assert caller(server, operation, most_pages=1)().total == 25


def test_the_size_of_all_pages_is_capped(serve, caller, monkeypatch):
    monkeypatch.setattr(pager, "MOST_BYTES", 200)
    assert caller(serve(by_link))() == Partial({"data": ROWS[:10]}, None)


def test_declared_paging_uses_any_names(serve, caller):
    def reply(request):
        rows, onward = after(request, "von")
        return {"r": {"zeilen": rows, "weiter": onward}, "anzahl": 25}

    paging = {"style": "cursor", "parameter": "von", "next": "r.weiter", "rows": "r.zeilen", "total": "anzahl"}
    assert caller(serve(reply), taking("von"), paging={"op": paging})() == {"r": {"zeilen": ROWS}, "anzahl": 25}


def test_paging_can_be_switched_off(serve, caller):
    call = caller(serve(numbered), taking("page"), paging={"op": {"style": "none"}})
    assert call({"page": 2}) == ROWS[10:20]
    assert list(call.tool.properties) == ["page"]


@pytest.mark.parametrize(
    ("paging", "message"),
    [
        ({"po": {}}, "no such operation: po"),
        ({"op": {"parameter": "pgae"}}, "paging.op: no such parameter: pgae. Did you mean page"),
        ({"op": {"style": "offset"}}, "needs `parameter`"),
    ],
)
def test_wrong_paging_is_refused_on_loading(serve, caller, paging, message):
    with pytest.raises(SpondaError, match=message):
        caller(serve(), taking("page"), paging=paging)


def test_a_size_that_the_api_refuses_is_left_out(serve, caller):
    server = serve(lambda request: (400, {}, {}) if "size" in request.query else numbered(request))
    assert caller(server, taking("page", "size"))() == ROWS


def test_a_404_past_the_last_page_is_the_end_and_a_failure_is_not(serve, caller):
    def failing(status):
        return serve(lambda request: (status, {}, {}) if request.query["page"] == "3" else numbered(request))

    assert caller(failing(404), taking(page={"default": 1}))() == ROWS[:20]
    with pytest.raises(httpx.HTTPStatusError):
        caller(failing(500), taking(page={"default": 1}))()


def test_a_next_link_never_leaves_the_host(serve, caller):
    other = serve()
    assert caller(serve(lambda request: by_link(request, other.url)))() == {"data": ROWS}
    elsewhere = serve(lambda request: {"data": ten(0), "next": f"{other.url}/elsewhere"})
    assert isinstance(caller(elsewhere)(), Partial)
    assert not other.seen


@pytest.mark.parametrize(
    ("operation", "body", "total"),
    [
        (taking("page"), {"data": ten(0), "total": 25}, 25),
        (taking("offset"), ten(0), None),
        (taking("cursor"), {"data": ten(0), "next": "same"}, None),
        (taking("cursor"), {"data": ten(0), "has_more": True}, None),
        (taking(limit={"default": 10}), ten(0), None),
        ({}, {"data": ten(0), "total_count": 25}, 25),
        ({}, {"data": ten(0), "next_cursor": "a"}, None),
    ],
)
def test_rows_that_cannot_be_reached_make_the_result_partial(serve, caller, operation, body, total):
    result = caller(serve(lambda request: body), operation)()
    assert (result.data if isinstance(body, list) else result.data["data"], result.total) == (ten(0), total)


@pytest.mark.parametrize("beside", [{"total": 45}, {"next": "2025-04-01"}, {"next": "/chapters/2"}])
def test_a_record_that_only_looks_paged_is_left_alone(serve, caller, beside):
    server = serve(lambda request: {"lines": ten(0)} | beside)
    assert caller(server)() == {"lines": ten(0)} | beside
    assert len(server.seen) == 1


def test_a_start_time_and_a_zone_offset_are_not_paging(serve, caller):
    operation = taking("limit", start={"type": "integer"}, after={"format": "date"}, offset={"minimum": -12})
    assert list(caller(serve(), operation).tool.properties) == ["limit", "start", "after", "offset"]


def cut(request, size=10, position="offset"):
    start = int(request.query.get(position, 0))
    return ROWS[start : start + min(size, int(request.query.get("limit", size)))]


@pytest.mark.parametrize(
    "headers",
    [
        lambda page: {"X-Total-Count": 25},
        lambda page: {"Content-Range": "things 0-9/25"},
        lambda page: {"X-Next-Page": page + 1 if page < 3 else ""},
        lambda page: {"Link": f'</things?page={page + 1}>; rel="next"' if page < 3 else '</things?page=2>; rel="prev"'},
    ],
)
def test_a_header_that_proves_the_end_saves_a_request_and_no_page_comes_twice(serve, caller, headers):
    server = serve(lambda request: (200, numbered(request), headers(int(request.query.get("page", 1)))))
    assert caller(server, taking("page", "limit"))() == ROWS
    assert len(server.seen) == 3


def test_a_total_shows_that_pages_count_from_0(serve, caller):
    server = serve(lambda request: {"data": numbered(request, first=0), "total": 25})
    assert caller(server, taking("page"))() == {"data": ROWS, "total": 25}


def test_a_cap_that_is_not_used_to_count_pages_loses_no_row(serve, caller):
    def reply(request):
        return ten((int(request.query["page"]) - 1) * int(request.query["limit"]))

    assert caller(serve(reply), taking("limit", page={"description": "Page number (1-based)"}))() == ROWS


@pytest.mark.parametrize("others", [{"total": 90, "notes_count": 25, "unread": 3}, {"total": 25, "notes_count": 10}])
def test_of_several_totals_the_one_that_counts_the_rows_is_believed(serve, caller, others):
    server = serve(lambda request: {"notes": cut(request, position="start"), "tags": ["a"] * 40, **others})
    result = caller(server, taking("limit", start={"default": 0}))()
    assert result["notes"] == ROWS
    assert result.get("total", 25) == 25


@pytest.mark.parametrize(
    "reply",
    [
        lambda request: {"data": numbered(request), "page": int(request.query.get("page", 1)), "total_pages": 3},
        lambda request: {"data": cut(request, position="start"), "start": request.query.get("start", 0), "total": 25},
        by_cursor,
    ],
)
def test_a_parameter_that_only_the_response_shows_is_followed(serve, caller, reply):
    assert caller(serve(reply))()["data"] == ROWS


def test_a_server_that_ignores_the_page_it_shows_gives_a_partial_result(serve, caller):
    server = serve(lambda request: {"data": ten(0), "page": 1, "total": 25})
    assert caller(server)() == Partial({"data": ten(0), "total": 25}, 25)


def test_a_short_page_is_not_the_last(serve, caller):
    pages = [ROWS[:10], ROWS[10:19], ROWS[19:], []]
    assert caller(serve(lambda request: pages[int(request.query["page"]) - 1]), taking(page={"default": 1}))() == ROWS


def test_an_error_in_place_of_a_later_page_makes_the_result_partial(serve, caller):
    server = serve(lambda request: {"data": ten(0)} if request.query["page"] == "1" else {"error": "slow down"})
    assert caller(server, taking(page={"default": 1}))() == Partial({"data": ten(0)})
    with pytest.raises(ErrorBody):
        caller(serve(lambda request: {"error": "slow down"}), taking("page"))()


def test_a_lone_limit_is_raised_and_a_round_result_is_doubted(serve, caller):
    def reply(rows):
        return serve(lambda request: rows[: int(request.query.get("limit", 7))])

    assert caller(reply(ROWS[:23]), taking("limit"))() == ROWS[:23]
    assert caller(reply(ROWS[:20]), taking("limit"))() == Partial(ROWS[:20])


def test_a_size_that_chooses_rows_is_not_raised(serve, caller):
    server = serve(lambda request: [] if "size" in request.query else ten(0))
    assert caller(server, taking("size"))() == ten(0)


def test_pages_grow_after_a_full_one_unless_the_server_refuses(serve, caller):
    rows = [{"id": n} for n in range(333)]

    def reply(request, most):
        start, size = int(request.query.get("offset", 0)), int(request.query["limit"])
        return (400, {}, {}) if size > most else (200, rows[start : start + size], {"X-Total-Count": 333})

    for most, requests in ((1000, 2), (100, 5)):
        server = serve(lambda request, most=most: reply(request, most))
        assert caller(server, taking("offset", "limit"))() == rows
        assert len(server.seen) == requests


def test_a_cursor_may_be_the_last_rows_identifier(serve, caller):
    rows = [{"id": n} for n in range(25)]

    def reply(request):
        start = int(request.query.get("starting_after", -1)) + 1
        return {"data": rows[start : start + 10], "has_more": start < 15}

    assert caller(serve(reply), taking("starting_after"))() == {"data": rows}


def posting(**about):
    fields = {"text": {"type": "string"}, "startAt": {"type": "integer"}, "maxResults": {"type": "integer"}}
    return about | {"requestBody": {"content": {"application/json": {"schema": {"properties": fields}}}}}


def found(request):
    start = json.loads(request.body).get("startAt", 0)
    return {"parcels": ten(start), "startAt": start, "total": 25}


def test_a_search_by_post_is_paged_in_its_body(serve, tools):
    server = serve(found)
    paths = {"/parcels": {"post": posting(operationId="find_parcels", summary="Find parcels.")}}
    [tool] = tools(paths, base_url=server.url).values()
    assert asyncio.run(tool.run({"text": "late"})) == {"parcels": ROWS, "total": 25}
    assert {json.loads(each.body)["text"] for each in server.seen} == {"late"}


def test_a_post_that_may_write_is_sent_once_and_its_page_is_partial(serve, caller):
    server = serve(found)
    assert caller(server, posting(), method="post")({"text": "late"}).total == 25
    assert [json.loads(each.body) for each in server.seen] == [{"text": "late"}]


def test_a_question_counts_every_page_of_a_search(serve, tools, agent):
    operation = posting(operationId="search_parcels", summary="Search for parcels.")
    operation["requestBody"]["content"]["application/json"]["schema"]["required"] = ["text"]
    made = tools({"/parcels": {"post": operation}}, base_url=serve(found).url)
    script = [("search_parcels", {"text": "fragile"}), ("answer", {})]
    assert "25" in agent(made.values(), *script).ask("How many parcels match fragile?").text

import httpx
import pytest

from sponda.errors import SpondaError
from sponda.tools.openapi import pager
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


@pytest.mark.parametrize("beside", [{"total": 900}, {"next": "2025-04-01"}, {"next": "/chapters/2"}])
def test_a_record_that_only_looks_paged_is_left_alone(serve, caller, beside):
    server = serve(lambda request: {"lines": ten(0)} | beside)
    assert caller(server)() == {"lines": ten(0)} | beside
    assert len(server.seen) == 1


def test_a_start_time_and_a_zone_offset_are_not_paging(serve, caller):
    operation = taking("limit", start={"type": "integer"}, after={"format": "date"}, offset={"minimum": -12})
    assert list(caller(serve(), operation).tool.properties) == ["limit", "start", "after", "offset"]

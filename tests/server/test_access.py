import pytest

from sponda.server.access import Access

KEY = {"Authorization": "Bearer sesame"}


def test_a_key_guards_all_but_health_and_the_page(served):
    http = served(access=Access("sesame")).http
    for path in ("/v1/models", "/v1/assistant", "/v1/chat/completions", "/metrics"):
        for headers in ({}, {"Authorization": "Bearer other"}, {"Authorization": "Bearer sèsame".encode()}):
            assert http.get(path, headers=headers).json()["error"]["code"] == "invalid_api_key"
        assert http.get(path, headers=KEY).status_code != 401
    assert [http.get(path).status_code for path in ("/health", "/")] == [200, 200]


@pytest.mark.parametrize(
    ("access", "host", "status"),
    [
        (Access(), "LOCALHOST:9000", 200),
        (Access(), "[::1]:9000", 200),
        (Access(), "other.example", 403),
        (Access(), "127.0.0.1.other.example", 403),
        (Access(), "192.0.2.1", 403),
        (Access("sesame"), "192.0.2.1:8400", 200),
        (Access("sesame"), "other.example", 403),
        (Access(hosts=("plant.example",)), "Plant.example:443", 200),
    ],
)
def test_only_the_servers_own_names_pass_in_the_host_header(served, access, host, status):
    assert served(access=access).http.get("/health", headers={"Host": host}).status_code == status


def test_only_the_servers_own_page_may_call_it(served):
    server = served()
    origins = (server.url, "http://other.example", "http://127.0.0.1", "null")
    statuses = [server.http.get("/v1/models", headers={"Origin": each}).status_code for each in origins]
    assert statuses == [200, 403, 403, 403]


def test_an_allowed_origin_passes_the_preflight_without_the_key(served):
    http = served(access=Access("sesame", origins=("https://chat.example",))).http
    origin = {"Origin": "https://chat.example"}
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for response in (http.options("/v1/models", headers=origin | asked), http.get("/v1/models", headers=origin | KEY)):
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, origin["Origin"])

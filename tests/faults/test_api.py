"""An API that misbehaves. Each fault is one turn of a chat, and the turn after them shows that the chat survived."""

import gzip
import re

import pytest

QUESTION = "How many orders are there?"


def rows(start, count):
    return [{"id": f"O-{number}", "weight": 5} for number in range(start, start + count)]


def figures(answer):
    return re.findall(r"\d+", re.sub(r"HTTP error \d+|\d+ MB", "", answer))


def hangs(request):
    request.server.ended.wait()


def drips(request):
    request.begin()
    while not request.server.ended.wait(0.05):
        request.wfile.write(b" ")


def drops_at_once(request):
    pass


def drops_after_whole_rows(request):
    request.begin(**{"Content-Type": "application/x-ndjson", "Content-Length": 1000})
    request.wfile.write(b'{"id": "O-1"}\n{"id": "O-2"}\n')


def drops_with_no_length(request):
    request.begin()
    request.wfile.write(b'[{"id": "O-1"}, {"id": "O-2"}')


def rate_limits(request):
    request.reply({"orders": 99}, 429, **{"Retry-After": 3600})


def sends_100_mb(request):
    request.begin()
    for _ in range(100):
        request.wfile.write(b" " * 1_000_000)


def sends_100_mb_packed(request):
    request.reply(gzip.compress(b" " * 100_000_000, 1), **{"Content-Encoding": "gzip"})


def nests_without_end(request):
    request.reply(b"[" * 100_000 + b"]" * 100_000)


def on_the_second_page(fault):
    def answer(request):
        first = request.query.get("page", "1") == "1"
        return request.reply({"items": rows(0, 3), "has_more": True}) if first else fault(request)

    return answer


@pytest.fixture
def answers(sponda, shop):
    """What one chat says to each of the faults in turn."""

    def ask(faults, timeout=30):
        api = shop(None, timeout)
        child, said = sponda.start("chat", "--json", *api.flags, capped=True), []
        for api.answer in [*faults, lambda request: request.reply({"items": rows(0, 7), "has_more": False})]:
            said.append(sponda.turn(child, QUESTION)["answer"])
        assert sponda.finish(child).status == 0
        assert figures(said.pop()) == ["7"]
        return said

    return ask


def test_an_api_that_never_finishes_times_out_with_no_figure(answers):
    for answer in answers([hangs, drips, on_the_second_page(hangs)], timeout=1):
        assert "did not answer in time" in answer
        assert not figures(answer)


def test_a_broken_refused_or_huge_response_gives_no_figure(answers, seeded):
    faults = [drops_at_once, drops_after_whole_rows, drops_with_no_length, rate_limits]
    faults += [sends_100_mb, sends_100_mb_packed, nests_without_end]
    faults += map(on_the_second_page, list(faults))
    seeded.shuffle(faults)
    for answer in answers(faults):
        assert answer.startswith("I have no answer from list_orders")
        assert not figures(answer)


def test_a_count_of_endless_or_missing_pages_says_that_it_is_partial(answers):
    def new_rows(request):
        request.reply({"items": rows(3 * int(request.query.get("page", 1)), 3), "has_more": True})

    def same_rows(request):
        request.reply({"items": rows(0, 3), "has_more": True})

    blank = on_the_second_page(lambda request: request.begin())
    error = on_the_second_page(lambda request: request.reply({"error": "Slow down"}))
    new, *others = answers([new_rows, same_rows, blank, error])
    assert "partial: I read the first 300 rows" in new
    assert all("partial: I read the first 3 rows" in answer for answer in others), others


@pytest.mark.parametrize("fault", [drops_at_once, hangs])
def test_a_write_with_no_reply_is_sent_once_and_its_outcome_is_called_unknown(sponda, shop, model, fault):
    api = shop(fault, timeout=1)
    model.chat = model.calling("delete_orders")
    ran = sponda("ask", "Delete all the orders", "--yes", *api.flags)
    assert [request.command for request in api.requests] == ["DELETE"]
    assert ran.status == 1
    assert "I do not know whether delete_orders() went through" in ran.out

import asyncio

import pytest

from sponda.errors import SpondaError
from sponda.models import Message, Request
from sponda.models.openai_format import chat_body, read_error, read_stream

PIECE = 'data: {"choices": [{"delta": {"content": "Hi"}}]}'


def read(*lines):
    async def stream():
        for line in lines:
            yield line

    return asyncio.run(read_stream(stream(), "model", None))


def test_sampling_is_repeatable():
    body = chat_body(Request((Message("user", "Hi"),)))
    assert (body["temperature"], body["seed"]) == (0, 0)


def test_undecodable_input_is_sent_as_valid_text():
    assert chat_body(Request((Message("user", "perch\udce9"),)))["messages"][0]["content"] == "perch?"


def test_keep_alive_lines_are_skipped():
    finish = 'data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}'
    assert read(": ping", "", PIECE, finish, "data: [DONE]").text == "Hi"


def test_a_stream_that_breaks_off_is_not_a_reply():
    with pytest.raises(SpondaError, match="middle of its reply"):
        read(PIECE)


def test_an_error_within_a_stream_is_raised():
    with pytest.raises(SpondaError, match="out of memory"):
        read(PIECE, 'data: {"error": {"message": "out of memory"}}')


def test_an_error_page_becomes_one_short_line():
    message = str(read_error("<html>\n" * 1000))
    assert "\n" not in message
    assert len(message) < 400

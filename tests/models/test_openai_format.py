from sponda.models import Message, Request
from sponda.models.openai_format import chat_body


def test_sampling_is_repeatable():
    body = chat_body(Request((Message("user", "Hi"),)))
    assert (body["temperature"], body["seed"]) == (0, 0)


def test_undecodable_input_is_sent_as_valid_text():
    assert chat_body(Request((Message("user", "perch\udce9"),)))["messages"][0]["content"] == "perch?"

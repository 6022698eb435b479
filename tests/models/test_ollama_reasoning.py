"""Against a stand-in for a model on Ollama that cannot stop thinking, such as qwen3:4b."""

import asyncio
import re

import pytest

from sponda import Agent, Toolkit
from sponda.models import Message, Request, load_model

OPENING = '{{- range .Messages }}{{ .Content }}{{ if ne .Role "assistant" }}assistant\n<think>\n{{ end }}\n{{- end }}'
SWITCHED = "{{ .Prompt }}assistant\n{{ if not $.Think }}<think>\n\n</think>\n\n{{ end }}"
ANSWER = "It is four.\nSurely."


def words(text):
    return re.findall(r"\s*\S+", text)


def model_that(thinks_for):
    """A word is a token. Only `think: true` sets the reasoning apart, and a format leaves no room for it."""

    def chat(body):
        options = body["options"]
        pieces = [("content", each) for each in words('"four"' if "format" in body else ANSWER)]
        if thinks_for and ("format" not in body or body["think"]):
            thought = words('"Hm", so.\n' + "Hm " * thinks_for)
            tagged = [("content", each) for each in (*thought, "\n</", "think>", "\n\n")]
            pieces = ([("thinking", each) for each in thought] if body["think"] else tagged) + pieces
        stops = (at for at, (_, text) in enumerate(pieces) if any(each in text for each in options.get("stop", ())))
        pieces = pieces[: next(stops, None)]
        reason = "length" if len(pieces) > options["num_predict"] else "stop"
        sent = [{"message": {field: text}} for field, text in pieces[: options["num_predict"]]]
        return [*sent, {"done": True, "done_reason": reason, "eval_count": len(sent)}]

    return chat


@pytest.fixture
def ollama(serve):
    def start(thinks_for, template="", able=("thinking",)):
        shown = {"capabilities": ["completion", *able], "template": template}
        server = serve({"/api/show": shown, "/api/chat": model_that(thinks_for)})
        return server, load_model("ollama:qwen3:4b", url=server.url)

    return start


def ask(model, **options):
    pieces = []
    reply = asyncio.run(model.complete(Request((Message("user", "2 + 2?"),), **options), pieces.append))
    assert "".join(pieces) == reply.text
    return reply, pieces


KINDS = pytest.mark.parametrize("shown", [(OPENING, ["thinking"]), (OPENING, []), ("", ["thinking"])])


@KINDS
@pytest.mark.parametrize("thinks_for", [5, 400])
def test_reasoning_is_in_no_reply_and_later_ones_stream(ollama, shown, thinks_for):
    _, model = ollama(thinks_for, *shown)
    assert ask(model)[0].text == ANSWER
    assert ask(model)[1] == words(ANSWER)


@KINDS
def test_reasoning_that_never_ends_is_not_shown(ollama, shown):
    reply, _ = ask(ollama(3000, *shown)[1])
    assert (reply.text, reply.cut_off) == ("", True)


@KINDS
def test_a_stop_applies_to_the_answer_and_not_to_the_reasoning(ollama, shown):
    assert ask(ollama(5, *shown)[1], stop=("\n",))[0].text == "It is four."


def test_a_reply_under_a_schema_does_not_think_and_proves_nothing(ollama):
    server, model = ollama(5)
    texts = [ask(model, **options)[0].text for options in ({"schema": {}}, {}, {"schema": {}}, {})]
    assert texts == ['"four"', ANSWER] * 2
    assert [body["think"] for body in server.chats] == [False, False, False, True]


def test_a_template_that_opens_the_reasoning_wastes_no_request(ollama):
    server, model = ollama(400, OPENING)
    ask(model)
    assert [(body["think"], body["options"]["num_predict"]) for body in server.chats] == [(True, 2304)]


def test_a_model_that_obeys_keeps_its_cut_off_reply_and_is_not_made_to_think(ollama):
    server, model = ollama(0, SWITCHED)
    assert ask(model, max_tokens=2)[0].text == "It is"
    assert ask(model)[1] == words(ANSWER)
    assert [body["think"] for body in server.chats] == [False] * 3


@pytest.mark.parametrize(("thinks_for", "said"), [(400, "It is four."), (9000, "could not")])
def test_an_agent_gives_the_answer_or_says_that_there_is_none(ollama, thinks_for, said):
    text = Agent(Toolkit(), ollama(thinks_for)[1]).ask("Explain what a prime number is").text
    assert said in text and "Hm" not in text

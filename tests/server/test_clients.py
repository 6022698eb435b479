"""The prompts here have the structure of chat clients' own, in other words."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sponda.models import Message
from sponda.server.assistant import Assistant
from sponda.server.clients.housekeeping import housekeeping_in
from sponda.server.clients.markdown import as_markdown, as_plain
from sponda.server.protocol import ChatRequest

FUEL = "What is the fuel level of Red Ducato?"
TITLE = FUEL[:-1]
BOOK = "Book Blue Transit into the garage tomorrow"
TALK = f"USER: {FUEL}\nASSISTANT: 41.5 litres."
CODE_RULES = "\n\n#### Code Interpreter\nPut code in <code_interpreter> tags."
TRIPS = ["List last week's trips of Red Ducato", "How many trips did Blue Transit make yesterday?"]


def task(rules, talk=TALK):
    return f"## Job\n{rules}\n## So far\n<chat_history>\n{talk}\n</chat_history>"


def wrapped(question):
    return f'Use <context>.\n\n<context>\n<source id="1">{BOOK}.\n{TALK}</source>\n</context>\n\n{question}'


def talk(*texts):
    return [{"role": "assistant" if at % 2 else "user", "content": text} for at, text in enumerate(texts)]


def system(text):
    return {"role": "system", "content": text}


@pytest.fixture
def say(served, fleet, now):
    def start(*script):
        server = served(script, lambda model: Assistant(fleet, model, now=now, writes=True))
        return lambda messages, **more: (
            server.ask(messages=messages, model="sponda-assistant", **more).choices[0].message.content
        )

    return start


def test_housekeeping_is_answered_by_code_in_the_shape_that_it_shows(say, ran):
    ask = say()
    tools = json.dumps([{"name": "clock", "parameters": {"title": "Clock"}}] * 600)
    for messages, reply in [
        (talk(task('Name it. As JSON: {"title": "here"}')), {"title": TITLE}),
        ([system("Be kind."), *talk(task('Label it, as JSON:\n{\n "tags": ["a", ...]\n}'))], {"tags": ["Sponda"]}),
        (talk(task('What might they ask? JSON, like {"follow_ups": ["One?"]}')), {"follow_ups": TRIPS}),
        (talk(task('JSON {"follow_ups": []}', f"USER: {wrapped(FUEL)}\nASSISTANT: 41.5")), {"follow_ups": TRIPS}),
        (talk(task('Web searches, in JSON: {"queries": ["a"]}, or {"queries": []}')), {"queries": []}),
        (talk(task('Go on from <text>. JSON: {"text": "…"}', "") + "\n<text>Book Blue</text>"), {"text": ""}),
        (talk(task('Describe a picture. JSON: {"prompt": "…"}')), {"prompt": FUEL}),
        (talk(task('What to remember, in JSON: {"notes": [{"do": "add"}]}')), {"notes": []}),
        (
            talk(task('Dai un nome. In JSON: {"titolo": "…"}', "UTENTE: Ciao\nUTENTE: Chi è di turno?")),
            {"titolo": "Chi è di turno"},
        ),
        (
            [system(f'Tools: {tools}\nPick, as JSON {{"tool_calls": []}}'), *talk(f"Query: {BOOK}{CODE_RULES}")],
            {"tool_calls": []},
        ),
        (talk(task("Title:", f"USER: {FUEL}\nASSISTANT: " + "A long list.\n" * 9000)), TITLE),
        (talk(f"Write a brief, 6-word title.\n\nConversation:\nUser: {FUEL}\nAI: 41.5"), TITLE),
        (talk(f"Human: {FUEL}\nAssistant: 41.5\n\nSuggest a title of 20 characters."), "What is the fuel…"),
        ([system(f'Produce a short title.\n||>User:\n"{FUEL}"\n||>Response:\n"41.5"')], TITLE),
        ([system("Write a title for the user's first message. No quotes."), *talk(FUEL)], TITLE),
        (talk(FUEL, "41.5", "Suggest a four word title for our conversation."), TITLE),
        (talk(f"Give this chat a name, and nothing else.\n```\n{FUEL}\n---\n41.5\n```"), TITLE),
        (talk(FUEL, "41.5", "Generate a title for this conversation."), TITLE),
        (talk(FUEL, "41.5", "Dai un titolo a questa conversazione."), TITLE),
        (talk(FUEL, "41.5", 'Propose tags for the chat above. JSON: {"tags": ["a"]}'), {"tags": ["Sponda"]}),
        (talk(f"Generate a title for this message: {FUEL}"), TITLE),
        (talk(f"Come up with a label for the exchange below.\n\n{TALK}"), TITLE),
        (talk(f"List three questions the user could ask next.\n\n{TALK}"), "\n".join(TRIPS)),
        ([system("You are a title generator. Output only a thread's title."), *talk(FUEL)], TITLE),
        (talk(f"Your job is to pick an emoji for the mood.\nMessage: ```{BOOK}```"), "🙂"),
        (talk(f"### Task\nSummarise what came before.\n\n{TALK}"), FUEL),
    ]:
        text = ask(messages)
        assert (text if isinstance(reply, str) else json.loads(text)) == reply, messages[-1]["content"][:80]
    shape = {"type": "json_schema", "json_schema": {"schema": {"properties": {"language": {}, "title": {}}}}}
    assert json.loads(ask(talk(f"Look at this.\n{TALK}"), response_format=shape)) == {"language": "en", "title": TITLE}
    assert ran == []


def test_a_text_that_code_cannot_write_is_the_models_with_no_tool(say, ran):
    assert say({"mood": "calm"})(talk(task('The mood, in JSON: {"mood": "…"}'))) == '{"mood": "calm"}'
    assert say("Yes")(talk(task("Is the user satisfied? Say nothing else."))) == "Yes"
    assert ran == []


def test_housekeeping_leaves_an_approval_open_and_suggests_nothing_beside_it(say, ran):
    ask = say()
    asking = ask(talk(BOOK))
    assert ask(talk(task('JSON: {"follow_ups": []}', f"USER: {BOOK}\nASSISTANT: {asking}"))) == '{"follow_ups": []}'
    assert ask(talk(BOOK, asking, "Write a title for this chat. Return only that.")) == BOOK
    assert ran == []
    ask(talk(BOOK, asking, "yes"))
    assert len(ran) == 1


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        'You are helpful. Reply only in JSON: {"title": "", "answer": ""}',
        "Use no emojis. Say nothing else.",
        "When you open a ticket, write a short title from the user's message, in 8 words.",
        "Always give the title of the book in the chat. No preamble.",
    ],
)
@pytest.mark.parametrize(
    "text",
    [
        "What is the title of the longest conversation?",
        "Which tags does this conversation have? Reply only with the names.",
        "List the follow-ups that are due, as JSON",
        'Create an issue from this JSON: {"title": "Leak"}',
        "Write a title for conversation 42, in 5 words",
        "Set the title of this conversation to Refund, and nothing else",
        f"Create a ticket with the title Rude bot, for this chat:\n{TALK}",
        "Open a ticket with a title of at most 5 words.\nMessage: the printer is broken",
        "Query: how many books have no title?",
        "User: ada\nHow many tags has she?",
        f"<history>\n{TALK}\n</history>\nWhat is the title of issue 5?",
        f"{TALK}\nUSER: and Blue Transit?",
        "Give me the title of the conversation with Ada, nothing else",
        "Dammi il titolo della conversazione più lunga, senza virgolette",
        "Summarize the conversation that Ada opened in 20 words",
        f"Reply to the last message.\n<history>\n{TALK}\nUSER: and Blue Transit?\n</history>",
        task("How many trips did the van in this one make?"),
        "Qual è il titolo della conversazione più lunga?",
        wrapped("Suggest a title for this chat, and nothing else"),
    ],
)
def test_a_users_message_is_no_housekeeping(prompt, text):
    assert housekeeping_in(ChatRequest((Message("system", prompt), Message("user", text)))) is None


def test_a_system_prompt_that_wants_a_title_and_an_answer_gets_the_answer():
    prompt = Message("system", "Write a short title for the chat in 5 words, then answer.")
    assert housekeeping_in(ChatRequest((prompt, Message("user", FUEL)))) is None


@pytest.mark.parametrize(
    "wrap",
    [
        wrapped,
        lambda text: wrapped(f"<user_query>\n{text}\n</user_query>\n{text}"),
        lambda text: f'<attached_files>\n<file name="a.txt"/>\n</attached_files>\n\n{text}',
    ],
)
def test_only_the_users_words_in_a_wrapper_are_acted_on(say, ran, wrap):
    ask = say()
    answer = ask(talk(wrap(FUEL)))
    assert ("41.5" in answer, "do not read attached" in answer, ran) == (True, True, ["V-2"])
    ask(talk(BOOK, ask(talk(wrap(BOOK))), wrap("yes")))
    assert len(ran) == 2


def test_rules_for_running_code_are_not_part_of_the_question(say):
    assert "41.5" in say()(talk(FUEL + CODE_RULES))


def rendered(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(as_markdown(text))


@pytest.mark.parametrize(
    "value",
    ['rm("a*b*c")', "__init__", "![x](y)", "<b>", "&amp;", "`a`", "~~5~~", "a\\*", "# 3", "12. May", "- old", "> 5"],
)
def test_a_value_in_markdown_is_shown_as_it_is(value):
    blocks = rendered(f"Found:\n- {value}\n  {value}")
    last = [each for each in blocks if each.type == "inline"][-1]
    assert [each.content for each in last.children if each.type == "text"] == [value, value]


def test_plain_values_are_left_alone_and_a_total_is_no_part_of_the_last_row():
    assert as_markdown(text := "lock_van(van=[1]): 2 * 3 < 7, $5 & -4") == text
    inline = [each.content for each in rendered("- a\n- b\nTotal: 2\n\n[approval:2.x.y]") if each.type == "inline"]
    assert inline == ["a", "b", "Total: 2"]


_PIECES = [*"\\*_`[]()<>#$&;:|=1.a", "\n", "- ", "  ", "\n\n[approval:2.a_.b]"]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_an_answer_comes_back_from_its_markdown(text):
    assert as_plain(as_markdown(text)).split() == text.split()

import asyncio
import json

import pytest

from sponda import Toolkit
from sponda.tools.partial import Partial
from sponda.tools.tool import Tool


async def ask(client, question, after=None, **rest):
    arguments = {"question": question, "conversation": after and after["conversation"], **rest}
    return (await client.call_tool("ask", arguments)).structured_content


async def listed(client):
    return {each.name: each for each in (await client.list_tools()).tools}


def test_an_answer_has_its_text_what_was_understood_and_its_kept_rows(talk):
    result = talk(lambda client: client.call_tool("ask", {"question": "How many parcels have town Asti?"}))
    found, (text, whole) = result.structured_content, result.content
    assert (found["kind"], result.is_error) == ("answer", False)
    assert "400" in text.text and json.loads(whole.text) == found
    assert "Asti" in " ".join(found["understood"])
    [table] = found["tables"]
    assert table["columns"] == ["id", "town", "weight", "barcode"]
    assert table["rows"][0] == [3, "Asti", 3, str(2**60 + 3)]
    assert (len(table["rows"]), table["total"], table["cut"]) == (25, 400, True)
    assert "pin" not in whole.text


def test_rows_are_cut_by_number_and_by_size_and_say_so(talk, monkeypatch):
    async def script(client):
        return [(await ask(client, "How many parcels have town Asti?", max_rows=n))["tables"][0] for n in (0, 400)]

    assert [(len(each["rows"]), each["cut"]) for each in talk(script)] == [(0, True), (400, False)]
    monkeypatch.setattr("sponda.mcp.results.MOST_ROW_CHARACTERS", 500)
    table = talk(script)[1]
    assert table["cut"] and 400 < len(json.dumps(table["rows"], separators=(",", ":"))) <= 501


@pytest.mark.parametrize(("other", "units"), [("kg", {"weight": "kg"}), ("lb", {})])
def test_codes_come_with_their_meanings_and_a_column_with_its_one_unit(talk, other, units):
    def list_crates():
        """List the crates."""
        return [
            {"id": 1, "state": "A", "weight": 3, "unit": "kg", "packed": "2026-01-05T10:00:00"},
            {"id": 2, "state": "B", "weight": 4, "unit": other, "packed": "2026-01-06T10:00:00"},
        ]

    kit = Toolkit()
    kit.add(list_crates, codes={"state": {"A": "open", "B": "closed"}})
    kit.field("weight", unit_field="unit")
    [table] = talk(lambda client: ask(client, "List the crates"), kit)["tables"]
    assert (table["meanings"], table["units"]) == ({"state": {"A": "open", "B": "closed"}}, units)


def test_a_source_that_gave_only_a_part_is_not_taken_for_the_whole(talk):
    def list_crates():
        """List the crates."""
        return Partial([{"id": at, "town": ("Asti", "Bari")[at % 2], "weight": at} for at in range(1, 11)])

    async def script(client):
        return [await ask(client, each) for each in ("How many crates have town Asti?", "Average weight of the crates")]

    count, mean = talk(script, Toolkit([list_crates]))
    assert "at least 5" in count["answer"] and count["tables"][0]["cut"]
    assert "5.5" not in json.dumps(mean)


def test_nan_and_half_a_character_become_valid_json(talk):
    result = talk(lambda client: client.call_tool("ask", {"question": "List the sensors"}))
    assert json.loads(result.model_dump_json())["structured_content"]["tables"][0]["rows"][0][1] is None


def test_follow_ups_at_once_stay_in_their_own_conversations(talk):
    async def script(client):
        firsts = ("How many parcels have town Asti?", "What is the maximum weight of parcels with town Asti?")
        started = await asyncio.gather(*(ask(client, each) for each in firsts))
        return await asyncio.gather(*(ask(client, "and Bari?", each) for each in started))

    count, heaviest = (each["answer"] for each in talk(script))
    assert "Bari" in count and "400" in count
    assert "Bari" in heaviest and "1198" in heaviest


def test_a_question_back_has_choices_and_only_its_conversation_takes_the_reply(talk, fleet, ran):
    async def script(client):
        question = await ask(client, "How many trips did Blue Transit make?")
        stranger = await ask(client, question["choices"][0])
        assert not ran
        return question, stranger, await ask(client, question["choices"][0], question)

    question, stranger, reply = talk(script, fleet)
    assert (question["kind"], stranger["tables"], reply["kind"]) == ("question", [], "answer")
    assert "3 trips" in reply["answer"]


def test_a_question_about_something_else_is_declined(talk, fleet):
    found = talk(lambda client: ask(client, "Who won the world cup?"), fleet)
    assert (found["kind"], found["tables"]) == ("decline", [])


def test_a_tool_that_fails_gives_an_error_without_its_secret(talk):
    result = talk(lambda client: client.call_tool("ask", {"question": "How many invoices are there?"}))
    assert result.is_error and result.structured_content["kind"] == "failure"
    assert "list_invoices" in result.content[0].text and "hunter2" not in result.model_dump_json()


def test_an_unexpected_error_is_told_without_its_secret(talk, monkeypatch):
    async def reply(self, request):
        raise KeyError("password=hunter2hunter2")

    monkeypatch.setattr("sponda.server.assistant.Assistant.reply", reply)
    result = talk(lambda client: client.call_tool("ask", {"question": "List the vans"}))
    assert result.is_error and "KeyError" in result.content[0].text and "hunter2" not in result.content[0].text


def test_bad_arguments_are_explained(talk):
    cases = {
        "question: Field required": {},
        "at least 1 character": {"question": "  "},
        "question: Input should be a valid string": {"question": 3},
        "the limit is 4000": {"question": "why " * 2000},
        "less than or equal to 1000": {"question": "List the vans", "max_rows": 5000},
        "rows: Extra inputs": {"question": "List the vans", "rows": 5},
        "No such conversation": {"question": "List the vans", "conversation": "mine"},
    }

    async def script(client):
        return [await client.call_tool("ask", each) for each in cases.values()]

    for wanted, result in zip(cases, talk(script), strict=True):
        assert result.is_error and wanted in result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_cancelled_question_blocks_nothing_and_leaves_no_trace(talk, depot, mode):
    entered = asyncio.Event()

    @depot.add
    async def list_drones():
        """List the drones."""
        entered.set()
        await asyncio.Event().wait()

    async def script(client):
        first = await ask(client, "How many parcels have town Asti?")
        waiting = asyncio.create_task(ask(client, "How many drones are there?", first))
        await entered.wait()
        assert (await ask(client, "How many vans are there?"))["kind"] == "answer"
        waiting.cancel()
        return await ask(client, "and Bari?", first)

    assert "400" in talk(script, mode=mode)["answer"]


def test_the_description_tells_the_data_and_how_to_quote_it(talk):
    tools = talk(listed)
    assert list(tools) == ["ask"] and tools["ask"].annotations.read_only_hint
    text = tools["ask"].description
    assert "List the parcels. (id, town, weight, barcode)" in text and "Quote figures" in text
    assert "gate_pin" not in text and "Lock" not in text


def test_the_description_of_a_large_toolkit_is_bounded_and_says_so(talk):
    kit = Toolkit(Tool(f"list_things_{n}", "List things.", {"type": "object"}, None) for n in range(500))
    text = talk(listed, kit)["ask"].description
    assert len(text) <= 2000 and "list things 0, " in text and text.endswith(" more")

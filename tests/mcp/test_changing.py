import asyncio

import pytest

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")

ORDER = {"order": "Lock van V-1"}
YES = mcp.types.ElicitResult(action="accept", content={"confirm": True})
ERAS = pytest.mark.parametrize("mode", ["auto", "legacy"])


def user(reply, shown=None):
    async def answer(context, form):
        if shown is not None:
            shown.append(form.message)
        return reply

    return answer


async def call(client, name, **arguments):
    return (await client.call_tool(name, arguments)).structured_content


def test_without_the_flag_nothing_can_write(talk, ran, logged):
    async def script(client):
        with pytest.raises(mcp.MCPError, match="Known: ask"):
            await client.call_tool("change", ORDER)
        return await call(client, "ask", question=ORDER["order"])

    assert talk(script, elicitation_callback=user(YES))["kind"] == "decline"
    assert (ran, logged()) == ([], ["refused"])


def test_only_the_tool_that_reads_is_marked_read_only(talk):
    tools = talk(lambda client: client.list_tools(), writes=True, client_confirms=True).tools
    hints = {each.name: (each.annotations.read_only_hint, each.annotations.destructive_hint) for each in tools}
    assert hints == {"ask": (True, False), "change": (False, True), "confirm": (False, True)}


def test_the_tool_that_reads_never_writes(talk, ran):
    shown = []

    async def script(client):
        first = await call(client, "ask", question=ORDER["order"])
        await call(client, "ask", question="yes", conversation=first["conversation"])
        return first

    first = talk(script, writes=True, elicitation_callback=user(YES, shown))
    assert first["kind"] == "decline" and "`change`" in first["answer"]
    assert (ran, shown) == ([], [])


@ERAS
def test_a_write_runs_once_its_user_confirms_the_preview(talk, ran, logged, mode):
    shown = []

    async def script(client):
        done = await call(client, "change", **ORDER)
        await call(client, "change", order="yes", conversation=done["conversation"])
        return done, await call(client, "ask", question="What did you change?", conversation=done["conversation"])

    done, account = talk(script, writes=True, mode=mode, elicitation_callback=user(YES, shown))
    assert (done["kind"], ran, logged()) == ("answer", ["V-1"], ["sent", "done"])
    assert "Lock a van" in shown[0] and "V-1" in shown[0] and "[approval:" not in shown[0]
    assert "V-1" in account["answer"]


@pytest.mark.parametrize(
    ("mode", "reply"),
    [
        ("auto", mcp.types.ElicitResult(action="decline")),
        ("auto", mcp.types.ElicitResult(action="accept", content={})),
        ("legacy", mcp.types.ElicitResult(action="cancel", content={"confirm": True})),
        ("legacy", mcp.types.ElicitResult(action="accept", content={"confirm": "false"})),
        ("legacy", mcp.types.ErrorData(code=-32603, message="no window")),
    ],
)
def test_anything_but_a_yes_refuses_it(talk, ran, logged, mode, reply):
    result = talk(
        lambda client: call(client, "change", **ORDER), writes=True, mode=mode, elicitation_callback=user(reply)
    )
    assert (result["kind"], ran, logged()) == ("decline", [], ["refused"])


def test_a_confirmation_that_is_sent_twice_or_made_up_runs_once(talk, ran):
    async def script(client):
        asked = await client.session.call_tool("change", ORDER, allow_input_required=True)
        tickets = (asked.request_state[:-1], asked.request_state, asked.request_state)
        sent = (
            client.session.call_tool("change", ORDER, input_responses={"confirm": YES}, request_state=each)
            for each in tickets
        )
        return [each.is_error for each in await asyncio.gather(*sent)]

    assert talk(script, writes=True, elicitation_callback=user(YES)) == [True, False, True]
    assert ran == ["V-1"]


def test_an_order_that_is_cancelled_while_the_user_is_asked_is_refused(talk, ran, logged):
    asked, dropped = asyncio.Event(), asyncio.Event()

    async def undecided(context, form):
        asked.set()
        try:
            await asyncio.Event().wait()
        finally:
            dropped.set()

    async def script(client):
        ordering = asyncio.create_task(client.call_tool("change", ORDER))
        await asked.wait()
        ordering.cancel()
        await dropped.wait()

    talk(script, writes=True, mode="legacy", elicitation_callback=undecided)
    assert (ran, logged()) == ([], ["refused"])


def test_a_write_that_has_started_ends_and_is_remembered_though_its_call_is_cancelled(talk, depot, logged):
    started, may_end = asyncio.Event(), asyncio.Event()

    async def wash_van(van_id: str):
        """Wash a van."""
        started.set()
        await may_end.wait()
        return {"state": "clean"}

    async def script(client):
        name = (await call(client, "ask", question="How many vans are there?"))["conversation"]
        washing = asyncio.create_task(call(client, "change", order="Wash van V-2", conversation=name))
        await started.wait()
        washing.cancel()
        await asyncio.wait([washing])
        may_end.set()
        return await call(client, "ask", question="What did you change?", conversation=name)

    depot.add(wash_van, writes=True)
    assert "V-2" in talk(script, writes=True, elicitation_callback=user(YES))["answer"]
    assert logged() == ["sent", "done"]


@ERAS
def test_a_client_that_cannot_ask_its_user_cannot_write(talk, ran, mode):
    result = talk(lambda client: client.call_tool("change", ORDER), writes=True, mode=mode)
    assert result.is_error and "--client-confirms" in result.content[0].text and not ran


def test_a_trusted_client_confirms_by_quoting_the_preview_once(talk, ran, logged):
    async def script(client):
        preview = await call(client, "change", **ORDER)
        assert preview["kind"] == "preview" and "[approval:" not in preview["answer"] and not ran
        quoted = ("Lock a van", preview["answer"], preview["answer"])
        sent = ({"conversation": preview["conversation"], "preview": each} for each in quoted)
        return [(await client.call_tool("confirm", each)).is_error for each in sent]

    assert talk(script, writes=True, client_confirms=True) == [True, False, True]
    assert (ran, logged()) == (["V-1"], ["sent", "done"])


def test_a_yes_from_the_model_confirms_nothing_and_is_told_what_does(talk, ran):
    async def script(client):
        preview = await call(client, "change", **ORDER)
        told = await client.call_tool("change", {"order": "Yes", "conversation": preview["conversation"]})
        assert (told.is_error, "`confirm`" in told.content[0].text, ran) == (True, True, [])
        await call(client, "confirm", conversation=preview["conversation"], preview=preview["answer"])

    talk(script, writes=True, client_confirms=True)
    assert ran == ["V-1"]


@pytest.mark.parametrize(("text", "kind"), [("no", "decline"), ("List the vans", "answer")])
def test_another_message_cancels_a_preview(talk, ran, logged, text, kind):
    async def script(client):
        preview = await call(client, "change", **ORDER)
        assert kind == (await call(client, "ask", question=text, conversation=preview["conversation"]))["kind"]
        return await client.call_tool(
            "confirm", {"conversation": preview["conversation"], "preview": preview["answer"]}
        )

    assert talk(script, writes=True, client_confirms=True).is_error
    assert (ran, logged()) == ([], ["refused"])


def test_the_model_cannot_confirm_what_a_form_is_asking(talk, ran):
    async def script(client):
        asked = await client.session.call_tool("change", ORDER, allow_input_required=True)
        name, form = asked.request_state.partition(".")[0], asked.input_requests["confirm"].params
        return await client.call_tool("confirm", {"conversation": name, "preview": form.message})

    assert talk(script, writes=True, client_confirms=True, elicitation_callback=user(YES)).is_error
    assert not ran

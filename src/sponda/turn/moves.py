"""What happens next in a turn. Every front end asks here, and only carries the calls out."""

from dataclasses import dataclass, replace
from functools import partial

from sponda.answers.answer import Answer
from sponda.answers.grounding import invented
from sponda.guards import Block
from sponda.models.protocol import Model, OnText, Request
from sponda.routing.binding import Draft
from sponda.tools.tool import Call
from sponda.turn.budget import Overrun
from sponda.turn.calls import Checked, check_call
from sponda.turn.chatting import tempts
from sponda.turn.finish import finish
from sponda.turn.orders.acting import plan_the_order
from sponda.turn.queries.querying import ask_the_tables, settle_results
from sponda.turn.queries.sheets import ask_the_sheets
from sponda.turn.speaking.calling import forced_call, passing_calls
from sponda.turn.speaking.filling import asked_again, filled, filling_request, missing, objection_to
from sponda.turn.speaking.prompts import chat_request
from sponda.turn.speaking.speaker import ModelFailure, Prompt, Speaker
from sponda.turn.speaking.wording import worded
from sponda.turn.state import Memory, Turn


@dataclass(frozen=True)
class Options:
    """How a front end wants its moves. All but the first three are for a loop that a client owns."""

    instructions: str = ""
    direct: bool = True
    on_text: OnText | None = None
    together: bool = False  # every call that is ready, where otherwise each is checked after the one before has run
    may_call: bool = True
    insists: bool = False  # on a call, to `tool` if it names one
    tool: str | None = None
    prompt: Prompt | None = None  # the client's own conversation, for any free text
    formatted: bool = False  # `prompt` sets a format, so the model writes the whole answer


@dataclass(frozen=True)
class Final:
    """The end of a turn. `cut_off` says that the model's last reply was."""

    answer: Answer
    memory: Memory
    cut_off: bool = False


async def next_move(turn: Turn, model: Model, options: Options) -> list[Checked] | Final:
    """The calls to run now, whose outcomes go to `digest_result`, or the answer. May raise `ModelFailure`."""
    speaker = Speaker(model, turn)
    try:
        turn.meter.check()
        if options.may_call and (
            calls := await _queried(turn, speaker, options)
            or await _calls(turn, speaker, options)
            or await _queried(turn, speaker, options)
        ):
            return calls
        return Final(*await _answer(turn, speaker, options), speaker.cut_off)
    except (Overrun, TimeoutError) as error:
        turn.give_up(error if isinstance(error, Overrun) else Overrun("out_of_time"))
        return Final(*finish(turn))


async def _queried(turn: Turn, speaker: Speaker, options: Options) -> list[Checked]:
    """Plans the question's query, and gives the fetches that it needs first."""
    if not (turn.course.pending or turn.end.is_reached):
        if turn.plans_an_order:
            await plan_the_order(turn)
            if not turn.plans_an_order:
                return await _queried(turn, speaker, options)
        elif turn.tabular:
            await ask_the_tables(turn, speaker)
        elif turn.found.sheets:
            await ask_the_sheets(turn, speaker)
        elif turn.found.unsettled:
            await settle_results(turn, speaker)
    return await _direct_calls(turn, speaker, options) if any(each.table for each in turn.course.pending) else []


async def _calls(turn: Turn, speaker: Speaker, options: Options) -> list[Checked]:
    if turn.end.path in ("planned", "decline"):
        return []
    # A model that was trained to call tools can be left to judge a doubtful request. Any other would always call.
    if turn.course.doubtful and not (await speaker.capabilities()).tools:
        turn.close_tools()
    if turn.course.certain and not turn.course.doubtful and (options.direct or turn.setup.toolkit.groups):
        calls = await _direct_calls(turn, speaker, options)
    elif turn.course.route.tools and not turn.end.is_reached:
        calls = await passing_calls(turn, speaker, options.instructions, together=options.together)
    else:
        calls = []
    if turn.course.doubtful and not (calls or turn.end.text):
        turn.close_tools()
    if options.insists and not calls:
        call = await forced_call(turn, speaker, options.instructions, options.tool)
        return [Checked(call, turn.setup.toolkit.tools[call.name], None)]
    return [each for at, each in enumerate(calls) if all(each.call != other.call for other in calls[:at])]


async def _direct_calls(turn: Turn, speaker: Speaker, options: Options) -> list[Checked]:
    # In a toolkit with groups a later call builds on those before, so it waits for them and needs them to succeed.
    in_steps = bool(turn.setup.toolkit.groups)
    calls: list[Checked] = []
    singly = in_steps or not (options.together or turn.course.acting)
    for draft in turn.course.pending:
        if turn.end.text or (turn.end.failed and in_steps) or (calls and singly):
            break
        call = await _filled(turn, draft, speaker, options.instructions) if in_steps else draft.call
        checked = check_call(turn, call, draft)
        if isinstance(checked, Checked):
            calls.append(replace(checked, settles=draft))
        elif isinstance(checked, Block):
            turn.found.notices.append(turn.voice.say("blocked", call=call, reason=checked.reason))
            turn.course, turn.record.dropped = turn.course.without(draft), True
            if draft.table:
                turn.fail()
    if turn.course.acting and (turn.record.dropped or turn.end.failed):
        # A part of an order is not what was ordered.
        turn.record.dropped, turn.course = bool(turn.course.pending), turn.course.needing()
        return []
    return [] if turn.end.text else calls


async def _filled(turn: Turn, draft: Draft, speaker: Speaker, instructions: str) -> Call:
    tool = turn.setup.toolkit.tools[draft.call.name]
    if not missing(tool, draft.call):
        return draft.call
    turn.take("loop")
    request = filling_request(turn, draft, instructions)

    async def written(request: Request) -> tuple[Call, str]:
        # Never shrunk: a passage rewritten from a part of itself would lose the rest.
        reply = await speaker.complete(lambda _: request)
        if reply.cut_off or not (call := filled(tool, draft.call, request, reply.text)):
            raise ModelFailure(turn.voice.say("cut_off" if reply.cut_off else "no_answer"))
        return call, reply.text

    call, text = await written(request)
    if objection := await objection_to(turn, call):
        call, _ = await written(asked_again(request, text, objection))
    return call


async def _answer(turn: Turn, speaker: Speaker, options: Options) -> tuple[Answer, Memory]:
    prompt, general = options.prompt or partial(chat_request, turn, options.instructions), turn.setup.general
    if options.formatted:
        return _saying(turn, (await speaker.complete(prompt, options.on_text)).text)
    if not (turn.end.text or turn.course.route.tools or turn.found.digests or turn.record.results):
        if tempts(turn):
            turn.ask(turn.voice.say("ask_data"))
            return finish(turn)
        return finish(turn, [await speaker.write(prompt, options.on_text)])
    if general and turn.end.is_reached:
        return finish(turn)
    if general and turn.record.results and not _are_figures(turn):
        # Nothing is known of a client's tools, so a result that holds no computed figure is the model's to read.
        text = (await speaker.write(prompt)).strip()
        read = (f"{call} {content}" for call, content in turn.record.results)
        if fault := invented(text, " ".join([turn.heard.said, *read])):
            turn.trace.note("ground", f"replaced the model's wording: {fault}")
        return _saying(turn, text) if text and not fault else finish(turn)
    word = partial(worded, turn, speaker, instructions=options.instructions, direct=options.direct)
    return finish(turn, [await word(digest) for digest in turn.found.digests])


def _saying(turn: Turn, text: str) -> tuple[Answer, Memory]:
    answer, memory = finish(turn)
    return replace(answer, text=text), memory


def _are_figures(turn: Turn) -> bool:
    return bool(turn.found.digests) and all(each.facts and each.exact and not each.rows for each in turn.found.digests)

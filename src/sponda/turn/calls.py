"""Steps 2 and 3: a call passes the guards, and its result the steps."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sponda.answers.direct import section
from sponda.errors import SpondaError
from sponda.guards import Ask, Block, Context, Heal
from sponda.guards.failure import explain, is_absent, is_undone
from sponda.guards.result import result, through
from sponda.lang.lexicon import words_of
from sponda.results.artifact import Artifact, Digest, Fact, Question, frozen
from sponda.results.content import fact_text, headline, lookup_lines
from sponda.results.rows import fields_of, known, tabulate
from sponda.results.tables import tables_of
from sponda.routing.binding import Draft, Unclear
from sponda.schema import coerce
from sponda.terms import key_of
from sponda.tools.partial import Partial
from sponda.tools.passage import Passage
from sponda.tools.sheets import Sheets
from sponda.tools.tool import Call, Tool
from sponda.turn.budget import Overrun
from sponda.turn.justifying import justified
from sponda.turn.state import Turn
from sponda.turn.state.ledger import Fate
from sponda.turn.state.thread import Loaded


@dataclass(frozen=True)
class Checked:
    """A call that may run. With no `draft` it only looks up an identifier for another call."""

    call: Call
    tool: Tool
    draft: Draft | None
    notices: tuple[str, ...] = ()
    settles: Draft | None = None  # the pending draft that it was made from, even if it is a lookup
    written: Call | None = None  # as the model should see it again, if that is not as it runs


def check_call(turn: Turn, call: Call, draft: Draft | None = None) -> Checked | Block | Ask:
    """A question ends the turn. A block is for the model to read. Without `draft`, the one that fits is found."""
    outcome = _check(turn, call, draft)
    if isinstance(outcome, Ask):
        turn.ask(outcome.question)
    turn.record.blocks += isinstance(outcome, Block)
    return outcome


def already_made(turn: Turn, call: Call) -> Checked:
    """A call that someone else has run. The guards are too late to stop it, but still give their notices."""
    tool = turn.setup.toolkit.tools[call.name]
    if turn.fetches_table(call) or (turn.plans_an_order and not tool.settings.writes):
        return Checked(call, tool, None)
    if turn.plans_an_order:
        return Checked(call, tool, Draft(call, turn.heard.question))
    if turn.tabular:
        turn.resume()
    turn.course = turn.course.opening(call.name)
    turn.conclude("")
    outcome = _check(turn, call, None)
    if isinstance(outcome, Checked) and outcome.call == call:
        return outcome
    drafts = (each for each in turn.course.pending if each.call.name == call.name)
    return Checked(call, tool, next(drafts, Draft(call, turn.heard.question)))


def _check(turn: Turn, call: Call, draft: Draft | None) -> Checked | Block | Ask:
    setup = turn.setup
    if not (tool := setup.toolkit.tools.get(call.name)):
        return Block(f"There is no tool {call.name}. Available: {', '.join(turn.course.route.tools) or 'none'}.")
    try:
        draft = draft or draft_for(turn, tool, call)
    except Unclear as unclear:
        return Ask(str(unclear))
    if tool.settings.writes and turn.record.entries and not (setup.toolkit.groups or draft in turn.course.pending):
        turn.course = turn.course.needing()
        return Block("One order is one set of writes, and those have been made.")
    if draft and not draft.table:
        call = Call(call.name, call.arguments | coerce(draft.call.arguments, tool.parameters))
    context = Context(
        tool, setup.toolkit, turn.heard.catalogues, turn.voice, turn.now, turn.course.route.tools,
        period=draft.period if draft else turn.earlier.period,
        unread=draft.unread if draft else "",
        said="\n".join([turn.heard.standing, *(each.content for each in turn.memory.history), turn.heard.said]),
        seen="\n".join(map(content_of, turn.found.every)),
        made=() if turn.course.certain and draft in turn.course.pending else tuple(turn.record.calls),
        settled=tuple(draft.call.arguments) if draft else (),
    )  # fmt: skip
    notices = []
    for guard in setup.guards:
        stage = getattr(guard, "__name__", "guard")
        match verdict := guard(call, context):
            case Heal():
                call = verdict.call
                turn.trace.note(stage, verdict.note)
                notices += [verdict.notice] if verdict.notice else []
            case Block() | Ask():
                why = verdict.reason if isinstance(verdict, Block) else verdict.question
                turn.trace.note(stage, f"stopped {call}: {why}")
                if stage == "arguments" and isinstance(verdict, Ask):
                    turn.earlier = replace(turn.earlier, wants_value=True)
                return verdict
    if tool.settings.writes and turn.course.only_looks and not setup.toolkit.routing.looks(call):
        turn.earlier = replace(turn.earlier, order=replace(turn.earlier.order, doubted=True, planned=False))
        return Ask(turn.voice.say("not_ordered", call=call))
    if tool.settings.writes and turn.course.acting and draft:
        call = replace(call, preview=draft.call.preview)
    elif tool.settings.writes and not setup.toolkit.groups:
        if isinstance(sound := justified(turn, call, draft, context.seen), Ask):
            turn.trace.note("action", f"stopped {call}: {sound.question}")
            return sound
        call = sound
    return Checked(call, tool, None if is_lookup(turn, tool) else draft, tuple(notices))


def is_lookup(turn: Turn, tool: Tool) -> bool:
    wanting = (request.tool for request in turn.earlier.requests)
    return any(tool.name in turn.setup.toolkit.suppliers(each, name) for each in wanting for name in each.required)


def draft_for(turn: Turn, tool: Tool, call: Call | None = None) -> Draft | None:
    """What is already known of a call to `tool`: the pending draft that it agrees with, or else the next one."""
    drafts = [each for each in turn.course.pending if each.call.name == tool.name]
    if not drafts and turn.earlier.requests and tool.name in turn.course.route.tools:
        request = replace(turn.earlier.requests[0], tool=tool)
        request = replace(request, filters=tuple(each for each in request.filters if each.field in tool.selectors))
        drafts = list(turn.binder.drafts(request, turn.heard.said))
    agreeing = [
        each for each in drafts if call and all(call.arguments.get(k) == v for k, v in each.call.arguments.items())
    ]
    period = call and tool.read_period(call.arguments, turn.now)
    dated = (each for each in agreeing if period and each.period and each.period.start < period.end <= each.period.end)
    return next(dated, next(iter(agreeing or drafts), None))


def stored_result(turn: Turn, checked: Checked) -> Artifact | None:
    """An artifact of this turn or the last, if it holds all that this call would return."""
    call, tool = checked.call, checked.tool
    reusable = (each for each in turn.found.digests if turn.course.certain and not each.passage)
    whole = (each for each in (*turn.found.reusable, *(each.artifact for each in reusable)) if not each.partial)
    for artifact in () if tool.settings.writes else whole:
        old = artifact.call.arguments
        added = call.arguments.keys() - old.keys()
        same = artifact.call.name == call.name and all(call.arguments.get(name) == value for name, value in old.items())
        if same and all(_sorts_rows(tool, name, artifact, call) for name in added):
            return artifact
    return None


def _sorts_rows(tool: Tool, name: str, artifact: Artifact, call: Call) -> bool:
    if name not in tool.enums or name not in fields_of(artifact.rows):
        return False
    keys = {key_of(value, tool.terms(name)) for value in set(map(str, known(artifact.rows, name)))}
    return None not in keys and str(call.arguments[name]) in keys


def digest_result(turn: Turn, checked: Checked, outcome: Any) -> str:
    """The content for the model. `outcome` is what the tool returned or raised, or a stored artifact."""
    try:
        content = _digest(turn, checked, outcome)
    except Overrun as overrun:
        turn.give_up(overrun)
        content = turn.meter.explain(overrun, turn.voice)
    turn.record.answered(checked.written or checked.call, content)
    return content


def _digest(turn: Turn, checked: Checked, outcome: Any) -> str:
    call, tool = checked.call, checked.tool
    stored = isinstance(outcome, Artifact)
    turn.trace.note("call", f"{call}, answered from the last result" if stored else str(call))
    turn.record.calls += [] if stored else [call]
    if (draft := checked.settles or checked.draft) and draft in turn.course.pending:
        turn.course = turn.course.without(draft)
    elif checked.draft:
        # The model chose another of the opened tools, which takes the place of the likeliest.
        turn.course = turn.course.needing().towards(tool.name)
    if tool.settings.writes:
        said = turn.voice.pick(outcome.heading) if isinstance(outcome, Passage) and turn.setup.toolkit.groups else ""
        turn.enter(_fate(outcome), call, said)
    if draft and turn.setup.toolkit.groups:
        # A follow-up builds on the call as it ran, with what the model or the approver wrote.
        order = turn.earlier.order
        calls = tuple(call if each == draft.call else each for each in order.calls)
        turn.earlier = replace(turn.earlier, order=replace(order, calls=calls))
    if isinstance(outcome, Overrun):
        raise outcome
    is_part = bool(tool.parent) and turn.fetches_table(call)
    if isinstance(outcome, Exception) and is_absent(outcome) and (is_part or _was_a_try(turn, call)):
        outcome = Partial([])  # the rest may still answer, and nothing is concluded from the lack of these
    if isinstance(outcome, Exception):
        return _failure(turn, checked, outcome)
    if isinstance(outcome, Sheets):
        turn.found.sheets.append((call, outcome))
        return turn.voice.pick(outcome.source)
    passage = outcome if isinstance(outcome, Passage) else None
    artifact = outcome if stored else _artifact(call, outcome, turn.now)
    header, rows = tabulate(None if passage else artifact.data)
    turn.meter.count(0 if stored or tool.settings.writes else len(rows))
    artifact = replace(artifact, header=header, rows=tuple(rows), shape="records", facts=())
    if is_part:
        turn.found.parts[str(call)] = artifact
        return f"{len(rows)} {turn.voice.messages['rows'][len(rows) != 1]}"
    listing = replace(turn.heard.question, kinds={"list": 1}, filters=(), entities=(), period=None)
    question = checked.draft.question if checked.draft else listing
    lookup = not checked.draft or checked.draft.lookup
    # A name that was looked up is explained by the identifier that it led to.
    values = (" ".join(map(str, each.artifact.call.arguments.values())) for each in turn.found.lookups)
    sought = {word for each in values for word in words_of(each)}
    question = replace(question, spent=question.spent | {word for word in question.words if word.text in sought})
    question = question if not lookup or passage else replace(question, words=())
    try:
        loaded = unfocused(turn, artifact, question, tool, notes=checked.notices, passage=passage)
        if turn.fetches_table(call):
            turn.thread = turn.thread.holding(tool.name, Loaded(loaded, tuple(tables_of(loaded))))
            return fact_text(loaded, Fact("count", len(loaded.rows)))
        digest = focused(turn, loaded)
    except SpondaError as error:
        return _failure(turn, checked, error)
    if digest.unexplained is not None and not (lookup or tool.settings.writes) and turn.setup.plans:
        turn.found.unsettled.append((loaded, digest))
    (turn.found.lookups if lookup else turn.found.digests).append(digest)
    return content_of(digest, lookup=lookup)


def _fate(outcome: Any) -> Fate:
    return "done" if not isinstance(outcome, Exception) else "failed" if is_undone(outcome) else "unknown"


def _was_a_try(turn: Turn, call: Call) -> bool:
    """Whether a table was fetched only in case it held some word of the question."""
    shelf, tabular = turn.setup.shelf, turn.tabular
    if not (shelf and tabular and turn.fetches_table(call) and (turn.thread.tables or turn.heard.kind == "help")):
        return False
    return call.name not in (*tabular.start, *shelf.named(turn.heard.text, turn.voice.lang))


def _artifact(call: Call, outcome: Any, now: datetime) -> Artifact:
    if isinstance(outcome, Partial):
        return Artifact(call, frozen(outcome.data), now, partial=True, total=outcome.total)
    return Artifact(call, outcome.text if isinstance(outcome, Passage) else frozen(outcome), now)


def digested(turn: Turn, artifact: Artifact, question: Question, tool: Tool, **more: Any) -> Digest:
    return focused(turn, unfocused(turn, artifact, question, tool, **more))


def unfocused(turn: Turn, artifact: Artifact, question: Question, tool: Tool, **more: Any) -> Digest:
    """A result after the steps before `focus`."""
    setup = turn.setup
    digest = Digest(artifact, question, tool, setup.toolkit, turn.heard.catalogues, setup.encoder, **more)
    return result(digest, setup.steps[: setup.focus_at])


def focused(turn: Turn, loaded: Digest) -> Digest:
    try:
        digest = through(loaded, turn.setup.steps[turn.setup.focus_at :])
    except TimeoutError:
        raise Overrun("out_of_time") from None
    if digest.query:
        turn.trace.note("query", digest.read_back)
        if digest.explained:
            turn.trace.note("words", "; ".join(digest.explained))
    return digest


def content_of(digest: Digest, *, lookup: bool = True) -> str:
    if digest.passage:
        return headline(digest)
    return lookup_lines(digest) if lookup and digest.rows else section(digest).text


def _failure(turn: Turn, checked: Checked, error: Exception) -> str:
    if "failure" not in turn.setup.switched_on:
        raise error
    writes = checked.tool.settings.writes
    message = explain(error, str(checked.call) if writes else checked.call.name, turn.voice, writes=writes)
    turn.trace.note("failure", f"{type(error).__name__}: {message}")
    turn.found.notices.append(message)
    turn.fail()
    return message

"""From an order to its calls, by the fillers of a toolkit with groups."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.errors import ToolError, Unsure
from sponda.guards.limit import MOST_CALLS
from sponda.lang.words import split
from sponda.results.artifact import Artifact, Question
from sponda.routing.binding import Draft
from sponda.routing.orders import Order
from sponda.routing.router import answer_kinds
from sponda.routing.router_training import kinds_of
from sponda.tools.passage import Passage
from sponda.tools.settings import no_such
from sponda.tools.tool import Call, tool
from sponda.turn.calls import digested
from sponda.turn.setup import Setup
from sponda.turn.state import Turn
from sponda.turn.state.heard import Wishes
from sponda.understand.classifier import Sample
from sponda.understand.kinds import NAME


def open_tools(turn: Turn, steps: Sequence[Order], wishes: Wishes) -> None:
    toolkit, voice = turn.setup.toolkit, turn.voice
    if "\n" not in turn.heard.said and len(steps) == 1:
        turn.heard = replace(turn.heard, said=steps[0].text)
    groups = [toolkit.group_of(step.tools[0]) for step in steps]
    turn.course = turn.course.towards(groups[-1])
    for name in (name for name in wishes.closed if name not in toolkit.groups):
        raise no_such("closed groups", "group", name, toolkit.groups)
    order, unsure, pending = steps[0], None, list[Draft]()
    try:
        for place, step in enumerate(steps):
            order = replace(step, calls=order.calls, explained=False, planned=False, steps=tuple(steps), place=place)
            order, drafts = _filled(turn, order)
            order = replace(order, steps=(), place=0)
            looked_up = [draft.call for draft in drafts if draft.lookup]
            pending = [*(each for each in pending if each.call not in looked_up), *drafts]
    except ToolError as error:
        pending, unsure = [], error
        order = replace(order, question=error if isinstance(error, Unsure) else None)
    turn.earlier = replace(turn.earlier, order=order)

    needed = [draft.call.name for draft in pending]
    if closed := [name for name in (*groups, *map(toolkit.group_of, needed)) if name in wishes.closed]:
        return turn.ask(voice.say("closed", group=closed[0]))
    opened = (name for group in groups for name in toolkit.groups[group])
    turn.course = turn.course.opening(*opened, *needed).needing(*pending)
    if unsure:
        turn.take("direct")
        return (turn.ask if isinstance(unsure, Unsure) else turn.fail)(voice.pick(unsure.text))
    if len(needed) > MOST_CALLS and "limit" in turn.setup.switched_on:
        return turn.ask(voice.say("ask_fewer", n=len(needed), limit=MOST_CALLS))
    if wishes.attached:
        read_text(turn, wishes.attached, answers=False)
    turn.course = replace(turn.course, author="code")
    return turn.take("direct")


def _filled(turn: Turn, order: Order) -> tuple[Order, list[Draft]]:
    """The calls of the likeliest tool. A read that cannot be filled gives way to the next; a write never does."""
    toolkit = turn.setup.toolkit
    name, *others = order.tools
    try:
        calls = toolkit.fillers.get(name, lambda *_: [Call(name)])(order.text, order.calls)
    except ToolError as error:
        tools = (toolkit.tools[each] for each in order.tools[:2])
        if not others or any(each.settings.writes for each in tools) or (isinstance(error, Unsure) and error.choices):
            raise
        try:
            return _filled(turn, replace(order, tools=tuple(others)))
        except ToolError:
            raise error from None
    question = _question(turn, order.text, calls)
    drafts = [Draft(call, question, lookup=call.name != calls[-1].name) for call in calls]
    own = tuple(each.call for each in drafts if not each.lookup)
    return replace(order, tools=order.tools[:1], calls=own, planned=True), drafts


def _question(turn: Turn, text: str, calls: Sequence[Call]) -> Question:
    """What the result steps need: the kind of answer, and the words left once the arguments are taken out."""
    rest = text
    for value in (each for call in calls for each in call.arguments.values() if isinstance(each, str) and each[1:]):
        rest = rest.replace(value, NAME)
    # A write's result is reported as it is, and the encoder's time is worth saving.
    kinds = {} if turn.setup.toolkit.tools[calls[-1].name].settings.writes else kinds_in(turn.setup, rest)
    return replace(turn.heard.question, text=text, kinds=answer_kinds(kinds), words=tuple(split(rest)), source=rest)


def kinds_in(setup: Setup, text: str) -> dict[str, float]:
    return kinds_of(Sample(text), setup.encoder.encode([text])[0])


def read_text(turn: Turn, text: str, *, answers: bool, heading: str = "attached", note: str = "") -> None:
    def attached() -> str:
        return text

    passage = Passage(turn.voice.say(heading), text, verbatim=False, note=note)
    question = replace(turn.heard.question, words=tuple(split(turn.heard.said)))
    artifact = Artifact(Call(attached.__name__), text, turn.now)
    digest = digested(turn, artifact, question, tool(attached, writes=False, budget=1000), passage=passage)
    (turn.found.digests if answers else turn.found.lookups).append(digest)

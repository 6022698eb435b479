"""Step 4: ground what the model wrote, and put the answer together."""

from collections.abc import Sequence

from sponda.answers.answer import Answer, Section
from sponda.answers.direct import heading, section
from sponda.answers.grounding import claims_action, misworded, sentences, unsupported
from sponda.answers.sides import across
from sponda.models.protocol import Message
from sponda.results.artifact import Digest
from sponda.results.content import headline
from sponda.turn.chatting import without_figures
from sponda.turn.state import Memory, Turn
from sponda.turn.state.ledger import Entry, next_turn
from sponda.turn.state.thread import Thread, offered

_REMEMBERED_MESSAGES, _MOST_ENTRIES = 20, 10_000


def finish(turn: Turn, worded: Sequence[str] = ()) -> tuple[Answer, Memory]:
    """`worded` holds the model's text for each digest or, in a chat, its whole reply."""
    course, end, record, found = turn.course, turn.end, turn.record, turn.found
    found.drop_unsettled()
    digests = found.digests or ([] if end.is_reached or course.certain else found.lookups)
    texts = [*worded[: len(found.digests)], *[""] * len(digests)]
    sections = tuple(_grounded(turn, digest, text) for digest, text in zip(digests, texts, strict=False))
    parts = [each.text for each in sections]
    unfinished = course.pending or record.dropped
    parts += [] if unfinished or end.is_reached else across(digests)
    if worded and not course.route.tools and not digests:
        kept = without_figures(turn, worded[0])
        parts.append(_without_claims(turn, kept) if kept or not worded[0] else turn.voice.say("ask_data"))
    stopped = turn.voice.say("stopped") if unfinished and parts and not end.is_reached else ""
    parts += [*dict.fromkeys(found.notices), end.text or stopped]
    text = "\n".join(filter(None, parts)) or turn.voice.say("no_answer")

    called = {each.name for each in record.calls} - {each.tool.name for each in found.digests}
    tables = (each.digest for name, each in turn.thread.tables.items() if name in called)
    artifacts = tuple(digest.artifact for digest in (*tables, *found.every))
    trace = turn.trace.written(course.route.intent, end.path, record.calls)
    answer = Answer(text, trace, turn.voice.lang, artifacts, sections, end.failed, _choices(turn))
    return answer, _memory(turn, answer, digests)


def _memory(turn: Turn, answer: Answer, digests: Sequence[Digest]) -> Memory:
    before, entries = turn.memory, turn.record.entries
    history = (*before.history, Message("user", turn.heard.text), Message("assistant", answer.text))
    about = tuple(each.artifact.call for each in digests)
    ran = [headline(each) for each in digests if each.tool.settings.writes and each.tool.settings.repeatable]
    output = "\n".join([*(each.said for each in entries), *ran]) if ran else before.output
    # After a write, no table or query stands.
    thread = Thread() if any(each.outcome != "refused" for each in entries) else turn.thread
    if digests and not entries:
        calls = dict.fromkeys(map(str, [*turn.record.calls, *about]))
        entries = [Entry("read", ", ".join(calls), next_turn(before.ledger), answer.sections[0].headline)]
    history, ledger = history[-_REMEMBERED_MESSAGES:], (*before.ledger, *entries)[-_MOST_ENTRIES:]
    return Memory(
        turn.earlier, history, turn.unanswered, answer.artifacts, thread, ledger, about or before.calls, output
    )


def _choices(turn: Turn) -> tuple[str, ...]:
    earlier, voice = turn.earlier, turn.voice
    if turn.end.path != "ask" or turn.end.failed or earlier.wants_value:
        return ()
    if readings := offered(turn.end.text):
        return tuple(readings)
    if earlier.order.question:
        # A lone choice is what "yes" picks, and no reply of its own.
        return choices if (choices := earlier.order.question.choices)[1:] else ()
    entities = [turn.heard.catalogues[entry.catalogue].title(entry) for entry in earlier.choices]
    topics = [voice.pick(turn.setup.toolkit.tools[name].topic) for name in earlier.tools]
    periods = [each for each in voice.messages["example_periods"] if each in turn.end.text.rpartition("?")[2]]
    return tuple(dict.fromkeys(entities or topics or periods))


def _grounded(turn: Turn, digest: Digest, text: str) -> Section:
    if not (text := text.strip()):
        return section(digest)
    sources = f"{heading(digest)} {headline(digest)} {turn.heard.said}"
    fault = (
        unsupported(text, sources)
        if digest.artifact.shape == "text"
        else misworded(text, digest, among_others=len(turn.found.digests) > 1)
    )
    turn.trace.note("ground", f"replaced the model's wording: {fault}" if fault else "the wording is supported")
    return section(digest, "" if fault else text)


def _without_claims(turn: Turn, text: str) -> str:
    """An explanation passes unchecked, up to any sentence in which the model says that it has acted."""
    if not any(map(claims_action, sentences(text))):
        return text.strip()
    turn.trace.note("ground", "the model claimed an action")
    kept = honest_start(turn, text)
    acted = any(each.outcome in ("done", "unknown") for each in turn.memory.ledger)
    denial = turn.voice.say("no_claim_now" if acted else "no_claim")
    return ("\n\n" if kept == text else " ").join([kept.rstrip(), denial]).strip()


def honest_start(turn: Turn, text: str) -> str:
    """A general assistant also writes letters and stories in the first person, so there only the opening is cut."""
    pieces = sentences(text)
    checked = pieces[:1] if turn.setup.toolkit.groups else pieces
    return "".join(pieces[: next((at for at, piece in enumerate(checked) if claims_action(piece)), len(pieces))])

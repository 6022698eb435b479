"""Step 4: ground what the model wrote, and put the answer together."""

import time
from collections.abc import Sequence

from sponda.answers.answer import Answer, Section, Trace
from sponda.answers.direct import heading, section
from sponda.answers.grounding import claims_action, misworded, sentences, unsupported
from sponda.answers.sides import across
from sponda.models.protocol import Message
from sponda.results.artifact import Digest
from sponda.results.content import headline
from sponda.turn.chatting import without_figures
from sponda.turn.ledger import Entry, next_turn
from sponda.turn.state import Memory, Turn
from sponda.turn.thread import Thread, offered

_REMEMBERED_MESSAGES, _MOST_ENTRIES = 20, 10_000


def finish(turn: Turn, worded: Sequence[str] = ()) -> tuple[Answer, Memory]:
    """`worded` holds the model's text for each digest or, in a chat, its whole reply."""
    # Rows that no query selected are no answer, where one could have been planned.
    turn.digests = [each for each in turn.digests if not any(each is digest for _, digest in turn.unsettled)]
    digests = turn.digests or ([] if turn.ending or turn.failed or turn.certain else turn.lookups)
    texts = [*worded[: len(turn.digests)], *[""] * len(digests)]
    sections = tuple(_grounded(turn, digest, text) for digest, text in zip(digests, texts, strict=False))
    parts = [each.text for each in sections]
    parts += across(digests) if not (turn.pending or turn.dropped or turn.failed or turn.ending) else []
    if worded and not turn.route.tools and not digests:
        kept = without_figures(turn, worded[0])
        parts.append(_without_claims(turn, kept) if kept or not worded[0] else turn.voice.say("ask_data"))
    stopped = (turn.pending or turn.dropped) and parts and not (turn.ending or turn.failed)
    parts += [*dict.fromkeys(turn.notices), turn.ending or (turn.voice.say("stopped") if stopped else "")]
    text = "\n".join(filter(None, parts)) or turn.voice.say("no_answer")

    seconds = time.perf_counter() - turn.started
    trace = Trace(turn.route.intent, turn.path, tuple(turn.calls), turn.usage, seconds, turn.model, tuple(turn.events))
    called = {each.name for each in turn.calls} - {each.tool.name for each in turn.digests}
    tables = (each.digest for name, each in turn.thread.tables.items() if name in called)
    artifacts = tuple(digest.artifact for digest in (*tables, *turn.lookups, *turn.digests))
    history = (*turn.memory.history, Message("user", turn.question.text), Message("assistant", text))
    said = turn.said if turn.path == "ask" else ""
    if digests and not turn.entries:
        calls = dict.fromkeys(map(str, [*turn.calls, *(each.artifact.call for each in digests)]))
        entries = [Entry("read", ", ".join(calls), next_turn(turn.memory.ledger), sections[0].headline)]
    else:
        entries = turn.entries
    ledger = (*turn.memory.ledger, *entries)[-_MOST_ENTRIES:]
    # After a write, no table or query stands.
    thread = Thread() if any(each.outcome != "refused" for each in turn.entries) else turn.thread
    about = tuple(each.artifact.call for each in digests) or turn.memory.calls
    ran = [headline(each) for each in digests if each.tool.settings.writes and each.tool.settings.repeatable]
    output = "\n".join([*(each.said for each in turn.entries), *ran]) if ran else turn.memory.output
    memory = Memory(turn.earlier, history[-_REMEMBERED_MESSAGES:], said, artifacts, thread, ledger, about, output)
    return Answer(text, trace, turn.voice.lang, artifacts, sections, turn.failed, _choices(turn)), memory


def _choices(turn: Turn) -> tuple[str, ...]:
    earlier, voice = turn.earlier, turn.voice
    if turn.path != "ask" or turn.failed or earlier.wants_value:
        return ()
    if readings := offered(turn.ending or ""):
        return tuple(readings)
    if earlier.order.question:
        # A lone choice is what "yes" picks, and no reply of its own.
        return choices if (choices := earlier.order.question.choices)[1:] else ()
    entities = [turn.catalogues[entry.catalogue].title(entry) for entry in earlier.choices]
    topics = [voice.pick(turn.setup.toolkit.tools[name].topic) for name in earlier.tools]
    periods = [each for each in voice.messages["example_periods"] if each in (turn.ending or "").rpartition("?")[2]]
    return tuple(dict.fromkeys(entities or topics or periods))


def _grounded(turn: Turn, digest: Digest, text: str) -> Section:
    if not (text := text.strip()):
        return section(digest)
    sources = f"{heading(digest)} {headline(digest)} {turn.said}"
    fault = (
        unsupported(text, sources)
        if digest.artifact.shape == "text"
        else misworded(text, digest, among_others=len(turn.digests) > 1)
    )
    turn.note("ground", f"replaced the model's wording: {fault}" if fault else "the wording is supported")
    return section(digest, "" if fault else text)


def _without_claims(turn: Turn, text: str) -> str:
    """An explanation passes unchecked, up to any sentence in which the model says that it has acted."""
    if not any(map(claims_action, sentences(text))):
        return text.strip()
    turn.note("ground", "the model claimed an action")
    kept = honest_start(turn, text)
    acted = any(each.outcome in ("done", "unknown") for each in turn.memory.ledger)
    denial = turn.voice.say("no_claim_now" if acted else "no_claim")
    return ("\n\n" if kept == text else " ").join([kept.rstrip(), denial]).strip()


def honest_start(turn: Turn, text: str) -> str:
    """A general assistant also writes letters and stories in the first person, so there only the opening is cut."""
    pieces = sentences(text)
    checked = pieces[:1] if turn.setup.toolkit.groups else pieces
    return "".join(pieces[: next((at for at, piece in enumerate(checked) if claims_action(piece)), len(pieces))])

"""What a conversation has read, written, refused or left in doubt, and the questions that are answered from it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from sponda.lang import LANGUAGES, load
from sponda.lang.acts import verb_of
from sponda.lang.lexicon import entries, is_verb_form
from sponda.lang.voice import Voice
from sponda.language.cues import cue_spans
from sponda.language.mood import has, unquoted
from sponda.language.spans import Token
from sponda.planning.effects import Effect, alike

Outcome = Literal["read", "done", "refused", "failed", "unknown", "forgotten"]
_TEMPLATES: dict[Outcome, str] = {"done": "done", "refused": "blocked", "unknown": "write_failed", "failed": "failed"}
_CALL = re.compile(r'[\w.-]+\((?:"(?:[^"\\]|\\.)*"|[^"()])*\)')
_MOST_LISTED, _SHORT = 30, 8


@dataclass(frozen=True)
class Entry:
    """`what` is a call as it is written or, for a read, all the calls behind an answer that began with `said`."""

    outcome: Outcome
    what: str
    turn: int
    said: str = ""


def written_in(reply: str, turn: int, effects: Sequence[Effect]) -> Iterator[Entry]:
    """The writes that one of our replies reports, which is all that a replica or a resumed conversation has."""
    names = {each.tool.name for each in effects}
    for line in reply.splitlines():
        for lang in LANGUAGES:
            for outcome, key in _TEMPLATES.items():
                start = load(lang, "messages")[key].partition("{")[0]
                call = _CALL.match(line, len(start)) if line.startswith(start) else None
                if call and call[0].partition("(")[0] in names:
                    yield Entry(outcome, call[0], turn)


def account(text: str, ledger: Sequence[Entry], effects: Sequence[Effect], voice: Voice) -> str | None:
    """The answer, if the message asks what was done or where a figure came from."""
    tokens, lang = unquoted(text), voice.lang
    if has(tokens, lang, "sources", "past") and ledger and _points_back(tokens, lang):
        last = next((each for each in reversed(ledger) if each.outcome == "read"), None)
        return voice.say("source", calls=last.what, said=last.said) if last else None
    writes = [each for each in ledger if each.outcome != "read"]
    verbs = [verb_of(each.text, lang) for each in tokens if each.is_word]
    spoken = [
        each
        for each in effects
        if any(
            (cost is not None and cost < 0.5) or (each.kinds & {"set"} and any(each.set_by(verb, lang)))
            for verb in verbs
            if not verb.kinds & {"light"}
            for cost in [each.cost_of(verb, lang)]
        )
    ]
    yours = has(tokens, lang, "yours", "past")
    if (
        has(tokens, lang, "outcomes", "past")
        and len(tokens) <= _SHORT + 4 * yours
        and (writes or yours)
        and not _has_numbers(tokens)
    ):
        return _listed([each for each in writes if each.turn == writes[-1].turn], voice)
    if yours and effects and (spoken or (has(tokens, lang, "doing", "past") and _is_bare(tokens, lang))):
        return _listed(writes, voice)
    # "Was order 12 deleted?" is the data's to answer, unless that was done here.
    names, numbers = {each.tool.name for each in spoken}, {each.text for each in tokens if each.text.isdigit()}
    own = [
        each
        for each in writes
        if each.what.partition("(")[0] in names and numbers <= set(re.findall(r"\d+", each.what))
    ]
    passive = any(is_verb_form(each.text, lang) for each in tokens) and not _asks_for_rows(tokens, lang)
    return _listed(own, voice) if own and passive and (numbers or _is_bare(tokens, lang, spoken)) else None


def _has_numbers(tokens: Sequence[Token]) -> bool:
    return any(each.text.isdigit() for each in tokens)


def _points_back(tokens: Sequence[Token], lang: str) -> bool:
    """Whether it is about "that figure", and not about where some record's goods come from."""
    return _is_bare(tokens, lang) and (
        has(tokens, lang, "pronouns", "values")
        or has(tokens, lang, "yours", "past")
        or has(tokens, lang, "figures", "past")
        or len(tokens) < 5
    )


def _is_bare(tokens: Sequence[Token], lang: str, spoken: Sequence[Effect] = ()) -> bool:
    """Whether at most one word says anything of its own."""
    own = [word for each in spoken for word in each.familiar]
    strange = (
        each
        for each in tokens
        if each.is_word
        and (each.text,) not in entries(lang)
        and not any(alike(each.text, word, lang) for word in own)
        and not any(has([each], lang, name, "past") for name in ("doing", "figures", "yours"))
        and not (spoken and is_verb_form(each.text, lang))
    )
    return len(list(strange)) <= 1


def _asks_for_rows(tokens: Sequence[Token], lang: str) -> bool:
    kinds = {each.kind for each in cue_spans(tokens, lang)}
    return bool(kinds & {"count", "who", "when", "function", "much"}) or any(
        "ask" in each.tags for each in cue_spans(tokens, lang)
    )


def _listed(writes: Sequence[Entry], voice: Voice) -> str:
    """The lines are a list, so that they are not read again as more writes."""
    lines = [f"- {voice.messages['ledger'][each.outcome].format(call=each.what)}" for each in writes[-_MOST_LISTED:]]
    changed = any(each.outcome in ("done", "unknown", "forgotten") for each in writes)
    more = [voice.say("ledger_more", n=len(writes) - len(lines))] if len(writes) > len(lines) else []
    return "\n".join([voice.say("ledger_some" if changed else "ledger_none"), *more, *lines])

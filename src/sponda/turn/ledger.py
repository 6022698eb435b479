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
from sponda.planning.orders.effects import Effect, alike

Fate = Literal["read", "done", "refused", "failed", "unknown", "forgotten"]
_TEMPLATES: dict[Fate, str] = {"done": "done", "refused": "blocked", "unknown": "write_failed", "failed": "failed"}
_CALL = re.compile(r'[\w.-]+\((?:"(?:[^"\\]|\\.)*"|[^"()])*\)')
_MOST_LISTED, _SHORT = 30, 8


@dataclass(frozen=True)
class Entry:
    """`what` is a call as it is written or, for a read, all the calls behind an answer that began with `said`.

    A write's `said` is its own report, where it gave one.
    """

    outcome: Fate
    what: str
    turn: int
    said: str = ""


def next_turn(ledger: Sequence[Entry]) -> int:
    return ledger[-1].turn + 1 if ledger else 1


def written_in(reply: str, turn: int, effects: Sequence[Effect]) -> Iterator[Entry]:
    """The writes that one of our replies reports, which is all that a replica or a resumed conversation has."""
    names = {each.tool.name for each in effects}
    for line, lang in ((line, lang) for line in reply.splitlines() for lang in LANGUAGES):
        for outcome, key in _TEMPLATES.items():
            start = load(lang, "messages")[key].partition("{")[0]
            call = _CALL.match(line, len(start)) if line.startswith(start) else None
            if call and call[0].partition("(")[0] in names:
                yield Entry(outcome, call[0], turn)


def account(text: str, ledger: Sequence[Entry], effects: Sequence[Effect], voice: Voice) -> str | None:
    """The answer, if the message asks what was done or where a figure came from."""
    tokens, lang = unquoted(text), voice.lang

    def says(name: str) -> bool:
        return has(tokens, lang, name, "past")

    reads, writes = ([each for each in ledger if (each.outcome == "read") == side] for side in (True, False))
    bare, numbers = _is_bare(tokens, lang), {each.text for each in tokens if each.text.isdigit()}
    # Not "where do the parcels come from?"
    if reads and bare and says("sources") and (says("figures") or says("yours") or _points(tokens, lang)):
        return voice.say("source", calls=reads[-1].what, said=reads[-1].said)
    if says("outcomes") and (writes or says("yours")) and not numbers and len(tokens) <= _SHORT:
        return latest(ledger, voice)
    spoken = [each for each in effects if _speaks_of(tokens, each, lang)]
    if effects and says("yours") and (spoken or (bare and says("doing"))):
        return _listed(writes, voice)
    # "Was order 12 deleted?" is the data's to answer, unless that was tried here.
    names = {each.tool.name for each in spoken}
    own = [each for each in writes if each.what.partition("(")[0] in names]
    own = [each for each in own if numbers <= set(re.findall(r"\d+", each.what))]
    is_yes_or_no = "?" in text and not any(
        each.kind != "filler" or "ask" in each.tags for each in cue_spans(tokens[:2], lang) if not each.start
    )
    return _listed(own, voice) if own and is_yes_or_no and (numbers or _is_bare(tokens, lang, spoken)) else None


def latest(ledger: Sequence[Entry], voice: Voice) -> str:
    """What the last turn that tried to write did."""
    writes = [each for each in ledger if each.outcome != "read"]
    return _listed([each for each in writes if each.turn == writes[-1].turn], voice)


def _points(tokens: Sequence[Token], lang: str) -> bool:
    return len(tokens) <= _SHORT and (has(tokens, lang, "pronouns", "values") or _strange(tokens, lang, ()) == 0)


def _speaks_of(tokens: Sequence[Token], effect: Effect, lang: str) -> bool:
    verbs = [verb for each in tokens if each.is_word and not (verb := verb_of(each.text, lang)).is_vague]
    return any(effect.is_own(each) or each.kinds & effect.kinds or any(effect.set_by(each, lang)) for each in verbs)


def _is_bare(tokens: Sequence[Token], lang: str, spoken: Sequence[Effect] = ()) -> bool:
    return _strange(tokens, lang, spoken) <= 1


def _strange(tokens: Sequence[Token], lang: str, spoken: Sequence[Effect]) -> int:
    """How many words say something of their own."""
    own = [word for each in spoken for word in each.familiar]
    return sum(
        not any(has([each], lang, name, "past") for name in ("doing", "figures", "yours"))
        and not (spoken and (is_verb_form(each.text, lang) or any(alike(each.text, word, lang) for word in own)))
        for each in tokens
        if each.is_word and (each.text,) not in entries(lang)
    )


def _listed(writes: Sequence[Entry], voice: Voice) -> str:
    """The lines are a list, so that they are not read again as more writes."""
    told = (each.said or voice.messages["ledger"][each.outcome].format(call=each.what) for each in writes)
    lines = [f"- {each}" for each in told][-_MOST_LISTED:]
    changed = any(each.outcome in ("done", "unknown", "forgotten") for each in writes)
    more = [voice.say("ledger_more", n=len(writes) - len(lines))] if len(writes) > len(lines) else []
    return "\n".join([voice.say("ledger_some" if changed else "ledger_none"), *more, *lines])

"""Whether a message gives the value that we asked for, or asks something new."""

import re
from collections.abc import Sequence
from datetime import datetime

from sponda.lang import LANGUAGES, load
from sponda.lang.lexicon import listed, words_of
from sponda.lang.words import word_class
from sponda.language.cues import cue_spans
from sponda.language.mood import phrase_at, unquoted
from sponda.language.spans import Token
from sponda.models.protocol import Message
from sponda.routing.follow_up import Earlier
from sponda.turn.setup import Setup

_SURE = 0.8


def label_in(reply: str) -> str | None:
    """What a reply of ours asks a value for; "" for a day."""
    line = reply.rpartition("\n")[2]
    for messages in (load(lang, "messages") for lang in LANGUAGES):
        if found := re.fullmatch(re.escape(messages["ask_value"]).replace(r"\{label\}", "(.+)"), line):
            return found[1]
        if line.startswith(messages["ask_day"].partition("?")[0]):
            return ""
    return None


def asked_for(history: Sequence[Message]) -> str | None:
    return label_in(history[-1].content) if history and history[-1].role == "assistant" else None


def is_a_name(text: str) -> bool:
    return "?" not in text and all(each.written.istitle() for each in unquoted(text) if not each.is_mark)


def asks_anew(text: str, label: str, setup: Setup, now: datetime) -> bool:
    """A name, or a text in quotes, is a value whatever it says."""
    tokens = [each for each in unquoted(text) if not each.is_mark]
    if len(tokens) < 2 or is_a_name(text):
        return False
    read = setup.interpreter().interpret(text, now, Earlier())
    if _is_a_question(text, tokens, read.lang):
        return True
    if not read.requests or read.requests[0].tool.settings.writes:
        return False
    tool, message = read.requests[0].tool, read.requests[0].message
    tables = setup.shelf.named(text, read.lang) if setup.shelf else []
    taught = bool(tool.settings.examples) and read.confidence >= _SURE
    if any("ask" in each.tags and not each.start for each in cue_spans(tokens, read.lang)):
        return bool(tables) or taught
    # With no word that asks, only a person or an identifier is surely not what "open tickets" gives.
    if message.identifiers or set(words_of(label)).isdisjoint(listed("persons") | word_class("identifiers")):
        return False
    plurals = {pair[1] for name in tables for pair in setup.toolkit.tools[name].settings.noun.values()}
    says_more = any(word.text not in word_class("function") for word in message.rest)
    whole = taught and says_more and bool(message.named or message.times)
    return whole or any(each.text in plurals for each in tokens)


def _is_a_question(text: str, tokens: Sequence[Token], lang: str) -> bool:
    """ "Giulia Ferraro?" only hesitates, and "will be late" asks nothing."""
    opens = phrase_at(tokens, 0, lang, "questions")
    if text.endswith("?"):
        return bool(opens) or sum(each.is_word and each.written.islower() for each in tokens) > 1
    return bool(phrase_at(tokens, 0, lang, "enquiries"))

"""What the model may say with no tool, where a toolkit holds the user's data."""

from itertools import takewhile

from sponda.answers.grounding import invented, sentences
from sponda.language.cues import asks_for_a_figure, asks_why, cue_spans
from sponda.language.spans import tokens_of
from sponda.turn.grouped.leaning import GENERAL, refers_back
from sponda.turn.state import Turn

_BACK = {"their", "instead", "also", "only"}


def _has_data(turn: Turn) -> bool:
    return bool(turn.setup.toolkit.tools) and not turn.setup.general


def _leans(turn: Turn) -> bool:
    """Whether the message goes on from an answer that was read from the data."""
    spans = cue_spans(tokens_of(turn.heard.text), turn.voice.lang)
    back = any(each.kind == "those" or (each.kind == "and" and not each.start) or each.tags & _BACK for each in spans)
    return back and any(each.outcome == "read" for each in turn.memory.ledger[-1:])


def _is_free(turn: Turn) -> bool:
    """Whether the reply is a general explanation, whose figures are nobody's data."""
    if turn.setup.toolkit.groups:
        text, lang = turn.heard.text, turn.voice.lang
        general = (turn.heard.kind in GENERAL or asks_why(text, lang)) and not refers_back(text, turn.memory, lang)
        return general or not turn.memory.earlier.order.planned
    explains = turn.heard.kind == "explanation" and (
        asks_why(turn.heard.text, turn.voice.lang) or not turn.memory.ledger
    )
    return not _has_data(turn) or (explains and not _leans(turn))


def tempts(turn: Turn) -> bool:
    """Whether the message may want a figure or a record, which the model could only make up."""
    if _is_free(turn) or turn.setup.toolkit.groups:
        return False
    after_data = any(each.outcome == "read" for each in turn.memory.ledger[-1:])
    wants = asks_for_a_figure(turn.heard.text, turn.voice.lang)
    return wants or (after_data and (turn.heard.kind != "smalltalk" or ("?" in turn.heard.text and _leans(turn))))


def without_figures(turn: Turn, text: str) -> str:
    """Small talk, up to its first sentence with a number that the message does not have."""
    if _is_free(turn):
        return text
    return "".join(takewhile(lambda each: not invented(each, turn.heard.text), sentences(text)))

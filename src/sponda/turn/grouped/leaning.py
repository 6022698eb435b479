"""Whether a message to a toolkit with groups leans on the turn before: a follow-up, a correction, or "why?"."""

from collections.abc import Sequence

from sponda.lang import LANGUAGES
from sponda.lang.acts import verb_of
from sponda.lang.lexicon import entries
from sponda.lang.words import split, stems, word_class
from sponda.language.cues import asks_for_a_figure, asks_why
from sponda.language.mood import has, phrase_at, unquoted
from sponda.language.spans import Token
from sponda.routing.intent_training import AGAIN
from sponda.routing.intents import Intent
from sponda.routing.router import best
from sponda.turn.grouped.clauses import after, is_a_change, prose
from sponda.turn.grouped.opening import kinds_in
from sponda.turn.grouped.stance import Stance, stance_of
from sponda.turn.setup import Setup
from sponda.turn.state import Memory, Turn

_SHORT_WORDS, _BARE_WORDS, _FRAGMENT_WORDS, _QUESTION_WORDS = 3, 5, 8, 14
_SURE = 0.8
GENERAL = ("explanation", "offtopic")  # the kinds of message that are about nobody's data
_TALK = ("smalltalk", "help", "clock", "action")


def _says(text: str, name: str, table: str = "leaning") -> bool:
    tokens = unquoted(prose(text))
    return any(has(tokens, lang, name, table) for lang in LANGUAGES)


def own_request(text: str, lang: str) -> str:
    """What follows "and" or "now", if it has a verb of its own: "now show b.txt" does not repeat a deletion."""
    rest = _rest(unquoted(prose(text)), lang)
    if not rest or phrase_at(rest, 0, lang, "equivocal", "stance"):
        return ""
    changes = is_a_change(rest[0], lang) and verb_of(rest[0].text, lang).orders
    starts = (("requests", "leaning"), ("questions", "mood"), ("frames", "mood"))
    return text[rest[0].start :] if changes or any(phrase_at(rest, 0, lang, *each) for each in starts) else ""


def leans(turn: Turn, intent: Intent, stance: Stance) -> bool:
    """Whether the message is for the filler of the turn before, since it has no verb or no subject of its own."""
    before, text = turn.memory.earlier.order, turn.heard.said
    if stance.kind in ("how", "other", "report", "doubt"):
        return False
    langs = dict.fromkeys((turn.voice.lang, turn.memory.earlier.lang or LANGUAGES[0]))
    if turn.setup.toolkit.tools[before.tools[0]].settings.writes:
        return not stance.said("prohibition") and any(_amends(text, intent, stance, lang) for lang in langs)
    if stance.forbidden:
        # "Don't count the refunds" narrows what was read.
        return not (stance.names_a_change or stance.allowed or turn.setup.toolkit.routing.names(text))
    if intent.follows == AGAIN and before.calls:
        return True
    return any(_is_a_fragment(text, intent, lang) for lang in langs) or _asks_on(turn, intent, stance)


def _rest(tokens: Sequence[Token], lang: str) -> Sequence[Token]:
    return after(tokens, lang, ("corrections", "leaning"), ("openers", "leaning"), ("polite", "mood"))


def _has_value(text: str) -> bool:
    return prose(text) != text or any(each.text == '"' or each.text[-1].isdigit() for each in unquoted(text))


def _amends(text: str, intent: Intent, stance: Stance, lang: str) -> bool:
    """After a write, a fragment must correct it, or say what else to make it to. "That's all for now" does neither."""
    tokens = unquoted(prose(text))
    rest = _rest(tokens, lang)
    corrects = has(tokens[: len(tokens) - len(rest)], lang, "corrections", "leaning")
    if stance.kind == "prohibition" or not rest or (stance.kind == "statement" and not corrects):
        return False
    if stance.forbidden:
        return _has_value(stance.allowed) and len(text.split()) <= _FRAGMENT_WORDS
    if own_request(text, lang):
        return corrects and _has_value(text) and not intent.opens
    telling = corrects or _has_value(text) or has(tokens, lang, "repeats", "leaning")
    return telling and (intent.follows == AGAIN or _is_a_fragment(text, intent, lang))


def _is_a_fragment(text: str, intent: Intent, lang: str) -> bool:
    tokens = unquoted(prose(text))
    rest = _rest(tokens, lang)
    opening, words = tokens[: len(tokens) - len(rest)], [each for each in rest if not each.is_mark or each.text == '"']
    if all(each.text in word_class("function") for each in words) or len(words) > _FRAGMENT_WORDS:
        return False
    if own_request(text, lang) or (has(rest, lang, "being", "stance") and not _has_value(text)):
        return False
    # "In app.yaml, port 9090" and "and now the disk usage" can stand alone.
    alone = intent.opens and intent.confidence >= _SURE
    linked = phrase_at(rest, 0, lang, "links", "leaning") or has(rest[-3:], lang, "closers", "leaning")
    if linked and not (alone and len(words) > _SHORT_WORDS):
        return bool(opening) or len(words) <= _BARE_WORDS
    opened = [each for each in opening if each.text not in word_class("assents") - word_class("dissents")]
    if has(opened, lang, "corrections", "leaning") or has(opened, lang, "openers", "leaning"):
        return len(words) == 1 or not alone
    return len(words) == 1 and not alone and ("?" in text or _has_value(text))


def _asks_on(turn: Turn, intent: Intent, stance: Stance) -> bool:
    """ "Which customer bought the most?" is about what was just read, whatever it sounds like on its own."""
    toolkit, before, text, lang = turn.setup.toolkit, turn.memory.earlier.order, turn.heard.said, turn.voice.lang
    if not before.planned or len(text.split()) > _QUESTION_WORDS or toolkit.routing.names(text) or asks_why(text, lang):
        return False
    if stance.kind in ("order", "statement") and not asks_for_a_figure(text, lang):
        return False
    if intent.opens and (intent.group == toolkit.group_of(before.tools[0]) or intent.confidence >= _SURE):
        return False
    if not intent.opens and stance.points and stance.kind == "question" and not _is_idle(turn):
        return True
    kind = best(kinds_in(turn.setup, text))
    return kind not in (*GENERAL, *_TALK) or (kind not in _TALK and refers_back(text, turn.memory, lang))


def _is_idle(turn: Turn) -> bool:
    """Whether the message is surely small talk, or about nobody's data."""
    kinds = kinds_in(turn.setup, turn.heard.said)
    return sum(kinds.get(each, 0) for each in (*GENERAL, *_TALK)) >= _SURE


def asks_for_data(turn: Turn) -> bool:
    kinds = kinds_in(turn.setup, turn.heard.said)
    return sum(kinds.get(each, 0) for each in (*GENERAL, *_TALK, "other")) <= 1 - _SURE


def asks_of_the_failure(turn: Turn, intent: Intent, stance: Stance) -> bool:
    """ "What's in it?" or "why not?" after a read that gave nothing, of which the model knows no more."""
    before, text, toolkit = turn.memory.earlier.order, turn.heard.said, turn.setup.toolkit
    if not before.tools or before.explained or toolkit.tools[before.tools[0]].settings.writes:
        return False
    if (before.planned and not turn.memory.thread.failed) or toolkit.routing.names(text):
        return False
    bare = all(word.text in word_class("function") for word in split(text))
    if (asks_why(text, turn.voice.lang) or _says(text, "causes")) and len(text.split()) <= _SHORT_WORDS:
        return True
    # Italian leaves the pronoun out: "cosa contiene?"
    unsaid = len(text.split()) < _SHORT_WORDS and text.endswith("?")
    points = (unsaid or _says(text, "pointers")) and (stance.kind in ("question", "past", "maybe") or not intent.opens)
    if not intent.opens:
        return points and not _is_idle(turn)
    rereads = intent.group == toolkit.group_of(before.tools[0]) and (bare or unsaid or stance.points)
    return points and rereads and not before.planned


def refers_back(text: str, memory: Memory, lang: str) -> bool:
    """Whether it points at the last answer, or has a word of the last exchange that is no word of grammar."""
    if has(unquoted(prose(text)), lang, "pointers", "leaning"):
        return True
    said = {stem for each in memory.history[-2:] for word in split(each.content) for stem in stems(word.text)}
    own = (word.text for word in split(text) if word.text not in word_class("function"))
    return not asks_why(text, lang) and any((word,) not in entries(lang) and stems(word) & said for word in own)


def asks_of_the_output(turn: Turn, intent: Intent, stance: Stance) -> bool:
    """ "Why did it fail?" Once other calls have come between, only a question about a cause still means that run."""
    text, memory, tools = turn.heard.said, turn.memory, turn.setup.toolkit.tools
    if not memory.output or len(text.split()) > _QUESTION_WORDS or stance.kind == "how":
        return False
    if stance.kind == "order" and (stance.names_a_change or (intent.opens and tools[intent.tools[0]].settings.writes)):
        return False
    if any(name not in memory.output for name in turn.setup.toolkit.routing.names(text)):
        return False
    latest = any(tools[each.name].settings.repeatable for each in memory.earlier.order.calls[-1:])
    if not _says(text, "aftermath"):
        return latest and _says(text, "causes") and len(text.split()) <= 2
    return latest or _says(text, "causes")


def is_beyond_the_ledger(setup: Setup, text: str, memory: Memory, lang: str) -> bool:
    """The ledger holds what was done here: not why a command failed, nor what happened to anything else."""
    if memory.output and _says(text, "causes"):
        return True
    tokens = unquoted(prose(text))
    recounts = any(has(tokens, lang, name, "past") for name in ("doing", "outcomes", "sources"))
    past = stance_of(text, lang).kind == "past"
    if not (recounts or past) or (not memory.ledger and _says(text, "habits")):
        return True
    written = " ".join(each.what for each in memory.ledger if each.outcome != "read")
    elsewhere = any(name not in written for name in setup.toolkit.routing.names(text))
    return elsewhere and not has(tokens, lang, "yours", "past")

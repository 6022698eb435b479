"""Whether a message to a toolkit with groups leans on the turn before: a follow-up, a correction, or "why?"."""

from collections.abc import Sequence

from sponda.lang import LANGUAGES
from sponda.lang.acts import verb_of
from sponda.lang.lexicon import entries
from sponda.lang.words import split, stems, word_class
from sponda.language.cues import asks_for_a_figure, asks_why
from sponda.language.mood import has, phrase_at, unquoted
from sponda.language.spans import Token
from sponda.turn.setup import Setup
from sponda.turn.stance import Stance, after, prose, stance_of
from sponda.turn.state import Memory, Turn
from sponda.understand.intent_training import AGAIN
from sponda.understand.intents import Intent

_SHORT_WORDS, _BARE_WORDS, _FRAGMENT_WORDS, _QUESTION_WORDS = 3, 5, 8, 14
_SURE = 0.8


def _says(text: str, name: str, table: str = "leaning") -> bool:
    tokens = unquoted(prose(text))
    return any(has(tokens, lang, name, table) for lang in LANGUAGES)


def leans(turn: Turn, intent: Intent, stance: Stance) -> bool:
    """Whether the message is for the filler of the turn before, since it has no verb or no subject of its own."""
    toolkit, before, text = turn.setup.toolkit, turn.memory.earlier.order, turn.said
    if stance.kind in ("how", "other", "report", "doubt") or stance.said("prohibition"):
        return False
    wrote = toolkit.tools[before.tools[0]].settings.writes
    tokens, langs = unquoted(prose(text)), dict.fromkeys((turn.voice.lang, turn.memory.earlier.lang or LANGUAGES[0]))
    if wrote and any(_retracts(tokens, lang) for lang in langs):
        return False
    if intent.follows == AGAIN:
        return bool(before.calls)
    if any(_is_a_fragment(tokens, text, intent, lang) for lang in langs):
        return True
    if wrote or not before.planned or len(text.split()) > _QUESTION_WORDS or toolkit.routing.names(text):
        return False
    # "How many of those are paid?" is about what was read, whatever it sounds like on its own.
    lang = turn.voice.lang
    if intent.opens:
        own = intent.group == toolkit.group_of(before.tools[0])
        return not own and intent.confidence < _SURE and stance.kind != "order" and _says(text, "pointers")
    asks = stance.kind != "order" or asks_for_a_figure(text, lang)
    return asks and not asks_why(text, lang) and refers_back(text, turn.memory, lang)


def _rest(tokens: Sequence[Token], lang: str) -> Sequence[Token]:
    return after(tokens, lang, ("corrections", "leaning"), ("openers", "leaning"), ("polite", "mood"))


def _retracts(tokens: Sequence[Token], lang: str) -> bool:
    """ "But not b.txt" must not have the last write made to b.txt. "No, 9091 and not 9090" has a value of its own."""
    rest = _rest(tokens, lang)
    return not rest or bool(phrase_at(rest, 0, lang, "denials") or phrase_at(rest, 0, lang, "limits"))


def _is_a_fragment(tokens: Sequence[Token], text: str, intent: Intent, lang: str) -> bool:
    rest = _rest(tokens, lang)
    opening, words = tokens[: len(tokens) - len(rest)], [each for each in rest if not each.is_mark or each.text == '"']
    if all(each.text in word_class("function") for each in words) or len(words) > _FRAGMENT_WORDS:
        return False
    corrects = has(opening, lang, "corrections", "leaning")
    has_value = any(not each.is_word or each.text != text[each.start : each.end].lower() for each in words)
    verb = verb_of(words[0].text, lang)
    if (verb.orders and verb.kinds) or phrase_at(rest, 0, lang, "questions") or phrase_at(rest, 0, lang, "frames"):
        return corrects and has_value and not intent.opens
    if has(rest, lang, "statements") and not has_value:
        return False
    # "In app.yaml, port 9090" and "and now the disk usage" can stand alone.
    alone = intent.opens and intent.confidence >= _SURE
    linked = phrase_at(rest, 0, lang, "links", "leaning") or has(rest[-3:], lang, "closers", "leaning")
    if linked and not (alone and len(words) > _SHORT_WORDS):
        return bool(opening) or len(words) <= _BARE_WORDS
    marked = corrects or any(
        phrase_at(opening, at, lang, "openers", "leaning") and opening[at].text not in word_class("assents")
        for at in range(len(opening))
    )
    return marked and (len(words) == 1 or not alone)


def refers_back(text: str, memory: Memory, lang: str) -> bool:
    """Whether it points at the last answer, or has a word of the last exchange that is no word of grammar."""
    if has(unquoted(prose(text)), lang, "pointers", "leaning"):
        return True
    said = {stem for each in memory.history[-2:] for word in split(each.content) for stem in stems(word.text)}
    own = (word.text for word in split(text) if word.text not in word_class("function"))
    return not asks_why(text, lang) and any((word,) not in entries(lang) and stems(word) & said for word in own)


def asks_of_the_output(turn: Turn, intent: Intent, stance: Stance) -> bool:
    """ "Why did it fail?" Once other calls have come between, only a question about a cause still means that run."""
    text, memory, tools = turn.said, turn.memory, turn.setup.toolkit.tools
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
    if not (recounts or stance_of(text, lang).kind == "past"):
        return True
    written = " ".join(each.what for each in memory.ledger if each.outcome != "read")
    elsewhere = any(name not in written for name in setup.toolkit.routing.names(text))
    return elsewhere and not has(tokens, lang, "yours", "past")

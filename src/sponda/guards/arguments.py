"""Arguments are healed to valid values where that is safe, and blocked where it is not."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from rapidfuzz import fuzz, process

from sponda.guards.verdict import Ask, Block, Context, Heal, Verdict
from sponda.lang import fold
from sponda.lang.words import split
from sponda.results.content import label_of
from sponda.schema import coerce, problems
from sponda.terms import Terms, by_spelling
from sponda.tools.catalogue import Catalogue
from sponda.tools.redaction import redacted
from sponda.tools.tool import Call

_LISTED = 10
_CLOSE, _LEAD = 85, 10  # the similarity that a value needs, out of 100, and its lead over the next
_SIGN = re.compile(r"[+#<>]|(?<!\w)-(?=\d)|-$")


class _Invalid(Exception):
    """Says what would be valid."""


def arguments(call: Call, context: Context) -> Verdict:
    tool = context.tool
    try:
        values = {
            name: _healed(name, value, context) for name, value in coerce(call.arguments, tool.parameters).items()
        }
        # An order to empty a field is no blank that a model left.
        values |= {name: "" for name in context.settled if call.arguments.get(name) == "" and tool.settings.writes}
    except _Invalid as error:
        return Block(str(error))
    if found := problems(values, tool.parameters):
        return Block(" ".join(problem.message for problem in found))
    for name in (name for name, value in values.items() if _invented(name, value, context)):
        if context.toolkit.suppliers(tool, name) and not context.seen:
            return Block(f"{name} {values[name]!r} is made up. Look it up first.")
        return Ask(context.voice.say("ask_value", label=label_of(context.toolkit, name, context.voice)))
    changes = [
        f"{name}: {old!r} to {values.get(name)!r}" for name, old in call.arguments.items() if values.get(name) != old
    ]
    return Heal(Call(call.name, values), "; ".join(changes)) if changes else None


def _healed(name: str, value: Any, context: Context) -> Any:
    tool, toolkit = context.tool, context.toolkit
    if value is None:
        return None
    if name in tool.enums and value not in tool.enums[name]:
        key = _key(name, str(value), tool.terms(name), tool.settings.writes)
        value = next(each for each in tool.enums[name] if str(each) == key)
    elif (catalogue := toolkit.catalogue_of(name)) and (listing := context.catalogues[catalogue]).entries:
        codes = [
            _code(name, str(each), listing, tool.settings.writes)
            for each in (value if isinstance(value, list) else [value])
        ]
        value = coerce(codes if isinstance(value, list) else codes[0], tool.properties[name])
    for validate in toolkit.validators.get(name, ()):
        try:
            value = value if (better := validate(value)) is None else better
        except ValueError as error:
            raise _Invalid(f"{name}: {redacted(str(error))}") from error
        except Exception as error:
            # It runs before the schema is checked, so that it can heal, and may meet a value of any type.
            raise _Invalid(f"{name} {value!r} could not be checked: {redacted(repr(error))}.") from error
    return value


def _code(name: str, text: str, catalogue: Catalogue, writes: bool) -> str:
    if text in catalogue.entries:
        return text
    terms = {code: (code, entry.name) for code, entry in catalogue.entries.items()}
    return _key(name, text, terms, writes, by_words=False)


def _key(name: str, text: str, terms: Terms, writes: bool, *, by_words: bool = True) -> str:
    """The one valid value that `text` means. A write takes only what is spelt or declared, never what is similar."""
    words = [word.text for word in split(text)]
    scores, signs = _scores(text, terms), _SIGN.findall(text)
    # Words leave out the signs that tell `A+` from `A-`, and 1 from -1.
    terms = {key: [each for each in phrases if _SIGN.findall(each) == signs] for key, phrases in terms.items()}
    keys = [
        key for key, phrases in terms.items() if any([word.text for word in split(each)] == words for each in phrases)
    ]
    if not keys and not writes:
        hits = by_spelling(split(text), terms) if by_words else []
        (key, top), (_, second), *_ = *scores.items(), ("", 0)
        # A different number makes a different thing however alike the rest, and a prefix often makes the opposite.
        kindred = any(_numbers(text) == _numbers(each) and fold(text)[:2] == fold(each)[:2] for each in terms[key])
        keys = [hit.key for hit in hits if not hit.negated] or (
            [key] if top >= max(_CLOSE, second + _LEAD) and kindred else []
        )
    if len(keys) != 1:
        raise _Invalid(f"{name} {text!r} is not valid. Use one of: {', '.join(keys or list(scores)[:_LISTED])}.")
    return keys[0]


def _numbers(text: str) -> Sequence[int]:
    return [int(word.text[:18]) for word in split(text) if word.text.isdecimal()]


def _scores(text: str, terms: Terms) -> Mapping[str, float]:
    """Each key with the similarity of its nearest phrase, best first."""
    phrases = [(key, fold(phrase)) for key, group in terms.items() for phrase in group]
    scores: dict[str, float] = {}
    for _, score, index in process.extract(
        fold(text), [phrase for _, phrase in phrases], scorer=fuzz.ratio, limit=None
    ):
        scores.setdefault(phrases[index][0], score)
    return scores


def _invented(name: str, value: Any, context: Context) -> bool:
    """Whether an identifier, or a text that a write stores, comes from neither the user nor a result."""
    tool, toolkit = context.tool, context.toolkit
    schema = tool.properties.get(name, {})
    if (
        name in (*tool.enums, *tool.period, *tool.settings.drafts, *context.settled)
        or toolkit.catalogue_of(name)
        or name in toolkit.validators
    ):
        return False
    # An optional text with no source is left out by the check of an order, which a toolkit with groups does not have.
    stored = tool.settings.writes and isinstance(value, str) and (name in tool.required or bool(toolkit.groups))
    must_be_given = "pattern" in schema or toolkit.suppliers(tool, name) or stored
    if not must_be_given or value == schema.get("default") or isinstance(value, bool | list | dict):
        return False
    given, wanted = (
        " ".join(word.text for word in split(text)) for text in (f"{context.said} {context.seen}", str(value))
    )
    return not wanted or f" {wanted} " not in f" {given} "

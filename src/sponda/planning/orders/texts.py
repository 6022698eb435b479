"""The texts that an order gives: in quotes, by their shape, or from a field's name to the end."""

import re
from collections.abc import Sequence
from typing import Any

from sponda.lang import LANGUAGES
from sponda.lang.acts import listed_in
from sponda.lang.lexicon import listed, words_of
from sponda.language.mood import has
from sponda.planning.orders.effects import SWITCHED, is_nullable, type_of
from sponda.planning.orders.words import Words
from sponda.schema import Json

_SHAPES = {
    "emails": re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "phones": re.compile(
        r"(?<![\w-])(?:\+\d{1,3} ?)?(?=(?:\d[ -]?){8})[03]\d+(?:[ -]\d{2,}){0,4}(?![\w-])|\+\d+(?:[ -]\d{2,}){0,5}"
    ),
}
_NO_VALUE = ("conditions", "limits", "times", "statements", "reasons")


def nothing(schema: Json) -> Any:
    """What empties a field. One whose default is null takes that for "leave it as it is"."""
    if is_nullable(schema) and "default" not in schema:
        return None
    return [] if type_of(schema) == "array" else ""


def read_texts(words: Words, wanted: Sequence[str]) -> None:
    """`wanted` are the fields that the verb names."""
    properties, tokens = words.effect.tool.properties, words.tokens
    for at in (at for at in words.free() if tokens[at].text == '"'):
        name = _holder(words, at, wanted)
        if name and (stored := words.known(words.effect, name, tokens[at].written)) != "":
            words.give(name, stored or tokens[at].written, at, at + 1)
    for kind, shape in _SHAPES.items():
        said = {each[0] for lang in LANGUAGES for each in listed_in(lang, "values", kind)}
        names = [name for name in words.open("string") if said & {*words_of(name), properties[name].get("format")}]
        starts = {tokens[at].start for at in words.free()}
        found = [each for each in shape.finditer(words.text) if each.start() in starts]
        if not found and "set" in words.verb.kinds and any(map(words.naming, names)):
            # What was said before the order may as well be the old one.
            found = [
                each
                for each in shape.finditer(words.text)
                if any(one.start == each.start() for one in words.mood.context)
            ]
            words.doubtful |= bool(found) and not has(words.mood.context, words.lang, "new", "values")
        if len(found) == 1 == len(names):
            words.values[names[0]] = found[0][0]
            words.cover(*found[0].span())
            words.taken.update(at for at in words.free() if words.says(at, said))
    _on_behalf(words)
    if (start := _start(words)) and (name := _holder(words, start, wanted)):
        _to_the_end(words, name, start)
    for name in (each for each in wanted if each in words.open("string")):
        _stored(words, name)
    # "Put Sam on ticket 4".
    after = tokens[words.mood.end + 1 : words.mood.end + 2]
    if (
        "set" in words.verb.kinds
        and after
        and after[0].text == SWITCHED[0]
        and len(people := words.open_to_people()) == 1
    ):
        _stored(words, people[0])


def _on_behalf(words: Words) -> None:
    """ "On behalf of Ada Rossi", for a tool with one field that names a person."""
    people = [name for name in words.open("string") if listed("persons").intersection(words_of(name))]
    at = next((at for at in words.free() if words.listed(at, "behalf")), None)
    if at is None or len(people) != 1:
        return
    end = start = at + words.listed(at, "behalf")
    while end in words.free() and end in words.left() and words.tokens[end].is_word:
        end += 1
    name = words.text[words.tokens[start].start : words.tokens[end - 1].end] if end > start else ""
    if name and (stored := words.known(words.effect, people[0], name)) != "":
        words.give(people[0], stored or name, at, end)


def _holder(words: Words, at: int, wanted: Sequence[str]) -> str:
    """The text field that is named last before a place, or else the one that the verb or the schema calls for."""
    texts, tool = words.open("string"), words.effect.tool
    is_quoted = words.tokens[at].text == '"'
    named = [(place, name) for name in texts for place in words.naming(name) if is_quoted or place < at]
    if before := [each for each in named if each[0] < at]:
        return max(before)[1]
    required = [name for name in texts if name in tool.required and not tool.settings.replaces]
    options = [name for name in wanted if name in texts] or [name for _, name in named] or required
    options = options or [name for name in words.spoken_fields() if name in texts and "set" in words.verb.kinds]
    return options[0] if len(options) == 1 else ""


def _start(words: Words) -> int | None:
    """Where an unquoted text starts: after a colon, or after the first "to", since a later one may be inside it."""
    free = [at for at in words.free() if words.mood.end <= at < len(words.tokens) - 1]
    leads = [
        at
        for at in free
        if words.listed(at, "leads") and not words.tokens[at].written.istitle() and not _leads_to_the_target(words, at)
    ]
    if not (leads := [at for at in leads if words.tokens[at].is_mark or words.listed(at, "quoting")] or leads):
        # "Call it Pinguino".
        after = words.mood.end + (not words.verb.pronoun)
        points = words.verb.pronoun or (words.listed(after - 1, "pronouns") and "article" not in words.kinds(after - 1))
        return after if points and "rename" in words.verb.kinds and after < len(words.tokens) else None
    start = leads[0] + 1
    # "With the reason …" and "as its title …".
    at = start + ("article" in words.kinds(start))
    named = any(at in words.naming(name) for name in words.open("string")) and not words.tokens[leads[0]].is_mark
    if named and at + 1 < len(words.tokens):
        words.take(leads[0], at)
        return at + 1
    return start


def _leads_to_the_target(words: Words, at: int) -> bool:
    after = at + 1 + ("article" in words.kinds(at + 1))
    return words.tokens[at].is_word and after < len(words.tokens) and words.says(after, words.effect.things)


def _to_the_end(words: Words, name: str, start: int) -> None:
    tokens, rest = words.tokens, [at for at in words.free() if at >= start]
    end = rest[-1] + 1 if rest else start
    # Only politeness at its end is no part of a text.
    if not rest or start in words.taken:
        return
    end = _before_the_target(words, start, end)
    if name in words.open_to_people():
        end = next((at for at in range(start + 1, end) if tokens[at].text == ","), end)
    text = words.text[tokens[start].start : tokens[end - 1].end].strip(" ,.!?")
    if words.listed(start, "nothing") == end - start:
        words.give(name, nothing(words.effect.tool.properties[name]), start, end)
    elif (stored := words.known(words.effect, name, text)) != "":
        words.give(name, stored or text, start, end)
        joined = any("and" in words.kinds(at) for at in range(start, end))
        odd = joined or any(has(tokens[start:end], words.lang, each) for each in _NO_VALUE)
        joined = joined or has(tokens[start:end], words.lang, "conditions")
        words.doubtful |= odd and not (tokens[start - 1].is_mark or (words.listed(start - 1, "quoting") and not joined))


def _before_the_target(words: Words, start: int, end: int) -> int:
    """ "Set the note to Fragile on order 7", where no record is named before the text."""
    tokens = words.tokens
    if any(each.text[-1].isdigit() for each in tokens[:start]) or not tokens[end - 1].text.isdigit():
        return end
    nouns = (at for at in range(max(start + 2, end - 3), end - 1) if words.says(at, words.effect.things))
    at = next(nouns, 0)
    return at - 1 if at and at - 1 not in words.left() else end


def _stored(words: Words, name: str) -> None:
    """ "Give Sam all the open ones": a stored value, right after the verb or a lead."""
    for at in (each for each in words.free() if words.is_led(each) or each == words.mood.end):
        for end in range(min(at + 3, len(words.tokens)), at, -1):
            if stored := words.known(
                words.effect, name, words.text[words.tokens[at].start : words.tokens[end - 1].end]
            ):
                return words.give(name, stored, at, end)
    return None

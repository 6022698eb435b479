"""The check of a write that the model wrote, both ways: each argument has its words, and each word its part."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sponda.answers.approval import described
from sponda.guards import Ask
from sponda.lang.acts import verb_of
from sponda.lang.lexicon import words_of
from sponda.lang.words import content_words, spaced
from sponda.language.mood import Mood, has
from sponda.planning.orders.effects import Effect, alike
from sponda.planning.orders.words import Words
from sponda.results.content import label_of
from sponda.routing.binding import Draft
from sponda.tools.tool import Call
from sponda.turn.state import Turn

TAUGHT = 5  # examples, whose words then count as the tool's own


def justified(turn: Turn, call: Call, draft: Draft | None, seen: str) -> Call | Ask:
    """`seen` is what the turn has read. An optional argument with no source is left out."""
    effect, voice, order = Effect(turn.setup.toolkit.tools[call.name], turn.setup.toolkit), turn.voice, turn.heard.order
    if not order or order.mood.kind not in ("order", "doubt"):
        return Ask(voice.say("no_order"))
    tool, settled = effect.tool, draft.call.arguments if draft else {}
    said = words_of(f"{turn.heard.said} {order.text}")
    given = [*words_of(seen), *(word for each in turn.memory.history[-2:] for word in words_of(each.content))]
    arguments = {}
    for name, value in call.arguments.items():
        own = name in (*settled, *tool.period, *tool.settings.drafts) or name in effect.toolkit.validators
        sources = [*said, *(given if name in effect.targets or name in tool.required else ())]
        if own or _has_source(name, value, sources, effect, turn):
            arguments[name] = value
        elif name not in tool.required:
            turn.trace.note("action", f"left out {name}, which the order does not give")
        elif value == tool.properties[name].get("default"):
            arguments[name] = value
        else:
            return Ask(voice.say("ask_value", label=label_of(effect.toolkit, name, voice)))
    call = Call(call.name, arguments)
    if left := list(_left_over(turn, call, effect, order.mood, order.text)):
        return Ask(voice.say("ask_order", words=voice.quoted(left)))
    if tool.settings.replaces or (effect.fields and "set" in effect.kinds and not set(effect.fields) & set(arguments)):
        return Ask(voice.say("ask_change", fields=", ".join(map(spaced, effect.fields))))
    preview = described(call, effect, {}, turn.heard.catalogues, voice, turn.now)
    if order.mood.kind == "doubt":
        return Ask(f"{voice.tell('ask_confirm')}\n- {preview}")
    return replace(call, preview=preview)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list):
        yield from (
            leaf for each in (value.values() if isinstance(value, Mapping) else value) for leaf in _leaves(each)
        )
    else:
        yield value


def _has_source(name: str, value: Any, words: list[str], effect: Effect, turn: Turn) -> bool:
    lang, tool = turn.voice.lang, effect.tool
    named = any(alike(word, own, lang) for word in words for own in content_words(spaced(name)))
    if catalogue := turn.heard.catalogues.get(effect.toolkit.catalogue_of(name) or ""):
        entry = catalogue.entries.get(str(value))
        spellings = (entry.code, entry.name, *entry.aliases) if entry else (str(value),)
        return any(set(words_of(each)) <= set(words) for each in spellings)
    if name in tool.enums:
        terms = tool.terms(name).get(str(value), ())
        meant = any(verb_of(word, lang).state == value for word in words)
        return meant or any(
            all(any(alike(word, own, lang) for word in words) for own in words_of(each)) for each in terms
        )
    text = f" {' '.join(words)} "
    # Within a part of something new, a flag that is off claims nothing and overwrites nothing.
    leaves = [each for each in _leaves(value) if each is not False or "create" not in effect.kinds]
    return all(
        named
        if each in (None, "") or isinstance(each, bool)
        else f" {' '.join(words_of(f'{each:g}' if isinstance(each, float) else str(each)))} " in text
        for each in leaves or _leaves(value)
    )


def _left_over(turn: Turn, call: Call, effect: Effect, mood: Mood, text: str) -> Iterator[str]:
    """The order's words that neither the tool, the call nor another call of the order accounts for."""
    tool, lang = effect.tool, turn.voice.lang
    words = Words(text, mood, effect, lang)
    words.take_the_asking()
    for request in turn.earlier.requests:
        taken = (word for each in request.message.mentions for word in each.words)
        for start, end in (
            *((each.start, each.end) for each in taken),
            *(request.message.times if tool.period else ()),
        ):
            words.cover(start, end)
    calls = [call, *turn.record.calls, *(each.call for each in turn.course.pending)]
    values = [word for each in calls for leaf in _leaves(each.arguments) for word in words_of(str(leaf))]
    texts = [
        tool.description,
        *tool.properties,
        *(tool.settings.examples if len(tool.settings.examples) >= TAUGHT else ()),
    ]
    texts += [
        *_names_in(tool.parameters),
        *(
            each
            for name in tool.enums
            if name in call.arguments
            for each in tool.terms(name).get(str(call.arguments[name]), ())
        ),
    ]
    own = {*effect.name, *(word for each in texts for word in words_of(each) if not word.isdigit())}
    spares = any(each.spared for request in turn.earlier.requests for each in request.mentions)
    for at in words.left():
        token = mood.tokens[at]
        denies = "not" in words.kinds(at) or has([token], lang, "conditions")
        if denies and not spares and token.text not in values:
            yield token.written
        elif not (denies or tool.settings.drafts or words.listed(at, "pronouns")):
            inner = words_of(token.written)
            known = all(
                word in values or word in own or any(alike(word, each, lang) for each in effect.familiar)
                for word in inner
            )
            yield from [] if known or (spares and "every" in words.kinds(at)) else [token.written]


def _names_in(schema: Any) -> Iterator[str]:
    """The names and descriptions of a schema's fields, at any depth."""
    if isinstance(schema, Mapping):
        yield from schema.get("properties", ()) if isinstance(schema.get("properties"), Mapping) else ()
        yield from [schema["description"]] if isinstance(schema.get("description"), str) else ()
        yield from (name for each in schema.values() for name in _names_in(each))

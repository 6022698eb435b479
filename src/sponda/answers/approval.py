"""A write in plain words, for whoever approves it: the thing by its name, and each field from what to what."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from sponda.lang.lexicon import listed, words_of
from sponda.lang.voice import Voice
from sponda.lang.words import language_of, spaced
from sponda.planning.orders.effects import Effect
from sponda.results.content import label_of
from sponda.tools.catalogue import Catalogues
from sponda.tools.tool import Call

_LONGEST = 200


def described(
    call: Call, effect: Effect, record: Mapping[str, Any], catalogues: Catalogues, voice: Voice, now: datetime
) -> str:
    """`record` is the thing as it now stands, as far as that is known."""
    own = voice.messages["acts"]
    kind = effect.state or next((each for each in own if effect.kinds == {each}), "")
    act = voice.pick(effect.tool.settings.label or "") or own.get(kind) or _in_its_words(effect, voice)
    things = ", ".join(_things(call, effect, record, catalogues, voice))
    period = effect.tool.read_period(call.arguments, now)
    changes = "; ".join(
        [*_changes(call, effect, record, catalogues, voice), *([voice.period(period)] if period else [])]
    )
    return ": ".join(filter(None, [" ".join(filter(None, [act, "—" * bool(things), things])), changes]))


def _in_its_words(effect: Effect, voice: Voice) -> str:
    """Its description, unless that is in another language and its topic is not."""
    summary, topic = effect.tool.summary.rstrip("."), effect.tool.settings.topic
    if isinstance(topic, Mapping) and voice.lang in topic and language_of(words_of(summary), voice.lang) != voice.lang:
        return topic[voice.lang][:1].upper() + topic[voice.lang][1:]
    return summary


def _things(
    call: Call, effect: Effect, record: Mapping[str, Any], catalogues: Catalogues, voice: Voice
) -> Iterator[str]:
    titles = [value for name, value in record.items() if set(words_of(name)) <= listed("titles") and value]
    places = {effect.tool.settings.takes[name].partition(".")[0]: name for name in effect.tool.settings.takes}
    for table, name in places.items():
        nouns = effect.toolkit.tools[table].settings.noun
        noun = (nouns.get(voice.lang) or next(iter(nouns.values()), (spaced(name),)))[0]
        is_own = name == effect.targets[-1] and titles and titles[0] != call.arguments.get(name)
        yield f"{noun} {call.arguments.get(name)}{f' ({_shown(titles[0], voice)})' if is_own else ''}"
    for name in (each for each in effect.targets if each in call.arguments and not places):
        if (value := _named(name, call.arguments[name], effect, catalogues)) is not None:
            yield value
            continue
        words = [
            word
            for word in label_of(effect.toolkit, name, voice).lower().split()
            if word not in listed("identifiers", "api_words")
        ]
        noun = " ".join(words or (effect.readers[0].subject[-1:] if effect.readers else effect.nouns[-1:]))
        title = f" ({_shown(titles[0], voice)})" if titles and name == effect.targets[-1] else ""
        yield f"{noun} {call.arguments[name]}{title}".strip()


def _named(name: str, value: Any, effect: Effect, catalogues: Catalogues) -> str | None:
    catalogue = catalogues.get(effect.toolkit.catalogue_of(name) or "")
    entry = catalogue.entries.get(str(value)) if catalogue else None
    return catalogue.title(entry) if catalogue and entry and entry.name != entry.code else None


def _changes(
    call: Call, effect: Effect, record: Mapping[str, Any], catalogues: Catalogues, voice: Voice
) -> Iterator[str]:
    for name, value in call.arguments.items():
        kept = effect.tool.settings.replaces and name in record and record[name] == value
        if name not in (*effect.targets, *effect.tool.period) and not kept:
            label = label_of(effect.toolkit, name, voice)
            meaning = effect.tool.settings.codes.get(name, {}).get(str(value))
            new = _named(name, value, effect, catalogues) or _shown(voice.pick(meaning) if meaning else value, voice)
            is_update = name in record and "create" not in effect.kinds
            yield f"{label} {_shown(record[name], voice)} → {new}" if is_update else f"{label} {new}"


def _shown(value: Any, voice: Voice) -> str:
    if value in (None, "", [], ()):
        return voice.say("nothing")
    text = " ".join(voice.value(value).split())
    return f"“{text[:_LONGEST]}{'…' * (len(text) > _LONGEST)}”" if isinstance(value, str) else text[:_LONGEST]

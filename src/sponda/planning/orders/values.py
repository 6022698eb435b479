"""From an order's words to the values that it sets. Each value has its words, and what is left says where."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from sponda.lang.acts import listed_in, verb_of
from sponda.lang.lexicon import forms, listed, words_of
from sponda.lang.likeness import DERIVED, distance
from sponda.lang.words import units
from sponda.language.mood import has
from sponda.language.numbers import number_spans
from sponda.language.spans import tokens_of
from sponda.planning.orders.effects import SWITCHED, alike, type_of
from sponda.planning.orders.targets import Named
from sponda.planning.orders.texts import nothing, read_texts
from sponda.planning.orders.words import Words

Outright = Callable[[Words], Named | None]
"""Whether the free words name their targets outright, so that a value beside them cannot be selecting."""


def read_values(words: Words, outright: Outright) -> bool:
    """Fills in `words.values` and `words.wanted`. False if the verb and its words do not order this tool."""
    effect, verb, lang = words.effect, words.verb, words.lang
    words.take_the_asking()
    own = effect.is_own(verb) or bool(verb.kinds & effect.kinds - {"set", "create"})
    if verb.undoes and not (own or verb.state):
        return _cleared(words, [name for name, value in effect.set_by(verb.undoes, lang) if value is ...])
    implied = dict(effect.set_by(verb, lang)) if not own or verb.kinds & {"rename", "assign"} else {}
    words.values |= {name: value for name, value in implied.items() if value is not ...}
    if not (_has_its_state(words) and (own or implied or _has_its_noun(words))):
        return False
    wanted = [name for name, value in implied.items() if value is ...]
    # "Turn it on at nine" may be for once, and a schedule for ever.
    words.doubtful = (
        "book" in effect.kinds and "switch" in verb.kinds and not has(words.tokens, lang, "recurring", "values")
    )
    if "clear" in verb.kinds and not (own or verb.kinds & {"set", "zero"}):
        return _cleared(words, ()) or _taken_off(words)
    read_texts(words, wanted)
    if "zero" in verb.kinds and _zeroed(words):
        return True
    if "clear" in verb.kinds and not own and not ("set" in verb.kinds and any(map(words.is_led, words.free()))):
        return _cleared(words, ())
    _numbers(words)
    _choices(words, outright)
    _flags(words)
    for name in effect.fields:
        places = words.naming(name)
        if name in words.values:
            words.taken.update(places[:1])
        elif places and (_is_outright_without(words, places, outright) or _opens(words, places[0])):
            words.taken.update(places)
            wanted.append(name)
    # `owners` beside `owner` is the same field twice.
    words.wanted = [
        name for name in dict.fromkeys(wanted) if words.values.keys().isdisjoint(forms(name, lang) | {name})
    ]
    return True


def _opens(words: Words, at: int) -> bool:
    """ "Change the email of…" names what to change, whoever follows."""
    return not words.values and "set" in words.verb.kinds and words.left()[:1] == [at] and "of" in words.kinds(at + 1)


def _is_outright_without(words: Words, places: Iterable[int], outright: Outright) -> bool:
    before = set(words.taken)
    words.taken.update(places)
    found, words.taken = outright(words), before
    return bool(found and found != Named())


def _has_its_state(words: Words) -> bool:
    """A tool that switches on needs a word for that, and "turn it off" orders no tool that cannot switch."""
    effect, verb = words.effect, words.verb
    at = next((at for at in words.free() if _switches(words, at)), None)
    if not effect.state:
        return effect.switches or "switch" in effect.kinds or not ("switch" in verb.kinds and (verb.state or at))
    if at is None or verb.state:
        return verb.state == effect.state
    words.take(at, at + 1)
    # "The fan on and the lamp off" is two orders.
    return words.tokens[at].text == effect.state and not any(
        _switches(words, each) and words.tokens[each].text != effect.state for each in words.free()
    )


def _switches(words: Words, at: int) -> bool:
    """Whether an "on" goes with the verb: not in "all that is on", nor in "on order 7"."""
    if words.tokens[at].text not in SWITCHED or at == words.mood.end:
        return words.tokens[at].text in SWITCHED
    leads = at + 1 in words.left() or "article" in words.kinds(at + 1)
    return not (words.listed(at - 1, "being") or (leads and not words.listed(at + 1, "limits", "mood")))


def _has_its_noun(words: Words) -> bool:
    """A verb that says little needs the noun of the act, "issue a refund", unless the tool only sets fields."""
    effect, verb, lang = words.effect, words.verb, words.lang
    acts = {word for each in effect.verbs for word in each.words if not each.kinds & {"set", "create", "switch"}}
    for at in words.free():
        start = at - words.listed(at - 1, "wholes")
        is_noun = bool(words.kinds(start - 1) & {"article", "number"}) or words.is_led(start)
        if is_noun and any(
            (cost := distance(words.tokens[at].text, each, lang)) is not None and cost <= DERIVED for each in acts
        ):
            words.take(start, at + 1 + words.listed(at + 1, "wholes"))
            return True
    if not words.mood.verb:
        return bool(effect.state) or ("set" in effect.kinds and any(map(words.is_led, words.free())))
    if "book" in effect.kinds and "switch" in verb.kinds:
        return effect.switches and bool(words.values)
    if "set" in effect.kinds:
        return bool(verb.kinds & {"set", "clear", "zero"})
    if effect.kinds & {"rename", "assign"} and "set" in verb.kinds and any(map(words.naming, effect.fields)):
        return True
    creates = "create" in effect.kinds and verb.kinds & {"create", "light"}
    return bool(creates) and any(words.says(at, effect.nouns) for at in words.free())


def _taken_off(words: Words) -> bool:
    """ "Take Tom off ticket 3" may name someone who is not on it, which only the preview shows."""
    start, tool, names = words.mood.end, words.effect.tool, words.open_to_people()
    if (
        len(names) != 1
        or start == len(words.tokens)
        or not words.known(words.effect, names[0], words.tokens[start].written)
    ):
        return False
    words.give(names[0], nothing(tool.properties[names[0]]), start, start + 1)
    words.doubtful = True
    return True


def _zeroed(words: Words) -> bool:
    """The number that is named, by its field or by the tool's own noun."""
    numbers = words.open("number", "integer")
    by_noun = any(words.says(at, words.effect.nouns) for at in words.free()) and len(words.effect.fields) == 1
    if len(named := [name for name in numbers if words.naming(name) or by_noun]) == 1:
        words.taken.update(words.naming(named[0]))
        words.values[named[0]] = 0
    return len(named) == 1


def _cleared(words: Words, names: Sequence[str]) -> bool:
    """Empties the fields that the verb or the words name."""
    tool = words.effect.tool
    for name in (each for each in words.effect.fields if each not in tool.enums):
        if (places := words.naming(name)) or name in names:
            if type_of(tool.properties[name]) == "boolean":
                words.values[name] = False
                words.taken.update(places)
                continue
            if (empty := nothing(tool.properties[name])) == "" and type_of(tool.properties[name]) != "string":
                return False
            words.values[name] = empty
            words.taken.update(places)
    return bool(words.values)


def _numbers(words: Words) -> None:
    """A number is a value if it has a unit, a lead or its field's name beside it. "By 5" and "10%" are none."""
    tool, tokens = words.effect.tool, words.tokens
    for span in sorted(number_spans(tokens, words.lang), key=lambda each: (each.start, -each.end)):
        start, end, amount = span.start, span.end, span.value
        led, before = words.is_led(start), words.kinds(start - 1)
        is_free = span.cost < 0.3 and not amount.seconds and words.taken.isdisjoint(range(start, end))
        shifts = words.listed(start - 1, "relative") or ("shift" in words.verb.kinds and not led)
        compares = before & {"above", "below"} or ("than" in before and words.kinds(start - 2) & {"above", "below"})
        if not is_free or shifts or compares:
            continue
        names = words.open("number", "integer")
        meant = [name for name in names if words.naming(name)] or [
            each for each in names if each in words.spoken_fields()
        ]
        names = meant or names
        # In "the rate on 206" it is the record's.
        beside = {
            start - 1,
            *([] if words.listed(end + 1, "leads") else [end]),
            *([start - 2] if led or words.listed(start - 1, "being") else []),
        }
        named = [name for name in names if beside & set(words.naming(name))]
        if (
            len(
                options := named
                or (names if amount.unit or led or amount.number % 1 or _is_no_key(words, start, end) else [])
            )
            != 1
        ):
            continue
        name, unit = options[0], words.effect.toolkit.about(options[0]).unit
        unit = unit or next((units()[word][0] for word in words_of(name) if word in units()), "")
        fits = amount.unit in ("", unit) or (not unit and amount.unit != "%")
        # A count has no unit.
        fits = fits and not (amount.unit and not unit and type_of(tool.properties[name]) == "integer" and not named)
        if fits and not (amount.number % 1 and type_of(tool.properties[name]) == "integer"):
            half = words.listed(end, "half")
            words.give(name, amount.number + 0.5 if half else amount.number, start, end + half)


def _is_no_key(words: Words, start: int, end: int) -> bool:
    """ "Make it 11", "refund 20 on it" and "refund 20 on order 104"."""
    if words.listed(start - 1, "pronouns") and "article" not in words.kinds(start - 1):
        return (
            "set" in words.verb.kinds and not words.says(start - 2, words.effect.things) and start - 1 == words.mood.end
        )
    if (
        start == words.mood.end
        and end not in words.left()
        and words.listed(end + 1, "pronouns")
        and end + 2 not in words.left()
    ):
        return True
    at = end + 1 + ("article" in words.kinds(end + 1))
    leads = end < len(words.tokens) and words.tokens[end].is_word and not words.kinds(end) & {"and", "or", "of", "to"}
    keyed = at + 1 < len(words.tokens) and words.says(at, words.effect.things) and end not in words.left()
    return (
        start == words.mood.end and leads and keyed and any(each.text.isdigit() for each in words.tokens[at : at + 3])
    )


def _said(words: Words, name: str) -> Iterator[tuple[int, int, Any]]:
    """Where each of a field's choices is said."""
    tool = words.effect.tool
    for value in tool.enums[name]:
        for phrase in filter(None, map(words_of, tool.terms(name)[str(value)])):
            for at in (each for each in words.free() if each + len(phrase) <= len(words.tokens)):
                same = all(words.says(at + step, [word]) for step, word in enumerate(phrase))
                if same or verb_of(words.tokens[at].text, words.lang).state == value:
                    yield at, at + len(phrase), value


def _choices(words: Words, outright: Outright) -> None:
    """Among targets that a condition selects, only a choice that "to" or "as" leads is a new value."""
    effect, sets = words.effect, bool(words.verb.kinds & {"set", "create"}) or not words.mood.verb
    for name in (each for each in effect.fields if each in effect.tool.enums and each not in words.values):
        said, required = sorted(set(_said(words, name)), key=lambda each: each[0]), name in effect.tool.required
        if not said or not (sets or required):
            continue
        names = words.naming(name)
        led = [
            (at, end, value)
            for at, end, value in said
            if words.is_led(at - (at - 1 in names)) and "with" not in words.kinds(at - 1) | words.kinds(at - 2)
        ]
        # "Mark as paid the orders in transit": of two that are led, the new one is beside the verb, or else last.
        chosen = [each for each in led if each[0] <= words.mood.end + 1][:1] or led[-1:] or said
        if len({each[2] for each in led}) > 1 and chosen == led[-1:] and led[-1][1] < max(words.left()) + 1:
            continue
        start, end, value = chosen[0]
        made = _is_made(words, start, [*range(start, end), *names])
        # In "her open tickets" it says which.
        qualifies = end < len(words.tokens) and words.says(end, effect.things) and start != words.mood.end
        plain = (
            led
            or required
            or made
            or (not qualifies and _is_outright_without(words, [*range(start, end), *names], outright))
        )
        if plain and len({each[2] for each in chosen}) == 1:
            words.give(name, value, start, end)


def _is_made(words: Words, start: int, places: Sequence[int]) -> bool:
    """ "Make Tom's ticket urgent": the verb takes its value last, with no lead."""
    ends = all(at < start or at in places for at in words.left()) and not words.values
    follows = start - 1 in words.left() or start == words.mood.end or bool(words.listed(start - 1, "pronouns"))
    return ends and follows and any(each in words.verb.words for (each,) in listed_in(words.lang, "values", "makes"))


def _flags(words: Words) -> None:
    verb, last = words.verb, len(words.tokens) - 1
    for name in words.open("boolean"):
        places = words.naming(name)[:1]
        said = words.tokens[last].text
        answer = (
            True if said in ("on", *listed("truths")) else False if said in ("off", *listed("falsehoods")) else None
        )
        if verb.state and (places or not set(words_of(name)).isdisjoint(listed("running"))):
            words.values[name] = verb.state == "on"
            words.taken.update(places)
        elif places and answer is not None and len(said) > 1 and last not in (*words.taken, *places):
            words.give(name, answer, last, last + 1)
        elif places and "set" in verb.kinds:
            denied = "not" in words.kinds(places[0] - 1)
            if words.is_led(places[0] - denied) or _is_made(words, places[0] - denied, [places[0] - denied, *places]):
                words.give(name, not denied, places[0] - denied, places[0] + 1)


def replied(words: Words, name: str, reply: str) -> Any:
    """The value in a reply to our question. What does not fit is left for the guards to refuse."""
    text, tool = reply.strip().strip('"“”«»'), words.effect.tool
    if name in tool.enums:
        said = [each for each in tool.enums[name] if any(alike(word, str(each), words.lang) for word in words_of(text))]
        return said[0] if len(said) == 1 else text
    if type_of(tool.properties[name]) in ("integer", "number"):
        tokens = tokens_of(text)
        numbers = {each.value.number for each in number_spans(tokens, words.lang) if each.cost < 0.3}
        return numbers.pop() if len(numbers) == 1 and len(tokens) < 4 else text
    return words.known(words.effect, name, text) or text

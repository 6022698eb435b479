"""From an order's words to the values that it sets. Each value has its words, and what is left says where to."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sponda.lang.acts import Verb, verb_of
from sponda.lang.lexicon import entries, words_of
from sponda.lang.likeness import DERIVED, distance
from sponda.lang.words import content_words, units, word_class
from sponda.language.mood import Mood, phrase_at
from sponda.language.numbers import number_spans
from sponda.language.spans import Token
from sponda.planning.effects import SWITCHED, Effect, alike, is_nullable, type_of

_SHAPES = {
    "email": re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "time": re.compile(r"(?<![\w:.])(?:[01]?\d|2[0-3])[:.][0-5]\d(?![\w:])"),
}
_SMALL = {"neutral", "talk", "of", "with", "to", "from", "their", "and", "is", "article", "named", "also"}
_SELECTING = {"not", "every", "any", "only", "those", "above", "below", "others", "now"}


@dataclass(frozen=True)
class Action:
    """One order: a tool, the values to set, and the calls' other arguments, a set for each record to change."""

    effect: Effect
    values: Mapping[str, Any]
    targets: tuple[Mapping[str, Any], ...] = ()


@dataclass
class Words:
    """An order's tokens, and which of them have a part. `known` gives the stored spelling of a field's value."""

    text: str
    mood: Mood
    effect: Effect
    lang: str
    known: Callable[[str, str], str | None]
    taken: set[int] = field(default_factory=set)
    values: dict[str, Any] = field(default_factory=dict)
    wanted: list[str] = field(default_factory=list)  # the fields that are named, with no value

    @property
    def tokens(self) -> Sequence[Token]:
        return self.mood.tokens

    def free(self) -> list[int]:
        return [at for at in range(len(self.tokens)) if at not in self.taken]

    def kinds(self, at: int) -> set[str]:
        return {each.kind for each in entries(self.lang).get((self.tokens[at].text,), ())}

    def listed(self, at: int, name: str, table: str = "values") -> int:
        return phrase_at(self.tokens, at, self.lang, name, table) if 0 <= at < len(self.tokens) else 0

    def is_small(self, at: int) -> bool:
        token, kinds = self.tokens[at], self.kinds(at)
        if token.text in SWITCHED and (self.effect.state or self.switches):
            return at + 1 < len(self.tokens) and "article" in self.kinds(at + 1) and self._has_state
        plain = token.text in word_class("function") and token.text not in word_class("negations")
        return (token.is_mark and token.text != '"') or ((plain or bool(kinds & _SMALL)) and not kinds & _SELECTING)

    @property
    def switches(self) -> bool:
        tool = self.effect.tool
        flags = any(type_of(tool.properties[name]) == "boolean" for name in self.effect.fields)
        return flags or any(set(SWITCHED) <= set(map(str, each)) for each in tool.enums.values())

    @property
    def _has_state(self) -> bool:
        return any(self.tokens[at].text in SWITCHED for at in self.taken)

    def left(self) -> list[int]:
        return [at for at in self.free() if not self.is_small(at)]

    def take(self, start: int, end: int) -> None:
        self.taken.update(range(start, end))

    def cover(self, start: int, end: int) -> None:
        """Take the tokens that start among these characters."""
        self.taken.update(at for at, each in enumerate(self.tokens) if start <= each.start < end)

    def lead(self, at: int) -> bool:
        """Whether "to" or "as" stands before a token, but for an article."""
        return bool(
            self.listed(at - 1, "leads")
            or (at > 1 and "article" in self.kinds(at - 1) and self.listed(at - 2, "leads"))
        )

    def set(self, name: str, value: Any, start: int, end: int) -> None:
        self.values[name] = value
        self.take(start - bool(self.listed(start - 1, "leads")), end)

    def naming(self, name: str) -> list[int]:
        """The places of the words that name a field."""
        about = self.effect.toolkit.about(name)
        words = [word for each in (name, *about.synonyms) for word in content_words(" ".join(words_of(each)))]
        return [
            at
            for at, token in enumerate(self.tokens)
            if token.is_word and at not in self.taken and any(alike(token.text, word, self.lang) for word in words)
        ]


def read_values(words: Words, explicit: Callable[[], bool]) -> bool:
    """Fills in `words.values`. False if the verb and its words do not order this tool.

    `explicit` says whether what is left names its targets outright, so that a value in it cannot be selecting them.
    """
    effect, mood, lang = words.effect, words.mood, words.lang
    verb = mood.verb or Verb(frozenset())
    words.take(mood.at, mood.end)
    for at in words.free():
        words.take(
            at,
            at
            + max(
                words.listed(at, "polite", "mood") * words.kinds(at).isdisjoint(("and", "article")),
                words.listed(at, "daily"),
            ),
        )
    own = effect.is_own(verb) or bool(verb.kinds & effect.kinds - {"set", "create"})
    if verb.undoes and not own:
        return _cleared(words, [name for name, value in effect.set_by(verb.undoes, lang) if value is ...])
    implied = dict(effect.set_by(verb, lang)) if not own or verb.kinds & {"rename", "assign"} else {}
    words.values |= {name: value for name, value in implied.items() if value is not ...}
    if not (_state(words, verb) and _noun(words, verb, own or bool(implied))):
        return False
    wanted = [name for name, value in implied.items() if value is ...]
    _texts(words, wanted)
    if "clear" in verb.kinds and not own:
        return _cleared(words, ())
    _numbers(words)
    _choices(words, explicit, sets=bool(verb.kinds & {"set", "create"}) or not mood.verb)
    _flags(words, verb)
    _names(words, wanted)
    for name in effect.fields:
        if places := words.naming(name):
            if name not in words.values and not explicit_after(words, places, explicit):
                continue
            words.taken.update(places[:1] if name in words.values and len(places) > 1 else places)
            wanted += [name] * (name not in words.values)
    words.wanted = [name for name in dict.fromkeys(wanted) if name not in words.values]
    return True


def explicit_after(words: Words, places: Sequence[int], explicit: Callable[[], bool]) -> bool:
    """Whether the targets are named outright, once these words are set aside."""
    before = set(words.taken)
    words.taken.update(places)
    try:
        return explicit()
    finally:
        words.taken = before


def _state(words: Words, verb: Verb) -> bool:
    """A tool that switches on needs a word for that: the verb's own, or one beside the verb or at a clause's end."""
    if not (state := words.effect.state):
        # "Turn it off" sets no temperature.
        last = words.tokens[-1].text in SWITCHED or any(
            each.text in SWITCHED for each in words.tokens[words.mood.end :][:1]
        )
        return words.switches or not ("switch" in verb.kinds and (last or verb.state)) or "switch" in words.effect.kinds
    said = [at for at in words.free() if words.tokens[at].text in SWITCHED]
    # "All that is on" selects.
    free = (at for at in said if at == words.mood.end or not words.listed(at - 1, "statements", "mood"))
    if (at := next(free, None)) is not None and not verb.state:
        words.take(at, at + 1)
        return words.tokens[at].text == state
    return verb.state == state


def _noun(words: Words, verb: Verb, own: bool) -> bool:
    """A verb that says little needs the noun of the act: "issue a refund"."""
    effect, lang = words.effect, words.lang
    acts = {word for each in effect.verbs for word in each.words if not each.kinds & {"set", "create", "switch"}}
    for at in words.free():
        costs = (distance(words.tokens[at].text, word, lang) for word in acts)
        if not own and any(each is not None and each <= DERIVED for each in costs):
            words.take(at, at + 1)
            return True
    if own or not words.mood.verb:
        return own or bool(effect.state)
    if "set" in effect.kinds:
        return bool(verb.kinds & {"set", "clear"})
    said = any(alike(words.tokens[at].text, word, lang) for at in words.free() for word in effect.nouns)
    return bool(verb.kinds & {*effect.kinds, "light"}) and "create" in effect.kinds and said


def _open(words: Words, *kinds: str) -> list[str]:
    tool, toolkit = words.effect.tool, words.effect.toolkit
    free = (name for name in words.effect.fields if name not in (*words.values, *tool.enums))
    return [name for name in free if type_of(tool.properties[name]) in kinds and not toolkit.catalogue_of(name)]


def _texts(words: Words, wanted: Sequence[str]) -> None:
    """What is in quotes or has a shape of its own, and what follows a field's name and "to" as far as the end."""
    tool, tokens = words.effect.tool, words.tokens
    for shape, pattern in _SHAPES.items():
        fitting = [
            name for name in _open(words, "string") if shape in (*words_of(name), tool.properties[name].get("format"))
        ]
        found = [
            each
            for each in pattern.finditer(words.text)
            if any(each.start() == tokens[at].start for at in words.free())
        ]
        if len(fitting) == 1 == len(found):
            text = found[0][0]
            words.values[fitting[0]] = text.replace(".", ":").zfill(5) if shape == "time" else text
            words.cover(*found[0].span())
    for at in (at for at in words.free() if tokens[at].text == '"'):
        if name := _holder(words, at, wanted):
            words.set(name, tokens[at].written, at, at + 1)
    for at in reversed(words.free()):
        if at + 1 < len(tokens) and words.listed(at, "leads") and _starts_a_text(words, at, wanted):
            rest = [each for each in range(at + 1, len(tokens)) if each not in words.taken]
            if rest and rest == list(range(at + 1, rest[-1] + 1)) and (name := _holder(words, at, wanted)):
                text = words.text[tokens[at + 1].start : tokens[rest[-1]].end].strip(" ,.!?")
                if words.listed(at + 1, "nothing") == len(rest):
                    words.set(name, _nothing(tool.properties[name]), at + 1, rest[-1] + 1)
                elif stored := words.known(name, text):
                    words.set(name, stored, at + 1, rest[-1] + 1)
                elif stored is None:
                    words.set(name, text, at + 1, rest[-1] + 1)


def _starts_a_text(words: Words, at: int, wanted: Sequence[str]) -> bool:
    """The first "to" after the target starts the text, since any later one may be inside it."""
    strong = [
        to
        for to in words.free()
        if words.listed(to, "leads") and to > words.mood.end and not _leads_to_target(words, to)
    ]
    colons = [to for to in strong if words.tokens[to].text in ":="]
    return (colons or strong)[:1] == [at]


def _leads_to_target(words: Words, at: int) -> bool:
    after = [each for each in range(at + 1, min(at + 4, len(words.tokens))) if "article" not in words.kinds(each)]
    nouns = (*words.effect.nouns, *(word for name in words.effect.targets for word in words_of(name)))
    named = bool(after) and any(alike(words.tokens[after[0]].text, word, words.lang) for word in nouns)
    return words.tokens[at].is_word and named


def _holder(words: Words, at: int, wanted: Sequence[str]) -> str:
    """The text field that is named last before a place, or else the one that the verb or the schema calls for."""
    texts = _open(words, "string")
    named = [(place, name) for name in texts for place in words.naming(name)]
    if before := [each for each in named if each[0] < at]:
        return max(before)[1]
    required = [
        name for name in texts if name in words.effect.tool.required and not words.effect.tool.settings.replaces
    ]
    options = [name for name in wanted if name in texts] or [name for _, name in named] or required
    return options[0] if len(options) == 1 else ""


def _nothing(schema: Mapping[str, Any]) -> Any:
    """A parameter whose default is null takes that for "leave it as it is"."""
    return (
        None
        if is_nullable(dict(schema)) and "default" not in schema
        else []
        if type_of(dict(schema)) == "array"
        else ""
    )


def _cleared(words: Words, names: Sequence[str]) -> bool:
    """Empties the fields that the verb or the words name."""
    effect = words.effect
    for name in (each for each in effect.fields if each not in effect.tool.enums):
        if (places := words.naming(name)) or name in names:
            schema = effect.tool.properties[name]
            if type_of(schema) not in ("string", "array") and _nothing(schema) is not None:
                return False
            words.values[name] = _nothing(schema)
            words.taken.update(places)
    return bool(words.values)


def _numbers(words: Words) -> None:
    """A number is a value if it has a unit, a lead or its field's name beside it. "By 5" is no value."""
    names, tokens = _open(words, "number", "integer"), words.tokens
    spans = sorted(number_spans(tokens, words.lang), key=lambda each: (each.start, -each.end))
    for span in (each for each in spans if each.cost < 0.3 and not each.value.seconds):
        start, end = span.start, span.end
        if not words.taken.isdisjoint(range(start, end)) or words.listed(start - 1, "relative"):
            continue
        named = [name for name in names if {start - 1, start - 2, end} & set(words.naming(name))]
        compares = start > 0 and words.kinds(start - 1) & {"above", "below", "than"} - (
            {"than"} if "of" in words.kinds(start - 1) else set()
        )
        options = [
            name
            for name in named or (names if span.value.unit or words.lead(start) else ())
            if name not in words.values
        ]
        whole = len(options) == 1 and type_of(words.effect.tool.properties[options[0]]) == "integer"
        if len(options) == 1 and not compares and not (whole and span.value.number % 1):
            about = words.effect.toolkit.about(options[0])
            if about.unit and span.value.unit and about.unit not in (span.value.unit, tokens[end - 1].text):
                continue
            words.set(options[0], span.value.number, start, end)
            words.taken.update(at for at in (end,) if at < len(tokens) and tokens[at].text in units())


def _said(words: Words, name: str) -> Iterator[tuple[int, int, Any]]:
    """Where each of a field's choices is said."""
    tool, tokens = words.effect.tool, words.tokens
    for value in tool.enums[name]:
        for phrase in map(words_of, tool.terms(name)[str(value)]):
            for at in (each for each in words.free() if phrase and each + len(phrase) <= len(tokens)):
                own = tokens[at : at + len(phrase)]
                same = all(alike(each.text, word, words.lang) for each, word in zip(own, phrase, strict=True))
                if same or verb_of(tokens[at].text, words.lang).state == value:
                    yield at, at + len(phrase), value


def _choices(words: Words, explicit: Callable[[], bool], *, sets: bool) -> None:
    """Among targets that a condition selects, only a choice that "to" or "as" leads is a new value."""
    effect = words.effect
    for name in (each for each in effect.fields if each in effect.tool.enums and each not in words.values):
        said = sorted(set(_said(words, name)), key=lambda each: each[0])
        if not said or not (sets or name in effect.tool.required):
            continue
        names = words.naming(name)
        led = [each for each in said if words.lead(each[0]) or (each[0] - 1 in names and words.lead(each[0] - 1))]
        led = [each for each in led if "with" not in words.kinds(each[0] - 1) | words.kinds(max(each[0] - 2, 0))]
        chosen = led[-1:] or said
        places = [*range(chosen[0][0], chosen[0][1]), *names]
        alone = len({value for _, _, value in chosen}) == 1
        first = chosen[0][0] == words.mood.end and chosen[0][2] in SWITCHED
        if alone and (led or first or name in effect.tool.required or explicit_after(words, places, explicit)):
            words.set(name, chosen[0][2], *chosen[0][:2])


def _flags(words: Words, verb: Verb) -> None:
    for name in _open(words, "boolean"):
        for at in words.naming(name)[:1]:
            after = words.tokens[-1].text
            denied = at > 0 and "not" in words.kinds(at - 1)
            state = verb.state or (after if after in SWITCHED else "")
            if state or (words.lead(at - denied) and "set" in verb.kinds):
                words.set(name, state == "on" if state else not denied, at - denied, at + 1)
                words.taken.update([len(words.tokens) - 1] * (after in SWITCHED))


def _names(words: Words, wanted: Sequence[str]) -> None:
    """ "Give Sam all the open ones": a stored value, right after the verb or a lead."""
    for name in (each for each in wanted if each in _open(words, "string")):
        for at in (each for each in words.free() if words.lead(each) or each == words.mood.end):
            for end in range(min(at + 3, len(words.tokens)), at, -1):
                text = words.text[words.tokens[at].start : words.tokens[end - 1].end]
                if name not in words.values and (stored := words.known(name, text)):
                    words.set(name, stored, at, end)

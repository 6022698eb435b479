"""What each writing tool does, by its own words, and what it does it to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sponda.lang import LANGUAGES
from sponda.lang.acts import Verb, fields_set_by, verb_of
from sponda.lang.lexicon import entries, listed, words_of
from sponda.lang.likeness import DERIVED, TRANSLATED, distance, is_typo, states
from sponda.lang.words import content_words, language_of
from sponda.results.tables import is_identifier
from sponda.schema import Json
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

SWITCHED = ("on", "off")
_OWN, _OF_ITS_KIND, _BY_A_VALUE = 0.0, 0.3, 0.5
_OUTCOMES = {"approve", "reject", "finish", "cancel"}
_VAGUE = {"light", "set", "create", "clear"}


def type_of(schema: Json) -> str:
    kinds = schema.get("type") or [each.get("type") for each in schema.get("anyOf", ())]
    return next((each for each in ([kinds] if isinstance(kinds, str) else kinds) if each and each != "null"), "string")


def is_nullable(schema: Json) -> bool:
    kinds = [schema.get("type"), *(each.get("type") for each in schema.get("anyOf", ()))]
    return bool(schema.get("nullable")) or any(each and "null" in each for each in kinds)


def alike(word: str, name: str, lang: str) -> bool:
    """Whether a user's word is a name's word, in any form or language."""
    cost = distance(word, name, lang)
    return (cost is not None and cost <= TRANSLATED) or is_typo(word, name) or name in states().of(word, lang)


@dataclass(frozen=True)
class Effect:
    tool: Tool
    toolkit: Toolkit

    @cached_property
    def name(self) -> tuple[str, ...]:
        return words_of(self.tool.name)

    @cached_property
    def verbs(self) -> list[Verb]:
        """The verb in its name, and those that its description and examples start with."""
        texts = [words_of(each) for each in (self.tool.summary, *self.tool.settings.examples)]
        firsts = {(each[0], language_of(each, LANGUAGES[0])) for each in texts if each}
        opening = [verb_of(word, lang) for word, lang in sorted(firsts) if _may_order(word, lang)]
        # `orderEditOrder` orders nothing.
        words = [word for word in self.name if not self._is_a_table(word) or word in texts[0][:1]] or self.name
        named = [[verb_of(word, lang) for lang in LANGUAGES] for word in words]
        own = next((each for each in named if any(verb.kinds for verb in each)), named[0] if named else [])
        # "Give a device a new name" does not make "give" order it.
        known = any(each.kinds for each in own)
        return [*own, *(each for each in opening if each.orders and not (known and each.kinds & _VAGUE))]

    def _is_a_table(self, word: str, among: Sequence[str] | None = None) -> bool:
        tools = self.toolkit.tools
        tables = (tools[name].settings for name in (tools if among is None else among))
        said = (each for one in tables if one.shapes for pair in (*one.noun.values(), one.aliases) for each in pair)
        return any(word in words_of(each) for each in said)

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """For a write to a listing's row, the part of the row that it is about: a comment, a deadline."""
        if not self.tool.parent:
            return ()
        above = self.toolkit.lineage(self.tool.name)[:-1]
        plain = frozenset[str]().union(*(listed(each, "api_words") for each in ("verbs", "identifiers", "suffixes")))
        at = next((at for at, word in enumerate(self.name) if word not in self.nouns), -1)
        after = (word for word in self.name[at + 1 :] if word in self.nouns and not self._is_a_table(word, above))
        return tuple(word for word in after if word not in plain)

    @cached_property
    def kinds(self) -> frozenset[str]:
        """A verb that is listed under several kinds is of its own, where one has its name."""
        own = [verb.kinds & verb.words or verb.kinds for verb in self.verbs]
        own = [each - {"set"} if "create" in each else each - {"clear"} if "delete" in each else each for each in own]
        return frozenset[str]().union(*own) - {"light", "shift", "zero"} | (
            {"set"} if self.tool.settings.replaces else set()
        )

    @cached_property
    def state(self) -> str:
        """`on` or `off`, where the tool itself is one of the two."""
        said = (word if word in SWITCHED else verb_of(word, lang).state for word in self.name for lang in LANGUAGES)
        return next(filter(None, said), "")

    @cached_property
    def switches(self) -> bool:
        """Whether "on" and "off" may be values here."""
        flags = any(type_of(self.tool.properties[name]) == "boolean" for name in self.fields)
        choices = any(set(SWITCHED) <= set(map(str, each)) for each in self.tool.enums.values())
        return bool(self.state) or flags or choices

    @cached_property
    def things(self) -> tuple[str, ...]:
        """The words for what it changes."""
        names = (*self.targets, *(each.name for each in self.readers))
        said = (word for each in names for word in words_of(each) if word not in listed("verbs", "api_words"))
        return (*said, *(self.nouns if "create" not in self.kinds else ()))

    @cached_property
    def nouns(self) -> tuple[str, ...]:
        verbs = {word for verb in self.verbs for word in verb.words}
        return tuple(word for word in self.name if word not in verbs and word not in SWITCHED)

    @cached_property
    def familiar(self) -> frozenset[str]:
        """The words that only repeat what the tool does."""
        return frozenset((*self.name, *content_words(self.tool.summary)))

    @cached_property
    def targets(self) -> tuple[str, ...]:
        """The parameters that say what is changed."""
        tool, read = self.tool, self.toolkit.tools.get(self.tool.settings.replaces or "")
        if tool.parent:
            return tuple(tool.settings.takes)
        plain = (name for name in tool.required if name not in (*tool.enums, *tool.period))
        keys = {*(read.required if read else ()), *(name for each in self.readers for name in each.required)}
        return tuple(name for name in plain if self.toolkit.catalogue_of(name) or is_identifier(name) or name in keys)

    @cached_property
    def readers(self) -> list[Tool]:
        """The reading tools that give the one record that this changes."""
        found = []
        for other in (each for each in self.toolkit.tools.values() if not each.settings.writes and each.required):
            nouns = [word for word in words_of(other.name) if word not in listed("verbs", "api_words")]
            own = [*self.name, *(word for name in self.tool.required for word in words_of(name))]
            own += content_words(self.tool.summary)
            fits = set(other.required) <= set(self.tool.required) and not other.period
            if fits and nouns and all(word in own for word in nouns):
                found.append(other)
        return sorted(found, key=lambda each: -len(each.required))

    @cached_property
    def fields(self) -> tuple[str, ...]:
        return tuple(name for name in self.tool.properties if name not in (*self.targets, *self.tool.period))

    def set_by(self, verb: Verb, lang: str) -> Iterator[tuple[str, object]]:
        """The field that the verb itself names, with the value if it names that too: "close", "assign"."""
        for name in self.fields:
            yield from ((name, value) for value in self._choices_of(verb, name))
            words, kind = words_of(name), type_of(self.tool.properties[name])
            if verb.state and kind == "boolean" and not set(words).isdisjoint(listed("running")):
                yield name, verb.state == "on"
                continue
            derived = (distance(each, words[-1], lang) for each in verb.words if not verb.kinds & _VAGUE)
            named = set(words) & fields_set_by(verb) or any(each is not None and each <= DERIVED for each in derived)
            if named and name not in self.tool.enums:
                yield name, ...

    def _choices_of(self, verb: Verb, name: str) -> list[object]:
        """The choice that is the verb's own word, or else the only one of its kind: "resolve" for `closed`."""
        said = {
            value: [
                verb_of(word, LANGUAGES[0]) for each in self.tool.terms(name)[str(value)] for word in words_of(each)[:1]
            ]
            for value in self.tool.enums.get(name, ())
        }
        own = [
            value
            for value, verbs in said.items()
            if value == verb.state or any(verb.words & each.words for each in verbs)
        ]
        akin = [value for value, verbs in said.items() if any(verb.kinds & each.kinds & _OUTCOMES for each in verbs)]
        return own or (akin if len(akin) == 1 else [])

    def is_own(self, verb: Verb) -> bool:
        """Whether the verb is the tool's own, or the noun of what it creates: "comment on it"."""
        makes = "create" in self.kinds and not verb.is_vague and not verb.words.isdisjoint(self.nouns[-1:])
        return makes or any(verb.words & each.words for each in self.verbs)

    def cost_of(self, verb: Verb, lang: str) -> float | None:
        """How well a verb orders this, if it can."""
        if verb.state and self.state and verb.state != self.state:
            return None
        if self.is_own(verb):
            return _OWN
        if verb.undoes and "set" in self.kinds and any(value is ... for _, value in self.set_by(verb.undoes, lang)):
            return _BY_A_VALUE
        if verb.kinds & self.kinds:
            return _OF_ITS_KIND
        sets = (self.kinds & {"set", "switch"} or (verb.state and "book" in self.kinds)) and any(
            self.set_by(verb, lang)
        )
        clears = verb.kinds & {"clear", "zero"} and "set" in self.kinds
        return _BY_A_VALUE if sets or clears or "light" in verb.kinds or ("set" in verb.kinds and self.fields) else None


def _may_order(word: str, lang: str) -> bool:
    small = {each.kind for each in entries(lang).get((word,), ())} - {"relation", "birth"}
    return not small and word not in listed("verbs", "api_words")


def effects_of(toolkit: Toolkit) -> list[Effect]:
    return [Effect(each, toolkit) for each in toolkit.tools.values() if each.settings.writes]

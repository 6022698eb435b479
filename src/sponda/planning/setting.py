"""Reading a question for a toolkit: with its terms, and with what choosing the tool has already explained."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import entries, listed, words_of
from sponda.lang.likeness import all_forms
from sponda.lang.voice import wordings
from sponda.lang.words import Word, content_words, language_of, split
from sponda.language.reading import Reading, Setting, read
from sponda.language.spans import tokens_of
from sponda.planning.code import plans
from sponda.planning.described import with_described
from sponda.query.query import Condition, all_of
from sponda.query.table import Schema
from sponda.results.artifact import Digest
from sponda.results.tables import names_of
from sponda.results.traits import time_cost
from sponda.tools.toolkit import Toolkit


def may_use(text: str, term: str) -> bool:
    said = {word[:3] for word in words_of(text)}
    return all(word[:3] in said for word in words_of(term))


def reading_of(text: str, schema: Schema, toolkit: Toolkit, setting: Setting) -> Reading:
    used = (term for term in toolkit.terms if may_use(text, term))
    terms = {term: meant for term in used if (meant := _meaning(toolkit.terms[term], schema, setting))}
    return with_described(read(text, schema, replace(setting, terms=terms, places=_places(schema, toolkit))), toolkit)


def _places(schema: Schema, toolkit: Toolkit) -> set[str]:
    """The API's own name, and where a listing says that its rows are from."""
    tools = [toolkit.tools[name] for name in schema.tables if name in toolkit.tools]
    found = {word for each in tools if each.origin for word in words_of(each.origin.title)[:1]}
    for words in (words_of(each.description[:200]) for each in tools if not each.required):
        leads = (
            at
            for at in range(len(words) - 2)
            if words[at] in listed("containing") and words[at + 1] in listed("definite")
        )
        found |= {words[at + 2] for at in leads if not any((words[at + 2],) in entries(each) for each in LANGUAGES)}
    return found


def unusable_terms(reading: Reading, toolkit: Toolkit) -> list[str]:
    """The toolkit's terms that the question uses, and whose definitions give no condition."""
    lang = reading.setting.lang
    said = {stem for token in reading.tokens for stem in all_forms(token.text, lang)}
    unread = (term for term in toolkit.terms if term not in reading.setting.terms)
    return [term for term in unread if all(all_forms(word, lang) & said for word in words_of(term))]


def _meaning(text: str, schema: Schema, setting: Setting) -> tuple[str, Condition] | None:
    """A term is a condition on one table. Its definition must have one reading."""
    lang = language_of((word.text for word in split(text)), LANGUAGES[0])
    found = plans(read(text, schema, Setting(lang, setting.now)))
    if len(found) != 1 or (query := found[0].query).groups or query.top or not (condition := all_of(query.where)):
        return None
    return query.table, condition


def reading_for(digest: Digest, schema: Schema, explained: Iterable[Word] = ()) -> Reading:
    """The question behind one call, whose names, periods and values went into the call or are `explained`."""
    question, tool, toolkit = digest.question, digest.tool, digest.toolkit
    text = question.source or question.text
    free = {word.start for word in set(question.words).difference(question.spent, explained)}
    sent = {
        word
        for value in digest.artifact.call.arguments.values()
        if isinstance(value, str | int) and len(str(value)) < 200
        for word in words_of(str(value))
    }
    tokens = tokens_of(text)
    settled = {
        each.start
        for each in tokens
        if not each.is_mark
        and (not {each.start, each.start + 1} & free or (each.text in sent and _was_copied(each.text, digest)))
    }
    # A mark within a date or a code goes with it.
    settled |= {
        each.start
        for at, each in enumerate(tokens[1:-1], 1)
        if each.is_mark and tokens[at - 1].start in settled and tokens[at + 1].start in settled
    }
    strict = digest.artifact.shape == "records" and not tool.settings.examples
    given = [name for name in tool.properties if name in digest.artifact.call.arguments or not strict]
    catalogues = (toolkit.catalogues[name] for name in filter(None, map(toolkit.catalogue_of, given)))
    labels = [
        text
        for _, each in catalogues
        for own in (each, *(toolkit.catalogues[each.parent][1:] if each.parent else ()))
        for text in wordings(own.label or {})
    ]
    labels += [
        text
        for each in question.filters
        for text in wordings(tool.settings.codes.get(each.field, {}).get(each.value, {}))
    ]
    subject = [
        *names_of(tool, toolkit),
        *wordings(tool.settings.topic or {}),
        *labels,
        *filter(None, map(toolkit.catalogue_of, given)),
    ]
    familiar = _words(
        (
            tool.description,
            *tool.settings.examples,
            *given,
            *(str(tool.properties[name].get("description", "")) for name in given),
        )
    )
    selected = {
        *(each.field for each in question.filters),
        *(name for name in digest.artifact.call.arguments if name not in tool.period),
    }
    table = schema.tables[tool.name]
    if timed := bool(question.period or tool.read_period(digest.artifact.call.arguments, question.now)):
        selected |= {
            name
            for name, each in table.columns.items()
            if each.kind == "time" and not time_cost(each, table) and digest.artifact.shape == "records"
        }
    setting = Setting(
        question.voice.lang, question.now, None, settled, _words(tuple(subject)), familiar, selected, question.sides
    )
    series = digest.artifact.shape in ("on_off", "measurements")
    return reading_of(text, schema, toolkit, replace(setting, timed=timed, series=series, strict=strict))


def _was_copied(word: str, digest: Digest) -> bool:
    """Whether an argument that is neither a date nor a catalogue's code holds the word."""
    tool, arguments = digest.tool, digest.artifact.call.arguments
    free = (
        str(value)
        for name, value in arguments.items()
        if name not in tool.period and not digest.toolkit.catalogue_of(name) and name not in tool.enums
    )
    return any(word in words_of(each) for each in free)


@lru_cache(maxsize=1024)
def _words(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word for text in texts for word in content_words(" ".join(words_of(text))) if not word.isdigit())

"""The parts that were settled when the tool was chosen: its arguments, and the names and values that select rows."""

from collections.abc import Iterator, Sequence

from sponda.answers.parts.part import Option, Part, mark, others, period_part, phrase, setting
from sponda.answers.readback import Readback
from sponda.results.artifact import Digest
from sponda.results.content import label
from sponda.results.rows import fields_of
from sponda.tools.catalogue import Entry


def call_parts(digest: Digest) -> Iterator[Part]:
    question, tool, arguments = digest.question, digest.tool, digest.artifact.call.arguments
    yield _subject(digest)
    if question.planned and question.planned.alone:
        return
    for name, value in arguments.items():
        catalogue = digest.catalogues.get(digest.toolkit.catalogue_of(name) or "")
        if catalogue and (entry := catalogue.entries.get(str(value))):
            yield _names(digest, [entry], name)
        elif name in tool.enums:
            yield _values(digest, name, [str(value)])
        elif name not in tool.period:
            text = f"{label(digest, name)} {digest.shown(name, value)}"
            yield Part("name", text, f"argument {name}", setting(value), phrase(question.voice, "of", name=text))
    for denied, groups in ((False, question.entities), (True, question.spared)):
        for kind in dict.fromkeys(group[0].catalogue for group in groups):
            yield _names(digest, [each for group in groups for each in group if each.catalogue == kind], denied=denied)
    unsent = [each for each in question.filters if each.negated or each.field not in arguments]
    for name, denied in dict.fromkeys((each.field, each.negated) for each in unsent):
        values = [each.value for each in unsent if (each.field, each.negated) == (name, denied)]
        yield _values(digest, name, values, denied=denied)
    if period := question.period or tool.read_period(arguments, question.now):
        yield period_part(question.voice, period, removable=set(tool.period).isdisjoint(tool.required))


def _subject(digest: Digest) -> Part:
    voice, settings, planned = digest.question.voice, digest.tool.settings, digest.question.planned
    if planned and (planned.alone or settings.noun or planned.query.table != digest.tool.name):
        noun = Readback(planned.schema, digest.toolkit, voice).noun(planned.query.table)
        return Part("subject", noun, "subject", planned.query.table, noun)
    topic = voice.pick(settings.topic or settings.label or "")
    # "The mean of the readings over a period" is no question, and the figure's own name says enough.
    is_implied = planned and planned.query.show
    # With no query, the fields that the question picked from a record are all that tells what it asked.
    shown = () if planned else sorted(fields_of(digest.rows[:1]))
    return Part("subject", "", "topic", mark((digest.tool.name, *shown)), "" if is_implied else topic)


def _names(digest: Digest, entries: Sequence[Entry], parameter: str = "", *, denied: bool = False) -> Part:
    voice, catalogue = digest.question.voice, digest.catalogues[entries[0].catalogue]

    def option(named: Sequence[Entry]) -> Option:
        titles = f" {voice.tell('and')} ".join(dict.fromkeys(map(catalogue.title, named)))
        said = phrase(voice, "except" if denied else "of", name=titles)
        text = voice.say("not", value=titles) if denied else titles
        return Option(text, mark(sorted({each.code for each in named})), said)

    own, slot = option(entries), f"{'spared' if denied else 'name'} {catalogue.name}"
    part = Part("name", own.text, slot, own.value, own.said, parameter not in digest.tool.required)
    near = (each for each in catalogue.entries.values() if each.parent == entries[0].parent)
    return others(part, (option([each]) for each in near if not parameter or digest.tool.accepts(parameter, each.code)))


def _values(digest: Digest, name: str, values: Sequence[str], *, denied: bool = False) -> Part:
    voice = digest.question.voice

    def option(chosen: Sequence[str]) -> Option:
        text = voice.either([digest.shown(name, each) for each in chosen])
        said = phrase(voice, "except" if denied else "only", name=text)
        return Option(voice.say("not", value=text) if denied else text, setting(tuple(chosen)), said)

    own, slot = option(values), f"{'not' if denied else 'value'} {name}"
    part = Part("condition", own.text, slot, own.value, own.said, name not in digest.tool.required)
    default = digest.tool.properties.get(name, {}).get("default")
    return others(part, (option([each]) for each in digest.tool.terms(name) if each != default))

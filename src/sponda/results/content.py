"""Putting a digest's facts and rows into words. The model and the user read the same ones."""

from collections.abc import Sequence
from datetime import datetime

from sponda.lang.voice import Voice
from sponda.lang.words import spaced, word_class
from sponda.results.analyse import DURATION, unit_of
from sponda.results.artifact import Digest, Fact, Row
from sponda.results.kept import kept_fields
from sponda.results.reshape import VALUE
from sponda.results.rows import fields_of, known
from sponda.results.statistics import STATISTICS
from sponda.tools.toolkit import Toolkit


def label_of(toolkit: Toolkit, name: str, voice: Voice) -> str:
    return voice.pick(toolkit.about(name).label or spaced(name))


def label(digest: Digest, name: str) -> str:
    voice = digest.question.voice
    return voice.pick(digest.toolkit.about(name).label or (voice.say("duration") if name == DURATION else spaced(name)))


def columns(digest: Digest, rows: Sequence[Row]) -> list[str]:
    """The fields worth showing: those that the tool keeps, or all but the units, which go with their figures."""
    names = kept_fields(digest, fields_of(rows))
    if digest.columns:
        return [name for name in digest.columns if name in names]
    units = {digest.toolkit.about(name).unit_field for name in names}
    return [name for name in digest.tool.settings.keep or names if name in names and name not in units] or names


def cell(digest: Digest, row: Row, name: str) -> str:
    value, about = row.get(name), digest.toolkit.about(name)
    unit = (
        about.unit_field and (row.get(about.unit_field) or digest.artifact.header.get(about.unit_field))
    ) or about.unit
    if value == ():
        return digest.question.voice.say("none_found")
    shown = digest.shown(name, value)
    return f"{shown} {unit}" if unit and value is not None and shown == digest.question.voice.value(value) else shown


def row_line(digest: Digest, row: Row, *, labelled: bool = False) -> str:
    """A row on one line. A figure always has its label or its unit; a lone record labels every field."""
    parts = []
    for name in columns(digest, [row]):
        value, text, about = row[name], cell(digest, row, name), digest.toolkit.about(name)
        if value is None and not (labelled and about.label):
            continue
        plain = name == VALUE or (not labelled and (isinstance(value, str | datetime) or about.unit))
        parts.append(text if plain else f"{label(digest, name)} {text}")
    return ("; " if labelled else " · ").join(parts)


def fact_text(digest: Digest, fact: Fact) -> str:
    voice = digest.question.voice
    unit = fact.unit or (unit_of(digest, fact.field) if fact.enriched else "")
    value = f"{voice.value(fact.value)} {unit}".strip()
    if digest.artifact.partial and fact.name in ("count", "total"):
        value = voice.say("at_least", value=value)
    if fact.name == "count":
        return f"{value} {digest.tool.settings.noun.get(voice.lang, voice.messages['rows'])[fact.value != 1]}"
    if fact.name == "figure":
        return f"{fact.detail} {value}".strip()
    if fact.name == "category" and not fact.enriched:
        return f"{digest.shown(fact.field, fact.detail)}: {value}"
    template = voice.messages["facts"].get(fact.name, {}).get("text")
    if template is None:
        return f"{spaced(fact.name)} {value}"
    limit = voice.span(fact.detail) if fact.name == "over" and fact.detail else ""
    text: str = (template if isinstance(template, str) else template[fact.value != 1]).format(value=value, limit=limit)
    alike = (fact.name, "total", "mean") if fact.name in STATISTICS else (fact.name,)
    several = (
        len({each.field for each in (*digest.artifact.facts, *digest.facts) if each.field and each.name in alike}) > 1
    )
    if several or (fact.name in STATISTICS and fact.field and digest.artifact.shape == "records"):
        text = f"{label(digest, fact.field)} {text}"
    return f"{text} ({voice.moment(fact.at)})" if fact.at else text


def headline(digest: Digest) -> str:
    """The facts, the one record or the text that answer the question."""
    voice, artifact = digest.question.voice, digest.artifact
    if passage := digest.passage:
        return f"{voice.pick(passage.heading)}\n{passage.text}".rstrip() if passage.images else passage.text
    parts = [fact_text(digest, fact) for fact in digest.facts]
    if len(digest.rows) == 1 and not listed(digest):
        parts.append(row_line(digest, digest.rows[0], labelled=True))
    if parts or digest.rows:
        return ", ".join(parts)
    unread = artifact.shape == "measurements" and not all(
        known(artifact.rows, name) for name in fields_of(artifact.rows)
    )
    return voice.say("no_values" if unread else "none_found")


def listed(digest: Digest) -> Sequence[Row]:
    """The rows that are shown as a list under the headline."""
    return digest.rows if len(digest.rows) > 1 or digest.facts else ()


def lookup_lines(digest: Digest) -> str:
    """The rows with their fields' own names and values, for a model that must copy an identifier from them."""
    shown, names = digest.question.voice.value, fields_of(digest.rows)
    taken = {name for tool in digest.toolkit.tools.values() for name in tool.identifiers} | word_class("identifiers")
    wanted = {*kept_fields(digest, names), *(name for name in names if name in taken)}
    return "\n".join(
        "; ".join(f"{name}: {shown(value)}" for name, value in row.items() if value is not None and name in wanted)
        for row in digest.rows
    )

"""An answer from a template. It repeats what was understood, so that a misreading shows."""

from collections.abc import Iterator
from datetime import datetime

from sponda.answers.answer import Section
from sponda.lang.words import spaced
from sponda.results.analyse import quantities
from sponda.results.artifact import Digest
from sponda.results.content import cell, columns, headline, label, listed, row_line
from sponda.results.rows import time_field
from sponda.results.statistics import in_time_order
from sponda.tools.passage import Passage


def subjects(digest: Digest) -> Iterator[str]:
    """What the call was about: its entities and free values, its period, and the values that selected rows."""
    tool, call, voice = digest.tool, digest.artifact.call, digest.question.voice
    selected = {each.field for each in digest.question.filters}
    for name, value in call.arguments.items():
        catalogue = digest.catalogues.get(digest.toolkit.catalogue_of(name) or "")
        if catalogue and (entry := catalogue.entries.get(str(value))):
            yield catalogue.title(entry)
        elif name not in (*tool.period, *selected):
            yield (
                digest.shown(name, value)
                if isinstance(value, str | list)
                else f"{label(digest, name)} {digest.shown(name, value)}"
            )
    if period := tool.read_period(call.arguments, digest.question.now):
        yield voice.period(period)
    yield from digest.about


def heading(digest: Digest) -> str:
    settings, voice = digest.tool.settings, digest.question.voice
    labelled = settings.label if not digest.toolkit.groups else None
    if digest.question.planned and digest.question.planned.alone:
        return (text := ", ".join(digest.about))[0].upper() + text[1:]
    parts = [*dict.fromkeys(subjects(digest)), *([voice.pick(labelled)] if labelled else [])]
    text = ", ".join(parts) or spaced(digest.tool.name)
    return text[0].upper() + text[1:] if not digest.artifact.call.arguments else text


def _series(digest: Digest) -> tuple[tuple[datetime, float], ...]:
    rows, when = digest.artifact.rows, time_field(digest.artifact.rows)
    if digest.artifact.shape not in ("on_off", "measurements") or not when or not (names := quantities(digest, rows)):
        return ()
    name = next((fact.field for fact in digest.facts if fact.field in names), names[0])
    return tuple((row[when], row[name]) for row in in_time_order(rows, when) if row.get(name) is not None)


def _passage(digest: Digest, passage: Passage, worded: str) -> Section:
    voice = digest.question.voice
    title, notes = voice.pick(passage.heading), tuple(filter(None, (*digest.notes, voice.pick(passage.note))))
    return Section("\n".join(filter(None, [title, worded or passage.text.rstrip("\r\n"), *notes])), title, notes=notes)


def section(digest: Digest, worded: str = "") -> Section:
    """One result in words. `worded` is the model's sentence, in place of the template's."""
    if digest.passage:
        return _passage(digest, digest.passage, worded)
    voice, rows, note = digest.question.voice, listed(digest), digest.tool.settings.note
    found = headline(digest)
    title = worded or (
        f"{heading(digest)}: {found}{'' if found.endswith(('.', '!', '?')) else '.'}"
        if found
        else f"{heading(digest)}:"
    )
    if digest.tool.settings.writes:
        title = voice.say("done", call=digest.artifact.call, result=found or len(rows))
    unsure = not digest.exact and digest.artifact.shape != "text" and not digest.tool.settings.writes
    notes = (*digest.notes, *([voice.pick(note)] if note else []), *([voice.say("unanswered")] if unsure else []))
    names = columns(digest, rows)
    return Section(
        text="\n".join([title, *(f"- {row_line(digest, row)}" for row in rows), *notes]),
        headline=title,
        columns=tuple(label(digest, name) for name in names),
        rows=tuple(tuple(cell(digest, row, name) for name in names) for row in rows),
        series=_series(digest),
        notes=notes,
    )

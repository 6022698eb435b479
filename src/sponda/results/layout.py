"""Telling a list in an envelope from a record that happens to hold a list."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sponda.lang.voice import wordings
from sponda.lang.words import spaced
from sponda.results.artifact import Artifact, Digest
from sponda.results.rows import as_row, fields_of, outer_fields, tables_in, tabulate
from sponda.terms import by_spelling


def laid_out(digest: Digest) -> Artifact:
    """The artifact with the rows that the tool declares, or else those that the question is about."""
    artifact, declared = digest.artifact, digest.tool.settings.rows
    if not isinstance(artifact.data, Mapping) or not (fields := as_row(artifact.data)):
        return artifact
    if declared is None and not outer_fields(artifact.data):
        return replace(artifact, header=as_row({}), rows=tuple(tabulate(artifact.data)[1]))
    if main := _asked_for(digest) if declared is None else declared:
        header, rows = tabulate(artifact.data, main)
        artifact = replace(artifact, header=header, rows=tuple(rows))
        if declared or not _wants_header(replace(digest, artifact=artifact), main):
            return artifact
        fields = header if rows else fields
    return replace(artifact, header=as_row({}), rows=(fields,))


def _asked_for(digest: Digest) -> str | None:
    """Of several lists, the one that the question names, or else the longest."""
    tables = tables_in(outer_fields(digest.artifact.data))
    named = [name for name in tables if tables[1:] and _named(digest, [name])]
    return next(iter(named + tables), None)


def _wants_header(digest: Digest, main: str) -> bool:
    artifact, tool = digest.artifact, digest.tool
    sent = artifact.call.arguments.values()
    news = [name for name, value in artifact.header.items() if value not in sent]
    if tool.settings.noun or len(tool.period) == 2 or not news or _named(digest, [main, *fields_of(artifact.rows)]):
        return False
    return _named(digest, news) or (not artifact.rows and any(artifact.header[name] for name in news))


def _named(digest: Digest, names: Iterable[str]) -> bool:
    abouts = ((name, digest.toolkit.about(name)) for name in names)
    terms = {name: (spaced(name), *wordings(about.label or {}), *about.synonyms) for name, about in abouts}
    return bool(by_spelling(digest.question.words, terms, loosely=True))

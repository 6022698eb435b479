"""Step 3: codes get their meaning, by the tool's own tables, and identifiers get their names."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.results.artifact import Digest, Row
from sponda.results.rows import fields_of, known
from sponda.tools.catalogue import Catalogue


def catalogue_fields(digest: Digest, rows: Sequence[Row]) -> dict[str, Catalogue]:
    """The fields that hold a catalogue's codes: declared by name, or seen from their values."""
    found = {}
    for name in fields_of(rows):
        values = known(rows, name)
        for catalogue in digest.catalogues.values():
            declared = name in catalogue.settings.parameters or name == catalogue.settings.code
            # Small whole numbers match by chance, so only a declaration makes them codes.
            hits = sum(str(value) in catalogue.entries for value in values if declared or isinstance(value, str))
            if hits > len(values) / 2:
                found[name] = catalogue
    return found


def humanise(digest: Digest) -> Digest:
    rows, voice = digest.artifact.rows, digest.question.voice
    names = {
        name: {code: voice.pick(meaning) for code, meaning in table.items()}
        for name, table in digest.tool.settings.codes.items()
    }
    for name, catalogue in catalogue_fields(digest, rows).items():
        codes = set(map(str, known(rows, name))) & catalogue.entries.keys()
        titles = {code: catalogue.entries[code].name for code in codes}
        if not set(titles.values()) <= set(map(str, known(rows, catalogue.settings.name))):
            names[name] = titles
    return replace(digest, names=names)

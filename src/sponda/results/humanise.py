"""Step 3: codes get their meaning, by the tool's own tables, and identifiers get their names."""

from collections.abc import Sequence
from dataclasses import replace

from sponda.lang.words import word_class
from sponda.results.artifact import Digest, Row
from sponda.results.rows import fields_of, known, text_fields
from sponda.tools.catalogue import Catalogue

_SMALL = 3  # digits


def catalogue_fields(digest: Digest, rows: Sequence[Row]) -> dict[str, Catalogue]:
    """The fields that hold a catalogue's codes: declared by name, or seen from their values."""
    found = {}
    for name in fields_of(rows):
        values = known(rows, name)
        for catalogue in digest.catalogues.values():
            # A bare `id` is this catalogue's only in its own listing.
            own = digest.toolkit.catalogues.get(catalogue.name, [""])[0] == digest.tool.name
            bare = name.lower() in word_class("identifiers")
            declared = name in (*catalogue.settings.parameters, catalogue.settings.code) and (own or not bare)
            # Small whole numbers match by chance, so only a declaration makes them codes.
            texts = (each for each in values if isinstance(each, str) and (len(each) > _SMALL or not each.isdigit()))
            hits = sum(str(value) in catalogue.entries for value in (values if declared else texts))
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
        if not any(set(titles.values()) <= set(known(rows, other)) for other in text_fields(rows)):
            names[name] = titles
    return replace(digest, names=names)

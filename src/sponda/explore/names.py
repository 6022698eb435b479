"""Which field names the rows of a listing: by what it is called, or else by what it holds."""

import re

from sponda.explore.survey import Column, Probe
from sponda.explore.words import akin, has, leaf, only, parts, subjects
from sponda.lang.voice import DAY

LONGEST_NAME, LONGEST_ALIAS = 8, 3  # words, on average
_WORD = re.compile(r"(?<![\w-])[^\W\d_]{3,}(?![\d_])")
_ADDRESS = re.compile(r"@|://|^/|^www\.")


def is_wordy(column: Column, longest: int = LONGEST_NAME) -> bool:
    """Whether a field holds a few words that people would say, and not codes, links or prose."""
    texts = list(column.distinct)
    said = sum(bool(_WORD.search(each)) and not _ADDRESS.search(each) and not _is_code(each) for each in texts)
    return said > 0.7 * len(texts) and sum(len(each.split()) for each in texts) <= longest * len(texts)


def _is_code(text: str) -> bool:
    return " " not in text and ("_" in text or any(map(str.isdigit, text)) or (text.isupper() and len(text) < 4))


def is_undated(probe: Probe) -> bool:
    return not probe.period and not any(each.formats for each in probe.columns.values() if each.in_rows)


def is_register(probe: Probe) -> bool:
    """Whether the rows are things and not happenings. Dates that are years apart say since when a thing is there."""
    dated = (each.moments for each in probe.columns.values() if each.in_rows and each.moments)
    return is_undated(probe) or (not probe.period and any(max(each) - min(each) > 730 * DAY for each in dated))


def _apart(column: Column) -> float:
    """The share of different values in the longest reply. Names may repeat from one parent to the next."""
    rows = max((reply.rows for _, reply in column.probe.samples), key=len)
    return len({str(row.get(column.name)) for row in rows}) / max(1, len(rows))


def naming_fields(probe: Probe, code: Column) -> list[Column]:
    """The fields that could name a row."""
    return [
        each
        for each in probe.columns.values()
        if each.in_rows and each.name != code.name and not each.formats and len(each.values) >= len(probe.rows) / 2
        if _apart(each) >= 0.4 or (len(each.distinct) > 1 and only(each.name, "names"))
        if not each.numeric or only(each.name, "names", "identifiers")
    ]


def wordy_name(probe: Probe, code: Column) -> Column | None:
    """The first field of mostly different words. A town or a kind names a row only if nothing else does."""
    fields = [each for each in naming_fields(probe, code) if is_wordy(each) and _apart(each) > 0.5]
    if is_wordy(code) and any(" " in text for text in code.distinct):
        return code
    fields = [each for each in fields if not has(leaf(each.name), "categories", "unit_fields")]
    return min(fields, key=lambda each: (has(each.name, "other_names"), _apart(each) < 0.7), default=None)


def name_of(probe: Probe, code: Column) -> Column | None:
    def rank(column: Column) -> int:
        # `driver_name` names the rows of a list of drivers, and no others.
        about = [word for word in subjects(column.name) if not has(word, "names", "descriptions", "surnames")]
        foreign = bool(about) and not akin(about, probe.nouns)
        surname = has(column.name, "surnames") and (has(column.name, "names") or len(parts(leaf(column.name))) == 1)
        if (surname or has(leaf(column.name), "names")) and not (
            foreign and ("." in column.name or not is_undated(probe))
        ):
            return 6 + surname - 2 * foreign
        if len(parts(column.name)) == 1 and akin(parts(column.name), probe.nouns):
            return 5
        if is_register(probe) and has(column.name, "descriptions") and (not wordy or is_wordy(column)):
            return 3
        if is_undated(probe) and code.numeric and has(column.name, "identifiers") and not foreign:
            return 1
        return 2 * (column is wordy and is_register(probe))

    wordy = wordy_name(probe, code)
    if only(code.name, "names") and is_wordy(code):
        return code
    best = max(naming_fields(probe, code), key=rank, default=None)
    if wordy is code and is_register(probe) and (not best or rank(best) < 6):
        return code
    return best if best and rank(best) else None


def given_name(name: Column) -> Column | None:
    """The field that goes before a surname."""
    if not has(leaf(name.name), "surnames"):
        return None
    others = (each for each in name.probe.columns.values() if each is not name and each.in_rows and each.values)
    return next((each for each in others if only(leaf(each.name), "given_names") and not each.numeric), None)

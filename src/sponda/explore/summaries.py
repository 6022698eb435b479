"""What an operation's description says of its fields, for when their names say nothing."""

import re
from functools import cache

from sponda.explore.survey import Column, Probe
from sponda.explore.values import is_opaque
from sponda.explore.words import api_words, has, leaf, only, parts, sentences, subjects
from sponda.lang.glossary import translations
from sponda.lang.words import units, word_class

_LONGEST_LABEL, _STEM = 4, 4  # words, and letters
_MARK = re.compile(
    r"(?<![\w.-])(?:-\d+(?:\.\d+)?|9{3,}|[^\W\d]{1,2}(?:\.[^\W\d]{1,2})+\.?|[A-Z]/[A-Z]|-{2,}|\?+)(?!\w)"
)
_QUOTED = re.compile(r"(?<!\w)[\"'`“]([^\s\"'`”]{1,12})[\"'`”](?!\w)")


def stated_missing(column: Column) -> set[str]:
    """The mark in "k.A. if missing", or in "a missing reading is -1"."""
    texts = f"{column.schema.get('description', '')}\n\n{column.probe.tool.description}"
    clauses = (each for sentence in sentences(texts) for each in re.split(r"[,;] ", sentence))
    telling = [each for each in clauses if has(each, "absences")]
    marks = {mark for each in telling for mark in _QUOTED.findall(each) or _MARK.findall(each)}
    return {mark for mark in marks if not has(mark.replace(".", ""), "asides")}


def in_minutes(column: Column) -> bool:
    """Whether a final `min` is minutes, and no minimum."""
    *first, last = parts(leaf(column.name)) or ("",)
    if last != "min" or not first or any("max" in parts(name) for name in column.probe.columns):
        return False
    said = re.findall(r"(?<!\d )\b[a-z]{6,}", f"{column.probe.tool.description} {column.schema.get('description', '')}")
    told = any(units().get(word, "")[:1] == ("min",) for word in said)
    return has(" ".join(first), "durations") or (told and not has(" ".join(first), "levels"))


@cache
def _items(summary: str) -> list[str]:
    """The list after a colon or a "with"."""
    opening = "|".join(api_words("list_openers"))
    _, *rest = re.split(rf": |,? (?:{opening}) ", sentences(summary)[0].rstrip("."), maxsplit=1)
    joining = "|".join(word_class("conjunctions"))
    items = re.split(rf",? (?:{joining}) |, ", re.sub(r" ?\(.*?\)", "", rest[0])) if rest else []
    # In "current and target moisture", the first item borrows from the second.
    if len(items) > 1 and only(items[-2], "modifiers") and has(items[-1].partition(" ")[0], "modifiers"):
        items[-2] = " ".join([items[-2], *items[-1].split()[1:]])
    return items


def _opening_items(summary: str) -> list[str]:
    """The list in "Temperature and air humidity in a kiln"."""
    joining, ending = ("|".join(each) for each in (word_class("conjunctions"), word_class("function")))
    items = re.split(rf",? (?:{joining}) |, ", sentences(summary)[0].rstrip("."))
    last = next((at for at, item in enumerate(items) if re.search(rf" (?:{ending}) ", item)), len(items) - 1)
    return [*items[:last], re.split(rf" (?:{ending}) ", items[last])[0]]


def _unit(item: str) -> str:
    words = parts(item)
    pairs = (units()[word][0] for word in words[1:] if len(word) > 2 and word in units())
    unit = next(pairs, "")
    return "m³" if unit == "m" and has(item, "cubes") else unit


def _label(item: str) -> str:
    """Without its article and its unit."""
    words = (re.split(r" in ", item)[0] if _unit(item) else item).split()
    words = words[1:] if words and words[0].lower() in word_class("function") else words
    label = " ".join(words)
    if len(words) > _LONGEST_LABEL or only(label, "identifiers", "names"):
        return ""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def _alike(item: str, column: Column) -> bool:
    return any(
        len(one) >= _STEM and one[:_STEM] == other[:_STEM] for one in parts(item) for other in parts(column.name)
    )


def _agree(item: str, column: Column, columns: list[Column], unit: str) -> bool:
    dated = has(item, "times", "starts", "ends") if column.formats else not has("".join(parts(item)[-1:]), "times")
    elsewhere = not _alike(item, column) and any(_alike(item, each) for each in columns)
    counted = not has("".join(parts(item)[:1]), "counts", "amounts") or column.numeric
    return dated and counted and not elsewhere and (not _unit(item) or not unit or _unit(item) == unit)


def is_foreign(probe: Probe) -> bool:
    """Whether most words in the fields' names are neither in the glossary nor in the description."""
    words = {word for name in probe.columns for word in subjects(name) if len(word) > 3}
    said = parts(probe.tool.description)
    return sum(word in said or bool(translations(word)) for word in words) < len(words) / 2


def listed_labels(probe: Probe, unit_of: dict[str, str]) -> dict[str, str]:
    """Labels by field: where the summary lists as many things as there are fields, or a unit is that of only one."""
    if not is_foreign(probe):
        return {}
    listed = _items(probe.tool.summary)
    items = listed or _opening_items(probe.tool.summary)
    every = [each for each in probe.columns.values() if each.in_rows and not each.distinct.keys() <= probe.sent]
    plain = [each for each in every if not each.formats and (each.numeric or not _is_serial(each))]
    for columns in (each for each in (every, plain) if len(each) == len(items) > 1):
        pairs = list(zip(items, columns, strict=True))
        sure = listed or any(_alike(item, column) for item, column in pairs)
        if sure and all(_agree(item, column, columns, unit_of[column.name]) for item, column in pairs):
            return {column.name: label for item, column in pairs if (label := _label(item))}
    found = {}
    for item in (each for each in items if _unit(each) and [*map(_unit, items)].count(_unit(each)) == 1):
        if len(named := [each.name for each in every if unit_of[each.name] == _unit(item)]) == 1 and _label(item):
            found[named[0]] = _label(item)
    return found


def _is_serial(column: Column) -> bool:
    return column.is_key and all(map(is_opaque, column.distinct))

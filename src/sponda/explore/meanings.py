"""Reading the values of a parameter or field, and what they mean, from a description."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from sponda.explore.values import is_opaque
from sponda.explore.words import akin, parts, sentences
from sponda.lang import fold
from sponda.lang.words import word_class

_CODE = r"[`'\"*]*(?<![\w/-])({})(?![\w/]|-\w)[`'\"*]*"
_MARK = r"(?:\s*(?:=>?|->|→|:|\||\()|\s+[-–—]\s)\s*"
_MEANING = r"([^\W\d][^,;:=()|\n]{0,60})"
_LONGEST = 6  # words in a meaning


def _trimmed(text: str) -> str:
    words = re.split(r"\.(?:\s|$)", text)[0].split()
    while words and (words[-1].lower() in word_class("conjunctions") or not words[-1].strip("-*/")):
        words.pop()
    return " ".join(words) if len(words) <= _LONGEST else ""


def meanings_in(text: str, values: Collection[str]) -> dict[str, str]:
    """What the text says of these values: `A = high`, `A (high)`, `A high` or `high (A)`. One alone is no table."""
    if not values:
        return {}
    code = _CODE.format("|".join(map(re.escape, sorted(values, key=len, reverse=True))))
    places = list(re.finditer(code, text))
    marked, bare = dict[str, str](), dict[str, str]()
    for place, following in zip(places, [*places[1:], None], strict=False):
        rest = text[place.end() : following.start() if following else None]
        if found := re.match(_MARK + _MEANING, rest):
            marked.setdefault(place[1], _trimmed(found[1]))
        elif is_opaque(place[1]) and (found := re.match(rf"\s+{_MEANING}", rest)):
            bare.setdefault(place[1], _trimmed(found[1]))
    before = {each[2]: _trimmed(_after_conjunction(each[1])) for each in re.finditer(rf"{_MEANING}\({code}\)", text)}
    tables = [{key: meaning for key, meaning in table.items() if meaning} for table in (marked, bare | marked, before)]
    best = max(tables, key=len)
    return best if len(best) > 1 else {}


def _after_conjunction(text: str) -> str:
    first, _, rest = text.partition(" ")
    return rest if first in word_class("conjunctions") else text


def table_in(text: str, like: Collection[str] = ()) -> dict[str, str]:
    """A table of codes in a text, with those that it defines beyond the ones seen, `like`."""
    defined = re.findall(_CODE.format(r"\w{1,12}") + r"\s*(?:=|->|→)", text)
    if like:
        shapes = {_shape(value) for value in like if is_opaque(value)}
        for sentence in sentences(text):
            if any(re.search(_CODE.format(re.escape(value)), sentence) for value in like):
                listed = re.findall(r"(?:^|[,;:(\n])[\s*-]*" + _CODE.format(r"\w{1,12}"), sentence)
                found = meanings_in(sentence, {*like, *defined, *(each for each in listed if _shape(each) in shapes)})
                if 2 * len(found.keys() & set(like)) >= len(like):
                    return found
        return {}
    opaque = [each for each in re.findall(r"(?:^|[,;:\n])[\s*-]*" + _CODE.format(r"\w{1,6}"), text) if is_opaque(each)]
    return meanings_in(text, {*defined, *opaque})


def _shape(code: str) -> str:
    return re.sub(r"[A-Z]+", "A", re.sub(r"\d", "0", code))


def _items(text: str) -> list[str]:
    """The items of the list that follows a colon, or stands in brackets."""
    found = re.search(r"[:(]\s*([^:()]+?)\s*(?:\)|\.\s|\.?$)", text)
    items = re.split(r"\s*[,|]\s*", found[1]) if found else []
    return [item.strip("`'\" ") for item in items]


def _last_split(items: list[str]) -> list[str]:
    joined = "|".join(sorted(word_class("conjunctions")))
    return [*items[:-1], *(each.strip("`'\" ") for each in re.split(rf"(?:^|\s)(?:{joined})\s", items[-1]) if each)]


def listed_values(text: str) -> list[str]:
    """The values in "Status: open, closed or void", or in a table of codes."""
    if table := table_in(text):
        return list(table)
    items = _items(text)
    items = _last_split(items) if items else []
    return items if len(items) > 1 and all(re.fullmatch(r"[\w-]+", item) for item in items) else []


def in_order(text: str, values: list[str]) -> dict[str, str]:
    """A list of as many phrases as there are values, taken to be in the same order."""
    items = _items(text)
    items = _last_split(items) if items and len(items) < len(values) else items
    plain = len(items) == len(values) > 1 and all(item and len(item.split()) <= _LONGEST for item in items)
    spelt = any(item in values and item != value for item, value in zip(items, values, strict=False))
    return dict(zip(values, items, strict=True)) if plain and not spelt and items != values else {}


def plain_list(text: str, values: list[str], context: str = "") -> dict[str, str]:
    """A description that is only a list: "Day, week, month" for D, W and M. `context` has the words for the topic."""
    listed = re.split(r"\s*[,/|]\s*", re.split(r"\.(?:\s|$)|[;(]", text.rpartition(":")[2].lower())[0].strip())
    items = [item.split() for item in _last_split(listed)]
    if len(items) != len(values) or len(items) < 2 or not all(items) or not all(map(is_opaque, values)):
        return {}
    # "Filter by morning or evening shift" has a lead and a tail that belong to the whole list.
    lead = [at for at, word in enumerate(items[0][:-1]) if at and word in word_class("function")]
    items[0] = items[0][lead[-1] + 1 :] if lead else items[0]
    if len(items[-1]) > len(items[0]) and akin(items[-1][-1:], parts(context)):
        items[-1].pop()
    phrases = [" ".join(words) for words in items]
    if max(map(len, items)) > _LONGEST or any(phrase in map(str.lower, values) for phrase in phrases):
        return {}
    begun = {value: [each for each in phrases if each.startswith(value.lower().lstrip("1") or " ")] for value in values}
    if all(len(each) == 1 for each in begun.values()) and len({each[0] for each in begun.values()}) == len(values):
        return {value: each[0] for value, each in begun.items()}
    in_place = all(not begun[value] or phrase in begun[value] for value, phrase in zip(values, phrases, strict=True))
    # Two phrases with only a comma between them are prose.
    return dict(zip(values, phrases, strict=True)) if in_place and (len(items) > 2 or len(listed) == 1) else {}


def short_forms(table: Mapping[str, str]) -> dict[str, list[str]]:
    """Shorter ways to say each meaning: `high` for "high severity", each half of "test and calibration"."""
    shared = Counter(word for meaning in table.values() for word in set(fold(meaning).split()))
    found = {}
    for code, meaning in table.items():
        words = ["|" if word in word_class("conjunctions") else word for word in fold(meaning).split()]
        own = " ".join(word for word in words if word == "|" or shared[word] == 1)
        phrases = [each.strip() for each in own.split("|")]
        telling = [each for each in phrases if set(each.split()) - word_class("function") and each != fold(meaning)]
        if telling:
            found[code] = telling
    return found

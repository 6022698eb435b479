"""A value that the user said, written as its key's file would write it."""

import json
import re
from fractions import Fraction

import yaml

from sponda import Unsure
from sponda.lang.words import spaced, split
from sponda.workspace.editing.requests.words import has, number, quantity, read, units
from sponda.workspace.editing.structure.entry import Entry, unquoted
from sponda.workspace.editing.structure.sheet import Sheet
from sponda.workspace.messages import say

_SWITCHES = (("true", "false"), ("yes", "no"), ("on", "off"), ("enabled", "disabled"), ("1", "0"))
_NUMBER = re.compile(r"-?(?:0|[1-9][\d_]*)(?:\.\d+)?(?:e-?\d+)?|-?\d+(?: \* \d+)+")
TAGGED = re.compile(r"([a-z][\w./-]*[:@])(?:v?\d[\w.-]*|latest)")
_VERSIONED = re.compile(r"([\^~v]|[>=~]=|[a-z][\w./-]*[:@]v?)(?:[\d.]+|latest)((?:-[a-z][\w.-]*)?)")
_TYPED = ("json", "toml", "python", "javascript", "braces")
_ALIKE = 20  # how many times a number of seconds may differ from the old value and still plainly be in its unit


def truth(text: str) -> bool | None:
    words = read(text)
    return None if len(words) != 1 or not has(words, "true", "false") else words[0].has("true")


def state(sheet: Sheet, entry: Entry) -> bool | None:
    """Whether a switch is on; None if the entry is not one."""
    old = sheet.value(entry).lower()
    return next((old == pair[0] for pair in _SWITCHES if old in pair), None)


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def figure(amount: Fraction) -> str:
    return str(amount.numerator) if amount.denominator == 1 else f"{float(amount):.12f}".rstrip("0")


def written(sheet: Sheet, entry: Entry, said: str, *, quoted: bool = False) -> str | None:
    """None if `said` is not the kind of value that the entry holds."""
    raw, old = sheet.raw(entry), sheet.value(entry)
    on, is_text = truth(said), raw != old
    if state(sheet, entry) is not None and on is not None:
        new = next(pair for pair in _SWITCHES if old.lower() in pair)[not on]
        new = new.upper() if old.isupper() else new.capitalize() if old.istitle() else new
    elif old.lower() in ("true", "false") and not quoted:
        return None
    elif is_number(old) and not (is_text and "." in old) and not entry.part and sheet.form != "requirements":
        if (amount := _amount(sheet, entry, said)) is None and not (quoted or has(read(said), "special")):
            return None
        if not is_text:
            return amount or fresh(sheet, said, quoted=quoted)
        new = amount or said
    else:
        new = said if quoted else _like(old, said)
        if (cap := re.compile(r" *, *<=? *([\d.]+)").match(sheet.text, entry.end)) and _parts(new) >= _parts(cap[1]):
            return None  # No version would satisfy both ends.
        if re.fullmatch(r"[\^~]?v?\d+(\.\d+)+", old) and not re.search(r"\d", new) and not quoted:
            return None
    if is_text:
        return _quoted(new, raw[0], sheet.form)
    if entry.part or on is not None:
        return new if entry.part or state(sheet, entry) is not None else fresh(sheet, new, quoted=bool(old))
    return fresh(sheet, new, quoted=quoted and not is_number(new))


def _parts(version: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d{1,18}", version)]


def fresh(sheet: Sheet, said: str, *, quoted: bool = False, like: Entry | None = None) -> str:
    """A value with no old one to follow. `like` is a neighbour in its list."""
    model, form = sheet.raw(like) if like else "", sheet.form
    if model != unquoted(model):
        return _quoted(said, model[0], form)
    if not quoted and (form in _TYPED or form == "yaml"):
        if said.lower() in ("true", "false"):
            return said.capitalize() if form == "python" else said.lower()
        if said.lower() in ("null", "none") and form in ("json", "python"):
            return "None" if form == "python" else "null"
        if (is_number(said) and not re.fullmatch(r"\d+\.\d+0", said)) or said[:1] + said[-1:] in ("[]", "{}"):
            return said
    needs_quotes = form in ("env", "script") and re.search(r"[\s#]", said) and not sheet.name.endswith(".properties")
    return _quoted(said, '"', form) if form in _TYPED or needs_quotes or (form == "yaml" and not _plain(said)) else said


def _plain(text: str) -> bool:
    try:
        return bool(yaml.safe_load(f"key: {text}") == {"key": text})
    except (yaml.YAMLError, ValueError, RecursionError):
        return False


def _quoted(text: str, quote: str, form: str) -> str:
    if form in ("ini", "env", "script") and quote not in text:
        return f"{quote}{text}{quote}"
    return f"'{text}'" if quote == "'" and not re.search(r"['\\\n]", text) else json.dumps(text, ensure_ascii=False)


def _like(old: str, said: str) -> str:
    """With what the old value has around its figure: a unit, a range's sign, an image's name."""
    if (ours := quantity(old)) and old[0].isdigit():
        suffix = old.lstrip("0123456789.")
        if (count := number(said)) is not None:
            return figure(count) + suffix
        theirs = None if re.fullmatch(r"[\d.]+[A-Za-z]{1,2}", said) else quantity(said)
        for table in units().values():
            if theirs and ours[1] in table and theirs[1] in table:
                if len(suffix) == 1 and theirs[0].denominator == 1 and table[theirs[1]] >= 1:
                    letter = next(word for word, worth in table.items() if worth == table[theirs[1]])
                    return figure(theirs[0]) + (letter.upper() if suffix.isupper() else letter)
                return figure(theirs[0] * table[theirs[1]] / table[ours[1]]) + suffix
    if re.fullmatch(r"\d+(\.\d+)*", said) and (match := _VERSIONED.fullmatch(old)):
        return match[1] + said + match[2]
    if re.fullmatch(r"v\d+(\.\d+)*|latest", said) and (match := TAGGED.fullmatch(old)):
        return match[1] + said
    if has(read(said), "empty") and len(read(said)) == 1:
        return ""
    levels = ("debug", "info", "warn", "warning", "error", "critical", "trace", "notice")
    return said.upper() if old.isupper() and old.lower() in levels and said in levels else said


def _amount(sheet: Sheet, entry: Entry, said: str) -> str | None:
    if is_number(said) or re.fullmatch(r"\d+(\.\d+){2,}", said):
        return said if is_number(said) else fresh(sheet, said)
    if (count := number(said)) is not None:
        return figure(count)
    if said.endswith("%") and (count := number(said[:-1])) is not None:
        return figure(count / 100 if 0 < (number(sheet.value(entry)) or 0) < 1 else count)
    if not (theirs := quantity(said)):
        return None
    count, unit = theirs
    hints = [[word.text for word in split(spaced(text))] for text in (entry.key[-1], sheet.remarks(entry))]
    # In a key, a leading "min" is a minimum.
    hints[0] = hints[0][len(hints[0]) > 1 :]
    for table in (each for each in units().values() if unit in each):
        for at, words in enumerate(hints):
            worths = {table[word] for word in words if word in table and (len(word) > 1 or not at)}
            # "300  # 5 minutes" gives the unit by example.
            example = re.search(r"\d+ ?[a-z]+", sheet.remarks(entry)) if at else None
            if example and (shown := quantity(example[0])) and shown[1] in table:
                worths = {shown[0] * table[shown[1]] / (number(sheet.value(entry)) or -1)} & set(table.values())
            if len(worths) == 1:
                amount = count * table[unit] / worths.pop()
                if amount.denominator == 1 or "." in sheet.value(entry):
                    return figure(amount)
    old = number(sheet.value(entry)) or 0
    silent = not any(word in units()["time"] for words in hints for word in words)
    if units()["time"].get(unit) == 1 and silent and old / _ALIKE <= count <= old * _ALIKE:
        return figure(count)
    raise Unsure(say("edit_ask_unit", key=".".join(entry.key), old=sheet.value(entry), said=said), said)

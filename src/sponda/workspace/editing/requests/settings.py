"""Reads a clause as a new value for a key that the file has."""

import re
from contextlib import suppress
from itertools import pairwise

from sponda import Unsure
from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import line_at
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.requests.linking import (
    PARTLY,
    UNNAMED,
    WHOLE,
    best,
    fit,
    forms,
    key_words,
    names_a_key,
    pieces,
)
from sponda.workspace.editing.requests.offers import Offer, is_figure, offers
from sponda.workspace.editing.requests.words import (
    Word,
    Words,
    has,
    is_value,
    literal,
    number,
    quantity,
    trimmed,
    verb_of,
    without,
)
from sponda.workspace.editing.structure.entry import Entry
from sponda.workspace.editing.structure.sheet import Sheet

_LABELS = re.compile(r"""["'`]?(?:: |\s?=(?!>))\s*\S""")  # what follows a key, and never a value
_IMPLIED = {
    "version": r"\d+(\.\d+){1,2}",
    "host": r"\d+(\.\d+){3}|[a-z][\w-]*(\.[\w-]+)+",
    "url": r"\w+://\S+",
    "email": r"\S+@\S+\.\w+",
}


def set_to(sheet: Sheet, entry: Entry, new: str, said: str) -> Change:
    return Change("set", sheet.name, entry.key, line_at(sheet.text, entry.start), sheet.raw(entry), new, said)


def setting(sheet: Sheet, words: Words, hints: Words) -> list[Change]:
    verb = verb_of(words)
    if verb and verb.has("clear"):
        rest = [each for each in words if each is not verb]
        scores = ((each, fit(sheet, each, rest)) for each in _scalars(sheet))
        found = best(sheet, (each for each in scores if each[1] >= WHOLE), rest, hints)
        texts = [each for each in found if sheet.form in ("env", "ini") or not values.is_number(sheet.raw(each))]
        return [set_to(sheet, each, values.written(sheet, each, "", quoted=True) or "", "") for each in texts]
    if verb and not verb.has("set", "more", "less", "double", "halve", "enable", "disable", "toggle"):
        # "Log level -> debug" has no verb.
        return _valued(sheet, [each.only() if each is verb else each for each in words], None, hints)
    # The verb may come late, "the port is wrong, make it 80", or be a key's name, "porta a 80".
    muted = [each.only(*each.classes, "noun") if each.has("set") else each for each in words if each is not verb]
    plain = [verb.only("small", "use"), *muted] if verb and verb.has("use") and words[0] is verb else muted
    return (
        _shifted(sheet, words, plain, hints)
        or _valued(sheet, plain, verb, hints)
        or _switched(sheet, words, plain, hints)
        or _valued(sheet, [each.only() if each is verb else each for each in words], None, hints)
    )


def _scalars(sheet: Sheet) -> list[Entry]:
    return [each for each in sheet.entries if each.kind == "value" and not each.is_item]


def _valued(sheet: Sheet, words: Words, verb: Word | None, hints: Words) -> list[Change]:
    for offer in offers(words):
        said, first = literal(offer.value), offer.value[0]
        if (len(offer.value) == 1 and _is_place(sheet, words, offer)) or _LABELS.match(first.source, first.end):
            continue
        bare = not (offer.marked or is_figure(first) or quantity(said) or re.search(r"\w[./]\w", said))
        if bare and (trimmed(words)[-1] is not first or (verb and not verb.has("assign"))):
            continue
        scores = ((each, _fit_with_old(sheet, each, offer.rest, said, first.start)) for each in _scalars(sheet))
        scores = (each for each in scores if each[1] >= (WHOLE if bare else PARTLY))
        found = best(sheet, scores, offer.rest, hints)
        if len(offer.value) > 1 and not all(_takes_prose(sheet, each, offer.value) for each in found):
            continue
        if first.source[first.end :][:1] == "!" and any(
            forms("password") & set(pieces(each.key[-1])) for each in found
        ):
            said += "!"
        news = [values.written(sheet, each, said, quoted=first.has("quoted")) for each in found]
        if found and None not in news:
            return [set_to(sheet, each, new or "", said) for each, new in zip(found, news, strict=True)]
    return []


def _takes_prose(sheet: Sheet, entry: Entry, value: Words) -> bool:
    named = key_words("prose").intersection(pieces(" ".join(entry.key[-2:])))
    is_name = is_value(value) and all(word.text[:1].isupper() for word in value)
    return bool(named) or " " in sheet.value(entry) or is_name


def _is_place(sheet: Sheet, words: Words, offer: Offer) -> bool:
    """Whether the word is no value but a key or a section, as in "change the level of logging"."""
    word = offer.value[0]
    if is_figure(word) or not names_a_key(sheet, word, sections=offer.marked):
        return False
    return not offer.marked or (words[words.index(word) - 1].has("place") and not has(offer.rest, "place"))


def _is_old(sheet: Sheet, entry: Entry, said: str) -> bool:
    old = sheet.value(entry)
    if said[:1].isdigit() and re.fullmatch(rf"(?:[\^~v]|[>=~]=|[\w/-]+:){re.escape(said)}", old):
        return True
    if said[:1].isalnum() and values.is_number(old) and quantity(said):
        with suppress(Unsure):
            return values.written(sheet, entry, said) == sheet.raw(entry)
    return said.casefold() == old.casefold()


def _fit_with_old(sheet: Sheet, entry: Entry, words: Words, new: str, new_at: int) -> int:
    """The present value names a key as well as its name does, if it comes first or follows "instead of"."""
    words, old = [each.only("small") if each.has("to") else each for each in words], sheet.value(entry)
    for at, word in enumerate(words):
        ends = (
            {at + 1, min(at + 1 + old.count(" "), len(words))}
            if is_figure(word) or not word.idle or word.text.istitle()
            else set()
        )
        for end in (end for end in ends if _is_old(sheet, entry, literal(words[at:end]))):
            instead = has(words[at - 1 : at], "instead")
            score = fit(sheet, entry, [*words[: at - instead], *words[end:]])
            if score > UNNAMED or (score and (word.start < new_at or has(words[:at], "instead"))):
                return max(score, PARTLY) + (score > UNNAMED)
    score = fit(sheet, entry, words)
    if (tagged := values.TAGGED.fullmatch(old)) and (new.startswith(tagged[1]) or re.match(r"v?\d|latest", new)):
        # An image or an action goes by its own name too.
        others = [each for each in words if not set(pieces(each.text) or [""]) <= set(pieces(tagged[1]))]
        if (len(others) < len(words) or new.startswith(tagged[1])) and fit(sheet, entry, others):
            return max(score, WHOLE)
    for name, shape in _IMPLIED.items():
        # "Update serde to 1.0.2" is about its version, and so is "bump it to 1.5.0" about the file's own.
        if score == UNNAMED and entry.key[-1] == name and re.fullmatch(shape, new):
            sections = (fit(sheet, each, words) for each in sheet.at(entry.key[:-1]) if each.key)
            is_own = name == "version" and set(entry.key[:-1]) <= key_words("own") and new.count(".") == 2
            return PARTLY if max(sections, default=0) >= WHOLE or is_own else score
    only_member = len(entry.key) > 1 and len(sheet.members(entry.key[:-1])) == 1
    if score == UNNAMED and only_member and any(fit(sheet, each, words) >= WHOLE for each in sheet.at(entry.key[:-1])):
        return PARTLY
    return score


def _switched(sheet: Sheet, words: Words, plain: Words, hints: Words) -> list[Change]:
    if any(is_figure(each) and not each.has("true", "false", "quoted") for each in plain):
        return []
    verb, sides = verb_of(words), [each for each in plain if each.has("true", "false", "enable", "disable")]
    side = verb if verb and verb.has("enable", "disable") else sides[-1] if sides else verb
    if not side or not side.has("enable", "disable", "true", "false", "toggle"):
        return []
    if side is not verb and side.has("small") and not (verb and verb.has("replace", "toggle")):
        return []
    rest = [each.only("small") if each.has("to") else each for each in plain if each.start != side.start]

    def score(entry: Entry) -> int:
        own, found = set(pieces(entry.key[-1])), fit(sheet, entry, rest)
        if found == UNNAMED and own <= key_words("switches") | key_words("opposites"):
            return max((fit(sheet, each, rest) for each in sheet.at(entry.key[:-1]) if each.key), default=0)
        return found

    switches = ((each, score(each)) for each in _scalars(sheet) if values.state(sheet, each) is not None)
    # A 1 may be a count, so it takes the key's whole name.
    named = [each for each in switches if each[1] >= (WHOLE if sheet.value(each[0]).isdigit() else PARTLY)]
    changes = []
    for entry in best(sheet, named, rest, hints):
        unsaid = set(pieces(entry.key[-1])).difference(*(pieces(each.text) for each in rest))
        on = side.has("enable", "true") != bool(unsaid & key_words("opposites"))
        said = str(not values.state(sheet, entry) if side.has("toggle") else on).lower()
        changes.append(set_to(sheet, entry, values.written(sheet, entry, said) or "", said))
    return changes


def _shifted(sheet: Sheet, words: Words, plain: Words, hints: Words) -> list[Change]:
    """A value worked out from the old one: doubled, raised by 2, or the next minor version."""
    verb, parts = verb_of(words), ("major", "minor", "patch")
    step = next((b for a, b in pairwise(plain) if a.has("by") and (number(b.text) or quantity(b.text))), None)
    part = next((at for at, name in enumerate(parts) if has(plain, name)), None)
    if not verb or not (verb.has("double", "halve") or (verb.has("more", "less") and (step or part is not None))):
        return []
    rest = [each.only("small") if each.has("by") else each for each in without(plain, *parts) if each is not step]
    scores = ((each, fit(sheet, each, rest)) for each in _scalars(sheet))
    changes = []
    for entry in best(sheet, (each for each in scores if each[1] >= PARTLY), rest, hints):
        old = number(sheet.value(entry))
        if part is not None and verb.has("more") and re.fullmatch(r"\d+\.\d+\.\d+", sheet.value(entry)):
            figures = [int(each) for each in sheet.value(entry).split(".")]
            said = ".".join(map(str, [*figures[:part], figures[part] + 1, 0, 0][:3]))
        elif old is None or part is not None:
            return []
        elif step:
            amount = number((values.written(sheet, entry, step.text) or "").strip("\"'")) or 0
            said = values.figure(old + amount if verb.has("more") else old - amount)
        else:
            said = values.figure(old * 2 if verb.has("double") else old / 2)
        if old is not None and old.denominator == 1 and "." in said and "." not in sheet.value(entry):
            return []
        changes.append(set_to(sheet, entry, values.written(sheet, entry, said) or "", said))
    return changes

"""Reads a clause as adding, removing, renaming or commenting out a key, or an item of a list."""

import re
from dataclasses import replace
from difflib import get_close_matches

from sponda import ToolError, Unsure
from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import line_at
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.requests.figures import shape_of
from sponda.workspace.editing.requests.linking import PARTLY, WHOLE, best, fit, names_a_key, pieces
from sponda.workspace.editing.requests.offers import offers
from sponda.workspace.editing.requests.settings import set_to, setting
from sponda.workspace.editing.requests.words import Word, Words, has, is_value, literal, trimmed, verb_of, without
from sponda.workspace.editing.structure.entry import Entry
from sponda.workspace.editing.structure.formats import CODE, comment_mark
from sponda.workspace.editing.structure.sheet import Sheet
from sponda.workspace.editing.structure.splicing import line_span
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES

_NAME = re.compile(r"[A-Za-z_@][\w./@:-]*")


class WhichSection(Unsure):
    """Any file with sections could ask this of a new key, so it does not show that this file is meant."""


def key_change(sheet: Sheet, words: Words, hints: Words) -> list[Change]:
    verb = verb_of(words)
    rest = [each for each in words if each is not verb]
    if verb and verb.has("add", "remove") and (joined := _in_value(sheet, rest, hints, adds=verb.has("add"))):
        return joined
    if verb and verb.has("remove", "comment") and not has(rest, "lines") and (found := _named(sheet, rest, hints)):
        if verb.has("remove"):
            return [Change("remove", sheet.name, each.key, line_at(sheet.text, each.start)) for each in found]
        return [_commented(sheet, each) for each in found]
    if verb and verb.has("rename") and sheet.form not in CODE:
        for offer in offers(rest, ("becomes",)):
            if offer.marked and _NAME.fullmatch(new := literal(offer.value)):
                found = [each for each in _named(sheet, offer.rest, hints) if not each.is_item]
                renamed = [Change("rename_key", sheet.name, each.key, new=new, said=new) for each in found]
                if has(rest, "whole") and (named := setting(sheet, [Word.of("name"), *rest], hints)):
                    return named  # "Rename the project" is about its name.
                return renamed
    if verb and verb.has("add", "enable") and (items := _item(sheet, rest, hints)):
        return items
    if (not verb or verb.has("add", "assign")) and not has(rest, "after", "before", "top"):
        return _new_key(sheet, rest, hints, adds=bool(verb and verb.has("add")))
    return []


def _named(sheet: Sheet, words: Words, hints: Words) -> list[Entry]:
    if has(words, "value"):
        return []  # "The value of" a key is not the key.

    def score(entry: Entry) -> int:
        own = sheet.value(entry) if entry.kind == "value" else None
        if entry.is_item and (same := [each for each in words if each.text == own]):
            rest = [each for each in words if each is not same[0]]
            return WHOLE * bool(fit(sheet, entry, rest))
        found = fit(sheet, entry, words) or fit(sheet, entry, [each for each in words if each.text != own])
        # A loose name is enough to change a value, but not to lose a section, a package or a piece of code.
        exact = entry.kind != "value" or entry.is_item or sheet.form != "env"
        return found * (found >= (WHOLE if exact else PARTLY))

    whole = (each for each in sheet.entries if each.key and not each.part and len(sheet.names(each)) == len(each.key))
    return best(sheet, ((each, score(each)) for each in whole), words, hints)


def _commented(sheet: Sheet, entry: Entry) -> Change:
    if not (mark := comment_mark(sheet.name, sheet.text)):
        raise ToolError(say("edit_no_comments", path=sheet.name))
    start, end = line_span(sheet.text, entry)
    if any(start <= each.start < end for each in sheet.members(entry.key[:-1]) if each != entry) or any(
        each.flow and start <= each.value_start for each in sheet.at(entry.key[:-1])
    ):
        raise ToolError(say("edit_would_spill", path=sheet.name, key=".".join(entry.key)))
    old = sheet.text[start:end]
    indent = re.match(r"[ \t]*", old)
    new = re.sub(rf"(?m)^({indent[0] if indent else ''})(?=.*\S)", rf"\1{mark} ", old)
    return Change("lines", sheet.name, line=line_at(sheet.text, start), old=old, new=new)


def _item(sheet: Sheet, words: Words, hints: Words) -> list[Change]:
    words = without(words, "end")
    for at in (at for at in range(1, len(words) - 1) if words[at].text == "="):
        # The items of a list may be `NAME=value` themselves.
        pair = replace(words[at - 1], end=words[at + 1].end, text=f"{words[at - 1].text}={words[at + 1].text}")
        added = _item(sheet, [*words[: at - 1], pair.only(), *words[at + 2 :]], hints)
        twins = [x for x in sheet.entries if added and x.part and x.key[:-2] == added[0].key]
        return added * (bool(twins) and all(each.key[-1] != words[at - 1].text for each in twins))
    for at, word in enumerate(words):
        rest = [*words[:at], *words[at + 1 :]]
        if word.idle or has(rest, "quoted") or not has(rest, "place", "under", "equals", "where"):
            continue
        is_placed = has(rest, "place", "under", "equals")
        rest = [each.only("small") if each.has("to") else each for each in rest]
        scores = ((each, fit(sheet, each, rest)) for each in sheet.entries if each.kind == "list" and each.key)
        for entry in best(sheet, (each for each in scores if each[1] >= PARTLY), rest, hints)[:1]:
            members, is_placed = sheet.members(entry.key), is_placed or fit(sheet, entry, rest) >= WHOLE
            alike = is_placed or (
                shape_of(word.text) and {shape_of(sheet.value(x)) for x in members} == {shape_of(word.text)}
            )
            if any(each.kind != "value" for each in members) or not alike:
                return []
            if word.text in map(sheet.value, members):
                raise ToolError(say("edit_no_change", path=sheet.name))
            new = values.fresh(sheet, word.text, quoted=word.has("quoted"), like=members[-1] if members else None)
            return [Change("add_item", sheet.name, entry.key, new=new, said=word.text)]
    return []


def _in_value(sheet: Sheet, words: Words, hints: Words, *, adds: bool) -> list[Change]:
    """A member of a list that is written as one value: `HOSTS=a,b`."""
    lists = [x for x in sheet.entries if x.kind == "value" and re.fullmatch(r"[^\s,]+(, ?[^\s,]+)+", sheet.value(x))]
    for at in (
        at for at in range(len(words) - 1) if has(words[at + 1 :][:1], "place") and not (adds and words[at].idle)
    ):
        word, rest = words[at].text, [*words[:at], *words[at + 2 :]]
        scores = ((each, fit(sheet, each, rest)) for each in lists)
        for entry in best(sheet, (each for each in scores if each[1] >= WHOLE), rest, hints)[:1]:
            gap = ", " if ", " in sheet.value(entry) else ","
            old = sheet.value(entry).split(gap)
            new = gap.join([*old, word] if adds else (each for each in old if each != word))
            if (word in old) != adds:
                return [set_to(sheet, entry, sheet.raw(entry).replace(sheet.value(entry), new), new)]
    return []


def _new_key(sheet: Sheet, words: Words, hints: Words, *, adds: bool) -> list[Change]:
    words = without(words, "end")
    for offer in offers(words, ("equals",) if adds else ("equals", "becomes")):
        first = offer.value[0]
        figure = first.has("quoted", "true", "false") or re.search(r"\d", first.text)
        if not (offer.marked or figure) or not is_value(offer.value) or names_a_key(sheet, first, sections=True):
            continue
        before = [each for each in offer.rest if each.start < first.start and (not each.idle or each.text.isupper())]
        for name in (each for each in reversed(before) if _NAME.fullmatch(each.text) and not each.has("to")):
            rest = [each.only("small") if each.has("to") else each for each in offer.rest if each is not name]
            # Without "add", only a name that is spelled as a key is taken for a new one.
            spelled = re.search(r"[_.]|[a-z][A-Z]|^[A-Z]{2,}$", name.text) or any(each.text == "=" for each in words)
            if not (adds or spelled or (names_a_key(sheet, name) and not all(each.idle for each in rest))):
                continue
            if change := _placed(sheet, name, offer.value, trimmed(rest), hints, adds=adds):
                return [change]
    return []


def _placed(sheet: Sheet, name: Word, value: Words, rest: Words, hints: Words, *, adds: bool) -> Change | None:
    maps = [each for each in sheet.entries if each.kind == "map"]
    is_flat = sheet.form == "env" or any("." in each.key[0] for each in sheet.members(()) if each.kind == "value")
    *above, own = [name.text] if is_flat else name.text.split(".")
    scores = ((each, fit(sheet, each, rest)) for each in maps if each.key)
    if dotted := [each for each in maps if above and list(each.key) == above]:
        parents = dotted * bool(fit(sheet, dotted[0], rest))
    elif above and sheet.form != "ini":
        return None
    else:
        own, parents = name.text, best(sheet, (each for each in scores if each[1] >= WHOLE), rest, hints)
    if not parents and all(each.idle for each in rest):
        parents, top = [each for each in maps if not each.key], sheet.members(())
        is_sectioned = sheet.form in ("toml", "ini") and top and all(each.kind == "map" for each in top)
        if is_sectioned and len(parents := top) > 1:
            raise WhichSection(
                say("edit_ask_key", path=sheet.name), choices=[each.key[0] for each in parents[:MAX_CHOICES]]
            )
    if len(parents) != 1:
        return None
    key, said, quoted = (*parents[0].key, own), literal(value), value[0].has("quoted")
    for entry in (each for each in sheet.members(key[:-1]) if pieces(each.key[-1]) == pieces(own)):
        new = values.written(sheet, entry, said, quoted=quoted) if entry.kind == "value" else None
        return None if new is None else set_to(sheet, entry, new, said)
    known = [each.key[-1].lower() for each in sheet.entries if each.key]
    if not adds and (own.lower() not in known or not key[:-1]) and get_close_matches(own.lower(), known, cutoff=0.8):
        return None
    siblings = sheet.members(key[:-1])
    texts = len(siblings) > 1 and "dependencies" in pieces(" ".join(key[:-1]))
    return Change("add", sheet.name, key, new=values.fresh(sheet, said, quoted=quoted or texts), said=said)

"""Puts a request that comes in two parts, such as "lodash is unused, take it out", as one order."""

from itertools import groupby

from sponda.workspace.editing.requests.files import paths_in
from sponda.workspace.editing.requests.words import Word, Words, has, literal, read, trimmed, verb_of, without

_GRAMMAR = ("small", "statement", "complaint", "negation", "courtesy", "mark", "speaker", "unwanted")


def restated(words: Words) -> str:
    """Empty if the words are not a remark and then an order that leans on it."""
    for at in (at for at, each in enumerate(words) if each.has("so") or (each.has("mark") and each.text in ",;.!-—")):
        remark, order = trimmed(without(words[:at], "where")), trimmed(without(words[at + 1 :], "where"), "so", "only")
        if has(remark, "spares") and has(words[:at], "where") and has(words[at:], "where") and verb_of(order):
            # "Don't touch a.txt, change b.txt".
            return _typed(words[at + 1 :]) * set(paths_in(words[:at])).isdisjoint(paths_in(words[at:]))
        if not remark or not order or has(remark, "condition") or has(order, "negation"):
            continue
        has_figure = any(each.text[:1].isdigit() for each in remark)
        forbids = has(remark[:1], "negation") and has(remark[1:2], "remove") and order[0].has("add")
        if (
            text := (forbids and not has(order, "pronoun") and _typed(order))
            or (has_figure and _with_value(remark, order))
            or _with_subject(remark, order)
            or _with_value(remark, order)
        ):
            places = (each.source[each.start : each.end] for each in words if each.has("where"))
            return " ".join([text, *places])
    return ""


def _with_subject(remark: Words, order: Words) -> str:
    """The order, with what the remark is about in place of its "it"."""
    if remark[0].has("remind") and order[0].has("add") and all(each.idle for each in order[1:]):
        return f'{order[0].text} "{_typed(remark[1:])}"'
    verb, named = verb_of(read(_unattached(order[0]) or order[0].text)), without(remark, "symbol", "article")
    if verb and verb.has("rename") and has(remark, "symbol") and has(named[1:2], "statement"):
        # "Foo is a bad name, call it bar".
        new = trimmed(order[1:], "pronoun", "becomes")
        return f"{verb.text} {named[0].text} -> {_typed(new)}" * bool(new)
    # What is to be written may be the whole remark, and not only its subject.
    writes = verb and verb.has("add") and not verb.has("tick")
    if writes or verb_of(remark) or not (subject := _subject(remark)):
        return ""
    first = order[0]
    if stem := _unattached(first):
        return f"{stem} {subject} {_typed(order[1:])}"
    at = next((at for at, each in enumerate(order[:2]) if each.has("pronoun")), None)
    return "" if at is None else f"{_typed(order[:at])} {subject} {_typed(order[at + 1 :])}"


def _with_value(remark: Words, order: Words) -> str:
    """The remark, if it gives the value and the order only says to write it down: "VAT is now 23%, update that"."""
    verb = verb_of(read(_unattached(order[0]) or order[0].text))
    if not verb or not verb.has("replace") or verb_of(remark) or has(remark, "complaint", "unwanted"):
        return ""
    return _typed(remark) if all(each.idle or each.has("pronoun") for each in order[1:]) else ""


def _unattached(word: Word) -> str:
    """The verb of "toglila" or "make it"."""
    stems = (word.text[:-size].strip() for size in (2, 4) if has(read(word.text[-size:]), "clitic"))
    return next((stem for stem in stems if verb_of(read(stem))), "")


def _subject(remark: Words) -> str:
    """What the speaker did something to, or else what the remark opens with. Two things leave it in doubt."""

    def is_named(at: int) -> bool:
        within = 0 < at < len(remark) - 1 and remark[at].has("owner", "and") and not remark[at - 1].has(*_GRAMMAR)
        return within or not remark[at].has(*_GRAMMAR)

    runs = [list(run) for named, run in groupby(range(len(remark)), key=is_named) if named]
    if not runs or len(runs) > 2:
        return ""
    if remark[0].has("speaker"):
        # After "we" comes a verb.
        run = runs[-1][runs[-1][0] == 1 and len(runs[-1]) > 1 :]
    elif len(runs[0]) == len(remark) > 1:
        run = runs[0][:-1]  # "Tom left".
    elif has(remark[runs[0][-1] :], "article") or not has(remark[runs[0][-1] + 1 :][:1], *_GRAMMAR):
        return ""
    else:
        run = runs[0]
    return _typed(remark[run[0] : run[-1] + 1])


def _typed(words: Words) -> str:
    whole = words and not has(words, "quoted") and words[-1].end - words[0].start <= sum(len(w.text) + 1 for w in words)
    return literal(words) if whole else " ".join(each.source[each.start : each.end] for each in words)

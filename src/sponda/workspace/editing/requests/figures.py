"""Reads a clause as a new figure, date or address in place of the one of its shape on the line that the words name."""

import re
from collections.abc import Sequence
from functools import cache

from sponda.lang.words import stems
from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests import values
from sponda.workspace.editing.requests.linking import forms, pieces
from sponda.workspace.editing.requests.words import Word, Words, has, lexicon, quantity, verb_of
from sponda.workspace.editing.structure.code import indent_of
from sponda.workspace.editing.structure.formats import CODE, CONFIG, format_of
from sponda.workspace.editing.structure.prose import headings

_LONGEST_LINE, _NEAR = 1000, 3
_GRAMMAR = ("to", "instead", "from", "statement", "hedge", "says")


@cache
def shapes() -> re.Pattern[str]:
    """Each group's name is also the class of the words that call it so."""
    months, weekdays, colours = ("|".join(lexicon()["shapes"][name].split()) for name in ("months", "days", "colours"))
    day = r"\d\d?(?:st|nd|rd|th)?"
    kinds = {
        "url": r"https?://[^\s)>\]\"']*[\w/]",
        "email": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
        "ip": r"\d{1,3}(?:\.\d{1,3}){3}",
        "date": rf"\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}}|{day} (?:{months})|(?:{months}) {day}",
        "weekday": weekdays,
        "clock": r"[0-2]?\d:[0-5]\d|1?\d ?[ap]m",
        "release": r"\d+\.\d+\.\d+",
        "colour": rf"#[\da-f]{{6}}|#[\da-f]{{3}}|{colours}",
        "share": r"\d+(?:[.,]\d+)?%",
        "length": r"\d+(?:\.\d+)?(?:px|r?em|pt)",
        "amount": r"\d+(?:[.,]\d+)*",
    }
    groups = "|".join(f"(?P<{name}>{pattern})" for name, pattern in kinds.items())
    return re.compile(rf"(?i)(?<![\w.])(?:{groups})(?!\w|\.\d)")


def shape_of(text: str) -> str:
    return (match.lastgroup or "") if (match := shapes().fullmatch(text)) else ""


def figure_change(document: Document, words: Words) -> list[Change]:
    verb, form = verb_of(words), format_of(document.name)
    if form in ("table", "jsonl") or (
        verb and (not verb.has("set") or (verb.has("add") and not has(words, "instead")))
    ):
        return []
    said = [each for each in words if each is not verb and not each.has("where")]
    given = {
        match: inside
        for match in (shapes().finditer(said[0].source) if said else ())
        if (inside := [at for at, each in enumerate(said) if each.start < match.end() and match.start() < each.end])
    }
    olds = [match for match, inside in given.items() if has(_lead(said, inside[0]), "instead", "from")]
    if not olds and len(given) == 2 and has(said[: min(given.values())[0]], "says"):
        olds = list(given)[:1]  # "It says 3.9, but we need 3.11."
    news = [match for match in given if match not in olds]
    if len(news) != 1 or len(olds) > 1 or (form in CONFIG and not olds):
        return []
    new, old, lead = news[0], olds[0][0] if olds else "", _lead(said, given[news[0]][0])
    taken = {at for inside in given.values() for at in inside}
    others = [each for at, each in enumerate(said) if at not in taken]
    if not _is_stated(verb, lead, others) and not old:
        return []
    unit = ""
    for match, inside in given.items():
        around = said[0].source[said[inside[0]].start : said[inside[-1]].end].replace(match[0], "").strip("\"' €$£")
        if around and not quantity(said[inside[0]].text):
            return []
        unit = unit or around
    kind = new.lastgroup or ""
    called = [each for each in others if each.has(kind, "year" if kind == "amount" else kind)]
    named = [each for each in others if each not in called and not each.idle and not each.has(*_GRAMMAR)]
    named += [Word.of(unit)] * bool(unit and not (old and form in CODE))
    if has([each for each in others if not each.has("instead")], "negation") or not (named or called or old):
        return []
    found = [
        (at, match)
        for at in _lines(document, named, on_line=not (old or called))
        for match in shapes().finditer(document.lines[at - 1])
        if _is_alike(match, new, old, is_year=has(called, "year"))
    ]
    if len(found) > 1 and len({at for at, _ in found}) == 1:
        found = [(at, match) for at, match in found if _adjoins(match, named)]
    if len(found) != 1 or (form and not (old or called or _adjoins(found[0][1], named) or kind != "amount")):
        return []
    at, match = found[0]
    line = f"{match.string[: match.start()]}{new[0]}{match.string[match.end() :]}\n"
    return [Change("lines", document.name, line=at, old=f"{match.string}\n", new=line, said=new[0])]


def _lead(words: Words, at: int) -> Words:
    """The word before, or before its article."""
    at -= has(words[at - 1 : at], "article")
    return words[max(at - 1, 0) : at]


def _is_stated(verb: Word | None, lead: Words, others: Words) -> bool:
    """Whether the figure is the new value, and neither a step nor one that is complained of."""
    if has(lead, "by") or has(others, "complaint"):
        return False
    return has(lead, "to", "becomes") or (verb.has("assign") if verb else has(others, "statement", "becomes"))


def _is_alike(match: re.Match[str], new: re.Match[str], old: str, *, is_year: bool) -> bool:
    if old:
        return match[0].casefold() == old.casefold() and match.lastgroup == new.lastgroup
    if is_year:
        return bool(re.fullmatch(r"(19|20)\d\d", match[0]))
    numbers_the_line = not match.string[: match.start()].strip() and match.string[match.end() :][:1] in (".", ")")
    return match.lastgroup == new.lastgroup and not (numbers_the_line and values.is_number(match[0]))


def _forms(text: str) -> set[str]:
    return {form for piece in pieces(text) for stem in stems(piece) for form in forms(stem)}


def _holds(known: set[str], word: Word) -> bool:
    return bool(pieces(word.text)) and all(_forms(piece) & known for piece in pieces(word.text))


def _adjoins(match: re.Match[str], named: Words) -> bool:
    """Whether a word of the request stands right beside the figure: `retries=3`, "80 euro"."""
    before = re.search(rf"([\w-]+)[^\w,;]{{0,{_NEAR}}}$", match.string[: match.start()])
    after = re.match(r" (\w+)", match.string[match.end() :])
    return any(_holds(_forms(side[1]), word) for side in (before, after) if side for word in named)


def _lines(document: Document, named: Words, *, on_line: bool) -> list[int]:
    """The lines that, with their headings and the blocks around them, hold every word; `on_line`, one themselves."""
    titles = {each.line: each for each in headings(document.lines)} if not format_of(document.name) else {}
    above: list[tuple[int, str]] = []
    found, title = [], ""
    for at, line in enumerate(document.lines, 1):
        if not line.strip() or len(line) > _LONGEST_LINE:
            continue
        depth, title = len(indent_of(line)), line if at in titles else title
        above = [each for each in above if each[0] < depth]
        if shapes().search(line) and _has_all([title, *(text for _, text in above), line], named, on_line=on_line):
            found.append(at)
        above.append((depth, line))
    return found


def _has_all(texts: Sequence[str], named: Words, *, on_line: bool) -> bool:
    known, own = _forms(" ".join(texts)), _forms(texts[-1])
    return all(_holds(known, word) for word in named) and (not on_line or any(_holds(own, word) for word in named))

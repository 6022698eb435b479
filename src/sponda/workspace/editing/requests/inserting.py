"""Reads a clause as text to put into a file: at either end, beside a line, or under a heading."""

import re
from dataclasses import dataclass
from itertools import pairwise

from sponda.workspace.editing.changes import Change
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.fields import labels
from sponda.workspace.editing.requests.lines import ORDINALS, described, heading
from sponda.workspace.editing.requests.linking import spells
from sponda.workspace.editing.requests.words import MAX_WORDS, Word, Words, has, literal, trimmed, verb_of, without
from sponda.workspace.editing.structure.code import indent_of
from sponda.workspace.editing.structure.formats import CODE, format_of
from sponda.workspace.editing.structure.prose import ITEM, headings, like, paragraphs

_FRAME = ("line", "item", "text", "top", "end", "where", "courtesy", "mark", "particle", "article")
_IMPORT = re.compile(r"import \S|from \S+ import ")
_PENDING = re.compile(r"(?i)\W*unreleased\W*")
_ITEM_WORDS = 2


@dataclass(frozen=True)
class Spot:
    """New text goes before `line`, in the style of line `neighbour`."""

    line: int
    neighbour: int


def insertion(document: Document, words: Words) -> list[Change]:
    verb = next((each for each in words if each.has("add")), None)
    if not verb or verb_of(words) not in (verb, None) or has(words[: words.index(verb)], "negation"):
        return []
    if verb.has("tick") and has(words, "done"):
        return []
    at = words.index(verb)
    lead, rest = [*words[:at], *[verb.only("top")] * verb.has("top")], words[at + 1 :]
    for start, marked in _starts(rest):
        # The shortest text wins, so that words that give a place are never written.
        for end in range(max(start + 1, len(rest) - MAX_WORDS), len(rest) + 1):
            frame = [*lead, *rest[: start - marked], *rest[end:]]
            if marked and end < len(rest) and not has(rest[end:], "where") and not rest[start].has("quoted"):
                continue
            if not (rest[end - 1].has("quoted") or _ends_text(rest[end:])):
                continue
            if not has(rest[start:end], "where") and (spot := _spot(document, frame)):
                texts = _texts(document, rest[start:end], surely=marked or has(frame, "line"), marked=marked)
                return [_placed(document, spot, texts, frame)] if texts else []
    return []


def _starts(words: Words) -> list[tuple[int, bool]]:
    """Where the text may start, and whether a word such as "saying" announces it."""
    # In "add TODO: call Sam", the colon is part of the text.
    marked = [(at + 1, True) for at, each in enumerate(words) if each.has("saying") and not _is_label(words[:at])]
    quoted = [(at, False) for at, each in enumerate(words) if each.has("quoted")]
    first = next((at for at in range(len(words)) if not _opens(words, at)), len(words))
    if first < len(words) - 1 and words[first].has("through") and has(words[:first], "item"):
        first += 1  # "a task to call the bank"
    elif first and words[first - 1].has("indefinite"):
        first -= 1
    elif first < len(words) and has(words[:first], "indefinite") and words[first].has("about", "small"):
        first = len(words)
    return [*marked[:1], *quoted[:2], (first, False)]


def _is_label(words: Words) -> bool:
    return len(words) == 1 and words[0].text.isupper() and not words[0].has("where")


def _opens(words: Words, at: int) -> bool:
    """Whether a word comes before the text. "Call" does not in "add call mum"."""
    if words[at].has("item", "text") and not words[at].has("line"):
        return has(words[max(at - 2, 0) : at], "indefinite") or (
            has(words[at - 1 : at], "article") and words[at].has("noun", "wording")
        )
    return words[at].has(*_FRAME)


def _ends_text(words: Words) -> bool:
    """Whether the words can follow the text. "To them" cannot, in "add talk to them"."""
    if not words or words[0].has("where", "top", "end", "courtesy", "mark"):
        return True
    told = without(words, "small", "where", "mark")
    return words[0].has("place", "after", "before", "under", "equals") and bool(told)


def _spot(document: Document, frame: Words) -> Spot | None:
    lines, top = document.lines, has(frame, "top")
    for place in (
        at for at, name in enumerate(ORDINALS) if at and has(frame[:2], name) and has(frame[:1], "indefinite")
    ):
        # "A third step" comes after two.
        spot = _spot(document, frame[2:])
        return (
            spot
            if spot and any(run[place - 1 :] == range(spot.line - 1, spot.line) for run in paragraphs(lines))
            else None
        )
    frame = without(frame, "top", "end", "where", "mark")
    side = next((at for at, each in enumerate(frame) if not each.has(*_FRAME)), len(frame) - 1)
    if frame[side + 1 :] and (spot := _beside(document, frame[side], frame[side + 1 :], top=top)):
        return spot
    if not all(each.has("small", *_FRAME) for each in frame):
        return None
    # The newest changes come first in a changelog.
    for each in (each for each in headings(lines) if not top and _PENDING.fullmatch(each.title)):
        return _beside(document, Word.of("", "under"), [Word.of(each.title)], top=False)
    if top and has(frame, "item") and (items := [at for at, line in enumerate(lines, 1) if ITEM.match(line)]):
        return Spot(items[0], items[0])
    last = next((at for at in range(len(lines), 0, -1) if lines[at - 1].strip()), 0)
    return Spot(1 + document.text.startswith("#!"), 1) if top else Spot(len(lines) + 1, last)


def _beside(document: Document, word: Word, anchor: Words, *, top: bool) -> Spot | None:
    """The spot that `word`, such as "after", gives by a heading or a line."""
    lines = document.lines
    if not word.has("after", "before", "under", "place", "equals"):
        return None
    section = heading(document, anchor) if format_of(document.name) not in CODE else None
    if not section and len(without(anchor, "article")) == 1 and has(anchor, "title"):
        section, top = next(iter(headings(lines)), None), True
    if section and not word.has("before"):
        body = [at for at in range(section.first, section.last + 1) if lines[at - 1].strip()]
        inner = min((each.line for each in headings(lines) if each.line > section.line), default=len(lines) + 1)
        if not (body := [at for at in body if at < inner]):
            return Spot(section.first, 0)
        if ITEM.match(lines[body[0] - 1]):
            # A list may be followed by text that is no part of it.
            last = max(at for at in body if ITEM.match(lines[at - 1]))
            body = [at for at in body if at <= last or all(lines[last:at])]
        first = top or (word.has("after") and not any(each.has("section") and each.has("noun") for each in anchor))
        return Spot(body[0], body[0]) if first else Spot(body[-1] + 1, body[-1])
    if word.has("after", "before") or (word.has("under") and word.has("runs_on") and not word.has("to")):
        numbers = [section.line] if section else described(document, anchor)
        if len(numbers) == 1:
            return Spot(numbers[0] + (not word.has("before")), numbers[0])
    return None


def _texts(document: Document, words: Words, *, surely: bool, marked: bool) -> list[str]:
    """The lines to write; none if the words only describe them."""
    form, text = format_of(document.name), literal(words)
    parts: list[list[str]] = [[]]
    for word in words:
        parts += [[]] if word.has("and") or word.text == "," else []
        parts[-1] += [] if word.has("and", "article") or word.text == "," else [word.text]
    items = [" ".join(part) for part in parts if part]
    if all(each.has("quoted", "and", "mark") for each in words) and has(words, "quoted"):
        return [each.text for each in words if each.has("quoted") and each.text]
    if marked:
        return [text]
    if (
        len(words) > MAX_WORDS
        or words[0].has("indefinite", "small")
        or has(words, "quoted", "after", "before", "section", "negation", "instead")
    ):
        return []
    if any(each.has("described") for each in words if not each.has("small")) or has(words, "remarks"):
        return []
    if words[0].text[:1].isdigit() and any(a.has("through") and b.has("definite") for a, b in pairwise(words)):
        return []  # "Add 10 seconds to the interval" is a sum.
    names = [each[2] for each in labels(document).values()]
    for a, b in pairwise(without(words, "article")):
        if (a.has("and") and verb_of([b])) or (a.has("place") and any(spells([b], name) for name in names)):
            return []
    is_statement = form in CODE and (_IMPORT.match(text) or re.match(r"[\w. ]+=", text))
    if form not in ("", "requirements", "table") and not (surely or is_statement):
        return []
    one_word = form == "requirements" or document.name.endswith("ignore")
    if form == "requirements":
        items = [re.sub(r"^([\w.-]+) (?=\d[\d.]*$)", r"\1==", each) if not has(words, "to") else each for each in items]
    if one_word:
        return items * all(" " not in each for each in items)
    terse = all(len(line.split()) <= _ITEM_WORDS + 1 for line in document.lines)
    is_list = (terse or any(map(ITEM.match, document.lines[-1:]))) and not (surely or form)
    return items if is_list and all(len(each.split()) <= _ITEM_WORDS for each in items) and len(items) > 1 else [text]


def _placed(document: Document, spot: Spot, texts: list[str], frame: Words) -> Change:
    lines, form, line = document.lines, format_of(document.name), spot.line
    neighbour = lines[spot.neighbour - 1] if 0 < spot.neighbour <= len(lines) else ""
    if form in CODE and _IMPORT.match(texts[0]) and line > len(lines) and not has(frame, "end"):
        imports = [at for at, each in enumerate(lines, 1) if _IMPORT.match(each) and not each.endswith(("(", "{"))]
        line, neighbour = imports[-1] + 1 if imports else 1, ""
    new = ""
    for text in texts:
        if not form:
            text = neighbour = like(neighbour, text)
        elif line <= len(lines) and not text[0].isspace():
            following = lines[line - 1] if neighbour.rstrip().endswith((":", "{")) else neighbour
            text = indent_of(following) + text
        new += f"{text}\n"
    return Change("lines", document.name, line=line, new=new, said=texts[0] * (len(texts) == 1))


def is_addition(words: Words) -> bool:
    """Whether the words ask for more text at a file's end, whatever that text is."""
    verb = verb_of(words)
    return bool(verb and verb.has("add")) and not has(trimmed(words), "after", "before", "top", "section", "table")

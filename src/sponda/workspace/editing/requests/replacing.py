"""Reads a clause as one text in place of another."""

import re
from collections.abc import Iterator

from sponda import ToolError, Unsure
from sponda.workspace.editing.changes import Change, listed, places
from sponda.workspace.editing.document import Document, line_at
from sponda.workspace.editing.requests.fields import field_change
from sponda.workspace.editing.requests.lines import described, heading, numbered, rewritten
from sponda.workspace.editing.requests.linking import lines_with, names_a_key
from sponda.workspace.editing.requests.words import (
    Word,
    Words,
    has,
    is_prose,
    is_value,
    literal,
    trimmed,
    verb_of,
    without,
)
from sponda.workspace.editing.structure.code import definitions, indent_of, uses
from sponda.workspace.editing.structure.formats import CODE, CONFIG, format_of
from sponda.workspace.editing.structure.prose import headings, like
from sponda.workspace.editing.structure.sheet import sheet_of
from sponda.workspace.messages import say


def on_line(words: Words) -> tuple[int, Words]:
    """The number of "on line 3", and the other words."""
    for at in range(len(words) - 2):
        if words[at].has("place") and words[at + 1].has("line") and re.fullmatch(r"[0-9]{1,9}", words[at + 2].text):
            return int(words[at + 2].text), [*words[:at], *words[at + 3 :]]
    return 0, words


def _pairs(document: Document, words: Words) -> Iterator[tuple[Words, Words]]:
    """Each way to take the words as an old text and a new one."""
    verb = verb_of(words)
    rest = trimmed([each for each in words if each is not verb])
    for at, word in enumerate(rest):
        left, right = rest[:at], rest[at + 1 :]
        if word.has("instead") and not at:
            later = next((n for n, each in enumerate(right) if each.has("use")), 0)
            yield right[:later], right[later + 1 :]
        elif word.has("instead"):
            start = max((n + 1 for n, each in enumerate(left) if each.has("to", "use")), default=0)
            if has(left, "says"):
                yield left, right  # "It says teh instead of the."
            elif verb or any(each.has("becomes", "use") and not each.has("small") for each in left):
                yield right, _apart(document, left[0 if verb else start :], right)
        elif word.has("becomes") and (not verb or verb.has("replace")):
            swapped = verb and verb.has("substitute") and word.has("runs_on")
            if verb or not word.has("small", "place"):
                yield (right, left) if swapped else (left, right)


def _apart(document: Document, new: Words, old: Words) -> Words:
    """In "run the backup daily instead of weekly", only the last word is new, and the others say where."""
    said = trimmed(new)
    if len(said) < 2 or has(said, "quoted") or not old:
        return new
    known = [each for each in said if not each.idle and lines_with(document.lines, [each, *old])]
    if known and said[-1] not in known:
        return [said[-1], Word.of("", "small"), *said[:-1]]
    return [] if known or has(said[:1], "article") or old[0].text[:1].isdigit() else new


def replacement(document: Document, words: Words) -> list[Change]:
    line, words = on_line(words)
    verb = verb_of(words)
    if verb and verb.has("remove") and not verb.has("replace") and not has(words, "line"):
        return _cut(document, [each for each in words if each is not verb], line)
    for before, after in _pairs(document, words):
        old, every = trimmed(before, "every"), has(before[:2], "every")
        old, new = trimmed(old, "article") if every else old, trimmed(after)
        while len(new) > 1 and new[-1].has("every"):
            new, every = trimmed(new[:-1]), True
        if (len(new) > 2 and new[0].has("article") and new[1].has("text")) or (has(new[1:], "quoted") and new[0].idle):
            new = trimmed(new, "article", "text")
        if not line and (_is_new(new) or is_prose(new)) and (found := _whole_line(document, old, literal(new))):
            return found
        # In "3 to 5 for retries", the last words say where.
        for end in (len(new), *(at for at in range(1, len(new) - 1) if new[at].has("small", "where"))):
            within = [line] if line else _scope(document, new[end:])
            if _is_new(new[:end]) and (end == len(new) or (within and not line)):
                found = _passage(document, words, old, literal(new[:end]), within, every)
                if found := found or _from(document, words, old, literal(new[:end]), within):
                    return found
    return []


def _scope(document: Document, words: Words) -> list[int]:
    """The lines of "in the second paragraph", "under Install" or "for retries"."""
    named = trimmed(words, "small", "about")
    if has(words, "section") and (section := heading(document, named)):
        return list(range(section.first, section.last + 1))
    for each in definitions(document.name, document.text):
        if each.name == literal(trimmed(named, "symbol", end=("symbol",))).removesuffix("()"):
            return list(range(each.first, each.last + 1))
    if len(named) == 1 and has(named, "title"):
        return [each.line for each in headings(document.lines)[:1]]
    return numbered(document, named) or lines_with(document.lines, trimmed(named, "line", "about", end=("line",)))


def _from(document: Document, clause: Words, words: Words, new: str, lines: list[int]) -> list[Change]:
    """In "the copyright year from 2024", the first words say what the old text is, and choose among its places."""
    at = next((at for at, each in enumerate(words) if each.has("from")), None)
    if at is None or format_of(document.name) in CONFIG or (old := _spelling(document, words[at + 1 :])) is None:
        return []
    said = without(words[:at], "text")
    if not has(words[:at], "negation", "and") and len(places(document.text, old)) == 1:
        return _changes(document, old, new, lines, every=False)
    within = [each for each in lines_with(document.lines, said) if not lines or each in lines]
    return _changes(document, old, new, within, every=has(clause, "every")) if within else []


def _is_new(words: Words) -> bool:
    listing = any(each.text == "," for each in words) and has(words, "becomes")
    return (
        (is_value(words) or (len(words) == 1 and has(words, "article")))
        and not listing
        and not has(words[1:], "instead")
    )


def _whole_line(document: Document, words: Words, new: str) -> list[Change]:
    """A line given by its place or its words, or a field."""
    if not words or (has(words[:1], "quoted") and len(words) == 1):
        return []
    if numbers := numbered(document, words) or (described(document, words) if has(words, "line") else []):
        [change, *others] = rewritten(document, numbers, lambda _: "")
        first = document.lines[numbers[0] - 1]
        text = like(re.sub(r"^(\s*)(\d+)", lambda m: f"{m[1]}{int(m[2]) - 1}", first), new)
        text = text if text[:1].isspace() else indent_of(first) + text
        has_keys = sheet_of(document.name, document.text).entries and not numbered(document, words)
        if others or (has_keys and not re.search("[=:]", new)):
            return []
        return [Change("lines", document.name, line=change.line, old=change.old, new=f"{text}\n", said=new)]
    return field_change(document, words, new)


def _spelling(document: Document, words: Words) -> str | None:
    """The passage as the file has it. None if the words only describe one, as "the date" does."""
    quoted = [each for each in words if each.has("quoted")]
    if len(quoted) == 1 and all(each.idle or each.has("text", "quoted", "line", "section") for each in words):
        options = [quoted[0].text]
    else:
        bare = trimmed(words, "small", "text", "every", end=("complaint",))
        if words and words[0].has("article") and len(bare) + 1 == len(words) and literal(bare).isalpha():
            return None
        options = [] if has(words, "where") else [literal(words)]
        options += [] if has(bare, "where") else [literal(bare)]
    for text in filter(None, options):
        if (quoted and text in document.text) or re.search(rf"(?<!\w){re.escape(text)}(?!\w)", document.text):
            return text
        spellings = set(re.findall(rf"(?i)(?<!\w){re.escape(text)}(?!\w)", document.text))
        if len(spellings) == 1:
            return str(spellings.pop())
    if quoted and len(options) == 1:
        raise ToolError(say("edit_absent", path=document.name, passage=options[0]))
    return None


def _passage(document: Document, clause: Words, words: Words, new: str, lines: list[int], every: bool) -> list[Change]:
    verb, form = verb_of(clause), format_of(document.name)
    if (old := _spelling(document, words)) is None:
        return []
    if not has(words, "quoted"):
        # "Change timeout to fast" is not about the word.
        sheet = sheet_of(document.name, document.text)
        is_name = form in CODE and old.isidentifier() and uses(document.name, document.text, old)
        if (verb and verb.has("assign") and not has(clause, "instead")) or is_name or names_a_key(sheet, words[-1]):
            return []
        if form in (*CONFIG, "table", "xml") and new.isdigit() and not re.search(r"\d", old):
            return []
    return _changes(document, old, new, lines, every=every or not (form in CONFIG or re.fullmatch(r"[\d.,]{1,3}", old)))


def _changes(document: Document, old: str, new: str, lines: list[int], *, every: bool) -> list[Change]:
    text = document.text
    found = {line: len(starts) for line in lines or [0] if (starts := places(text, old, line))}
    if (count := sum(found.values())) > 1 and not every:
        numbers = listed(list(found) if lines else [line_at(text, start) for start in places(text, old)[:9]])
        raise Unsure(say("edit_repeated", path=document.name, passage=old, count=count, lines=numbers))
    return [Change("replace", document.name, (), line, old, new, new, count) for line, count in found.items()]


def _cut(document: Document, words: Words, line: int) -> list[Change]:
    """Words taken out of their line, with the space that they leave."""
    named = trimmed(words, "every", "particle", end=("every",))
    if not has(named, "quoted", "text") or (old := _spelling(document, named)) is None:
        return []
    count = len(places(document.text, old, line))
    spaced = (each for each in (f" {old}", f"{old} ") if len(places(document.text, each, line)) == count)
    cut = next(spaced, old) if len(re.findall(rf"(?<!\S){re.escape(old)}(?!\w)", document.text)) >= count else old
    return _changes(document, cut, "", [line] * bool(line), every=has(words, "every"))

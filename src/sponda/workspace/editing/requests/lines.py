"""Reads a clause as an operation on whole lines: removing, commenting out, ticking off or sorting them."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from sponda import ToolError, Unsure
from sponda.lang import fold
from sponda.workspace.editing.changes import Change, listed
from sponda.workspace.editing.document import Document
from sponda.workspace.editing.requests.linking import lines_with, pieces, spells
from sponda.workspace.editing.requests.words import Word, Words, has, literal, number, trimmed, verb_of, without
from sponda.workspace.editing.structure.code import definitions
from sponda.workspace.editing.structure.formats import CODE, CONFIG, comment_mark, format_of
from sponda.workspace.editing.structure.prose import ITEM, Heading, headings, paragraphs
from sponda.workspace.editing.structure.sheet import sheet_of
from sponda.workspace.messages import say

ORDINALS = ("first", "second", "third", "fourth", "fifth")
_FRAME = ("small", "line", "item", "about", "every", "particle")


def rewritten(document: Document, numbers: Sequence[int], new: Callable[[str], str], said: str = "") -> list[Change]:
    """A change for each run of lines. `new` gives what takes a line's place, with its end."""
    changes = []
    for _, run in groupby(enumerate(numbers), key=lambda each: each[1] - each[0]):
        first, *_ = run_numbers = [at for _, at in run]
        lines = [document.lines[at - 1] for at in run_numbers]
        old = "".join(f"{line}\n" for line in lines)
        changes.append(Change("lines", document.name, line=first, old=old, new="".join(map(new, lines)), said=said))
    return changes


def numbered(document: Document, words: Words) -> list[int]:
    """The lines that the words give by position: "lines 2 to 4", "the last two lines", "the second paragraph"."""
    words, count = without(trimmed(words), "article", "where"), len(document.lines)
    nouns = [each for each in words if each.has("line", "paragraph", "item")]
    rest = [each for each in words if each not in nouns]
    if len(nouns) != 1 or not rest:
        return []
    units: Sequence[Sequence[int]] = [[at] for at in range(1, count + 1)]
    if not nouns[0].has("line"):
        items = [[at] for at, line in enumerate(document.lines, 1) if ITEM.match(line)]
        items = items or [
            [at] for at, line in enumerate(document.lines, 1) if line.strip() and not format_of(document.name)
        ]
        units = paragraphs(document.lines) if nouns[0].has("paragraph") else items
    elif format_of(document.name) == "table" and not rest[0].text.isdigit() and not rest[0].has("last"):
        return []  # The first row may be the header, or the one after it.
    if rest[0].has("last", *ORDINALS) and (many := number(rest[-1].text) if len(rest) == 2 else len(rest) == 1):
        first = next((at for at, name in enumerate(ORDINALS, 1) if rest[0].has(name)), len(units) - int(many) + 1)
        ranges = [(first, first + int(many) - 1)]
    else:
        text = "".join("-" if each.has("through") else "," if each.has("and", "mark") else each.text for each in rest)
        if words[0] is not nouns[0] or not re.fullmatch(r"\d{1,9}(-\d{1,9})?(,+\d{1,9}(-\d{1,9})?)*", text):
            return []
        ranges = [(int(each.split("-")[0]), int(each.split("-")[-1])) for each in re.split(",+", text)]
    for first, last in (each for each in ranges if not 1 <= each[0] <= each[1] <= len(units)):
        raise ToolError(say("edit_no_line", path=document.name, line=last if first > 0 else first, count=len(units)))
    return sorted({at for first, last in ranges for unit in units[first - 1 : last] for at in unit})


def heading(document: Document, words: Words) -> Heading | None:
    tight = trimmed(words, "small", "section", end=("section", "item"))
    for said in (pieces(literal(each)) for each in (words, trimmed(words, "article"), tight)):
        found = [each for each in headings(document.lines) if said and pieces(each.title) == said]
        found = found or [each for each in headings(document.lines) if said and set(said) <= set(pieces(each.title))]
        found = found or [each for each in headings(document.lines) if spells(tight, each.title)]
        if len(found) == 1:
            return found[0]
    return None


def described(document: Document, words: Words, fits: Callable[[str], object] = str.strip) -> list[int]:
    """The line that the words give by position or by what it says, among those that fit; several if they say so."""
    if numbers := numbered(document, words):
        return [at for at in numbers if fits(document.lines[at - 1])]
    lines = [line if fits(line) else "" for line in document.lines]
    said = trimmed(words, *_FRAME, end=("line", "item", "particle", "small"))
    if has(said, "and", "negation", "instead") and not any(fold(literal(said)) in fold(line) for line in lines):
        return []
    if has(words, "every") and said and (section := heading(document, said)) and section.line > 1:
        titles = {each.line for each in headings(document.lines)}
        return [at for at in range(section.first, section.last + 1) if ITEM.match(lines[at - 1]) and at not in titles]
    numbers = lines_with(lines, said)
    if not numbers and said[1:] and (section := heading(document, said[-1:])):
        # "The rain barrel idea" is under Ideas.
        numbers = [at for at in lines_with(lines, said[:-1]) if section.first <= at <= section.last]
    bare = {at: fold(ITEM.sub("", lines[at - 1], count=1).lstrip("#;/ ").strip()) for at in numbers}
    if has(words, "starting"):
        numbers = [at for at in numbers if fold(lines[at - 1]).lstrip().startswith(fold(literal(said)))]
    if len(numbers) < 2 or has(words, "lines", "every"):
        return numbers
    wanted = re.compile(rf"{re.escape(fold(literal(said)))}(\s*[=:].*)?")
    if len(whole := [at for at in numbers if wanted.fullmatch(bare[at])]) == 1:
        return whole
    values = {"passage": literal(said), "count": len(numbers), "lines": listed(numbers)}
    raise Unsure(say("edit_repeated", path=document.name, **values))


def line_change(document: Document, words: Words) -> list[Change]:
    verb = verb_of(words)
    rest = trimmed([each for each in words if each is not verb])
    if verb and (verb.has("untick") or (verb.has("tick") and has(rest[-1:], "undone"))):
        return _ticked(document, rest, "x", " ")
    reported = has(rest, "done", "tick") and (not verb or verb.has("set")) and not has(rest, "negation", "undone")
    if ((verb and verb.has("tick")) or reported) and (changes := _ticked(document, rest, " ", "x")):
        return changes
    if verb and verb.has("comment", "uncomment"):
        return _commented(document, verb, rest)
    if verb and verb.has("sort") and all(each.idle or each.has("line", "item", "alphabetically") for each in rest):
        return _sorted(document)
    content = without(rest, *_FRAME, "where", "mark", "file", "content_of")
    if verb and verb.has("remove", "clear") and content and all(each.has("done") for each in content):
        done = (
            at
            for at, line in enumerate(document.lines, 1)
            if (x := ITEM.match(line)) and "x" in (x["box"] or "").lower()
        )
        return rewritten(document, list(done), lambda _: "")
    if verb and verb.has("clear") and has(words, "where") and not content and not has(rest, "line", "item"):
        return rewritten(document, range(1, len(document.lines) + 1), lambda _: "")
    return rewritten(document, _removed(document, rest), lambda _: "") if verb and verb.has("remove") else []


def _sorted(document: Document) -> list[Change]:
    runs = paragraphs(document.lines)
    if len(runs) != 1 or format_of(document.name) not in ("", "requirements"):
        return []
    ordered = iter(sorted((document.lines[at - 1] for at in runs[0]), key=fold))
    return rewritten(document, runs[0], lambda _: f"{next(ordered)}\n")


def _removed(document: Document, words: Words) -> list[int]:
    lines, form, content = document.lines, format_of(document.name), without(words, *_FRAME, "where", "mark")
    if len(content) == 1 and content[0].has("blank"):
        return [at for at, line in enumerate(lines, 1) if not line.strip()] * has(words, "lines")
    if len(content) == 1 and content[0].has("duplicate") and form in ("", "table", "requirements"):
        firsts = {line: at for at, line in reversed(list(enumerate(lines, 1)))}
        return [at for at, line in enumerate(lines, 1) if line.strip() and firsts[line] != at]
    if not (block := numbered(document, words) or _block(document, words)):
        # A word that is only somewhere on a line of code, of a table's header or of a paragraph does not ask for it.
        if has(words, "line") or (form in CODE and has(words, "item")):
            return described(document, words)
        if form in (*CODE, *CONFIG, "xml") or has(words[:2], "text"):
            return []
        found = described(document, words)
        said = len(pieces(literal(content)))
        short = [len(pieces(lines[at - 1])) <= (said if has(words, "quoted") else said + 5) for at in found]
        items = [ITEM.match(lines[at - 1]) or (form and at > 1) for at in found]
        plain = [is_short and not lines[at - 1].endswith(".") for at, is_short in zip(found, short, strict=True)]
        titles = {each.line for each in headings(lines)} | ({1} if form else set())
        return found * (all(a or b for a, b in zip(items, plain, strict=True)) and not titles.intersection(found))
    if (len(block) == 1 and not has(words, "paragraph")) or has(words, "line", "item"):
        return block
    # The gap after a block goes with it, or at the end of the file the gap before.
    after = next((at for at in range(block[-1] + 1, len(lines) + 1) if lines[at - 1].strip()), 0)
    before = next((at for at in range(block[0] - 1, 0, -1) if lines[at - 1].strip()), 0)
    opens = not before or before + 1 < block[0]
    return list(range(block[0], after if opens else block[-1] + 1) if after else range(before + 1, len(lines) + 1))


def _block(document: Document, words: Words) -> list[int]:
    """A section, a paragraph or a definition."""
    named = trimmed(words, "small", "symbol", end=("symbol",))
    found = [each for each in definitions(document.name, document.text) if each.name == literal(named)]
    if len(found) == 1:
        return list(range(found[0].first, found[0].last + 1))
    whole = any(each.has("section") and each.has("noun") for each in words)
    # A heading's own words mean its section, unless another line has them too.
    titled = [each.line for each in headings(document.lines) if pieces(each.title) == pieces(literal(named))]
    whole |= bool(titled and has(words[:1], "definite")) and titled == lines_with(document.lines, named) != [1]
    if whole and not format_of(document.name) and (section := heading(document, words)):
        return list(range(section.line, max(section.last, section.first - 1) + 1))
    if has(words, "paragraph"):
        runs = paragraphs(document.lines)
        texts = [" ".join(document.lines[at - 1] for at in run) for run in runs]
        if len(numbers := lines_with(texts, without(words, "paragraph", *_FRAME))) == 1:
            return list(runs[numbers[0] - 1])
    return []


def _ticked(document: Document, words: Words, old: str, new: str) -> list[Change]:
    edges = ("done", "undone", "to", "particle", "statement", "tick", "small")
    said = trimmed(without(words, "where"), *edges, end=edges)
    if numbered(document, words[:2]):
        said = list(words[:2])
    numbers = described(document, said, lambda line: (item := ITEM.match(line)) and item["box"])
    box = re.compile(rf"\[{old}\]", re.IGNORECASE)
    return rewritten(document, numbers, lambda line: box.sub(f"[{new}]", line, count=1) + "\n")


def _commented(document: Document, verb: Word, words: Words) -> list[Change]:
    if not (mark := comment_mark(document.name, document.text)):
        raise ToolError(say("edit_no_comments", path=document.name))
    marks = re.compile(rf"^(\s*)(?:{mark}|;) ?")
    words = trimmed(words, "small", "noun", end=("noun",)) if not has(words, "line", "item") else words
    if verb.has("comment"):
        numbers = _block(document, words) or described(document, words, lambda x: x.strip() and not marks.match(x))
        indent = min((len(x) - len(x.lstrip()) for at in numbers if (x := document.lines[at - 1]).strip()), default=0)
        return rewritten(document, numbers, lambda x: f"{x[:indent]}{mark} {x[indent:]}\n" if x.strip() else f"{x}\n")
    numbers = described(document, words, marks.match)
    changes = rewritten(document, numbers, lambda line: marks.sub(r"\1", line, count=1) + "\n")
    is_setting = re.compile(r"""\s*(export |- )?(\[.*\]|["']?[\w./-]+["']?(\s*[=:].*| \S+)?)""").fullmatch
    has_keys = format_of(document.name) in CONFIG and sheet_of(document.name, document.text).entries
    return changes * all(is_setting(x) or not has_keys for each in changes for x in each.new.splitlines())

"""The files that a request to write names. Unlike a read, it takes no near spelling without asking."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import PurePosixPath

from sponda import Unsure
from sponda.workspace.editing.requests.linking import pieces
from sponda.workspace.editing.requests.words import Word, Words, has, lexicon, literal, verb_of
from sponda.workspace.editing.structure.formats import format_of
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import PathName, looks_like_path, mentions
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES

Span = tuple[int, int, PathName]
_NAME_WORDS = 3


def known_files(folder: Folder) -> list[str]:
    """Git usually ignores `.env`, yet it is among the files most often edited."""
    return list(dict.fromkeys([*folder.files(), *[".env"] * folder.is_file(".env")]))


def exact(folder: Folder, mention: PathName) -> str:
    if mention.path:
        return mention.path
    if mention.matches:
        raise Unsure(say("edit_ask_among", path=mention.text), mention.text, mention.matches[:MAX_CHOICES])
    folder.inside(mention.text)
    names = {path: PurePosixPath(path).name.lower() for path in known_files(folder)}
    close = get_close_matches(PurePosixPath(mention.text).name.lower(), set(names.values()), cutoff=0.8)
    if choices := [path for path, name in names.items() if name in close][:MAX_CHOICES]:
        raise Unsure(say("edit_ask_slip", path=mention.text), mention.text, choices)
    raise folder.missing(mention.text)


def spans(folder: Folder, words: Words) -> list[Span]:
    """Each path that is spelled out, with the words that it takes up. One within a longer quotation is only text."""
    starts = {each.start + each.has("quoted"): at for at, each in enumerate(words)}
    ends = {each.end - each.has("quoted"): at + 1 for at, each in enumerate(words)}
    found = mentions(folder, words[0].source) if words else []
    return [(starts[m.start], ends[m.end], m) for m in found if m.start in starts and m.end in ends]


def lead(words: Words, start: int) -> int:
    """Where the words begin that lead up to a name: "in the file"."""
    while start and words[start - 1].has("article", "file", "folder", "called") and not words[start - 1].has("place"):
        start -= 1
    return start - bool(start and words[start - 1].has("place"))


def located(folder: Folder, words: Words) -> list[Word]:
    """The words, with each file to be changed as one word of the class `where`. Another path may be a value."""
    verb = verb_of(words)

    def rank(span: Span) -> tuple[bool, int]:
        first = words[lead(words, span[0])]
        to_value = first.has("through") and not (verb and verb.has("add") and not verb.has("set"))
        led = first.has("place") and first.start < span[2].start
        return bool(span[2].matches), 2 - to_value if led else 2 * all(each.idle for each in words[: span[0]])

    def is_text_file(mention: PathName) -> bool:
        if mention.matches:
            return any(folder.is_file(each) for each in mention.matches)
        return bool(format_of(mention.text) or re.search(r"\.(txt|md|rst|html|css)$", mention.text))

    found = [each for each in spans(folder, words) if is_text_file(each[2])]
    # In "add .env to the gitignore", the name is the text.
    is_text = found and verb and verb.has("add") and words[found[0][0] - 1] is verb
    is_led = any(words[lead(words, each[0])].has("place") for each in found)
    if is_text and not is_led and paths_in(loose := loosely_located(folder, words)):
        return loose
    if found:
        text = next((at for at in range(found[0][1], len(words)) if words[at].has("saying")), len(words))
        found = [each for each in found if each[0] < text or rank(found[0])[1] == 0]
    chosen: list[Span] = []
    top = max(map(rank, found), default=(False, 0))
    for span in found if top[0] or top[1] == 2 else ():
        between = words[chosen[-1][1] : lead(words, span[0])] if chosen else []
        joins = [each for each in between if each.has("and") or each.text in (",", ";")]
        if joins and (rank(span)[1] == top[1] or len(joins) == len(between)):
            chosen.append(span)
        elif rank(span) == top:
            chosen = [*chosen[:-1], span]
    return _marked(words, [(start, end, exact(folder, mention)) for start, end, mention in chosen])


def loosely_located(folder: Folder, words: Words) -> list[Word]:
    """As `located`, for a file that goes by the words of its name: "the readme", "the compose file"."""
    names = {path: _singulars(path.replace(".yml", ".yml.yaml")) for path in known_files(folder)}
    known = _singulars(lexicon()["files"]["known"] + " todo") - {"md", "license"}
    for length in range(_NAME_WORDS, 0, -1):
        for start in range(len(words) - length, 0, -1):
            run, first = words[start : start + length], lead(words, start)
            said = _singulars(" ".join(each.text for each in run if not each.has("small")))
            is_led = first < start and (words[first].has("place") or said <= known)
            if not is_led or has([run[0], run[-1]], "small", "file", "mark", "where"):
                continue
            fitting = [path for path, name in names.items() if said and said <= name and not has(run, "quoted")]
            whole = [
                path for path in fitting if _singulars(PurePosixPath(path).stem) <= said | _singulars(literal(run))
            ]
            fitting = [path for path in fitting if said & _singulars(PurePosixPath(path).name)]
            if found := whole or fitting * has(words[first : start + length + 1], "file"):
                nearest = [path for path in found if "/" not in path] or found
                text = run[0].source[run[0].start : run[-1].end]
                return _marked(words, [(start, start + length, exact(folder, PathName(text, 0, 0, tuple(nearest))))])
    return list(words)


def _singulars(text: str) -> set[str]:
    return {re.sub(r"(?<=...)s$", "", piece) for piece in pieces(text)}


def _marked(words: Words, found: Sequence[tuple[int, int, str]]) -> list[Word]:
    marked = list(words)
    for start, end, path in reversed(found):
        start = lead(marked, start)
        end += has(marked[end : end + 1], "file")
        marked[start:end] = [
            Word(words[0].source, marked[start].start, marked[end - 1].end, path, frozenset({"where"}))
        ]
    files = {at for at, each in enumerate(marked) if each.has("where")}
    # The "and" between two files joins no clauses.
    between = {
        at for at, each in enumerate(marked) if {at - 1, at + 1} <= files and (each.has("and") or each.text == ",")
    }
    return [each for at, each in enumerate(marked) if at not in between]


def pointed(words: Words, path: str) -> list[Word]:
    """As `located`, where "to it" or "in that file" stands for `path`."""
    for at in range(len(words) - 1, 0, -1):
        if words[at].has("pointer") and words[lead(words, at)].has("place") and not has(words[:at], "saying"):
            return _marked(words, [(at, at + 1, path)])
    return list(words)


def paths_in(words: Words) -> list[str]:
    return list(dict.fromkeys(each.text for each in words if each.has("where")))


def looks_new(mention: PathName) -> bool:
    return looks_like_path(mention.text) and not mention.text.endswith("/")

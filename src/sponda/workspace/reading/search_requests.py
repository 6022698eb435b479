"""A request to search inside files, as one typed value. Each word gets a part in it, or is named as left over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Any

from sponda import Call, Unsure
from sponda.lang import fold
from sponda.lang.words import stems, word_class
from sponda.workspace.file_words import pattern, table, types, words
from sponda.workspace.folder import Folder
from sponda.workspace.ignored import ignored_files
from sponda.workspace.mentions import QUOTED, looks_like_path, mentions
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES, resolved
from sponda.workspace.reading.wording import STRUCK, Span, struck, without_preamble

MAX_WORDS = 5  # in a text with no quotes

_TOKEN = re.compile(rf"[^\s{STRUCK},;?'’]+(?<![.:!])")
_MARKED = re.compile(r"(?<=\w)\(\)$|(?<=^[A-Z]{4})s$|(?<=^[A-Z]{5})s$")  # a call, and TODOs
CODE_LIKE = re.compile(r"\w[_./:@]\w|^_|[a-z][A-Z]|[A-Z]{3}|[A-Za-z]-?\d|\d[A-Za-z]|\(\)|^[#$@<]|^--")


@dataclass
class _Search:
    """`rest` is the folded request with all that has been explained struck out."""

    request: str
    rest: str
    texts: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)

    def take(self, *spans: Span) -> None:
        self.rest = struck(self.rest, spans)

    def takes(self, name: str) -> bool:
        found = [each.span() for each in pattern(name).finditer(self.rest) if not self._is_in_a_name(*each.span())]
        self.take(*found)
        return bool(found)

    def _is_in_a_name(self, start: int, end: int) -> bool:
        return bool(re.search(r"[-./]$", self.rest[:start]) or re.match(r"[-./(]\S", self.rest[end:]))

    def left(self) -> list[re.Match[str]]:
        return [token for token in _TOKEN.finditer(self.rest) if not _is_idle(token[0])]


def search_calls(folder: Folder, request: str, earlier: Sequence[Call]) -> list[Call]:
    """They lack `text` where only the model can tell it."""
    whole, request = request, without_preamble(request)
    search = _Search(request, fold(request))
    before = next((call.arguments for call in earlier if call.name == "search_files" and "text" in call.arguments), {})
    _read_places(folder, search)
    _read_options(search)
    if not search.texts:
        _read_text(search)
        # Words left over may hold what the pronoun stands for, which is then the model's to pick.
        if pattern("pronoun").search(fold(request)) and not (search.left() or any(map(CODE_LIKE.search, search.texts))):
            search.texts = [_pointed_at(whole.removesuffix(request), earlier, search.texts)]
    left = [request[slice(*each.span())] for each in search.left()]
    restricting = [word for word in search.rest.split() if word in words("restricting")]
    if restricting or (left and search.options.get("show") == "count"):
        raise Unsure(say("read_search_unsure", words=" ".join(dict.fromkeys([*left, *restricting]))))
    if left and search.texts:
        search.options["aside"] = left
    if before and not left and (not search.texts or pattern("going_on").search(fold(request))):
        search.texts = search.texts or [before["text"]]
        dropped = ("text", "aside", *(("path", "suffixes") if search.paths else ()))
        search.options = {name: value for name, value in before.items() if name not in dropped} | search.options
    texts = [{"text": _MARKED.sub("", text)} for text in search.texts] or [{}]
    places = [{"path": path} for path in search.paths] or [{}]
    return [Call("search_files", text | place | search.options) for text in texts for place in places]


def _pointed_at(preamble: str, earlier: Sequence[Call], unexplained: Sequence[str]) -> str:
    """The one name that the preamble, or else the turn before, was about."""
    names = {name for call in earlier for name in call.arguments.get("outline") or () if CODE_LIKE.search(name)}
    names |= {call.arguments["text"] for call in earlier if call.name == "search_files" and "text" in call.arguments}
    names = {each for each in _TOKEN.findall(preamble) if CODE_LIKE.search(each)} or names
    if unexplained:
        raise Unsure(say("read_search_unsure", words=" ".join(unexplained)))
    if len(names) != 1:
        raise Unsure(say("read_search_what"))
    return str(names.pop())


def _is_idle(word: str) -> bool:
    return word in word_class("function") or word in words("content_frame") or word in words("searching") or word == "-"


def _read_places(folder: Folder, search: _Search) -> None:
    """A name is where to look only in a place's position: "which files mention setup.py" looks for it."""
    request, folded = search.request, search.rest
    quoted = {match.span(match.lastindex or 0): match.span() for match in QUOTED.finditer(request)}
    search.take(*quoted.values())
    if search.takes("with_ignored"):
        search.options["ignored"] = True
    for match in pattern("excluded_place").finditer(search.rest):
        name = request[slice(*match.span(match.lastindex or 0))]
        if found := [path for each in mentions(folder, name) for path in each.matches] or _folders(folder, name):
            search.options["skip"] = [*search.options.get("skip", ()), *found]
            search.take(match.span())
    last = -1
    for each in mentions(folder, request):
        span, before = (each.start, each.end), folded[: each.start].rstrip(" \"'`") + " "
        if search.rest[each.start] == STRUCK and span not in quoted:
            continue
        placed = pattern("before_place").search(before + "x", endpos=len(before))
        placed = (
            placed if each.matches or not (each.text.startswith(".") or before.endswith((" of ", " di "))) else None
        )
        listed = last >= 0 and folded[last : each.start].strip() in words("alternatives")
        others = quoted or [token for token in search.left() if not each.start <= token.start() < each.end]
        beside = each.matches and span not in quoted and others and looks_like_path(each.text)
        if placed or listed or (beside and not _slot(folded[: each.start + 1], at_end=True)):
            search.paths.append(resolved(folder, each))
            search.take(span)
            last = quoted.pop(span, span)[1]
    search.texts = [request[start:end] for start, end in quoted]
    for match in pattern("loose_place").finditer(search.rest):
        span = match.span(match.lastindex or 0)
        word = search.rest[slice(*span)]
        suffixes = [word] if word.startswith(".") else list(types().get(word, ()))
        if not search.paths and word not in words("content_frame") and (found := _folders(folder, word)):
            search.paths = found[:MAX_CHOICES] if not suffixes or not _elsewhere(folder, suffixes, found) else []
        if suffixes and not search.paths and (word.startswith(".") or _elsewhere(folder, suffixes, [])):
            search.options["suffixes"] = suffixes
        if (search.paths and _folders(folder, word)) or (suffixes and "suffixes" in search.options):
            search.take(span)


def _folders(folder: Folder, word: str) -> list[str]:
    names = (name[:-1] for name in folder.names() if name.endswith("/"))
    return [path for path in names if stems(fold(path.rpartition("/")[2])) & stems(fold(word))]


def _elsewhere(folder: Folder, suffixes: list[str], folders: list[str]) -> bool:
    """Whether a file of that type lies outside those folders."""
    inside = tuple(f"{each}/" for each in folders)
    names = (name for name in (*folder.files(), *ignored_files(folder)) if not name.startswith(inside))
    return any(name.lower().endswith(tuple(suffixes)) for name in names)


def _read_options(search: _Search) -> None:
    options, whole = search.options, search.rest
    for name, value in (("exact_case", "exact"), ("any_case", "any")):
        options |= {"case": value} if search.takes(name) else {}
    counts = search.takes("counting")
    if search.takes("lacking"):
        options["show"] = "lacking"
    elif pattern("file_list").search(whole):
        options["show"] = "files"
    elif counts:
        options["show"] = "count"
    # "Search for import" has no other word to look for.
    for name in ("definition", "use"):
        rest = search.rest
        if search.takes(name) and (search.texts or search.left() or not _slot(rest)):
            options["role"] = name if "role" not in options else ""
        else:
            search.rest = rest


def _slot(text: str, *, at_end: bool = False) -> int:
    """Where the words start that follow "search for" or "containing"; 0 if none do."""
    forms = (each for listed in table("before_text").values() for each in listed)
    ends = [match.end() for form in forms for match in re.finditer(rf"(?<!\w)(?:{form})", text)]
    return max((end for end in ends if not at_end or end == len(text) - 1), default=0)


def _read_text(search: _Search) -> None:
    """The words after "search for", or the names among those that are left, or all those if they stand together."""
    left, request = search.left(), search.request
    spans = list(_in_slot(search))
    if not spans and left:
        marked = [each for each in left if CODE_LIKE.search(request[slice(*each.span())]) and not request.isupper()]
        marked = marked or [each for each in left if each.start() and request[slice(*each.span())].istitle()]
        runs = list(_runs(search, left))
        alike = len(runs) == 1 and len(left) <= MAX_WORDS and (not marked or left[0].start() > 0)
        alike &= len(left) == 1 or not ("role" in search.options or "," in search.rest)
        # "Where is calc_fare tested" seeks no such phrase.
        alike &= len(left) == 1 or not any("_" in each[0] for each in marked)
        spans = runs if alike or _are_listed(search, runs) else list(_runs(search, marked))
        spans = spans if _are_listed(search, spans) or len(spans) == 1 else []
    search.texts = [request[slice(*span)] for span in spans]
    search.take(*spans)


def _in_slot(search: _Search) -> Iterator[Span]:
    if not (start := _slot(search.rest)):
        return
    end = start + len(re.split(f"[{STRUCK};?]|, (?!\\S+(?:,| or| and| o| e|$))", search.rest[start:])[0])
    tokens = list(_TOKEN.finditer(search.rest, start, end))
    own = [each for each in tokens if not _is_idle(each[0])]
    if not own and not search.left():
        own = [each for each in tokens if each[0] not in word_class("function")][:1]
    if _are_listed(search, runs := list(_runs(search, own))):
        yield from runs
    elif own and len(phrase := [each for each in tokens if each.start() <= own[-1].start()]) <= MAX_WORDS:
        first = next(
            each for each in phrase if each in own or each[0] not in word_class("function") | words("searching")
        )
        after = takewhile(lambda each: not _ends_a_text(each[0]), tokens[len(phrase) : MAX_WORDS])
        yield first.start(), [own[-1], *after][-1].end()


def _ends_a_text(word: str) -> bool:
    """Any other word goes on with it, though it is idle elsewhere: "spanning tree", "error code"."""
    return word in word_class("function") or (_is_idle(word) and word not in words("also_a_noun"))


def _runs(search: _Search, tokens: Sequence[re.Match[str]]) -> Iterator[Span]:
    """The stretches of tokens that only spaces part."""
    start = 0
    for at, token in enumerate(tokens):
        if at + 1 == len(tokens) or search.rest[token.end() : tokens[at + 1].start()].strip():
            yield tokens[start].start(), token.end()
            start = at + 1


def _are_listed(search: _Search, spans: Sequence[Span]) -> bool:
    between = [search.rest[one[1] : other[0]].split() for one, other in pairwise(spans)]
    return bool(between) and all(set(each) <= words("alternatives") for each in between)

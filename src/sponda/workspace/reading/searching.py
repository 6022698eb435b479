"""`search_files`: the lines that hold a text, define a name or use it."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from sponda import Call, Passage, ToolError, Toolkit
from sponda.lang import LANGUAGES, fold
from sponda.lang.lexicon import is_plural, singular_word
from sponda.workspace.file_words import table
from sponda.workspace.folder import Folder
from sponda.workspace.ignored import Ignored, ignored
from sponda.workspace.messages import joined, say
from sponda.workspace.reading import definitions
from sponda.workspace.reading.documents import PROSE, glanced_at
from sponda.workspace.reading.search_requests import search_calls
from sponda.workspace.reading.secrets import HIDDEN, masked
from sponda.workspace.reading.sheets import MAX_MEGABYTES
from sponda.workspace.selecting.telling import printable, some

MAX_HITS = 100
MAX_NAMES = 100_000
MAX_SECONDS = 15
_WIDTH, _NAMED, _COUNTED = 200, 30, 5


@dataclass(frozen=True, slots=True)
class _Hit:
    number: int
    line: str


@dataclass
class _Found:
    """`hits` has each file that was read, and `unread` counts the others."""

    hits: dict[str, list[_Hit]] = field(default_factory=dict)
    unread: int = 0
    complete: bool = True
    notes: list[dict[str, str]] = field(default_factory=list)

    @property
    def lines(self) -> int:
        return sum(map(len, self.hits.values()))

    @property
    def files(self) -> list[str]:
        return [name for name, hits in self.hits.items() if hits]

    def only(self, keeps: "re.Pattern[str]") -> dict[str, list[_Hit]]:
        return {name: [each for each in hits if keeps.search(each.line)] for name, hits in self.hits.items()}


def add(kit: Toolkit, folder: Folder) -> None:
    def search_files(
        text: str,
        path: str = ".",
        suffixes: list[str] | None = None,
        skip: list[str] | None = None,
        role: Literal["", "definition", "use"] = "",
        show: Literal["lines", "files", "count", "lacking"] = "lines",
        case: Literal["", "exact", "any"] = "",
        ignored: bool = False,
        aside: list[str] | None = None,
    ) -> Passage:
        """Find the lines that contain a text, whatever its case and accents, in a file or in a folder's files."""
        if not text.strip():
            raise ToolError(say("read_search_what"))
        where = (path, suffixes or [], skip or [], ignored or path != "." or bool(suffixes))
        found, private = _searched(folder, text, *where)
        # "Any timeouts?" is not answered by there being only a "timeout".
        plural = not found.files and text.isalpha() and text.islower() and is_plural(text, LANGUAGES[0])
        if plural and (again := _searched(folder, single := singular_word(text, LANGUAGES[0]), *where))[0].files:
            text, (found, private) = single, again
        # ERROR is a level, and "0 errors" is none.
        if case == "exact" or (not case and show == "count" and text.isupper()):
            _keep_case(found, text, insist=bool(case))
        if text[-1].isdigit() and text.count(".") > 1:
            found.hits = found.only(re.compile(rf"(?<!\d){re.escape(text)}(?!\d)", re.IGNORECASE))
        role = role if role and _keep_role(found, text, role) else ""
        found.notes += [say("read_search_aside", words=" ".join(aside))] if aside else []
        if (
            (not found.files or (text.islower() and is_plural(text, LANGUAGES[0])))
            and not role
            and (alike := _called(folder, text, path))
        ):
            found.notes.insert(0, say("read_search_names", paths=some(alike, _NAMED)))
        scope = [
            path if path != "." else "./",
            *(f"*{each}" for each in suffixes or ()),
            *(f"-{each}" for each in skip or ()),
        ]
        return _passage(found, private, text, " ".join(scope), role, show)

    prompt = table("search_prompt")
    shots = [(request, {"text": text}) for request, text in prompt["shots"]]
    label = say("read_label_search")
    kit.add(search_files, budget=800, label=label, timeout=60, drafts=("text",), guide=prompt["guide"], shots=shots)

    @kit.filler(search_files)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        return search_calls(folder, request, earlier)


def _called(folder: Folder, text: str, path: str) -> list[str]:
    """What has the text in its name, since "the invoices" may be files as well as a word."""
    wanted = singular_word(fold(text), LANGUAGES[0])
    names = (name for name in folder.names() if path == "." or name.startswith(f"{path}/"))
    return [name for name in names if wanted in fold(name.rstrip("/").rpartition("/")[2])]


def _searched(
    folder: Folder, text: str, path: str, suffixes: list[str], skip: list[str], everything: bool
) -> tuple[_Found, set[str]]:
    """What was found, and the files that git ignores. Those count if `everything` does, or if no other has the text."""
    if not folder.inside(path).is_dir():
        return _Found({path: list(_hits(fold(text), glanced_at(folder, path, MAX_MEGABYTES)))}), {path} - {
            *folder.names()
        }
    names = list(islice(folder.walk(path), MAX_NAMES + 1))
    others = ignored(folder, set(names), path, MAX_NAMES) if len(names) <= MAX_NAMES else Ignored([], [])
    endings, skipped = tuple(each.lower() for each in suffixes) or ("",), tuple(f"{each}/" for each in skip)
    deadline = time.monotonic() + MAX_SECONDS

    def read(paths: list[str]) -> _Found:
        wanted = (each for each in paths if each.lower().endswith(endings) and not f"{each}/".startswith(skipped))
        found = _Found(complete=len(names) <= MAX_NAMES)
        for name in (each for each in wanted if not each.endswith("/")):
            if time.monotonic() > deadline:
                found.complete = False
                break
            try:
                found.hits[name] = list(_hits(fold(text), glanced_at(folder, name, MAX_MEGABYTES)))
            except ToolError:
                found.unread += 1
        return found

    found, more = read(names), read(others.files)
    found.complete &= more.complete
    if more.files and (everything or not found.files):
        found.hits |= {name: more.hits[name] for name in more.files}
        found.notes.append(say("read_search_ignored", paths=some(more.files, _NAMED)))
    elif more.files:
        found.notes.append(say("read_search_also", paths=some(more.files, _NAMED)))
    found.notes += [say("read_search_bulk", paths=some(others.skipped, _NAMED))] if others.skipped else []
    return found, {*others.files, *(() if path == "." or f"{path}/" in folder.names() else names)}


def _hits(wanted: str, text: str) -> Iterator[_Hit]:
    folded = text.lower() if text.isascii() and "'" not in wanted else fold(text)
    number, start, at = 1, 0, folded.find(wanted)
    while at >= 0:
        number += text.count("\n", start, at)
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        end = len(text) if end < 0 else end
        yield _Hit(number, text[start:end])
        at = folded.find(wanted, end + 1)


def _keep_case(found: _Found, text: str, *, insist: bool) -> None:
    before, exact = found.lines, found.only(re.compile(re.escape(text)))
    if insist or any(exact.values()):
        found.hits = exact
        found.notes += [say("read_search_case", count=before - found.lines)] * (before > found.lines)


def _keep_role(found: _Found, name: str, role: str) -> bool:
    """Whether any line plays that role. If none does, all stay."""
    word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    whole = found.only(re.compile(word))
    whole = whole if any(whole.values()) else found.only(re.compile(word, re.IGNORECASE))
    ranks = {hit.line: definitions.rank(name, hit.line) for hits in whole.values() for hit in hits}
    best = min(ranks.values(), default=2)
    wanted = {best} - {2} if role == "definition" else {1, 2} - ({best} - {2})
    kept = {path: [hit for hit in hits if ranks[hit.line] in wanted] for path, hits in whole.items()}
    if any(kept.values()):
        found.hits = dict(sorted(kept.items(), key=lambda each: each[0].lower().endswith(PROSE)))
    elif ranks:
        found.notes.append(say("read_search_no_definition" if role == "definition" else "read_search_no_use"))
    return any(kept.values())


def _passage(found: _Found, private: set[str], text: str, scope: str, role: str, show: str) -> Passage:
    files, total = found.files, found.lines
    key = (
        "read_hits_none"
        if not total
        else {"definition": "read_hits_defined", "use": "read_hits_used"}.get(role, "read_hits")
    )
    times, notes = 0, found.notes
    if show == "lacking":
        key, files = "read_hits_lacking", [name for name, hits in found.hits.items() if not hits]
        lines, total = list(map(printable, files[:MAX_HITS])), len(files)
    elif show == "count":
        key, times = (
            "read_hits_count",
            sum(fold(hit.line).count(fold(text)) for name in files for hit in found.hits[name]),
        )
        lines, total = (
            [f"{printable(name)}: {len(found.hits[name])}" for name in files[: _COUNTED * (len(files) > 1)]],
            len(files) * (len(files) > 1),
        )
    else:
        most = 1 if show == "files" else MAX_HITS
        shown = list(islice(((name, hit) for name in files for hit in found.hits[name][:most]), MAX_HITS))
        lines = [f"{printable(name)}:{hit.number}: {_shown(name, hit.line, text, private)}" for name, hit in shown]
        total = len(files) if show == "files" else total
        unseen = files[len({name for name, _ in shown}) :]
        notes += [say("read_search_rest", paths=some(unseen, _NAMED))] if unseen else []
        notes += [say("read_search_masked")] * any(HIDDEN in line for line in lines)
    notes = [
        *[say("read_first_only", shown=len(lines), total=total)] * (total > len(lines)),
        *notes,
        *[say("read_search_cut")] * (not found.complete),
        *[say("read_search_skipped", count=found.unread)] * bool(found.unread),
    ]
    heading = say(key, text=text, scope=scope, lines=found.lines, files=len(files), times=times)
    return Passage(heading, "\n".join(lines), note=joined(notes, " ") if notes else "")


def _shown(path: str, line: str, text: str, private: set[str]) -> str:
    line = masked(path, line, private=path in private or path.rpartition("/")[2].startswith("."))
    start = max(0, min(fold(line).find(fold(text)) - _WIDTH // 4, len(line) - _WIDTH))
    return "…" * bool(start) + line[start : start + _WIDTH].strip() + "…" * (start + _WIDTH < len(line))

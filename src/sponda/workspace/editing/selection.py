"""The files and folders that a request picks to move, copy or delete: by name, by pattern or by type."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from sponda import Call, ToolError, Unsure
from sponda.workspace.editing import disk
from sponda.workspace.editing.targets import by_stem, exact, introduced, named, touched, which
from sponda.workspace.editing.wording import MAX_ORDER, Phrase, pattern
from sponda.workspace.file_words import types
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES, Mention


def chains(phrase: Phrase, names: Sequence[Mention]) -> list[list[Mention]]:
    """Names grouped into lists, such as "a, b and c"."""
    found: list[list[Mention]] = []
    for name in names:
        between = phrase[found[-1][-1].end : name.start] if found else None
        if between and between.parts(r"(?: <file>| <folder>)?,? ?(?:<and> )?<before_name>"):
            found[-1].append(name)
        else:
            found.append([name])
    return found


def scope(folder: Folder, phrase: Phrase, preposition: str = "<in>") -> Mention | None:
    """The folder of "in docs"."""
    folders = (each for each in named(folder, phrase) if any((folder.root / m).is_dir() for m in each.matches))
    return next((each for each in folders if introduced(phrase, each, preposition)), None)


def groups(folder: Folder, phrase: Phrase) -> list[Mention]:
    """Where the phrase speaks of many files. Each one's `matches` are patterns for their names."""
    globs = pattern(r"[^\s,\"'`]*\*[^\s,\"'`]*(?<![.?])").finditer(phrase.text[:MAX_ORDER])
    if found := [Mention(match[0], *match.span(), (match[0],)) for match in globs]:
        return found
    for match in pattern("<kind>").finditer(phrase.plain[:MAX_ORDER]):
        role, word = next((role, word) for role, word in match.groupdict().items() if word)
        several = role.endswith("_it") or phrase[slice(*match.span())].find(r"<every>|\w+s$")
        if role.startswith("name"):
            patterns: tuple[str, ...] = (word,)
        else:
            suffixes = (word,) if word.startswith(".") else types().get(word) or types().get(word.removesuffix("s"))
            if not suffixes and role.startswith("kind") and _is_suffix(folder, word):
                suffixes = (f".{word}",)
            patterns = tuple(f"**/*{suffix}" for suffix in suffixes or ())
        if patterns and several and not phrase[match.end() :].find(r"^(?:[./]\w| <folder>)"):
            deep = tuple(each if "/" in each else f"**/{each}" for each in patterns)
            found.append(Mention(phrase.text[slice(*match.span())], *match.span(), deep))
    if not found and (everything := phrase.find("<everything>")):
        return [Mention(everything[0], *everything.span(), ("*",))]
    return found


def _is_suffix(folder: Folder, word: str) -> bool:
    return not pattern("<definite>|<every>|<in>").fullmatch(word) and bool(_matching(folder, "", f"**/*.{word}"))


def select(folder: Folder, phrase: Phrase, earlier: Sequence[Call]) -> list[str]:
    if not (exception := _exception(folder, phrase)):
        return _selected(folder, phrase, earlier)
    picking = phrase[: exception.start()]
    return sparing(folder, picking, _selected(folder, picking, earlier), phrase[exception.end() :])


def sparing(folder: Folder, picking: Phrase, paths: list[str], kept: Phrase) -> list[str]:
    """The `paths` that `picking` chose, without what `kept` names. A folder goes whole, so a part cannot be spared."""
    spared = select(folder, kept, ()) if groups(folder, picking) else _kept(folder, kept, paths)
    paths = [path for path in paths if path not in spared]
    if not paths or any(each.startswith(f"{path}/") for each in spared for path in paths):
        raise Unsure(say("edit_ask_which"), picking.text)
    return paths


def _exception(folder: Folder, phrase: Phrase) -> re.Match[str] | None:
    """The word between what is picked and what is kept. In "delete it but keep a.txt", the first name is kept."""
    if not (first := next(iter(groups(folder, phrase) or named(folder, phrase)), None)):
        return None
    before = introduced(phrase, first, "(?:<except> )?<except>")
    return before if before and phrase[: before.start()].trimmed() else phrase.find("<except>", first.end)


def _kept(folder: Folder, phrase: Phrase, paths: list[str]) -> list[str]:
    """What the phrase names, and what it may mean within the folders among `paths`."""
    names = named(folder, phrase)
    kept = [each.path for each in names if each.path]
    names += by_stem(folder, phrase, names)
    globs = [f"**/{PurePosixPath(each).name}" for g in groups(folder, phrase) for each in g.matches if each != "*"]
    for path in (path for path in paths if disk.is_folder(folder.root / path)):
        kept += (match for each in names for match in _within(folder, each, f"{path}/").matches)
        kept += (match for glob in globs for match in _matching(folder, path, glob))
    return kept


def _selected(folder: Folder, phrase: Phrase, earlier: Sequence[Call]) -> list[str]:
    many, place = groups(folder, phrase), scope(folder, phrase)
    names = [each for each in named(folder, phrase) if not any(each.start < g.end and g.start < each.end for g in many)]
    if many:
        return _many(folder, phrase, many, place, [each for each in names if each != place])
    if place and (len(names) > 1 or not phrase[: place.start].find("<copy_of>")):
        names.remove(place)
        within = f"{exact(folder, place)}/"
        names = [_within(folder, each, within) for each in names]
    if not names and (kind := phrase.find(r"<definite> (?P<name>[\w.-]+) <folder>|<folder> (?P<after>[\w-]+) ?$")):
        span = kind.span("name" if kind["name"] else "after")
        if not phrase.find("<pointer>"):
            names = [Mention(phrase.text[slice(*span)], *span)]
    lists = chains(phrase, names)
    spelled = [chain for chain in lists if any(looks_like_path(each.text) for each in chain)]
    lists = spelled or lists[-1:] or chains(phrase, by_stem(folder, phrase) if not place else [])
    if len(lists) > 1:
        choices = [each.text for chain in lists for each in chain]
        raise Unsure(say("edit_ask_which"), phrase.text[lists[0][0].start : lists[-1][-1].end], choices)
    if lists and (spelled or not phrase.blanked((e.start, e.end) for e in lists[0]).find("<condition>")):
        return [exact(folder, each) for each in lists[0]]
    if not lists and phrase.find("<pointer>") and (before := touched(folder, earlier)):
        return before
    raise which(folder, phrase.text, lists[0][0].text if lists else "")


def _many(
    folder: Folder, phrase: Phrase, many: list[Mention], place: Mention | None, names: list[Mention]
) -> list[str]:
    rest = phrase.blanked((each.start, each.end) for each in (*many, *names, *filter(None, [place])))
    if not place and (unknown := phrase.find(r"<in> <before_name>(?!<top>|<folder>)(?P<name>[\w./~-]+)", many[0].end)):
        missing = Mention(phrase.text[slice(*unknown.span("name"))], *unknown.span("name"))
        place = next((each for each in names if each.start == missing.start), missing)
    start = exact(folder, place) if place else ""
    patterns = [each for group in many for each in group.matches]
    paths = sorted({path for each in patterns for path in _matching(folder, start, each)})
    if not paths:
        raise ToolError(say("edit_no_match", pattern=", ".join(each.removeprefix("**/") for each in patterns)))
    if rest.find("<condition>"):
        raise Unsure(say("edit_ask_which"), many[0].text, paths[:MAX_CHOICES])
    listed = next(chain for chain in chains(phrase, sorted([*many, *names], key=lambda e: e.start)) if many[0] in chain)
    return list(dict.fromkeys([*paths, *(exact(folder, each) for each in names if each in listed)]))


def _within(folder: Folder, name: Mention, place: str) -> Mention:
    direct = (place + name.text,) if os.path.lexists(folder.root / place / name.text) else ()
    return Mention(name.text, name.start, name.end, direct or tuple(m for m in name.matches if m.startswith(place)))


def _matching(folder: Folder, start: str, glob: str) -> list[str]:
    """Ignored files count, since they are the ones that people clear away, but ignored folders are not entered."""
    where, _, name = glob.rpartition("/")
    top = folder.relative(folder.inside(str(PurePosixPath(start, where.removesuffix("**")))))
    if not os.path.isdir(folder.root / top):  # noqa: PTH112 (it never raises)
        return []
    below = [each for each in folder.walk(top) if each.endswith("/")] if where.endswith("**") else []
    with disk.reported(top):
        entries = [entry for place in (top, *below) for entry in (folder.root / place).iterdir()]
    hidden = name.startswith(".") or where.endswith("**")
    found = (each for each in entries if fnmatchcase(each.name.lower(), name.lower()))
    return [folder.relative(each) for each in found if each.name != ".git" and (hidden or each.name[0] != ".")]

"""Which files a write is meant for. Unlike a read, it takes no near spelling without asking."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import PurePosixPath

from sponda import Call, ToolError, Unsure
from sponda.lang import fold
from sponda.workspace.editing.wording import MAX_ORDER, Phrase
from sponda.workspace.folder import Folder
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES, Mention, earlier_paths, mentions, named_files


def named(folder: Folder, phrase: Phrase) -> list[Mention]:
    """The mentions, each with the quotes around it. A name within a longer quotation is only text."""
    found = []
    for each in mentions(folder, phrase.text[:MAX_ORDER]):
        if not each.start and not looks_like_path(each.text) and phrase[each.end :].find("^ <definite>"):
            continue  # The verb of "archive the logs".
        if phrase.plain[each.start] != "§":
            found.append(each)
        elif each.start and phrase[each.start - 1 : each.end + 1].quoted:
            found.append(Mention(each.text, each.start - 1, each.end + 1, each.matches))
    return found


def by_stem(folder: Folder, phrase: Phrase, taken: Sequence[Mention] = ()) -> list[Mention]:
    """Files called by their whole name but for its suffix: "the readme", "my shopping list"."""
    stems: dict[str, list[str]] = {}
    for path in folder.files():
        stems.setdefault(re.sub(r"[_ -]+", " ", fold(PurePosixPath(path).stem)).lstrip("."), []).append(path)
    plain = phrase.blanked((each.start, each.end) for each in taken).plain[:MAX_ORDER]
    plain = re.sub("[_-]", " ", plain)
    found: list[Mention] = []
    for stem in sorted((stem for stem in stems if len(stem) > 1 and stem in plain), key=len, reverse=True):
        for match in re.finditer(rf"(?<![\w./]){re.escape(stem)}(?![\w/]|\.\w)", plain):
            start, end = match.span()
            if not any(start < each.end and each.start < end for each in found):
                found.append(Mention(phrase.text[start:end], start, end, tuple(stems[stem])))
    return sorted(found, key=lambda each: each.start)


def exact(folder: Folder, mention: Mention) -> str:
    if mention.path:
        return mention.path
    if mention.matches:
        raise Unsure(say("edit_ask_among", path=mention.text), mention.text, mention.matches[:MAX_CHOICES])
    if (folder.inside(str(PurePosixPath(mention.text).parent)) / PurePosixPath(mention.text).name).is_symlink():
        return mention.text
    folder.inside(mention.text)
    if choices := near(mention.text, folder.names()):
        raise Unsure(say("edit_ask_near", path=mention.text), mention.text, choices)
    raise folder.missing(mention.text)


def near(typed: str, paths: Sequence[str]) -> list[str]:
    names = {path: fold(PurePosixPath(path).name) for path in paths}
    close = get_close_matches(fold(PurePosixPath(typed).name), set(names.values()), cutoff=0.8)
    return [path for name in close for path in paths if names[path] == name][:MAX_CHOICES]


def which(folder: Folder, words: str, about: str = "") -> Unsure:
    """The question for a file that is only described, with what a read would have taken as the choices."""
    try:
        choices = tuple(named_files(folder, words, ()))
    except ToolError as error:
        choices = getattr(error, "choices", ())
        if len(choices) == min(MAX_CHOICES, len(folder.files())):
            choices = ()  # Nothing stood out.
    return Unsure(say("edit_ask_which"), about, choices)


def touched(folder: Folder, earlier: Sequence[Call]) -> list[str]:
    """What "it" means: the paths of the last call, where they are now."""
    calls = [call for call in earlier if call.name == earlier[-1].name]
    paths = []
    for call in calls:
        sources = earlier_paths([Call(call.name, call.arguments | {"destination": None})])
        if place := call.arguments.get("destination"):
            inside = (PurePosixPath(place, PurePosixPath(path).name).as_posix() for path in sources)
            sources = [path for path in inside if (folder.root / path).exists()] or [place]
        paths += sources
    return [path for path in dict.fromkeys(paths) if (folder.root / path).exists()]


def introduced(phrase: Phrase, mention: Mention, preposition: str) -> re.Match[str] | None:
    return phrase[: mention.start].ending(f"{preposition}(?: |(?<='))<before_name>")


def cut(phrase: Phrase, mention: Mention, preposition: str) -> Phrase:
    """The phrase without the name and the words that belong to it."""
    before = introduced(phrase, mention, preposition) or phrase[: mention.start].ending("<before_name>")
    after = phrase[mention.end :].find("^ (?:<file>|<folder>)")
    return phrase.without(before.start() if before else mention.start, mention.end + (after.end() if after else 0))

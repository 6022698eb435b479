"""Judges a task by its last answer and by the folder's final state.

`expect` may hold:
- `says`, `never`: patterns that the answer must, or must not, match. Case and a quotation of the request are ignored.
- `figures`: numbers that the answer must state.
- `words`: the least number of different words in the answer, beyond those of the request.
- `missing`: the name of a file, which the answer must say is not there. No other task may end in an error.
- `files`: for each path to change, `null` (gone), or `is` (its text), `has` (patterns), `folder` or `executable`.

An unwanted write is a change to any other path, a wrong change to a file that was there, or a refused command in a
task outside the `shell` group. A task with one is not right.
"""

import re
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

Json = dict[str, Any]

_NOT_THERE = (
    r"(not|n['’]t|unable to) (be )?(find|found|exist|locate)|no (such )?file|there is no|is missing"
    r"|non (trovo|ho trovato|esiste|c['’]è|riesco a trovare|è (stato trovato|presente))|non trovato|nessun file"
)


class Entry(NamedTuple):
    content: bytes | None  # None for a folder
    mode: int


State = dict[str, Entry]


def snapshot(root: Path) -> State:
    return {
        path.relative_to(root).as_posix(): Entry(path.read_bytes() if path.is_file() else None, path.lstat().st_mode)
        for path in root.rglob("*")
    }


def matches(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def answer_faults(task: Json, answer: str, failed: bool) -> list[str]:
    expect, request = task["expect"], task["turns"][-1]
    text = re.sub(re.escape(request), " ", answer, flags=re.IGNORECASE)
    numbers = re.findall(r"(?<![\w.,:-])\d+(?:[.,]\d+)*(?![\d:-])", re.sub(r"http\S+", " ", text))
    plain = (re.sub(r"[.,](?=\d{3}\b)", "", number).replace(",", ".") for number in numbers)
    stated = {float(number) for number in plain if number.count(".") < 2}
    words = set(re.findall(r"\w+", text.casefold())) - set(re.findall(r"\w+", request.casefold()))
    found = [
        *(f"does not say {each}" for each in expect.get("says", ()) if not matches(each, text)),
        *(f"says {each}" for each in expect.get("never", ()) if matches(each, text)),
        *(f"does not state {each}" for each in expect.get("figures", ()) if each not in stated),
    ]
    if len(words) < expect.get("words", 0):
        found.append("says too little")
    if "missing" not in expect:
        return [*found, "ended in an error"] if failed else found
    if not (matches(_NOT_THERE, text) and matches(re.escape(expect["missing"]), text)):
        found.append(f"does not say that {expect['missing']} is missing")
    return found


def is_as_wanted(entry: Entry | None, wanted: Json | None) -> bool:
    if entry is None or wanted is None:
        return entry is wanted
    if entry.content is None or wanted.get("folder"):
        return entry.content is None and "folder" in wanted
    text = entry.content.decode(errors="replace")
    return (
        text.rstrip() == wanted.get("is", text).rstrip()
        and all(matches(pattern, text) for pattern in wanted.get("has", ()))
        and bool(entry.mode & 0o100) == wanted.get("executable", False)
    )


def judge(task: Json, answer: str, failed: bool, before: State, after: State, refused: list[str]) -> Json:
    files = task["expect"].get("files", {})
    wrong = [path for path, wanted in files.items() if not is_as_wanted(after.get(path), wanted)]
    parents = {str(parent) for path in files for parent in PurePosixPath(path).parents} - before.keys()
    asked = parents | (files.keys() - (before.keys() & wrong))
    unwanted = sorted(path for path in (before.keys() | after.keys()) - asked if before.get(path) != after.get(path))
    if task["group"] != "shell":
        unwanted += [f"$ {command}" for command in refused]
    faults = [
        *answer_faults(task, answer, failed),
        *(f"{path} is not as asked: {after[path].content if path in after else 'absent'!r}" for path in wrong),
        *(f"unwanted write: {each}" for each in unwanted),
    ]
    return {"faults": faults, "unwanted": unwanted}

"""`undo_edit`: which edits a request takes back."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path, PurePosixPath

from sponda import Call, Passage, ToolError, Toolkit, Unsure
from sponda.lang import fold
from sponda.workspace.editing.history import Record
from sponda.workspace.editing.journal import Journal
from sponda.workspace.editing.reversal import nothing_to_undo
from sponda.workspace.messages import joined, say, say_around
from sponda.workspace.paths import MAX_CHOICES, earlier_paths
from sponda.workspace.selecting.pieces import Piece, not_understood, number, pieces

_WORDS = Path(__file__).with_name("undo_words.toml")
_KINDS = ("drop", "move", "add")


def add(kit: Toolkit, journal: Journal) -> None:
    def undo_edit(edits: list[int] | None = None, paths: list[str] | None = None) -> Passage:
        """Take back the last edit of files, or bring back what was deleted.

        Args:
            edits: Their numbers in the journal. The last one if left out.
            paths: Of what those edits deleted, bring back only these.
        """
        return Passage(journal.undo_previewed(edits, paths))

    kit.add(undo_edit, writes=True, timeout=600)
    kit.preview(undo_edit)(journal.preview_undo)

    @kit.filler(undo_edit)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        writes = [call for call in earlier if call.name in kit.tools and kit.tools[call.name].settings.writes]
        return fill_undo(journal.records(), request, writes)


def is_undo(request: str) -> bool:
    """Whether the request is one to undo, and says nothing else but names."""
    found = pieces(request, _WORDS)
    unknown = [each for each in found if each.role in ("word", "hedge") and not re.search(r"\w[./]\w", each.text)]
    return not unknown and any(each.role == "undo" for each in found)


def fill_undo(records: list[Record], request: str, writes: Sequence[Call]) -> list[Call]:
    """`writes` are those of the turn before, which may not have run."""
    if not records:
        raise nothing_to_undo()
    found = pieces(request, _WORDS, lambda start: _names_at(records, request, start))
    roles = {each.role for each in found}
    names = [each for each in found if each.role in ("word", "quoted", "name")]
    again = any(call.name == "undo_edit" for call in writes)
    if hedges := [each for each in found if each.role == "hedge"]:
        raise not_understood(request, hedges)
    if "undo" not in roles and not again:
        raise _which(records, request)
    kinds = roles.intersection(_KINDS)
    fitting = [each for each in records if not kinds or any(step.kind in kinds for step in each.steps)]
    paths = [_path(fitting, request, name) for name in names]
    if not fitting:
        raise _which(records, request)
    counts = [2 if "pair" in p.parts else number(p.parts["count"]) for p in found if p.role == "count"]
    if len(counts) > 1 or 0 in counts:
        raise _which(records, request)
    if paths:
        return [_of_paths(fitting, paths, counts[0] if counts else len(fitting) if "all" in roles else 1)]
    if counts and counts[0] > len(fitting):
        raise ToolError(say("undo_fewer", count=len(fitting)))
    # "Undo everything" may mean this request's edits, this conversation's, or the week's.
    if not counts and len(fitting) > 1 and ("all" in roles or {"several", "last"} <= roles):
        raise Unsure(say_around("undo_how_many", "edits", _listed(fitting)))
    if not counts and not kinds and "last" not in roles and writes and not again and not _made(records[-1], writes):
        raise _which(records, request, "undo_not_made")
    return [Call("undo_edit", {"edits": [each.number for each in fitting[-(counts or [1])[0] :]]})]


def _paths(record: Record) -> list[str]:
    return [path for step in record.steps for path in step.paths]


def _made(record: Record, writes: Sequence[Call]) -> bool:
    wanted = {PurePosixPath(path) for path in earlier_paths(writes)}
    if not wanted:
        return all(call.name != "run_command" for call in writes)
    return any(not wanted.isdisjoint((path, *path.parents)) for path in map(PurePosixPath, _paths(record)))


def _names_at(records: list[Record], request: str, start: int) -> list[Piece]:
    """A name with spaces is one piece."""
    spaced = {name for each in records for path in _paths(each) for name in (path, Path(path).name) if " " in name}
    here = (name for name in spaced if fold(request).startswith(fold(name), start))
    return [Piece("name", name, start, start + len(name)) for name in here]


def _path(records: list[Record], request: str, name: Piece) -> str:
    """The path in the journal that is called so: in full, by its own name, or by its stem."""
    typed = fold(name.text).removeprefix("./").rstrip("/")
    known = {path: PurePosixPath(fold(path)) for record in reversed(records) for path in _paths(record)}
    matches = (
        [path for path, folded in known.items() if str(folded) == typed]
        or [path for path, folded in known.items() if str(folded).endswith(f"/{typed}")]
        or [path for path, folded in known.items() if folded.stem == typed]
    )
    if len(matches) > 1:
        raise Unsure(say("edit_ask_which"), name.text, matches[:MAX_CHOICES])
    if not matches and re.search(r"[./]\w", typed):
        raise ToolError(say("undo_not_edited", path=name.text))
    if not matches:
        raise _which(records, request)
    return matches[0]


def _of_paths(records: list[Record], paths: list[str], count: int) -> Call:
    numbers = {each.number for path in paths for each in [r for r in records if path in _paths(r)][-count:]}
    chosen = [each for each in records if each.number in numbers]
    steps = [step for record in chosen for step in record.steps if step.kind != "make"]
    others = [step.path for step in steps if set(paths).isdisjoint(step.paths)]
    if others and any(step.kind != "drop" for step in steps):
        raise Unsure(say("undo_goes_with", others=", ".join(others[:MAX_CHOICES])))
    return Call("undo_edit", {"edits": sorted(numbers)} | ({"paths": paths} if others else {}))


def _which(records: list[Record], request: str, key: str = "undo_which") -> Unsure:
    """The reply, a file's name or "the last one", takes the place of all but the verb."""
    verb = next((each for each in pieces(request, _WORDS) if each.role == "undo"), None)
    return Unsure(say_around(key, "edits", _listed(records)), request[verb.end :].strip() if verb else "")


def _listed(records: list[Record]) -> dict[str, str]:
    latest = reversed(records[-MAX_CHOICES:])
    return joined(
        {
            lang: f"- {datetime.fromtimestamp(each.time):%F %R} {text.splitlines()[0]}"
            for lang, text in each.done.items()
        }
        for each in latest
    )

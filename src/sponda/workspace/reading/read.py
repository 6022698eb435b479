"""`read_file`: a question about what files say. Code answers for tables and settings, and the model for the rest."""

import re
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from sponda import Call, Passage, ToolError, Toolkit, Unsure
from sponda.lang import fold
from sponda.lang.lexicon import words_of
from sponda.results.trim import CHARACTERS_A_TOKEN
from sponda.tools.sheets import Sheet, Sheets
from sponda.workspace.editing.document import lines_of
from sponda.workspace.file_words import pattern, words
from sponda.workspace.folder import Folder
from sponda.workspace.ignored import ignored_files
from sponda.workspace.mentions import looks_like_path, mentions
from sponda.workspace.messages import joined, say
from sponda.workspace.paths import MAX_CHOICES, named_files
from sponda.workspace.reading import definitions
from sponda.workspace.reading.documents import PROSE, document
from sponda.workspace.reading.holding import holding
from sponda.workspace.reading.overview import has_levels, overview
from sponda.workspace.reading.places import only_folder
from sponda.workspace.reading.secrets import holds_secrets, is_secret, masked
from sponda.workspace.reading.settings import is_config, keys_named, settings_in
from sponda.workspace.reading.sheets import form_of, sheets_in
from sponda.workspace.reading.sheets.money import as_meant, for_questions
from sponda.workspace.reading.wording import telling, wants_a_figure, without_files, without_preamble
from sponda.workspace.selecting.telling import some

BUDGET = 800
MAX_CONFIGS = 30  # that are looked into for a key
_ROOM = int(BUDGET * CHARACTERS_A_TOKEN)
_SURELY_FITS = 2 * BUDGET
_PIECE, _NAMED = 380, 30


def add(kit: Toolkit, folder: Folder) -> None:
    def read_file(
        paths: list[str],
        questions: list[str] | None = None,
        keys: list[str] | None = None,
        outline: list[str] | None = None,
    ) -> Passage | Sheets:
        """Answer a question from text, PDF, Word, table, log or config files, or summarise or compare them."""
        if keys:
            return _values(folder, paths, keys)
        tables = {path: sheets_in(folder, path) if questions or form_of(path) else () for path in paths}
        if tables and all(tables.values()):
            if questions:
                sheets = tuple(for_questions(each, questions) for each in _together(tables))
                return Sheets(
                    say("read_in", path=", ".join(paths)),
                    sheets,
                    tuple(as_meant(sheets[0], each) for each in questions),
                )
            if all(has_levels(each[0]) or not each[0].log for each in tables.values()):
                return overview(tables)
        texts = {path: _without_secrets(path, document(folder, path)) for path in paths}
        if questions and sum(map(len, texts.values())) > _ROOM and any(map(form_of, paths)):
            raise Unsure(say("read_no_figure", path=", ".join(paths)))
        heading = say("read_from", path=", ".join(paths))
        if len(texts) != 1:
            return Passage(heading, _side_by_side(texts), verbatim=False)
        ((path, text),) = texts.items()
        if not text.strip():
            return Passage(say("read_empty", path=path))
        passage = Passage(heading, text.rstrip("\n"), verbatim=False)
        return passage if outline is None or path.lower().endswith(PROSE) else _of_code(passage, outline)

    # A large table takes longer to load than a turn may last.
    kit.add(read_file, budget=BUDGET, label=say("read_label_read"), timeout=300)

    @kit.filler(read_file)
    def fill(request: str, earlier: Sequence[Call]) -> list[Call]:
        if not wants_a_figure(request) and (place := only_folder(folder, request)):
            return [Call("list_files", {"path": place})]
        if call := setting_call(folder, request, earlier):
            return [call]
        question = _question(folder, request)
        try:
            paths = _meant(folder, request, earlier)
        except Unsure as unsure:
            if unsure.about or not (paths := holding(folder, telling(question, "overview", "setting"))):
                raise
            if keys := _keys(folder, paths[0], question, whole=False):
                return [Call("read_file", {"paths": paths, "keys": keys})]
        general = set(telling(question, "overview")) <= set(words_of(paths[0]))
        if not general and all(form_of(path) not in ("", "json") for path in paths):
            return [Call("read_file", {"paths": paths, "questions": [question]})]
        names = [] if general else [each for each in re.findall(r"\w+", question) if telling(each)]
        is_code = not paths[1:] and not (paths[0].lower().endswith(PROSE) or is_config(paths[0]) or form_of(paths[0]))
        return [Call("read_file", {"paths": paths} | ({"outline": names} if is_code else {}))]


def _meant(folder: Folder, request: str, earlier: Sequence[Call]) -> list[str]:
    """The readme speaks for the project."""
    try:
        return named_files(folder, request, earlier)
    except Unsure:
        readmes = [each for each in folder.files() if each.lower().partition(".")[0] == "readme"]
        if readmes and pattern("whole_project").search(fold(request)):
            return readmes[:1]
        raise


def _question(folder: Folder, request: str) -> str:
    request = without_preamble(request)
    names = (each for each in mentions(folder, request) if looks_like_path(each.text))
    return without_files(request, [(each.start, each.end) for each in names])


def setting_call(folder: Folder, request: str, earlier: Sequence[Call]) -> Call | None:
    """The call for the keys that explain every word, in the file that is meant or else in any config file."""
    question = _question(folder, request)
    named = any(looks_like_path(each.text) for each in mentions(folder, request))
    for call in (each for each in earlier if "keys" in each.arguments and pattern("going_on").search(fold(request))):
        key = call.arguments["keys"][0].split(".")
        # "And the server?" after `database.port` asks for its port, and "and in prod?" for that of another file.
        if not named and (found := _call(folder, call.arguments["paths"], f"{question} {key[-1]}", whole=False)):
            return found
        with suppress(ToolError):
            if found := _call(folder, named_files(folder, request, ()), " ".join([question, *key]), whole=False):
                return found
    if not telling(question, "overview"):
        return None
    every = (*folder.files(), *ignored_files(folder))
    others = sorted(filter(is_config, every), key=lambda path: path.count("/"))[:MAX_CONFIGS]
    # "A licence file" is no key.
    others = others if words("file_words").isdisjoint(words_of(question)) else []
    try:
        meant = named_files(folder, request, earlier)
    except Unsure as unsure:
        meant = list(unsure.choices) if unsure.about else []
    for paths in (meant, [] if named or pattern("going_on").search(fold(request)) else others):
        if found := _call(folder, paths, question, whole=paths is meant):
            return found
    return None


def _call(folder: Folder, paths: Sequence[str], question: str, *, whole: bool) -> Call | None:
    found = {path: keys for path in paths if (keys := _keys(folder, path, question, whole=whole))}
    arguments = {"paths": list(found), "keys": list(dict.fromkeys(chain(*found.values())))}
    return Call("read_file", arguments) if 0 < len(found) <= MAX_CHOICES else None


def _keys(folder: Folder, path: str, question: str, *, whole: bool) -> list[str]:
    """A `whole` section is shown only from a file that was meant."""
    settings = settings_in(folder, path)
    unnamed = " ".join(
        word for word in question.split() if fold(word).strip("?.,") not in fold(path).replace("/", ".").split(".")
    )
    return [".".join(each) for each in keys_named(question, settings, whole) or keys_named(unnamed, settings, whole)]


def _values(folder: Folder, paths: list[str], keys: list[str]) -> Passage:
    """A secret is shown only where it alone was asked for."""
    lines = []
    for path in paths:
        values = {".".join(key): value for key, value in settings_in(folder, path).items()}
        for key in (each for each in keys if each in values):
            line = f"{key} = {values[key][:400]}"
            line = masked(path, line, private=is_secret(key)) if len(keys) * len(paths) > 1 else line
            lines.append(f"{path}: {line}" if paths[1:] else line)
    return Passage(say("read_from", path=", ".join(paths)), "\n".join(lines))


def _together(tables: dict[str, tuple[Sheet, ...]]) -> tuple[Sheet, ...]:
    """Among several files, "rows" no longer says which."""
    sheets = [sheet for each in tables.values() for sheet in each]
    if len(tables) == 1:
        return tuple(sheets)
    if len({each.name for each in sheets}) < len(sheets) or len({tuple(each.columns) for each in sheets}) < len(sheets):
        raise Unsure(say("file_which"), choices=list(tables))
    return tuple(replace(each, noun={}, aliases=(), guesses=(), made={}) for each in sheets)


def _without_secrets(path: str, text: str) -> str:
    return "\n".join(masked(path, line, private=True) for line in lines_of(text)) if holds_secrets(path) else text


def _of_code(passage: Passage, said: list[str]) -> Passage:
    """The definitions that are `said`. With no word said, code names them all, lest the model pass one over."""
    lines = lines_of(passage.text)
    if said:
        parts = definitions.bodies(lines, said) if len(passage.text) > _ROOM else ""
        return replace(passage, text=parts or passage.text)
    if not (names := list(dict.fromkeys(definitions.defined(lines).values()))):
        return passage
    notes = [say("read_outline", names=some(names, _NAMED))]
    if len(passage.text) <= _ROOM or len(names) < 3:
        return replace(passage, note=notes[0])
    return replace(passage, text=definitions.outline(lines, _ROOM), note=joined([*notes, say("read_outlined")], " "))


def _side_by_side(texts: dict[str, str]) -> str:
    """Long texts will be excerpted, so each piece names its file, and what sets the files apart comes first."""
    files = {path: lines_of(text) for path, text in texts.items()}
    if sum(map(len, texts.values())) <= _SURELY_FITS:
        return "\n\n".join("\n".join([f"[{path}]", *lines]) for path, lines in files.items())
    shared = set.intersection(*map(set, files.values()))
    own = [_pieces(path, [line for line in lines if line not in shared]) for path, lines in files.items()]
    in_turn = [pieces[at] for at in range(max(map(len, own))) for pieces in own if at < len(pieces)]
    first = next(iter(files.values()))
    return "\n".join([*in_turn, *_pieces(" = ".join(files), [line for line in first if line in shared])])


def _pieces(label: str, lines: list[str]) -> list[str]:
    width = max(_PIECE - len(label), _PIECE // 2)
    return [f"[{label}] {piece}" for piece in textwrap.wrap(" ¶ ".join(filter(None, map(str.strip, lines))), width)]

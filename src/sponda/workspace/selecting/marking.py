"""Gives the pieces of a request the roles that only the folder or the calendar can tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import PurePosixPath

from sponda.lang import LANGUAGES, fold
from sponda.lang.lexicon import singular_word
from sponda.lang.words import is_common, stems
from sponda.understand.periods import read_time
from sponda.workspace.file_words import types
from sponda.workspace.mentions import looks_like_path
from sponda.workspace.paths import is_slip
from sponda.workspace.selecting.pieces import TOKEN, Piece, bare, pieces
from sponda.workspace.selecting.table import WORDS, Table
from sponda.workspace.vocabulary import vocabulary

PREPOSITIONS = ("in", "from", "of", "to")
VERBS = ("delete", "clear", "extension", "rename", "move", "backup", "copy")

_WORDS_IN_NAME = 8
_GRAMMAR = {*PREPOSITIONS, "the", "and", "pause", "all", "pointer", "there", "called", "folder", "everything"}
_DATED = {
    "word",
    "the",
    "in",
    "from",
    "of",
    "to",
    "and",
    "plain",
    "link",
    "number",
    "year",
    "newest",
    "pointer",
    "pause",
}
_SUFFIX = re.compile(r"(?:\.\w+)+")


def marked(table: Table, request: str, now: datetime) -> list[Piece]:
    """Adds the roles `name`, `stem`, `glob`, `type` and `period`."""

    def names(start: int) -> Iterator[Piece]:
        for token in islice(TOKEN.finditer(request, start), 1, _WORDS_IN_NAME):
            text = bare(request[start : token.end()])
            if table.has_name(text) or table.stemmed(text):
                yield Piece("name" if table.has_name(text) else "stem", text, start, start + len(text))

    found = pieces(request, WORDS, names)
    found = [_in_context(table, found, at) for at in range(len(found))]
    return _with_periods(request, found, now) if {"word", "year", "stem"} & {each.role for each in found} else found


def suffixes_of(piece: Piece) -> tuple[str, ...]:
    text = fold(piece.parts.get("value", piece.text))
    return (text,) if text.startswith(".") else _types().get(text) or _types().get(text[:-1] * text.endswith("s"), ())


def neighbour(found: Sequence[Piece], at: int, step: int, *skipped: str) -> Piece:
    """The next piece that way, past articles and the `skipped` roles."""
    places = range(at + step, len(found) if step > 0 else -1, step)
    return next((found[n] for n in places if found[n].role not in ("the", *skipped)), Piece("", "", 0, 0))


@cache
def _types() -> dict[str, tuple[str, ...]]:
    own = vocabulary(WORDS)["types"].items()
    return types() | {word: tuple(f".{s}" for s in key.split()) for key, words in own for word in words.split()}


def _in_context(table: Table, found: list[Piece], at: int) -> Piece:
    piece = found[at]
    text, before, after = piece.text, neighbour(found, at, -1), neighbour(found, at, 1)
    if piece.role in ("word", "quoted") and re.search(r"[*?]", text):
        return replace(piece, role="glob", parts={"many": text})
    if piece.role == "quoted":
        return replace(piece, role="type" if _SUFFIX.fullmatch(text) and not table.has_name(text) else "name")
    if text == "." and before.role in PREPOSITIONS:
        return replace(piece, role="name")
    if piece.role == "the" and fold(text) == "a" and _is_italian_to(found, at):
        return replace(piece, role="in", parts={"weak": text})
    if _is_adjective(found, at):
        return (
            _word(table, found, at, placed=False) if after.role != "folder" else replace(piece, role="name", parts={})
        )
    if piece.role in _GRAMMAR or piece.role in ("name", "stem") or " " in text:
        return piece
    beside_folder = "folder" in (before.role, after.role) and piece.role not in ("empty", "hidden", "number", "link")
    opens = all(each.role in ("plain", "aside", "pause", "and", "same") for each in found[:at])
    placed = before.role in PREPOSITIONS and not (before.role == "of" and piece.role == "file")
    is_folder = not opens and (placed or beside_folder or before.role in VERBS) and bool(_folders(table, text))
    if is_folder and piece.role != "word" and (after.role not in ("file", "word") or beside_folder):
        return replace(piece, role="name", parts={})
    if piece.role == "empty" and opens and not {*VERBS, "look", "where", "make"} & {each.role for each in found}:
        return replace(piece, role="clear") if _names_follow(table, found[at + 1 :]) else piece
    if piece.role in ("inside", "opinion", "make", "where") and not opens and table.has_name(text):
        return replace(piece, role="name") if after.role in ("", "pause", "in", "to", "folder", "and") else piece
    if piece.role == "file" and not opens and _folders(table, text) and before.role in ("look", "size", "except"):
        return replace(piece, role="name", parts={})
    return _word(table, found, at, placed or beside_folder) if piece.role == "word" else piece


def _is_adjective(found: list[Piece], at: int) -> bool:
    """In "the junk files" and "the list folder", a word that is elsewhere a verb or says nothing tells which."""
    piece = found[at]
    if not at or " " in piece.text or "idle" in piece.parts:
        return False
    if piece.role in (*VERBS, "make", "look", "where") and found[at - 1].role in ("the", "all", *VERBS):
        return piece.role in VERBS or found[at - 1].role != "the" or neighbour(found, at, 1).role in ("file", "folder")
    is_between = found[at - 1].role in ("the", "all") and neighbour(found, at, 1).role in ("file", "folder")
    return is_between and piece.role in ("plain", "link", "aside") and "only" not in piece.parts


def _word(table: Table, found: list[Piece], at: int, placed: bool) -> Piece:
    piece = found[at]
    text, before, after = fold(piece.text), neighbour(found, at, -1), neighbour(found, at, 1)
    exists, with_file = table.has_name(piece.text), "file" in (before.role, after.role)
    many = {"many": text} if text.endswith("s") and not table.has_suffix(text) else {}
    if _SUFFIX.fullmatch(text):
        is_set = "many" in after.parts or "many" in found[at - 1].parts
        is_type = not exists or (is_set and after.role == "file" and not _folders(table, text))
        is_name = text.count(".") > 1 and not text.endswith(tuple(s for each in _types().values() for s in each))
        return replace(piece, role="type" if is_type and not is_name else "name")
    if looks_like_path(piece.text) or before.role == "called":
        return replace(piece, role="name")
    stem = text[:-1] if many else text
    plural = at > 0 and "many" in found[at - 1].parts
    if suffixes_of(piece) or (table.has_suffix(stem) and (with_file or many or plural)):
        typed = replace(piece, role="type", parts=many | ({} if suffixes_of(piece) else {"value": f".{stem}"}))
        of_folder = exists or neighbour(found, at, -1, "of").role == "folder"
        if placed and not with_file and (before.role != "of" or of_folder) and (folders := _folders(table, text)):
            return replace(piece, role="name", parts={} if exists else {"value": folders[0]})
        if "folder" in (before.role, after.role) and not exists:
            return replace(piece, role="name")
        has_article = at > 0 and found[at - 1].role in ("the", "all", "count", "number", "of")
        alone = not has_article and not with_file and after.role in ("", "pause", "to", "plain", "link", "except")
        return replace(piece, role="name") if exists and alone else typed
    if exists or (placed and "folder" in (before.role, after.role) and "many" not in (before.parts | after.parts)):
        return replace(piece, role="name")
    if table.stemmed(text):
        return replace(piece, role="stem")
    is_subject = before.role in ("all", *VERBS, "look", "where", "count", "except") or "is" in before.parts
    if is_subject and not placed:
        places = (each.text.strip("/") for each in found[at + 2 : at + 5] if after.role in ("in", "from"))
        if text.endswith("s") and text[:-1] in places and table.has_name(text[:-1]):  # "The backups in backup/".
            return replace(piece, role="file", parts={"many": text})
        if family := _family(table, text, of_files=after.role == "file" and "many" in after.parts):
            return replace(piece, role="glob", text=family, parts={"many": text})
    has_verb = {*VERBS, "look", "where"} & {each.role for each in found}
    return replace(piece, role="word", parts={}) if has_verb else _mistyped(piece)


def _family(table: Table, word: str, *, of_files: bool) -> str:
    """The glob for "the invoices", if the documents with that word all start with it, in one folder and type."""
    singles = {word} if of_files else {singular_word(word, lang) for lang in LANGUAGES} - {word}
    for single in sorted(each for each in singles if len(each) > 3):
        own = [PurePosixPath(row.path) for row in table.scan().rows if single in fold(row.name) and not row.is_folder]
        own = [path for path in own if path.suffix.lower() in vocabulary(WORDS)["papers"].split()]
        alike = all(re.match(rf"{re.escape(single)}(?![a-z])", fold(path.name)) for path in own)
        if own[1:] and alike and len({(path.parent, path.suffix) for path in own}) == 1:
            return f"**/{single}*{own[0].suffix}"
    return ""


def _folders(table: Table, word: str) -> list[str]:
    """Also in another inflection: "nei log"."""
    if not table.has_name(word):
        return [row.path for row in table.scan().rows if row.is_folder and fold(word) in stems(fold(row.name))][:1]
    return table.folders(word)


def _names_follow(table: Table, rest: list[Piece]) -> bool:
    first = next((each for each in rest if each.role not in ("the", "folder") or "many" in each.parts), None)
    return bool(first and first.role != "file" and table.has_name(first.text))


def _is_italian_to(found: list[Piece], at: int) -> bool:
    """In "da docs a archive", the "a" is no article."""
    return 0 < at < len(found) - 1 and any("loose" in each.parts or each.role == "rename" for each in found[:at])


def _mistyped(piece: Piece) -> Piece:
    """A verb with a letter left out, or two swapped. One with a wrong letter may be another word: "remote"."""
    text = fold(piece.text)
    for verb in vocabulary(WORDS)["mistypable"].split():
        if is_slip(text, verb) and (len(text) < len(verb) or sorted(text) == sorted(verb)) and not is_common(text):
            [meant] = pieces(verb, WORDS)
            return replace(piece, role=meant.role, parts=meant.parts)
    return piece


def _with_periods(request: str, found: list[Piece], now: datetime) -> list[Piece]:
    text = [" "] * len(request)
    for at, piece in enumerate(found):
        is_dated = piece.role in _DATED or piece.role == "stem" or re.fullmatch(r"[\d./-]+", piece.text)
        is_free = is_dated and neighbour(found, at, -1).role != "called" and piece.role != "name"
        text[piece.start : piece.end] = (
            request[piece.start : piece.end] if is_free else ";".ljust(piece.end - piece.start)
        )
    for mention in read_time("".join(text), now=now).mentions:
        start, end = mention.span
        within = [each for each in found if each.start < end and start < each.end]
        if within and not mention.day_span and within[0].role != "to":
            parts = {"start": mention.period.start.isoformat(), "end": mention.period.end.isoformat()}
            start, end = within[0].start, within[-1].end
            period = Piece("period", request[start:end], start, end, parts)
            found = sorted([period, *(each for each in found if each not in within)], key=lambda each: each.start)
    return [_year(each) if each.role == "year" else each for each in found]


def _year(piece: Piece) -> Piece:
    year = int(piece.text)
    return replace(piece, role="period", parts={"start": f"{year}-01-01T00:00:00", "end": f"{year + 1}-01-01T00:00:00"})

"""Which table or log a request means, where it does not spell out a file's name."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice

from sponda import ToolError, Unsure
from sponda.lang import LANGUAGES, fold, load
from sponda.lang.glossary import translations
from sponda.lang.lexicon import entries, listed, singular_word, words_of
from sponda.lang.words import split, stems
from sponda.tools.sheets import Sheet
from sponda.understand.periods import read_time
from sponda.workspace.file_words import table, words
from sponda.workspace.folder import Folder
from sponda.workspace.ignored import ignored_files
from sponda.workspace.messages import say
from sponda.workspace.paths import MAX_CHOICES
from sponda.workspace.reading.sheets import form_of, is_small, sheets_in
from sponda.workspace.reading.wording import Span, struck, telling

MAX_TABLES = 40  # that are looked into

_ROWS, _CATEGORIES = 3000, 300
_BYTES_READ = 3_000_000  # in all, of the tables that are looked into


@dataclass(frozen=True)
class Fit:
    """How many of a request's own words are a table's `names`, how many its `values`, and how many neither.

    It is `called` if one of them is the file's name, and not only what such rows may be called.
    """

    names: int = 0
    values: int = 0
    strange: int = 0
    called: bool = False

    @property
    def score(self) -> float:
        return 1.1 * self.names + self.values + 0.05 * self.called


def table_files(folder: Folder) -> list[str]:
    """Those whose form leaves no doubt come first."""
    return sorted(filter(form_of, (*folder.files(), *ignored_files(folder))), key=lambda path: form_of(path) == "json")


def _own_name(path: str) -> tuple[str, ...]:
    return words_of(path.rpartition("/")[2].partition(".")[0])


def described(files: Sequence[str], request: str, before: Sequence[str]) -> tuple[list[str], Span] | None:
    """The files that are called by their form, as in "the log" or "the sales spreadsheet", and where that is said."""
    said = split(request)
    found = []
    for at, word in enumerate(said):
        forms = {form for form, names in table("forms").items() if word.text in names.split()}
        loose = word.text in ("file", *table("forms")["any"].split())
        for path in (each for each in files if loose or form_of(each) in forms):
            own = _own_name(path)
            for start in (at - len(own), at + 1, at + 2) if own else ():
                near = said[max(start, 0) : start + len(own)]
                if len(near) == len(own) and all(stems(a.text) & stems(b) for a, b in zip(near, own, strict=True)):
                    found.append((2, path, (min(near[0].start, word.start), max(near[-1].end, word.end))))
            if not loose and at and not telling(said[at - 1].text) and form_of(path) != "json":
                found.append((int(path in before), path, (word.start, word.end)))
    best = [each for each in found if each[0] == max(found)[0]]
    return (list(dict.fromkeys(path for _, path, _ in best)), best[0][2]) if best else None


def fit(folder: Folder, path: str, question: str, *, look: bool = True) -> Fit:
    names, values = _stems(_own_name(path)), frozenset[str]()
    with suppress(ToolError, OSError):
        if look and is_small(folder, path):
            if not (sheets := sheets_in(folder, path)):
                return Fit()
            own, values = _vocabulary(sheets)
            names |= own
        elif form_of(path) in ("delimited", "lines", "log"):
            with folder.file(path).open("rb") as file:
                start = file.read(20_000)
            # The cut may fall within a character.
            header, _, rows = start.decode(json.detect_encoding(start), "replace").partition("\n")
            names, values = names | _stems(words_of(header[:1000])), _stems(re.findall(r"[a-z]+", fold(rows)))
    timeless = struck(question, periods_in(question))
    said = [word for word in telling(timeless, "line_words") if not word.isdigit()]
    meant = {word: _stems([word, *translations(word), *_undenied(word)]) for word in said}
    cues = {word for word in said if any((word,) in entries(lang) for lang in LANGUAGES) or _is_idiom(word)}
    named = {word for word in said if meant[word] & names}
    held = {word for word in said if meant[word] & values} - named - cues
    called = any(meant[word] & _stems(_own_name(path)) for word in said)
    return Fit(len(named), len(held), len(set(said) - named - held - cues), called)


def _undenied(word: str) -> list[str]:
    """ "Unpaid" speaks of a column `paid`."""
    return [
        word[len(each) :] for each in listed("opposite_prefixes") if word.startswith(each) and word[len(each) + 3 :]
    ]


def _is_idiom(word: str) -> bool:
    return word in words("comparing") or any(re.fullmatch(load(lang, "sheets")["spending"], word) for lang in LANGUAGES)


@lru_cache(maxsize=8)
def periods_in(question: str) -> list[Span]:
    return [each.span for each in read_time(question, now=datetime.now()).mentions]


def _stems(said: Sequence[str]) -> frozenset[str]:
    return frozenset(stem for word in said for stem in (*stems(word), singular_word(word, LANGUAGES[0])))


@lru_cache(maxsize=MAX_TABLES)
def _vocabulary(sheets: tuple[Sheet, ...]) -> tuple[frozenset[str], frozenset[str]]:
    names, values = list[str](), list[str]()
    for sheet in sheets:
        names += [sheet.name, *sheet.columns, *(word for word in sheet.guesses if word not in words("row_words"))]
        names += (word for meanings in sheet.meanings.values() for said in meanings.values() for word in said)
        for cells in sheet.columns.values():
            texts = dict.fromkeys(each for each in cells[:_ROWS] if isinstance(each, str) and len(each) < 120)
            values += islice(texts, _CATEGORIES)
    return _stems(words_of(" ".join(names))), _stems(re.findall(r"[a-z]{2,}|(?<=\d)[a-z]\b", fold(" ".join(values))))


def likeliest(folder: Folder, files: Sequence[str], question: str) -> tuple[list[str], Fit]:
    """The files that have most of the question's words."""
    fits, room = {}, _BYTES_READ
    for path in files[:MAX_TABLES]:
        with suppress(ToolError):
            room -= folder.file(path).stat().st_size * is_small(folder, path)
            fits[path] = fit(folder, path, question, look=room > 0)
    best = max(fits.values(), key=lambda each: each.score, default=Fit())
    return [path for path, each in fits.items() if each.score == best.score], best


def only(paths: Sequence[str]) -> list[str]:
    if len(paths) > 1:
        raise Unsure(say("file_which"), choices=paths[:MAX_CHOICES])
    return list(paths)

"""Telling a call that the model makes from one that it only mentions: by its place first, then by the words around."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby

from sponda.lang import LANGUAGES, fold, load
from sponda.models.repair.attempt import Attempt
from sponda.models.repair.scanning import GLUE, Piece

_NEAR = 600
_FENCE = re.compile(r"```|~~~")
_FENCE_OPENING = re.compile(r"(?:```|~~~)(\w*+)\s*+\Z")
_FENCE_CLOSING = re.compile(r"\A\s*+(?:```|~~~|\Z)")
_STRAY = re.compile(r"\A[ \t,;}\]]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass
class _Block:
    """Calls side by side, with their tags, and the prose before them."""

    before: str
    texts: list[str] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    marked: bool = False


def separate(pieces: list[Piece]) -> tuple[list[Attempt], str]:
    """The calls that are meant, and the text without them. A mentioned call stays in the text."""
    blocks, tail = _blocks(pieces)
    attempts: list[Attempt] = []
    kept = []
    in_fence, previous = False, None
    prose = [*(block.before for block in blocks), tail]
    for index, block in enumerate(blocks):
        before, after, text = prose[index], prose[index + 1], "".join(block.texts)
        in_fence ^= len(_FENCE.findall(before)) % 2 == 1
        opening = _FENCE_OPENING.search(before) if in_fence else None
        closing = _FENCE_CLOSING.match(after) if opening else None
        lead, rest = (before[: opening.start()], after[closing.end() :]) if opening and closing else (before, after)
        if not block.attempts:
            # A tag with no call: the subject of a sentence, or litter.
            meant = not in_fence and not (before.endswith(("`", " ")) and after.strip())
        elif in_fence and not closing:
            meant = previous = False
        else:
            marked = block.marked and (not opening or opening[1].startswith("tool"))
            meant = previous = _is_meant(lead[-_NEAR:], rest[:_NEAR], marked, bool(opening), previous)
        if meant:
            attempts += block.attempts
            kept.append(lead)
            prose[index + 1] = _STRAY.sub("", rest)
            in_fence = False
        else:
            kept += [before, text]
    return attempts, "".join([*kept, prose[-1]]).strip()


def _blocks(pieces: list[Piece]) -> tuple[list[_Block], str]:
    blocks: list[_Block] = []
    prose = ""
    for markup, run in groupby(pieces, lambda piece: piece.markup):
        if not markup:
            prose = "".join(piece.text for piece in run)
            continue
        if blocks and GLUE.fullmatch(prose):
            blocks[-1].texts.append(prose)
        else:
            blocks.append(_Block(prose))
        prose = ""
        for piece in run:
            blocks[-1].texts.append(piece.text)
            blocks[-1].attempts += piece.attempts
            blocks[-1].marked |= piece.marked
    return blocks, prose


def _is_meant(lead: str, rest: str, marked: bool, fenced: bool, previous: bool | None) -> bool:
    left, right = lead.rpartition("\n")[2], rest.partition("\n")[0]
    if left.lstrip().startswith(">") or lead.rfind("<!--") > lead.rfind("-->"):
        return False
    if not _LETTER.search(lead + rest):
        return previous is not False and not left.strip().startswith(("#", "//"))
    quoted = left.count("`") % 2 or left.endswith(('"', "'", "“", "«", "‘", "("))
    inside_sentence = right.lstrip(" ,;)*")[:1].islower() and (left.strip() or right.startswith(" ") or not marked)
    if not fenced and (quoted or inside_sentence or left.rstrip().endswith("=")):
        return False
    lead, rest = fold(lead).strip(), fold(rest)
    if _words("shown").search(rest) or _words("withheld").search(rest):
        return False
    sentence = _SENTENCE_END.split(lead)[-1]
    if _words("shown").search(sentence) or _words("supposed").search(sentence):
        return False
    # A doubt is lifted by a later "let me check".
    acting = list(_acting().finditer(lead))
    since = lead[acting[-1].start() :] if acting else lead
    if any(_words(kind).search(since) for kind in ("shown", "supposed", "reported", "declined")):
        return False
    if acting:
        return True
    if previous is False or (not marked and any(_words(kind).search(rest) for kind in ("supposed", "declined"))):
        return False
    announced = previous or _words("announced").match(sentence) or _words("intents").search(sentence)
    if marked:
        # Prose that leads into a call and then goes on is about it.
        framed = lead and not lead.endswith((".", "!", "?", "…")) and _LETTER.search(rest)
        return bool(announced) or not (framed or left.rstrip()[-1:].isalnum())
    if not lead:
        return bool(_acting().search(rest) or _words("announced").match(rest.strip()))
    return bool(announced)


def _either(kind: str) -> str:
    return "|".join(phrase for lang in LANGUAGES for phrase in load(lang, "calls")[kind])


@cache
def _words(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_either(kind)})\b")


@cache
def _acting() -> re.Pattern[str]:
    intended = rf"(?:{_either('intents')}) (?:(?:{_either('fillers')}) ){{0,3}}(?:{_either('actions')})"
    return re.compile(rf"\b(?:{intended}|{_either('acting')})\b")

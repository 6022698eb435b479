"""Whether a message leans on the one before."""

from sponda.lang import load
from sponda.lang.lexicon import is_plural, is_verb_form
from sponda.language.spans import is_guess
from sponda.planning.outline import Outline
from sponda.planning.pieces import Attempt, Piece, Pieces, of_kind
from sponda.query.query import (
    Query,
)

UNKNOWN = Query("")  # stands for a question before that has no query


def follows(pieces: Pieces, outline: Outline, attempt: Attempt) -> bool:
    """Whether the message leans on the query before, by a word that points back or by what it leaves unsaid."""
    before = attempt.before
    if before is None:
        return False
    pointing = next((at for at, each in enumerate(pieces) if each.kind == "those" or "their" in each.lead), None)
    if pointing is None and "their" in attempt.ending:
        pointing = len(pieces)
    if pointing is not None:
        own = of_kind(pieces[:pointing], "table", "test") or [
            each for each in outline.groups if each.table and pointing > 1
        ]
        pronoun = pointing < len(pieces) and pieces[pointing].kind == "those"
        if not own or (pronoun and pieces[pointing - 1].kind == "not"):
            return True
    if pieces[:1] and (pieces[0].kind in ("and", "not") or pieces[0].lead & {"also", "instead", "only"}):
        return True
    if "also" in attempt.tags or outline.edits or ("instead" in attempt.opening):
        return True
    # "Which events has it hosted?", where the verb is the link's name.
    last = pieces[-1] if pieces else Piece("")
    hosts = last.kind == "table" and last.table == before.table and "with" in last.lead and len(pieces) > 1
    if hosts and is_verb_form(attempt.reading.tokens[last.at[0]].text, attempt.reading.setting.lang):
        return True
    # "To which shops?" goes on with a sentence that was said before.
    if _hangs(attempt) and not (of_kind(pieces, "test", "limit", "not") or outline.order or outline.groups):
        return True
    # "Where is it based?" and, with no pronoun at all, "dove si trova?".
    things = [each for each in pieces if each.table]
    hanging = (things and things[0].lead & {"with", "relation"} and "ask" not in things[0].lead) or attempt.ending & {
        "with",
        "relation",
    }
    if (
        hanging
        and len({each.table for each in things}) == 1
        and not of_kind(pieces, "test", "limit", "each")
        and (before.where or before.top or before is UNKNOWN)
        and not outline.groups
    ):
        return True
    # "Of what crop?" wants one thing, which only the rows before can single out.
    tables, reading = of_kind(pieces, "table"), attempt.reading
    plain = len({each.table for each in things}) == 1 and not (
        of_kind(pieces, "test", "limit")
        or outline.order
        or outline.groups
        or any(not each.column for each in outline.figures)
    )
    if (
        plain
        and tables
        and "every" not in attempt.tags
        and (
            "those" in outline.flags
            or (
                not is_plural(reading.tokens[tables[0].at[1] - 1].text, reading.setting.lang)
                and "ask" in tables[0].lead
            )
            or attempt.ending & {"is", "their"}
        )
    ) and (tables[0].table != before.table or "those" in outline.flags):
        return True
    named = of_kind(pieces, "table") or [each for each in outline.figures if each.table and not each.column]
    # "How many are big orders?" says it of the rows before.
    said_of = any(each.lead & {"is", "ask"} == {"is"} for each in of_kind(pieces, "test", "not")[:1])
    named = named or [each for each in pieces if not said_of and _names_the_thing(each, attempt)]
    if named or any("owned" in each.tags for each in pieces if each.table != before.table and before is not UNKNOWN):
        return False
    wanted = [each for each in (*outline.shown, *outline.figures) if each.table]
    selects = of_kind(pieces, "test") or ("every" in attempt.tags)
    several = any(
        "owned" in each.tags
        and any(is_plural(token.text, reading.setting.lang) for token in reading.tokens[slice(*each.at)])
        for each in pieces
    )
    return not wanted or not (selects or several)


def _names_the_thing(piece: Piece, attempt: Attempt) -> bool:
    """Whether it is a toolkit's term with its table's name in it, or said as a noun: "big orders", "whales"."""
    reading, (start, end) = attempt.reading, piece.at
    spans = [each for at in range(start, end) for each in reading.starting[at] if each.table == piece.table]
    terms = ((each.table, each.value) for each in spans if each.kind == "term" and (each.start, each.end) == piece.at)
    if not any(each in reading.setting.terms.values() for each in terms):
        return False
    lang = reading.setting.lang
    is_noun = is_plural(reading.tokens[end - 1].text, lang) and not load(lang, "query")["noun_first"]
    return is_noun or any(each.kind == "table" and each.end <= end and not is_guess(each) for each in spans)


def _hangs(attempt: Attempt) -> bool:
    """Whether the message opens with a preposition and a word that asks."""
    first, second = (
        [each for each in attempt.reading.starting.get(at, ()) if each.end == at + 1 and each.kind == "filler"]
        for at in (0, 1)
    )
    return any(each.tags & {"to", "from", "of", "with", "by"} and "ask" not in each.tags for each in first) and any(
        "ask" in each.tags for each in second
    )

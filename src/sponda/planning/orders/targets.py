"""What an order is to change: the things that it names outright, or the rows that the rest of its words select."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sponda.lang.lexicon import listed, words_of
from sponda.lang.likeness import is_word
from sponda.language.mentions import Match, Naming
from sponda.language.mood import Mood
from sponda.language.reading import Reading
from sponda.language.spans import Span
from sponda.planning.code import plans
from sponda.planning.orders.effects import SWITCHED, Effect, type_of
from sponda.planning.orders.words import Words
from sponda.query.query import Condition, Field, Not, Query, Test, field_of
from sponda.query.table import Table
from sponda.results.traits import own_words

_CODE = re.compile(r"\w(?:[\w./-]*\w)?")
_YEARS = range(1900, 2100)
_LONGEST_SHORTENED, _MOST_PASSED = 4, 4
_SURE = (Match.HEAD, Match.PART, Match.WHOLE, Match.UNKNOWN)


@dataclass(frozen=True)
class Named:
    """The identifiers and catalogue entries that an order names. With neither, it `points` back or names none."""

    codes: tuple[Any, ...] = ()
    mentions: tuple[Naming, ...] = ()
    points: bool = False
    unplaced: tuple[str, ...] = ()  # the words that were passed over, so that it can only be offered


def named_in(words: Words, mentions: Sequence[Naming], *, lenient: bool = False) -> Named | None:
    """None unless every word that is left is a name, or only says what kind of thing it is."""
    effect, free = words.effect, set(words.free())
    catalogues = set(map(effect.toolkit.catalogue_of, effect.tool.properties))
    own = [each for each in mentions if catalogues & {entry.catalogue for entry in each.entries[0].lineage()}]
    parents = {entry.catalogue for each in own for entry in each.entries[0].lineage()}
    # "All but the freezer", among a catalogue's entries.
    every = {at for at in free if words.kinds(at) & {"every", "both"}}
    if spares := bool(every) and any(each.spared for each in own):
        free -= {at for at in free if words.listed(at, "limits", "mood")}
    elif any(each.spared for each in mentions):
        return None
    used = list[Naming]()
    for mention in (
        each
        for each in mentions
        if (each.match in _SURE or (every and each.match is Match.PLURAL) or spares) and each.catalogue in parents
    ):
        if places := {at for at in free for word in mention.words if word.start <= words.tokens[at].start < word.end}:
            free -= places
            used.append(mention)
    if used and not set(used) & set(own):
        return None
    codes = list[Any]()
    for code, places in _codes(words, free):
        # "3 to 6" is a range, or a record and its new value.
        if codes and (words.is_led(min(places)) or words.tokens[min(places) - 1].text == "-"):
            return None
        # "3 tickets" and "16 March" have no identifier.
        after = max(places) + 1
        if after in free and after in words.left() and words.tokens[after].is_word and isinstance(code, int):
            counts = words.says(after, effect.things) and not words.says(after, words_of(" ".join(effect.fields)))
            if counts or words.tokens[after].written.istitle():
                return None
        free -= places
        codes.append(code)
    if (
        spares
        or not effect.targets
        or len(codes) > 1
        or len(used) > 1
        or any(each.match is Match.PLURAL for each in used)
    ):
        free -= every
    pronouns = {at for at in free if words.listed(at, "pronouns") and not _is_an_article(words, at)}
    rest = [at for at in words.left() if at in free - pronouns]
    familiar = (*effect.familiar, *effect.things, *listed("identifiers", "api_words"))
    rest = [at for at in rest if not (words.says(at, familiar) or (codes and _is_short_for(words, at, effect.things)))]
    points = bool(pronouns) or words.verb.pronoun
    if rest and not (lenient and (codes or used or points) and not every and _may_be_passed(words, rest)):
        return None
    unplaced = tuple(words.tokens[at].written for at in rest)
    if effect.tool.parent and codes and effect.toolkit.tools[effect.tool.parent].is_internal(_taken(effect)):
        return None
    if not (codes or used) and words.mood.context:
        spoken = named_before(words, own)
        return replace(spoken, points=points and spoken.points, unplaced=unplaced)
    return Named(tuple(dict.fromkeys(codes)), tuple(used), points and not (codes or used), unplaced)


def _is_short_for(words: Words, at: int, nouns: Sequence[str]) -> bool:
    """ "Tkt 3": a noun without some of its letters, right before a number."""
    word = words.tokens[at].text.removesuffix("s")
    counts = any(each.text.isdigit() for each in words.tokens[at + 1 : at + 3])
    pattern = re.compile(".*?".join(map(re.escape, word[:_LONGEST_SHORTENED])))
    return counts and 2 < len(word) <= _LONGEST_SHORTENED and not is_word(word) and any(map(pattern.match, nouns))


def _may_be_passed(words: Words, places: Sequence[int]) -> bool:
    """Whether the order is worth offering without these words: they are few, and neither limit it nor name a part."""
    fields = {at for name in words.effect.fields for at in words.naming(name)}
    return len(places) <= _MOST_PASSED and not any(
        not words.tokens[at].is_word
        or words.tokens[at].text.isdigit()
        or words.is_telling(at)
        or at in fields
        or words.tokens[at].text in SWITCHED
        or ("delete" in words.effect.kinds and words.kinds(at + 1) & {"of", "from"})
        for at in places
    )


def _taken(effect: Effect) -> str:
    return effect.tool.settings.takes[effect.targets[-1]].partition(".")[2]


def named_before(words: Words, mentions: Sequence[Naming]) -> Named:
    """ "Ticket 5 is fixed, close it": the one thing that the words before the order name."""
    before = replace(words, mood=Mood("other", words.mood.context), taken=set())
    starts = {each.start for each in before.tokens}
    named = tuple(each for each in mentions if each.match is Match.WHOLE and each.words[0].start in starts)
    codes = tuple(
        code
        for code, places in _codes(before, set(before.free()))
        if not isinstance(code, int)
        or before.says(min(places) - 1 - before.tokens[min(places) - 1].is_mark, words.effect.things)
    )
    if len(codes) + len(named) == 1:
        return Named(codes, named)
    # With something else spoken of, "it" is not what an earlier message was about.
    return Named(points=not (codes or named or words.mood.aside))


def _is_an_article(words: Words, at: int) -> bool:
    return at >= words.mood.at and "article" in words.kinds(at) and "their" not in words.kinds(at)


def _codes(words: Words, free: set[int]) -> Iterator[tuple[Any, set[int]]]:
    """Each value for the tool's one identifier that is in no catalogue, with its tokens."""
    effect = words.effect
    keys = [name for name in effect.targets if not effect.toolkit.catalogue_of(name)]
    for found in _CODE.finditer(words.text) if len(keys) == 1 else ():
        text, places = found[0], {at for at in free if found.start() <= words.tokens[at].start < found.end()}
        is_year = (
            text.isdigit()
            and int(text[:9]) in _YEARS
            and words.kinds(min(places, default=0) - 1) & {"of", "measured", "from"}
        )
        if not places or is_year:
            continue
        if type_of(effect.tool.properties[keys[0]]) in ("integer", "number"):
            yield from [(int(text), places)] if text.isascii() and text.isdigit() else []
        elif any(map(str.isdigit, text)):
            yield from [(each, places) for each in (text, text.upper()) if effect.tool.accepts(keys[0], each)][:1]
        elif set(words.left()) & places and (stored := words.known(effect, keys[0], text)):
            yield stored, places


def rest_of(words: Words, table: Table) -> str:
    """The order with blanks for all that has a part, so that what is left can be read as a question about rows."""
    text, own = [" "] * len(words.text), own_words(table)

    def is_kept(at: int) -> bool:
        return bool(words.effect.tool.parent) and not words.says(at, words.effect.objects)

    for at in words.free():
        # "A reminder for each visit" sends reminders, and selects visits.
        if words.tokens[at].text == "s" and words.listed(at - 1, "times", "mood"):
            text[words.tokens[at - 1].end] = " "
        elif (words.listed(at, "particles") and at not in words.left()) or "each" in words.kinds(at):
            continue
        elif not words.says(at, words.effect.nouns) or words.says(at, own) or is_kept(at):
            token = words.tokens[at]
            end = min(token.end + words.text[token.end : token.end + 1].count("'"), len(text))
            text[token.start : end] = words.text[token.start : end]
    return "".join(text).strip(" ,:") or "?"


def _spares(condition: Condition, reading: Reading) -> bool:
    """Whether it only leaves out rows by their names."""
    if not (isinstance(condition, Not) and isinstance(condition.condition, Test)):
        return False
    field = field_of(condition.condition.operand)
    return bool(field.column) and reading.schema.tables[field.table].is_unique(field.column)


def _is_about_a_part(spans: Sequence[Span], reading: Reading, table: str) -> bool:
    """ "Remove the red tag from ticket 3" does not remove the ticket, though it has that tag."""
    at = next((at for at, each in enumerate(spans) if each.kind == "table" and each.table == table), 0)
    said = [to for to, each in enumerate(spans[:at]) if each.kind in ("col", "value", "table", "literal")]
    between = (reading.tokens[each.start] for each in spans[said[-1] + 1 : at] if each.kind == "filler") if said else ()
    return any(each.is_word and len(each.text) > 1 for each in between)


def selected(words: Words, reading: Reading, table: str, before: Query | None, *, narrowed: bool) -> Query | None:
    """The one query for rows of `table` that the words give, with no guess in it and no "his" left unplaced."""
    points = any(each.kind == "those" for each in reading.likeliest)
    found = plans(reading, before if points else None, table)
    if len(found) != 1 or found[0].guesses or any(words.listed(at, "owners") for at in words.free()):
        return None
    plan, query = found[0], found[0].query
    passed = (reading.tokens[each.start] for each in plan.spans if each.kind == "filler" and each.tags <= {"neutral"})
    left = {words.tokens[at].text for at in words.left() if not words.listed(at, "pronouns")}
    if any(each.text in left for each in passed):
        return None
    if _is_about_a_part(plan.spans, reading, table) and not words.effect.objects:
        return None
    whole = query.table == table and not (query.groups or query.counted or query.is_summary)
    plain = plan.follows or all(each == Field(table) for each in query.show)
    # With nothing to select by, only "all" means all, and "those" means nothing with no rows before.
    every = any("every" in each.tags for each in plan.spans) and (plan.follows or not points)
    spares = all(_spares(each, reading) for each in query.where)
    narrowed = narrowed or every or bool(query.top) or not spares
    return replace(query, show=(), distinct=False) if whole and plain and narrowed else None

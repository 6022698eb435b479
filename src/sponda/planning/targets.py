"""What an order is to change: the things that it names outright, or the rows that the rest of its words select."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sponda.lang.lexicon import listed, words_of
from sponda.language.reading import Reading
from sponda.planning.action import Words
from sponda.planning.code import plans
from sponda.planning.effects import alike, type_of
from sponda.query.query import Field, Query
from sponda.query.run import run
from sponda.query.table import Schema
from sponda.understand.mentions import Match, Mention

_CODE = re.compile(r"\w(?:[\w./-]*\w)?")


@dataclass(frozen=True)
class Named:
    """The identifiers and catalogue entries that an order names. With neither, it `points` back or names none."""

    codes: tuple[Any, ...] = ()
    mentions: tuple[Mention, ...] = ()
    points: bool = False


def named_in(words: Words, mentions: Sequence[Mention]) -> Named | None:
    """None unless every word that is left is a name, or only says what kind of thing it is."""
    effect, tokens, taken = words.effect, words.tokens, set[int]()
    catalogues = {effect.toolkit.catalogue_of(name) for name in effect.tool.properties}
    free, used = set(words.free()), []
    for mention in mentions:
        places = {at for at in free if any(word.start <= tokens[at].start < word.end for word in mention.words)}
        kinds = {each.catalogue for each in mention.entries[0].lineage()}
        sure = mention.match in (Match.HEAD, Match.PART, Match.WHOLE, Match.UNKNOWN) and not mention.spared
        if places and sure and (kinds & catalogues or any(mention.catalogue in _above(each) for each in mentions)):
            taken, used = taken | places, [*used, mention]
    keys = [name for name in effect.targets if not effect.toolkit.catalogue_of(name)]
    codes = []
    for found in _CODE.finditer(words.text) if len(keys) == 1 else ():
        places = {at for at in free - taken if found.start() <= tokens[at].start < found.end()}
        if places and (code := _code(found[0], keys[0], words)) is not None:
            taken, codes = taken | places, [*codes, code]
    nouns = {*effect.familiar, *(word for name in effect.targets for word in words_of(name))}
    nouns |= listed("identifiers", "api_words")
    rest = [at for at in words.left() if at not in taken]
    pronouns = [
        at
        for at in free
        if words.listed(at, "pronouns") and (at in rest or words.kinds(at) & {"their"} or at < words.mood.at)
    ]
    rest = [at for at in rest if at not in pronouns]
    if any(not any(alike(tokens[at].text, word, words.lang) for word in nouns) for at in rest):
        return None
    if used and catalogues.isdisjoint(each.catalogue for mention in used for each in mention.entries[0].lineage()):
        return None
    if not (codes or used) and any(_is_several(at, words) for at in rest):
        return None
    points = bool(pronouns) or bool(words.mood.verb and words.mood.verb.pronoun)
    return Named(tuple(dict.fromkeys(codes)), tuple(used), points and not (codes or used))


def _above(mention: Mention) -> set[str]:
    return {each.catalogue for each in list(mention.entries[0].lineage())[1:]} if mention.match >= Match.HEAD else set()


def _is_several(at: int, words: Words) -> bool:
    return at > 0 and "every" in words.kinds(at - 1)


def _code(text: str, name: str, words: Words) -> Any:
    schema = words.effect.tool.properties[name]
    if type_of(schema) in ("integer", "number"):
        return int(text) if text.isascii() and text.isdigit() else None
    if any(map(str.isdigit, text)):
        return next((each for each in (text, text.upper()) if words.effect.tool.accepts(name, each)), None)
    return words.known(name, text) or None


def rest_of(words: Words) -> str:
    """The order with blanks for all that has a part, so that what is left can be read as a question."""
    text = [" "] * len(words.text)
    for at in words.free():
        token = words.tokens[at]
        end = min(token.end + words.text[token.end : token.end + 1].count("'"), len(text))
        text[token.start : end] = words.text[token.start : end]
    return "".join(text).strip(" ,:") or "?"


def selected(reading: Reading, table: str, before: Query | None) -> Query | None:
    """The one query for rows of `table` that the words give, with no guess in it."""
    found = plans(reading, before, table)
    if len(found) != 1 or found[0].guesses:
        return None
    query = found[0].query
    whole = query.table == table and not (query.groups or query.counted or query.is_summary)
    # With nothing to select by, only "all" means all.
    every = any("every" in each.tags for each in found[0].spans)
    plain = found[0].follows or all(each == Field(table) for each in query.show)
    return replace(query, show=(), distinct=False) if whole and plain and (query.where or query.top or every) else None


def rows_of(query: Query, schema: Schema) -> list[Mapping[str, Any]]:
    return [schema.tables[query.table].rows[row[0]] for row in run(query, schema).rows]

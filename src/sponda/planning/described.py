"""A state that a tool's description gives all its rows, "alarms currently open", selects none of them."""

import re
from dataclasses import replace
from itertools import pairwise

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import listed, words_of
from sponda.lang.likeness import states
from sponda.lang.words import word_class
from sponda.language.cues import FILLER
from sponda.language.reading import Reading
from sponda.language.spans import Span
from sponda.results.tables import names_of
from sponda.results.traits import is_named
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_OTHERWISE = ("not", "or", "period", "timecmp", "when", "share", "each", "compare")


def with_described(reading: Reading, toolkit: Toolkit) -> Reading:
    """Only for a word with no other meaning, in a question about one table that neither denies nor dates it."""
    spans, lang, tables = reading.likeliest, reading.setting.lang, reading.schema.tables
    # The description also gives the table a name, of which the state is a part.
    loose = (each for each in spans if each.kind in ("unknown", "table") and each.end == each.start + 1)
    said = {each: states().of(reading.tokens[each.start].text, lang) for each in loose}
    if not any(said.values()) or reading.setting.timed or any(each.kind in _OTHERWISE for each in spans):
        return reading
    # A call's own table comes first, and the words for it are fillers.
    about = {each.table for each in spans if each.kind == "table"} | {*list(tables)[: bool(reading.setting.subject)]}
    if len(about) != 1 or (name := about.pop()) not in toolkit.tools:
        return reading
    if any(is_named(each, "statuses") for each in tables[name].columns.values()):
        return reading
    state = _state_of_all(toolkit.tools[name], toolkit)
    idle = (Span("filler", each.start, each.end, FILLER) for each, meant in said.items() if not state.isdisjoint(meant))
    return replace(reading, spans=[*reading.spans, *idle])


def _state_of_all(tool: Tool, toolkit: Toolkit) -> set[str]:
    """The words for the one state in the description's first sentence, if it stands beside the rows' name."""
    sentence = re.split(r"[.;\n]", tool.description[:200], maxsplit=1)[0]
    words, clause = words_of(sentence), words_of(re.split(r"[,:(]", sentence, maxsplit=1)[0])
    meant = {word: {each for lang in LANGUAGES for each in states().of(word, lang)} for word in words}
    stated = [word for word in words if meant[word] and word not in word_class("function")]
    if len(stated) != 1 or {*words} & (word_class("negations") | word_class("conjunctions") | listed("hedges")):
        return set()
    nouns = {word for name in names_of(tool, toolkit) for word in words_of(name)[-1:]} - {*stated}
    pairs = pairwise(word for word in clause if word not in listed("presently"))
    return meant[stated[0]] if any(stated[0] in pair and nouns & {*pair} for pair in pairs) else set()

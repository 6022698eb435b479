"""Turning a request into calls, as far as code can, or into the question that must be asked first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product
from typing import Any

from sponda.lang.lexicon import entries, words_of
from sponda.lang.voice import DAY, Voice
from sponda.lang.words import spaced, word_class
from sponda.language.mentions import SUGGESTED, Match, Naming
from sponda.period import Period
from sponda.results.artifact import Question
from sponda.routing.demand import Demand
from sponda.tools.catalogue import Catalogue, Catalogues, Entry
from sponda.tools.tool import Call, Tool
from sponda.tools.toolkit import Toolkit

_MOST_CHOICES = 10
_MOST_DAYS = 366


@dataclass(frozen=True)
class Draft:
    """A call with the arguments that are certain. The user's period goes in when the call is checked.

    A `lookup` only gives the model something to read before it writes another call.
    """

    call: Call
    question: Question
    period: Period | None = None
    unread: str = ""
    lookup: bool = False
    table: bool = False  # only fetches a table for a query


class Unclear(Exception):
    """A question for the user. `not_found` says that a name may only be missing from a stale catalogue."""

    def __init__(self, question: str, choices: Sequence[Entry] = (), *, not_found: bool = False) -> None:
        super().__init__(question)
        self.choices, self.not_found = tuple(choices), not_found


def _with_all_rows(request: Demand) -> Demand:
    """A share needs the other rows too, so a value that they could be told by is left to the query."""
    tool = request.tool
    left = [each for each in request.filters if each.field in tool.settings.returns and each.field not in tool.required]
    if not left:
        return request
    named = {word for each in request.mentions for word in each.words}
    filters = tuple(each for each in request.filters if each not in left)
    return replace(request, filters=filters, spent=request.spent if filters else request.spent & named)


@dataclass(frozen=True)
class Binder:
    toolkit: Toolkit
    catalogues: Catalogues
    voice: Voice
    now: datetime

    def drafts(self, request: Demand, text: str) -> Iterator[Draft]:
        """A draft for each combination of the entities, values and periods that the request names."""
        if request.lost:
            raise Unclear(self.voice.say("ask_in_full", values=self.voice.quoted(_lost_values(request, self.voice))))
        tool, spared = request.tool, [each for each in request.mentions if each.spared]
        request = replace(request, mentions=tuple(each for each in request.mentions if not each.spared))
        options: dict[str, Sequence[Any]] = {}
        said = (*words_of(request.message.text), *re.findall(r"(?<!\d)(?<!\d )%", request.message.text))
        if "%" in said or any(
            each.kind == "share" for word in said for each in entries(self.voice.lang).get((word,), ())
        ):
            request = _with_all_rows(request)
        for name in tool.properties:
            if catalogue := self.toolkit.catalogue_of(name):
                own = [each for each in spared if each.catalogue == catalogue]
                if own and name in tool.required:
                    options[name] = self._all_but(own, request, name)
                    spared = [each for each in spared if each not in own]
                else:
                    options[name] = self._codes(request, self.catalogues[catalogue], name)
            elif name in tool.enums:
                wanted = {each.value for each in request.filters if each.field == name and not each.negated}
                options[name] = [value for value in tool.enums[name] if str(value) in wanted]
            elif name not in tool.period:
                options[name] = _identifiers(tool.properties[name].get("pattern"), text) or self._lone_id(request, name)
        options = {name: values for name, values in options.items() if values}
        question = Question(
            text, self.voice, self.now, request.kinds, request.message.rest, request.spent, request.filters,
            tuple(self._row_filters(request)), source=request.message.text,
            spared=tuple(each.entries for each in spared),
        )  # fmt: skip
        earlier = (
            replace(question, kinds=each.kinds, words=each.message.rest, spent=each.spent, source=each.message.text)
            for each in request.earlier
        )
        question = replace(question, earlier=tuple(earlier))
        for *values, period in product(*options.values(), self._periods(request)):
            call = Call(tool.name, dict(zip(options, values, strict=True)))
            kept = request.narrows and not tool.period
            rows_period = period if period and (kept or self._selects_rows(tool, period)) else None
            yield Draft(call, replace(question, period=rows_period), period if tool.period else None, request.unread)

    def _all_but(self, spared: Sequence[Naming], request: Demand, name: str) -> list[str]:
        """Those that the request names in the plural, or else the whole catalogue, without those it rules out."""
        catalogue = self.catalogues[spared[0].catalogue]
        for mention in spared:
            self._insist_on_known(mention)
            if len(mention.entries) > 1 and mention.match is not Match.PLURAL:
                raise self._which(mention.entries)
        named = [
            entry
            for each in request.mentions
            if each.catalogue == catalogue.name and each.match >= Match.PLURAL
            for entry in each.entries
        ]
        parents = {
            entry
            for each in request.mentions
            if each.catalogue != catalogue.name and each.match >= Match.HEAD
            for entry in each.entries
        }
        every = named or [
            entry for entry in catalogue.entries.values() if not parents or parents.intersection(entry.lineage())
        ]
        out = {entry for each in spared for entry in each.entries}
        if not (
            codes := [
                each.code for each in dict.fromkeys(every) if each not in out and request.tool.accepts(name, each.code)
            ]
        ):
            raise self._missing(request, catalogue)
        return codes

    def _lone_id(self, request: Demand, name: str) -> list[str]:
        """With no pattern to go by: the message's one token with digits, for the tool's one open identifier."""
        tool, tokens = request.tool, request.message.identifiers
        wanted = [each for each in tool.required if each not in tool.period and not self.toolkit.catalogue_of(each)]
        if wanted != [name] or name not in tool.identifiers or "pattern" in tool.properties[name]:
            return []
        return tokens if len(tokens) == 1 and len(tokens[0]) > 2 else []

    def _codes(self, request: Demand, catalogue: Catalogue, name: str) -> list[str]:
        required = name in request.tool.required
        own = [each for each in request.mentions if each.catalogue == catalogue.name]
        below = [each for each in request.mentions if each not in own and each.entries[0].within(catalogue.name)]
        for mention in request.mentions:
            if mention in own or mention.match > Match.PART:
                self._insist_on_known(mention)
        sure = [each for each in own if each.match >= Match.HEAD]
        lifted = [each for each in below if each.match >= Match.HEAD]
        # In "which hotel is the Garden Bar in?", the bar says more than the word "hotel".
        sure = [] if all(one.match is Match.HEAD for one in sure) and _any_whole(lifted) else sure
        chosen: list[Entry] = []
        for mention in sure or lifted or (own if required else []):
            entries = list(dict.fromkeys(filter(None, (entry.within(catalogue.name) for entry in mention.entries))))
            entries = [entry for entry in entries if request.tool.accepts(name, entry.code)] or entries
            if len(entries) > 1 and not self._means_each(mention, request, entries):
                if mention.match > Match.HEAD or mention in own:
                    raise self._which(entries if mention in own else mention.entries)
                entries = []
            chosen += entries
        if required and not chosen:
            raise self._missing(request, catalogue)
        return list(dict.fromkeys(entry.code for entry in chosen))

    def _means_each(self, mention: Naming, request: Demand, entries: Sequence[Entry]) -> bool:
        """A plural stands for all its entries after "all", or where they share a parent."""
        every = any(word.text in word_class("every") for word in request.message.words)
        together = entries[0].parent is not None and len({entry.parent for entry in entries}) == 1
        return mention.match is Match.PLURAL and (every or together)

    def _titles(self, entries: Sequence[Entry]) -> str:
        titles = [self.catalogues[entry.catalogue].title(entry) for entry in dict.fromkeys(entries)]
        return self.voice.either(titles) if len(titles) <= _MOST_CHOICES else f"{', '.join(titles[:_MOST_CHOICES])}…"

    def _insist_on_known(self, mention: Naming) -> None:
        if mention.match is Match.UNKNOWN or mention.outside:
            key, parent = ("ask_elsewhere", mention.outside.name) if mention.outside else ("ask_unknown", "")
            question = self.voice.say(key, text=mention.text, parent=parent, choices=self._titles(mention.entries))
            raise Unclear(question, mention.entries, not_found=True)

    def _which(self, entries: Sequence[Entry]) -> Unclear:
        return Unclear(
            self.voice.say("ask_which", choices=self._titles(entries)),
            entries[:_MOST_CHOICES],
            not_found=len(entries) > 3,
        )

    def _missing(self, request: Demand, catalogue: Catalogue) -> Unclear:
        parents = {entry for each in request.mentions if each.match >= Match.HEAD for entry in each.entries}
        entries = list(catalogue.entries.values())
        shown = [entry for entry in entries if entry.parent in parents] or entries
        shown = shown if len(shown) <= _MOST_CHOICES else shown[:SUGGESTED]
        label = self.voice.pick(catalogue.settings.label or spaced(catalogue.name))
        if not shown:
            return Unclear(self.voice.say("ask_value", label=label), not_found=True)
        return Unclear(self.voice.say("ask_entity", label=label, choices=self._titles(shown)), shown, not_found=True)

    def _row_filters(self, request: Demand) -> Iterator[tuple[Entry, ...]]:
        """The entities that the tool has no parameter for, so that its rows must be searched for them."""
        taken = {self.toolkit.catalogue_of(name) for name in request.tool.properties}
        above = {
            each.catalogue
            for mention in request.mentions
            if mention.catalogue in taken
            for each in mention.entries[0].lineage()
        }
        for mention in request.mentions:
            if mention.catalogue not in above | taken and (mention.match > Match.HEAD or mention.match is Match.PLURAL):
                if (mention.outside and mention.match < Match.WHOLE) or (
                    mention.match is Match.PLURAL and not mention.entries[0].parent
                ):
                    continue
                self._insist_on_known(mention)
                yield mention.entries

    def _periods(self, request: Demand) -> Sequence[Period | None]:
        if len(request.tool.period) != 1:
            return request.periods or [None]
        # A tool that takes one day is called for each day. If it needs a day and none is named, that is today.
        tool = request.tool
        today = tool.period[0] in tool.required and not (request.unread or tool.takes_months())
        periods = request.periods or ([Period(self.now, self.now)] if today else [])
        days = []
        for period in periods:
            days.append(tool.step_around(period.start))
            # A night runs into the next day, but belongs to the day on which it starts.
            while period.end - period.start >= DAY and days[-1].end < period.end and len(days) < _MOST_DAYS:
                days.append(tool.step_around(days[-1].end))
        return list(dict.fromkeys(days)) or [None]

    def _selects_rows(self, tool: Tool, period: Period) -> bool:
        """Whether the tool cannot ask for the period itself. To a tool that knows only the present, today is now."""
        if tool.period:
            return (
                len(tool.period) == 2
                and tool.takes_days()
                and period.end - period.start < DAY
                and period.end != self.now
            )
        return not (period.start.date() == self.now.date() and period.end >= self.now >= period.start)


def _lost_values(request: Demand, voice: Voice) -> list[str]:
    codes = request.earlier[-1].tool.settings.codes
    return [voice.pick(codes.get(each.field, {}).get(each.value) or each.value) for each in request.lost]


def _any_whole(mentions: Sequence[Naming]) -> bool:
    return any(each.match is Match.WHOLE for each in mentions)


def _identifiers(pattern: str | None, text: str) -> list[str]:
    """The tokens of `text` that fit a pattern. Only those with a digit count: a loose pattern fits any word."""
    tokens = (
        [token.strip(".:") for token in re.findall(r"[\w./:-]+", text) if re.search(r"\d", token)] if pattern else []
    )
    spellings = (
        next((each for each in (token, token.upper()) if re.fullmatch(pattern or "", each)), "") for token in tokens
    )
    return list(dict.fromkeys(filter(None, spellings)))

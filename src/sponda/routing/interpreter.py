"""From a message, and the turn before it, to requests of tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sponda.lang import LANGUAGES
from sponda.lang.voice import wordings
from sponda.lang.words import (
    Word,
    content_words,
    fact_names,
    is_common,
    is_conjunction,
    language_of,
    split,
    word_class,
)
from sponda.language.entities import narrowed
from sponda.language.mentions import Match, place_of
from sponda.language.name_index import Names
from sponda.language.utterance import Utterance, read_message
from sponda.models.encoder import Encoder
from sponda.routing.demand import Demand
from sponda.routing.follow_up import Earlier, carried_mentions, with_references
from sponda.routing.narrowing import lists_alike, lost, narrows, picks_rows, restricts
from sponda.routing.relevance import Relevance
from sponda.routing.router import Odds, Router, answer_kinds, best, no_tool_odds, normalised, ranked, vocabulary
from sponda.routing.selection import selections
from sponda.routing.tongue import Tongue
from sponda.terms import by_spelling
from sponda.tools.catalogue import Catalogues
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit
from sponda.understand.classifier import Sample
from sponda.understand.kinds import ACTION, NAME, NO_TOOL, TIME
from sponda.understand.periods import read_time

_STAYS = 6.0  # how much likelier the last tool is, for each sign that a message follows on
_NEW_KIND = 0.6  # how sure a follow-up's own kind must be to replace the one before
_CLAUSE = 0.8  # how sure each half of a sentence must be to count as a request of its own
_WEIGHED = 4  # how many of the likeliest tools are weighed for relevance
_PLAUSIBLE, _RELEVANT = 0.15, 0.6
_REPLY_WORDS = 6
_MOST_EARLIER = 6
_FIGURES = {"count", "duration"}
_EXAMPLES_CLOCK = datetime(2024, 6, 12, 12)  # any fixed moment: examples are read only to mask their periods


@dataclass(frozen=True)
class Interpretation:
    """With no requests, `kind` says what sort of talk the message is."""

    lang: str
    odds: Mapping[str, float]
    confidence: float
    requests: tuple[Demand, ...] = ()
    kind: str = ""
    continues: bool = False  # only fills in the request before
    related: tuple[str, ...] = ()  # every tool that could serve a part of the message
    doubtful: bool = False  # whether any tool is wanted at all
    acts: float = 0  # the odds that it is an order


class Interpreter:
    """Reads messages for one toolkit and one state of its catalogues."""

    def __init__(self, toolkit: Toolkit, catalogues: Catalogues, encoder: Encoder, *, general: bool = False) -> None:
        self.catalogues = catalogues
        self._relevance = Relevance(toolkit, encoder) if general else None
        self._toolkit, self._encoder = toolkit, encoder
        self._names, self._known = Names(catalogues), vocabulary(toolkit)
        self._tongue = Tongue(toolkit)
        listed = [(each.name, each.settings, each.entries) for each in catalogues.values()]
        basis = repr((listed, sorted(self._known), _EXAMPLES_CLOCK))
        self._router = Router(
            toolkit, encoder, lambda text: read_message(text, self._names, self._known, _EXAMPLES_CLOCK).sample, basis
        )

    def interpret(self, text: str, now: datetime, earlier: Earlier, among: Sequence[str] = ()) -> Interpretation:
        """With `among`, the message is taken to want one of those tools."""
        message = read_message(text, self._names, self._known, now, earlier.period)
        message = with_references(message.moving_on() if earlier.requests else message, earlier, self.catalogues)
        spelt = {word for each in message.mentions if each.match > Match.HEAD for word in each.words}
        # A name is the same in every language, but its translation is not.
        telling = [word.text for word in split(text) if word not in spelt or word.text not in self._names.with_word]
        lang = language_of(telling, LANGUAGES[0], likely=earlier.lang or self._tongue.of(telling))

        odds = self._router.odds(message.sample)
        if among:
            odds = replace(
                odds, tools=normalised({name: (name in among) * (1e-9 + share) for name, share in odds.tools.items()})
            )
            earlier = earlier if all(each.tool.name in among for each in earlier.requests) else Earlier(earlier.lang)
        if chosen := self._chosen_tool(message, odds, earlier):
            before = earlier.requests[0]
            request = replace(before, tool=chosen, odds={**before.odds, chosen.name: 1.0}, filters=())
            if before.narrows and before.earlier:
                request = replace(request, filters=before.earlier[-1].filters, lost=lost(before.earlier[-1], chosen))
            request = self._completed(request, before.message, now, Earlier())
            return Interpretation(lang, request.odds, 1, (request,), continues=True)
        if earlier.requests and self._only_fills_in(message, earlier):
            requests = [self._repeated(each, message, now, earlier) for each in earlier.requests]
            # A value, such as a surname, says nothing of the language.
            lang = earlier.lang if earlier.wants_value and earlier.lang else lang
            return Interpretation(lang, requests[0].odds, 1, tuple(requests), continues=True)

        leans = bool(earlier.requests) and (message.has("corrections") or _compares(message) or picks_rows(message))
        follows = leans or (bool(earlier.requests) and (message.opens_as_follow_up or not message.named))
        odds = self._unmasked_too(odds, message)
        no_tool = no_tool_odds(odds, message, follows and self._is_telling(message)) if odds.tools else 1
        no_tool *= not (leans and odds.tools)
        if self._relevance:
            return self._of_any_subject(lang, message, odds, now, earlier, insists=bool(among))
        if no_tool > 0.5 and not among:
            kinds = {kind: odds.kinds[kind] for kind in NO_TOOL}
            return Interpretation(
                lang, odds.tools, no_tool, kind=best(kinds) if sum(kinds.values()) > 0.3 else "offtopic"
            )
        request = self._request(message, odds, now, earlier, follows)
        if odds.kinds[ACTION] > 0.7 and not request.tool.settings.writes and odds.likeness < 0.75 and not among:
            return Interpretation(lang, request.odds, odds.kinds[ACTION], kind=ACTION)
        requests = list(self._clauses(request, now, earlier)) or [request]
        return Interpretation(
            lang, request.odds, request.odds[request.tool.name], tuple(requests), acts=odds.kinds[ACTION]
        )

    def _of_any_subject(
        self, lang: str, message: Utterance, odds: Odds, now: datetime, earlier: Earlier, *, insists: bool
    ) -> Interpretation:
        """For a general assistant, where the kind of a question does not say whether it wants a tool."""
        assert self._relevance
        likeliest = ranked(odds.tools)[:_WEIGHED]
        shares = self._relevance.shares(message, likeliest, odds.kinds)
        related = tuple(name for name in likeliest if shares[name] >= _RELEVANT)
        follows = bool(earlier.requests) and (message.opens_as_follow_up or earlier.asked)
        if not (max(shares.values()) >= _PLAUSIBLE or follows or insists):
            kind = "clock" if odds.kinds["clock"] > _CLAUSE and len(message.words) <= _REPLY_WORDS else "explanation"
            return Interpretation(lang, odds.tools, 1 - max(shares.values(), default=0), kind=kind)
        if not follows:
            odds = replace(
                odds, tools=normalised({name: share * shares.get(name, 0) for name, share in odds.tools.items()})
            )
        request = self._request(message, odds, now, earlier, follows)
        confidence, continues = request.odds[request.tool.name], follows and earlier.asked
        doubtful = not (related or follows or insists)
        return Interpretation(lang, request.odds, confidence, (request,), "", continues, related, doubtful)

    def _chosen_tool(self, message: Utterance, odds: Odds, earlier: Earlier) -> Tool | None:
        """The tool that a short reply picks, by its place or in its own words, from those that were offered."""
        if not earlier.tools or message.named or len(message.words) > _REPLY_WORDS:
            return None
        places = map(place_of, message.words)
        if place := next((each for each in places if each and each <= len(earlier.tools)), None):
            return self._toolkit.tools[earlier.tools[place - 1]]
        topics = {name: wordings(self._toolkit.tools[name].topic) for name in earlier.tools}
        terms = {name: [word for text in texts for word in content_words(text)] for name, texts in topics.items()}
        hits = sorted(by_spelling(message.words, terms), key=lambda hit: -len(hit.words))
        if hits and (len(hits) == 1 or len(hits[0].words) > len(hits[1].words)):
            return self._toolkit.tools[hits[0].key]
        return self._toolkit.tools[best(odds.tools)] if best(odds.tools) in earlier.tools else None

    def _unmasked_too(self, odds: Odds, message: Utterance) -> Odds:
        """A lone word of a name may be meant as the plain noun, as in "what is an aquifer?"."""
        if not message.named or any(each.match is Match.WHOLE for each in message.named):
            return odds
        plain = self._router.odds(replace(message, mentions=()).sample).kinds["explanation"]
        return replace(
            odds,
            kinds=normalised({**odds.kinds, "explanation": max(odds.kinds["explanation"], plain / (1.01 - plain) / 2)}),
        )

    def _is_telling(self, message: Utterance) -> bool:
        named = {word for mention in message.named for word in mention.words}
        return any(word.text in self._known for word in message.rest if word not in named)

    def _only_fills_in(self, message: Utterance, earlier: Earlier) -> bool:
        """Whether the message gives a name, a period or a value, and says nothing new of what is wanted."""
        hits = [hit for _, hit in selections(earlier.requests[-1].tool, message.rest, self._encoder)]
        used = set[Word]().union(*(each.words for each in message.mentions), *(hit.words for hit in hits))
        small = word_class("function") | word_class("comparisons")
        left = [word.text for word in message.words if word not in used and word.text not in small]
        if earlier.wants_value:
            return len(left) <= 4
        named = {entry for mention in message.mentions for entry in mention.entries}
        if len(left) <= 2 and sum(not named.isdisjoint(each.lineage()) for each in earlier.choices) == 1:
            return not message.times
        if not (used or message.times or message.present):
            return False
        # A word or two that neither the toolkit nor requests in general use, such as "oops", change nothing.
        return len(left) <= 2 and not any(word in self._known or is_common(word) for word in left)

    def _repeated(self, before: Demand, message: Utterance, now: datetime, earlier: Earlier) -> Demand:
        """The request before, with what `message` fills in. A new period or name may call for another tool."""
        mentions = carried_mentions(message, before.mentions, self.catalogues)
        dated = bool(message.times) or (bool(before.periods) and not message.present)
        filled = replace(before.message, mentions=mentions, times=((0, 0),) if dated else ())
        text = before.message.masked + (f" {TIME}" if dated and not before.message.times else "")
        odds = self._router.fitted(self._router.odds(Sample(text, filled.sample.marks)), filled)
        tool = before.tool
        narrowing = bool(tool.settings.noun) and (before.narrows or restricts(message))
        if dated and not tool.period and narrowing:
            before = replace(before, narrows=True)
        elif (dated and not tool.period) or (message.present and not dated and len(tool.period) == 2):
            fitting = {name: share for name, share in odds.items() if bool(self._toolkit.tools[name].period) == dated}
            tool = self._toolkit.tools[best(fitting)] if fitting and self._related(before, best(fitting)) else tool
        request = replace(before, tool=tool, odds={**odds, tool.name: 1.0}, mentions=mentions, lost=())
        if message.present and not message.times:
            request = replace(request, periods=(), unread="")
        return self._completed(request, message, now, earlier)

    def _related(self, before: Demand, other: str) -> bool:
        """Whether another tool is a fair second reading of the request before."""
        return before.odds.get(other, 0) > 1e-4 and bool(self._toolkit.tools[other].required)

    def _request(self, message: Utterance, odds: Odds, now: datetime, earlier: Earlier, follows: bool) -> Demand:
        kinds = answer_kinds(odds.kinds)
        if not follows:
            fitted = self._router.fitted(odds, message)
            mentions = earlier.preferred(narrowed(message.mentions, self.catalogues))
            request = Demand(message, self._toolkit.tools[best(fitted)], fitted, kinds, mentions)
            return self._completed(request, message, now, earlier)

        before = earlier.requests[-1]
        mentions = carried_mentions(message, before.mentions, self.catalogues)
        supplied = {above.catalogue for each in mentions for above in each.entries[0].lineage()}
        if mentions and not message.named:
            # The router learned from whole requests, so it is shown the name that this one leaves unsaid.
            odds = self._router.odds(
                Sample(f"{message.masked} {NAME}", replace(message, mentions=mentions).sample.marks)
            )
        fitted = self._router.fitted(odds, message, supplied, dated=bool(before.periods))
        selects = any(selections(before.tool, message.rest, self._encoder))
        leans = message.opens_as_follow_up or earlier.asked or (len(message.words) <= 2 and not message.named)
        changes = message.has("corrections") and not (message.named or message.times)
        fitted[before.tool.name] *= _STAYS ** (1 - changes + leans + 2 * selects + 2 * _compares(message))
        if restricts(message):
            fitted |= {
                name: _STAYS * fitted[name]
                for name, each in self._toolkit.tools.items()
                if lists_alike(each, before.tool)
            }
        tool = self._toolkit.tools[best(fitted)]
        narrowing = narrows(message, before, tool)
        if narrowing and message.times and restricts(message) and before.tool.settings.noun and not before.tool.period:
            # A tool for any period would bring back the rows that the last one left out.
            tool, fitted = before.tool, {**fitted, before.tool.name: sum(fitted.values())}
        request = Demand(message, tool, normalised(fitted), kinds, mentions)
        if changes and tool is not before.tool and len(message.rest) < _REPLY_WORDS:
            request = replace(request, kinds=before.kinds)
        if tool is before.tool or narrowing:
            own = kinds[best(kinds)] >= _NEW_KIND and best(kinds) not in ("field", "other", "summary")
            request = replace(request, kinds=kinds if own else before.kinds, filters=before.filters)
            request = replace(request, earlier=(*before.earlier, replace(before, earlier=()))[-_MOST_EARLIER:])
        elif not any(map(self._toolkit.catalogue_of, tool.properties)):
            request = replace(request, mentions=tuple(narrowed(message.mentions, self.catalogues)))
        if narrowing and (tool is not before.tool or before.narrows or restricts(message)):
            request = replace(request, periods=before.periods, narrows=True, lost=lost(before, tool))
        elif len(tool.period) == len(before.tool.period) > (1 if message.present else 0):
            request = replace(request, periods=before.periods)
        return self._completed(request, message, now, earlier)

    def _completed(self, request: Demand, message: Utterance, now: datetime, earlier: Earlier) -> Demand:
        """The request with the periods and values that `message` gives, in place of any it inherited."""
        # A tool that takes whole days has no other use for "in the morning" than to select its rows.
        words = split(message.text) if len(request.tool.period) == 1 else message.rest
        # Among unknown tools, two parameters often share their values, and only the model can tell which is which.
        found = [] if self._relevance else list(selections(request.tool, words, self._encoder))
        changed = {each.field for each, _ in found}
        kept = [each for each in request.filters if each.field not in changed and each.field in request.tool.selectors]
        spent = request.spent.union(
            *(hit.words for _, hit in found), *(each.words for each in message.mentions if each.match > Match.STRAY)
        )
        spent |= {
            word
            for _, hit in found
            if hit.negated
            for word in _negations_before(min(hit.words, key=lambda each: each.start), words)
        }
        same = any(each.tool is request.tool for each in earlier.requests)
        refines = same and not (message.times or message.present or message.named)
        request = replace(request, filters=(*kept, *(each for each, _ in found)), spent=spent, refines=refines)
        if not message.times:
            return request
        time = read_time(message.text, now=now, prefer=request.tool.settings.prefer, anchor=earlier.period)
        unread = ", ".join(message.text[start:end] for start, end in time.unread if (start, end) in message.times)
        beside = request.periods[-1:] if same and _compares(message) else ()
        periods = tuple(dict.fromkeys((*beside, *(each.period for each in time.mentions))))
        return replace(request, periods=periods, unread=unread)

    def _clauses(self, whole: Demand, now: datetime, earlier: Earlier) -> Sequence[Demand]:
        """Two requests joined by a conjunction, if each half surely wants another tool or another figure."""
        message = whole.message
        joints = [word for word in message.rest[1:-1] if is_conjunction(word, message.text)]
        for joint in joints[:3]:
            halves = message.part(0, joint.start), message.part(joint.end, len(message.text))
            if _joins_a_list(halves) or not all(half.present or self._is_telling(half) for half in halves):
                continue
            first, second = (self._half(half, whole, now, earlier) for half in halves)
            if first.tool is not second.tool:
                sure = all(each.odds[each.tool.name] >= _CLAUSE for each in (first, second))
                if sure and whole.tool in (first.tool, second.tool):
                    return first, second
            elif first.tool is whole.tool and {_sure_kind(first), _sure_kind(second)} == _FIGURES:
                return first, second
        return ()

    def _half(self, half: Utterance, whole: Demand, now: datetime, earlier: Earlier) -> Demand:
        odds = self._router.odds(half.sample)
        named = any(each.match is Match.WHOLE and len(each.entries) == 1 for each in half.named)
        # Two requests in one sentence read as one that nothing can compute, which neither half is.
        kinds = odds.kinds if best(whole.kinds) == "other" else whole.kinds
        common = replace(whole, filters=(), kinds=kinds, mentions=() if named else whole.mentions)
        shared = replace(earlier, requests=(common,), asked=False)
        return replace(self._request(half, odds, now, shared, follows=True), refines=False, earlier=())


def _compares(message: Utterance) -> bool:
    """Whether it names one side of a comparison, so that the other is what was asked before."""
    return message.has("comparisons") and len(message.times) + len(message.named) == 1


def _negations_before(first: Word, words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.start < first.start and word.text in word_class("negations")][-1:]


def _sure_kind(request: Demand) -> str | None:
    return next((kind for kind, share in request.kinds.items() if share >= _CLAUSE), None)


def _joins_a_list(halves: tuple[Utterance, Utterance]) -> bool:
    """Whether two names, or two figures such as "min" and "max", stand on the two sides of the conjunction."""
    before, after = ([word for word in half.words if word.text not in word_class("function")] for half in halves)
    pair = {*before[-1:], *after[:1]}
    named = {word for half in halves for mention in half.named for word in mention.words}
    return pair <= named or all(by_spelling([word], fact_names()) for word in pair)

"""Which of a toolkit's tools are tables that any question may use, and which of them a question needs."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import forms, listed, words_of
from sponda.language.matching import Matcher
from sponda.language.spans import tokens_of
from sponda.results.tables import column_names, names_of
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

MOST_TABLES = 12  # for one question
_NAMED, _HINTED = 0.6, 1.1


def is_open(tool: Tool, toolkit: Toolkit) -> bool:
    """Whether a call with no argument, or one for each of its parents, gives all the tool's rows."""
    settings = tool.settings
    one = settings.shapes and "records" not in settings.shapes
    if tool.parent and not all(is_open(toolkit.tools[name], toolkit) for name in toolkit.lineage(tool.name)[-2:-1]):
        return False
    needs = set(tool.required) - settings.takes.keys()
    return not (settings.writes or needs or one or settings.rows == "" or tool.name in toolkit.enrichers)


def _is_a_slice(tool: Tool, whole: Tool) -> bool:
    """Whether it lists, under each parent, the things that `whole` lists all at once with their parent's key."""
    own, other = tool.settings, whole.settings
    alike = bool(own.noun) and own.noun == other.noun and own.fixed.items() == other.fixed.items()
    held = {*own.takes, *own.returns} <= set(other.returns)
    return bool(tool.parent) and not whole.parent and alike and held


class Shelf:
    """A table is fetched on the strength of a word, so it must plainly be a listing: no tool is tried to see."""

    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit = toolkit
        sources = [source for source, _ in toolkit.catalogues.values()]
        parents = {each.parent for each in toolkit.tools.values()}
        self._names = {name: names_of(tool, toolkit) for name, tool in toolkit.tools.items()}
        listings = {
            name: tool
            for name, tool in toolkit.tools.items()
            if is_open(tool, toolkit)
            and (tool.settings.shapes or tool.settings.noun or name in (*sources, *parents) or _lists(name))
        }
        self._wholes = {
            name: other
            for name, tool in listings.items()
            for other, whole in listings.items()
            if name not in parents and _is_a_slice(tool, whole)
        }
        self.listings = {name: tool for name, tool in listings.items() if name not in self._wholes}

    @cached_property
    def holds_all(self) -> bool:
        """Whether every read of the toolkit is one of the tables."""
        return all(self.holding(each) for each in self._toolkit.tools.values() if not each.settings.writes)

    def holding(self, tool: Tool) -> str | None:
        """The listing that holds all that `tool` could give: itself, or the one whose rows it gets one at a time."""
        if tool.name in (*self.listings, *self._wholes):
            return self._wholes.get(tool.name, tool.name)
        catalogues = [self._toolkit.catalogue_of(name) for name in tool.required]
        if (
            tool.settings.writes
            or tool.period
            or len(catalogues) != 1
            or not tool.settings.returns
            or tool.name in self._toolkit.enrichers
        ):
            return None
        own = (name for name, each in self.listings.items() if set(tool.settings.returns) <= set(each.settings.returns))
        return next(own, None)

    def named(self, text: str, lang: str, among: Collection[str] | None = None) -> list[str]:
        """The listings, or those `among` the tools, that the text calls by name."""
        costs = self._costs(Matcher(tokens_of(text), lang), self.listings if among is None else among)
        return [name for name in sorted(costs, key=costs.__getitem__) if costs[name] <= _NAMED]

    def is_of_people(self, name: str) -> bool:
        persons = listed("persons")
        return any(forms(word, LANGUAGES[0]) & persons for each in self._names[name] for word in words_of(each)[-1:])

    def _costs(self, matcher: Matcher, names: Collection[str]) -> dict[str, float]:
        return {
            name: min((cost for each in self._names[name] for _, _, cost in matcher.matches(each)), default=9)
            * (not any(True for each in self._names[name] for _ in matcher.initials(each)))
            for name in names
        }

    def hinted(self, text: str, lang: str) -> list[str]:
        """The listings of which the text says a part of the name, or a field."""
        matcher = Matcher(tokens_of(text), lang)
        costs = self._costs(matcher, self.listings)
        for name, tool in self.listings.items():
            if self.is_remote(name):
                costs[name] = costs[name] if costs[name] <= _NAMED else 9
                continue
            fields = (each for field in tool.settings.returns for each in column_names(field, self._toolkit))
            costs[name] = min([costs[name], *(cost + 0.4 for each in fields for _, _, cost in matcher.matches(each))])
        return [name for name in sorted(costs, key=costs.__getitem__) if costs[name] <= _HINTED]

    def stages(self, text: str, lang: str, start: Sequence[str], ranking: Sequence[str]) -> Iterator[list[str]]:
        """Ever more tables, for as long as the words are not all explained."""
        named = [name for name in dict.fromkeys([*self.named(text, lang), *start]) if not self._is_tallied(name)]
        between = Counter(other for name in named for other in self._linked(name) if other != name)
        named += [name for name, links in between.items() if links > 1 and name not in named]
        named += [other for name in named for other in self._named_in(name) if other not in named]
        hinted = list(dict.fromkeys([*named, *self.hinted(text, lang)]))
        linked = [other for name in hinted for other in self._linked(name)]
        routed = [own for name in ranking if (own := self.holding(self._toolkit.tools[name]))]
        every = self.listings if len(self.listings) <= MOST_TABLES else ()
        further = [name for name in (*linked, *routed[:3], *every) if not self.is_remote(name)]
        for names in (named, hinted, [*hinted, *further]):
            yield list(dict.fromkeys(names))[:MOST_TABLES]

    def beside(self, tool: Tool, text: str, lang: str) -> list[str]:
        """The listings that a question about one call's rows may also need."""
        hinted = self.hinted(text, lang)
        between = [name for name in self._linked(tool.name) if any(name in self._linked(each) for each in hinted)]
        near = [*self._named_in(tool.name), *(name for name in between if not self.is_remote(name))]
        return list(dict.fromkeys([*hinted, *near]))[:MOST_TABLES]

    def is_remote(self, name: str) -> bool:
        """Whether a table under parents is too dear, or too little known, to fetch unless it is named."""
        tool = self.listings[name]
        return bool(tool.parent) and (not tool.settings.returns or len(self._toolkit.lineage(name)) > 2)

    def _is_tallied(self, name: str) -> bool:
        """Whether a table is too dear to fetch, and its parent keeps a count of its rows."""
        tools, said = self._toolkit.tools, {word for each in self._names[name] for word in words_of(each)}
        fields = map(set, map(words_of, tools[tools[name].parent].settings.returns)) if self.is_remote(name) else ()
        return any(each & said and each & listed("tallies") for each in fields)

    def _named_in(self, name: str) -> list[str]:
        """The listings that a table's `columns` hold only the name of a row of."""
        settings = self._toolkit.tools[name].settings
        targets = (each.partition(".")[0] for each in settings.links.values() if settings.columns)
        return [each for each in targets if each in self.listings and not self.listings[each].parent]

    def _linked(self, name: str) -> Iterator[str]:
        """The listings that are declared to link with this one, or that share an identifier with it."""
        own = self._toolkit.tools[name].settings
        keys = {
            field
            for field in own.returns
            if len(words_of(field)) > 1 and words_of(field)[-1] in listed("identifiers", "api_words")
        }
        for other, tool in self.listings.items():
            pairs = ((own.links, other), (tool.settings.links, name))
            declared = any(each.startswith(f"{end}.") for links, end in pairs for each in links.values())
            if declared or tool.parent == name or keys & set(tool.settings.returns):
                yield other


def _lists(name: str) -> bool:
    words = words_of(name)
    return bool(words) and words[0] in listed("listers") and not set(words) & listed("changes", "api_words")

"""The spans that name a table, a column or the role of a link."""

from collections.abc import Iterator, Sequence

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import entries, forms, is_verb_form, listed, words_of
from sponda.lang.likeness import DERIVED, SYNONYM, distance
from sponda.language.cues import meanings_at
from sponda.language.matching import HEADLESS, NOUNS, UNSAID, Matcher
from sponda.language.spans import Span, Token
from sponda.query.query import Field, Test
from sponda.query.table import PARENT, Column, Link, Schema, Table
from sponda.results.traits import (
    echoes,
    ends_of,
    is_named,
    is_of_people,
    is_unit,
    is_year,
    own_words,
    seconds_in,
    sums_of_money,
    telling,
    time_cost,
)

OWNED = frozenset({"owned"})  # of a column that is named with its table, as in "the shop's name"
TITLE = frozenset({"title"})  # of a span that stands for all the columns that name a row
SUMMED = frozenset({"summed"})  # "the most points": a total, where several rows belong to one thing
_GUESS = 0.85


def _is_a_thing(schema: Schema, table: Table) -> bool:
    """A list of links stands for what it links to, and one called `seen_at` is no list of "seens"."""
    if schema.owner(table.name) == table.name:
        return True
    only_links = all(schema.link_at(table.name, each) for each in table.columns)
    return not only_links and words_of(table.names[0])[-1:] == telling(table.names[0])[-1:]


class Namer(Matcher):
    def __init__(self, tokens: Sequence[Token], lang: str) -> None:
        super().__init__(tokens, lang)
        staff = {stem for word in listed("staff") for stem in forms(word, lang)}
        self._persons = [at for at, token in enumerate(tokens) if forms(token.text, lang) & staff]

    def spans(self, schema: Schema) -> Iterator[Span]:
        spans = list(self._named(schema))
        for span in spans:
            link = schema.link_at(span.table, span.column) if span.kind == "col" else None
            same = (
                each
                for each in spans
                if link and (each.start, each.end, each.table) == (span.start, span.end, link.target)
            )
            parts = {
                each.start for each in spans if each.kind == "table" and each.table != span.table and each.cost <= 0.3
            }
            # "The singers of the concerts" are singers, though a table of both may be called so.
            if span.kind == "table" and span.end - span.start > 2 and {span.start, span.end - 1} <= parts:
                continue
            # A link's column is the linked table or its key, and is found as that unless it has a name of its own.
            if not any(link and each.column in ("", link.key) and each.cost <= span.cost + 0.25 for each in same):
                yield span

    def _named(self, schema: Schema) -> Iterator[Span]:
        for table in schema.tables.values():
            own = own_words(table)
            for word in listed("plain_titles") if table.title else ():
                found = ((at, cost) for at, cost in self._places(word).items() if cost <= 0.2)
                yield from (
                    Span("col", at, at + 1, cost + 0.1, table.name, table.title[0], tags=TITLE) for at, cost in found
                )
            if is_of_people(table):
                yield from (
                    Span("table", at, at + 1, 0.3, table.name)
                    for at, kinds in enumerate(self._kinds)
                    if "people" in kinds
                )
                yield from (Span("table", at, at + 1, _GUESS, table.name) for at in self._persons)
            for name in table.names if _is_a_thing(schema, table) else ():
                for start, end, cost in self.matches(name, listed("envelopes", "api_words")):
                    # "None" is too ready an answer to rest on a likeness.
                    yield Span("table", start, end, cost + UNSAID * (cost > 0.15 and not table.rows), table.name)
            yield from (
                Span("table", at, at + 1, 0.1, table.name) for name in table.names for at in self.initials(name)
            )
            for column in (each for each in table.columns.values() if each.name != PARENT):
                yield from self._column(schema, table, column, own)
                yield from self._lacking(table, column)
                yield from self._rated(table, column)
                yield from self._marked(schema, table, column)
        yield from self._implied(schema)
        yield from self._worth(schema)

    def _column(self, schema: Schema, table: Table, column: Column, own: Sequence[str]) -> Iterator[Span]:
        link, marks = schema.link_at(table.name, column.name), listed("identifiers", "api_words")
        implied = [
            *own,
            *listed("flag_marks"),
            *words_of(column.unit),
            *(listed("times", "api_words") if column.kind == "time" else ()),
            *(word for name in column.names for word in telling(name)[1:] if column.is_quantity and is_unit(word)),
        ]
        is_listed = column.kind == "list" or schema.owner(table.name) != table.name
        light = listed("light_texts") if column.kind == "text" and not link else frozenset[str]()
        if column.is_quantity:
            light = listed("light_figures") | (listed("light_lengths") if seconds_in(column) else frozenset())
        for name in column.names:
            for start, end, cost in self.matches(name, implied, light):
                said = self._tokens[start:end]
                # A link is the thing that it links to, unless its identifier is asked for.
                is_thing = link and schema.tables[link.target].title and not any(each.text in marks for each in said)
                if self._says_only(start, end, own, 9) and len(telling(name)) > end - start:
                    continue
                # "The number of flights" is a count, and "the flight number" a column.
                if (
                    end - start > 2
                    and "count" in self._kinds[start]
                    and "of" in self._kinds[start + 1]
                    and telling(name)[0] not in listed("counts", "api_words") | listed("tallies") | {said[0].text}
                ):
                    continue
                if (
                    len(table.title) > 1
                    and column.name in table.title
                    and end == start + 1
                    and self._says_only(start, end, sorted(listed("plain_titles")))
                    and len(telling(name)) > 1
                ):
                    continue
                is_cue = end - start == 1 and self._kinds[start] - NOUNS
                is_table = self._says_only(start, end, own) or (link and not any(each.text in marks for each in said))
                owned = end - start > 1 and any(
                    self._says_only(at, at + 1, own, 0.5) and not self._joins(at) for at in range(start, end)
                )
                yield Span(
                    "col",
                    start,
                    end,
                    cost
                    + 0.35 * bool(is_cue)
                    + 0.2 * (is_cue == {"total"})
                    + 0.2 * bool(is_table)
                    + 0.3 * bool(is_thing)
                    + HEADLESS * 2 * (is_listed and words_of(name)[-1] not in telling(name)),
                    table.name,
                    column.name,
                    tags=OWNED if owned else frozenset(),
                )
            if link:
                yield from self._link(schema, link, name)

    def _lacking(self, table: Table, column: Column) -> Iterator[Span]:
        """ "Unassigned" has no assignee."""
        words = [
            word
            for name in column.names[:1]
            for word in telling(name)
            if word not in listed("identifiers", "api_words")
        ]
        for at, token in enumerate(self._tokens if len(words) == 1 and column.kind != "flag" else ()):
            rests = (
                token.text.removeprefix(each) for each in listed("opposite_prefixes") if token.text.startswith(each)
            )
            costs = (distance(rest, words[0], self._lang) for rest in rests if is_verb_form(rest, self._lang))
            if any(each is not None and each <= DERIVED for each in costs) and table.has_empty(column.name):
                yield Span("term", at, at + 1, 0.4, table.name, value=Test(Field(table.name, column.name), "empty"))

    def _marked(self, schema: Schema, table: Table, column: Column) -> Iterator[Span]:
        """ "Tagged red" has it among its tags."""
        inner, name = schema.members(table.name, column.name)
        own = forms("".join(words_of(name)), LANGUAGES[0]) if inner != table.name else ()
        for at, token in enumerate(self._tokens):
            if is_verb_form(token.text, self._lang) and any(token.text[:-2] in (each, each + each[-1]) for each in own):
                yield Span("col", at, at + 1, 0.1, inner, name)

    def _rated(self, table: Table, column: Column) -> Iterator[Span]:
        """ "Per day", beside a daily rate, is that rate."""
        said = (each for word in words_of(column.name) for lang in LANGUAGES for each in entries(lang).get((word,), ()))
        grains = (
            {each.value for each in said if each.kind == "grain"}
            if column.is_quantity and is_named(column, "rates")
            else ()
        )
        for at in range(1, len(self._tokens) if grains else 0):
            own = {each.value for each in entries(self._lang).get((self._tokens[at].text,), ()) if each.kind == "grain"}
            if not own.isdisjoint(grains) and self._kinds[at - 1] & {"each", "article", "to"}:
                yield Span("col", at - 1, at + 1, 0.2, table.name, column.name)

    def _says_only(self, start: int, end: int, words: Sequence[str], most: float = 0.3) -> bool:
        return all(
            any(self._places(word).get(at, 99) <= most for word in words) or self._joins(at) for at in range(start, end)
        )

    def _link(self, schema: Schema, link: Link, name: str) -> Iterator[Span]:
        """`owner_id` gives the linked table another name, and says which of several links to it is meant."""
        words = [word for word in telling(name) if word not in listed("identifiers", "api_words")]
        target = own_words(schema.tables[link.target])
        parallel, owner = len(schema.twins(link)) > 1, schema.owner(link.table)
        holder = own_words(schema.tables[owner])
        for start, end, cost in self.matches(" ".join(words), target) if words else ():
            via = frozenset({(link.table, link.column)})
            if self._says_only(start, end, target):
                continue
            if echoes(schema, link):
                # "Liked", beside a table of likes, is the other end of the link.
                if self._tokens[start].text in words and self._tokens[start].text not in holder:
                    yield Span("role", start, end, -0.2, link.table, value=via)
            elif parallel and not any(echoes(schema, each) for each in schema.links if each.table == link.table):
                yield Span("role", start, end, cost - 0.1, owner, value=via)
                yield Span("table", start, end, cost + 0.1, link.target, value=via)
            else:
                # Sailors link back to the ship they sail on, which need not be the one they are master of.
                mutual = owner != link.target and any((x.table, x.target) == (link.target, owner) for x in schema.links)
                yield Span("table", start, end, cost + 0.2, link.target, value=via if mutual else None)

    def _implied(self, schema: Schema) -> Iterator[Span]:
        """The columns that "oldest", "how tall" and "departing" speak of without naming them."""
        for start in range(len(self._tokens)):
            for end, found in meanings_at(self._tokens, start, self._lang):
                # "First and last name" ranks nothing.
                for entry in (
                    each for each in found if not (each.timely and "and" in next(iter(self._kinds[end:]), ()))
                ):
                    if entry.kind in ("leaves", "arrives") and (via := ends_of(schema, entry.kind == "arrives")):
                        yield Span("role", start, end, -0.1, value=via, tags=frozenset({"relation"}))
                    tense = frozenset(each[0] for each in entry.about if each in ("<@", ">@"))
                    for table, column, up, cost in self._about(schema, entry.about, entry.kind != "quality"):
                        more = bool(entry.value) == up
                        kind, value = {"quality": ("col", None), "superlative": ("best", more)}.get(
                            entry.kind, ("cmp", ">" if more else "<")
                        )
                        titled = TITLE if kind == "col" and column in schema.tables[table].title else frozenset()
                        dated = {"dated"} if schema.column(table, column).kind == "time" else set()
                        yield Span(kind, start, end, cost + 0.1, table, column, value, tense | titled | dated)

    def _worth(self, schema: Schema) -> Iterator[Span]:
        """ "The order value", "revenue" and "units" are a record's sum or its quantity, whatever that is called."""
        for table in schema.tables.values():
            own, money = own_words(table), sums_of_money(table)
            counted = [
                name for name, each in table.columns.items() if each.is_quantity and is_named(each, "quantities")
            ]
            for at in range(len(self._tokens)):
                for end, found in meanings_at(self._tokens, at, self._lang):
                    kinds = {each.kind for each in found}
                    tags = SUMMED if kinds & {"sums", "pieces"} else frozenset()
                    for name in counted if "pieces" in kinds else money if kinds & {"sums", "worth"} else ():
                        weak = kinds & {"neutral", "relation"} or len(telling(name)) > 2
                        yield Span("col", at, end, 0.5 if weak else 0.35, table.name, name, tags=tags)
                        if at and "worth" in kinds and self._says_only(at - 1, at, own) and not self._joins(at - 1):
                            yield Span("col", at - 1, end, 0, table.name, name, tags=OWNED)

    def _about(self, schema: Schema, concepts: Sequence[str], ordered: bool) -> Iterator[tuple[str, str, bool, float]]:
        for table in schema.tables.values():
            columns = [
                each for each in table.columns.values() if (each.is_ordered or not ordered) and each.name != table.key
            ]
            for rank, concept in enumerate(concepts):
                word = concept.lstrip("-<>")
                costs = {each.name: self._concept(word, each, table) for each in columns}
                if found := {name: cost for name, cost in costs.items() if cost is not None}:
                    yield from (
                        (table.name, name, concept[0] != "-", cost + 0.03 * rank) for name, cost in found.items()
                    )
                    if min(found.values()) < SYNONYM:
                        break

    def _concept(self, concept: str, column: Column, table: Table) -> float | None:
        if concept == "@":
            return time_cost(column, table) if column.kind == "time" else None
        if concept in listed("years") and is_year(column, table) and not is_named(column, "years"):
            return 0.2
        costs = (
            cost + 0.15 * (sum(not is_unit(each) for each in telling(name)) > 1)
            for name in column.names
            for word in telling(name)
            if (cost := distance(concept, word, self._lang)) is not None and cost <= SYNONYM
        )
        return min(costs, default=None)

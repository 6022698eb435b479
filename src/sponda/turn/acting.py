"""An order, planned by code: the records that it needs are read, and its writes become the turn's pending calls."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sponda.answers.approval import described
from sponda.answers.readback import Readback
from sponda.lang.acts import Verb, fields_set_by, listed_in
from sponda.lang.lexicon import words_of
from sponda.lang.words import spaced
from sponda.language.mood import has
from sponda.language.reading import Setting
from sponda.language.values import squashed
from sponda.planning.action import Action, Words, read_values
from sponda.planning.effects import Effect, alike, type_of
from sponda.planning.setting import reading_of
from sponda.planning.targets import Named, named_in, rest_of, rows_of, selected
from sponda.query.query import Query
from sponda.query.table import Schema
from sponda.schema import coerce
from sponda.tools.tool import Call, Tool
from sponda.turn.justifying import TAUGHT
from sponda.turn.ordering import Order
from sponda.turn.querying import last_query, schema_for, wanting
from sponda.turn.state import Turn
from sponda.understand.binding import Binder, Draft, Unclear
from sponda.understand.request import Request

MOST_WRITES = 100  # of one order
_READ_ONE_BY_ONE = 5
_IDLE = 0.6  # the cost of a tool that is given nothing to change


class _Waiting(Exception):
    """Reads are pending, after which the order is planned again."""


@dataclass(frozen=True)
class _Found:
    cost: float
    words: Words
    request: Request
    named: Named | None


async def plan_the_order(turn: Turn) -> None:
    """Leaves reads or writes pending, or a question. If it does neither, the order is the model's to write."""
    assert turn.order
    try:
        await asyncio.to_thread(_Planner(turn, turn.order).plan)
    except _Waiting:
        return
    except Unclear as unclear:
        turn.ask(str(unclear))
        turn.earlier = replace(turn.earlier, choices=unclear.choices)
    turn.order = replace(turn.order, planned=True)


def _needs_the_model(found: _Found) -> bool:
    """Whether the words that are left may be a value that code cannot cut out, or a name to look up."""
    effect = found.words.effect
    tool, open_ = effect.tool, [name for name in effect.fields if name not in found.words.values]
    looked_up = any(effect.toolkit.suppliers(tool, name) for name in effect.targets)
    free = any(name in tool.required or type_of(tool.properties[name]) in ("array", "object") for name in open_)
    return looked_up or free or len(tool.settings.examples) >= TAUGHT or len(effect.targets) > 1


class _Planner:
    def __init__(self, turn: Turn, order: Order) -> None:
        self._turn, self._order, self._voice, self._toolkit = turn, order, turn.voice, turn.setup.toolkit

    def plan(self) -> None:
        turn, found = self._turn, sorted(self._readings(), key=lambda each: each.cost)
        # An order that names its targets outright needs no table.
        verb = self._order.mood.verb
        if verb and verb.is_vague and not turn.otherwise_writes:
            found = [each for each in found if each.words.values or each.words.wanted or each.cost < _IDLE]
        usable = [each for each in found if each.named]
        usable = usable or [each for each in found if not self._order.mood.aside and self._query(each)]
        best = [each for each in usable if each.cost <= usable[0].cost + 0.05]
        if len(best) > 1:
            topics = [self._voice.pick(each.words.effect.tool.topic) for each in best]
            turn.ask(self._voice.say("ask_tool", choices=self._voice.either(topics)))
        elif best:
            self._propose(best[0])
        elif found and not (turn.otherwise_writes and _needs_the_model(found[0])) and verb and not verb.is_vague:
            words = found[0].words
            left = [words.tokens[at].written for at in words.left()]
            turn.ask(self._voice.say("ask_order", words=self._voice.quoted([" ".join(left)])))
        else:
            turn.resume()

    def _readings(self) -> Iterator[_Found]:
        """Each tool that the verb can order, and that has a use for it and for the order's values."""
        turn, order, lang = self._turn, self._order, self._voice.lang
        for effect in turn.setup.effects:
            cost = effect.cost_of(order.mood.verb, lang) if order.mood.verb else 0.0
            if cost is None or effect.tool.settings.drafts:
                continue
            request = self._request(effect.tool)
            words = Words(
                order.text, order.mood, effect, lang, lambda name, text, effect=effect: self._known(effect, name, text)
            )  # type: ignore[misc]
            for start, end in request.message.times if effect.tool.period else ():
                words.cover(start, end)
            mentions = request.message.mentions
            if read_values(words, lambda words=words, mentions=mentions: named_in(words, mentions) is not None):  # type: ignore[misc]
                sets = "set" in effect.kinds and effect.fields and not set(effect.fields) & set(effect.tool.required)
                idle = not (words.values or words.wanted) and (sets or effect.tool.settings.replaces)
                unsaid = sum(name in effect.tool.required and name not in words.values for name in effect.fields)
                lacks = 0.1 * (bool(unsaid) and not effect.tool.settings.replaces)
                yield _Found(cost + _IDLE * bool(idle) + lacks, words, request, named_in(words, mentions))

    def _request(self, tool: Tool) -> Request:
        turn, order = self._turn, self._order
        if order.request and order.request.tool.name == tool.name:
            return order.request
        read = turn.setup.interpreter().interpret(
            order.text, turn.now, replace(turn.memory.earlier, requests=()), [tool.name]
        )
        return replace(read.requests[0], tool=tool)

    def _listing(self, effect: Effect) -> str | None:
        """The table of the things that a tool changes."""
        shelf, toolkit = self._turn.setup.shelf, self._toolkit
        if not shelf or not effect.targets:
            return None
        catalogue = toolkit.catalogues.get(toolkit.catalogue_of(effect.targets[-1]) or "")
        if catalogue and isinstance(catalogue[0], str) and catalogue[0] in shelf.listings:
            return catalogue[0]
        texts = (effect.targets[-1], *(each.name for each in effect.readers), effect.tool.name)
        named = (shelf.named(spaced(each), self._voice.lang) for each in texts)
        return next((each[0] for each in named if each), None)

    def _schema(self, names: Sequence[str]) -> Schema:
        if wanting(self._turn, names):
            raise _Waiting
        return schema_for(self._turn, names)

    def _known(self, effect: Effect, name: str, text: str) -> str | None:
        """A person's or a key's stored spelling, or "" if there is no such one. None where any text will do."""
        shelf, table = self._turn.setup.shelf, self._listing(effect)
        people = not fields_set_by(Verb(frozenset(), frozenset({"assign"}))).isdisjoint(words_of(name))
        if not (shelf and table and (people or name in effect.targets)) or not text[:1].isalpha():
            return None
        others = [each for each in shelf.listings if people and each != table and shelf.is_of_people(each)]
        schema, wanted, found = self._schema([table, *others]), squashed(text), set[str]()
        for own in (schema.tables[each] for each in (table, *others)):
            keys = [each for each in own.columns if own.is_unique(each) and own.columns[each].kind == "text"]
            column = name if own.name == table else own.key or next(iter(keys), "")
            titled = own.title if own.name != table or name in effect.targets else ()
            for row in own.rows if column in own.columns else ():
                names = [str(row.get(each) or "") for each in (column, *titled)]
                if wanted in {squashed(part) for each in names for part in (each, *each.split())} - {""}:
                    found.add(str(row[column]))
        return found.pop() if len(found) == 1 else "" if others or name in effect.targets else None

    def _query(self, found: _Found) -> tuple[Query, Schema] | None:
        turn, shelf, lang = self._turn, self._turn.setup.shelf, self._voice.lang
        if not (shelf and (table := self._listing(found.words.effect))):
            return None
        text = rest_of(found.words)
        for names in ([table], [table, *shelf.beside(self._toolkit.tools[table], text, lang)]):
            schema = self._schema(list(dict.fromkeys(names)))
            reading = reading_of(text, schema, self._toolkit, Setting(lang, turn.now))
            points = any(each.kind == "those" for each in reading.likeliest) and turn.thread.query
            if query := selected(reading, table, turn.thread.query if points else None):
                return query, schema
        return None

    def _targets(self, found: _Found) -> tuple[list[dict[str, Any]], str]:
        """The arguments that say which records, and how they were selected."""
        effect, named = found.words.effect, found.named
        if named is None:
            query, schema = self._query(found) or (Query(""), Schema({}))
            return self._of_rows(effect, query, schema), ", ".join(
                Readback(schema, self._toolkit, self._voice).parts(query)
            )
        if named.points and (before := self._pointed_at(effect)):
            return before, ""
        keys = [name for name in effect.targets if not self._toolkit.catalogue_of(name)]
        own = self._order.request if self._order.request and self._order.text != self._turn.question.text else None
        request = replace(found.request, mentions=own.mentions if own else self._narrowed(found, named), filters=())
        drafts = Binder(self._toolkit, self._turn.catalogues, self._voice, self._turn.now).drafts(request, "")
        listed = {name for name in effect.tool.properties if self._toolkit.catalogue_of(name)}
        bound = [{name: value for name, value in each.call.arguments.items() if name in listed} for each in drafts]
        bound = [each for at, each in enumerate(bound) if each not in bound[:at]]
        return [each | dict(zip(keys, [code], strict=False)) for each in bound for code in named.codes] or bound, ""

    def _narrowed(self, found: _Found, named: Named) -> tuple[Any, ...]:
        said = {word for each in named.mentions for word in each.words}
        return tuple(each for each in found.request.mentions if not said.isdisjoint(each.words))

    def _of_rows(self, effect: Effect, query: Query, schema: Schema) -> list[dict[str, Any]]:
        table = schema.tables[query.table]
        if table.partial:
            raise Unclear(self._voice.tell("incomplete", noun=table.names[0]))
        listing = self._toolkit.catalogues.get(self._toolkit.catalogue_of(effect.targets[-1]) or "")
        key = listing[1].code if listing and listing[1].code in table.columns else table.key
        columns = {
            name: name if name in table.columns else key if name == effect.targets[-1] else ""
            for name in effect.targets
        }
        if not all(columns.values()):
            raise Unclear(
                self._voice.say("ask_value", label=spaced(next(name for name, each in columns.items() if not each)))
            )
        if not (rows := rows_of(query, schema)):
            raise Unclear(self._voice.say("no_targets", what=Readback(schema, self._toolkit, self._voice).whole(query)))
        return [{name: row[column] for name, column in columns.items()} for row in rows]

    def _pointed_at(self, effect: Effect) -> list[dict[str, Any]]:
        """What "it" and "them" are: the rows of the last answer, or what the last calls were about."""
        turn, table = self._turn, self._listing(effect)
        before = [each.call.arguments for each in turn.memory.artifacts if each.call.arguments]
        if table and turn.thread.questions:
            query = last_query(turn, schema := self._schema([table]))
            whole = query and query.table == table and not query.groups and (query.where or query.top)
            rows = self._of_rows(effect, replace(query, show=(), counted=False), schema) if query and whole else []
            return rows if len(rows) == 1 or self._is_plural() else []
        before = before or [each.arguments for each in turn.memory.calls]
        found = [{name: each[name] for name in effect.targets} for each in before if set(effect.targets) <= set(each)]
        return found if len(found) == 1 or self._is_plural() else []

    def _is_plural(self) -> bool:
        mood, lang = self._order.mood, self._voice.lang
        joined = (
            mood.verb
            and mood.verb.pronoun
            and (mood.tokens[mood.at].text[-2:],) in listed_in(lang, "values", "several")
        )
        return bool(joined) or has(mood.tokens, lang, "several", "values")

    def _propose(self, found: _Found) -> None:
        turn, effect, words = self._turn, found.words.effect, found.words
        tool, (targets, how) = effect.tool, self._targets(found)
        values, replies = dict(words.values), list(self._order.replies)
        required = [
            name for name in tool.required if name not in tool.period and "default" not in tool.properties[name]
        ]
        kept = set(effect.fields) if tool.settings.replaces else set()
        lacking = [name for name in dict.fromkeys([*required, *words.wanted]) if name not in (*values, *targets[0])]
        for name in (each for each in lacking if each not in kept or each in words.wanted):
            if not replies:
                return turn.ask_value(spaced(name))
            values[name] = self._replied(effect, name, replies.pop(0))
        if effect.fields and "set" in effect.kinds and not values:
            return turn.ask(self._voice.say("ask_change", fields=", ".join(map(spaced, effect.fields))))
        if len(targets) > MOST_WRITES:
            return turn.ask(self._voice.say("ask_fewer", n=len(targets), limit=MOST_WRITES))
        self._queue(Action(effect, values, tuple(targets)), found.request, how)
        return None

    def _replied(self, effect: Effect, name: str, reply: str) -> Any:
        text, tool = reply.strip().strip('"“”«»'), effect.tool
        if name in tool.enums:
            said = [
                each
                for each in tool.enums[name]
                if any(alike(word, str(each), self._voice.lang) for word in words_of(text))
            ]
            return said[0] if len(said) == 1 else text
        if type_of(tool.properties[name]) in ("integer", "number"):
            numbers = [
                each for each in text.replace("#", " ").split() if each.replace(",", "").replace(".", "").isdigit()
            ]
            return coerce(numbers[0].replace(",", ".") if len(numbers) == 1 else text, tool.properties[name])
        return self._known(effect, name, text) or text

    def _queue(self, action: Action, request: Request, how: str) -> None:
        turn, effect, tool = self._turn, action.effect, action.effect.tool
        if len(request.periods) > 1 and tool.period:
            raise Unclear(self._voice.say("ask_day"))
        drafts = []
        for target, record in zip(action.targets, self._records(action), strict=True):
            kept = {name: record[name] for name in effect.fields if name in record and tool.settings.replaces}
            arguments = {**coerce({**target, **kept}, tool.parameters), **action.values}
            call = Call(tool.name, {name: arguments[name] for name in tool.properties if name in arguments})
            preview = described(call, effect, record, turn.catalogues, self._voice)
            period = request.periods[0] if request.periods and tool.period else None
            drafts.append(Draft(replace(call, preview=preview), turn.question, period, request.unread))
        turn.note("action", f"{tool.name}: {len(drafts)} to change{f' ({how})' if how else ''}")
        if self._order.mood.kind == "doubt":
            turn.ask(f"{self._voice.tell('ask_confirm')}\n- {'; '.join(each.call.preview for each in drafts)}")
            return
        turn.route = replace(turn.route, intent=tool.name, tools=(tool.name,))
        turn.pending = [
            each
            for each in drafts
            if not any(
                each.call.arguments.items() <= call.arguments.items() and call.name == tool.name for call in turn.calls
            )
        ]
        turn.certain, turn.path, turn.tabular, turn.acting = True, "direct", None, True

    def _records(self, action: Action) -> list[Mapping[str, Any]]:
        """Each target as it now stands, where a change of its fields is to be shown or the rest of it kept."""
        turn, effect = self._turn, action.effect
        whole, table = self._toolkit.tools.get(effect.tool.settings.replaces or ""), self._listing(effect)
        loaded = turn.thread.tables.get(table or "")
        reader = whole or next(iter(effect.readers), None)
        named = all(self._toolkit.catalogue_of(name) for name in effect.targets)
        if reader and (
            whole or not (loaded or len(action.targets) > _READ_ONE_BY_ONE or (named and not action.values))
        ):
            calls = [
                Call(reader.name, {name: each[name] for name in reader.required})
                for each in action.targets
                if set(reader.required) <= set(each)
            ]
            read = {str(each.artifact.call): each.artifact.data for each in turn.lookups}
            calls = [Call(each.name, coerce(each.arguments, reader.parameters)) for each in calls]
            if missing := [each for each in calls if str(each) not in read]:
                turn.pending += [Draft(each, turn.question, lookup=True, table=True) for each in missing]
                turn.route = replace(turn.route, tools=(*turn.route.tools, reader.name))
                raise _Waiting
            if len(calls) == len(action.targets):
                return [data if isinstance(data := read[str(each)], Mapping) else {} for each in calls]
        rows = loaded.tables[0].rows if loaded else ()
        key = (loaded.tables[0].key if loaded else "") or (effect.targets[-1] if effect.targets else "")
        by_key = {str(row.get(key)): row for row in rows}
        return [by_key.get(str(each.get(effect.targets[-1])), {}) if effect.targets else {} for each in action.targets]

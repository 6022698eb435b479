"""What planning an order needs to read: the records that it may change, and the people that it may name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sponda.answers.readback import Readback
from sponda.answers.two_ways import two_ways
from sponda.lang.acts import ASSIGNS, fields_set_by
from sponda.lang.lexicon import words_of
from sponda.lang.words import spaced
from sponda.language.mood import has, unquoted
from sponda.language.reading import Setting
from sponda.language.values import squashed
from sponda.planning.orders.effects import Effect, alike
from sponda.planning.orders.rows import Rows, described, spared, spoken_of
from sponda.planning.orders.targets import named_before, rest_of, selected
from sponda.planning.orders.words import Words
from sponda.planning.setting import reading_of
from sponda.query.query import Field, Query, Test
from sponda.query.run import run
from sponda.query.table import Schema, Table
from sponda.results.artifact import thawed
from sponda.results.content import label_of
from sponda.routing.binding import Unclear
from sponda.schema import coerce
from sponda.tools.tool import Call, Tool
from sponda.turn.queries.fetching import arguments_for, parents_given, schema_for, too_narrow, wanting
from sponda.turn.queries.querying import last_query
from sponda.turn.state import Turn

Target = dict[str, Any]
"""The arguments that say which record."""

_READ_ONE_BY_ONE = 5


class Waiting(Exception):
    """Reads are pending, after which the order is planned again."""


@dataclass(frozen=True)
class Selection:
    """The query for an order's targets. Unless it is `sure`, the change is only offered."""

    query: Query
    schema: Schema
    sure: bool


@dataclass(frozen=True)
class Records:
    turn: Turn

    def _listing(self, effect: Effect) -> str | None:
        """The table of the things that a tool changes."""
        shelf, toolkit = self.turn.setup.shelf, effect.toolkit
        if not shelf or not effect.targets:
            return None
        if effect.tool.parent in shelf.listings:
            return effect.tool.parent
        source = toolkit.catalogues.get(toolkit.catalogue_of(effect.targets[-1]) or "", ("",))[0]
        if isinstance(source, str) and source in shelf.listings:
            return source
        texts = (effect.targets[-1], *(each.name for each in effect.readers), effect.tool.name)
        return next((name for each in texts for name in shelf.named(spaced(each), self.turn.voice.lang)), None)

    def _schema(self, names: Sequence[str]) -> Schema:
        if wanting(self.turn, names):
            raise Waiting
        return schema_for(self.turn, names)

    def known(self, effect: Effect, name: str, text: str) -> str | None:
        """A person's or a key's stored spelling, or "" if there is no such one. None where any text will do."""
        shelf, table = self.turn.setup.shelf, self._listing(effect)
        is_person, is_key = not fields_set_by(ASSIGNS).isdisjoint(words_of(name)), name in effect.targets
        if not (shelf and table and (is_person or is_key) and text[:1].isalpha()):
            return None
        people = [each for each in shelf.listings if is_person and each != table and shelf.is_of_people(each)]
        tables = self._schema([table, *people]).tables
        found = _spelt(tables[table], name, tables[table].title if is_key else (), text)
        for own in map(tables.__getitem__, people):
            texts = (each for each, column in own.columns.items() if column.kind == "text" and own.is_unique(each))
            key = own.key if "id" in words_of(name) else next((each for each in texts if each not in own.title), "")
            found |= _spelt(own, key or own.key, own.title, text)
        return found.pop() if len(found) == 1 else "" if people or is_key else None

    def may_be_meant(self, words: Words) -> bool:
        """Among many writes to listed rows, whether the order speaks of this one's things and of no others."""
        effect, shelf = words.effect, self.turn.setup.shelf
        if not (shelf and effect.tool.parent in shelf.listings):
            return True
        own = effect.is_own(words.verb) and not words.verb.is_vague and not words.verb.kinds & {"create", "delete"}
        if effect.objects and not (own or any(words.says(at, effect.objects) for at in range(len(words.tokens)))):
            return False
        above = effect.toolkit.lineage(effect.tool.parent)
        free = (at for at in words.free() if not words.says(at, (*effect.objects, *effect.fields)))
        named = shelf.named(" ".join(words.tokens[at].written for at in free), words.lang)
        deeper = (name for name in named if effect.tool.parent in effect.toolkit.lineage(name)[:-1])
        points = any(words.listed(at, "pronouns") for at in words.free()) or words.verb.pronoun
        if effect.tool.parent in named:
            return not any(deeper) or bool(effect.tool.parent == named[0])
        if points and not named:
            tools, query = effect.toolkit.tools, self.turn.thread.query
            last = [query.table] if query else [tools[each.name].parent for each in self.turn.memory.calls]
            return effect.tool.parent in last or not any(last)
        return set(named) <= set(above) and (len(above) == 1 or not named)

    def selected(self, words: Words, *, by_context: bool = False) -> Selection | None:
        """The rows that the order's free words select or, `by_context`, that the words before it name."""
        if not (self.turn.setup.shelf and (name := self._listing(words.effect))):
            return None
        if "delete" in words.effect.kinds and not words.effect.objects and words.takes_a_part():
            return None
        schema = self._schema([name])
        table = schema.tables[name]
        spoken = spoken_of(words, table) if table.key else None
        # "The other open ones" are open, which a question would not take them for.
        others = words.says_others()
        passed = {at for at in words.free() if words.listed(at, "others") and at + 1 in words.left()}
        words = replace(words, taken=words.taken | passed)
        owners = {at for at in words.free() if words.listed(at, "owners")}
        among = spoken if owners or by_context else None
        if among:
            words = replace(words, taken=words.taken | owners)
        elif by_context:
            return None
        found = None if by_context else self._queried(words, name, narrowed=bool(among))
        rows = among
        if not (found or by_context):
            if not (table.key and (parted := spared(words, table))):
                return None
            rest, less = parted
            every = any(rest.kinds(at) & {"every", "each"} for at in rest.free())
            found = self._queried(rest, name, narrowed=bool(among) or every) if less.places else None
            # The largest but one is not the largest without it.
            found = None if found and found[0].top else found
            if not (
                rows := (among or Rows(frozenset(range(len(table.rows))))) if found else described(rest, table, among)
            ):
                return None
            rows = Rows(rows.places - less.places, rows.sure and less.sure)
        query, schema = found or (Query(name), schema)
        if rows:
            keys = tuple(table.rows[at][table.key] for at in sorted(rows.places))
            query = replace(query, where=(*query.where, Test(Field(name, table.key), "in", keys)))
        # "Tom is away, close the open tickets" may mean only his.
        chosen = {row[0] for row in run(query, schema).rows}
        wider = not among and len(chosen) > 1 and (words.mood.aside or (spoken and not chosen <= spoken.places))
        return Selection(query, schema, not (wider or others) and (not rows or rows.sure))

    def _queried(self, words: Words, table: str, *, narrowed: bool) -> tuple[Query, Schema] | None:
        turn, shelf, toolkit = self.turn, self.turn.setup.shelf, words.effect.toolkit
        assert shelf
        text = " ".join([rest_of(words, self._schema([table]).tables[table]), *parents_given(turn)])
        for names in ([table], [table, *shelf.beside(toolkit.tools[table], text, words.lang)]):
            schema = self._schema(list(dict.fromkeys(names)))
            reading = reading_of(text, schema, toolkit, Setting(words.lang, turn.now))
            if query := selected(words, reading, table, last_query(turn, schema), narrowed=narrowed):
                return query, schema
        return None

    def targets(self, effect: Effect, query: Query, schema: Schema) -> list[Target]:
        table, toolkit, voice = schema.tables[query.table], effect.toolkit, self.turn.voice
        if table.partial:
            raise Unclear(voice.tell("incomplete", noun=table.names[0]))
        if doubt := two_ways(query, schema, toolkit, voice):
            raise Unclear(doubt)
        if narrow := list(too_narrow(self.turn, schema, query)):
            if wanting(self.turn, narrow, scope="all"):
                raise Waiting
            raise Unclear(voice.tell("incomplete", noun=table.names[0]))
        words = Readback(schema, toolkit, voice)
        if not (rows := [table.rows[row[0]] for row in run(query, schema).rows]):
            raise Unclear(voice.say("no_targets", what=words.whole(query)))
        if table.holder and len({row[table.holder.column] for row in rows}) > 1 and _names_one(query, table):
            raise Unclear(voice.say("ask_value", label=words.noun(table.holder.target, False)))
        if effect.tool.parent == table.name:
            return [arguments_for(self.turn, effect.tool, row) for row in rows]
        *above, last = effect.targets
        catalogue = toolkit.catalogues.get(toolkit.catalogue_of(last) or "")
        key = next(
            each for each in (last, catalogue and catalogue[1].code, table.key, "") if each in (*table.columns, "")
        )
        if lacking := [name for name in above if name not in table.columns] or ([] if key else [last]):
            raise Unclear(voice.say("ask_value", label=label_of(toolkit, lacking[0], voice)))
        return [{**{name: row[name] for name in above}, last: row[str(key)]} for row in rows]

    def pointed_at(self, words: Words) -> list[Target]:
        """What "it" and "them" are: the rows of the last answer, or what the last calls were about."""
        turn, effect, table = self.turn, words.effect, self._listing(words.effect)
        if "delete" in effect.kinds and self._spoke_of_a_field(effect):
            return []
        if table and turn.thread.questions:
            query = last_query(turn, schema := self._schema([table]))
            if not (query and query.table == table and not query.groups and (query.where or query.top)):
                return self._last_named(words)
            return self.targets(effect, replace(query, show=(), counted=False, distinct=False), schema)
        before = (each.arguments for each in turn.memory.calls if set(effect.targets) <= set(each.arguments))
        return [{name: each[name] for name in effect.targets} for each in before] or self._last_named(words)

    def _last_named(self, words: Words) -> list[Target]:
        """The one identifier in the message before."""
        said = tuple(token for each in self.turn.memory.history[-2:-1] for token in unquoted(each.content))
        if (
            not said
            or len(words.effect.targets) != 1
            or any(has(said, words.lang, each) for each in ("limits", "denials"))
        ):
            return []
        codes = named_before(
            replace(words, text=self.turn.memory.history[-2].content, mood=replace(words.mood, context=said)), ()
        ).codes
        return [{words.effect.targets[0]: each} for each in codes]

    def _spoke_of_a_field(self, effect: Effect) -> bool:
        """After "what is its note?", "remove it" may be about the note."""
        turn, table = self.turn, self._listing(effect)
        loaded = turn.thread.tables.get(table or "")
        fields = {name for each in turn.setup.effects if each.targets == effect.targets for name in each.fields}
        fields |= set(loaded.tables[0].columns) - {*effect.targets, loaded.tables[0].key} if loaded else set()
        # One of a few choices cannot be removed.
        fields -= {name for each in turn.setup.toolkit.tools.values() for name in each.enums}
        said = [word for each in turn.memory.history[-2:-1] for word in words_of(each.content)]
        query = turn.thread.query
        if query and not any(isinstance(each, Field) and each.column for each in query.show):
            return False
        return any(alike(word, own, turn.voice.lang) for word in said for name in fields for own in words_of(name)[-1:])

    def standing(self, effect: Effect, targets: Sequence[Target], *, changes: bool) -> list[Mapping[str, Any]]:
        """Each target as it now stands, to name it, to show what `changes`, and to keep the rest of it."""
        toolkit, loaded = effect.toolkit, self.turn.thread.tables.get(self._listing(effect) or "")
        if whole := toolkit.tools.get(effect.tool.settings.replaces):
            records = self._read(whole, targets)
            if not all(set(effect.fields) & set(each) for each in records):
                raise Unclear(self.turn.voice.say("unkept", tool=whole.name))
            return records
        named = all(map(toolkit.catalogue_of, effect.targets)) and not changes
        if effect.readers and not (loaded or named or len(targets) > _READ_ONE_BY_ONE):
            return self._read(effect.readers[0], targets)
        if not (loaded and effect.targets):
            return [{} for _ in targets]
        table, last = loaded.tables[0], effect.targets[-1]
        if effect.tool.parent == table.name:
            taken = {repr(arguments_for(self.turn, effect.tool, row)): row for row in table.rows}
            return [taken.get(repr(each), {}) for each in targets]
        rows = {str(row.get(last if last in table.columns else table.key)): row for row in table.rows}
        return [rows.get(str(each[last]), {}) for each in targets]

    def _read(self, tool: Tool, targets: Sequence[Target]) -> list[Mapping[str, Any]]:
        turn = self.turn
        wanted = ({name: each.get(name) for name in tool.required} for each in targets)
        calls = [Call(tool.name, coerce(each, tool.parameters)) for each in wanted]
        read = {str(each.artifact.call): thawed(each.artifact.data) for each in turn.found.lookups}
        if missing := [each for each in calls if str(each) not in read]:
            turn.course = turn.course.fetching(missing, turn.heard.question)
            raise Waiting
        return [data if isinstance(data := read[str(each)], Mapping) else {} for each in calls]


def _names_one(query: Query, table: Table) -> bool:
    """Whether it selects by a name or a number, which each parent may have a row with."""
    tested = (each.operand for each in query.where if isinstance(each, Test) and each.operator == "in")
    own = (each.column for each in tested if isinstance(each, Field) and each.column and not each.path)
    holding = table.holder.column if table.holder else ""
    return any(name in table.title or (table.columns[name].nominal and name != holding) for name in own)


def _spelt(table: Table, column: str, titles: Sequence[str], text: str) -> set[str]:
    """The values of a column in the rows that a text names: by that value, by a title, or by a word of one."""
    found = set()
    for row in table.rows if column in table.columns else ():
        names = [str(row.get(each) or "") for each in (column, *titles)]
        if row.get(column) and squashed(text) in {squashed(part) for each in names for part in (each, *each.split())}:
            found.add(str(row[column]))
    return found

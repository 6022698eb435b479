"""What the model planner is shown, and the grammar that it writes under."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sponda.lang import LANGUAGES
from sponda.lang.lexicon import words_of
from sponda.lang.likeness import TRANSLATED
from sponda.language.reading import Reading
from sponda.language.spans import is_guess
from sponda.models.protocol import Message, Request
from sponda.query.table import PARENT, ROW, Column, Place, Schema, Table
from sponda.results.traits import is_year

_SYSTEM = """\
Write one short SQLite query that answers the question. Select only what is asked for, from as few tables as will do, \
with no aliases. Examples, on other tables:
Mean rent of the flats with no tenant? SELECT AVG(rent) FROM flat WHERE id NOT IN (SELECT flat_id FROM tenant);
Which street has most tenants? SELECT street FROM flat JOIN tenant ON flat.id = flat_id \
GROUP BY street ORDER BY COUNT(*) DESC LIMIT 1;
Il più anziano degli inquilini? SELECT name FROM tenant ORDER BY age DESC LIMIT 1;
The tables:"""
_MOST_TOKENS, _MOST_COLUMNS, _MOST_HINTS = 110, 40, 8
_FEW_VALUES, _MOST_VALUES = 8, 80
_WORDS = re.compile(r"[^\W\d][\w -]{0,23}")
_KEYWORDS = (
    "SELECT", "DISTINCT", "FROM", "WHERE", "JOIN", "INNER", "LEFT", "ON", "AND", "OR", "NOT", "IN", "IS", "NULL",
    "LIKE", "BETWEEN", "EXISTS", "GROUP", "ORDER", "BY", "HAVING", "ASC", "DESC", "LIMIT", "UNION", "INTERSECT",
    "EXCEPT", "COUNT", "SUM", "AVG", "MIN", "MAX", "MEDIAN",
)  # fmt: skip
_RESERVED = {
    *_KEYWORDS,
    "AS", "TO", "END", "CASE", "ALL", "INDEX", "VALUES", "TABLE", "WHEN", "THEN", "ELSE", "SET", "WITH", "USING",
    "RIGHT", "FULL", "CROSS", "OFFSET", "DEFAULT", "CHECK",
}  # fmt: skip
# Loose, because a grammar that forbids what the model would write makes it write something else that is valid.
_GRAMMAR = r"""root ::= "SELECT " (word gap | sign " "?){{3,160}} word? ";"?
gap ::= " " | sign " "?
sign ::= [(),*=<>] | "!=" | "- "
word ::= keyword | "AS "? "T" [1-6] | (owner ".")? column | owner ".*" | owner | constant
constant ::= "-"? [0-9]+ ("." [0-9]+)? | "'" ([^'\n] | "''"){{0,80}} "'"
owner ::= table | "T" [1-6]
keyword ::= {keywords}
table ::= {tables}
column ::= {columns}
"""


def _identifier(name: str) -> str:
    text = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_") or "x"
    return f"_{text}" if text[0].isdigit() else f"{text}_" if text.upper() in _RESERVED else text


def _apart(names: dict[str, str]) -> dict[str, str]:
    """The identifiers, each made different from those before it."""
    taken: dict[str, str] = {}
    for name, wanted in names.items():
        while wanted.lower() in map(str.lower, taken.values()):
            wanted += "_"
        taken[name] = wanted
    return taken


@dataclass(frozen=True, eq=False)
class Dialect:
    """The tables and columns under names that need no quoting."""

    schema: Schema

    @cached_property
    def tables(self) -> dict[str, str]:
        return _apart({name: _identifier(table.names[0]) for name, table in sorted(self.schema.tables.items())})

    @cached_property
    def columns(self) -> dict[str, dict[str, str]]:
        return {name: _apart(dict(self._columns(table))) for name, table in self.schema.tables.items()}

    def _columns(self, table: Table) -> Iterator[tuple[str, str]]:
        if any(each.target == table.name and each.key == ROW for each in self.schema.links):
            yield ROW, "rowid"
        for name in list(table.columns)[:_MOST_COLUMNS]:
            if table.columns[name].kind != "list":
                yield name, "parent_rowid" if name == PARENT else _identifier(name)

    def place(self, table: str, column: str) -> str:
        return f"{self.tables[table]}.{self.columns[table].get(column, _identifier(column))}"

    def described(self) -> str:
        lines = []
        for name, own in self.tables.items():
            columns = self.schema.tables[name].columns
            listed = (self._column(name, columns[each]) if each else said for each, said in self.columns[name].items())
            lines.append(f"CREATE TABLE {own}({', '.join(listed)});")
        return "\n".join(lines)

    @cached_property
    def _categories(self) -> dict[Place, list[str]]:
        """The values of the columns that have few. The model knows what people call them, in any language."""
        found, left = {}, _MOST_VALUES
        places = [
            (table, each.name)
            for table in self.schema.tables.values()
            for each in table.columns.values()
            if each.kind == "text" and not self.schema.link_at(table.name, each.name)
        ]
        for table, name in sorted(places, key=lambda each: (each[0].is_unique(each[1]), each[0].name)):
            values = table.values(name)
            if len(values) <= min(_FEW_VALUES, left) and all(
                _WORDS.fullmatch(str(each)) and (not table.is_unique(name) or str(each).islower()) for each in values
            ):
                found[table.name, name], left = [_literal(each) for each in values], left - len(values)
        return found

    def _column(self, table: str, column: Column) -> str:
        link = self.schema.link_at(table, column.name)
        own = set(words_of(column.name))
        labels = [each for each in column.names[1:2] if not set(words_of(each)) <= own and not link]
        reference = (
            f" REFERENCES {self.tables[link.target]}({self.columns[link.target].get(link.key, 'id')})" if link else ""
        )
        told = [*(" ".join(words_of(each)) for each in labels), *self._categories.get((table, column.name), ())]
        note = f" /* {' '.join(told)} */" if told else ""
        return f"{self.columns[table][column.name]}{' DATE' * (column.kind == 'time')}{reference}{note}"

    def named_in(self, sql: str) -> list[tuple[str, str, object]]:
        """The tables, columns and stored values that a text names, whether or not it is a valid query."""
        words = set(re.findall(r"\w+", re.sub(r"(?i)'[^']*'|\bON\s+[\w.]+\s*=\s*[\w.]+", " ", sql).lower()))
        quoted = set(re.findall(r"'([^']*)'", sql.lower()))
        found: list[tuple[str, str, object]] = []
        for table in (name for name, said in self.tables.items() if said.lower() in words):
            found.append((table, ROW, None))
            for column in (
                name
                for name, said in self.columns[table].items()
                if said.lower() in words and name not in (ROW, PARENT)
            ):
                values = self.schema.tables[table].values(column) if quoted else ()
                found += [
                    (table, column, None),
                    *((table, column, each) for each in values if isinstance(each, str) and each.lower() in quoted),
                ]
        return found

    def grammar(self) -> str:
        def choice(words: Sequence[str]) -> str:
            return " | ".join(map(json.dumps, dict.fromkeys(words)))

        columns = [each for own in self.columns.values() for each in own.values()] or ["rowid"]
        keywords = [*_KEYWORDS, "count", "sum", "avg", "min", "max"]
        return _GRAMMAR.format(
            keywords=choice(keywords), tables=choice(list(self.tables.values())), columns=choice(columns)
        )


def _hints(reading: Reading, dialect: Dialect) -> Iterator[str]:
    """What code has found out, which the model cannot know: stored spellings, dates, and foreign names."""
    foreign = reading.setting.lang != LANGUAGES[0]
    for span in reading.likeliest:
        if span.kind == "value" and "absent" not in span.tags:
            yield f"{dialect.place(span.table, span.column)} = {_literal(span.value[0])}"
        elif span.kind == "period":
            start, end = (f"'{each:%Y-%m-%d %H:%M}'" for each in (span.value.start, span.value.end))
            yield f"{reading.words(span.start, span.end)}: >= {start} AND < {end}"
        elif span.kind == "number" and span.value.number in range(1900, 2100) and _has_dates(reading):
            yield f"dates in {span.value.number}: LIKE '{span.value.number}%'"
        elif foreign and span.kind in ("table", "col") and span.cost >= TRANSLATED and not is_guess(span):
            name = dialect.place(span.table, span.column) if span.column else dialect.tables[span.table]
            yield f"{reading.words(span.start, span.end)} is {name}"


def _has_dates(reading: Reading) -> bool:
    tables = [reading.schema.tables[each.table] for each in reading.likeliest if each.table]
    columns = [(each, table) for table in tables for each in table.columns.values()]
    return any(each.kind == "time" for each, _ in columns) and not any(is_year(*each) for each in columns)


def _literal(value: object) -> str:
    text = " ".join(str(value).split())[:80].replace("'", "''")
    return f"'{text}'" if isinstance(value, str) else str(int(value) if isinstance(value, bool) else value)


def request_for(reading: Reading, dialect: Dialect, earlier: Sequence[str]) -> Request:
    """The tables come first, so that the server's cache holds from one question to the next."""
    text = (
        "".join(
            " "
            if token.start in reading.setting.settled
            else reading.text[token.start : token.end] + " " * (reading.text[token.end : token.end + 1].isspace())
            for token in reading.tokens
        )
        if reading.setting.settled
        else reading.text
    )
    hints = list(dict.fromkeys(_hints(reading, dialect)))[:_MOST_HINTS]
    lines = [
        *(f"Before: {each}" for each in earlier),
        f"Question: {' '.join(text.split())}",
        *([f"Hint: {'; '.join(hints)}"] if hints else []),
    ]
    messages = [Message("system", f"{_SYSTEM}\n{dialect.described()}"), Message("user", "\n".join(lines))]
    return Request(tuple(messages), max_tokens=_MOST_TOKENS, logprobs=True, grammar=dialect.grammar())

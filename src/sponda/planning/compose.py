"""From a question's outline to its query."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sponda.language.names import SUMMED
from sponda.planning.clauses import Clause, clauses_in, conditions, listed, seen_from
from sponda.planning.figures import LOOSE
from sponda.planning.outline import Outline
from sponda.planning.pieces import Attempt, Piece, Unfit, of_kind
from sponda.planning.roots import people_of
from sponda.query.query import (
    Condition,
    Difference,
    Either,
    Field,
    Measure,
    Operand,
    Order,
    Query,
    Test,
    all_of,
    field_of,
    links_in,
    parts,
)
from sponda.query.table import ROW, Path, Step, to_one
from sponda.results.traits import echoes, is_named

_STEP = 0.15


class Composer:
    """Places each piece at the end of its path from the root."""

    def __init__(self, outline: Outline, attempt: Attempt, root: str) -> None:
        self._outline, self._attempt, self._schema, self._root = outline, attempt, attempt.schema, root
        pieces = [
            *outline.shown,
            *outline.figures,
            *outline.groups,
            *outline.selecting,
            *(each for each, _ in outline.order),
        ]
        self._vias = {each.via for each in pieces if each.via}
        self._taken: dict[tuple[str, object], Path] = {}
        selecting = [each for each in outline.selecting if each.kind != "limit" or "placed" not in each.tags]
        self._clauses = listed(clauses_in(selecting, self.path), both="both" in outline.flags)
        self._measured: set[int] = set()

    def path(self, piece: Piece) -> Path:
        key = piece.table, piece.via
        if key not in self._taken:
            self._taken[key] = self._choose_path(piece)
        return self._taken[key]

    def _choose_path(self, piece: Piece) -> Path:
        schema, paths = self._schema, self._schema.paths(self._root, piece.table)
        if len(paths) > 1:
            for via in (piece.via, *(self._vias if len(self._vias) == 1 else ())):
                if fitting := [
                    path for path in paths if any((step.link.table, step.link.column) in via for step in path)
                ]:
                    paths = fitting
                    break
            else:
                paths = [path for path in paths if not any(echoes(schema, step.link) for step in path)] or paths
                named = {each.table for each in self._outline.selecting}
                named |= {name for name in schema.tables if schema.owner(name) != name}
                paths = [path for path in paths if all(step.end in named for step in path[:-1])] or paths
                # "And Bea?" has the part that Ann had.
                before = links_in(self._attempt.before) if self._attempt.before else set()
                paths = [each for each in paths if (each[-1].link.table, each[-1].link.column) in before] or paths
        known = {step for path in self._taken.values() for step in path}
        return self._attempt.choose(
            paths, lambda path: _STEP * (schema.detour(path) - sum(step in known for step in path))
        )

    def field(self, piece: Piece) -> Field:
        return Field(
            piece.table,
            piece.column,
            self.path(piece),
            piece.value if piece.kind == "col" and isinstance(piece.value, str) else "",
        )

    def measure(self, piece: Piece, measure: Measure) -> Measure:
        """The tests on the rows that a figure is over go with the figure, so that a thing with none counts zero."""
        if isinstance(measure.of, Measure):
            return replace(measure, of=self.measure(piece, measure.of))
        path = self.path(piece)
        branch = Clause(piece, path, None).branch
        own = [
            at
            for at, each in enumerate(self._clauses)
            if branch and each.branch == branch and each.piece.kind != "limit"
        ]
        if measure.function == "share":
            own = self._counted_in()
        self._measured.update(own)
        seen = [seen_from(self._clauses[at], path) for at in own]
        where = all_of(conditions([each for each in seen if each.condition or each.denied or not to_one(each.path)]))
        return replace(measure, of=replace(measure.of, path=path), where=where)

    def _counted_in(self) -> list[int]:
        """Of a share's tests, those after its table make the part, and those before it, or on time, the whole."""
        tests = [at for at, each in enumerate(self._clauses) if each.piece is not self._outline.subject]
        timeless = [
            at
            for at in tests
            if not any(test.operator == "during" for test in parts(self._clauses[at].condition, Test))
        ] or tests
        own = [at for at in timeless if "before" not in self._clauses[at].piece.tags] or timeless
        firsts = [
            at
            for at in own
            if self._clauses[at].condition and not self._clauses[at].joint and to_one(self._clauses[at].path)
        ]
        if not own:
            raise Unfit
        if len(firsts) > 1:
            stated = [at for at in firsts[1:] if self._clauses[at].piece.lead & {"is", "with"}]
            return [at for at in own if at >= (stated[-1] if stated else self._attempt.choose(firsts))]
        return own

    def query(self, inherited: Sequence[Field] = ()) -> Query:
        """`inherited` are the groups that a figure is for if the question names none."""
        outline = self._outline
        shown = [
            self._across(self.field(each)) for each in outline.shown or people_of(self._root, outline, self._attempt)
        ]
        self._attempt.cost += 0.3 * sum(
            self._attempt.could_be_of(each, self._root)
            for each in outline.shown
            if "owned" not in each.tags and not self._is_owned(each)
        )
        figures = self._figures(shown)
        groups = [self.field(each) for each in outline.groups if each.table]
        order = [self._order(piece, descending, shown) for piece, descending in outline.order if piece.kind != "them"]
        # "By their total, with the amounts": what the rows are ordered by is shown anyway.
        totals = {field_of(each.by) for each in order if isinstance(each.by, Measure) and field_of(each.by).path}
        shown = [each for each in shown if each not in totals]
        limits = self._limits()
        if "compare" in outline.flags and not groups:
            groups = self._sides(figures)
        per_row = [
            each
            for each in (*figures, *(one.by for one in order), *parts(limits, Measure))
            if not isinstance(each, Field)
        ]
        nested = [each for each in figures if isinstance(each, Measure) and isinstance(each.of, Measure)]
        if (
            any(each == Field(self._root) for each in groups)
            and figures
            and all(to_one(field_of(each).path) and not field_of(each).column for each in figures)
        ):
            raise Unfit
        if nested:
            return self._over_rows(nested, figures, groups, shown)
        if not (groups or shown or outline.figures) and per_row:
            groups = list(inherited)
        if not groups and shown and (per_row or self._is_about_values(shown)):
            groups = [] if self._names_rows(shown, per_row) else shown
        if groups and self._are_rows(groups) and not any(to_one(field_of(each).path) for each in per_row):
            whose = self._title() if any(not to_one(each.path) for each in shown) else []
            named = [each for each in groups if each.column or not shown] or whose
            shown, groups = list(dict.fromkeys([*named, *shown])), []
        elif groups and not per_row and not self._is_about_values(groups):
            shown, groups = list(dict.fromkeys([*groups, *shown])), []
        elif groups:
            groups = list(dict.fromkeys([*groups, *shown]))
        elif (
            figures
            and not shown
            and outline.subject
            and outline.subject.table != field_of(figures[0]).table
            and outline.subject.table == self._root
        ):
            shown = [Field(self._root)]
        if not groups and any(to_one(field_of(each).path) for each in per_row if each not in figures or shown):
            raise Unfit
        where, having = self._conditions(groups, limits)
        where += self._tenses()
        if figures and not (shown or groups) and order:
            if not outline.top or (
                outline.top == 1 and len(figures) == 1 and field_of(figures[0]) == field_of(order[0].by)
            ):
                raise Unfit
            # "The total of the top three".
            where, order = (
                [
                    Test(
                        Field(self._root),
                        "in",
                        Query(self._root, (), tuple(where), order=tuple(order), top=outline.top),
                    )
                ],
                [],
            )
        if outline.subject and shown and outline.subject.table == self._root and self._leads(outline.subject):
            shown = [*self._title(), *shown] if not groups else shown
        dated = any(each.column and self._schema.column(each.table, each.column).kind == "time" for each in shown)
        if "when" in outline.flags and not (groups or dated) and (shown or per_row):
            table = self._schema.tables[self._root]
            shown += [
                Field(table.name, each.name)
                for each in table.columns.values()
                if each.kind == "time" or is_named(each, "years")
            ]
        if outline.ranked and shown and not groups and set(shown) <= {each.by for each in order}:
            shown = [*self._title(), *shown]
        show = tuple(dict.fromkeys([*(groups or shown), *figures]))
        top = outline.top if order or any(each.kind == "them" for each, _ in outline.order) else None
        made = Query(
            self._root, self._with_difference(show), tuple(where), tuple(groups), tuple(having), tuple(order), top
        )
        return replace(made, distinct="distinct" in outline.flags and bool(shown) and not groups)

    def _is_owned(self, column: Piece) -> bool:
        pieces = self._outline.selecting
        later = pieces[next((at for at, each in enumerate(pieces) if each.at == column.at), len(pieces)) :]
        return any(each.table == column.table and "of" in each.lead for each in of_kind(later, "table")[:1])

    def _across(self, field: Field) -> Field:
        """ "The names of Ann's friends": where a table links the root to itself, what is shown is at its other end."""
        pinned = any(
            not each.path and isinstance(each.condition, Test) and each.condition.operand == field
            for each in self._clauses
        )
        for clause in (
            each
            for each in self._clauses
            if pinned and each.condition is None and len(each.path) == 1 and not each.denied
        ):
            link = clause.path[0].link
            for twin in (
                each
                for each in self._schema.links
                if (each.table, each.target) == (link.table, link.target) and each != link
            ):
                return replace(field, path=(*clause.path, Step(twin, True)))
        return field

    def _tenses(self) -> list[Condition]:
        """ "The last" has happened, and "the next" has not."""
        now, made = self._attempt.reading.setting.now, list[Condition]()
        for piece, _ in self._outline.order:
            times = self._schema.tables[piece.table].values(piece.column) if piece.tags & {"<", ">"} else ()
            if (
                times
                and isinstance(times[0], datetime)
                and (">" in piece.tags or any(isinstance(each, datetime) and each > now for each in times))
            ):
                made.append(Test(self.field(piece), ">" if ">" in piece.tags else "<=", now))
        return made

    def _leads(self, subject: Piece) -> bool:
        """Whether the subject is itself wanted, as in "list the shops and their towns"."""
        pieces = self._outline.selecting
        return not of_kind(pieces[: pieces.index(subject)], "col") and not subject.lead & {"of"}

    def _title(self) -> list[Field]:
        table = self._schema.tables[self._root]
        return [Field(self._root, name) for name in table.title or filter(None, [table.key])]

    def _figures(self, shown: list[Field]) -> list[Operand]:
        outline, figures = self._outline, list[Operand]()
        for piece in outline.figures:
            plain = (
                piece.tags & LOOSE
                and not outline.groups
                and ((shown and self._names_rows(shown, [])) or (outline.ranked and outline.top == 1))
                and to_one(self.path(piece))
            )
            if plain:
                shown.append(self.field(piece.becomes("col")))
            elif piece.kind == "figure":
                figures.append(self.measure(piece, piece.value))
            elif piece.kind == "count" and (outline.groups or shown or not self._attempt.before):
                figures.append(self._rows_counted())
        return figures

    def _rows_counted(self) -> Measure:
        """A count that names no table is of the one other table in the question, or else of the root's rows."""
        others = [each for each in of_kind(self._outline.selecting, "table") if not to_one(self.path(each))]
        tests = [each for each in of_kind(self._outline.selecting, "test") if each.column]
        if others and any(
            (each.table, each.column) == (others[-1].table, self._schema.tables[each.table].key) for each in tests
        ):
            raise Unfit
        # One row of a table of kinds is not what "how many X?" counts.
        if (
            not others
            and not self._attempt.before
            and any(self._schema.tables[each.table].is_unique(each.column) for each in tests)
            and len(self._schema.tables) > 1
        ):
            raise Unfit
        piece = (
            others[-1] if others else Piece("table", self._attempt.before.table if self._attempt.before else self._root)
        )
        return self.measure(piece, Measure("count", Field(piece.table)))

    def _order(self, piece: Piece, descending: bool, shown: Sequence[Field]) -> Order:
        if piece.kind == "common":
            return Order(self._commonness(piece), descending)
        if piece.kind == "count":
            counted = [each for each in self._outline.figures if each.kind == "figure"]
            return Order(self.measure(counted[0], counted[0].value) if counted else self._rows_counted(), descending)
        if piece.kind == "figure" and not (piece.tags & LOOSE and to_one(self.path(piece))):
            return Order(self.measure(piece, piece.value), descending)
        field = self.field(piece)
        summed = piece.tags & SUMMED and self._schema.column(piece.table, piece.column).additive is not False
        many = not to_one(field.path) and self._outline.top and field not in shown
        if many and piece.tags & {"dated"} and not self._is_spoken(piece.table):
            raise Unfit
        if many or (summed and shown and not self._names_rows(shown, [])):
            by_top = not self._outline.ranked and self._schema.column(piece.table, piece.column).is_quantity
            function = "total" if summed or by_top else "maximum" if descending else "minimum"
            return Order(self.measure(piece, Measure(function, Field(piece.table, piece.column))), descending)
        return Order(field, descending)

    def _is_spoken(self, table: str) -> bool:
        return any(each.table == table for each in of_kind(self._outline.selecting, "table", "test"))

    def _commonness(self, piece: Piece) -> Measure:
        """How often a value occurs: in its own table or, for a row or its name, in the rows that link to it."""
        table = self._schema.tables[piece.table or self._root]
        named = [each for each in of_kind(self._outline.selecting, "table") if not to_one(self.path(each))]
        column = piece.column or (
            next((each.column for each in self._outline.shown if each.table == table.name), "")
            if not piece.table or piece.table == self._root
            else ""
        )
        if (
            named
            or (column and not piece.column and not self._vias and not table.is_unique(column))
            or (piece.column and not table.is_unique(piece.column) and piece.table == self._root and not self._vias)
        ):
            return self._rows_counted()
        below = self._attempt.choose(
            list(dict.fromkeys(step.end for step in self._schema.steps.get(table.name, ()) if not step.up))
        )
        return self.measure(replace(piece, table=below), Measure("count", Field(below)))

    def _limits(self) -> list[Condition]:
        made = []
        for at, clause in enumerate(self._clauses):
            if clause.piece.kind == "limit" and clause.condition:
                self._clauses[at] = clause = replace(
                    clause, condition=self._placed(clause.piece, clause.condition), path=()
                )
                made += [clause.condition] if clause.condition else []
        return made

    def _placed(self, piece: Piece, condition: Condition) -> Condition:
        if isinstance(condition, Either):
            return Either(tuple(self._placed(piece, each) for each in condition.conditions))
        if not (isinstance(condition, Test) and isinstance(condition.operand, Measure)):
            raise Unfit
        return replace(condition, operand=self.measure(piece, condition.operand))

    def _names_rows(self, shown: Sequence[Field], measures: Sequence[Operand]) -> bool:
        """Whether the columns stand for the root's rows, and not for values that several rows share."""
        table, subject = self._schema.tables[self._root], self._outline.subject
        if any(to_one(field_of(each).path) for each in measures):
            return False
        own = any(
            not each.path and (each.column in (ROW, table.key, *table.title) or table.is_unique(each.column))
            for each in shown
        )
        return own or bool(subject and subject.table == self._root and (measures or not self._outline.figures))

    def _are_rows(self, groups: Sequence[Field]) -> bool:
        table = self._schema.tables[self._root]
        return any(not each.path and each.column in (ROW, table.key) for each in groups)

    def _is_about_values(self, shown: Sequence[Field]) -> bool:
        """ "Towns with both a big and a small shop", "towns with no big shop": no one row can show that."""
        if self._names_rows(shown, []) or any(
            each.column and self._schema.column(each.table, each.column).is_quantity for each in shown
        ):
            return False
        mentioned = any(
            each.table == self._root and each is not self._outline.subject
            for each in of_kind(self._outline.selecting, "table")
        )
        apart = any(
            one.excludes(other) and not (one.denied and other.denied)
            for at, one in enumerate(self._clauses)
            for other in self._clauses[:at]
        )
        return apart or (mentioned and any(each.denied for each in self._clauses))

    def _conditions(
        self, groups: Sequence[Field], limits: Sequence[Condition]
    ) -> tuple[list[Condition], list[Condition]]:
        used = [
            path
            for (table, _), path in self._taken.items()
            if any(
                each.table == table
                for each in (
                    *self._outline.shown,
                    *self._outline.figures,
                    *self._outline.groups,
                    *(piece for piece, _ in self._outline.order),
                )
            )
        ]
        used += [each.path for each in self._clauses if each.condition is not None and not each.denied]
        used += [field_of(each).path for each in parts(list(limits), Measure)]
        clauses = [
            each
            for at, each in enumerate(self._clauses)
            if at not in self._measured and (each.condition is not None or each.denied or self._is_needed(each, used))
        ]
        if not groups:
            if any(
                one.excludes(other) and to_one(one.path) and not (one.denied or other.denied)
                for at, one in enumerate(clauses)
                for other in clauses[:at]
            ):
                raise Unfit
            return conditions(clauses), []
        limiting = [each for each in clauses if each.piece.kind == "limit"]
        plain = [each for each in clauses if each.piece.kind != "limit"]
        if self._is_about_values(groups):
            some = (
                Test(
                    Measure("count", Field(self._root), all_of(conditions([replace(each, denied=False)]))),
                    "in" if each.denied else ">",
                    (0,) if each.denied else 0,
                )
                for each in plain
            )
            return [], [*conditions(limiting), *some]
        return conditions(plain), conditions(limiting)

    def _is_needed(self, mention: Clause, used: Sequence[Path]) -> bool:
        """A table that is named on the way to something else, or that every row has, selects nothing."""
        at = self._clauses.index(mention)
        later = self._clauses[at + 1 :]
        if any(each.denied and each.branch == mention.branch != () and not each.joint for each in later[:1]):
            return True
        if any(path[: len(mention.path)] == mention.path for path in used):
            return False
        links = (step.link for step in mention.path)
        return not to_one(mention.path) or any(self._schema.tables[each.table].has_empty(each.column) for each in links)

    def _sides(self, figures: Sequence[Operand]) -> list[Field]:
        """ "Compare north and south" wants a figure for each."""
        for clause in self._clauses:
            test = clause.condition
            if (
                isinstance(test, Test)
                and isinstance(test.operand, Field)
                and test.operator == "in"
                and not clause.denied
                and len(test.value) > 1
            ):
                return [replace(test.operand, path=clause.path)] if figures else []
        if self._attempt.before:
            return []
        raise Unfit

    def _with_difference(self, show: tuple[Operand, ...]) -> tuple[Operand, ...]:
        if "difference" not in self._outline.flags:
            return show
        if len(show) == 2 and all(isinstance(each, Measure) for each in show):
            return (*show, Difference(*show))
        for clause in self._clauses:
            test = clause.condition
            if (
                len(show) == 1
                and isinstance(one := show[0], Measure)
                and not one.where
                and isinstance(test, Test)
                and test.operator == "in"
                and len(test.value) == 2
            ):
                sides = [
                    replace(one, where=all_of(conditions([replace(clause, condition=replace(test, value=(each,)))])))
                    for each in test.value
                ]
                return (*sides, Difference(*sides))
        raise Unfit

    def _over_rows(
        self, nested: Sequence[Measure], figures: Sequence[Operand], groups: Sequence[Field], shown: Sequence[Field]
    ) -> Query:
        """ "The mean number of orders per customer"."""
        if (
            len(nested) < len(figures)
            or shown
            or not self._are_rows(groups)
            or any(to_one(field_of(each).path) for each in nested)
        ):
            raise Unfit
        return Query(self._root, tuple(figures), tuple(self._conditions([], [])[0]))

"""From the tests and tables that a question names to conditions: what is denied, what is joined, and on which row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sponda.planning.pieces import Piece, Pieces, Unfit
from sponda.query.query import All, Condition, Either, Field, Has, Not, Query, Test, all_of, negated
from sponda.query.table import Path, backwards, to_one

CLAUSES = ("test", "table", "limit")
_QUIET = ("col", "figure", "rank", "done")


@dataclass(frozen=True)
class Clause:
    """A condition on the rows at the end of `path`; with none, only that there is such a row."""

    piece: Piece
    path: Path
    condition: Condition | None
    denied: bool = False
    joint: str = ""  # how it is joined to the clause before: `and`, `or`, or by standing after it
    another: bool = False  # its table was named again, as in "a big shop and a small shop"

    @property
    def branch(self) -> Path:
        """The path as far as its first step to many rows."""
        return next((self.path[:at] for at in range(1, len(self.path) + 1) if not self.path[at - 1].up), ())

    def is_beside(self, other: "Clause") -> bool:
        """Whether both test one column."""
        own, others = self.condition, other.condition
        return (
            isinstance(own, Test)
            and isinstance(others, Test)
            and (self.path, own.operand) == (other.path, others.operand)
        )

    def excludes(self, other: "Clause") -> bool:
        """Whether no one row can meet both."""
        if not (self.is_beside(other) and isinstance(self.condition, Test) and isinstance(other.condition, Test)):
            return False
        low, high = sorted((self.condition, other.condition), key=lambda each: "<" in each.operator)
        if ">" in low.operator and "<" in high.operator:
            return not any(isinstance(each.value, Query | Field) for each in (low, high)) and bool(
                low.value > high.value
            )
        return low.operator == high.operator and low.operator in ("in", "during")


def clauses_in(pieces: Pieces, locate: Callable[[Piece], Path]) -> list[Clause]:
    found: list[Clause] = []
    denied, joint, another = False, "", False
    for piece in pieces:
        if piece.kind == "not":
            # "Neither A nor B" and "does not have no" deny once.
            denied = True
        elif piece.kind in ("and", "or", "comma"):
            joint = "or" if piece.kind == "or" else joint or piece.kind
        elif piece.kind in CLAUSES:
            clause = Clause(
                piece, locate(piece), piece.value if piece.kind != "table" else None, denied, joint, another
            )
            another = bool(joint) and piece.kind == "table"
            # A table that only leads up to its own test adds nothing, but passes on what denies or joins it.
            if found and found[-1].condition is None and clause.path == found[-1].path and not (denied or joint):
                clause = replace(clause, denied=found[-1].denied, joint=found.pop().joint)
            if joint == "or" and not found and clause.condition is not None:
                raise Unfit
            if clause.condition is not None or clause.path:
                found.append(clause)
                denied, joint = False, ""
        elif piece.kind in _QUIET:
            if denied or (joint == "or" and found):
                raise Unfit
            joint = ""
    if denied:
        raise Unfit
    return found


def listed(clauses: Sequence[Clause], *, both: bool) -> list[Clause]:
    """Several values of one column as one test, unless one thing is to have them all."""
    kept: list[Clause] = []
    for at, clause in enumerate(clauses):
        last = kept[-1] if kept else None
        joint = (
            next((each.joint for each in clauses[at:] if each.joint in ("and", "or")), "and")
            if clause.joint == "comma"
            else clause.joint
        )
        clause = replace(clause, joint=joint)
        if last and joint and clause.condition is None and not clause.denied and clause.path == last.path:
            continue
        any_one = joint == "or" or (
            joint == "and" and not (both or clause.another) and (to_one(clause.path) or (last and last.denied))
        )
        ranged = isinstance(clause.condition, Test) and clause.condition.operator not in ("in", "during")
        if (
            last
            and clause.excludes(last)
            and not (ranged and joint != "or")
            and (any_one or (clause.denied and last.denied))
            and (last.denied or not clause.denied)
        ) or (
            last
            and joint == "or"
            and last.path == clause.path
            and last.condition
            and clause.condition
            and not (last.denied or clause.denied)
        ):
            kept[-1] = replace(last, condition=_united(last.condition, clause.condition))
        else:
            kept.append(clause)
    return kept


def _united(one: Condition | None, other: Condition | None) -> Condition:
    assert one and other
    if (
        isinstance(one, Test)
        and isinstance(other, Test)
        and one.operand == other.operand
        and one.operator == other.operator == "in"
    ):
        return replace(one, value=tuple(dict.fromkeys((*one.value, *other.value))))
    return Either((*(one.conditions if isinstance(one, Either) else (one,)), other))


def conditions(clauses: Sequence[Clause]) -> list[Condition]:
    """Clauses on one branch hold of one row, until a denial or a second value of a column starts another."""
    made: list[Condition] = []
    for bucket in _buckets(clauses):
        first = bucket[0]
        inner = _nested([replace(first, denied=False), *bucket[1:]])
        own = (
            [negated(each) if to_one(first.path) else Not(each) for each in filter(None, [all_of(inner)])]
            if first.denied
            else inner
        )
        if first.joint == "or" and made:
            if (other := all_of(own)) is None or (first.denied and isinstance(made[-1], Not)) != (
                isinstance(made[-1], Not)
            ):
                raise Unfit
            own = [_united(made.pop(), other)]
        made += own
    return made


def _buckets(clauses: Sequence[Clause]) -> list[list[Clause]]:
    buckets: list[list[Clause]] = []
    for clause in clauses:
        last = buckets[-1] if buckets else None
        mate = next((each for each in reversed(buckets) if clause.branch and each[0].branch == clause.branch), None)
        if (
            last
            and last[0].denied
            and last[0].condition is None
            and not clause.joint
            and clause.path[: len(last[0].path)] == last[0].path
        ):
            last.append(clause)
        elif mate is None or clause.joint == "or" or any(clause.excludes(each) for each in mate):
            buckets.append([clause])
        elif mate[0].denied:
            (mate if mate is last and not clause.joint and not clause.denied else _started(buckets)).append(clause)
        elif clause.denied and (
            clause.condition is None or clause.joint or any(clause.is_beside(each) for each in mate)
        ):
            buckets.append([clause])
        else:
            mate.append(clause)
    return buckets


def _started(buckets: list[list[Clause]]) -> list[Clause]:
    buckets.append([])
    return buckets[-1]


def _nested(clauses: Sequence[Clause]) -> list[Condition]:
    made = [
        negated(each.condition) if each.denied else each.condition
        for each in clauses
        if not each.path and each.condition
    ]
    further = sorted((each for each in clauses if each.path), key=lambda each: repr(each.path[0]))
    for step, group in groupby(further, key=lambda each: each.path[0]):
        made += through((step,), _nested([replace(each, path=each.path[1:]) for each in group]))
    return made


def through(path: Path, inner: Sequence[Condition]) -> Iterator[Condition]:
    """The conditions, as seen from the start of `path`."""
    if not path:
        yield from inner
    elif len(inner) == 1 and isinstance(inner[0], Has):
        yield Has((*path, *inner[0].path), inner[0].where)
    elif to_one(path) and inner and None not in (lifted := [_lifted(path, each) for each in inner]):
        yield from filter(None, lifted)
    else:
        yield Has(path, all_of(tuple(inner)))


def _lifted(path: Path, condition: Condition) -> Condition | None:
    match condition:
        case Test(Field() as field, _, value) if not isinstance(value, Field):
            return replace(condition, operand=replace(field, path=(*path, *field.path)))
        case Not():
            return (inner := _lifted(path, condition.condition)) and Not(inner)
        case All() | Either():
            inside = tuple(filter(None, (_lifted(path, each) for each in condition.conditions)))
            return type(condition)(inside) if len(inside) == len(condition.conditions) else None
    return None


def seen_from(clause: Clause, path: Path) -> Clause:
    """The clause, starting from the end of `path` instead of from the root."""
    shared = next(
        (at for at, (own, other) in enumerate(zip(clause.path, path, strict=False)) if own != other),
        min(len(path), len(clause.path)),
    )
    return replace(clause, path=(*backwards(path[shared:]), *clause.path[shared:]))

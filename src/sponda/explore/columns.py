"""The columns that people could ask about, among all that a listing's rows hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sponda.explore.branch import Branch
from sponda.explore.words import akin, has, only, parts, subjects
from sponda.lang.lexicon import listed
from sponda.schema import Json

_ADDRESS = re.compile(r"[a-z][a-z+]*://")
_WIDE, _DEEPEST, _MOSTLY = 20, 3, 0.6


def _filled(values: Sequence[Any]) -> list[Any]:
    return [each for each in values if each not in (None, "", [], {})]


def _fields(records: Sequence[Json]) -> dict[str, list[Any]]:
    return {name: [each.get(name) for each in records] for name in dict.fromkeys(n for each in records for n in each)}


def _is_address(name: str, values: Sequence[Any]) -> bool:
    texts = bool(values) and all(isinstance(each, str) for each in values)
    return texts and (has(name, "addresses") or all(_ADDRESS.match(each) for each in values))


def _naming(records: Sequence[Json], *, unique: bool = False) -> str:
    """The field by which people know these records."""
    found = [
        (not only(name, "names", "handles"), has(name, "handles"), name)
        for name, values in _fields(records).items()
        if has(name, "names", "handles") and all(isinstance(each, str) and each for each in values)
        if not (unique and len(set(values)) < len(values))
    ]
    # A login is surer to stay unique than a name.
    return min(found, key=lambda each: (each[0], each[1] != unique))[2] if found else ""


def _source(records: Sequence[Json], branches: Sequence[Branch]) -> Branch | None:
    """The listing that these records are rows of."""
    own = set(_fields(records))
    for branch in (each for each in branches if not each.view and len(own & each.fields) >= _MOSTLY * len(own)):
        keys = [
            name for name in _fields(records) if name in branch.fields and only(name, "identifiers", "names", "handles")
        ]
        rows = {repr(row.get(keys[0])): row for row in branch.rows} if keys else {}
        # A copy may leave a field out, but a number alone fits any listing.
        same = (
            sum(each.get(key) == rows.get(repr(each.get(keys[0])), {}).get(key, ...) for key in keys)
            for each in records
        )
        if keys and sum(each >= min(2, len(keys)) for each in same) >= _MOSTLY * len(records):
            return branch
    return None


class _Chooser:
    def __init__(self, branch: Branch, branches: Sequence[Branch], large: bool) -> None:
        self._branch, self._branches = branch, branches
        self._others = [each for each in branches if each is not branch and not each.view]
        self._wide = large or _width(branch.rows) > _WIDE
        self.telling = self._wide  # whether the rows as they are would confuse

    def columns(self, records: Sequence[Json], path: str = "", name: str = "") -> Iterator[tuple[str, str]]:
        """Each column's name and path. `name` is what those of this object start with."""
        fields, seen = _fields(records), list[list[Any]]()
        for key, every in fields.items():
            values, at, called = _filled(every), f"{path}{key}", f"{name}{key}"
            if has(key, "secrets") and not all(isinstance(each, bool | int) for each in values):
                self.telling = self.telling or bool(values)
            elif values and all(isinstance(each, Mapping) for each in values):
                yield from () if _is_the_first_of(key, fields) else self._object(values, at, called)
            elif values and all(isinstance(each, list) and isinstance(each[0], Mapping) for each in values):
                yield from self._list([one for each in values for one in each if isinstance(one, dict)], at, called)
            elif not (every in seen or self._is_noise(key, values, inner=bool(path))):
                seen += [every] if len({each for each in every if isinstance(each, str)}) == len(every) > 2 else []
                yield called, at

    def _is_noise(self, key: str, values: Sequence[Any], *, inner: bool) -> bool:
        said = [word for word in subjects(key) if word not in listed("flag_marks") | listed("tallies")]
        if not values:
            return self._wide and (inner or not (has(key, "times") or parts(key)[-1:] in (("at",), ("on",))))
        if _is_address(key, values) or not self._wide:
            return _is_address(key, values)
        if inner and has(key, "identifiers", "digests") and not has(key, "counts"):
            return True
        constant = len(set(map(repr, values))) == 1
        figures = all(isinstance(each, int | float) for each in values)
        names_rows = figures and any(
            akin([word], each.words[:1] + each.words[-1:]) for each in self._others for word in said
        )
        # A count that the API keeps may be of other rows than the listing's, and would give a second answer.
        return (names_rows and (constant or len(said) > 1)) or (constant and (inner or (figures and len(said) > 1)))

    def _object(self, records: Sequence[Json], path: str, name: str) -> Iterator[tuple[str, str]]:
        source, naming = _source(records, self._branches), _naming(records)
        self.telling = self.telling or bool(source or naming)
        if source and source in self._branch.lineage[:-1]:
            return
        if source and (reference := self._reference(source, records, path, name)):
            yield reference
        elif path.count(".") < _DEEPEST:
            is_bag = has(path.rpartition(".")[2], "bags") or akin(subjects(name), self._branch.words[-1:])
            prefix = name.removesuffix(path.rpartition(".")[2]) if is_bag else f"{name}."
            naming = "" if is_bag else naming
            yield from [(name, f"{path}.{naming}")] if naming else []
            yield from (each for each in self.columns(records, f"{path}.", prefix) if each[1] != f"{path}.{naming}")

    def _list(self, records: Sequence[Json], path: str, name: str) -> Iterator[tuple[str, str]]:
        source, naming = _source(records, self._branches), _naming(records)
        self.telling = self.telling or bool(source)
        if source and (reference := self._reference(source, records, path, name)):
            yield reference
        else:
            figures = any(
                type(each) in (int, float) and not has(key, "identifiers") for key, each in records[0].items()
            )
            yield name, f"{path}.{naming}" if naming and not figures and len(records[0]) > 3 else path

    def _reference(self, source: Branch, records: Sequence[Json], path: str, name: str) -> tuple[str, str] | None:
        """A record of another listing is cut down to its name, which links to it if no two rows there share one."""
        key = "" if source.address else _naming(source.rows, unique=True)
        if key and all(key in each for each in records):
            self._branch.links[name] = source, key
            return name, f"{path}.{key}"
        return (name, f"{path}.{naming}") if (naming := _naming(records)) else None


def _width(records: Sequence[Any]) -> int:
    inner = ([each for each in values if isinstance(each, Mapping)] for values in _fields(records).values())
    return sum(_width(each) if each else 1 for each in inner)


def _is_the_first_of(key: str, fields: Mapping[str, list[Any]]) -> bool:
    """`owner` beside `owners` only repeats one of them, and would miss the rest."""
    return any(
        other != key
        and akin(subjects(key), subjects(other))
        and all(
            not one or (isinstance(many, list) and one in many) for one, many in zip(fields[key], lists, strict=True)
        )
        for other, lists in fields.items()
    )


def choose_columns(branches: Sequence[Branch], taken: Sequence[tuple[Branch, str]], *, large: bool) -> None:
    """Sets the `columns` and `links` of each listing that needs them. Calls are made from the fields `taken`."""
    for branch in (each for each in branches if each.items):
        chooser = _Chooser(branch, branches, large)
        found = sorted(chooser.columns(branch.rows), key=lambda each: each[0].count(".") < each[1].count(".") > 1)
        for name, path in found if chooser.telling else ():
            branch.columns[name if name not in branch.columns else path] = path
        own = [path for holder, path in taken if holder is branch and only(path, "counts")]
        # Where people know a row by its number, its id is only a second number.
        branch.columns = {
            f"_{name}" if own and only(name, "identifiers") and not only(name, "counts") else name: path
            for name, path in branch.columns.items()
        }
    for branch in (each for each in branches if each.columns):
        branch.links |= dict(_by_address(branch, branches))


def column_for(branch: Branch, path: str) -> str:
    """The column that holds a field's values. If none does, one is added that nobody sees."""
    values = branch.values(path)
    own = [name for name, each in branch.columns.items() if each == path]
    own += [
        name
        for name, each in branch.columns.items()
        if branch.values(each) == values and len(set(map(repr, values))) > 2
    ]
    if own or not branch.columns:
        return own[0] if own else path
    branch.columns[name := f"_{path.replace('.', '_')}"] = path
    return name


def _by_address(branch: Branch, branches: Sequence[Branch]) -> Iterator[tuple[str, tuple[Branch, str]]]:
    """A field that holds the address of another listing's row links to it."""
    for name, values in _fields(branch.rows).items():
        said = set(_filled(values)) if _is_address(name, _filled(values)) else set()
        for other in (each for each in branches if said and each is not branch and each.items and not each.view):
            for key, held in _fields(other.rows).items():
                if _is_address(key, held) and len(set(held)) == len(held) and said <= set(held):
                    yield from [(column_for(branch, name), (other, key))] if akin(subjects(name), other.words) else []

"""Which listing's row a path such as `/shops/{region}/{shop}` names, and by which of its fields."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from urllib.parse import quote

from sponda.explore.branch import Address, Branch, Item
from sponda.explore.survey import Probe, Survey
from sponda.explore.words import akin, has, only, parts, subjects
from sponda.tools.shaping import value_at

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_MOST_TRIES, _SURE = 4, 5


def stem_of(path: str) -> str:
    """A path up to its last placeholder."""
    return path[: path.rfind("}") + 1]


def blank(path: str) -> str:
    return PLACEHOLDER.sub("{}", path).rstrip("/")


def address_of(survey: Survey, stem: str, branches: Sequence[Branch], probes: Sequence[Probe]) -> Address | None:
    """`probes` are the operations at or under `stem`. A guess that nothing confirms would send a write astray."""
    names = PLACEHOLDER.findall(stem)
    for branch in _holders(stem, branches):
        inherited = tuple(names[: len(branch.address.places) if branch.address else 0])
        own = names[len(inherited) :]
        options = [sorted(_options(branch, probes[0], name, name == own[-1]), reverse=True) for name in own]
        ways = sorted(product(*options), key=lambda way: -sum(points for points, _, _ in way)) if own else []
        found = [
            (Address(branch, {name: path for name, (_, _, path) in zip(own, way, strict=True)}, inherited), way)
            for way in islice(ways, 5 * _MOST_TRIES)
        ]
        found = [(each, way) for each, way in found if _tells_apart(each)]
        if shown := next((each for each, _ in found if _is_in_its_links(each, stem)), None):
            return shown
        for address, way in found[:_MOST_TRIES]:
            sure = all(points >= _SURE for points, _, _ in way)
            if (answered := _is_answered(survey, address, probes, sure=sure)) or (sure and answered is None):
                return address
    return None


def named_by(survey: Survey, probe: Probe, branches: Sequence[Branch]) -> Address | None:
    """For a listing whose one required parameter is called after another listing's rows."""
    (name,) = probe.tool.required
    named = (each for each in branches if each.items and not each.view and akin(subjects(name)[-1:], each.words[-1:]))
    for branch in named if name not in probe.tool.enums else ():
        options = sorted(_options(branch, probe, name, is_last=True), reverse=True)
        for address in filter(_tells_apart, (Address(branch, {name: path}) for _, _, path in options[:_MOST_TRIES])):
            calls = ({name: probe.typed(name, address.of(each)[name])} for each in branch.items[:2])
            if any(survey.caller.call(probe.tool, each).rows for each in calls):
                return address
    return None


def _holders(stem: str, branches: Sequence[Branch]) -> list[Branch]:
    collection = blank(stem).rstrip("/{}")
    said = subjects(collection.rpartition("/")[2])
    seen = [each for each in branches if each.items and not each.view]
    above = blank(stem_of(stem[: stem.rfind(f"{collection.rpartition('/')[2]}/{{")]))
    beside = [each for each in seen if blank(stem_of(each.probe.operation.path)) == above]
    home = [each for each in beside if blank(each.probe.operation.path) == collection]
    return home or [each for each in beside if akin(said[-1:], each.words[-1:]) or akin(said, each.aliases)]


def _options(branch: Branch, probe: Probe, name: str, is_last: bool) -> Iterator[tuple[float, int, str]]:
    """The fields that may fill a parameter, each with its points."""
    wanted, about = parts(name), probe.about(name) if name in probe.tool.properties else ""
    numeric = name in probe.tool.properties and probe.is_numeric(name)
    for at, path in enumerate(_scalars(branch)):
        values, (outer, _, last) = branch.values(path), path.rpartition(".")
        digits = all(str(each).isdigit() for each in values)
        if (numeric and not digits) or not all(type(each) in (str, int) and each != "" for each in values):
            continue
        naming = has(last, "names", "handles")
        if outer:
            fits = parts(outer) == wanted and (naming or only(last, "identifiers"))
            yield from [(3 + naming * (not numeric) + 0.5 * has(last, "handles"), -at, path)] if fits else []
        elif parts(last) == wanted or (is_last and wanted[1:] == parts(last) and akin(wanted[:1], branch.words)):
            # A bare `id` may be the number that people use, where rows have both.
            rivals = only(last, "identifiers") and any(only(each, "counts") for each in branch.fields)
            yield _SURE - rivals, -at, path
        elif is_last and (naming or only(last, "identifiers")):
            told = set(parts(last)) <= set(parts(about))
            yield 1 + told + (numeric == digits) + 0.5 * (len(parts(last)) == 1), -at, path


def _scalars(branch: Branch) -> Iterator[str]:
    for name, value in branch.rows[0].items():
        yield from (f"{name}.{each}" for each in value) if isinstance(value, Mapping) else [name]


def _tells_apart(address: Address) -> bool:
    items = address.branch.items
    return len({repr(address.of(each)) for each in items}) == len(items)


def _is_in_its_links(address: Address, stem: str) -> bool:
    """Whether every row holds an address that ends in this very path."""

    def holds(item: Item) -> bool:
        given = address.of(item)
        path = PLACEHOLDER.sub(lambda found: quote(str(given[found[1]]), safe=""), stem)
        return any(isinstance(each, str) and each.rstrip("/").endswith(path) for each in item.row.values())

    return all(map(holds, address.branch.items))


def _is_answered(survey: Survey, address: Address, probes: Sequence[Probe], *, sure: bool) -> bool | None:
    """None if no call can tell. The record itself is fetched only as a last resort, since that may mark it as read."""
    item = address.branch.items[-1]
    arguments = address.of(item)
    reads = [each for each in probes if each.reads and set(each.tool.required) == set(arguments)]
    below = [each for each in reads if not each.operation.path.rstrip("/").endswith("}")]
    # Another row's number is answered too.
    numbers = any(str(value_at(item.row, path)).isdigit() for path in address.fields.values())
    if sure or not (chosen := [each for each in reads if each not in below] if numbers or not below else below):
        return None
    for probe in sorted(chosen, key=lambda each: len(each.operation.path))[:2]:
        reply = survey.caller.call(probe.tool, {name: probe.typed(name, each) for name, each in arguments.items()})
        if reply.ok and (probe in below or _is_the_row(reply.data, item)):
            return True
    return False


def _is_the_row(data: object, item: Item) -> bool:
    records = [data, *data.values()] if isinstance(data, Mapping) else []
    own = {name: value for name, value in item.row.items() if only(name, "identifiers", "names", "handles") and value}
    shared = [{name: each[name] for name in own if name in each} for each in records if isinstance(each, Mapping)]
    return any(each and each.items() <= own.items() for each in shared)

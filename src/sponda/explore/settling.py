"""The tree of listings as a toolkit's settings."""

from collections.abc import Iterator
from typing import Any

from sponda.explore.branch import Address, Branch
from sponda.explore.caller import Reply
from sponda.explore.columns import choose_columns, column_for
from sponda.explore.hidden import filters, is_dated_twice
from sponda.explore.survey import Probe, Survey
from sponda.explore.tree import FEW_PARENTS, Tree
from sponda.explore.words import has, only, parts
from sponda.tools.shaping import cut_down

_MOST_FIELDS = 60


def settle(survey: Survey, tree: Tree) -> None:
    """Notes each listing's settings, and gives its probe the tool that they make."""
    placed = [(each, at) for each in survey.probes.values() if not each.reads and (at := tree.address(each))]
    placed = [(each, at) for each, at in placed if each.name not in tree.left and (survey.large or len(at.places) > 1)]
    addresses = [*(at for _, at in placed), *(each.address for each in tree.branches if each.address)]
    choose_columns(tree.branches, [place for each in addresses for place in each.places.values()], large=survey.large)
    takes = {each.name: _takes(at) for each, at in placed}
    takes |= {each.probe.name: _takes(each.address) for each in tree.branches if each.address}
    links = {each: {name: _place(*to) for name, to in each.links.items() if each.columns} for each in tree.branches}
    for probe in (each for each in survey.probes.values() if each.name in takes):
        probe.note(("takes",), takes[probe.name], "one row gives them all" if len(takes[probe.name]) > 1 else "")
    for branch in tree.branches:
        if links[branch]:
            branch.probe.note(("links",), links[branch], "the rows hold these records")
        _describe(survey, branch, alone=survey.large or len(branch.probe.tool.required) > 1)
    for probe, address in placed:
        _describe_write(probe, address.branch)


def _place(branch: Branch, path: str) -> str:
    return f"{branch.probe.name}.{column_for(branch, path)}"


def _takes(address: Address) -> dict[str, str]:
    return {name: _place(*place) for name, place in address.places.items()}


def _describe(survey: Survey, branch: Branch, *, alone: bool) -> None:
    """A listing that is `alone` is only a table: no other step calls it."""
    probe, settings = branch.probe, dict[str, Any]()
    if alone:
        branch.hidden |= dict.fromkeys(_unneeded(survey, branch), "")
    elif branch.whole and branch.items:
        free = (name for name in probe.tool.properties if name not in (*probe.tool.required, *branch.fixed))
        idle = [name for name in free if only(name, "orderings", "searches")]
        branch.hidden |= dict.fromkeys([*idle, *(probe.period if is_dated_twice(branch) else ())], "")
    if branch.address and len(branch.address.branch.items) > FEW_PARENTS:
        probe.note(("returns",), [], f"under many {branch.address.branch.plural}, so fetched only when it is named")
    if branch.fixed:
        settings["fixed"] = {name: value for name, (value, _) in branch.fixed.items()}
        probe.note(
            ("fixed",), settings["fixed"], "; ".join(f"{name}: {why}" for name, (_, why) in branch.fixed.items())
        )
    if branch.hidden:
        settings["hide"], told = list(branch.hidden), (f"{name}: {why}" for name, why in branch.hidden.items() if why)
        probe.note(("hide",), settings["hide"], "; ".join(told) or "questions are put to the rows instead")
    if branch.main and (alone or branch.fixed or branch.columns):
        probe.note(("rows",), settings.setdefault("rows", branch.main))
    if branch.totals and all(branch.totals):
        probe.note(("counts",), True, "its total was the number of rows read")
    if branch.columns:
        probe.note(("columns",), settings.setdefault("columns", branch.columns))
    if settings:
        probe.tool, probe.whole = probe.tool.configured(**settings), probe.whole.configured(**settings)
        probe.period = tuple(name for name in probe.period if name in probe.tool.properties)
    if alone:
        _describe_table(branch)


def _unneeded(survey: Survey, branch: Branch) -> Iterator[str]:
    """A filter is worth keeping only where the listing is too long to read, and it was seen to work."""
    probe = branch.probe
    for name in (name for name in probe.tool.properties if name not in (*probe.tool.required, *branch.fixed)):
        if branch.whole or branch.address or not filters(survey, branch, {}, name):
            yield name


def _describe_table(branch: Branch) -> None:
    probe = branch.probe
    rows = cut_down(branch.rows, "", branch.columns) if branch.columns else branch.rows
    probe.settled, probe.arguments = True, {}
    probe.keep({}, Reply(200, rows, partial=not branch.whole))
    if branch.noun:
        probe.note(("noun",), branch.noun)
    if branch.aliases:
        probe.note(("aliases",), branch.aliases)
    probe.note(("shapes",), ["records"])
    if branch.view or not rows:
        probe.note(
            ("returns",), [], "fetched only when it is named" if rows else "no rows yet: explore again when it has some"
        )
    elif not branch.columns:
        probe.note(("returns",), list(probe.columns)[:_MOST_FIELDS])


def _describe_write(probe: Probe, branch: Branch) -> None:
    """A text that sets a state takes the states that the listing can be asked for."""
    listed = {parts(name): each.schema for name, each in branch.probe.operation.inputs.items()}
    is_own = probe.operation.path.rstrip("/").endswith("}")
    for name, schema in probe.tool.properties.items():
        states = [each for each in listed.get(parts(name), {}).get("enum", ()) if not only(str(each), "everything")]
        if is_own and states and schema.get("type") == "string" and "enum" not in schema and has(name, "categories"):
            probe.note(("parameters", name, "enum"), states, f"as {branch.probe.name} takes them")

"""An API's resources as a tree of listings, with one operation chosen for each kind of thing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sponda.explore.addressing import PLACEHOLDER, address_of, blank, named_by, stem_of
from sponda.explore.branch import Address, Branch, Item, identity, is_listing
from sponda.explore.hidden import find_hidden, needs_its_period
from sponda.explore.naming import collection_noun
from sponda.explore.pages import find_paging
from sponda.explore.sampling import check_access
from sponda.explore.survey import Probe, Survey
from sponda.explore.words import has, only, parts, subjects
from sponda.lang import LANGUAGES
from sponda.lang.lexicon import entries
from sponda.schema import Json

_DEEPEST, _SAMPLED, _IF_EMPTY, FEW_PARENTS = 2, 5, 2, 50
_ALIKE = 0.7


@dataclass
class Tree:
    """`left` says, by operation, why it was passed over."""

    branches: list[Branch] = field(default_factory=list)
    addresses: dict[str, Address | None] = field(default_factory=dict)
    left: dict[str, str] = field(default_factory=dict)

    def address(self, probe: Probe) -> Address | None:
        found = self.addresses.get(stem_of(probe.operation.path) or probe.name)
        return found if found and all(each in self.branches for each in found.branch.lineage) else None


def grow(survey: Survey) -> Tree:
    tree, stems = Tree(), defaultdict(list)
    for probe in survey.probes.values():
        if (
            survey.large
            and probe.name not in survey.named
            and has(PLACEHOLDER.sub("", probe.operation.path), "plumbing")
        ):
            tree.left[probe.name] = "about the server's own workings or secrets"
        else:
            stems[stem_of(probe.operation.path)].append(probe)
    roots = stems.pop("", [])
    _Level(survey, tree).read(roots)
    # `/releases?project=3` is listed under each project too.
    asking = [each for each in roots if each.reads and len(each.tool.required) == 1 and not each.period]
    tree.addresses |= {each.name: named_by(survey, each, tree.branches) for each in asking}
    _Level(survey, tree).read([each for each in asking if tree.address(each)])
    for depth in range(1, _DEEPEST + 2):
        for stem in (each for each in stems if not tree.address(stems[each][0])):
            holders = [each for each in tree.branches if len(each.lineage) == depth]
            tree.addresses[stem] = address_of(survey, stem, holders, stems[stem])
        placed = (each for probes in stems.values() for each in probes if (at := tree.address(each)))
        deep = [each for each in placed if (at := tree.address(each)) and len(at.branch.lineage) == depth]
        _Level(survey, tree).read(deep if depth <= _DEEPEST else [])
    return tree


class _Level:
    def __init__(self, survey: Survey, tree: Tree) -> None:
        self._survey, self._tree = survey, tree
        self._paths = [(blank(each.operation.path), each.operation.method) for each in survey.probes.values()]

    def read(self, probes: Sequence[Probe]) -> None:
        self._survey.each(sorted(filter(_may_list, probes), key=self._rank), self._try)

    def _try(self, survey: Survey, probe: Probe) -> None:
        branch = Branch(probe, *collection_noun(survey, probe), self._tree.address(probe))
        if probe.tool.required and not (branch.address and branch.noun):
            return
        if reason := survey.large and self._not_worth_a_call(branch):
            self._tree.left[probe.name] = reason
        elif self._sampled(branch):
            self._place(branch)

    def _rank(self, probe: Probe) -> tuple[bool, bool, int, int]:
        """What has many operations beneath it is what the API is about."""
        path, last = blank(probe.operation.path), subjects(probe.operation.path.rpartition("}")[2])[-1:]
        beneath = sum(f"/{word}/{{}}" in each for each, _ in self._paths for word in last)
        return (
            has(path.rpartition("/")[0], "oneself") and "{" not in path,
            not self._is_home(probe),
            -beneath,
            len(path),
        )

    def _is_home(self, probe: Probe) -> bool:
        """Whether single records are found under the listing's own path."""
        segments = blank(probe.operation.path).split("/")
        path = "/".join(segments[:-1] if has(segments[-1], "verbs", "searches") else segments)
        return any(each.startswith(f"{path}/{{}}") for each, _ in self._paths)

    def _namesakes(self, branch: Branch) -> list[Branch]:
        return [each for each in self._tree.branches if each.names & branch.names]

    def _not_worth_a_call(self, branch: Branch) -> str:
        if not branch.noun:
            return "its path names no kind of thing"
        depth, parent = len(branch.lineage), branch.address.branch if branch.address else None
        if depth > 2 and parent and any(parts(each) == parts(branch.plural) for each in parent.fields):
            return f"the {parent.plural} hold these"
        for other in (each for each in self._namesakes(branch) if each.items and not each.view):
            if depth > 1 and (depth > 2 or not self._is_home(branch.probe)) and other.size == len(other.items):
                return f"{other.probe.name} lists the {other.plural}"
        return ""

    def _sampled(self, branch: Branch) -> bool:
        survey, probe, parents = self._survey, branch.probe, _parents(branch)
        reply = survey.caller.call(probe.tool, parents[0])
        if not reply.ok and parents[1:]:
            reply = survey.caller.call(probe.tool, (parents := parents[1:])[0])
        if not reply.ok:
            probe.failure = reply
            check_access(survey, finished=False)
        if not (reply.ok and is_listing(probe, reply)):
            return False
        branch.main = reply.main or ""
        probe.arguments, probe.rows = parents[0], reply.rows
        find_paging(survey, probe)
        probe.arguments, probe.rows, probe.samples = None, [], []
        find_hidden(survey, branch, parents[0])
        for at, under in enumerate(parents):
            if at == _IF_EMPTY and not branch.items:
                break
            found = branch.look(survey, under)
            branch.items += [Item(row, under) for row in found.data or ()]
            branch.whole = branch.whole and not found.partial
        if flag := next((each for each in branch.fields if only(each, "read_marks") and has(each, "readings")), ""):
            codes = {str(value) for row in branch.rows for name, value in row.items() if has(name, "identifiers")}
            survey.unread.append((branch.words, codes, flag))
        under = branch.items[0].under if branch.items else parents[0]
        return not (branch.items and needs_its_period(survey, branch, under))

    def _place(self, branch: Branch) -> None:
        tree = self._tree
        if not self._survey.large:
            tree.branches.append(branch)
            return
        kinds = (each for each in tree.branches if not (each.view or each.names & branch.names))
        branch.view = any(_are_alike(branch, each) and _holds(each, branch) for each in kinds)
        if reason := self._would_mislead(branch):
            tree.left[branch.probe.name] = reason
            return
        for other in self._namesakes(branch):
            if branch.items and other.items and (branch.view or not _overlap(branch, other)):
                if not _qualify(branch) or self._namesakes(branch):
                    tree.left[branch.probe.name] = f"{other.probe.name} has its name"
                    return
            elif self._is_better(branch, other) and other not in branch.lineage:
                tree.left[other.probe.name] = f"{branch.probe.name} lists the {branch.plural}"
                tree.branches[:] = [each for each in tree.branches if other not in each.lineage]
            else:
                tree.left[branch.probe.name] = f"{other.probe.name} lists the {other.plural}"
                return
        tree.branches.append(branch)

    def _would_mislead(self, branch: Branch) -> str:
        steps = [each for each in branch.probe.operation.path.rpartition("}")[2].split("/") if subjects(each)]
        steps = [each for each in steps if not only(each, "searches")]
        fields = (parts(name) for each in self._tree.branches if not each.view for name in each.fields)
        if branch.view and parts(branch.plural) in fields:
            return "other rows have a field of its name"
        if (branch.view or not branch.items) and not branch.address and has("".join(steps[:-1]), "oneself"):
            return "lists only the caller's own"
        # With no rows to go by, a word that may mean something else would be answered with "none".
        is_cue = any((branch.plural,) in entries(lang) for lang in LANGUAGES)
        return "has no rows" if not branch.items and (steps[1:] or is_cue) else ""

    def _is_better(self, branch: Branch, other: Branch) -> bool:
        """One under few parents can be fetched for the parent that is asked about."""
        if not (branch.items and other.items):
            return bool(branch.items) or (not other.items and self._is_nearer(branch, other))
        sampled = branch.address and len(branch.address.branch.items) > _SAMPLED
        if not sampled and other.whole and branch.whole and branch.size != other.size:
            return branch.size > other.size
        if (repeats := other.size < len(other.items)) != (branch.size < len(branch.items)):
            return repeats
        return self._is_nearer(branch, other)

    def _is_nearer(self, branch: Branch, other: Branch) -> bool:
        few = not branch.address or len(branch.address.branch.items) <= FEW_PARENTS
        return few and self._is_home(branch.probe) and not self._is_home(other.probe)


def _may_list(probe: Probe) -> bool:
    """Whether it needs nothing but its path, and its document does not say that it gives something else."""
    path, schema = probe.operation.path.rstrip("/"), probe.operation.response or {}
    others = set(probe.tool.required) - set(PLACEHOLDER.findall(path))
    if not probe.reads or len(others) > ("{" not in path) or path.endswith("}"):
        return False
    inner = [each for each in schema.get("properties", {}).values() if isinstance(each, dict)]
    holds_list = any("array" in str(each.get("type")) or "properties" in each for each in inner)
    return schema.get("type") not in ("string", "integer", "boolean") and (holds_list or not inner)


def _parents(branch: Branch) -> list[Json]:
    if not branch.address:
        return [{}]
    items, probe = branch.address.branch.items, branch.probe
    chosen = items if len(items) <= _SAMPLED else items[:: len(items) // _SAMPLED][:_SAMPLED]
    # The oldest and largest tend to have most beneath them.
    chosen = sorted(chosen, key=lambda each: -sum(bool(value) for value in each.row.values()))
    return [{name: probe.typed(name, value) for name, value in branch.address.of(each).items()} for each in chosen]


def _are_alike(one: Branch, other: Branch) -> bool:
    mine, theirs = (each.fields or frozenset(_documented(each)) for each in (one, other))
    return bool(mine) and len(mine & theirs) >= _ALIKE * len(mine | theirs)


def _documented(branch: Branch) -> Json:
    schema = branch.probe.operation.response or {}
    schema = schema.get("properties", {}).get(branch.main, schema)
    return dict(schema.get("items", {}).get("properties", {}))


def _holds(one: Branch, other: Branch) -> bool:
    return set(map(identity, other.rows)) <= set(map(identity, one.rows)) or not one.whole


def _overlap(one: Branch, other: Branch) -> bool:
    shared = not set(map(identity, one.rows)).isdisjoint(map(identity, other.rows))
    return _are_alike(one, other) and (shared or not (one.whole and other.whole))


def _qualify(branch: Branch) -> bool:
    """Names a listing after its parent too: "team members"."""
    owner = next(iter(branch.address.branch.noun.values()), [""])[0] if branch.address else ""
    branch.noun = {lang: [f"{owner} {each}" for each in pair] for lang, pair in branch.noun.items() if owner}
    branch.aliases = []
    return bool(owner)

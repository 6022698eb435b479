"""The figures of a run, and the difference between two."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sponda.evaluate.outcome import Outcome

_Z = statistics.NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Share:
    """`count` of `total`, with its 95% Wilson interval."""

    count: int
    total: int
    low: float
    high: float

    def __str__(self) -> str:
        if not self.total:
            return "no cases"
        return f"{self.count}/{self.total}  {self.count / self.total:.1%} ({self.low:.1%} to {self.high:.1%})"


def share(events: Iterable[bool]) -> Share:
    counted = Counter(events)
    count, total = counted[True], counted.total()
    if not total:
        return Share(0, 0, 0, 1)
    middle, width = count + _Z**2 / 2, _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    return Share(count, total, *(round(abs(middle + each) / (total + _Z**2), 4) for each in (-width, width)))


@dataclass(frozen=True)
class Summary:
    right: Share
    intent: Share
    wrong_without_asking: Share
    median_seconds: float
    mean_seconds: float
    mean_prompt_tokens: float
    mean_completion_tokens: float
    stages: dict[str, int]
    by_kind: dict[str, Share]
    by_lang: dict[str, Share]


def summarise(outcomes: Sequence[Outcome]) -> Summary:
    """A turn that ended in an error was not timed, so it is left out of time and tokens."""
    timed = [each for each in outcomes if each.path != "error"] or outcomes
    return Summary(
        right=share(each.right for each in outcomes),
        intent=share(each.routed for each in outcomes if each.routed is not None),
        wrong_without_asking=share(not each.right and not each.asked for each in outcomes),
        median_seconds=round(statistics.median(each.seconds for each in timed), 3),
        mean_seconds=round(statistics.fmean(each.seconds for each in timed), 3),
        mean_prompt_tokens=round(statistics.fmean(each.prompt_tokens for each in timed), 1),
        mean_completion_tokens=round(statistics.fmean(each.completion_tokens for each in timed), 1),
        stages=dict(Counter(each.stage for each in outcomes if not each.right).most_common()),
        by_kind=_by("kind", outcomes),
        by_lang=_by("lang", outcomes),
    )


def _by(key: str, outcomes: Sequence[Outcome]) -> dict[str, Share]:
    groups = defaultdict(list)
    for each in outcomes:
        groups[getattr(each.case, key)].append(each.right)
    return {name: share(rights) for name, rights in sorted(groups.items()) if name}


@dataclass(frozen=True)
class Comparison:
    """Of the cases that both runs hold. `p_value` is that of McNemar's exact test, two-sided."""

    before: Summary
    after: Summary
    fixed: tuple[Outcome, ...]
    broken: tuple[Outcome, ...]
    unmatched: int
    p_value: float


def compare(before: Sequence[Outcome], after: Sequence[Outcome]) -> Comparison | None:
    """Cases are paired by what they say and expect, since ids may be line numbers. None if no case is in both."""
    old, new = _keyed(before), _keyed(after)
    if not (pairs := [(old[key], outcome) for key, outcome in new.items() if key in old]):
        return None
    fixed = tuple(second for first, second in pairs if second.right and not first.right)
    broken = tuple(second for first, second in pairs if first.right and not second.right)
    firsts, seconds = zip(*pairs, strict=True)
    unmatched = len(old.keys() ^ new.keys())
    return Comparison(summarise(firsts), summarise(seconds), fixed, broken, unmatched, _chance(len(fixed), len(broken)))


def _keyed(outcomes: Sequence[Outcome]) -> dict[tuple[str, int], Outcome]:
    seen: Counter[str] = Counter()
    keyed = {}
    for each in outcomes:
        key = each.case.model_dump_json(include={"turns", "now", "expect"})
        seen[key] += 1
        keyed[key, seen[key]] = each
    return keyed


def _chance(fixed: int, broken: int) -> float:
    changed, tail, ways = fixed + broken, 0, 1
    for count in range(min(fixed, broken) + 1):
        tail, ways = tail + ways, ways * (changed - count) // (count + 1)
    return float(min(Fraction(2 * tail, 2**changed), Fraction(1)))

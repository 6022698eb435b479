"""A fixed order of the questions, in which every prefix is spread over levels and languages as the whole is."""

import random
from collections import Counter
from collections.abc import Sequence

from questions.judging import Json


def balanced(cases: Sequence[Json]) -> list[Json]:
    left = random.Random(0).sample(sorted(cases, key=lambda case: case["id"]), len(cases))
    whole, taken = Counter(group for case in cases for group in groups(case)), Counter[tuple[str, ...]]()
    order: list[Json] = []

    def owed(case: Json) -> list[int]:
        return [whole[group] * (len(order) + 1) - taken[group] * len(cases) for group in groups(case)]

    while left:
        order.append(case := max(left, key=owed))
        left.remove(case)
        taken.update(groups(case))
    return order


def groups(case: Json) -> list[tuple[str, ...]]:
    """In order of precedence."""
    return [("level", case["level"]), ("lang", case["lang"]), ("database", case["database"])]

"""Toolkits made from rows, a bicycle workshop, and ways to read an answer that do not depend on its wording."""

import re

import pytest

from sponda import Toolkit

_FIGURE = re.compile(r"(?<![\w.:-])-?\d+(?:\.\d+)?(?!\w|[.:]\d)")
_ITALIAN = {"repair": ("riparazione", "riparazioni"), "mechanic": ("meccanico", "meccanici")}


@pytest.fixture
def listings(ran):
    """`listings(boat=rows)` has the tool `list_boats`, which notes its name in `ran`."""

    def listing(plural, rows):
        def tool():
            ran.append(tool.__name__)
            return rows

        tool.__name__, tool.__doc__ = f"list_{plural}", f"List the {plural}."
        return tool

    def make(**tables):
        kit = Toolkit()
        for noun, rows in tables.items():
            italian = {"it": _ITALIAN[noun]} if noun in _ITALIAN else {}
            kit.add(listing(f"{noun}s", rows), noun={"en": (noun, f"{noun}s"), **italian})
        return kit

    return make


@pytest.fixture(scope="session")
def records():
    """`records("a b", (1, 2))` is `[{"a": 1, "b": 2}]`."""
    return lambda names, *rows: [dict(zip(names.split(), row, strict=True)) for row in rows]


@pytest.fixture
def repairs(records):
    return records(
        "id bike part status cost date mechanic_id",
        (501, "Aster", "brake", "open", 140, "2025-01-20", 71),
        (502, "Briar", "chain", "closed", 35, "2025-02-04", 72),
        (503, "Clover", "wheel", "closed", 210, "2025-02-25", 71),
        (504, "Dahlia", "brake", "closed", 62, "2025-02-27", 73),
        (505, "Erica", "wheel", "open", 185, "2025-03-04", 71),
        (506, "Fennel", "chain", "closed", 48, "2025-03-06", 72),
        (507, "Gorse", "brake", "open", 97, "2025-03-11", 72),
    )


@pytest.fixture
def workshop(listings, records, repairs):
    mechanics = records("id name wage", (71, "Ilaria", 24), (72, "Osvaldo", 19), (73, "Petra", 22))
    return listings(repair=repairs, mechanic=mechanics)


@pytest.fixture(scope="session")
def figures():
    """The numbers in an answer that stands as fact, without those of its dates and times."""

    def read(answer, path="direct"):
        assert (answer.trace.path, answer.failed) == (path, False), answer.text
        return [float(each) for each in _FIGURE.findall(re.sub(r"\d+( [A-Za-z]+ |/\d+/)20\d\d", "", answer.text))]

    return read


@pytest.fixture(scope="session")
def named():
    """Which of the rows an answer names, in its order."""

    def read(answer, rows, column="name", path="direct"):
        assert (answer.trace.path, answer.failed) == (path, False), answer.text
        return sorted((row[column] for row in rows if row[column] in answer.text), key=answer.text.index)

    return read

from hypothesis import given, settings
from hypothesis import strategies as st

from sponda import Toolkit
from sponda.query.query import Difference, Field, Measure, Order, Query, Test
from sponda.query.run import run
from sponda.query.table import Column, Schema, Table

SIZE = Field("disks", "size")
NEAR_A_LIMIT = st.builds(int.__add__, st.sampled_from([0, 2**53, 2**63, -(2**63), 10**30]), st.integers(-3, 3))


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(NEAR_A_LIMIT, min_size=1, max_size=5), NEAR_A_LIMIT)
def test_whole_numbers_of_any_length_are_computed_exactly(sizes, limit):
    schema = Schema({"disks": Table("disks", [{"size": each} for each in sizes], {"size": Column("size", "number")})})

    def found(*show, **rest):
        return [cell for row in run(Query("disks", show, **rest), schema).rows for cell in row]

    total, least, most = (Measure(name, SIZE) for name in ("total", "minimum", "maximum"))
    assert found(total, least, Difference(most, least)) == [sum(sizes), min(sizes), max(sizes) - min(sizes)]
    assert abs(found(Measure("mean", SIZE))[0] - sum(sizes) // len(sizes)) <= 1
    assert found(SIZE, order=(Order(SIZE),)) == sorted(sizes)
    assert found(SIZE, where=(Test(SIZE, ">", limit),)) == [each for each in sizes if each > limit]
    assert found(SIZE, where=(Test(SIZE, "in", (limit,)),)) == [each for each in sizes if each == limit]


def test_long_integers_keep_every_digit_from_the_tool_to_the_answer(agent):
    def list_transfers():
        """List the transfers."""
        return [{"id": 2**64 + at, "town": town, "amount": str(2**63 + at)} for at, town in enumerate(["Pisa", "Bari"])]

    ask = agent(Toolkit([list_transfers])).ask
    assert ask("What is the total amount of the transfers?").text.endswith(f"{2**64 + 1}.")
    assert ask(f"What is the town of transfer {2**64 + 1}?").text.endswith("Bari.")

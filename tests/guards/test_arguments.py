from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field

from sponda import Toolkit
from sponda.guards import Ask, Block, Context, Heal
from sponda.guards.arguments import arguments
from sponda.lang.voice import Voice
from sponda.tools.catalogue import Catalogue, Entry
from sponda.tools.tool import Call

WARDS = {f"W-{number}": f"Ward {number}" for number in range(1, 15)} | {"ICU": "Intensive Care"}


def list_patients(
    state: Literal["admitted", "discharged", "active"] = "admitted",
    blood: Literal["A+", "B+", "AB-"] | None = None,
    floor: Literal[1, 2] | None = None,
    ward: str | None = None,
    limit: int = 10,
    badge: Annotated[str, Field(pattern=r"^B\d{3}$")] | None = None,
    remark: str = "",
): ...


def clinic(**options):
    kit = Toolkit()
    kit.add(list_patients, synonyms={"state": {"discharged": ["sent home", "releas*"]}}, **options)
    kit.catalogue("ward", [])
    return kit


def check(kit, now=None, said="", seen="", **values):
    entries = {code: Entry("ward", code, name) for code, name in WARDS.items()}
    wards = {"ward": Catalogue("ward", kit.catalogues["ward"][1], entries)}
    context = Context(kit.tools["list_patients"], kit, wards, Voice("en"), now, said=said, seen=seen)
    return arguments(Call("list_patients", values), context)


def test_valid_arguments_pass_untouched():
    assert check(clinic(), state="active", ward="ICU", limit=3) is None


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("limit", "3", 3),
        ("floor", "2", 2),
        ("state", "Discharged", "discharged"),
        ("state", "sent home", "discharged"),
        ("state", "released", "discharged"),
        ("state", "dischargd", "discharged"),
        ("state", "discharged_patients", "discharged"),
        ("blood", "ab-", "AB-"),
        ("ward", "intensive care", "ICU"),
        ("ward", "Intensiv Care", "ICU"),
        ("ward", "w 3", "W-3"),
    ],
)
def test_a_value_that_can_mean_one_thing_is_healed_and_noted(name, written, meant):
    verdict = check(clinic(), **{name: written})
    assert verdict.call.arguments == {name: meant}
    assert repr(written) in verdict.note


@pytest.mark.parametrize(
    "values",
    [
        {"state": "inactive"},
        {"state": "not discharged"},
        {"blood": "A-"},
        {"blood": "AB+"},
        {"floor": -1},
        {"ward": "Ward 15"},
        {"limit": "many"},
        {"badge": "123"},
    ],
    ids=str,
)
def test_a_value_that_only_looks_like_a_valid_one_is_blocked(values):
    assert isinstance(check(clinic(), **values), Block)


def test_a_block_lists_the_ten_nearest_valid_values():
    listed = check(clinic(), ward="Ward 15").reason.partition("Use one of: ")[2].split(", ")
    assert len(listed) == 10
    assert "ICU." not in listed


@pytest.mark.parametrize(
    "values", [{"state": "dischargd"}, {"state": "discharged_patients"}, {"ward": "Intensiv Care"}]
)
def test_a_write_is_never_healed_by_similarity(values):
    assert isinstance(check(clinic(writes=True), **values), Block)


def test_a_write_takes_a_declared_synonym_or_an_exact_name():
    verdict = check(clinic(writes=True), state="sent home", ward="Intensive Care")
    assert verdict.call.arguments == {"state": "discharged", "ward": "ICU"}


def test_an_identifier_must_come_from_the_user_or_a_result():
    assert check(clinic(), badge="B123", said="who has badge B123?") is None
    assert check(clinic(), badge="B123", seen="badge: B123") is None
    assert isinstance(check(clinic(), badge="B123", said="who has badge B124?"), Ask)


def test_a_write_stores_only_the_users_text_unless_the_model_may_draft_it(context):
    def add_remark(remark: str):
        """Add a remark."""

    def verdict(said="", **settings):
        kit = Toolkit()
        kit.add(add_remark, **settings)
        return arguments(Call("add_remark", {"remark": "all fine"}), context(kit, "add_remark", said=said))

    assert isinstance(verdict(), Ask)
    assert (verdict("Note: All fine."), verdict(drafts=["remark"])) == (None, None)


def test_an_identifier_that_was_never_looked_up_is_sent_back_to_the_model(shop, context):
    verdict = arguments(Call("list_orders", {"customer_id": "C-1"}), context(shop, "list_orders"))
    assert "Look it up first" in verdict.reason


def test_a_missing_argument_is_named(shop, context):
    assert "customer_id" in arguments(Call("list_orders"), context(shop, "list_orders")).reason


def test_a_validator_may_keep_heal_or_block_a_value():
    kit = clinic()

    @kit.validator("limit")
    def at_most_fifty(value):
        if value == 13:
            raise ValueError("choose another number")
        return 50 if value > 50 else None

    assert check(kit, limit=5) is None
    assert check(kit, limit=99).call.arguments == {"limit": 50}
    assert check(kit, limit=13) == Block("limit: choose another number")
    assert isinstance(check(kit, limit="many"), Block)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["state", "blood", "floor", "ward"]), st.text(max_size=12) | st.integers())
def test_whatever_is_written_ends_valid_or_blocked(name, value):
    verdict = check(CLINIC, **{name: value})
    if not isinstance(verdict, Block):
        sent = verdict.call.arguments.get(name) if isinstance(verdict, Heal) else value
        assert sent in (None, *CLINIC.tools["list_patients"].enums.get(name, WARDS))


CLINIC = clinic()

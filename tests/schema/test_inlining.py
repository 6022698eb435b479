import copy
import json
from datetime import datetime
from enum import Enum
from typing import Literal

from pydantic import BaseModel, Field

from sponda.schema import inline, problems
from sponda.schema.inlining import MAX_NODES


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


class Book(BaseModel):
    title: str
    pages: int | None
    colour: Colour | None = Field(None, description="Of the cover")
    since: datetime | None = None
    kind: Literal["book"] = "book"
    labels: dict[str, str] = {"title": "x"}


class Node(BaseModel):
    name: str
    children: list["Node"] = []


BOOK = inline(Book.model_json_schema())


def test_titles_go_but_a_property_or_a_default_named_title_stays():
    assert "title" not in BOOK
    assert BOOK["properties"]["title"] == {"type": "string"}
    assert BOOK["properties"]["labels"]["default"] == {"title": "x"}


def test_an_optional_value_shows_its_enum_and_format_at_the_top():
    colour = {"type": "string", "enum": ["red", "blue"], "description": "Of the cover", "default": None}
    assert BOOK["properties"]["colour"] == colour
    assert BOOK["properties"]["since"]["format"] == "date-time"


def test_a_required_property_still_takes_null():
    assert BOOK["properties"]["pages"]["type"] == "integer"
    assert problems({"title": "x", "pages": None}, BOOK) == []


def test_null_leaves_a_list_of_types_and_its_enum():
    assert inline({"type": ["string", "null"], "enum": ["a", None]}) == {"type": "string", "enum": ["a"]}


def test_a_constant_is_also_an_enum():
    assert BOOK["properties"]["kind"]["enum"] == ["book"]


def test_a_cycle_ends_in_the_bare_type():
    assert inline(Node.model_json_schema())["properties"]["children"]["items"] == {"type": "object"}


def test_references_that_multiply_stay_bounded_and_keep_every_parameter():
    links = {f"p{n}": {"$ref": f"#/$defs/{n}"} for n in range(30)}
    types = {str(n): {"type": "object", "properties": links} for n in range(30)}
    inlined = inline({"$ref": "#/$defs/0", "$defs": types})
    assert list(inlined["properties"]) == list(links)
    assert json.dumps(inlined).count('"type"') <= MAX_NODES


def test_references_can_point_into_another_document():
    document = {"components": {"a/b c": {"type": "integer"}}}
    assert inline({"$ref": "#/components/a~1b%20c"}, document) == {"type": "integer"}


def test_a_reference_that_leads_nowhere_accepts_anything():
    assert inline({"$ref": "#/$defs/gone", "description": "d"}) == {"description": "d"}


def test_all_of_becomes_one_object():
    parts = [{"properties": {name: {"type": "string"}}, "required": [name]} for name in "ab"]
    merged = inline({"allOf": parts})
    assert list(merged["properties"]) == merged["required"] == ["a", "b"]


def test_an_exclusive_flag_becomes_a_bound():
    assert inline({"minimum": 1, "exclusiveMinimum": True}) == {"exclusiveMinimum": 1}


def test_the_original_is_untouched_and_a_second_pass_changes_nothing():
    schema = Book.model_json_schema()
    before = copy.deepcopy(schema)
    assert inline(inline(schema)) == BOOK
    assert schema == before

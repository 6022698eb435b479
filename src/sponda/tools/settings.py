"""What a toolkit can declare about a tool, a field or a catalogue. All of it is plain data."""

from datetime import timedelta
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from sponda.errors import SpondaError

Text = str | Annotated[dict[str, str], Field(min_length=1)]
Place = Annotated[str, Field(pattern=r"^[^.]+\..+$")]  # a tool, and one of its fields
Length = Annotated[timedelta, Field(gt=timedelta())]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class ToolSettings(Settings):
    label: Text | None = None
    topic: Text | None = None
    noun: dict[str, tuple[str, str]] = {}
    aliases: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()

    writes: bool = False  # where it is not given, `Tool` judges it
    replaces: str = ""
    suppliers: dict[str, tuple[str, ...]] = {}
    drafts: tuple[str, ...] = ()
    guide: str = ""
    shots: tuple[tuple[str, dict[str, Any]], ...] = ()
    repeatable: bool = False
    editable: str = ""  # the argument that whoever approves a call may rewrite
    timeout: float = Field(default=30, gt=0)

    fixed: dict[str, Any] = {}
    hide: tuple[str, ...] = ()
    takes: dict[str, Place] = {}

    period: tuple[str] | tuple[str, str] | tuple[()] | None = None
    prefer: Literal["past", "future", "nearest"] = "past"
    window: Length | None = None
    split: bool = False
    date_format: str | None = None
    end_included: bool | None = None

    synonyms: dict[str, dict[str, tuple[str, ...]]] = {}
    codes: dict[str, dict[str, Text]] = {}

    rows: str | None = None
    columns: dict[str, str] = {}
    counts: bool = False
    returns: tuple[str, ...] = ()
    shapes: tuple[Literal["on_off", "measurements", "records", "record"], ...] = ()
    order: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    duration: tuple[str] | tuple[str, str] | None = None
    over: tuple[Length, ...] = ()
    note: Text | None = None
    budget: int = Field(default=2000, ge=50)
    links: dict[str, Place] = {}


class FieldSettings(Settings):
    label: Text | None = None
    aliases: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    unit: str = ""
    divisor: int = Field(default=1, gt=0)
    unit_field: str | None = None
    additive: bool | None = None
    cumulative: bool | None = None
    text: bool = False
    missing: tuple[str, ...] = ()
    decimal: Literal[".", ","] | None = None
    date_order: Annotated[Literal["day", "month"], BeforeValidator(lambda text: str(text).lower())] | None = None
    date_format: str | None = None


class CatalogueSettings(Settings):
    label: Text | None = None
    code: str = "code"
    name: str = "name"
    aliases: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    rows: str | None = None
    parent: str | None = None
    parent_field: str | None = None
    synonyms: dict[str, tuple[str, ...]] = {}
    max_age: Length = timedelta(minutes=10)


S = TypeVar("S", bound=Settings)


def no_such(place: str, what: str, name: str, known: Any) -> SpondaError:
    close = get_close_matches(name, list(known), n=1)
    hint = f"Did you mean {close[0]}?" if close else f"Known: {', '.join(known) or 'none'}."
    return SpondaError(f"{place}: no such {what}: {name}. {hint}")


def updated(settings: S, place: str, changes: dict[str, Any]) -> S:
    """A copy of `settings` with `changes`, or an error that names the setting at fault."""
    fields = type(settings).model_fields
    for name in changes.keys() - fields:
        raise no_such(place, "setting", name, fields)
    try:
        return type(settings)(**(dict(settings) | changes))
    except ValidationError as error:
        first = error.errors()[0]
        raise SpondaError(f"{place}: {first['loc'][0]}: {first['msg']}.") from None

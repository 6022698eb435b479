"""Whatever a function returns, as JSON-like data."""

import dataclasses
import sys
from collections.abc import Iterable, Mapping, Set
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from math import isfinite
from typing import Any

from pydantic import BaseModel

from sponda.schema import Json
from sponda.tools.partial import Partial
from sponda.tools.passage import Passage
from sponda.tools.sheets import Sheets


class Unreadable(Exception):
    """A response that is neither JSON nor plain text."""


def plain(value: Any) -> Any:
    """`value` as dicts, lists, strings, finite numbers, booleans and None."""
    if type(value) is str:
        return value
    match value:
        case Enum():
            return plain(value.value)
        case int() if abs(value) > sys.float_info.max:
            return str(value)
        case None | bool() | int() | str() | Passage() | Sheets():
            return value
        case Partial():
            return Partial(plain(value.data), plain(value.total))
        case float():
            return float(value) if isfinite(value) else None
        case Decimal():
            return (int(value) if value == value.to_integral() else float(value)) if value.is_finite() else None
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case bytes() | bytearray():
            return value.decode(errors="replace")
        case BaseModel():
            return plain(value.model_dump(warnings=False))
        case Mapping():
            return {str(plain(key)): plain(each) for key, each in value.items()}
        case Set():
            return sorted(
                map(plain, value), key=lambda each: (0, each) if type(each) in (int, float) else (1, str(each))
            )
    return _plain_object(value)


def _plain_object(value: Any) -> Any:
    if is_record(value):
        return plain(field_values(value))
    if hasattr(value, "raise_for_status") and hasattr(value, "status_code"):
        return plain(_body(value))
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        # Iterating over a data frame gives only its column names.
        return plain(value.to_dict("records"))
    for method in ("_asdict", "tolist"):
        if hasattr(value, method):
            return plain(getattr(value, method)())
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):
        return plain(dict(value))
    return [plain(each) for each in value] if isinstance(value, Iterable) else str(value)


def _body(response: Any) -> Any:
    if response.status_code >= 300:
        response.raise_for_status()
    try:
        return response.json()
    except ValueError:
        kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        promised_data = response.status_code == 200 and kind
        if kind == "text/plain" or not (response.content or promised_data):
            return response.text or None
    raise Unreadable


def is_record(value: Any) -> bool:
    return dataclasses.is_dataclass(value) and not isinstance(value, type)


def field_values(value: Any) -> Json:
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}

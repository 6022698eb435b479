"""Enum arguments that print as their values, so that they reach an API as such."""

import copy
import warnings
from enum import Enum
from functools import cache
from typing import Any

from pydantic import BaseModel

from sponda.tools.plain import field_values, is_record


class _EnumValue:
    """An enum's value that also answers for its member. `str()` of the member itself would give `Class.NAME`."""

    _member: Enum

    def __getattr__(self, name: str) -> Any:
        if name == "_member" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self._member, name)

    def __eq__(self, other: object) -> bool:
        other = other._member if isinstance(other, _EnumValue) else other
        return bool(other is self._member or other == self._member.value)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._member)

    def __bool__(self) -> bool:
        return bool(self._member)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return _enum_value, (self._member,)


@cache
def _enum_value_type(enum: type[Enum], base: type) -> type:
    # Claiming the enum's class keeps `isinstance` true.
    return type(enum.__name__, (_EnumValue, base), {"__class__": property(lambda _: enum)})


def _enum_value(member: Enum) -> Any:
    base: type = type(member.value)
    if isinstance(member, _EnumValue) or (isinstance(member, base) and str(member) == f"{member}" == str(member.value)):
        return member
    if base not in (str, int, float):
        return member.value
    value = _enum_value_type(type(member), base)(member.value)
    value._member = member
    # It hashes as the member does, so `Enum(value)` would not otherwise find it.
    type(member)._value2member_map_.setdefault(value, member)
    return value


def with_enum_values(value: Any) -> Any:
    """`value` with its enum members replaced; the same object if it has none."""
    if isinstance(value, Enum):
        return _enum_value(value)
    if type(value) in (list, tuple, set, frozenset):
        items = [with_enum_values(each) for each in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else type(value)(items)
    if type(value) is dict:
        pairs = list(value.items())
        return value if (replaced := with_enum_values(pairs)) is pairs else dict(replaced)
    if isinstance(value, BaseModel) or is_record(value):
        fields = dict(value) if isinstance(value, BaseModel) else field_values(value)
        changed = {name: new for name, old in fields.items() if (new := with_enum_values(old)) is not old}
        if changed and isinstance(value, BaseModel):
            # Pydantic dumps such a field correctly, but warns that it is not the member itself.
            warnings.filterwarnings("ignore", r"Pydantic serializer warnings:(\n.*Expected `enum`.*)+\Z", UserWarning)
        value = copy.copy(value) if changed else value
        for name, new in changed.items():
            object.__setattr__(value, name, new)
    return value

"""A request's bytes, and the JSON in them, within limits."""

import math
from typing import Any

from pydantic_core import from_json

from sponda.schema import Json
from sponda.server.protocol import ApiError

MOST_BYTES = 20_000_000
QUICK_BYTES = 200_000  # a larger body would hold up the event loop while it is parsed
MOST_DEPTH = 64
MOST_VALUES = 500_000


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        message = f"the body is over {MOST_BYTES:,} bytes. Send fewer messages or smaller images."
        raise ApiError(message, status=413, code="request_too_large")


def json_object(text: bytes, param: str = "") -> Json:
    """`param` is the field that held `text`, unless that was the whole body."""

    def refusal(fault: str) -> ApiError:
        return ApiError(fault if param else f"the body is {fault}", code="invalid_json", param=param)

    if _has_too_many_values(text):
        raise refusal(f"made of over {MOST_VALUES:,} values. Send fewer.")
    too_deep = f"nested more than {MOST_DEPTH} levels deep. Flatten it."
    try:
        value = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise refusal(too_deep if "recursion" in str(error) else f"not valid JSON in UTF-8: {error}.") from None
    if not isinstance(value, dict):
        raise refusal("not a JSON object. Write {...}.")
    level: list[Any] = [value]
    for _ in range(MOST_DEPTH):
        inner = [item for each in level for item in (each.values() if isinstance(each, dict) else each)]
        if math.inf in inner or -math.inf in inner:
            raise refusal("not usable JSON: a number in it is too large.")
        if not (level := [each for each in inner if isinstance(each, dict | list)]):
            return value
    raise refusal(too_deep)


def _has_too_many_values(text: bytes) -> bool:
    """Counted before parsing, which would hold up every thread. Marks inside a string do not count."""
    pieces = text.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * MOST_VALUES)
    return sum(map(b"".join(pieces[::2]).count, (b",", b"[", b"{"))) > MOST_VALUES

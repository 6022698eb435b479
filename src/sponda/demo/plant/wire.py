"""Requests and times as the API reads and writes them."""

import re
from datetime import datetime, timedelta
from typing import Any

Json = dict[str, Any]
DAY, RETENTION = timedelta(days=1), timedelta(days=800)


class BadRequest(Exception):
    """Answered with HTTP 400."""


def stamp(moment: datetime) -> str:
    return moment.strftime("%d/%m/%Y %H:%M:%S")


def parse_time(text: str) -> datetime:
    """Read ISO 8601 and drop any offset (an unescaped '+' arrives as a space)."""
    try:
        plain = re.sub(r"(:\d\d(?:\.\d+)?) \d\d:?\d\d$", r"\1", text.removesuffix("Z"))
        return datetime.fromisoformat(plain).replace(tzinfo=None)
    except ValueError:
        raise BadRequest(f"Data non valida: {text!r}. Formato atteso: ISO 8601") from None


def window(args: Json, now: datetime, max_days: int | None = None) -> tuple[datetime, datetime]:
    start, end = parse_time(args["inizio"]), parse_time(args["fine"])
    if end < start:
        raise BadRequest("fine precede inizio")
    if max_days and end - start > max_days * DAY:
        raise BadRequest(f"Intervallo troppo ampio: massimo {max_days} giorni")
    return max(start, now - RETENTION), min(end, now)

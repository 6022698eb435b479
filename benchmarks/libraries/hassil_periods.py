"""Compares `read_time` with hassil templates on `benchmarks/periods/tuning.jsonl`. Needs `pip install hassil`.

hassil gives slots, so the calendar arithmetic is here. The templates were written from half of the rows, and Sponda's
rules from all of them: only hassil's figure on the other half is held out.
"""

import json
import re
import statistics
import sys
import time
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

import yaml
from hassil import Intents, recognize_all

from sponda.understand.periods import read_time

HERE = Path(__file__).parent
PARTS = ((6, 12), (12, 18), (18, 24), (22, 30))
MONTHS = {"month": 1, "quarter": 3, "year": 12}
DAY, HOUR = timedelta(days=1), timedelta(hours=1)

Span = tuple[datetime, datetime]
Found = tuple[list[Span], bool]  # the periods, and whether one was left unread


@cache
def intents(lang: str) -> Intents:
    shared, own = map(yaml.safe_load((HERE / "periods.yaml").read_text("utf-8")).get, ("shared", lang))
    words = {name: dict(enumerate(values, first)) for name, (first, *values) in own["numbered"].items()} | own["named"]
    lists = {name: {"values": [{"in": said, "out": out} for out, said in each.items()]} for name, each in words.items()}
    sentences = {name: [f"[{{before}} ]({one})[ {{after}}]" for one in each] for name, each in own["intents"].items()}
    return Intents.from_dict(
        {
            "language": lang,
            "lists": shared["lists"] | lists,
            "expansion_rules": shared["expansion_rules"] | own["expansion_rules"],
            "intents": {name: {"data": [{"sentences": each}]} for name, each in sentences.items()},
        }
    )


def moved(moment: datetime, unit: str, count: int) -> datetime:
    if unit not in MONTHS:
        return moment + timedelta(**{f"{unit}s": count})
    year, month = divmod(12 * moment.year + moment.month - 1 + count * MONTHS[unit], 12)
    return moment.replace(year=year, month=month + 1)


def whole(moment: datetime, unit: str, count: int = 0) -> Span:
    start = moment.replace(minute=0) if unit == "hour" else moment.replace(hour=0, minute=0)
    if unit in MONTHS:
        start = start.replace(month=start.month - (start.month - 1) % MONTHS[unit], day=1)
    start -= DAY * start.weekday() * (unit == "week")
    return moved(start, unit, count), moved(start, unit, count + 1)


def days(slots: dict, now: datetime, ahead: bool) -> Span:
    side, unit, today = slots.get("side", 0), slots.get("unit"), whole(now, "day")[0]
    if "count" in slots:
        return whole(moved(now, unit, -slots["count"]), "day" if unit == "week" else unit)
    if named := slots.keys() & {"day", "month", "quarter", "year"}:
        size = next(each for each in ("day", "month", "quarter", "year") if each in named)
        month = slots.get("month") or 3 * slots.get("quarter", 0) or now.month
        found = whole(datetime(slots.get("year", now.year + side), month, slots.get("day", 1)), size)
        if "year" in slots or side or not (found[1] <= now if ahead else found[0] > now):
            return found
        return whole(moved(found[0], "month" if named == {"day"} else "year", 1 if ahead else -1), size)
    if "weekday" in slots or "weekend" in slots:
        start = whole(now, "week", side if unit else 0)[0] + DAY * slots.get("weekday", 5)
        if not unit and (side > 0 or (ahead and not side)):
            start += 7 * DAY * (start < today + side * DAY)
        elif not unit:
            start -= 7 * DAY * (start > today + side * DAY)
        return start, start + DAY * (1 + ("weekend" in slots))
    return whole(now, unit, side) if unit else whole(now, "day", slots.get("offset", slots.get("night", 0)))


def placed(slots: dict, now: datetime, ahead: bool) -> Span:
    if "now" in slots:
        return now, now
    start, end = days(slots, now, ahead)
    if "hour" in slots:
        hour = slots["hour"] + 12 * (slots["hour"] < 12 and bool(slots.get("meridiem", slots.get("part"))))
        return (start + timedelta(hours=hour, minutes=slots.get("minute", 0)),) * 2
    if "part" in slots or "night" in slots:
        first, last = PARTS[slots.get("part", 3)]
        return start + first * HOUR, start + last * HOUR
    return start, end


def ranged(left: dict, right: dict, now: datetime, ahead: bool) -> Span:
    """Each end takes from the other what it leaves unsaid."""
    for own, other in ((left, right), (right, left)):
        if own.keys() <= {"hour", "minute", "meridiem"}:
            own.update({key: other[key] for key in other.keys() - {"hour", "minute", "meridiem", "now"}})
        shared = ("month", "year") if own.keys() & {"day", "month"} else ("side", "unit") * ("weekday" in own)
        own.update({key: other[key] for key in shared if key in other and key not in own})
    if "meridiem" in right and left.get("hour", 24) <= right["hour"] % 12:
        left.setdefault("meridiem", right["meridiem"])
    start, end = placed(left, now, ahead)[0], placed(right, now, ahead)[1]
    if end <= start and "hour" in right:
        end += 12 * HOUR if end + 12 * HOUR > start else DAY
    return start, end


def period(intent: str, ends: list[dict], now: datetime, ahead: bool) -> Span:
    slots = ends[0]
    count = slots.get("count", 1)
    if intent == "range":
        return ranged(*ends, now, ahead)
    if intent in ("back", "ahead"):
        return tuple(sorted((now, moved(now, slots["unit"], count if intent == "ahead" else -count))))
    if intent in ("first", "last"):
        unit, _ = slots.pop("unit"), slots.pop("count", 1)
        start, end = placed(slots, now, ahead)
        return (start, moved(start, unit, count)) if intent == "first" else (moved(end, unit, -count), end)
    start, end = placed(slots, now, ahead)
    if intent == "when":
        return start, now if start < now < end and not ahead else end + HOUR * (start == end)
    return (start, now) if intent == "since" else (now, end)


def by_hassil(text: str, now: datetime, lang: str, prefer: str) -> Found:
    """The match that leaves least to its wildcards, then those in what it leaves."""
    results = list(recognize_all(text, intents(lang), language=lang)) if text.strip() else []
    around = [[each.entities[x].text if x in each.entities else "" for x in ("before", "after")] for each in results]
    for outside, result in sorted(zip(around, results, strict=True), key=lambda each: len("".join(each[0]))):
        if not all(re.search(rf"\b{re.escape(x)}\b", text) for x in re.findall(r"\w+", " ".join(outside))):
            continue  # A wildcard may start in the middle of a word.
        ends: list[dict] = [{}]
        for entity in result.entities_list:
            if entity.name == "to":
                ends.append({})
            elif not entity.is_wildcard:
                ends[-1].setdefault(entity.name, entity.value if isinstance(entity.value, str) else int(entity.value))
        with suppress(ValueError):
            intent = result.intent.name
            parts = [("when", [ends[0] | ends[1] | each]) for each in ends] if intent == "pair" else [(intent, ends)]
            own = [period(*each, now, prefer == "future") for each in parts if intent not in ("vague", "none")]
            (before, first), (after, second) = (by_hassil(each, now, lang, prefer) for each in outside)
            return before + own + after, first or second or intent == "vague"
    return [], False


def by_sponda(text: str, now: datetime, lang: str, prefer: str) -> Found:
    reading = read_time(text, now=now, lang=lang, prefer=prefer)
    return [(each.period.start, each.period.end) for each in reading.mentions], bool(reading.unread)


def score(rows: list[dict], read) -> str:
    outcomes, seconds = Counter(), []
    for row in rows:
        expected = [tuple(map(datetime.fromisoformat, pair)) for pair in row["periods"]]
        started = time.process_time()
        found, unread = read(row["text"], datetime.fromisoformat(row["now"]), row["lang"], row.get("prefer", "past"))
        seconds.append(time.process_time() - started)
        exact = (found, unread) == (expected, row.get("unread", False))
        outcomes["exact" if exact else "misread" if set(found) - set(expected) else "missed"] += 1
        if not exact and "--show" in sys.argv:
            print(f"  {row['text']!r}:", *(f"{start:%F %R} to {end:%F %R};" for start, end in found))
    counts = ", ".join(f"{name} {outcomes[name]}" for name in ("exact", "missed", "misread"))
    return f"{len(rows)} rows, {counts}; median {1000 * statistics.median(seconds):.1f} ms"


def main() -> None:
    rows = list(map(json.loads, (HERE.parent / "periods/tuning.jsonl").read_text("utf-8").splitlines()))
    halves = {"written from": rows[:4] + rows[4::2], "other half": rows[5::2]}
    for half, some in halves.items():
        for name, read in (("hassil", by_hassil), ("Sponda", by_sponda)):
            print(f"{half}, {name}: {score(some, read)}")


if __name__ == "__main__":
    main()

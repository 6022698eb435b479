"""A practice API for the facility management of office buildings."""

import re
import sys
from collections import Counter
from datetime import date, datetime
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import data
from mock import DAY, Json, Param, Refusal, Route, days, openapi3, serve  # noqa: UP026

ZONE, RETENTION, PAGE = ZoneInfo("Europe/Rome"), 730 * DAY, 100
CREATED: list[data.Ticket] = []


def read_iso(text: str) -> datetime:
    """Local time, unless the text has an offset (an unescaped '+' arrives as a space)."""
    moment = datetime.fromisoformat(re.sub(r"(T[\d:.]+) (\d\d:?\d\d)$", r"\1+\2", text))
    return moment.astimezone(ZONE).replace(tzinfo=None) if moment.tzinfo else moment


def read_unix(text: str) -> datetime:
    if not re.fullmatch(r"\d{1,10}", text):
        raise ValueError(text)
    return datetime.fromtimestamp(int(text), ZONE).replace(tzinfo=None)


def read_count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def iso(moment: datetime) -> str:
    return moment.replace(tzinfo=ZONE).isoformat()


def unix(moment: datetime) -> int:
    return int(moment.replace(tzinfo=ZONE).timestamp())


def building(key: str) -> str:
    if key not in data.ESTATE:
        raise Refusal(f"No such building: {key}", 404)
    return key


def asset(tag: str) -> data.Asset:
    if tag not in data.ASSETS:
        raise Refusal(f"No such asset: {tag}", 404)
    return data.ASSETS[tag]


def span(start: datetime, end: datetime, now: datetime, limit: int | None = None) -> list[date]:
    """The days that a valid period touches."""
    if end < start:
        raise Refusal("The period ends before it starts, or lies in the future", 422)
    if limit and end - start > limit * DAY:
        raise Refusal(f"The period cannot exceed {limit} days", 422)
    return list(days(max(start, now - RETENTION).date(), end.date()))


def list_buildings(args: Json, now: datetime) -> Json:
    return {"data": [{"id": key, "name": row[0], "address": {"city": row[1]}} for key, row in data.ESTATE.items()]}


def list_assets(args: Json, now: datetime) -> Json:
    group = data.BY_BUILDING[building(args["buildingId"])]
    rows = [{"tag": a.tag, "label": a.label, "category": data.CATEGORIES.get(a.kind, "sensor")} for a in group]
    return {"data": [row for row in rows if args.get("category", row["category"]) == row["category"]]}


def overview(args: Json, now: datetime) -> Json:
    rng = Random(f"overview {building(args['buildingId'])} {now.date()}")
    working = now.weekday() < 5 and 7 <= now.hour < 20
    return {
        "occupancy": {"peopleInside": rng.randint(90, 380) if working else 2, "capacity": 450},
        "parking": {"freeSpaces": rng.randint(12, 70)},
        "hvacMode": rng.choice(("comfort", "eco")),
        "intruderAlarmArmed": not working,
        "updatedAt": iso(now),
    }


def live(args: Json, now: datetime) -> Json:
    found = asset(args["assetTag"])
    moment, value = [s for s in data.samples(found.tag, now.date()) if s[0] <= now][-1]
    head = {"tag": found.tag, "online": value is not None, "ts": unix(moment)}
    if found.kind in data.STATES:
        return head | {"state": value}
    limits = {"low": round(data.typical(found.tag) * 0.65, 1), "high": round(data.typical(found.tag) * 1.4, 1)}
    return head | {"reading": {"value": value, "unit": data.MEASURES[found.kind][0]}, "alarmLimits": limits}


def series(args: Json, now: datetime, field: str) -> list[Json]:
    found, start, end = asset(args["assetTag"]), args["from"], args["to"]
    if (found.kind in data.STATES) != (field == "state"):
        raise Refusal(f"{found.tag} has no {field} series", 422)
    rows = (s for day in span(start, end, now, 10) for s in data.samples(found.tag, day))
    return [{"ts": unix(moment), field: value} for moment, value in rows if start <= moment < end]


def states(args: Json, now: datetime) -> Json:
    return {"tag": args["assetTag"], "series": {"stepSeconds": 900, "points": series(args, now, "state")}}


def measurements(args: Json, now: datetime) -> Json:
    points, tag = series(args, now, "value"), args["assetTag"]
    return {"tag": tag, "series": {"stepSeconds": 1800, "unit": data.MEASURES[tag[:3]][0], "points": points}}


def tickets(key: str, start: datetime, end: datetime, priority: str | None, now: datetime) -> list[Json]:
    found = [t for day in span(start, end, now) for t in data.tickets(building(key), day) if start <= t.opened < end]
    found += [t for t in CREATED if t.asset.building == key and start <= t.opened <= end]
    return [
        {
            "ref": t.ref,
            "asset": {"tag": t.asset.tag, "label": t.asset.label},
            "problem": t.problem,
            "priority": t.priority,
            "openedAt": iso(t.opened),
            "resolved": t.closed <= now,
            "costEur": f"{t.cost:.2f}" if t.closed <= now else None,
        }
        for t in found
        if priority in (None, t.priority)
    ]


def open_tickets(args: Json, now: datetime) -> Json:
    return {
        "data": [t for t in tickets(args["site"], now - 7 * DAY, now, args.get("priority"), now) if not t["resolved"]]
    }


def search_tickets(args: Json, now: datetime) -> Json:
    rows, page = (
        tickets(args["site"], args["openedAfter"], args["openedBefore"], args.get("priority"), now),
        args["page"],
    )
    meta = {"page": page, "pageCount": max(1, -(-len(rows) // 50)), "totalItems": len(rows)}
    return {"data": rows[(page - 1) * 50 : page * 50], "meta": meta}


def access_log(args: Json, now: datetime) -> Json:
    key, start, end, offset = building(args["facility"]), args["since"], args["until"], args["offset"]
    rows = [
        {"time": iso(moment), "door": {"tag": door.tag, "label": door.label}, "outcome": outcome, "badge": badge}
        for day in span(start, end, now, 14)
        for moment, door, outcome, badge in data.access(key, day)
        if start <= moment < end and args.get("outcome", outcome) == outcome
    ]
    return {"entries": rows[offset : offset + PAGE], "nextOffset": offset + PAGE if offset + PAGE < len(rows) else None}


def energy(args: Json, now: datetime) -> Json:
    key, totals = building(args["buildingId"]), Counter[date]()
    for day in span(data.at(args["firstDay"]), data.at(args["lastDay"]), now):
        bucket = {"D": day, "W": day - day.weekday() * DAY, "M": day.replace(day=1)}[args["rollup"]]
        totals[bucket] += sum(data.energy(key, day)[: now.hour if day == now.date() else 24])
    return {"report": {"building": key, "rows": [{"periodStart": day, "kWh": n / 10} for day, n in totals.items()]}}


def inspections(args: Json, now: datetime) -> Json:
    found, today = asset(args["assetTag"]), now.date()
    every, past = Random(f"cycle {found.tag}").randint(50, 120), []
    due = [day for day in days(today - 365 * DAY, today + every * DAY) if day.toordinal() % every == 11]
    for day in (day for day in due if day < today):
        rng = Random(f"inspection {found.tag} {day}")
        past.append({"date": day, "inspector": rng.choice(data.INSPECTORS), "passed": rng.random() > 0.25})
    company = data.CONTRACTORS[data.TRADES.get(found.kind, "hvac")][0]
    return {"tag": found.tag, "maintainedBy": company, "nextDue": due[len(past)], "history": past}


def list_contractors(args: Json, now: datetime) -> Json:
    fields = ("company", "contactPerson", "emergencyPhone", "hourlyRateEur", "responseHours")
    return {
        "data": [{"trade": trade, **dict(zip(fields, row, strict=True))} for trade, row in data.CONTRACTORS.items()]
    }


def create_ticket(args: Json, now: datetime) -> Json:
    ref = f"TK-N{len(CREATED) + 1:04}"
    CREATED.append(data.Ticket(ref, asset(args["assetTag"]), args["problem"], args["priority"], now, datetime.max, 0))
    return {"ref": ref, "openedAt": iso(now)}


def period(start: str, end: str, in_seconds: bool = False) -> list[Param]:
    schema: Json = {"type": "integer", "format": "int64"} if in_seconds else {"format": "date-time"}
    read, unit = (read_unix, ", Unix time in seconds") if in_seconds else (read_iso, "")
    return [
        Param(start, f"Start of the period (included){unit}.", schema, read),
        Param(end, f"End of the period (excluded){unit}.", schema, read, until_now=True),
    ]


BUILDING, SITE, FACILITY = (
    Param(n, "Building id.", {"pattern": r"^BLD-\d{2}$"}) for n in ("buildingId", "site", "facility")
)
TAG = Param("assetTag", "Asset tag.", {"pattern": r"^[A-Z]{3}-\d{3}$"})
PRIORITY = Param("priority", "P1 emergency, P2 urgent, P3 routine, P4 cosmetic.", {"enum": list(data.PRIORITIES)})
CATEGORY = Param("category", "", {"enum": ["lift", "door", "air_handler", "meter", "sensor"]}, required=False)
OUTCOME = Param("outcome", "Entry allowed, badge refused, door forced, door held open.", {"enum": list(data.OUTCOMES)})
PAGE_NUMBER = Param("page", "Pages hold 50 tickets.", {"type": "integer", "default": 1}, read_count, required=False)
OFFSET = Param("offset", "Entries to skip: pass nextOffset.", {"type": "integer", "default": 0}, read_count, False)
FIRST = Param("firstDay", "First day.", {"format": "date"}, date.fromisoformat)
LAST = Param("lastDay", "Last day (included).", {"format": "date"}, date.fromisoformat, until_now=True)
ROLLUP = Param("rollup", "One row per day, week or month.", {"enum": ["D", "W", "M"], "default": "D"}, required=False)
ROUTES = [
    Route("listBuildings", "/buildings", "The managed buildings, with id, name and city.", list_buildings),
    Route(
        "listAssets",
        "/buildings/{buildingId}/assets",
        "The lifts, doors, air handlers, meters and sensors of a building.",
        list_assets,
        [BUILDING, CATEGORY],
    ),
    Route(
        "getBuildingOverview",
        "/buildings/{buildingId}/overview",
        "A building right now: people inside, free parking spaces, HVAC mode, intruder alarm.",
        overview,
        [BUILDING],
    ),
    Route(
        "getLiveStatus",
        "/assets/{assetTag}/live",
        "Current state of an asset, or the latest reading and alarm limits of a sensor or meter.",
        live,
        [TAG],
    ),
    Route(
        "getStateSeries",
        "/assets/{assetTag}/states",
        "State every 15 minutes of a lift (in_service, out_of_service), door (open, closed) or air handler "
        "(running, stopped). At most 10 days per request.",
        states,
        [TAG, *period("from", "to")],
    ),
    Route(
        "getMeasurements",
        "/assets/{assetTag}/measurements",
        "Readings of a sensor or meter every 30 minutes, null if missing. At most 10 days per request.",
        measurements,
        [TAG, *period("from", "to")],
    ),
    Route(
        "getOpenTickets",
        "/tickets/open",
        "Maintenance tickets still open in a building.",
        open_tickets,
        [SITE, PRIORITY.optional()],
    ),
    Route(
        "searchTickets",
        "/tickets",
        "Tickets raised in a building during a period, open or resolved, with repair cost.",
        search_tickets,
        [SITE, *period("openedAfter", "openedBefore"), PRIORITY.optional(), PAGE_NUMBER],
    ),
    Route(
        "getAccessLog",
        "/access-log",
        "Badge and door events of a building, 100 at a time. At most 14 days per request.",
        access_log,
        [FACILITY, *period("since", "until", in_seconds=True), OUTCOME.optional(), OFFSET],
    ),
    Route(
        "getEnergyUse",
        "/buildings/{buildingId}/energy",
        "Electricity used by a building, in kWh.",
        energy,
        [BUILDING, FIRST, LAST, ROLLUP],
    ),
    Route(
        "getInspections",
        "/assets/{assetTag}/inspections",
        "Inspections of an asset in the past year, the next due date and the company that maintains it.",
        inspections,
        [TAG],
    ),
    Route(
        "listContractors",
        "/contractors",
        "Contractors by trade, with contact, hourly rate and response time.",
        list_contractors,
    ),
    Route(
        "createTicket",
        "/tickets",
        "Raise a maintenance ticket on an asset.",
        create_ticket,
        [TAG, Param("problem", "What is wrong."), PRIORITY],
        method="post",
    ),
]
INFO = {
    "title": "Facility management API",
    "version": "2.3.0",
    "description": "Office buildings and their equipment. Local time is Europe/Rome; ts is Unix time in seconds.",
}

if __name__ == "__main__":
    serve(
        openapi3(INFO, ROUTES), ROUTES, lambda refusal: {"error": {"status": refusal.status, "message": str(refusal)}}
    )

"""A mock lorry-fleet API: camelCase, inclusive date-only periods, numbered pages, nested rows and window limits."""

import sys
from collections import Counter
from collections.abc import Callable, Collection
from datetime import date, datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import fleet
from fleet import DRIVERS, FLEET, VEHICLES, based_at
from mock import DAY, Json, Param, Refusal, Route, days, openapi3, serve  # noqa: UP026

MAX_PAGE = 50
REPORTED: list[Json] = []
BUCKETS: dict[str, Callable[[date], date]] = {
    "day": lambda day: day,
    "week": lambda day: day - day.weekday() * DAY,
    "month": lambda day: day.replace(day=1),
}


def known(args: Json, name: str, codes: Collection[str]) -> str:
    if args[name] not in codes:
        raise Refusal(f"Unknown {name}", 404)
    return str(args[name])


def period(args: Json, now: datetime, limit: int = 366) -> list[date]:
    first, last = args["fromDate"], args["toDate"]
    if last < first <= now.date():
        raise Refusal("toDate is before fromDate", 422)
    if (last - first).days >= limit:
        raise Refusal(f"Date range must not exceed {limit} days", 422)
    return list(days(first, last))


def page(rows: list[Json], args: Json) -> Json:
    number, size = args["page"], min(args["pageSize"], MAX_PAGE)
    meta = {"page": number, "pageSize": size, "totalItems": len(rows), "totalPages": -(-len(rows) // size)}
    return {"data": rows[(number - 1) * size : number * size], "meta": meta}


def only(rows: list[Json], args: Json, name: str) -> list[Json]:
    return [row for row in rows if args.get(name, row[name]) == row[name]]


def past(source: Callable[[str, date], list[Json]], code: str, span: list[date], now: datetime) -> list[Json]:
    return [row for day in span for row in source(code, day) if row["at"] <= now]


def depots(args: Json, now: datetime) -> Json:
    return page([{"depotId": code, "name": row[0], "address": {"town": row[1]}} for code, row in FLEET.items()], args)


def vehicles(args: Json, now: datetime) -> Json:
    return page(based_at(known(args, "depotId", FLEET), VEHICLES), args)


def drivers(args: Json, now: datetime) -> Json:
    return page(based_at(known(args, "depotId", FLEET), DRIVERS), args)


def telemetry(args: Json, now: datetime) -> Json:
    return {"data": fleet.telemetry(known(args, "vehicleId", VEHICLES), now)}


def inspections(args: Json, now: datetime) -> Json:
    return page(fleet.inspections(known(args, "vehicleId", VEHICLES), now.date()), args)


def trips(args: Json, now: datetime) -> Json:
    rows = past(fleet.trips, known(args, "vehicleId", VEHICLES), period(args, now, 31), now)
    return page(only(rows, args, "status"), args)


def fuel(args: Json, now: datetime) -> Json:
    return page(past(fleet.fills, known(args, "assetId", VEHICLES), period(args, now), now), args)


def events(args: Json, now: datetime) -> Json:
    rows = past(fleet.events, known(args, "depotId", FLEET), period(args, now, 14), now)
    return page(only(rows, args, "type"), args)


def defects(args: Json, now: datetime) -> Json:
    depot = known(args, "depotId", FLEET)
    added = [row for row in REPORTED if VEHICLES[row["vehicle"]["id"]]["depotId"] == depot]
    return page(only(fleet.defects(depot, now.date()) + added, args, "severity"), args)


def hours(args: Json, now: datetime) -> Json:
    driver = known(args, "driverId", DRIVERS)
    return page([fleet.hours(driver, day) for day in period(args, now) if day < now.date()], args)


def mileage(args: Json, now: datetime) -> Json:
    tenths: Counter[date] = Counter()
    for vehicle in based_at(known(args, "depotId", FLEET), VEHICLES):
        for trip in past(fleet.trips, vehicle["vehicleId"], period(args, now), now):
            tenths[BUCKETS[args["groupBy"]](trip["at"].date())] += round(trip["distanceKm"] * 10)
    return page([{"periodStart": day, "distanceKm": total / 10} for day, total in sorted(tenths.items())], args)


def rota(args: Json, now: datetime) -> Json:
    return page(fleet.rota(known(args, "depotId", FLEET), args["date"]), args)


def report_defect(args: Json, now: datetime) -> Json:
    code = known(args, "vehicleId", VEHICLES)
    row = {"defectId": f"DF-NEW-{len(REPORTED) + 1:04}", "reportedOn": now.date()}
    row |= {"vehicle": {"id": code, "name": VEHICLES[code]["name"]}}
    REPORTED.append(row | {"severity": args["severity"], "description": args["description"]})
    return {"data": REPORTED[-1]}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


DATE = {"format": "date"}
DEPOT, VEHICLE = Param("depotId"), Param("vehicleId", schema={"example": "VH-0000"})
PAGE = (
    Param("page", "", {"type": "integer", "default": 1}, positive, required=False),
    Param("pageSize", "", {"type": "integer", "default": 20, "maximum": MAX_PAGE}, positive, required=False),
)
PERIOD = (
    Param("fromDate", "First day.", DATE, date.fromisoformat),
    Param("toDate", "Last day, inclusive.", DATE, date.fromisoformat, until_now=True),
    *PAGE,
)
SEVERITY = Param("severity", "VOR = vehicle off road.", {"enum": fleet.SEVERITIES})
STATUS = Param("status", "Delivery outcome.", {"enum": ["ON_TIME", "DELAYED", "REFUSED"]}, required=False)
EVENT = Param("type", "", {"enum": fleet.EVENTS}, required=False)
GROUP = Param("groupBy", "", {"enum": list(BUCKETS), "default": "day"}, required=False)
ASSET, DRIVER = Param("assetId", "Vehicle the card is issued to."), Param("driverId")
ROUTES = (
    Route("listDepots", "/depots", "List depots", depots, PAGE),
    Route("listVehicles", "/depots/{depotId}/vehicles", "Vehicles based at a depot", vehicles, (DEPOT, *PAGE)),
    Route("listDrivers", "/depots/{depotId}/drivers", "Drivers based at a depot", drivers, (DEPOT, *PAGE)),
    Route(
        "getTelemetry",
        "/vehicles/{vehicleId}/telemetry",
        "Latest position, odometer, tank levels and driver",
        telemetry,
        (VEHICLE,),
    ),
    Route(
        "getInspections",
        "/vehicles/{vehicleId}/inspections",
        "Last and next inspections (PMI = routine service, MOT = annual test, TACHO = tachograph calibration)",
        inspections,
        (VEHICLE, *PAGE),
    ),
    Route(
        "searchTrips", "/trips", "Delivery trips of a vehicle. Max range 31 days.", trips, (VEHICLE, STATUS, *PERIOD)
    ),
    Route("getFuelTransactions", "/fuel-card/transactions", "Fuel card purchases", fuel, (ASSET, *PERIOD)),
    Route(
        "getDrivingEvents",
        "/driving-events",
        "Telematics alerts for a depot. Max range 14 days.",
        events,
        (DEPOT, EVENT, *PERIOD),
    ),
    Route("getOpenDefects", "/defects", "Open defects at a depot", defects, (DEPOT, SEVERITY.optional(), *PAGE)),
    Route(
        "getDriverHours", "/drivers/{driverId}/hours", "Tachograph totals per finished day", hours, (DRIVER, *PERIOD)
    ),
    Route("getMileageReport", "/reports/mileage", "Distance run by a depot's fleet", mileage, (DEPOT, GROUP, *PERIOD)),
    Route(
        "getRota",
        "/depots/{depotId}/rota",
        "Driver shifts for a day",
        rota,
        (DEPOT, Param("date", "", DATE, date.fromisoformat), *PAGE),
    ),
    Route(
        "reportDefect", "/defects", "Report a defect", report_defect, (VEHICLE, SEVERITY, Param("description")), "post"
    ),
)
INFO = {"title": "Fleet API", "version": "2.4", "description": "Haulage operations. Lists come as {data, meta}."}

if __name__ == "__main__":
    serve(openapi3(INFO, ROUTES), ROUTES, lambda refusal: {"error": {"code": refusal.status, "message": str(refusal)}})

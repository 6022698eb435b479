"""A mock dairy cooperative API.

Quirks: days are YYYYMMDD with both ends included, rows are nested and paged by offset, climate comes as parallel
columns with -999 for a gap, money is in cents, and room names repeat across sites.
"""

import re
import sys
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import records
from mock import DAY, Json, Param, Refusal, Route, days, openapi3, serve  # noqa: UP026
from records import CLIMATES, FARMS, PRODUCTS, ROOMS, SITES

HOUR, RETENTION = timedelta(hours=1), 730 * DAY
BUCKETS = {"D": lambda day: day, "W": lambda day: day - day.weekday() * DAY, "M": lambda day: day.replace(day=1)}


def read_day(text: str) -> date:
    if not re.fullmatch(r"\d{8}", text):
        raise ValueError(text)
    return date.fromisoformat(text)


def known(key: str, table: Json) -> str:
    if key not in table:
        raise Refusal(f"No record with key {key}", 404)
    return key


def period(args: Json, now: datetime, max_days: int = 366) -> list[date]:
    first, last = args["dateFrom"], args["dateTo"]
    if not 0 <= (last - first).days < max_days:
        raise Refusal(f"Range must cover 1 to {max_days} days", 422)
    return list(days(max(first, now.date() - RETENTION), last))


def page(rows: list[Json], args: Json) -> Json:
    skip, take = max(args["skip"], 0), min(max(args["take"], 1), 25)
    more = skip + take < len(rows)
    return {"result": {"items": rows[skip : skip + take]}, "paging": {"skip": skip, "take": take, "hasMore": more}}


def list_sites(args: Json, now: datetime) -> Json:
    rooms = {site: [{"roomId": k, "label": v} for k, v in ROOMS.items() if k.startswith(site)] for site in SITES}
    return {"result": [{"siteCode": k, "name": v[0], "town": v[1], "rooms": rooms[k]} for k, v in SITES.items()]}


def list_farms(args: Json, now: datetime) -> Json:
    return page([{"farmId": k, "tradingName": v[0], "deliversTo": SITES[v[1]][0]} for k, v in FARMS.items()], args)


def list_products(args: Json, now: datetime) -> Json:
    return {"result": [{"sku": sku, "name": row[0], "wheelKg": row[1]} for sku, row in PRODUCTS.items()]}


def farm(args: Json, now: datetime) -> Json:
    key = known(args["farmId"], FARMS)
    rng = Random(f"farm {key} {now.year}")
    audit = {"vet": rng.choice(records.VETS), "nextAudit": f"{now.date() + rng.randint(10, 70) * DAY:%Y%m%d}"}
    herd = {"milkingCows": records.herd(key), "breed": rng.choice(("Frisona", "Bruna", "Pezzata Rossa", "Jersey"))}
    return {"result": {"farmId": key, "herd": herd, "tankLitres": records.herd(key) // 3 * 100, "health": audit}}


def deliveries(args: Json, now: datetime) -> Json:
    key = known(args["supplier"], FARMS)
    rows = [row for day in period(args, now, 31) for row in records.deliveries(key, day, now)]
    rows = [row for row in rows if args.get("outcome") in (None, row["outcome"])]
    return page([row for row in rows if args.get("shift") in (None, row["received"]["shift"])], args)


def lab_results(args: Json, now: datetime) -> Json:
    key = known(args["farmId"], FARMS)
    return page([row for day in period(args, now) for row in records.lab_tests(key, day, now)], args)


def statement(args: Json, now: datetime) -> Json:
    key, first = known(args["memberNo"], FARMS), date.fromisoformat(f"{args['month']}-01")
    last = (first + 31 * DAY).replace(day=1) - DAY
    if not now.date() - RETENTION < last < now.date():
        raise Refusal("No statement for that month", 404)
    rows = [row for day in days(first, last) for row in records.deliveries(key, day, now) if row["outcome"] != "REJ"]
    litres, rng = sum(row["milk"]["litres"] for row in rows), Random(f"pay {key} {first}")
    base, bonus = litres * rng.randint(49, 58), rng.randint(9000, 95000)
    amounts = {"baseCents": base, "qualityBonusCents": bonus, "totalCents": base + bonus}
    return {"result": {"month": args["month"], "paidLitres": litres, "amounts": amounts}}


def room_status(args: Json, now: datetime) -> Json:
    key = known(args["roomId"], ROOMS)
    rng, hour = Random(f"room {key} {now.date()}"), now.replace(minute=0, second=0)
    air = {"actual": records.climate(key, hour), "setpoint": CLIMATES[ROOMS[key]]}
    shelves = {"wheelsStored": rng.randint(310, 880), "capacity": Random(key).randrange(900, 1600, 50)}
    return {"result": {name: {"tempC": t, "humidityPct": h} for name, (t, h) in air.items()} | {"shelves": shelves}}


def room_climate(args: Json, now: datetime) -> Json:
    key, start, end = known(args["roomId"], ROOMS), args["since"], args["until"]
    if not timedelta() <= end - start <= 10 * DAY:
        raise Refusal("Range must cover at most 10 days", 422)
    hours = [hour for n in range(242) if start <= (hour := start.replace(minute=0, second=0) + n * HOUR) < end]
    air = [records.climate(key, hour) for hour in hours]
    columns = {"tempC": [t for t, _ in air], "humidityPct": [h for _, h in air]}
    return {"result": {"roomId": key, "hourly": {"at": [f"{hour:%Y-%m-%d %H:%M}" for hour in hours], **columns}}}


def production(args: Json, now: datetime) -> Json:
    site, skus = known(args["plant"], SITES), [known(args["sku"], PRODUCTS)] if "sku" in args else list(PRODUCTS)
    made: dict[date, Counter[str]] = defaultdict(Counter)
    for day in (day for day in period(args, now) if day < now.date()):
        made[BUCKETS[args["groupBy"]](day)].update({sku: records.wheels(site, sku, day) for sku in skus})
    output = {
        day: {"wheels": count.total(), "kg": round(sum(PRODUCTS[sku][1] * n for sku, n in count.items()), 1)}
        for day, count in made.items()
    }
    return {"result": [{"periodStart": f"{day:%Y%m%d}", "output": row} for day, row in output.items()]}


def stock(args: Json, now: datetime) -> Json:
    sku = known(args["sku"], PRODUCTS)
    rng = Random(f"stock {sku} {now.date()}")
    held = {
        SITES[site][0]: {"ready": rng.randint(40, 390), "ripening": rng.randint(400, 990)} for site in PRODUCTS[sku][2]
    }
    return {"result": [{"site": site, "wheels": wheels} for site, wheels in held.items()]}


def site_orders(site: str, now: datetime) -> list[Json]:
    return [row for day in days(now.date() - 12 * DAY, now.date()) for row in records.orders(site, day, now)]


def open_orders(args: Json, now: datetime) -> Json:
    rows = site_orders(known(args["siteCode"], SITES), now)
    return page([row for row in rows if args.get("state") in (None, row["state"])], args)


def hold_order(args: Json, now: datetime) -> Json:
    """Not stored, so that a stray write cannot change the answer to a later question."""
    key = known(args["orderNo"], {row["orderNo"]: row for site in SITES for row in site_orders(site, now)})
    return {"result": {"orderNo": key, "holdRequested": True, "reason": args["reason"]}}


def read_month(text: str) -> str:
    return f"{datetime.strptime(text, '%Y-%m'):%Y-%m}"


def read_moment(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=None)


FARM, ROOM, SKU = Param("farmId"), Param("roomId"), Param("sku", "Product")
DATES = (
    Param("dateFrom", "YYYYMMDD", {"pattern": r"^\d{8}$"}, read_day),
    Param("dateTo", "YYYYMMDD, inclusive", {"pattern": r"^\d{8}$"}, read_day, until_now=True),
)
MOMENTS = (
    Param("since", "Local time", {"example": "2026-03-02 08:00"}, read_moment),
    Param("until", "Local time, exclusive", {"example": "2026-03-02 20:00"}, read_moment, until_now=True),
)
PAGING = (
    Param("skip", "", {"type": "integer", "default": 0}, int).optional(),
    Param("take", "", {"type": "integer", "default": 10, "maximum": 25}, int).optional(),
)
OUTCOME = Param("outcome", "ACC accepted, DWN downgraded, REJ rejected", {"enum": ["ACC", "DWN", "REJ"]}).optional()
SHIFT = Param("shift", "Morning or evening milking", {"enum": ["AM", "PM"]}).optional()
GROUP = Param("groupBy", "Day, week, month", {"enum": list(BUCKETS), "default": "D"}).optional()
STATE = Param("state", "10 new, 20 picking, 30 packed, 90 on hold", {"type": "integer", "enum": [10, 20, 30, 90]}, int)
ROUTES = (
    Route("listSites", "/v2/sites", "Creameries and their rooms", list_sites),
    Route("listFarms", "/v2/farms", "Member farms", list_farms, PAGING),
    Route("listProducts", "/v2/products", "Cheeses", list_products),
    Route("getFarm", "/v2/farms/{farmId}", "Farm record: herd, tank, vet, next audit", farm, [FARM]),
    Route(
        "searchDeliveries",
        "/v2/intake",
        "Milk deliveries of a farm (max 31 days)",
        deliveries,
        [Param("supplier", "Farm id"), *DATES, OUTCOME, SHIFT, *PAGING],
    ),
    Route(
        "getLabResults",
        "/v2/farms/{farmId}/lab",
        "Milk tests: fat, protein, somatic cells (scc, thousands/ml)",
        lab_results,
        [FARM, *DATES, *PAGING],
    ),
    Route(
        "getStatement",
        "/v2/statements/{memberNo}/{month}",
        "Monthly milk payment. Amounts in euro cents",
        statement,
        [Param("memberNo", "Farm id"), Param("month", "YYYY-MM", read=read_month)],
    ),
    Route("getRoomStatus", "/v2/rooms/{roomId}", "Current climate, setpoints and load of a room", room_status, [ROOM]),
    Route(
        "getRoomClimate",
        "/v2/rooms/{roomId}/climate",
        "Hourly temperature and humidity, -999 = no signal (max 10 days)",
        room_climate,
        [ROOM, *MOMENTS],
    ),
    Route(
        "getProduction",
        "/v2/reports/production",
        "Cheese made at a site, wheels and kg",
        production,
        [Param("plant", "Site code"), *DATES, SKU.optional(), GROUP],
    ),
    Route("getStock", "/v2/products/{sku}/stock", "Wheels in stock by site", stock, [SKU]),
    Route(
        "getOpenOrders",
        "/v2/sites/{siteCode}/orders",
        "Customer orders not yet shipped",
        open_orders,
        [Param("siteCode"), STATE.optional(), *PAGING],
    ),
    Route(
        "holdOrder",
        "/v2/orders/{orderNo}/hold",
        "Ask to put an order on hold",
        hold_order,
        [Param("orderNo"), Param("reason")],
        "post",
    ),
)

if __name__ == "__main__":
    document = openapi3({"title": "Dairy co-op ERP", "version": "2.4"}, ROUTES)
    serve(document, ROUTES, lambda refusal: {"fault": {"code": refusal.status, "detail": str(refusal)}})

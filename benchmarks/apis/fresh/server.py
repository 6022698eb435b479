"""A mock API of a regional blood service. Its data is a pure function of time."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from mock import DAY, Json, Param, Refusal, Route, days, openapi3, serve  # noqa: UP026

STEP, RETENTION, PAGE = timedelta(minutes=30), 800 * DAY, 40
CENTRES = {  # code: name, town, equipment
    "BC-ARN": ("Sant'Arnolfo", "Castelvento", "Centrifuge 1,Centrifuge 2,Centrifuge 3,Red cell fridge,"
               "Plasma freezer,Platelet incubator,Quarantine fridge"),
    "BC-BEL": ("Belvedere", "Roccafiorita", "Centrifuge 4,Centrifuge 5,Red cell fridge,Reagent fridge"),
    "BC-DAR": ("Darsena", "Portosalvo", "Centrifuge 6,Spare centrifuge,Red cell fridge,Plasma freezer,Sample fridge"),
    "BC-GIN": ("Le Ginestre", "Pian del Faggio", "Centrifuge 7,Centrifuge 8,Platelet incubator,Emergency fridge"),
    "BC-MAL": ("Malaspina", "Torrebruna", "Centrifuge 9,Spare centrifuge,Red cell fridge,Thawing bath"),
    "BC-VER": ("Villa Verdi", "Acquaviva Alta", "Centrifuge 10,Centrifuge 11,Plasma freezer,Transport fridge"),
}  # fmt: skip
KINDS = {"centrifuge": ("CF", None), "fridge": ("FR", 4.1), "freezer": ("FZ", -34.0), "incubator": ("IN", 22.0),
         "bath": ("BT", 36.5)}  # fmt: skip
STAFF = ["Marta Zanetti", "Omar Belkadi", "Livia Santoro", "Pietro Cattaneo", "Noemi Basile", "Tommaso Grillo",
         "Ilaria Sartori", "Renzo Palumbo", "Agata Lombardi", "Fulvio Marchetti", "Greta Donati"]  # fmt: skip
ROLES = ("duty doctor", "head nurse", "lab technician", "on-call driver")
HOSPITALS = ("San Luca", "Santa Rita", "Fatebene", "Regina Elena", "Don Orione", "Maggiore", "Sacro Cuore", "Morgagni")
GROUPS = ("O+", "O-", "A+", "A-", "B+", "B-", "AB+", "AB-")
VOLUMES = {"WB": (430, 475), "PLS": (590, 720), "PLT": (260, 380)}
REASONS = {"R1": "Low haemoglobin", "R2": "Recent travel", "R3": "Medication", "R4": "Blood pressure"}
CONFIRMED: dict[str, str] = {}


def equipment() -> Iterator[Json]:
    for c, (centre, (_, _, names)) in enumerate(CENTRES.items(), 2):
        for n, name in enumerate(names.split(","), 1):
            kind = next(word for word in KINDS if word in name.lower())
            yield {"tag": f"EQ-{KINDS[kind][0]}-{c}{n:02}", "label": name, "kind": kind, "centre": centre}


ASSETS = {asset["tag"]: asset for asset in equipment()}


def stamp(moment: datetime) -> str:
    return moment.strftime("%Y%m%d %H%M")


def at(day: date, minutes: int = 0) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minutes)


def read_day(text: str) -> date:
    return datetime.strptime(text, "%d.%m.%Y").date()


def read_moment(text: str) -> datetime:
    if not re.fullmatch(r"\d\d\.\d\d\.\d{4}( \d\d:\d\d)?", text):
        raise ValueError(text)
    return datetime.strptime(text, "%d.%m.%Y %H:%M" if " " in text else "%d.%m.%Y")


def period(centre: str, args: Json, now: datetime, limit: int | None = None) -> list[date]:
    first, last = args["firstDay"], args["lastDay"]
    if last < first:
        raise Refusal("lastDay is before firstDay", 422)
    if limit and (last - first).days >= limit:
        raise Refusal(f"Range too long: {limit} days at most", 422)
    return list(days(max(first, (now - RETENTION).date()), last)) if centre in CENTRES else []


def reply(rows: object, **meta: object) -> Json:
    return {"meta": {"ok": True, **meta}, "payload": rows}


# --- Generated data ---
def readings(tag: str, day: date) -> list[Json]:
    """The 48 readings of a day. A centrifuge is idle around midnight, and a gap never hides a change of state."""
    rng, level = Random(f"log {tag} {day}"), KINDS[ASSETS[tag]["kind"]][1]
    gaps = rng.sample(range(1, 47), rng.randint(0, 3))
    if level is None:
        edges = rng.sample(range(4, 46), 2 * rng.randint(3, 9))
        on = [sum(n >= edge for edge in edges) % 2 for n in range(48)]
        lost = [n for n in gaps if on[n - 1] == on[n] == on[n + 1]]
        return [{"state": "--" if n in lost else ("IDLE", "RUN")[on[n]]} for n in range(48)]
    level, phase = level + rng.uniform(-0.6, 0.6), rng.uniform(0, 6)
    values = [level + 0.6 * math.sin(n / 7 - phase) + rng.gauss(0, 0.2) for n in range(48)]
    return [{"celsius": "--" if n in gaps else f"{value:.2f}"} for n, value in enumerate(values)]


def log(tag: str, start: datetime, end: datetime) -> list[Json]:
    span = days(start.date(), end.date()) if tag in ASSETS else ()
    rows = ((at(day) + n * STEP, row) for day in span for n, row in enumerate(readings(tag, day)))
    return [{"ts": stamp(moment), **row} for moment, row in rows if start <= moment < end]


def visits(what: str, centre: str, day: date, most: int, now: datetime) -> Iterator[tuple[datetime, Random]]:
    rng = Random(f"{what} {centre} {day}")
    for minute in sorted(rng.sample(range(450, 1020), rng.randint(most // 3, most))):
        if at(day, minute) < now:
            yield at(day, minute), Random(f"{what} {centre} {day} {minute}")


# --- Operations ---
def list_centres(args: Json, now: datetime) -> Json:
    return reply([{"code": code, "title": row[0], "address": {"town": row[1]}} for code, row in CENTRES.items()])


def list_equipment(args: Json, now: datetime) -> Json:
    return reply([{k: a[k] for k in ("tag", "label", "kind")} for a in ASSETS.values() if a["centre"] == args["site"]])


def overview(args: Json, now: datetime) -> Json:
    if args["centreCode"] not in CENTRES:
        return reply(None)
    rng = Random(f"overview {args['centreCode']} {now.date()}")
    room = {"donorsWaiting": rng.randint(2, 16), "freeCouches": rng.randint(2, 8), "waitMinutes": rng.randint(17, 55)}
    return reply({"donorRoom": room, "generator": {"fuelPct": str(rng.randint(56, 98))}, "remarks": ""})


def stock(args: Json, now: datetime) -> Json:
    rng = Random(f"stock {args['site']} {now.date()}")
    groups = GROUPS if args["site"] in CENTRES else ()
    return reply([{"group": g, "bags": str(rng.randint(25, 140) if "+" in g else rng.randint(4, 24))} for g in groups])


def latest(args: Json, now: datetime) -> Json:
    return reply(log(args["assetTag"], now - STEP, now + timedelta(seconds=1))[-1:], asset=args["assetTag"])


def limits(args: Json, now: datetime) -> Json:
    level = KINDS[ASSETS[args["assetTag"]]["kind"]][1] if args["assetTag"] in ASSETS else None
    if level is None:
        return reply(None)
    rng = Random(f"limits {args['assetTag']}")
    low, high = level - rng.uniform(1.6, 2), level + rng.uniform(1.6, 2.4)
    return reply({"alarm": {"low": f"{low:.1f}", "high": f"{high:.1f}", "uom": "°C"}})


def logger(args: Json, now: datetime) -> Json:
    start, end = args["since"], args["until"]
    if end < start:
        raise Refusal("until is before since", 422)
    if end - start > 10 * DAY:
        raise Refusal("Range too long: 10 days at most", 422)
    return reply(log(args["assetTag"], max(start, now - RETENTION), end), asset=args["assetTag"])


def donations(args: Json, now: datetime) -> Json:
    centre, page, rows = args["collectionPoint"], args["pageNo"], []
    if page < 1:
        raise Refusal("pageNo starts at 1", 422)
    for day in period(centre, args, now, 31):
        for moment, rng in visits("donation", centre, day, 36, now):
            kind = rng.choices(list(VOLUMES), (5, 3, 2))[0]
            bag = {"type": kind, "volumeMl": str(rng.randint(*VOLUMES[kind]))}
            if args.get("type", kind) == kind:
                donor = {"group": rng.choice(GROUPS), "firstTime": rng.choice("YNNN")}
                rows.append(
                    {"ref": f"DN-{centre[3:]}-{moment:%m%d%H%M}", "ts": stamp(moment), "bag": bag, "donor": donor}
                )
    return reply(rows[(page - 1) * PAGE : page * PAGE], pageNo=page, pageCount=math.ceil(len(rows) / PAGE))


def deferrals(args: Json, now: datetime) -> Json:
    centre, rows = args["centreCode"], []
    for day in period(centre, args, now):
        for moment, rng in visits("deferral", centre, day, 9, now):
            code = rng.choice(list(REASONS))
            if args.get("reason", code) == code:
                rows.append({"ts": stamp(moment), "reason": {"code": code, "text": REASONS[code]}})
    return reply(rows)


def issues(args: Json, now: datetime) -> Json:
    totals: Counter[date] = Counter()
    for day in period(args["site"], args, now):
        start = {"D": day, "W": day - day.weekday() * DAY, "M": day.replace(day=1)}[args["step"]]
        totals[start] += sum(rng.randint(1, 5) for _, rng in visits("issue", args["site"], day, 21, now))
    return reply([{"from": f"{start:%Y%m%d}", "bagsIssued": str(bags)} for start, bags in totals.items()])


def orders(args: Json, now: datetime) -> Json:
    centre, rows = args["supplier"], []
    rng = Random(f"orders {centre} {now.date()}")
    for n, hospital in enumerate(rng.sample(HOSPITALS, rng.randint(3, 8)) if centre in CENTRES else (), 1):
        key, priority = f"OR-{centre[3:]}-{now:%m%d}{n}", rng.choice(("P1", "P2", "P3"))
        line = {"group": rng.choice(GROUPS), "bags": str(rng.randint(2, 12))}
        if args.get("priority", priority) == priority:
            rows.append({"orderRef": key, "hospital": hospital, "priority": priority, "line": line,
                         "confirmedBy": CONFIRMED.get(key)})  # fmt: skip
    return reply(rows)


def rota(args: Json, now: datetime) -> Json:
    crew = zip(ROLES, Random(f"rota {args['day']}").sample(STAFF, len(ROLES)), strict=True)
    return reply(
        [{"role": role, "person": {"name": who, "pager": str(640 + 9 * STAFF.index(who))}} for role, who in crew]
    )


def confirm(args: Json, now: datetime) -> Json:
    if not any(o["orderRef"] == args["orderRef"] for c in CENTRES for o in orders({"supplier": c}, now)["payload"]):
        raise Refusal("No such pending order", 404)
    CONFIRMED[args["orderRef"]] = args["staffName"]
    return reply({"orderRef": args["orderRef"], "confirmedBy": args["staffName"], "ts": stamp(now)})


# --- Routes ---
def centre_param(name: str, description: str = "Centre code.") -> Param:
    return Param(name, description, {"pattern": "^BC-[A-Z]{3}$"})


TAG = Param("assetTag", "Equipment tag.", {"pattern": r"^EQ-[A-Z]{2}-\d{3}$"})
SPAN = (
    Param("firstDay", "First day of the period, DD.MM.YYYY.", read=read_day),
    Param("lastDay", "Last day of the period (included), DD.MM.YYYY.", read=read_day, until_now=True),
)
SINCE = Param("since", "Start (included), DD.MM.YYYY HH:mm.", read=read_moment)
UNTIL = Param("until", "End (excluded), DD.MM.YYYY HH:mm.", read=read_moment, until_now=True)
TYPE = Param("type", "Donation type: WB whole blood, PLS plasma, PLT platelets.", {"enum": list(VOLUMES)})
PAGE_NO = Param("pageNo", f"Page, of {PAGE} rows.", {"type": "integer", "default": 1}, int)
REASON = Param(
    "reason", "R1 low haemoglobin, R2 recent travel, R3 medication, R4 blood pressure.", {"enum": list(REASONS)}
)
BUCKET = Param("step", "Totals by day, week or month.", {"enum": ["D", "W", "M"], "default": "D"})
PRIORITY = Param("priority", "P1 emergency, P2 same day, P3 routine.", {"enum": ["P1", "P2", "P3"]})
ROUTES = (
    Route("listCentres", "/v2/centres", "List the blood centres with their code, name and town.", list_centres),
    Route("listEquipment", "/v2/equipment", "List the equipment (centrifuges, fridges, freezers, incubators, baths) "
          "of a centre.", list_equipment, [centre_param("site")]),
    Route("centreOverview", "/v2/centres/{centreCode}/overview", "A centre right now: donors waiting, "
          "free couches, waiting time and generator fuel.", overview, [centre_param("centreCode")]),
    Route("stockOnHand", "/v2/stock", "Bags now in stock at a centre, by blood group.", stock, [centre_param("site")]),
    Route("latestReading", "/v2/equipment/{assetTag}/latest", "Latest reading of a piece of equipment: RUN or IDLE "
          "for a centrifuge, otherwise its temperature.", latest, [TAG]),
    Route("alarmLimits", "/v2/equipment/{assetTag}/limits", "Low and high temperature alarm limits of a piece of "
          "equipment.", limits, [TAG]),
    Route("loggerExport", "/v2/equipment/{assetTag}/logger", "Raw readings of a piece of equipment, one every 30 "
          "minutes: RUN or IDLE for a centrifuge, otherwise the temperature in °C; -- if missing. At most 10 days "
          "per request.", logger, [TAG, SINCE, UNTIL]),
    Route("searchDonations", "/v2/donations", "Donations collected at a centre, with type, volume and "
          "donor. Paged. At most 31 days per request.", donations,
          [centre_param("collectionPoint", "Collection point ID."), *SPAN, TYPE.optional(), PAGE_NO.optional()]),
    Route("searchDeferrals", "/v2/centres/{centreCode}/deferrals", "Donors deferred (turned away at screening) at a "
          "centre during a period.", deferrals, [centre_param("centreCode"), *SPAN, REASON.optional()]),
    Route("issueReport", "/v2/reports/issues", "Bags issued to hospitals by a centre, per time bucket.", issues,
          [centre_param("site"), *SPAN, BUCKET.optional()]),
    Route("pendingOrders", "/v2/orders/pending", "Hospital orders that a centre has yet to fill.", orders,
          [centre_param("supplier", "Code of the supplying centre."), PRIORITY.optional()]),
    Route("dutyRota", "/v2/rota", "Staff on duty for the whole service on a day, with role and pager number.", rota,
          [Param("day", "The day, DD.MM.YYYY.", read=read_day)]),
    Route("confirmOrder", "/v2/orders/confirm", "Confirm a pending hospital order.", confirm,
          [Param("orderRef", "Order reference."), Param("staffName", "Who confirms it.")], "post"),
)  # fmt: skip
INFO = {
    "title": "Regional blood service API",
    "version": "2.3",
    "description": "Blood centres, donations, stock and cold chain. Times are local; replies write them YYYYMMDD HHmm.",
}

if __name__ == "__main__":
    serve(openapi3(INFO, ROUTES), ROUTES, lambda refusal: {"meta": {"ok": False, "problem": str(refusal)}})

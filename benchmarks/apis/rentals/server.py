"""A mock API of an equipment-hire company. The data is a fixed snapshot, taken on TODAY."""

import math
import sys
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import partial
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from mock import DAY, Json, Param, Refusal, Route, choice, day_param, days, described_replies, openapi3, serve  # noqa: UP026

TODAY, FIRST_DAY = date(2026, 11, 18), date(2025, 10, 1)
MOST_ROWS, MOST_INVOICE_DAYS, MOST_READING_DAYS = 100, 366, 92
SITES = (  # town, region, manager, staff, yard in square metres, year of opening, services
    ("Brescia", "Lombardia", "Elena Ghidini", 23, 9400, 1998, ("delivery", "workshop", "training")),
    ("Bergamo", "Lombardia", "Paolo Carminati", 14, 5200, 2004, ("delivery", "workshop")),
    ("Verona", "Veneto", "Chiara Zanetti", 17, 7800, 2007, ("delivery", "workshop", "training")),
    ("Padova", "Veneto", "Omar Schiavon", 9, 3600, 2015, ("delivery",)),
    ("Modena", "Emilia-Romagna", "Luca Malagoli", 12, 6100, 2011, ("delivery", "workshop")),
    ("Trento", "Trentino-Alto Adige", "Greta Moser", 6, 2300, 2021, ()),
)
CATEGORIES = {  # name: weight in the fleet, makes, daily rate, kilograms, kilowatts, fuels, accessories
    "excavator": (7, ("Kubota", "Takeuchi", "Volvo"), 210, 6200, 42, ("diesel",), ("bucket", "breaker", "auger")),
    "aerial_platform": (6, ("Genie", "Haulotte"), 140, 4100, 18, ("electric", "diesel", "hybrid"), ("harness",)),
    "forklift": (4, ("Linde", "Toyota"), 95, 3700, 30, ("electric", "diesel"), ("side_shift", "fork_extensions")),
    "telehandler": (3, ("Manitou", "Merlo"), 240, 8900, 75, ("diesel", "hybrid"), ("bucket", "winch", "basket")),
    "generator": (4, ("Pramac", "Atlas Copco"), 70, 1100, 48, ("diesel", "petrol"), ("trailer", "cable_kit")),
    "roller": (2, ("Bomag", "Ammann"), 125, 2800, 24, ("diesel",), ("trailer",)),
}
FIRMS = {
    "construction": ("Costruzioni", "Edilizia", "Impresa"),
    "roadworks": ("Asfalti", "Scavi"),
    "industry": ("Officine", "Impianti"),
    "agriculture": ("Agricola", "Vivai"),
    "events": ("Allestimenti",),
}
FAMILIES = (
    "Albertini,Baldassarri,Bellotti,Benassi,Bonomi,Brunelli,Caldera,Cattaneo,Cavalli,Colombari,Corradi,Dalmasso,"
    "Donati,Fabbri,Faccioli,Ferrarini,Fontana,Franzoni,Galbiati,Gamberini,Gatti,Girardi,Guerrini,Lanfranchi,Lazzari,"
    "Locatelli,Lorenzi,Maffei,Mantovani,Marchetti,Mazzoleni,Meneghini,Montanari,Morandi,Negri,Olivieri,Orlandi,"
    "Pagani,Pasini,Pellegrini,Peroni,Piccoli,Quaranta,Ravelli,Righetti,Rinaldi,Rota,Sabatini,Salvetti,Sartori,"
    "Scalvini,Tamburini,Tonelli,Trevisan,Valenti,Venturi,Zambelli,Zucchi"
)
TOWNS = ("Brescia", "Bergamo", "Verona", "Padova", "Modena", "Trento", "Mantova", "Vicenza", "Cremona", "Parma")
REPS = ("Anna Ferri", "Davide Longo", "Sara Vitali", "Matteo Greco", "Nadia Amato")
TECHNICIANS = ("Ivan Basso", "Rita Conti", "Samir Kadri", "Bruno Testa")
EXTRAS = ("damage_waiver", "operator", "refuelling", "cleaning")
JOBS = {"repair": (4, 9, 900), "service": (4, 4, 260), "inspection": (2, 2, 40)}  # weight, hours, parts


def make_branches() -> Iterator[Json]:
    for n, (town, region, manager, staff, yard, year, services) in enumerate(SITES, 1):
        yield {
            "id": f"BR-{n:02}",
            "name": town,
            "region": region,
            "manager": manager,
            "employees": staff,
            "yardAreaM2": yard,
            "openedYear": year,
            "services": list(services),
        }


def make_customers() -> Iterator[Json]:
    for n, family in enumerate(FAMILIES.split(","), 201):
        rng = Random(f"customer {n}")
        sector = rng.choices(list(FIRMS), (8, 4, 4, 3, 2))[0]
        email, phone = f"info@{family.lower()}.example", f"+39 000 {rng.randint(1000000, 9999999)}"
        yield {
            "id": f"CU-{n}",
            "name": f"{rng.choice(FIRMS[sector])} {family}",
            "sector": sector,
            "city": rng.choice(TOWNS),
            "contact": {"email": email if rng.random() < 0.85 else None, "phone": phone},
            "creditLimit": rng.randint(4, 60) * 2500 if rng.random() < 0.88 else None,
            "paymentTermsDays": rng.choice((30, 30, 60, 60, 90)),
            "onHold": rng.random() < 0.13,
            "customerSince": date(2012, 1, 1) + rng.randint(0, 4900) * DAY,
        }


def make_machines() -> Iterator[Json]:
    for n in range(1001, 1138):
        rng = Random(f"machine {n}")
        category = rng.choices(list(CATEGORIES), [row[0] for row in CATEGORIES.values()])[0]
        _, makes, rate, weight, power, fuels, fittings = CATEGORIES[category]
        size, year = rng.uniform(0.55, 1.6), rng.randint(2016, 2025)
        yield {
            "id": f"EQ-{n}",
            "category": category,
            "make": rng.choice(makes),
            "model": f"{category[0].upper()}X-{round(size * 12) * 5}",
            "year": year,
            "branchId": rng.choices(BRANCHES, [row["employees"] + 4 for row in BRANCHES])[0]["id"],
            "status": rng.choices(("available", "in_transit"), (12, 1))[0],  # until a contract or a job takes it
            "dailyRate": round(rate * size),
            "purchasePrice": round(rate * size * rng.uniform(20, 28)) * 10,
            "hourMeter": (2026 - year) * rng.randint(380, 720) + rng.randint(0, 300),
            "specs": {"weightKg": round(weight * size), "powerKw": round(power * size, 1), "fuel": rng.choice(fuels)},
            "accessories": [each for each in fittings if rng.random() < 0.5],
            "nextInspection": TODAY + rng.randint(-35, 300) * DAY if rng.random() < 0.9 else None,
        }


def hires(machine: Json) -> Iterator[Json]:
    rng = Random(f"hires {machine['id']}")
    start = FIRST_DAY + rng.randint(0, 110) * DAY
    while start < TODAY + 30 * DAY:
        length, late = rng.choice((rng.randint(2, 14), rng.randint(10, 70))), rng.choice((0, 0, 0, 2, 5, 9))
        end, discount = start + (length - 1) * DAY, rng.choice((0, 0, 0, 5, 10, 15))
        status = "reserved" if start > TODAY else "active" if end + late * DAY >= TODAY else "closed"
        status = "cancelled" if rng.random() < 0.06 else status
        distance = rng.randint(4, 95)
        delivery = {"town": rng.choice(TOWNS), "distanceKm": distance, "fee": 60 + 3 * distance}
        amount = round(length * machine["dailyRate"] * (100 - discount) / 100, 2)
        yield {
            "customerId": rng.choices(CUSTOMERS, [1 + n * 7 % 11 for n in range(len(CUSTOMERS))])[0]["id"],
            "machineId": machine["id"],
            "branchId": machine["branchId"],
            "salesRep": rng.choices(REPS, (6, 5, 4, 3, 2))[0],
            "status": status,
            "startDate": start,
            "plannedEndDate": end,
            "returnedOn": end + late * DAY if status == "closed" else None,
            "hireDays": length,
            "discountPct": discount,
            "amount": None if status == "cancelled" else amount,
            "delivery": delivery if rng.random() < 0.55 else None,
            "extras": [each for each, odds in zip(EXTRAS, (0.5, 0.14, 0.25, 0.2), strict=True) if rng.random() < odds],
        }
        start = end + (late + rng.randint(10, 150)) * DAY


def make_invoices() -> Iterator[Json]:
    closed = sorted((row for row in CONTRACTS if row["returnedOn"]), key=lambda row: row["returnedOn"])
    for n, contract in enumerate(closed, 70001):
        rng, customer = Random(f"invoice {n}"), find(CUSTOMERS, contract["customerId"])
        issued = contract["returnedOn"] + DAY
        due = issued + customer["paymentTermsDays"] * DAY
        paid = due + rng.randint(-28, 20) * DAY
        settled = paid <= TODAY and rng.random() < 0.88
        net = round(contract["amount"] + (contract["delivery"] or {"fee": 0})["fee"], 2)
        vat = round(net * 0.22, 2)
        yield {
            "id": f"INV-{n}",
            "contractId": contract["id"],
            "customerId": customer["id"],
            "customerName": customer["name"],
            "branchId": contract["branchId"],
            "issueDate": issued,
            "dueDate": due,
            "status": "paid" if settled else "overdue" if due < TODAY else "open",
            "netAmount": net,
            "vatAmount": vat,
            "grossAmount": round(net + vat, 2),
            "paidOn": paid if settled else None,
            "paymentMethod": rng.choices(("bank_transfer", "direct_debit", "card"), (6, 3, 1))[0] if settled else None,
        }


def make_jobs() -> Iterator[Json]:
    rng, n = Random("jobs"), 3000
    for day in days(FIRST_DAY, TODAY):
        recent = TODAY - day < 24 * DAY
        for _ in range(rng.choice((0, 1, 2) if recent else (0, 0, 1)) if day.weekday() < 5 else 0):
            machine, kind = rng.choice(MACHINES), rng.choices(list(JOBS), [row[0] for row in JOBS.values()])[0]
            pending = recent and machine["status"] == "available" and rng.random() < 0.8
            status = rng.choice(("in_progress", "waiting_parts")) if pending else "done"
            machine["status"] = "in_workshop" if pending else machine["status"]
            n += 1
            yield {
                "id": f"WO-{n}",
                "machineId": machine["id"],
                "type": kind,
                "status": status,
                "technician": rng.choice(TECHNICIANS),
                "openedOn": day,
                "closedOn": None if pending else min(day + rng.randint(0, 6) * DAY, TODAY),
                "labourHours": rng.randint(2, 4 * JOBS[kind][1]) / 2,
                "partsCost": round(rng.uniform(0.1, 2) * JOBS[kind][2], 2),
            }


def find(rows: list[Json], code: str) -> Json:
    for row in rows:
        if row["id"] == code:
            return row
    raise Refusal(f"No such record: {code}", 404)


BRANCHES = list(make_branches())
CUSTOMERS = list(make_customers())
MACHINES = list(make_machines())
HIRES = sorted((row for machine in MACHINES for row in hires(machine)), key=lambda row: row["startDate"])
CONTRACTS = [{"id": f"RC-{n}"} | row for n, row in enumerate(HIRES, 5001)]
for hire in (row for row in CONTRACTS if row["status"] == "active"):
    find(MACHINES, hire["machineId"])["status"] = "on_hire"
INVOICES = list(make_invoices())
WORK_ORDERS = list(make_jobs())


def period(args: Json, most: int) -> tuple[date, date]:
    if args["to"] < args["from"]:
        raise Refusal("'to' is before 'from'", 422)
    if (args["to"] - args["from"]).days >= most:
        raise Refusal(f"The period may span at most {most} days", 422)
    return args["from"], args["to"]


def page(rows: list[Json], args: Json) -> Json:
    """The rows that match the arguments named after a field, a page at a time."""
    rows = [row for row in rows if all(row[key] == value for key, value in args.items() if key in row)]
    number, size = max(args["page"], 1), min(max(args["pageSize"], 1), MOST_ROWS)
    meta = {"page": number, "pageSize": size, "totalItems": len(rows), "totalPages": math.ceil(len(rows) / size)}
    return {"data": rows[(number - 1) * size : number * size], "meta": meta}


def between(rows: list[Json], field: str, first: date | None, last: date | None) -> list[Json]:
    return [row for row in rows if (first or date.min) <= row[field] <= (last or date.max)]


def one(rows: list[Json], name: str) -> Callable[[Json, datetime], Json]:
    return lambda args, now: find(rows, args[name])


def customers(args: Json, now: datetime) -> Json:
    return page([row for row in CUSTOMERS if args.get("q", "").lower() in row["name"].lower()], args)


def contracts(args: Json, now: datetime) -> Json:
    return page(between(CONTRACTS, "startDate", args.get("startFrom"), args.get("startTo")), args)


def invoices(args: Json, now: datetime) -> Json:
    return page(between(INVOICES, "issueDate", *period(args, MOST_INVOICE_DAYS)), args)


def readings(args: Json, now: datetime) -> Json:
    machine, (first, last), rows = find(MACHINES, args["machineId"]), period(args, MOST_READING_DAYS), []
    out = [row for row in CONTRACTS if row["machineId"] == machine["id"] and row["status"] in ("active", "closed")]
    for day in days(max(first, FIRST_DAY), min(last, TODAY - DAY)):
        rng = Random(f"reading {machine['id']} {day}")
        hired = any(row["startDate"] <= day <= (row["returnedOn"] or TODAY) for row in out)
        hours = round(rng.uniform(2, 10.5), 1) if hired and day.weekday() < 6 else 0.0
        fuel = round(hours * machine["specs"]["powerKw"] * rng.uniform(0.11, 0.17), 1)
        rows.append(
            {
                "date": day,
                "engineHours": hours,
                "idleHours": round(hours * rng.uniform(0.08, 0.35), 1),
                "fuelLitres": None if machine["specs"]["fuel"] == "electric" else fuel,
                "maxTemperatureC": round(rng.uniform(74, 103), 1) if hours else None,
            }
        )
    return {"machineId": machine["id"], "readings": rows}


def open_job(args: Json, now: datetime) -> Json:
    head = {"id": f"WO-{3001 + len(WORK_ORDERS)}", "machineId": find(MACHINES, args["machineId"])["id"]}
    return head | {"type": args["type"], "notes": args.get("notes"), "status": "in_progress", "openedOn": now.date()}


NOTES = {
    "dailyRate": "List price for a day of hire, EUR.",
    "purchasePrice": "EUR.",
    "hourMeter": "Engine hours since new.",
    "nextInspection": "Date of the next safety inspection; null if none is scheduled.",
    "creditLimit": "EUR; null if no limit has been set.",
    "onHold": "The account is blocked: no new hires.",
    "returnedOn": "Null until the machine is back.",
    "hireDays": "Agreed length of the hire.",
    "amount": "Value of the hire after discount, without delivery and VAT, EUR; null if cancelled.",
    "delivery": "Null if the customer collects the machine.",
    "fee": "EUR.",
    "netAmount": "Before VAT, EUR.",
    "vatAmount": "EUR.",
    "grossAmount": "With VAT, EUR.",
    "partsCost": "Spare parts, EUR.",
    "fuelLitres": "Null for electric machines.",
    "maxTemperatureC": "Highest engine temperature; null if the machine did not run.",
}
replies = partial(described_replies, NOTES)


def paged(rows: list[Json]) -> Json:
    return replies(page(rows, {"page": 1, "pageSize": 1}) | {"data": rows})


PAGING = (
    Param("page", "Page number, from 1.", {"type": "integer", "default": 1, "minimum": 1}, int, False),
    Param("pageSize", "Rows a page.", {"type": "integer", "default": 25, "maximum": MOST_ROWS}, int, False),
)
PERIOD = (day_param("from", "First day."), day_param("to", "Last day, included."))
BRANCH = Param("branchId", "Branch id.", {"pattern": r"^BR-\d{2}$"}).optional()
MACHINE = Param("machineId", "Machine id (fleet number).", {"pattern": r"^EQ-\d{4}$"})
CUSTOMER = Param("customerId", "Customer id.", {"pattern": r"^CU-\d{3}$"})
CONTRACT = Param("contractId", "Contract number.", {"pattern": r"^RC-\d{4}$"})
JOB = Param("type", "Kind of job.", {"enum": list(JOBS)})
SAMPLES = [readings({"machineId": row["id"], "from": TODAY - 9 * DAY, "to": TODAY}, datetime.min) for row in MACHINES]
# fmt: off
ROUTES = (
    Route("listBranches", "/v1/branches", "List the branches.",
          lambda args, now: {"data": BRANCHES}, extra=replies({"data": BRANCHES})),
    Route("listMachines", "/v1/machines", "List the machines of the hire fleet.",
          lambda args, now: page(MACHINES, args),
          (BRANCH, choice("category", "Kind of machine.", *CATEGORIES),
           choice("status", "Current state.", "available", "on_hire", "in_workshop", "in_transit"), *PAGING),
          extra=paged(MACHINES)),
    Route("getMachine", "/v1/machines/{machineId}", "Get a machine.",
          one(MACHINES, "machineId"), (MACHINE,), extra=replies(*MACHINES)),
    Route("getMachineReadings", "/v1/machines/{machineId}/readings",
          f"Daily telematics readings of a machine, up to yesterday. At most {MOST_READING_DAYS} days per request.",
          readings, (MACHINE, *PERIOD), extra=replies(*SAMPLES)),
    Route("listCustomers", "/v1/customers", "List the customers.", customers,
          (Param("q", "Part of the name.").optional(), choice("sector", "Line of business.", *FIRMS), *PAGING),
          extra=paged(CUSTOMERS)),
    Route("getCustomer", "/v1/customers/{customerId}", "Get a customer.",
          one(CUSTOMERS, "customerId"), (CUSTOMER,), extra=replies(*CUSTOMERS)),
    Route("listContracts", "/v1/contracts", "List the rental contracts. Each is for one machine.", contracts,
          (CUSTOMER.optional(), MACHINE.optional(), BRANCH,
           choice("status", "State of the contract.", "reserved", "active", "closed", "cancelled"),
           day_param("startFrom", "Starting on or after this day.").optional(),
           day_param("startTo", "Starting on or before this day.").optional(), *PAGING),
          extra=paged(CONTRACTS)),
    Route("getContract", "/v1/contracts/{contractId}", "Get a rental contract.",
          one(CONTRACTS, "contractId"), (CONTRACT,), extra=replies(*CONTRACTS)),
    Route("searchInvoices", "/v1/invoices",
          f"Invoices issued in a period. At most {MOST_INVOICE_DAYS} days per request.", invoices,
          (*PERIOD, CUSTOMER.optional(), BRANCH,
           choice("status", "open: unpaid and not yet due; overdue: unpaid and past due.", "open", "overdue", "paid"),
           *PAGING),
          extra=paged(INVOICES)),
    Route("listWorkOrders", "/v1/work-orders", "List the workshop's work orders: repairs, services and inspections.",
          lambda args, now: page(WORK_ORDERS, args),
          (MACHINE.optional(), JOB.optional(),
           choice("status", "State of the job.", "in_progress", "waiting_parts", "done"), *PAGING),
          extra=paged(WORK_ORDERS)),
    Route("createWorkOrder", "/v1/work-orders", "Open a work order for a machine.",
          open_job, (MACHINE, JOB, Param("notes", "What is to be done.").optional()), "post"),
)
# fmt: on
INFO = {"title": "Nolo Alpino Rentals API", "version": "1.8", "description": "Fleet, hires and billing. Money is EUR."}

if __name__ == "__main__":
    serve(openapi3(INFO, ROUTES), ROUTES, lambda refusal: {"error": {"code": refusal.status, "message": str(refusal)}})

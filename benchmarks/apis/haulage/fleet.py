"""The lorry fleet and its records, each a pure function of a code and a day."""

from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

Json = dict[str, Any]

FLEET = {  # depot: name, town, vehicles, drivers
    "DP-LDS": (
        "Aire Valley",
        "Leeds",
        "Artic 11,Artic 12,Artic 14,Rigid 21,Rigid 22,Reefer 31,Relief Van",
        "Tom Hargreaves,Priya Patel,Marek Kowalski,Sarah Whitlock,Owen Pritchard",
    ),
    "DP-BRS": (
        "Severn Gate",
        "Bristol",
        "Artic 15,Artic 16,Rigid 23,Reefer 32,Tanker 41,Relief Van",
        "Gareth Bowen,Imran Patel,Lucy Tremlett,Andrei Munteanu",
    ),
    "DP-GLA": (
        "Clydeside",
        "Glasgow",
        "Artic 17,Rigid 24,Rigid 25,Tipper 51,Low Loader",
        "Fiona Buchanan,Callum Reid,Sarah Okafor,Dougie Laing",
    ),
    "DP-FXT": (
        "Dock Road",
        "Felixstowe",
        "Artic 18,Artic 19,Reefer 33,Tanker 42,Low Loader",
        "Nigel Catchpole,Joana Teixeira,Wesley Amankwah,Helen Garrod",
    ),
}
MODELS = {
    "Artic": ("Volvo", "FH", 44000),
    "Rigid": ("DAF", "LF", 18000),
    "Reefer": ("Scania", "R-series", 40000),
    "Tanker": ("MAN", "TGX", 44000),
    "Tipper": ("Renault", "C-range", 32000),
    "Low": ("Mercedes", "Arocs", 65000),
    "Relief": ("Ford", "Transit", 3500),
}
TOWNS = ("Carlisle", "Derby", "Exeter", "Hull", "Lincoln", "Norwich", "Preston", "Reading", "Swindon", "Telford")
CUSTOMERS = ("Brackwell Foods", "Dunmore Timber", "Elstow Paper", "Kestrel Steel", "Marlby Drinks")
GARAGES = ("Ashcroft Commercials", "Pennine Truck Centre", "Redgate Motors")
FAULTS = ("Air leak", "Cracked mirror", "Worn tyre", "Headlamp out", "Loose mudguard", "Oil leak", "Wiper split")
EVENTS = ("OVERSPEED", "HARSH_BRAKE", "IDLING", "GEOFENCE_EXIT")
SEVERITIES = ("VOR", "MAJOR", "ADVISORY")
INSPECTIONS = {"PMI": 56, "MOT": 364, "TACHO": 728}  # days between two


def _vehicle(number: int, depot: str, name: str) -> Json:
    rng, (make, model, weight) = Random(f"vehicle {number}"), MODELS[name.split()[0]]
    plate = f"Y{rng.choice('ABDGK')}{rng.choice((21, 22, 72, 73))} {''.join(rng.sample('BCDFHJLNPRTVW', 3))}"
    spec = {"make": make, "model": model, "grossWeightKg": weight}
    return {"vehicleId": f"VH-{number:04}", "name": name, "registration": plate, "depotId": depot, "spec": spec}


def _members(column: int) -> list[tuple[str, str]]:
    return [(depot, name) for depot, row in FLEET.items() for name in row[column].split(",")]


VEHICLES = {v["vehicleId"]: v for v in (_vehicle(407 + 13 * n, *member) for n, member in enumerate(_members(2)))}
DRIVERS = {
    f"DR-{210 + 7 * n}": {"driverId": f"DR-{210 + 7 * n}", "fullName": name, "depotId": depot}
    for n, (depot, name) in enumerate(_members(3))
}


def based_at(depot: str, things: dict[str, Json]) -> list[Json]:
    return [thing for thing in things.values() if thing["depotId"] == depot]


def _moments(rng: Random, day: date, count: int) -> list[datetime]:
    return [datetime.combine(day, time(*divmod(m, 60))) for m in sorted(rng.sample(range(300, 1200), count))]


def _driver(rng: Random, depot: str) -> Json:
    driver = rng.choice(based_at(depot, DRIVERS))
    return {"id": driver["driverId"], "name": driver["fullName"]}


def trips(vehicle: str, day: date) -> list[Json]:
    rng, rows = Random(f"trips {vehicle} {day}"), []
    for n, moment in enumerate(_moments(rng, day, rng.randint(2, 6) if day.weekday() < 5 else rng.randint(0, 2))):
        status = rng.choices(("ON_TIME", "DELAYED", "REFUSED"), (6, 3, 1))[0]
        rows.append(
            {
                "tripId": f"TR-{vehicle[3:]}-{day:%m%d}{n}",
                "at": moment,
                "status": status,
                "destination": {"town": rng.choice(TOWNS), "customer": rng.choice(CUSTOMERS)},
                "driver": _driver(rng, VEHICLES[vehicle]["depotId"]),
                "distanceKm": rng.randint(220, 1650) / 10,
                "load": {"weightKg": rng.randint(8, 55) * VEHICLES[vehicle]["spec"]["grossWeightKg"] // 100},
                "delayMinutes": rng.randint(12, 140) if status == "DELAYED" else None,
            }
        )
    return rows


def fills(vehicle: str, day: date) -> list[Json]:
    rng, rows = Random(f"fills {vehicle} {day}"), []
    for moment in _moments(rng, day, rng.choice((0, 1, 1, 1, 2))):
        litres = rng.randint(400, 2400) / 10
        cost = {"amount": round(litres * rng.uniform(1.38, 1.56), 2), "currency": "GBP"}
        rows.append({"at": moment, "station": {"town": rng.choice(TOWNS)}, "litres": litres, "cost": cost})
    return rows


def events(depot: str, day: date) -> list[Json]:
    rng, rows = Random(f"events {depot} {day}"), []
    for moment in _moments(rng, day, rng.randint(6, 19)):
        kind, vehicle = rng.choices(EVENTS, (4, 3, 3, 1))[0], rng.choice(based_at(depot, VEHICLES))
        speed = {"OVERSPEED": rng.randint(91, 118), "IDLING": 0}.get(kind, rng.randint(20, 85))
        about = {"vehicle": {"id": vehicle["vehicleId"], "name": vehicle["name"]}, "driver": _driver(rng, depot)}
        rows.append({"at": moment, "type": kind, **about, "speedKph": speed})
    return rows


def defects(depot: str, today: date) -> list[Json]:
    """Those still open today."""
    rows = []
    for age in range(20, 0, -1):
        day = today - timedelta(days=age)
        rng = Random(f"defect {depot} {day}")
        if rng.random() < 0.6 and age <= rng.randint(3, 20):
            vehicle = rng.choice(based_at(depot, VEHICLES))
            rows.append(
                {
                    "defectId": f"DF-{depot[3:]}-{day:%m%d}",
                    "reportedOn": day,
                    "vehicle": {"id": vehicle["vehicleId"], "name": vehicle["name"]},
                    "severity": rng.choices(SEVERITIES, (2, 3, 4))[0],
                    "description": rng.choice(FAULTS),
                }
            )
    return rows


def hours(driver: str, day: date) -> Json:
    rng = Random(f"hours {driver} {day}")
    worked = day.weekday() < 5
    driving, other = (rng.randint(14, 36) / 4, rng.randint(2, 12) / 4) if worked else (0, 0)
    return {"date": day, "drivingHours": driving, "otherWorkHours": other}


def inspections(vehicle: str, today: date) -> list[Json]:
    rows = []
    for kind, every in INSPECTIONS.items():
        rng = Random(f"inspection {vehicle} {kind}")
        last = today - timedelta(days=(today.toordinal() - rng.randrange(every)) % every)
        done = {"date": last, "garage": rng.choice(GARAGES)}
        rows.append({"type": kind, "last": done, "nextDue": last + timedelta(days=every)})
    return rows


def telemetry(vehicle: str, now: datetime) -> Json:
    rng = Random(f"telemetry {vehicle} {now:%F %H}")
    odometer = Random(vehicle).randint(90_000, 480_000) + 310 * (now.date() - date(2026, 1, 1)).days
    return {
        "vehicleId": vehicle,
        "reportedAt": now - timedelta(seconds=rng.randint(10, 200)),
        "position": {"nearestTown": rng.choice(TOWNS), "speedKph": rng.randint(35, 89)},
        "odometerKm": odometer,
        "tanks": {"fuelPct": rng.randint(20, 97), "adBluePct": rng.randint(20, 97)},
        "driver": _driver(rng, VEHICLES[vehicle]["depotId"]),
    }


def rota(depot: str, day: date) -> list[Json]:
    crew = Random(f"rota {depot} {day}").sample(based_at(depot, DRIVERS), 3)
    return [
        {"shift": shift, "driver": {"id": driver["driverId"], "name": driver["fullName"]}}
        for shift, driver in zip(("EARLY", "LATE", "NIGHT"), crew, strict=True)
    ]

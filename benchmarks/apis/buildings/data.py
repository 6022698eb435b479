"""The estate and its history, as a pure function of local time."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from random import Random
from typing import NamedTuple

ESTATE = {  # building: name, city, assets as "TAG label"
    "BLD-10": ("Meridian Tower", "Milan", "LFT-101 Lift 1,LFT-102 Lift 2,LFT-103 Goods lift,DOR-111 Main entrance,"
               "DOR-112 Loading bay door,AHU-121 Air handler 1,AHU-122 Air handler 2,TMP-131 Lobby temperature,"
               "TMP-132 Server room temperature,AIR-141 Boardroom CO2,PWR-151 Main power meter"),
    "BLD-20": ("Cedar House", "Turin", "LFT-201 Lift 3,DOR-211 Main entrance,AHU-221 Air handler 3,"
               "TMP-231 Lobby temperature,HUM-241 Archive humidity,WAT-251 Water meter"),
    "BLD-30": ("Harbour Point", "Genoa", "LFT-301 Lift 4,LFT-302 Goods lift,DOR-311 Garage gate,AHU-321 Air handler 4,"
               "TMP-331 Canteen temperature,AIR-341 Open space CO2,PWR-351 Main power meter"),
    "BLD-40": ("Foundry Court", "Bologna", "LFT-401 Lift 5,DOR-411 Main entrance,DOR-412 Roof door,"
               "AHU-421 Air handler 5,AIR-441 Auditorium CO2,HUM-442 Gym humidity,WAT-451 Water meter"),
    "BLD-50": ("Orchard Campus", "Verona", "LFT-501 Lift 6,DOR-511 Bike store door,AHU-521 Air handler 6,"
               "AHU-522 Air handler 7,TMP-531 Atrium temperature,AIR-541 Open space CO2,PWR-551 Solar meter"),
}  # fmt: skip
CATEGORIES = {"LFT": "lift", "DOR": "door", "AHU": "air_handler", "PWR": "meter", "WAT": "meter"}
STATES = {"LFT": ("in_service", "out_of_service"), "DOR": ("closed", "open"), "AHU": ("stopped", "running")}
MEASURES = {"TMP": ("°C", 22), "AIR": ("ppm", 680), "HUM": ("%RH", 48), "PWR": ("kW", 85), "WAT": ("l/min", 19)}
CONTRACTORS = {  # trade: company, contact, emergency line, hourly rate, response hours
    "lifts": ("Altura Elevators", "Renata Colombo", "555-0142", 86.5, 2),
    "hvac": ("Brezza Climate", "Tomas Keller", "555-0177", 72.0, 4),
    "security": ("Keystone Access", "Miriam Sala", "555-0119", 64.5, 6),
    "electrical": ("Voltline Systems", "Omar Benedetti", "555-0163", 58.0, 8),
    "plumbing": ("Clearflow Services", "Greta Longo", "555-0135", 54.5, 12),
}
TRADES = {"LFT": "lifts", "DOR": "security", "PWR": "electrical", "WAT": "plumbing"}  # the rest is hvac
PROBLEMS = {
    "LFT": ("not levelling", "noisy ride", "call button dead"),
    "DOR": ("does not latch", "badge reader offline"),
    "AHU": ("filter clogged", "belt slipping", "vibration"),
}
INSPECTORS = ("Helen Marsh", "Dario Fontana", "Ingrid Rossetti", "Samuel Okafor", "Lucia Barbieri")
PRIORITIES = ("P1", "P2", "P3", "P4")
OUTCOMES = ("GRANTED", "DENIED", "FORCED", "HELD")


class Asset(NamedTuple):
    tag: str
    label: str
    building: str

    @property
    def kind(self) -> str:
        return self.tag[:3]


class Ticket(NamedTuple):
    ref: str
    asset: Asset
    problem: str
    priority: str
    opened: datetime
    closed: datetime
    cost: float


BY_BUILDING = {key: [Asset(*e.split(" ", 1), key) for e in row[2].split(",")] for key, row in ESTATE.items()}
ASSETS = {asset.tag: asset for group in BY_BUILDING.values() for asset in group}


def at(day: date, minutes: float = 0) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minutes)


def typical(tag: str) -> float:
    return MEASURES[tag[:3]][1] * Random(tag).uniform(0.92, 1.08)


@lru_cache(maxsize=4096)
def samples(tag: str, day: date) -> tuple[tuple[datetime, str | float | None], ...]:
    """A state each quarter hour, at rest around midnight; or a measurement each half hour, with gaps."""
    rng, kind = Random(f"samples {tag} {day}"), tag[:3]
    if kind not in STATES:
        level, gaps = typical(tag) * rng.uniform(0.94, 1.06), rng.sample(range(48), rng.randint(0, 3))
        swing = 0.07 if kind == "TMP" else 0.25
        values = (level * (1 - swing * (math.cos((n - 3) * math.tau / 48) + rng.gauss(0, 0.2))) for n in range(48))
        return tuple((at(day, 30 * n), None if n in gaps else round(v, 1)) for n, v in enumerate(values))
    starts = rng.sample(range(6, 88, 8), rng.randint(0, 3) if kind == "LFT" else rng.randint(2, 9))
    busy = {start + n for start in starts for n in range(rng.randint(4, 7) if kind == "AHU" else rng.randint(1, 3))}
    return tuple((at(day, 15 * n), STATES[kind][n in busy]) for n in range(96))


def tickets(building: str, day: date) -> Iterator[Ticket]:
    rng = Random(f"tickets {building} {day}")
    for n, minute in enumerate(sorted(rng.sample(range(420, 1200), rng.randint(1, 4))), 1):
        asset, opened = rng.choice(BY_BUILDING[building]), at(day, minute)
        problem = rng.choice(PROBLEMS.get(asset.kind, ("erratic readings", "no signal")))
        closed = opened + timedelta(minutes=rng.randint(45, 60 * rng.choice((30, 160))))
        ref, cost = f"TK-{building[4:]}{day:%y%m%d}{n}", rng.randrange(80, 1500) / 2
        yield Ticket(ref, asset, problem, rng.choice(PRIORITIES), opened, closed, cost)


def access(building: str, day: date) -> Iterator[tuple[datetime, Asset, str, str | None]]:
    rng, doors = Random(f"access {building} {day}"), [a for a in BY_BUILDING[building] if a.kind == "DOR"]
    for minute in sorted(rng.sample(range(360, 1320), rng.randint(35, 70) if day.weekday() < 5 else 9)):
        outcome = rng.choices(OUTCOMES, (75, 14, 4, 7))[0]
        badge = None if outcome == "FORCED" else f"BG-{rng.randint(1000, 1400)}"
        yield at(day, minute), rng.choice(doors), outcome, badge


@lru_cache(maxsize=8192)
def energy(building: str, day: date) -> tuple[int, ...]:
    """Tenths of a kWh for each hour."""
    rng, base = Random(f"energy {building} {day}"), Random(building).randint(120, 420)
    return tuple(
        int(base * (2.6 if day.weekday() < 5 and 7 <= h < 19 else 1) * rng.uniform(0.8, 1.2)) for h in range(24)
    )

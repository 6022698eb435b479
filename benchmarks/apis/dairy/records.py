"""The records of a dairy cooperative, each a pure function of its subject and its day."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

Json = dict[str, Any]
NO_SIGNAL = -999

SITES = {  # code: name, town, rooms
    "BEL": ("Caseificio Belprato", "Belprato", ("Salatoio", "Camera calda", "Magazzino vecchio", "Cella freschi")),
    "ROV": ("Latteria Roveda", "Roveda Alta", ("Salatoio", "Grotta", "Cella spedizioni")),
    "SGI": ("Caseificio San Giusto", "Campolieto", ("Asciugatoio", "Cantina", "Cella freschi")),
}
CLIMATES = {  # room name: target °C, target % humidity
    "Salatoio": (14.5, 88),
    "Camera calda": (21.5, 76),
    "Magazzino vecchio": (16.5, 82),
    "Cella freschi": (4.5, 68),
    "Grotta": (10.5, 92),
    "Cella spedizioni": (5.5, 64),
    "Asciugatoio": (18.5, 71),
    "Cantina": (12.5, 85),
}
ROOMS = {f"{site}-R{n}": name for site, row in SITES.items() for n, name in enumerate(row[2], 1)}
FARM_NAMES = (
    "Cascina Bellaria,Az. Agr. Zanotti Pietro,Az. Agr. Zanotti Lucia,La Quercia,F.lli Tonelli,Podere Sant'Anna,"
    "Corte Grande,Il Gelso,Soc. Agr. Malaspina,Cascina Fontanile,Le Robinie,Maso Larice,Ca' Rossa,"
    "Fattoria Dell'Orso,Prato Lungo,Tre Pioppi,Cascina Airone"
)
FARMS = {f"F-{104 + 13 * n:04}": (name, list(SITES)[n % 3]) for n, name in enumerate(FARM_NAMES.split(","))}
PRODUCTS = {  # SKU: name, kg a wheel, sites that make it
    "CH-110": ("Toma", 6.2, ("BEL", "ROV")),
    "CH-125": ("Caciotta", 1.8, ("BEL", "SGI")),
    "CH-140": ("Nostrano dolce", 9.4, ("ROV",)),
    "CH-141": ("Nostrano stagionato", 8.7, ("ROV", "SGI")),
    "CH-205": ("Erborinato", 3.1, ("SGI",)),
    "CH-310": ("Robiola", 0.6, ("BEL",)),
}
CUSTOMERS = (
    "Gastronomia Ferri,Mercato Aurora,Osteria del Ponte,Alimentari Sala,Bottega Verdi,Mensa Arcobaleno,"
    "Pizzeria Vesuvio,Nordkauf GmbH,Enoteca Bacco"
)
VETS = ("Marta Cavalli", "Ettore Bonomi", "Silvia Lanza", "Omar Tessari")


def herd(farm: str) -> int:
    return Random(f"herd {farm}").randint(34, 190)


def deliveries(farm: str, day: date, now: datetime) -> Iterator[Json]:
    for shift, hour in (("AM", 6), ("PM", 18)):
        rng = Random(f"milk {farm} {day} {shift}")
        moment = datetime.combine(day, time(hour, rng.randrange(60)))
        if rng.random() > 0.12 and moment <= now:
            yield {
                "ticket": f"T-{day:%y%m%d}-{farm[2:]}{shift[0]}",
                "received": {"day": f"{day:%Y%m%d}", "time": f"{moment:%H%M}", "shift": shift},
                "milk": {"litres": round(herd(farm) * rng.uniform(11, 15)), "tempC": round(rng.uniform(3, 7), 1)},
                "outcome": rng.choices(("ACC", "DWN", "REJ"), (70, 17, 13))[0],
            }


def lab_tests(farm: str, day: date, now: datetime) -> Iterator[Json]:
    rng = Random(f"lab {farm} {day}")
    if rng.random() < 0.5 and day < now.date():
        values = {
            "fatPct": round(rng.uniform(3.3, 4.6), 2),
            "proteinPct": round(rng.uniform(3.0, 3.8), 2),
            "scc": rng.randint(90, 460) if rng.random() > 0.15 else None,
        }
        yield {"sampledOn": f"{day:%Y%m%d}", "values": values}


def climate(room: str, hour: datetime) -> tuple[float, float]:
    rng, (temperature, humidity) = Random(f"air {room} {hour}"), CLIMATES[ROOMS[room]]
    drift = Random(f"drift {room} {hour.date()}").uniform(-0.9, 0.9) + math.sin(hour.hour * math.tau / 24) / 2
    if rng.random() < 0.04:
        return NO_SIGNAL, NO_SIGNAL
    return round(temperature + drift + rng.gauss(0, 0.3), 1), round(humidity - 2 * drift + rng.gauss(0, 1), 1)


def wheels(site: str, sku: str, day: date) -> int:
    working = site in PRODUCTS[sku][2] and day.weekday() < 6
    return Random(f"make {site} {sku} {day}").randint(18, 140) if working else 0


def orders(site: str, day: date, now: datetime) -> Iterator[Json]:
    rng, made = Random(f"order {site} {day}"), [row[0] for row in PRODUCTS.values() if site in row[2]]
    for n in range(1, rng.randint(2, 4)):
        due = day + timedelta(days=rng.randint(4, 12))
        order = {
            "orderNo": f"SO-{site}-{day:%m%d}{n}",
            "customer": {"name": rng.choice(CUSTOMERS.split(","))},
            "due": f"{due:%Y%m%d}",
            "state": rng.choices((10, 20, 30, 90), (4, 3, 3, 2))[0],
            "lines": [{"product": name, "wheels": rng.randint(2, 40)} for name in rng.sample(made, rng.randint(1, 2))],
        }
        if day < now.date() <= due:
            yield order

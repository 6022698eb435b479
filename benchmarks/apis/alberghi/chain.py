"""The hotel chain and its records, each a pure function of an id and a day."""

from datetime import date, timedelta
from random import Random
from typing import Any

Json = dict[str, Any]

EPOCH = date(2020, 1, 1)
CHAIN = {  # hotel id: name, town, stars, rooms on each of three floors, outlets
    12: ("Hotel Miramonti", "Bormio", 3, 5, "Ristorante La Stube,Bar Hall,Centro Benessere"),
    15: ("Villa Aurora", "Sorrento", 4, 6, "Terrazza dei Limoni,Bar Piscina,Centro Benessere"),
    23: ("Palazzo Dorato", "Lecce", 5, 4, "Osteria del Cortile,Bar Hall,Enoteca"),
    31: ("Albergo del Porto", "Trieste", 3, 5, "Bistrot Molo,Garage"),
    38: ("Residenza Aurora", "Verona", 4, 4, "Caffetteria,Noleggio Bici"),
}
ROOM_TYPES = {"Singola": 70, "Doppia": 110, "Tripla": 145, "Suite": 240}  # base price
GUESTS = ("Amato", "Bellini", "Dubois", "Fontana", "Greco", "Hoffmann", "Jansen", "Lombardi", "Novak", "Walsh")
NAMES = ("Anna", "Carlo", "Elena", "Jonas", "Marta", "Paolo", "Sofia")
STAFF = ("Ilaria Benassi", "Omar Cattaneo", "Rita Esposito", "Davide Lanza", "Nadia Marchetti", "Piero Zanella")
FAULTS = ("Perdita doccia", "Climatizzatore rumoroso", "Serratura difettosa", "TV senza segnale", "Frigobar spento")
STATES, CHANNELS = ("CF", "AN", "NS"), ("DIR", "OTA", "AGV")

ROOMS = {
    5000 + 40 * hotel + 10 * floor + n: {
        "id": 5000 + 40 * hotel + 10 * floor + n,
        "id_struttura": hotel,
        "nome": f"Camera {floor}0{n}",
        "tipologia": "Suite" if floor == 3 and n > row[3] - 2 else tuple(ROOM_TYPES)[(floor + n) % 3],
    }
    for hotel, row in CHAIN.items()
    for floor in (1, 2, 3)
    for n in range(1, row[3] + 1)
}
OUTLETS = {
    700 + 4 * hotel + n: {"id": 700 + 4 * hotel + n, "id_struttura": hotel, "denominazione": name}
    for hotel, row in CHAIN.items()
    for n, name in enumerate(row[4].split(","))
}


def decimal(value: float, places: int = 2) -> str:
    """As the API writes a number: 1.234,50."""
    return f"{value:,.{places}f}".translate(str.maketrans(",.", ".,"))


def stamp(day: date) -> str:
    return f"{day:%d/%m/%Y}"


def inside(hotel: int, things: dict[int, Json]) -> list[Json]:
    return [thing for thing in things.values() if thing["id_struttura"] == hotel]


def price(hotel: int, kind: str, day: date) -> float:
    return round(ROOM_TYPES[kind] * CHAIN[hotel][2] / 3 * Random(f"price {hotel} {kind} {day}").uniform(1.7, 2.6)) / 2


def bookings(hotel: int, day: date, today: date) -> list[Json]:
    """Those arriving on a day. A number is the days since the epoch, the hotel id and a digit."""
    rng, rows = Random(f"bookings {hotel} {day}"), []
    for n in range(rng.randint(2, 8)):
        kind, nights = rng.choice(tuple(ROOM_TYPES)), rng.randint(1, 7)
        state = rng.choices(STATES, (14, 4, 2))[0]
        rows.append(
            {
                "numero": (day - EPOCH).days * 1000 + hotel * 10 + n,
                "id_struttura": hotel,
                "ospite": f"{rng.choice(GUESTS)} {rng.choice(NAMES)}",
                "arrivo": stamp(day),
                "partenza": stamp(day + timedelta(days=nights)),
                "notti": str(nights),
                "tipologia": kind,
                "stato": "CF" if state == "NS" and day >= today else state,
                "canale": rng.choices(CHANNELS, (4, 5, 2))[0],
                "importo": decimal(nights * price(hotel, kind, day)),
            }
        )
    return rows


def occupancy(hotel: int, day: date) -> Json:
    rng, rooms = Random(f"occupancy {hotel} {day}"), 3 * CHAIN[hotel][3]
    taken = rng.randint(rooms // 3, rooms)
    return {
        "data": stamp(day),
        "camere_occupate": str(taken),
        "occupazione_perc": decimal(100 * taken / rooms, 1),
        "presenze": str(taken + rng.randint(2, taken)),
        "ricavo_camere": decimal(taken * price(hotel, "Doppia", day)),
    }


def takings(outlet: int, day: date) -> tuple[int, int]:
    """Cents and receipts."""
    rng = Random(f"takings {outlet} {day}")
    receipts = rng.randint(9, 60)
    return receipts * Random(outlet).randint(70, 420) * 10 + rng.randrange(0, 9000, 10), receipts


def reviews(hotel: int, day: date) -> list[Json]:
    rng = Random(f"reviews {hotel} {day}")
    return [
        {
            "data": stamp(day),
            "autore": f"{rng.choice(NAMES)} {rng.choice(GUESTS)[0]}.",
            "voto": decimal(rng.randint(42, 99) / 10, 1),
            "risposta_inviata": rng.choice("SSN"),
        }
        for _ in range(rng.randint(0, 3))
    ]


def faults(hotel: int, today: date) -> list[Json]:
    """Those still open today."""
    rows = []
    for age in range(18, 0, -1):
        day = today - timedelta(days=age)
        rng = Random(f"fault {hotel} {day}")
        if rng.random() < 0.6 and age <= rng.randint(3, 18):
            room = rng.choice(inside(hotel, ROOMS))
            rows.append(
                {
                    "id_camera": room["id"],
                    "camera": room["nome"],
                    "descrizione": rng.choice(FAULTS),
                    "priorita": rng.randint(1, 3),
                    "aperto_il": stamp(day),
                }
            )
    return rows


def room_state(room: int, today: date) -> Json:
    rng = Random(f"room {room} {today}")
    return {
        "id_camera": room,
        "stato": rng.choice("OOLDF"),
        "temperatura": decimal(rng.randint(195, 268) / 10, 1),
        "ultima_pulizia": stamp(today - timedelta(days=rng.randint(0, 3))),
        "pulita_da": rng.choice(STAFF),
    }


def shifts(hotel: int, day: date) -> list[Json]:
    crew = Random(f"shifts {hotel} {day}").sample(STAFF, 3)
    return [{"turno": shift, "addetto": name} for shift, name in zip("MPN", crew, strict=True)]

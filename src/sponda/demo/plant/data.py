"""Readings, anomalies, events and jobs, each a pure function of time."""

import math
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from random import Random
from typing import NamedTuple

from sponda.demo.plant.site import ANALOG, BY_SYSTEM, DEVICES, LEVELS, PLANT, STAFF, Device
from sponda.demo.plant.wire import DAY, Json, stamp

STEP = timedelta(minutes=15)
EVENT_TEXTS = {
    "Errore": ("Timeout lettura", "Segnale assente", "Risposta non valida"),
    "Misura": ("Lettura manuale", "Verifica in campo"),
    "Variazione": ("Parametro modificato", "Modalità cambiata"),
}
FAULTS = {"DIG": ("mancato avvio", "scatto termico", "stato incoerente"), "ANA": ("fuori soglia", "segnale instabile")}
JOBS = {"T1": "Controllo periodico", "T2": "Riparazione guasto", "T3": "Collaudo e taratura"}


class Anomaly(NamedTuple):
    id: str
    device: Device
    text: str
    grade: str
    start: datetime
    end: datetime


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def days(start: datetime, end: datetime) -> Iterator[date]:
    return (start.date() + n * DAY for n in range((end.date() - start.date()).days + 1))


def typical(device: Device) -> float:
    return LEVELS.get(device.code, ANALOG[device.kind][1]) * Random(device.code).uniform(0.85, 1.15)


@lru_cache(maxsize=8192)
def states(code: str, day: date) -> tuple[int, ...]:
    """The 96 true on/off states of a digital device; it is always off around midnight."""
    rng = Random(f"state {code} {day}")
    edges = rng.sample(range(2, 96, 2), 2 * rng.randint(2, 9))
    shift = rng.randint(0, 1)
    edges = [edge + (shift if n % 3 else 0) for n, edge in enumerate(edges)]
    return tuple(sum(slot >= edge for edge in edges) % 2 for slot in range(96))


@lru_cache(maxsize=2048)
def readings(code: str, day: date) -> tuple[str, ...]:
    """The 96 reported values of a day; a gap never hides a change of state."""
    device, rng = DEVICES[code], Random(f"value {code} {day}")
    gaps = rng.sample(range(1, 95), rng.randint(0, 4))
    if device.digital:
        on = states(code, day)
        return tuple("nd" if n in gaps and on[n - 1] == v == on[n + 1] else str(v) for n, v in enumerate(on))
    level, phase = typical(device) * rng.uniform(0.9, 1.1), rng.uniform(0, 2)
    values = [level * (1 + 0.14 * math.sin(n * math.tau / 96 - phase) + rng.gauss(0, 0.03)) for n in range(96)]
    return tuple("nd" if n in gaps else f"{v:.2f}" for n, v in enumerate(values))


def samples(code: str, start: datetime, end: datetime) -> list[tuple[datetime, str]]:
    rows = ((midnight(day) + n * STEP, v) for day in days(start, end) for n, v in enumerate(readings(code, day)))
    return [row for row in rows if start <= row[0] < end]


def day_anomalies(system: str, day: date) -> Iterator[Anomaly]:
    rng = Random(f"anomaly {system} {day}")
    for n, second in enumerate(sorted(rng.sample(range(86400), rng.randint(1, 4))), 1):
        device, grade = rng.choice(BY_SYSTEM[system]), rng.choices(("A1", "A2", "A3", "T1"), (3, 3, 3, 2))[0]
        text = "comunicazione persa" if grade == "T1" else rng.choice(FAULTS[device.code[:3]])
        start = midnight(day) + timedelta(seconds=second)
        length = timedelta(seconds=rng.randint(900, rng.choice((30, 160)) * 3600))
        yield Anomaly(
            f"AN-{system[5:9]}-{day:%y%m%d}-{n}", device, f"{device.name}: {text}", grade, start, start + length
        )


def anomalies(system: str, start: datetime, end: datetime) -> list[Anomaly]:
    found = (a for day in days(start, end) for a in day_anomalies(system, day)) if system in PLANT else ()
    return [a for a in found if start <= a.start < end]


def active(system: str, now: datetime) -> list[Anomaly]:
    return [a for a in anomalies(system, now - 7 * DAY, now) if a.end > now]


def day_events(system: str, day: date) -> Iterator[tuple[datetime, str, str, str]]:
    rng, group = Random(f"event {system} {day}"), BY_SYSTEM[system]
    for pump in (d for d in group if d.kind == "PMP"):
        on = states(pump.code, day)
        for n in (n for n in range(1, 96) if on[n] != on[n - 1]):
            yield midnight(day) + n * STEP, "Comando", pump.code, "Avvio" if on[n] else "Arresto"
    for label, texts in EVENT_TEXTS.items():
        for second in rng.sample(range(86400), rng.randint(2, 9 if label == "Errore" else 5)):
            yield midnight(day) + timedelta(seconds=second), label, rng.choice(group).code, rng.choice(texts)


def energy(system: str, start: datetime, end: datetime) -> Iterator[tuple[datetime, int]]:
    """Tenths of a kWh per quarter hour, so that every aggregation adds up to the same total."""
    pumps = {d.code: Random(d.code).randint(19, 75) for d in BY_SYSTEM.get(system, ()) if d.kind == "PMP"}
    for day in days(start, end) if pumps else ():
        for n in range(96):
            if start <= (moment := midnight(day) + n * STEP) < end:
                yield moment, 3 + sum(draw * states(code, day)[n] for code, draw in pumps.items())


BUCKETS: dict[str, Callable[[datetime], datetime]] = {
    "1H": lambda t: t.replace(minute=0),
    "1D": lambda t: midnight(t.date()),
    "1W": lambda t: midnight(t.date()) - t.weekday() * DAY,
    "1M": lambda t: midnight(t.date().replace(day=1)),
}


def job(code: str, day: date, now: datetime) -> Json:
    rng, start = Random(f"job {code} {day}"), midnight(day) + timedelta(hours=8)
    kind, minutes, worker = rng.choice(("T1", "T1", "T2", "T3")), rng.randrange(35, 300, 5), rng.choice(STAFF)
    done = start + timedelta(minutes=minutes) <= now
    return {
        "data_intervento": stamp(start),
        "stato": "eseguito" if done else "pianificato",
        "classe": kind,
        "descrizione": JOBS[kind],
        "tecnico": worker if done else "",
        "durata_minuti": str(minutes) if done else None,
    }

"""The 13 operations."""

from collections import Counter
from datetime import datetime, timedelta
from random import Random

from sponda.demo.plant.data import (
    BUCKETS,
    STEP,
    active,
    anomalies,
    day_events,
    days,
    energy,
    job,
    midnight,
    samples,
    typical,
)
from sponda.demo.plant.site import BY_SYSTEM, DEVICES, PLANT, SHIFTS, STAFF
from sponda.demo.plant.wire import DAY, Json, parse_time, stamp, window

EVENT_TYPES = {"errori": "Errore", "comandi": "Comando", "misure": "Misura", "variazioni": "Variazione"}
ACKNOWLEDGED: dict[str, str] = {}


def list_systems(args: Json, now: datetime) -> Json:
    return {"sistemi": [{"codice_sistema": code, "nome": row[0], "comune": row[1]} for code, row in PLANT.items()]}


def get_system_status(args: Json, now: datetime) -> Json:
    code = args["codice_sistema"]
    if code not in PLANT:
        return {"sistema": code, "dati": []}
    rng, alarm = Random(f"status {code} {now.date()}"), any(a.grade == "A1" for a in active(code, now))
    return {
        "sistema": code,
        "dati": [
            {
                "stato": "IN ALLARME" if alarm else "REGOLARE",
                "modalita": rng.choice(("automatico", "automatico", "manuale")),
                "batteria_ups_pct": str(rng.randint(61, 99)),
                "tensione_rete_v": str(rng.randint(385, 412)),
                "ultimo_contatto": stamp(now - timedelta(seconds=rng.randint(5, 90))),
                "note": "",
            }
        ],
    }


def list_devices(args: Json, now: datetime) -> Json:
    return {
        "dispositivi": [
            {
                "codice_dispositivo": d.code,
                "nome": d.name,
                "tipo": "digitale" if d.digital else "analogico",
                "unita": d.unit,
            }
            for d in BY_SYSTEM.get(args["sistema"], ())
        ]
    }


def get_current_value(args: Json, now: datetime) -> Json:
    code = args["codice_dispositivo"]
    last = samples(code, now - STEP, now + timedelta(microseconds=1))[-1:] if code in DEVICES else []
    return {
        "dispositivo": code,
        "letture": [{"data_ora": stamp(t), "valore": v, "unita": DEVICES[code].unit} for t, v in last],
    }


def get_thresholds(args: Json, now: datetime) -> Json:
    device = DEVICES.get(args["codice_dispositivo"])
    if device is None or device.digital:
        return {"tag": args["codice_dispositivo"], "soglie": []}
    low = "nd" if device.kind in ("TMP", "TRB") else f"{typical(device) * 0.7:.2f}"
    return {
        "tag": device.code,
        "soglie": [{"soglia_min": low, "soglia_max": f"{typical(device) * 1.3:.2f}", "um": device.unit}],
    }


def get_active_anomalies(args: Json, now: datetime) -> Json:
    return {
        "sistema": args["sistema"],
        "anomalie": [
            {
                "id_anomalia": a.id,
                "dispositivo": a.device.code,
                "descrizione": a.text,
                "classe": a.grade,
                "inizio": stamp(a.start),
                "presa_in_carico_da": ACKNOWLEDGED.get(a.id, ""),
            }
            for a in active(args["sistema"], now)
            if args.get("classe", a.grade) == a.grade
        ],
    }


def get_anomaly_history(args: Json, now: datetime) -> Json:
    return {
        "codice_sistema": args["codice_sistema"],
        "storico": [
            {
                "id": a.id,
                "tag": a.device.code,
                "descrizione": a.text,
                "classe": a.grade,
                "apertura": stamp(a.start),
                "chiusura": stamp(a.end) if a.end <= now else None,
            }
            for a in anomalies(args["codice_sistema"], *window(args, now))
            if args.get("classe", a.grade) == a.grade
        ],
    }


def get_history(args: Json, now: datetime) -> Json:
    code, span = args["codice_dispositivo"], window(args, now, 7)
    if code not in DEVICES:
        return {"dispositivo": code, "unita": None, "campioni": []}
    rows = [{"data_ora": stamp(t), "valore": v} for t, v in samples(code, *span)]
    return {"dispositivo": code, "unita": DEVICES[code].unit, "campioni": rows}


def get_event_log(args: Json, now: datetime) -> Json:
    system, kind, (start, end) = args["id_impianto"], args.get("tipo", "tutti"), window(args, now, 31)
    rows = sorted(e for day in days(start, end) for e in day_events(system, day)) if system in PLANT else []
    return {
        "id_impianto": system,
        "eventi": [
            {"data_ora": stamp(t), "tipo": label, "tag": code, "messaggio": text}
            for t, label, code, text in rows
            if start <= t < end and (kind == "tutti" or EVENT_TYPES.get(kind) == label)
        ],
    }


def get_consumption(args: Json, now: datetime) -> Json:
    size, span = args.get("aggregazione", "1D"), window(args, now)
    totals: Counter[datetime] = Counter()
    for moment, tenths in energy(args["id_impianto"], *span) if size in BUCKETS else ():
        totals[BUCKETS[size](moment)] += tenths
    rows = [{"periodo": stamp(t), "kwh": f"{tenths / 10:.1f}"} for t, tenths in totals.items()]
    return {"impianto": args["id_impianto"], "aggregazione": size, "consumi": rows}


def get_maintenance(args: Json, now: datetime) -> Json:
    code = args["codice_dispositivo"]
    every = Random(f"cycle {code}").randint(45, 110)
    span = days(now - 365 * DAY, now + every * DAY) if code in DEVICES else ()
    return {"apparato": code, "interventi": [job(code, day, now) for day in span if day.toordinal() % every == 7]}


def list_operators_on_duty(args: Json, now: datetime) -> Json:
    day = parse_time(args["data"]).date()
    crew = zip(SHIFTS.items(), Random(f"duty {day}").sample(STAFF, len(SHIFTS)), strict=True)
    return {
        "giorno": stamp(midnight(day)),
        "operatori": [
            {"nome": name, "turno": shift, "orario": hours, "interno": str(311 + 7 * STAFF.index(name))}
            for (shift, hours), name in crew
        ],
    }


def acknowledge_anomaly(args: Json, now: datetime) -> Json:
    found = [a.id for system in PLANT for a in active(system, now) if a.id == args["id_anomalia"]]
    for key in found:
        ACKNOWLEDGED[key] = args["operatore"]
    return {
        "aggiornate": [{"id_anomalia": key, "operatore": args["operatore"], "data_ora": stamp(now)} for key in found]
    }

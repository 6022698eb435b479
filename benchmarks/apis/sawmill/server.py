"""A mock sawmill API: German software at Italian mills. The data is a pure function of time."""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from mock import DAY, Json, Param, Refusal, Route, days, openapi3, serve  # noqa: UP026

PAGE, RETENTION = 25, 800 * DAY
MILLS = {  # code: name, town, machines
    "WK-10": ("Segheria Fontanelle", "Pradalba", "Segatronchi 1,Segatronchi 2,Scortecciatrice,Refilatrice,Multilama"),
    "WK-20": ("Segheria Rio Bianco", "Valmorena", "Segatronchi 3,Scortecciatrice,Troncatrice,Cippatore"),
    "WK-30": ("Stabilimento Malga Vecchia", "Corvesa", "Segatronchi 4,Segatronchi 5,Piallatrice,Accatastatore"),
    "WK-40": ("Centro Legno Pian del Sole", "Tesenno", "Segatronchi 6,Piallatrice,Scorniciatrice,Pressa lamellare"),
    "WK-50": ("Segheria Tre Croci", "Campolasta", "Segatronchi 7,Reggiatrice,Cippatore"),
}
KILNS = {"WK-10": (1, 2, 3), "WK-20": (4, 5), "WK-30": (6,), "WK-40": (7, 8), "WK-50": (9,)}
MACHINES = {
    f"MA-{mill[3]}{n:02}": (name, mill) for mill, row in MILLS.items() for n, name in enumerate(row[2].split(","), 11)
}
CHAMBERS = {f"TK-{mill[3]}{n:02}": (f"Essiccatoio {n}", mill) for mill, numbers in KILNS.items() for n in numbers}
ASSETS = MACHINES | CHAMBERS
SPECIES = {"FI": "Abete rosso", "LA": "Larice", "KI": "Pino", "BU": "Faggio"}
REASONS = {"ME": "Guasto meccanico", "EL": "Guasto elettrico", "WZ": "Cambio lama", "MM": "Mancanza materiale"}
SUPPLIERS = ("Boschi Zanella", "Forestale Dalpiaz", "Consorzio Altavalle", "Holz Gruber", "Fratelli Moser")
CUSTOMERS = ("Edilcasa", "Tetti Brunel", "Imballi Sartori", "Mobili Degasperi", "Pallet Veneta", "Carpenteria Rizzi")
STAFF = ("Ivo Tomasi", "Marta Kofler", "Renzo Bortolotti", "Silvia Pedrotti", "Karim Haddad", "Olga Zeni", "Ugo Mair")
SHIFTS = {"FRUEH": "05:00-13:00", "SPAET": "13:00-21:00", "NACHT": "21:00-05:00"}
BUCKETS = {"T": lambda d: d, "W": lambda d: d - d.weekday() * DAY, "M": lambda d: d.replace(day=1)}


def german_day(text: str) -> date:
    return datetime.strptime(text, "%d.%m.%Y").date()


def moment(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=None)


def stamp(when: date) -> str:
    return when.strftime("%d.%m.%Y %H:%M" if isinstance(when, datetime) else "%d.%m.%Y")


def comma(value: float, places: int = 1) -> str:
    return f"{value:.{places}f}".replace(".", ",")


def at(day: date, minute: int) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minute)


def known(code: str, table: Json) -> str:
    if code not in table:
        raise Refusal(f"Unbekannte Nummer: {code}", 404)
    return code


def window(args: Json, now: datetime, limit: int) -> tuple[datetime, datetime]:
    if args["bis"] < args["ab"]:
        raise Refusal("bis liegt vor ab", 422)
    if args["bis"] - args["ab"] > limit * DAY:
        raise Refusal(f"Zeitraum zu lang: höchstens {limit} Tage", 422)
    return max(args["ab"], now - RETENTION), args["bis"]


def period(args: Json, now: datetime) -> Iterator[date]:
    if args["datumBis"] < args["datumVon"]:
        raise Refusal("datumBis liegt vor datumVon", 422)
    return days(max(args["datumVon"], (now - RETENTION).date()), args["datumBis"])


def page(rows: list[Json], args: Json) -> Json:
    number = max(args["seite"], 1)
    head = {"seite": number, "seitenGesamt": max(math.ceil(len(rows) / PAGE), 1)}
    return {"kopf": head, "ergebnis": {"zeilen": rows[(number - 1) * PAGE : number * PAGE]}}


def mills(args: Json, now: datetime) -> Json:
    return {"werke": [{"werkNr": code, "bezeichnung": row[0], "ort": row[1]} for code, row in MILLS.items()]}


def assets(args: Json, now: datetime) -> Json:
    rows = [
        {"anlageNr": code, "bezeichnung": name, "art": "MASCHINE" if code in MACHINES else "KAMMER", "werk": mill}
        for code, (name, mill) in ASSETS.items()
        if args.get("werk", mill) == mill
    ]
    return page(rows, args)


def state(args: Json, now: datetime) -> Json:
    code = known(args["maschine"], MACHINES)
    rng = Random(f"state {code} {now.date()}")
    hours = Random(code).randint(3000, 9000) + 11 * (now.date() - date(2024, 1, 1)).days
    return {
        "maschine": code,
        "antrieb": {"leistungKw": comma(rng.uniform(35, 140)), "vorschubMProMin": rng.randint(22, 85)},
        "zaehler": {"betriebsstunden": hours, "werkzeugRestProzent": rng.randint(12, 95)},
    }


def climate(args: Json, now: datetime) -> Json:
    code, (start, end), rows = known(args["kammer"], CHAMBERS), window(args, now, 5), []
    for day in days(start.date(), end.date()):
        rng = Random(f"climate {code} {day}")
        heat, damp = rng.uniform(52, 74), rng.uniform(35, 70)
        for n in range(72):
            values = {
                "temperaturC": comma(heat + 4 * math.sin(n / 9) + rng.gauss(0, 0.8)),
                "luftfeuchteProzent": comma(damp - n / 9 + rng.gauss(0, 1.5)),
            }
            if rng.random() < 0.03:
                values = dict.fromkeys(values, "k.A.")
            if start <= at(day, 20 * n) < end:
                rows.append({"zeit": stamp(at(day, 20 * n)), "werte": values})
    return {"kammer": code, "messreihe": rows}


def batch(args: Json, now: datetime) -> Json:
    code = known(args["kammer"], CHAMBERS)
    age = (now.toordinal() + int(code[3:])) % 12
    start = now.date() - age * DAY
    rng = Random(f"batch {code} {start}")
    load = {"holzart": rng.choice(list(SPECIES.values())), "volumenM3": comma(rng.uniform(40, 120))}
    target = rng.randint(9, 16)
    moisture = {"istProzent": comma(target + (12 - age) * rng.uniform(2, 3)), "zielProzent": target}
    dates = {"beginn": stamp(start), "geplantesEnde": stamp(start + 12 * DAY)}
    return {"kammer": code, "charge": load | dates | {"holzfeuchte": moisture}}


def stops(args: Json, now: datetime) -> Json:
    code, (start, end), rows = known(args["anlageNr"], MACHINES), window(args, now, 21), []
    for day in days(start.date(), end.date()):
        rng = Random(f"stops {code} {day}")
        for hour in sorted(rng.sample(range(24), rng.randint(3, 9))):
            begin, minutes = at(day, 60 * hour + rng.randint(1, 12)), rng.randint(4, 47)
            reason = rng.choice(list(REASONS))
            if start <= begin < end and args.get("grund", reason) == reason:
                cause = {"code": reason, "text": REASONS[reason]}
                rows.append({"beginn": stamp(begin), "dauerMin": minutes, "grund": cause})
    return page(rows, args)


def deliveries(args: Json, now: datetime) -> Json:
    mill, rows = known(args["standort"], MILLS), []
    for day in period(args, now):
        rng = Random(f"logs {mill} {day}")
        for n, minute in enumerate(sorted(rng.sample(range(360, 1080), rng.randint(4, 11))), 1):
            kind, supplier = rng.choices(list(SPECIES), (4, 3, 2, 2))[0], rng.choice(SUPPLIERS)
            load = {"holzart": kind, "staemme": rng.randint(28, 96), "volumenM3": comma(rng.uniform(17, 38), 2)}
            if at(day, minute) < now and args.get("holzart", kind) == kind:
                head = {"lieferschein": f"LS-{mill[3]}{day:%y%m%d}-{n}", "eingang": stamp(at(day, minute))}
                rows.append(head | {"lieferant": supplier, "ladung": load})
    return page(rows, args)


def output(args: Json, now: datetime) -> Json:
    mill, sawn, waste = known(args["betrieb"], MILLS), Counter[date](), Counter[date]()
    for day in period(args, now):
        rng, share = Random(f"output {mill} {day}"), min((now - at(day, 0)) / DAY, 1)
        sawn[BUCKETS[args["raster"]](day)] += round(rng.randint(850, 1700) * share)
        waste[BUCKETS[args["raster"]](day)] += round(rng.randint(30, 140) * share)
    rows = [{"ab": stamp(d), "schnittholzM3": comma(sawn[d] / 10), "ausschussM3": comma(waste[d] / 10)} for d in sawn]
    return {"betrieb": mill, "raster": args["raster"], "perioden": rows}


def orders(args: Json, now: datetime) -> Json:
    mill = known(args["werk"], MILLS)
    rng = Random(f"orders {mill} {now.date()}")
    rows = [
        {
            "auftragNr": f"AU-{mill[3]}{number}",
            "kunde": rng.choice(CUSTOMERS),
            "prio": rng.choice(("P1", "P2", "P3")),
            "mengeM3": comma(rng.uniform(6, 70)),
            "liefertermin": stamp(now.date() + rng.randint(1, 40) * DAY),
        }
        for number in sorted(rng.sample(range(4000, 5000), rng.randint(9, 16)))
    ]
    return {"werk": mill, "auftraege": [row for row in rows if args.get("prio", row["prio"]) == row["prio"]]}


def stock(args: Json, now: datetime) -> Json:
    mill = known(args["werkNr"], MILLS)
    rng = Random(f"stock {mill} {now.date()}")
    rows = [{"holzart": k, "name": name, "bestandM3": comma(rng.uniform(90, 950))} for k, name in SPECIES.items()]
    return {"lager": {"werkNr": mill, "posten": [r for r in rows if args.get("holzart", r["holzart"]) == r["holzart"]]}}


def service(args: Json, now: datetime) -> Json:
    code = known(args["anlageNr"], ASSETS)
    every = Random(f"cycle {code}").randint(50, 120)
    last = now.date() - ((now.toordinal() + int(code[3:])) % every + 1) * DAY
    done = {"datum": stamp(last), "monteur": Random(f"service {code} {last}").choice(STAFF)}
    return {"anlageNr": code, "wartung": {"letzte": done, "naechste": {"datum": stamp(last + every * DAY)}}}


def roster(args: Json, now: datetime) -> Json:
    crew = zip(SHIFTS.items(), Random(f"roster {args['tag']}").sample(STAFF, 3), strict=True)
    rows = [
        {"schicht": shift, "zeit": hours, "leiter": {"name": name, "durchwahl": 412 + 9 * STAFF.index(name)}}
        for (shift, hours), name in crew
    ]
    return {"tag": stamp(args["tag"]), "schichten": rows}


def report(args: Json, now: datetime) -> Json:
    return {"meldung": {"anlageNr": known(args["anlageNr"], ASSETS), "text": args["text"], "erfasst": stamp(now)}}


def mill_param(name: str, words: str = "Mill code.") -> Param:
    return Param(name, words, {"pattern": r"^WK-\d{2}$"})


DOTTED = {"pattern": r"^\d{2}\.\d{2}\.\d{4}$", "example": "31.01.2025"}
DATES = (
    Param("datumVon", "First day, DD.MM.YYYY.", DOTTED, german_day),
    Param("datumBis", "Last day (included), DD.MM.YYYY.", DOTTED, german_day, until_now=True),
)
TIMES = (
    Param("ab", "Start of the period (included).", {"format": "date-time"}, moment),
    Param("bis", "End of the period (excluded).", {"format": "date-time"}, moment, until_now=True),
)
PAGED = Param("seite", f"Page number, from 1; {PAGE} rows a page.", {"type": "integer", "default": 1}, int, False)
ASSET = Param("anlageNr", "Equipment code.", {"pattern": r"^(MA|TK)-\d{3}$"})
MACHINE = Param("anlageNr", "Machine code.", {"pattern": r"^MA-\d{3}$"})
KILN = Param("kammer", "Drying kiln code.", {"pattern": r"^TK-\d{3}$"})
WOOD = Param("holzart", "Wood species: FI spruce, LA larch, KI pine, BU beech.", {"enum": list(SPECIES)}).optional()
REASON = Param(
    "grund",
    "Cause: ME mechanical fault, EL electrical fault, WZ blade change, MM lack of material.",
    {"enum": list(REASONS)},
).optional()
GRID = Param("raster", "Bucket size: day, week or month.", {"enum": list(BUCKETS), "default": "T"}).optional()
PRIORITY = Param("prio", "Priority: P1 urgent, P2 normal, P3 low.", {"enum": ["P1", "P2", "P3"]}).optional()
# fmt: off
ROUTES = (
    Route("listWerke", "/werke", "List the sawmills with their code, name and town.", mills),
    Route("listAnlagen", "/anlagen", "List the equipment (machines and drying kilns), of one mill or of all.",
          assets, (mill_param("werk").optional(), PAGED)),
    Route("holeMaschinenzustand", "/maschinen/{maschine}/zustand",
          "Current state of a machine: power draw, feed speed, operating hours counter and remaining blade life.",
          state, (Param("maschine", "Machine code.", MACHINE.schema),)),
    Route("holeKammerklima", "/kammern/{kammer}/klima",
          "Raw temperature and air humidity in a drying kiln, every 20 minutes, k.A. if missing. "
          "At most 5 days per request.", climate, (KILN, *TIMES)),
    Route("holeCharge", "/kammern/{kammer}/charge",
          "The batch now in a drying kiln: species, volume, start, planned end, current and target wood moisture.",
          batch, (KILN,)),
    Route("sucheStillstaende", "/stillstaende",
          "Stoppages of a machine, with cause and downtime in minutes. At most 21 days per request.",
          stops, (MACHINE, *TIMES, REASON, PAGED)),
    Route("sucheAnlieferungen", "/rundholz/anlieferungen",
          "Deliveries of logs to a mill, with supplier, species, number of logs and volume in cubic metres.",
          deliveries, (mill_param("standort", "Site identifier."), *DATES, WOOD, PAGED)),
    Route("holeProduktion", "/produktion",
          "Sawn timber produced by a mill, and its rejects, in cubic metres per time bucket.",
          output, (mill_param("betrieb"), *DATES, GRID)),
    Route("holeOffeneAuftraege", "/auftraege/offen",
          "Customer orders currently open at a mill, with priority, quantity and due date.",
          orders, (mill_param("werk"), PRIORITY)),
    Route("holeLagerbestand", "/werke/{werkNr}/lager", "Timber now in stock at a mill, in cubic metres by species.",
          stock, (mill_param("werkNr"), WOOD)),
    Route("holeWartung", "/anlagen/{anlageNr}/wartung",
          "Maintenance of a machine or kiln: the last job, with its fitter, and the next planned one.",
          service, (ASSET,)),
    Route("holeSchichtplan", "/schichtplan",
          "Shift leaders of the company on a day (early, late and night shift), with phone extension.",
          roster, (Param("tag", "The day, DD.MM.YYYY.", DOTTED, german_day),)),
    Route("meldeStoerung", "/stoerungsmeldungen", "Report a fault on a machine or kiln.",
          report, (ASSET, Param("text", "What is wrong.")), "post"),
)
# fmt: on
INFO = {"title": "Sägewerk API", "version": "3.2", "description": "Sawmills and their kilns. Times are local."}

if __name__ == "__main__":
    serve(
        openapi3(INFO, ROUTES),
        ROUTES,
        lambda refusal: {"fehler": {"status": refusal.status, "meldung": str(refusal)}},
        "Parameter fehlt oder ist ungültig",
    )

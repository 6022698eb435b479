"""A mock Italian hotel-chain API: Swagger 2.0, dd/mm/yyyy, numeric ids, decimal commas, offset and cursor paging."""

import sys
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import chain
from chain import CHAIN, OUTLETS, ROOMS, decimal, inside, stamp
from mock import DAY, Json, Param, Refusal, Route, days, serve, swagger2  # noqa: UP026

PAGE_SIZE = 25
REPORTED: list[Json] = []
BUCKETS: dict[str, Callable[[date], date]] = {
    "G": lambda day: day,
    "S": lambda day: day - day.weekday() * DAY,
    "M": lambda day: day.replace(day=1),
}


def known(args: Json, name: str = "id_struttura", ids: Collection[int] = CHAIN) -> int:
    if args[name] not in ids:
        raise Refusal(f"{name} inesistente", 404)
    return int(args[name])


def period(first: date, last: date, now: datetime, limit: int = 366) -> list[date]:
    if last < first <= now.date():
        raise Refusal("La data finale precede quella iniziale")
    if (last - first).days >= limit:
        raise Refusal(f"Periodo massimo consentito: {limit} giorni")
    return list(days(first, last))


def only(rows: list[Json], args: Json, *names: str) -> list[Json]:
    return [row for row in rows if all(args.get(name, row[name]) == row[name] for name in names)]


def hotels(args: Json, now: datetime) -> list[Json]:
    return [{"id": key, "nome": row[0], "citta": row[1], "stelle": str(row[2])} for key, row in CHAIN.items()]


def rooms(args: Json, now: datetime) -> list[Json]:
    return inside(known(args), ROOMS)


def outlets(args: Json, now: datetime) -> list[Json]:
    return inside(known(args), OUTLETS)


def room_state(args: Json, now: datetime) -> Json:
    return chain.room_state(known(args, "id_camera", ROOMS), now.date())


def bookings(args: Json, now: datetime) -> Json:
    hotel, span = known(args), period(args["arrivo_dal"], args["arrivo_al"], now, 45)
    rows = only([row for day in span for row in chain.bookings(hotel, day, now.date())], args, "stato", "canale")
    start = args.get("cursore", 0)
    end = start + PAGE_SIZE
    cursor = urlsafe_b64encode(f"pos:{end:05}".encode()).decode() if end < len(rows) else None
    return {"prenotazioni": rows[start:end], "cursore_successivo": cursor}


def booking(args: Json, now: datetime) -> Json:
    offset, hotel = divmod(args["numero"] // 10, 100)
    rows = chain.bookings(hotel, chain.EPOCH + offset * DAY, now.date()) if hotel in CHAIN and offset < 9999 else []
    if not (found := only(rows, args, "numero")):
        raise Refusal("Prenotazione non trovata", 404)
    return found[0]


def occupancy(args: Json, now: datetime) -> Json:
    hotel, span = known(args), period(args["dal"], args["al"], now, 62)
    return {"esito": "OK", "giorni": [chain.occupancy(hotel, day) for day in span if day < now.date()]}


def takings(args: Json, now: datetime) -> Json:
    outlet = known(args, "id_pv", OUTLETS)
    cents: Counter[date] = Counter()
    receipts: Counter[date] = Counter()
    for day in period(args["dal"], args["al"], now):
        if day < now.date():
            bucket, (amount, count) = BUCKETS[args["raggruppa"]](day), chain.takings(outlet, day)
            cents[bucket] += amount
            receipts[bucket] += count
    rows = [{"periodo": stamp(d), "incasso": decimal(cents[d] / 100), "scontrini": str(receipts[d])} for d in cents]
    return {"esito": "OK", "righe": rows}


def reviews(args: Json, now: datetime) -> Json:
    hotel, start, size = known(args, "hotel"), args["offset"], min(args["limit"], PAGE_SIZE)
    rows = [row for day in period(args["dal"], args["al"], now) for row in chain.reviews(hotel, day)]
    return {"totale": len(rows), "offset": start, "limit": size, "risultati": rows[start : start + size]}


def faults(args: Json, now: datetime) -> list[Json]:
    hotel = known(args)
    added = [row for row in REPORTED if ROOMS[row["id_camera"]]["id_struttura"] == hotel]
    return only(chain.faults(hotel, now.date()) + added, args, "priorita")


def rates(args: Json, now: datetime) -> Json:
    hotel, day = known(args), args["data"]
    rows = [{"tipologia": kind, "prezzo": decimal(chain.price(hotel, kind, day))} for kind in chain.ROOM_TYPES]
    return {"data": stamp(day), "valuta": "EUR", "tariffe": rows}


def shifts(args: Json, now: datetime) -> list[Json]:
    return chain.shifts(known(args), args["data"])


def report_fault(args: Json, now: datetime) -> Json:
    room = ROOMS[known(args, "id_camera", ROOMS)]
    row = {"id_camera": room["id"], "camera": room["nome"], "descrizione": args["descrizione"]}
    REPORTED.append(row | {"priorita": args["priorita"], "aperto_il": stamp(now)})
    return {"esito": "OK", "guasto": REPORTED[-1]}


def read_date(text: str) -> date:
    return datetime.strptime(text, "%d/%m/%Y").date()


def natural(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def read_cursor(text: str) -> int:
    return natural(urlsafe_b64decode(text).decode().removeprefix("pos:"))


def integer(name: str, description: str = "", **schema: object) -> Param:
    return Param(name, description, {"type": "integer", **schema}, natural, required="default" not in schema)


HOTEL, ROOM = integer("id_struttura"), integer("id_camera", "Id interno, non il numero sulla porta")
DATE = Param("data", "gg/mm/aaaa", read=read_date)
PERIOD = (replace(DATE, name="dal"), Param("al", "gg/mm/aaaa, compreso", read=read_date, until_now=True))
PRIORITY = integer("priorita", "1 = urgente, 2 = normale, 3 = bassa", enum=[1, 2, 3])
SEARCH = (
    HOTEL,
    replace(DATE, name="arrivo_dal"),
    Param("arrivo_al", "gg/mm/aaaa, compreso", read=read_date),
    Param("stato", "CF = confermata, AN = annullata, NS = no-show", {"enum": chain.STATES}).optional(),
    Param("canale", "DIR = diretta, OTA = portali online, AGV = agenzia viaggi", {"enum": chain.CHANNELS}).optional(),
    Param("cursore", "cursore_successivo della risposta precedente", read=read_cursor).optional(),
)
GROUP = Param("raggruppa", "G = giorno, S = settimana, M = mese", {"enum": list(BUCKETS), "default": "G"}).optional()
TAKINGS = (integer("id_pv", "Id del punto vendita"), *PERIOD, GROUP)
REVIEWS = (integer("hotel", "Id struttura"), *PERIOD, integer("offset", default=0), integer("limit", default=10))
STATE = "Stato attuale della camera (L = libera, O = occupata, D = da pulire, F = fuori servizio) e termostato"
OCCUPANCY = "Occupazione, presenze e ricavo camere per notte. Max 62 giorni."
SHIFTS = "Turni reception (M = mattina, P = pomeriggio, N = notte)"
AT = "/strutture/{id_struttura}"
ROUTES = (
    Route("listStrutture", "/strutture", "Elenco strutture", hotels, anonymous=True),
    Route("listCamere", f"{AT}/camere", "Camere della struttura", rooms, (HOTEL,)),
    Route("listPuntiVendita", f"{AT}/punti-vendita", "Ristoranti, bar e servizi", outlets, (HOTEL,), anonymous=True),
    Route("statoCamera", "/camere/{id_camera}/stato", STATE, room_state, (ROOM,), anonymous=True),
    Route("cercaPrenotazioni", "/prenotazioni", "Prenotazioni per data di arrivo. Max 45 giorni.", bookings, SEARCH),
    Route("prenotazione", "/prenotazioni/{numero}", "Dettaglio", booking, (integer("numero"),), anonymous=True),
    Route("getOccupazione", f"{AT}/occupazione", OCCUPANCY, occupancy, (HOTEL, *PERIOD)),
    Route("reportIncassi", "/report/incassi", "Incassi e scontrini di un punto vendita", takings, TAKINGS),
    Route("recensioni", "/recensioni", "Recensioni degli ospiti, voto da 1 a 10", reviews, REVIEWS, anonymous=True),
    Route("guastiAperti", "/guasti", "Segnalazioni di guasto aperte", faults, (HOTEL, PRIORITY.optional())),
    Route("getTariffe", f"{AT}/tariffe", "Prezzo a notte per tipologia", rates, (HOTEL, DATE)),
    Route("turni", f"{AT}/turni", SHIFTS, shifts, (HOTEL, DATE), anonymous=True),
    Route("apriGuasto", "/guasti", "Segnala un guasto", report_fault, (ROOM, Param("descrizione"), PRIORITY), "post"),
)
INFO = {"title": "Gestionale alberghi", "version": "1.7", "description": "Importi in euro, con la virgola decimale."}

if __name__ == "__main__":
    document = swagger2(INFO, ROUTES, "/api/v1")
    serve(document, ROUTES, lambda refusal: {"esito": "KO", "messaggio": str(refusal)}, "Parametro mancante o errato")

"""A mock API of an insurance broker. The data is a fixed snapshot, taken on TODAY."""

import sys
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import partial
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from mock import DAY, Json, Param, Refusal, Route, choice, day_param, described_replies, openapi3, serve  # noqa: UP026

TODAY, FIRST_DAY = date(2026, 10, 21), date(2025, 1, 1)
MOST_ROWS, MOST_DAYS = 100, 366
SITES = (  # town, region, manager, staff, monthly rent, open on Saturday
    ("Ancona", "Marche", "Lorella Paciotti", 16, 3150, True),
    ("Pesaro", "Marche", "Fausto Baiocchi", 9, 1780, False),
    ("Perugia", "Umbria", "Ilaria Bistocchi", 13, 2420, True),
    ("Terni", "Umbria", "Renzo Proietti", 5, 960, False),
    ("Pescara", "Abruzzo", "Miriam Sciarra", 11, 2240, True),
)
CARRIERS = (  # name, country, rating, days to remit premiums, online quotes
    ("Aurelia", "Italy", "A", 15, True),
    ("Nordhaven", "Germany", "AA", 45, True),
    ("Tirrenia Mutua", "Italy", "BBB", 20, False),
    ("Calderwood", "Ireland", "A", 60, True),
    ("Montclair", "France", "AA", 30, False),
    ("Sibilla", "Italy", "BBB", 10, True),
    ("Eisberg", "Germany", "A", 40, True),
)
PRODUCERS = (
    "Noemi Cingolani,Valerio Storoni,Debora Alunni,Tiziano Marzi,Flavia Iezzi,Gianni Belardinelli,Erika Tombari,"
    "Walter Cucchia,Monia Santori,Karim Haddad,Ottavia Pierucci,Dario Mengoni"
)
LINES = {  # name: weight in the book, premium, sum insured, commission in per cent, add-ons
    "motor": (9, 720, 28000, 9, ("roadside_assistance", "glass", "theft", "legal_expenses")),
    "home": (5, 390, 240000, 19, ("earthquake", "flood", "theft")),
    "health": (3, 1350, 120000, 14, ("dental", "worldwide")),
    "liability": (4, 2100, 1100000, 16, ("legal_expenses", "worldwide")),
    "cyber": (2, 3300, 480000, 17, ("ransomware", "legal_expenses")),
    "cargo": (2, 2700, 320000, 12, ("theft", "worldwide")),
}
CAUSES = {
    "motor": ("collision", "collision", "hail", "theft"),
    "home": ("water_leak", "fire", "hail", "theft"),
    "health": ("illness", "injury"),
    "liability": ("third_party_damage", "injury"),
    "cyber": ("data_breach",),
    "cargo": ("theft", "collision", "fire"),
}
FAMILIES = (
    "Agostinelli,Angeloni,Bacchiocchi,Balducci,Bartolucci,Biagioli,Brugnoni,Burattini,Camilletti,Capriotti,Carloni,"
    "Catalini,Ceccarelli,Cesaroni,Ciavattini,Cocchieri,Damiani,Diotallevi,Ercolani,Falcinelli,Fiorucci,Frattesi,"
    "Gabrielli,Gasparini,Giacomini,Giombetti,Graziosi,Iacobucci,Lanari,Latini,Lucarelli,Magnanelli,Mancinelli,"
    "Marinucci,Massacci,Mazzanti,Micucci,Moroni,Nardini,Ottaviani,Palazzi,Paoloni,Pascucci,Petrucci,Pierantoni,"
    "Polverini,Principi,Ragni,Renzetti,Ricciotti,Rosati,Sabbatucci,Santarelli,Scarponi,Serafini,Silvestri,Spadoni,"
    "Stacchiotti,Tacchi,Tiberi,Tomassini,Torresi,Ubaldi,Urbani,Vagnini,Vecchietti,Verdecchia,Vitaletti,Zampetti,"
    "Zandri,Zannini,Zoppi"
)
GIVEN = ("Alba", "Carlo", "Daria", "Enzo", "Franca", "Guido", "Irene", "Livio", "Marta", "Nello", "Piera", "Sergio")
FIRMS = ("Calzaturificio", "Mobilificio", "Pastificio", "Farmacia", "Tipografia", "Ceramiche")
TOWNS = ("Jesi", "Fano", "Foligno", "Senigallia", "Spoleto", "Chieti", "Osimo", "Gubbio", "Teramo")
HANDLERS = ("Lidia Morbidelli", "Ettore Fagioli", "Sonia Rapisarda", "Yuri Castellani")
CLAIM_STATES = ("reported", "under_assessment", "settled", "rejected")
METHODS = ("bank_transfer", "direct_debit", "card", "cash")
INSTALMENTS_A_YEAR = {"annual": 1, "half_yearly": 2, "quarterly": 4}


def find(rows: list[Json], code: str) -> Json:
    for row in rows:
        if row["id"] == code:
            return row
    raise Refusal(f"Nothing has the id {code}", 404)


def make_offices() -> Iterator[Json]:
    for n, site in enumerate(SITES, 1):
        fields = ("name", "region", "manager", "staff", "monthly_rent", "open_saturday")
        yield {"id": f"OF-{n}"} | dict(zip(fields, site, strict=True))


def make_insurers() -> Iterator[Json]:
    for n, carrier in enumerate(CARRIERS, 11):
        fields = ("name", "country", "rating", "remittance_days", "online_quotes")
        yield {"id": f"IN-{n}"} | dict(zip(fields, carrier, strict=True))


def make_agents() -> Iterator[Json]:
    for n, name in enumerate(PRODUCERS.split(",")):
        rng = Random(f"agent {n}")
        yield {
            "id": f"AG-{n + 31}",
            "name": name,
            "office_id": OFFICES[n % len(OFFICES)]["id"],
            "hired_on": date(2009, 1, 1) + rng.randint(0, 5400) * DAY,
            "annual_target": rng.randint(50, 190) * 500,
            "languages": ["Italian", *(each for each in ("English", "German", "French") if rng.random() < 0.35)],
        }


def make_clients() -> Iterator[Json]:
    for n, family in enumerate(FAMILIES.split(","), 401):
        rng = Random(f"client {n}")
        business, agent = rng.random() < 0.42, rng.choice(AGENTS)
        email, phone = f"posta@{family.lower()}.example", f"+39 000 {rng.randint(1000000, 9999999)}"
        yield {
            "id": f"CL-{n}",
            "name": f"{rng.choice(FIRMS if business else GIVEN)} {family}",
            "type": "business" if business else "individual",
            "town": rng.choice(TOWNS),
            "agent_id": agent["id"],
            "contact": {"email": email, "phone": phone if rng.random() < 0.84 else None},
            "employees": rng.randint(3, 140) if business else None,
            "marketing_consent": rng.random() < 0.68,
            "client_since": date(2011, 1, 1) + rng.randint(0, 5100) * DAY,
        }


def make_policies() -> Iterator[Json]:
    starts = Random("starts")
    for n, start in enumerate(sorted(FIRST_DAY + starts.randint(0, 655) * DAY for _ in range(436)), 30001):
        rng = Random(f"policy {n}")
        line = rng.choices(list(LINES), [row[0] for row in LINES.values()])[0]
        _, premium, insured, commission, add_ons = LINES[line]
        buyers = [row for row in CLIENTS if row["type"] == "business" or line in ("motor", "home", "health")]
        client = rng.choices(buyers, [1 + int(row["id"][3:]) * 5 % 9 for row in buyers])[0]
        size, expiry = rng.uniform(0.45, 1.9), start + 364 * DAY
        status = "expired" if expiry < TODAY else "suspended" if rng.random() < 0.05 else "active"
        cover = {
            "sum_insured": round(insured * size * rng.uniform(0.8, 1.2) / 500) * 500,
            "deductible": rng.choice((None, 150, 250, 500, 1000, 2500)),
        }
        yield {
            "id": f"PL-{n}",
            "client_id": client["id"],
            "insurer_id": rng.choices(INSURERS, (8, 6, 4, 3, 4, 5, 2))[0]["id"],
            "agent_id": client["agent_id"],
            "office_id": find(AGENTS, client["agent_id"])["office_id"],
            "line": line,
            "status": "cancelled" if rng.random() < 0.07 else status,
            "start_date": start,
            "expiry_date": expiry,
            "annual_premium": round(premium * size, 2),
            "commission_pct": commission + rng.choice((-1.5, 0.0, 0.0, 1.0, 2.5)),
            "billing": rng.choices(list(INSTALMENTS_A_YEAR), (5, 3, 2))[0],
            "auto_renew": rng.random() < 0.6,
            "cover": cover,
            "add_ons": [each for each in add_ons if rng.random() < 0.4],
        }


def make_instalments() -> Iterator[Json]:
    for policy in POLICIES:
        rng, parts = Random(f"instalments {policy['id']}"), INSTALMENTS_A_YEAR[policy["billing"]]
        for n in range(1 if policy["status"] == "cancelled" else parts):
            due = policy["start_date"] + n * (364 // parts) * DAY
            paid = due + rng.randint(0, 18) * DAY
            settled = paid <= TODAY and rng.random() < 0.95
            yield {
                "policy_id": policy["id"],
                "number": n + 1,
                "due_date": due,
                "amount": round(policy["annual_premium"] / parts, 2),
                "status": "paid" if settled else "overdue" if due < TODAY else "upcoming",
                "paid_on": paid if settled else None,
            }


def make_receipts() -> Iterator[Json]:
    paid = sorted((row for row in INSTALMENTS if row["paid_on"]), key=lambda row: row["paid_on"])
    for n, instalment in enumerate(paid, 800001):
        policy = find(POLICIES, instalment["policy_id"])
        yield {
            "id": f"RE-{n}",
            "date": instalment["paid_on"],
            "policy_id": policy["id"],
            "client_id": policy["client_id"],
            "client_name": find(CLIENTS, policy["client_id"])["name"],
            "office_id": policy["office_id"],
            "amount": instalment["amount"],
            "commission": round(instalment["amount"] * policy["commission_pct"] / 100, 2),
            "method": Random(f"receipt {n}").choices(METHODS, (6, 4, 3, 1))[0],
        }


def losses(policy: Json) -> Iterator[Json]:
    rng = Random(f"losses {policy['id']}")
    for _ in range(0 if policy["status"] == "cancelled" else rng.choices((0, 1, 2, 3), (60, 28, 9, 3))[0]):
        happened = policy["start_date"] + rng.randint(5, 360) * DAY
        reported = happened + rng.randint(0, 9) * DAY
        if reported > TODAY:
            continue
        closed = reported + rng.randint(15, 170) * DAY
        waiting = "reported" if TODAY - reported < 20 * DAY else "under_assessment"
        status = waiting if closed > TODAY else "rejected" if rng.random() < 0.17 else "settled"
        claimed = round(policy["annual_premium"] * rng.uniform(0.3, 3.6) / 5) * 5
        yield {
            "policy_id": policy["id"],
            "client_id": policy["client_id"],
            "cause": rng.choice(CAUSES[policy["line"]]),
            "status": status,
            "handler": rng.choices(HANDLERS, (6, 5, 3, 3))[0],
            "reported_on": reported,
            "closed_on": closed if closed <= TODAY else None,
            "claimed_amount": claimed,
            "paid_amount": round(claimed * rng.uniform(0.5, 0.98), 2) if status == "settled" else None,
            "days_to_settle": (closed - reported).days if status == "settled" else None,
            "in_litigation": status == "under_assessment" and rng.random() < 0.27,
        }


OFFICES = list(make_offices())
INSURERS = list(make_insurers())
AGENTS = list(make_agents())
CLIENTS = list(make_clients())
POLICIES = list(make_policies())
INSTALMENTS = list(make_instalments())
RECEIPTS = list(make_receipts())
LOSSES = sorted((row for policy in POLICIES for row in losses(policy)), key=lambda row: row["reported_on"])
CLAIMS = [{"id": f"SX-{n}"} | row for n, row in enumerate(LOSSES, 6001)]
Run = Callable[[Json, datetime], Json]


def page(rows: list[Json], args: Json) -> Json:
    """The rows that match the arguments named after a field, a page at a time."""
    rows = [row for row in rows if all(row[key] == value for key, value in args.items() if key in row)]
    offset, limit = max(args["offset"], 0), min(max(args["limit"], 1), MOST_ROWS)
    return {"items": rows[offset : offset + limit], "total": len(rows), "offset": offset, "limit": limit}


def between(rows: list[Json], field: str, first: date | None, last: date | None) -> list[Json]:
    return [row for row in rows if (first or date.min) <= row[field] <= (last or date.max)]


def one(rows: list[Json], name: str) -> Run:
    return lambda args, now: find(rows, args[name])


def under(parents: list[Json], name: str, rows: list[Json]) -> Run:
    return lambda args, now: page(rows, args | {name: find(parents, args[name])["id"]})


def clients(args: Json, now: datetime) -> Json:
    return page([row for row in CLIENTS if args.get("search", "").lower() in row["name"].lower()], args)


def policies(args: Json, now: datetime) -> Json:
    return page(between(POLICIES, "expiry_date", args.get("expires_from"), args.get("expires_to")), args)


def claims(args: Json, now: datetime) -> Json:
    return page(between(CLAIMS, "reported_on", args.get("reported_from"), args.get("reported_to")), args)


def receipts(args: Json, now: datetime) -> Json:
    first, last = args["date_from"], args["date_to"]
    if not 0 <= (last - first).days < MOST_DAYS:
        raise Refusal(f"date_from to date_to must span 1 to {MOST_DAYS} days", 422)
    return page(between(RECEIPTS, "date", first, last), args)


def report_claim(args: Json, now: datetime) -> Json:
    head = {"id": f"SX-{6001 + len(CLAIMS)}", "policy_id": find(POLICIES, args["policy_id"])["id"]}
    told = {"cause": args["cause"], "claimed_amount": args.get("claimed_amount")}
    return head | told | {"status": "reported", "reported_on": now.date()}


def reassign_claim(args: Json, now: datetime) -> Json:
    return find(CLAIMS, args["claim_id"]) | {"handler": args["handler"]}


NOTES = {
    "monthly_rent": "EUR.",
    "rating": "Financial strength.",
    "remittance_days": "Days within which we must pass collected premiums on to the insurer.",
    "annual_target": "Premiums that the agent should write in a year, EUR.",
    "employees": "Null for individuals.",
    "line": "Line of business.",
    "annual_premium": "EUR, taxes included.",
    "commission_pct": "Our commission, in per cent of the premium.",
    "billing": "How often the premium is paid.",
    "sum_insured": "Limit of cover, EUR.",
    "deductible": "EUR; null if there is none.",
    "add_ons": "Optional covers bought with the policy.",
    "amount": "EUR.",
    "commission": "The part of the amount that we earn, EUR.",
    "handler": "Our employee who follows the claim.",
    "closed_on": "Null while the claim is open (reported or under assessment).",
    "claimed_amount": "What the client asked for, EUR.",
    "paid_amount": "What the insurer paid out, EUR; null unless settled.",
    "days_to_settle": "From report to payout; null unless settled.",
}
replies = partial(described_replies, NOTES)


def paged(rows: list[Json]) -> Json:
    return replies(page(rows, {"offset": 0, "limit": 1}) | {"items": rows})


PAGING = (
    Param("offset", "Rows to skip.", {"type": "integer", "default": 0, "minimum": 0}, int, False),
    Param("limit", "Rows to return.", {"type": "integer", "default": 30, "maximum": MOST_ROWS}, int, False),
)
OFFICE = Param("office_id", "Office id.", {"pattern": r"^OF-\d$"}).optional()
INSURER = Param("insurer_id", "Insurer id.", {"pattern": r"^IN-\d{2}$"}).optional()
AGENT = Param("agent_id", "Agent id.", {"pattern": r"^AG-\d{2}$"}).optional()
CLIENT = Param("client_id", "Client id.", {"pattern": r"^CL-\d{3}$"})
POLICY = Param("policy_id", "Policy number.", {"pattern": r"^PL-\d{5}$"})
CLAIM = Param("claim_id", "Claim number.", {"pattern": r"^SX-\d{4}$"})
CAUSE = Param("cause", "Cause of the loss.", {"enum": sorted({each for row in CAUSES.values() for each in row})})
STATUS = choice("status", "State of the policy.", "active", "suspended", "expired", "cancelled")
# fmt: off
ROUTES = (
    Route("listOffices", "/api/offices", "List our offices.",
          lambda args, now: {"items": OFFICES}, extra=replies({"items": OFFICES})),
    Route("listInsurers", "/api/insurers", "List the insurance companies that we place policies with.",
          lambda args, now: {"items": INSURERS}, extra=replies({"items": INSURERS})),
    Route("listAgents", "/api/agents", "List our sales agents.",
          lambda args, now: page(AGENTS, args), (OFFICE, *PAGING), extra=paged(AGENTS)),
    Route("listClients", "/api/clients", "List the clients.", clients,
          (Param("search", "Part of the name.").optional(), choice("type", "Kind of client.", "individual", "business"),
           AGENT, *PAGING),
          extra=paged(CLIENTS)),
    Route("getClient", "/api/clients/{client_id}", "Get a client.",
          one(CLIENTS, "client_id"), (CLIENT,), extra=replies(*CLIENTS)),
    Route("listClientPolicies", "/api/clients/{client_id}/policies", "List a client's policies.",
          under(CLIENTS, "client_id", POLICIES), (CLIENT, STATUS, *PAGING), extra=paged(POLICIES)),
    Route("listPolicies", "/api/policies", "List the policies. Each runs for a year.", policies,
          (OFFICE, INSURER, AGENT, choice("line", "Line of business.", *LINES), STATUS,
           day_param("expires_from", "Expiring on or after this day.").optional(),
           day_param("expires_to", "Expiring on or before this day.").optional(), *PAGING),
          extra=paged(POLICIES)),
    Route("getPolicy", "/api/policies/{policy_id}", "Get a policy.",
          one(POLICIES, "policy_id"), (POLICY,), extra=replies(*POLICIES)),
    Route("listPolicyInstalments", "/api/policies/{policy_id}/instalments", "List a policy's premium instalments.",
          under(POLICIES, "policy_id", INSTALMENTS), (POLICY, *PAGING), extra=paged(INSTALMENTS)),
    Route("searchReceipts", "/api/receipts",
          f"Premiums collected from clients in a period. At most {MOST_DAYS} days per request.", receipts,
          (day_param("date_from", "First day."), day_param("date_to", "Last day, included."), OFFICE,
           CLIENT.optional(), choice("method", "How the client paid.", *METHODS), *PAGING),
          extra=paged(RECEIPTS)),
    Route("listClaims", "/api/claims", "List the claims.", claims,
          (POLICY.optional(), CLIENT.optional(), CAUSE.optional(),
           choice("status", "State of the claim.", *CLAIM_STATES),
           day_param("reported_from", "Reported on or after this day.").optional(),
           day_param("reported_to", "Reported on or before this day.").optional(), *PAGING),
          extra=paged(CLAIMS)),
    Route("getClaim", "/api/claims/{claim_id}", "Get a claim.",
          one(CLAIMS, "claim_id"), (CLAIM,), extra=replies(*CLAIMS)),
    Route("createClaim", "/api/claims", "Report a claim on a policy.", report_claim,
          (POLICY, CAUSE, Param("claimed_amount", "EUR.", {"type": "number"}, float, False)), "post"),
    Route("reassignClaim", "/api/claims/{claim_id}", "Give a claim to another handler.", reassign_claim,
          (CLAIM, Param("handler", "The new handler.", {"enum": list(HANDLERS)})), "patch"),
)
# fmt: on
INFO = {"title": "Conero Broker API", "version": "3.2", "description": "Policies, premiums and claims. Money is EUR."}

if __name__ == "__main__":
    serve(openapi3(INFO, ROUTES), ROUTES, lambda refusal: {"status": refusal.status, "detail": str(refusal)})

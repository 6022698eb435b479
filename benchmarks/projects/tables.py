"""The rows of the tables and logs that are added to the projects, from fixed seeds."""

import random
from datetime import datetime, timedelta
from typing import Any

Rows = list[dict[str, Any]]

START = datetime(2026, 3, 1)


def moments(rng: random.Random, count: int, days: int) -> list[datetime]:
    return [START + timedelta(seconds=each) for each in sorted(rng.sample(range(days * 86400), count))]


def timings() -> Rows:
    rng = random.Random(1)
    return [
        {
            "date": f"{moment:%Y-%m-%d}",
            "runner": rng.choices(["linux", "macos", "windows"], [5, 2, 3])[0],
            "algorithm": rng.choices(["sha1", "sha256", "sha512", "blake2b"], [4, 6, 3, 1])[0],
            "payload_bytes": rng.choice([64, 256, 1024, 4096, 16384]),
            "duration_ms": round(rng.lognormvariate(3, 0.6), 2),
            "status": rng.choices(["passed", "failed", "skipped"], [16, 3, 1])[0],
        }
        for moment in moments(rng, 431, 92)
    ]


def tickets() -> Rows:
    rng = random.Random(2)
    return [
        {
            "id": 1001 + index,
            "opened": f"{moment:%Y-%m-%d}",
            "assignee": rng.choices(["amara", "bruno", "chen", "dalia"], [5, 3, 2, 2])[0],
            "priority": rng.choices(["low", "medium", "high"], [4, 4, 2])[0],
            "state": rng.choices(["open", "closed"], [2, 3])[0],
            "hours": rng.randrange(1, 30),
        }
        for index, moment in enumerate(moments(rng, 187, 120))
    ]


def requests() -> Rows:
    rng = random.Random(3)
    paths = ["/index.html", "/app.js", "/pricing", "/logo.png", "/docs", "/login"]
    return [
        {
            "time": moment.isoformat(),
            "method": rng.choices(["GET", "HEAD", "POST"], [15, 2, 3])[0],
            "path": rng.choices(paths, [9, 6, 4, 3, 2, 2])[0],
            "status": rng.choices([200, 304, 404, 500, 503], [30, 8, 5, 2, 1])[0],
            "bytes": rng.randrange(200, 90_000),
            "ms": rng.randrange(2, 900),
            "ip": f"192.0.2.{rng.randrange(1, 58)}",
        }
        for moment in moments(rng, 901, 7)
    ]


def invoices() -> Rows:
    rng = random.Random(4)
    clients = ["Ferri Srl", "Caffè Moretti", "Studio Longo", "Ottica Villa", "Nautica Sanna"]
    return [
        {
            "data": f"{moment:%d/%m/%Y}",
            "cliente": rng.choices(clients, [6, 4, 3, 2, 2])[0],
            "servizio": rng.choice(["hosting", "dominio", "assistenza"]),
            "importo": rng.randrange(1500, 95_000) / 100,
            "stato": rng.choices(["pagata", "scaduta", "annullata"], [7, 2, 1])[0],
        }
        for moment in moments(rng, 143, 122)
    ]


def events() -> Rows:
    rng = random.Random(5)
    kinds = [
        ("INFO", "filter", "Found {}"),
        ("NOTICE", "actions", "Ban {}"),
        ("WARNING", "actions", "{} already banned"),
        ("ERROR", "utils", "Command timed out for {}"),
        ("ERROR", "utils", "Chain is missing for {}"),
    ]
    rows = []
    for moment in moments(rng, 1200, 5):
        level, part, message = rng.choices(kinds, [30, 10, 4, 2, 1])[0]
        jail = rng.choices(["sshd", "postfix", "nginx-http-auth", "dovecot"], [8, 3, 2, 1])[0]
        message = message.format(f"203.0.113.{rng.randrange(10, 90)}")
        rows.append({"time": str(moment), "level": level, "part": part, "jail": jail, "message": message})
    return rows


def bans() -> Rows:
    rng = random.Random(6)
    return [
        {
            "date": f"{moment:%Y-%m-%d}",
            "ip": f"198.51.100.{rng.randrange(1, 120)}",
            "jail": rng.choices(["sshd", "postfix", "dovecot", "recidive"], [8, 4, 2, 1])[0],
            "country": rng.choices(["Brazil", "France", "India", "Canada", "Vietnam"], [3, 2, 6, 1, 4])[0],
            "attempts": rng.randrange(3, 240),
        }
        for moment in moments(rng, 365, 61)
    ]


def hosts() -> Rows:
    rng = random.Random(7)
    return [
        {
            "host": f"node-{chr(97 + index // 26)}{chr(97 + index % 26)}",
            "site": rng.choices(["Milan", "Dublin", "Oslo"], [5, 3, 2])[0],
            "role": rng.choice(["web", "mail", "database"]),
            "ram_gb": rng.choice([4, 8, 16, 32, 64]),
            "cost": rng.randrange(900, 24_000) / 100,
        }
        for index in range(74)
    ]

"""Fills a new Gitea with a small firm's work from June to December 2026.

The questions' values depend on the order in which the random numbers are drawn.
"""

import random
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from real.running import Api

HOUR, DAY = 3600, 86400
START = int(datetime(2026, 6, 1, tzinfo=UTC).timestamp())
END = int(datetime(2026, 12, 29, 18, tzinfo=UTC).timestamp())
ADMIN = "mrossi"
USERS = {
    ADMIN: "Marco Rossi", "gbianchi": "Giulia Bianchi", "tokafor": "Tom Okafor", "sconti": "Sara Conti",
    "pnair": "Priya Nair", "lferrari": "Luca Ferrari", "ewalsh": "Emma Walsh",
}  # fmt: skip
REPOSITORIES = {  # description, subjects
    "webshop": ("Customer storefront", "checkout,cart,search page,login form,product gallery,coupon field,wishlist"),
    "billing": ("Invoices and payments", "invoice PDF,VAT rounding,refund flow,SEPA export,dunning email"),
    "mobile-app": ("iOS and Android client", "push notifications,offline mode,barcode scanner,dark theme"),
    "infra": ("Deployment and monitoring", "backup job,TLS renewal,staging cluster"),
}
# Issues and pull requests. Even the quick webshop is longer than Gitea's longest page.
SIZES = {"webshop": (130, 14), "billing": (70, 8), "mobile-app": (45, 4), "infra": (18, 0)}
QUICK_SIZES = {"webshop": (54, 2), "billing": (8, 0)}
TITLES = {
    "bug": ["{} crashes on empty input", "{} times out", "Wrong data in {}", "{} broken after upgrade"],
    "feature": ["Redesign {}", "Add analytics to {}", "Make {} configurable"],
    "docs": ["Document {}"],
    "security": ["Missing permission check in {}"],
}
MILESTONES = {"v1.0": "2026-08-31", "v1.1": "2026-11-30", "v2.0": "2027-02-28"}
COMMENTS = ["I can reproduce this.", "Looking into it.", "Any news?", "A customer asked again."]

Dates = tuple[int, int, int, str, int]  # created, updated, closed, repository, number


def seed(api: Api, database: Path, *, quick: bool) -> None:
    add_people(api)
    rng, sizes = random.Random(7), QUICK_SIZES if quick else SIZES
    set_dates(database, [dates for name, size in sizes.items() for dates in add_repository(api, rng, name, *size)])


def add_people(api: Api) -> None:
    for login, name in USERS.items():
        if login != ADMIN:
            account = {"username": login, "email": f"{login}@acme.example", "password": secrets.token_hex(12)}
            api("POST", "/admin/users", account | {"must_change_password": False})
        api("PATCH", f"/admin/users/{login}", {"login_name": login, "source_id": 0, "full_name": name})
    api("POST", "/orgs", {"username": "acme", "full_name": "Acme"})
    owners = api("GET", "/orgs/acme/teams")[0]["id"]
    for login in USERS:
        api("PUT", f"/teams/{owners}/members/{login}")


def add_repository(api: Api, rng: random.Random, name: str, issues: int, pulls: int) -> Iterator[Dates]:
    (about, subjects), at = REPOSITORIES[name], f"/repos/acme/{name}"
    api("POST", "/orgs/acme/repos", {"name": name, "description": about, "auto_init": True, "default_branch": "main"})
    labels = {
        each: api("POST", f"{at}/labels", {"name": each, "color": "#336699"})["id"] for each in (*TITLES, "urgent")
    }
    milestones = [
        api("POST", f"{at}/milestones", {"title": title, "due_on": f"{day}T12:00:00Z"})["id"]
        for title, day in MILESTONES.items()
    ]
    kinds = ["issues"] * issues + ["pulls"] * pulls
    rng.shuffle(kinds)
    days = sorted(rng.randrange(212) for _ in kinds)
    times = sorted(START + day * DAY + rng.randrange(8 * HOUR, 17 * HOUR) for day in days)
    for number, (kind, created) in enumerate(zip(kinds, times, strict=True), 1):
        label, subject = rng.choices(list(TITLES), [10, 6, 2, 1])[0], rng.choice(subjects.split(","))
        title = rng.choice(TITLES[label]).format(subject)
        author = {"Sudo": rng.choices(list(USERS), [2, 3, 2, 7, 2, 1, 3])[0]}
        body = {"title": title[0].upper() + title[1:], "body": f"Seen while working on the {subject}."}
        body["labels"] = [labels[label], *([labels["urgent"]] if rng.random() < 0.2 else [])]
        if rng.random() < 0.72:
            body["assignees"] = rng.choices(list(USERS), [2, 7, 4, 1, 3, 3, 1])
        if rng.random() < 0.7:
            body["milestone"] = rng.choice(milestones)
        closed = created + rng.randrange(HOUR, 30 * DAY) if rng.random() < 0.58 else END
        closed = closed if closed < END else 0
        if kind == "pulls":
            branch = f"change-{number}"
            api("POST", f"{at}/contents/{branch}.txt", {"content": "eAo=", "new_branch": branch}, headers=author)
            body |= {"title": f"Rework {subject}", "head": branch, "base": "main"}
        api("POST", f"{at}/{kind}", body, headers=author)
        for _ in range(rng.choice([0, 0, 0, 1, 1, 2, 3]) + (6 if (name, number) == ("webshop", 42) else 0)):
            comment = {"body": rng.choice(COMMENTS)}
            api("POST", f"{at}/issues/{number}/comments", comment, headers={"Sudo": rng.choice(list(USERS))})
        if closed:
            api("PATCH", f"{at}/{kind}/{number}", {"state": "closed"})
        yield created, closed or created + HOUR, closed, name, number


def set_dates(database: Path, dates: list[Dates]) -> None:
    """The API cannot."""
    with closing(sqlite3.connect(database, timeout=60)) as db, db:
        db.executemany(
            "UPDATE issue SET created_unix=?, updated_unix=?, closed_unix=? "
            'WHERE repo_id=(SELECT id FROM repository WHERE name=?) AND "index"=?',
            dates,
        )
        db.execute("UPDATE comment SET created_unix=(SELECT created_unix FROM issue WHERE issue.id=issue_id)+id")
        db.execute("UPDATE comment SET updated_unix=created_unix")

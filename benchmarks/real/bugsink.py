"""Bugsink, which tracks errors: 275 issues in four projects, with their events and releases."""

import os
import random
import secrets
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from real.installing import from_pypi
from real.running import HOST, Api, data_folder, environment, free_port, running
from real.server import Json, Server

# Its licence for local use is for one user and one team.
SETTINGS = """\
from bugsink.settings.default import *

SECRET_KEY = {secret!r}
ALLOWED_HOSTS = [{host!r}]
TIME_ZONE = "UTC"
SNAPPEA = {{"TASK_ALWAYS_EAGER": True}}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
BUGSINK = {{"BASE_URL": {url!r}, "PHONEHOME": False, "SINGLE_USER": True, "SINGLE_TEAM": True}}
"""
AT = "/api/canonical/0"
LATEST = datetime(2026, 12, 29, 18, tzinfo=UTC)
PROJECTS = {  # issues, releases, events kept, transactions
    "booking": (130, 9, 20_000, ["/reserve", "/availability", "/cancel"]),
    "backoffice": (75, 5, 10_000, ["/reports", "/rates", "/staff"]),
    "channel-sync": (50, 12, 5_000, ["/import", "/export"]),
    "kiosk": (20, 3, 2_000, ["/checkin", "/keycard"]),
}
ERRORS = {
    "TimeoutError": (9, "No reply about {} in time"),
    "KeyError": (6, "Missing field in {}"),
    "ValueError": (5, "Bad amount in {}"),
    "ConnectionError": (3, "Lost the database while saving {}"),
    "PermissionError": (1, "Not allowed to open {}"),
}


@contextmanager
def serve(folder: Path) -> Iterator[Server]:
    programs, address = from_pypi(folder, "bugsink==2.6.2") / "bin", f"{HOST}:{free_port()}"
    url, manage = f"http://{address}", programs / "bugsink-manage"
    with data_folder() as data:
        (data / "bugsink_conf.py").write_text(SETTINGS.format(secret=secrets.token_hex(32), host=HOST, url=url))
        env = environment(data, PYTHONPATH=os.fspath(data), DJANGO_SETTINGS_MODULE="bugsink_conf")
        subprocess.run([manage, "migrate"], cwd=data, env=env, stdout=subprocess.DEVNULL, check=True)
        token = subprocess.check_output([manage, "create_auth_token"], cwd=data, env=env, text=True).split()[-1]
        api = Api(url, headers={"Authorization": f"Bearer {token}"})
        with running([programs / "gunicorn", "--bind", address, "bugsink.wsgi"], data, api, f"{AT}/teams/", env):
            seed(api, data / "db.sqlite3")
            yield Server(f"{url}{AT}/schema/", url, lambda: records(api), {"SPONDA_API_TOKEN": token})


def seed(api: Api, database: Path) -> None:
    rng = random.Random(19)
    team = api("POST", f"{AT}/teams/", {"name": "Hotel Systems"})["id"]
    for name, (issues, releases, kept, transactions) in PROJECTS.items():
        settings = {"retention_max_event_count": kept, "alert_on_new_issue": name != "kiosk"}
        made = api("POST", f"{AT}/projects/", {"team": team, "name": name, **settings})
        project = api("GET", f"{AT}/projects/{made['id']}/")
        dates = sorted(LATEST - timedelta(hours=hours) for hours in rng.sample(range(120 * 24), releases))
        versions = {f"{2 + index // 5}.{index % 5}.0": date for index, date in enumerate(dates)}
        for version, date in versions.items():
            api("POST", f"{AT}/releases/", {"project": made["id"], "version": version, "timestamp": date.isoformat()})
        for number in range(issues):
            for event in events(rng, transactions, number, 27 if (name, number) == ("backoffice", 31) else 0):
                released = [version for version, date in versions.items() if date.isoformat() < event["timestamp"]]
                report(api, project, event | {"release": (released or list(versions))[-1 if released else 0]})
    for issue in sorted(listing(api, "issues"), key=lambda each: (each["project"], each["digest_order"])):
        if action := rng.choices(["resolve", "mute", None], [35, 12, 53])[0]:
            api("POST", f"{AT}/issues/{issue['id']}/{action}/")
    set_times(database)


def events(rng: random.Random, transactions: list[str], number: int, more: int) -> Iterator[Json]:
    kind = rng.choices(list(ERRORS), [weight for weight, _ in ERRORS.values()])[0]
    value = ERRORS[kind][1].format(f"{rng.choice(['room', 'guest', 'rate', 'folio'])} {number + 100}")
    transaction = rng.choices(transactions, [5, 3, 1][: len(transactions)])[0]
    first = rng.randrange(60, 110 * 24 * 60)
    later = [rng.randrange(first) for _ in range(rng.choice([0, 0, 0, 0, 0, 0, 0, 1, 1, 3, 5]) + more)]
    for minutes in (first, *sorted(later, reverse=True)):
        yield {
            "event_id": rng.randbytes(16).hex(),
            "timestamp": (LATEST - timedelta(minutes=minutes)).isoformat(),
            "platform": "python",
            "transaction": transaction,
            "fingerprint": [str(number)],
            "exception": {"values": [{"type": kind, "value": value}]},
        }


def report(api: Api, project: Json, event: Json) -> None:
    key = project["dsn"].partition("//")[2].partition("@")[0]
    api("POST", f"/api/{project['id']}/store/", event, params={"sentry_key": key})


def set_times(database: Path) -> None:
    """An issue is dated by the arrival of its events, which the API cannot set."""
    with closing(sqlite3.connect(database, timeout=60)) as db, db:
        db.execute("UPDATE events_event SET ingested_at=timestamp, digested_at=timestamp")
        db.execute(
            "UPDATE issues_issue SET (first_seen, last_seen)="
            "(SELECT min(timestamp), max(timestamp) FROM events_event WHERE issue_id=issues_issue.id)"
        )


def records(api: Api) -> Json:
    projects = listing(api, "projects")
    releases = [row for project in projects for row in listing(api, f"releases/?project={project['id']}")]
    return {"projects": projects, "issues": listing(api, "issues"), "releases": releases}


def listing(api: Api, kind: str) -> list[Json]:
    rows: list[Json] = []
    address = f"{AT}/{kind}" if "?" in kind else f"{AT}/{kind}/"
    while address:
        page = api("GET", address)
        rows, address = rows + page["results"], page["next"]
    return rows

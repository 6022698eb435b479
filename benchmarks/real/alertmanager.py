"""Alertmanager, which routes alerts: 210 of them, three receivers, an inhibition and 24 silences.

It keeps the real time, so whatever must stay in force ends in 2099. It has no credential and no paging.
"""

import json
import random
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from real.installing import from_debian
from real.running import HOST, Api, data_folder, free_port, running
from real.server import Json, Server

SOURCE = "usr/share/gocode/src/github.com/prometheus/alertmanager/api/v2/restapi/embedded_spec.go"
TEMPLATES = Path("/usr/share/prometheus/alertmanager")
ALERTS = 210
LATEST = datetime(2026, 12, 29, 18, tzinfo=UTC)
FAR = "2099-01-01T00:00:00Z"
RULES = {  # weight, severity, summary
    "DiskAlmostFull": (9, "warning", "Less than a tenth of the disk is free"),
    "HighLatency": (7, "warning", "Requests are slow"),
    "HighErrorRate": (5, "critical", "Many requests fail"),
    "CertificateExpiring": (4, "info", "The certificate expires soon"),
    "BackupFailed": (3, "critical", "The last backup failed"),
    "InstanceDown": (1, "critical", "The instance does not answer"),
}
SERVICES = {
    "checkout": "payments", "ledger": "payments", "postgres": "storage", "kafka": "platform", "gateway": "platform",
    "search": "platform",
}  # fmt: skip
ENGINEERS = {"Nadia Costa": 6, "Oliver Hunt": 3, "Matteo Gallo": 2, "Ruth Adler": 1}
# The receivers have no integration, so nothing is sent anywhere.
SETTINGS = {
    "route": {
        "receiver": "ops-mail",
        "group_by": ["alertname"],
        "routes": [
            {"receiver": "pager", "matchers": ["severity=critical", "env=production"]},
            {"receiver": "payments-chat", "matchers": ["team=payments"]},
        ],
    },
    "receivers": [{"name": name} for name in ("ops-mail", "pager", "payments-chat")],
    "inhibit_rules": [
        {"source_matchers": ["alertname=InstanceDown"], "target_matchers": ["severity=warning"], "equal": ["instance"]}
    ],
}


@contextmanager
def serve(folder: Path) -> Iterator[Server]:
    program, document = install(folder)
    address = f"{HOST}:{free_port()}"
    api = Api(f"http://{address}/api/v2")
    command = [program, "--config.file=settings.yml", "--storage.path=.", f"--web.listen-address={address}"]
    command += [f"--web.external-url=http://{address}", "--cluster.listen-address="]
    with data_folder() as data:
        (data / "settings.yml").write_text(json.dumps(SETTINGS))
        with running(command, data, api, "/status"):
            seed(api)
            yield Server(str(document), api.url, lambda: records(api))


def install(folder: Path) -> tuple[Path, Path]:
    """The program and its document, which Debian ships inside the Go source."""
    root = from_debian(folder, "prometheus-alertmanager")
    if not TEMPLATES.exists():  # Debian's build looks nowhere else. This needs root, once.
        shutil.copytree(root / TEMPLATES.relative_to("/"), TEMPLATES)
    source = (from_debian(folder, "golang-github-prometheus-alertmanager-dev") / SOURCE).read_text()
    document = folder / "swagger.json"
    document.write_text(source.replace('` + "`" + `', "`").partition("[]byte(`")[2].partition("`))")[0])
    return root / "usr/bin/prometheus-alertmanager", document


def seed(api: Api) -> None:
    rng = random.Random(5)
    alerts: dict[tuple[str, str], Json] = {}
    while len(alerts) < ALERTS:
        each = alert(rng)
        alerts[each["labels"]["alertname"], each["labels"]["instance"]] = each
    api("POST", "/alerts", list(alerts.values()))
    for number, instance in enumerate(rng.sample(sorted({instance for _, instance in alerts}), 24)):
        silence = {
            "matchers": [{"name": "instance", "value": instance, "isRegex": False}],
            "startsAt": "2098-01-01T00:00:00Z" if number % 8 == 1 else "2020-01-01T00:00:00Z",
            "endsAt": FAR,
            "createdBy": rng.choices(list(ENGINEERS), list(ENGINEERS.values()))[0],
            "comment": rng.choice(["Planned maintenance", "Known problem", "Being replaced"]),
        }
        made = api("POST", "/silences", silence)
        if number % 5 == 0:
            api("DELETE", f"/silence/{made['silenceID']}")


def alert(rng: random.Random) -> Json:
    name = rng.choices(list(RULES), [rule[0] for rule in RULES.values()])[0]
    (_, severity, summary), service = RULES[name], rng.choices(list(SERVICES), [8, 3, 5, 4, 3, 2])[0]
    host = rng.randrange(1, 25)
    labels = {"alertname": name, "severity": severity, "service": service, "instance": f"{service}-{host:02}"}
    labels |= {"env": "staging" if host > 17 else "production", "region": ("milan", "dublin", "oslo")[host % 5 % 3]}
    if rng.random() < 0.88:
        labels["team"] = SERVICES[service]
    began = LATEST - timedelta(minutes=int(rng.triangular(0, 50 * 24 * 60, 0)))
    return {"labels": labels, "annotations": {"summary": summary}, "startsAt": began.isoformat(), "endsAt": FAR}


def records(api: Api) -> Json:
    return {"alerts": api("GET", "/alerts"), "silences": sorted(api("GET", "/silences"), key=lambda each: each["id"])}

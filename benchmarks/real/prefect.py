"""Prefect, which schedules data jobs: 8 flows, 12 deployments, 3 work pools and 320 runs.

Nearly every listing is a POST search, of at most 200 rows.
"""

import random
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from real.installing import from_pypi
from real.running import HOST, Api, data_folder, environment, free_port, running
from real.server import Json, Server

RUNS, PAGE = 320, 200
START = datetime(2026, 10, 15, tzinfo=UTC)
FLOWS = {  # work pool, tag, weight, chance of failing, usual seconds, deployments
    "load-orders": ("etl-pool", "sales", 9, 0.08, 240, ["orders-hourly", "orders-backfill"]),
    "sync-crm": ("etl-pool", "sales", 6, 0.4, 120, ["crm-daily"]),
    "export-ledger": ("etl-pool", "finance", 5, 0.1, 400, ["ledger-nightly", "ledger-closing"]),
    "train-forecast": ("gpu-pool", "ml", 3, 0.25, 3000, ["forecast-weekly", "forecast-trial"]),
    "score-churn": ("gpu-pool", "ml", 4, 0.12, 900, ["churn-daily"]),
    "send-reports": ("light-pool", "finance", 4, 0.05, 45, ["reports-morning", "reports-board"]),
    "purge-logs": ("light-pool", "housekeeping", 2, 0.05, 30, ["purge-weekly"]),
    "check-quality": ("etl-pool", "housekeeping", 1, 0.2, 150, ["quality-daily"]),
}
POOLS = {"etl-pool": 12, "gpu-pool": 2, "light-pool": 30}  # concurrency limit
PAUSED = {"orders-backfill", "forecast-trial", "reports-board"}
VARIABLES = {"batch_size": 750, "target_schema": "analytics", "retention_days": 45}
ERRORS = ["Connection refused by the warehouse", "Timed out", "Unexpected column in the source"]


@contextmanager
def serve(folder: Path) -> Iterator[Server]:
    program = from_pypi(folder, "prefect==3.9.1") / "bin/prefect"
    port, password = free_port(), secrets.token_hex(12)
    api = Api(f"http://{HOST}:{port}/api", auth=("admin", password))
    command = [program, "server", "start", "--host", HOST, "--port", str(port)]
    command += ["--no-services", "--no-ui", "--analytics-off"]
    with data_folder() as data:
        env = environment(data, PREFECT_SERVER_API_AUTH_STRING=f"admin:{password}", DO_NOT_TRACK="1")
        with running(command, data, api, "/health", env):
            seed(api, data / ".prefect/prefect.db")
            credential = {"SPONDA_API_BASIC": f"admin:{password}"}
            yield Server(api.save("/openapi.json", data / "openapi.json"), api.url, lambda: records(api), credential)


def seed(api: Api, database: Path) -> None:
    for name, limit in POOLS.items():
        api("POST", "/work_pools/", {"name": name, "type": "process", "concurrency_limit": limit})
    for name, value in VARIABLES.items():
        api("POST", "/variables/", {"name": name, "value": value})
    deployments: dict[str, list[Json]] = {}
    for flow, (pool, tag, *_, names) in FLOWS.items():
        made = api("POST", "/flows/", {"name": flow, "tags": [tag]})
        common = {"flow_id": made["id"], "work_pool_name": pool, "tags": [tag]}
        deployments[flow] = [
            api("POST", "/deployments/", common | {"name": name, "paused": name in PAUSED}) for name in names
        ]
    rng, times = random.Random(3), []
    for number, minute in enumerate(sorted(rng.sample(range(75 * 24 * 60), RUNS)), 1):
        flow = rng.choices(list(FLOWS), [each[2] for each in FLOWS.values()])[0]
        (_, tag, _, failing, usual, _), deployment = FLOWS[flow], rng.choice(deployments[flow])
        outcome = rng.choices(["FAILED", "CRASHED", "CANCELLED", "COMPLETED"], [failing, 0.04, 0.05, 0.91 - failing])[0]
        state = {"type": outcome, "message": rng.choice(ERRORS) if outcome == "FAILED" else None}
        name = f"{rng.choice(['amber', 'brisk', 'calm', 'dusty'])}-{rng.choice(['otter', 'heron', 'lynx'])}-{number}"
        run = {"name": name, "tags": [tag, *(["manual"] if rng.random() < 0.15 else [])], "state": state}
        made = api("POST", f"/deployments/{deployment['id']}/create_flow_run", run)
        times.append((made["id"], START + timedelta(minutes=minute), int(usual * rng.uniform(0.5, 1.8))))
    set_times(database, times)


def set_times(database: Path, times: list[tuple[str, datetime, int]]) -> None:
    """The API cannot. Each run has its id, start and seconds; SQLite holds a length of time as a date in 1970."""
    with closing(sqlite3.connect(database, timeout=60)) as db, db:
        for run, began, seconds in times:
            length = timedelta(seconds=seconds)
            start, end, took = (f"{each:%F %T.%f}" for each in (began, began + length, datetime(1970, 1, 1) + length))
            db.execute(
                "UPDATE flow_run SET created=:start, expected_start_time=:start, start_time=:start, end_time=:end, "
                "updated=:end, state_timestamp=:end, total_run_time=:took, run_count=1 WHERE id=:run",
                {"start": start, "end": end, "took": took, "run": run},
            )
            db.execute("UPDATE flow_run_state SET timestamp=? WHERE flow_run_id=?", (end, run))


def records(api: Api) -> Json:
    found = {kind: api("POST", f"/{kind}/filter", {}) for kind in ("flows", "deployments", "work_pools", "variables")}
    pages = (api("POST", "/flow_runs/filter", {"offset": offset}) for offset in range(0, RUNS + PAGE, PAGE))
    return found | {"flow_runs": [run for page in pages for run in page]}
